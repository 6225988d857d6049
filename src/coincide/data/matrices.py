"""Bare arrays: numbers with no names to doubt."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import renumber
from coincide.data.arranged import Arranged, counts_doubt, looks_like_counts
from coincide.data.dataset import Dataset, Origin
from coincide.data.names import Grouping, Names
from coincide.messages import Refusal, counted, quoted
from coincide.options.ratings import ReadingOptions


def as_matrix(source: Any) -> NDArray[Any]:
    """A two-dimensional array of numbers if every cell is one (or None), and otherwise of objects."""
    if type(source).__name__ == "MaskedArray":
        source = source.astype(float).filled(np.nan) if source.dtype.kind in "biuf" else source.tolist()
    try:
        matrix = np.asarray(source)
    except ValueError:
        raise Refusal("The rows differ in length. Put None or NaN where a rating is missing.") from None
    if matrix.size == 0:
        raise Refusal("There are no ratings: the array is empty.")
    if matrix.ndim != 2:
        raise Refusal(
            f"The array has {counted(matrix.ndim, 'dimension')}. It needs a row per unit and a column per observer."
        )
    if matrix.dtype.kind == "O" and set(map(type, matrix.flat)) <= {int, float, type(None)}:
        numbers = matrix.astype(float)
        return numbers if not (abs(numbers) >= 2**53).any() else matrix
    if matrix.dtype.kind == "U" and not isinstance(source, np.ndarray):
        return np.array(source, object)  # keeps a NaN among words from becoming the word 'nan'
    return matrix


def arrange_matrix(matrix: NDArray[Any], options: ReadingOptions) -> Arranged:
    """Numbers with a row per unit, or per observer."""
    if options.layout == "observers":
        matrix = matrix.T
    elif options.layout is None and getattr(options, "categories", None) is None and looks_like_counts(matrix):
        raise counts_doubt(matrix[0].sum())
    n, k = matrix.shape
    dataset = Dataset(
        units=Names.numbered(n),
        observers=Names.numbered(k),
        groups=_grouping(options.by, "by", n),
        clusters=_grouping(options.cluster, "cluster", n),
        origin=Origin(layout=options.layout or "units"),
    )
    return Arranged(dataset, matrix)


def _grouping(labels: str | Iterable[object] | None, option: str, n: int) -> Grouping | None:
    if labels is None:
        return None
    if isinstance(labels, str):
        raise Refusal(f"An array has no column called {quoted(labels)}. Give {option}= one label per unit.")
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "i" and labels.shape == (n,) and labels.min() >= 0:
        values, codes = renumber(labels, int(labels.max()) + 1)
        first = np.full(len(values), n)
        np.minimum.at(first, codes, np.arange(n))
        order = np.argsort(first)
        return Grouping(option, Names(values[order]), np.argsort(order)[codes])
    from coincide.data.context import code_context, with_labels
    from coincide.data.sheet import Sheet

    return code_context(with_labels(Sheet("", [], [], np.arange(1, n + 1), []), option, labels), 0)[0]
