"""Records from an earlier release. Each is a record of today's, with its figures and its release number rewritten."""

import json

import pytest
from record.plans import WHY, example, filled, resealed, sign_all, table

from coincide import Refusal, __version__, record
from coincide.record import Record, releases, superseded, verify_content
from coincide.record.figures import LISTED
from coincide.record.releases import LIMITS, MethodChange
from coincide.record.superseded import is_earlier
from coincide.record.table import StoredTable

WEIGHTED = MethodChange(
    release=__version__,
    what="The interval is narrower.",
    commands=("ac1",),
    applies=lambda result: result.options.weights == "linear",
    figures=LIMITS,
)
LASTING = MethodChange(
    release=__version__,
    what="Episodes are compared in another way.",
    commands=("ioa",),
    applies=lambda result: result.has("stop"),
    figures=("estimate", LISTED),
    stops=("unpaired",),
)
LOG = "behavior,observer,time,stop hit,Ann,1, hit,Bo,2, cry,Ann,5,9 cry,Bo,5,8"


@pytest.fixture(autouse=True)
def changes(monkeypatch):
    monkeypatch.setattr(superseded, "METHOD_CHANGES", [WEIGHTED, LASTING])


def weighted(weights="linear"):
    found = Record.freeze(filled("ac1", weights=weights))
    found.run(example("ac1-ratings.csv"))
    sign_all(found)
    return found


def logged():
    found = Record.freeze(filled("ioa", method="total-count"))
    found.run(table(LOG))
    return found


def aged(found, release="0.0.9", which=0, **figures):
    file = json.loads(found.to_bytes())
    for entry in file["entries"]:
        entry["software"]["coincide"] = release
    file["entries"][1]["result"][which] |= figures
    return resealed(file)


def test_a_changed_method_verifies_and_gives_both_figures():
    now = weighted().state.result[0].low
    found = verify_content(aged(weighted(), low=0.0123))
    assert (found.ok, found.n_results, found.n_superseded) == (True, 1, 1)
    assert "The interval is narrower." in str(found)
    assert f"lower limit: 0.0123 as recorded, {now:.4f} now" in str(found)


def test_an_earlier_release_with_the_same_figures_needs_no_word():
    content = aged(weighted())
    assert (verify_content(content).notes, "0.0.9" in record.status(Record.from_bytes(content))) == ([], False)


@pytest.mark.parametrize(
    ("weights", "release", "figures", "words"),
    [
        ("linear", "0.0.9", {"low": 0.1, "estimate": 0.9}, "has estimate 0.9"),
        ("linear", "0.0.9", {"se": 0.1}, "No change of method since Coincide 0.0.9"),
        ("quadratic", "0.0.9", {"low": 0.1}, "has low 0.1"),
        ("linear", __version__, {"low": 0.1}, "has low 0.1"),
        ("linear", "old", {"low": 0.1}, "has low 0.1"),
        ("linear", "99.0.0", {"low": 0.1}, "Install that release"),
    ],
)
def test_any_other_difference_fails(weights, release, figures, words):
    assert words in verify_content(aged(weighted(weights), release, **figures)).faults[0]


def test_an_edit_by_hand_to_a_changed_figure_still_fails():
    assert "a change was made" in verify_content(aged(weighted(), low=0.0123).replace("0.0123", "0.5")).faults[0]


def test_the_report_has_both_figures_and_says_what_was_signed():
    found = Record.from_bytes(aged(weighted(), low=0.0123))
    assert record.status(found).startswith("Signed for the recorded figures, not for those shown")
    text = record.render(found, "md").decode()
    assert "0.0123" in text
    assert f"{found.outcome().ci.low:.4f}" in text
    assert "recomputed by" in found.outcome().paragraph()


def test_todays_figures_can_be_signed_once_more():
    found = Record.from_bytes(aged(weighted(), low=0.0123))
    for gate in found.plan.gates:
        assert "Signed for the recorded" in record.status(found)
        found.sign(gate=gate, by="Director")
    assert "Signed for the recorded" not in record.status(Record.from_bytes(found.to_bytes()))
    with pytest.raises(Refusal, match="already signed off"):
        found.sign(by="Director")


def test_a_further_entry_is_todays_and_the_old_one_stays():
    found = Record.from_bytes(aged(weighted(), low=0.0123))
    found.correct(unit=4, observer="O2", value="C", **WHY)
    again = Record.from_bytes(found.to_bytes())
    assert again.trail[1][1].result[0].low == 0.0123
    assert "0.0.9" not in record.status(again)
    assert "so that only this change shows" in record.render(again, "md").decode()


def test_a_change_touches_only_the_behaviors_that_it_names():
    at = {figure.group[0]: i for i, figure in enumerate(logged().state.result)}
    assert verify_content(aged(logged(), which=at["cry"], estimate=12.0))
    assert not verify_content(aged(logged(), which=at["hit"], estimate=12.0))


def test_a_result_may_come_or_go_only_where_the_table_says_so():
    for behavior, allowed in (("cry", True), ("hit", False)):
        file = json.loads(aged(logged()))
        run = file["entries"][1]
        run["result"] = [figure for figure in run["result"] if figure["group"] != [behavior]]
        assert verify_content(resealed(file)).ok is allowed


@pytest.mark.parametrize("pseudonymize", [False, True])
def test_a_method_that_now_stops_leaves_the_record_usable(monkeypatch, write, tmp_path, pseudonymize):
    path, kind = write(aged(logged(), estimate=12.3), "review.json"), "other"

    def stop(*given, **more):
        raise Refusal("Ann's episodes do not overlap.", kind=kind)

    monkeypatch.setattr(StoredTable, "compute", stop)
    assert not record.verify(path)
    kind = "unpaired"
    assert "episodes do not overlap" in str(record.verify(path))
    assert "now gives none" in record.status(record.sign(path, by="Director"))
    for ending in ("html", "xlsx", "md"):
        record.report(path, tmp_path / f"report.{ending}", pseudonymize=pseudonymize)
    text = (tmp_path / "report.md").read_text("utf-8")
    assert ("12.3" in text, "Ann" in text) == (True, not pseudonymize)


def test_releases_are_ordered_by_number_and_the_table_names_none_to_come():
    assert is_earlier("0.9.0", "0.10.0")
    assert not [change for change in releases.METHOD_CHANGES if not is_earlier("0.1.0", change.release)]
    assert not [change for change in releases.METHOD_CHANGES if is_earlier(__version__, change.release)]
