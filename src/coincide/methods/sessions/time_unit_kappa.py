"""Time-unit kappa with tolerance: a unit agrees if the other observer used its code nearby."""

import numpy as np

from coincide.arrays import Flags, Floats, Ints
from coincide.methods.sessions.rows import Rows, bounds


def agreeing(rows: Rows, tolerance: int) -> tuple[Flags, Flags]:
    """For first's units, then for second's: whether the other used the same code within `tolerance` units."""
    count, limits = len(rows.pair), bounds(rows.pair, rows.size)
    unit = np.arange(count)
    low = np.maximum(unit - tolerance, limits[rows.pair])
    high = np.minimum(unit + tolerance + 1, limits[rows.pair + 1])

    def near(own: Ints, other: Ints) -> Flags:
        uses, found = np.sort(other.astype(np.int64) * count + unit), own == other
        rest = np.flatnonzero(~found)
        code = own[rest].astype(np.int64) * count
        found[rest] = np.searchsorted(uses, code + high[rest]) > np.searchsorted(uses, code + low[rest])
        return np.asarray(found)

    return near(rows.first, rows.second), near(rows.second, rows.first)


def directions(rows: Rows, tolerance: int) -> tuple[Floats, Floats]:
    """Cohen's kappa going through first's units, and through second's. NaN where chance agreement is 1."""
    ones, others = agreeing(rows, tolerance)
    return (
        _kappa(rows, rows.first, np.where(ones, rows.first, rows.second)),
        _kappa(rows, rows.second, np.where(others, rows.second, rows.first)),
    )


def _kappa(rows: Rows, own: Ints, other: Ints) -> Floats:
    codes = int(max(own.max(initial=0), other.max(initial=0))) + 1
    keys, counts = np.unique(rows.pair * codes + other, return_counts=True)
    own_keys, own_counts = np.unique(rows.pair * codes + own, return_counts=True)
    shared, mine, theirs = np.intersect1d(own_keys, keys, assume_unique=True, return_indices=True)
    chance = np.bincount(shared // codes, own_counts[mine] * counts[theirs], rows.size)
    units = np.diff(bounds(rows.pair, rows.size)).astype(np.float64)
    room = units**2 - chance
    return np.asarray((units * rows.total(own == other) - chance) / np.where(room > 0, room, np.nan))
