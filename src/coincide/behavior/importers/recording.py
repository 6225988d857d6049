"""What an importer gives, and the check on its times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any, NamedTuple

import polars as pl

from coincide.data.names import label_text
from coincide.data.words import tidy
from coincide.messages import Refusal, quoted
from coincide.options.behavior import MOST_SECONDS, seconds


class Event(NamedTuple):
    """Without a time, it says only that the behavior was watched for. `row` is its row in the file, if it has one.

    `subject` and `code` become part of the behavior's name. They stay apart until then, since they may name people.
    """

    behavior: str | None
    time: float | None = None
    stop: float | None = None
    row: int | None = None
    subject: str | None = None
    code: str | None = None


SCHEMA = pl.Schema(zip(Event._fields, (pl.String, pl.Float64, pl.Float64, pl.Int64, pl.String, pl.String), strict=True))


@dataclass(frozen=True, eq=False)
class Recording:
    """A table's rows under the standard column names, or an export's events as a plain tuple per field of `Event`.

    `facts` are the columns that hold one value for all rows; `lists` is among them if the record names every behavior
    that was watched for. `video` pairs recordings that do not number their observation.
    """

    program: str
    content: pl.DataFrame | list[tuple[object, ...]]
    facts: dict[str, str | float] = field(default_factory=dict)
    notes: Sequence[str] = ()
    video: str = ""
    file: str = ""

    @classmethod
    def of(
        cls, program: str, events: Sequence[Event], notes: Sequence[str] = (), video: str = "", **facts: object
    ) -> "Recording":
        """One observer's events. Blank facts are dropped, and an empty record keeps a row to show who watched."""
        timed = [event for event in events if event.time is not None]
        seen = {(event.behavior, event.code) for event in timed} if len(timed) < len(events) else set()
        unseen = [event for event in events if event.time is None and (event.behavior, event.code) not in seen]
        stated = {
            name: value
            if name in ("duration", "lists") and isinstance(value, float | bool)
            else tidy(label_text(value))
            for name, value in facts.items()
            if value
        }
        return cls(program, list(zip(*unseen + timed or [Event(None)], strict=True)), stated, notes, video)

    @property
    def is_export(self) -> bool:
        """As opposed to a plain table."""
        return isinstance(self.content, list)

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.content[0] if isinstance(self.content, list) else self.content)

    def columns(self) -> Mapping[str, Sequence[object]]:
        """The rows as plain sequences."""
        if isinstance(self.content, list):
            return dict(zip(Event._fields, self.content, strict=True))
        return self.content.to_dict(as_series=False)

    def has(self, column: str) -> bool:
        """Whether the file states this, row by row or once."""
        return column in self.facts or column in (Event._fields if self.is_export else self.content)


def rows_of(recordings: Sequence[Recording]) -> pl.DataFrame:
    """The rows of all, one below another. Exports share one frame, which costs far less than a frame for each."""
    frames: list[pl.DataFrame] = []
    for is_export, run in groupby((each.content for each in recordings), lambda content: isinstance(content, list)):
        contents: list[Any] = list(run)
        if is_export:
            columns = (list(chain.from_iterable(parts)) for parts in zip(*contents, strict=True))
            contents = [pl.DataFrame(list(map(pl.Series, SCHEMA, columns, SCHEMA.values())))]
        frames += contents
    return pl.concat(frames, how="diagonal", rechunk=True)


def time_in(value: object, where: str) -> float | None:
    """Checked seconds, or None for a blank."""
    if type(value) is float and 0 < value <= MOST_SECONDS:
        return value
    if value is None or value in ("", "NA"):
        return None
    found = value if isinstance(value, float | int) else seconds(str(value))
    if found is None or isinstance(found, bool) or not 0 <= round(found, 6) <= MOST_SECONDS:
        raise Refusal(f"{where} has {quoted(value)} where a time belongs, in seconds from the start. Correct it.")
    return abs(float(found))


def required_time(value: object, where: str) -> float:
    """The time of something that cannot lack one."""
    found = time_in(value, where)
    if found is None:
        raise Refusal(f"{where} has no time. Correct it, or export the session again.")
    return found
