"""Who signed, set against the plan and the data. A signature is a typed name, so this compares names."""

import re
from collections.abc import Iterator

from coincide.record.entries import Addition, Run
from coincide.record.fields import VERIFIER
from coincide.record.history import History
from coincide.sources.spelling import key

_TITLES = frozenset({"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "the"})


def reservations(record: History) -> Iterator[str]:
    """What weakens the signatures that stand, as phrases that follow 'it was'. They name nobody."""
    signed = [each.signature for each in record.state.signed]
    verifiers = {each.by for each in signed if each.gate == VERIFIER}
    analysts = {str(state.plan.design.get("analyst", "")) for _, state in record.trail}
    if any(_is_same(signer, analyst) for signer in verifiers for analyst in analysts):
        yield "verified by its own analyst"
    elif any(_may_be_same(signer, analyst) for signer in verifiers for analyst in analysts):
        yield "verified by someone who may be its own analyst"
    observers = _observers(record) if verifiers else set()
    if any(_is_same(signer, observer) for signer in verifiers for observer in observers):
        yield "verified by an observer in the data"
    elif any(_may_be_same(signer, observer) for signer in verifiers for observer in observers):
        yield "verified by someone who may be an observer in the data"
    if not all(_is_same(signer, str(record.plan.design.get("verifier", ""))) for signer in verifiers):
        yield "not verified by the person planned"
    reviews = [each for each in signed if each.gate != VERIFIER]
    for alike, who in ((_is_same, "its own analyst"), (_may_be_same, "someone who may be its own analyst")):
        own = [each for each in reviews if any(alike(each.by, analyst) for analyst in analysts)]
        if own:
            yield f"reviewed by {who} ({', '.join(dict.fromkeys(each.gate for each in own))})"
        reviews = [each for each in reviews if each not in own]


def _observers(record: History) -> set[str]:
    """Those of every run, since replacing the data does not make an observer independent."""
    found = set()
    for entry, _ in record.trail:
        if isinstance(entry, Run | Addition):
            data = entry.data
            named = data.layout == "behavior" and "observer" in data.header
            found |= set(data.distinct(data.header.index("observer")) if named else data.observers)
    return found


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", key(name)) if word not in _TITLES]


def _parts(name: str) -> set[frozenset[str]]:
    """'Ana Ruiz (clinical director)' and 'Ana Ruiz or Tom Berg' have two parts each."""
    return {frozenset(words) for part in re.split(r"[,;/()\n]|\b(?:and|or)\b", name) if (words := _words(part))}


def _is_same(one: str, other: str) -> bool:
    """The same words in any order, or one name with further parts, such as a role."""
    first, second = _parts(one), _parts(other)
    if not first or not second:
        return key(one) == key(other)
    return set(_words(one)) == set(_words(other)) or first <= second or second <= first


def _may_be_same(one: str, other: str) -> bool:
    """One is the other's initials, or a short form such as 'Ana' or 'A. Ruiz' for 'Ana Ruiz'."""
    return any(
        _shortens(_words(short), _words(part))
        for short, long in ((one, other), (other, one))
        for part in (long, *re.split(r"[,;/()]", long))
    )


def _shortens(short: list[str], long: list[str]) -> bool:
    initials = [word[0] for word in long]
    if len(long) > 1 and "".join(short) == "".join(initials):
        return True
    whole = [word for word in short if len(word) > 1]
    letters = [word for word in short if len(word) == 1]
    rest = {word[0] for word in long if word not in whole}
    return any(len(word) > 2 for word in whole) and set(whole) <= set(long) and set(letters) <= rest
