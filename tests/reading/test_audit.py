"""A fault in the last rows raises the same doubt from a file, a frame and an engine."""

import duckdb
import numpy as np
import polars as pl
import pytest

import coincide

from samples import noisy

N = 3000
CODES = noisy(3, N, 3, 4).astype(int)
WORDS = np.array(["", "happy", "angry", "bored", "tired"], object)[CODES]
IDS = [f"clip {i}" for i in range(N)]


def frame(matrix, ids=IDS):
    return pl.DataFrame({"Clip": ids, **{name: matrix[:, j].tolist() for j, name in enumerate(["Ana", "Bo", "Cy"])}})


def changed(matrix, where, value):
    matrix = matrix.copy()
    matrix[where] = value
    return matrix


FAULTS = {
    "slip": (frame(changed(WORDS, (-1, 0), "angyr")), {}),
    "lists": (frame(changed(WORDS, (-1, 0), "angry; bored")), {}),
    "alone": (frame(changed(WORDS, (slice(N // 2, None), 2), "skipped")), {}),
    "outside": (frame(changed(CODES, (slice(-5, None), 1), -99)), {"level": "interval"}),
    "duplicate": (frame(WORDS, [*IDS[:-1], IDS[0]]), {}),
}
SOURCES = {
    "file": lambda table, write: write(table.write_csv()),
    "pandas": lambda table, _: table.to_pandas(),
    "query": lambda table, _: table.lazy(),
    "DuckDB": lambda table, _: duckdb.from_arrow(table.to_arrow()),
    "long query": lambda table, _: (
        table.unpivot(index="Clip", variable_name="observer").rename({"Clip": "unit"}).lazy()
    ),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("kind", FAULTS)
def test_a_late_fault(write, kind, source):
    table, options = FAULTS[kind]
    with pytest.raises(coincide.Refusal) as stop:
        coincide.alpha(SOURCES[source](table, write), **options)
    assert stop.value.kind == kind


@pytest.mark.parametrize("source", SOURCES)
def test_a_last_row_of_totals_is_never_counted(write, source):
    """It is left out where its sums can be checked, and otherwise asked about."""
    table = SOURCES[source](frame(np.vstack([CODES, CODES.sum(0)]), [*IDS, "Total"]), write)
    try:
        found = coincide.alpha(table, level="interval")
    except coincide.Refusal as refusal:
        found = coincide.alpha(table, **refusal.remedies[0])
    assert found.estimate == pytest.approx(coincide.alpha(CODES, level="interval").estimate)


@pytest.mark.parametrize("source", SOURCES)
def test_clean_ratings_raise_no_doubt(write, source):
    found = coincide.alpha(SOURCES[source](frame(WORDS), write))
    assert found.estimate == pytest.approx(coincide.alpha(CODES).estimate)
