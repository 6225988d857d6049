"""One observer's name on two records of a session: two roles, a copy of a file, or a session that they coded twice."""

from collections import Counter

import numpy as np

from coincide.arrays import Ints
from coincide.data.codes import QUOTES_NOTHING
from coincide.messages import Note, Remedy
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.methods.sessions.data.exclusions import SESSION
from coincide.methods.sessions.times import refuse_any
from coincide.reading.sessions.opening import SetAside
from coincide.sources.columns import Column


def with_roles_apart(entries: SessionEntries) -> SessionEntries:
    """A program may keep one name for the primary and the reliability record. Then the role tells them apart."""
    if not entries.has("role"):
        return entries
    watcher, _ = entries.groups(*SESSION, "observer")
    record, first = entries.groups(*SESSION, "observer", "role")
    stated = entries.codes["role"][first] >= 0
    shared = (np.bincount(watcher[first], stated)[watcher[first]] > 1) & stated
    names = zip(entries.texts("observer", first), entries.texts("role", first), shared, strict=True)
    return (
        _renamed(entries, record, [f"{name} ({role})" if twice else name for name, role, twice in names])
        if shared.any()
        else entries
    )


def _renamed(entries: SessionEntries, group: Ints, names: list[str]) -> SessionEntries:
    codes, values = Column.of(names).coded
    return entries.with_names(observer=Column(codes[group], values))


def as_two_observers(entries: SessionEntries, notes: list[str]) -> SessionEntries:
    """Two files that are given as one session are two observers, even if they state one name."""
    table, first = entries.groups("table")
    if len(first) != 2 or len(entries.groups("table", "name", "observer")[1]) != 2:
        return entries
    one, other = (_marks(entries, np.flatnonzero(table == each)) for each in (0, 1))
    if one.total() > 2 and one == other:
        notes.append(
            Note(
                "The two files hold exactly the same record. Check that one is not a copy of the other.", QUOTES_NOTHING
            )
        )
    behaviors = [set(entries.codes["behavior"][table == each].tolist()) for each in (0, 1)]
    if len(entries.groups(*SESSION, "observer")[1]) > 1 or not behaviors[0] & behaviors[1]:
        return entries
    notes.append(
        Note("Both files name the same observer, so the files' names stand for the observers.", QUOTES_NOTHING)
    )
    names = entries.texts("table", first)
    stems = [name.rpartition(".")[0] or name for name in names]
    return _renamed(entries, table, stems if stems[0] != stems[1] else names)


def _marks(entries: SessionEntries, own: Ints) -> Counter[tuple[object, ...]]:
    """What was recorded, whatever the file's format and order."""
    if entries.is_log:
        own = own[~np.isnan(entries.numbers("time")[own])]
    names = [entries.codes[column][own].tolist() for column in ("behavior", "interval", "value")]
    times = [np.nan_to_num(entries.numbers(column)[own], nan=-1).tolist() for column in ("time", "stop", "duration")]
    return Counter(zip(*names, *times, strict=True))


def without_copies(entries: SessionEntries, aside: list[SetAside]) -> SessionEntries:
    """cometrics saves a session as JSON and again as CSV. Any other second record of one observer is a stop."""
    if len(entries.names["table"]) < 3 and len(entries.names["name"]) < 3:
        return entries
    recording, first = entries.groups(*SESSION, "observer", "table", "name")
    watcher = entries.groups(*SESSION, "observer")[0][first]
    rivals = np.flatnonzero(np.bincount(watcher)[watcher] > 1)
    if not len(rivals):
        return entries
    members = np.split(np.argsort(recording, kind="stable"), np.bincount(recording).cumsum()[:-1])
    kept: dict[int, list[int]] = {}
    copies, twice = [], {}
    for each in sorted(rivals.tolist(), key=lambda each: entries.codes["lists"][first[each]] < 0):
        earlier = kept.setdefault(int(watcher[each]), [])
        own, behaviors = _marks(entries, members[each]), set(entries.codes["behavior"][members[each]].tolist())
        if any(own == _marks(entries, members[other]) and own for other in earlier):
            copies.append(each)
            continue
        for other in earlier:
            shared = behaviors.intersection(entries.codes["behavior"][members[other]].tolist())
            if shared - {-1} or (shared and not entries.has("behavior") and own):
                twice[int(first[each])] = int(first[other])
        earlier.append(each)
    _refuse_twice(entries, twice)
    is_copy = np.isin(recording, copies)
    tables = dict.fromkeys(entries.texts("table", first[copies]))
    aside += [SetAside(name, "holds the same record as another file") for name in tables]
    return entries.take(~is_copy) if copies else entries


def _refuse_twice(entries: SessionEntries, twice: dict[int, int]) -> None:
    def title(entry: int, rival: int) -> str:
        own = entries.name("name", entry)
        return own if own and own != entries.name("name", rival) else entries.name("table", entry)

    why = "The same observer has another record of the session"
    later = dict.fromkeys((title(entry, other) for entry, other in twice.items()), why)
    earlier = dict.fromkeys((title(other, entry) for entry, other in twice.items()), why)
    refuse_any(
        np.isin(np.arange(len(entries)), list(twice)),
        "One observer has two records of an observation. They would be counted twice, and are not a second observer's:",
        lambda i: entries.place(i, f"also in {title(twice[i], i)}", "observer"),
        "Remove one, or give the observations or observers different names.",
        Remedy("Keep the first record of each, and leave out the other.", {"exclude": later}),
        Remedy("Keep the last record of each, and leave out the other.", {"exclude": earlier}),
        kind="twice",
    )
