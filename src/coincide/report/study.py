"""The document of `study`: the table for a paper, the checklist, and observers over time."""

from collections.abc import Iterator
from itertools import groupby

import polars as pl

from coincide.behavior.drift import LEAST_CHECKS, Trend
from coincide.behavior.study import Group, Study
from coincide.messages import counted
from coincide.report import study_charts, wording
from coincide.report.document import Block, Bullets, Cell, Document, Facts, Paragraph, Table, shown
from coincide.report.extent import Extent
from coincide.report.ioa_wording import Voice, sections, skipped_files

MOST_IN_PROSE = 24  # groups; past this the paragraph points to the table
_LIMITS = (
    "A mean can hide single sessions with low agreement, and sessions with a second observer may be scored more "
    "carefully than the rest.",
    "Agreement belongs to a pair. A fall may come from either observer, a harder client, a rarer behavior or a "
    "definition that no longer fits.",
)


def study_document(study: Study, *, report: bool) -> Document:
    """A report adds the charts, the result of every checked observation, the limits and the paragraph."""
    voice, extent = Voice(study), Extent.of(study.options, report=report)
    parts = {
        "What was read": [Facts(list(_read(study)))],
        "Agreement by phase": [_groups(study, extent), *(study_charts.phases(study) if report else ())],
        "Checklist": _checklist(study, extent),
        "Observers over time": [*_observers(study, extent), *(study_charts.observers(study) if report else ())],
        "Undefined results": _undefined(study, extent),
        "Files without a partner": _unpaired(study, extent),
        "Other files": skipped_files(study, extent),
        "Each checked observation": _observations(study, extent) if report or extent.full else (),
        "Conventions": [Bullets(study.conventions)],
        "Notes": [Bullets(study.notes)] if study.notes else (),
    }
    limits = [voice.limits(*_LIMITS)] if report else []
    title = f"{voice.name} across the study"
    return Document(title, sections(parts) + limits, voice.digits, paragraph=_paragraph(study) * report)


def _share(part: int, whole: int) -> str:
    """Just under a checklist's 20% is not rounded up to it."""
    share = 100 * part / whole
    return shown(share, 2 if 19.5 <= share < 20 else 0) + "%"


def _read(study: Study) -> Iterator[tuple[str, Cell]]:
    yield "Source", f"{counted(study.n_files, 'file')} ({', '.join(study.formats)})"
    for column in ("client", "behavior", "phase"):
        if names := study.observations[column].drop_nulls().unique(maintain_order=True).to_list():
            yield f"{column.capitalize()}s", Extent.of(study.options, report=False).names(names)
    share = _share(study.n_checked, study.n_observations)
    yield "Observations", f"{study.n_observations:,}, of which {study.n_checked:,} ({share}) had a second observer"


def _stated(study: Study, *columns: str) -> list[str]:
    return [column for column in columns if study.observations[column].count()]


def _groups(study: Study, extent: Extent) -> Table:
    voice, names = Voice(study), _stated(study, "client", "behavior", "phase") or ["phase"]
    undefined = any(group.n_undefined for group in study.groups)

    def row(group: Group) -> list[Cell]:
        span = None if group.mean is None else f"{shown(group.min, voice.digits)} to {shown(group.max, voice.digits)}"
        return [
            *(getattr(group, name) or "all" for name in names),
            f"{group.n_checked} of {group.n_observations} ({_share(group.n_checked, group.n_observations)})",
            "n/a" if group.mean is None else group.mean,
            span,
            *[group.n_undefined] * undefined,
        ]

    header = [*map(str.capitalize, names), "Second observer", "Mean" + voice.unit, "Range", *["Undefined"] * undefined]
    kept = study.groups[: 5 * extent.rows]
    caption = voice.name + (voice.settings and f", with {voice.settings}")
    return Table(caption, header, list(map(row, kept)), note=extent.cut(len(kept), len(study.groups), "rows"))


def _checklist(study: Study, extent: Extent) -> Iterator[Block]:
    if not study.checklist:
        return
    checks = sorted(study.checklist, key=lambda check: check.met)[: extent.rows]
    unmet = sum(not check.met for check in study.checklist)
    rows = [
        [
            ", ".join(filter(None, [each.client, each.behavior])) or "all",
            each.requirement,
            "met" if each.met else "not met",
            each.detail,
        ]
        for each in checks
    ]
    caption = f"{len(study.checklist) - unmet:,} met, {unmet:,} not met"
    note = extent.cut(len(rows), len(study.checklist), "checks")
    yield Table(caption, ["For", "Requirement", "Outcome", "Figures"], rows, marked=frozenset(range(unmet)), note=note)
    source = (
        " Those on coverage follow the What Works Clearinghouse single-case standards; "
        "confirm them against the current handbook."
    )
    yield Paragraph(
        "You selected these checks. They are no verdict on the data." + source * study.options.checklist, "quiet"
    )


def _observers(study: Study, extent: Extent) -> Iterator[Block]:
    if not study.observers:
        return
    voice, flagged = Voice(study), [trend for trend in study.observers if trend.review]
    yield from (Paragraph(_prompt(trend, voice), "notice") for trend in flagged[: extent.rows])
    if not any(trend.start is not None for trend in study.observers):
        yield Paragraph(
            f"A trend needs {LEAST_CHECKS} checks of an observer, at three or more times. Nobody has them yet."
        )
    elif not flagged:
        yield Paragraph(
            "Nobody's agreement shows a clear fall. A small fall, or one over few checks, can go unnoticed."
        )
    misses = any(trend.missed is not None for trend in study.observers)
    header = ["Observer", "Checks", *(name + voice.unit for name in ("Mean", "Trend from", "Trend to"))]
    kept = study.observers[: 2 * extent.rows]
    rows: list[list[Cell]] = [
        [each.observer, each.n_checks, each.mean, each.start, each.end, *[each.missed, each.extra] * misses]
        for each in kept
    ]
    note = "Missed is what only the partner recorded, and extra what only this observer did, of all that either did."
    yield Table(
        "Each observer's agreement with their partners",
        header + ["Missed (%)", "Extra (%)"] * misses,
        rows,
        marked=frozenset(range(len(flagged))),
        note=wording.joined(note * misses, extent.cut(len(kept), len(study.observers), "observers")),
    )


def _prompt(trend: Trend, voice: Voice) -> str:
    partner = f" All were with {trend.shared_with[0]}, so the change may lie with either." if trend.shared_with else ""
    return (
        f"Worth a review: agreement in {trend.observer}'s {trend.n_checks} checks fell from about "
        f"{voice.value(trend.start)} to {voice.value(trend.end)}.{partner} Going over the definitions and a session "
        "together may show why. This says nothing about anyone's competence."
    )


def _undefined(study: Study, extent: Extent) -> Iterator[Block]:
    found = study.observations.drop_nulls("undefined")
    if len(found):
        names = [*_stated(study, "client", "behavior", "phase"), "observation"]
        rows = found.head(extent.rows).select(*names, "undefined").rows()
        yield Table(
            "", [*map(str.capitalize, names), "Reason"], rows, note=extent.cut(len(rows), len(found), "results")
        )


def _unpaired(study: Study, extent: Extent) -> Iterator[Block]:
    if kept := study.unpaired[: extent.rows]:
        yield Paragraph("These count as observations with one observer. If one should have a partner, check its name.")
        yield Table("", ["File"], [[name] for name in kept], note=extent.cut(len(kept), len(study.unpaired), "files"))


def _observations(study: Study, extent: Extent) -> Iterator[Block]:
    found = study.observations.drop_nulls("second").with_columns(pl.col("date").cast(pl.String))
    if len(found):
        names = _stated(study, "client", "behavior", "phase", "observation", "date")
        header = [*map(str.capitalize, names), "Observers", "Result" + Voice(study).unit]
        kept = found.head(extent.rows_of(len(header))).select(
            *names, pl.format("{}, {}", "first", "second"), "estimate"
        )
        rows = [[*row[:-1], "n/a" if row[-1] is None else row[-1]] for row in kept.rows()]
        yield Table("", header, rows, note=extent.cut(len(rows), len(found), "results"))


def _paragraph(study: Study) -> str:
    voice = Voice(study)
    sentences = [
        voice.definition(),
        f"Overall, a second observer scored {study.n_checked:,} of {counted(study.n_observations, 'session')} "
        f"({_share(study.n_checked, study.n_observations)}). Means are unweighted across sessions.",
    ]
    if len(study.groups) > MOST_IN_PROSE:
        return wording.joined(*sentences, "The table gives the mean and range for each client, behavior and phase.")
    for series, groups in groupby(
        study.groups, lambda group: " in ".join(filter(None, [group.behavior, group.client]))
    ):
        for place, group in enumerate(groups):
            sentence = _sentence(group, voice)
            sentences.append(
                f"For {series}, {sentence}" if series and not place else sentence[0].upper() + sentence[1:]
            )
    return wording.joined(*sentences)


def _sentence(group: Group, voice: Voice) -> str:
    sessions = f"{group.phase} sessions" if group.phase else "sessions"
    if not group.n_checked:
        return f"no {sessions} had a second observer."
    scored = f"a second observer scored {_share(group.n_checked, group.n_observations)} of {sessions}"
    if group.mean is None:
        return f"{scored}; agreement was undefined."
    span = f" (range, {voice.value(group.min)} to {voice.value(group.max)})" * (group.min != group.max)
    left_out = f", leaving out {counted(group.n_undefined, 'undefined result')}" * bool(group.n_undefined)
    noun = "agreement" if voice.result.percentage else "kappa"
    return f"{scored}; mean {noun} was {voice.value(group.mean)}{span}{left_out}."
