"""What the distinct marks mean: a gap, a number or a category. Each rule looks at distinct values only."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Floats, Ints
from coincide.data.names import Names
from coincide.data.scale import EXACT, Scale
from coincide.data.tidy import Tidy
from coincide.messages import Note, Refusal, Remedy, listed, mention
from coincide.reading.numbers import number_in, read_numbers
from coincide.sources.columns import pick, texts_of
from coincide.sources.spelling import key, label_text, tidy
from coincide.sources.workbooks import UNCALCULATED

BLANKS = frozenset({"", "."})
NO_VALUE = frozenset({"na", "n/a", "n.a.", "nan", "null", "-", "--"})
TRUTH = {"false": 0.0, "true": 1.0}
LARGEST, SMALLEST = 1e60, 1e-60  # fourth powers of scores must stay finite
ERROR = re.compile(r"#(div/0!|n/a|name\?|[a-z_]+!|getting_data)|err:\d+")
OUT_OF_RANGE = (
    f"A score must be finite: 0, or between {SMALLEST:g} and {LARGEST:g} in size. But:",
    "Correct these scores, or express them in another unit.",
)


@dataclass(frozen=True)
class Wanted:
    """What the declared method needs of the ratings.

    `scores` must be numbers. `ordered` ones need numbers or a declared order, `positive` ones a ratio scale, and a
    method `by_observer` needs to know who gave each.
    """

    scores: bool = False
    ordered: bool = False
    positive: bool = False
    by_observer: bool = False
    categories: Sequence[str] | None = None
    missing: Sequence[str] = ()

    @cached_property
    def category_keys(self) -> set[str]:
        """The keys of the declared categories."""
        return {key(name) for name in self.categories or ()}


@dataclass(eq=False)
class Labels:
    """The distinct marks of `table`, which `codes` points into. Those that are not numbers are in `words`.

    `used` flags the marks that occur and are ratings.
    """

    table: Tidy
    codes: Ints
    spelled: Names
    numbers: Floats
    words: dict[int, str]
    used: Flags
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def of_numbers(cls, table: Tidy, codes: Ints, numbers: NDArray[Any], used: Flags) -> "Labels":
        """From marks that were typed as numbers."""
        return cls(table, codes, Names(numbers), numbers.astype(np.float64, copy=False), {}, used)

    @classmethod
    def of_texts(cls, table: Tidy, used: Flags, wanted: Wanted) -> "Labels":
        """From marks that were read as text. Beside 0 and 1, and as scores, true and false are those numbers."""
        occurring = np.flatnonzero(used)
        numbers = np.full(len(used), np.nan)
        numbers[occurring] = read_numbers(table.texts if used.all() else pick(table.texts, occurring), table.delimiter)
        others = np.flatnonzero(np.isnan(numbers) & used)
        words = dict(zip(others.tolist(), map(key, texts_of(pick(table.texts, others))), strict=True))
        if not TRUTH.keys().isdisjoint(words.values()):
            beside = {*numbers[~np.isnan(numbers)].tolist(), *map(number_in, wanted.categories or ())} - {None}
            if beside <= {0, 1} and (beside or wanted.scores or wanted.ordered):
                numbers[others] = [TRUTH.get(word, np.nan) for word in words.values()]
                words = {i: word for i, word in words.items() if word not in TRUTH}
        return cls(table, table.marks, Names(table.texts), numbers, words, used)

    def cells(self, marks: Flags | Sequence[int]) -> Flags:
        """Which cells hold one of these marks."""
        flagged = np.zeros(len(self.numbers) + 1, bool)
        flagged[:-1][marks] = True
        flagged[:-1] &= self.used
        return flagged[self.codes] if flagged.any() else np.zeros(0, bool)

    def refuse(self, bad: Flags | Sequence[int], why: str, advice: str, *remedies: Remedy, kind: str = "value") -> None:
        """Refuse if any cell holds one of these marks."""
        if len(bad) and (cells := self.cells(bad)).any():
            raise self.table.refusal(cells, why, advice, *remedies, kind=kind)

    def shown(self, marks: Sequence[int] | Ints) -> list[str]:
        """These marks as they are spelled, each once."""
        return list(dict.fromkeys(tidy(self.spelled[i]) for i in marks))

    def as_missing(self, marks: Sequence[int] | Ints) -> list[Remedy]:
        """The remedy of reading a few marks as missing."""
        shown = self.shown(marks[:100])
        return [Remedy(f"Read {listed(shown)} as a missing rating.", {"missing": shown})] if len(shown) <= 5 else []

    def drop_gaps(self, wanted: Wanted) -> None:
        """Take the marks of a missing rating out of use, and refuse those that can be no rating at all."""
        if wanted.categories and (both := set(wanted.categories) & set(wanted.missing)):
            options = mention("categories") + " and " + mention("missing")
            raise Refusal(f"{listed(sorted(both))} is in both " + options + ". It can be only one.", kind="option")
        if wanted.missing:
            self._drop(np.flatnonzero(np.isin(self.numbers, numbers_in(wanted.missing))).tolist())
        if self.words:
            self._drop_words(wanted)
        if (infinite := np.isinf(self.numbers)).any():
            infinite &= ~np.isin(self.numbers, numbers_in(wanted.categories or ()))
            advice, marks = "Put in a finite number, or leave the cell empty.", np.flatnonzero(infinite)
            self.refuse(infinite, "A rating cannot be infinite:", advice, *self.as_missing(marks))

    def _drop(self, marks: list[int]) -> None:
        if shown := self.shown([i for i in marks if self.used[i] and self.words.get(i) != ""]):
            self.notes.append(Note(f"Read {listed(sorted(shown))} as missing.", "labels"))
        self.used[marks] = False
        self.words = {i: word for i, word in self.words.items() if self.used[i]}

    def _drop_words(self, wanted: Wanted) -> None:
        marks, declared = {key(mark) for mark in wanted.missing}, wanted.category_keys
        self._drop([i for i, word in self.words.items() if word in BLANKS or word in marks])
        self.refuse(
            [i for i, word in self.words.items() if word == key(UNCALCULATED)],
            "A formula among the ratings was saved without its value:",
            "Open the workbook in a spreadsheet program, let it calculate, and save it again.",
        )
        errors = [i for i, word in self.words.items() if ERROR.fullmatch(word) and word not in declared]
        why = "A spreadsheet error stands among the ratings:"
        self.refuse(errors, why, "Repair the formula, or empty the cell.", *self.as_missing(errors))
        ratings = declared | ({"-"} if "+" in self.words.values() and not declared else set())
        unclear = [i for i, word in self.words.items() if word in NO_VALUE and word not in ratings]
        among_numbers = len(unclear) == len(self.words) and self.used.sum() > len(unclear)
        if unclear and not (declared or among_numbers or wanted.scores or wanted.ordered):
            everything = self.shown(np.flatnonzero(self.used)[:200])
            keep = Remedy(f"Count {listed(self.shown(unclear))} as a category.", {"categories": everything})
            why = "These marks may be a category, or may mean that the rating is missing:"
            self.refuse(unclear, why, "", *self.as_missing(unclear), keep, kind="no value")
        self._drop(unclear)

    def require_numbers(self, why: str, advice: str, *remedies: Remedy) -> None:
        """Refuse text, and numbers too large or small to square."""
        if self.words:
            stray = self.as_missing(list(self.words)) if self.used.sum() > 2 * len(self.words) else []
            self.refuse(list(self.words), why, advice, *stray, *remedies)
        self.refuse(out_of_range(self.numbers), *OUT_OF_RANGE)

    def scale(self, wanted: Wanted, *, exact: bool) -> tuple[Scale, Ints]:
        """The categories, and each mark's category (-1 for a gap)."""
        if wanted.ordered and not wanted.categories:
            found = listed(sorted(self.shown(list(self.words)[:100])), 20) if self.words else ""
            self.require_numbers(
                "This method needs numbers, or labels whose order is declared, but these are text:",
                f"The labels are {found}. List them from lowest to highest with " + mention("categories") + ".",
            )
        if wanted.positive:
            self.refuse(self.numbers < 0, "A ratio scale has no negative values, but:", "Choose another scale.")
        scale, category = self._matched(wanted.categories, exact) if wanted.categories else self._found(exact)
        if not (category >= 0).any():
            raise Refusal("There are no ratings: every cell is empty or marked as missing.", kind="empty")
        for merged in self.merged(category)[:10]:
            spellings = ", ".join(map(repr, sorted({self.spelled[i] for i in merged})[:10]))
            self.notes.append(Note(f"Took {spellings} as one label.", "labels"))
        return scale, category

    def merged(self, category: Ints) -> list[Ints]:
        """The marks of each category that has several."""
        if self.table.texts is None:
            return []
        several = np.flatnonzero(np.bincount(category[category >= 0]) > 1)[:100]
        return [np.flatnonzero(category == each) for each in several]

    def _identity(self, mark: int, exact: bool) -> "_Identity":
        text = self.spelled[mark]
        return _Identity(True, 0.0, tidy(text)) if exact else _Identity.of(self.numbers[mark], text)

    def _found(self, exact: bool) -> tuple[Scale, Ints]:
        """The categories that the marks show: sorted, or in the order of a table's header."""
        used = np.flatnonzero(self.used)
        category, numbers = np.full(len(self.numbers), -1, np.int32), self.numbers[used]
        if self.table.texts is None:  # typed numbers are distinct and in order already
            category[used] = np.arange(len(used))
            names = Names(numbers) if self.spelled.values is self.numbers else self.spelled.take(used)
            return Scale(names, numbers, False), category
        exact = exact and (bool(self.words) or len(np.unique(numbers)) < len(set(self.shown(used))))
        if not (exact or self.words or self.table.headed or (abs(numbers) >= EXACT).any()):
            values, category[used] = np.unique(numbers, return_inverse=True)
            return Scale(Names(values), values, False), category
        spellings: dict[_Identity, list[int]] = {}
        for i in used.tolist():
            spellings.setdefault(self._identity(i, exact), []).append(i)
        order, labels = list(spellings) if self.table.headed else sorted(spellings), []
        for place, label in enumerate(order):
            category[spellings[label]] = place
            labels.append(max(self.shown(spellings[label])) if label.text else label_text(label.number))
        worded = exact or self.words
        return Scale(Names(labels), None if worded else np.array([each.number for each in order]), False), category

    def _matched(self, declared: Sequence[str], exact: bool) -> tuple[Scale, Ints]:
        """The declared categories. Spellings merge unless the declared ones tell them apart."""
        names, numbers = [tidy(name) for name in declared], numbers_in(declared)
        if len(set(names)) < len(names) or BLANKS.intersection(names):
            rule = " must list each category once, and neither a blank nor '.', which mean missing."
            raise Refusal(mention("categories") + rule, kind="option")
        alike: dict[_Identity, int] = {}
        for place, (number, name) in enumerate(zip(numbers, names, strict=True)):
            identity = _Identity.of(number, name)
            alike[identity] = -1 if identity in alike or exact else place
        distinct = len(alike) == len(names)
        alike = {_Identity(False, TRUTH[each.text], ""): at for each, at in alike.items() if each.text in TRUTH} | alike
        exactly = {name: place for place, name in enumerate(names)}
        category = np.full(len(self.numbers), -1, np.int32)
        for i in np.flatnonzero(self.used)[: 1000 + 100 * len(names)].tolist():
            category[i] = exactly.get(tidy(self.spelled[i]), alike.get(self._identity(i, False), -1))
        if len(strangers := np.flatnonzero(self.used & (category < 0))):
            raise self._undeclared(strangers, names)
        return Scale(Names(names), numbers if np.isfinite(numbers).all() and distinct else None, True), category

    def _undeclared(self, strangers: Ints, names: list[str]) -> Refusal:
        shown = self.shown(strangers[:100])
        near = {text: name for text in shown for name in names if one_key_apart(key(text), key(name))}
        mend = [Remedy(f"Read {listed(shown)} as {listed(list(near.values()))}.", {"recode": near})]
        remedies = [*(mend if len(near) == len(shown) else []), *self.as_missing(strangers)]
        advice = "Correct these ratings, or add the label to " + mention("categories") + "."
        why = f"The declared categories are {listed(names)}, but:"
        return self.table.refusal(self.cells(strangers.tolist()), why, advice, *remedies, kind="undeclared")


class _Identity(NamedTuple):
    """What the spellings of one label share. Numbers sort first; those too long for a float keep their digits."""

    is_word: bool
    number: float
    text: str

    @classmethod
    def of(cls, number: float, text: str) -> "_Identity":
        if np.isnan(number):
            return cls(True, 0.0, key(text))
        return cls(False, float(number), key(text) if abs(number) >= EXACT and text.strip().isdigit() else "")


def out_of_range(numbers: NDArray[Any]) -> Flags:
    """Which numbers cannot be scores."""
    size = abs(numbers)
    return np.asarray((size > LARGEST) | ((size < SMALLEST) & (size > 0)))


def numbers_in(texts: Sequence[str]) -> Floats:
    """The number that each declared label spells, or NaN."""
    return read_numbers(list(texts), ";" if any("," in text for text in texts) else "")


def one_key_apart(typed: str, meant: str) -> bool:
    """Whether one letter is added, dropped, changed or exchanged with the next, in a word of three letters or more."""
    if typed == meant or abs(len(typed) - len(meant)) > 1:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    one, other = typed[at:], meant[at:]
    near = one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other
    word = re.findall(r"[^\W\d_]*$", meant[:at])[0] + re.findall(r"^[^\W\d_]*", other)[0]
    return near and len(word) >= 3 and len(typed) >= 3 and not any(map(str.isdigit, one[:1] + other[:1]))
