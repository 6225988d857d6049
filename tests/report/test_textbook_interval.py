"""The textbook interval stands beside the default one, wherever that is shown."""

import io
import pickle

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import coincide
from coincide import report
from coincide.report import wording

RNG = np.random.default_rng(5)
GRADES = np.clip(RNG.integers(1, 5, (24, 1)) + RNG.integers(-1, 2, (24, 3)) * (RNG.random((24, 3)) < 0.4), 1, 4)
SCORES = RNG.normal(size=(24, 1)) + RNG.normal(size=(24, 2)) / 2 + [0, 0.5]
GAPS = np.where(np.arange(24)[:, None] >= [99, 6, 4], np.nan, GRADES)
ABSOLUTE = {"agreement": "absolute", "measure": "single", "raters": "random"}
QUESTIONS = [
    (coincide.ac1, GRADES, {}),
    (coincide.cohen, GAPS, {"weights": "linear", "incomplete": True}),
    (coincide.alpha, GRADES, {"level": "ordinal"}),
    (coincide.icc, SCORES, ABSOLUTE),
    (coincide.icc, GAPS, ABSOLUTE | {"incomplete": True}),
    (coincide.ccc, SCORES, {}),
]


@pytest.mark.parametrize(("command", "data", "options"), QUESTIONS)
def test_it_is_the_classic_interval(command, data, options):
    result, classic = command(data, **options), command(data, **options, ci="classic")
    stored = pickle.loads(pickle.dumps(result)).to_dict()["textbook_ci"]
    assert (stored["low"], stored["high"]) == pytest.approx((classic.ci.low, classic.ci.high), abs=1e-12)
    assert result.ci.low != classic.ci.low
    assert classic.textbook_ci is None


@pytest.mark.parametrize(("command", "data", "options"), QUESTIONS)
def test_groups_have_it_in_their_frame_table_and_paragraph(command, data, options):
    results = command(data, **options, by=np.arange(24) % 2)
    for result, row in zip(results, results.to_frame().iter_rows(named=True), strict=True):
        textbook = result.textbook_ci
        assert (row["textbook_low"], row["textbook_high"]) == pytest.approx((textbook.low, textbook.high))
        assert wording.span(textbook, 4) in report.text(results, 200)
        assert wording.bracketed(textbook, 4) in results.paragraph()


def test_every_format_gives_it_with_the_program_that_prints_it():
    result = coincide.ac1(GRADES)
    document, span = report.describe(result, report=True), wording.span(result.textbook_ci, 4)
    book = CalamineWorkbook.from_filelike(io.BytesIO(report.render(document, "xlsx", result)))
    cells = str(book.get_sheet_by_index(0).to_python())
    for text in (report.text(result, 300), report.fragment(document), report.render(document, "md").decode(), cells):
        assert span in text
        assert "irrCAC" in text
    assert "pseudo-unit" not in report.text(result).split("Working")[0]


def test_the_paragraph_counts_the_units_that_had_two_ratings():
    result = coincide.ac1(GAPS, incomplete=True)
    assert (result.n_units, result.n_pairable) == (24, 6)
    assert "N = 24 units, 6 of them with two ratings or more" in result.paragraph()
    for ci in (result.ci, result.textbook_ci):
        assert wording.bracketed(ci, 4) in result.paragraph()


def test_an_interval_that_is_the_textbook_one_is_given_once():
    result = coincide.icc(SCORES, agreement="consistency", measure="single")
    assert "The textbook interval is the same" in report.text(result, 300)
    assert "textbook CI" not in result.paragraph()
