"""Which columns tell the rows apart: an identifier, or several columns together."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from coincide.arrays import Ints, combined
from coincide.messages import Place, Refusal, Remedy, quoted
from coincide.reading import hints
from coincide.reading.body import Body
from coincide.reading.names import merged_spellings, written_once
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement_across, association
from coincide.sources.columns import Column

MOST_CANDIDATES = 10
HEAD = 20_000  # rows on which a key is tried first
FEWEST_RISING = 5  # numbers, before their rising is taken for more than chance


class Key(NamedTuple):
    """Columns that name the units: each row's unit, the number of units, and of ratings given twice."""

    headings: tuple[str, ...]
    units: Ints
    n_units: int
    repeats: int


def name_codes(column: Column) -> Ints | None:
    """A code for each row's name, or None if more than a few rows have none. Each of those gets a code of its own."""
    codes = merged_spellings(column.filled_down() if written_once(column) else column)[0].codes
    gaps = np.flatnonzero(codes < 0)
    if 10 * len(gaps) > len(codes):
        return None
    codes = codes.astype(np.int64)
    codes[gaps] = codes.max() + 1 + np.arange(len(gaps))
    return codes


def could_name(sample: ColumnSample) -> bool:
    """Measurements name nothing."""
    return sample.kind not in ("empty", "list") and (sample.whole or len(sample.labels) <= sample.filled / 2)


def unit_keys(
    columns: Mapping[str, Ints], observers: Ints, within: Ints | None = None, *, most: int = 3, paired: bool = True
) -> list[Key]:
    """The least sets of columns under which an observer rates a unit once, with those that pair most rows first.

    A rating or two given twice is let pass, to be named later. If `paired`, some unit must have two rows.
    """
    found: list[Key] = []
    names = list(columns)[:MOST_CANDIDATES]
    for headings in (each for size in range(1, most + 1) for each in combinations(names, size)):
        if any(set(key.headings) <= set(headings) and not key.repeats for key in found):
            continue
        parts = [columns[name] for name in headings] + ([] if within is None else [within])
        for rows in dict.fromkeys([min(HEAD, len(observers)), len(observers)]):
            units, count = _together([part[:rows] for part in parts])
            repeats = rows - _together([units, observers[:rows]])[1]
            if repeats > (rows + 38) // 50:
                break
        else:
            if count < len(observers) - repeats or not paired:
                found.append(Key(headings, units, count, repeats))
    found.sort(key=lambda key: (key.n_units + 3 * key.repeats, len(key.headings)))
    return [key for i, key in enumerate(found) if not any(np.array_equal(key.units, each.units) for each in found[:i])]


def _together(parts: Sequence[Ints]) -> tuple[Ints, int]:
    codes, count = combined(np.zeros(len(parts[0]), np.int64), parts[0])
    for part in parts[1:]:
        codes, count = combined(codes, part)
    return codes, count


def context_codes(body: Body, columns: Sequence[int], rows: int | None = None) -> Ints | None:
    """A code for each row's values in these columns, if there are any."""
    parts = [codes for i in columns if (codes := name_codes(body.columns[i].take(slice(rows)))) is not None]
    return _together(parts)[0] if parts else None


def crossing_pairs(samples: Sequence[ColumnSample], within: Ints | None) -> Iterator[tuple[ColumnSample, ...]]:
    """Pairs of columns whose values recur, yet never together, where chance alone would have brought some together."""
    groups = [0] * len(samples[0].values) if within is None else within.tolist()
    recurring = [each for each in samples if each.full and could_name(each) and 1 < len(each.labels) < each.filled]
    for pair in combinations(recurring[:MOST_CANDIDATES], 2):
        n, same_words = len(groups), pair[0].kind == "word" and pair[0].share_in(pair[1].labels) > 0.5
        if not same_words and len(set(zip(groups, *(each.values for each in pair), strict=True))) >= n - (n + 38) // 50:
            alike = [sum(count * (count - 1) for count in each.labels.values()) / (n * (n - 1)) for each in pair]
            complete = n == len(pair[0].labels) * len(pair[1].labels) and any(each.patterned for each in pair)
            if complete or alike[0] * alike[1] * n * (n - 1) / 2 / (max(groups) + 1) >= 5:
                yield pair


def identifiers(
    body: Body, samples: Sequence[ColumnSample], within: Ints | None, reading: Reading, *, spare: bool = False
) -> list[ColumnSample]:
    """The columns that name the rows, the best first. They are `spare` if the ratings are known to be elsewhere."""
    groups = [0] * len(samples[0].values) if within is None else within.tolist()
    found: list[ColumnSample] = []
    for sample in samples:
        pairs = [pair for pair in zip(groups, sample.values, strict=True) if pair[1] is not None]
        distinct = len(set(pairs)) / max(len(pairs), 1)
        hinted = sample.index < body.grid.index or hints.suggests_units(sample.written)
        first, others = sample is samples[0], [each for each in samples if each is not sample]
        if len(sample.written) == 2 and sample.written.lower() != "id":  # No or NR may be an observer's initials
            hinted = hinted and first and distinct == 1
        if not sample.full or sample.kind == "empty" or distinct < (0.6 if first or (hinted and sample.written) else 1):
            continue
        if hinted and (first or sample.written) and (distinct > 0.8 or first) and not _rates_alike(sample, others):
            found.insert(sum(hints.suggests_units(each.written) for each in found), sample)
        elif distinct >= (1 if len(pairs) < 10 else 0.9) and (
            (spare and could_name(sample)) or _names_rows(body, sample, others, reading)
        ):
            found.append(sample)
    return found


def _rates_alike(sample: ColumnSample, others: Sequence[ColumnSample]) -> bool:
    """Whatever its heading suggests, a column names nothing if its values are those of the ratings beside it."""
    if sample.kind != "number":
        return len(sample.labels) < sample.filled and any(sample.share_in(each.labels) >= 0.5 for each in others[:50])
    scores = [each for each in others[:12] if each.kind == "number"]
    in_order = sample.patterned or (min(sample.steps, default=0) >= 0 and len(sample.labels) > 0.8 * sample.filled)
    return (
        not in_order
        and sample.filled >= FEWEST_RISING
        and any(agreement_across([sample, each]) > 0.3 for each in scores)
    )


def _names_rows(body: Body, sample: ColumnSample, others: Sequence[ColumnSample], reading: Reading) -> bool:
    """Whether a column of distinct values names the rows, as against rating them."""
    if sample.kind != "number":
        return sample.kind != "list" and all(sample.share_in(each.labels) < 0.3 for each in others[:50])
    scores = [each for each in others[:12] if each.kind == "number"]
    if hints.suggests_one_observer(sample.written) or not (sample.whole or len(sample.steps) == 1):
        return False
    if not scores:
        return bool(others)
    if len(sample.labels) < sample.filled and len(sample.steps) > 3:
        return False
    counting = len(sample.steps) == 1 and min(sample.steps) > 0 and sample.filled > 2
    rising = counting or (min(sample.steps, default=0) >= 0 and sample.filled >= FEWEST_RISING)
    low, high = (end(end(each.numbers[~np.isnan(each.numbers)], default=0) for each in scores) for end in (min, max))
    outside = ((sample.numbers < low) | (sample.numbers > high)).mean() > 0.6 and sample.filled >= FEWEST_RISING
    leading = all(sample.index < each.index for each in others)
    if not (counting and sample.filled >= FEWEST_RISING) and not (
        leading and (rising or (outside and len(scores) > 1))
    ):
        return False
    related = agreement_across([sample, max(scores, key=lambda each: agreement_across([sample, each]))])
    if not rising:
        return bool(np.nan_to_num(association([sample, *scores])[0]).max() < 0.8)
    if (related < 0.7 and sample.filled >= FEWEST_RISING) or not reading.doubts("identifier"):
        return related < 0.7
    raise Refusal(
        f"The column {quoted(sample.heading)} may be the identifier of the rows, or may hold ratings.",
        [body.column_place(sample.index, "identifier or ratings?")],
        [
            Remedy(f"{quoted(sample.heading)} names the rows.", {"id": sample.heading}),
            Remedy(f"{quoted(sample.heading)} holds ratings, and no column names the rows.", {"no_id": True}),
        ],
        kind="identifier",
    )


def check_doubled(body: Body) -> None:
    """A table that was pasted twice. Where a column is headed as units, the second half cannot be new ratings."""
    half, first = len(body) // 2, slice(FEWEST_RISING)
    if len(body) % 2 or half < FEWEST_RISING or body.grid.partial or not body.grid.file:
        return
    if any(each.texts(first) != each.texts(slice(half, half + FEWEST_RISING)) for each in body.columns):
        return
    named = [each for each, name in zip(body.columns, body.written, strict=True) if hints.heads_units(name)]
    if any(len(each.values) >= FEWEST_RISING for each in named) and all(
        np.array_equal(each.codes[:half], each.codes[half:]) for each in body.columns
    ):
        top, middle, again, end = body.numbers_of([0, half - 1, half, len(body) - 1])
        raise Refusal(
            f"Rows {again:,} to {end:,} repeat rows {top:,} to {middle:,} exactly.",
            [Place(f"row {again}", again)],
            [Remedy("Use each row once.", {"skip_rows": f"{again}-{end}"})],
            kind="duplicate",
        )
