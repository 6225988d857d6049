"""Who watched for which behavior in each observation, where a log shows only what occurred."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.data.codes import QUOTES_NOTHING
from coincide.messages import Note, Refusal, Remedy, counted, listed, quoted
from coincide.methods.sessions.data.entries import SessionEntries, loose, numbered, place_in_group
from coincide.methods.sessions.times import refuse_any
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.body import among
from coincide.reading.sessions.words import standing

MOST_CELLS = 5_000_000


class Watchers(NamedTuple):
    """An item per observation, behavior and observer, with an `entry` of theirs and their `side`, 0 or 1."""

    occasion: Ints
    behavior: Ints
    entry: Ints
    side: Ints

    def where(self, kept: Flags | Ints) -> "Watchers":
        """Only these items."""
        return Watchers(*(each[kept] for each in self))

    def cells(self) -> Ints:
        """A number for each observation and behavior."""
        return numbered(len(self.entry), self.occasion, self.behavior)[0]


def watching(
    entries: SessionEntries, first: Ints, occasion: Ints, timed: Flags, options: BehaviorOptions, notes: list[str]
) -> Watchers:
    """`first` has an entry of each record, which is of that `occasion`, and has events if it is `timed`."""
    records = Watchers(
        occasion.astype(np.int64), entries.codes["behavior"][first].astype(np.int64), first, timed.astype(np.int64)
    )
    records = records.where(_of_chosen_observers(entries, records, options))
    if entries.is_log:
        found, assumed = _in_log(entries, records, options)
    else:
        found = records.where(
            numbered(len(records.entry), records.cells(), entries.codes["observer"][records.entry])[1]
        )
        assumed = np.zeros(len(found.entry), bool)
    if options.behavior is not None:
        kept = np.isin(found.behavior, _chosen_behaviors(entries, options.behavior))
        if not kept.any():
            raise Refusal(f"Neither of these observers has a row for {quoted(options.behavior)}.", kind="option")
        found, assumed = found.where(kept), assumed[kept]
    if entries.is_log and isinstance(options, StudyOptions):
        _note_assumed(found, assumed, notes)
    elif not found.occasion.any():
        found = _shared(entries, found, notes)
    rank = np.array([{"Primary": 0, "": 1}.get(standing(role), 2 if role else 1) for role in entries.names["role"]])
    found = found.where(np.lexsort((found.entry, rank[entries.codes["role"][found.entry]])))
    return found._replace(side=place_in_group(found.cells()))


def _of_chosen_observers(entries: SessionEntries, records: Watchers, options: BehaviorOptions) -> Flags:
    """The records of the one or two observers of each observation or, in a table, of each of its behaviors."""
    scope, observer = records.occasion if entries.is_log else records.cells(), entries.codes["observer"][records.entry]
    heads = numbered(len(scope), scope, observer)[1]
    kept, count = np.ones(len(scope), bool), np.bincount(scope[heads])[scope]
    if options.observers and (count.max() > 2 or not isinstance(options, StudyOptions)):
        kept = np.isin(
            observer, entries.chosen("observer", among(options.observers, entries.names["observer"]), "observers")
        )
        if isinstance(options, StudyOptions):
            kept |= (count <= 2) | (np.bincount(scope, kept) == 0)[scope]
    heads = heads[kept[heads]]
    crowded = heads[(np.bincount(scope[heads])[scope[heads]] > 2) & (place_in_group(scope[heads]) == 0)]

    def names(i: int) -> list[str]:
        return entries.texts("observer", records.entry[heads[scope[heads] == scope[crowded[i]]]])

    pairs = list(combinations(names(0)[:4], 2)) if len(crowded) else []
    refuse_any(
        np.ones(len(crowded), bool),
        "These methods compare two observers, and there are more:",
        lambda i: entries.place(int(records.entry[crowded[i]]), listed(names(i))),
        "Name the pair.",
        *(Remedy(f"Compare {listed(pair)}, and leave the others out.", {"observers": pair}) for pair in pairs),
        kind="many-observers",
    )
    return kept


def _chosen_behaviors(entries: SessionEntries, wanted: str) -> list[int]:
    """The behavior of this name, or else those that have it as a part: 'hit' is also 'Sam: hit'."""
    names = entries.names["behavior"][:-1]
    exactly = [code for code, name in enumerate(names) if name == wanted]
    alike = [code for code, name in enumerate(names) if loose(name) == loose(wanted)]
    in_part = [code for code, name in enumerate(names) if loose(wanted) in map(loose, name.split(": "))]
    return exactly or alike or in_part or entries.chosen("behavior", [wanted], "behavior")


def _in_log(entries: SessionEntries, records: Watchers, options: BehaviorOptions) -> tuple[Watchers, Flags]:
    """An observer watched for all of the client's behaviors, unless their record lists those that they watched for.

    A row with only their name says that they watched for all. The flags mark the behaviors that no row speaks for.
    """
    codes = {
        name: entries.codes[name][records.entry].astype(np.int64) for name in ("client", "observer", "family", "lists")
    }
    watcher, heads = numbered(len(records.entry), records.occasion, codes["observer"])
    known = _repertoire(records, codes["client"], codes["family"])
    low, high = (np.searchsorted(codes["client"][known], codes["client"][heads], side) for side in ("left", "right"))
    sizes = np.maximum(high - low, 1)
    if sizes.sum() > 2 * MOST_CELLS:
        raise Refusal(
            f"The observations and behaviors make over {MOST_CELLS:,} results, which is the limit. "
            "Check that the behavior column holds names of behaviors, or split the study by client.",
            kind="limit",
        )
    own = np.repeat(np.arange(len(heads)), sizes)
    at = np.where((high > low)[own], low[own] + np.arange(len(own)) - (sizes.cumsum() - sizes)[own], -1)
    behavior, family = (np.append(each[known], -1)[at] for each in (records.behavior, codes["family"]))
    width = len(entries.names["family"])
    stated = np.isin(own * width + family, watcher * np.int64(width) + codes["family"])
    assumed = ~stated & (np.bincount(watcher, records.behavior < 0) == 0)[own]
    lists = (np.bincount(watcher, codes["lists"] >= 0) > 0)[own] | getattr(options, "listed_only", False)
    found = Watchers(records.occasion[heads][own], behavior, records.entry[heads][own], own)
    return found.where(~(assumed & lists)), assumed[~(assumed & lists)]


def _repertoire(records: Watchers, client: Ints, family: Ints) -> Ints:
    """A record of each behavior of each client, by client. One that was only listed yields to its codes."""
    series, heads = numbered(len(client), client, records.behavior)
    kin, _ = numbered(len(heads), client[heads], family[heads])
    occurs = np.bincount(series, records.side) > 0
    heads = heads[(records.behavior[heads] >= 0) & (occurs | (np.bincount(kin, occurs) == 0)[kin])]
    return np.asarray(heads[np.argsort(client[heads], kind="stable")])


def _note_assumed(found: Watchers, assumed: Flags, notes: list[str]) -> None:
    cell = found.cells()
    if number := len(np.unique(found.occasion[(np.bincount(cell, ~assumed) == 0)[cell]])):
        text = f"In {counted(number, 'observation')}, a behavior that the client has elsewhere has no row, and counts "
        text += "as not having occurred."
        notes.append(Note(text, QUOTES_NOTHING, remedies=[Remedy("It was not watched for.", {"listed_only": True})]))


def _shared(entries: SessionEntries, found: Watchers, notes: list[str]) -> Watchers:
    """One observation's behaviors, without those that only one of its two observers watched for."""
    cell = found.cells()
    alone = np.bincount(cell)[cell] < 2
    lone = sorted(entries.names["behavior"][code] for code in found.behavior[alone])
    if alone.all() and len(set(entries.codes["observer"][found.entry].tolist())) > 1:
        raise Refusal(f"Only one observer watched for each of {listed(lone)}. Check that the files are a pair.")
    if alone.any() and not alone.all():
        notes.append(f"Only one observer's file lists {listed(lone)}, so there is nothing to compare it with.")
    return found if alone.all() else found.where(~alone)
