"""What the terminal and the reports say, and what their charts hold."""

from importlib.resources import files

import pytest
from sessions.by_hand import LOG_METHODS, upload

import coincide
from coincide import report
from coincide.report.document import Chart

EXAMPLES = files("coincide") / "examples"


def charts(result):
    sections = report.describe(result, report=True).sections
    return [block for section in sections for block in section.blocks if isinstance(block, Chart)]


def words(result):
    return " ".join(str(result).split())


def test_an_occurrence_method_is_shown_with_the_other_two():
    result = coincide.ioa(EXAMPLES / "ioa-intervals.csv", method="scored-interval")
    for text in ("is 62.5%", "interval-by-interval 27 30 90.0", "22 25 88.0", "differed in 3 of 30", "100 × 5 / 8"):
        assert text in words(result)
    assert "were 90.0%, 62.5% and 88.0%" in result.paragraph()
    assert report.chart_svg(charts(result)[0]).startswith("<svg")


def test_the_time_line_marks_the_unmatched_events():
    result = coincide.ioa(EXAMPLES / "ioa-log.csv", method="time-window", window=2, behavior="aggression")
    [chart] = charts(result)
    marks = chart.spec()["data"]["values"]
    assert [mark["start"] for mark in marks if mark["lane"].strip() == "Differed"] == [101, 112, 148]
    assert len(marks) == 6 + 5 + 3
    assert "1:00" in report.chart_svg(chart)


@pytest.mark.parametrize("method", [*LOG_METHODS, "ac1", "cohen", "alpha"])
def test_every_method_names_each_behavior_and_states_its_rule(method):
    results = coincide.ioa(EXAMPLES / "ioa-log.csv", method=method, bin=10, window=10, duration=180)
    text = report.render(report.describe(results, report=True), "md").decode()
    assert all(name in text for name in ("aggression", "tantrum"))
    assert results[0].conventions[0] in words(results)
    assert all(chart.spec()["data"]["values"] for chart in charts(results))


def test_the_example_study_gives_its_report(tmp_path):
    path = tmp_path / "study.html"
    study = coincide.study(EXAMPLES / "study.csv", method="scored-interval", bin=10, checklist=True, report=path)
    assert path.read_text("utf-8").count("<svg") == 5
    assert "Worth a review: agreement in T02's 10 checks" in words(study)
    assert "a second observer scored 33% of baseline 1 sessions; mean agreement was 79.4% (range," in study.paragraph()
    lines = next(layer for layer in charts(study)[0].spec()["layer"] if layer["mark"]["type"] == "rule")
    assert [line["place"] for line in lines["data"]["values"]] == [6.5, 15.5, 21.5]


def test_phases_with_no_result_are_never_dropped():
    log = upload("phase,session,observer,time A,1,T1,5 B,2,T1, B,2,T2,")
    study = coincide.study(log, method="time-window", window=1, checklist=True)
    assert "No A sessions had a second observer" in study.paragraph()
    assert "100% of B sessions; agreement was undefined" in study.paragraph()
    for text in ("A 0 of 1 (0%) n/a", "not met", "neither observer recorded an event"):
        assert text in words(study)
