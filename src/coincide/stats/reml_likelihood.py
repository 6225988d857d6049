"""The restricted likelihood of score = mean + row effect + column effect + error, with gaps.

Rows are the factor with more levels. Their block of the covariance matrix is diagonal and is eliminated,
which leaves one dense columns × columns system.
"""

from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints, sum_by
from coincide.messages import Refusal, Remedy, mention

ONE_WAY = Remedy(
    "Use the one-way model, which counts every difference between raters as error.",
    {"model": "one-way", "agreement": None},
)
MOST_COLUMNS = 3000
MOST_PAIRS = 10**10  # pairs of scores that share a row: the time to set up
MOST_STORED = 5 * 10**7  # entries of the tables of those pairs: the memory


class Crossed:
    """Scores by row and column, each numbered from zero with none unused."""

    def __init__(self, row: Ints, column: Ints, value: Floats) -> None:
        from scipy import sparse

        self.row, self.column = row, column
        self.per_row, self.per_column = np.bincount(row), np.bincount(column)
        self.width = len(self.per_column)
        self.sizes, self.size_of_row, repeats = np.unique(self.per_row, return_inverse=True, return_counts=True)
        _require_tractable(self.sizes.astype(np.float64) ** 2 * repeats, self.width)

        self.row_means = sum_by(row, value, len(self.per_row)) / self.per_row
        self.within = value - self.row_means[row]
        self.within_totals = sum_by(column, self.within, self.width)
        # `shares @ effects` is the mean column effect in each row.
        self.shares = sparse.csr_array((1 / self.per_row[row], (row, column)))
        self.shares_by_column = self.shares.T.tocsr()
        blocks = (self.shares[self.size_of_row == index] for index in range(len(self.sizes)))
        self.pairs = sparse.vstack([(block.T @ block).reshape(1, -1).tocsr() for block in blocks], format="csr").T
        self.contrasts = np.diag(self.per_column) - self._paired(self.sizes)

    def _paired(self, weights: Any) -> Floats:
        """The sum over rows of weight × shares' shares, given one weight for each size of row."""
        return np.asarray(self.pairs @ weights).reshape(self.width, self.width)

    def _residual_squares(self, effects: Floats, row_effects: Floats) -> float:
        residuals = self.within - effects[self.column] + row_effects[self.row]
        return float(np.einsum("i,i", residuals, residuals))

    def least_squares(self) -> tuple[Floats, Floats, float, int]:
        """With fixed effects: the rows', the columns', the residual sum of squares, and the unconnected panels."""
        from scipy.sparse.csgraph import connected_components

        panels, panel = connected_components(self.contrasts != 0, directed=False)
        effects = np.linalg.solve(self.contrasts + (panel[:, None] == panel), self.within_totals)
        in_rows = self.shares @ effects
        return self.row_means - in_rows, effects, self._residual_squares(effects, in_rows), int(panels)

    def deviance(self, ratios: Floats, added: float) -> tuple[float, Floats, float]:
        """Minus twice the log likelihood, its gradient, and the error variance.

        `ratios` holds the rows' and the columns' variance over the error's. `added` joins the residual squares.
        """
        row_ratio, column_ratio = ratios
        by_size = self.sizes / (1 + self.sizes * row_ratio)
        weight = by_size[self.size_of_row]  # the precision of each row's mean
        total, total_squared = weight.sum(), (weight**2).sum()
        reach, reach_squared = self.shares_by_column @ weight, self.shares_by_column @ weight**2
        information = self.contrasts + self._paired(by_size) - np.outer(reach, reach / total)

        # A constant added to every column effect carries no information. Lifting that direction keeps rounding out.
        lift = column_ratio * abs(information.trace()) / self.width
        system = column_ratio * information + lift / self.width
        system.flat[:: self.width + 1] += 1
        inverse, log_determinant = _invert(system)

        means = self.row_means - (weight * self.row_means).sum() / total
        scaled = inverse @ (self.within_totals + self.shares_by_column @ (weight * means))
        effects = column_ratio * scaled
        in_rows = self.shares @ effects
        rest = means - in_rows + (weight * in_rows).sum() / total
        squares = added + self._residual_squares(effects, in_rows) + (weight * rest**2).sum() + effects @ scaled
        df = len(self.row) - 1
        variance = squares / df

        value = np.log1p(self.per_row * row_ratio).sum() + log_determinant - np.log1p(lift) + np.log(total)
        solved = inverse @ reach
        change = 2 * solved @ reach_squared / total - solved @ reach * total_squared / total**2
        change -= np.einsum("ij,ij", inverse, self._paired(by_size**2))
        gradient = (
            total - total_squared / total + column_ratio * change - ((weight * rest) ** 2).sum() / variance,
            np.einsum("ij,ij", inverse, information) - scaled @ scaled / variance,
        )
        return float(value + df * np.log(variance)), np.array(gradient), float(variance)


def _invert(matrix: Floats) -> tuple[Floats, float]:
    """The inverse and log determinant of a positive definite matrix."""
    from scipy.linalg import lapack

    factor, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError
    log_determinant = 2 * np.log(factor.diagonal()).sum()
    upper = lapack.dpotri(factor, overwrite_c=True)[0]
    inverse = upper + upper.T
    np.fill_diagonal(inverse, upper.diagonal())
    return inverse, log_determinant


def _require_tractable(pairs: Floats, width: int) -> None:
    if width > MOST_COLUMNS:
        why = (
            f"The two-way REML fit needs the targets or the raters to number at most {MOST_COLUMNS:,}, "
            f"and there are at least {width:,} of each."
        )
    elif width > 1 and (pairs.sum() > MOST_PAIRS or np.minimum(pairs, width**2).sum() > MOST_STORED):
        why = "Too many pairs of scores share a target or rater for the two-way REML fit."
    else:
        return
    raise Refusal(why + " The data can be split with " + mention("by") + ".", remedies=[ONE_WAY], kind="size")
