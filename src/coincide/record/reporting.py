"""A record's document: that of its result, with its standing, plan and trail."""

from dataclasses import replace
from functools import partial
from typing import Any

from coincide import report
from coincide.api import COMMANDS
from coincide.data.codes import Naming
from coincide.messages import Note, Remedy, Text
from coincide.record import plan_sections, release_sections, trail_sections
from coincide.record.history import History
from coincide.record.name_search import codes_of
from coincide.record.reading_section import reading_blocks
from coincide.record.status_line import for_paper, status
from coincide.report.document import Document, Facts, Section, sections
from coincide.report.spelling import with_messages, with_remedies
from coincide.report.wording import NONE_EXCLUDED, joined
from coincide.results import Outcome
from coincide.sources.opened import Opened


def computed(record: History, *, pseudonymize: bool = False, full: bool | None = None) -> tuple[Outcome, Naming]:
    """The present result, from the stored data, and how it shows names. `full` takes the place of the plan's."""
    data, names = record.state.current(), _naming(record, pseudonymize)
    shown: dict[str, Any] = {"pseudonymize": pseudonymize} | ({} if full is None else {"full": full})
    source = Opened(data.source(*record.origin), codes=names if pseudonymize else None)
    return COMMANDS[record.plan.command].compute(source, replace(data.options(record.plan), **shown)), names


def _naming(record: History, pseudonymize: bool) -> Naming:
    return codes_of(record) if pseudonymize else Naming()


def describe(
    record: History, *, pseudonymize: bool = False, full: bool | None = None
) -> tuple[Document, Outcome | None]:
    """The whole report, and the result that it is about. There is none if today's method stops on the stored data."""
    if record.state.superseded and record.state.superseded.stop:
        names = _naming(record, pseudonymize)
        return _with_record(release_sections.as_recorded(record, names), record, names), None
    outcome, names = computed(record, pseudonymize=pseudonymize, full=full)
    return document(record, outcome, names, whole=True), outcome


def document(record: History, outcome: Outcome, names: Naming, whole: bool) -> Document:
    """The result as its command prints it, marked as planned; or else the `whole` report."""
    found = with_remedies(report.describe(outcome, report=whole), partial(_offered, whole=whole))
    found = replace(found, sections=[_with_source(each, record, names) for each in found.sections])
    if record.state.absent:
        found = with_messages(found, _of_the_data)
    if whole:
        return _with_record(found, record, names)
    absent = sections({_ABSENT: trail_sections.absent_units(record, names)})
    return replace(found, sections=[*found.sections, *absent], status=status(record))


def _with_record(found: Document, record: History, names: Naming) -> Document:
    """A result's report with the plan and the trail around it."""
    plan = record.plan
    opening = sections({"The question": plan_sections.question(plan, names)})
    closing = sections(
        {
            "The plan": plan_sections.plan_blocks(record, names),
            "How the source was read": reading_blocks(record, names),
            "Sessions added": trail_sections.additions(record, names),
            "Amendments before any result": trail_sections.changes(record, names, late=False),
            "Review gates": trail_sections.gates(record, names),
            "The record": trail_sections.provenance(record, names),
        }
    )
    beside_result = sections(
        {
            "Changes of method since the record was made": release_sections.changes(record, names),
            _ABSENT: trail_sections.absent_units(record, names),
            "The plan's threshold": plan_sections.threshold(plan, names),
            "Changes made after a result existed": trail_sections.changes(record, names, late=True),
            "Operational definitions": plan_sections.definitions(plan, names),
        }
    )
    at = _after_result(list(found.sections))
    parts = [*opening, *found.sections[:at], *beside_result, *found.sections[at:], *closing]
    paragraph = joined(found.paragraph, for_paper(record), trail_sections.absent_for_paper(record, names))
    return replace(found, sections=parts, status=status(record), paragraph=paragraph)


_ABSENT = "Planned, but not in the data"


def _offered(remedy: Remedy, *, whole: bool) -> bool:
    """The plan has fixed the options, so no other is suggested. A report can still be asked for in full."""
    return whole and set(remedy) == {"full"}


def _of_the_data(text: str) -> str:
    """A result knows only the units in its data, so it cannot say that none at all was excluded."""
    if isinstance(text, Text):
        return Text(*(_of_the_data(part) if isinstance(part, str) else part for part in text.parts))
    none_excluded = isinstance(text, Note) and text.kind == NONE_EXCLUDED
    return "Only what never reached the data was excluded." if none_excluded else text


def _with_source(section: Section, record: History, names: Naming) -> Section:
    """The files of ioa and study are stored as one table, which is not their source."""
    run = record.state.run
    if run is None or run.data.layout != "behavior":
        return section
    source = {"Source": trail_sections.files_of(record.state.files, names)}
    blocks = [
        Facts([(name, source.get(name, value)) for name, value in each.items]) if isinstance(each, Facts) else each
        for each in section.blocks
    ]
    return replace(section, blocks=blocks)


def _after_result(parts: list[Section]) -> int:
    """The place just past the result and the notes on it."""
    telling = [i for i, section in enumerate(parts[:5], 1) if "result" in section.title.lower()]
    return max(telling, default=min(2, len(parts)))


def render(record: History, ending: str, *, pseudonymize: bool = False) -> bytes:
    """The content of a report file: html, xlsx or md."""
    whole, outcome = describe(record, pseudonymize=pseudonymize)
    return report.render(whole, ending, outcome)
