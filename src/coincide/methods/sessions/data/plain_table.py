"""The data behind a result as one plain table, which the same command reads back to the same result."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Ints
from coincide.methods.sessions.data.lengths import stated_times
from coincide.methods.sessions.data.names import interval_ranks
from coincide.methods.sessions.data.observations import Observations

BEGIN = "session start"


def plain_columns(data: Observations) -> dict[str, NDArray[Any]]:
    """A row per event or value, before any cut. An observer who saw none of a behavior has a row with no time."""
    entries, cells = data.entries, data.cells

    def texts(column: str, codes: Ints) -> NDArray[np.object_]:
        return np.array([*entries.names[column][:-1], None], object)[codes]

    entry = np.flatnonzero((data.cell >= 0) & ~(entries.is_log & np.isnan(entries.numbers("time"))))
    watcher = np.stack([cells["first"], cells["second"]], 1).ravel()  # an entry of each side of each cell
    record = 2 * data.cell[entry] + data.side[entry]
    quiet = np.setdiff1d(np.flatnonzero(watcher >= 0), record)
    record, entry = np.concatenate([record, quiet]), np.concatenate([entry, np.full(len(quiet), -1)])
    own: dict[str, NDArray[Any]]
    if entries.is_log:
        own = {name: np.where(entry >= 0, entries.numbers(name)[entry], np.nan) for name in ("time", "stop")}
        order = np.lexsort((np.nan_to_num(own["stop"], nan=-1), own["time"], record))
    else:
        own = {name: texts(name, entries.codes[name][entry]) for name in ("interval", "value")}
        order = np.lexsort((interval_ranks(entries)[entries.codes["interval"][entry]], record))
    record = record[order]
    codes = {
        name: entries.codes[name][watcher[record]] for name in ("client", "phase", "observation", "observer", "role")
    }
    codes |= {name: cells[name][record // 2] for name in ("behavior", "condition")}
    columns = {name: texts(name, codes[name]) for name in ("client", "behavior", "phase", "condition", "observation")}
    columns |= {"date": cells["date"][record // 2]} | {name: texts(name, codes[name]) for name in ("observer", "role")}
    columns |= {name: each[order] for name, each in own.items()}
    if entries.is_log:
        for heading, name in (("duration", "duration"), (BEGIN, "begin")):
            columns[heading] = np.stack(stated_times(data, name), 1).ravel()[record]
    return {name: each for name, each in columns.items() if name in ("time", "value") or _has_values(each)}


def _has_values(column: NDArray[Any]) -> bool:
    return bool(column.any() if column.dtype == object else not np.isnan(column).all())
