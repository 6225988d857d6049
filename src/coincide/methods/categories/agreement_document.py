"""The document of AC1 and its relatives: the kappas, Brennan-Prediger and percent agreement."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from coincide.arrays import Floats
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.document import CategorySheet
from coincide.methods.shared.worksheet import NOT_LISTED, Formulas, arithmetic
from coincide.report.document import Block, Cell, Table
from coincide.report.wording import percent
from coincide.results import Result
from coincide.stats.chance import ChanceTerms, Gwet

MOST_TERMS = 8  # categories in a sum that is written out


class AgreementSheet(CategorySheet[AgreementWorking]):
    """Observed agreement against a chance term."""

    @property
    def weighted(self) -> bool:
        """Whether near misses earn credit."""
        return self.working.method.metric != "nominal"

    def meaning(self) -> str:
        observed, chance = percent(self.working.observed_agreement), percent(self.working.chance_agreement)
        seen = f"Two ratings of the same unit matched {observed} of the time."
        if self.weighted:
            seen = f"With partial credit for near misses, two ratings of the same unit agreed {observed} on average."
        if not self.chance.corrects:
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
        if not self.chance.corrects:
            return ""
        observed, chance = map(self.number, (self.working.observed_agreement, self.working.chance_agreement))
        return f"Observed agreement was {observed} and chance agreement {chance}."

    def missingness(self) -> Iterator[Block]:
        if not self.working.equal_totals:
            yield from self.gaps()

    def ratings(self) -> Iterator[Block]:
        yield from super().ratings()
        if len(self.units) and self.data.observers is not None:
            differ = np.flatnonzero(self._apart() > 0).tolist()
            table = self.by_unit("Ratings as given, with disagreements in bold", self.as_given(), {})
            yield replace(table, marked=frozenset(differ))

    def _apart(self) -> Floats:
        """The disagreement of each unit shown; NaN where it has no pair."""
        return self.working.profile_distance[self.working.profile_of_unit[self.units]]

    def steps(self) -> Iterator[Block]:
        working = self.working
        yield self._units() if len(self.units) else NOT_LISTED
        columns: dict[str, Any] = {"Total": working.category_totals, "Proportion (p)": working.proportions}
        yield self.by_category(
            "Pooled over all units", columns, ["All", self.n_read(), float(sum(working.proportions))]
        )
        if self.weighted and self.few_categories:
            yield self.square("Weights: the credit for each pair of categories", np.array(working.weights))
        if self.chance.by_observer and self.few_categories:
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
        if not self.chance.corrects:
            return []
        observed, chance = self.term(self.working.observed_agreement), self.term(self.working.chance_agreement)
        name = f"Chance agreement for {self.result.coefficient}"
        if self.chance.counts_categories:
            name += f", with Q = {len(self.data.scale):,} categories"
        return [
            [name, self.chance.formula[self.weighted], self._chance_sum(), chance],
            [
                self.result.coefficient,
                "(observed − chance) / (1 − chance)",
                f"({observed} − {chance}) / (1 − {chance})",
                self.number(self.result.estimate),
            ],
        ]

    def _chance_sum(self) -> str:
        """The chance term with its numbers put in, where that is short enough to follow."""
        working = self.working
        if len(self.data.scale) > MOST_TERMS:
            return ""
        shares = working.observer_proportions if self.chance.by_observer else [working.proportions]
        weights = float(np.sum(working.weights)) if self.weighted else None
        return self.chance.written_out(ChanceTerms(shares, weights, self.number))

    def terms(self) -> dict[str, Cell]:
        return {
            "Observed agreement": self.working.observed_agreement,
            "Chance agreement": self.working.chance_agreement,
        }

    def contrast(self, other: Result[Any]) -> Iterator[Block]:
        views = [other] if other in self.result.comparisons else [other, *other.comparisons]
        sheets = [AgreementSheet(view, self.report) for view in views if isinstance(view, Result)]
        yield arithmetic(*(equation for sheet in sheets for equation in sheet._corrected()))

    def formulas(self) -> Formulas | None:
        from coincide.methods.categories import workbook

        live = isinstance(self.chance, Gwet) and not self.result.label
        return Formulas(workbook.ac1, len(self.data.scale)) if live else None
