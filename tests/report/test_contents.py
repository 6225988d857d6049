"""What a document says, and in what order."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import coincide
from coincide import report
from coincide.report.document import Chart, Given, Measure, Paragraph, measure, shown
from coincide.results import Control

RNG = np.random.default_rng(5)
CODES = np.where(RNG.random((30, 3)) < 0.7, RNG.integers(1, 4, (30, 1)), RNG.integers(1, 4, (30, 3)))
SCORES = (RNG.normal(50, 10, (30, 1)) + RNG.normal(0, 3, (30, 3))).round(1)
GAPS = RNG.random((30, 3)) < 0.2
CODES_WITH_GAPS, SCORES_WITH_GAPS = np.where(GAPS, np.nan, CODES), np.where(GAPS, np.nan, SCORES)
FORMS = [{"agreement": a, "measure": m} for a in ("absolute", "consistency") for m in ("single", "average")]
FORMS += [{"model": "one-way", "measure": m} for m in ("single", "average")]
RELATIVES = [coincide.ac1, coincide.fleiss, coincide.cohen, coincide.brennan_prediger, coincide.percent]
CASES = [
    *((each, CODES[:, :2], {"weights": weights}) for each in RELATIVES for weights in (None, "linear")),
    *((each, CODES_WITH_GAPS, {"incomplete": True}) for each in RELATIVES),
    *((coincide.alpha, CODES_WITH_GAPS, {"level": level}) for level in ("nominal", "ordinal", "ratio")),
    (coincide.alpha, SCORES_WITH_GAPS, {"level": "interval"}),
    *((coincide.icc, SCORES, form) for form in FORMS),
    *((coincide.icc, SCORES_WITH_GAPS, form | {"incomplete": True}) for form in FORMS),
    (coincide.ccc, SCORES_WITH_GAPS[:, :2], {"incomplete": True}),
]


def titles(document):
    return [section.title for section in document.sections]


def blocks(document, kind):
    return [block for section in document.sections for block in section.blocks if isinstance(block, kind)]


def prose(subject):
    return " ".join(report.text(subject).split())


@pytest.mark.parametrize(("command", "data", "options"), CASES)
def test_the_arithmetic_written_out_gives_the_result(command, data, options):
    result = command(data, digits=10, **options)
    (formula,) = [each for each in blocks(report.describe(result), Paragraph) if each.tone == "formula"]
    found = []
    for equation in re.split(r"\n(?! )", formula.text):
        spelled = equation.translate(str.maketrans({"×": "*", "−": "-", ",": None, "²": "**2"}))
        steps = [step for step in spelled.split("\n  = ")[1:] if re.fullmatch(r"[-+*/()\d. ]+", step)]
        values = [eval(step) for step in steps]
        assert values == pytest.approx(values[-1:] * len(values), abs=1e-7)
        found += values[:-1]
    assert any(value == pytest.approx(result.estimate, abs=1e-7) for value in found)


@pytest.mark.parametrize(("command", "data", "options"), CASES)
def test_a_report_gives_the_result_its_limits_and_no_verdict(command, data, options):
    result = command(data, **options)
    document = report.describe(result, report=True)
    said = prose(document) + document.paragraph
    assert f"{result.coefficient} is {shown(result.estimate, 4)}" in said
    assert f"95% CI [{shown(result.ci.low, 4)}, {shown(result.ci.high, 4)}]" in document.paragraph
    assert f"N = {result.n_units} " in document.paragraph
    assert "not accuracy or validity" in said
    assert document.status == "Quick look"
    assert not re.search(r"\b(good|poor|fair|moderate|substantial|excellent|acceptable|strong|weak|nan)\b", said, re.I)
    assert {"estimate", "ratings"} <= {chart.name for chart in blocks(document, Chart)}


def test_the_terminal_opens_with_what_was_read_and_keeps_diagnostics_for_those_who_ask(worked):
    document = report.describe(worked["ac1"])
    assert titles(document)[:4] == ["What was read", "Result", "Working", "Controls"]
    assert "identifier column 'Unit' Units 8 Observers 4 (O1, O2, O3, O4)" in prose(document)
    assert not blocks(document, Chart)
    assert "Where the disagreement lies" not in titles(document)
    assert "Where the disagreement lies" in titles(report.describe(coincide.ac1(CODES, diagnostics=True)))


def test_ac1_shows_each_unit_and_both_chance_models(worked, table):
    document = report.describe(worked["ac1"])
    units = table(document, "Each unit")
    assert units.rows[1] == ["2", 3, 1, 0, 4, 0.5]
    assert units.footer == [["All", 11, 12, 9, 32, 0.6875]]
    assert table(document, "Comparison").rows[1] == ["Chance agreement", *map(pytest.approx, (339 / 1024, 346 / 1024))]
    what_if = table(document, "What if")
    assert [shown(cell, 4) for cell in what_if.rows[2][1:]] == ["0.5328", "0.6384", "0.5280", "-0.1511"]
    assert "Hypothetical: category totals 27, 4, 1. This was not observed" in prose(document)
    assert "0.6384" not in worked["ac1"].paragraph()


def test_alpha_shows_gaps_first_and_what_complete_cases_lose(worked, table):
    document = report.describe(worked["alpha"])
    assert titles(document)[:3] == ["What was read", "Missing ratings", "Result"]
    assert table(document, "Missing ratings").rows[3] == ["Observer 4", 8, 3, "3, 8, 11"]
    assert table(document, "Each unit").rows[10] == ["11", ".", ".", "B", ".", 1, "no"]
    assert table(document, "Coincidence").rows[1] == ["B", 3, 6, 2, 11]
    assert table(document, "Category mix").rows[2] == ["C", 8, 0.4, 3, 3 / 16]
    assert table(document, "Excluded").rows == [["11", "only one value, so not pairable"]]
    assert "1 unit was excluded (only one value, so not pairable)" in worked["alpha"].paragraph()


def test_icc_marks_the_declared_form_among_all_four(worked, table):
    document = report.describe(worked["icc"])
    forms = table(document, "Every form")
    assert [row[0] for row in forms.rows] == ["ICC(A,1)", "ICC(C,1)", "ICC(A,k)", "ICC(C,k)"]
    assert [row[3] for row in forms.rows] == ["declared", "", "", ""]
    assert [row[2] for row in table(document, "Two-way").rows] == [5, 2, 10]
    assert [row[3] for row in table(document, "Differences").rows] == ["lower", "higher", "higher"]
    assert "two-way model, raters fixed, absolute agreement, single score" in worked["icc"].paragraph()


def test_an_average_consistency_form_is_called_neither_one_score_nor_agreement():
    said = prose(coincide.icc(SCORES, agreement="consistency", measure="average")).partition("Working")[0]
    assert "the mean of 3 raters' scores" in said
    assert "one rater's score" not in said
    assert "absolute agreement" not in said


def test_a_failed_control_stands_beside_the_result():
    result = coincide.ac1(CODES)
    result.controls[0] = Control("Every row total equals r", False, "from 2 to 3")
    assert "A control failed" in prose(result).partition("Working")[0]
    assert "FAILED from 2 to 3" in prose(result)


def test_a_missing_or_unbounded_limit_is_said_in_words():
    result = coincide.ac1(CODES, ci="none")
    assert "(no interval)" in prose(result)
    assert "CI" not in result.paragraph()
    open_ended = replace(result, ci=replace(result.ci, high=0.9, method="classic"))
    assert "unbounded to 0.9000" in prose(open_ended)


def test_long_tables_keep_the_units_that_disagree_most(table):
    codes, scores = np.tile([[1, 1], [2, 2]], (200, 1)), np.arange(400.0)[:, None] + [0, 1]
    codes[333], scores[333] = (1, 2), (0, 90)
    for command, data, caption in ((coincide.ac1, codes, "Each unit"), (coincide.ccc, scores, "Scores and")):
        cut = table(report.describe(command(data)), caption)
        assert (len(cut.rows), cut.rows[-1][0]) == (20, "334")
        assert "Of 400 units" in cut.note
        whole = table(report.describe(command(data, full=True)), caption)
        assert (len(whole.rows), whole.note) == (400, "")


def test_output_stays_short_for_many_observers_and_many_values():
    rng, unit = np.random.default_rng(1), np.repeat(np.arange(6000), 2)
    value = unit + rng.normal(size=12_000)
    long = pl.DataFrame({"unit": unit, "observer": (unit + np.tile([0, 1], 6000)) % 2000, "value": value})
    for result in (
        coincide.alpha(long, layout="long", level="interval"),
        coincide.icc(long, layout="long", model="one-way", measure="single"),
    ):
        assert len(report.text(result).splitlines()) < 170
        assert len(report.render(report.describe(result, report=True), "html")) < 300_000


def test_units_that_were_only_counted_are_not_listed(write, formats):
    path = write("Ana \\ Ben,yes,no\nyes,400000000,30000000\nno,20000000,90000000\n")
    result = coincide.alpha(path, layout="table")
    assert not result.data.n_named
    for text in formats(result).values():
        assert "counted, not listed" in text


def test_groups_come_as_one_table_with_the_undefined_kept(table):
    codes = np.vstack([CODES, np.ones((5, 3))])
    results = coincide.alpha(codes, by=["home"] * 15 + ["school"] * 15 + ["clinic"] * 5)
    document = report.describe(results)
    found = {row[0]: row[2] for row in table(document, "Results").rows}
    assert found == {each.group: "undefined" if each.undefined else each.estimate for each in results}
    assert found["clinic"] == "undefined"
    assert titles(document).index("Missing ratings") < titles(document).index("Results")
    assert "school: working" in titles(report.describe(results, report=True))
    assert "is undefined" in str(next(each for each in results if each.undefined))
    assert "clinic (N = 5 units), undefined" in results.paragraph()


def test_thousands_of_groups_show_the_lowest_and_count_the_undefined(table):
    results = coincide.fleiss(np.random.default_rng(2).integers(0, 2, (8000, 2)), by=np.arange(8000) // 4)
    estimates, document = results.to_frame()["estimate"], report.describe(results)
    values = [row[2] for row in table(document, "Results").rows]
    assert len(values) == 20
    assert estimates.min() in values
    assert f"undefined in {estimates.null_count()}." in prose(document)


def test_a_sample_size_is_a_plan_with_no_status(table):
    plan = coincide.sample_size(coefficient="icc", agreement="consistency", measure="single", expected=0.8, width=0.3)
    document = report.describe(plan, report=True)
    prospects = table(document, "Smaller")
    assert [prospects.rows[place][0] for place in prospects.marked] == [plan.n_units]
    assert f"{plan.n_units} targets" in document.paragraph
    assert not document.status


@pytest.mark.parametrize(
    ("cell", "digits", "text"),
    [
        (0.28125, 4, "0.2813"),
        (0.99996, 4, "0.99996"),
        (0.99995, 4, "0.99995"),
        (-0.9996, 2, "-0.9996"),
        (99.996, 2, "99.996"),
        (0.53, 0, "0.5"),
        (1 - 1e-15, 4, "1.0000"),
        (-1e-16, 4, "0.0000"),
        (0.00002, 4, "2e-05"),
        (Measure(1.23456e-20), 4, "1.235e-20"),
        (Measure(0.00123456), 4, "0.001235"),
        (measure(3e-15, scale=60), 4, "0.0000"),
        (Given(12.5), 4, "12.5"),
        (1234567, 4, "1,234,567"),
        (None, 4, ""),
    ],
)
def test_rounding_hides_nothing(cell, digits, text):
    assert shown(cell, digits) == text


def test_tiny_scores_keep_their_digits():
    said = prose(coincide.icc(SCORES * 1e-9, agreement="absolute", measure="single", diagnostics=True))
    assert not re.search(r"\b0\.0000\b", said)


def test_an_undefined_group_keeps_its_gaps_and_its_data(table, formats):
    ratings = [["a", "b"], ["b", "b"], ["lone", None], [None, "a"]]
    results = coincide.alpha(ratings, by=["paired", "paired", "apart", "apart"])
    missing = table(report.describe(results, report=True), "Missing ratings")
    assert sorted(missing.rows) == [["apart", 2, 2, 2, 0.5], ["paired", 2, 4, 0, 0.0]]
    assert "\nlone\napart\n" in formats(results)["xlsx"]


def test_charts_and_paragraphs_name_their_group_and_count_their_clusters():
    ratings, clients = [["a", "b"], ["b", "b"], ["a", "a"], ["b", "a"]], ["C1", "C1", "C2", "C2"]
    results = coincide.alpha(ratings, by=clients)
    assert [chart["title"][:3] for chart in results.plot("ratings").to_dict()["vconcat"]] == ["C1:", "C2:"]
    assert results[1].paragraph().startswith("This result is for C2 alone.")
    assert "in 2 clusters" in coincide.alpha(ratings, cluster=clients).paragraph()
