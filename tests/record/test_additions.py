"""A study's record grows week by week."""

import random

import pytest
from record.plans import WHY, example, filled, sign_all, table

import coincide
from coincide import Refusal, record
from coincide.data.dataset import Upload
from coincide.record import Record
from coincide.record.figures import difference, figures_of

PEOPLE = {"analyst": "Coordinator", "verifier": "Director"}


def sessions(*numbers, name="sessions.csv", observers="PQ"):
    rows = [
        f"C1,hit,{number},{observer},{i},{random.Random(f'{number}{observer}{i}').randint(0, 1)}"
        for number in numbers
        for observer in observers
        for i in range(1, 5)
    ]
    return table(" ".join(["client,behavior,observation,observer,interval,value", *rows]), name)


def started(data=None, method="interval-by-interval", design=None, **analysis):
    found = Record.freeze(filled("study", method=method, design=PEOPLE | (design or {}), **analysis))
    found.run(data or sessions(1, 2, 3))
    sign_all(found)
    return found


def markdown(found, **how):
    return record.render(Record.from_bytes(found.to_bytes()), "md", **how).decode().replace("\\", "")


def flip(found, session):
    row = next(row for row in found.state.data.rows if row[2] == str(session))
    where = {"observation": session}
    found.correct(unit=1, observer="P", value=1 - int(row[-1]), where=where, **WHY)


@pytest.mark.parametrize(
    ("data", "how"),
    [(sessions(*range(1, 6)), {}), (sessions(*range(1, 6)), {"reason": "Week 2"}), (sessions(4, 5), {"add": True})],
)
def test_further_sessions_are_no_afterthought_and_earlier_signatures_stand(data, how):
    found = started()
    found.run(data, **how)
    whole = coincide.study(sessions(*range(1, 6)), method="interval-by-interval")
    assert difference(found.state.result, figures_of(whole)) is None
    assert (found.links[-1]["kind"], len(found.links[-1]["data"]["rows"])) == ("addition", 16)
    assert record.status(found).startswith(
        "Signed for the first 3 sessions; what was added since is a draft. Planned in advance. It has grown from 3 to 5"
    )
    text = markdown(found)
    assert "signed for 3 sessions" in text
    assert not [words for words in ("after a result existed", "set aside", "replaced") if words in text]
    found.sign(by="Director")
    assert record.status(found).startswith("Signed. Planned in advance.")
    assert "Reviewed before the latest addition: statistical, clinical-measurement" in record.status(found)
    for gate in found.plan.review.gates:
        found.sign(gate=gate, by="Director")
    assert "Reviewed before" not in record.status(found)
    entries = len(found.trail)
    found.run(data, add=how.get("add", False))
    assert len(found.trail) == entries


@pytest.mark.parametrize(
    ("data", "add", "words"),
    [
        (sessions(1, 3, 4), False, r"lack sessions that the record has: '2 \(client C1\)'"),
        (sessions(4, 5), False, "only the new sessions, give add=True"),
        (Upload("s.csv", sessions(1, 2, 3, 4).content.replace(b"2,Q,4", b"2,Q,5").replace(b"2,P,4", b"2,P,5")), False,
         r"change sessions that the record has: '2 \(client C1\)'"),
        (Upload("s.csv", sessions(4, 5).content.replace(b"hit,4,", b"hit,3,")), True, "change sessions"),
        (Upload("s.csv", sessions(4, 5).content.replace(b"client,", b"").replace(b"C1,", b"")), True, "no 'client'"),
    ],
)  # fmt: skip
def test_anything_but_growth_needs_a_reason(data, add, words):
    found = started()
    with pytest.raises(Refusal, match=words):
        found.run(data, add=add)
    found.run(data, reason="The wrong export")
    assert "1 further run after a result existed" in record.status(found)
    assert found.state.open_gates == found.plan.gates


def test_corrections_are_kept_whether_or_not_the_file_was_mended():
    for mended in (False, True):
        found = started()
        flip(found, 2)
        corrected = found.state.data.rows
        lines = [",".join(row) for row in [found.state.data.header, *corrected]]
        lines += sessions(4).content.decode().split()[1:]
        found.run(table(" ".join(lines)) if mended else sessions(1, 2, 3, 4))
        assert found.links[-1]["kind"] == "addition"
        assert Record.from_bytes(found.to_bytes()).state.data.rows[:24] == corrected


def test_a_correction_sets_aside_only_the_signatures_that_it_touches():
    found = started()
    found.run(sessions(4, 5), add=True)
    found.sign(by="Director")
    flip(found, 5)
    assert record.status(found).startswith("Signed for the first 3 sessions")
    flip(found, 1)
    assert found.state.open_gates == found.plan.gates


def test_a_second_observers_late_record_is_an_addition():
    first = Upload("a.csv", sessions(1, 2).content + b"\n" + sessions(3, observers="P").content.partition(b"\n")[2])
    found = started(first)
    found.run(sessions(1, 2, 3))
    assert (found.links[-1]["kind"], found.state.result[0].n_units) == ("addition", 3)


def test_the_example_study_gives_one_result_in_one_delivery_or_in_weeks():
    header, *lines = example("study.csv").content.decode().splitlines()
    at = header.split(",").index("date")
    found = Record.freeze(filled("study", method="mean-count", bin=10))
    dates = sorted({line.split(",")[at] for line in lines})
    for last in (*dates[3::7], dates[-1]):
        so_far = [line for line in lines if line.split(",")[at] <= last]
        found.run(Upload("study.csv", "\n".join([header, *so_far]).encode()))
    assert {link["kind"] for link in found.links[2:]} == {"addition"}
    grown = Record.from_bytes(found.to_bytes()).outcome()
    whole = coincide.study(example("study.csv"), method="mean-count", bin=10)
    assert difference(figures_of(grown), figures_of(whole)) is None
    assert "T01" not in markdown(found, pseudonymize=True)


def test_a_behavior_that_only_some_weeks_have_needs_all_the_files():
    first = table("observation,observer,behavior,time 1,P,hit,1 1,Q,hit,2 2,P,hit,1 2,Q,hit,1", "week-1.csv")
    second = table("observation,observer,behavior,time 3,P,kick,1 3,Q,kick,2 4,P,kick,1 4,Q,kick,1", "week-2.csv")
    found = started(first, "total-count")
    with pytest.raises(Refusal, match="earlier files and the new ones together"):
        found.run(second, add=True)
    found.run([first, second])
    assert [file.name for file in found.trail[-1][0].files] == ["week-2.csv"]
    assert difference(found.state.result, figures_of(coincide.study([first, second], method="total-count"))) is None


def test_the_status_counts_the_sessions_against_the_plan():
    found = Record.freeze(filled("study", method="interval-by-interval", design={"number_of_sessions": 6}))
    found.run(sessions(1, 2, 3), absent={"4 (client C1)": "The tablet was mislaid"})
    assert "It has 3 sessions of 6 planned, and 1 excluded." in record.status(found)
    found.run(sessions(4, 5), add=True)
    assert "It has 5 sessions of 6 planned." in record.status(found)


def test_only_a_study_takes_further_sessions():
    with pytest.raises(Refusal, match="in a study's record"):
        Record.freeze(filled("ac1")).run(example("ac1-ratings.csv"), add=True)
