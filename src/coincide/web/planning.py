"""A plan as a form, and the form as a plan."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from coincide.api import COMMANDS
from coincide.data.dataset import Upload
from coincide.data.names import label_text
from coincide.messages import Mention, Text, spelled
from coincide.options import kinds
from coincide.options.base import declared
from coincide.record import GATES, PLANNED, Field, Plan, PlanRefusal, plan_fields
from coincide.record.fields import USUAL_GATES, gate_title
from coincide.record.plan import written_out
from coincide.web.controls import FormControl, controls, typed
from coincide.web.replies import Reply, answered
from coincide.web.submission import OWN_MATRIX, PLANNED_MATRICES, File, Submission, in_lines
from coincide.web.templating import fill
from coincide.web.wording import option_labels

NOT_PLANNED = ("pseudonymize", "full")  # chosen for each report


def plan_controls(command: str) -> dict[str, list[FormControl]]:
    """A control for each field, by table. The browser adds one for each category's definition."""
    fields = plan_fields(command)
    tables = {
        table: [_control(field, command) for field in fields if field.table == table and field.kind != "gates"]
        for table in ("design", "confirm", "review")
    }
    gates = [FormControl(f"gates.{gate}", gate_title(gate), "", "checkbox", gate in USUAL_GATES) for gate in GATES]
    return tables | {"gates": gates}


def _control(field: Field, command: str) -> FormControl:
    widget: Any = {"flag": "checkbox", "text": "lines"}.get(field.kind, "text")
    return FormControl(field.path, field.label, spelled(field.help, option_labels(COMMANDS[command]).option), widget)


def draft(submission: Submission) -> dict[str, Any]:
    """The tables of a new plan, as entered on the page."""
    offered = controls(submission.entry, {})
    analysis = {
        name: value
        for name, value in _analysis(submission).items()
        if name not in offered or value != offered[name].value
    }
    tables = _tables(submission.plan)
    _sort_definitions(tables["definitions"], analysis)
    return tables | {"analysis": analysis | {"command": submission.command}}


def amended(earlier: Plan, submission: Submission) -> dict[str, Any]:
    """The earlier plan's tables, changed only where a control was changed.

    So a field is kept exactly, even if it has no control or its control cannot hold it.
    """
    shown, tables = form_values(earlier), earlier.to_dict()
    options = {
        name: value
        for name, value in submission.options.items()
        if name not in NOT_PLANNED
        and (value != shown["options"].get(name) or (value == OWN_MATRIX and submission.matrix != shown["matrix"]))
    }
    fields = {path: value for path, value in submission.plan.items() if value != shown["plan"].get(path)}
    analysis = {name: value for name, value in earlier.analysis.items() if name not in options}
    analysis |= _analysis(msgspec.structs.replace(submission, command=earlier.command, options=options))
    entered = _tables(shown["plan"] | fields)
    for path in fields:
        table, _, name = path.partition(".")
        if table != "gates":
            tables.setdefault(table, {})[name] = entered[table][name]
    if set(entered["review"]["gates"]) != set(earlier.review.gates):
        tables["review"]["gates"] = entered["review"]["gates"]
    if "categories" in options or (earlier.labels and any(path.startswith("definitions.") for path in fields)):
        if typed_in := str((shown["options"] | options).get("categories", "")).strip():
            analysis["categories"] = in_lines(typed_in)
        tables["definitions"] = _tables(submission.plan)["definitions"]
        _sort_definitions(tables["definitions"], analysis)
    return tables | {"analysis": analysis}


def _analysis(submission: Submission) -> dict[str, Any]:
    """The options that were filled in, as a plan holds them."""
    given = {name: value for name, value in submission.given().items() if name not in NOT_PLANNED}
    return {name: written_out(value, name) if isinstance(value, Upload) else value for name, value in given.items()}


def _tables(fields: Mapping[str, str | bool]) -> dict[str, Any]:
    """The form's fields by table, with the ticked reviews as a list."""
    tables: dict[str, Any] = {name: {} for name in ("design", "definitions", "confirm", "review", "gates")}
    for path, value in fields.items():
        table, _, name = path.partition(".")
        tables.setdefault(table, {})[name] = value
    tables["review"]["gates"] = [gate for gate, chosen in tables.pop("gates").items() if chosen]
    return tables


def _sort_definitions(definitions: dict[str, Any], analysis: dict[str, Any]) -> None:
    """Give each variable that has categories of its own a table of their definitions."""
    if isinstance(declared_labels := kinds.CATEGORIES.read(analysis.get("categories", ())), dict):
        analysis["categories"] = declared_labels.pop("", None)
        for variable, labels in declared_labels.items():
            definitions[variable] = {label: definitions.pop(f"{variable}.{label}", "") for label in labels}


def form_values(plan: Plan) -> dict[str, Any]:
    """What the page's controls hold for this plan."""
    offered, matrix = controls(COMMANDS[plan.command], {}), None
    options = {name: control.value for name, control in offered.items() if name not in NOT_PLANNED}
    own = {variable: list(dict(defined)) for variable, defined in plan.variables.items()}
    for name, value in (plan.analysis | {"categories": own | {"": plan.categories}}).items():
        if name in options and offered[name].takes_matrix and isinstance(value, list):
            options[name], matrix = OWN_MATRIX, File("the plan's matrix", _delimited(value).encode())
        elif name in options and offered[name].takes_matrix and _has_matrices(value):
            options[name] = PLANNED_MATRICES
        elif name in options:
            options[name] = typed(COMMANDS[plan.command], name, value)
    fields = {each.name: each.value for table in plan_controls(plan.command).values() for each in table}
    for table, values in plan.to_dict().items():
        fields |= {f"{table}.{name}": _typed(value) for name, value in values.items() if table != "analysis"}
    for variable, defined in plan.variables.items():
        del fields[f"definitions.{variable}"]
        fields |= {f"definitions.{variable}.{label}": meaning for label, meaning in defined}
    fields |= {f"gates.{gate}": gate in plan.review.gates for gate in GATES}
    return {"options": options, "plan": fields, "matrix": matrix}


def _has_matrices(by_variable: object) -> bool:
    return isinstance(by_variable, dict) and any(isinstance(each, list) for each in by_variable.values())


def _typed(value: Any) -> str | bool:
    return _delimited([value]) if isinstance(value, list) else value if isinstance(value, bool) else label_text(value)


def _delimited(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(label_text, row) for row in rows)
    return text.getvalue().rstrip()


def refused_plan(refusal: PlanRefusal, command: str) -> Reply:
    """Each fault under its field's label, with the name of the control to mark."""
    entry = COMMANDS.get(command)
    labels = {f"analysis.{name}": each.label for name, each in declared(entry.options).items()} if entry else {}
    labels |= {field.path: field.label for field in plan_fields(command)} if entry and command in PLANNED else {}
    faults = []
    for fault in refusal.faults:
        table, _, name = fault.field.partition(".")
        control = name if table == "analysis" else fault.field
        text = spelled(fault.problem, option_labels(entry).option)
        names_itself = isinstance(fault.problem, Text) and fault.problem.parts[0] == Mention(name)
        if fault.field == "definitions":
            control, text = "categories", "List at least two categories, and define each."
        elif table == "definitions":
            text = f"The definition of “{name}” {text}"
        elif fault.field in labels and not names_itself:
            text = f"“{labels[fault.field]}” {text}"
        faults.append((control, text))
    problem = {"html": fill("faults", faults=faults), "places": [], "controls": [name for name, _ in faults]}
    return answered(problem=problem)._replace(status_code=422)
