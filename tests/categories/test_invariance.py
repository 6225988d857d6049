"""What must never change a result."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coincide

from samples import AGREEMENT, as_long, as_rows, noisy, numbers

commands = st.sampled_from([*AGREEMENT, "alpha"])
tables = st.builds(
    noisy,
    st.integers(0, 10**6),
    st.sampled_from([12, 40, 700]),
    st.integers(2, 4),
    st.just(3),
    st.sampled_from([0, 0.2]),
)
intervals = st.sampled_from(["calibrated", "classic"])


def run(command, data, **options):
    options |= {} if command == "alpha" else {"incomplete": True}
    return pytest.approx(numbers(getattr(coincide, command)(data, **options)), abs=1e-10)


@given(commands, tables, intervals)
def test_layout(command, matrix, ci):
    expected = run(command, matrix, ci=ci, layout="units").expected
    assert run(command, matrix.T, layout="observers", ci=ci) == expected
    assert run(command, as_long(matrix), layout="long", ci=ci) == expected
    if command != "cohen":
        counts = (matrix[:, :, None] == np.unique(matrix[~np.isnan(matrix)])).sum(1)
        assert run(command, counts, layout="counts", ci=ci) == expected


@given(commands, st.integers(0, 1000), intervals)
def test_a_contingency_table_stands_for_its_units(command, seed, ci):
    matrix = noisy(seed, 60, 2, 3)
    table = pd.crosstab(matrix[:, 0], matrix[:, 1]).iloc[:, ::-1]
    assert run(command, table, layout="table", ci=ci) == run(command, matrix, ci=ci).expected


@given(commands, tables, st.randoms())
def test_order_of_rows_and_observers(command, matrix, random):
    n, k = matrix.shape
    shuffled = matrix[random.sample(range(n), n)][:, random.sample(range(k), k)]
    assert run(command, shuffled, layout="units") == run(command, matrix, layout="units").expected


@given(commands, tables, st.permutations(["on task", "Away", "7"]))
def test_relabelling(command, matrix, labels):
    renamed = [[value and labels[value - 1] for value in row] for row in as_rows(matrix)]
    assert run(command, renamed) == run(command, matrix, layout="units").expected


@pytest.mark.parametrize("text", [False, True])
def test_kind_of_container(text):
    matrix = noisy(5, missing=0.2)
    rows = [[value and f"c{value}" for value in row] for row in as_rows(matrix)] if text else as_rows(matrix)
    columns = {f"Rater {i}": list(column) for i, column in enumerate(zip(*rows, strict=True))}
    frame = pd.DataFrame(columns)
    sources = [rows, columns, frame, frame.convert_dtypes(), frame.astype("category"), frame.astype(object)]
    sources += [pl.DataFrame(columns), pa.table(columns), np.asfortranarray(matrix), np.ma.masked_invalid(matrix)]
    sources += [matrix.astype(np.float32), np.repeat(matrix, 2, 1)[:, ::2], pd.DataFrame(rows)]
    for source in sources:
        assert run("alpha", source) == run("alpha", matrix).expected


def test_a_result_does_not_follow_later_changes_to_its_array():
    matrix = noisy(6)
    result, expected = coincide.ac1(matrix), coincide.ac1(matrix.copy()).to_dict()
    matrix[:] = 1
    assert result.to_dict() == expected
