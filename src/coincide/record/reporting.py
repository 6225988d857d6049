"""A record's document: that of its result, with its standing, plan and trail."""

from dataclasses import replace

from coincide import report
from coincide.record import plan_sections, trail_sections
from coincide.record.disguise import Codes, Names, without_subjects
from coincide.record.record import Record
from coincide.report.document import Document, Paragraph, Section
from coincide.report.outline import sections
from coincide.results import Outcome


def status(record: Record) -> str:
    """One line: planned, changed or not, and signed or a draft."""
    changed, waiting = trail_sections.afterthoughts(record), record.state.open_gates
    planned = "Planned in advance" + f", with {_and(changed)} after a result existed" * bool(changed)
    if waiting:
        return f"Draft, not for publication or decisions. {planned}. Still to sign: {', '.join(waiting)}."
    return f"Signed. {planned}."


def _and(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def summary(record: Record, outcome: Outcome) -> Document:
    """The result as its command prints it, marked as planned."""
    return replace(report.describe(outcome), status=status(record))


def describe(record: Record, *, pseudonymize: bool = False) -> tuple[Document, Outcome]:
    """The whole report, and the result that it is about."""
    plan, data = record.plan, record.state.current()
    outcome = without_subjects(data).compute(plan, pseudonymize=True) if pseudonymize else record.outcome()
    names = Codes(record) if pseudonymize else Names()
    document = report.describe(outcome, report=True)
    opening = sections({"The question": plan_sections.question(plan, names)})
    closing = sections(
        {
            "The plan": plan_sections.plan_blocks(record, names),
            "Amendments before any result": trail_sections.changes(record, names, late=False),
            "Review gates": trail_sections.gates(record, names),
            "The record": [*trail_sections.provenance(record, names), *[Paragraph(_CODED, "quiet")] * pseudonymize],
        }
    )
    beside_result = sections(
        {
            "The plan's threshold": plan_sections.threshold(plan, names),
            "Changes made after a result existed": trail_sections.changes(record, names, late=True),
            "Operational definitions": plan_sections.definitions(plan, names),
        }
    )
    at = _after_result(list(document.sections))
    parts = [*opening, *document.sections[:at], *beside_result, *document.sections[at:], *closing]
    paragraph = f"{document.paragraph} {_for_paper(record)}".strip()
    return replace(document, sections=parts, status=status(record), paragraph=paragraph), outcome


_CODED = (
    "Names that stand in the data are replaced by codes, and fields about people and files are withheld. "
    "Free text may still identify someone in other words: read it before you share this report."
)


def _after_result(parts: list[Section]) -> int:
    """The place just past the result and the notes on it."""
    telling = [i for i, section in enumerate(parts[:5], 1) if "result" in section.title.lower()]
    return max(telling, default=min(2, len(parts)))


def _for_paper(record: Record) -> str:
    changed = trail_sections.afterthoughts(record)
    frozen = f"The analysis plan was frozen on {record.trail[0][0].at[:10]}, before this result was computed"
    later = f"; after a first result existed, the record received {_and(changed)}" * bool(changed)
    return f"{frozen}{later} (record fingerprint {record.fingerprint[:16]})."


def render(record: Record, ending: str, *, pseudonymize: bool = False) -> bytes:
    """The content of a report file: html, xlsx or md."""
    document, outcome = describe(record, pseudonymize=pseudonymize)
    return report.render(document, ending, outcome)
