"""Refusals and notes as data: a kind, places and remedies. Each interface spells an option in its own way."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

MOST_LISTED = 10
RIVAL_READINGS = "readings"  # the kind of refusal whose remedies are all the readings that fit
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Mention:
    """An option named in a sentence, under its Python name, with or without a value."""

    name: str
    value: object = None


Speller: TypeAlias = Callable[[Mention], str]


def as_keyword(mention: Mention) -> str:
    """The spelling in Python: `no_id=True`, `layout='long'`, or `categories=` where no value is meant."""
    return f"{mention.name}={'' if mention.value is None else repr(mention.value)}"


def as_flag(mention: Mention) -> str:
    """The spelling on the command line: `--no-id` or `--layout long`."""
    flag = "--" + mention.name.replace("_", "-")
    if mention.value is None or mention.value is True:
        return flag
    value = str(mention.value)
    return f"{flag} {value if value.replace('-', '').replace('.', '').isalnum() else quoted(value)}"


class Text(str):
    """A sentence that may mention options. As a string it spells them as Python keywords.

    Build it with `+`, as in `"Give " + mention("layout", "long") + "."`. An f-string would fix the spelling.
    """

    parts: tuple[str | Mention, ...]

    def __new__(cls, *given: str | Mention) -> Self:
        parts = tuple(part for each in given for part in (each.parts if isinstance(each, Text) else (each,)))
        text = super().__new__(cls, _joined(parts, as_keyword))
        text.parts = parts
        return text

    def __add__(self, other: str) -> "Text":
        return Text(self, other)

    def __radd__(self, other: str) -> "Text":
        return Text(other, self)


def mention(name: str, value: object = None) -> Text:
    """An option as part of a sentence. A flag's value is True."""
    return Text(Mention(name, value))


def spelled(text: str, speller: Speller) -> str:
    """The text with each option that it mentions in one interface's spelling."""
    return _joined(text.parts, speller) if isinstance(text, Text) else text


def _joined(parts: Iterable[str | Mention], speller: Speller) -> str:
    return "".join(speller(part) if isinstance(part, Mention) else part for part in parts)


@dataclass(frozen=True)
class Place:
    """A spot in the user's table, in their own names. `row` and `column` count from 1, as a spreadsheet does."""

    text: str
    row: int | None = None
    column: int | None = None


@dataclass(frozen=True, eq=False)
class Remedy(Mapping[str, Any]):
    """A way on: a sentence, and the keywords that do what it says, so that `alpha(data, **remedy)` follows it.

    Where it is raised it holds only the options to change or add to, with None for one to drop. The table of
    commands tries it and fills in the rest. `command` names another command, if the remedy needs one.
    """

    says: str
    keywords: Mapping[str, Any]
    command: str | None = None

    def __getitem__(self, name: str) -> Any:
        return self.keywords[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keywords)

    def __len__(self) -> int:
        return len(self.keywords)


class Note(str):
    """What a reader should know. It names no option: the way to act on it is in `remedies`."""

    kind: str
    places: tuple[Place, ...]
    remedies: tuple[Remedy, ...]

    def __new__(
        cls, text: str, kind: str = "note", places: Iterable[Place] = (), remedies: Iterable[Remedy] = ()
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.places, note.remedies = kind, tuple(places), tuple(remedies)
        return note


def on_reading(note: str) -> bool:
    """Whether a note says which files, rows and columns became ratings."""
    return getattr(note, "kind", None) in ("files", "rows", "columns", "roles")


class Refusal(ValueError):
    """The input or the design does not allow a result.

    `message` says why, `places` where, and `remedies` how to go on, the likeliest first. Code that must tell
    refusals apart looks at `kind`, never at the message.
    """

    def __init__(
        self, message: str, places: Iterable[Place] = (), remedies: Iterable[Remedy] = (), *, kind: str = "input"
    ) -> None:
        super().__init__(message)
        self.message, self.places, self.remedies, self.kind = message, tuple(places), tuple(remedies), kind

    @classmethod
    def at(
        cls,
        why: str,
        places: Sequence[Place],
        advice: str = "",
        total: int | None = None,
        *,
        remedies: Iterable[Remedy] = (),
        kind: str = "input",
    ) -> Self:
        """Report several spots together. `total` is their number when `places` holds only the first few."""
        lines = "".join(f"\n  - {place.text}" for place in places[:MOST_LISTED])
        if (more := (total or len(places)) - min(len(places), MOST_LISTED)) > 0:
            lines += f"\n  - and {more:,} more"
        return cls(why + lines + ("\n" + advice if advice else ""), places, remedies, kind=kind)

    def __str__(self) -> str:
        lines = [str(self.message)]
        for remedy in self.remedies:
            keywords = ", ".join(f"{name}={_brief(value)}" for name, value in remedy.items())
            call = f"{remedy.command.replace('-', '_')}(..., {keywords})" if remedy.command else keywords
            lines += [f"* {remedy.says}", f"    {call}"]
        return "\n".join(lines)


def _brief(value: object) -> str:
    return repr(value) if isinstance(value, str | int | float | list | tuple | dict) else "..."


class Undefined(Refusal):
    """The data are valid, but the coefficient has no value for them. Among groups it is reported, not raised."""


def quoted(text: object) -> str:
    """Users' text inside a message: in quotes, on one line, and of bounded length."""
    line = " ".join(str(text).split())
    return f"'{line if len(line) <= 60 else line[:57] + '...'}'"


def listed(names: Sequence[object], most: int = MOST_LISTED) -> str:
    """The first few names, quoted, and how many follow."""
    shown = ", ".join(quoted(names[i]) for i in range(min(most, len(names))))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in '1 unit' and '1,200 units'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters other than the line break are written out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))
