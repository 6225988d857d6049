"""Which marks of a tidy table belong to one unit, and the units that are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coincide.arrays import Flags, Ints, combined, first_rows, repeated, run_starts
from coincide.data.codes import QUOTES_NOTHING
from coincide.data.dataset import LeftOut
from coincide.data.names import Grouping, Names
from coincide.data.tidy import CLUSTER, COLUMN, FREQUENCY, GROUP, ROW, TABLE, Tidy
from coincide.messages import MOST_LISTED, Note, Refusal, Remedy, counted, listed, mention, quoted
from coincide.reading.cells import not_unnamed
from coincide.reading.names import FIGURES, NAMED, with_blanks_named
from coincide.reading.reading import Reading
from coincide.sources.columns import Column, NumberColumn, Numbering, joined, pick, texts_of
from coincide.sources.spelling import name_key

DUPLICATE = "duplicate"
MOST_SKIPPED = 200  # rows in a remedy


@dataclass(frozen=True, eq=False)
class Units:
    """A tidy table of one variable with its units told apart.

    If `codes` is None, each row is a unit and each column an observer. Otherwise each row is one mark, of the unit
    `codes[row]`. `naming` are the roles that a unit's full name takes, as its own name may restart in each.
    """

    table: Tidy
    codes: Ints | None = None
    count: int = 0
    naming: tuple[str, ...] = ()

    @cached_property
    def first(self) -> Ints | slice:
        """Each unit's first row."""
        return slice(None) if self.codes is None else first_rows(self.codes, self.count)

    def names(self) -> Names:
        """Each unit's full name."""
        table = self.table
        if "unit" not in table:
            return Names.numbered(int(table.numbers(FREQUENCY).sum()) if FREQUENCY in table else len(table.marks))
        if self.codes is not None and self.codes is table["unit"].codes:
            return Names(table["unit"].values)
        columns = [
            table[role] if self.codes is None else table[role].take(self.first) for role in (*self.naming, "unit")
        ]
        return Names.of_cells(joined([*map(with_blanks_named, columns[:-1]), columns[-1]]))

    def grouping(self, role: str, title: str) -> Grouping | None:
        """The group or cluster of each unit."""
        if role not in self.table:
            return None
        codes, values = self.table[role].coded
        return Grouping(title, Names(values), codes[self.first])

    def keeping(self, kept: Flags) -> "Units":
        """Only the flagged units."""
        if self.codes is None:
            return replace(self, table=self.table.take_rows(np.flatnonzero(kept)))
        rows = np.flatnonzero(kept[self.codes])
        return Units(self.table.take_rows(rows), (kept.cumsum() - 1)[self.codes[rows]], int(kept.sum()), self.naming)

    def left_out(self, chosen: Ints, reasons: Names) -> LeftOut:
        """These units as left out."""
        groups = self.grouping(GROUP, "")
        return LeftOut(self.names().take(chosen), reasons, groups.names.take(groups.codes[chosen]) if groups else None)


def identify(table: Tidy, *, unnamed: bool = False) -> Units:
    """Tell the units apart. A name may recur in another group and, if that avoids a duplicate, in any context."""
    if "unit" not in table:
        return Units(table)
    if unnamed and "observer" in table:
        raise not_unnamed("unnamed", table)
    contexts = [role for role in (*table.down, *table.across) if role not in (*NAMED, *FIGURES, FREQUENCY)]
    contexts = [CLUSTER, *contexts] if CLUSTER in table else contexts
    matrix = table.across.keys() <= {"observer", "variable", COLUMN, ROW} and "observer" in table.across
    if matrix and len(table["observer"].values) == table.marks.shape[1]:
        for naming in _ways_to_name(contexts):
            if _all_distinct(table, [role for role in (GROUP, *naming, "unit") if role in table]):
                return Units(table, naming=naming)
    table = table.flat()
    for naming in _ways_to_name(contexts):
        codes, count = _unit_codes(table, [role for role in (GROUP, *naming, "unit") if role in table])
        if unnamed or not len(twice := _given_twice(table, codes, count)):
            return _in_one_cluster(Units(table, codes, count, naming))
    raise _duplicates(table, codes, twice, wide=matrix)


def _ways_to_name(contexts: Sequence[str]) -> Iterator[tuple[str, ...]]:
    yield from dict.fromkeys([(), *((role,) for role in contexts), tuple(contexts)])


def _unit_codes(table: Tidy, roles: Sequence[str]) -> tuple[Ints, int]:
    codes, count = table[roles[-1]].codes, len(table[roles[-1]].values)
    for role in roles[:-1]:
        codes, count = combined(table[role].codes + 1, codes)
    return codes, count


def _all_distinct(table: Tidy, roles: Sequence[str]) -> bool:
    unit = table["unit"]
    if isinstance(unit, Numbering) or (isinstance(unit, NumberColumn) and (unit.numbers[1:] > unit.numbers[:-1]).all()):
        return True
    return _unit_codes(table, roles)[1] == len(unit)


def _given_twice(table: Tidy, codes: Ints, count: int) -> Ints:
    """The rows in which an observer rates a unit again. Where observers have no names, a unit has one source row."""
    if "observer" not in table:
        source = table.numbers(ROW) if TABLE not in table else combined(table[TABLE].codes, table[ROW].codes)[0]
        starts = run_starts(source)
        return starts[repeated(codes[starts], count)]
    k = len(table["observer"].values)
    keys = codes.astype(np.int64) * k + table["observer"].codes
    if len(twice := repeated(keys, count * k)):
        twice = twice[~table.value().empty(twice)]
        twice = twice[repeated(keys[twice], count * k)]
    return twice


def _in_one_cluster(units: Units) -> Units:
    table = units.table
    if CLUSTER in table and units.codes is not None:
        clusters = table[CLUSTER].codes
        if len(split := np.flatnonzero(clusters != clusters[units.first][units.codes])):
            places = [
                table.place(row, f"in {quoted(table.name(CLUSTER, row))}") for row in split[:MOST_LISTED].tolist()
            ]
            why = "A unit lies in one cluster, but these rows put theirs in a second one:"
            raise Refusal.at(why, places, "Correct the cluster, or give each unit a name of its own.", len(split))
    return units


def _duplicates(table: Tidy, codes: Ints, twice: Ints, *, wide: bool) -> Refusal:
    places = [table.place(row, "a duplicate") for row in twice[: 5 * MOST_LISTED].tolist()]
    places = list({(place.row, place.text if not wide else ""): place for place in places}.values())
    many = len(twice) > len(codes) / 4
    remedies = [Remedy("Each row holds one observer's ratings.", {"layout": "long"})] if wide and many else []
    if many and "observer" not in table:
        remedies.append(Remedy("Each row of a unit is another observer's.", {"unnamed": True}))
    if "observer" in table and TABLE not in table and ROW in table:
        keys, rows = (
            codes[twice].astype(np.int64) * len(codes) + table["observer"].codes[twice],
            table.numbers(ROW)[twice],
        )
        again = keys[1:] == keys[:-1]
        for which, dropped in (("first", rows[1:][again]), ("last", rows[:-1][again])):
            if len(numbers := np.unique(dropped).tolist()) <= MOST_SKIPPED and not (many and len(numbers) > 5):
                says = f"Keep the {which} of each, and leave out {counted(len(numbers), 'row')}."
                remedies.append(Remedy(says, {"skip_rows": numbers}))
    why = "The same unit stands more than once:" if wide else "The same observer rated the same unit more than once:"
    advice = "Ratings are never averaged. If unit names restart, name the further column too, with " + mention("unit")
    advice += ", " + mention("by") + " or " + mention("cluster") + "."
    return Refusal.at(why, places, advice, None if wide else len(twice), remedies=remedies, kind=DUPLICATE)


def without_excluded(table: Tidy, reading: Reading) -> tuple[Tidy, Tidy | None, LeftOut | None]:
    """The marks that stay, those that `exclude` names, and their units.

    A name that restarts in each cluster is given as 'cluster, name'.
    """
    if not reading.exclude:
        return table, None, None
    table = table if table.down.keys() >= {GROUP, CLUSTER} & {*table.down, *table.across} else table.flat()
    wanted = {name_key(name): name for name in reading.exclude}
    within = [role for role in table.down if role not in ("unit", "observer", "variable", *FIGURES)]
    reason = np.full(len(table.marks), -1)
    for roles in dict.fromkeys([(), *((role,) for role in within), tuple(within)]):
        codes, values = joined([with_blanks_named(table[role]) for role in (*roles, "unit")]).coded
        for code, text in enumerate(texts_of(values)):
            if name := wanted.get(", ".join(map(name_key, text.split(", ")))) or wanted.get(name_key(text)):
                reason[codes == code] = list(reading.exclude).index(name)
                _require_one_cluster(table, np.flatnonzero(codes == code), name)
    if unknown := [name for i, name in enumerate(reading.exclude) if i not in reason]:
        raise Refusal(mention("exclude") + f" names {listed(unknown)}, but no unit is so called.", kind="option")
    if not len(kept := np.flatnonzero(reason < 0)):
        raise Refusal("There are no ratings: every unit is excluded.", kind="empty")
    gone = table.take_rows(np.flatnonzero(reason >= 0))
    units = _excluded_units(table, gone)
    reasons = [text or "excluded" for text in reading.exclude.values()]
    left_out = units.left_out(np.arange(units.count), Names(pick(reasons, reason[reason >= 0][units.first])))
    return table.take_rows(kept).noting(exclusion_note(left_out)), gone, left_out


def _excluded_units(table: Tidy, gone: Tidy) -> Units:
    """Each unit once, whatever its variables, and named with its cluster or contexts if names restart in those."""
    restarts = CLUSTER in table and len(table["unit"].values) < combined(table[CLUSTER].codes, table["unit"].codes)[1]
    naming = [CLUSTER] if restarts else []
    known = [role for role in (GROUP, CLUSTER, "observer", "variable", "unit") if role in gone.down]
    if "observer" in gone and _unit_codes(gone, known)[1] < len(gone.marks):
        naming += [role for role in gone.down if role not in (*NAMED, *FIGURES, FREQUENCY)]
    roles = [role for role in dict.fromkeys([GROUP, CLUSTER, *naming, "unit"]) if role in gone]
    return Units(gone, *_unit_codes(gone, roles), tuple(naming))


def exclusion_note(left_out: LeftOut) -> Note:
    """The first few units that were excluded."""
    return Note(f"Excluded, as declared: {listed(list(dict.fromkeys(left_out.units)))}.", "excluded")


def _require_one_cluster(table: Tidy, rows: Ints, name: str) -> None:
    if CLUSTER in table and len(clusters := texts_of(table[CLUSTER].take(rows).values)) > 1:
        full = listed([f"{cluster}, {name}" for cluster in clusters], 3)
        raise Refusal(
            f"Several clusters have a unit {quoted(name)}. Exclude it by its full name: {full}.", kind="option"
        )


def pooled(table: Tidy) -> Tidy:
    """Every variable of a unit as a unit of its own, in one cluster with the others of that unit."""
    table = table.flat()
    contexts = [role for role in table.down if role not in (*NAMED, *FIGURES)]
    unit: Column = joined([with_blanks_named(table[role]) for role in (*contexts, "unit")])
    down = {role: each for role, each in table.down.items() if role not in ("variable", *contexts)}
    count = counted(len(table["variable"].values), "variable")
    note = Note(f"The {count} are pooled, and the interval allows for their sharing units.", QUOTES_NOTHING)
    down |= {"unit": joined([unit, table["variable"]]), CLUSTER: down.get(CLUSTER, unit)}
    return replace(table, down=down).noting(note)
