"""The engine's messages name options as the command line spells them. Here they get the page's words."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coincide.behavior.methods import METHODS
from coincide.options.base import Option
from coincide.web.catalog import WORKSHEETS

_CAPTIONS = {
    ("layout", "units"): "A row per unit, a column per observer",
    ("layout", "observers"): "A row per observer",
    ("layout", "long"): "A row per rating",
    ("layout", "counts"): "A row per unit, a count per category",
    ("layout", "table"): "Two observers' contingency table",
    ("agreement", "absolute"): "Absolute agreement",
    ("measure", "single"): "A single rater's score",
    ("measure", "average"): "The average of the raters",
    ("compare", "complete-cases"): "Complete cases only",
    ("dates", "day-first"): "Day first",
    ("dates", "month-first"): "Month first",
}

_PHRASES = {
    f"--method: {', '.join(METHODS)}": "--method",
    "such as --bin ": "such as ",
    "run 'coincide record verify' with --fingerprint": "use “Open a record” with its fingerprint",
    "'coincide record run'": "“Replace the data”",
    "'coincide record freeze'": "Coincide",
}

# Quoted text is the user's, and is matched only so that it can be passed over.
_QUOTED = r"(?<!\w)'.*?'(?!\w)"
_MENTION = re.compile(rf"{_QUOTED}|(?<![\w-])--(?P<name>[a-z][a-z-]*)(?: (?P<value>{_QUOTED}|A,B\b|[\w-]+))?")


class Mention(NamedTuple):
    """An option that a message names, and the value that it proposes, if any."""

    option: Option
    value: str | None


def caption(option: Option, value: str) -> str:
    """An option's value, as the page shows it."""
    if value not in option.kind.choices:
        return value
    if option.name == "method" and value in METHODS:
        return METHODS[value].title
    if value in WORKSHEETS:
        return WORKSHEETS[value].title
    return _CAPTIONS.get((option.name, value), value.capitalize())


def _mention(found: re.Match[str], known: Mapping[str, Option]) -> Mention | None:
    option, word = known.get((found["name"] or "").replace("-", "_")), found["value"] or ""
    if option is None:
        return None
    if word.startswith("'") and not word.endswith("...'"):
        return Mention(option, word[1:-1])
    return Mention(option, word if word in option.kind.choices else None)


def mentions(text: str, known: Mapping[str, Option]) -> Iterator[Mention]:
    """Each known option in a message, in order."""
    return filter(None, (_mention(found, known) for found in _MENTION.finditer(text)))


def in_page_words(text: str, known: Mapping[str, Option]) -> str:
    """As in “Layout: A row per rating” for `--layout long`."""

    def reworded(found: re.Match[str]) -> str:
        mention = _mention(found, known)
        if mention is None:
            return found[0]
        option, value = mention
        if value is not None:
            return f"“{option.label}: {caption(option, value)}”"
        return f"“{option.label}”" + ("" if found["value"] in (None, "A,B") else f" {found['value']}")

    for phrase, words in _PHRASES.items():
        text = text.replace(phrase, words)
    return _MENTION.sub(reworded, text) if "--" in text else text
