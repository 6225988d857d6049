"""The names of the IOA methods and of the ways to score intervals, and how each may be given by behavior."""

import re
from collections.abc import Callable, Iterable, Mapping

from coincide.messages import quoted
from coincide.options import kinds

# Each method, with the other names that journals and textbooks give it.
_NAMES = {
    "total-count": "total-frequency frequency-ratio",
    "mean-count": "mean-count-per-interval partial proportional partial-agreement-within-intervals pia",
    "exact-count": "exact-count-per-interval exact exact-interval eia",
    "interval-by-interval": "point-by-point interval total-interval tia",
    "scored-interval": "occurrence occurrence-interval scored oia",
    "unscored-interval": "nonoccurrence non-occurrence nonoccurrence-interval unscored nia",
    "trial-by-trial": "step-by-step item-by-item",
    "total-duration": "",
    "mean-duration": "mean-duration-per-occurrence duration-per-occurrence",
    "mean-latency": "mean-latency-per-response latency-per-response",
    "mean-irt": "mean-irt-per-response mean-interresponse-time",
    "duration-per-interval": "mean-duration-per-interval",
    "overlap": "",
    "time-window": "",
    "time-unit-kappa": "",
}
METHODS = tuple(_NAMES)
COEFFICIENTS = ("ac1", "cohen", "alpha")  # that a binned log can be handed to
BLOCK_BY_BLOCK = "block-by-block"  # mean-count, or duration-per-interval for behavior that lasts
_ALIASES = {alias: name for name, aliases in _NAMES.items() for alias in aliases.split()}

SCORINGS = ("partial-interval", "whole-interval", "momentary")
_SCORING_ALIASES = {"partial": SCORINGS[0], "whole": SCORINGS[1]}
_SCORING_ALIASES |= dict.fromkeys(("momentary-time-sampling", "time-sampling", "mts"), SCORINGS[2])

# Words that are given for a method, and do not say which: the options ask.
UNCLEAR = ("total", *SCORINGS)
OTHERS = "*"  # in place of a behavior: all that are not named


def _word(value: object) -> str:
    word = re.sub(r"[\W_]+", "-", str(value).lower()).strip("-")
    return re.sub(r"(-(agreement|ioa|method|analysis|reliability|recording))+$", "", word)


def _scoring(value: object) -> str | None:
    word = _SCORING_ALIASES.get(_word(value), _word(value))
    return word if word in SCORINGS else None


def method_kind(*choices: str) -> kinds.Kind:
    """One of the choices under any of its names, or one for each behavior."""

    def method(value: object) -> str | None:
        word = _ALIASES.get(_word(value)) or _scoring(value) or _word(value)
        return word if word in (*choices, BLOCK_BY_BLOCK, *UNCLEAR) else None

    return _by_behavior(method, "METHOD", choices)


def _by_behavior(known: Callable[[object], str | None], metavar: str, choices: tuple[str, ...]) -> kinds.Kind:
    """Stored as one word, or as a dict by behavior in which `OTHERS` holds the default."""

    def read(value: object) -> str | dict[str, str]:
        pairs = value.items() if isinstance(value, Mapping) else _pairs(value, known)
        found: dict[str, str] = {}
        for behavior, given in pairs:
            name, word = str(behavior or "").strip() or OTHERS, known(given)
            if word is None:
                raise ValueError(f"one of {', '.join(choices)}, with or without BEHAVIOR= before it")
            if found.setdefault(name, word) != word:
                raise ValueError("given once for " + ("all behaviors" if name == OTHERS else quoted(name)))
        if not found:
            raise ValueError(f"one of {', '.join(choices)}")
        return found[OTHERS] if list(found) == [OTHERS] else found

    return kinds.Kind("list", read, f"[BEHAVIOR=]{metavar}", choices, write=_written, repeats=True)


def by_behavior(stored: str | Mapping[str, str]) -> Mapping[str, str]:
    """A stored value as a dict, also where it is one word for all behaviors."""
    return {OTHERS: stored} if isinstance(stored, str) else stored


def _written(stored: str | Mapping[str, str]) -> list[str]:
    return [word if name == OTHERS else f"{name}={word}" for name, word in by_behavior(stored).items()]


def _pairs(value: object, known: Callable[[object], str | None]) -> list[tuple[str, str]]:
    """A comma ends an item only after a known word, so a behavior's name may hold one."""
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    pairs, pending = [], []
    for piece in ",".join(map(str, items)).split(","):
        pending.append(piece)
        behavior, _, word = ",".join(pending).rpartition("=")
        if known(word) or behavior:
            pairs.append((behavior, word))
            pending = []
    return [*pairs, ("", ",".join(pending))] if pending else pairs


SCORING = _by_behavior(_scoring, "SCORING", SCORINGS)
