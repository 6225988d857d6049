"""The data as a record stores them: one clean table that leaves nothing to guess when it is read again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import msgspec
import numpy as np

from coincide.api import COMMANDS
from coincide.messages import Note, Refusal
from coincide.options.base import Options, declared
from coincide.options.behavior import BehaviorOptions
from coincide.record.fields import BEHAVIOR
from coincide.record.plan import Plan
from coincide.results import Outcome
from coincide.sources.columns import Column
from coincide.sources.grid import Grid

Row = list[str | None]
_STILL_APPLY = ("missing", "exclude", "complete_cases", "exact")  # the other reading options went into the stored cells


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The first column names the units. A long table goes on with observer and value; the others with a column per
    observer or category. Then come the columns `variable`, `by` and `cluster`. A missing rating is None.

    The layout 'behavior' is the plain table of ioa and study. `source_rows` has each row's number in the source,
    and `reading` the options by which that was read.
    """

    layout: Literal["units", "long", "counts", "table", "behavior"]
    header: list[str]
    by: str | None = None
    cluster: str | None = None
    variable: str | None = None
    reading: dict[str, Any] = {}
    source_rows: list[int] = []
    rows: list[Row]

    def __post_init__(self) -> None:
        if not self.rows or set(map(len, self.rows)) != {len(self.header)} or len(self.header) < 2 + self.is_long:
            raise ValueError("every row of the data must have one cell per column")
        if len(self.source_rows) not in (0, len(self.rows)) or not {self.by, self.cluster, self.variable} <= {
            None,
            *self.header,
        }:
            raise ValueError("the data's row numbers and group columns must belong to its rows and header")

    @property
    def is_long(self) -> bool:
        """Whether a row is one rating."""
        return self.layout == "long"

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
        roles = {role: [name] for role, name in zip(("unit", "observer", "value"), self.header, strict=False)}
        roles = (roles if self.is_long else {"unit": roles["unit"]}) | (
            {"variable": [self.variable]} if self.variable else {}
        )
        pattern = {"units": "{observer}", "counts": "{category}"}.get(self.layout)
        own: dict[str, Any] = {
            "layout": self.layout,
            "column": roles,
            "columns": pattern,
            "by": self.by,
            "cluster": self.cluster,
            "as_is": True,
        }
        return replace(options, **plain | own)

    def compute(self, plan: Plan, name: str = "", notes: Sequence[str] = (), **output: Any) -> Outcome:
        """The planned result for these data. `name` and `notes` are those of the source."""
        return COMMANDS[plan.command].compute(self.source(name, notes), replace(self.options(plan), **output))
