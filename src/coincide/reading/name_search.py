"""Where a source may hold names beyond those of the units and observers that are used, for coding its labels."""

from collections.abc import Iterable

from coincide.data.codes import Codes
from coincide.data.known_names import KnownNames, is_among, words_of
from coincide.options.base import Options
from coincide.reading.apply import rated_columns
from coincide.reading.body import Body, row_of
from coincide.reading.hints import OBSERVER_WORDS
from coincide.reading.reading import PLAIN, Reading
from coincide.sources.columns import Column, texts_of
from coincide.sources.opened import Opened

_PEOPLE = OBSERVER_WORDS | frozenset(
    "name initials client participant student patient learner subject child kid pupil individual person resident "
    "consumer therapist technician teacher staff parent caregiver clinician supervisor by who site school".split()
)
_QUALIFIERS = frozenset("id code first last full s of the primary second reliability scored rated coded".split())
_NAMED_ROLES = ("unit", "observer", "client", "subject")


def codes_for(opened: Opened, options: Options) -> Codes | None:
    """The codes of a source that has been read, or None if its names are to be shown."""
    if not options.pseudonymize:
        return None
    codes: Codes = opened.codes or Codes()
    search_reading(codes.known, opened.reading or PLAIN)
    codes.known.mentions += opened.passed_over
    for body, reading in opened.seen:
        _search_table(codes.known, Body.of(body.grid, body.header_rows), reading)
    return codes


def search_reading(known: KnownNames, reading: Reading) -> None:
    """Gather the names that a Reading's options state, such as those of excluded units."""
    known.names += [reading.observers, reading.exclude]
    known.mentions += [*reading.ignore, reading.sheet or ""]
    for old, new in reading.recode.items():
        role, colon, name = old.partition(":")
        if colon and _holds_names(role, reading):
            known.names.append([name, new])
    for heading, values in reading.where.items():
        _gather(known, heading.removesuffix("!"), values, reading)
    for role, value in reading.constant.items():
        _gather(known, role, [value], reading)


def _search_table(known: KnownNames, body: Body, reading: Reading) -> None:
    """Its file, sheet and titles, and each column of names, used or not, in the rows that are left out too."""
    known.mentions += [body.grid.path, body.grid.sheet or ""]
    known.mentions += [cell for row in range(min(body.header_rows, default=1) - 1) for cell in row_of(body.grid, row)]
    for label, value in body.lines.items():
        _gather(known, label, [value], reading)
    if reading.layout == "table":  # its headings and rows are categories
        return
    rated, in_headings = rated_columns(body, reading)
    known.names += [_later(column) for role, column in in_headings if role in _NAMED_ROLES]
    used = {*rated, *(body.index(heading) for headings in reading.column.values() for heading in headings)}
    for index, (heading, column) in enumerate(zip(body.headings, body.columns, strict=True)):
        if _has_named_role(heading, reading) or (index not in used and _speaks_of_people(heading)):
            known.names.append(_later(column))
        elif index not in used:
            known.mentions.append(heading)


def _later(column: Column) -> Iterable[str]:
    """A column's distinct texts, which are found only if they are read."""
    yield from texts_of(column.values)


def _gather(known: KnownNames, heading: str, values: list[str], reading: Reading) -> None:
    if _holds_names(heading, reading):
        known.names.append(values)
    else:
        known.mentions += values


def _holds_names(heading: str, reading: Reading) -> bool:
    return heading.strip().lower() in _NAMED_ROLES or _has_named_role(heading, reading) or _speaks_of_people(heading)


def _has_named_role(heading: str, reading: Reading) -> bool:
    named = [*reading.by, *reading.cluster, *(each for role in _NAMED_ROLES for each in reading.column.get(role, ()))]
    return words_of(heading) in map(words_of, named)


def _speaks_of_people(heading: str) -> bool:
    """As 'Client', "Child's name" and 'Scored by' do. 'Rater 1' and 'Student response' do not."""
    words = [word for word in words_of(heading) if word not in _QUALIFIERS]
    return bool(words) and all(is_among(word, _PEOPLE) for word in words)
