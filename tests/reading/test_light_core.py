"""A small file reaches its report without the libraries that are slow to load."""

import subprocess
import sys

import openpyxl
import pytest

ROWS = [["Clip", "Ana", "Bo"], *([i + 1, i * 7 % 4, i * 7 % 4 if i % 5 else 1] for i in range(20))]
SCRIPT = """
import sys, coincide
for ending in ("html", "xlsx", "md"):
    coincide.ac1(sys.argv[1], report="a." + ending)
    coincide.alpha(sys.argv[1], level="ordinal", report="b." + ending)
    coincide.icc(sys.argv[1], agreement="absolute", measure="single", report="c." + ending)
print(sorted({"polars", "pandas", "scipy.sparse"} & set(sys.modules)))
"""


@pytest.mark.parametrize("name", ["ratings.csv", "ratings.xlsx"])
def test_no_heavy_library_is_loaded(tmp_path, name):
    (tmp_path / "ratings.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in ROWS))
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "ratings.xlsx")
    run = subprocess.run([sys.executable, "-c", SCRIPT, name], cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("[]", "")
