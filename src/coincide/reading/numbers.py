"""Numbers as people write them: with percent signs, decimal commas or marks between thousands, or as times."""

import re
from typing import Any

import numpy as np

from coincide.arrays import Floats
from coincide.messages import Refusal, listed, quoted
from coincide.sources.columns import pick, texts_of

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.ASCII | re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_POINT_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2}\.\d{3}\s*", re.ASCII)
_POINT_DECIMAL = re.compile(r"\s*[-+]?\d*\.(\d\d?|\d{4,})\s*%?\s*", re.ASCII)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=\d{3}(\D|$))", re.ASCII)
_TIME = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)(?: ?([ap])\.?m\.?)?", re.ASCII | re.I)


def number_in(text: str) -> float | None:
    """The number that a text most likely spells, taken alone."""
    if _PLAIN.fullmatch(text):
        return float(text)
    bare = _bare(text)
    if not _is_number(bare):
        return None
    return _value(bare, decimal_comma=not _COMMA_THOUSANDS.fullmatch(bare))


def seconds_in(text: str) -> float | None:
    """The seconds in '1:05' or '0:01:05.5', or since midnight in '9:05 PM'."""
    if not (found := _TIME.fullmatch(text.strip())):
        return None
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in found.groups()[:3])
    if found[4]:
        hours, minutes, seconds = (hours, minutes, seconds) if found[1] else (minutes, seconds, 0)
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return 3600 * hours + 60 * minutes + seconds


def read_numbers(texts: Any, delimiter: str = "") -> Floats:
    """Each distinct text's number, or NaN. They are judged together: one '44,8' shows what the comma in '1,234' is."""
    if isinstance(texts, np.ndarray):
        return texts.astype(np.float64)
    if hasattr(texts, "cast"):  # a Polars series, which reads the plain ones sooner
        numbers: Floats = texts.cast(float, strict=False).to_numpy(writable=True)
    else:
        numbers = np.array([float(text) if _PLAIN.fullmatch(text) else np.nan for text in texts_of(texts)], np.float64)
    rest = np.flatnonzero(np.isnan(numbers))
    written = zip(rest.tolist(), map(_bare, texts_of(pick(texts, rest))), strict=True)
    bare = {place: text for place, text in written if _is_number(text)}
    decimal_comma = _comma_is_decimal(list(bare.values()), texts, delimiter)
    if decimal_comma or delimiter == ";":
        _check_points(texts_of(texts), numbers, decimal_comma)
    for place, text in bare.items():
        numbers[place] = _value(text, decimal_comma)
    if any("%" in texts[place] for place in bare):
        _check_percents(texts_of(texts), numbers)
    return numbers


def _bare(text: str) -> str:
    return _SPACED_THOUSANDS.sub("", text.strip().removesuffix("%").strip().replace("−", "-"))


def _is_number(bare: str) -> bool:
    return any(form.fullmatch(bare) for form in (_PLAIN, _DECIMAL_COMMA, _COMMA_THOUSANDS, _TIME))


def _value(number: str, decimal_comma: bool) -> float:
    if ":" in number:
        return seconds_in(number) or 0.0
    if "," not in number:
        return float(number)
    if not (_DECIMAL_COMMA if decimal_comma else _COMMA_THOUSANDS).fullmatch(number):
        return np.nan
    return float(number.replace(".", "").replace(",", ".") if decimal_comma else number.replace(",", ""))


def _comma_is_decimal(numbers: list[str], texts: Any, delimiter: str) -> bool:
    commas = sorted(number for number in numbers if "," in number and ":" not in number)
    if not commas:
        return False
    if not all(_COMMA_THOUSANDS.fullmatch(number) for number in commas):
        return True
    if not all(_DECIMAL_COMMA.fullmatch(number) for number in commas):
        return False
    if delimiter == ";":
        return True
    if any(map(_POINT_DECIMAL.fullmatch, texts_of(texts))):
        return False
    raise Refusal(
        f"In {listed(commas, 3)} the comma may be a decimal mark or may separate thousands. "
        "Save the file without thousands separators and with decimal points, or as xlsx.",
        kind="numbers",
    )


def _check_points(texts: list[str], numbers: Floats, decimal_comma: bool) -> None:
    """Where commas are decimal marks, '1.234' may be one thousand two hundred and thirty-four."""
    pointed = [texts[i] for i in np.flatnonzero(~np.isnan(numbers)).tolist() if "." in texts[i]]
    if pointed and all(map(_POINT_THOUSANDS.fullmatch, pointed)) and (decimal_comma or (numbers >= 100).any()):
        raise Refusal(
            f"In {listed(pointed, 3)} the point may be a decimal mark or may separate thousands. "
            "Save the file without thousands separators and with one kind of decimal mark, or as xlsx.",
            kind="numbers",
        )


def _check_percents(texts: list[str], numbers: Floats) -> None:
    """Beside '55%', a bare 0.63 may be 63%."""
    doubtful = [texts[i] for i in np.flatnonzero((numbers > 0) & (numbers < 1)).tolist() if "%" not in texts[i]]
    if doubtful:
        raise Refusal(
            f"Some numbers have a percent sign, and {quoted(doubtful[0])} has none: it may be a percentage or a "
            "proportion. Write every number the same way.",
            kind="numbers",
        )
