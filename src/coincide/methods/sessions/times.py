"""Times as people write them, and as whole microseconds, so that 4.4 − 2.4 is exactly 2."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.tidy import Tidy
from coincide.messages import MOST_LISTED, Note, Place, Refusal, Remedy, quoted
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.options.sessions import LATEST, MOST_SECONDS, BehaviorOptions, seconds
from coincide.reading.dates import rough_dates
from coincide.reading.labels import BLANKS, NO_VALUE
from coincide.reading.numbers import read_numbers, seconds_in
from coincide.reading.sessions.propose import Batch
from coincide.sources.columns import Column, NumberColumn, pick, texts_of, widened
from coincide.sources.spelling import key

SECOND = 1_000_000
UNITS = {"ms": 0.001, "s": 1.0, "min": 60.0}  # in seconds
TIME_UNIT = "time-unit"  # the kind of doubt about what a time counts
_UNIT_WORDS = {"ms": "ms|msecs?|milliseconds?", "min": "mins?|minutes?"}
_WHOLE_MINUTE = re.compile(r"\s*\d+:\d\d:00\s*")


def ticks(times: Floats) -> Ints:
    """Seconds as microseconds. Exact for any decimal of up to six places."""
    return np.rint(times * SECOND).astype(np.int64)


def tick(time: float | str | None) -> int | None:
    """An option's seconds as microseconds."""
    return None if time is None else round(float(time) * SECOND)


def spoken(time: float) -> str:
    """Seconds in a sentence: '2.5 s'."""
    return f"{time:,.6f}".rstrip("0").removesuffix(".") + " s"


def refuse_any(
    wrong: np.ndarray, why: str, place: Callable[[int], Place], advice: str, *remedies: Remedy, kind: str = "input"
) -> None:
    """Stop if any item is flagged, and name the first few."""
    found = np.flatnonzero(wrong)
    if len(found):
        places = list({(each := place(int(i))).text: each for i in found[:MOST_LISTED]}.values())
        total = len(found) if len(places) == MOST_LISTED else len(places)  # a row may hold many entries
        raise Refusal.at(why, places, advice, total, remedies=remedies, kind=kind)


def read_times(column: Column, place: Callable[[int, str], Place], unit: str = "s", delimiter: str = "") -> Floats:
    """Seconds from numbers in a `unit`, m:ss, h:mm:ss or times of day, with NaN for a blank.

    `place` locates a cell and says what it holds.
    """
    if isinstance(column, NumberColumn):
        times = widened(column.numbers).astype(np.float64) * UNITS.get(unit, 1)
        filled = ~np.isnan(times)
    else:
        codes, values = column.coded
        distinct = _seconds(values, unit, delimiter)
        odd = np.flatnonzero(np.isnan(distinct))
        given = np.append(np.ones(len(distinct), bool), False)
        given[odd] = [key(text) not in BLANKS | NO_VALUE | {"none"} for text in texts_of(pick(values, odd))]
        times, filled = np.append(distinct, np.nan)[codes], given[codes]
    refuse_any(
        filled & ~((times >= 0) & (times < LATEST)),
        "A time must be seconds, m:ss, h:mm:ss or a time of day, and not negative:",
        lambda i: place(i, quoted(column.text(i))),
        "Correct these cells.",
    )
    return times


def _seconds(values: Any, unit: str, delimiter: str) -> Floats:
    """A unit applies to plain numbers. 'm:ss' takes back what a spreadsheet made of a typed 1:30."""
    found = read_numbers(values, delimiter)
    if unit != "s":
        texts = texts_of(values)
        scale = [1 / 60 if unit == "m:ss" and _WHOLE_MINUTE.fullmatch(text) else 1 for text in texts]
        found *= [each if ":" in text else UNITS.get(unit, 1) for text, each in zip(texts, scale, strict=True)]
        found = found.round(9)
    odd = np.flatnonzero(np.isnan(found))
    texts = texts_of(pick(values, odd))
    found[odd] = [
        np.nan if (each := _written_out(text, day)) is None else each
        for text, day in zip(texts, rough_dates(texts), strict=True)
    ]
    return found


def _written_out(text: str, day: date | None) -> float | None:
    """'90 s', '10 min', '2 min 30 s', or a date with a time of day, which counts from 1970."""
    if found := re.fullmatch(r"(\d+(?:\.\d+)?) ?m(?:in(?:ute)?s?)?\.?(?: ?(\d\d?) ?s(?:ec(?:ond)?s?)?)?", key(text)):
        return 60 * float(found[1]) + float(found[2] or 0)
    if day and (clock := re.search(r"[ t](\d\d?:\d\d)(:\d\d(?:\.\d+)?)?( ?[ap]\.?m\.?)?z?$", key(text))):
        of_day = seconds_in(clock[1] + (clock[2] or ":00") + (clock[3] or ""))
        return None if of_day is None else 86400 * max((day - date(1970, 1, 1)).days, 0) + of_day
    return seconds(text)


def read_log_times(
    tidy: Tidy, role: str, batch: Batch, entries: SessionEntries, options: BehaviorOptions, notes: list[str]
) -> Floats:
    """One of a log's columns of times, in the unit that its heading names, or else the option."""
    reading, is_export = batch.reading, bool(batch.tables[0].program)
    heading = " ".join(reading.column.get(role, [reading.lines.get(role, "")]))
    named = [unit for unit, words in _UNIT_WORDS.items() if re.search(rf"(?<![a-z:])({words})(?![a-z:])", key(heading))]
    in_seconds = is_export or re.search(r"(?<![a-z:])(s|secs?|seconds)(?![a-z])", key(heading))
    unit = "s" if in_seconds else named[0] if named else options.time_unit or "s"
    column = tidy[role]
    if role == "begin" and not is_export:  # '9:05' is a time of day here
        column = column.mapped(lambda text: re.sub(r"^(\d\d?:\d\d)$", r"\1:00", text.strip()))
    times = read_times(
        column, lambda i, what: entries.place(i, f"{what} under {quoted(heading)}"), unit, tidy.delimiter
    )
    if role == "time" and not (is_export or named or options.time_unit) and reading.doubts(TIME_UNIT):
        _check_unit(column, times, options, notes, has_length="duration" in tidy, says_seconds=bool(in_seconds))
    return times


def _check_unit(
    column: Column, times: Floats, options: BehaviorOptions, notes: list[str], *, has_length: bool, says_seconds: bool
) -> None:
    """Times taken for 60 or 1,000 times their size would miss the window, and no length is there to expose them."""
    texts = [text for text in column.texts(slice(1000)) if text]
    if doubt := minutes_doubt(texts):
        if options.duration is None and not has_length and 0 < float(options.window or 0) < 60:
            remedies = [
                Remedy("They are minutes and seconds.", {"time_unit": "m:ss"}),
                Remedy("They are hours and minutes.", {"time_unit": "s"}),
            ]
            raise Refusal(doubt, remedies=remedies, kind=TIME_UNIT)
        notes.append(doubt)
    latest = float(np.fmax.reduce(times[:1000], initial=0))
    matters = options.window is not None or options.bin is not None
    if 20_000 < latest <= MOST_SECONDS and all(map(str.isdecimal, texts)) and matters and not says_seconds:
        remedies = [
            Remedy("They are milliseconds.", {"time_unit": "ms"}),
            Remedy("They are seconds.", {"time_unit": "s"}),
        ]
        why = f"The times are whole numbers up to {latest:,.0f}, which as seconds is {latest / 3600:.1f} hours."
        raise Refusal(why + " What do they count?", remedies=remedies, kind=TIME_UNIT)


def minutes_doubt(texts: list[str]) -> Note | None:
    """A spreadsheet takes a typed 1:30 for an hour and a half, and saves it as 1:30:00."""
    if len(texts) < 2 or not all(map(_WHOLE_MINUTE.fullmatch, texts)):
        return None
    return Note(
        f"Every time is a whole minute, and {quoted(texts[-1])} was read as hours, minutes and seconds. "
        "A spreadsheet stores a typed m:ss that way.",
        TIME_UNIT,
        remedies=[Remedy("They are minutes and seconds.", {"time_unit": "m:ss"})],
    )
