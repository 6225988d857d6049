"""The plan, as a report shows it."""

from collections.abc import Iterator, Mapping
from typing import Any

from coincide.data.codes import WITHHELD, Naming
from coincide.data.names import label_text
from coincide.messages import quoted
from coincide.options.base import Option
from coincide.options.ioa_methods import OTHERS
from coincide.record.design_checks import lists_raters
from coincide.record.fields import BEHAVIOR, CATEGORICAL, FIELDS, Field, plan_options
from coincide.record.history import History
from coincide.record.plan import Plan
from coincide.report.document import Block, Facts, Paragraph, Table

_FIELDS: dict[tuple[str, str], Field] = {(field.table, field.name): field for field in FIELDS}
_LABELS = {"categories": "category", "blank": "category", "behavior": "behavior", "states": "behavior"}
_PEOPLE = ("analyst", "verifier", "threshold_justified_by")
_HEADINGS = {"id": "unit", "by": "group"} | {role: role for role in ("unit", "observer", "value", "cluster")}


def label(plan: Plan, table: str, name: str, names: Naming) -> str:
    """What a field is called. One from another release keeps its own name."""
    if table == "definitions":
        return f"Definition of {names.label('variable' if name in plan.variables else _defined(plan), name)}"
    labels = {option.name: option.label for option in plan_options(plan.command)} if table == "analysis" else {}
    field = _FIELDS.get((table, name))
    return field.label if field else labels.get(name, name.replace("_", " ").capitalize())


def value(plan: Plan, table: str, name: str, given: Any, names: Naming) -> str:
    """A field's value in words. It is free text unless it is known to be a number, a choice or a name."""
    field = _FIELDS.get((table, name))
    if given is None or isinstance(given, bool):
        return "(none)" if given is None else "yes" if given else "no"
    if table == "analysis":
        return _option(plan, name, given, names)
    if field and field.kind != "text":
        return _text(given)
    if field and name in _PEOPLE:
        return names.person(_text(given))
    return names.text(quoted(given) if (table, name) == ("design", "missing_symbol") else _text(given))


def _option(plan: Plan, name: str, given: Any, names: Naming) -> str:
    option = next((each for each in plan_options(plan.command) if each.name == name), None)
    items = given if isinstance(given, list) else [given]
    if name == "command" or given == [] or (name == "states" and items == ["all"]):
        return _text(given)
    if name in _HEADINGS:
        return _text([names.heading(_text(each), _HEADINGS[name]) for each in items])
    if name in _LABELS:
        return _text([names.label(_LABELS[name], _text(each)) for each in items])
    if name == "observers":
        return _text([names.name("observer", _text(each)) for each in items])
    if name == "what_if_shift" and isinstance(given, Mapping):
        return _text([f"{names.name('observer', each)}: {_text(amount)}" for each, amount in given.items()])
    if option and option.kind.choices:
        return _choice(plan, option, given, names)
    return _text(given) if option and _is_numeric(option.read(given)) else names.text(_text(given))


def _choice(plan: Plan, option: Option, given: Any, names: Naming) -> str:
    """One of an option's own words; one for each behavior or variable; or a matrix, perhaps with its categories."""
    if option.kind.shape == "matrix" and isinstance(given, list):
        return _text([[names.label("category", _text(cell)) for cell in row] for row in given])
    if not isinstance(stored := option.read(given), Mapping):
        return _text(stored)
    kind = "behavior" if plan.command in BEHAVIOR else "variable"
    named = [("others" if each in (OTHERS, "") else names.label(kind, each), word) for each, word in stored.items()]
    return _text([f"{each}: {word if word in option.kind.choices else names.text(str(word))}" for each, word in named])


def _is_numeric(stored: Any) -> bool:
    return all(isinstance(each, int | float) for each in (stored if isinstance(stored, list | tuple) else [stored]))


def _defined(plan: Plan) -> str:
    return "behavior" if plan.command in BEHAVIOR else "category"


def _text(given: Any) -> str:
    if isinstance(given, Mapping):
        return "; ".join(f"{name}: {_text(each)}" for name, each in given.items())
    if isinstance(given, list):
        return ("; " if given and isinstance(given[0], list) else ", ").join(map(_text, given)) or "(none)"
    return label_text(given)


def _facts(plan: Plan, table: str, names: Naming) -> list[tuple[str, str]]:
    fields = plan.to_dict()[table].items()
    return [(label(plan, table, name, names), value(plan, table, name, each, names)) for name, each in fields]


def _design(facts: list[tuple[str, str]]) -> Iterator[Block]:
    """The fields that are withheld are named together."""
    if shown := [fact for fact in facts if fact[1] != WITHHELD]:
        yield Facts(shown)
    if withheld := [name.lower() for name, text in facts if text == WITHHELD]:
        yield Paragraph(f"Stated in the plan, and withheld here as free text: {', '.join(withheld)}.", "quiet")


def question(plan: Plan, names: Naming) -> Iterator[Block]:
    """What a reader must know before the number."""
    first = [label(plan, "design", name, names) for name in ("construct", "unit", "decision")]
    yield from _design([fact for fact in _facts(plan, "design", names) if fact[0] in first])


def definitions(plan: Plan, names: Naming) -> Iterator[Block]:
    """Each category or behavior, with its operational definition."""
    what = "Category" if plan.command in CATEGORICAL else "Behavior" if plan.command in BEHAVIOR else "Score"
    shared = [(name, meaning) for name, meaning in plan.to_dict()["definitions"].items() if name not in plan.variables]
    own = [(names.label("variable", name), defined) for name, defined in plan.variables.items()]
    for title, defined in [("Other variables" if own else "", shared), *own]:
        if rows := [[names.label(_defined(plan), name), names.text(meaning)] for name, meaning in defined]:
            yield Table(title, [what, "Operational definition"], rows)


def threshold(plan: Plan, names: Naming) -> Iterator[Block]:
    """The plan's own threshold. It is never compared with the result."""
    if plan.review.threshold is not None:
        yield Facts(_facts(plan, "review", names)[1:])
        yield Paragraph("This threshold is the plan's own. The reviewers weigh the result against it.", "quiet")


def plan_blocks(record: History, names: Naming) -> Iterator[Block]:
    """The present plan in full."""
    plan = record.plan
    yield from _design(_facts(plan, "design", names))
    if "rater_names" in plan.design and not lists_raters(record.state.current(), plan):
        yield Paragraph("The plan describes its raters, so their names in the data were not checked.", "quiet")
    unasked = [(name.capitalize(), "none") for name in ("comparison", "what-if") if not _has(plan, name)]
    yield Table("The analysis", ["Option", "Declared"], [*_facts(plan, "analysis", names), *unasked])
    rows = [[label(plan, "confirm", name, names), _answer(plan, name)] for name in plan.confirm]
    yield Table("Conditions", ["Condition", "Confirmed"], rows)


def _has(plan: Plan, view: str) -> bool:
    return any(name.startswith("compare" if view == "comparison" else "what_if") for name in plan.analysis)


def _answer(plan: Plan, name: str) -> str:
    field = _FIELDS.get(("confirm", name))
    waiver = field and field.waiver(plan.analysis)
    return "yes" if plan.confirm[name] else f"no; the analysis allows for it ({waiver})" if waiver else "no"
