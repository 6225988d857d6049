"""What the names in a table usually mean."""

import re
import unicodedata
from itertools import pairwise

UNIT_WORDS = frozenset(
    "unit target subject item id session interval trial case sample observation participant patient record "
    "index row no nr num number # event episode probe opportunity step specimen document doc identifier".split()
)
OBSERVER_WORDS = frozenset(
    "observer rater coder judge annotator scorer reviewer reader grader assessor examiner worker obs".split()
)
ROLE_WORDS = frozenset("primary secondary second first reliability".split())
CONTEXT_WORDS = frozenset(
    "client phase note comment remark date day week month year time timestamp start stop end condition setting "
    "site location group behavior behaviour task age sex gender name description text agree agreement agreed "
    "disagreement match ioa difference diff consensus majority final percent % sd stdev variance median "
    "learner mode minute length count frequency freq".split()
)
# Any other word beside these, as in 'Time 1' or 'Final rater', makes the name that of a rating.
FILLER_WORDS = frozenset("of the per s code label type".split())

DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4}|\d\d?:\d\d"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+|\d+|[#%]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DASHES = str.maketrans("−–—", "---")


def tidy(text: str) -> str:
    """Text without stray spaces, and with each accented letter in one spelling."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split())


def key(text: str) -> str:
    """What two spellings of one label share."""
    return tidy(text).casefold().translate(_DASHES)


def words(name: str) -> list[str]:
    """The words and numbers of a name, in lower case and singular: 'SubjectIDs' gives subject and id."""
    found = _WORD.findall(_HUMP.sub(" ", name).casefold())
    return [
        word.removesuffix("s") if len(word) > 2 and word != "obs" and word[-2] not in "su" else word for word in found
    ]


def has_digit(name: str) -> bool:
    """As the name of a numbered unit does."""
    return any(map(str.isdigit, name))


def is_sequence(names: list[str]) -> bool:
    """Numbers in even steps: from 0 or 1 by ones, or four or more rising by any step, such as 10, 20, 30, 40."""
    try:
        numbers = list(map(float, names))
    except ValueError:
        return False
    steps = {round(after - before, 9) for before, after in pairwise(numbers)}
    return len(steps) == 1 and ((steps == {1} and numbers[0] in (0, 1)) or (len(numbers) > 3 and min(steps) > 0))


def names_units(name: str) -> bool:
    """Whether a column so headed holds identifiers: 'Trial', 'Clip ID', 'Session #', 'Unnamed: 0' or a blank."""
    found = words(name)
    if not found or found[0] == "unnamed":
        return True
    if OBSERVER_WORDS.intersection(found[:1]) or any(word.isdigit() for word in found[1:2]):
        return False
    return found[-1] in UNIT_WORDS or (found[0] in UNIT_WORDS and not OBSERVER_WORDS.intersection(found[1:2]))


def names_one_observer(name: str) -> bool:
    """As 'Rater 1', 'Observer A' and 'Primary' do."""
    found = words(name)
    if names_context(name) or names_observers(name):
        return False
    return bool(
        OBSERVER_WORDS.intersection(found) or (ROLE_WORDS.intersection(found) and "seconds" not in name.lower())
    )


def names_observers(name: str) -> bool:
    """Whether a column so headed lists observers: 'Rater', 'Observer ID' or 'Observer / unit'."""
    found = words(name)
    return bool(found) and found[0] in OBSERVER_WORDS and set(found[1:]) <= UNIT_WORDS | {"name"}


def names_one_unit(name: str) -> bool:
    """As 'Target 3' and 'u12' do."""
    found = words(name)
    return len(found) == 2 and found[1].isdigit() and (found[0] == "u" or found[0] in UNIT_WORDS)


def names_context(name: str) -> bool:
    """Whether a column so headed describes the unit or comments on it: 'Phase', 'Client code' or 'Rater 1 notes'."""
    found = set(words(name))
    if found & {"note", "comment", "remark", "date"}:
        return True
    return bool(found & CONTEXT_WORDS) and found <= CONTEXT_WORDS | UNIT_WORDS | FILLER_WORDS


def is_heading(name: str) -> bool:
    """Whether a cell is one of the usual column names."""
    return (
        bool(words(name))
        and name.strip().lower() != "no"
        and (names_units(name) or names_observers(name) or names_one_observer(name))
    )
