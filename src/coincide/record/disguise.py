"""What a report shows in place of names: the names themselves, or the codes that the result uses."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import msgspec

from coincide.options.ratings import ReadingOptions
from coincide.reading.hints import CONTEXT_WORDS, OBSERVER_WORDS, UNIT_WORDS
from coincide.reading.labels import Wanted
from coincide.reading.read import read_whole
from coincide.record.entries import Addition, Run
from coincide.record.fields import PLANNED
from coincide.record.history import History
from coincide.record.table import Table
from coincide.sources.spelling import key

WITHHELD, UNKNOWN = "(withheld)", "[name]"
MOST_WORDS = 12  # in one name
_WORD = re.compile(r"[^\W_]+")
_FILE = re.compile(r"\S+\.(?:csv|tsv|txt|xlsx?|ods|parquet|json|pdf|docx?|mp4|mov|avi)\b", re.IGNORECASE)
_SUBJECT = re.compile(r"^(?!.* = ).+?(?=: )|(?<= = )(?![\d.]+$).+$", re.DOTALL)
_COMMON = (
    UNIT_WORDS
    | OBSERVER_WORDS
    | {"primary", "secondary", "second", "first", "reliability"}
    | CONTEXT_WORDS
    | {*PLANNED}
)
_COMMON |= {"the", "and", "data", "rating", "score", "count", "log"}


class Names:
    """Shows everything as it was written."""

    def text(self, text: str) -> str:
        """Free text."""
        return text

    def private(self, text: str) -> str:
        """Text that is likely to name people or files in ways that the data do not."""
        return text

    def person(self, name: str) -> str:
        """Someone who corrected, amended or signed."""
        return name

    def name(self, kind: str, name: str) -> str:
        """A unit, observer, group or cluster."""
        return name


class Withheld(Names):
    """For a report with no result to take codes from: every name and every free text is withheld."""

    def text(self, text: str) -> str:
        return WITHHELD if text else text

    def private(self, text: str) -> str:
        return WITHHELD

    def person(self, name: str) -> str:
        return WITHHELD

    def name(self, kind: str, name: str) -> str:
        return UNKNOWN if name else name


class Codes(Names):
    """Each name of the present data becomes its code in the result. Any other known name becomes '[name]'."""

    def __init__(self, record: History) -> None:
        self.people: dict[str, str] = {}
        self.codes: dict[tuple[str, str], str] = {}
        for kind, name, code in _present(record):
            self.codes[kind, name] = code if self.codes.get((kind, name), code) == code else UNKNOWN
        self.spellings = {_words(name): UNKNOWN for name in _every_name(record)}
        self.spellings |= {_words(name): code for (_, name), code in self.codes.items()}
        self.counting = {*_COMMON, *(word for name in record.state.current().header[:1] for word in _words(name))}

    def text(self, text: str) -> str:
        text = _FILE.sub("[file]", text)
        found = list(_WORD.finditer(text))
        words, parts, done, at = [key(word[0]) for word in found], [], 0, 0
        while at < len(words):
            spans = (tuple(words[at : at + n]) for n in range(min(MOST_WORDS, len(words) - at), 0, -1))
            name = next((span for span in spans if span in self.spellings), ())
            if name and self._is_name(name, found[at][0], words[at - 1] if at else ""):
                parts += [text[done : found[at].start()], self.spellings[name]]
                done = found[at + len(name) - 1].end()
            at += len(name) or 1
        return "".join(parts) + text[done:]

    def _is_name(self, name: tuple[str, ...], written: str, before: str) -> bool:
        """The 4 in '4 observers' is no unit, and 'a' is no observer."""
        plain_number = (
            len(name) == 1 and written.isdecimal() and (len(written) < 3 or self.spellings[name][1:] == written)
        )
        return before in self.counting if plain_number else not (name == ("a",) and written == "a")

    def private(self, text: str) -> str:
        return WITHHELD

    def person(self, name: str) -> str:
        return self.people.setdefault(key(name), f"Person {len(self.people) + 1}")

    def name(self, kind: str, name: str) -> str:
        if kind in ("behavior", "phase", "observation"):
            return self.text(name)
        return self.codes.get((kind, name), UNKNOWN) if name else name


def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(key(name)))[:MOST_WORDS]


def _present(record: History) -> Iterator[tuple[str, str, str]]:
    """Each kind of name in the present data, with its spelling and its code."""
    table = record.state.current()
    options = table.options(record.plan)
    if isinstance(options, ReadingOptions):
        named = (
            read_whole(table.source(), options, Wanted()).variables[0].dataset([]) if table.layout != "table" else None
        )
        for kind in ("unit", "group", "cluster", "observer") if named else ():
            both = [getattr(data, f"{kind}s") for data in (named, named and named.pseudonymized())]
            names, codes = (getattr(each, "names", each) or () for each in both)
            yield from ((kind, name, code) for name, code in zip(names, codes, strict=True))
        return
    outcomes: list[Any] = [table.compute(record.plan, pseudonymize=each) for each in (False, True)]
    plain, coded = (outcome.table() for outcome in outcomes)
    for column, kind in (("interval", "unit"), ("client", "client"), ("observer", "observer")):
        if column in plain.columns:
            pairs = dict.fromkeys(zip(plain[column], coded[column], strict=True))
            yield from ((kind, name, code) for name, code in pairs if name)


def _every_name(record: History) -> Iterator[str]:
    """The names in every entry, and each word of a person's name, since 'Maria' gives away 'Maria Lopez'."""
    for entry, state in record.trail:
        people = [*state.plan.analysis.get("observers", ()), *state.plan.analysis.get("what_if_shift", ())]
        others = [getattr(entry, "by", ""), *(str(state.plan.design.get(role)) for role in ("analyst", "verifier"))]
        if isinstance(entry, Run | Addition):
            names = [*_row_names(entry.data), *entry.absent]
            yield from names
            people += [*entry.data.observers, *subjects(entry.data)]
            people += [name for name in names if name.replace(" ", "").isalpha()]
            paths = [PurePosixPath(file.name) for file in entry.files]
            others += [name for path in paths for name in (*path.parts, path.stem)]
            others += {*re.findall(r"'([^']{3,})'", " ".join(entry.notes))} - {*state.plan.categories}  # unused columns
        yield from people
        others += [word for name in people for word in _words(name) if len(word) > 2]
        yield from (name for name in others if key(name).removesuffix("s") not in _COMMON)


def _row_names(table: Table) -> list[str]:
    if table.layout == "behavior":
        columns = [i for i, name in enumerate(table.header) if name in ("client", "observer", "interval")]
    else:
        columns = [] if table.layout == "table" else [0, *table.context]
    return [name for column in columns for name in table.distinct(column)]


def subjects(table: Table) -> list[str]:
    """The names inside behaviors' names: a BORIS subject before a colon, or a Datavyu code's value after '='."""
    behaviors = table.distinct(table.header.index("behavior")) if "behavior" in table.header else []
    named = (found[0] for name in behaviors if table.layout == "behavior" for found in _SUBJECT.finditer(name))
    return list(dict.fromkeys(named))


def without_subjects(table: Table) -> Table:
    """The table with S1, S2 and so on for those names, which a result's own codes would take for behaviors."""
    codes = {name: f"S{number}" for number, name in enumerate(subjects(table), 1)}
    if not codes:
        return table
    at, rows = table.header.index("behavior"), [list(row) for row in table.rows]
    for row in rows:
        row[at] = row[at] and _SUBJECT.sub(lambda found: codes[found[0]], row[at] or "")
    return msgspec.structs.replace(table, rows=rows)
