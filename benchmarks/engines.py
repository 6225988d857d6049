"""Nominal alpha on shuffled long ratings in Parquet: from the file in bounded memory, in DuckDB and in Spark.

python benchmarks/engines.py [MILLIONS OF RATINGS]
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from timing import seconds, table

import coincide


def write(path, rows):
    """Five of 2,000 observers rate each unit, with text labels."""
    import pyarrow.parquet

    rng = np.random.default_rng(0)
    order, truth = rng.permutation(np.arange(rows, dtype=np.uint32)), rng.integers(0, 5, rows // 5, np.int8)
    labels, names = pl.Series(["cat", "dog", "bird", "fish", "frog"]), pl.Series([f"w{i}" for i in range(2000)])

    def block(part):
        unit = part.astype(np.int64) // 5
        value = np.where(rng.random(len(part)) < 0.7, truth[unit], rng.integers(0, 5, len(part)))
        observer = names.gather((unit + part % 5 * 400) % 2000)
        return pl.DataFrame({"unit": unit, "observer": observer, "value": labels.gather(value)}).to_arrow()

    with pyarrow.parquet.ParquetWriter(path, block(order[:1]).schema) as writer:
        for part in np.array_split(order, 20):
            writer.write_table(block(part))


def in_duckdb(path):
    import duckdb

    return duckdb.connect(config={"memory_limit": "2GB", "temp_directory": f"{path}.tmp"}).read_parquet(path)


def in_spark(path):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.driver.memory": "6g", "spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    return SparkSession.builder.master("local[2]").config(map=settings).getOrCreate().read.parquet(path)


def measure(name, open_source, path):
    source, start = open_source(path), time.perf_counter()
    estimate = coincide.alpha(source, layout="long").estimate
    peak = "" if open_source is in_spark else f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB"
    return [name, seconds(time.perf_counter() - start), peak, f"{estimate:.12f}"]


if __name__ == "__main__":
    sources = {
        "The file": str,
        "A DuckDB relation, limited to 2 GB": in_duckdb,
        "A Spark frame, two local cores": in_spark,
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        path = str(Path(folder) / "big.parquet")
        pool.submit(write, path, 10**6 * int(sys.argv[1] if sys.argv[1:] else 100)).result()
        table(["Source", "Time", "Peak memory", "Alpha"], pool.map(measure, sources, sources.values(), [path] * 3))
