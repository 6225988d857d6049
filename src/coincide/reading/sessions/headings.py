"""What the headings over the columns of values mean: intervals, sessions, observers, behaviors, or two of these."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from coincide.messages import Refusal, Remedy, listed
from coincide.reading.dates import is_date
from coincide.reading.numbers import number_in
from coincide.reading.sessions.draft import ROLES, Draft
from coincide.reading.sessions.evidence import ColumnCells, apart, beyond_chance
from coincide.reading.sessions.meanings import IGNORED, Meaning, meanings
from coincide.reading.sessions.words import hinted_by_values, hinted_role

_AMOUNT = re.compile(r"\d*:\d\d|\d+")
_END_OF_SPAN = re.compile(r"\d ?[-\u2013] ?([\d:]+)\D*$")


def says_observers(columns: Sequence[ColumnCells], *, letters: bool = True) -> bool:
    """Whether the headings are usual ones for observers, such as 'RBT', 'Rater 2' or single letters."""
    headings = [each.heading for each in columns]
    letters = letters and all(re.fullmatch(r"[A-Z]|[A-Z]+ ?[12]|Column \d", each) for each in headings)
    hinted = any(each.hint == "observer" for each in columns) or hinted_by_values(headings) == "observer"
    return hinted or (letters and len(headings) == 2)


def apart_within(columns: Sequence[ColumnCells]) -> float | None:
    """How far the first column's values lie from the others', on the rows where both have one."""
    found = [beyond_chance(*both) for other in columns[1:] if (both := _both(columns[0], other))[0]]
    return fmean(found) if found else None


def apart_along(columns: Sequence[ColumnCells], groups: Sequence[Sequence[int]]) -> float:
    """How far the first row of each group lies from its second. Gaps that they share are no agreement."""
    pairs = [(each.observed[rows[0]], each.observed[rows[1]]) for rows in groups for each in columns]
    if len(set().union(*(each.labels for each in columns))) > 1:
        pairs = [pair for pair in pairs if all(pair)]
    return beyond_chance([one for one, _ in pairs], [other for _, other in pairs])


def mean_gap(one: ColumnCells, other: ColumnCells) -> float:
    """Two columns' mean disagreement, from 0 to 1."""
    return apart(*_both(one, other))


def _both(one: ColumnCells, other: ColumnCells) -> tuple[list[str], list[str]]:
    """The rows where both have a value. Beside a single kind of mark, a blank is a value too."""
    marked = len(one.labels | other.labels) == 1
    rows = [pair for pair in zip(one.observed, other.observed, strict=True) if marked or all(pair)]
    return [a for a, _ in rows], [b for _, b in rows]


def stepping(columns: Sequence[ColumnCells]) -> str | None:
    """The role of headings that step evenly: they are intervals or trials, unless they say that they are sessions."""
    headings = [each.heading for each in columns]
    if len(headings) > 1 and all(is_date(each) for each in headings):
        return "date"
    hints = {each.hint for each in columns}
    amounts = [_AMOUNT.search(each) for each in headings]
    if all(ends := [_END_OF_SPAN.search(each) for each in headings]):  # '0-15' may be followed by '16-30'
        amounts = [each and _AMOUNT.search(each[1]) for each in ends]
    if len({_AMOUNT.sub("", each) for each in headings}) > 1 or "observer" in hints or not all(amounts):
        return None
    numbers = [number_in(re.sub("^:", "", each[0])) or 0 for each in amounts if each]
    steps = {(other - one) % 60 for one, other in pairwise(numbers)}  # ':50' may be followed by ':00'
    if hints <= {"unit"} or hints <= {"observation"}:
        return hints.pop() if len(headings) > 1 else None
    unnamed = any(each.startswith("Column ") for each in headings)
    return "unit" if len(headings) > 2 and len(steps) == 1 and 0 not in steps and not unnamed else None


def crossing(draft: Draft, *, asking: bool = True) -> Meaning | None:
    """The meaning of headings that each name an observer and something else, such as 'Aggression RBT'."""
    columns, headings = draft.values, [each.heading for each in draft.values]
    if len(columns) < 4:
        return None
    found = meanings(headings, {}, lambda i, j: mean_gap(columns[i], columns[j]))
    crossed = [_in_headings(each, draft) for each in found if each.values("observer")]
    crossed = [each for each in crossed if set(each.roles.values()) - {"observer", "role", IGNORED}]
    if not crossed:
        return None
    if {hinted_role(name) for name in crossed[0].values("variable")} & {"time", "stop"}:
        raise Refusal(
            f"The columns {listed(headings, 4)} hold each observer's times side by side. Give each episode of each "
            "observer a row, with the columns observer, behavior, time and stop.",
            kind="layout",
        )
    if asking and not crossed[0].sure and len(crossed) > 1 and draft.declared.doubts(ROLES):
        remedies = [
            Remedy(f"The observers are {listed(each.distinct('observer'), 4)}.", {"columns": each.pattern})
            for each in crossed
        ]
        raise Refusal(f"Which part of the headings {listed(headings, 4)} names the observer?", [], remedies, kind=ROLES)
    if asking and not draft.has("unit") and draft.declared.doubts(ROLES):
        _check_numbered(crossed[0])
    return crossed[0]


def _check_numbered(meaning: Meaning) -> None:
    """In 'Dana 1' or 'T1 Dana', a number with no word to explain it may be an interval's or a behavior's."""
    parts = [part for part, role in meaning.roles.items() if role == "variable" and len(set(part.values)) > 1]
    if len(parts) != 1 or "unit" in meaning.roles.values():
        return
    if parts[0].kind == "number" and len(parts[0].cue) < 2:
        as_units = replace(meaning, roles={**meaning.roles, parts[0]: "unit"})
        remedies = [
            Remedy("They number the intervals or trials.", {"columns": as_units.pattern}),
            Remedy("They number the behaviors.", {"columns": meaning.pattern}),
        ]
        raise Refusal(f"What do the numbers in {listed(meaning.names, 4)} stand for?", [], remedies, kind=ROLES)


def _in_headings(meaning: Meaning, draft: Draft) -> Meaning:
    """Beside the observer, a heading names a behavior, unless it numbers trials or sessions."""
    roles = {}
    whole_study = draft.task.many and len(set(draft.table)) == 1 and draft.has("unit") and not draft.has("date")
    for part, role in meaning.roles.items():
        cue = hinted_role(part.cue) if part.kind == "number" else None
        if whole_study and part.hint == "observation":  # 'S1', where nothing else names the sessions
            cue = "observation"
        if role not in ("observer", "role", "date", IGNORED):
            role = cue if cue in ("unit", "observation") and not draft.has(cue) else "variable"
        roles[part] = role
    return replace(meaning, roles=roles)
