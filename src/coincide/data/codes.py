"""Codes for names. A coded output holds only what is known to be safe.

The data are coded before any method sees them, so no result, chart or workbook can hold a name. A name always gets a
code, and free text is always withheld. A label, such as a category, stays unless it shares a word with a name.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, repeat

import numpy as np

from coincide.data.dataset import NOT_RATED_BY_ALL, Dataset, LeftOut, Origin
from coincide.data.known_names import HEADING_WORDS, KnownNames, is_among, words_of
from coincide.data.names import Grouping, Names
from coincide.data.ratings import Ratings
from coincide.messages import Note
from coincide.sources.spelling import name_key, tidy

WITHHELD = "(withheld)"
CODED = "codes"  # the kind of the note that lists the labels that remain
QUOTES_NOTHING = "general"  # the kind of a note that holds none of the user's text
MOST_REMAINING = 500  # labels in that note

_PREFIXES = {"unit": "U", "observer": "O", "group": "G", "cluster": "C", "client": "C", "subject": "S"}
_PREFIXES |= {"category": "K", "variable": "V", "behavior": "B", "phase": "P", "role": "R", "modifier": "V"}
_PREFIXES |= {"file": "File ", "person": "Person "}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")

_SAFE_NOTES = (QUOTES_NOTHING, "rows", "engine")
_IN_GENERAL = {
    "where": "Only the rows that meet a condition were used. The condition is withheld.",
    "labels": "Some marks were recoded, merged, filled in or read as missing. Which ones is withheld.",
    "columns": "Some columns or observers were not used. Their names are withheld.",
    "excluded": "Some of the data were excluded. The names and reasons are withheld.",
}
_OTHER_NOTES = "Notes on how the data were read are withheld, as they may quote a name."


class Naming:
    """How an output shows the user's own text. This one shows all of it as it was written."""

    def text(self, text: str) -> str:
        """Free text, or the name of a file."""
        return text

    def person(self, name: str) -> str:
        """Someone who planned, corrected or signed."""
        return name

    def heading(self, heading: str, role: str) -> str:
        """The heading of the column that has this role."""
        return heading

    def name(self, kind: str, name: str) -> str:
        """One of the data's observers, groups, clusters or clients."""
        return name

    def unit(self, name: str, group: str = "", cluster: str = "") -> str:
        """One of the data's units."""
        return name

    def label(self, kind: str, label: str) -> str:
        """A category, variable, behavior or phase."""
        return label


class Codes(Naming):
    """The codes of one output. All names must be `known` before the first label is coded.

    Whatever is asked about later and was not in the coded data is withheld, or gets a code of its own.
    """

    def __init__(self) -> None:
        self.known = KnownNames()
        self._shown: dict[str, dict[str, str]] = defaultdict(dict)  # by kind, what stands for each text
        self._remaining: dict[str, None] = {}
        self._datasets: Sequence[Dataset] = ()

    def text(self, text: str) -> str:
        return text and WITHHELD

    def person(self, name: str) -> str:
        return self.for_names("person", [name_key(name)])[0]

    def heading(self, heading: str, role: str) -> str:
        """Only its words that name a kind of thing, such as 'session'."""
        words = words_of(heading)
        kept = [word for word in words if is_among(word, HEADING_WORDS)]
        return heading if kept == words else " ".join(kept) or role

    def name(self, kind: str, name: str) -> str:
        return name and (self._found(kind, name) or WITHHELD)

    def unit(self, name: str, group: str = "", cluster: str = "") -> str:
        numbers = self._unit_numbers
        number = numbers.get((group, f"{cluster}, {name}")) or numbers.get((group, name))
        return f"U{number}" if number else self.name("unit", name)

    def label(self, kind: str, label: str) -> str:
        if not label or _NUMBER.fullmatch(label):
            return label
        return self._found(kind, label) or self.for_names(kind, [label])[0]

    def _found(self, kind: str, text: str) -> str | None:
        shown, wanted = self._shown[kind], name_key(text)
        return shown.get(text) or next((code for each, code in shown.items() if name_key(each) == wanted), None)

    def record(self, kind: str, names: Iterable[str], shown: Iterable[str]) -> None:
        """Keep what stands for some names that were coded in a way of their own."""
        self._shown[kind].update(zip(names, shown, strict=True))

    def for_names(self, kind: str, names: Sequence[str]) -> list[str]:
        """O1, O2 and so on, in the order of the input. A name that was met before keeps its code.

        Names that already are just those codes stay as they are, so that O1 and O2 never change places.
        """
        shown = self._shown[kind]
        new = [name for name in dict.fromkeys(names) if name and name not in shown]
        taken = {code.upper() for code in shown.values()} if new else set()
        free = (code for number in count(1) if (code := f"{_PREFIXES[kind]}{number}").upper() not in taken)
        codes = list(islice(free, len(new)))
        shown.update(zip(new, new if set(new) == set(codes) else codes, strict=True))
        return [shown.get(name, "") for name in names]

    def for_labels(self, kind: str, labels: Sequence[str]) -> list[str]:
        """Each label as it was written or, if it may give a name away, as a code. A number is a rating, and stays."""
        shown = self._shown[kind]
        for label in labels:
            if label and label not in shown and (_NUMBER.fullmatch(label) or not self.known.occur_in(label)):
                shown[label] = label
                self._remaining.update({} if _NUMBER.fullmatch(label) else {label: None})
        return self.for_names(kind, labels)

    def for_notes(self, notes: Iterable[str]) -> list[str]:
        """The notes that quote nothing. Any other is told in general terms, by its kind."""
        return list(dict.fromkeys(map(_in_safe_words, notes)))

    def notice(self, figures: str = "Numbers") -> Note:
        """What the user should read before sharing. `figures` names all else that is not coded."""
        labels = [f"'{tidy(label)}'" for label in self._remaining]
        more = f" and {len(labels) - MOST_REMAINING:,} more" if len(labels) > MOST_REMAINING else ""
        listed = ", ".join(labels[:MOST_REMAINING]) + more
        check = f", and so do these labels: {listed}. Before you share this, check that none of them names anyone."
        text = f"Codes stand for names, and free text is withheld. {figures} remain as they were"
        return Note(text + (check if labels else "."), CODED)

    def for_variables(
        self, names: Sequence[str | None], datasets: Sequence[Dataset]
    ) -> tuple[list[str | None], list[Dataset]]:
        """Each variable's name and data. A unit, observer or category has the same code in all of them."""
        self._datasets = datasets
        self.known.names += [each for data in datasets for each in _names_in(data)]
        variables = self.for_labels("variable", [name or "" for name in names])
        scales = [data.scale for data in datasets if isinstance(data, Ratings) and data.scale.has_words]
        self.for_labels("category", [label for scale in scales for label in scale.labels])
        for name, variable, data in zip(names, variables, datasets, strict=True):
            groups = list(data.groups.names) if data.groups else []
            for group, code in zip(groups, self.for_names("group", groups), strict=True):
                self._shown["result"][f"{name}, {group}" if name else group] = f"{variable}, {code}" if name else code
            self._shown["result"][name or ""] = variable
        return [each or None for each in variables], list(map(self._dataset, datasets))

    def _dataset(self, data: Dataset) -> Dataset:
        units, origin, left_out = self._units(data), data.origin, data.left_out
        n_units = len(data.units)
        if left_out is not None:
            left_out = LeftOut(
                units.take(np.arange(n_units, len(units))),
                Names([reason if reason == NOT_RATED_BY_ALL else "reason withheld" for reason in left_out.reasons]),
                left_out.groups and Names(self.for_names("group", list(left_out.groups))),
            )
        if isinstance(data, Ratings) and data.scale.has_words:
            labels = Names(self.for_labels("category", list(data.scale.labels)))
            data = replace(data, scale=replace(data.scale, labels=labels))
        identifier = origin.identifier and self.heading(origin.identifier, "unit")
        return replace(
            data,
            units=Names(units.values[:n_units], units.prefix),
            observers=data.observers and Names(self.for_names("observer", list(data.observers))),
            groups=data.groups and self._grouping("group", data.groups),
            clusters=data.clusters and self._grouping("cluster", data.clusters),
            origin=Origin("", origin.layout, identifier, origin.rows, origin.columns, coded=True),
            notes=(self.notice(), *self.for_notes(data.notes)),
            left_out=left_out,
        )

    def _grouping(self, kind: str, grouping: Grouping) -> Grouping:
        names = Names(self.for_names(kind, list(grouping.names)))
        return Grouping(self.heading(grouping.column, kind), names, grouping.codes)

    def _units(self, data: Dataset) -> Names:
        """The codes of the units, and then of those left out. One variable alone needs no look-up by name."""
        if len(self._datasets) == 1 or data.n_named < len(data.units):
            return Names.numbered(len(data.units) + (len(data.left_out.units) if data.left_out else 0), "U")
        return Names(np.array([self._unit_numbers[each] for each in _units_by_group(data)], np.int64), "U")

    @cached_property
    def _unit_numbers(self) -> dict[tuple[str, str], int]:
        named = (data for data in self._datasets if data.n_named == len(data.units))
        units = dict.fromkeys(each for data in named for each in _units_by_group(data))
        return dict(zip(units, count(1)))


def _in_safe_words(note: str) -> str:
    """A remedy stays if it only turns options on or off, since a value, such as a pattern, may quote the user."""
    if not isinstance(note, Note):
        return _OTHER_NOTES
    if note.kind not in _SAFE_NOTES:
        return _IN_GENERAL.get(note.kind, _OTHER_NOTES)
    switches = [each for each in note.remedies if all(isinstance(value, bool | None) for value in each.values())]
    return Note(note, note.kind, note.places, switches)


def _units_by_group(data: Dataset) -> Iterator[tuple[str, str]]:
    groups = data.groups.names.take(data.groups.codes) if data.groups else repeat("")
    yield from zip(groups, data.units, strict=False)
    if data.left_out is not None:
        yield from zip(data.left_out.groups or repeat(""), data.left_out.units, strict=False)


def _names_in(data: Dataset) -> list[Names]:
    """Those that the user gave. Units and observers that are only counted off have none."""
    left_out = [data.left_out.units, data.left_out.groups] if data.left_out else []
    groupings = [each.names for each in (data.groups, data.clusters) if each]
    every = [data.units, data.observers, *groupings, *left_out]
    return [names for names in every if names and not isinstance(names.values, range)]
