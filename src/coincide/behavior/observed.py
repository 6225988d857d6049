"""What was observed, as the methods take it. This is their only way to the files: it hands over arrays and names."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coincide.arrays import Flags
from coincide.behavior.events import Log
from coincide.behavior.logs import read_log
from coincide.behavior.methods import Method
from coincide.behavior.naming import code_entries
from coincide.behavior.observations import Observations, arrange
from coincide.behavior.plain import interval_names, plain_table
from coincide.behavior.reading import STUDY_COLUMNS, SetAside, read_entries
from coincide.behavior.roster import NameColumn, Roster
from coincide.behavior.rows import Rows
from coincide.behavior.tables import MARKS, read_table
from coincide.data.coding import code_names
from coincide.data.dataset import Source
from coincide.data.words import key
from coincide.messages import Refusal, Remedy
from coincide.options.behavior import BehaviorOptions, StudyOptions

__all__ = ["Observed", "SetAside", "observe"]


@dataclass(frozen=True, eq=False)
class Observed:
    """`unpaired` lists the files with no second observer, and `skipped` those that were not used at all.

    `reading_notes` are those of `notes` that reading `table()` would not give again.
    """

    roster: Roster
    is_log: bool
    notes: list[str]
    reading_notes: list[str]
    files: list[str]
    formats: list[str]
    skipped: list[SetAside]
    unpaired: list[str]
    arranged: Observations
    options: BehaviorOptions

    def log(self, notes: list[str]) -> Log:
        """The events of every pair of the roster, in its order."""
        return read_log(self.arranged, self.options, notes)

    def rows(self, cells: Flags, method: Method, notes: list[str]) -> tuple[Rows, NameColumn]:
        """A table's values in the pairs among these cells, read as the method needs them, and the rows' names."""
        second = pl.Series(np.where(cells, self.arranged.column("second"), -1))
        data = replace(self.arranged, cells=self.arranged.cells.with_columns(second=second))
        rows, entries = read_table(data, method, notes)
        codes = data.named.codes["interval"][entries]
        examples = np.zeros(len(data.named.names["interval"]), np.int64)
        examples[codes] = entries
        return rows, NameColumn(codes, interval_names(data, examples, self.options.pseudonymize).to_list())

    def table(self) -> pl.DataFrame:
        """The data that were used, as one plain table."""
        return plain_table(self.arranged, self.options.pseudonymize)


def observe(source: Source, options: BehaviorOptions) -> Observed:
    """Read the source, and pair its records."""
    data = arrange(code_entries(read_entries(source, options), options.pseudonymize), options)
    if isinstance(options, StudyOptions):
        _check_study(data)
    entries = data.named.entries
    return Observed(
        roster=_roster(data),
        is_log=data.is_log,
        notes=data.notes,
        reading_notes=data.named.notes,
        files=entries.files,
        formats=entries.formats,
        skipped=entries.skipped,
        unpaired=_unpaired(data),
        arranged=data,
        options=options,
    )


def _check_study(data: Observations) -> None:
    if len(data.named.names["observation"]) == 1:
        raise Refusal(
            "A study needs a column called observation (or session). For one observation, use 'coincide ioa'.",
            remedies=[Remedy("Compare the two records as one session.", {"checklist": None, "minimum": None}, "ioa")],
            kind="command",
        )
    if len(data.named.names["observer"]) == 1:
        raise Refusal(f"The table has no column called observer. {STUDY_COLUMNS}")


def _roster(data: Observations) -> Roster:
    names, dates = {column: found[:-1] for column, found in data.named.names.items()}, data.cells["date"]
    (codes, labels), _ = code_names(data.cells["label"])
    return Roster(
        session=data.column("order").astype(np.int64),
        date=dates.to_numpy() if dates.dtype == pl.Date else np.full(len(dates), "NaT", "datetime64[D]"),
        seen_alone=_seen_alone(data),
        observation=NameColumn(codes, labels.to_list()),
        **{name: NameColumn(data.column(name), names[name]) for name in ("client", "behavior", "phase", "condition")},
        **{
            side + suffix: NameColumn(data.of_side(side, column), names[column])
            for side in ("first", "second")
            for suffix, column in (("", "observer"), ("_role", "role"))
        },
    )


def _seen_alone(data: Observations) -> Flags:
    """A lone observer's values are not checked. Any with a digit above 0, or a word for yes, is an occurrence."""
    entry = np.flatnonzero((data.cell >= 0) & (data.pair < 0))
    if data.is_log:
        seen = ~np.isnan(data.named.numbers("time")[entry])
    else:
        (codes, texts), _ = code_names(data.named.entries.rows["value"].gather(entry))
        seen = np.array([*(bool(re.search("[1-9]", text) or MARKS.get(key(text))) for text in texts), False])[codes]
    return np.bincount(data.cell[entry[seen]], minlength=data.cells.height) > 0


def _unpaired(data: Observations) -> list[str]:
    files, file = data.named.entries.files, data.named.entries.rows["file"].to_numpy()
    if len(files) == 1:
        return []
    paired = np.isin(data.occasion, data.column("occasion")[data.checked])
    used = np.isin(data.occasion, data.column("occasion"))
    alone = (np.bincount(file, paired) == 0) & (np.bincount(file, used) > 0)
    return [files[i] for i in np.flatnonzero(alone)]
