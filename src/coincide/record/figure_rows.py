"""Stored figures as the rows of a report's table."""

from collections.abc import Mapping, Sequence

from coincide.data.codes import Naming
from coincide.record.figures import Figure
from coincide.record.plan import Plan
from coincide.report.document import Cell, Table, shown

MOST_SHOWN = 50  # figures of one side in a table


def title(figure: Figure, plan: Plan, names: Naming) -> str:
    """The coefficient, with its group and whether it is a comparison or a what-if."""
    kinds = {"study": ("client", "behavior", "phase"), "ioa": ("behavior",)}.get(plan.command, ("result",))
    parts = [names.name(kind, name) for kind, name in zip(kinds, figure.group, strict=False) if name]
    if figure.role != "result":
        parts.append(figure.role)
    return f"{figure.name} ({', '.join(parts)})" if parts else figure.name


def figures_table(sides: Mapping[str, tuple[Plan, Sequence[Figure]]], names: Naming) -> Table:
    """The figures of each side, such as Before and After, each under its own plan."""
    rows = [
        [side, *_cells(each, plan, names)] for side, (plan, figures) in sides.items() for each in figures[:MOST_SHOWN]
    ]
    limits = "Range" if all(plan.command == "study" for plan, _ in sides.values()) else "Interval"
    cut = any(len(figures) > MOST_SHOWN for _, figures in sides.values())
    note = f"The first {MOST_SHOWN} groups are shown; the record holds them all." if cut else ""
    return Table("", ["Result", "Coefficient", "Estimate", limits, "N"], rows, note=note)


def _cells(figure: Figure, plan: Plan, names: Naming) -> list[Cell]:
    digits, limits = plan.options().digits, (figure.low, figure.high)
    span = " to ".join(shown(limit, digits) or "unbounded" for limit in limits) if limits != (None, None) else ""
    estimate = "undefined" if figure.estimate is None else figure.estimate
    return [title(figure, plan, names), estimate, span, figure.n_units]
