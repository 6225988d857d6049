"""The names of the entries: recoded, and merged where they are spelled in two ways."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from coincide.arrays import Ints, recode
from coincide.messages import Note, Remedy, listed, quoted
from coincide.methods.sessions.data.entries import LABELS, NAMES, SessionEntries, loose
from coincide.options.sessions import BehaviorOptions
from coincide.reading.dates import is_date, rough_dates
from coincide.reading.reading import SYNONYMS
from coincide.sources.columns import Column
from coincide.sources.files import natural_order
from coincide.sources.spelling import key, name_key

_COLUMN_OF = {"variable": "behavior", "unit": "interval", "session": "observation"}


def name_changes(changes: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """The entries of `recode` that have the form ROLE:OLD, each with its column and old name."""
    found = {}
    for entry in changes:
        prefix, colon, old = entry.partition(":")
        role = SYNONYMS.get(key(prefix), key(prefix))
        if colon and (column := _COLUMN_OF.get(role, role)) in NAMES and column != "value":
            found[entry] = column, old
    return found


def with_names_settled(
    entries: SessionEntries, changes: Mapping[str, str], options: BehaviorOptions, notes: list[str]
) -> SessionEntries:
    """Names that differ only in letter case or spaces are one name, and so are labels that look alike."""
    for column in ("client", "phase", "condition", "observation", "observer", "role", "behavior", "interval"):
        new = {name_key(old): changes[entry] for entry, (own, old) in name_changes(changes).items() if own == column}
        recoded = {name: new[name_key(name)] for name in entries.names[column][:-1] if new and name_key(name) in new}
        entries = _renamed(entries, column, recoded)
        notes += [f"Took the {column} {quoted(old)} as {quoted(name)}." for old, name in list(recoded.items())[:20]]
        loosely = column in (*LABELS, "observation")
        alike = [] if options.exact else _look_alike(entries.names[column][:-1], loosely=loosely)
        if column == "observation" and entries.has("date"):
            alike = _same_days(entries.names[column][:-1]) or alike
        if column == "behavior" and entries.is_log:
            alike = [group for group in alike if not _spelling_informs(entries, group, notes)]
        entries = _renamed(entries, column, {name: group[0] for group in alike for name in group})
        notes += [f"Took {listed(group)} as one {column}." for group in alike[:5]]
    for column in ("client", "observer"):
        for group in _look_alike(entries.names[column][:-1], loosely=True)[:5]:
            notes.append(
                f"{listed(group)} look alike, and were kept apart. If they are one {column}, spell them the same."
            )
    return _with_behaviors_joined(entries)


def _renamed(entries: SessionEntries, column: str, new: Mapping[str, str]) -> SessionEntries:
    if not new:
        return entries
    return entries.with_names(**{column: entries.coded(column).mapped(lambda name: new.get(name, name))})


def _look_alike(names: Iterable[str], *, loosely: bool) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(loose(name_key(name)) if loosely else name_key(name), []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _same_days(names: Sequence[str]) -> list[list[str]]:
    """Where dates name the sessions, the spellings of one day."""
    groups: dict[object, list[str]] = {}
    if names and all(map(is_date, names)):
        for name, day in zip(names, rough_dates(names), strict=True):
            groups.setdefault(day or name, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _spelling_informs(entries: SessionEntries, spellings: list[str], notes: list[str]) -> bool:
    """Where two observers each use both 'S' and 's' in one session, those are two keys."""
    if len({" ".join(name.split()) for name in spellings}) < 2 or len(set(map(key, spellings))) > 1:
        return False
    own = entries.take(
        np.isin(entries.codes["behavior"], [entries.names["behavior"].index(name) for name in spellings])
    )
    record, _ = own.groups("client", "phase", "observation", "observer")
    _, uses = own.groups("client", "phase", "observation", "observer", "behavior")
    with_both = uses[np.bincount(record[uses])[record[uses]] > 1]
    used: dict[int, set[int]] = {}
    for observer, spelling in zip(
        *(own.codes[name][with_both].tolist() for name in ("observer", "behavior")), strict=True
    ):
        used.setdefault(observer, set()).add(spelling)
    if not any(len(one & other) > 1 for one, other in combinations(used.values(), 2)):
        return False
    merge = Remedy("They are one behavior.", {"recode": {f"behavior:{name}": spellings[0] for name in spellings[1:]}})
    notes.append(
        Note(f"Kept {listed(spellings)} apart, since the observers each use both.", "spelling", remedies=[merge])
    )
    return True


def _with_behaviors_joined(entries: SessionEntries) -> SessionEntries:
    """A subject and a code become part of the behavior's name."""
    entries = entries.with_names(family=entries.coded("behavior"))
    if not entries.has("subject") and not entries.has("code"):
        return entries
    entries = entries.with_names(code=entries.coded("code").mapped(key))
    number, first = entries.groups("family", "subject", "code")
    joined = Column.of(full_names(entries, first))
    return entries.with_names(behavior=Column(recode(number, joined.codes), joined.values))


def full_names(entries: SessionEntries, examples: Ints) -> list[str]:
    parts = zip(*(entries.texts(column, examples) for column in ("subject", "family", "code")), strict=True)
    return [": ".join(filter(None, each)) for each in parts]


def ranks(names: Sequence[str]) -> Ints:
    """Each name's place in natural order."""
    return np.argsort(sorted(range(len(names)), key=lambda i: (natural_order(names[i]), names[i])))


def interval_ranks(entries: SessionEntries) -> Ints:
    """Intervals in the order of their numbers; if they are not numbered, in the order of the input."""
    found = [re.fullmatch(r"\D*(\d{1,15}(?:\.\d+)?)\D*", name) for name in entries.names["interval"][:-1]]
    numbers = [float(each[1]) for each in found if each]
    if len(set(numbers)) < len(found):
        return np.arange(len(found) + 1)
    return np.append(np.argsort(np.argsort(numbers)), len(found))
