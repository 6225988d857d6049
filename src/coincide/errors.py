"""Refusals: where the trouble is, why it stops the calculation, and what to do next."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MOST_LISTED = 10
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Place:
    """A spot in the user's table, in their own names. `row` and `column` count from 1, as a spreadsheet does."""

    text: str
    row: int | None = None
    column: int | None = None


class Refusal(ValueError):
    """The input or the design does not allow a result. The message names the option that settles it, if any."""

    def __init__(self, message: str, places: Iterable[Place] = ()) -> None:
        super().__init__(message)
        self.places = tuple(places)

    @classmethod
    def at(cls, why: str, places: Sequence[Place], remedy: str, total: int | None = None) -> "Refusal":
        """Report several spots together. `total` is their number when `places` holds only the first few."""
        lines = [f"  - {place.text}" for place in places[:MOST_LISTED]]
        more = (total or len(places)) - len(lines)
        if more > 0:
            lines.append(f"  - and {more:,} more")
        return cls("\n".join([why, *lines, remedy]), places)


class Undefined(Refusal):
    """The data are valid, but the coefficient has no value for them. Among groups it is reported, not raised."""


def quoted(text: object) -> str:
    """Users' text inside a message: in quotes, on one line, and of bounded length."""
    line = " ".join(str(text).split())
    return f"'{line if len(line) <= 60 else line[:57] + '...'}'"


def listed(names: Sequence[object], most: int = MOST_LISTED) -> str:
    """The first few names, quoted, and how many follow."""
    shown = ", ".join(quoted(names[i]) for i in range(min(most, len(names))))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """As in '1 unit' and '1,200 units'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters other than the line break are written out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
