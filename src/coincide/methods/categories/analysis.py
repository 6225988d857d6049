"""From ratings in categories to one result, with the comparison and what-if that were declared."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from coincide.data.ratings import Ratings
from coincide.messages import Refusal, Undefined, mention
from coincide.methods.categories import checks, notes
from coincide.methods.categories.agreement_working import AgreementWorking, OtherTotals
from coincide.methods.categories.alpha_working import AlphaWorking, CompleteCases
from coincide.methods.categories.figures import Figures, figures
from coincide.methods.categories.method import Method
from coincide.methods.categories.working import CategoryWorking
from coincide.methods.shared.runner import attempt
from coincide.options.categories import AgreementOptions, CategoryOptions
from coincide.results import Interval, Result, UndefinedResult
from coincide.stats.chance import Fleiss


@dataclass(frozen=True)
class CategoryAnalysis:
    """One question put to one set of ratings."""

    data: Ratings
    method: Method
    options: CategoryOptions
    group: str | None = None

    @property
    def equal_totals(self) -> bool:
        """Whether every unit must have the same number of ratings."""
        return isinstance(self.options, AgreementOptions) and not self.options.incomplete

    def with_data(self, data: Ratings) -> "CategoryAnalysis":
        """The same question, put to the same ratings under other names."""
        return replace(self, data=data)

    def working(
        self, ratings: Ratings | Callable[[], Ratings], method: Method | Callable[[], Method]
    ) -> CategoryWorking:
        """The worksheet of this kind of coefficient."""
        if self.method.chance.uses_distances:
            return AlphaWorking(ratings, method)
        return AgreementWorking(ratings, method, equal_totals=self.equal_totals)

    @cached_property
    def _working(self) -> CategoryWorking:
        return self.working(self.data, self.method)

    def check(self) -> None:
        """Refuse missing ratings, and hypothetical totals that do not fit. Groups are checked as they are counted."""
        totals, grouped = getattr(self.options, "what_if_totals", None), self.data.groups is not None
        if totals is not None and grouped:
            raise Refusal(
                mention("what_if_totals") + " belongs to one set of units, so it cannot go with " + mention("by") + "."
            )
        if grouped or not len(self.data.units):
            return
        if self.equal_totals and checks.unequal_groups(self._working.sample)[0]:
            raise checks.unequal_ratings(self._working, self.group)
        if totals is not None:
            checks.require_totals(np.array(totals), self._working)

    def result(self) -> Result[Any]:
        """The coefficient and its declared views."""
        main = self._coefficient(self._working)
        compare, totals = getattr(self.options, "compare", None), getattr(self.options, "what_if_totals", None)
        if compare == "fleiss":
            fleiss = replace(self, method=replace(self.method, chance=Fleiss()))
            beside = fleiss._comparison(fleiss.working(self.data, fleiss.method), "Comparison: another chance model")
            main = replace(main, comparisons=[beside], notes=[*main.notes, notes.TWO_CHANCE_MODELS])
        elif compare == "complete-cases":
            working = CompleteCases(main.working)
            beside = replace(self, data=working.ratings)._comparison(working, "Comparison: complete cases only")
            main = replace(main, comparisons=[beside], notes=[*main.notes, notes.COMPLETE_CASES])
        return main if totals is None else replace(main, what_ifs=[self._what_if(main, np.array(totals))])

    def _coefficient(self, working: CategoryWorking) -> Result[Any]:
        if not len(self.data.units):
            raise Undefined("No unit is left: every one has a gap.")
        found = Figures(*figures(working.sample, self.options)[0].tolist())
        return self.assemble(found, self.data, working, len(self.data.observers or ()), self.group)

    def assemble(
        self,
        found: Figures,
        data: Ratings | Callable[[], Ratings],
        working: CategoryWorking,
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
            notes=notes.beside(found, self.data, self.method, self.options),
            working=working,
            data=data,
            options=self.options,
        )

    def why_undefined(self, found: Figures) -> Undefined:
        """The reason that these figures hold no estimate."""
        clusters = found.n_independent if self.data.clusters else None
        return checks.why_undefined(self.method.chance, found.n_pairable, int(found.n_categories), clusters)

    def undefined(self, why: Refusal) -> UndefinedResult:
        """What stands in place of a result on all the ratings that has no value."""
        return self.without_value(why, len(self.data.units), self._n_ratings(self._working))

    def _n_ratings(self, working: CategoryWorking) -> int:
        return sum(working.totals()) if len(self.data.units) else 0

    def without_value(
        self, why: Refusal, n_units: float, n_ratings: float, data: Any = None, **names: str | None
    ) -> UndefinedResult:
        """The same for a group or view, which has its own `group` or `label`, and perhaps its own `data`."""
        return UndefinedResult(
            command=self.method.chance.command,
            coefficient=self.method.name(3 if self.data.observers is None else len(self.data.observers)),
            undefined=why.message,
            label=names.get("label"),
            group=names.get("group", self.group),
            ci=Interval(None, None, self.options.confidence, self.options.ci),
            n_units=int(n_units),
            n_ratings=int(n_ratings),
            data=data or self.data,
            options=self.options,
        )

    def _comparison(self, working: CategoryWorking, label: str) -> Result[Any] | UndefinedResult:
        return attempt(
            lambda: replace(self._coefficient(working), label=label, notes=[]),
            lambda why: self.without_value(why, len(self.data.units), self._n_ratings(working), label=label),
        )

    def _what_if(self, real: Result[Any], totals: Any) -> Result[Any] | UndefinedResult:
        label = f"Hypothetical: category totals {', '.join(f'{total:.0f}' for total in totals)}"
        working = OtherTotals(real.working, totals)
        if working.chance_agreement >= 1:
            return self.without_value(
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
