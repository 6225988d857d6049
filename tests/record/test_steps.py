import hashlib
from itertools import product

import numpy as np
import polars as pl
import pytest
from record.plans import WHY, example, filled, sign_all, table, worked

import coincide
from coincide import Refusal, record
from coincide.api import COMMANDS
from coincide.record import Record
from coincide.record.figures import difference, figures_of

ICC = {"agreement": "absolute", "measure": "single"}
WIDE = "unit,site,client,P,Q 1,x,c1,1,1 2,x,c1,2,3 3,x,c2,3,3 4,x,c2,2,2 1,y,c3,1,2 2,y,c3,3,3 3,y,c4,1,1 4,y,c4,2,2"
LONG = "clip,who,code,note 1,P,1,a 1,Q,1, 2,P,2, 2,Q,3, 3,Q,3, 3,P,3, 4,P,1, 4,Q,2, 5,P,2, 5,Q,., 6,P,1,"
AS_LONG = {"layout": "long", "unit": "clip", "observer": "who", "value": "code"}
SHAPES = {
    "groups": (WIDE, {"by": "site", "cluster": "client"}),
    "turned": ("observer,u1,u2,u3,u4 P,1,2,3,1 Q,1,3,3,2", {"layout": "observers"}),
    "no names": ("P,Q 1,1 2,3 3,3 1,2", {"no_id": True}),
    "long": (LONG.partition(" 5,P")[0], AS_LONG),
    "counts": ("unit,3,1,2 a,2,0,0 b,0,1,1 c,0,2,0 d,1,0,1", {"layout": "counts"}),
    "table": (",1,2,3,Total 2,1,5,1,7 1,4,1,0,5 3,0,2,6,8", {"layout": "table"}),
    "messy": ("Title;; unit;P;Q a;1,0;1 b;2;3 c;3;3 d;1;2 Total;7;9", {"ci": "bootstrap", "resamples": 100}),
}


def started(plan, data):
    found = Record.freeze(plan)
    return found, found.run(data)


COEFFICIENTS = [each for each in record.PLANNED if each not in ("ioa", "study")]
NEED_OBSERVERS = [(command, "counts") for command in ("cohen", "icc", "ccc")]


@pytest.mark.parametrize(
    ("command", "shape"), [each for each in product(COEFFICIENTS, SHAPES) if each not in NEED_OBSERVERS]
)
def test_a_record_gives_what_the_command_gives_and_gives_it_again(command, shape):
    text, options = SHAPES[shape]
    options = options | (ICC if command == "icc" else {})
    plan = filled(command, "123", r=2, **options)
    planned = {"categories": "1,2,3" if plan["definitions"] else None, "missing": plan["design"].get("missing_symbol")}
    direct = COMMANDS[command].run(table(text), options | {k: v for k, v in planned.items() if v})
    found, outcome = started(plan, table(text))
    assert outcome.to_dict() == direct.to_dict()
    assert difference(figures_of(direct), figures_of(Record.from_bytes(found.to_bytes()).outcome())) is None


def test_only_the_columns_used_are_stored_with_their_rows_and_the_files_hash():
    data = table("Study unit,client,P,Q,notes u1,Zed,a,A,late u2,Yan,B,B,ill u3,Xi,C,A,")
    found, _ = started(filled("cohen", r=2, observers=["P", "Q"]), data)
    assert found.state.data.rows == [["u1", "A", "A"], ["u2", "B", "B"], ["u3", "C", "A"]]
    assert found.state.data.source_rows == [3, 4, 5]
    assert b"Zed" not in found.to_bytes()
    assert found.state.run.files[0].sha256 == hashlib.sha256(data.content).hexdigest()


def test_arrays_and_frames_keep_every_digit():
    scores = np.random.default_rng(1).normal(1e9, 1, (12, 3))
    scores[2, 1] = np.nan
    for source in (scores, pl.DataFrame(scores, ["Rater 1", "Rater 2", "Rater 3"])):
        found, _ = started(filled("icc", r=3, incomplete=True, **ICC), source)
        stored = np.array([row[1:] for row in found.state.data.rows], float)
        np.testing.assert_array_equal(stored, scores)


def test_a_matrix_file_is_stored_in_the_record(write):
    matrix = write(",C,B,A\nC,1,0.5,0\nB,0.5,1,0.2\nA,0,0.2,1\n", "weights.csv")
    direct = coincide.ac1(example("ac1-ratings.csv"), categories="A,B,C", weights=matrix)
    plan = write(record.template("ac1", filled("ac1", weights="weights.csv")), "plan.toml")
    record.freeze(plan, path := plan.with_name("review.json"))
    matrix.unlink()
    assert record.run(path, example("ac1-ratings.csv")).estimate == pytest.approx(direct.estimate, abs=1e-12)
    assert record.verify(path)


@pytest.mark.parametrize(
    ("plan", "data", "words"),
    [
        (filled("ac1", "AB"), example("ac1-ratings.csv"), "amend the plan"),
        (filled("ac1", r=3), example("ac1-ratings.csv"), "unit '1' has 4 ratings"),
        (filled("ac1", r=5, layout="counts"), example("ac1-counts.csv"), "ratings_per_unit = 5"),
        (filled("icc", r=2, **ICC), example("icc.csv"), "number_of_raters = 2"),
        (filled("icc", r=3, design={"rater_names": "X, Y and Z"}, **ICC), example("icc.csv"), "plan's raters"),
        (filled("icc", r=3, design={"rater_names": "Rater 1; Rater 2"}, **ICC), example("icc.csv"), "plan's raters"),
        (filled("alpha", design={"missing_symbol": "?"}), table("unit,P,Q 1,A,NA 2,B,B 3,A,B 4,?,A"), "hold 'NA'"),
    ],
)
def test_data_are_held_to_the_plan(plan, data, words):
    found = Record.freeze(plan)
    with pytest.raises(Refusal, match=words):
        found.run(data)
    assert len(found.trail) == 1


def test_a_commands_remedy_becomes_an_amendment_in_the_plans_words():
    with pytest.raises(Refusal, match=r"amend the plan.\n  - .*\(incomplete = true\)") as caught:
        Record.freeze(filled("icc", r=2, **ICC)).run(table("unit,P,Q 1,1,2 2,3,. 3,5,5 4,8,7 5,2,2"))
    assert dict(caught.value.remedies[0]) == {"incomplete": True}


def test_other_data_need_a_reason_and_the_earlier_run_stays():
    found, _ = started(filled("ac1"), example("ac1-ratings.csv"))
    other = table("unit,O1,O2,O3,O4 1,A,A,A,A 2,B,B,B,C 3,C,C,C,C")
    first = found.state.result
    corrected = found.correct(unit=4, observer="O2", value="C", **WHY)
    assert found.run(example("ac1-ratings.csv")).estimate == corrected.estimate
    with pytest.raises(Refusal, match="with its 1 correction"):
        found.run(other)
    found.run(other, reason="Wrong extract")
    assert [state.result for _, state in Record.from_bytes(found.to_bytes()).trail][1] == first
    assert (len(found.trail), found.state.result[0].n_units) == (4, 3)


@pytest.mark.parametrize(
    ("text", "options", "change", "old", "new"),
    [
        (
            WIDE,
            SHAPES["groups"][1],
            {"unit": 2, "observer": "q", "value": 1.0, "where": {"Site": "Y"}},
            "c3,3,3",
            "c3,3,1",
        ),
        (*SHAPES["turned"], {"unit": "U2", "observer": "P", "value": "."}, "P,1,2", "P,1,."),
        (LONG, AS_LONG, {"unit": 5, "observer": "Q", "value": 2}, "5,Q,.", "5,Q,2"),
        (LONG, AS_LONG, {"unit": 6, "observer": "Q", "value": 3}, "6,P,1,", "6,P,1, 6,Q,3,"),
        (*SHAPES["counts"], {"unit": "b", "was": 2, "value": 3}, "b,0,1,1", "b,1,1,0"),
    ],
)
def test_a_correction_gives_the_result_of_the_corrected_file(text, options, change, old, new):
    found, before = started(filled("alpha", "123", **options), table(text))
    found.correct(**change, **WHY)
    expected = coincide.alpha(table(text.replace(old, new)), categories="1,2,3", **options)
    again = Record.from_bytes(found.to_bytes())
    assert difference(again.state.result, figures_of(expected)) is None
    assert again.trail[1][1].result == figures_of(before) != again.state.result


@pytest.mark.parametrize(
    ("shape", "change", "words"),
    [
        ("groups", {}, r"'1 \(site x, client c1\)', '1 \(site y, client c3\)'"),
        ("table", {}, "does not list its units"),
        ("counts", {"unit": "a"}, "with was="),
        ("counts", {"unit": "a", "observer": None, "was": 1}, "has no rating in '1'"),
        ("long", {"unit": 99}, "No unit is called '99'"),
        ("long", {"observer": "R"}, "No observer is called 'R'"),
        ("long", {"value": "NA"}, "No category is called 'NA'"),
        ("long", {"value": 1}, "already '1'"),
        ("long", {"was": 3}, "is '1', not '3'"),
        ("long", {"value": None}, "was not made"),
        ("long", {"reason": " ", "by": ""}, "reason= and by="),
    ],
)
def test_a_correction_that_is_unclear_or_breaks_the_plan_is_refused(shape, change, words):
    text, options = SHAPES[shape]
    found, _ = started(filled("ac1", "123", r=2, **options), table(text))
    before = found.to_bytes()
    with pytest.raises(Refusal, match=words):
        found.correct(**{"unit": 1, "observer": "P", "value": 2} | WHY | change)
    assert found.to_bytes() == before


def test_an_amendment_keeps_corrections_or_asks_for_the_data_again():
    found, why = worked(), {"reason": "Asked for in review", "by": "Coordinator"}
    estimate = found.correct(unit=4, observer="O2", value="C", **WHY).estimate
    plan = found.plan.to_dict()
    with pytest.raises(Refusal, match="nothing to amend"):
        found.amend(plan, **why)
    assert found.amend(plan | {"analysis": {"command": "ac1", "observers": ["O1", "O2"]}}, **why) is None
    with pytest.raises(Refusal, match="no result under its present plan"):
        found.sign(by="Director")
    outcome = found.amend(plan | {"analysis": {"command": "ac1", "ci": "classic"}}, **why)
    assert (outcome.estimate, outcome.ci.method) == (estimate, "classic")
    assert record.verify_content(found.to_bytes()).n_results == 3


def test_reordering_the_categories_is_an_amendment():
    found, before = started(filled("ac1", weights="linear"), example("ac1-ratings.csv"))
    assert found.amend(filled("ac1", "BAC", weights="linear"), reason="Order", by="Me").estimate != before.estimate


def test_gates_close_one_by_one_and_a_change_reopens_them():
    found = worked()
    for wrong, words in [
        ({"gate": "legal"}, "no review called"),
        ({"not_applicable": True, "note": "No time"}, "verifier's signature"),
        ({"gate": "statistical", "not_applicable": True}, "note="),
    ]:
        with pytest.raises(Refusal, match=words):
            found.sign(by="Director", **wrong)
    found.sign(gate="Clinical measurement", by="Director", not_applicable=True, note="Training data")
    assert found.state.open_gates == ["verifier", "statistical"]
    sign_all(found)
    assert record.status(found) == "Signed. Planned in advance."
    with pytest.raises(Refusal, match="already signed off"):
        found.sign(by="Another")
    found.correct(unit=4, observer="O2", value="C", **WHY)
    assert found.state.open_gates == found.plan.gates


@pytest.mark.parametrize(
    ("command", "file", "options"),
    [
        ("ioa", "ioa-intervals.csv", {"method": "scored-interval"}),
        ("ioa", "ioa-log.csv", {"method": "mean-count", "bin": 10, "duration": "5:00"}),
        ("study", "study.csv", {"method": "time-window", "window": 2, "checklist": True}),
    ],
)
def test_ioa_and_studies_are_recorded_and_reported(command, file, options):
    found, outcome = started(filled(command, **options), example(file))
    assert outcome.to_dict() == COMMANDS[command].run(example(file), options).to_dict()
    again = Record.from_bytes(found.to_bytes())
    assert "T01" in record.render(again, "md").decode()
    assert "T01" not in record.render(again, "md", pseudonymize=True).decode()


def test_an_interval_can_be_corrected_and_an_event_cannot():
    found, before = started(filled("ioa", method="interval-by-interval"), table("interval,P,Q 1,1,1 2,0,1 3,0,0 4,1,0"))
    assert (before.estimate, found.correct(unit=2, observer="P", value=1, **WHY).estimate) == (50, 75)
    assert record.verify_content(found.to_bytes())
    found, _ = started(filled("ioa", method="total-count"), example("ioa-log.csv"))
    with pytest.raises(Refusal, match="timed events"):
        found.correct(unit=2, observer="T01", value=1, **WHY)
