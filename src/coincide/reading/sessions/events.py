"""The roles of the columns of a log, which has a row per event."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading.sessions.draft import CONTEXT, ROLES, Draft, column_remedy
from coincide.reading.sessions.evidence import ColumnCells, events_apart
from coincide.reading.sessions.meanings import CLOSER
from coincide.reading.sessions.words import hinted_by_values

_TOGGLES = ({"start", "stop"}, {"start", "end"}, {"on", "off"}, {"onset", "offset"})


def is_log(draft: Draft) -> bool:
    """A column of times makes a log, unless amounts stand beside it as they do in a table of intervals or totals."""
    if draft.is_log:
        return True
    times = [each for each in draft.hinted("time") if not each.holds_dates or each.holds_moments]
    if draft.values or draft.pattern:
        return False
    if not times:  # nothing is headed as a time, but the method says that there must be one
        amounts = [each for each in draft.free if each.is_numeric and each.hint in (None, "unit") and _is_uneven(each)]
        if draft.task.needs_log and amounts and (len(amounts) == 1 or _follows(amounts[1], amounts[0])):
            draft.give("time", amounts[0])
        return draft.is_log
    filled = [each for each in draft.free if each.labels and each not in times and not _follows(each, times[0])]
    repeated = {each.hint for each in filled if len(draft.hinted(each.hint or "")) > 1}
    alike = [each for each in filled if sum(bool(each.labels & other.labels) for other in filled[:20]) > 2]
    amounts = [
        each for each in filled if (each.holds_amounts or each in alike) and each.hint in (None, "value", *repeated)
    ]
    amounts = [
        each for each in amounts if not (each.counts_up and draft.columns.index(each) < draft.columns.index(times[0]))
    ]
    has_unit = bool(draft.hinted("unit")) or draft.has("unit")
    if any(each.hint == "value" and (has_unit or each in amounts) for each in filled):
        return False
    if amounts and times[0].holds_moments and draft.hinted("date") and not draft.task.needs_log:
        return False  # a form's responses, each stamped when it was sent
    naming = [each for each in draft.free if each.hint in (*CONTEXT, "observer", "variable")]
    if amounts and not draft.task.needs_log and len(draft.groups(*naming)) == len(draft.table) > 3:
        return False  # a row per session, with the time at which it was held
    observed = draft.has("observer") or len(draft.hinted("observer")) == 1
    return not amounts or not (has_unit or _steps_evenly(times[0]) or len(amounts) > 1 + observed)


def _is_uneven(column: ColumnCells) -> bool:
    return 2 * len(column.labels) > len(column.cells) - column.cells.count("") and not _steps_evenly(column)


def _steps_evenly(times: ColumnCells) -> bool:
    numbers = sorted({number for number in times.numbers if number is not None})
    return len(numbers) > 2 and len({round(other - one, 6) for one, other in pairwise(numbers)}) == 1


def _follows(column: ColumnCells, times: ColumnCells) -> bool:
    """Whether a column's times come shortly after another's, as stops do."""
    pairs = [each for each in zip(times.numbers, column.numbers, strict=True) if None not in each]
    gaps = [(stop or 0) - (start or 0) for start, stop in pairs]
    latest = max((start or 0 for start, _ in pairs), default=0)
    return column.hint is None and len(gaps) > 1 and min(gaps) >= 0 and 0 < median(gaps) < latest / 2


def hint_log(draft: Draft) -> None:
    """Give the roles that headings and values show, whatever the files are called."""
    spare = [each for each in draft.hinted("time")[1:] if re.fullmatch(r"(milli)?sec(ond)?s|ms", each.heading.lower())]
    draft.free = [each for each in draft.free if each not in spare]
    draft.free = [each for each in draft.free if not (each.hint == "variable" and each.counts_up)]  # 'Event no.'
    for role in ("time", "stop", "duration", "begin", "observer", "role", "variable", *CONTEXT):
        draft.give_hinted(role)
    if "time" not in draft.roles:
        return
    times = draft.roles["time"][0]
    for each in list(draft.free):
        if not draft.has("stop") and _follows(each, times):
            draft.give("stop", each)
        elif each.holds_dates and not draft.has("date"):
            draft.give("date", each)
        elif any({label.removeprefix("state ") for label in each.labels} >= pair for pair in _TOGGLES):
            raise Refusal(
                f"The column {quoted(each.heading)} marks rows as starts and stops. Give each episode one row, with "
                "the columns time and stop.",
                remedies=[Remedy("Count every row as an event.", {"ignore": [each.heading]})],
                kind=ROLES,
            )
    if times.holds_moments and not draft.has("date"):
        draft.roles["date"] = [times]
    for each in draft.hinted("length")[:1]:
        role = "length" if _is_of_episodes(draft, each, times) else "duration"
        if not draft.has(role) and not (role == "length" and draft.has("stop")):
            draft.give(role, each)
    spare += [each for each in draft.free if each.hint in (None, "unit") and each.is_numeric and not each.counts_up]
    if draft.task.timed and len(spare) == 1 and not draft.has("stop") and not draft.has("length"):
        draft.give("length", spare[0])
    draft.keys = [each for each in draft.free if each.hint in (None, "value") and _holds_names(each, times)]


def _holds_names(column: ColumnCells, times: ColumnCells) -> bool:
    """Whether every event has a label here, and not an amount of its own."""
    timed = [cell for cell, time in zip(column.filled_down, times.cells, strict=True) if time]
    if column.is_numeric:
        return _in_blocks(column) and len(column.labels) > 1
    return bool(timed) and all(timed) and 4 * column.cells.count("") <= len(timed) + 4 * times.cells.count("")


def _in_blocks(column: ColumnCells) -> bool:
    return 2 * sum(one != other for one, other in pairwise(column.cells)) < len(column.cells) - 1


def _is_of_episodes(draft: Draft, lengths: ColumnCells, times: ColumnCells) -> bool:
    """A session's length is the same on all the rows of a record, and no event comes after it."""
    if "session-length" in draft.declared.accept:
        return False
    records = [{lengths.cells[i] for i in rows} for rows in draft.groups(without="variable") if len(rows) > 1]
    if records:
        return 2 * sum(len(own - {""}) > 1 for own in records) >= len(records) and len(lengths.labels) > 1
    rows = [(time, length) for time, length in zip(times.numbers, lengths.numbers, strict=True) if time is not None]
    passed = sum(length is not None and time > length for time, length in rows)
    return draft.task.timed or 2 * passed >= len(rows) > 0


def observer_candidates(draft: Draft) -> list[tuple[ColumnCells, float]]:
    """The columns that could name the observers, by how well the events along each agree."""
    able = [each for each in draft.keys if len(each.labels) > 1 and hinted_by_values(each.labels) in (None, "observer")]
    found = [(each, _apart_along(draft, each)) for each in able]
    return sorted(found, key=lambda each: (hinted_by_values(each[0].labels) is None, each[1]))


def _apart_along(draft: Draft, column: ColumnCells) -> float:
    times, found = draft.roles["time"][0].numbers, []
    for rows in draft.groups(*(each for each in draft.keys if each is not column)):
        sides: dict[str, list[float | None]] = {}
        for i in rows:
            sides.setdefault(column.cells[i], []).append(times[i])
        if len(sides) > 1:
            one, other, *_ = sides.values()
            found.append(events_apart(one, other))
    return fmean(found) if found else 1.0


def finish_log(draft: Draft, outside: set[str]) -> None:
    """Give roles to the columns whose headings say nothing. `outside` are those that paths and sheet names give."""
    if not draft.has("observer") and "observer" not in outside and (able := observer_candidates(draft)):
        _check_observer(draft, able)
        draft.give("observer", able[0][0])
    for each in list(draft.keys):
        role = hinted_by_values(each.labels)
        numbered = len(each.labels) > 1 and all(re.search(r"\d", label) for label in each.labels)
        if role == "phase" and not draft.has("phase") and not draft.has("condition"):
            draft.give("phase", each)
        elif not draft.has("variable") and "variable" not in outside and not numbered:
            draft.give("variable", each)
        elif not {"observation", "date"} & {*outside, *filter(draft.has, CONTEXT)} and (numbered or _in_blocks(each)):
            _check_sessions(draft, each)


def _check_observer(draft: Draft, able: Sequence[tuple[ColumnCells, float]]) -> None:
    if len(able) == 1 or hinted_by_values(able[0][0].labels) or not draft.declared.doubts(ROLES):
        return
    if able[0][1] >= CLOSER * able[1][1]:
        remedies = [column_remedy(f"The observers are {listed(sorted(c.labels), 3)}.", "observer", c) for c, _ in able]
        raise Refusal("Which column names the observers?", remedies=remedies, kind=ROLES)


def _check_sessions(draft: Draft, column: ColumnCells) -> None:
    """Sessions are never pooled. Within a record, their times each start again, while a label's need not."""
    times = draft.roles["time"][0].numbers
    for rows in draft.groups():
        timed = [(times[i] or 0, column.cells[i]) for i in rows if times[i] is not None]
        changes = [other[0] <= one[0] for one, other in pairwise(timed) if one[1] != other[1]]
        if any(changes) and draft.declared.doubts(ROLES):
            remedies = [
                column_remedy("Each is a session, with a result of its own.", "observation", column),
                Remedy("All the rows are of one session.", {"ignore": [column.heading]}),
            ]
            why = f"The times start again for each of {listed(sorted(column.labels), 3)} in {quoted(column.heading)}."
            raise Refusal(why + " Are these separate sessions?", remedies=remedies, kind=ROLES)
