"""The planned number of units, and units' names in full."""

import subprocess
import sys
from pathlib import Path

import pytest
from record.plans import WHY, example, filled, table, worked

from coincide import Refusal, record
from coincide.record import PlanRefusal, Record

HALF = "Unit,O1,O2,O3,O4 1,A,A,A,A 2,A,A,A,B 3,B,B,B,B 4,C,C,C,C"
LOST = dict.fromkeys(range(5, 9), "The video was lost")
NESTED = "unit,client,P,Q 1,C1,A,A 2,C1,A,B 3,C1,B,B 1,C2,B,B 2,C2,C,C 3,C2,A,A"
AMEND = {"reason": "Asked for", "by": "Coordinator"}


def markdown(found, **how):
    return record.render(found, "md", **how).decode().replace("\\", "")


def half_plan():
    return filled("ac1", n=8)


def test_deleted_units_are_refused_at_the_first_run_and_at_any_later_one():
    found = Record.freeze(half_plan())
    with pytest.raises(Refusal, match="has 8 units, but the data have 4"):
        found.run(table(HALF))
    found.run(example("ac1-ratings.csv"))
    with pytest.raises(Refusal, match="has 8 units, but the data have 4"):
        found.run(table(HALF), reason="Cleaned")


def test_absent_units_are_named_with_their_reasons_in_every_output():
    found = Record.freeze(half_plan())
    printed = str(found.run(table(HALF), absent=LOST))
    found = Record.from_bytes(found.to_bytes())
    assert "Of 8 planned units, 4 were excluded." in record.status(found)
    for text in (" ".join(printed.split()), markdown(found), found.outcome().paragraph()):
        assert ("The video was lost" in text, "No unit was excluded" in text) == (True, False)
    assert "video was lost" not in markdown(found, pseudonymize=True)
    found.run(table(HALF))
    found.correct(unit=2, observer="O4", value="A", **WHY)
    assert (len(found.trail), len(found.state.absent)) == (3, 4)


@pytest.mark.parametrize(
    ("absent", "words"),
    [
        ({5: "Lost"}, "data have 4, with 1 more named"),
        (LOST | {9: "Lost"}, "Use the planned data"),
        (LOST | {8: " "}, "each unit once, with its reason"),
        (dict.fromkeys(["u5", "U5", 6, 7], "Lost"), "each unit once"),
        (dict.fromkeys([4, 5, 6, 7], "Lost"), "names '4', which the data have"),
    ],
)
def test_absent_units_must_make_up_the_shortfall_exactly(absent, words):
    with pytest.raises(Refusal, match=words):
        Record.freeze(half_plan()).run(table(HALF), absent=absent)


def test_the_command_line_asks_for_absent_units_by_flag_and_for_options_by_plan_field(write):
    def run(plan, data, *more):
        path = write(Record.freeze(plan).to_bytes(), "review.json")
        arguments = ["record", "run", path, write(table(data).content), *more]
        return subprocess.run([sys.executable, "-m", "coincide", *arguments], capture_output=True, text=True)

    assert "name it in --absent" in run(filled("ac1", n=5), HALF).stderr
    assert "Lost = gone, for good" in run(filled("ac1", n=5), HALF, "--absent", "5=Lost = gone, for good").stdout
    gap = run(filled("icc", r=2, agreement="absolute", measure="single"), "unit,P,Q 1,1,2 2,3,. 3,5,5 4,8,7 5,2,2")
    assert (gap.returncode, "(incomplete = true)" in gap.stderr, " --" in gap.stderr) == (2, True, False)


def test_more_units_than_planned_are_refused():
    with pytest.raises(Refusal, match="has 6 units, but the data have 8"):
        Record.freeze(filled("ac1", n=6)).run(example("ac1-ratings.csv"))


@pytest.mark.parametrize(
    ("command", "text", "options", "n", "excluded"),
    [
        ("alpha", "unit,P,Q 1,A,A 2,B,. 3,B,B 4,A,B 5,.,.", {}, 5, 2),
        ("ac1", "unit,P,Q 1,A,A 2,B,. 3,B,B 4,A,B 5,.,.", {"incomplete": True}, 5, 1),
        ("ccc", "unit,P,Q 1,1,1 2,2,. 3,3,4 4,5,5 5,7,6", {"incomplete": True}, 5, 1),
        ("cohen", ",A,B A,4,1 B,2,5", {"layout": "table"}, 12, 0),
        ("fleiss", "unit,A,B a,2,0 b,1,1 c,0,2", {"layout": "counts"}, 3, 0),
        ("fleiss", "unit,site,P,Q 1,x,A,A 2,x,A,A 1,y,A,B 2,y,B,B 3,y,A,A", {"by": "site"}, 5, 0),
        ("alpha", "unit,site,P,Q 1,x,A,A 2,x,A,. 3,x,A,A 1,y,A,B 2,y,B,B 3,y,A,. 4,y,A,A", {"by": "site"}, 7, None),
        ("ac1", NESTED, {"cluster": "client"}, 6, 0),
    ],
)
def test_every_unit_of_every_layout_counts_once_whether_used_or_excluded(command, text, options, n, excluded):
    found = Record.freeze(filled(command, r=2, n=n, **options))
    found.run(table(text))
    said = record.status(found)
    assert f"Of {n} planned units, {excluded} w" in said if excluded else excluded is None or "excluded" not in said
    with pytest.raises(Refusal, match=f"the data have {n}"):
        Record.freeze(filled(command, r=2, n=n + 1, **options)).run(table(text))


def test_lowering_the_number_shows_in_the_status_even_before_a_result():
    found = Record.freeze(half_plan())
    found.amend(filled("ac1", n=4), **AMEND)
    found.run(table(HALF))
    assert "number of units was amended from 8 to 4" in record.status(found)
    with pytest.raises(PlanRefusal, match="has stated it keeps it"):
        found.amend(filled("ac1"), **AMEND)


def test_a_plan_from_before_the_field_is_amended_without_it_and_says_so():
    found = Record.from_bytes((Path(__file__).parent / "version-1.json").read_bytes())
    text = record.template("ac1", found.plan.to_dict()).replace("# digits = 4", "digits = 3")
    assert found.amend(text, **AMEND) is not None
    assert "does not state its number of units" in record.status(found)
    assert "does not state" not in record.status(worked())


def test_a_tables_intervals_can_be_planned():
    plan = filled("ioa", method="scored-interval", design={"number_of_intervals": 31})
    with pytest.raises(Refusal, match="has 31 intervals, but the data have 30"):
        Record.freeze(plan).run(example("ioa-intervals.csv"))
    found = Record.freeze(plan)
    found.run(example("ioa-intervals.csv"), absent={31: "A fire drill"})
    assert "Of 31 planned intervals, 1 was excluded" in record.status(found)


@pytest.mark.parametrize("name", ["2 (client C2)", "C2, 2", "client C2, unit 2", "2 (c2)"])
def test_a_unit_is_corrected_by_its_name_in_full_and_reported_so(name):
    found = Record.freeze(filled("ac1", r=2, cluster="client"))
    found.run(table(NESTED))
    found.correct(unit=name, observer="P", value="A", **WHY)
    assert found.state.data.rows[4] == ["2", "A", "C", "C2"]
    assert "unit 2, client C2, observer P" in markdown(found)


def test_messages_name_a_unit_in_full():
    found = Record.freeze(filled("ac1", r=3, cluster="client"))
    with pytest.raises(Refusal, match=r"'2 \(client C1\)' has 2 ratings[\s\S]*'2 \(client C2\)' has 2"):
        found.run(table(NESTED))
    found = Record.freeze(filled("ac1", r=2, n=7, cluster="client"))
    for name in ("2", "C2 2"):
        with pytest.raises(Refusal, match="which the data have"):
            found.run(table(NESTED), absent={name: "Lost"})
    found.run(table(NESTED), absent={"2 (client C3)": "Lost"})
    with pytest.raises(Refusal, match="No client is called 'C3'"):
        found.correct(unit=2, where={"client": "C3"}, observer="P", value="B", **WHY)


def test_a_unit_whose_name_does_not_recur_is_still_reported_with_its_cluster():
    found = Record.freeze(filled("ac1", r=2, cluster="client"))
    found.run(table(NESTED.replace("3,C2", "9,C2")))
    found.correct(unit=9, observer="P", value="B", **WHY)
    assert "unit 9, client C2, observer P" in markdown(found)
