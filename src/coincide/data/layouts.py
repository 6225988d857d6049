"""A source with names or text in it becomes a sheet, and its layout says how to read that."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coincide.data.arranged import Arranged
from coincide.data.context import with_labels
from coincide.data.dataset import Source
from coincide.data.files import MOST_COLUMNS
from coincide.data.frames import from_values
from coincide.data.long import arrange_long
from coincide.data.sheet import Sheet, read_sheet
from coincide.data.tables import arrange_counts, arrange_table
from coincide.data.wide import arrange_observers, arrange_units
from coincide.messages import Refusal
from coincide.options.ratings import ReadingOptions

LAYOUTS = {
    "units": arrange_units,
    "observers": arrange_observers,
    "long": arrange_long,
    "counts": arrange_counts,
    "table": arrange_table,
}


def arrange_source(source: Source, options: ReadingOptions) -> Arranged:
    """Read a file, a frame or a bare array in the layout that the options give."""
    if isinstance(source, np.ndarray):
        if options.layout == "observers":
            source, options = source.T, replace(options, layout="units")
        sheet = _bare_sheet(source, options)
        options = replace(options, no_id=True) if options.layout in ("counts", "table") and not options.id else options
    else:
        sheet = read_sheet(source, options.sheet, options.no_header)
    for option, labels in (("by", options.by), ("cluster", options.cluster)):
        if labels is not None and not isinstance(labels, str):
            if options.layout == "observers":
                raise Refusal(f"With observers in rows, give {option}= the name of the row that holds the labels.")
            sheet = with_labels(sheet, option, labels)
    return LAYOUTS[options.layout or "units"](sheet, options)


def _bare_sheet(matrix: NDArray[Any], options: ReadingOptions) -> Sheet:
    n, k = matrix.shape
    if k > MOST_COLUMNS:
        raise Refusal(f"The array has {k:,} columns; the limit is {MOST_COLUMNS:,}. Each row should be a unit.")
    if options.layout == "long" and k != 3:
        raise Refusal(f"A long array has three columns (unit, observer, value), but this one has {k}.")
    header = ["unit", "observer", "value"] if options.layout == "long" else [str(i) for i in range(1, k + 1)]
    columns = [from_values(np.ascontiguousarray(column)) for column in matrix.T]
    return Sheet("", header, columns, np.arange(1, n + 1), list(range(1, k + 1)), typed=True, bare=True)
