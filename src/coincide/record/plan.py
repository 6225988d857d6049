"""A checked plan, and the options that it stands for."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from coincide.api import COMMANDS
from coincide.data.dataset import Upload
from coincide.messages import Refusal, mention, quoted
from coincide.methods.shared.variables import options_for
from coincide.options import kinds
from coincide.options.base import Option, Options
from coincide.options.categories import CategoryOptions
from coincide.reading.square import read_square
from coincide.record.fields import VERIFIER, plan_options

NUMERIC_LEVELS = ("interval", "ratio", "circular", "bipolar")


class Review(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The reviews that a record needs besides its verifier's, and the plan's own threshold."""

    gates: list[str]
    threshold: float | None = None
    threshold_justification: str | None = None
    threshold_justified_by: str | None = None


class Plan(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The five tables of a plan. `analysis` spells out its defaults, so that a later release cannot change them.

    `categories` has the labels that the data are held to, in order. There are none for scores and behaviors.
    `variables` has each label and its definition, in order, for the variables that have categories of their own.
    """

    analysis: dict[str, Any]
    design: dict[str, str | int]
    definitions: dict[str, str]
    confirm: dict[str, bool]
    review: Review
    categories: list[str]
    variables: dict[str, list[tuple[str, str]]] = {}

    @property
    def command(self) -> str:
        """The coefficient, or ioa or study."""
        return str(self.analysis.get("command"))

    @property
    def gates(self) -> list[str]:
        """Everything that must be signed."""
        return [VERIFIER, *self.review.gates]

    @property
    def unit_noun(self) -> str:
        """What the plan counts."""
        return {"ioa": "interval", "study": "session"}.get(self.command, "unit")

    @property
    def n_units(self) -> int | None:
        """How many of those are planned, if the plan says."""
        number = self.design.get(f"number_of_{self.unit_noun}s")
        return number if isinstance(number, int) else None

    @property
    def labels(self) -> list[str]:
        """The categories of all the variables together."""
        return list(dict.fromkeys([*self.categories, *(label for own in self.variables.values() for label, _ in own)]))

    def categories_of(self, variable: str | None) -> list[str]:
        """The labels that one variable is held to."""
        options = self.options()
        own = options_for(options, variable).categories if isinstance(options, CategoryOptions) else None
        return list(map(str, own or ()))

    def _declared_categories(self) -> list[str] | dict[str, list[str]]:
        """The shared categories do not hold for a variable that is named as a measurement."""
        level = self.analysis.get("level")
        named = level.items() if self.categories and isinstance(level, dict) else ()
        own: dict[str, list[str]] = {name: [] for name, each in named if name and each in NUMERIC_LEVELS}
        own |= {name: [label for label, _ in defined] for name, defined in self.variables.items()}
        return own | ({"": self.categories} if self.categories else {}) if own else self.categories

    def options(self) -> Options:
        """What the command is asked."""
        keywords = self.keywords()  # which refuses an unknown command
        return COMMANDS[self.command].options.of(keywords)

    def keywords(self) -> dict[str, Any]:
        """The same as keywords. Checked on every use, since a record may come from anywhere."""
        offered = {option.name: option for option in plan_options(self.command)}
        given = {name: value for name, value in self.analysis.items() if name != "command"}
        for name, value in given.items():
            if name not in offered:
                raise Refusal(f"A plan for {self.command} does not take {quoted(name)}.")
            read_option(offered[name], value)
        if categories := self._declared_categories():
            given["categories"] = categories
        if "missing_symbol" in self.design:
            given["missing"] = (*kinds.NAMES.read(given.get("missing", ())), self.design["missing_symbol"])
        return given

    def to_dict(self) -> dict[str, Any]:
        """The tables as plain values, as `Record.freeze` and `Record.amend` take them."""
        tables: dict[str, Any] = msgspec.to_builtins(self)
        order = [*tables.pop("categories"), *self.definitions]
        shared = {label: self.definitions.get(label, "") for label in order}
        own = {name: dict(defined) for name, defined in tables.pop("variables", {}).items()}
        return tables | {"definitions": shared | own}

    def changes_from(self, earlier: "Plan") -> Iterator[tuple[str, str, Any, Any]]:
        """Each table and field that differs, with its value before and after."""
        before = earlier.to_dict()
        for table, values in self.to_dict().items():
            for name in before[table] | values:
                if before[table].get(name) != values.get(name):
                    yield table, name, before[table].get(name), values.get(name)
        if self.categories != earlier.categories and set(self.categories) == set(earlier.categories):
            yield "analysis", "categories", earlier.categories, self.categories
        for name, defined in self.variables.items():
            if defined != (was := earlier.variables.get(name, defined)) and dict(defined) == dict(was):
                yield "definitions", name, list(dict(was)), list(dict(defined))


def read_option(option: Option, value: object) -> Any:
    """An option's value in its stored form. It is never taken for the name of a file."""
    several = option.kind.repeats and isinstance(value, list) and all(isinstance(each, str) for each in value)
    if option.kind.shape == "text" and isinstance(value, list | dict) and not several:
        raise Refusal(mention(option.name) + " must be one name in quotes.")
    if option.kind.shape == "matrix" and not all(_is_written_out(option, each) for each in _per_variable(value)):
        raise Refusal(
            mention(option.name)
            + f" must be one of {', '.join(option.kind.choices)}, or a matrix written out row by row "
            f"as in [[1, 0.5], [0.5, 1]], not {quoted(value)}."
        )
    return option.read(value)


def _per_variable(value: object) -> list[object]:
    """The level or weights of each variable, from a table or from text such as 'grade=ordinal, time=ratio'."""
    if isinstance(value, str):
        return [item.rpartition("=")[2] for item in kinds.split(value)] or [value]
    return list(value.values()) if isinstance(value, dict) else [value]


def _is_written_out(option: Option, value: object) -> bool:
    return (isinstance(value, str) and value.strip().lower() in option.kind.choices) or _is_matrix(value)


def written_out(matrix: Path | Upload, name: str) -> list[Any]:
    """A matrix file's rows, as a plan holds them."""
    values, labels = read_square(matrix, name)
    rows: list[Any] = values.tolist()
    return [labels, *rows] if labels else rows


def _is_matrix(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and all(isinstance(cell, str | int | float) for cell in row) for row in value
    )
