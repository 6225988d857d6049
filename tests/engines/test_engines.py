"""Counting in an engine gives what counting in memory gives, and the same refusals."""

import os
import shutil
import sys
from importlib.util import find_spec

import duckdb
import numpy as np
import polars as pl
import pytest

import coincide
from coincide.engines import opening, table
from coincide.sources import files

from samples import as_long, noisy, numbers

MATRIX = noisy(1, 600, 4, 4, missing=0.15)
COLUMNS = as_long(MATRIX)
LONG = pl.DataFrame(COLUMNS).with_columns(task="t" + (pl.col("unit") % 3).cast(pl.String))
WORDS = LONG.with_columns(
    unit="u" + pl.col("unit").cast(pl.String),
    observer=pl.col("observer").replace_strict({0: "Ann", 1: "Bo", 2: "Cy", 3: "Di"}),
    value=pl.col("value").replace_strict({1.0: "yes", 2.0: "Yes ", 3.0: "no", 4.0: "maybe"}),
)
WIDE = pl.DataFrame(MATRIX, ["R1", "R2", "R3", "R4"]).with_row_index("item").cast({"item": pl.Int64})
SCORES = (
    1e9 + np.random.default_rng(1).normal(size=(600, 1)) + np.random.default_rng(2).normal([0, 1, 3], size=(600, 3))
)
LONG_SCORES = pl.DataFrame(as_long(SCORES)).with_columns(task=pl.col("unit") % 2)
ABSOLUTE = {"agreement": "absolute", "measure": "single"}
JOBS = [
    (coincide.icc, LONG_SCORES, {"layout": "long", "by": "task", "raters": "random", **ABSOLUTE}),
    (
        coincide.icc,
        LONG_SCORES.with_columns(observer=pl.int_range(1800) % 7),
        {"layout": "long", "model": "one-way", "measure": "average"},
    ),
    (coincide.icc, pl.DataFrame(SCORES, ["R1", "R2", "R3"]), ABSOLUTE),
    (coincide.alpha, LONG, {"layout": "long", "level": "ordinal", "compare": "complete-cases"}),
    (
        coincide.ac1,
        WORDS,
        {"layout": "long", "incomplete": True, "by": "task", "observers": "ann,Cy,Di", "accept": "spelling"},
    ),
    (coincide.cohen, LONG, {"layout": "long", "incomplete": True, "weights": "linear", "missing": 4}),
    (coincide.fleiss, WIDE, {"incomplete": True, "ci": "classic"}),
    (coincide.cohen, WIDE.drop("item").filter(pl.col("R1").is_not_nan()), {"incomplete": True}),
]


@pytest.fixture(scope="module")
def spark():
    if not (shutil.which("java") and find_spec("pyspark")):
        (pytest.fail if os.environ.get("COINCIDE_REQUIRE_ALL") else pytest.skip)("Spark tests need Java and PySpark.")
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
    settings |= {"sql.shuffle.partitions": "2", "ui.showConsoleProgress": "false"}
    builder = SparkSession.builder.master("local-cluster[2,1,1024]")
    session = builder.config(map={f"spark.{name}": value for name, value in settings.items()}).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["query", "parquet", "folder", "text", "duckdb", "spark"])
def engine(request, tmp_path, monkeypatch):
    """Puts a frame into an engine. Local tables count as large, and are cut into parts."""
    for name in ("IN_MEMORY_CELLS", "MOST_COLLECTED"):
        monkeypatch.setattr(opening, name, 0)
    monkeypatch.setattr(files, "IN_MEMORY_TEXT", 0)
    monkeypatch.setattr(table, "PART_CELLS", 1000)

    def put(frame):
        path = tmp_path / "part.parquet"
        frame.write_parquet(path)
        match request.param:
            case "query":
                return frame.lazy()
            case "folder":
                frame[len(frame) // 2 :].write_parquet(tmp_path / "rest.parquet")
                frame[: len(frame) // 2].write_parquet(path)
                return tmp_path
            case "text":
                path.write_text("A title\n" + frame.fill_nan(None).write_csv(separator="\t") + "\n")
            case "duckdb":
                return duckdb.read_parquet(str(path))
            case "spark":
                return request.getfixturevalue("spark").createDataFrame(frame.to_arrow()).repartition(2)
        return path

    return put


def each(result):
    results = sorted(result, key=lambda one: one.group) if isinstance(result, coincide.Results) else [result]
    return [one for main in results for one in (main, *main.comparisons)]


@pytest.mark.parametrize(("function", "frame", "options"), JOBS)
def test_same_results(engine, function, frame, options):
    found, expected = function(engine(frame), **options), function(frame, **options)
    for one, other in zip(each(found), each(expected), strict=True):
        assert not one.data.n_named
        assert numbers(one) == pytest.approx(numbers(other), abs=1e-12)
        for name in ("group", "n_units", "n_excluded", "n_ratings", "n_observers", "categories"):
            assert getattr(one, name) == getattr(other, name)
        assert all(control["passed"] for control in one.to_dict()["controls"])
    assert f"{each(expected)[0].estimate:.4f}" in str(found)


@pytest.mark.parametrize(
    ("function", "frame", "options", "message"),
    [
        (coincide.alpha, pl.concat([WORDS, WORDS[7]]), {"layout": "long", "exact": True}, r"(?s)more than once.*'u2'"),
        (coincide.alpha, pl.concat([WIDE, WIDE[7]]), {}, r"(?s)more than once.*'7'"),
        (coincide.ac1, LONG, {"layout": "long"}, "incomplete=True"),
        (coincide.icc, LONG, {"layout": "long", **ABSOLUTE}, "with gaps"),
        (coincide.icc, WIDE, ABSOLUTE, "with gaps"),
        (coincide.alpha, WORDS, {"layout": "long", "categories": "yes,no"}, "'maybe'"),
        (coincide.alpha, LONG, {"layout": "long", "cluster": "task"}, "cluster= cannot"),
    ],
)
def test_same_refusals(engine, function, frame, options, message):
    with pytest.raises(coincide.Refusal, match=message):
        function(engine(frame), **options)


def test_what_comes_back_does_not_grow_with_the_units(spark, monkeypatch):
    def rows_collected(n):
        sizes, bring = [], type(spark.range(1)).toArrow
        with monkeypatch.context() as patch:
            patch.setattr(type(spark.range(1)), "toArrow", lambda frame: sizes.append(found := bring(frame)) or found)
            frame = spark.range(3 * n).selectExpr(
                "id div 3 as unit", "id % 3 as observer", "pmod(hash(id), 3) as value"
            )
            assert coincide.alpha(frame, layout="long").n_units == n
        return sum(map(len, sizes))

    assert 0 < rows_collected(1000) == rows_collected(100_000) < 500


def test_many_observers_and_categories_take_several_words():
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {"unit": np.arange(900) // 3, "observer": np.arange(900) % 70, "value": rng.integers(0, 40, 900)}
    )
    for function in (coincide.fleiss, coincide.cohen):
        found, expected = (function(each, layout="long", incomplete=True) for each in (duckdb.from_arrow(frame), frame))
        assert numbers(found) == pytest.approx(numbers(expected), abs=1e-12)


def test_a_short_row_in_a_large_text_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "IN_MEMORY_TEXT", 0)
    monkeypatch.setattr(opening, "MOST_COLLECTED", 0)
    with pytest.raises(coincide.Refusal, match=f"Row {len(LONG) + 2:,} "):
        coincide.alpha(write(LONG.write_csv() + "1,2\n"), layout="long")
