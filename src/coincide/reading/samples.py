"""The first cells of each column, and the evidence in them: their kind, their pattern, and how well they agree."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.reading.body import Body
from coincide.reading.labels import BLANKS, ERROR, NO_VALUE, TRUTH, Wanted
from coincide.reading.numbers import number_in
from coincide.sources.columns import Column, NumberColumn, Rows
from coincide.sources.spelling import key

MOST_ROWS, MOST_CELLS = 400, 20_000  # of a sample
LONG_TEXT = 25  # characters

# A number, a label's key, or None for a gap.
Value: TypeAlias = float | str | None

_DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4}"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d"
)


@lru_cache(1 << 14)
def value_of(text: str) -> Value:
    """What the spellings of a cell share."""
    word = key(text)
    if word in BLANKS or word in NO_VALUE or ERROR.fullmatch(word):
        return None
    number = TRUTH.get(word, number_in(word))
    return word if number is None or abs(number) > 1e60 else number


def values_of(column: Column, rows: Rows, wanted: Wanted) -> list[Value]:
    """Some cells of a column. A mark such as NA is a gap unless it is a declared category, and so is - without +."""
    if isinstance(column, NumberColumn):
        found: list[Value] = [x if abs(x) <= 1e60 else None for x in column.part(rows).astype(float).tolist()]
    else:
        texts = column.texts(rows)
        rated = wanted.category_keys | ({"-"} if "+" in texts else set())
        known = {text: key(text) if key(text) in rated & NO_VALUE else value_of(text) for text in set(texts)}
        found = [known[text] for text in texts]
    gaps = {value_of(mark) for mark in wanted.missing}
    return [None if each in gaps else each for each in found] if gaps else found


@dataclass(frozen=True, eq=False)
class ColumnSample:
    """`values` are those of the body's first rows. `labels` counts them, or the first that a sparse column has."""

    index: int
    heading: str
    written: str
    values: list[Value]
    labels: Counter[Value]
    broken: bool = False  # it has no value, but has spreadsheet errors or formulas that were never calculated

    @cached_property
    def kind(self) -> Literal["empty", "number", "date", "list", "text", "word"]:
        """What most of its distinct values are."""
        texts = [label for label in self.labels if isinstance(label, str)]
        if 2 * len(texts) <= len(self.labels) or 5 * sum(map(self.labels.get, texts)) <= self.filled:  # type: ignore[arg-type]
            return "number" if self.labels else "empty"
        if 2 * sum(bool(_DATE.match(text)) for text in texts) > len(texts):
            return "date"
        if 2 * sum(text[:1] + text[-1:] == "[]" for text in texts) > len(texts):
            return "list"
        wordy = sum(map(len, texts)) > LONG_TEXT * len(texts) and 3 * len(texts) > self.filled
        return "text" if wordy else "word"

    @cached_property
    def filled(self) -> int:
        """The cells counted in `labels`."""
        return self.labels.total()

    @cached_property
    def shape(self) -> str:
        """Its heading without the number, which those of a series share."""
        return shape_of(self.written)

    @property
    def full(self) -> bool:
        """Whether nearly every row has a value."""
        return self.values.count(None) <= max(len(self.values) // 5, 1)

    @cached_property
    def numbers(self) -> Floats:
        """Each row's number, or NaN."""
        return np.array([each if isinstance(each, float) else np.nan for each in self.values], np.float64)

    @cached_property
    def whole(self) -> bool:
        """Whether its numbers are all whole."""
        return all(label.is_integer() for label in self.labels if isinstance(label, float))

    @cached_property
    def steps(self) -> set[float]:
        """The differences between neighboring numbers."""
        return set(np.diff(self.numbers[~np.isnan(self.numbers)]).round(9).tolist())

    @cached_property
    def patterned(self) -> bool:
        """Whether its values stand in blocks or come round in a cycle, as those of a design do and ratings do not."""
        given = [each for each in self.values if each is not None]
        kinds = len(self.labels)
        if len(given) < max(6, 2 * kinds) or kinds < 2:
            return False
        blocks = sum(a != b for a, b in pairwise(given)) == kinds - 1 and min(self.labels.values()) > 1
        return blocks or given[kinds:] == given[:-kinds]

    def share_in(self, labels: "Counter[Value] | set[Value]") -> float:
        """The share of its cells whose value is among these."""
        return sum(count for label, count in self.labels.items() if label in labels) / max(self.filled, 1)


def sample_columns(body: Body, columns: Iterable[int], wanted: Wanted) -> list[ColumnSample]:
    """A sample of each of these columns."""
    rows = slice(min(MOST_ROWS, max(MOST_CELLS // max(len(body.columns), 1), 30)))
    found, columns = [], list(columns)
    if any("+" in body.columns[i].texts(rows) for i in columns[:50] if not isinstance(body.columns[i], NumberColumn)):
        wanted = replace(wanted, categories=[*(wanted.categories or ()), "-"])
    for index in columns:
        column = body.columns[index]
        values = counted = values_of(column, rows, wanted)
        if len(values) < len(body) and 10 * values.count(None) > 9 * len(values):
            counted = values_of(column, np.flatnonzero(~column.empty())[rows], wanted)
        labels = Counter(counted)
        del labels[None]
        broken = not labels and any(ERROR.fullmatch(key(text)) for text in column.texts(rows))
        found.append(ColumnSample(index, body.headings[index], body.written[index], values, labels, broken))
    return found


def families(samples: Sequence[ColumnSample], wanted: Wanted) -> list[list[ColumnSample]]:
    """The columns in sets that draw on the same values: all the numbers, words that others share, and a series."""
    found: list[tuple[set[Value], list[ColumnSample]]] = []
    declared: set[Value] = {value_of(label) or key(label) for label in wanted.categories or ()}
    for sample in samples:
        own: set[Value] = {*sample.labels, *(declared if sample.share_in(declared) >= 0.5 else ())}
        alike = [each for each in found if _alike(sample, *each)]
        found = [each for each in found if each not in alike]
        members = sorted([sample, *(one for _, each in alike for one in each)], key=lambda one: one.index)
        found.append((own.union(*(labels for labels, _ in alike)), members))
    return sorted((members for _, members in found), key=lambda members: members[0].index)


def rating_families(samples: Sequence[ColumnSample], wanted: Wanted) -> list[list[ColumnSample]]:
    """The families of two or more columns that could hold ratings. Free text counts only if there is nothing else."""
    kinds = ("number",) if wanted.scores else ("number", "word", "text", "list")
    found = [each for each in families([one for one in samples if one.kind in kinds], wanted) if len(each) > 1]
    return [each for each in found if each[0].kind != "text"] or found


def headings_of(samples: Sequence[ColumnSample]) -> list[str]:
    """The heading of each."""
    return [each.heading for each in samples]


def _alike(sample: ColumnSample, labels: set[Value], members: list[ColumnSample]) -> bool:
    if any(
        sample.kind == each.kind and (each.kind == "number" or "#" in sample.shape == each.shape)
        for each in members[-5:]
    ):
        return True
    return sample.share_in(labels) >= 0.3 or any(each.share_in(sample.labels) >= 0.3 for each in members[:5])


def agreement(units: Ints, values: Sequence[Value]) -> float:
    """How well the values of each unit agree, beyond chance: as labels or as numbers, whichever is higher."""
    given = np.array([each is not None for each in values], bool)
    units = np.unique(units[given], return_inverse=True)[1]
    sizes = np.bincount(units)[units]
    kept = [each for each, size in zip((each for each in values if each is not None), sizes, strict=True) if size > 1]
    units, sizes = units[sizes > 1], sizes[sizes > 1]
    codes = _codes(kept)
    if not len(kept) or not codes.any():
        return 0.0
    _, cell, alike = np.unique(units * (codes.max() + 1) + codes, return_inverse=True, return_counts=True)
    chance = ((np.bincount(codes) / len(codes)) ** 2).sum()
    found = (((alike[cell] - 1) / (sizes - 1)).mean() - chance) / (1 - chance)
    if all(isinstance(each, float) for each in kept):
        numbers = np.array(kept, np.float64)
        spread = (numbers - np.bincount(units, numbers)[units] / sizes) ** 2 * sizes / (sizes - 1)
        found = max(found, 1 - spread.mean() / numbers.var(ddof=1))
    return float(found)


def _codes(values: Sequence[Value]) -> Ints:
    seen: dict[Value, int] = {None: -1}
    return np.array([seen.setdefault(each, len(seen) - 1) for each in values], np.int64)


def agreement_across(samples: Sequence[ColumnSample], *, turned: bool = False) -> float:
    """The agreement if each of these columns is an observer or, `turned`, a unit."""
    height, values = len(samples[0].values), [each for sample in samples for each in sample.values]
    return agreement(np.arange(len(values)) // height if turned else np.arange(len(values)) % height, values)


def association(samples: Sequence[ColumnSample]) -> Floats:
    """For each pair of columns, the higher of their correlation and their kappa. NaN if they share under four rows."""
    codes = _codes([each for sample in samples for each in sample.values]).reshape(len(samples), -1)
    numbers = np.array([sample.numbers for sample in samples])
    found = np.full((len(samples), len(samples)), np.nan)
    for i, j in zip(*np.triu_indices(len(samples), 1), strict=True):
        if (both := (codes[i] >= 0) & (codes[j] >= 0)).sum() >= 4:
            found[i, j] = found[j, i] = max(_kappa(*codes[[i, j]][:, both]), _correlation(*numbers[[i, j]][:, both]))
    return found


def _kappa(first: Ints, second: Ints) -> float:
    size = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size) / len(first) ** 2
    return float(((first == second).mean() - chance) / (1 - chance)) if chance < 1 else 1.0


def _correlation(first: Floats, second: Floats) -> float:
    kept = ~np.isnan(first + second)
    if kept.sum() < 4:
        return -1.0
    first, second = first[kept] - first[kept].mean(), second[kept] - second[kept].mean()
    scale = np.sqrt(first @ first) * np.sqrt(second @ second)
    return float(first @ second / scale) if scale else -1.0


@lru_cache(4096)
def shape_of(name: str) -> str:
    """A name without its numbers and its last lone letter: 'Rater 1' and 'Rater B' are both 'rater #'."""
    return re.sub(r"\d+|(?<![^\W_])[^\W\d_]$", "#", key(name))


def even_steps(texts: Sequence[str]) -> bool:
    """Whether names step evenly upward, as 1, 2, 3 and 0-10, 10-20, 20-30 do."""
    numbers = [re.findall(r"\d+(?:\.\d+)?", text)[:1] for text in texts]
    if len(texts) < 2 or not all(numbers) or len(set(map(shape_of, texts))) > 1:
        return False
    steps = {round(float(after[0]) - float(before[0]), 9) for before, after in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0
