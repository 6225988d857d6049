"""Proposing a Reading for several files or sheets: each is an observer's, or they are parts of one table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coincide.arrays import Ints, combined
from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading import hints
from coincide.reading.apply import claimed_columns
from coincide.reading.body import Body
from coincide.reading.choices import Changes, Choice, ask, ranked
from coincide.reading.labels import Wanted
from coincide.reading.long import LongRoles, LongTable, is_rating_like
from coincide.reading.parts import around, crossing
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement_across, families, sample_columns
from coincide.sources.columns import Column, Numbering, stack
from coincide.sources.spelling import key, name_key


def like_the_rest(bodies: Sequence[Body]) -> list[Body]:
    """Without tables of something else, such as a codebook: other headings, another width, and none of the units."""
    shapes = Counter(tuple(map(key, body.written)) for body in bodies)
    usual, count = shapes.most_common(1)[0]
    if count < 2 or count == len(bodies):
        return list(bodies)
    model = next(body for body in bodies if tuple(map(key, body.written)) == usual)
    cells = {name_key(text) for column in model.columns[:5] for text in column.texts(slice(200))}

    def belongs(body: Body) -> bool:
        if len(set(usual) & set(map(key, body.written)) - {""}) > 1:
            return True
        columns = [{name_key(text) for text in column.texts(slice(200))} for column in body.columns[:5]]
        return 2 * len(body) > len(model) / 5 and any(2 * len(each & cells) > len(each) > 2 for each in columns)

    return [body for body in bodies if tuple(map(key, body.written)) == usual or belongs(body)]


@dataclass(frozen=True)
class SeveralTables:
    """Bodies that the paths of their files, or the names of their sheets, tell apart."""

    bodies: Sequence[Body]
    reading: Reading
    wanted: Wanted

    @cached_property
    def stacked(self) -> Body:
        """The bodies as one: the columns whose headings they all have or, if none is shared, by position."""
        first = self.bodies[0]
        shared = [name for name in first.headings if all(body.index(name) is not None for body in self.bodies)]
        if len(shared) < 2 and len({len(body.columns) for body in self.bodies}) == 1:
            shared = [name if name in shared else f"Column {i}" for i, name in enumerate(first.headings, 1)]
        columns = [stack([body.columns[body.find(name, "column")] for body in self.bodies]) for name in shared]
        return replace(first, written=shared, columns=columns, rows=Numbering(sum(map(len, self.bodies))))

    def _per_row(self, names: Sequence[str]) -> Ints:
        return np.repeat(Column.of(names).codes, [len(body) for body in self.bodies])

    @cached_property
    def _samples(self) -> list[ColumnSample]:
        taken = claimed_columns(self.stacked, self.reading)
        return sample_columns(
            self.stacked, (i for i in range(len(self.stacked.columns)) if i not in taken), self.wanted
        )

    def _long(self, observers: Sequence[str]) -> LongTable:
        return LongTable(self.stacked, self._samples, self.reading, self.wanted, self._per_row(observers))

    def _ways(self) -> list[LongRoles]:
        """The ways to match rows if each table is one observer's."""
        return self._long([body.grid.name for body in self.bodies]).ways() if self.stacked.columns else []

    def columns_of_observers(self) -> Changes:
        """With the observer known for each table: the columns that name the units, and those that hold ratings."""
        if self.reading.no_id:
            rated = [each.heading for each in self._samples if is_rating_like(each, self.wanted)]
            return {} if "value" in self.reading.column or self.reading.columns else {"value": rated}
        if not (ways := self._ways()):
            by_position = Remedy("Match the rows by their position.", {"no_id": True})
            raise Refusal(
                f"No column names the same units in {listed([body.grid.name for body in self.bodies], 3)}, so their "
                "rows cannot be matched. Give each a column of unit names, under one heading.",
                remedies=[by_position] if len(set(map(len, self.bodies))) == 1 else [],
                kind="layout",
            )
        table = self._long([body.grid.name for body in self.bodies])
        if table.is_clear(ways):
            return table.changes(ways[0], ways[0].values)
        choices = [
            Choice(each.evidence, table.says(each, each.values), table.changes(each, each.values)) for each in ways
        ]
        return ask("The rows can be matched in more than one way.", choices, self.reading)

    @cached_property
    def _inner_agreement(self) -> float | None:
        """The agreement within the first table, if it could hold several observers itself."""
        body = self.bodies[0]
        taken = claimed_columns(body, self.reading)
        samples = sample_columns(body, (i for i in range(len(body.columns)) if i not in taken), self.wanted)
        like = [each for each in samples if is_rating_like(each, self.wanted)]
        found = [
            agreement_across(each) + hints.suggests_one_observer(each[-1].written)
            for each in families(like, self.wanted)
            if len(each) > 1
        ]
        ways = LongTable(body, samples, self.reading, self.wanted).ways()[:1]
        return max([*found, *(way.agreement + hints.suggests_observers(way.observer) for way in ways)], default=None)

    def pattern(self, option: str) -> Changes:
        """What the paths or the sheets' names mean. Of sheets it always asks, as one alone may be meant."""
        names = [body.grid.path if option == "paths" else body.grid.sheet or "" for body in self.bodies]
        noun = "file" if option == "paths" else "sheet"
        parts = Choice(
            self._inner_agreement or 0, f"The {noun}s are parts of one table.", {option: around(names, noun, option)}
        )
        stated = "observer" in self.reading.roles() or self.reading.layout in ("long", "counts", "table", "observers")
        stated = (
            stated
            or self.reading.lists
            or any(self.bodies[0].index(name) is not None for name in self.reading.observers)
        )
        choices = [] if stated else ranked(self._as_observers(option, names, noun))
        if option == "paths" and (stated or (not choices and self._inner_agreement is not None)):
            return parts.changes
        plain = Choice(-1, f"Each {noun} is one observer's.", {option: around(names, "observer", option)})
        inner = self._inner_agreement
        if (
            option == "paths"
            and len(choices) < 2
            and (inner is None or (choices and choices[0].evidence >= inner + 0.1))
        ):
            return (choices or [plain])[0].changes
        if inner is not None or stated:
            each = parts._replace(says=f"Each {noun} has its own result.", changes={**parts.changes, "by": noun})
            choices = ranked([*choices, parts, *([] if self.reading.by else [each])])
        if option == "paths":
            return ask("The files may each be an observer's, or may be parts of one table.", choices, self.reading)
        alone = [Choice(0, f"Read only the sheet {quoted(name)}.", {"sheet": name}) for name in dict.fromkeys(names)]
        why = f"There are several sheets: {listed(list(dict.fromkeys(names)), 30)}."
        return ask(why, [*choices[:1], *alone[:3], *choices[1:], *alone[3:]], replace(self.reading, as_is=False))

    def _as_observers(self, option: str, names: Sequence[str], noun: str) -> Iterator[Choice]:
        """The ways in which a name, or a part of it, is the observer."""
        if not (ways := self._ways()):
            return
        way, table = ways[0], self._long(names)
        if (split := crossing(names, option)) and len(split.parts) == len(names):
            for place in (0, 1):
                other = self._per_row([split.parts[i][1 - place] for i in range(len(names))])
                units, count = combined(way.key.units, other)
                if count < len(units):
                    evidence = table.agreement_under(units, way.values)
                    for role, meaning in (("part", "other units"), ("variable", "variables, each with a result")):
                        pattern = split.pattern(*(("observer", role), (role, "observer"))[place])
                        observers, others = (listed(split.values(each), 4) for each in (place, 1 - place))
                        says = f"{observers} are the observers, and {others} {meaning}."
                        if role == "part" or (count > way.key.n_units and len(way.values) == 1):
                            yield Choice(evidence + 0.01 * (role == "part"), says, {option: pattern})
        elif option == "paths" and all(name.count("/") == 1 for name in names):
            folders = list(dict.fromkeys(name.partition("/")[0] for name in names))
            if 1 < len(folders) < len(names):
                yield Choice(
                    way.agreement + 0.01,
                    f"Each folder is one observer's: {listed(folders, 4)}.",
                    {option: "{observer}/*"},
                )
        pattern = around(names, "observer", option)
        yield Choice(way.agreement, f"Each {noun} is one observer's: {listed(names, 4)}.", {option: pattern})
