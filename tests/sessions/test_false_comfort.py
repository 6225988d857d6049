"""A study never looks better than its evidence."""

import pytest
from sessions.by_hand import upload

import coincide

FALLING = [99, 92, 83, 77, 68, 61]


def totals(rows, **options):
    """Rows of phase, session, behavior and each observer's total, for an observer who was there."""
    lines = [
        f"{phase},{session},{behavior},1,{observer},{total}"
        for phase, session, behavior, counts in rows
        for observer, total in counts.items()
    ]
    table = upload("phase,session,behavior,interval,observer,value " + " ".join(lines))
    return coincide.study(table, method="total-count", **options)


def words(study):
    return " ".join(str(study).split())


def falling():
    return [("A", session, "hit", {"T": total, "S": 100}) for session, total in enumerate(FALLING)]


def test_behaviors_that_were_never_recorded_are_listed_and_change_nothing():
    unused = [("A", session, f"key{key}", {"T": 0, "S": 0}) for session in range(6) for key in range(26)]
    alone, study = (totals(rows, checklist=True, minimum=70) for rows in (falling(), falling() + unused))
    assert (study.observers, study.checklist) == (alone.observers, alone.checklist)
    assert study.observers[0].review
    assert [group for group in study.groups if group.mean is not None] == alone.groups
    assert len(study.never_recorded) == 26
    assert "key24 and key25" in words(study)
    assert "which no observer ever recorded" in study.paragraph()


def test_behaviors_that_are_seldom_recorded_do_not_hide_a_fall():
    rare = [("A", i, f"key{key}", dict.fromkeys("TS", int(i == key == 0))) for i in range(6) for key in range(9)]
    rare += [("A", 9, f"key{key}", {"T": 1}) for key in range(9)]
    study = totals(falling() + rare)
    assert (study.never_recorded, study.observers[0].review) == ([], True)
    assert study.observers[0].end == pytest.approx(61, abs=1)
    assert {group.mean for group in study.groups if group.behavior != "hit"} == {100}


def test_those_who_were_not_tested_are_named():
    rows = [("A", i, "hit", {f"T{i % 3}": 9, "S": 10}) for i in range(9)] + [("A", 9, "hit", {"U": 3})]
    study = totals(rows)
    assert study.untested == ["T0", "T1", "T2", "U"]
    assert "No clear fall: S." in words(study)
    assert "Not tested for a fall: T0 (3 checks), T1 (3 checks), T2 (3 checks) and U (0 checks)" in words(study)
    assert "No clear fall" not in words(totals(rows[:3]))


def test_a_fall_that_could_be_chance_is_not_called_no_fall():
    study = totals([("A", i, "hit", {"T": total, "S": 100}) for i, total in enumerate([99, 60, 90, 65, 55])])
    assert [trend.finding for trend in study.observers] == ["possible fall"] * 2
    assert "No clear fall" not in words(study)


@pytest.mark.parametrize(
    ("n_checked", "outcomes"), [(3, [None] * 3), (1, [None, False, None]), (0, [False, False, None])]
)
def test_with_no_phases_nothing_is_met(n_checked, outcomes):
    rows = [f"{session},{observer},5" for session in range(10) for observer in "TS"[: 1 + (session < n_checked)]]
    study = coincide.study(
        upload("session,observer,time " + " ".join(rows)), method="total-count", checklist=True, minimum=80
    )
    assert [check.met for check in study.checklist] == outcomes
    assert "cannot be judged" in words(study)


def test_a_phase_with_no_result_cannot_be_judged_against_a_minimum():
    study = totals([("A", 1, "hit", {"T": 5, "S": 5}), ("B", 2, "hit", {"T": 5})], minimum=80)
    assert [(check.met, check.detail) for check in study.checklist] == [(None, "B: no result")]


def test_a_mean_just_under_the_minimum_is_not_shown_as_reaching_it():
    [check] = totals([("A", 1, "hit", {"T": 7996, "S": 10000})], minimum=80).checklist
    assert (check.met, check.detail) == (False, "A: 79.96")


def test_the_checklist_says_what_it_covers():
    text = words(totals([("A", 1, "hit", {"T": 1, "S": 10})], checklist=True))
    assert "covers how often agreement was checked, not how high it was" in text
    assert "If there were other sessions, the true share is lower" in text


def test_sessions_that_drop_out_for_disagreeing_do_not_pass_a_minimum():
    log = upload("phase,session,observer,time,stop A,1,T,0,9 A,1,S,0,9 A,2,T,0,9 A,2,S,50,59")
    study = coincide.study(log, method="mean-duration", minimum=80)
    assert (study.groups[0].mean, study.checklist[0].met) == (100, None)
    assert "makes the means too high" in words(study)


ROWS = "1,a,x,x 2,a,x,y 3,a,y,y 4,b,y,y 5,b,x,x 6,b,y,x"
WIDE = {"observers": "A,B"}


@pytest.mark.parametrize(
    ("text", "options", "cautioned"),
    [
        (f"Interval,site,A,B {ROWS}", WIDE | {"id": "Interval"}, True),
        (f"session_no,site,A,B {ROWS}", WIDE | {"id": "session_no", "by": "site", "pseudonymize": True}, True),
        ("Session,observer,value 1,A,x 1,B,x 2,A,y 2,B,x 3,A,y 3,B,y", {"layout": "long", "unit": "Session"}, True),
        (f"Interval,site,A,B {ROWS}", WIDE | {"id": "Interval", "ci": "none"}, False),
        (f"Interval,site,A,B {ROWS}", WIDE | {"id": "Interval", "cluster": "site"}, False),
        (f"possession,site,A,B {ROWS}", WIDE | {"id": "possession"}, False),
    ],
)
def test_an_interval_on_successive_rows_says_that_it_assumes_independence(text, options, cautioned):
    assert ("assumes independent units" in words(coincide.cohen(upload(text), **options))) == cautioned
