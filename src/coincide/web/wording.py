"""Options in the page's words: each by its label, and each choice by its caption."""

from collections.abc import Mapping

from coincide.api import Command
from coincide.messages import Mention
from coincide.methods.sessions.ioa_methods import METHODS
from coincide.options.base import declared
from coincide.report.spelling import Spelling
from coincide.web.catalog import WORKSHEETS

_CAPTIONS = {
    ("layout", "units"): "A row per unit, a column per observer",
    ("layout", "observers"): "A row per observer",
    ("layout", "long"): "A row per rating",
    ("layout", "counts"): "A row per unit, a count per category",
    ("layout", "table"): "Two observers' contingency table",
    ("agreement", "absolute"): "Absolute agreement",
    ("measure", "single"): "A single rater's score",
    ("measure", "average"): "The average of the raters",
    ("compare", "complete-cases"): "Complete cases only",
    ("time_unit", "ms"): "Milliseconds",
    ("time_unit", "s"): "Seconds",
    ("time_unit", "min"): "Minutes",
    ("time_unit", "m:ss"): "Minutes and seconds (m:ss)",
    ("dates", "day-first"): "Day first",
    ("dates", "month-first"): "Month first",
}


def caption(name: str, choice: str) -> str:
    """One of an option's choices, as the page shows it."""
    if name == "method" and choice in METHODS:
        return METHODS[choice].title
    if choice in WORKSHEETS:
        return WORKSHEETS[choice].title
    return _CAPTIONS.get((name, choice), choice.capitalize())


def option_labels(entry: Command | None, others: Mapping[str, str] | None = None) -> Spelling:
    """As in “Layout: A row per rating”. `others` has the labels of a form's own fields, which come first."""
    known = declared(entry.options) if entry else {}
    labels = {name: option.label for name, option in known.items()} | dict(others or {})

    def label(mention: Mention) -> str:
        name, value = mention.name, mention.value
        title = labels.get(name, name.replace("_", " ").capitalize())
        if value is None or value is True:
            return f"“{title}”"
        if name in known and isinstance(value, str) and value in known[name].kind.choices:
            return f"“{title}: {caption(name, value)}”"
        return f"“{title}: {', '.join(map(str, value)) if isinstance(value, list | tuple) else value}”"

    return Spelling(label, label)
