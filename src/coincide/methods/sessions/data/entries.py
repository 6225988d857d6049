"""The tidy table of `ioa` and `study`: an entry per event or value, with a code for each of its names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from unicodedata import normalize

import numpy as np

from coincide.arrays import Flags, Floats, Ints, combined, first_rows
from coincide.messages import Place, Refusal, listed, mention, quoted
from coincide.sources.columns import Column, texts_of
from coincide.sources.spelling import key

# `family` is a behavior without its subject and code, and `name` an export's own title for a recording.
NAMES = (
    *("client", "phase", "condition", "observation", "date", "observer", "role", "behavior", "interval", "value"),
    *("family", "subject", "code", "name", "video", "lists", "table"),
)
LABELS = ("behavior", "phase", "condition")  # whose spellings may also differ in hyphens and the like


@dataclass(frozen=True, eq=False)
class SessionEntries:
    """`names[column][codes[column][i]]` is entry i's name. A blank has the code −1, and its name is last: ''.

    `times` are seconds: the `time` and `stop` of an event, and the `duration` of its session from its `begin`.
    `row` and `column` say where an entry stood in its table, or are 0.
    """

    codes: dict[str, Ints]
    names: dict[str, list[str]]
    times: dict[str, Floats]
    row: Ints
    column: Ints

    def __len__(self) -> int:
        return len(self.row)

    @property
    def is_log(self) -> bool:
        """Whether the entries are events, not the values of intervals, trials or sessions."""
        return "time" in self.times

    def has(self, column: str) -> bool:
        """Whether any entry has such a name."""
        return len(self.names[column]) > 1

    def name(self, column: str, entry: int) -> str:
        """One entry's client, observer or the like."""
        return self.names[column][int(self.codes[column][entry])]

    def texts(self, column: str, entries: Ints) -> list[str]:
        """Some entries' names."""
        return [self.names[column][code] for code in self.codes[column][entries].tolist()]

    def coded(self, column: str) -> Column:
        """The names as a column."""
        return Column(self.codes[column], self.names[column][:-1])

    def numbers(self, column: str) -> Floats:
        """A column of times, with NaN where there is none."""
        return self.times[column] if column in self.times else np.broadcast_to(np.nan, len(self))

    def with_names(self, **columns: Column) -> Self:
        """With some columns replaced."""
        codes = self.codes | {name: each.codes for name, each in columns.items()}
        names = self.names | {name: [*texts_of(each.values), ""] for name, each in columns.items()}
        return replace(self, codes=codes, names=names)

    def take(self, kept: Ints | Flags) -> Self:
        """Only these entries, and the names that they use."""
        rows = np.arange(len(self))[kept]
        times = {name: each[rows] for name, each in self.times.items()}
        taken = replace(self, times=times, row=self.row[rows], column=self.column[rows])
        return taken.with_names(**{name: self.coded(name).take(rows) for name in NAMES})

    def groups(self, *columns: str) -> tuple[Ints, Ints]:
        """Each entry's number among the combinations of these names, and each number's first entry."""
        return numbered(len(self), *(self.codes[column] for column in columns if self.has(column)))

    def chosen(self, column: str, wanted: Sequence[str], option: str) -> list[int]:
        """The codes of the names that an option gives, in any letter case."""
        plain = loose if column in LABELS else key
        known = {plain(name): code for code, name in enumerate(self.names[column])}
        for name in wanted:
            if not plain(name) or plain(name) not in known:
                choices = self.names[column][:-1]
                hint = "Give " + mention(option) + f" one of {listed(choices, 30)}."
                hint = hint if choices else "Leave " + mention(option) + " out."
                raise Refusal(f"No {column} is called {quoted(name)}. " + hint, kind="option")
        return [known[plain(name)] for name in wanted]

    def place(self, entry: int, what: str, *columns: str) -> Place:
        """An entry by its file and row, and by those of its names that tell it from others."""
        row = int(self.row[entry]) or None
        parts = [self.name("table", entry)] if len(self.names["table"]) > 2 else []
        parts += [f"row {row}"] if row else []
        for column in ("client", "observation", *columns):
            if (name := self.name(column, entry)) and (column in columns or len(self.names[column]) > 2):
                parts.append(f"{column} {name if name.isdecimal() else quoted(name)}")
        return Place(": ".join(filter(None, [", ".join(parts), what])), row, int(self.column[entry]) or None)


def numbered(size: int, *columns: Ints) -> tuple[Ints, Ints]:
    """Number the combinations of some codes as they first appear: each item's number, and each number's first item."""
    numbers: Ints = np.zeros(size, np.int64)
    count, room = min(size, 1), 1
    for codes in columns:
        width = int(codes.max(initial=0)) + 2
        if room * width > 4 * size + 4096:  # packed keys stay few enough to be counted without sorting
            numbers, room = combined(numbers, np.zeros(1, np.int8))
        numbers, room = numbers * np.int64(width) + codes + 1, room * width
    if columns:
        numbers, count = combined(numbers, np.zeros(1, np.int8))
    return numbers, first_rows(numbers, count)


def place_in_group(group: Ints) -> Ints:
    """Each item's place, from 0, among the items of its group."""
    order = np.argsort(group, kind="stable")
    places = np.empty(len(group), np.int64)
    places[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order])
    return places


def loose(name: str) -> str:
    """What 'self-injury' and 'self injury.' share, or '01' and '1'. '1-1' and '11' stay apart, as do '-1' and '1'."""
    return re.sub(r"(?<=[^\W\d])[-_ ](?=\w)|(?<=\w)[.,;:]+$|(?<![\d.,:])0+(?=\d)", "", key(normalize("NFKC", name)))
