"""Array types, and the grouped sums and codes that every layer counts with."""

from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]

BLOCK = 1 << 16  # cells worked on at a time, so that temporary arrays stay in the processor's cache


def sum_by(index: Ints, values: NDArray[Any], size: int) -> Floats:
    """Add `values[..., i]` into place `index[i]` of a last axis of length `size`."""
    if size == 1:
        return np.asarray(values.sum(-1, keepdims=True, dtype=np.float64))
    lead = values.shape[:-1]
    if 1 < prod(lead) < 8:  # too few rows to be worth one long index
        rows = [np.bincount(index, row, size) for row in values.reshape(prod(lead), -1)]
        return np.array(rows, np.float64).reshape(*lead, size)
    if prod(lead) > 1:
        index = (np.arange(prod(lead))[:, None] * size + index).ravel()
    sums = np.bincount(index, values.ravel(), prod(lead) * size)
    return sums.astype(np.float64, copy=False).reshape(*lead, size)


def max_by(index: Ints, values: Floats, size: int) -> Floats:
    """The greatest of the values with each index, and at least 0."""
    if size == 1:
        return np.asarray(values.max(initial=0, keepdims=True))
    greatest = np.zeros(size)
    np.maximum.at(greatest, index, values)
    return greatest


def renumber(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them. Keys lie in `range(bound)`."""
    if bound > 4 * len(keys) + 4096:
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(bound, bool)
    seen[keys] = True
    return seen.nonzero()[0], (seen.cumsum() - 1)[keys]


def recode(codes: Ints, new: Ints) -> Ints:
    """`new[codes]`, where -1 marks a gap and stays so."""
    return np.concatenate([new, np.full(1, -1, new.dtype)])[codes]


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal neighbors begins."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first.nonzero()[0]


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices that cover `rows` rows, about `BLOCK` cells at a time."""
    step = max(1, BLOCK // max(width, 1))
    return [slice(start, start + step) for start in range(0, rows, step)]


def first_rows(codes: Ints, count: int) -> Ints:
    """Where each of `count` codes first stands, for codes that are numbered in order of first appearance."""
    head = codes[:50_000] if codes[:50_000].max(initial=-1) == count - 1 else codes
    return np.flatnonzero(np.diff(np.maximum.accumulate(head).astype(np.int64), prepend=-1) > 0)


def first_seen(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """Number keys in order of first appearance: each one's number, and the key of each number. A gap, -1, stays so."""
    first = np.full(bound + 1, len(keys))
    for end in (50_000, len(keys)):  # a few labels have all appeared long before the end
        if first[:bound].max(initial=0) == len(keys):
            np.minimum.at(first, keys[:end], np.arange(len(keys[:end])))
    seen = np.flatnonzero(first[:bound] < len(keys))
    seen = seen[np.argsort(first[seen], kind="stable")]
    place = np.full(bound + 1, -1, np.int32)
    place[seen] = np.arange(len(seen))
    return place[keys], seen


def combined(outer: Ints, inner: Ints) -> tuple[Ints, int]:
    """A code for each pair of codes, in order of first appearance, and the number of pairs. Neither has gaps."""
    width = int(inner.max(initial=0)) + 1
    distinct, dense = renumber(outer.astype(np.int64) * width + inner, (int(outer.max(initial=0)) + 1) * width)
    return first_seen(dense, len(distinct))[0], len(distinct)


def repeated(keys: Ints, bound: int) -> Ints:
    """The rows whose key stands more than once, ordered by key."""
    if bound <= 8 * len(keys):
        seen = np.zeros(bound, bool)
        seen[keys] = True
        distinct = np.count_nonzero(seen)
    else:
        ordered = np.sort(keys.astype(np.min_scalar_type(bound)))
        distinct = min(len(keys), 1) + np.count_nonzero(ordered[1:] != ordered[:-1])
    if distinct == len(keys):
        return np.zeros(0, np.int64)
    _, place, counts = np.unique(keys, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(counts[place] > 1)
    return rows[np.argsort(keys[rows], kind="stable")]
