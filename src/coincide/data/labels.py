"""What the distinct marks mean: a gap, a number or a category. Each rule looks at distinct values only."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Floats, Ints
from coincide.data.arranged import Arranged
from coincide.data.names import Names, label_text
from coincide.data.words import key, tidy
from coincide.messages import Refusal, listed, quoted

BLANKS = frozenset({"", "."})
NO_VALUE = frozenset({"na", "n/a", "n.a.", "nan", "null", "-", "--"})
LARGEST, SMALLEST = 1e60, 1e-60  # fourth powers of scores must stay finite
EXACT = 2**53  # a float holds every whole number below this
ERROR = re.compile(r"#(div/0!|n/a|name\?|[a-z_]+!|getting_data)|err:\d+")


@dataclass(eq=False)
class Labels:
    """The distinct marks of `arranged`, which `codes` points into. Those that are not numbers are in `words`."""

    arranged: Arranged
    codes: Ints
    spelled: Names
    numbers: Floats
    words: dict[int, str]
    used: Flags
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_numbers(cls, arranged: Arranged, codes: Ints, numbers: NDArray[Any], used: Flags) -> "Labels":
        """From marks that were typed as numbers."""
        return cls(arranged, codes, Names(numbers), numbers.astype(np.float64, copy=False), {}, used)

    @classmethod
    def of_texts(cls, arranged: Arranged, used: Flags) -> "Labels":
        """From marks that were read as text."""
        from coincide.data.numbers import read_numbers

        assert arranged.texts is not None
        numbers = read_numbers(arranged.texts, arranged.delimiter)
        others = np.flatnonzero(np.isnan(numbers))
        words = dict(zip(others.tolist(), map(key, arranged.texts.gather(others)), strict=True))
        return cls(arranged, arranged.marks, Names(arranged.texts), numbers, words, used)

    def refuse(self, bad: Flags | Sequence[int], why: str, remedy: str) -> None:
        """Refuse if any cell holds one of these marks."""
        flagged = np.zeros(len(self.numbers) + 1, bool)
        flagged[:-1][bad] = True
        flagged[:-1] &= self.used
        if flagged.any() and (cells := flagged[self.codes]).any():
            raise self.arranged.refusal(cells, lambda at: quoted(self.spelled[self.codes.flat[at]]), why, remedy)

    def drop_gaps(self, marks: Sequence[str], declared: Sequence[str] | None, *, scores: bool) -> None:
        """Take the marks of a missing rating out of use, and refuse those that can be no rating at all."""
        if marks:
            self._drop(np.flatnonzero(np.isin(self.numbers, numbers_in(marks))).tolist())
        if self.words:
            self._drop_words({key(mark) for mark in marks}, {key(name) for name in declared or ()}, scores)
        infinite = np.isinf(self.numbers)
        if declared and infinite.any():
            infinite &= ~np.isin(self.numbers, numbers_in(declared))
        self.refuse(infinite, "A rating cannot be infinite:", "Put in a finite number, or leave the cell empty.")

    def _drop(self, marks: list[int]) -> None:
        if shown := [tidy(self.spelled[i]) for i in marks if self.used[i] and self.words.get(i) != ""]:
            self.notes.append(f"Read {listed(sorted(set(shown)))} as missing.")
        self.used[marks] = False
        self.words = {i: word for i, word in self.words.items() if self.used[i]}

    def _drop_words(self, marks: set[str], declared: set[str], scores: bool) -> None:
        self._drop([i for i, word in self.words.items() if word in BLANKS or word in marks])
        errors = [i for i, word in self.words.items() if ERROR.fullmatch(word) and word not in declared]
        self.refuse(errors, "A spreadsheet error stands among the ratings:", "Repair the formula, or empty the cell.")
        ratings = declared | ({"-"} if "+" in self.words.values() and not declared else set())
        unclear = [i for i, word in self.words.items() if word in NO_VALUE and word not in ratings]
        if not (declared or scores or (len(unclear) == len(self.words) and self.used.sum() > len(unclear))):
            example = quoted(self.spelled[unclear[0]]) if unclear else ""
            remedy = f"Give --missing {example} if it means not observed, or list it in --categories if it is a rating."
            self.refuse(unclear, "These marks may be a category, or may mean that the rating is missing:", remedy)
        self._drop(unclear)

    def require_numbers(self, why: str, remedy: str) -> None:
        """Refuse text, and numbers too large or small to square."""
        self.refuse(list(self.words), why, remedy)
        self.refuse(out_of_range(self.numbers), *OUT_OF_RANGE)


OUT_OF_RANGE = (
    f"A score must be finite: 0, or between {SMALLEST:g} and {LARGEST:g} in size. But:",
    "Correct these scores, or express them in another unit.",
)


def out_of_range(numbers: NDArray[Any]) -> Flags:
    """Which numbers cannot be scores."""
    size = abs(numbers)
    return np.asarray((size > LARGEST) | ((size < SMALLEST) & (size > 0)))


def numbers_in(texts: Sequence[str]) -> Floats:
    """The number that each declared label spells, or NaN."""
    import polars as pl

    from coincide.data.numbers import read_numbers

    return read_numbers(pl.Series(list(texts), dtype=pl.String), ";" if any("," in text for text in texts) else "")


@dataclass(frozen=True, eq=False)
class Scale:
    """The categories in order. `numbers` holds their values if every label is a number."""

    labels: Names
    numbers: Floats | None
    declared: bool

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, chosen: Ints) -> "Scale":
        """Only these categories."""
        return Scale(self.labels.take(chosen), None if self.numbers is None else self.numbers[chosen], self.declared)

    def values(self) -> Any:
        """The categories as a result gives them: numbers if all are, else text."""
        if self.numbers is None or abs(self.numbers).max(initial=0) >= EXACT:
            return self.labels
        return self.numbers.astype(np.int64) if (self.numbers == np.floor(self.numbers)).all() else self.numbers


def find_scale(labels: Labels) -> tuple[Scale, Ints]:
    """The categories that the marks show, and each mark's category (-1 for a gap)."""
    used = np.flatnonzero(labels.used)
    category = np.full(len(labels.numbers), -1, np.int32)
    numbers = labels.numbers[used]
    if labels.arranged.texts is None:  # typed numbers are distinct and in order already
        category[used] = np.arange(len(used))
        return Scale(
            Names(numbers) if labels.spelled.values is labels.numbers else labels.spelled.take(used), numbers, False
        ), category
    if labels.words or labels.arranged.headed or (abs(numbers) >= EXACT).any():
        scale = _scale_of_spellings(labels, used, category)
    else:
        values, category[used] = np.unique(numbers, return_inverse=True)
        scale = Scale(Names(values), values, False)
    _note_merges(labels, category)
    return scale, category


def _scale_of_spellings(labels: Labels, used: Ints, category: Ints) -> Scale:
    """A category for each label, however it is spelled, in the order of the header or sorted. Fills in `category`."""
    spellings: dict[_Identity, list[int]] = {}
    for i in used.tolist():
        spellings.setdefault(_identity(labels.numbers[i], labels.spelled[i]), []).append(i)
    order, names = list(spellings) if labels.arranged.headed else sorted(spellings), []
    for place, label in enumerate(order):
        category[spellings[label]] = place
        names.append(max(tidy(labels.spelled[i]) for i in spellings[label]) if label.text else label_text(label.number))
    return Scale(Names(names), None if labels.words else np.array([label.number for label in order]), False)


class _Identity(NamedTuple):
    """What the spellings of one label share. Numbers sort first; those too long for a float keep their digits."""

    is_word: bool
    number: float
    text: str


def _identity(number: float, text: str) -> _Identity:
    if np.isnan(number):
        return _Identity(True, 0.0, key(text))
    return _Identity(False, float(number), key(text) if abs(number) >= EXACT and text.strip().isdigit() else "")


def match_scale(labels: Labels, declared: Sequence[str]) -> tuple[Scale, Ints]:
    """The declared categories, and each mark's category. Spellings merge unless the declared ones tell them apart."""
    names, numbers = [tidy(name) for name in declared], numbers_in(declared)
    if len(set(names)) < len(names) or BLANKS.intersection(names):
        raise Refusal("--categories must list each category once, and neither a blank nor '.', which mean missing.")
    identities = [_identity(x, name) for x, name in zip(numbers, names, strict=True)]
    alike: dict[_Identity, int] = {}
    for place, identity in enumerate(identities):
        alike[identity] = -1 if identity in alike else place
    exactly = {name: place for place, name in enumerate(names)}
    category = np.full(len(labels.numbers), -1, np.int32)
    for i in np.flatnonzero(labels.used)[: 1000 + 100 * len(names)].tolist():
        text = labels.spelled[i]
        category[i] = exactly.get(tidy(text), alike.get(_identity(labels.numbers[i], text), -1))
    remedy = "Correct these ratings, add the label to --categories, or give it to --missing."
    labels.refuse(category < 0, f"The declared categories are {listed(names)}, but:", remedy)
    _note_merges(labels, category)
    return Scale(
        Names(names), numbers if np.isfinite(numbers).all() and len(alike) == len(names) else None, True
    ), category


def _note_merges(labels: Labels, category: Ints) -> None:
    for merged in np.flatnonzero(np.bincount(category[category >= 0]) > 1)[:10]:
        spellings = sorted({labels.spelled[i] for i in np.flatnonzero(category == merged)})
        if len(spellings) > 1:
            labels.notes.append(f"Took {', '.join(map(repr, spellings[:10]))} as one label.")
