"""Readings that fit, and the question that offers them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from coincide.messages import RIVAL_READINGS, Place, Refusal, Remedy
from coincide.reading.reading import Reading

# Options that the proposer adds to a Reading.
Changes: TypeAlias = Mapping[str, Any]


class Choice(NamedTuple):
    """A reading in words and as options, with the evidence for it: mostly how well the ratings then agree."""

    evidence: float
    says: str
    changes: Changes


def ranked(choices: Iterable[Choice]) -> list[Choice]:
    """The likeliest first."""
    return sorted(choices, key=lambda choice: -choice.evidence)


def ask(why: str, choices: Sequence[Choice], reading: Reading, places: Iterable[Place] = ()) -> Changes:
    """Stop and offer these readings, in this order. If no doubt is to be raised, the first is taken."""
    if reading.as_is:
        return choices[0].changes
    raise Refusal(why, places, [Remedy(each.says, each.changes) for each in choices], kind=RIVAL_READINGS)
