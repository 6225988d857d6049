"""The result of every session and behavior of a study, as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Floats, Ints
from coincide.messages import Note
from coincide.methods.sessions.compare import Prepared
from coincide.methods.sessions.conventions import Counting
from coincide.methods.sessions.events import UNPAIRED
from coincide.methods.sessions.ioa_methods import score
from coincide.methods.sessions.roster import NameColumn, Roster

NEVER_RECORDED = "no observer ever recorded this behavior"


@dataclass(frozen=True, eq=False)
class SessionResults:
    """An item per cell of the roster. Cell i was scored as `countings[which[i]]` says.

    `estimate` is NaN without a second observer, or for the reason in `undefined`. Of the amount that `either`
    observer recorded, `only_first` is what the first has beyond the second's; they are NaN for labels and latencies.
    `unrecorded` marks the pairs in which neither recorded anything, and `never` the cells of a client's behavior
    whose pairs are all like that, and that no lone observer recorded either. `at_odds` marks the pairs that have no
    result because the two records differ too much to be lined up.
    """

    roster: Roster
    which: Ints
    countings: list[Counting]
    estimate: Floats
    undefined: NameColumn
    only_first: Floats
    only_second: Floats
    either: Floats
    unrecorded: Flags
    never: Flags
    at_odds: Flags

    def columns(self, cells: Ints | None = None) -> dict[str, NDArray[Any]]:
        """The columns of `Study.observations`, for all cells or for some."""
        cells = np.arange(len(self.roster)) if cells is None else cells
        roster = self.roster[cells]
        names = ("client", "behavior", "phase", "condition", "observation")
        return {name: getattr(roster, name).texts() for name in names} | {
            "date": roster.date,
            "first": roster.first.texts(),
            "second": roster.second.texts(),
            "estimate": self.estimate[cells],
            "undefined": self.undefined[cells].texts(),
        }


def score_sessions(prepared: Prepared) -> SessionResults:
    """Intervals are never pooled across sessions. A behavior that was never recorded gets no results."""
    roster = prepared.roster
    estimate, amounts = np.full(len(roster), np.nan), np.full((3, len(roster)), np.nan)
    unrecorded, at_odds = np.zeros((2, len(roster)), bool)
    reason, reasons = np.full(len(roster), -1), {NEVER_RECORDED: 0}
    for comparison in prepared.comparisons:
        method, done = comparison.counting.method, 0
        unrecorded[comparison.cells] = comparison.unrecorded()
        for rows in comparison.batches():
            cells, done = comparison.cells[done : done + rows.size], done + rows.size
            estimate[cells] = score(method, rows, comparison.counting.tolerance).estimate
            if method.counts_misses:
                either = np.maximum(rows.first, rows.second)
                amounts[:, cells] = [rows.total(each) for each in (either - rows.second, either - rows.first, either)]
            for pair in np.flatnonzero(np.isnan(estimate[cells])).tolist():
                why = rows.undefined.get(pair, method.empty)
                reason[cells[pair]] = reasons.setdefault(str(why), len(reasons))
                at_odds[cells[pair]] = isinstance(why, Note) and why.kind == UNPAIRED
    series = roster.series
    seen = roster.seen_alone | (roster.checked & ~unrecorded)
    never = ((np.bincount(series, unrecorded) > 0) & (np.bincount(series, seen) == 0))[series]
    estimate[never], reason[never & roster.checked] = np.nan, reasons[NEVER_RECORDED]
    return SessionResults(
        roster=roster,
        which=prepared.which,
        countings=[each.counting for each in prepared.comparisons],
        estimate=estimate,
        undefined=NameColumn(reason, list(reasons)),
        only_first=amounts[0],
        only_second=amounts[1],
        either=amounts[2],
        unrecorded=unrecorded,
        never=never,
        at_odds=at_odds,
    )
