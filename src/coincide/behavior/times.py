"""Times as whole microseconds, so that 4.4 − 2.4 is exactly 2."""

from collections.abc import Callable

import numpy as np
import polars as pl

from coincide.arrays import Floats, Ints
from coincide.data.coding import as_text
from coincide.data.numbers import read_numbers
from coincide.messages import MOST_LISTED, Place, Refusal, quoted
from coincide.options.behavior import MOST_SECONDS, seconds

SECOND = 1_000_000


def ticks(times: Floats) -> Ints:
    """Seconds as microseconds. Exact for any decimal of up to six places."""
    return np.rint(times * SECOND).astype(np.int64)


def tick(time: float | str | None) -> int | None:
    """An option's seconds as microseconds."""
    return None if time is None else round(float(time) * SECOND)


def spoken(time: float) -> str:
    """Seconds in a sentence: '2.5 s'."""
    return f"{time:,.6f}".rstrip("0").removesuffix(".") + " s"


def refuse_any(wrong: np.ndarray, why: str, place: Callable[[int], Place], remedy: str) -> None:
    """Stop if any item is flagged, and name the first few."""
    found = np.flatnonzero(wrong)
    if len(found):
        raise Refusal.at(why, [place(int(i)) for i in found[:MOST_LISTED]], remedy, len(found))


def read_times(column: pl.Series, place: Callable[[int, str], Place], delimiter: str = "") -> Floats:
    """Seconds from numbers, m:ss or h:mm:ss, with NaN for a blank. `place` locates a cell and says what it holds."""
    if column.dtype in (pl.Duration, pl.Time):
        column = column.cast(pl.Duration("ns")).dt.total_nanoseconds() / 1e9
    if column.dtype == pl.Float32:  # by its digits: widened as it is, 602.1 would become 602.099976
        column = column.cast(pl.String).cast(pl.Float64)
    if column.dtype.is_numeric():
        times = column.cast(pl.Float64).to_numpy(writable=True)
        filled = ~np.isnan(times)
    else:
        column = as_text(column)
        times = read_numbers(column, delimiter)
        filled = column.is_not_null().to_numpy(writable=True)
        others = np.flatnonzero(filled & np.isnan(times))
        texts = column.gather(others)
        clocks = {text: seconds(text) for text in texts.unique()}
        times[others] = texts.replace_strict(clocks, return_dtype=pl.Float64).to_numpy() if clocks else np.nan
        filled[others] = ~texts.str.strip_chars().str.to_uppercase().is_in(["", ".", "NA", "N/A"]).to_numpy()
    refuse_any(
        filled & ~((times >= 0) & (times <= MOST_SECONDS)),
        f"A time must be seconds, m:ss or h:mm:ss, not negative and at most {MOST_SECONDS:,} seconds:",
        lambda i: place(i, quoted(column[i])),
        "Correct these cells. Times count from the start of the observation.",
    )
    return times


def clock_notes(column: pl.Series) -> list[str]:
    """A spreadsheet takes a typed 1:30 for an hour and a half, and saves it as 1:30:00."""
    texts = column.head(1000).drop_nulls()
    if column.dtype != pl.String or len(texts) < 2 or not texts.str.contains(r"^\s*\d+:\d\d:00\s*$").all():
        return []
    return [
        f"Every time is a whole minute, and {quoted(texts[-1])} was read as hours, minutes and seconds. "
        "A spreadsheet stores a typed m:ss that way; if that happened here, type the times as seconds."
    ]
