"""Proposing a Reading for a table in which each row of a unit is another observer's, and no column names them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from coincide.messages import Refusal, mention, quoted
from coincide.reading import hints
from coincide.reading.choices import Changes, Choice
from coincide.reading.keys import could_name, name_codes
from coincide.reading.long import LongTable, is_rating_like
from coincide.reading.samples import ColumnSample, headings_of, rating_families

FEWEST_UNITS = 6  # names in a column whose heading says nothing of units


@dataclass(frozen=True)
class UnnamedRows:
    """A long table, seen as one without a column of observers."""

    table: LongTable

    @cached_property
    def units(self) -> list[ColumnSample]:
        """The columns that are headed as units or else have many names of their own, each in several rows.

        Before them comes a column that divides those units further, into sets of rows that are all of one size.
        """
        samples = self.table.samples
        recurring = [each for each in samples if each.full and 2 < len(each.labels) <= each.filled / 2]
        named = [each for each in recurring if hints.heads_units(each.written) and could_name(each)]
        if not named:
            alike = [each for family in rating_families(samples, self.table.wanted) for each in family]
            own = [each for each in recurring if each.kind in ("word", "text") and each not in alike]
            many = [each for each in own if len(each.labels) >= FEWEST_UNITS]
            named = [max(many, key=lambda each: len(each.labels))] if many else []
        most = max((len(each.labels) for each in named), default=len(self.table.body))
        return [*(each for each in recurring if len(each.labels) > most and _recurs_evenly(each)), *named]

    def propose(self) -> Changes:
        """With `unnamed` declared: the unit, and as ratings every column that could hold some."""
        table, reading = self.table, self.table.reading
        changes: dict[str, object] = {"layout": "long"}
        if "unit" not in reading.roles():
            if not self.units:
                raise Refusal("Name the column of units with " + mention("unit") + ".", kind="layout")
            changes["observer" if reading.layout == "observers" else "unit"] = [self.units[0].heading]
        if "value" not in reading.column and not reading.columns:
            rated = [each for each in table.samples if each not in self.units and is_rating_like(each, table.wanted)]
            changes["value"] = headings_of(rated)
        return changes

    def rival(self, rated: Sequence[ColumnSample]) -> Choice | None:
        """This reading, with the `rated` columns as variables, if it fits and no heading speaks against it."""
        table = self.table
        if table.reading.layout or not self.units or all(hints.suggests_one_observer(each.written) for each in rated):
            return None
        if any(hints.suggests_observers(each.written) for each in table.samples):
            return None
        unit, variables = self.units[0], [each.heading for each in rated if each not in self.units]
        codes = name_codes(table.body.columns[unit.index])
        if codes is None or not variables:
            return None
        says = f"{quoted(unit.heading)} names the unit, and each of its rows is another observer's."
        changes = {"unit": [unit.heading], "value": variables, "unnamed": True}
        return Choice(table.agreement_under(codes, variables[:20]), says, changes)


def _recurs_evenly(sample: ColumnSample) -> bool:
    return Counter(sample.labels.values()).most_common(1)[0][1] >= 0.9 * len(sample.labels)
