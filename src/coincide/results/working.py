"""The working behind an estimate, with its controls and the units that it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from coincide.stats.confidence import Interval


@dataclass(frozen=True)
class Control:
    """A check on the computed values, of the kind that a verifier makes on paper."""

    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Exclusion:
    """A unit that adds nothing to the result, and why."""

    unit: str
    reason: str


@dataclass(frozen=True)
class FTest:
    """The test of ICC = 0. `f` is None where the ratio is infinite."""

    f: float | None
    p: float
    df1: float
    df2: float


class Working:
    """The steps behind an estimate. Subclasses compute each long part when it is first read."""

    def sizes(self) -> dict[str, int]:
        """The attributes that go into the JSON, each with the number of values that it holds."""
        return {}

    def controls(self) -> list[Control]:
        """The checks on this working."""
        return []

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        """The units left out: all, or the first few."""
        return []

    def textbook_interval(self, level: float) -> Interval | None:
        """The interval by the usual formula. Its `method` names the formula, and the programs that print it."""
        return None

    def diagnostics(self) -> Any:
        """A dataclass that shows where the disagreement lies."""
        return None

    def categories(self) -> Sequence[str | float] | None:
        """The categories, in order, if the coefficient has any."""
        return None

    def __repr__(self) -> str:
        return f"<working: {', '.join(self.sizes())}>"
