"""The data as a record stores them: one clean table that leaves nothing to guess when it is read again."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import msgspec
import numpy as np

from coincide.api import COMMANDS
from coincide.messages import Note, Refusal
from coincide.options.base import Options, declared
from coincide.options.sessions import BehaviorOptions
from coincide.record.fields import BEHAVIOR
from coincide.record.plan import Plan
from coincide.results import Outcome
from coincide.sources.columns import Column
from coincide.sources.grid import Grid

Row = list[str | None]
_STILL_APPLY = ("missing", "exclude", "complete_cases", "exact")  # the other reading options went into the stored cells


def as_list(ratings: Sequence[str]) -> str | None:
    """The cell that holds these ratings in the layout 'lists'. `items_in` reads it."""
    return json.dumps(list(ratings), ensure_ascii=False) if ratings else None


class StoredTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The first column names the units. A long table goes on with observer and value; the others with a column per
    observer or category, or one of lists. Then come the columns `variable`, `by` and `cluster`. A gap is None.

    The layout 'behavior' is the plain table of ioa and study. `source_name` has the files and sheets that were read,
    `source_rows` each row's number there, and `reading` the options by which they were read.
    """

    layout: Literal["units", "long", "counts", "lists", "table", "behavior"]
    header: list[str]
    by: str | None = None
    cluster: str | None = None
    variable: str | None = None
    reading: dict[str, Any] = {}
    source_name: str = ""
    source_rows: list[int] = []
    rows: list[Row]

    def __post_init__(self) -> None:
        if not self.rows or set(map(len, self.rows)) != {len(self.header)} or len(self.header) < 2 + self.is_long:
            raise ValueError("every row of the data must have one cell per column")
        context = {self.by, self.cluster, self.variable} - {None}
        if len(self.source_rows) not in (0, len(self.rows)) or not context <= {*self.header}:
            raise ValueError("the data's row numbers and group columns must belong to its rows and header")
        if not isinstance(self.reading.get("column", {}), dict):
            raise ValueError("the data's reading must give its columns by role")

    @property
    def is_long(self) -> bool:
        """Whether a row is one rating."""
        return self.layout == "long"

    @property
    def is_tallied(self) -> bool:
        """Whether a row has all of a unit's ratings, and does not say who gave which."""
        return self.layout in ("counts", "lists")

    @property
    def variables(self) -> list[str]:
        """Their names, if there are several."""
        return self.distinct(self.header.index(self.variable)) if self.variable else []

    def variable_of(self, row: Row) -> str | None:
        """None if there is only one."""
        return row[self.header.index(self.variable)] if self.variable else None

    @property
    def rated(self) -> list[int]:
        """The columns that hold ratings or counts."""
        context = (self.by, self.cluster, self.variable)
        return [2] if self.is_long else [i for i, name in enumerate(self.header) if i and name not in context]

    @property
    def context(self) -> list[int]:
        """The columns of variables, groups and clusters."""
        return [i for i, name in enumerate(self.header) if name in (self.by, self.cluster, self.variable)]

    @property
    def observers(self) -> list[str]:
        """In the order of the input. Count and contingency tables name none."""
        if self.layout == "units":
            return [self.header[i] for i in self.rated]
        return self.distinct(1) if self.is_long else []

    def distinct(self, column: int) -> list[str]:
        """The names in a column, each once."""
        return [name for name in dict.fromkeys(row[column] for row in self.rows) if name]

    def source(self, name: str = "", notes: Sequence[str] = ()) -> Any:
        """The table as a command's source."""
        numbers = np.array(self.source_rows or range(1, len(self.rows) + 1))
        columns = [Column.of(row[i] for row in self.rows) for i in range(len(self.header))]
        stored = tuple(Note(note, "stored") for note in notes)
        return Grid(columns, name, headings=[self.header], clean=True, rows=numbers, notes=stored, reading=self.reading)

    def options(self, plan: Plan) -> Options:
        """The plan's question, with this table's columns in place of the source's."""
        options = plan.options()
        if (plan.command in BEHAVIOR) != (self.layout == "behavior"):
            raise Refusal(f"The stored data are not of the kind that {plan.command} reads.")
        if isinstance(options, BehaviorOptions):
            return options.for_table()
        known = declared(type(options))
        plain: dict[str, Any] = {
            name: each.default for name, each in known.items() if each.topic == "reading" and name not in _STILL_APPLY
        }
        return replace(options, **plain | self._reading())

    def _reading(self) -> dict[str, Any]:
        """The options by which the stored table itself is read."""
        roles = {"long": ("unit", "observer", "value"), "lists": ("unit", "value")}.get(self.layout, ("unit",))
        column = {role: [name] for role, name in zip(roles, self.header, strict=False)}
        return {
            "layout": "long" if self.layout == "lists" else self.layout,
            "lists": self.layout == "lists",
            "column": column | ({"variable": [self.variable]} if self.variable else {}),
            "columns": {"units": "{observer}", "counts": "{category}"}.get(self.layout),
            "by": self.by,
            "cluster": self.cluster,
            "as_is": True,
        }

    def compute(self, plan: Plan, name: str = "", notes: Sequence[str] = ()) -> Outcome:
        """The planned result for these data. `name` and `notes` are those of the source."""
        return COMMANDS[plan.command].compute(self.source(name, notes), self.options(plan))
