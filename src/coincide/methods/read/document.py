"""The document of `coincide read`."""

from collections.abc import Iterator
from typing import Any

from coincide.messages import listed
from coincide.methods.read.tidy_rows import TidyRows
from coincide.report.document import Bullets, Cell, Document, Facts, Section, Table


def read_document(found: TidyRows) -> Document:
    """What was read, the Reading as options, and the first rows."""
    facts: list[tuple[str, Cell]] = [("Data", found.source or "data in memory"), ("Ratings", found.n_marks)]
    for role, names in found.names.items():
        more = found.counts[role] - min(len(names), 8)
        facts.append(
            (
                f"{role.title()}s",
                f"{found.counts[role]:,}: {listed(names[:8])}" + (f" and {more:,} more" if more else ""),
            )
        )
    rows = Table("", list(found.rows[0]) if found.rows else [], [list(row.values()) for row in found.rows])
    sections = [
        Section("What was read", [Facts(facts), *([Bullets(found.notes)] if found.notes else [])]),
        Section("The reading", [Facts(list(_settings(found.reading)))]),
        Section("The tidy table" if found.options.full else "The first rows of the tidy table", [rows]),
    ]
    return Document("How the data are read", sections)


def _settings(reading: dict[str, Any]) -> Iterator[tuple[str, Cell]]:
    for name, value in reading.items():
        for role, each in value.items() if isinstance(value, dict) else [("", value)]:
            shown = listed(each, 20) if isinstance(each, list) else "yes" if each is True else str(each)
            yield f"{name.replace('_', ' ')} {role}".strip().capitalize(), shown
