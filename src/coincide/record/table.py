"""The data as a record stores them: one clean table that leaves nothing to guess when it is read again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import msgspec
import numpy as np
import polars as pl

from coincide.api import COMMANDS
from coincide.data.sheet import Sheet
from coincide.messages import Refusal
from coincide.options.base import Options
from coincide.options.behavior import BehaviorOptions
from coincide.record.fields import BEHAVIOR
from coincide.record.plan import Plan
from coincide.results import Outcome

Row = list[str | None]


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The first column names the units. A long table goes on with observer and value; the others with a column per
    observer or category. Then come the columns `by` and `cluster`. A missing rating is None.

    The layout 'behavior' is the plain table of ioa and study. `source_rows` has each row's number in the source.
    """

    layout: Literal["units", "long", "counts", "table", "behavior"]
    header: list[str]
    by: str | None = None
    cluster: str | None = None
    source_rows: list[int] = []
    rows: list[Row]

    def __post_init__(self) -> None:
        if not self.rows or set(map(len, self.rows)) != {len(self.header)} or len(self.header) < 2 + self.is_long:
            raise ValueError("every row of the data must have one cell per column")
        if len(self.source_rows) not in (0, len(self.rows)) or not {self.by, self.cluster} <= {None, *self.header}:
            raise ValueError("the data's row numbers and group columns must belong to its rows and header")

    @property
    def is_long(self) -> bool:
        """Whether a row is one rating."""
        return self.layout == "long"

    @property
    def rated(self) -> list[int]:
        """The columns that hold ratings or counts."""
        context = (self.by, self.cluster)
        return [2] if self.is_long else [i for i, name in enumerate(self.header) if i and name not in context]

    @property
    def context(self) -> list[int]:
        """The columns of groups and clusters."""
        return [i for i, name in enumerate(self.header) if name in (self.by, self.cluster)]

    @property
    def observers(self) -> list[str]:
        """In the order of the input. Count and contingency tables name none."""
        if self.layout == "units":
            return [self.header[i] for i in self.rated]
        return self.distinct(1) if self.is_long else []

    def distinct(self, column: int) -> list[str]:
        """The names in a column, each once."""
        return [name for name in dict.fromkeys(row[column] for row in self.rows) if name]

    def sheet(self, name: str = "", notes: Sequence[str] = ()) -> Sheet:
        """The table as a command's source."""
        columns = [pl.Series([row[i] for row in self.rows], dtype=pl.String) for i in range(len(self.header))]
        if self.layout in ("units", "counts", "table"):  # only a column of text is searched for a row of totals
            columns[0] = columns[0].cast(pl.Categorical)
        numbers = np.array(self.source_rows or range(1, len(self.rows) + 1))
        positions, bare = list(range(1, len(columns) + 1)), self.layout == "units"
        return Sheet(name, self.header, columns, numbers, positions, typed=True, bare=bare, notes=tuple(notes))

    def options(self, plan: Plan) -> Options:
        """The plan's question, with this table's columns in place of the source's."""
        options = plan.options()
        if (plan.command in BEHAVIOR) != (self.layout == "behavior"):
            raise Refusal(f"The stored data are not of the kind that {plan.command} reads.")
        if isinstance(options, BehaviorOptions):
            return options.for_table()
        reading: dict[str, Any] = dict.fromkeys(["unit", "observer", "value", "id", "observers", "sheet"])
        if self.is_long:
            reading |= dict(zip(("unit", "observer", "value"), self.header, strict=False))
        else:
            reading |= {"id": self.header[0], "observers": tuple(self.observers) or None}
        reading |= {"layout": self.layout, "by": self.by, "cluster": self.cluster, "no_id": False, "no_header": False}
        return replace(options, **reading)

    def compute(self, plan: Plan, name: str = "", notes: Sequence[str] = (), **output: Any) -> Outcome:
        """The planned result for these data. `name` and `notes` are those of the source."""
        return COMMANDS[plan.command].compute(self.sheet(name, notes), replace(self.options(plan), **output))
