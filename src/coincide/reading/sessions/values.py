"""The roles of the columns of a data sheet, which has a value for each interval, trial or session."""

import re
from collections import Counter
from collections.abc import Callable

from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading.body import LEVELS, among
from coincide.reading.hints import hinted_summary, named_summary
from coincide.reading.labels import Wanted
from coincide.reading.samples import sample_columns
from coincide.reading.sessions.draft import CONTEXT, ROLES, Draft, column_remedy
from coincide.reading.sessions.evidence import ColumnCells
from coincide.reading.sessions.headings import apart_along, apart_within, crossing, mean_gap, says_observers, stepping
from coincide.reading.sessions.meanings import CLOSER, MOST_OBSERVERS
from coincide.reading.sessions.words import hinted_by_values, hinted_role, words
from coincide.reading.summaries import summary_columns
from coincide.sources.spelling import key

_NAMING = (*CONTEXT, "observer", "role", "variable", "unit")


def hint_sheet(draft: Draft) -> None:
    """Part the columns that name rows from those that hold values, and give the roles that headings show."""
    open_values = not draft.values
    _number_blocks_once(draft)
    for each in list(draft.free):
        if each.holds_dates and each.hint in (None, "time"):
            if each.holds_moments and any(draft.has(role) or draft.hinted(role) for role in ("observation", "date")):
                draft.drop(each)  # when a form was sent is not when the session was observed
            elif not draft.has("date") and not draft.hinted("date"):
                draft.give("date", each)
    recorded = [each for each in draft.free if open_values and _is_recorded(each, draft)]
    draft.free = [each for each in draft.free if each not in recorded]
    for role in _NAMING:
        if role == "observer" and len(draft.hinted(role)) > 1 and len(recorded) > 1:
            draft.free = [each for each in draft.free if each.hint != role]  # the names of those who filled the columns
        draft.give_hinted(role)
    times = [each for each in draft.hinted("time") if each.labels]
    if times and not draft.has("unit") and len(draft.groups(times[0])) > len(draft.groups()):
        draft.give("unit", times[0])
    lengths = [each for each in draft.hinted("length") if each.labels]
    draft.keys = [each for each in draft.free if each.hint is None and each.labels]
    if open_values:
        _find_values(draft, recorded, lengths)
    _reconsider(draft)


def _number_blocks_once(draft: Draft) -> None:
    """Each observer's block of columns may have its own 'Interval', which is no behavior that they agree on."""
    lowest = {each: each.heading.rpartition(LEVELS)[2] for each in draft.free if LEVELS in each.heading}
    own = [each for each, name in lowest.items() if hinted_role(name) == "unit" and not re.search(r"\d", name)]
    if len(own) < 2 or draft.has("unit") or len(own[0].labels) < 2:
        return
    if all(cell in ("", first) for each in own for first, cell in zip(own[0].cells, each.cells, strict=True)):
        draft.give("unit", own[0])
        for each in own[1:]:
            draft.drop(each)


def _reconsider(draft: Draft) -> None:
    """Take back the hints that the cells do not bear out."""
    proposed = {role: own[0] for role, own in draft.roles.items() if role not in draft.given and len(own) == 1}
    unit, target = proposed.get("unit"), proposed.get("variable")
    is_target = target and len(target.labels) > 1 and not key(target.heading).startswith("behavio")
    if unit and stepping(draft.values) == "unit" and not re.search(r"\d", "".join(unit.labels)):
        draft.keys.insert(0, draft.roles.pop("unit")[0])  # the corner's heading is that of the columns
    elif unit and is_target and len(draft.groups(without="variable")) == len(draft.groups()):
        del draft.roles["variable"]  # it says what was asked on each trial
    if (who := proposed.get("observer")) and len(draft.values) > 1 and says_observers(draft.values, letters=False):
        if key(who.heading) == "initials" and not draft.has("client"):
            _check_initials(draft, who)
            draft.roles["client"] = draft.roles.pop("observer")
        elif len(draft.groups(*draft.keys, without="observer")) == len(draft.table):
            del draft.roles["observer"]  # it names whoever filled in one of the columns
    if session := proposed.get("observation"):
        _check_sessions_across(draft, session)
    counters = [each for each in draft.keys if each.counts_up]
    if (day := proposed.get("date")) and day.holds_moments and counters and stepping(draft.values) == "unit":
        del draft.roles["date"]
        draft.give("observation", counters[0])


def _check_initials(draft: Draft, initials: ColumnCells) -> None:
    """Initials that tell no rows apart may as well be those of whoever signed each row."""
    spare = len(draft.groups(*draft.keys, without="observer")) == len(draft.table)
    if spare and len(initials.labels) > 1 and draft.declared.doubts(ROLES):
        remedies = [
            Remedy("They are the staff's, and play no part.", {"ignore": [initials.heading]}),
            column_remedy("They are the clients'.", "client", initials),
        ]
        raise Refusal(f"Whose initials are in the column {quoted(initials.heading)}?", remedies=remedies, kind=ROLES)


def _check_sessions_across(draft: Draft, corner: ColumnCells) -> None:
    """'Session' may head the numbers to its right, and not the few names below it."""
    names = 1 < len(corner.labels) <= MOST_OBSERVERS and not re.search(r"\d", "".join(corner.labels))
    numbered = len(draft.values) > 2 and all(each.heading.isdecimal() for each in draft.values)
    alone = len(set(draft.table)) == 1 and not (draft.has("observer") or draft.keys or draft.pattern)
    if names and numbered and alone and draft.declared.doubts(ROLES):
        across = {"columns": "{observation}", "column": {"observer": [corner.heading]}}
        remedies = [
            Remedy("The columns are sessions, and the rows are observers.", across, "study"),
            column_remedy("The rows are sessions.", "observation", corner),
        ]
        why = f"Does {quoted(corner.heading)} head the numbers beside it, or the names below it?"
        raise Refusal(why, remedies=remedies, kind=ROLES)


def _is_recorded(column: ColumnCells, draft: Draft) -> bool:
    """Whether a column holds values: amounts, or labels that a neighbor uses too."""
    others = [each for each in draft.free if each is not column and each.hint in (None, "value", column.hint)]
    alike = column.holds_amounts or any(column.labels & each.labels for each in others)
    if column.holds_dates or column.hint in (None, "value"):
        return not column.holds_dates and (alike or column.hint == "value")
    twins = [each for each in draft.hinted(column.hint or "") if each is not column]
    if any(re.sub(r"\d+|\b\w\b", "", each.heading) == re.sub(r"\d+|\b\w\b", "", column.heading) for each in twins):
        return alike  # 'Trial 1' beside 'Trial 2'
    if column.hint not in ("observer", "variable") or not alike or not column.labels:
        return False
    naming = [each for each in draft.free if each.hint != column.hint and (each.hint in _NAMING or each.counts_up)]
    return not draft.hinted("value") and len(draft.groups(*naming)) == len(draft.table)


def _find_values(draft: Draft, recorded: list[ColumnCells], lengths: list[ColumnCells]) -> None:
    """Columns at the left that count up name the rows, and those that are worked out from the others are no values."""
    forms = Counter(re.sub(r"\d+", "", each.heading) for each in recorded).most_common(2)
    series = [each for each in recorded if re.sub(r"\d+", "", each.heading) == forms[0][0]]
    has_twin = len(forms) == 2 and forms[1][1] > 1 and 2 * forms[1][1] >= len(series)  # 'S1 Ann' beside 'S1 Bob'
    if len(series) > 2 and stepping(series) and not has_twin:
        draft.keys += [each for each in recorded[: recorded.index(series[0])] if each.labels]
        recorded = series
    needed = 1 if draft.has("observer") or any(each.hint == "value" for each in recorded) else 2
    while len(recorded) > 1 and recorded[0].hint is None and recorded[0].counts_up and not stepping(recorded):
        if len(draft.groups(*draft.keys)) == len(draft.table) or (len(recorded) <= needed and len(draft.table) < 4):
            break
        if draft.declared.no_id or says_observers(recorded[:1]) or (len(recorded) == 2 and recorded[1].counts_up):
            break
        draft.keys.append(recorded.pop(0))
    while len(recorded) > 2 and _stands_apart(draft, *recorded):
        draft.keys.append(recorded.pop(0))
    draft.keys.sort(key=draft.columns.index)
    named = [each for each in recorded if each.hint == "value"]
    if len(named) == 1 and draft.has("observer") and not named_summary(named[0].heading):
        recorded = named
    if lengths and (not recorded or (draft.task.timed and len(recorded) == 1)):
        recorded = lengths
    recorded = _without_summaries(draft, recorded)
    if not recorded:  # labels that no neighbor shares
        count = 1 if draft.has("observer") or len(draft.keys) + draft.has("unit") < 3 else 2
        recorded, draft.keys = draft.keys[-count:], draft.keys[:-count]
    draft.values = recorded


def _stands_apart(draft: Draft, column: ColumnCells, *others: ColumnCells) -> bool:
    """A client's number stands among the names at the left, and is no value of the other columns."""
    between = draft.columns[draft.columns.index(column) : draft.columns.index(others[0])]
    parted = any(each in between for role in CONTEXT for each in draft.roles.get(role, ()))
    return parted and column.hint is None and bool(column.labels) and not any(column.labels & c.labels for c in others)


def _without_summaries(draft: Draft, recorded: list[ColumnCells]) -> list[ColumnCells]:
    """Without the columns that are worked out from the others, such as the sheet's own agreement."""
    if len(recorded) + draft.has("observer") < 3 or not len(draft.body):
        return recorded
    samples = sample_columns(draft.body, map(draft.columns.index, recorded), Wanted())
    naming = [draft.columns.index(each) for each in (*draft.roles.get("unit", ()), *draft.roles.get("observation", ()))]
    rows = slice(len(samples[0].values))
    names = draft.body.columns[naming[0]].texts(rows) if naming else ["1"] * rows.stop
    found = {each.index for each in summary_columns(draft.body, samples, names, draft.declared, Wanted())}
    plain = [each for each in recorded if hinted_summary(each.heading) != "agreement"]
    if _are_second_records(draft, [each for each in recorded if each not in plain], plain):
        return recorded
    return [each for each in (plain if len(plain) > 1 else recorded) if draft.columns.index(each) not in found]


def _are_second_records(draft: Draft, checks: list[ColumnCells], plain: list[ColumnCells]) -> bool:
    """Whether each column such as 'Hitting (RBT)' has its own 'Hitting (IOA)', with the second observer's values."""
    twins = [[each for each in plain if set(words(c.heading)) - set(words(each.heading)) == {"ioa"}] for c in checks]
    if len(plain) < 2 or [each for own in twins for each in own] != plain or len(checks) != len(plain):
        return False
    shares = [check.heading for check, twin in zip(checks, plain, strict=True) if _holds_shares(check, twin)]
    if shares and draft.declared.doubts(ROLES):
        raise Refusal(
            f"The values under {listed(shares, 4)} look like percentages of agreement, and not like a second "
            "observer's record. Give that observer's own values.",
            remedies=[Remedy("They are the second observer's values.", {"accept": [ROLES]})],
            kind=ROLES,
        )
    return True


def _holds_shares(column: ColumnCells, twin: ColumnCells) -> bool:
    if "%" in column.heading + "".join(column.labels):
        return "%" not in twin.heading + "".join(twin.labels)
    most = max((number for number in column.numbers if number is not None), default=0)
    return (most == 100 or mean_gap(twin, column) >= CLOSER) and (
        50 <= most <= 100 or 0 < most <= 1 < len(column.labels)
    )


def chooses_columns(draft: Draft) -> bool:
    """Whether the observers that the user named are headings."""
    headings = [each.heading for each in draft.columns]
    named = {key(name) for name in among(draft.declared.observers, headings)}
    return bool(named) and named <= set(map(key, headings)) and not draft.roles.get("observer")


def observer_candidates(draft: Draft) -> list[tuple[ColumnCells, float]]:
    """The columns along which rows are doubled, each with how far those rows lie apart, the likeliest first."""
    found = []
    for column in draft.keys:
        groups = [rows for rows in draft.groups(*(each for each in draft.keys if each is not column)) if len(rows) > 1]
        distinct = all(len({column.filled_down[i] for i in rows}) == len(rows) <= MOST_OBSERVERS for rows in groups)
        if groups and distinct and hinted_by_values(column.labels) in (None, "observer"):
            found.append((column, apart_along(draft.values, groups)))
    return sorted(found, key=lambda each: (hinted_by_values(each[0].labels) is None, each[0].is_numeric, each[1]))


def finish_sheet(draft: Draft, outside: set[str], *, headed_alike: bool) -> None:
    """Say what the headings of the values mean, and give roles to the other columns that tell rows apart.

    `outside` are the roles that paths and sheet names give. `headed_alike` says that all tables have one column
    of values, under one heading.
    """
    if chooses_columns(draft) and not draft.pattern:
        draft.lines.pop("observer", None)
        named = {key(name) for name in among(draft.declared.observers, [each.heading for each in draft.columns])}
        draft.values = [each for each in draft.columns if key(each.heading) in named]
        draft.keys = [each for each in draft.keys if each not in draft.values]
        draft.pattern = "{observer}"
    if not draft.pattern:
        if role := stepping(draft.values):
            draft.pattern = "{" + role + "}"
        elif len(draft.values) > 1 and says_observers(draft.values):
            draft.lines.pop("observer", None)
    if not draft.has("observer") and "observer" not in outside:
        _find_observer(draft)
        if not (draft.has("observer") or draft.pattern or headed_alike or draft.values[0].hint):
            draft.pattern = "{observer}"  # one observer's column, in a session that nobody checked
    if not draft.pattern and len(draft.values) > 1:
        one_row_each = not draft.has("unit") and len(draft.groups()) == len(draft.table)
        draft.pattern = "{unit}" if draft.task.trials and one_row_each else "{variable}"  # the steps of a task
        if draft.pattern == "{variable}":
            draft.lines.pop("variable", None)
    _name_rows(draft, outside)
    heads_itself = draft.values[0].hint is None and not draft.values[0].heading.startswith("Column ")
    if not draft.pattern and heads_itself and not draft.has("variable") and "variable" not in outside:
        draft.pattern = "{variable}"


def _find_observer(draft: Draft) -> None:
    """The observers head the columns, or a column names them."""
    able, in_headings = observer_candidates(draft), not draft.pattern and len(draft.values) > 1
    headings = [each.heading for each in draft.values]
    if in_headings and (crossed := crossing(draft)):
        draft.pattern = crossed.pattern
        return
    within = apart_within(draft.values) if in_headings else None
    able = [each for each in able if not in_headings or not each[0].is_numeric]
    says = able and hinted_by_values(able[0][0].labels) == "observer"
    now_and_then = all(draft.values[0].observed) and any(
        each.is_numeric and not all(each.observed) for each in draft.values
    )
    if in_headings and (
        says_observers(draft.values) or now_and_then or not able or (not says and (within or 0) < CLOSER * able[0][1])
    ):
        draft.pattern = "{observer}"
        if hinted_by_values(headings) == "variable" and draft.declared.doubts(ROLES):
            raise Refusal(
                f"The columns {listed(headings, 4)} look like behaviors, and nothing else names a second observer. "
                "Give the other observer's sheet too.",
                remedies=[Remedy("Each of these columns is an observer.", {"columns": "{observer}"})],
                kind=ROLES,
            )
    elif able:
        rivals = [each for each in able[1:] if not each[0].is_numeric]
        nearest = min([far for _, far in rivals] + ([within or 0.0] if in_headings else []), default=None)
        if not says and nearest is not None and able[0][1] >= CLOSER * nearest and draft.declared.doubts(ROLES):
            remedies = [
                column_remedy(f"The observers are {listed(sorted(c.labels), 3)}.", "observer", c) for c, _ in able
            ]
            if in_headings:
                first = (within or 0) <= able[0][1]
                by_headings = Remedy(f"The observers are {listed(headings, 3)}.", {"columns": "{observer}"})
                remedies.insert(0 if first else len(remedies), by_headings)
            raise Refusal("Who are the observers?", remedies=remedies, kind=ROLES)
        draft.give("observer", able[0][0])


def _name_rows(draft: Draft, outside: set[str]) -> None:
    """Of the columns that tell rows apart, the last names the intervals, and the others what they belong to."""

    def known(*roles: str) -> bool:
        return any(draft.has(role) or role in outside for role in roles)

    needed: list[ColumnCells] = []
    for each in sorted(draft.keys, key=lambda each: hinted_by_values(each.labels) is None):
        if hinted_by_values(each.labels) == "phase" and not known("phase", "condition"):
            draft.give("phase", each)
        elif len(draft.groups(*needed, each)) > len(draft.groups(*needed)) or len(draft.table) == 1:
            needed.append(each)
    needed.sort(key=draft.columns.index)
    proposed = "variable" in draft.roles and "variable" not in draft.given
    tried_once = len(draft.groups(without="variable")) < len(draft.groups()) == len(draft.table)
    if proposed and tried_once and not (known("unit") or draft.task.totals or draft.task.many):
        draft.roles["unit"] = draft.roles.pop("variable")  # a list of targets, each a trial
    counters = [each for each in needed if each.is_numeric or all(re.search(r"\d", label) for label in each.labels)]
    last = next(reversed(counters or needed), None)
    if last and "unit" not in draft.roles and "unit" not in draft.given and not draft.declared.no_id:
        if not draft.has("unit"):
            draft.give(_role_of_rows(draft, last, known, last in counters), last)
        elif last in counters and (known("observation", "date") or not draft.task.many):  # the minutes of a grid
            draft.give("unit", last)
    for each in (each for each in needed if each in draft.keys):
        roles = ("observation", "client") if each.is_numeric or each in counters else ("variable", "client", "phase")
        draft.give(next((role for role in roles if not known(role)), roles[-1]), each)


def _role_of_rows(draft: Draft, column: ColumnCells, known: Callable[..., bool], numbered: bool) -> str:
    """What the rows are, where their heading does not say. Totals of clients or sessions are never added up."""
    in_sessions = known("observation", "date")
    if hinted_by_values(column.labels) == "variable" and not draft.has("variable"):
        return "variable"
    if not draft.task.totals:
        return "unit"
    if in_sessions and _numbers_intervals(column):
        return "unit"
    if in_sessions and not numbered and not draft.has("variable"):
        return "variable"
    if draft.task.many and not in_sessions:
        return "observation"
    if draft.declared.doubts(ROLES):
        says = {"client": "clients"} if draft.task.many and not known("client") else {}
        says |= {"unit": "intervals or episodes of one session: add them up"}
        says |= {} if draft.has("observation") else {"observation": "sessions"}
        says |= {} if numbered or draft.has("variable") else {"variable": "behaviors"}
        remedies = [column_remedy(f"The rows are {what}.", role, column) for role, what in says.items()]
        why = f"Totals would be added over the rows of {quoted(column.heading)}. What is each row?"
        raise Refusal(why, remedies=remedies, kind=ROLES)
    return "unit"


def _numbers_intervals(column: ColumnCells) -> bool:
    """As 1, 2, 3 do, or '0-10 s' and 'Trial 1'. 'C01' and a record number such as 4071 may be a client's."""
    if all(label.isdecimal() for label in column.labels):
        return min(map(int, column.labels), default=0) <= 60
    numbered = [label for label in column.labels if re.search(r"\d", label)]
    return bool(numbered) and all(not label[0].isalpha() or hinted_role(label) == "unit" for label in numbered)


def check_not_events(draft: Draft) -> None:
    """Numbers that nearly all differ, in rows that nothing tells apart, are more likely times than values."""
    numeric = [each for each in draft.values if each.is_numeric and 5 * len(each.labels) > 3 * len(each.cells)]
    named = [each for each in draft.keys if not each.is_numeric]
    if draft.has("unit") or draft.declared.no_id or draft.given & {"value"} or not draft.declared.doubts(ROLES):
        return
    doubled = (named or draft.roles) and len(draft.groups(*draft.keys)) < len(draft.table)
    if numeric and doubled and len(draft.values) < 3 and not says_observers(draft.values):
        times = dict(zip(("time", "stop"), (each.heading for each in draft.values), strict=False))
        where = " and ".join(f"its {role} in {quoted(name)}" for role, name in times.items())
        remedies = [
            Remedy(f"Each row is an event, with {where}.", {"column": times}),
            Remedy("Each row is an interval or trial.", {"no_id": True}),
        ]
        raise Refusal("No column numbers the rows. Are they events with their times?", remedies=remedies, kind=ROLES)
