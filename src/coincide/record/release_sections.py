"""What `verify` and the reports say of a result that an earlier release computed by another method."""

from collections.abc import Iterator

from coincide.data.codes import Naming
from coincide.record.entries import Signature, State
from coincide.record.figure_rows import MOST_SHOWN, figures_table, title
from coincide.record.figures import LISTED, Difference
from coincide.record.history import History
from coincide.record.plan import Plan
from coincide.record.superseded import Superseded
from coincide.report.document import Block, Bullets, Cell, Document, Paragraph, Section, Table, shown
from coincide.version import __version__

MOST_PRINTED = 12  # differences of one entry, in the answer of `verify`
_TITLES = {"se": "standard error", "n_units": "units", "n_ratings": "ratings", "low": "lower limit"}
_TITLES |= {"high": "upper limit", "lower_limit": "lower limit of agreement", "upper_limit": "upper limit of agreement"}
_TITLES |= {"sd_differences": "SD of the differences", "n_outside": "units outside the limits"}
_STUDY_TITLES = {"estimate": "mean", "low": "lowest", "high": "highest", "n_units": "observations checked"}
_STUDY_TITLES |= {"n_observations": "observations", "n_undefined": "undefined results"}


def standing(record: History) -> Iterator[str]:
    """The sentences for the status line and the paragraph, if the present result is superseded."""
    state = record.state
    if not (old := state.superseded):
        return
    if old.stop:
        yield f"These figures are from Coincide {old.release}; the method now gives none for these data."
        return
    yield f"Recorded by Coincide {old.release} and recomputed by {__version__}, whose method gives other figures."
    if state.signed_other_figures and state.open_gates:
        yield "Signatures from before that change were given for the recorded figures."


def in_words(number: int, old: Superseded, plan: Plan) -> str:
    """One entry's change of method, with both figures."""
    lines = [_opening(number, old), *_reasons(old)]
    if old.stop:
        return "\n".join(lines) + "\nIts figures could not be recomputed, as the method now stops: " + old.stop.message
    for each in old.differences[:MOST_PRINTED]:
        result, figure, then, now = (shown(cell, 4) for cell in _cells(each, plan, Naming()))
        lines.append(f"  - {result}, {figure}: {then} as recorded, {now} now")
    if (more := len(old.differences) - MOST_PRINTED) > 0:
        lines.append(f"  - and {more:,} more")
    return "\n".join(lines)


def changes(record: History, names: Naming) -> Iterator[Block]:
    """Every superseded result, the latest first."""
    for number, (entry, state) in reversed(list(enumerate(record.trail, 1))):
        if (old := state.superseded) and not isinstance(entry, Signature):
            yield Paragraph(_opening(number, old), "notice")
            yield Bullets(_reasons(old))
            yield _both_figures(old, state, names)


def as_recorded(record: History, names: Naming) -> Document:
    """In place of the result's own report, where the method now stops on the stored data."""
    state = record.state
    figures = state.result or []
    table = figures_table({"As recorded": (state.plan, figures)}, names)
    name = figures[0].name if figures else state.plan.command
    return Document(name, [Section("The result as it was recorded", [table])], state.plan.options().digits)


def _opening(number: int, old: Superseded) -> str:
    return f"Entry {number} was computed by Coincide {old.release}, by a method that has since changed."


def _reasons(old: Superseded) -> list[str]:
    return [f"From {change.release}: {change.what}" for change in old.changes]


def _both_figures(old: Superseded, state: State, names: Naming) -> Block:
    if old.stop:
        return Paragraph("The method now stops on these data: " + names.text(old.stop.message))
    rows = [_cells(each, state.plan, names) for each in old.differences[:MOST_SHOWN]]
    more = len(old.differences) - len(rows)
    header = ["Result", "Figure", f"Recorded ({old.release})", f"Now ({__version__})"]
    return Table("", header, rows, note=f"{more:,} more figures differ." if more else "")


def _cells(difference: Difference, plan: Plan, names: Naming) -> list[Cell]:
    titles = _TITLES | _STUDY_TITLES if plan.command == "study" else _TITLES
    sides: list[Cell] = []
    for value in (difference.stored, difference.found):
        if difference.name == LISTED:
            sides.append("yes" if value else "no")
        elif value is None:
            sides.append("none")
        else:
            sides.append(int(value) if difference.name.startswith("n_") else value)
    figure = titles.get(difference.name, difference.name.replace("_", " "))
    return [title(difference.figure, plan, names), figure, *sides]
