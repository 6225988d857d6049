"""From a source to tidy tables of sessions: the proposer fills in what the user did not say, and applies it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from coincide.data.tidy import TABLE, Tidy
from coincide.messages import Refusal, listed
from coincide.reading.apply import assemble, fitting, rated_columns
from coincide.reading.body import Body
from coincide.reading.headers import lay_out
from coincide.reading.hints import hinted_summary
from coincide.reading.labels import Wanted
from coincide.reading.propose import with_headings_found
from coincide.reading.reading import PLAIN, Reading, Skipped, TableRows
from coincide.reading.selection import rows_where
from coincide.reading.sessions import events, values
from coincide.reading.sessions.draft import Draft, Task, line_roles
from coincide.reading.sessions.headings import stepping
from coincide.reading.sessions.opening import NO_OBSERVATIONS, SessionTable, SetAside, open_tables
from coincide.reading.sessions.places import Places
from coincide.reading.sessions.programs import hint_export, propose_for_exports
from coincide.reading.sessions.rows import check_upper_headings, header_rows, heads_observations, with_titles
from coincide.reading.sessions.stacked import with_session_titles
from coincide.reading.summaries import MOST_CELLS, SummaryRows
from coincide.sources.columns import Column, NumberColumn
from coincide.sources.files import Source
from coincide.sources.importers import PROGRAMS
from coincide.sources.spelling import key

STUDY_COLUMNS = (
    "A table has a row per interval, trial or session and a column per observer or behavior. A log has the columns "
    "observer, behavior, time and perhaps stop."
)
BLANK = "a blank template: it holds no values"
TITLES = "A row that holds only a title was taken to head the rows below it."
MISFIT = "its name does not fit the pattern of the others"


class Batch(NamedTuple):
    """Tables that have the same headings, the Reading that fits them, and their tidy table."""

    tables: list[SessionTable]
    reading: Reading
    tidy: Tidy


@dataclass(frozen=True, eq=False)
class SessionsRead:
    """All that was read, and the files and sheets that were not."""

    batches: list[Batch]
    aside: list[SetAside]

    @property
    def reading(self) -> Reading:
        """What the batches' Readings have in common. The rest is proposed again when it is used."""
        first, *others = (batch.reading.to_dict() for batch in self.batches)
        common = {name: value for name, value in first.items() if all(each.get(name) == value for each in others)}
        return PLAIN.given(common)


def read_sessions(source: Source, declared: Reading, task: Task) -> SessionsRead:
    """Read every table. One that the user did not name is listed and passed over if it holds no observations."""
    tables, aside = open_tables(source, declared.sheet)
    drafts = _drafts(list(_laid_out(_fitting(tables, declared, aside), declared, aside)), declared, task, aside)
    if not drafts:
        found = "; ".join(f"'{each.file}' is {each.reason}" for each in aside[:5])
        raise Refusal(f"No file holds observations: {found}. {STUDY_COLUMNS} Exports from {PROGRAMS} are read too.")
    drafts = _of_one_kind(drafts, aside)
    plain = {table: draft for table, draft in drafts.items() if not table.program}
    exports = {table: draft for table, draft in drafts.items() if table.program}
    outer = _finish(plain, declared, task) if plain else {}
    outer |= propose_for_exports(exports, declared, task) if exports else {}
    members: dict[Draft, list[SessionTable]] = {}
    for table, draft in drafts.items():
        members.setdefault(draft, []).append(table)
    batches = []
    for draft, own in members.items():
        reading = draft.declared.given(draft.options()).given(outer[draft])
        if kept := _fitting(own, reading, aside):
            batches.append(_batch(kept, reading))
    return SessionsRead(batches, aside)


def _fitting(tables: Sequence[SessionTable], reading: Reading, aside: list[SetAside]) -> list[SessionTable]:
    kept = set(fitting([table.body.grid for table in tables], reading)) if tables else set()
    aside += [SetAside(table.name, MISFIT) for table in tables if table.body.grid not in kept]
    return [table for table in tables if table.body.grid in kept]


def _laid_out(tables: Sequence[SessionTable], declared: Reading, aside: list[SetAside]) -> Iterator[SessionTable]:
    for table in tables:
        grid = table.body.grid
        try:
            if not table.program:
                body, rows = lay_out(grid, replace(declared, header_rows=header_rows(grid, declared)))
                check_upper_headings(body)
                titled = with_titles(with_session_titles(body), declared)
                table = replace(table, body=titled, skipped=rows.skipped, notes=() if titled is body else [TITLES])
            body = rows_where(table.body, declared, alone=len(tables) == 1)
        except Refusal as refusal:
            if table.optional and (refusal.kind == "option" or not heads_observations(grid)):
                aside.append(SetAside(table.name, NO_OBSERVATIONS))
                continue
            where = f"In {table.name}: " if len(tables) > 1 and table.name not in refusal.message else ""
            raise Refusal(where + refusal.message, refusal.places, refusal.remedies, kind=refusal.kind) from None
        if len(table.body) and not len(body):
            aside.append(SetAside(table.name, "without a row that meets the conditions"))
        else:
            yield replace(table, body=body)


def _drafts(
    tables: Sequence[SessionTable], declared: Reading, task: Task, aside: list[SetAside]
) -> dict[SessionTable, Draft]:
    """Tables with the same headings and lines above them share a draft, and so are judged together."""
    alike: dict[object, list[SessionTable]] = {}
    for table in tables:
        form = bool(table.program), *map(key, table.body.headings), *line_roles(table.body).items(), not len(table.body)
        alike.setdefault(form, []).append(table)
    found: dict[SessionTable, Draft] = {}
    for own in alike.values():
        optional = all(table.optional for table in own)
        try:
            draft = _hinted(own, declared, task)
        except Refusal as refusal:
            meant = refusal.kind != "option" and heads_observations(own[0].body.grid)
            if not optional or meant or len(alike) == 1:
                raise
            reason = "without a column that was named" if refusal.kind == "option" else NO_OBSERVATIONS
            aside += [SetAside(table.name, reason) for table in own]
            continue
        if not _holds_observations(draft, sure=not optional or 2 * len(own) > len(tables) > 1):
            if not optional:
                has = f"{own[0].name or 'This table'} has the columns {listed(own[0].body.headings, 20)}"
                raise Refusal(f"{has}, and no values or times among them. {STUDY_COLUMNS}", kind="layout")
            aside += [SetAside(table.name, NO_OBSERVATIONS) for table in own]
            continue
        if optional and len(alike) > 1 and _is_summary(draft):
            aside += [SetAside(table.name, "a summary of agreement") for table in own]
            continue
        blank = [table for table in own if declared.blank is None and _is_blank(table.body, draft)]
        aside += [SetAside(table.name, BLANK) for table in blank]
        found |= {table: draft for table in own if table not in blank}
    return {table: found[table] for table in tables if table in found}


def _hinted(tables: Sequence[SessionTable], declared: Reading, task: Task) -> Draft:
    draft = Draft([table.body for table in tables], with_headings_found(declared, tables[0].body), task)
    if tables[0].program:
        hint_export(draft)
    elif events.is_log(draft):
        events.hint_log(draft)
    else:
        values.hint_sheet(draft)
    return draft


def _holds_observations(draft: Draft, *, sure: bool) -> bool:
    """Among the files of a folder, a list of names and ages is no data sheet: something must number its rows."""
    if draft.is_log or draft.pattern or not draft.values:
        return draft.is_log or bool(draft.pattern)
    numbered = any(map(draft.has, ("unit", "observation", "date"))) or any(each.counts_up for each in draft.keys)
    return sure or numbered or bool(stepping(draft.values))


def _is_summary(draft: Draft) -> bool:
    kinds = {hinted_summary(each.heading) for each in draft.values}
    return bool(kinds) and kinds <= {"agreement", "share"} and not draft.has("unit") and not draft.has("observer")


def _is_blank(body: Body, draft: Draft) -> bool:
    return not draft.is_log and all(body.is_empty(draft.columns.index(each)) for each in draft.values)


def _of_one_kind(drafts: dict[SessionTable, Draft], aside: list[SetAside]) -> dict[SessionTable, Draft]:
    """Among a folder's exports, or its many logs or data sheets, a few of the other kind are settings or summaries."""
    sheets, logs = ([table for table, draft in drafts.items() if draft.is_log == kind] for kind in (False, True))
    if not sheets or not logs:
        return drafts
    has_exports = any(table.program for table in logs)
    odd = sheets if has_exports or len(sheets) < len(logs) else logs
    if all(table.optional for table in odd) and (has_exports or 4 * len(odd) <= len(drafts)):
        aside += [
            SetAside(table.name, "a table among logs" if odd is sheets else "a log among tables") for table in odd
        ]
        return {table: draft for table, draft in drafts.items() if table not in odd}
    raise Refusal(
        f"'{logs[0].name}' is a log of events, and '{sheets[0].name}' is a table of intervals or trials. "
        "Give files of one kind.",
        kind="layout",
    )


def _finish(drafts: Mapping[SessionTable, Draft], declared: Reading, task: Task) -> dict[Draft, dict[str, Any]]:
    """Give the names their meaning, then the remaining columns their roles."""
    in_lines = {table.body.lines.get(draft.lines.get("observer", "")) for table, draft in drafts.items()}
    for draft in drafts.values():  # a line that names one person throughout, or a column's, tells no observers apart
        is_heading = any(each.heading in in_lines for each in draft.values)
        if is_heading or (len(in_lines) == 1 and len(draft.values) > 1):
            draft.lines.pop("observer", None)
    places = Places(drafts, declared, task)
    meaning = places.propose()
    outside = set(meaning.roles.values()) if meaning else set()
    each_draft = list(dict.fromkeys(drafts.values()))
    alike = len(drafts) > 1 and len(each_draft) == 1 and len(each_draft[0].values) == 1  # that heading is no observer
    for draft in each_draft:
        for role in outside:  # only some of the tables state it
            draft.lines.pop(role, None)
            draft.roles.pop(role, None)
        if draft.is_log:
            events.finish_log(draft, outside)
        else:
            values.check_not_events(draft)
            values.finish_sheet(draft, outside, headed_alike=alike)
    headings = [key(draft.values[0].heading) for draft in each_draft if len(draft.values) == 1]
    if len(set(headings)) == len(headings) == len(each_draft) > 1 and not declared.columns:
        observers = (meaning.values("observer") if meaning else []) or places.stated("observer")
        if len(set(zip(observers, places.drafts, strict=False))) == len(set(observers)):  # each is headed by its owner
            for draft in each_draft:
                draft.pattern = None if draft.pattern == "{variable}" else draft.pattern
    return dict.fromkeys(each_draft, places.options(meaning) if meaning else {})


def _batch(tables: list[SessionTable], reading: Reading) -> Batch:
    """Blanks, and the choice among observers, are judged session by session, so they are left for later."""
    accounts = tuple(TableRows(table.name, table.body.header_rows, table.skipped) for table in tables)
    reading = replace(reading, tables=accounts)
    if "time" not in reading.roles() and ("observer" not in reading.column or "summary" not in reading.accept):
        tables = [_without_summaries(table, reading) for table in tables]
    chosen = reading.observers if reading.columns == "{observer}" and "value" not in reading.column else ()
    tidy = assemble(
        [_with_a_row(table.body) for table in tables], replace(reading, blank=None, observers=chosen, exact=True)
    )
    if TABLE not in tidy:
        tidy = tidy.with_role(TABLE, Column.constant(tables[0].name, len(tidy.marks)))
    return Batch(tables, reading, tidy)


def _without_summaries(table: SessionTable, reading: Reading) -> SessionTable:
    body = table.body
    rated = rated_columns(body, reading)[0]
    roles = next(filter(reading.column.get, ("unit", "observation", "date", "observer", "variable")), "")
    naming = [body.find(name, "column") for name in reading.column.get(roles, ())][::-1]
    if naming and reading.exclude:
        excluded = set(map(key, reading.exclude))
        body = body.take(np.flatnonzero([key(name) not in excluded for name in body.columns[naming[0]].texts()]))
    if not rated or not 2 < len(body) <= MOST_CELLS / len(rated):
        return table
    if naming and all(name[-1:].isdigit() for name in body.columns[naming[0]].texts()):
        return table  # among many sheets, some numbered row will equal the sum of those above it by chance
    others = [i for i in range(min(len(body.columns), 4)) if i not in (*naming, *rated)]
    found: list[Skipped] = [
        each for each in SummaryRows(body, naming, others, rated, reading, Wanted()).find() if each.rows
    ]
    body = table.body.without(row for each in found for row in each.rows)
    return replace(table, body=body, skipped=(*table.skipped, *found))


def _with_a_row(body: Body) -> Body:
    """A log with only a header gets an empty row, which says that its observer watched."""
    if len(body):
        return body
    return replace(body, columns=[Column.of([None]) for _ in body.columns], rows=NumberColumn(np.zeros(1, np.int64)))
