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
from coincide.reading.crossed_names import around, crossing
from coincide.reading.labels import Wanted
from coincide.reading.long import LongRoles, LongTable, is_rating_like
from coincide.reading.patterns import Pattern
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement_across, families, sample_columns
from coincide.sources.columns import Column, Numbering, stack
from coincide.sources.spelling import key, name_key

MOST_FOLDERS = 4  # levels in which an observer is looked for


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


def _with_an_observer(names: Sequence[str], option: str) -> Iterator[str]:
    """Patterns in which a folder, or one part of the last name, is the observer. The rest tells units apart."""
    depths = {name.count("/") if option == "paths" else 0 for name in names}
    if len(depths) > 1 or (depth := depths.pop()) > MOST_FOLDERS:
        return
    varying = [len({name.split("/")[i] for name in names}) > 1 for i in range(depth)]
    folders = [f"{{folder{i + 1}}}" if varies else "*" for i, varies in enumerate(varying)]
    last = list(dict.fromkeys(name.split("/", depth)[-1] for name in names))
    if split := crossing(last, option):
        for roles in (("observer", "part"), ("part", "observer")):
            yield "/".join([*folders, split.pattern(*roles)])
    for i in (i for i, varies in enumerate(varying) if varies):
        above = [*folders[:i], "{observer}", *folders[i + 1 :]]
        yield "/".join([*above, "{part}" if len(last) < len(names) else "*"])
    if any(varying) and len(last) < len(names):
        yield "/".join([*folders, "{observer}"])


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
        return self._long([body.grid.name for body in self.bodies]).ways if self.stacked.columns else []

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
        ways = LongTable(body, samples, self.reading, self.wanted).ways[:1]
        return max([*found, *(way.agreement + hints.suggests_observers(way.observer) for way in ways)], default=None)

    @property
    def _observers_are_inside(self) -> bool:
        """Whether the options already place the observers within each table."""
        reading = self.reading
        if "observer" in reading.roles() or reading.layout not in (None, "units") or reading.lists or reading.unnamed:
            return True
        return any(self.bodies[0].index(name) is not None for name in reading.observers)

    def pattern(self, option: str) -> Changes:
        """What the paths or the sheets' names mean. Of sheets it always asks, as one alone may be meant."""
        names = [body.grid.path if option == "paths" else body.grid.sheet or "" for body in self.bodies]
        noun = "file" if option == "paths" else "sheet"
        parts = Choice(
            self._inner_agreement or 0, f"The {noun}s are parts of one table.", {option: around(names, noun, option)}
        )
        stated = self._observers_are_inside
        choices = [] if stated else ranked(self._as_observers(option, names, noun))
        if option == "paths" and (stated or (not choices and self._inner_agreement is not None)):
            return parts.changes
        plain = Choice(-1, f"Each {noun} is one observer's.", {option: around(names, "observer", option)})
        inner = self._inner_agreement
        if (
            option == "paths"
            and len(choices) < 2
            and len({name.rpartition("/")[0] for name in names}) in (1, len(names))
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
        for text in _with_an_observer(names, option):
            pattern = Pattern(text, option, {})
            if len(parts := [each for each in pattern.split(names) if each]) < len(names):
                continue
            at = pattern.roles.index("observer")
            observers, rest = [each[at] for each in parts], [" ".join(each[:at] + each[at + 1 :]) for each in parts]
            units, count = combined(way.key.units, self._per_row(rest))
            if count == len(units) or not 1 < len(set(observers)) < len(names):
                continue
            evidence = table.agreement_under(units, way.values)
            who, others = (listed(list(dict.fromkeys(each)), 4) for each in (observers, rest))
            says = f"{who} are the observers"
            yield Choice(
                evidence + 0.01, f"{says}, and {others} other units." if any(rest) else f"{says}.", {option: text}
            )
            if (
                pattern.roles.count("part") == len(pattern.roles) - 1 == 1 == len(way.values)
                and count > way.key.n_units
            ):
                says += f", and {others} variables, each with a result."
                yield Choice(evidence, says, {option: text.replace("{part}", "{variable}")})
        says = f"Each {noun} is one observer's: {listed(names, 4)}."
        yield Choice(way.agreement, says, {option: around(names, "observer", option)})
