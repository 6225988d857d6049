"""Names that split into two parts which cross, as 'rater1_praise' to 'rater2_joke' do, and so hold two roles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coincide.reading.patterns import UNMARKED, Pattern, literal

MOST_TRIED = 12
_SEPARATOR = re.compile(r"[\W_]+")
_WORD_BEFORE_NUMBER = re.compile(r"(?<=[^\W_])[\W_]+[^\W\d_]+[\W_]*(?=\d+$)")
_PIECE = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)


class Split(NamedTuple):
    """A pattern with the places {0} and {1} for two roles, and the two parts of each name that is in the crossing."""

    template: str
    parts: dict[int, tuple[str, str]]

    def pattern(self, *roles: str) -> str:
        """The pattern with these roles in its two places. A role '*' is a part that means nothing."""
        first, second = (role if role == "*" else f"{{{role}}}" for role in roles)
        return self.template.replace("{0}", first).replace("{1}", second)

    def values(self, place: int) -> list[str]:
        """The different values of one part."""
        return list(dict.fromkeys(each[place] for each in self.parts.values()))


def crossing(names: Sequence[str], option: str) -> Split | None:
    """The split under which the most names cross: each value of one part meets two or more of the other's."""
    splits = [found for template in _templates(names) if (found := _crossed(template, names, option))]
    return min(splits, key=lambda each: (-len(each.parts), len(each.values(0)) + len(each.values(1))), default=None)


def _templates(names: Sequence[str]) -> Iterator[str]:
    if len(names) < 4:
        return
    between = Counter(found for name in names for found in _WORD_BEFORE_NUMBER.findall(name))
    between.update(found for name in names for found in set(_SEPARATOR.findall(name.rstrip(")]"))))
    closers = Counter(name[-1] for name in names if name[-1:] in (")", "]"))
    opening = Counter(found[0] for name in names if (found := re.match(r"[^\W\d_]+[\W_]*(?=\d)", name)))
    for separator, count in between.most_common(MOST_TRIED):
        closer = literal(next(iter(closers), "")) if separator.endswith(("(", "[")) else ""
        if count >= 2:
            yield f"{{0}}{literal(separator)}{{1}}{closer}"
            yield f"{{0}}[{literal(separator)}{{1}}{closer}]"
            yield from (f"{literal(start)}{{0}}{literal(separator)}{{1}}" for start, _ in opening.most_common(1))
    yield "{0}{1}"
    yield "{0}[{1}]"


def _crossed(template: str, names: Sequence[str], option: str) -> Split | None:
    text = Split(template, {}).pattern("a", "b")
    parts = {i: (each[0], each[1]) for i, each in enumerate(Pattern(text, option, {}).split(names)) if each}
    fitting = sum(second != UNMARKED for _, second in parts.values())
    for _ in range(2):
        counts = [Counter(each[place].casefold() for each in parts.values()) for place in (0, 1)]
        parts = {i: each for i, each in parts.items() if all(counts[at][each[at].casefold()] > 1 for at in (0, 1))}
    crossed = sum(second != UNMARKED for _, second in parts.values())
    return Split(template, parts) if len(parts) >= 4 and crossed >= 0.6 * fitting and crossed else None


def around(names: Sequence[str], role: str, option: str) -> str:
    """The pattern in which a role is all that differs between names, as in 'codes_{observer}'. Words stay whole.

    Where paths differ in their folders too, the role is the file's own name.
    """
    pieces = [_PIECE.findall(name) for name in names]
    most = min(map(len, pieces)) - 1 if len(set(names)) > 1 else 0
    start = _shared(pieces, most)
    while start and pieces[0][start - 1].isalnum():  # 'rater1' is a better name than '1'
        start -= 1
    end = _shared([each[::-1] for each in pieces], most - start)
    before, after = "".join(pieces[0][:start]), "".join(pieces[0][len(pieces[0]) - end :])
    pattern = f"{literal(before)}{{{role}}}{literal(after)}"
    return f"[**/]{{{role}}}" if None in Pattern(pattern, option, {}).split(names) else pattern


def _shared(pieces: Sequence[Sequence[str]], most: int) -> int:
    return next((i for i in range(most) if len({each[i] for each in pieces}) > 1), max(most, 0))
