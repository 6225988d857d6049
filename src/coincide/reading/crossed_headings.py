"""Headings of ratings that have two parts, an observer and a variable, and the question of which is which."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coincide.messages import listed
from coincide.reading import hints
from coincide.reading.choices import Changes, Choice, ask, ranked
from coincide.reading.crossed_names import Split, crossing
from coincide.reading.labels import Wanted
from coincide.reading.long import LongTable, is_rating_like
from coincide.reading.patterns import Pattern
from coincide.reading.samples import ColumnSample, agreement_across, families, headings_of

Samples = Sequence[ColumnSample]


def split_headings(samples: Samples, wanted: Wanted) -> Split | None:
    """Headings whose parts cross. Short ones such as A1 and B2 are only names, if all their columns agree."""
    rated = [each for each in samples if is_rating_like(each, wanted)]
    if not (split := crossing(headings_of(rated), "columns")):
        return None
    if split.template in ("{0}{1}", "{0}[{1}]") and max(map(len, split.values(0) + split.values(1))) < 3:
        along = max(_agreement_along(split, place, rated) for place in (0, 1))
        crossed = [rated[i] for i in split.parts]
        if len(families(crossed, wanted)) == 1 and agreement_across(crossed) > along - 0.15:
            return None
    return Split(split.template, {samples.index(rated[i]): parts for i, parts in split.parts.items()})


def ask_of_parts(table: LongTable, split: Split, samples: Samples, names: Samples) -> Changes:
    """What each part means. `split` is of the headings of `samples`, and `names` name the rows."""
    crossed = [samples[i].heading for i in split.parts]
    everyone = Choice(-9, f"Each of these {len(crossed)} columns is an observer.", {"observers": crossed})
    why = f"The headings, such as {listed(crossed[:3])}, have two parts. What does each part mean?"
    return ask(why, [*ranked(_ways_to_split(table, split, samples, names)), everyone], table.reading)


def _ways_to_split(table: LongTable, split: Split, samples: Samples, names: Samples) -> Iterator[Choice]:
    crossed = [samples[i] for i in split.parts]
    for place, roles in enumerate((("observer", "variable"), ("variable", "observer"))):
        pattern = split.pattern(*roles)
        fits = Pattern(pattern, "columns", {}).split(headings_of(table.samples))
        fitting = [each for each, parts in zip(table.samples, fits, strict=True) if parts]
        strays = [each.heading for each in fitting if each not in (*crossed, *names)]
        changes: dict[str, Any] = {"columns": pattern, "ignore": strays or None}
        if any(each in names for each in fitting):
            changes["unit"] = headings_of(names)  # or the pattern would take it for ratings
        if len(table.body.header_rows) > 1:
            changes["header_rows"] = list(table.body.header_rows)
        observers, variables = split.values(place), split.values(1 - place)
        says = f"The observers are {listed(observers, 5)}, with a result for each of {listed(variables, 5)}."
        says += f" {listed(strays, 4)} is left out." if strays else ""
        words = sum(map(hints.suggests_one_observer, observers)) > sum(map(hints.suggests_one_observer, variables))
        yield Choice(_agreement_along(split, place, samples) + words, says, changes)


def _agreement_along(split: Split, place: int, samples: Samples) -> float:
    """The mean agreement if one part of the headings is the observer."""
    sets = [
        [samples[i] for i, parts in split.parts.items() if parts[1 - place] == name]
        for name in split.values(1 - place)[:20]
    ]
    return float(np.mean([agreement_across(each) for each in sets]))
