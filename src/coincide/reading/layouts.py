"""Ratings that look like another layout: counts per category, a contingency table, or observers in rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading import hints
from coincide.reading.body import Body
from coincide.reading.cells import items_in
from coincide.reading.choices import Changes
from coincide.reading.headers import NO_HEADER
from coincide.reading.labels import Wanted
from coincide.reading.reading import Reading
from coincide.reading.samples import ColumnSample, agreement_across, even_steps, value_of
from coincide.reading.summaries import summary_columns

FEWEST_COUNT_ROWS = 5
HANDFUL, DOZENS = 6, 18
KIND = "layout"
AS_UNITS = Remedy("Each row is a unit, and each column an observer.", {"layout": "units"})
AS_OBSERVERS = Remedy("Each row is an observer, and each column a unit.", {"layout": "observers"})
AS_TABLE = Remedy("It is two observers' contingency table.", {"layout": "table"})
AS_COUNTS = Remedy("Each column counts the ratings in one category.", {"layout": "counts"})


def check_matrix(numbers: NDArray[Any], reading: Reading, wanted: Wanted, *, bare: bool = True) -> None:
    """What numbers alone can show. A `bare` array has no names that could settle it."""
    if not reading.doubts(KIND):
        return
    (n, k), first = numbers.shape, numbers[:FEWEST_COUNT_ROWS].sum(1).tolist()
    one_total = n >= FEWEST_COUNT_ROWS and k > 1 and first[0] >= 2 and len(set(first)) == 1 and not wanted.categories
    if one_total and _are_counts(numbers) and (numbers.sum(1) == first[0]).all() and (numbers != numbers[0]).any():
        why = f"Every row adds up to {first[0]:g}, so these may be counts per category, not ratings."
        raise Refusal(why, remedies=[AS_COUNTS, AS_UNITS], kind=KIND)
    if (
        bare
        and n == k > 1
        and not (wanted.categories or wanted.scores or wanted.missing)
        and _are_counts(numbers)
        and _has_heavy_diagonal(numbers)
    ):
        why = "The array is square, with its largest numbers on the diagonal, so it may be a confusion matrix."
        raise Refusal(why, remedies=[AS_TABLE, AS_UNITS], kind=KIND)
    if (bare and n <= HANDFUL and k >= max(DOZENS, 5 * n)) or (bare and n <= 3 and k >= 4 * n + 2):
        why = f"The array has only {n} rows and {k:,} columns, so the observers may be in rows."
        raise Refusal(why, remedies=[AS_OBSERVERS, AS_UNITS], kind=KIND)


def _are_counts(numbers: NDArray[Any]) -> bool:
    return bool((numbers >= 0).all() and (numbers == np.floor(numbers)).all())


def _has_heavy_diagonal(numbers: NDArray[Any]) -> bool:
    beside = (numbers.sum(1) - numbers.diagonal()) / (len(numbers) - 1)
    return bool(
        numbers.sum() >= 10 and (numbers.diagonal() > beside).mean() > 0.6 and numbers.trace() > 1.3 * beside.sum()
    )


def check_tabulated(
    body: Body, names: Sequence[ColumnSample], rated: Sequence[ColumnSample], reading: Reading, wanted: Wanted
) -> None:
    """A count table or a contingency table, given as ratings."""
    if not reading.doubts(KIND) or any(each.kind != "number" for each in rated):
        return
    if len(names) == 1 and abs(len(rated) - len(body)) <= 2:
        across, down = {value_of(each.written) for each in rated}, set(names[0].labels)
        worded = names[0].kind != "number" and len(across & down) > 1 and len(across ^ down) <= 2
        if across == down or worded:
            why = "The rows and columns have the same labels, so this may be two observers' contingency table."
            raise Refusal(why, remedies=[AS_TABLE, AS_UNITS], kind=KIND)
    check_matrix(np.nan_to_num([each.numbers for each in rated]).T, reading, wanted, bare=False)


def check_turned(body: Body, names: Sequence[ColumnSample], rated: Sequence[ColumnSample], reading: Reading) -> None:
    """Observers in rows: the ratings agree down the columns, or the names say so."""
    if not reading.doubts(KIND) or len(names) > 1:
        return
    if body.grid.bare:
        check_matrix(np.full((len(body), len(rated)), np.nan), reading, Wanted())
        return
    headings, corner = [each.written for each in rated], names[0].written if names else ""
    row_names = body.columns[names[0].index].texts(slice(20)) if names else []
    if any(map(hints.suggests_one_observer, headings)):
        return
    named = hints.suggests_observers(corner) or (bool(row_names) and all(map(hints.suggests_one_observer, row_names)))
    numbered = even_steps(headings) and len(rated) > len(body) and not even_steps(row_names)
    vouched = bool(corner) and hints.suggests_units(corner) and not numbered
    if not (named or body.grid.either_way) and (vouched or len(rated) < 3):
        return
    margin = agreement_across(rated, turned=True) - agreement_across(rated)
    if (
        named
        or numbered
        or margin > (0 if len(rated) > len(body) else 0.5 if len(rated) >= HANDFUL else 9)
        or (body.grid.either_way and margin > -0.3)
    ):
        shown = f" ({listed(row_names, 3)})" if row_names else ""
        likelier = named or numbered or margin > 0
        remedies = [AS_OBSERVERS, AS_UNITS] if likelier else [AS_UNITS, AS_OBSERVERS]
        raise Refusal(f"The observers may be in rows{shown}, and not in columns.", remedies=remedies, kind=KIND)


def lists_labels(sample: ColumnSample) -> bool:
    """Whether most cells list labels that recur in other lists."""
    lists = [items_in(label) for label in sample.labels if isinstance(label, str)]
    items = [item for each in lists if len(each) > 1 for item in each]
    return len(items) > len(lists) and 2 * len(set(items)) <= len(items)


def propose_tabulated(body: Body, samples: Sequence[ColumnSample], reading: Reading, wanted: Wanted) -> Changes:
    """The identifier of a count or contingency table, and the columns that count nothing."""
    names = [] if reading.no_id or "unit" in reading.column else _row_names(body, samples, reading, wanted)
    rest = [each for each in samples if each not in names]
    naming = [body.find(name, "id") for name in reading.column.get("unit", ())] or [each.index for each in names]
    height = len(samples[0].values) if samples else 0
    row_names = body.columns[naming[0]].texts(slice(height)) if naming else [""] * height
    derived = summary_columns(body, rest, row_names, reading, wanted)
    strays = [each for each in rest if each not in derived and each.kind in ("date", "text", "word")]
    strays += [each for each in rest if each.kind == "empty" and hints.suggests_context(each.written)]
    counting = [each for each in rest if each not in (*derived, *strays)]
    if strays and not counting:
        usual = Remedy("The cells are ratings, not counts.", {"layout": None})
        why = f"No column holds counts: {listed([each.heading for each in strays], 5)} hold text."
        raise Refusal(why, remedies=[usual], kind="layout")
    if counting and reading.layout == "counts" and reading.doubts("columns"):
        _check_categories(body, counting, wanted)
    unit = {"unit": [each.heading for each in names]} if names else {}
    return {"columns": "{category}", "ignore": [each.heading for each in (*derived, *strays)], **unit}


def _row_names(body: Body, samples: Sequence[ColumnSample], reading: Reading, wanted: Wanted) -> list[ColumnSample]:
    if not samples or body.grid.bare:
        return []
    first, headed = samples[0], any(body.written)
    if body.grid.index or first.kind != "number" or (headed and not first.written):
        return [first]
    if reading.layout == "table":
        square = len(samples) == len(body) and not (body.header_rows and value_of(first.written) is None)
        if body.header_rows and isinstance(value_of(first.written), float) and not square and reading.doubts("header"):
            raise Refusal("The first row looks like counts, not a header.", remedies=[NO_HEADER], kind="header")
        return [] if square else [first]
    if first.written.casefold() in wanted.category_keys or len(first.labels) < 0.8 * first.filled:
        return []
    totals = [np.nansum([each.numbers for each in samples[start:]], 0) for start in (0, 1)]
    if len(body) > 1 and np.ptp(totals[0]) == 0:
        return []
    counting = first.filled > 2 and first.steps == {1.0}
    if (hints.suggests_units(first.written) and headed) or counting or np.ptp(totals[1]) == 0 or reading.as_is:
        return [first]
    raise Refusal(
        f"The first column, {quoted(first.heading)}, may name the units or may count a category.",
        [body.column_place(first.index, "identifier or category?")],
        [
            Remedy(f"{quoted(first.heading)} is the identifier.", {"id": first.heading}),
            Remedy(f"{quoted(first.heading)} counts a category.", {"no_id": True}),
        ],
        kind="identifier",
    )


def _check_categories(body: Body, samples: Sequence[ColumnSample], wanted: Wanted) -> None:
    """A column without which every row has one total, or that is headed like a context, may count nothing."""
    numbers = np.nan_to_num([each.numbers for each in samples]).reshape(len(samples), -1)
    totals = numbers.sum(0)
    for sample, own in zip(samples, numbers, strict=True):
        spoils = len(samples) > 2 and len(totals) > FEWEST_COUNT_ROWS and np.ptp(totals - own) == 0 < np.ptp(totals)
        named = len(sample.written) > 2 and (
            hints.suggests_context(sample.written) or sample.written.casefold() == "id"
        )
        if (named or (spoils and (own > 0).mean() > 0.5)) and sample.written.casefold() not in wanted.category_keys:
            remedies = [
                Remedy(f"Leave out {quoted(sample.heading)}.", {"ignore": [sample.heading]}),
                Remedy(f"{quoted(sample.heading)} is a category.", {"accept": ["columns"]}),
            ]
            place = body.column_place(sample.index, "it may be a context")
            raise Refusal.at("Not every column looks like a category:", [place], remedies=remedies, kind="columns")
