"""Options of `ioa` and `study`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from coincide.messages import Refusal, mention
from coincide.options import kinds
from coincide.options.base import Options, option

METHODS = (
    *("total-count", "mean-count", "exact-count"),
    *("interval-by-interval", "scored-interval", "unscored-interval", "trial-by-trial"),
    *("total-duration", "mean-duration", "mean-latency", "mean-irt", "duration-per-interval", "overlap"),
    *("time-window", "time-unit-kappa"),
)
COEFFICIENTS = ("ac1", "cohen", "alpha")  # that a binned log can be handed to
MOST_SECONDS = 10_000_000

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


def _method(*choices: str) -> kinds.Kind:
    kind = kinds.choice(*choices)

    def read(value: object) -> object:
        word = re.sub(r"[\s_]+", "-", str(value).strip().lower())
        if word == "total":
            raise ValueError("total-count, total-duration or interval-by-interval (each is called total somewhere)")
        return kind.read(word)

    return replace(kind, read=read, metavar="METHOD")


@dataclass(frozen=True, kw_only=True)
class BehaviorOptions(Options):
    """What `ioa` and `study` share. Times are stored as seconds."""

    method: str | None = option(
        _method(*METHODS), "question", "Method", f"How agreement is counted. No default: {', '.join(METHODS)}."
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
    cut: bool = option(
        kinds.FLAG,
        "reading",
        "Cut to the same length",
        "Leave out what was recorded after "
        + mention("duration")
        + ", or else after the shorter of two records ended.",
        default=False,
    )
    observers: Sequence[str] | None = option(
        kinds.NAMES, "reading", "Observers", "The pair to compare, where an observation has more than two observers."
    )
    sheet: str | None = option(kinds.NAME, "reading", "Sheet", "The sheet of a workbook.")
    digits: int = option(
        kinds.whole(0, 13), "output", "Decimals", "Decimals in a percentage; a coefficient gets two more.", default=1
    )

    def __post_init__(self) -> None:
        if self.method is None:
            raise Refusal(
                "Choose how agreement is counted, with " + mention("method") + f": {', '.join(METHODS)}.", kind="option"
            )
        if self.method in ("time-window", "time-unit-kappa") and self.window is None:
            raise Refusal(
                f"{self.method} needs "
                + mention("window")
                + ": the most seconds that two matching marks may lie apart, such as 2. "
                "It has no default, because the result depends on it.",
                kind="option",
            )

    def for_table(self) -> Self:
        """The options that read a result's `table()`, which holds only what was picked from the source.

        `sheet` stays: a frame ignores it, and it keeps a report from being saved over the workbook that was read.
        """
        picking = ("observers", "id", "no_id", "no_header", *["behavior"] * self.pseudonymize)
        return type(self)(**{name: value for name, value in vars(self).items() if name not in picking})


@dataclass(frozen=True, kw_only=True)
class IOAOptions(BehaviorOptions):
    """One observation."""

    method: str | None = option(
        _method(*METHODS, *COEFFICIENTS),
        "question",
        "Method",
        f"How agreement is counted. No default: {', '.join(METHODS)}; "
        f"or, for the intervals of a log, {', '.join(COEFFICIENTS)}.",
    )
    id: str | None = option(
        kinds.COLUMN, "reading", "Identifier column", "A table's column that names the intervals or trials."
    )
    no_id: bool = option(kinds.FLAG, "reading", "No identifier column", "No column names the rows.", default=False)
    no_header: bool = option(
        kinds.FLAG, "reading", "No header row", "A table's first row holds data, not names.", default=False
    )


@dataclass(frozen=True, kw_only=True)
class StudyOptions(BehaviorOptions):
    """Many observations."""

    checklist: bool = option(
        kinds.FLAG,
        "question",
        "Single-case checklist",
        "Check for a second observer in every phase, and in 20% of the observations of each condition.",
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
    dates: Literal["day-first", "month-first"] | None = option(
        kinds.choice("day-first", "month-first"), "reading", "Order in dates", "How to read a date such as 03/04/2026."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minimum is not None and (self.minimum <= 1) != (self.method == "time-unit-kappa"):
            raise Refusal(
                mention("minimum") + " is a percentage such as 80; for time-unit-kappa it is a kappa such as 0.6.",
                kind="option",
            )

    def for_table(self) -> Self:
        """A result's table has a row for every behavior that an observer watched for."""
        return replace(super().for_table(), listed_only=True)
