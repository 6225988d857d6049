"""The entries of `ioa` and `study` with codes for their names, before any method sees them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from coincide.arrays import Ints
from coincide.data.codes import Codes
from coincide.methods.sessions.data.entries import SessionEntries, place_in_group
from coincide.methods.sessions.data.names import full_names, interval_ranks
from coincide.methods.sessions.data.observations import Observations
from coincide.methods.sessions.method_choice import with_behaviors_renamed
from coincide.methods.sessions.roster import UNSTATED
from coincide.options.sessions import BehaviorOptions
from coincide.reading.labels import BLANKS, ERROR, NO_VALUE
from coincide.reading.sessions.evidence import MARKS
from coincide.sources.columns import Column
from coincide.sources.spelling import key

O = TypeVar("O", bound=BehaviorOptions)  # noqa: E741

_AMOUNT = re.compile(r"(?:[\W\d]|(?<=\d) ?(?:ms|s|secs?|seconds?|m|mins?|minutes?|h|am|pm)(?![^\W\d]))*")
_PEOPLE = ("client", "observer", "subject")


def with_codes(data: Observations, options: O, codes: Codes) -> tuple[Observations, O]:
    """The same entries under names that identify nobody, and the options in those names. Dates stay."""
    entries = _with_sessions_numbered(data.entries, data.occasion, codes)
    own = entries.names
    codes.known.names += [own[column] for column in _PEOPLE]
    codes.known.mentions += [name for column in ("observation", "name", "video") for name in data.entries.names[column]]
    names = own | {column: [""] * len(own[column]) for column in ("name", "video")}
    for kind in (*_PEOPLE, "phase"):
        codes.record(kind, [UNSTATED], [UNSTATED])
    names |= {column: codes.for_names(column, own[column]) for column in _PEOPLE}
    codes.for_labels("phase", [*own["phase"], *own["condition"]])
    names |= {column: codes.for_labels("phase", own[column]) for column in ("phase", "condition")}
    names["role"] = codes.for_labels("role", own["role"])
    names["table"] = codes.for_names("file", own["table"])
    names["value"] = _values(own["value"], options, codes)
    if not _only_numbers(own["interval"]):
        names["interval"] = [*(str(rank + 1) for rank in interval_ranks(entries)[:-1]), ""]
    codes.record("unit", own["interval"], names["interval"])
    used = set(np.unique(data.cells["behavior"]).tolist()) - {-1}
    entries = _with_behaviors_coded(replace(entries, names=names), used, codes)
    behaviors = {own["behavior"][code]: entries.names["behavior"][code] for code in sorted(used)}
    codes.record("behavior", behaviors, behaviors.values())
    return replace(data, entries=entries), with_behaviors_renamed(options, behaviors)


def _with_sessions_numbered(entries: SessionEntries, occasion: Ints, codes: Codes) -> SessionEntries:
    """Unless their names are small numbers, each client's sessions are numbered in order."""
    if _only_numbers(entries.names["observation"]):
        codes.record("observation", entries.names["observation"], entries.names["observation"])
        return entries
    number = place_in_group(entries.codes["client"][np.unique(occasion, return_index=True)[1]])
    return entries.with_names(observation=Column(number[occasion], [str(i + 1) for i in range(number.max() + 1)]))


def _with_behaviors_coded(entries: SessionEntries, used: set[int], codes: Codes) -> SessionEntries:
    """A behavior's full name is its subject, its own label and its modifier, whose value may be anyone's name."""
    names = dict(entries.names)
    if not entries.has("subject") and not entries.has("code"):
        shown = [name if code in used else "" for code, name in enumerate(names["behavior"])]
        names["family"] = names["behavior"] = codes.for_labels("behavior", shown)
        return replace(entries, names=names)
    titles, equals, values = zip(*(name.rpartition(" = ") for name in names["code"]), strict=True)
    labels = codes.for_labels("behavior", [*names["family"], *titles])
    names["family"], shown_titles = labels[: len(names["family"])], labels[len(names["family"]) :]
    shown_values = values if _only_numbers(values) else codes.for_names("modifier", values)
    names["code"] = list(map("".join, zip(shown_titles, equals, shown_values, strict=True)))
    present, first = np.unique(entries.codes["behavior"], return_index=True)
    full = dict(zip(present.tolist(), full_names(replace(entries, names=names), first), strict=True))
    names["behavior"] = [*(full.get(code, "?") for code in range(len(names["behavior"]) - 1)), ""]
    return replace(entries, names=names)


def _values(values: Sequence[str], options: BehaviorOptions, codes: Codes) -> list[str]:
    """Amounts and the usual marks mean something to the methods, and stay. The spellings of a label share its code."""
    usual, missing = {*MARKS, *BLANKS, *NO_VALUE}, {key(mark) for mark in options.marks}
    first = {} if options.exact else {key(text): text for text in reversed(values)}
    labels = {
        text: first.get(key(text), text)
        for text in values
        if not (
            key(text) in usual or key(text) in missing or _AMOUNT.fullmatch(key(text)) or ERROR.fullmatch(key(text))
        )
    }
    shown = dict(zip(labels, codes.for_labels("category", list(labels.values())), strict=True))
    return ["." if key(text) in missing else shown.get(text, text) for text in values]


def _only_numbers(names: Sequence[str]) -> bool:
    return all(re.fullmatch(r"\d{0,4}", name) for name in names)
