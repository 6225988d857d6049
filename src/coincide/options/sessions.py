"""Options of `ioa` and `study`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from coincide.messages import Refusal, Remedy, mention
from coincide.options import kinds
from coincide.options.base import declared, option
from coincide.options.ioa_methods import COEFFICIENTS, METHODS, SCORING, UNCLEAR, by_behavior, method_kind
from coincide.options.reading import SourceOptions

MOST_SECONDS = 10_000_000  # in an observation
LATEST = 2**32  # on a clock, which may count from 1970

_SETTLED = (
    "roles",
    "summary",
    "time-unit",
    "session-length",
    "near-names",
    "near-behaviors",
    "no-pairs",
)  # doubts that a plain table cannot renew
_HOW = "How agreement is counted. No default"
_BY_BEHAVIOR = "Repeat it, as in tantrum=total-duration, for a behavior that needs a method of its own."
_TIME = re.compile(r"(?:(?:(\d+):(?=[0-5]?\d:))?(\d+):(?=[0-5]\d(?!\d)))?(\d+[.,]?\d*|[.,]\d+) ?(?:s|secs?|seconds?)?")


def seconds(text: str) -> float | None:
    """The seconds in '90', '90 s', '1:30' or '0:01:30.5', or None if the text is no such time."""
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return float(text)
    found = _TIME.fullmatch(text.strip().lower()) if text.isascii() else None
    if not found or re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", found[0]):  # '1,200' may be 1.2 or 1200
        return None
    hours, minutes, rest = (float((part or "0").replace(",", ".")) for part in found.groups())
    return 3600 * hours + 60 * minutes + rest


def _time(least: float) -> kinds.Kind:
    def read(value: object) -> float:
        found = seconds(f"{value:.9f}" if isinstance(value, float) else str(value))
        if found is None or not least <= found <= MOST_SECONDS:
            raise ValueError(f"a time in seconds, m:ss or h:mm:ss, from {least:g} to {MOST_SECONDS:,} seconds")
        return found

    return kinds.Kind("text", read, "TIME")


def _start(value: object) -> float:
    """'9:05 AM' is a time of day. Without AM or PM, '2:00' is two minutes."""
    text = f"{value:.6f}" if isinstance(value, float) else str(value).strip().lower()
    if day := re.fullmatch(r"(\d\d?):([0-5]\d)(?::([0-5]\d))? ?([ap])\.?m\.?", text, re.ASCII):
        return 3600.0 * (int(day[1]) % 12 + 12 * (day[4] == "p")) + 60 * int(day[2]) + int(day[3] or 0)
    if (found := seconds(text)) is None or found >= LATEST:
        raise ValueError("a time in seconds, m:ss or h:mm:ss, or a time of day such as 9:05 AM")
    return found


@dataclass(frozen=True, kw_only=True)
class BehaviorOptions(SourceOptions):
    """What `ioa` and `study` share. Times are stored as seconds."""

    method: str | Mapping[str, str] | None = option(
        method_kind(*METHODS), "question", "Method", f"{_HOW}: {', '.join(METHODS)}. {_BY_BEHAVIOR}"
    )
    bin: float | str | None = option(
        _time(0.001), "question", "Interval width", "The width of an interval, in seconds or m:ss. No default."
    )
    window: float | str | None = option(
        _time(0),
        "question",
        "Window",
        "time-window: the most that two matching events may lie apart. time-unit-kappa: the tolerance.",
    )
    duration: float | str | None = option(
        _time(0.001),
        "question",
        "Length of the observation",
        "How long the observers watched, in seconds, m:ss or h:mm:ss, unless the files state it.",
    )
    behavior: str | None = option(
        kinds.NAME, "question", "Behavior", "The one behavior to compare. Otherwise each gets its own result."
    )
    starts: bool = option(
        kinds.FLAG,
        "question",
        "Compare only the starts",
        "time-window: match the starts of behavior that lasts. Otherwise it is compared second by second.",
        default=False,
    )
    scoring: str | Mapping[str, str] | None = option(
        SCORING,
        "question",
        "Scoring of intervals",
        "When a log's interval is marked: if the behavior occurs at all (partial-interval, the usual way), lasts "
        "throughout (whole-interval) or is in progress as it ends (momentary).",
    )
    states: Sequence[str] | None = option(
        kinds.NAMES,
        "question",
        "Exclusive states",
        "Behaviors of a log that exclude one another, or the word all. They get one kappa together.",
    )
    cut: bool = option(
        kinds.FLAG,
        "reading",
        "Cut to the same length",
        "Leave out what was recorded after the length that you give, or else after the shorter record ended.",
        default=False,
    )
    start: float | str | None = option(
        kinds.Kind("text", _start, "TIME"),
        "reading",
        "Start of the observation",
        "When the observation began on the clock of the log: a time of day, or a place in a video.",
    )
    time_unit: str | None = option(
        kinds.choice("ms", "s", "min", "m:ss"),
        "reading",
        "Unit of times",
        "What plain numbers count, unless their heading says. m:ss is for a 1:30 that a spreadsheet stored as 1:30:00.",
    )
    sampled: bool = option(
        kinds.FLAG,
        "reading",
        "Only a sample was scored twice",
        "Logs: compare only the episodes that the second observer scored, as in a Datavyu reliability column.",
        default=False,
    )
    observers: Sequence[str] | None = option(
        kinds.COLUMNS, "reading", "Observers", "The pair to compare, where an observation has more than two observers."
    )
    digits: int = option(
        kinds.whole(0, 13), "output", "Decimals", "Decimals in a percentage; a coefficient gets two more.", default=1
    )

    @property
    def methods(self) -> set[str]:
        """Every method that is named."""
        return set(by_behavior(self.method or {}).values())

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method is None:
            choices = ", ".join(METHODS)
            raise Refusal("Choose how agreement is counted, with " + mention("method") + f": {choices}.", kind="option")
        for word in sorted(self.methods.intersection(UNCLEAR)):
            raise self._unclear(word)
        chance_corrected = self.methods & {"time-unit-kappa", *COEFFICIENTS}
        if chance_corrected and (
            len(self.methods) > 1 or (chance_corrected & set(COEFFICIENTS) and not isinstance(self.method, str))
        ):
            raise Refusal(
                f"{min(chance_corrected)} gives a coefficient, which cannot be summarized with other methods. "
                "Give it for all behaviors, or choose one with " + mention("behavior") + ".",
                kind="option",
            )
        if self.states and not chance_corrected:
            kappa = {"method": "time-unit-kappa", "bin": self.bin or 1, "window": 0}
            raise Refusal(
                mention("states") + " gives one kappa over the states, and the method is a percentage.",
                remedies=[Remedy("Use Cohen's kappa over units of time, with no tolerance.", kappa)],
                kind="option",
            )
        if self.states and self.behavior is not None:
            raise Refusal("Give either " + mention("states") + " or " + mention("behavior") + ".", kind="option")
        if self.window is None and (needing := self.methods & {"time-window", "time-unit-kappa"}):
            raise Refusal(
                f"{min(needing)} needs " + mention("window") + ": the most seconds that two matching marks may lie "
                "apart, such as 2. It has no default, because the result depends on it.",
                remedies=[Remedy("Allow 2 seconds on either side.", {"window": 2})],
                kind="option",
            )

    def _unclear(self, word: str) -> Refusal:
        """The question to ask when a word was given that names no one method."""
        if word == "total":
            why = "total-count, total-duration or interval-by-interval: each is called total somewhere."
            meanings = {
                "total-count": "Divide the smaller total count by the larger.",
                "total-duration": "Divide the smaller total time by the larger.",
                "interval-by-interval": "Count the intervals that both or neither marked.",
            }
        else:
            why = f"{word} says how intervals are recorded (" + mention("scoring") + "), not how they are compared."
            meanings = {
                "interval-by-interval": "Count the intervals that both or neither marked.",
                "scored-interval": "Count only the intervals that at least one observer marked.",
            }
            if word == "partial-interval":
                meanings["mean-count"] = "Give partial credit: the smaller count over the larger, in each interval."
        given = by_behavior(self.method or word)
        unclear = [name for name, each in given.items() if each == word]
        scoring = {}
        if word in ("whole-interval", "momentary"):
            scoring["scoring"] = {**by_behavior(self.scoring or {}), **dict.fromkeys(unclear, word)}
        remedies = [
            Remedy(says, {"method": {**given, **dict.fromkeys(unclear, method)}, **scoring})
            for method, says in meanings.items()
        ]
        return Refusal("Say which method is meant. " + why, remedies=remedies, kind="option")

    def for_table(self) -> Self:
        """The options that read a result's `table()`, which holds only what was picked from the source.

        `sheet` stays: a frame ignores it, and it keeps a report from being saved over the workbook that was read.
        """
        used = {name for name, each in declared(SourceOptions).items() if each.topic == "reading"} - {"sheet", "exact"}
        used |= {"reading", "time_unit", "sampled", "each_row"}
        kept = {name: value for name, value in vars(self).items() if name not in used}
        return type(self)(**kept, accept=_SETTLED)


@dataclass(frozen=True, kw_only=True)
class IOAOptions(BehaviorOptions):
    """One observation."""

    method: str | Mapping[str, str] | None = option(
        method_kind(*METHODS, *COEFFICIENTS),
        "question",
        "Method",
        f"{_HOW}: {', '.join(METHODS)}; or, for the intervals of a log, {', '.join(COEFFICIENTS)}. {_BY_BEHAVIOR}",
    )


@dataclass(frozen=True, kw_only=True)
class StudyOptions(BehaviorOptions):
    """Many observations."""

    checklist: bool = option(
        kinds.FLAG,
        "question",
        "Single-case checklist",
        "Check how often there was a second observer: in every phase, and in 20% of each condition's sessions.",
        default=False,
    )
    minimum: float | None = option(
        kinds.number(0, 100),
        "question",
        "Your minimum",
        "Also check each phase's mean against a minimum of your own: a percentage, or a kappa for time-unit-kappa.",
    )
    listed_only: bool = option(
        kinds.FLAG,
        "reading",
        "Only listed behaviors were watched for",
        "Logs: an observer with no row for a behavior was not watching for it. Otherwise they saw none of it.",
        default=False,
    )
    each_row: bool = option(
        kinds.FLAG, "reading", "Each row is a session", "For totals that no column tells apart.", default=False
    )
    dates: Literal["day-first", "month-first"] | None = option(
        kinds.choice("day-first", "month-first"), "reading", "Order in dates", "How to read a date such as 03/04/2026."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minimum is not None and (self.minimum <= 1) != ("time-unit-kappa" in self.methods):
            raise Refusal(
                mention("minimum") + " is a percentage such as 80; for time-unit-kappa it is a kappa such as 0.6.",
                kind="option",
            )

    def for_table(self) -> Self:
        """A result's table has a row for every behavior that an observer watched for."""
        return replace(super().for_table(), listed_only=True)
