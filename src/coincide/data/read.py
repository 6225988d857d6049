"""The one way in: any source, in any layout, to validated ratings or scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Floats, Ints, recode
from coincide.data import engines
from coincide.data.arranged import MOST_LISTED_UNITS, Arranged
from coincide.data.dataset import Source
from coincide.data.encoding import Repeats, distinct_rows, encode
from coincide.data.labels import LARGEST, OUT_OF_RANGE, Labels, Scale, find_scale, match_scale, numbers_in, out_of_range
from coincide.data.matrices import arrange_matrix, as_matrix
from coincide.data.names import label_text
from coincide.data.ratings import Ratings
from coincide.data.scores import ScoreList, Scores
from coincide.messages import Refusal, listed
from coincide.options.ratings import ReadingOptions
from coincide.stats.profiles import Entries


def arrange(source: Source, options: ReadingOptions) -> Arranged:
    """Put each mark in its place."""
    if source is None:
        raise Refusal("There are no ratings. Give a file's path, a dataframe or an array.")
    if isinstance(source, np.ndarray | list | tuple):
        source = as_matrix(source)
        plain = options.layout in (None, "units", "observers") and options.observers is None and options.id is None
        if plain and source.dtype.kind in "biuf" and not _spelled_truth(source, options):
            return arrange_matrix(source, options)
    from coincide.data.layouts import arrange_source  # loads Polars, which an array of numbers does not need

    return arrange_source(source, options)


def _spelled_truth(matrix: NDArray[Any], options: ReadingOptions) -> bool:
    """Whether booleans are declared as True and False, and so must be matched as words."""
    return matrix.dtype == bool and "true" in map(str.lower, getattr(options, "categories", None) or ())


def read_ratings(
    source: Source, options: ReadingOptions, *, ordered: bool = False, positive: bool = False, by_observer: bool = False
) -> Ratings:
    """Ratings as categories.

    An `ordered` method needs numbers or a declared order, a `positive` one a ratio scale, and one `by_observer`
    needs to know who gave each rating.
    """
    judge = partial(_judge, options=options, ordered=ordered, positive=positive)
    found = engines.ratings(source, options, judge, by_observer=by_observer)
    ratings = found if isinstance(found, Ratings) else _ratings(arrange(found, options), options, judge)
    return ratings.pseudonymized() if options.pseudonymize else ratings


def _judge(labels: Labels, options: ReadingOptions, *, ordered: bool, positive: bool) -> tuple[Scale, Ints]:
    """The scale, and each distinct mark's category."""
    declared = getattr(options, "categories", None)
    if declared and (both := set(declared) & set(options.marks)):
        raise Refusal(f"{listed(sorted(both))} is in both --categories and --missing. It can be only one of them.")
    labels.drop_gaps(options.marks, declared, scores=ordered and len(labels.words) < len(labels.numbers) / 2)
    if ordered and not declared:
        labels.require_numbers(
            "This method needs numbers, or labels whose order is declared, but these are text:",
            "List the labels from lowest to highest with --categories, or correct the cells.",
        )
    if positive:
        labels.refuse(labels.numbers < 0, "A ratio scale has no negative values, but:", "Choose another scale.")
    scale, category = match_scale(labels, declared) if declared else find_scale(labels)
    if not (category >= 0).any():
        raise Refusal("There are no ratings: every cell is empty or marked as missing.")
    return scale, category


def _ratings(arranged: Arranged, options: ReadingOptions, judge: Callable[[Labels], tuple[Scale, Ints]]) -> Ratings:
    codes, numbers = (arranged.marks, None) if arranged.texts is not None else encode(arranged.marks)
    n_codes = len(arranged.texts) if arranged.texts is not None else len(numbers)  # type: ignore[arg-type]
    cells, repeats = codes, None if arranged.frequency is None else Repeats(arranged.frequency)
    if codes.ndim == 2 and repeats is None and not (arranged.dataset.groups or arranged.dataset.clusters):
        cells, repeats = distinct_rows(codes, n_codes)

    used = np.ones(n_codes + 1, bool)
    if (numbers is not None and n_codes < 2**15) or (arranged.headed and getattr(options, "categories", None)):
        used[:] = False
        used[cells[:1000]] = True
        if not used[:-1].all():
            used[cells] = True
    if numbers is None:
        labels = Labels.of_texts(arranged, used[:-1])
    else:
        labels = Labels.of_numbers(arranged, codes, numbers, used[:-1])
    scale, category = judge(labels)
    if (category != np.arange(n_codes)).any():
        cells = recode(cells, category.astype(np.min_scalar_type(-len(scale) - 1)))

    dataset = replace(arranged.dataset, notes=(*arranged.dataset.notes, *labels.notes))
    found: Ints | Entries = cells
    if arranged.unit is not None:
        found = Entries(arranged.unit, cells, arranged.count, arranged.observer)
        found = found.take(np.flatnonzero(cells >= 0)) if cells.min() < 0 else found
    return Ratings(**vars(dataset), scale=scale, cells=found, repeats=repeats, headed=arranged.headed)


def read_scores(source: Source, options: ReadingOptions) -> Scores:
    """Ratings as finite numbers. A count or contingency table stands for the scores that it counts."""
    found = engines.scores(source, options)
    scores = found if isinstance(found, Scores) else _scores(arrange(found, options), options)
    return scores.pseudonymized() if options.pseudonymize else scores


def _scores(arranged: Arranged, options: ReadingOptions) -> Scores:
    values, whole, notes = _score_values(arranged, options)
    dataset = replace(arranged.dataset, notes=(*arranged.dataset.notes, *notes))
    repeats = arranged.count if arranged.frequency is None else arranged.frequency
    if repeats is not None and repeats.sum() > MOST_LISTED_UNITS:
        raise Refusal(f"The table stands for over {MOST_LISTED_UNITS:,} scores, which is the limit for this method.")
    values = values if repeats is None else np.repeat(values, repeats, 0)
    n_ratings = values.size if whole else values.size - np.count_nonzero(np.isnan(values))
    if not n_ratings:
        raise Refusal("There are no ratings: every cell is empty or marked as missing.")
    cells: Floats | ScoreList = values
    if arranged.unit is not None:
        unit = arranged.unit if repeats is None else np.repeat(arranged.unit, repeats)
        observer = np.zeros_like(unit) if arranged.observer is None else arranged.observer
        cells = ScoreList(*(part if whole else part[~np.isnan(values)] for part in (unit, observer, values)))  # type: ignore[arg-type]
        if arranged.observer is None:  # a count table: number each unit's scores
            cells = cells._replace(observer=np.arange(n_ratings) - np.searchsorted(cells.unit, cells.unit))
    return Scores(**vars(dataset), cells=cells, n_ratings=int(n_ratings))


def _score_values(arranged: Arranged, options: ReadingOptions) -> tuple[Floats, bool, list[str]]:
    """The scores with NaN for a gap, whether there is surely no gap, and notes."""
    if arranged.texts is not None:
        labels = Labels.of_texts(arranged, np.ones(len(arranged.texts), bool))
        labels.drop_gaps(options.marks, None, scores=True)
        labels.require_numbers(
            "A score must be a number, but:", "Correct these cells, or give a mark for 'not observed' to --missing."
        )
        return np.append(np.where(labels.used, labels.numbers, np.nan), np.nan)[arranged.marks], False, labels.notes
    values, notes = arranged.marks.astype(np.float64), []
    if options.marks and (gaps := np.isin(values, numbers_in(options.marks))).any():
        notes.append(f"Read {listed([label_text(x) for x in np.unique(values[gaps])])} as missing.")
        values[gaps] = np.nan
    flat = values.ravel("K")
    whole = bool(np.einsum("i,i", flat, flat) < LARGEST**2)  # one pass rules out both gaps and huge scores
    if not whole and max(np.fmax.reduce(flat), -np.fmin.reduce(flat)) > LARGEST:
        raise arranged.refusal(out_of_range(values), lambda at: label_text(values.flat[at]), *OUT_OF_RANGE)
    return values, whole, notes
