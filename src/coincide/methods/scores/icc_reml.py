"""The working behind an intraclass correlation from an incomplete matrix."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coincide.arrays import Flags, Ints, sum_by
from coincide.messages import Refusal, counted
from coincide.methods.scores.diagnostics import ScoreDiagnostics, diagnose
from coincide.methods.scores.icc_working import ICCWorking
from coincide.results import Control, Exclusion, FTest
from coincide.stats import icc, reml

MOST_REFITS, MOST_REFITTED = 20, 2_000_000  # raters, and raters × scores, for the ICC without each rater


@dataclass(frozen=True, repr=False, eq=False)
class REMLWorking(ICCWorking):
    """Variance components by restricted maximum likelihood. There is no table of sums of squares."""

    fit: reml.REMLFit

    @property
    def grand_mean(self) -> float:
        return float(self.scores.entries.value.mean())

    @cached_property
    def target_means(self) -> list[float | None]:
        return self._means(self.scores.entries.unit, len(self.scores.units))

    @cached_property
    def rater_means(self) -> list[float | None] | None:
        return None if self.one_way else self._means(self.scores.entries.observer, self.scores.n_columns)

    def _means(self, index: Ints, size: int) -> list[float | None]:
        totals, counts = sum_by(index, self.scores.entries.value, size), np.bincount(index, minlength=size)
        return [total / count if count else None for total, count in zip(totals.tolist(), counts.tolist(), strict=True)]

    @property
    def target_counts(self) -> list[int]:
        """How many scores each target has."""
        return list(self.scores.per_unit.tolist())

    @property
    def equivalent_design(self) -> dict[str, float]:
        """The complete design that is as informative as this one. The interval is computed from it."""
        names = ["k", "df_targets", "df_error"] + ([] if self.one_way else ["n", "df_raters"])
        return {name: float(getattr(self.squares, name)) for name in names}

    def test(self) -> FTest:
        df = self.fit.df_adjusted, self.squares.df_error
        return FTest(*icc.f_test(self.fit.adjusted, self.fit.residual, *df), *df)

    def refit(self, chosen: Flags | Ints, unit: Ints | None = None) -> reml.REMLFit | None:
        """The fit to some of the entries, or None where they allow none. `unit` gives them new targets."""
        given = self.scores.entries
        value = given.value[chosen]
        if not len(value):
            return None
        try:
            raters = None if self.one_way else given.observer[chosen]
            return reml.fit(given.unit[chosen] if unit is None else unit, raters, value)
        except Refusal:
            return None

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {"target_counts": len(self.scores.units), "equivalent_design": 1}

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        return [Exclusion(self.scores.units[i], "no score") for i in (self.scores.per_unit == 0).nonzero()[0][:most]]

    def controls(self) -> list[Control]:
        fit, read = self.fit, self.scores.n_ratings
        raters = 1 if self.one_way else len(np.unique(self.scores.entries.observer))
        spent = int(self.squares.df_error) + fit.df_adjusted + raters
        variances = fit.targets, fit.raters, fit.error
        return [
            Control(
                "Every score is in the fit",
                spent == read,
                f"the degrees of freedom, with the mean's, add up to {spent:,} for {counted(read, 'score')}",
            ),
            Control("The likelihood is at a maximum", fit.slope <= reml.FLAT, f"its slope is {fit.slope:.1g}"),
            Control(
                "The variances are finite and not negative",
                all(0 <= each < math.inf for each in variances),
                f"the least is {min(variances[:: 2 if self.one_way else 1]):.6g}",
            ),
            self._denominator_control(),
        ]

    def diagnostics(self) -> ScoreDiagnostics:
        raters, observer = self.scores.n_columns, self.scores.entries.observer
        if raters < 3 or self.scores.observers is None:
            return diagnose(self.scores)
        if raters > MOST_REFITS or raters * len(observer) > MOST_REFITTED:
            note = (
                "The ICC without each rater is left out: it takes a fit per rater. Choose the other raters to get one."
            )
            return diagnose(self.scores, notes=[note])
        fits = (self.refit(observer != rater) for rater in range(raters))
        without = [icc.estimate(fit.squares, self.form, self.k) if fit else np.nan for fit in fits]
        return diagnose(self.scores, np.array(without))
