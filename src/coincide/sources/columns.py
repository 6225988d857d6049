"""A column as its distinct values and a code for each cell, so that no rule costs anything per cell."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import BLOCK, Flags, Ints, combined, first_rows, first_seen, recode
from coincide.sources.spelling import label_text

Rows = Ints | slice


class Coded(NamedTuple):
    """`values[codes[i]]` is cell i, and an empty cell has the code -1. Values stand in order of first appearance.

    They are a list of texts, an array of numbers or, where there are very many texts, a Polars series.
    """

    codes: Ints
    values: Any


class Levels(NamedTuple):
    """The categories that a dataframe's column declares."""

    labels: tuple[str, ...]
    ordered: bool


def texts_of(values: Any) -> list[str]:
    """Distinct values as a list of texts."""
    if isinstance(values, list):
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        return list(map(str, values.tolist()))
    return list(map(label_text, values.to_list() if hasattr(values, "to_list") else values))


def pick(values: Any, chosen: Ints) -> Any:
    """Some of the distinct values, in the same kind of container."""
    return [values[i] for i in chosen.tolist()] if isinstance(values, list) else values[chosen]


class Column:
    """Cells that are held as codes. Subclasses hold them otherwise, and code them when first asked."""

    levels: Levels | None = None

    def __init__(self, codes: Ints, values: Any) -> None:
        self.coded = Coded(codes, values)

    @staticmethod
    def of(cells: Iterable[str | None]) -> "Column":
        """From texts. One with nothing but spaces is empty."""
        seen: dict[str | None, int] = {}
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], np.int32)
        filled = np.array([bool(text) and not str(text).isspace() for text in seen], bool)
        if filled.all():
            return Column(codes, list(seen))
        place = np.where(filled, filled.cumsum(dtype=np.int32) - 1, -1)
        return Column(place[codes], [text for text, kept in zip(seen, filled.tolist(), strict=True) if kept])

    @staticmethod
    def constant(text: str, length: int) -> "Column":
        """One text in every cell."""
        return Column(np.zeros(length, np.int32), [text])

    @property
    def codes(self) -> Ints:
        """Each cell's place in `values`, or -1."""
        return self.coded.codes

    @property
    def values(self) -> Any:
        """The distinct values."""
        return self.coded.values

    def __len__(self) -> int:
        return len(self.codes)

    def texts(self, rows: Rows = slice(None)) -> list[str]:
        """Some cells as text, with '' for an empty one."""
        codes = self.codes[rows]
        if len(codes) < len(self.values):
            found = iter(texts_of(pick(self.values, codes[codes >= 0])))
            return [next(found) if code >= 0 else "" for code in codes.tolist()]
        values = [*texts_of(self.values), ""]
        return [values[code] for code in codes.tolist()]

    def text(self, row: int) -> str:
        """One cell as text."""
        return self.texts(slice(row, row + 1))[0]

    def empty(self, rows: Rows = slice(None)) -> Flags:
        """Which cells hold nothing."""
        return self.codes[rows] < 0

    def equal_to(self, text: str) -> Ints:
        """The rows that hold exactly this text."""
        values = texts_of(self.values)
        return np.flatnonzero(self.codes == values.index(text)) if text in values else np.zeros(0, np.int64)

    def take(self, rows: Rows) -> "Column":
        """These rows, in this order."""
        taken = self._take(rows)
        taken.levels = self.levels
        return taken

    def _take(self, rows: Rows) -> "Column":
        codes, seen = first_seen(self.codes[rows], len(self.values))
        return Column(codes, pick(self.values, seen))

    def mapped(self, change: Callable[[str], str | None]) -> "Column":
        """With each distinct value changed. Values that become equal are one, and None or '' is empty."""
        new = Column.of(map(change, texts_of(self.values)))
        return Column(recode(self.codes, new.codes), new.values)

    def filled_down(self) -> "Column":
        """With each empty cell holding what stands above it."""
        above = np.maximum.accumulate(np.where(self.codes >= 0, np.arange(len(self)), 0))
        return Column(self.codes[above], self.values)

    def start_coding(self) -> None:
        """Code the cells in the background, where that takes long."""

    def stacked(self, others: Sequence["Column"]) -> "Column":
        """With other columns below it. Use `stack`, which picks the quickest way."""
        columns = [self, *others]
        joint = Column.of(text for column in columns for text in texts_of(column.values))
        ends = np.cumsum([len(column.values) for column in columns])[:-1]
        parts = [recode(column.codes, own) for column, own in zip(columns, np.split(joint.codes, ends), strict=True)]
        return Column(np.concatenate(parts), joint.values)


class NumberColumn(Column):
    """Cells that were typed as numbers, with NaN for an empty one."""

    def __init__(self, numbers: NDArray[Any]) -> None:
        self.numbers = numbers

    @cached_property
    def coded(self) -> Coded:  # type: ignore[override]
        numbers = self.numbers
        if numbers.dtype.kind in "iu" and len(numbers):
            low, high = int(numbers.min()), int(numbers.max())
            if high - low <= 4 * len(numbers) + 4096 and high < 2**62:
                codes, seen = first_seen(numbers.astype(np.int64, copy=False) - low, high - low + 1)
                return Coded(codes, seen + low)
        values, keys = np.unique(numbers, return_inverse=True)
        codes, seen = first_seen(np.where(self.empty(), -1, keys), len(values))
        return Coded(codes, values[seen])

    def __len__(self) -> int:
        return len(self.numbers)

    def texts(self, rows: Rows = slice(None)) -> list[str]:
        return texts_of(self.part(rows))

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its numbers."""
        return self.numbers.dtype

    def part(self, rows: Rows) -> NDArray[Any]:
        """The numbers in some rows."""
        return cast(NumberColumn, self._take(rows)).numbers

    def write(self, out: NDArray[Any]) -> None:
        """Copy the numbers into an array of their type."""
        out[:] = self.numbers

    def empty(self, rows: Rows = slice(None)) -> Flags:
        numbers = self.part(rows)
        return np.isnan(numbers) if numbers.dtype.kind == "f" else np.zeros(len(numbers), bool)

    def equal_to(self, text: str) -> Ints:
        return super().equal_to(text) if text[-1:].isdigit() and len(self) < 1000 else np.zeros(0, np.int64)

    def _take(self, rows: Rows) -> Column:
        many = not isinstance(rows, slice) and len(rows) > BLOCK
        return NumbersTaken(self.numbers, cast(Ints, rows)) if many else NumberColumn(self.numbers[rows])


class Numbering(NumberColumn):
    """Whole numbers that run on, as those of rows do. They are written out only when needed."""

    def __init__(self, length: int, start: int = 1) -> None:
        self.range = range(start, start + length)

    @cached_property
    def numbers(self) -> NDArray[Any]:  # type: ignore[override]
        return np.arange(self.range.start, self.range.stop, dtype=np.int64)

    def __len__(self) -> int:
        return len(self.range)

    def _take(self, rows: Rows) -> Column:
        if isinstance(rows, slice) and rows.step is None:
            return Numbering(len(self.range[rows]), self.range[rows].start)
        return super()._take(rows)


def joined(columns: Sequence[Column]) -> Column:
    """Several columns without gaps as one, whose values are theirs with commas between, as in 'C1, 4'."""
    if len(columns) == 1:
        return columns[0]
    codes, count = columns[0].codes, 0
    for column in columns[1:]:
        codes, count = combined(codes, column.codes)
    first = first_rows(codes, count)
    return Column(codes, JoinedValues([(column.values, column.codes[first]) for column in columns]))


class JoinedValues:
    """The values of `joined` columns. Each becomes text only when it is shown."""

    def __init__(self, parts: list[tuple[Any, Ints]]) -> None:
        self.parts = parts

    def __len__(self) -> int:
        return len(self.parts[0][1])

    def __getitem__(self, chosen: Any) -> Any:
        if isinstance(chosen, int):
            return ", ".join(label_text(values[int(codes[chosen])]) for values, codes in self.parts)
        return JoinedValues([(values, codes[chosen]) for values, codes in self.parts])

    def to_list(self) -> list[str]:
        """Every value as text."""
        return list(map(", ".join, zip(*(texts_of(pick(*part)) for part in self.parts), strict=True)))


class NumbersTaken(NumberColumn):
    """Many rows of a column of numbers. They are copied only once it is known where to."""

    def __init__(self, whole: NDArray[Any], rows: Ints) -> None:
        self.whole, self.rows = whole, rows

    @cached_property
    def numbers(self) -> NDArray[Any]:  # type: ignore[override]
        return self.whole[self.rows]

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.whole.dtype

    def __len__(self) -> int:
        return len(self.rows)

    def write(self, out: NDArray[Any]) -> None:
        np.take(self.whole, self.rows, out=out, mode="clip")

    def _take(self, rows: Rows) -> Column:
        return NumberColumn(self.whole).take(self.rows[rows])


def _stacked_numbers(columns: Sequence[NumberColumn]) -> NDArray[Any] | None:
    """None if whole numbers among them are too large to stand beside floats."""
    if len({column.dtype for column in columns}) == 1:
        numbers = np.empty(sum(map(len, columns)), columns[0].dtype)
        for column, out in zip(columns, np.split(numbers, np.cumsum(list(map(len, columns)))[:-1]), strict=True):
            column.write(out)
        return numbers
    arrays = [column.numbers for column in columns if len(column)]
    if any(array.dtype.kind in "iu" and max(-int(array.min()), int(array.max())) > 2**53 for array in arrays):
        return None
    return np.concatenate([widened(array) for array in arrays])


def widened(numbers: NDArray[Any]) -> NDArray[Any]:
    """A float32 of 0.1 becomes the float64 of 0.1, and not 0.10000000149."""
    if numbers.dtype.kind != "f" or numbers.dtype.itemsize >= 8:
        return numbers
    values, place = np.unique(numbers, return_inverse=True)
    return values.astype(str).astype(np.float64)[place]


def stack(columns: Sequence[Column]) -> Column:
    """The columns one below another."""
    if len(columns) == 1:
        return columns[0]
    typed = [column for column in columns if isinstance(column, NumberColumn)]
    if len(typed) == len(columns) and (numbers := _stacked_numbers(typed)) is not None:
        return NumberColumn(numbers)
    if all(type(column) is type(columns[0]) for column in columns):
        return columns[0].stacked(columns[1:])
    return Column.stacked(columns[0], columns[1:])
