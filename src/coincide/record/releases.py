"""Which methods changed in which release. No old code is kept.

A figure that an earlier release stored may differ from today's only where an entry here says so. Any other difference
fails verification, so each entry is as narrow as its change.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from coincide.record.figures import Figure

LIMITS = ("low", "high")


@dataclass(frozen=True)
class StoredResult:
    """One estimate in a record, with the plan's `options` for its command.

    For ioa and study, `rows` are the stored rows of its client and behavior, by column. Other commands have none.
    """

    options: Any
    figure: Figure
    rows: Sequence[Mapping[str, str | None]]

    def has(self, column: str) -> bool:
        """Whether any of its rows has a value in this column, as `stop` has for behavior that lasts."""
        return any(row.get(column) is not None for row in self.rows)


@dataclass(frozen=True, kw_only=True)
class MethodChange:
    """One change, from `release` on. `what` tells the record's reader, in whole sentences that name no option.

    It touches those results of `commands` for which `applies` holds, and in them only `figures`: the fields of a
    `Figure`, the names in its `working`, or `LISTED` if the result itself may come or go. `stops` has the kinds of
    refusal with which the command may now stop where it gave a number.
    """

    release: str
    what: str
    commands: tuple[str, ...]
    applies: Callable[[StoredResult], bool]
    figures: tuple[str, ...]
    stops: tuple[str, ...] = ()


METHOD_CHANGES: list[MethodChange] = []
