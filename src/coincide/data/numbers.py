"""Numbers as people write them: with percent signs, decimal commas or marks between thousands."""

import re

import numpy as np
import polars as pl

from coincide.arrays import Floats
from coincide.messages import Refusal, listed, quoted

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", re.ASCII | re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)
_POINT_THOUSANDS = r"^\s*[-+]?[1-9][0-9]{0,2}\.[0-9]{3}\s*$"
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f](?=\d{3}(\D|$))", re.ASCII)


def is_number(text: str) -> bool:
    """Whether the text is a number under some convention."""
    bare = _bare(text)
    return any(form.fullmatch(bare) for form in (_PLAIN, _DECIMAL_COMMA, _COMMA_THOUSANDS))


def read_numbers(texts: pl.Series, delimiter: str = "") -> Floats:
    """Each text's number, or NaN. The texts are judged together: one '44,8' shows what the comma in '1,234' is."""
    numbers = texts.cast(pl.Float64, strict=False)
    written = texts.filter(numbers.is_null()).drop_nulls().unique().to_list() if numbers.has_nulls() else []
    bare = {text: _bare(text) for text in written if is_number(text)}
    decimal_comma = _comma_is_decimal(list(bare.values()), texts, delimiter)
    if decimal_comma or delimiter == ";":
        _check_points(texts, numbers, decimal_comma)
    if not bare:
        return numbers.to_numpy(writable=True)
    values = {text: _value(number, decimal_comma) for text, number in bare.items()}
    numbers = numbers.fill_null(texts.replace_strict(values, default=None, return_dtype=pl.Float64))
    if any("%" in text for text in bare):
        _check_percents(texts, numbers)
    return numbers.to_numpy(writable=True)


def _bare(text: str) -> str:
    return _SPACED_THOUSANDS.sub("", text.strip().removesuffix("%").strip().replace("−", "-"))


def _value(number: str, decimal_comma: bool) -> float:
    if "," not in number:
        return float(number)
    if not (_DECIMAL_COMMA if decimal_comma else _COMMA_THOUSANDS).fullmatch(number):
        return np.nan
    return float(number.replace(".", "").replace(",", ".") if decimal_comma else number.replace(",", ""))


def _comma_is_decimal(numbers: list[str], texts: pl.Series, delimiter: str) -> bool:
    commas = sorted(number for number in numbers if "," in number)
    if not commas:
        return False
    if not all(_COMMA_THOUSANDS.fullmatch(number) for number in commas):
        return True
    if not all(_DECIMAL_COMMA.fullmatch(number) for number in commas):
        return False
    if delimiter == ";":
        return True
    if texts.str.contains(r"^\s*[-+]?\d*\.(\d\d?|\d{4,})\s*%?\s*$").any():
        return False
    raise Refusal(
        f"In {listed(commas, 3)} the comma may be a decimal mark or may separate thousands. "
        "Save the file without thousands separators and with decimal points, or as xlsx."
    )


def _check_points(texts: pl.Series, numbers: pl.Series, decimal_comma: bool) -> None:
    """Where commas are decimal marks, '1.234' may be one thousand two hundred and thirty-four."""
    pointed = texts.filter(numbers.is_not_null() & texts.str.contains(".", literal=True))
    if len(pointed) and pointed.str.contains(_POINT_THOUSANDS).all() and (decimal_comma or (numbers >= 100).any()):
        raise Refusal(
            f"In {listed(pointed.to_list(), 3)} the point may be a decimal mark or may separate thousands. "
            "Save the file without thousands separators and with one kind of decimal mark, or as xlsx."
        )


def _check_percents(texts: pl.Series, numbers: pl.Series) -> None:
    """Beside '55%', a bare 0.63 may be 63%."""
    unsigned = ~texts.str.contains("%", literal=True)
    doubtful = texts.filter(unsigned & numbers.is_between(0, 1, closed="none"))
    if len(doubtful):
        raise Refusal(
            f"Some numbers have a percent sign, and {quoted(doubtful[0])} has none: it may be a percentage or a "
            "proportion. Write every number the same way."
        )
