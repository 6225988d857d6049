"""A checked plan, and the options that it stands for."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from coincide.api import COMMANDS
from coincide.data.dataset import Upload
from coincide.messages import Refusal, mention, quoted
from coincide.options import kinds
from coincide.options.base import Option, Options
from coincide.reading.square import read_square
from coincide.record.fields import VERIFIER, plan_options


class Review(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The reviews that a record needs besides its verifier's, and the plan's own threshold."""

    gates: list[str]
    threshold: float | None = None
    threshold_justification: str | None = None
    threshold_justified_by: str | None = None


class Plan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The five tables of a plan. `analysis` spells out its defaults, so that a later release cannot change them.

    `categories` has the labels that the data are held to, in order. There are none for scores and behaviors.
    """

    analysis: dict[str, Any]
    design: dict[str, str | int]
    definitions: dict[str, str]
    confirm: dict[str, bool]
    review: Review
    categories: list[str]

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
        if self.categories:
            given["categories"] = self.categories
        if "missing_symbol" in self.design:
            given["missing"] = (*kinds.NAMES.read(given.get("missing", ())), self.design["missing_symbol"])
        return given

    def to_dict(self) -> dict[str, Any]:
        """The tables as plain values, as `Record.freeze` and `Record.amend` take them."""
        tables: dict[str, Any] = msgspec.to_builtins(self)
        order = [*tables.pop("categories"), *self.definitions]
        return tables | {"definitions": {label: self.definitions.get(label, "") for label in order}}

    def changes_from(self, earlier: "Plan") -> Iterator[tuple[str, str, Any, Any]]:
        """Each table and field that differs, with its value before and after."""
        before = earlier.to_dict()
        for table, values in self.to_dict().items():
            for name in before[table] | values:
                if before[table].get(name) != values.get(name):
                    yield table, name, before[table].get(name), values.get(name)
        if self.categories != earlier.categories and set(self.categories) == set(earlier.categories):
            yield "analysis", "categories", earlier.categories, self.categories


def read_option(option: Option, value: object) -> Any:
    """An option's value in its stored form. It is never taken for the name of a file."""
    if option.kind.shape == "text" and isinstance(value, list | dict):
        raise Refusal(mention(option.name) + " must be one name in quotes.")
    named = isinstance(value, str) and value.strip().lower() in option.kind.choices
    if option.kind.shape == "matrix" and not (named or _is_matrix(value)):
        raise Refusal(
            mention(option.name)
            + f" must be one of {', '.join(option.kind.choices)}, or a matrix written out row by row "
            f"as in [[1, 0.5], [0.5, 1]], not {quoted(value)}."
        )
    return option.read(value)


def written_out(matrix: Path | Upload, name: str) -> list[Any]:
    """A matrix file's rows, as a plan holds them."""
    values, labels = read_square(matrix, name)
    rows: list[Any] = values.tolist()
    return [labels, *rows] if labels else rows


def _is_matrix(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(row, list) and all(isinstance(cell, str | int | float) for cell in row) for row in value
    )
