"""The tidy table: every mark with its roles, before its value is judged. Every source and layout ends here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Ints, recode
from coincide.messages import MOST_LISTED, Note, Place, Refusal, Remedy, quoted
from coincide.sources.columns import Column, Levels, NumberColumn, Rows, stack, texts_of

# Beside the roles that a Reading names, a table has these. Their brackets keep them apart from any role.
TABLE, ROW, COLUMN = "(table)", "(row)", "(column)"  # where a mark stood; TABLE only if there are several
GROUP, CLUSTER = "(by)", "(cluster)"
COUNT = "(count)"  # a count table: how many ratings the mark stands for
FREQUENCY = "(frequency)"  # a contingency table: how many units the row stands for


@dataclass(frozen=True, eq=False)
class Tidy:
    """`marks` is rows × columns. A role is `down` if it is the same along a row, and `across` if along a column.

    So a table with a column per observer stays a matrix, and `flat()` has a row per mark. Marks are numbers with NaN
    for an empty cell or, if there are `texts`, places in those with -1 for an empty cell.
    """

    marks: NDArray[Any]
    texts: Any = None
    down: dict[str, Column] = field(default_factory=dict)
    across: dict[str, Column] = field(default_factory=dict)
    levels: dict[str, Levels] = field(default_factory=dict)  # by variable, or under '' if there is one
    headed: bool = False  # the texts head a count or contingency table, and so are the categories
    delimiter: str = ""
    encoding: str = "UTF-8"
    notes: tuple[Note, ...] = ()

    def __contains__(self, role: str) -> bool:
        return role in self.down or role in self.across

    def __getitem__(self, role: str) -> Column:
        """A role's column, on whichever axis it lies."""
        return self.down[role] if role in self.down else self.across[role]

    def numbers(self, role: str) -> Ints:
        """The numbers of ROW, COLUMN, COUNT or FREQUENCY."""
        column = self[role]
        assert isinstance(column, NumberColumn)
        return column.numbers

    def with_role(self, role: str, column: Column) -> "Tidy":
        """With a role's column replaced, or with a new role down the rows."""
        if role in self.across:
            return replace(self, across=self.across | {role: column})
        return replace(self, down=self.down | {role: column})

    def noting(self, *notes: Note) -> "Tidy":
        """With further notes."""
        return replace(self, notes=(*self.notes, *notes))

    def take_rows(self, rows: Rows) -> "Tidy":
        """Only these rows."""
        return replace(self, marks=self.marks[rows], down={role: each.take(rows) for role, each in self.down.items()})

    def take_columns(self, columns: Rows) -> "Tidy":
        """Only these columns."""
        across = {role: each.take(columns) for role, each in self.across.items()}
        return replace(self, marks=self.marks[:, columns], across=across)

    def where(self, role: str, kept: Flags) -> "Tidy":
        """Only the marks whose value of a role is flagged."""
        chosen = np.flatnonzero(np.append(kept, False)[self[role].codes])
        return self.take_rows(chosen) if role in self.down else self.take_columns(chosen)

    def split(self, role: str) -> Iterator[tuple[str, "Tidy"]]:
        """Each value of a role, with its marks."""
        codes, values = self[role].coded
        members = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
        for name, chosen in zip(texts_of(values), members, strict=True):
            yield name, self.take_rows(chosen) if role in self.down else self.take_columns(chosen)

    def turned(self) -> "Tidy":
        """With rows and columns exchanged."""
        return replace(self, marks=self.marks.T, down=self.across, across=self.down)

    def flat(self) -> "Tidy":
        """With a row per mark, and every role down the rows."""
        (height, width), down = self.marks.shape, self.down
        if width > 1:
            rows = np.repeat(np.arange(height), width)
            down = {role: each.take(rows) for role, each in down.items()}
        columns = np.tile(np.arange(width), height)
        down = down | {role: each.take(columns) for role, each in self.across.items()}
        return replace(self, marks=self.marks.reshape(-1, 1), down=down, across={})

    def value(self) -> Column:
        """The marks as one column, row by row."""
        if self.texts is None:
            return NumberColumn(self.marks.ravel())
        return Column(self.marks.ravel(), self.texts)

    def with_value(self, value: Column) -> "Tidy":
        """With other marks, row by row."""
        if isinstance(value, NumberColumn):
            return replace(self, marks=value.numbers.reshape(self.marks.shape), texts=None)
        return replace(self, marks=value.codes.reshape(self.marks.shape), texts=value.values)

    def name(self, role: str, position: int) -> str:
        """A role's value for `marks.flat[position]`."""
        row, column = divmod(position, self.marks.shape[1])
        return self[role].text(row if role in self.down else column)

    def place(self, position: int, what: str = "") -> Place:
        """Where `marks.flat[position]` stood, in the user's own names. `what` says what is wrong there."""
        roles = [role for role in ("unit", "observer") if role in self and not (self.headed and role == "observer")]
        text = ", ".join(f"{role} {quoted(self.name(role, position))}" for role in roles)
        row, column = (int(self.name(each, position)) if each in self else None for each in (ROW, COLUMN))
        table = f"{self.name(TABLE, position)}, " if TABLE in self else ""
        if row:
            text = f"{text} ({table}row {row})" if text else f"{table}row {row}"
        return Place(": ".join(filter(None, [text, what])), row, column)

    def places(self, bad: Flags) -> tuple[list[Place], int]:
        """The first few flagged marks, each with its text, and how many there are."""
        positions, value = np.flatnonzero(bad), self.value()
        found = [self.place(at, quoted(value.text(at))) for at in positions[:MOST_LISTED].tolist()]
        return found, len(positions)

    def refusal(self, bad: Flags, why: str, advice: str = "", *remedies: Remedy, kind: str) -> Refusal:
        """A refusal that lists the flagged marks."""
        places, total = self.places(bad)
        return Refusal.at(why, places, advice, total, remedies=remedies, kind=kind)


def stacked(tables: Sequence[Tidy]) -> Tidy:
    """Several tables with the same roles as one."""
    first = tables[0]
    if len(tables) == 1:
        return first
    headings = [{role: each.texts() for role, each in table.across.items()} for table in tables]
    if any(each != headings[0] for each in headings):
        tables = [table.flat() for table in tables]
        first = tables[0]
    value = stack([table.value() for table in tables])
    down = {role: stack([table.down[role] for table in tables]) for role in first.down}
    shaped = replace(first, marks=np.empty((len(value) // max(first.marks.shape[1], 1), first.marks.shape[1]), bool))
    return replace(
        shaped.with_value(value),
        down=down,
        encoding=max((table.encoding for table in tables), key=lambda name: name != "UTF-8"),
        notes=tuple(dict.fromkeys(note for table in tables for note in table.notes)),
    )


def recoded(tidy: Tidy, new: Column) -> Tidy:
    """With text i replaced by cell i of `new`."""
    return replace(tidy, marks=recode(tidy.marks, new.codes), texts=new.values)
