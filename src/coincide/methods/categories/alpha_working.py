"""The alpha worksheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.ratings import Ratings
from coincide.methods.categories.working import CategoryWorking, agrees
from coincide.results import LARGE, Control
from coincide.stats.coincidences import coincidences

if TYPE_CHECKING:
    from coincide.methods.categories.diagnostics import Diagnostics

MOST_CHECKED = 1000  # categories; past this the controls do not build the coincidence matrix
MOST_SQUARE = 5000


class AlphaWorking(CategoryWorking):
    """Do, De and the coincidences behind them. Alpha is 1 − Do / De."""

    @cached_property
    def n_values(self) -> int:
        """n: the values in pairable units."""
        return round(float(self.fit.weight[0]))

    @cached_property
    def observed_disagreement(self) -> float:
        """Do: the mean distance between two values of one unit."""
        return float(self.fit.observed[0])

    @cached_property
    def expected_disagreement(self) -> float:
        """De: the mean distance between any two pairable values."""
        return float(self.fit.expected[0]) * self.n_values / (self.n_values - 1)

    @cached_property
    def marginals(self) -> list[int]:
        """The pairable values in each category."""
        return self.totals(self.sample.pairable)

    @cached_property
    def coincidence_matrix(self) -> Floats:
        """`coincidence` as an array."""
        q = len(self.ratings.scale)
        row, column, amount = coincidences(self.sample.profiles)
        return np.bincount(row * q + column, amount, q * q).reshape(q, q).astype(np.float64)

    @cached_property
    def coincidence(self) -> list[list[float]]:
        """Each ordered pair of values in a unit of m values adds 1 / (m − 1) to its cell."""
        return list(self.coincidence_matrix.tolist())

    def sizes(self) -> dict[str, int]:
        q = len(self.ratings.scale)
        sizes = {"observed_disagreement": 1, "expected_disagreement": 1, "n_values": 1, "marginals": q}
        return sizes | ({"coincidence": q * q} if q <= MOST_SQUARE else {}) | self.ratings.by_unit("unit_values")

    def diagnostics(self) -> "Diagnostics":
        from coincide.methods.categories.diagnostics import diagnose

        return diagnose(self)

    def controls(self) -> list[Control]:
        n, marginals = self.n_values, self.marginals
        if len(marginals) > MOST_CHECKED:
            return [
                Control(
                    "Marginals add up to the pairable values", sum(marginals) == n, f"{sum(marginals):,}; n = {n:,}"
                )
            ]
        matrix = self.coincidence_matrix
        rows, columns, slack = matrix.sum(1), matrix.sum(0), 1e-9 * n
        skew = float(abs(matrix - matrix.T).max())
        gap = float(max(abs(rows - columns).max(), abs(rows - marginals).max()))
        observed = float((matrix * self.distances()).sum() / n)
        scale = self.expected_disagreement
        return [
            Control("The matrix is symmetric", skew <= slack, f"largest difference {round(skew, 9):g}"),
            Control("Row marginals equal column marginals", gap <= slack, f"largest difference {round(gap, 9):g}"),
            Control("Marginals add up to the pairable values", agrees(rows.sum(), n), f"{rows.sum():,.10g}; n = {n:,}"),
            Control(
                "The matrix gives the same Do as the units",
                agrees(observed / scale, self.observed_disagreement / scale),
                f"{observed:.6g} and {self.observed_disagreement:.6g}",
            ),
        ]


@dataclass(frozen=True)
class Mix:
    """Some units: how many, and their ratings by observer and by category."""

    n_units: int
    observers: dict[str, int]
    categories: dict[str, int]

    @classmethod
    def of(cls, ratings: Ratings) -> "Mix":
        """The mix of all these ratings."""
        row, category, count, observer = ratings.entries
        weights = ratings.frequency[row] * (1 if count is None else count)

        def tally(names: Sequence[str] | None, codes: Ints | None) -> dict[str, int]:
            if names is None or codes is None or len(names) > LARGE:
                return {}
            return dict(zip(names, np.bincount(codes, weights, len(names)).astype(np.int64).tolist(), strict=True))

        return cls(len(ratings.units), tally(ratings.observers, observer), tally(ratings.scale.labels, category))


class CompleteCases(AlphaWorking):
    """Alpha on the units with no gap. `stayed` and `went` describe the two parts, and `dropped` names the second."""

    def __init__(self, whole: AlphaWorking) -> None:
        sizes, observers = whole.sample.profiles.size, whole.ratings.observers
        complete = whole.of_rows(sizes == (sizes.max() if observers is None else len(observers)))
        super().__init__(whole.ratings.select_rows(complete), whole.method)
        self._rest = rest = whole.ratings.select_rows(~complete)
        self.stayed, self.went, self.dropped = Mix.of(self.ratings), Mix.of(rest), rest.units

    def sizes(self) -> dict[str, int]:
        return super().sizes() | {"stayed": 1, "went": 1} | self._rest.by_unit("dropped")
