"""Every kind of result, in every format."""

import io
import json
import pickle
from importlib.resources import files

import openpyxl
import pytest

import coincide
from coincide import report
from coincide.api import COMMANDS
from coincide.data.dataset import Upload
from coincide.report.document import Chart

EXAMPLES = files("coincide") / "examples"
LOG, STUDY = EXAMPLES / "ioa-log.csv", EXAMPLES / "study.csv"
RATINGS = {"site": list("aaabbb"), "A": list("xyxxxx"), "B": list("xyyxxx")}
SCORES = {"site": list("aaaabbbb"), "A": [1, 2, 4, 7] * 2, "B": [1, 3, 5, 6] * 2}
STATES = Upload(
    "states.csv", b"session,observer,behavior,time,stop\n1,A,play,0,4\n1,A,work,4,9\n1,B,play,0,5\n1,B,work,5,8"
)
QUIET = Upload("quiet.csv", b"session,observer,behavior,time\n1,A,hit,\n1,B,hit,\n1,A,cry,\n1,B,cry,")
BINS = {"bin": 10, "duration": 180}
KAPPA = {"method": "time-unit-kappa", "bin": 1, "window": 1, "duration": 10, "states": "all"}
BY_SITE = {"by": "site", "observers": ["A", "B"], "no_id": True}
KINDS = {
    **{
        name: (name, EXAMPLES / "ac1-ratings.csv", {})
        for name in ("ac1", "fleiss", "cohen", "brennan-prediger", "percent")
    },
    "alpha": ("alpha", EXAMPLES / "alpha.csv", {}),
    "icc": ("icc", EXAMPLES / "icc.csv", {"agreement": "absolute", "measure": "single"}),
    "ccc": ("ccc", [[1, 1], [2, 3], [4, 5], [7, 6]], {}),
    "groups, one undefined": ("fleiss", RATINGS, BY_SITE),
    "groups of scores": ("ccc", SCORES, BY_SITE),
    "sample size": (
        "sample-size",
        None,
        {"coefficient": "ac1", "expected": 0.8, "width": 0.3, "proportions": [0.5, 0.5]},
    ),
    "table of intervals": ("ioa", EXAMPLES / "ioa-intervals.csv", {"method": "scored-interval"}),
    "table of trials": ("ioa", EXAMPLES / "ioa-intervals.csv", {"method": "trial-by-trial"}),
    "one behavior": ("ioa", LOG, {"method": "total-count", "behavior": "aggression"}),
    "several behaviors": ("ioa", LOG, {"method": "time-window", "window": 2}),
    "several, one undefined": ("ioa", LOG, {"method": "scored-interval", "scoring": "momentary", **BINS}),
    "several, none recorded": ("ioa", QUIET, {"method": "time-window", "window": 2}),
    "several coefficients": ("ioa", LOG, {"method": "ac1", **BINS}),
    "a method each": ("ioa", LOG, {"method": {"aggression": "mean-count", "tantrum": "overlap"}, **BINS}),
    "states": ("ioa", STATES, KAPPA),
    "study": ("study", STUDY, {"method": ["mean-count", "tantrum=overlap"], "bin": 10, "checklist": True}),
    "study of states": ("study", STATES, KAPPA),
    "study, none recorded": ("study", QUIET, {"method": "total-count", "checklist": True, "minimum": 80}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_can_be_shown_and_saved(kind, tmp_path):
    command, source, options = KINDS[kind]
    outcome = COMMANDS[command].run(source, options)
    document = report.describe(outcome, report=True)
    json.dumps(outcome.to_dict(), allow_nan=False)
    assert repr(pickle.loads(pickle.dumps(outcome))) == repr(outcome)
    for ending in report.ENDINGS:
        outcome.save(tmp_path / f"report.{ending}")
    charts = [block for section in document.sections for block in section.blocks if isinstance(block, Chart)]
    assert (tmp_path / "report.html").read_text("utf-8").count("<svg") == len(charts)
    assert document.sections[0].title in (tmp_path / "report.md").read_text("utf-8")
    assert openpyxl.load_workbook(tmp_path / "report.xlsx")["Report"]["A1"].value == document.title


def rows_of(outcome, sheet):
    content = report.render(report.describe(outcome, report=True), "xlsx", outcome)
    header, *rows = openpyxl.load_workbook(io.BytesIO(content))[sheet].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_workbook_of_several_behaviors_holds_the_rows_behind_each_result():
    results = coincide.ioa(LOG, method="mean-count", **BINS)
    rows = rows_of(results, "Working")
    for result in results:
        own = [row["Agreement (%)"] for row in rows if row["Behavior"] == result.group]
        assert (len(own), sum(own) / 18) == (18, pytest.approx(result.estimate))


def test_the_workbook_of_a_study_holds_every_session():
    study = coincide.study(STUDY, method="scored-interval", bin=10)
    found = [row["Agreement (%)"] for row in rows_of(study, "Sessions")]
    assert found == pytest.approx(study.observations["estimate"].to_list())
