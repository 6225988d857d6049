"""The steps behind one result, row by row, in seconds and in the user's own labels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Ints
from coincide.methods.sessions import time_unit_kappa
from coincide.methods.sessions.frames import ColumnArrays, as_frame
from coincide.methods.sessions.ioa_methods import OCCURRENCE, IOAMethod, PairAgreement, ratio, score
from coincide.methods.sessions.roster import NameColumn
from coincide.methods.sessions.rows import Rows
from coincide.methods.sessions.times import SECOND
from coincide.results import HIDDEN, plain

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Occurrence:
    """The intervals that `both`, `neither` or only `one` observer marked, and the three results that they give."""

    both: int
    neither: int
    one: int
    interval_by_interval: float | None
    scored_interval: float | None
    unscored_interval: float | None


@dataclass(frozen=True, eq=False)
class IOAWorking:
    """A percentage is 100 × `agreed` / `possible`. Time-unit kappa is the mean of its two `directions`.

    `columns` have a row per `unit`: its name, its `start` and `stop` in a log, the `first` and `second` observer's
    values, and its `agreement` from 0 to 1, which is NaN where the method sets the row aside.
    """

    unit: str
    agreed: float | None
    possible: float | None
    totals: list[float] | None
    n_both_zero: int | None
    directions: list[float | None] | None
    columns: ColumnArrays = field(metadata=HIDDEN, repr=False)

    @cached_property
    def differing(self) -> Ints:
        """The places of the rows in which the observers differed."""
        return np.flatnonzero(self.columns["agreement"] < 1)

    @cached_property
    def rows(self) -> "pl.DataFrame":
        """Every row, as a Polars frame."""
        return as_frame(self.columns)

    @cached_property
    def differences(self) -> "pl.DataFrame":
        """The rows in which the observers differed, as a Polars frame."""
        return self.rows[self.differing]


def occurrence(rows: Rows) -> Occurrence:
    """The three occurrence methods together, since the first can be carried by empty intervals."""
    neither, one, both = np.bincount(rows.first + rows.second, minlength=3).tolist()
    return Occurrence(both, neither, one, *(plain(score(method, rows).estimate[0]) for method in OCCURRENCE))


def work_out(
    method: IOAMethod, rows: Rows, scores: PairAgreement, names: NameColumn | None, tolerance: int
) -> IOAWorking:
    """The working of a single comparison. `names` are a table's own names for its rows."""
    scale = SECOND if method.amount == "time" else 1
    amounts = method.amount != "label"
    summed = scale if method.from_log in ("total", "stretch") else 1
    return IOAWorking(
        unit=str(method.from_log if names is None else method.row).replace("episode", "occurrence"),
        agreed=None if method.is_kappa else float(scores.agreed[0]) / summed,
        possible=None if method.is_kappa else float(scores.possible[0]) / summed,
        totals=[int(side.sum()) / scale for side in (rows.first, rows.second)] if amounts else None,
        n_both_zero=int(((rows.first == 0) & (rows.second == 0)).sum()) if amounts else None,
        directions=[plain(each[0]) for each in time_unit_kappa.directions(rows, tolerance)]
        if method.is_kappa
        else None,
        columns=_columns(method, rows, names, tolerance),
    )


def _columns(method: IOAMethod, rows: Rows, names: NameColumn | None, tolerance: int) -> ColumnArrays:
    a, b = rows.first, rows.second
    if method.is_kappa:
        agreement = np.mean(time_unit_kappa.agreeing(rows, tolerance), axis=0)
    else:
        credit = ratio(a, b) if method.from_log == "total" else method.credit(a, b)
        agreement = np.where(method.weight(a, b) > 0, credit, np.nan)
    columns: dict[str, NDArray[Any]] = {
        "unit": np.arange(1, len(a) + 1).astype(str) if names is None else names.texts()
    }
    if rows.start is not None and rows.stop is not None:
        start, stop = rows.start / SECOND, rows.stop / SECOND
        columns |= {"start": np.minimum(start, stop), "stop": np.maximum(start, stop)}
        if method.from_log == "event":  # each observer's time, in place of a mark
            a, b = np.where(a > 0, start, np.nan), np.where(b > 0, stop, np.nan)
    for name, values in (("first", a), ("second", b)):
        if rows.labels:
            columns[name] = NameColumn(values, rows.labels).texts()
        else:
            columns[name] = values / SECOND if method.amount == "time" else values
    return columns | {"agreement": agreement}
