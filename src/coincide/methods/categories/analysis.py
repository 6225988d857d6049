"""From ratings in categories to one result, with the comparison and what-if that were declared."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coincide.data.ratings import Ratings
from coincide.messages import Refusal, Undefined, listed, mention
from coincide.methods.categories import checks, notes
from coincide.methods.categories.agreement_working import AgreementWorking, OtherTotals
from coincide.methods.categories.alpha_working import AlphaWorking, CompleteCases
from coincide.methods.categories.figures import Figures, figures
from coincide.methods.categories.method import Method
from coincide.methods.categories.working import Tallies
from coincide.options.categories import AgreementOptions, CategoryOptions
from coincide.results import Interval, Result, UndefinedResult
from coincide.stats.chance import Fleiss


@dataclass(frozen=True)
class Analysis:
    """One question put to one set of ratings."""

    ratings: Ratings
    method: Method
    options: CategoryOptions
    group: str | None = None

    @property
    def equal_totals(self) -> bool:
        """Whether every unit must have the same number of ratings."""
        return isinstance(self.options, AgreementOptions) and not self.options.incomplete

    def working(self, ratings: Ratings | Callable[[], Ratings], method: Method | Callable[[], Method]) -> Tallies:
        """The worksheet of this kind of coefficient."""
        if self.method.chance.uses_distances:
            return AlphaWorking(ratings, method)
        return AgreementWorking(ratings, method, equal_totals=self.equal_totals)

    def result(self) -> Result[Any]:
        """The coefficient and its declared views."""
        main = self._coefficient(self.working(self.ratings, self.method))
        compare, totals = getattr(self.options, "compare", None), getattr(self.options, "what_if_totals", None)
        if compare == "fleiss":
            fleiss = replace(self, method=replace(self.method, chance=Fleiss()))
            beside = fleiss._comparison(fleiss.working(self.ratings, fleiss.method), "Comparison: another chance model")
            main = replace(main, comparisons=[beside], notes=[*main.notes, notes.TWO_CHANCE_MODELS])
        elif compare == "complete-cases":
            working = CompleteCases(main.working)
            beside = replace(self, ratings=working.ratings)._comparison(working, "Comparison: complete cases only")
            main = replace(main, comparisons=[beside], notes=[*main.notes, notes.COMPLETE_CASES])
        return main if totals is None else replace(main, what_ifs=[self._what_if(main, np.array(totals))])

    def _coefficient(self, working: Tallies) -> Result[Any]:
        if not len(self.ratings.units):
            raise Undefined("No unit is left: every one has a gap.")
        if self.equal_totals and checks.unequal_groups(working.sample)[0]:
            raise checks.unequal_ratings(working, self.group)
        found = Figures(*figures(working.sample, self.options)[0].tolist())
        return self.assemble(found, self.ratings, working, len(self.ratings.observers or ()), self.group)

    def assemble(
        self,
        found: Figures,
        data: Ratings | Callable[[], Ratings],
        working: Tallies,
        n_observers: int,
        group: str | None,
    ) -> Result[Any]:
        """The result that these figures make. Raises `Undefined` with the reason if they make none."""
        if math.isnan(found.estimate):
            raise self.why_undefined(found)
        return Result(
            command=self.method.chance.command,
            coefficient=self.method.name(found.panel),
            group=group,
            estimate=found.estimate,
            se=found.se if math.isfinite(found.se) else None,
            ci=Interval.of(found.low, found.high, self.options.confidence, self.options.ci),
            n_units=int(found.n_units),
            n_pairable=int(found.n_pairable),
            n_excluded=int(found.n_read - found.n_units),
            n_observers=n_observers or None,
            n_ratings=int(found.n_ratings),
            notes=notes.beside(found, self.ratings, self.method, self.options),
            working=working,
            data=data,
            options=self.options,
        )

    def why_undefined(self, found: Figures) -> Undefined:
        """The reason that these figures hold no estimate."""
        clusters = found.n_independent if self.ratings.clusters else None
        return checks.why_undefined(self.method.chance, found.n_pairable, int(found.n_categories), clusters)

    def undefined(
        self, why: Undefined, n_units: float, n_ratings: float, data: Any = None, **names: str | None
    ) -> UndefinedResult:
        """What stands in place of a group or comparison that has no value."""
        return UndefinedResult(
            command=self.method.chance.command,
            coefficient=self.method.name(3 if self.ratings.observers is None else len(self.ratings.observers)),
            undefined=why.message,
            label=names.get("label"),
            group=names.get("group", self.group),
            ci=Interval(None, None, self.options.confidence, self.options.ci),
            n_units=int(n_units),
            n_ratings=int(n_ratings),
            data=data or self.ratings,
            options=self.options,
        )

    def _comparison(self, working: Tallies, label: str) -> Result[Any] | UndefinedResult:
        try:
            return replace(self._coefficient(working), label=label, notes=[])
        except Undefined as why:
            n = len(self.ratings.units)
            return self.undefined(why, n, sum(working.totals()) if n else 0, label=label)

    def _what_if(self, real: Result[Any], totals: Any) -> Result[Any] | UndefinedResult:
        labels = self.ratings.scale.labels
        if len(totals) != len(labels) or (totals < 0).any() or (totals % 1).any():
            raise Refusal(
                mention("what_if_totals") + f" needs a count for each of {listed(labels)}, in that order.",
                kind="options",
            )
        if totals.sum() != real.n_ratings:
            raise Refusal(
                mention("what_if_totals")
                + f" adds up to {totals.sum():.0f}, but must equal the {real.n_ratings} ratings.",
                kind="options",
            )
        label = f"Hypothetical: category totals {', '.join(f'{total:.0f}' for total in totals)}"
        working = OtherTotals(real.working, totals)
        if working.chance_agreement >= 1:
            return self.undefined(
                Undefined("With these totals chance agreement is 1."), real.n_units, real.n_ratings, label=label
            )
        others = [
            replace(self, method=each.working.method)._what_if(each, totals)
            for each in real.comparisons
            if isinstance(each, Result)
        ]
        return replace(
            real,
            label=label,
            estimate=(working.observed_agreement - working.chance_agreement) / (1 - working.chance_agreement),
            se=None,
            ci=Interval(None, None, self.options.confidence, "none"),
            notes=[notes.HYPOTHETICAL],
            comparisons=others,
            working=working,
        )
