"""How an option is declared and checked, and the options that every command shares."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, Self, TypeAlias, cast

from coincide.messages import Mention, Refusal, as_flag, mention, quoted
from coincide.options import kinds

Topic: TypeAlias = Literal["question", "reading", "interval", "what-if", "output"]


@dataclass(frozen=True)
class Option:
    """One option: `label` captions it on the page, and `help` explains it everywhere."""

    name: str
    default: Any
    kind: kinds.Kind
    topic: Topic
    label: str
    help: str

    @property
    def flag(self) -> str:
        """The spelling on the command line."""
        return as_flag(Mention(self.name))

    def read(self, value: object) -> Any:
        """The value in its stored form."""
        try:
            return self.kind.read(value)
        except ValueError as expected:
            shown = ",".join(value) if isinstance(value, kinds.Repeated) else value
            raise Refusal(mention(self.name) + f" must be {expected}, not {quoted(shown)}.", kind="option") from None

    def arguments(self, value: object) -> list[str]:
        """The value as it is typed on the command line."""
        if self.kind.shape == "flag":
            return [self.flag] if value else []
        return [part for text in self.kind.write(self.read(value)) for part in (self.flag, text)]


def option(kind: kinds.Kind, topic: Topic, label: str, help: str, *, default: Any = None) -> Any:
    """Declare a field of an options class."""
    return field(default=default, metadata={"option": (kind, topic, label, help)})


def declared(options: type["Options"]) -> Mapping[str, Option]:
    """The options of a class, by name."""
    return _declared(cast(Any, options))


@cache
def _declared(options: Any) -> Mapping[str, Option]:
    return {each.name: Option(each.name, each.default, *each.metadata["option"]) for each in fields(options)}


@cache
def _defaults(options: Any) -> Mapping[str, Any]:
    return {name: each.default for name, each in _declared(options).items()}


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a command was asked. Build it with `of`, which checks each value."""

    digits: int = option(kinds.whole(0, 15), "output", "Decimals", "Decimals to show.", default=4)
    full: bool = option(kinds.FLAG, "output", "Everything", "Show long tables and lists whole.", default=False)
    report: str | os.PathLike[str] | None = option(
        kinds.PATH, "output", "Report file", "Also write a report, in the format of the ending: .html, .xlsx or .md."
    )
    pseudonymize: bool = option(
        kinds.FLAG,
        "output",
        "Codes for names",
        "Put codes in place of names, withhold free text, and list the labels that remain.",
        default=False,
    )

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """Check values from any interface. None leaves an option at its default."""
        known = declared(cls)
        for name in given.keys() - known.keys():
            near = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"Its options are {', '.join(known)}."
            raise Refusal(f"This command does not take {quoted(name)}. {hint}", kind="option")
        options = object.__new__(cls)  # setting some fifty frozen fields one by one would slow a small job by a tenth
        vars(options).update(_defaults(cast(Any, cls)))
        vars(options).update({name: known[name].read(value) for name, value in given.items() if value is not None})
        options.__post_init__()
        return options

    def __post_init__(self) -> None:
        """Refuse options that do not go together."""
