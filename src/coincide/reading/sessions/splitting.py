"""Names cut into the parts that they all have, judged by their form alone: 'Baseline/Session 3 KT' has three."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Literal, TypeAlias

from coincide.reading.dates import DATE, bare_dates
from coincide.reading.labels import one_key_apart
from coincide.reading.sessions.words import hinted_by_values, hinted_role, names_a_phase

SEPARATORS = (" - ", "_", "-", ".", ",", " ")
BELOW = "\0"  # stands for the rest of paths that have only their first folder in common
BELOW_IF_ANY = "\1"  # stands for the folders that only some files lie in
_SHORT_CUES = {"s": "observation", "obs": None}  # the second is short for observer too
_NUMBER = re.compile(r"\d+")
_TWO_NUMBERS = re.compile(r"(?<![^\W_])(?<!\d[-.])\d\d?[-.](\d\d?)(?![-.]?\d)")
_EDGE = " _-.,#()"


@dataclass(frozen=True, eq=False)
class Part:
    """What each name has in one place. If some lack it, `before` and `after` are the text that comes and goes with it.

    `level` counts the folders above it, and `cue` is the word that always stands before it, such as 'session'.
    """

    values: Sequence[str]
    kind: Literal["word", "number", "date"]
    before: str = ""
    after: str = ""
    level: int = 0
    cue: str = ""

    @property
    def optional(self) -> bool:
        """Whether some names lack it."""
        return not all(self.values)

    @cached_property
    def hint(self) -> str | None:
        """The role that the word before a number, or the part's own words, suggest."""
        if self.kind == "number" and self.cue:
            return "phase" if names_a_phase(self.cue) else _SHORT_CUES.get(self.cue, hinted_role(self.cue))
        return hinted_by_values(self.values) if self.kind == "word" else None


Piece: TypeAlias = str | Part  # a string is text that every name has


def split(names: Sequence[str]) -> list[Piece]:
    """The pieces in order. Where names have no form in common, each is one part."""
    pieces = _folders(names)
    placed: list[Piece] = []
    level, text = 0, ""
    for piece in filter(None, pieces):
        if isinstance(piece, str):
            level, text = level + piece.count("/"), text + piece
            continue
        fixed = (
            placed[-1].values[0] if placed and isinstance(placed[-1], Part) and len(set(placed[-1].values)) == 1 else ""
        )
        cue = re.search(r"([^\W\d_]*)[-_ #.]*$", fixed + text)
        placed += [text, replace(piece, level=level, cue=cue[1].casefold() if cue else "")]
        level, text = level + piece.after.count("/"), ""
    return list(filter(None, [*placed, text]))


def _folders(names: Sequence[str]) -> list[Piece]:
    depths = {name.count("/") for name in names}
    if len(depths) == 1:
        levels = zip(*(name.split("/") for name in names), strict=True)
        return _joined([_within(texts) for texts in levels], "/")
    if len(depths) > 2 or max(depths) - min(depths) > 1:
        tops = [name.partition("/")[0] if "/" in name else "" for name in names]
        return [Part(tops, "word", after="/"), BELOW] if min(depths) == 0 else [Part(tops, "word"), "/", BELOW]
    # Some files lie one folder deeper. It is the folder without which their paths are most like the others.
    paths = [name.split("/") for name in names]
    short = [path for path in paths if len(path) <= max(depths)]
    known = [{path[i].casefold() for path in short} for i in range(max(depths))]

    def without(at: int) -> list[list[str]]:
        return [path[:at] + path[at + 1 :] if len(path) > max(depths) else path for path in paths]

    def likeness(at: int) -> tuple[int, int]:
        return sum(text.casefold() in known[i] for path in without(at) for i, text in enumerate(path)), at

    at = max(range(max(depths)), key=likeness)
    extra = Part([path[at] if len(path) > max(depths) else "" for path in paths], "word", after="/")
    levels_left = [_within(texts) for texts in zip(*without(at), strict=True)]
    return [*_joined([*levels_left[:at], []], "/"), extra, *_joined(levels_left[at:], "/")]


def _joined(runs: list[list[Piece]], separator: str) -> list[Piece]:
    return [piece for run in runs for piece in (separator, *run)][1:]


def _within(texts: Sequence[str]) -> list[Piece]:
    """One folder's or file's name, or a stretch of it."""
    if len({text.casefold() for text in texts}) == 1 and not _NUMBER.search(texts[0]):
        return [texts[0]]
    if usual := _usual_spelling(texts):
        return [Part([usual] * len(texts), "word")]
    if not all(texts):
        return [_optional(texts)]
    for cut in (_at_date, _at_bare_date, _at_separator, _at_number, _at_tail):
        if pieces := cut(texts):
            return pieces
    return [Part(texts, "word")]


def _usual_spelling(texts: Sequence[str]) -> str:
    """The text that all are, but for spaces and marks, or for a slip in a word such as 'Session'."""
    usual = Counter(texts).most_common(1)[0][0]
    letters = {re.sub(r"[\W_]", "", text).casefold() for text in texts}
    own = re.sub(r"[\W_]", "", usual).casefold()
    slips = hinted_role(usual) == "observation" and all(one_key_apart(each, own) for each in letters - {own})
    return usual if (len(letters) == 1 or slips) and not _NUMBER.search(usual) else ""


def _optional(texts: Sequence[str]) -> Part:
    present = [text for text in texts if text]
    before = _shared([text[: len(text) - len(text.lstrip(_EDGE))] for text in present])
    after = _shared([text[len(text.rstrip(_EDGE)) :][::-1] for text in present])[::-1]
    values = [text.removeprefix(before).removesuffix(after) for text in texts]
    return Part(values, "word", before, after) if any(values) else Part(texts, "word")


def _shared(texts: Sequence[str]) -> str:
    """What all the texts start with."""
    return "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*texts, strict=False)))


def _around(texts: Sequence[str], found: Sequence[re.Match[str]], kind: Literal["number", "date"]) -> list[Piece]:
    heads = [text[: each.start()] for text, each in zip(texts, found, strict=True)]
    tails = [text[each.end() :] for text, each in zip(texts, found, strict=True)]
    return [*_within(heads), Part([each[0] for each in found], kind), *_within(tails)]


def _at_date(texts: Sequence[str]) -> list[Piece]:
    found = []
    for text in texts:
        if not (date := DATE.search(text)):
            return []
        found.append(date)
    return _around(texts, found, "date")


def _at_bare_date(texts: Sequence[str]) -> list[Piece]:
    """'12-19' and '1-9' are dates, unless the second numbers count up as a client's sessions do."""
    found = [each for text in texts if (each := _TWO_NUMBERS.search(text))]
    days = {int(each[1]) for each in found}
    if len(found) < len(texts) or days >= {1, 2} or max(days) <= 12 or max(days) - min(days) < len(days):
        return []
    return _around(texts, found, "date") if bare_dates([each[0] for each in found], None) else []


def _at_separator(texts: Sequence[str]) -> list[Piece]:
    """A separator that every name has equally often, or that all begin or end with."""
    for separator in SEPARATORS:
        if len({text.count(separator) for text in texts}) == 1 and separator in texts[0]:
            columns = list(zip(*(text.split(separator) for text in texts), strict=True))
            if all(len({text.isdecimal() for text in column}) == 1 for column in columns):
                return _joined([_within(column) for column in columns], separator)
    for edge in _EDGE:
        if all(text.startswith(edge) for text in texts):
            return [edge, *_within([text[1:] for text in texts])]
        if all(text.endswith(edge) for text in texts):
            return [*_within([text[:-1] for text in texts]), edge]
    return []


def _at_number(texts: Sequence[str]) -> list[Piece]:
    """The number that follows one word in every name; or else the first or the last, whichever leaves less to vary."""
    numbers = [list(_NUMBER.finditer(text)) for text in texts]
    if not all(numbers):
        return []
    cued = [{_word_before(each): each for each in own} for own in numbers]
    shared = [cue for cue in cued[0] if cue and all(cue in own for own in cued)]
    choices = [[own[cue] for own in cued] for cue in shared] or [[own[end] for own in numbers] for end in (0, -1)]
    return _around(texts, min(choices, key=_variety_around), "number")


def _variety_around(numbers: Sequence[re.Match[str]]) -> int:
    return len({each.string[: each.start()] for each in numbers}) + len({each.string[each.end() :] for each in numbers})


def _word_before(number: re.Match[str]) -> str:
    found = re.search(r"([^\W\d_]*)[-_ #.]*$", number.string[: number.start()])
    return found[1].casefold() if found else ""


def _at_tail(texts: Sequence[str]) -> list[Piece]:
    """A last or first word that all share, that takes few values, or without which some names are other names."""
    whole = {text.casefold() for text in texts}
    for separator in SEPARATORS:
        for last in (True, False):
            cuts = [text.rpartition(separator)[::2] if last else text.partition(separator)[::-2] for text in texts]
            rests, ends = [rest for rest, _ in cuts], [end for _, end in cuts]
            marks = {end.casefold() for rest, end in cuts if rest.casefold() in whole}
            pieces: list[list[Piece]]
            if all(rests) and not marks and len({end.casefold() for end in ends}) < len(whole):
                pieces = [_within(rests), [separator], _within(ends)]
            elif marks:
                marked = [bool(rest) and end.casefold() in marks for rest, end in cuts]
                kept = [rest if has else text for rest, text, has in zip(rests, texts, marked, strict=True)]
                values = [end if has else "" for end, has in zip(ends, marked, strict=True)]
                pieces = [_within(kept), [Part(values, "word", *((separator, "") if last else ("", separator)))]]
            else:
                continue
            return [piece for run in (pieces if last else pieces[::-1]) for piece in run]
    return []
