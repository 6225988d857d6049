"""A user's own matrix of weights or distances, with or without labels."""

import os
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coincide.arrays import Floats
from coincide.data.cells import read_cells
from coincide.data.coding import as_text
from coincide.data.dataset import Upload
from coincide.data.files import load
from coincide.data.frames import from_frame
from coincide.data.matrices import as_matrix
from coincide.data.names import label_text
from coincide.data.numbers import is_number, read_numbers
from coincide.data.words import key, tidy
from coincide.messages import Refusal, listed, quoted

MOST_LABELS = 2000


class Square(NamedTuple):
    """Rows and columns in the same order: that of `labels`, if there are any."""

    values: Floats
    labels: list[str] | None


def read_square(source: Any, flag: str) -> Square:
    """Read the matrix given to an option. Labels may stand along the top, and down the side as well."""
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf":
        _check_shape(flag, *source.shape, labelled=False)
    rows, delimiter = _rows(source)
    rows = [row for row in rows if any(row)]
    rows = [list(row) for row in zip(*(column for column in zip(*rows, strict=True) if any(column)), strict=True)]
    while len(rows) > 2 and sum(map(bool, rows[0])) == 1:
        rows = rows[1:]  # a title
    height, width = len(rows), len(rows[0]) if rows else 0
    sided = height == width > 2 and not is_number(rows[0][0])
    _check_shape(flag, height, width, labelled=sided)
    labels = rows[0][sided:] if sided or height > width else None
    body = rows[labels is not None :]
    if sided and labels is not None:
        side = {key(row[0]): row[1:] for row in body}
        if side.keys() != set(map(key, labels)) or len(side) < len(labels):
            raise Refusal(
                f"The matrix of {flag} must have the same labels down its side as along its top, {listed(labels)}."
            )
        body = [side[key(label)] for label in labels]
    cells = [cell for row in body for cell in row]
    values = read_numbers(pl.Series(cells), delimiter)
    if not np.isfinite(values).all():
        raise Refusal(
            f"The matrix of {flag} holds {quoted(cells[np.isfinite(values).argmin()])}. Every cell needs a number."
        )
    return Square(values.reshape(len(body), -1), labels)


def _check_shape(flag: str, height: int, width: int, *, labelled: bool) -> None:
    if not 2 <= width <= MOST_LABELS + labelled or height not in (width, width + 1):
        raise Refusal(f"{flag} needs a square matrix of 2 to {MOST_LABELS:,} categories, not {height} × {width} cells.")


def _rows(source: Any) -> tuple[list[list[str]], str]:
    if isinstance(source, np.ndarray | list | tuple):
        return [[label_text(cell) for cell in row] for row in as_matrix(source)], ""
    header, delimiter = [], ""
    if isinstance(source, str | os.PathLike | Upload):
        cells = read_cells(load(source))
        columns, delimiter = cells.columns, cells.delimiter
    else:
        names, columns, _ = from_frame(source)
        header = [] if names in ([f"{stem}{i}" for i in range(len(names))] for stem in ("", "column_")) else [names]
    return [
        *header,
        *([tidy(cell or "") for cell in row] for row in zip(*map(as_text, columns), strict=True)),
    ], delimiter
