"""Holding the data to the plan's number of ratings and its raters."""

import re
from collections import Counter
from collections.abc import Iterator

from coincide.data.labels import BLANKS
from coincide.data.words import key, tidy
from coincide.messages import MOST_LISTED, Place, Refusal, counted, listed, quoted
from coincide.options.ratings import ReadingOptions
from coincide.record.plan import Plan
from coincide.record.table import Table


def hold(table: Table, plan: Plan) -> None:
    """Refuse data that depart from the plan. Its categories are checked where the ratings are read."""
    for field in ("ratings_per_unit", "number_of_raters"):
        if isinstance(plan.design.get(field), int):
            _check_sizes(table, plan, field)
    if lists_raters(table, plan):
        text = str(plan.design["rater_names"])
        strangers = [name for name in table.observers if not _mentions(text, name)]
        if strangers or (len(table.observers) < len(_parts(text)) and _is_plain_list(text, table, plan)):
            raise Refusal(
                f"The plan's raters are {quoted(text)}, but the data have {listed(table.observers)}. "
                "Use the planned data, or amend rater_names in the plan."
            )


def lists_raters(table: Table, plan: Plan) -> bool:
    """Whether the plan names its raters, as opposed to describing them: it has one of their names, or one each."""
    if "rater_names" not in plan.design or not table.observers:
        return False
    text = str(plan.design["rater_names"])
    return len(_parts(text)) == len(table.observers) or any(_mentions(text, name) for name in table.observers)


def _parts(text: str) -> list[str]:
    return [part for part in map(tidy, re.split(r"[,;\n]|\band\b", text)) if part]


def _is_plain_list(text: str, table: Table, plan: Plan) -> bool:
    """Names and nothing else, each of whom must then be present."""
    return not plan.analysis.get("incomplete") and set(map(key, table.observers)) <= set(map(key, _parts(text)))


def _mentions(text: str, name: str) -> bool:
    flags = re.IGNORECASE if len(name) > 1 else re.NOFLAG  # a rater called A is not the article
    return bool(re.search(rf"(?<!\w){re.escape(tidy(name))}(?!\w)", tidy(text), flags))


def _check_sizes(table: Table, plan: Plan, field: str) -> None:
    planned, gaps = int(plan.design[field]), plan.analysis.get("incomplete")
    odd = [(unit, size) for unit, size in _sizes(table, plan) if size > planned or (size < planned and not gaps)]
    if odd:
        raise Refusal.at(
            f"The plan has {field} = {planned}, but:",
            [Place(f"{unit} has {counted(size, 'rating')}") for unit, size in odd[:MOST_LISTED]],
            "Use the planned data, or amend the plan.",
            len(odd),
        )


def _sizes(table: Table, plan: Plan) -> Iterator[tuple[str, int]]:
    """Each unit with its number of ratings."""
    rated, options = table.rated, plan.options()
    if table.layout == "table":
        yield "a contingency table's unit", 2
    elif table.layout == "counts" and isinstance(options, ReadingOptions):
        rated = [i for i in rated if key(table.header[i]) not in {*BLANKS, *map(key, options.marks)}]
        yield from ((f"unit {row[0]!r}", sum(int(row[i] or 0) for i in rated)) for row in table.rows)
    else:
        sizes, naming = Counter[tuple[str | None, ...]](), [0, *table.context]
        for row in table.rows:
            sizes[tuple(row[i] for i in naming)] += sum(row[i] is not None for i in rated)
        yield from ((f"unit {names[0]!r}", size) for names, size in sizes.items())
