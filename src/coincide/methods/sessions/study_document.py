"""The document of `study`: the table for a paper, the checklist, and observers over time."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from coincide.arrays import Flags
from coincide.messages import counted
from coincide.methods.sessions import study_charts
from coincide.methods.sessions.frames import as_dicts
from coincide.methods.sessions.observers_document import over_time
from coincide.methods.sessions.study import Group, NeverRecorded, Study
from coincide.methods.sessions.wording import (
    FIRST_RECORDS,
    Voice,
    how_read,
    in_prose,
    pairing_table,
    skipped_files,
)
from coincide.report import wording
from coincide.report.document import Block, Bullets, Cell, Document, Facts, Paragraph, Table, sections, shown
from coincide.report.extent import Extent

MOST_IN_PROSE = 24  # groups; past this the paragraph points to the table
_LIMITS = (
    "A mean can hide single sessions with low agreement, and sessions with a second observer may be scored more "
    "carefully than the rest.",
    "Agreement belongs to a pair. A fall may come from either observer, a harder client, a rarer behavior or a "
    "definition that no longer fits.",
)
_OUTCOMES = {False: "not met", None: "cannot be judged", True: "met"}  # in the order in which they are listed
_ALL_CHECKED = (
    "Every session in these data had a second observer. If there were other sessions, the true share is lower."
)


def study_document(study: Study, *, report: bool) -> Document:
    """A report adds the charts, the result of every checked session, the limits and the paragraph."""
    voice, extent = Voice.of_study(study), Extent.of(study.options, report=report)
    listed_whole = (report or extent.full) and len(study.pairing) > FIRST_RECORDS
    parts = {
        "What was read": [Facts(list(_read(study))), *how_read(study, extent)],
        "Agreement by phase": [*_groups(study, voice, extent), *(study_charts.phases(study) if report else ())],
        "Never recorded": _never_recorded(study, extent),
        "Checklist": _checklist(study, extent),
        "Observers over time": [*over_time(study, voice, extent), *(study_charts.observers(study) if report else ())],
        "Undefined results": _undefined(study, extent),
        "Files without a partner": _unpaired(study, extent),
        "Pairing": pairing_table(study, extent, extent.rows_of(6)) if listed_whole else (),
        "Other files": skipped_files(study, extent),
        "Each session with a second observer": _sessions(study, voice, extent) if report or extent.full else (),
        "Conventions": [Bullets(study.conventions)],
        "Notes": [Bullets(study.notes)] if study.notes else (),
    }
    limits = [voice.limits(*_LIMITS)] if report else []
    paragraph = _paragraph(study, voice) if report else ""
    return Document(f"{voice.name} across the study", sections(parts) + limits, voice.digits, paragraph=paragraph)


def _share(part: int, whole: int) -> str:
    """Just under a checklist's 20% is not rounded up to it."""
    share = 100 * part / whole
    return shown(share, 2 if 19.5 <= share < 20 else 0) + "%"


def _read(study: Study) -> Iterator[tuple[str, Cell]]:
    yield "Source", f"{counted(study.n_files, 'file')} ({', '.join(study.formats)})"
    for column in ("client", "behavior", "phase"):
        if names := getattr(study.results.roster, column).distinct():
            yield f"{column.capitalize()}s", Extent.of(study.options, report=False).names(names)
    share = _share(study.n_checked, study.n_observations)
    yield "Sessions", f"{study.n_observations:,}, of which {study.n_checked:,} ({share}) had a second observer"


def _stated(study: Study) -> list[str]:
    roster = study.results.roster
    return [name for name in ("client", "behavior", "phase") if (getattr(roster, name).codes >= 0).any()]


def _recorded_groups(study: Study) -> list[Group]:
    never = {(each.client, each.behavior) for each in study.never_recorded}
    return [group for group in study.groups if (group.client, group.behavior) not in never]


def _groups(study: Study, voice: Voice, extent: Extent) -> Iterator[Block]:
    groups = _recorded_groups(study) or study.groups
    kept = groups[: 5 * extent.rows]
    columns: dict[str, list[Cell]] = {
        name.capitalize(): [getattr(group, name) or "all" for group in kept] for name in _stated(study) or ["phase"]
    }
    if voice.mixed:
        columns["Method"] = [group.coefficient for group in kept]
    columns["Second observer"] = [
        f"{group.n_checked} of {group.n_observations} ({_share(group.n_checked, group.n_observations)})"
        for group in kept
    ]
    columns["Mean" + voice.unit] = ["n/a" if group.mean is None else group.mean for group in kept]
    columns["Range"] = [
        None if group.mean is None else f"{shown(group.min, voice.digits)} to {shown(group.max, voice.digits)}"
        for group in kept
    ]
    if any(group.n_undefined for group in kept):
        columns["Undefined"] = [group.n_undefined for group in kept]
    rows = list(zip(*columns.values(), strict=True))
    yield Table(voice.caption, list(columns), rows, note=extent.cut(len(kept), len(groups), "rows"))
    if study.results.roster.checked.all():
        yield Paragraph(_ALL_CHECKED, "quiet")


def _never_recorded(study: Study, extent: Extent) -> Iterator[Block]:
    lines = [
        (f"{client}: " if client else "") + in_prose([each.behavior or "the behavior" for each in own], 2 * extent.rows)
        for client, own in groupby(study.never_recorded, lambda each: each.client)
    ]
    if lines:
        yield Paragraph(
            "No observer recorded these in any session. That shows nothing about agreement "
            "when they do occur, so they are left out of the means and trends."
        )
        yield Bullets(lines[: extent.rows])
    if cut := extent.cut(extent.rows, len(lines), "clients"):
        yield Paragraph(cut, "quiet")


def _checklist(study: Study, extent: Extent) -> Iterator[Block]:
    if not study.checklist:
        return
    checks = sorted(study.checklist, key=lambda check: list(_OUTCOMES).index(check.met))[: extent.rows]
    rows = [
        [
            ", ".join(filter(None, [each.client, each.behavior])) or "all",
            each.requirement,
            _OUTCOMES[each.met],
            each.detail,
        ]
        for each in checks
    ]
    tally = Counter(check.met for check in study.checklist)
    yield Table(
        ", ".join(f"{tally[met]:,} {_OUTCOMES[met]}" for met in (True, False, None) if met is not None or tally[met]),
        ["For", "Requirement", "Outcome", "Figures"],
        rows,
        marked=frozenset(place for place, check in enumerate(checks) if not check.met),
        note=extent.cut(len(rows), len(study.checklist), "checks"),
    )
    if study.options.checklist:
        scope = "This checklist covers" if study.options.minimum is None else "The items on a second observer cover"
        yield Paragraph(f"{scope} how often agreement was checked, not how high it was.")
    source = "Those on a second observer follow the What Works Clearinghouse single-case standards; "
    source = source + "confirm them against the current handbook." if study.options.checklist else ""
    yield Paragraph(wording.joined("You selected these checks. They are no verdict on the data.", source), "quiet")


def _listing(study: Study, cells: Flags, most: int) -> tuple[list[str], list[tuple[list[Cell], dict[str, Any]]]]:
    """The headings that name a session, and the first few of these cells, each with its names and its whole row."""
    names = {name: name.capitalize() for name in _stated(study)} | {"observation": "Session"}
    if not np.isnat(study.results.roster.date).all():
        names["date"] = "Date"
    rows = as_dicts(study.results.columns(np.flatnonzero(cells)[:most]))
    return list(names.values()), [([row[name] for name in names], row) for row in rows]


def _undefined(study: Study, extent: Extent) -> Iterator[Block]:
    cells = (study.results.undefined.codes >= 0) & ~study.results.never
    header, found = _listing(study, cells, extent.rows)
    if rows := [[*names, row["undefined"]] for names, row in found]:
        yield Table("", [*header, "Reason"], rows, note=extent.cut(len(rows), int(cells.sum()), "results"))


def _unpaired(study: Study, extent: Extent) -> Iterator[Block]:
    if kept := study.unpaired[: extent.rows]:
        yield Paragraph("These count as observations with one observer. If one should have a partner, check its name.")
        yield Table("", ["File"], [[name] for name in kept], note=extent.cut(len(kept), len(study.unpaired), "files"))


def _sessions(study: Study, voice: Voice, extent: Extent) -> Iterator[Block]:
    cells = study.results.roster.checked & ~study.results.never
    header, found = _listing(study, cells, extent.rows_of(7))
    rows = [
        [*names, f"{row['first']}, {row['second']}", "n/a" if row["estimate"] is None else row["estimate"]]
        for names, row in found
    ]
    if rows:
        note = extent.cut(len(rows), int(cells.sum()), "results")
        yield Table("", [*header, "Observers", "Result" + voice.unit], rows, note=note)


def _paragraph(study: Study, voice: Voice) -> str:
    sentences = [
        voice.definition(),
        f"Overall, a second observer scored {study.n_checked:,} of {counted(study.n_observations, 'session')} "
        f"({_share(study.n_checked, study.n_observations)}). Means are unweighted across sessions.",
    ]
    groups = _recorded_groups(study)
    if len(groups) > MOST_IN_PROSE:
        sentences.append("The table gives the mean and range for each client, behavior and phase.")
    else:
        for series, own in groupby(groups, _series):
            for place, group in enumerate(own):
                sentence = _sentence(group, voice)
                opening = series and not place
                sentences.append(f"For {series}, {sentence}" if opening else sentence[0].upper() + sentence[1:])
    if never := [_series(each) or "the behavior" for each in study.never_recorded]:
        sentences.append(f"No agreement is reported for {in_prose(never, 10)}, which no observer ever recorded.")
    return wording.joined(*sentences)


def _series(each: Group | NeverRecorded) -> str:
    return " in ".join(filter(None, [each.behavior, each.client]))


def _sentence(group: Group, voice: Voice) -> str:
    sessions = f"{group.phase} sessions" if group.phase else "sessions"
    if not group.n_checked:
        return f"no {sessions} had a second observer."
    scored = f"a second observer scored {_share(group.n_checked, group.n_observations)} of {sessions}"
    if group.mean is None:
        return f"{scored}; agreement was undefined."
    span = "" if group.min == group.max else f" (range, {voice.value(group.min)} to {voice.value(group.max)})"
    left_out = f", leaving out {counted(group.n_undefined, 'undefined result')}" if group.n_undefined else ""
    noun = "agreement" if voice.result.percentage else "kappa"
    return f"{scored}; mean {noun} was {voice.value(group.mean)}{span}{left_out}."
