"""Options as a plan spells them, and a command's refusal as one that only an amendment can settle."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import tomlkit

from coincide.messages import Mention, Refusal, Remedy, spelled
from coincide.options.base import Options, declared
from coincide.report.spelling import Spelling


def toml_value(value: object) -> str:
    """A value as a plan holds it, on one line."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update(value)
        return table.as_string()
    return str(tomlkit.item(value).as_string())


def as_field(mention: Mention) -> str:
    """The spelling in a plan: `incomplete = true`, or `cluster` where no value is meant."""
    return mention.name if mention.value is None else f"{mention.name} = {toml_value(mention.value)}"


FIELD_NAMES = Spelling(as_field, as_field)


def changes_in(remedy: Remedy, options: type[Options], given: Mapping[str, Any]) -> Remedy:
    """A remedy that holds every option, cut down to those that differ from `given`. None drops one."""
    known = declared(options)
    names = [name for name in {**given, **remedy} if name in known or name in remedy]
    return replace(remedy, keywords={name: remedy.get(name) for name in names if remedy.get(name) != given.get(name)})


class NotAsPlanned(Refusal):
    """The planned command stopped on these data. Each remedy holds the changes that an amendment would make."""

    def __str__(self) -> str:
        lines = [spelled(self.message, as_field)]
        lines.append(
            "A record takes its options from the plan, and its categories from the plan's definitions. "
            "Unless the data are at fault, amend the plan."
        )
        return "\n".join([*lines, *(f"  - {FIELD_NAMES.advice(remedy)}" for remedy in self.remedies)])
