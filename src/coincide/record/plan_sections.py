"""The plan, as a report shows it."""

from collections.abc import Iterator, Mapping
from typing import Any

from coincide.data.names import label_text
from coincide.messages import quoted
from coincide.options.ioa_methods import OTHERS
from coincide.record.disguise import Names
from coincide.record.fields import BEHAVIOR, CATEGORICAL, FIELDS, PLANNED, Field, plan_options
from coincide.record.history import History
from coincide.record.holding import lists_raters
from coincide.record.plan import Plan
from coincide.report.document import Block, Facts, Paragraph, Table

_FIELDS: dict[tuple[str, str], Field] = {(field.table, field.name): field for field in FIELDS}
_NAME_NOBODY = {("review", "gates"), ("analysis", "command"), ("analysis", "categories")} | {
    ("analysis", option.name)
    for command in PLANNED
    for option in plan_options(command)
    if option.kind.choices or option.kind.shape == "number" or option.name in ("observers", "what_if_shift", "method")
}


def label(plan: Plan, table: str, name: str) -> str:
    """What a field is called. One from another release keeps its own name."""
    if table == "definitions":
        return f"Definition of {name}"
    labels = {option.name: option.label for option in plan_options(plan.command)} if table == "analysis" else {}
    field = _FIELDS.get((table, name))
    return field.label if field else labels.get(name, name.replace("_", " ").capitalize())


def value(table: str, name: str, given: Any, names: Names) -> str:
    """A field's value in words."""
    field = _FIELDS.get((table, name))
    if given is None or isinstance(given, bool):
        return "(none)" if given is None else "yes" if given else "no"
    if (table, name) == ("design", "missing_symbol"):
        return quoted(names.text(given))
    if name in ("analyst", "verifier", "threshold_justified_by") and field:
        return names.person(_text(given))
    if (field and field.personal) or (table, name) == ("analysis", "sheet"):
        return names.private(_text(given))
    if (table, name) == ("analysis", "observers"):
        given = [names.name("observer", each) for each in given]
    elif (table, name) == ("analysis", "what_if_shift"):
        given = [f"{names.name('observer', each)}: {_text(amount)}" for each, amount in given.items()]
    elif table == "analysis" and name in ("method", "scoring") and isinstance(given, dict):
        given = [f"{'others' if each == OTHERS else names.text(each)}: {word}" for each, word in given.items()]
    elif isinstance(given, Mapping):  # such as units with their reasons
        return names.private(_text(given))
    return _text(given) if (table, name) in _NAME_NOBODY else names.text(_text(given))


def _text(given: Any) -> str:
    if isinstance(given, Mapping):
        return "; ".join(f"{name}: {_text(each)}" for name, each in given.items())
    if isinstance(given, list):
        return ("; " if given and isinstance(given[0], list) else ", ").join(map(_text, given)) or "(none)"
    return label_text(given)


def _facts(plan: Plan, table: str, names: Names) -> list[tuple[str, str]]:
    return [(label(plan, table, name), value(table, name, each, names)) for name, each in plan.to_dict()[table].items()]


def question(plan: Plan, names: Names) -> Iterator[Block]:
    """What a reader must know before the number."""
    first = [label(plan, "design", name) for name in ("construct", "unit", "decision")]
    yield Facts([fact for fact in _facts(plan, "design", names) if fact[0] in first])


def definitions(plan: Plan, names: Names) -> Iterator[Block]:
    """Each category or behavior, with its operational definition."""
    what = "Category" if plan.command in CATEGORICAL else "Behavior" if plan.command in BEHAVIOR else "Score"
    shown = names.text if plan.command in BEHAVIOR else str
    shared = [(name, meaning) for name, meaning in plan.to_dict()["definitions"].items() if name not in plan.variables]
    for title, defined in {"Other variables" if plan.variables else "": shared, **plan.variables}.items():
        if rows := [[shown(name), names.text(meaning)] for name, meaning in defined]:
            yield Table(names.text(title), [what, "Operational definition"], rows)


def threshold(plan: Plan, names: Names) -> Iterator[Block]:
    """The plan's own threshold. It is never compared with the result."""
    if plan.review.threshold is not None:
        yield Facts(_facts(plan, "review", names)[1:])
        yield Paragraph("This threshold is the plan's own. The reviewers weigh the result against it.", "quiet")


def plan_blocks(record: History, names: Names) -> Iterator[Block]:
    """The present plan in full."""
    plan = record.plan
    yield Facts(_facts(plan, "design", names))
    if "rater_names" in plan.design and not lists_raters(record.state.current(), plan):
        yield Paragraph("The plan describes its raters, so their names in the data were not checked.", "quiet")
    unasked = [(name.capitalize(), "none") for name in ("comparison", "what-if") if not _has(plan, name)]
    yield Table("The analysis", ["Option", "Declared"], [*_facts(plan, "analysis", names), *unasked])
    rows = [[label(plan, "confirm", name), _answer(plan, name)] for name in plan.confirm]
    yield Table("Conditions", ["Condition", "Confirmed"], rows)


def _has(plan: Plan, view: str) -> bool:
    return any(name.startswith("compare" if view == "comparison" else "what_if") for name in plan.analysis)


def _answer(plan: Plan, name: str) -> str:
    field = _FIELDS.get(("confirm", name))
    waiver = field and field.waiver(plan.analysis)
    return "yes" if plan.confirm[name] else f"no; the analysis allows for it ({waiver})" if waiver else "no"
