"""Proposing a Reading for a table with a row per rating, or a row per unit and observer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coincide.arrays import Ints, combined
from coincide.messages import Refusal, listed, mention, quoted
from coincide.reading import hints
from coincide.reading.apply import context_columns
from coincide.reading.body import Body
from coincide.reading.choices import Changes, Choice, ask
from coincide.reading.keys import MOST_CANDIDATES, Key, context_codes, could_name, name_codes, unit_keys
from coincide.reading.labels import Wanted
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement, value_of, values_of

ROLES = ("unit", "observer", "value")
OF_THE_UNIT = 0.98  # agreement at which a column is likelier to describe the unit than to rate it
LARGEST_CODE = 10**7
JUDGED_UNITS, JUDGED_ROWS = 300, 3000  # on which agreement is measured


@dataclass(frozen=True)
class LongRoles:
    """One way to read a long table. `values` are the columns that may hold ratings, the likeliest first."""

    observer: str
    key: Key
    values: list[str]
    agreement: float
    evidence: float
    recurs: bool  # whether observers and units both stand in two rows or more, on the whole


@dataclass(frozen=True)
class LongTable:
    """`samples` are the columns without a role. `observers` has each row's observer, if no column holds them."""

    body: Body
    samples: Sequence[ColumnSample]
    reading: Reading
    wanted: Wanted
    observers: Ints | None = None

    @cached_property
    def _naming(self) -> dict[str, Ints]:
        """The columns that could name units or observers. Those with a fitting heading are sure of a place."""
        likely = sorted(filter(could_name, self.samples), key=lambda each: not _hinted(each.written))[:MOST_CANDIDATES]
        found = {each.heading: name_codes(self.body.columns[each.index]) for each in sorted(likely, key=_position)}
        return {heading: codes for heading, codes in found.items() if codes is not None}

    def _codes(self, role: str) -> Ints | None:
        return context_codes(self.body, [self.body.find(name, role) for name in self.reading.column.get(role, ())])

    @cached_property
    def _within(self) -> Ints | None:
        """Unit names may restart within each group, cluster, variable or other context."""
        others = [name for role, names in self.reading.column.items() if role not in ROLES for name in names]
        grouping = [i for found in context_columns(self.body, self.reading).values() for i in found]
        return context_codes(self.body, [*grouping, *(self.body.find(name, "column") for name in others)])

    @cached_property
    def ways(self) -> list[LongRoles]:
        """Every way that fits, the likeliest first."""
        if self.observers is not None:
            given: Mapping[str, Ints | None] = {"": self.observers}
        elif "observer" in self.reading.column:
            given = {self.reading.column["observer"][0]: self._codes("observer")}
        else:
            given = {name: codes for name, codes in self._naming.items() if 1 <= codes.max() < 0.9 * len(codes) - 1}
        found = [each for name, codes in given.items() if codes is not None for each in self._ways_with(name, codes)]
        return sorted(found, key=lambda each: -each.evidence)

    def _ways_with(self, observer: str, observers: Ints) -> Iterator[LongRoles]:
        units = self._codes("unit")
        naming = {name: codes for name, codes in self._naming.items() if name != observer}
        if units is not None:
            units, count = combined(units, np.zeros_like(units) if self._within is None else self._within)
            repeats = len(units) - combined(units, observers)[1]
            fits = 2 * repeats < len(units) or self.observers is not None or "observer" in self.reading.column
            keys = [Key(self.reading.column["unit"], units, count, repeats)] if fits else []
        else:
            keys = unit_keys(naming, observers, self._within, paired=not self.body.grid.partial)
        for key in (
            key for key in keys[:3] if key.n_units + 3 * key.repeats <= 1.02 * (keys[0].n_units + 3 * keys[0].repeats)
        ):
            rows = np.flatnonzero(key.units < JUDGED_UNITS)[:JUDGED_ROWS]
            values = self._values({observer, *key.headings}, key.units[rows], observers[rows], rows)
            if values:
                agreed = float(np.mean([each for each in values.values() if each < OF_THE_UNIT] or [1.0]))
                paired = 2 * min(1 - key.n_units / len(observers), 0.5) * (1 - 10 * key.repeats / len(observers))
                words: float = hints.suggests_observers(observer) - any(map(hints.suggests_observers, key.headings))
                words -= any(map(hints.suggests_values, (observer, *key.headings)))
                words += 0.1 * all(map(hints.suggests_units, key.headings))
                more_units = 0.1 * np.sign(key.n_units - observers.max() - 1)
                evidence = (0.5 + max(agreed, 0)) * paired + words + more_units
                recurs = 2 * (observers.max() + 1) <= len(observers) and 4 * key.n_units <= 3 * len(observers)
                yield LongRoles(observer, key, list(values), agreed, evidence, bool(recurs))

    def _values(self, taken: set[str], units: Ints, observers: Ints, rows: Ints) -> dict[str, float]:
        """The columns that may hold ratings, each with its agreement. One that only describes the observer does not."""
        given = self.reading.column.get("value")
        found = {}
        for heading in given or (each.heading for each in self._rating_like if each.heading not in taken):
            values = values_of(self.body.columns[self.body.find(heading, "value")], rows, self.wanted)
            of_observer = len(set(zip(observers.tolist(), values, strict=True))) == len(set(observers.tolist()))
            if given or not of_observer or len(set(observers.tolist())) > len(rows) / 2:
                found[heading] = agreement(units, values)
        return dict(
            sorted(found.items(), key=lambda item: (item[1] >= OF_THE_UNIT, not hints.suggests_values(item[0])))
        )

    @cached_property
    def _rating_like(self) -> list[ColumnSample]:
        found = [each for each in self.samples if is_rating_like(each, self.wanted)]
        found = [each for each in found if not _holds_remarks(each)] or found
        declared = {value_of(label) for label in self.wanted.categories or ()}
        return [each for each in found if each.share_in(declared) >= 0.5] or found

    def choices(self, ways: Sequence[LongRoles]) -> list[Choice]:
        """The ways in words. For the likeliest, several columns of ratings are offered together and one by one."""
        found = [Choice(each.evidence, self.says(each, each.values), self.changes(each, each.values)) for each in ways]
        best = ways[0]
        if len(best.values) > 1 and "value" not in self.reading.column:
            alone = [Choice(best.evidence, self.says(best, [each]), self.changes(best, [each])) for each in best.values]
            first = hints.suggests_values(best.values[0]) and not hints.suggests_values(best.values[1])
            found = [*alone[:first], found[0], *alone[first:3], *found[1:]]
        if len(best.key.headings) > 1 and len(best.values) == 1 and "unit" not in self.reading.column:
            fewest = min(best.key.headings, key=lambda name: int(self._naming[name].max()))
            rest = [name for name in best.key.headings if name != fewest]
            changes = {**self.changes(best, best.values), "unit": rest, "column": {"variable": [fewest]}}
            says = f"The same, with {listed(rest)} as the unit and a result for each value of {quoted(fewest)}."
            found.insert(1, Choice(best.evidence, says, changes))
        return found[: 2 if self.body.grid.partial else None]

    def agreement_under(self, units: Ints, headings: Sequence[str]) -> float:
        """The mean agreement in these columns, if each row has this unit."""
        rows = np.flatnonzero(units < JUDGED_UNITS)[:JUDGED_ROWS]
        columns = [self.body.columns[self.body.find(heading, "value")] for heading in headings]
        return float(np.mean([agreement(units[rows], values_of(each, rows, self.wanted)) for each in columns]))

    def changes(self, way: LongRoles, values: Sequence[str]) -> Changes:
        """The options for a way, with these columns of ratings."""
        in_order = sorted(values, key=lambda name: self.body.find(name, "value"))
        found = {"unit": list(way.key.headings), "observer": [way.observer], "value": in_order}
        return {role: names for role, names in found.items() if role not in self.reading.column and all(names)}

    def says(self, way: LongRoles, values: Sequence[str]) -> str:
        """The same in words."""
        ratings = (
            f"{listed(values, 6)} {'holds the ratings' if len(values) == 1 else 'are variables, each with a result'}"
        )
        observer = f"{quoted(way.observer)} names the observer, " if way.observer else ""
        return f"{observer}{' with '.join(map(quoted, way.key.headings))} names the unit, and {ratings}."

    def is_clear(self, ways: Sequence[LongRoles]) -> bool:
        """Whether one way stands out, with one column of ratings or a result for each of the observer's own columns."""
        best, declared = ways[0], self.reading.layout == "long" or len(self.reading.column) > 1
        settled = len(best.values) == 1 or "value" in self.reading.column or self.observers is not None
        named = (
            hints.suggests_observers(best.observer) or self.observers is not None or "observer" in self.reading.column
        )
        ahead = len(ways) == 1 or best.evidence - ways[1].evidence >= 0.3
        return (
            settled
            and ahead
            and (named or declared)
            and (
                len(best.key.headings) == 1
                or len(best.values) > 1
                or self.observers is not None
                or "unit" in self.reading.column
            )
        )

    def propose(self) -> Changes:
        """The roles that were not declared. Asks unless they are clear."""
        if (usual := self.by_usual_headings()) is not None:
            return usual
        if not (ways := self.ways):
            options = mention("unit") + ", " + mention("observer") + " and " + mention("value")
            raise Refusal(
                "No columns tell the rows apart as units and observers do, with each observer rating a unit once. "
                "Name the columns with " + options + f". The headings are {listed(self.body.headings, 20)}.",
                kind="layout",
            )
        choices = self.choices(ways)
        if self.is_clear(ways):
            return choices[0].changes
        return ask("Each row seems to hold one observer's ratings. Which column is which?", choices, self.reading)

    def by_usual_headings(self) -> Changes | None:
        """The columns called unit, observer and value; or three without headings, in that order."""
        free = {each.heading.casefold(): each.heading for each in self.samples}
        lacking = [role for role in ROLES if role not in self.reading.roles()]
        if len(self.samples) == len(lacking) == 3 and (
            self.body.grid.bare or not self.body.header_rows + tuple(self.body.grid.headings or ())
        ):
            return dict(zip(ROLES, free.values(), strict=True)) if self.reading.layout == "long" else None
        if len(lacking) == len(self.samples) == 1:
            return {lacking[0]: self.samples[0].heading}
        return {role: free[role] for role in lacking} if set(lacking) <= free.keys() else None


def is_rating_like(sample: ColumnSample, wanted: Wanted) -> bool:
    """Whether a column could hold ratings: not dates, time stamps, free text, distinct names or row numbers."""
    if sample.kind == "number":
        counting = len(sample.labels) == sample.filled > 4 and len(sample.steps) == 1 and min(sample.steps) > 0
        stamps = sample.whole and not wanted.scores and _typical_size(sample) > LARGEST_CODE
        return not (counting or stamps)
    recurring = len(sample.labels) <= max(0.8 * sample.filled, 3)
    return sample.kind in ("word", "list") and recurring and not wanted.scores


def _holds_remarks(sample: ColumnSample) -> bool:
    """Whether a column has one cell, or is headed as remarks and is often empty."""
    return not sample.full and (sample.filled == 1 or hints.suggests_remarks(sample.written))


def _typical_size(sample: ColumnSample) -> float:
    return float(np.median([abs(label) for label in sample.labels if isinstance(label, float)] or [0]))


def _hinted(name: str) -> bool:
    return hints.suggests_observers(name) or hints.suggests_units(name)


def _position(sample: ColumnSample) -> int:
    return sample.index
