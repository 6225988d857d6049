"""Behaviors that exclude one another, such as play, work and rest, as one code for each unit of time."""

from dataclasses import replace

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.messages import quoted
from coincide.methods.sessions import events
from coincide.methods.sessions.events import Events, Log
from coincide.methods.sessions.roster import NameColumn, Roster, in_order
from coincide.methods.sessions.rows import Rows
from coincide.methods.sessions.times import SECOND, spoken

NO_STATE = "(none)"


def merged(roster: Roster, is_state: Flags) -> tuple[Roster, Ints]:
    """The roster with one cell for all the states of a session, and the former cell that each cell stands for."""
    states = np.flatnonzero(is_state)
    states = states[np.argsort(~roster.checked[states], kind="stable")]
    kept = np.union1d(np.flatnonzero(~is_state), states[in_order(roster.session[states])[1]])
    names = [*roster.behavior.names, " / ".join(roster.behavior[is_state].distinct())]
    codes = np.where(is_state, len(names) - 1, roster.behavior.codes)
    return replace(roster, behavior=NameColumn(codes, names))[kept], kept


def coded_units(roster: Roster, log: Log, is_state: Flags, width: int, *, at_end: bool) -> Rows:
    """A comparison per checked session. A unit's code is the state in progress at its middle, or else at its end.

    The middle gives what rounding each time to the nearest unit would, and leaves no tie to break.
    """
    cells = np.flatnonzero(is_state & roster.checked)
    log = log.take(np.flatnonzero(is_state[roster.checked]))
    session, leading = in_order(roster.session[cells])
    state, examples = in_order(roster.behavior.codes[cells])
    labels = [str(roster.behavior.at(cell)) for cell in cells[examples]]
    undefined = {
        int(session[k]): f"{quoted(labels[state[k]])} has no stop times, so it is not a state"
        for k in np.flatnonzero(log.instant)
    }
    for cell in np.flatnonzero(is_state & ~roster.checked & np.isin(roster.session, roster.session[cells])):
        place = int(np.searchsorted(roster.session[cells[leading]], roster.session[cell]))
        undefined[place] = f"only one observer watched for {quoted(roster.behavior.at(cell))}"
    sides, codes = [], []
    for side, observer in zip(log.sides, (roster.first, roster.second), strict=True):
        side = side.where(side.stop > side.start)
        side = side.where(np.lexsort((side.start, session[side.pair])))
        own, code = side._replace(pair=session[side.pair]), state[side.pair]
        for i in _overlapping(own)[::-1]:
            undefined[int(own.pair[i])] = (
                f"{observer.at(cells[side.pair[i]])} has both {quoted(labels[code[i - 1]])} and "
                f"{quoted(labels[code[i]])} at {spoken(own.start[i] / SECOND)}, so they do not exclude each other"
            )
        sides.append(own)
        codes.append(code)
    whole = Log(sides[0], sides[1], log.length[leading], np.ones(len(leading), bool))
    units = events.intervals(whole, width)
    start, stop = events.spans(units)
    moments = stop - 1 if at_end else (start + stop) // 2
    first, second = (
        np.append(code, len(labels))[events.in_progress(whole, side, units.pair, moments)]
        for side, code in zip(sides, codes, strict=True)
    )
    return replace(units, first=first, second=second, labels=[*labels, NO_STATE], undefined=undefined)


def _overlapping(side: Events) -> Ints:
    """The episodes that start before the one before them has stopped."""
    return 1 + np.flatnonzero((side.pair[1:] == side.pair[:-1]) & (side.start[1:] < side.stop[:-1]))
