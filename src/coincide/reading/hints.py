"""What a few English words suggest of a heading. They break ties and raise questions; the data decide."""

import re
from functools import lru_cache

UNIT_WORDS = frozenset(
    "unit target subject item id session interval trial case sample observation participant patient record "
    "index row no nr num number # event episode probe opportunity step specimen document doc identifier".split()
)
OBSERVER_WORDS = frozenset(
    "observer rater coder judge annotator scorer reviewer reader grader assessor examiner worker labeler obs".split()
)
VALUE_WORDS = frozenset("value rating label score code answer response".split())
CONTEXT_WORDS = frozenset(
    "client phase note comment remark date day week month year time condition setting site group task age sex gender "
    "visit consensus majority final gold count frequency freq n".split()
)
# For each kind of summary, the words that name it and those that only hint at it.
_SUMMARIES = {
    "pairable": ("pairable", ""),
    "agreement": ("agreement agree match ioa pi pa", "same disagree disagreement kappa icc smaller"),
    "mean": ("mean average avg", "m"),
    "share": ("proportion share percent percentage % prevalence pk pj", ""),
    "total": ("total sum marginal subtotal", "σ overall"),
    "spread": ("sd stdev std deviation variance median", "min minimum max maximum range diff difference"),
    "count": ("count number mu n all", "#"),
}
_NAMING = {kind: set(naming.split()) for kind, (naming, _) in _SUMMARIES.items()}
_HINTING = {kind: {*naming.split(), *hinting.split()} for kind, (naming, hinting) in _SUMMARIES.items()}
_QUALIFIERS = (OBSERVER_WORDS | UNIT_WORDS).union(
    *_NAMING.values(), "row column col grand overall category pair pairwise pooled observed value rating score".split(),
    "of per by the r p i k m u j x standard".split(),
)  # fmt: skip
TOTAL_OR_MEAN = rf"(?i)^\W*(grand |overall )?({'|'.join(sorted(_NAMING['total'] | _NAMING['mean']))})s?\W*$"

_WORD = re.compile(r"[^\W\d_]+|\d+|[#%]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SYMBOL = re.compile(r"(?i)\b([mp])[_ ]?([uijkᵢᵤₖ])\b")
_SUBSCRIPTS = str.maketrans("ᵢᵤₖ", "iuk")


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """The words and numbers of a name, in lower case and singular: 'SubjectIDs' gives subject and id."""
    found = _WORD.findall(_HUMP.sub(" ", _SYMBOL.sub(r"\1\2", name[:200]).translate(_SUBSCRIPTS)).casefold())
    return tuple(word[:-1] if re.fullmatch(r"(?!obs).+[^su]s", word) else word for word in found)


def suggests_units(name: str) -> bool:
    """As 'Trial', 'Clip ID', 'Session #', 'Unnamed: 0' and a blank do."""
    found = words(name)
    if not found or found[0] == "unnamed":
        return True
    if OBSERVER_WORDS.intersection(found) or any(word.isdigit() for word in found[1:2]):
        return False
    return found[-1] in UNIT_WORDS or (found[0] in UNIT_WORDS and found[-1] not in VALUE_WORDS)


def heads_units(name: str) -> bool:
    """The same, without a blank or two letters such as NR, which may be an observer's initials."""
    return suggests_units(name) and (len(name) > 2 or name.lower() == "id")


def suggests_observers(name: str) -> bool:
    """As a column that lists them is headed: 'Rater', 'WorkerId', 'Observer / unit' or, from JSON, 'votes.rater'."""
    found = words(name)
    if found and found[0] in OBSERVER_WORDS and set(found[1:]) <= UNIT_WORDS | {"name"}:
        return True
    return "." in name[:200] and suggests_observers(name[:200].partition(".")[2])


def suggests_one_observer(name: str) -> bool:
    """As 'Rater 1' and 'Observer A' do."""
    return not OBSERVER_WORDS.isdisjoint(words(name)) and not suggests_observers(name) and not suggests_context(name)


def suggests_values(name: str) -> bool:
    """As 'Label' and 'Answer.best' do."""
    return not VALUE_WORDS.isdisjoint(words(name))


def suggests_remarks(name: str) -> bool:
    """As 'Notes' and 'Rater 1 comment' do."""
    return not {"note", "comment", "remark"}.isdisjoint(words(name))


def suggests_context(name: str) -> bool:
    """As 'Phase', 'Client ID' and 'Rater 1 notes' do. 'Time 1' and 'Final rater' do not."""
    found = set(words(name))
    if suggests_remarks(name) or "date" in found:
        return True
    return bool(found & CONTEXT_WORDS) and found <= CONTEXT_WORDS | UNIT_WORDS | {"label", "code", "of", "the"}


def named_summary(name: str) -> str | None:
    """The kind of summary that a line so named holds, if every word of its name speaks of one."""
    found = set(words(name))
    return _first_kind(found, _NAMING) if found <= _QUALIFIERS else None


def hinted_summary(name: str) -> str | None:
    """The kind that it may hold, if some word does: 'Total responses', 'Exact agreement' or 'Range'."""
    return named_summary(name) or (None if suggests_one_observer(name) else _first_kind(set(words(name)), _HINTING))


def _first_kind(found: set[str], kinds: dict[str, set[str]]) -> str | None:
    return next((kind for kind, keys in kinds.items() if keys & found), None)
