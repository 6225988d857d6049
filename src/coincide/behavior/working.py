"""The steps behind one result, row by row, in seconds and in the user's own labels."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from coincide.behavior import kappa
from coincide.behavior.methods import OCCURRENCE, Method, Scores, ratio, score
from coincide.behavior.rows import Rows
from coincide.behavior.times import SECOND
from coincide.results import HIDDEN, plain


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

    `rows` has a row per `unit`: its name, its `start` and `stop` in a log, the `first` and `second` observer's
    values, and its `agreement` from 0 to 1, which is null where the method sets the row aside.
    """

    unit: str
    agreed: float | None
    possible: float | None
    totals: list[float] | None
    n_both_zero: int | None
    directions: list[float | None] | None
    rows: pl.DataFrame = field(metadata=HIDDEN, repr=False)

    @cached_property
    def differences(self) -> pl.DataFrame:
        """The rows in which the observers differed."""
        return self.rows.filter(pl.col("agreement") < 1)


def occurrence(rows: Rows) -> Occurrence:
    """The three occurrence methods together, since the first can be carried by empty intervals."""
    neither, one, both = np.bincount(rows.first + rows.second, minlength=3).tolist()
    return Occurrence(both, neither, one, *(plain(score(method, rows).estimate[0]) for method in OCCURRENCE))


def work_out(method: Method, rows: Rows, scores: Scores, names: pl.Series | None, tolerance: int) -> IOAWorking:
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
        directions=[plain(each[0]) for each in kappa.directions(rows, tolerance)] if method.is_kappa else None,
        rows=_table(method, rows, names, tolerance),
    )


def _table(method: Method, rows: Rows, names: pl.Series | None, tolerance: int) -> pl.DataFrame:
    a, b = rows.first, rows.second
    if method.is_kappa:
        agreement = np.mean(kappa.agreeing(rows, tolerance), axis=0)
    else:
        credit = ratio(a, b) if method.from_log == "total" else method.credit(a, b)
        agreement = np.where(method.weight(a, b) > 0, credit, np.nan)
    columns = {"unit": pl.Series(np.arange(1, len(a) + 1)).cast(pl.String) if names is None else names}
    if rows.start is not None and rows.stop is not None:
        start, stop = rows.start / SECOND, rows.stop / SECOND
        columns |= {"start": pl.Series(np.minimum(start, stop)), "stop": pl.Series(np.maximum(start, stop))}
        if method.from_log == "event":  # each observer's time, in place of a mark
            a, b = np.where(a > 0, start, np.nan), np.where(b > 0, stop, np.nan)
    for name, values in (("first", a), ("second", b)):
        if rows.labels:
            columns[name] = pl.Series(rows.labels).gather(values)
        else:
            columns[name] = pl.Series(values / SECOND if method.amount == "time" else values, nan_to_null=True)
    return pl.DataFrame(columns | {"agreement": pl.Series(agreement, nan_to_null=True)})
