"""Who observed which behavior in which session, as plain arrays."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Ints

UNSTATED = "(not stated)"  # the client or phase of a file that names none, beside files that do


@dataclass(frozen=True, eq=False)
class NameColumn:
    """Item i is called `names[codes[i]]`. The code −1 is a blank."""

    codes: Ints
    names: Sequence[str]

    def __getitem__(self, items: Ints | Flags | slice) -> "NameColumn":
        return NameColumn(self.codes[items], self.names)

    def at(self, item: SupportsIndex) -> str | None:
        """One item's name, or None for a blank."""
        code = int(self.codes[operator.index(item)])
        return self.names[code] if code >= 0 else None

    def texts(self) -> NDArray[np.object_]:
        """Every item's name, with None for a blank."""
        return np.array([*self.names, None], object)[self.codes]

    def distinct(self) -> list[str]:
        """The names in use, in the order in which they first appear."""
        codes, first = np.unique(self.codes, return_index=True)
        return [self.names[code] for code in codes[np.argsort(first)].tolist() if code >= 0]


@dataclass(frozen=True, eq=False)
class Roster:
    """An item per cell, which is one behavior in one session. A pair is a cell that has a `second` observer.

    The cells come client by client, in the order of the sessions. `session` numbers those from 0 in that order, over
    all clients, and `observation` is what the user calls each. `date` is in days, with NaT where there is none.
    `first` and `second` share one list of names. `seen_alone` marks the cells whose only observer recorded the
    behavior at least once.
    """

    session: Ints
    date: NDArray[np.datetime64]
    seen_alone: Flags
    client: NameColumn
    behavior: NameColumn
    phase: NameColumn
    condition: NameColumn
    observation: NameColumn
    first: NameColumn
    second: NameColumn
    first_role: NameColumn
    second_role: NameColumn

    def __len__(self) -> int:
        return len(self.session)

    def __getitem__(self, cells: Ints | Flags) -> Self:
        columns: dict[str, Any] = {each.name: getattr(self, each.name)[cells] for each in fields(self)}
        return type(self)(**columns)

    @property
    def checked(self) -> Flags:
        """The cells that have a second observer."""
        return np.asarray(self.second.codes >= 0)

    @property
    def series(self) -> Ints:
        """A number for each client's behavior, from 0, in the order in which they first appear."""
        return in_order(self.client.codes, self.behavior.codes)[0]

    def session_name(self, cell: int) -> str:
        """The client, phase and session, as far as they are stated."""
        return " ".join(filter(None, (column.at(cell) for column in (self.client, self.phase, self.observation))))


def in_order(*columns: Ints) -> tuple[Ints, Ints]:
    """Number the combinations of some codes as they first appear: each item's number, and each number's first item."""
    keys = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        keys = keys * (int(codes.max(initial=0)) + 2) + codes + 1
    _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[numbers], np.sort(first)
