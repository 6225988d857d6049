"""What a heading or a name suggests. A hint chooses among the readings that fit the data, and never makes one fit."""

import re
from collections.abc import Iterable
from functools import lru_cache

from coincide.sources.spelling import key

_ROLES = {
    "client": "client participant student patient learner subject child kid pupil individual consumer resident case"
    " pt kiddo youth",
    "variable": "behavior behaviour bx target program skill goal event incident topography code",
    "phase": "phase stage",
    "condition": "condition",
    "observation": "observation session sess ses video clip recording visit probe",
    "date": "date day",
    "observer": "observer rater coder technician scorer recorder collector taker initials staff your by who",
    "role": "role",
    "unit": "interval int trial step occurrence unit opportunity minute episode bin block item row",
    "value": "value count score response result frequency tally total",
    "time": "time start onset timestamp begin began started elapsed clock",
    "stop": "stop end offset ended stopped finish until",
    "length": "duration length dur lasted",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_BARE = {"unit": r"#|id|no\.|n(um(ber)?|r)|min(ute)?s?", "time": r"(milli)?sec(ond)?s|ms"}  # whole headings
_FILLER = re.compile(
    r"id|name|number|no|num|nr|of|in|the|m?s|m?secs?|(milli)?seconds?|mins?|minutes|[hm]+|mm|ss|data"
    r"|which|current"
)
_MEASURE = re.compile(r"%|(#|number|no\.?) of \w+s\b")  # '% of intervals' names no interval
_PRIMARY = re.compile(r"(?<![a-z])(prim(ary)?|main)(?![a-z])")
_SECOND = re.compile(r"(?<![a-z])(reli?(ability)?|second(ary)?|2nd|ioa|irr)(?![a-z])")
_PHASE = re.compile(
    r"(?<![a-z])(base ?line|bl|treatment|tx|intervention|maintenance|follow.?up|generali[sz]ation|reversal|withdrawal"
    r"|(pre|post).?test|training|fct|dr[aoi])(?![a-z])"
)
_POST = re.compile(
    r"(?<![a-z])(rbt|bc(a)?ba|therapist|supervisor|teacher|parent|aide|observer|rater|coder|obs)(?![a-z])"
)
_BEHAVIOR = re.compile(
    r"(?<![a-z])(agg(ression|ressive)?|sib|self.?injur\w*|tantrums?|elop\w+|disrupt\w+|stereotyp\w+|o(n|ff).task"
    r"|mands?|\w*compliance|destruction|hit(s|ting)?|kick(s|ing)?|bit(es?|ing)|cry(ing)?|scream\w*)(?![a-z])"
)
_REMARK = re.compile(r"(?<![a-z])(notes?|comments?|remarks?|signature|e.?mail)(?![a-z])")


def words(text: str) -> list[str]:
    """The words of a name, in lower case and without its digits."""
    return re.findall(r"[^\W\d_]+", key(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)))


@lru_cache(4096)
def hinted_role(heading: str) -> str | None:
    """The role of a column headed, say, 'Session #', 'Start time (s)' or 'Session length'."""
    kept = [word for word in words(heading) if not _FILLER.fullmatch(word)]
    found = [_ROLE_OF.get(word) or _ROLE_OF.get(word.removesuffix("s"), word) for word in kept]
    if not kept:
        return next((role for role, names in _BARE.items() if re.fullmatch(names, key(heading))), None)
    if _MEASURE.search(key(heading)):
        return None
    if kept[0] == "who" and heading.endswith("?") and "client" not in found:
        return "observer"
    if re.fullmatch(r"time of \w+|time in session", key(heading)):
        return "begin" if " of " in key(heading) and found[-1] == "observation" else "time"
    return _role_of_words(heading, kept, found)


def _role_of_words(heading: str, kept: list[str], found: list[str]) -> str | None:
    """`found` has the role that each of the `kept` words suggests, or else the word."""
    match found:
        case ["observation", "time", *_] if kept[1] != "time":
            return "begin"
        case ["observation", "length" | "time"] | ["length", "observation"] | ["value", "time"]:
            return "duration"
        case ["obs"] if not re.search(r"\d", heading):
            return "observation"
        case ["time", "date"] if kept[-1] == "day":
            return "time"
        case ["observation", "date"] | ["date", "observation" | "time"]:
            return "date"
        case ["time" | "stop" as role, "time"] | ["time" | "variable", "time" | "stop" | "length" as role]:
            return role
        case ["unit", "length"]:
            return "length"
        case [_, "observer"] if kept[-1] in ("by", "collector"):
            return "observer"
        case [role, "observer"] if kept[-1] == "initials" and role in ("client", "observer"):
            return role
        case [role, *others] if role in _ROLES and set(others) <= {role}:
            return role
    return None


def standing(name: str) -> str:
    """'Primary' or 'Reliability', if an observer's name or a file's says so."""
    return "Primary" if _PRIMARY.search(key(name)) else "Reliability" if _SECOND.search(key(name)) else ""


def names_a_phase(name: str) -> bool:
    """Whether this is a usual name for a phase."""
    return bool(_PHASE.search(key(name)))


def hinted_by_values(names: Iterable[str]) -> str | None:
    """The role of a list of names, if one of them is a usual name for an observer, a phase or a behavior."""
    keys = {key(name) for name in names}
    for role, hints in (("observer", (_PRIMARY, _SECOND, _POST)), ("phase", (_PHASE,)), ("variable", (_BEHAVIOR,))):
        if any(hint.search(name) for hint in hints for name in keys):
            return role
    return None


def names_remarks(heading: str) -> bool:
    """Whether this is a usual heading for free text."""
    return bool(_REMARK.search(key(heading)))
