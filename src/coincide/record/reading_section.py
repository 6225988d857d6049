"""The Reading that a record stored with its data, as a report shows it."""

from collections.abc import Iterator

from coincide.data.codes import Codes, Naming
from coincide.record import plan_sections
from coincide.record.history import History
from coincide.report.document import Block, Paragraph, Table

_ROLES = {"unit": "Unit column", "observer": "Observer column", "value": "Rating column"}


def reading_blocks(record: History, names: Naming) -> Iterator[Block]:
    """Each option by which the source was read. Early records stored none."""
    run, plan = record.state.run, record.plan
    if run is None or not run.data.reading:
        return
    if isinstance(names, Codes):
        yield Paragraph("The record stores this. It is withheld here, as it quotes headings and cells.", "quiet")
        return
    reading = dict(run.data.reading)
    settings = [
        (_ROLES.get(role, f"Column of {role}"), headings) for role, headings in reading.pop("column", {}).items()
    ]
    settings += [(plan_sections.label(plan, "analysis", name, names), value) for name, value in reading.items()]
    rows = [[label, plan_sections.value(plan, "", "", each, names)] for label, each in settings]
    yield Table("", ["Setting", "Value"], rows)
    yield Paragraph("What the plan left unsaid was worked out from the data when they were stored.", "quiet")
