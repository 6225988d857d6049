"""How sessions were read, in words."""

from collections import Counter

from coincide.messages import Note, Remedy, counted, listed, quoted
from coincide.reading.account import rows_left_out
from coincide.reading.reading import Reading, TableRows
from coincide.reading.sessions.draft import OPTION_NAMES
from coincide.reading.sessions.propose import Batch, SessionsRead

_PARTS = {"paths": "Each file's path", "sheets": "Each sheet's name", "columns": "Each heading over values"}
_PAIRING = ("client", "phase", "observation", "observer")
MOST_SAID = 12


def in_words(read: SessionsRead) -> list[str]:
    """Where each role came from."""
    said = dict.fromkeys(sentence for batch in read.batches for sentence in _sentences(batch))
    return list(said)[:MOST_SAID]


def _sentences(batch: Batch) -> list[str]:
    reading, program = batch.reading, batch.tables[0].program
    said = [
        f"{what} is {quoted(_spelled(text))}." for option, what in _PARTS.items() if (text := getattr(reading, option))
    ]
    said += [f"Each {quoted(heading)} is {quoted(_spelled(text))}." for heading, text in reading.cells.items()]
    sources = {role: f"the line {quoted(label)}" for role, label in reading.lines.items()}
    for role, names in reading.column.items():
        if not program:
            sources[role] = f"the column {listed(names)}"
        elif role in _PAIRING:
            sources[role] = f"stated by {program}" if names == (role,) else f"{program}'s {quoted(names[0])}"
    sources |= {role: quoted(text) for role, text in reading.constant.items()}
    if sources:
        parts = "; ".join(f"the {OPTION_NAMES.get(role, role)} is {source}" for role, source in sources.items())
        said.append(parts[0].upper() + parts[1:] + ".")
    return said


def _spelled(pattern: str) -> str:
    return pattern.replace("{variable}", "{behavior}").replace("{unit}", "{interval}")


def notes_on_sessions(read: SessionsRead, declared: Reading, general: str) -> list[str]:
    """Each note once. Those of importers, and those on rows, quote nothing, and are of the kind `general`."""
    tables = [table for batch in read.batches for table in batch.tables]
    plain: Counter[str] = Counter()
    for table in tables:
        rows = TableRows(table.name, table.body.header_rows, table.skipped)
        plain.update(table.notes)
        plain.update(
            text for text, _ in rows_left_out(table.body.grid, rows) if not table.body.lines or "above" not in text
        )
        if (encoding := table.body.grid.encoding) != "UTF-8":
            plain[f"The text is in {encoding}."] += 1
    notes: list[str] = [
        Note(text + (f" ({counted(times, 'record')})" if len(tables) > 1 else ""), general)
        for text, times in plain.most_common(MOST_SAID)
    ]
    reading = read.batches[0].reading
    for option in ("paths", "sheets"):
        if (
            (pattern := getattr(reading, option) or "").count("{client}") == 1
            and not reading.roles() & {"phase", "condition"}
            and not getattr(declared, option)
        ):
            remedy = Remedy("They are phases.", {option: pattern.replace("{client}", "{phase}")})
            notes.append(Note("The names that group the sessions were taken as clients'.", general, remedies=[remedy]))
    own = (
        note
        for batch in read.batches
        for note in batch.tidy.notes
        if not batch.tables[0].program or note.kind != "columns"
    )
    return notes + list(dict.fromkeys(own))
