"""The workbook's formulas, recalculated by LibreOffice, against Coincide's own figures."""

import io
import os
import shutil
import subprocess

import numpy as np
import openpyxl
import polars as pl
import pytest

import coincide
from coincide import report

RNG = np.random.default_rng(3)
CODES = RNG.integers(0, 4, (12, 3)).astype(float)
GAPS = np.where(RNG.random((12, 3)) < 0.3, np.nan, CODES)
SCORES = RNG.normal(50, 10, (8, 1)) + RNG.normal(0, 3, (8, 3))
COUNTS = pl.DataFrame({"unit": list("pqrs"), "A": [3, 1, 0, 2], "B": [0, 2, 1, 0], "C": [0, 0, 2, 1]})
PATTERNS = ["*", "a", "A", ">1", "=1+1", "a?", "<r>x</r>"]
ROTATING = np.array([np.insert(row, place % 4, np.nan) for place, row in enumerate(SCORES)])
ABSOLUTE = {"agreement": "absolute", "measure": "single"}
CASES = {
    "gaps": (coincide.ac1, GAPS, {"incomplete": True}),
    "weights": (coincide.ac1, CODES, {"weights": "quadratic", "compare": "fleiss"}),
    "counts": (coincide.ac1, COUNTS, {"layout": "counts"}),
    "patterns": (coincide.ac1, RNG.choice(PATTERNS, (12, 3)), {"categories": PATTERNS}),
    "alpha-counts": (coincide.alpha, COUNTS, {"layout": "counts"}),
    "ordinal": (coincide.alpha, GAPS, {"level": "ordinal"}),
    "interval": (coincide.alpha, GAPS / 3, {"level": "interval"}),
    "average": (coincide.icc, SCORES, {"agreement": "consistency", "measure": "average"}),
    "one-way": (coincide.icc, ROTATING, {"model": "one-way", "measure": "single"}),
}
EDITED = {
    "edited-ac1": (coincide.ac1, CODES, {}),
    "edited-alpha": (coincide.alpha, CODES, {"level": "ordinal"}),
    "edited-icc": (coincide.icc, SCORES, ABSOLUTE),
}


def content(outcome):
    return io.BytesIO(report.render(report.describe(outcome, report=True), "xlsx", outcome))


def figures(book):
    return {row[0]: row[1] for row in book["Working"].values}


def edited(data):
    changed = data.copy()
    changed[0, 0] = 3 if data[0, 0] != 3 else 0
    return changed


@pytest.fixture(scope="module")
def results(worked):
    return worked | {name: command(data, **options) for name, (command, data, options) in (CASES | EDITED).items()}


@pytest.fixture(scope="module")
def recalculated(results, tmp_path_factory):
    """Every workbook after LibreOffice has worked it out. Saving through openpyxl drops the stored values."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("COINCIDE_REQUIRE_ALL") else pytest.skip)("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    for name, result in results.items():
        book = openpyxl.load_workbook(content(result))
        if name in EDITED:
            book["Data"]["B2"] = edited(EDITED[name][1])[0, 0]
        for cell in (cell for sheet in book for row in sheet for cell in row if cell.value == "=1+1"):
            assert cell.data_type == "s"
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=300)
    return {name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True) for name in results}


@pytest.mark.parametrize("name", ["ac1", "alpha", "icc", *CASES])
def test_every_formula_gives_the_stored_figure(results, recalculated, name):
    written = content(results[name])
    formulas, stored = openpyxl.load_workbook(written), openpyxl.load_workbook(written, data_only=True)
    cells = [
        (sheet.title, cell.coordinate) for sheet in formulas for row in sheet for cell in row if cell.data_type == "f"
    ]
    assert len(cells) > 15
    for sheet, at in cells:
        found, expected = (book[sheet][at].value for book in (recalculated[name], stored))
        close = pytest.approx(expected, rel=1e-9, abs=1e-9) if isinstance(expected, float) else expected
        assert found == close, (sheet, at)
    assert pytest.approx(results[name].estimate) in figures(recalculated[name]).values()
    assert "FAILED" not in figures(recalculated[name]).values()


@pytest.mark.parametrize("name", EDITED)
def test_the_coefficient_follows_a_changed_rating(results, recalculated, name):
    command, data, options = EDITED[name]
    expected = command(edited(data), **options)
    assert expected.estimate != pytest.approx(results[name].estimate)
    label = expected.coefficient + ", declared" * (name == "edited-icc")
    assert figures(recalculated[name])[label] == pytest.approx(expected.estimate)


def test_other_coefficients_give_values_and_data_that_read_back(tmp_path):
    result = coincide.cohen(GAPS, incomplete=True, report=tmp_path / "kappa.xlsx")
    book = openpyxl.load_workbook(tmp_path / "kappa.xlsx")
    assert book.sheetnames == ["Report", "Data", "Units"]
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert coincide.cohen(tmp_path / "kappa.xlsx", sheet="Data", incomplete=True).estimate == result.estimate


def test_rotating_raters_keep_their_names_where_the_model_needs_them(tmp_path):
    result = coincide.icc(ROTATING, incomplete=True, report=tmp_path / "reml.xlsx", **ABSOLUTE)
    again = coincide.icc(tmp_path / "reml.xlsx", sheet="Data", incomplete=True, observers="1,2,3,4", **ABSOLUTE)
    assert again.estimate == pytest.approx(result.estimate)


def test_groups_give_a_row_per_rating(tmp_path):
    results = coincide.ac1(CODES, by=["a", "b"] * 6, report=tmp_path / "groups.xlsx")
    again = coincide.ac1(tmp_path / "groups.xlsx", sheet="Data", layout="long", by=results.column)
    assert [each.estimate for each in again] == pytest.approx([each.estimate for each in results])


def test_data_past_the_limit_are_left_out_and_the_workbook_says_so():
    book = openpyxl.load_workbook(content(coincide.ac1(np.tile(CODES, (6000, 1)))))
    assert book.sheetnames == ["Report"]
    assert "up to 200,000 ratings" in book["Report"]["A3"].value
