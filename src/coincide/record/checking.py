"""From the tables of a draft to a plan, or to a list of everything that is wrong with them."""

import datetime
import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from coincide.messages import Refusal, listed, printable, quoted, spelled
from coincide.options import kinds
from coincide.reading.labels import BLANKS
from coincide.reading.square import read_square
from coincide.record.fields import (
    CATEGORICAL,
    GATES,
    NO_DEFAULT,
    VERIFIER,
    Field,
    plan_fields,
    plan_options,
)
from coincide.record.plan import NUMERIC_LEVELS, Plan, Review, read_option
from coincide.record.refusals import FIELD_NAMES, as_field
from coincide.sources.spelling import key, tidy

TABLES = ("analysis", "design", "definitions", "confirm", "review")


@dataclass(frozen=True)
class Fault:
    """What is wrong with one field, such as 'design.construct', or with a whole table, such as 'definitions'.

    `help` is the field's own, which a form already shows beside it.
    """

    field: str
    problem: str
    help: str = ""

    @property
    def message(self) -> str:
        """The problem and the help, with options as a plan spells them."""
        return " ".join(spelled(text, as_field) for text in (self.problem, self.help) if text)


class PlanRefusal(Refusal):
    """A plan that cannot be frozen. `faults` holds every reason."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        lines = [f"  - {fault.field}: {fault.message}" for fault in faults]
        super().__init__("\n".join(["The plan is not ready:", *lines, "Settle these in the plan, and try again."]))
        self.faults = tuple(faults)


def gate_name(text: object) -> str:
    """'Clinical measurement' is the gate clinical-measurement."""
    return re.sub(r"[\s_]+", "-", key(str(text)))


def check_plan(tables: Mapping[str, Any]) -> Plan:
    """The plan that these tables state. Values may be text as typed on a page. Raises `PlanRefusal`."""
    draft = _Draft(tables)
    analysis = draft.analysis()
    answers = {name: draft.answers(name, analysis) for name in ("design", "confirm", "review")}
    missing = answers["design"].get("missing_symbol")
    variables = draft.variables(missing)
    definitions = draft.definitions(analysis, missing, needed=not variables)
    draft.check_threshold()
    review: dict[str, Any] = {"gates": []} | answers["review"]
    categories = list(definitions) if draft.command in CATEGORICAL else []
    plan = Plan(analysis, answers["design"], definitions, answers["confirm"], Review(**review), categories, variables)
    if not any(fault.field.startswith("analysis.") for fault in draft.faults):
        draft.check_together(plan)
    if draft.faults:
        raise PlanRefusal(sorted(draft.faults, key=lambda fault: _place(fault.field)))
    return plan


def _place(field: str) -> int:
    table = field.partition(".")[0]
    return TABLES.index(table) if table in TABLES else -1


def _blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not tidy(value))


class _Draft:
    """Reads one table after another, and collects the faults."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.faults: list[Fault] = []
        self.unknown("", tables, TABLES)
        self.tables: dict[str, Mapping[str, Any]] = {name: {} for name in TABLES}
        for name in TABLES:
            if isinstance(tables.get(name, {}), Mapping):
                self.tables[name] = tables.get(name, {})
            else:
                self.fault(name, f"must be a table, headed [{name}].")
        self.command = str(self.tables["analysis"].get("command", "")).strip().lower().replace("_", "-")
        try:
            self.fields = plan_fields(self.command)
        except Refusal as refusal:
            raise PlanRefusal([*self.faults, Fault("analysis.command", refusal.message)]) from None

    def fault(self, field: str, problem: str, help: str = "") -> None:
        self.faults.append(Fault(field, problem, help))

    def unknown(self, prefix: str, given: Iterable[str], known: Sequence[str]) -> None:
        for name in given:
            if name not in known:
                near = difflib.get_close_matches(str(name)[:100], known, 1)
                hint = f"Did you mean {near[0]}?" if near else "Delete it."
                self.fault(f"{prefix}{name}", f"has no place in this plan. {hint}")

    def analysis(self) -> dict[str, Any]:
        given, offered = self.tables["analysis"], plan_options(self.command)
        others = ["command", "categories"] if self.command in CATEGORICAL else ["command"]
        self.unknown("analysis.", given, [*others, *(option.name for option in offered)])
        found: dict[str, Any] = {"command": self.command}
        for option in offered:
            value = given.get(option.name)
            if _blank(value):
                unused = option.name in ("resamples", "seed") and found.get("ci") != "bootstrap"
                if option.topic in ("question", "interval") and option.default is not None and not unused:
                    found[option.name] = option.default
                continue
            try:
                value = read_option(option, value)
                if option.kind.shape == "matrix" and isinstance(value, list):
                    read_square(value, option.name)
                found[option.name] = msgspec.json.decode(msgspec.json.encode(value))
            except Refusal as refusal:
                self.fault(f"analysis.{option.name}", refusal.message)
            except UnicodeEncodeError:
                self.fault(f"analysis.{option.name}", "holds text that is not Unicode.")
        for option in offered:
            needed = option.name in NO_DEFAULT and (option.name, found.get("model")) != ("agreement", "one-way")
            if needed and _blank(given.get(option.name)):
                self.fault(f"analysis.{option.name}", "is blank.", option.help)
        return {name: value for name, value in found.items() if value is not False}

    def answers(self, table: str, analysis: Mapping[str, Any]) -> dict[str, Any]:
        given, fields = self.tables[table], [field for field in self.fields if field.table == table]
        self.unknown(f"{table}.", given, [field.name for field in fields])
        found = {}
        for field in fields:
            value = given.get(field.name)
            if (field.newer and field.name not in given) or (not field.required and _blank(value)):
                continue
            try:
                found[field.name] = _answer(field, value, analysis)
            except ValueError as error:
                self.fault(field.path, *error.args)
        return found

    def variables(self, missing: str | None) -> dict[str, list[tuple[str, str]]]:
        """The tables such as [definitions.grade]."""
        found = {}
        for name, given in self.tables["definitions"].items():
            if self.is_variable(given):
                defined = self.defined(f"definitions.{name}", given, missing)
                found[printable(tidy(str(name)))] = list(defined.items())
                if len(defined) < 2 or _blank(name):
                    self.fault(f"definitions.{name}", "needs a variable's name, and at least two categories.")
        return found

    def is_variable(self, definition: object) -> bool:
        return isinstance(definition, Mapping) and self.command in CATEGORICAL

    def defined(self, table: str, given: Mapping[str, Any], missing: str | None) -> dict[str, str]:
        found: dict[str, str] = {}
        for written, meaning in given.items():
            label = printable(tidy(str(written)))
            if label in BLANKS or label in found:
                self.fault(f"{table}.{written}", "needs a label of its own, neither a blank nor a period.")
            elif _blank(meaning) or not isinstance(meaning, str):
                self.fault(f"{table}.{written}", "is blank. Write its operational definition, or delete the line.")
            found[label] = printable(str(meaning).strip())
        if missing and key(missing) in map(key, found):
            self.fault("design.missing_symbol", f"{quoted(missing)} is also a category. It can be only one of them.")
        return found

    def definitions(self, analysis: Mapping[str, Any], missing: str | None, *, needed: bool) -> dict[str, str]:
        """The lines of [definitions] itself. They are not `needed` beside those of single variables."""
        shared = {label: each for label, each in self.tables["definitions"].items() if not self.is_variable(each)}
        found = self.defined("definitions", shared, missing)
        if self.command not in CATEGORICAL:
            return found
        level = analysis.get("level")
        measured = all(each in NUMERIC_LEVELS for each in (level.values() if isinstance(level, dict) else [level]))
        if len(found) < 2 and (found or (needed and not measured)):
            self.fault("definitions", "needs at least two categories, each as label = definition.")
        order = self.tables["analysis"].get("categories")
        order = list(found) if _blank(order) else [tidy(label) for label in kinds.NAMES.read(order)]
        if sorted(order) != sorted(found):
            self.fault("analysis.categories", f"must list the labels of [definitions], {listed(list(found))}.")
            return found
        return {label: found[label] for label in order}

    def check_threshold(self) -> None:
        together = [field for field in self.fields if field.name.startswith("threshold")]
        blank = [field for field in together if _blank(self.tables["review"].get(field.name))]
        for field in blank if len(blank) < len(together) else ():
            self.fault(field.path, "is blank. A threshold goes together with why it was chosen, and by whom.")

    def check_together(self, plan: Plan) -> None:
        try:
            plan.options()
        except Refusal as refusal:
            self.fault("analysis", refusal.message, " ".join(map(FIELD_NAMES.advice, refusal.remedies)))


def _answer(field: Field, value: Any, analysis: Mapping[str, Any]) -> Any:
    """Raises a ValueError with the problem and, where it is of use, the field's help."""
    if field.kind == "flag":
        if value is not None and not isinstance(value, bool):
            raise ValueError(f"must be true or false, without quotes, not {quoted(value)}.")
        if not value and not field.waiver(analysis):
            raise ValueError("is not confirmed.", f"{field.label}: set it to true if that holds. " + field.help)
        return bool(value)
    if field.kind == "gates":
        return _gates(value)
    if _blank(value) or value == [] or (field.kind == "whole" and value == 0):
        raise ValueError("is blank.", field.help)
    if field.kind == "text":
        parts = value if isinstance(value, list) else [value]
        if any(_blank(part) or not isinstance(part, str | int | float | datetime.date) for part in parts):
            raise ValueError("must be text in quotes.", field.help)
        return printable(", ".join(map(str, parts)).strip().replace("\r\n", "\n").replace("\t", " "))
    try:
        return (kinds.whole(2, 10**12) if field.kind == "whole" else kinds.number()).read(value)
    except ValueError as expected:
        raise ValueError(f"must be {expected}, not {quoted(value)}.") from None


def _gates(value: object) -> list[str]:
    if value is None:
        raise ValueError("is missing. List the reviews that the record needs, or write [] for none.")
    gates = [gate for gate in dict.fromkeys(map(gate_name, kinds.NAMES.read(value))) if gate != VERIFIER]
    if unknown := [gate for gate in gates if gate not in GATES]:
        raise ValueError(f"has no review called {listed(unknown)}. Choose among: {', '.join(GATES)}.")
    return gates
