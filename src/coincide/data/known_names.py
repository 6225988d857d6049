"""The names that a user's data and plan hold, and whether a label shares a word with one of them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

SHORTEST_PART = 4  # letters that count even inside a longer word, as 'lopez' does in 'mlopez'
LONGEST_WORD = 40  # letters of a label's word that are searched for such parts

# What a column is called when its heading names nobody.
HEADING_WORDS = frozenset(
    "id no number name unit item target case subject clip video recording sample interval trial session observation "
    "epoch minute episode probe step observer rater coder judge annotator worker client participant student patient "
    "child learner group cluster site school class classroom clinic setting task activity phase condition behavior "
    "behaviour variable question day week month year date visit time".split()
)
# Words that stand in names and labels alike, as in 'Second observer' and 'second request', and identify nobody.
ORDINARY_WORDS = HEADING_WORDS | frozenset(
    "and at by for from in of off on or out the with without not yes none other all true false "
    "first second third primary secondary reliability ioa agreement data rating score count log sheet code category "
    "low medium high mild moderate severe present absent correct incorrect positive negative neutral "
    "baseline treatment intervention training maintenance generalization follow up pre post test "
    "bl tx dra dri dro drl ncr fct ext extinction reinforcement escape attention tangible demand alone control "
    "sib self injury elopement disruption stereotypy mand tact compliance hit hitting kick kicking cry crying "
    "engaged engagement aggression tantrum prompt prompted independent response request play "
    "teacher parent therapist technician staff peer adult".split()
)

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_DIGITS = re.compile(r"\d+")
_POSSESSIVE = re.compile(r"([^\W\d_]{2,})['’`][sS]\b")


def words_of(text: str) -> list[str]:
    """A text's words and numbers, without case or accents: 'JoséLee-2' gives jose, lee and 2."""
    plain = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(_HUMP.sub(" ", plain).casefold())


def is_among(word: str, vocabulary: frozenset[str]) -> bool:
    """Whether a word is listed, as it stands or without a plural s."""
    return word in vocabulary or word.removesuffix("s") in vocabulary


class KnownNames:
    """`names` are known to name someone or something. `mentions`, such as files' names and titles, may hold a name.

    Both are only gathered here, and are read when the first label is asked about.
    """

    def __init__(self) -> None:
        self.names: list[Iterable[str]] = []
        self.mentions: list[str] = []

    def occur_in(self, label: str) -> bool:
        """Whether a label may give a name away.

        A mention that holds the whole label, as engagement.csv holds 'engagement', is taken to be named after it.
        """
        own = words_of(label)
        if not (telling := _telling([*own, *_WORD.findall(label.casefold())])):
            return False
        if _telling(word for owner in _POSSESSIVE.findall(label) for word in words_of(owner)):
            return True
        if any(word in self._numbers if word.isdecimal() else self._of_names.holds(word) for word in telling):
            return True
        return any(map(self._of_mentions.holds, telling)) and any(
            any(map(each.holds, telling)) for each in self._each_mention if not each.words.issuperset(own)
        )

    @cached_property
    def _all_names(self) -> str:
        return "\0".join("\0".join(names) for names in self.names)

    @cached_property
    def _numbers(self) -> set[str]:
        return set(_DIGITS.findall(self._all_names))

    @cached_property
    def _of_names(self) -> "_Words":
        """A million numbered units have only a few names once their numbers are gone."""
        names = set(_DIGITS.sub(" ", self._all_names).split("\0"))
        return _Words(word for name in names for word in _with_initials(name))

    @cached_property
    def _each_mention(self) -> list["_Words"]:
        return [_Words(words_of(text)) for text in dict.fromkeys(self.mentions)]

    @cached_property
    def _of_mentions(self) -> "_Words":
        return _Words(word for each in self._each_mention for word in each.words)


class _Words:
    """A set of words that can be searched for their parts."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = set(words)
        self.telling = _telling(self.words)
        self.joined = " ".join(self.telling)

    def holds(self, word: str) -> bool:
        """Whether it is one of them, with or without a final s, or a long enough part of one, or has one as a part."""
        if not self.telling.isdisjoint([word, word + "s", word.removesuffix("s")]):
            return True
        shortest, end = SHORTEST_PART if _has_case(word) else 2, min(len(word), LONGEST_WORD)
        if word.isdecimal() or len(word) < shortest:
            return False
        parts = (word[start:stop] for start in range(end) for stop in range(start + shortest, end + 1))
        return word in self.joined or not self.telling.isdisjoint(parts)


def _has_case(word: str) -> bool:
    """Scripts without capitals often set no space around a name, and may write one with a single character."""
    return word.upper() != word.lower()


def _telling(words: Iterable[str]) -> set[str]:
    """Those that could identify someone: no single letter, number below 100 or ordinary word."""
    return {
        word
        for word in words
        if len(word) > (2 if word.isdecimal() else 1 if _has_case(word) else 0) and not is_among(word, ORDINARY_WORDS)
    }


def _with_initials(name: str) -> Iterator[str]:
    """The words of a name; those with a capital inside, such as JoAnn, also whole; and its initials."""
    words = words_of(name)
    yield from words
    if len(words) > 1:
        yield from _WORD.findall(name.casefold())
        if len(spelled := [word for word in words if word.isalpha() and not is_among(word, ORDINARY_WORDS)]) > 1:
            yield "".join(word[0] for word in spelled)
            yield spelled[0][0] + spelled[-1][0]
