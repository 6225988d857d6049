"""A cell as text, and what the spellings of one name share."""

import re
import unicodedata

import numpy as np

_DASHES = str.maketrans("−–—", "---")
PADDING = r"^0*(\d+)(?:\.0)?$"  # what a spreadsheet adds to a number, or takes from it
_PADDED = re.compile(PADDING)


def label_text(value: object) -> str:
    """A cell as its author would write it: 3.0 is '3', and nothing is ''."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)


def tidy(text: str) -> str:
    """Text without stray spaces, and with each accented letter in one spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def key(text: str) -> str:
    """What two spellings of one label share."""
    text = tidy(text).casefold()
    return text if text.isascii() else text.translate(_DASHES)


def name_key(text: str) -> str:
    """What two spellings of one name share: '07', '7' and '7.0' name one unit."""
    text = key(text)
    return _PADDED.sub(r"\1", text) if text[-1:].isdigit() else text
