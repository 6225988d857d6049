"""The one way in: any source, in any layout, to validated ratings or scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.data.arranged import Arranged
from coincide.data.dataset import Source
from coincide.data.matrices import arrange_matrix, as_matrix
from coincide.messages import Refusal
from coincide.options.ratings import ReadingOptions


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
