"""The document of AC1 and its relatives: the kappas, Brennan-Prediger and percent agreement."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from coincide.arrays import Floats
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.document import NOT_LISTED, TallySheet
from coincide.methods.shared.worksheet import arithmetic
from coincide.report.document import Block, Cell, Table
from coincide.report.wording import percent
from coincide.results import Result

MOST_TERMS = 8  # categories in a sum that is written out

# Each chance term in words, unweighted and weighted. p is a category's proportion.
_CHANCE = {
    "ac1": ("sum of p × (1 − p) / (Q − 1)", "sum of weights / (Q × (Q − 1)) × sum of p × (1 − p)"),
    "fleiss": ("sum of p × p", "sum over pairs of categories of weight × one's p × the other's p"),
    "brennan-prediger": ("1 / Q", "sum of weights / (Q × Q)"),
    "cohen": (
        "sum of one observer's p × another's p, averaged over pairs of observers",
        "sum of weight × one observer's p × another's p, averaged over pairs of observers",
    ),
}
_LIMITS = {
    "ac1": "The value depends on how many categories there are, used or not. It is not comparable with a kappa.",
    "fleiss": "The value depends on how common each category is: when one dominates, it can be low although "
    "nearly all ratings match.",
    "cohen": "The value depends on how often each observer uses each category: when one category dominates, it can be "
    "low although nearly all ratings match.",
    "brennan-prediger": "The chance term takes all categories as equally likely, so an unused one raises the value.",
    "percent": "No allowance is made for chance: when one category dominates, ratings often match by chance alone.",
}


class AgreementSheet(TallySheet[AgreementWorking]):
    """Observed agreement against a chance term."""

    @property
    def chance(self) -> str:
        """The chance model."""
        return self.working.method.chance

    @property
    def weighted(self) -> bool:
        """Whether near misses earn credit."""
        return self.working.method.metric != "nominal"

    def meaning(self) -> str:
        observed, chance = percent(self.working.observed_agreement), percent(self.working.chance_agreement)
        seen = f"Two ratings of the same unit matched {observed} of the time."
        if self.weighted:
            seen = f"With partial credit for near misses, two ratings of the same unit agreed {observed} on average."
        if self.chance == "percent":
            return f"{seen} This makes no allowance for chance."
        return (
            f"{seen} This coefficient's model of chance expects {chance}. "
            "The coefficient would be 0 at that level, and 1 if all ratings of every unit matched."
        )

    def method(self) -> str:
        name = self.result.coefficient.replace("Pair", "pair").replace("Brennan", "the Brennan")
        return f"{name} on {self.categories_in_words()}"

    def missing_rule(self) -> str:
        if self.working.equal_totals:
            return "Every unit was required to have the same number of ratings."
        return "Units could have unequal numbers of ratings (Gwet, 2014); no missing rating was imputed."

    def findings(self) -> str:
        if self.chance == "percent":
            return ""
        observed, chance = map(self.number, (self.working.observed_agreement, self.working.chance_agreement))
        return f"Observed agreement was {observed} and chance agreement {chance}."

    def missingness(self) -> Iterator[Block]:
        if not self.working.equal_totals:
            yield from self.gaps()

    def ratings(self) -> Iterator[Block]:
        yield from super().ratings()
        if self.data.listed and self.data.observers is not None:
            differ = np.flatnonzero(self._apart() > 0).tolist()
            table = self.by_unit("Ratings as given, with disagreements in bold", self.as_given(), {})
            yield replace(table, marked=frozenset(differ))

    def _apart(self) -> Floats:
        """The disagreement of each unit shown; NaN where it has no pair."""
        return self.working.profile_distance[self.working.profile_of_unit[self.units]]

    def steps(self) -> Iterator[Block]:
        working = self.working
        yield self._units() if self.data.listed else NOT_LISTED
        columns: dict[str, Any] = {"Total": working.category_totals, "Proportion (p)": working.proportions}
        yield self.by_category(
            "Pooled over all units", columns, ["All", self.n_read(), float(sum(working.proportions))]
        )
        if self.weighted and self.few_categories:
            yield self.square("Weights: the credit for each pair of categories", np.array(working.weights))
        if self.chance == "cohen" and self.few_categories:
            yield self._observer_shares()
        yield arithmetic(self._observed(), *self._corrected())

    def _units(self) -> Table:
        agreement: list[Cell] = ["no pair" if np.isnan(each) else 1 - each for each in self._apart().tolist()]
        totals = self.working.category_totals if self.few_categories else [None]
        footer = [["All", *totals, self.n_read(), self.working.observed_agreement]]
        further: dict[str, Any] = {"Row total": self.sizes(), "Pair agreement": agreement}
        return self.by_unit("Each unit's ratings by category", self.counts(), further, footer)

    def _observer_shares(self) -> Table:
        assert self.data.observers is not None
        names, shares = self.data.observers.take(np.flatnonzero(self.given)), self.working.observer_proportions
        most = self.extent.rows_of(len(self.data.scale))
        rows: list[list[Cell]] = [[name, *own] for name, own in zip(names[:most], shares, strict=False)]
        note = self.extent.cut(len(rows), len(names), "observers")
        return Table("Each observer's proportions", ["Observer", *self.data.scale.labels], rows, note=note)

    def _observed(self) -> list[str]:
        sample, observed = self.working.sample, self.working.observed_agreement
        n = int(sample.profiles.frequency @ sample.pairable)
        mean = f"{self.number(observed * n)} / {n:,}"
        return ["Observed agreement", "sum of pair agreements / units with a pair", mean, self.number(observed)]

    def _corrected(self) -> list[list[str]]:
        """The chance term and the coefficient."""
        if self.chance == "percent":
            return []
        observed, chance = self.term(self.working.observed_agreement), self.term(self.working.chance_agreement)
        counting = self.chance in ("ac1", "brennan-prediger")
        name = (
            f"Chance agreement for {self.result.coefficient}"
            + f", with Q = {len(self.data.scale):,} categories" * counting
        )
        return [
            [name, _CHANCE[self.chance][self.weighted], self._chance_sum(), chance],
            [
                self.result.coefficient,
                "(observed − chance) / (1 − chance)",
                f"({observed} − {chance}) / (1 − {chance})",
                self.number(self.result.estimate),
            ],
        ]

    def _chance_sum(self) -> str:
        """The chance term with its numbers put in, where that is short enough to follow."""
        q, working = len(self.data.scale), self.working
        if q > MOST_TERMS or (self.weighted and self.chance in ("fleiss", "cohen")):
            return ""
        if self.chance == "cohen":
            shares = working.observer_proportions
            return self._products(*shares) if len(shares) == 2 else ""
        if self.chance == "fleiss":
            return self._products(working.proportions, working.proportions)
        weights = self.number(float(np.sum(working.weights)))
        if self.chance == "brennan-prediger":
            return f"{weights} / ({q} × {q})" if self.weighted else f"1 / {q}"
        spread = self._products(working.proportions, [1 - share for share in working.proportions])
        return f"{weights} / ({q} × {q - 1}) × ({spread})" if self.weighted else f"({spread}) / {q - 1}"

    def _products(self, first: list[float], second: list[float]) -> str:
        return " + ".join(f"{self.number(a)} × {self.number(b)}" for a, b in zip(first, second, strict=True))

    def terms(self) -> dict[str, Cell]:
        return {
            "Observed agreement": self.working.observed_agreement,
            "Chance agreement": self.working.chance_agreement,
        }

    def contrast(self, other: Result[Any]) -> Iterator[Block]:
        views = [other] if other in self.result.comparisons else [other, *other.comparisons]
        sheets = [AgreementSheet(view, self.report) for view in views if isinstance(view, Result)]
        yield arithmetic(*(equation for sheet in sheets for equation in sheet._corrected()))

    def limits(self) -> list[str]:
        return [_LIMITS[self.chance]]
