"""Count profiles inside the engine. Each unit's counts become the digits of a few whole numbers, to group by."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.engines import NotCounted
from coincide.engines.query import Query, lookup
from coincide.engines.table import collect
from coincide.stats.profiles import Entries

MOST_WORDS = 100
MOST_SUMMARY = 20_000_000  # numbers in the profiles that come back


class Codebook(NamedTuple):
    """Each distinct cell of a column with its code, out of `size` codes. None among `cells` is the empty cell."""

    cells: Sequence[Any]
    codes: Ints
    size: int

    def of(self, column: nw.Expr, numbers: Ints) -> nw.Expr:
        """For each cell of a column, the one of `numbers` that goes with it, and 0 if none does."""
        given = [i for i, cell in enumerate(self.cells) if cell is not None]
        found = lookup(column, [self.cells[i] for i in given], numbers[given]).fill_null(0)
        return (
            found + column.is_null().cast(nw.Int64) * int(numbers[self.cells.index(None)])
            if None in self.cells
            else found
        )


def count_profiles(
    query: Query, marks: Codebook, observers: Codebook, *, by_observer: bool
) -> tuple[Entries, Ints, pl.Series]:
    """The distinct count profiles (or, `by_observer`, patterns of ratings), with the frequency and group of each."""
    k, q = observers.size, marks.size
    base, digits = (q + 1, k) if by_observer else (k + 1, q)
    width = max(n for n in range(1, 63) if base**n < 2**63)
    words = [f"word{i}" for i in range(-(-digits // width))]
    if len(words) > MOST_WORDS:
        raise NotCounted.because(f"This coefficient, with {k:,} observers and {q:,} categories,")

    def addend(word: int, column: int) -> nw.Expr:
        """What one rating adds to one word: 1 at its category's digit, or its category at its observer's digit."""
        value = nw.col(query.values[column])
        if not by_observer:
            return marks.of(value, _place_values(marks.codes, word, base, width))
        places = _place_values(observers.codes, word, base, width)
        place = (
            observers.of(nw.col("observer"), places) if "observer" in query else nw.lit(int(places[column]), nw.Int64)
        )
        return marks.of(value, marks.codes + 1) * place

    sums = {
        name: nw.sum_horizontal(*map(partial(addend, word), range(len(query.values))))
        for word, name in enumerate(words)
    }
    summary = _add_up(query, sums).sort("group", *words)
    row, digit, amount = _digits(summary.select(words).to_numpy(), base, width)
    entries = Entries(row, amount - 1, None, digit) if by_observer else Entries(row, digit, amount)
    return entries, summary["frequency"].to_numpy(), summary["group"]


def _place_values(digit: Ints, word: int, base: int, width: int) -> Ints:
    return np.where(digit // width == word, np.int64(base) ** (digit % width), 0)


def _add_up(query: Query, sums: dict[str, nw.Expr]) -> pl.DataFrame:
    keys, most = ["group", *sums], MOST_SUMMARY // (len(sums) + 2)
    parts: list[pl.DataFrame] = []
    for part in query.parts(query.frame):
        units = query.by_unit(part.with_columns(**sums), **{name: nw.col(name).sum() for name in sums})
        profiles = (
            units.with_columns(nw.col(*sums).cast(nw.Int64))
            .group_by(keys)
            .agg(nw.col("faults").max(), frequency=nw.len())
        )
        found = collect(profiles.head(most + 1)).cast({"frequency": pl.Int64})
        if found["faults"].max():
            raise query.faults_in(part)
        parts = [pl.concat([*parts, found.drop("faults")]).group_by(keys).sum()]
        if len(parts[0]) > most:
            raise NotCounted.because(f"A table with over {most:,} different patterns of ratings")
    return parts[0]


def _digits(words: Ints, base: int, width: int) -> tuple[Ints, Ints, Ints]:
    """The row, place and value of each digit that is not zero."""
    row, word = np.nonzero(words)
    rest, found = words[row, word], []
    for place in range(width):
        rest, value = np.divmod(rest, base)
        found.append(np.stack([row, word * width + place, value])[:, value > 0])
        row, word, rest = row[rest > 0], word[rest > 0], rest[rest > 0]
    rows, places, values = np.concatenate(found, 1)
    return rows, places, values
