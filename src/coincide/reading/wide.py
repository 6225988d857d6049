"""Proposing a Reading for a table with a row per unit and a column per observer, or the other way round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coincide.arrays import Ints
from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading import hints, layouts
from coincide.reading.apply import context_columns
from coincide.reading.body import Body
from coincide.reading.choices import Changes, Choice, ask, ranked
from coincide.reading.crossed_headings import ask_of_parts, split_headings
from coincide.reading.doubtful_columns import KIND, doubtful_columns
from coincide.reading.keys import context_codes, could_name, crossing_pairs, identifiers, name_codes, unit_keys
from coincide.reading.labels import Wanted
from coincide.reading.long import LongTable, is_rating_like
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement_across, headings_of, rating_families
from coincide.reading.summaries import summary_columns
from coincide.reading.unnamed import UnnamedRows

POOR = 0.2  # agreement, or a difference in it, that tells nothing

Samples = Sequence[ColumnSample]


@dataclass(frozen=True)
class WideTable:
    """`samples` are the columns without a role."""

    body: Body
    samples: Samples
    reading: Reading
    wanted: Wanted

    @property
    def turned(self) -> bool:
        """Whether a row is an observer."""
        return self.reading.layout == "observers"

    @property
    def row_role(self) -> str:
        """What the identifier names."""
        return "observer" if self.turned else "unit"

    @cached_property
    def within(self) -> Ints | None:
        """The group and cluster of each row of the sample. Names may restart in each."""
        columns = [i for found in context_columns(self.body, self.reading).values() for i in found]
        columns += [self.body.find(name, "column") for name in self.reading.column.get("variable", ())]
        return context_codes(self.body, columns, len(self.samples[0].values)) if self.samples else None

    @cached_property
    def long(self) -> LongTable:
        """The same table, seen as a long one."""
        return LongTable(self.body, self.samples, self.reading, self.wanted)

    @cached_property
    def unnamed(self) -> UnnamedRows:
        """The same table, seen as a row for each unnamed observer."""
        return UnnamedRows(self.long)

    def names(self, samples: Samples, *, spare: bool = False) -> tuple[Samples, Samples]:
        """The columns that name the rows, and all that only name them."""
        if not samples or self.body.grid.bare:
            return [], []
        settled = self.reading.no_id or self.row_role in self.reading.roles()
        if index := [each for each in samples if each.index < self.body.grid.index]:
            return ([] if settled else index), index
        if self.reading.no_id:
            return [], []
        if self.turned and hints.suggests_observers(samples[0].written) and not settled:
            return samples[:1], samples[:1]
        found = identifiers(self.body, samples, self.within, self.reading, spare=spare)
        return ([] if settled else found[:1]), found

    def key(self, samples: Samples) -> Samples:
        """Several of these columns that tell the rows apart together, if no one does alone."""
        if self.reading.no_id or self.row_role in self.reading.roles() or self.body.grid.bare:
            return []
        head = len(self.samples[0].values)
        columns = {
            each: name_codes(self.body.columns[each.index].take(slice(head))) for each in samples if could_name(each)
        }
        usable = {each.heading: codes for each, codes in columns.items() if codes is not None}
        keys = [
            key for key in unit_keys(usable, np.zeros(head, np.int64), self.within, paired=False) if not key.repeats
        ]
        return [each for each in samples if each.heading in keys[0].headings] if keys else []

    def with_ratings_known(self, rated: set[int]) -> Changes:
        """Only the rows' names are to be found. A column that fits the pattern may yet be the identifier."""
        spare = [each for each in self.samples if each.index not in rated]
        found = self.names(spare, spare=True)[0] or self.key(spare)
        if not found and not self.reading.observers:
            found = self.names(self.samples)[0]
        return self._naming(found)

    def _naming(self, names: Samples) -> dict[str, Any]:
        return {self.row_role: [each.heading for each in names]} if names else {}

    def _plain(self, names: Samples, rated: Samples) -> dict[str, Any]:
        ignored = [each.heading for each in self.samples if each not in rated and each not in names]
        pattern = "{unit}" if self.turned else "{observer}"
        return {"layout": self.reading.layout or "units", "columns": pattern, "ignore": ignored, **self._naming(names)}

    def propose(self) -> Changes:
        """The identifier and the columns of ratings. Asks where another reading fits too."""
        samples = [each for each in self.samples if each.kind != "empty" or self._may_hold_ratings(each)]
        if not samples:
            raise Refusal("There are no ratings: no observer column has a value.", kind="empty")
        open_layout = self.reading.layout is None and "unit" not in self.reading.column
        if open_layout and (usual := self.long.by_usual_headings()) and len(usual) > 1:
            return {"layout": "long", **usual}
        names, naming = self.names(samples)
        rest = [each for each in samples if each not in naming]
        row_names = self.body.columns[names[0].index].texts(slice(len(names[0].values))) if names else None
        derived = summary_columns(
            self.body, rest, row_names or [""] * len(samples[0].values), self.reading, self.wanted
        )
        rest = [each for each in rest if each not in derived]
        if self.reading.layout is None and len(rest) > len(self.body):
            layouts.check_turned(self.body, names, rest, self.reading)
        crossed = next(crossing_pairs(rest, self.within), ()) if len(rest) > 2 and not self.turned else ()
        others = [each for each in rest if each not in crossed]
        if not names and crossed:
            names = self.key(crossed)
        if self.reading.layout is None and self._lists_observers(rest):
            return {"layout": "long", **self.long.propose()}
        splittable = not (self.body.grid.bare or self.turned or self.reading.as_is)
        if splittable and (split := split_headings(others, self.wanted)) is not None:
            names = names or self.key([each for each in others if not is_rating_like(each, self.wanted)])
            return ask_of_parts(self.long, split, others, names)
        rated = self._observers(others)
        if len(rated) < 2 and self.turned:
            rated = [each for each in others if each.kind in ("word", "number")]
        elif len(rated) < 2:
            return self._without_observers(rest, names)
        names = names or self.key([each for each in rest if each not in rated])
        keyed = bool(crossed) or len(names) > 1
        if self.reading.layout is None and (changes := self._long_rival(names, rated, keyed=keyed)):
            return changes
        rival = None if names else self.unnamed.rival(rated)
        if rival and (columns := [each for each in rated if each not in self.unnamed.units])[1:]:
            wide = _as_observers(columns)
            if rival.evidence > wide.evidence or wide.evidence < POOR:
                why = "The observers may each have a column, or may be the unnamed rows of each unit."
                return ask(why, ranked([rival, wide]), self.reading)
        return self._checked(names, rated, [each for each in others if each not in rated and each not in names])

    def _lists_observers(self, samples: Samples) -> bool:
        """Whether a column is headed as the observers' names, among columns that fall into no one set of ratings."""
        naming = [each for each in samples if hints.suggests_observers(each.written) and each.full]
        recurring = any(1 < len(each.labels) <= each.filled / 2 for each in naming)
        return recurring and len(rating_families(samples, self.wanted)) > 1

    def _may_hold_ratings(self, sample: ColumnSample) -> bool:
        """Whether a column that shows no value may be an observer's all the same."""
        named = hints.hinted_summary(sample.written) or hints.suggests_context(sample.written)
        return (self.body.grid.partial or sample.broken) and bool(sample.written) and not named

    def _checked(self, names: Samples, rated: Samples, outsiders: Samples) -> Changes:
        doubts = {} if self.body.grid.bare else doubtful_columns(rated, outsiders, turned=self.turned)
        asking = bool(doubts) and self.reading.doubts(KIND)
        if self.reading.layout is None:
            layouts.check_tabulated(self.body, names, rated, self.reading, self.wanted)
            if len(rated) <= len(self.body) and not asking:
                layouts.check_turned(self.body, names, rated, self.reading)
        if asking:
            raise self._question(doubts, rated)
        check_twins(self.body, rated, self.reading)
        unknown = [each for each in outsiders if each.kind == "empty"]
        accepted = [each for each in doubts if each in outsiders]
        return self._plain(names, [*rated, *unknown, *(accepted if KIND in self.reading.accept else [])])

    def _observers(self, samples: Samples) -> Samples:
        """The columns that draw on the same values. Asks if there are two such sets."""
        if self.body.grid.bare:
            return samples
        found = rating_families(samples, self.wanted)
        if len(found) < 2 or self.turned:
            return max(found, key=len, default=[])
        choices = ranked(map(_as_observers, found))
        chosen = ask("Several sets of columns could be the observers.", choices, self.reading)["observers"]
        return [each for each in samples if each.heading in chosen]

    def _without_observers(self, samples: Samples, names: Samples) -> Changes:
        """No two columns are alike: a long table, lists of ratings, or observers who use different labels."""
        if self.reading.layout is None and (ways := self.long.ways):
            if self.long.is_clear(ways):
                return {"layout": "long", **self.long.choices(ways)[0].changes}
            why = "Each row seems to hold one observer's ratings of one unit. Which column is which?"
            return ask(why, self.long.choices(ways), self.reading)
        if listing := [each for each in samples if each.kind == "list" or layouts.lists_labels(each)]:
            choices = [
                Choice(
                    0,
                    f"Each cell of {quoted(name)} lists several observers' ratings.",
                    {"value": [name], "lists": True},
                )
                for name in headings_of(listing)
            ]
            if (
                len(listing) == len([each for each in samples if is_rating_like(each, self.wanted) or each in listing])
                or names
            ):
                return {**self._naming(names), **ask("Some cells hold lists of labels.", choices, self.reading)}
        rated = [each for each in samples if each.kind in ("number", "word", "empty") and each not in names]
        if not names and (rival := self.unnamed.rival([each for each in rated if is_rating_like(each, self.wanted)])):
            return ask("No column names the observers.", [rival], self.reading)
        return self._plain(names, rated or samples)

    def _long_rival(self, names: Samples, rated: Samples, *, keyed: bool) -> Changes | None:
        """A column may name the observers: if two are `keyed` to tell the rows apart, or if the others do not agree."""
        if len(self.samples) < 3 or self.body.grid.bare or all(map(_headed_as_observer, rated)):
            return None
        across = agreement_across(rated)
        if not keyed and across > POOR:
            return None
        least = across - POOR if keyed else max(across, 0) + POOR
        ways = [
            way
            for way in self.long.ways
            if hints.suggests_observers(way.observer) or (way.agreement > least and way.recurs)
        ]
        if not ways:
            return None
        wide = _as_observers(rated)._replace(changes={**self._naming(names), "observers": headings_of(rated)})
        choices = self.long.choices(ways)
        first = across > ways[0].agreement and not hints.suggests_observers(ways[0].observer)
        why = "The observers may be named in a column, or may each have a column of their own."
        return ask(why, [wide, *choices] if first else [*choices[:4], wide], self.reading)

    def _question(self, doubts: dict[ColumnSample, str], rated: Samples) -> Refusal:
        what, names = "unit" if self.turned else "observer", headings_of(list(doubts))
        remedies = [Remedy(f"Leave out {listed(names)}, as no {what}.", {"ignore": names})]
        if len(rated) - sum(each in rated for each in doubts) < 2:
            remedies = []
        if self.reading.layout is None and (ways := self.long.ways):
            long = [Remedy(each.says, each.changes) for each in self.long.choices(ways)[:3]]
            remedies = [*remedies, *long] if ways[0].evidence < 1 else [*long, *remedies]
        if len(doubts) > 1:
            remedies += [Remedy(f"Leave out only {quoted(name)}.", {"ignore": [name]}) for name in names[:2]]
        remedies.insert(4, Remedy(f"Count {listed(names)} among the {what}s.", {"accept": [KIND]}))
        places = [self.body.column_place(each.index, reason) for each, reason in doubts.items()]
        return Refusal.at(
            f"Not every column looks like {'a' if self.turned else 'an'} {what}:", places, remedies=remedies, kind=KIND
        )


def check_twins(body: Body, rated: Samples, reading: Reading) -> None:
    """Two columns of ratings under one heading may be one observer's, twice."""
    times = Counter(each.written.casefold() for each in rated if each.written)
    if (twins := [each for each in rated if times[each.written.casefold()] > 1]) and reading.doubts("twins"):
        places = [body.column_place(each.index, f"number {each.index + 1}") for each in twins]
        remedy = Remedy("These are different observers who share a name.", {"accept": ["twins"]})
        raise Refusal.at("The same name heads a column more than once:", places, remedies=[remedy], kind="twins")


def _as_observers(samples: Samples) -> Choice:
    names = headings_of(samples)
    return Choice(agreement_across(samples), f"The observers are {listed(names, 6)}.", {"observers": names})


def _headed_as_observer(sample: ColumnSample) -> bool:
    return hints.suggests_one_observer(sample.written)
