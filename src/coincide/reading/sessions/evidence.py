"""What the cells of a column look like, and how far two observers' records lie apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import fmean

from coincide.reading.body import Body
from coincide.reading.dates import is_date
from coincide.reading.hints import TOTAL_OR_MEAN
from coincide.reading.numbers import number_in
from coincide.reading.sessions.words import hinted_role
from coincide.sources.spelling import key

MOST_TABLES, MOST_ROWS = 40, 2000  # that are looked at
MOST_NAMING = 6  # columns at the left, which may name a row
NEAR = 3  # seconds, within which two observers may have recorded one event
MARKS = dict.fromkeys(("yes", "y", "+", "true", "x", "✓", "✔", "√", "☑", "✅"), 1) | dict.fromkeys(
    ("no", "n", "-", "false", "o", "☐"), 0
)
NO_VALUE = frozenset(("na", "n/a", "nan", "null"))
_TIMES = re.compile(r"(\d{1,9}) ?(?:[x\u00d7]|times?)|[x\u00d7] ?(\d{1,9})")
_TIME_OF_DAY = re.compile(r"\d:\d\d")


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """The first cells of one column, in all the tables that have the same headings."""

    heading: str
    cells: Sequence[str]

    @cached_property
    def hint(self) -> str | None:
        """The role that the heading suggests. Days that are only numbered or named are sessions."""
        role = hinted_role(self.heading)
        if role == "duration" and re.match(r"(?!total)\w+ time", key(self.heading)) and self._mostly_rises:
            return "time"  # 'Video time' is not how long the video is
        return "observation" if role == "date" and "date" not in key(self.heading) and not self.holds_dates else role

    @property
    def _mostly_rises(self) -> bool:
        numbers = [each for each in self.numbers if each is not None]
        steps = [one < other for one, other in pairwise(numbers) if one != other]
        return len(steps) > max(2, len(numbers) / 3) and fmean(steps) > 0.7

    @cached_property
    def observed(self) -> list[str]:
        """The cells, with a blank for 'n/a', and for a dash among counts."""
        kept = self.labels - {"-"} if len(self.labels) > 2 and self.is_numeric else self.labels
        return [cell if cell in kept else "" for cell in self.cells]

    @cached_property
    def labels(self) -> set[str]:
        """The distinct values."""
        return set(self.cells) - {"", ".", *NO_VALUE}

    @cached_property
    def numbers(self) -> list[float | None]:
        """Each cell's number or seconds, if it has one."""
        found = {label: _number(label) for label in self.labels}
        return [found.get(cell) for cell in self.cells]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most cells are numbers."""
        filled = sum(cell in self.labels for cell in self.cells)
        return 2 * sum(number is not None for number in self.numbers) > filled

    @cached_property
    def holds_amounts(self) -> bool:
        """Whether the cells are numbers or marks, such as + and -, which no name is."""
        return self.is_numeric or all(label in MARKS or not any(map(str.isalnum, label)) for label in self.labels)

    @cached_property
    def holds_dates(self) -> bool:
        """Whether most values are dates. '4/5' may as well be a score."""
        some = sorted(self.labels)[:50]
        return 2 * sum(is_date(label) and not re.fullmatch(r"\d+/\d+", label) for label in some) > len(some)

    @property
    def holds_moments(self) -> bool:
        """Whether the values are dates with a time of day."""
        return self.holds_dates and all(map(_TIME_OF_DAY.search, self.labels))

    @cached_property
    def counts_up(self) -> bool:
        """Whether the numbers rise throughout, or go up in even steps and start again as those of intervals do."""
        numbers = [number for number in self.numbers if number is not None]
        if not self.is_numeric:
            return False
        if all(one < other for one, other in pairwise(numbers)):
            return len(numbers) > 2 or numbers[0] == 1
        steps = {round(other - one, 6) for one, other in pairwise(numbers) if other not in (one, numbers[0])}
        lengths = [len(run) for run in _runs(numbers)]
        rising = all(one <= other for one, other in pairwise(numbers))
        regular = len(set(lengths)) == 1 or (rising and min(lengths) > 1 and numbers[0] > 0)
        return len(steps) == 1 and min(steps) > 0 and regular and (len(set(numbers)) > 2 or numbers[0] == 1)

    @cached_property
    def filled_down(self) -> list[str]:
        """With each blank holding what stands above it."""
        cells = list(self.cells)
        for i in range(1, len(cells)):
            cells[i] = cells[i] or cells[i - 1]
        return cells


def times_in(text: str) -> int | None:
    """The count in '13x', 'x13' or '13 times'."""
    found = _TIMES.fullmatch(text)
    return int(found[1] or found[2]) if found else None


def _number(text: str) -> float | None:
    """'X13' may be a client's code, so only '13x' shows that a column holds amounts."""
    number = number_in(text)
    return times_in(text) if number is None and text[:1].isdigit() else number


def _runs(items: Sequence[object]) -> list[range]:
    starts = [i for i, item in enumerate(items) if i == 0 or item != items[i - 1]]
    return [range(*each) for each in pairwise([*starts, len(items)])]


def sample(bodies: Sequence[Body]) -> tuple[list[ColumnCells], list[int]]:
    """The columns of tables that have the same headings, and the table that each of their rows is from."""
    some = bodies[:: 1 + len(bodies) // MOST_TABLES]
    rows = slice(MOST_ROWS // len(some))
    columns = [
        ColumnCells(heading, [key(text) for body in some for text in body.columns[i].texts(rows)])
        for i, heading in enumerate(some[0].headings)
    ]
    table = [number for number, body in enumerate(some) for _ in range(len(body))[rows]]
    totals = _total_rows(columns[:MOST_NAMING])
    if not totals or 3 * len(totals) > len(table):
        return columns, table
    kept = [i for i in range(len(table)) if i not in totals]
    return [ColumnCells(each.heading, [each.cells[i] for i in kept]) for each in columns], [table[i] for i in kept]


def _total_rows(columns: Sequence[ColumnCells]) -> set[int]:
    """A row of totals says nothing of what a column holds, and would make any two columns look alike."""
    names = {label for each in columns for label in each.labels if re.fullmatch(TOTAL_OR_MEAN, label)}
    return {i for each in columns for i, cell in enumerate(each.cells) if cell in names} if names else set()


def apart(one: Sequence[str], other: Sequence[str]) -> float:
    """The mean disagreement of two lists of values, from 0 to 1. Two amounts agree in part."""
    gaps = []
    for a, b in zip(one, other, strict=False):
        x, y = (None, None) if a == b else (_amount(a), _amount(b))
        gaps.append(float(a != b) if x is None or y is None or x == y else min(abs(x - y) / max(abs(x), abs(y)), 1))
    return fmean(gaps) if gaps else 1.0


@lru_cache(4096)
def _amount(text: str) -> float | None:
    number = _number(text)
    return number if number is not None and abs(number) < 1e15 else None


def beyond_chance(one: Sequence[str], other: Sequence[str]) -> float:
    """Their disagreement as a share of what it is when the rows are out of step. Two rare behaviors then score 1."""
    size = min(len(one), len(other))
    shifts = range(1, size, 1 + size // 8)
    chance = fmean([apart(one, [*other[shift:size], *other[:shift]]) for shift in shifts] or [0])
    return apart(one, other) / chance if chance else 1.0


def events_apart(one: Sequence[float | None], other: Sequence[float | None]) -> float:
    """The share of two lists of times that have none of the other list's near them."""
    near = [{round(time / NEAR) for time in times if time is not None and abs(time) < 1e15} for times in (one, other)]
    lone = [not near[1 - side] & {at - 1, at, at + 1} for side in (0, 1) for at in near[side]]
    return fmean(lone) if lone else 0.0


def groups_of(columns: Sequence[Sequence[object]], size: int) -> list[list[int]]:
    """The rows that are equal in all of these columns."""
    found: dict[tuple[object, ...], list[int]] = {}
    for i in range(size):
        found.setdefault(tuple(column[i] for column in columns), []).append(i)
    return list(found.values())
