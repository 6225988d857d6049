"""A user's own matrix of weights or distances, with or without labels."""

from typing import Any, NamedTuple

import numpy as np

from coincide.arrays import Floats
from coincide.messages import Refusal, listed, mention, quoted
from coincide.reading.numbers import number_in, read_numbers
from coincide.sources.frames import as_matrix
from coincide.sources.grid import Grid
from coincide.sources.opened import Opened
from coincide.sources.spelling import key, label_text, tidy

MOST_LABELS = 2000


class Square(NamedTuple):
    """Rows and columns in the same order: that of `labels`, if there are any."""

    values: Floats
    labels: list[str] | None


def read_square(source: Any, option: str) -> Square:
    """Read the matrix given to an option. Labels may stand along the top, and down the side as well."""
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf":
        _check_shape(option, *source.shape, labelled=False)
    rows, delimiter = _rows(source)
    rows = [row for row in rows if any(row)]
    rows = [list(row) for row in zip(*(column for column in zip(*rows, strict=True) if any(column)), strict=True)]
    while len(rows) > 2 and sum(map(bool, rows[0])) == 1:
        rows = rows[1:]  # a title
    height, width = len(rows), len(rows[0]) if rows else 0
    sided = height == width > 2 and number_in(rows[0][0]) is None
    _check_shape(option, height, width, labelled=sided)
    labels = rows[0][sided:] if sided or height > width else None
    body = rows[labels is not None :]
    if sided and labels is not None:
        side = {key(row[0]): row[1:] for row in body}
        if side.keys() != set(map(key, labels)) or len(side) < len(labels):
            raise Refusal(
                "The matrix of "
                + mention(option)
                + f" must have the same labels down its side as along its top, {listed(labels)}."
            )
        body = [side[key(label)] for label in labels]
    cells = [cell for row in body for cell in row]
    values = read_numbers(cells, delimiter)
    if not np.isfinite(values).all():
        raise Refusal(
            "The matrix of "
            + mention(option)
            + f" holds {quoted(cells[np.isfinite(values).argmin()])}. Every cell needs a number."
        )
    return Square(values.reshape(len(body), -1), labels)


def _check_shape(option: str, height: int, width: int, *, labelled: bool) -> None:
    if not 2 <= width <= MOST_LABELS + labelled or height not in (width, width + 1):
        raise Refusal(
            mention(option)
            + f" needs a square matrix of 2 to {MOST_LABELS:,} categories, not {height} × {width} cells."
        )


def _rows(source: Any) -> tuple[list[list[str]], str]:
    if isinstance(source, np.ndarray | list | tuple):
        return [[label_text(cell) for cell in row] for row in as_matrix(source)], ""
    grid, *others = Opened(source).grids() or [Grid([])]
    if others:
        raise Refusal("A matrix is read from one table, but this has several sheets or files.")
    names = grid.headings[-1] if grid.headings else []
    unnamed = names in ([f"{stem}{i}" for i in range(len(names))] for stem in ("", "column_"))
    body = [list(map(tidy, row)) for row in zip(*(column.texts() for column in grid.columns), strict=True)]
    return body if unnamed else [names, *body], grid.delimiter
