"""The AC1 worksheet, which also serves the kappas, Brennan-Prediger and percent agreement."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from coincide.arrays import Floats
from coincide.data.ratings import Ratings
from coincide.messages import quoted
from coincide.methods.categories.method import Method
from coincide.methods.categories.working import CategoryWorking, agrees
from coincide.results import Control
from coincide.stats.agreement import quiet

if TYPE_CHECKING:
    from coincide.methods.categories.diagnostics import Diagnostics


class AgreementWorking(CategoryWorking):
    """pa, pe and the counts behind them. The coefficient is (pa − pe) / (1 − pe)."""

    def __init__(
        self, ratings: Ratings | Callable[[], Ratings], method: Method | Callable[[], Method], *, equal_totals: bool
    ) -> None:
        super().__init__(ratings, method)
        self.equal_totals = equal_totals

    @cached_property
    def observed_agreement(self) -> float:
        """pa: the mean of the units' pair agreement."""
        return 1 - float(self.fit.observed[0]) / self.unit_of_distance

    @cached_property
    def chance_agreement(self) -> float:
        """pe: the agreement that the chance model expects."""
        return 1 - float(self.fit.expected[0]) / self.unit_of_distance

    @cached_property
    def category_totals(self) -> list[int]:
        """The ratings in each category."""
        return self.totals()

    @cached_property
    def proportions(self) -> list[float]:
        """π: each category's share of a unit's ratings, averaged over units."""
        profiles = self.sample.profiles
        shares = (profiles.frequency / np.maximum(profiles.size, 1))[profiles.row] * profiles.count
        return list((np.bincount(profiles.category, shares, len(self.ratings.scale)) / self.sample.n_units).tolist())

    @cached_property
    def unit_agreement(self) -> list[float | None]:
        """Each unit's share of agreeing pairs, with partial credit if weighted. None where it has no pair."""
        agreement = np.where(self.sample.pairable, 1 - self.profile_distance, None)  # type: ignore[call-overload]
        return self.of_every_unit(agreement)

    @cached_property
    def weights(self) -> list[list[float]]:
        """The credit for each pair of categories."""
        return list((1 - self.distances()).tolist())

    @cached_property
    def observer_proportions(self) -> list[list[float]]:
        """For Cohen and Conger: the category shares of each observer who gave a rating."""
        return list(self.fit.shares.tolist())

    def sizes(self) -> dict[str, int]:
        q = len(self.ratings.scale)
        sizes = {"observed_agreement": 1, "chance_agreement": 1, "category_totals": q, "proportions": q}
        if self.method.metric != "nominal":
            sizes["weights"] = q * q
        if self.method.chance.by_observer:
            sizes["observer_proportions"] = q * len(self.sample.panel_group)
        return sizes | self.ratings.by_unit("unit_agreement", "unit_values")

    def diagnostics(self) -> "Diagnostics":
        from coincide.methods.categories.diagnostics import diagnose

        return diagnose(self)

    def controls(self) -> list[Control]:
        profiles, totals = self.sample.profiles, self.category_totals
        low, high = int(profiles.size.min()), int(profiles.size.max())
        n, given = int(profiles.frequency.sum()), int(profiles.frequency @ profiles.size)
        whole = bool((profiles.count >= 0).all() and (profiles.count % 1 == 0).all())
        expected = f"N × r = {n:,} × {high:,} = {n * high:,}" if low == high else f"the units hold {given:,}"
        controls = [
            Control(
                "Counts are whole and not negative",
                whole,
                f"from {profiles.count.min():g} to {profiles.count.max():g} where not 0",
            ),
            Control("Category totals add up to the ratings", sum(totals) == given, f"{sum(totals):,}; {expected}"),
            Control("Proportions add up to 1", agrees(sum(self.proportions), 1), f"{sum(self.proportions):.10g}"),
            *self._mixed_row(),
        ]
        if self.equal_totals:
            controls.insert(
                0, Control("Every row total equals r", low == high, f"from {low:,} to {high:,}; r = {high:,}")
            )
        return controls

    def _mixed_row(self) -> list[Control]:
        """One unit's agreement, worked out again from its counts."""
        profiles = self.sample.profiles
        kinds = np.bincount(profiles.row, minlength=len(profiles.size))
        mixed = (kinds > 1) & (kinds <= 12)
        if not mixed.any():
            return []
        unit = next(map(int, np.flatnonzero(mixed[self.profile_of_unit])), None)
        profile = int(mixed.argmax() if unit is None else self.profile_of_unit[unit])
        counts = self.counts(profile)
        r = sum(counts.values())
        terms = [(f"{c}×{c - 1}", c * (c - 1.0)) for c in counts.values()]
        for k in counts:
            for l in (l for l in counts if l > k):  # noqa: E741
                credit = 1 - float(self.fit.distance.between(np.array(k), np.array(l))) / self.unit_of_distance
                terms += (
                    [(f"2×{counts[k]}×{counts[l]}×{credit:.4g}", 2 * counts[k] * counts[l] * credit)] if credit else []
                )
        by_hand = sum(value for _, value in terms) / (r * (r - 1))
        which = "a unit" if unit is None else f"unit {quoted(self.ratings.units[unit])}"
        detail = f"{which}: ({' + '.join(text for text, _ in terms)}) / ({r}×{r - 1}) = {by_hand:.4f}"
        return [Control("A mixed row, by hand", agrees(by_hand, 1 - self.profile_distance[profile]), detail)]


class OtherTotals(AgreementWorking):
    """The same unit agreements beside hypothetical category totals."""

    def __init__(self, real: AgreementWorking, totals: Floats) -> None:
        super().__init__(real.ratings, real.method, equal_totals=real.equal_totals)
        self.counted = real.counted
        self.category_totals = totals.astype(np.int64).tolist()
        shares = totals / totals.sum()
        self.proportions = shares.tolist()
        with quiet():
            expected, _ = self.method.chance.expected(self.fit.distance, shares[None], self.sample.panels)
        self.chance_agreement = 1 - float(expected[0]) / self.unit_of_distance
