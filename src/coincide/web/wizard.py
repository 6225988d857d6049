"""From the kind of data, in plain words, to one worksheet and the reason for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlencode


class Answer(NamedTuple):
    """One radio button."""

    value: str
    label: str
    example: str = ""


class Question(NamedTuple):
    """`kinds` are the kinds of data for which it is asked; the first question, with none, is always asked."""

    name: str
    text: str
    answers: tuple[Answer, ...]
    kinds: tuple[str, ...] = ()


_RATED = ("categories", "ordered", "numbers")
QUESTIONS = (
    Question(
        "kind",
        "What did the observers record?",
        (
            Answer("categories", "Categories", "Engaged, passive or away; yes or no"),
            Answer("ordered", "Ordered ratings", "Mild, moderate or severe; 1 to 5"),
            Answer("numbers", "Numbers", "A test score, a rate, a total time"),
            Answer("events", "Timed events", "Counts, intervals or trials in a session"),
        ),
    ),
    Question(
        "observers",
        "Were the observers the same throughout?",
        (
            Answer("same", "The same observers", "One panel for every unit"),
            Answer("rotate", "They took turns", "Drawn from one pool"),
            Answer("own", "Different for each unit", "Nobody scored twice"),
        ),
        _RATED,
    ),
    Question(
        "gaps",
        "Are there gaps?",
        (
            Answer("no", "No gaps", "Every unit has the same number of ratings"),
            Answer("yes", "Some gaps", "Some units have fewer ratings than others"),
        ),
        _RATED,
    ),
    Question(
        "sessions",
        "How many sessions?",
        (
            Answer("one", "One session", "Two observers watched it"),
            Answer("many", "Many sessions", "Across clients, behaviors or phases"),
        ),
        ("events",),
    ),
)


@dataclass(frozen=True)
class Suggestion:
    """`options` settle what the answers say; an empty one undoes an earlier answer."""

    command: str
    why: str
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def address(self) -> str:
        """The worksheet, with these options chosen."""
        return f"/worksheet/{self.command}?{urlencode(self.options)}".rstrip("?")


def suggest(answers: Mapping[str, str]) -> Suggestion | None:
    """The worksheet that fits, once every question that applies has its answer."""
    kind = answers.get("kind")
    asked = [each for each in QUESTIONS if not each.kinds or kind in each.kinds]
    if any(answers.get(each.name) not in [answer.value for answer in each.answers] for each in asked):
        return None
    if kind == "events":
        return _for_events(many=answers["sessions"] == "many")
    if kind == "numbers":
        return _for_numbers(answers["observers"], gaps=answers["gaps"] == "yes")
    return _for_categories(ordered=kind == "ordered", gaps=answers["gaps"] == "yes")


def _for_events(*, many: bool) -> Suggestion:
    if many:
        return Suggestion(
            "study", "Each session gets its own percentage, and each client, behavior and phase a mean and a range."
        )
    return Suggestion("ioa", "Two records of one session are compared count by count, or moment by moment.")


def _for_numbers(observers: str, *, gaps: bool) -> Suggestion:
    why = "Numbers can be near without being equal, and the ICC takes the size of each difference into account. "
    if observers == "own":
        why += "Since no rater scored twice, the one-way model is chosen."
    elif observers == "rotate" or gaps:
        why += "Since not every rater scored every target, the method for missing scores is chosen."
    else:
        why += "The same raters scored every target, which is the design of the two-way model."
    model = "one-way" if observers == "own" else "two-way"
    options = {"model": model, "incomplete": "on" if gaps or observers == "rotate" else ""}
    return Suggestion("icc", why, options | ({"agreement": ""} if observers == "own" else {}))


def _for_categories(*, ordered: bool, gaps: bool) -> Suggestion:
    if gaps:
        why = "Alpha uses every unit with at least two ratings, whoever gave them, so the gaps need no filling in."
        more = " At the ordinal level, a near miss counts for less than a far one." if ordered else ""
        return Suggestion("alpha", why + more, {"level": "ordinal" if ordered else "nominal"})
    why = "AC1 fits when every unit has the same number of ratings, whether or not the observers change."
    more = " With ordinal weights it is called AC2, and a near miss earns partial credit." if ordered else ""
    return Suggestion("ac1", why + more, {"weights": "ordinal" if ordered else ""})
