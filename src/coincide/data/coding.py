"""A column as codes for its distinct values, so that cleaning costs nothing per cell."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from coincide.arrays import Ints, recode, renumber, run_starts
from coincide.data.words import key, tidy

MOST_TYPED = 10_000  # more distinct names than this were made by a program, and their letter case is meant
_PADDED = re.compile(r"^0*(\d+)(\.0)?$")


class Coded(NamedTuple):
    """`values[codes[i]]` is cell i, and the code of an empty cell is -1. Values stand in order of first appearance."""

    codes: Ints
    values: pl.Series


def as_text(column: pl.Series) -> pl.Series:
    """Any column as text, with null for NaN and '3' for 3.0."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.dt.to_string("polars") if column.dtype == pl.Duration else column.cast(pl.String)


def factorize(column: pl.Series) -> Coded:
    """Code the cells exactly as they are."""
    if column.dtype.is_float():
        column = column.fill_nan(None)
    if (
        column.dtype == pl.String
        and len(column) > 100_000
        and not column.has_nulls()
        and column.gather_every(len(column) // 20_000).n_unique() > 10_000
    ):
        column = column.rechunk()  # gathering across chunks is ten times as slow
        like = _first_alike(column)
        is_first = like == np.arange(len(like), dtype=like.dtype)
        return Coded((is_first.cumsum(dtype=np.int32) - 1)[like], column.filter(is_first))
    keys, bound = _keys(column)
    first = np.full(bound + 1, len(keys))
    for end in (50_000, len(keys)):  # a few labels have all appeared long before the end
        if first[:bound].max(initial=0) == len(keys):
            np.minimum.at(first, keys[:end], np.arange(len(keys[:end])))
    seen = np.flatnonzero(first[:bound] < len(keys))
    seen = seen[np.argsort(first[seen], kind="stable")]
    place = np.full(bound + 1, -1, np.int32)
    place[seen] = np.arange(len(seen))
    return Coded(place[keys], column.gather(first[seen]))


def _first_alike(column: pl.Series) -> Ints:
    """For each text, the first row that has it. With very many distinct texts, sorting hashes beats a hash table."""
    bits = np.uint64(len(column).bit_length())
    packed = column.hash().to_numpy() << bits
    packed |= np.arange(len(column), dtype=np.uint64)
    packed.sort()
    rows = (packed & np.uint64(2 ** int(bits) - 1)).astype(np.uint32)
    starts = run_starts(packed >> bits)
    like: Ints = np.empty_like(rows)
    like[rows] = np.repeat(rows[starts], np.diff(starts, append=len(rows)))
    collided = (column.gather(like) != column).arg_true().to_numpy()
    if len(collided):
        codes = factorize(column.gather(collided).cast(pl.Categorical(pl.Categories.random()))).codes
        like[collided] = collided[first_rows(codes)][codes]
    return like


def _keys(column: pl.Series) -> tuple[Ints, int]:
    """A key under `bound` for each value, and `bound` itself for an empty cell."""
    if column.dtype == pl.String:
        column = column.cast(pl.Categorical(pl.Categories.random()))
    physical = column.to_physical()
    low, high = physical.min(), physical.max()
    if isinstance(low, int) and isinstance(high, int) and high - low <= 4 * len(column) + 4096 and high < 2**62:
        bound = high - low + 1
        keys = (physical.cast(pl.Int64).fill_null(high + 1) if physical.has_nulls() else physical).to_numpy()
        return (keys.astype(np.int64) - low if low else keys), bound
    return (physical.rank("dense").cast(pl.Int64) - 1).fill_null(len(column)).to_numpy(), len(column)


def code_names(column: pl.Series) -> tuple[Coded, list[list[str]]]:
    """Code names, taking those that differ only in spaces, letter case or leading zeros as one. Lists those too."""
    codes, values = factorize(column)
    if values.dtype.is_numeric():
        return Coded(codes, values), []
    values = as_text(values)
    if len(values) <= MOST_TYPED:
        spellings = [tidy(text) for text in values]
        keys = pl.Series([_PADDED.sub(r"\1", key(text)) or None for text in spellings], dtype=pl.String)
        shown = pl.Series(spellings, dtype=pl.String)
    else:
        shown = values.str.strip_chars()
        if shown.equals(values) and not (values == "").any():
            return Coded(codes, values), []
        keys = shown.replace("", None)
    same, distinct = factorize(keys)
    if len(distinct) == len(values):
        return Coded(codes, shown), []
    named = np.flatnonzero(same >= 0)
    first = named[np.unique(same[named], return_index=True)[1]]
    repeated = np.flatnonzero(np.bincount(same[named]) > 1)[:20]
    merged = [values.gather(np.flatnonzero(same == code)).to_list() for code in repeated]
    return Coded(recode(codes, same), shown.gather(first)), merged


def combine(outer: Ints, inner: Ints, inner_bound: int) -> tuple[Ints, Ints]:
    """Code pairs of codes: each row's code, and the first row with each code, in order of first appearance."""
    _, dense = renumber(outer.astype(np.int64) * inner_bound + inner, (int(outer.max()) + 1) * inner_bound)
    codes = factorize(pl.Series(dense)).codes
    return codes, first_rows(codes)


def first_rows(codes: Ints) -> Ints:
    """Where each code first stands, for codes numbered in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1) > 0)
