"""Numbers as category codes, and a large grid of codes as its few distinct rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import BLOCK, Ints, row_blocks


def encode(numbers: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Codes of the same shape (-1 for NaN), and the values that they point into, in order. Some may be unused."""
    numbers = numbers.view(np.uint8) if numbers.dtype == bool else numbers
    numbers = numbers if numbers.flags.forc else np.ascontiguousarray(numbers)
    flat = numbers.ravel("K")
    low, high = float(np.fmin.reduce(flat)), float(np.fmax.reduce(flat))
    if low.is_integer() and high - low < 2**15 - 1 and max(-low, high) < 2**23:
        codes: Ints = np.empty_like(numbers, np.int8 if high - low < 127 else np.int16)
        if _offsets(flat, int(low), codes.ravel("K")):
            return codes, np.arange(low, high + 1)
    order = np.argsort(flat)
    ordered = flat[order]
    given = len(flat) - np.count_nonzero(np.isnan(ordered)) if flat.dtype.kind == "f" else len(flat)
    new = np.ones(given, bool)
    np.not_equal(ordered[1:given], ordered[: max(given - 1, 0)], out=new[1:])
    codes = np.full_like(numbers, -1, np.int32)
    codes.ravel("K")[order[:given]] = new.cumsum(dtype=np.int32) - 1
    return codes, ordered[:given][new]


def _offsets(flat: NDArray[Any], low: int, codes: Ints) -> bool:
    """Write each number's distance above `low`, if all are whole."""
    for start in range(0, len(flat), BLOCK):
        block, out = flat[start : start + BLOCK], codes[start : start + BLOCK]
        if flat.dtype.kind == "f":
            block = np.fmax(block, low - 1, dtype=np.float64)
            if (np.rint(block) != block).any():
                return False
        if low:
            block = np.subtract(block, low, dtype=np.float64 if flat.dtype.kind == "f" else np.int32, casting="unsafe")
        out[:] = block
    return True


@dataclass(frozen=True, eq=False)
class Repeats:
    """Row r of a grid stands for `frequency[r]` units: those whose `key` is `keys[r]`, or else the next in order."""

    frequency: Ints
    keys: Ints | None = None
    key: Ints | None = None

    def rows(self) -> Ints:
        """Each unit's row."""
        if self.keys is None or self.key is None:
            return np.repeat(np.arange(len(self.frequency)), self.frequency)
        row = np.zeros(int(self.keys[-1]) + 1, np.intp)
        row[self.keys] = np.arange(len(self.keys))
        return row[self.key]


def distinct_rows(grid: Ints, n_codes: int) -> tuple[Ints, Repeats | None]:
    """The grid's distinct rows and how they repeat, where there are far fewer patterns than rows."""
    (n, k), base = grid.shape, n_codes + 1
    if k > 24 or n < 2000 or base**k > min(2 * n, 2**24):
        return grid, None
    powers = base ** np.arange(k, dtype=np.int64)
    weights, key = powers.astype(np.float32), np.empty(n, np.int32)
    for block in row_blocks(n, k):
        key[block] = grid[block].astype(np.float32) @ weights + weights.sum()
    frequency = np.zeros(base**k, np.int64)
    step = max(BLOCK, 4 * len(frequency))
    for start in range(0, n, step):
        frequency += np.bincount(key[start : start + step], minlength=len(frequency))
    keys = np.flatnonzero(frequency > 0)
    return keys[:, None] // powers % base - 1, Repeats(frequency[keys], keys, key)
