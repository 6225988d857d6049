"""Count profiles inside the engine. Each unit's counts become the digits of a few whole numbers, to group by."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.arranged import Arranged
from coincide.data.dataset import Dataset
from coincide.data.encoding import Repeats
from coincide.data.engines import NotCounted
from coincide.data.engines.roles import Roles, lookup
from coincide.data.engines.table import Lazy, collect
from coincide.data.labels import Labels, Scale
from coincide.data.names import Names
from coincide.data.ratings import Ratings
from coincide.messages import Place
from coincide.stats.profiles import Entries

MOST_VALUES = 5000
MOST_WORDS = 100
MOST_SUMMARY = 20_000_000  # numbers in the profiles that come back


def distinct_marks(roles: Roles) -> tuple[list[object], Labels]:
    """The distinct cells of the rating columns, and the same as labels to be judged like those of any table."""
    frame = roles.coded().select(roles.values)
    cells = (
        frame.unpivot(value_name="mark").select("mark") if len(roles.values) > 1 else frame.rename({"value0": "mark"})
    )
    marks = collect(cells.drop_nulls().unique(), MOST_VALUES, "different ratings")["mark"].sort()
    marks = marks.drop_nans()  # DuckDB may skip a test for NaN, on the word of a Parquet file's statistics
    codes, used = np.arange(len(marks)), np.ones(len(marks), bool)
    arranged = Arranged(
        Dataset(units=Names.numbered(0), observers=None),
        codes,
        None if roles.numeric else marks,
        delimiter=roles.delimiter,
        place=lambda _, what: Place(f"the value {what}"),
    )
    labels = (
        Labels.of_numbers(arranged, codes, marks.to_numpy(), used) if roles.numeric else Labels.of_texts(arranged, used)
    )
    return marks.to_list(), labels


def count_ratings(roles: Roles, judge: Callable[[Labels], tuple[Scale, Ints]], *, by_observer: bool) -> Ratings:
    """The distinct count profiles (or, `by_observer`, patterns of ratings) with their frequencies."""
    marks, labels = distinct_marks(roles)
    scale, category = judge(labels)
    k, q = len(roles.observers.names), len(scale)
    base, digits = (q + 1, k) if by_observer else (k + 1, q)
    width = max(n for n in range(1, 63) if base**n < 2**63)
    words = [f"word{i}" for i in range(-(-digits // width))]
    if len(words) > MOST_WORDS:
        raise NotCounted.because(f"This coefficient, with {k:,} observers and {q:,} categories,")
    given = np.flatnonzero(category >= 0)
    known = [marks[i] for i in given]

    def addend(word: int, column: int) -> nw.Expr:
        """What one rating adds to one word: 1 at its category's digit, or its category at its observer's digit."""
        value = nw.col(roles.values[column])
        if not by_observer:
            return lookup(value, known, _place_values(category[given], word, base, width)).fill_null(0)
        places = _place_values(roles.observers.codes, word, base, width)
        place = (
            lookup(nw.col("observer"), roles.observers.cells, places)
            if roles.long
            else nw.lit(int(places[column]), nw.Int64)
        )
        return (lookup(value, known, category[given] + 1) * place).fill_null(0)

    sums = {
        name: nw.sum_horizontal(*map(partial(addend, word), range(len(roles.values))))
        for word, name in enumerate(words)
    }
    summary = _add_up(roles, roles.coded(), sums).sort("group", *words)
    frequency = summary["frequency"].to_numpy()
    roles.check_names(int(frequency.sum()))
    row, digit, amount = _digits(summary.select(words).to_numpy(), base, width)
    dataset = roles.dataset(int(frequency.sum()), roles.groups.of_cells(summary["group"]))
    return Ratings(
        **vars(replace(dataset, notes=(*dataset.notes, *labels.notes))),
        scale=scale,
        cells=Entries(row, amount - 1, None, digit) if by_observer else Entries(row, digit, amount),
        repeats=Repeats(frequency),
        summarized=True,
        present=roles.present(),
    )


def _place_values(digit: Ints, word: int, base: int, width: int) -> Ints:
    return np.where(digit // width == word, np.int64(base) ** (digit % width), 0)


def _add_up(roles: Roles, frame: Lazy, sums: dict[str, nw.Expr]) -> pl.DataFrame:
    keys, most = ["group", *sums], MOST_SUMMARY // (len(sums) + 2)
    parts: list[pl.DataFrame] = []
    for part in roles.table.parts(frame, roles.unit):
        units = roles.by_unit(part.with_columns(**sums), **{name: nw.col(name).sum() for name in sums})
        profiles = (
            units.with_columns(nw.col(*sums).cast(nw.Int64))
            .group_by(keys)
            .agg(nw.col("faults").max(), frequency=nw.len())
        )
        found = collect(profiles.head(most + 1)).cast({"frequency": pl.Int64})
        if found["faults"].max():
            raise roles.explain_faults(part)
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
