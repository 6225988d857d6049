"""Dates as people write them, in cells and in the names of files. The order of day and month is never guessed."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from coincide.arrays import Flags, Ints
from coincide.messages import Refusal, Remedy, listed, quoted

ORDERS = ("month-first", "day-first")
NO_YEAR = 4  # stands for the year of a date that states none: a leap year, and no real record's
_MONTHS = (
    "jan(?:uary|uar|vier)?|ene(?:ro)?",
    "feb(?:ruary|ruar|rero)?|f[eé]v(?:rier)?",
    "mar(?:ch|zo|s)?|m[aä]rz",
    "apr(?:il)?|abr(?:il)?|avr(?:il)?",
    "may|mayo|mai",
    "jun(?:e|io|i)?|juin",
    "jul(?:y|io|i)?|juillet",
    "aug(?:ust)?|ago(?:sto)?|ao[uû]t",
    "sep(?:t|tember|tiembre|tembre)?",
    "o[ck]t(?:ober|ubre|obre)?",
    "nov(?:ember|iembre|embre)?",
    "d[eé][cz](?:ember|embre)?|dic(?:iembre)?",
)
_MONTH = rf"(?<![^\W\d_])(?:{'|'.join(_MONTHS)})(?![^\W\d_])"
_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_NUMERIC = "|".join(
    rf"{_YEAR}{mark}[01]?\d{mark}{_DAY}|{_DAY}{mark}{_DAY}{mark}{_YEAR}" for mark in ("-", "_", r"\.", "/")
)
_SHORT = "|".join(rf"{_DAY}{mark}{_DAY}{mark}\d\d" for mark in ("-", r"\.", "/"))
DATE = re.compile(  # it has no groups, so that it can stand within a pattern
    rf"(?<!\d)(?:{_NUMERIC}|{_SHORT}|{_YEAR}[01]\d[0-3]\d|{_DAY}/{_DAY}"
    rf"|{_DAY}[-_ ]?{_MONTH}[-_ ]?{_YEAR}|{_DAY}-{_MONTH}-\d\d"
    rf"|{_MONTH}\.?[-_ ]?{_DAY}(?:st|nd|rd|th)?(?:,?[-_ ]?{_YEAR})?"
    rf"|{_DAY}(?:st|nd|rd|th|\.)?[-_ ]?{_MONTH}(?:,? {_YEAR})?)(?!\d)",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    """Whether the text is a date, perhaps with a weekday or a time of day."""
    return bool(
        DATE.fullmatch(
            re.sub(r"^[^\W\d_]+day,? |^(mon|tue|wed|thu|fri|sat|sun)\w?\.?,? ", "", without_time(text).lower())
        )
    )


def names_a_month(text: str) -> bool:
    """Whether the text is a month's name."""
    return bool(re.fullmatch(_MONTH, text, re.IGNORECASE))


def read_dates(texts: Sequence[str], order: str | None = None) -> list[date]:
    """The texts are judged together: one 25/03/2026 shows how to read 03/04/2026."""
    readings = [[_date(text, each) for text in texts] for each in ([order] if order else ORDERS)]
    whole = [[day for day in reading if day] for reading in readings if all(reading)]
    if not whole:
        best = min(readings, key=lambda reading: reading.count(None))
        unread = [text for text, day in zip(texts, best, strict=True) if day is None]
        raise Refusal(f"Among the dates, {listed(unread, 3)} cannot be read as a date. Write it as 2026-03-25.")
    if whole[0] != whole[-1]:
        example = next(text for text, one, other in zip(texts, *whole, strict=True) if one != other)
        remedies = [Remedy(f"The {each.removesuffix('-first')} comes first.", {"dates": each}) for each in ORDERS]
        raise Refusal(f"The date {quoted(example)} may have the day or the month first.", [], remedies, kind="dates")
    return _over_new_year(whole[0])


def rough_dates(texts: Sequence[str]) -> list[date | None]:
    """The dates in the order that reads most of them, which is enough to tell whether two are the same day."""
    readings = [[_date(text, each) for text in texts] for each in ORDERS]
    return _over_new_year_where_read(min(readings, key=lambda reading: reading.count(None)))


def bare_dates(texts: Sequence[str], order: str | None) -> list[date]:
    """Names such as '12-19' and '1-9' as dates, if all can be. Those that start at '1-1' count weeks and sessions."""
    if not all(re.fullmatch(r"\d\d?[-_., ]+\d\d?", text) for text in texts):
        return []
    readings = ([day for text in texts if (day := _date(text, each))] for each in ([order] if order else ORDERS))
    days = next((each for each in readings if len(each) == len(texts)), [])
    return _over_new_year(days) if order or date(NO_YEAR, 1, 1) not in days else []


def _over_new_year_where_read(days: list[date | None]) -> list[date | None]:
    moved = iter(_over_new_year([day for day in days if day]))
    return [day and next(moved) for day in days]


def _over_new_year(days: list[date]) -> list[date]:
    """Dates with no year begin after their longest gap, so that December can come before January."""
    bare = sorted({day for day in days if day.year == NO_YEAR})
    gaps = [(day - before).days % 366 for before, day in zip(bare[-1:] + bare, bare, strict=False)]
    first = bare[gaps.index(max(gaps))] if bare else date.min
    return [day + timedelta(366) if day.year == NO_YEAR and day < first else day for day in days]


def has_year(ordinals: Ints) -> Flags:
    """Which days had a year stated. A date without one serves only for order."""
    return ordinals >= date(NO_YEAR + 2, 1, 1).toordinal()


def without_time(text: str) -> str:
    """A date without the time of day that may follow it."""
    return re.split(r"[ Tt]\d\d?:\d\d", text.strip())[0].rstrip(",")


def _date(text: str, order: str) -> date | None:
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text, re.ASCII):  # a spreadsheet's day number
        return date(1899, 12, 30) + timedelta(int(float(text)))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", without_time(text).lower())
    numbers = re.findall(r"\d+", re.sub(r"(?<!\d)(\d\d)(\d{4})$", r"\1 \2", text))
    words = re.findall(r"[^\W\d_]+", text)
    named = [str(i) for word in words for i, month in enumerate(_MONTHS, 1) if re.fullmatch(month, word)][-1:]
    if len(numbers) + len(named) == 2:
        numbers.append(f"{NO_YEAR:04}")
    if len(numbers) + len(named) != 3:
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
