"""A method with its settings, and the rules that its result depends on, as sentences."""

from dataclasses import dataclass, replace
from typing import Self

from coincide.messages import counted
from coincide.methods.sessions.events import Log
from coincide.methods.sessions.ioa_methods import IOAMethod
from coincide.methods.sessions.times import SECOND, spoken

_SCORING = {
    "": "An episode marks every interval in which it spends any time (partial-interval recording).",
    "whole-interval": "An interval is marked only if the behavior lasts throughout it (whole-interval recording).",
    "momentary": "An interval is marked if the behavior is in progress as it ends (momentary time sampling).",
}


@dataclass(frozen=True)
class Counting:
    """How agreement is counted. `width` and `window` are in microseconds, and None unless they apply.

    `tolerance` is in units. Of a log's `n_pairs`, `n_short` end on a short interval, and `episodes` says whether any
    has behavior that lasts.
    """

    method: IOAMethod
    width: int | None
    window: int | None
    tolerance: int
    n_pairs: int = 0
    n_short: int = 0
    episodes: bool = False

    @property
    def bin_seconds(self) -> float | None:
        """The width of an interval."""
        return None if self.width is None else self.width / SECOND

    @property
    def window_seconds(self) -> float | None:
        """The window, or time-unit kappa's tolerance."""
        return None if self.window is None else self.window / SECOND

    def for_log(self, log: Log) -> Self:
        """With what the conventions say about these pairs."""
        short = int((log.length % self.width > 0).sum()) if self.width else 0
        return replace(self, n_pairs=log.size, n_short=short, episodes=bool(log.lasting.any()))

    def conventions(self) -> list[str]:
        """The definition first."""
        method = self.method
        rules = [
            f"{method.title} is {method.rule}."
            if method.is_kappa
            else f"{method.title} agreement is {method.rule}. It is not corrected for chance."
        ]
        if self.width:
            rules.append(f"{'Units' if method.is_kappa else 'Intervals'} are {spoken(self.width / SECOND)} wide.")
        if self.n_pairs and self.width and not (method.variant or method.exclusive):
            rules.append("An event on an edge belongs to the later interval, and one at the very end to the last.")
        if self.n_short:
            where = "" if self.n_short == self.n_pairs else f" in {counted(self.n_short, 'comparison')}"
            rules.append(f"The last interval is shorter than the others{where}, and has full weight.")
        if method.exclusive:
            moment = "as it ends" if method.variant == "momentary" else "at its middle"
            rules.append(f"A unit's code is the state in progress {moment}. Time in no state is one more code.")
        elif method.marks_intervals and (self.episodes or method.variant):
            rules.append(_SCORING[method.variant])
        elif self.episodes and method.amount == "count":
            rules.append("An episode is one event, at its start.")
        if method.from_log == "episode" and self.n_pairs:
            rules.append("Episodes are paired in order, and the two of a pair must overlap.")
        if method.is_kappa:
            rules.append(f"The tolerance is {counted(self.tolerance, 'unit')} on either side.")
            rules.append("No standard error is given, because neighboring units are not independent.")
        elif self.window is not None:
            rules.append(f"Events match if they lie {spoken(self.window / SECOND)} apart or less.")
        elif method.variant == "seconds":
            rules.append("Behavior that lasts is compared second by second, and the window does not apply to it.")
        elif method.zeros_agree:
            rules.append("0 against 0 counts as full agreement.")
        return rules
