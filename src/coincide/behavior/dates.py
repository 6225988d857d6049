"""Dates as people write them. The order of day and month is never guessed."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from coincide.messages import Refusal, listed, quoted

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ORDERS = ("day-first", "month-first")


def read_dates(texts: Sequence[str], order: str | None = None) -> list[date]:
    """The texts are judged together: one 25/03/2026 shows how to read 03/04/2026."""
    readings = [[_date(text, each) for text in texts] for each in ([order] if order else ORDERS)]
    whole = [[day for day in reading if day] for reading in readings if all(reading)]
    if not whole:
        best = min(readings, key=lambda reading: reading.count(None))
        unread = [text for text, day in zip(texts, best, strict=True) if day is None]
        raise Refusal(f"In the date column, {listed(unread, 3)} cannot be read as a date. Write it as 2026-03-25.")
    if whole[0] != whole[-1]:
        example = next(text for text, one, other in zip(texts, *whole, strict=True) if one != other)
        raise Refusal(
            f"The date {quoted(example)} may have the day or the month first. "
            "Give --dates day-first or --dates month-first."
        )
    return whole[0]


def without_time(text: str) -> str:
    """A date without the time of day that may follow it."""
    return re.split(r"[ T]\d\d?:\d\d", text)[0]


def _date(text: str, order: str) -> date | None:
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text, re.ASCII):  # a spreadsheet's day number
        return date(1899, 12, 30) + timedelta(int(float(text)))
    text = without_time(text)
    numbers = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    named = [str(MONTHS.index(word[:3]) + 1) for word in re.findall(r"[a-z]+", text.lower()) if word[:3] in MONTHS]
    if len(numbers) + len(named) != 3 or len(named) > 1:
        return None
    if len(numbers[0]) == 4:
        year, month, day = numbers[:1] + named + numbers[1:]
    elif named or order == "month-first":
        month, day, year = named + numbers
    else:
        day, month, year = numbers
    try:
        return date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
    except (ValueError, OverflowError):
        return None
