"""Names of methods, methods that differ by behavior, and what each does with behavior that lasts."""

import json
import random
from fractions import Fraction

import pytest
from click.testing import CliRunner
from sessions.by_hand import TENTH, tolerant_kappa, upload
from sklearn.metrics import cohen_kappa_score

import coincide
from coincide.cli import coincide as command_line

TANTRUM = "observer,behavior,time,stop A,tantrum,20,30 B,tantrum,20,210"
MIXED = TANTRUM + " A,hit,5, A,hit,50, B,hit,6,"
CASELOAD = (
    "session,behavior,interval,observer,value "
    "1,hit,1,A,4 1,hit,1,B,5 1,cry,1,A,1:30 1,cry,1,B,22.5 1,match,1,A,c 1,match,1,B,c 1,match,2,A,p 1,match,2,B,i "
    "2,hit,1,A,1 2,hit,1,B,1 2,cry,1,A,3 2,match,1,A,c"
)
BY_BEHAVIOR = {"hit": "total-count", "cry": "total-duration", "match": "trial-by-trial"}
STATES = "observer,behavior,time,stop A,play,0,4 A,work,4,9 B,play,0,5 B,work,5,8 B,rest,8,10"
KAPPA = {"method": "time-unit-kappa", "bin": 1, "window": 0, "duration": 10}


def estimates(results):
    return {each.group: each.estimate for each in results}


def test_time_window_compares_the_seconds_of_what_lasts_and_the_times_of_what_does_not():
    assert estimates(coincide.ioa(upload(MIXED), method="time-window", window=2)) == {
        "hit": 50,
        "tantrum": pytest.approx(100 * 10 / 190),
    }
    starts = coincide.ioa(upload(TANTRUM), method="time-window", window=2, starts=True)
    assert (starts.estimate, "only the starts" in starts.paragraph()) == (100, True)


@pytest.mark.parametrize("other", ["100,110", "30,40"])
def test_episodes_that_never_overlap_are_not_paired(other):
    log = upload(f"observer,time,stop A,20,30 B,{other}")
    with pytest.raises(coincide.Refusal, match=r"20 s to 30 s.*never overlap") as stop:
        coincide.ioa(log, method="mean-duration")
    assert [coincide.ioa(log, **remedy).estimate for remedy in stop.value.remedies] == [0, 100]


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("block-by-block", "mean-count"),
        ("Partial agreement within intervals", "mean-count"),
        ("Exact agreement", "exact-count"),
        ("point by point", "interval-by-interval"),
        ("Occurrence IOA", "scored-interval"),
        ("non-occurrence", "unscored-interval"),
        ("Mean duration-per-occurrence", "mean-duration"),
    ],
)
def test_names_from_journals(name, method):
    assert coincide.ioa([[2, 2], [0, 0], [3, 2], [1, 0]], method=name).method == method


def test_block_by_block_compares_seconds_where_the_behavior_lasts():
    found = coincide.ioa(upload(MIXED), method="block-by-block", bin=10, duration=210)
    assert [each.method for each in found] == ["mean-count", "duration-per-interval"]


def test_the_three_scorings_of_one_log():
    log = upload("observer,time,stop A,5,20 A,29,31 B,10,15 B,15,29.9")
    options = {"method": "interval-by-interval", "bin": 10, "duration": 40}
    marks = {
        scoring: coincide.ioa(log, scoring=scoring, **options).working.rows.select("first", "second").rows()
        for scoring in ("partial", "whole", "MTS")
    }
    assert marks == {
        "partial": [(1, 0), (1, 1), (1, 1), (1, 0)],
        "whole": [(0, 0), (1, 1), (0, 0), (0, 0)],
        "MTS": [(1, 0), (1, 1), (1, 0), (0, 0)],
    }


def test_a_scoring_given_as_the_method_gets_a_question():
    given = {"method": ["total-count", "tantrum=whole-interval"], "bin": 10, "duration": 210}
    with pytest.raises(coincide.Refusal, match="how intervals are recorded") as stop:
        coincide.ioa(upload(MIXED), **given)
    found = [estimates(coincide.ioa(upload(MIXED), **remedy)) for remedy in stop.value.remedies]
    assert found == [{"hit": 50, "tantrum": pytest.approx(100 * share)} for share in (3 / 21, 1 / 19)]


@pytest.mark.parametrize(
    "method",
    [
        BY_BEHAVIOR,
        {"*": "total-count", "Cry": "total-duration", "match": "trial-by-trial"},
        ["cry=total-duration", "total count", "match=trial-by-trial"],
        "hit=total-count, cry=total-duration, match=trial-by-trial, absent=overlap",
    ],
)
def test_a_caseload_of_counts_durations_and_trials(method):
    study = coincide.study(upload(CASELOAD), method=method)
    assert {group.behavior: (group.method, group.mean) for group in study.groups} == {
        "cry": ("total-duration", 25),
        "hit": ("total-count", 90),
        "match": ("trial-by-trial", 50),
    }
    assert coincide.study(study.table(), **vars(study.options)).groups == study.groups
    assert "agreement for cry was calculated by the total duration method" in study.paragraph()


def test_each_behaviors_own_table_reads_back():
    results = coincide.ioa(upload(MIXED), method={"*": "total-count", "tantrum": "overlap"})
    for each in results:
        assert coincide.ioa(each.table(), **vars(each.options)).estimate == each.estimate
    assert estimates(coincide.ioa(results.table(), **vars(results.options))) == estimates(results)


def test_a_slip_in_a_name_never_falls_to_the_default_and_its_remedy_can_be_pasted(tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes(upload(MIXED.replace("hit", '"hit,~kick"')).content)
    arguments = ["ioa", str(path), "--method", "hit, kick=total-count", "--method", "mean-irt", "--method"]
    stopped = CliRunner().invoke(command_line, [*arguments, "tantrums=overlap", "--json"])
    following = json.loads(stopped.stdout)["refusal"]["remedies"][0]["args"]
    found = json.loads(CliRunner().invoke(command_line, [*following, "--json"]).stdout)
    assert [each["method"] for each in found] == ["total-count", "overlap"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MIXED, {"method": {"hit": "total-count"}}, "No method is given for 'tantrum'"),
        (MIXED, {"method": ["total-count", "overlap"]}, "once for all behaviors"),
        (MIXED, {"method": ["hit=total-count", "HIT=overlap"]}, "one behavior twice"),
        (MIXED, {"method": "hit=nonsense"}, "one of total-count"),
        (MIXED, {"method": {}}, "one of total-count"),
        (MIXED, KAPPA | {"method": ["total-count", "tantrum=time-unit-kappa"]}, "cannot be summarized"),
        ("observer,time A,1 B,1", {"method": ["total-count", "hit=overlap"]}, "name no behavior"),
        ("observer,time A,1 B,1", KAPPA | {"scoring": "momentary"}, "no stop times"),
        (STATES, {"method": "overlap", "states": "all"}, "one kappa"),
        (STATES, KAPPA | {"states": "play,wrok"}, "'wrok'"),
        (STATES, KAPPA | {"states": "all", "scoring": "whole"}, "No other scoring"),
        (STATES + " A,rest,8.5,10", KAPPA | {"states": "all"}, "A has both 'work' and 'rest' at 8.5 s"),
        (STATES + " A,hit,3,", KAPPA | {"states": "all"}, "'hit' has no stop times"),
        ("trial,A,B 1,x,y 2,x,x", {"method": "time-unit-kappa", "window": 0, "states": "all"}, "for a log"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.ioa(upload(text), **options)


def test_states_get_one_kappa_and_other_behaviors_their_own():
    codes = ["p"] * 4 + ["w"] * 5 + ["-"], ["p"] * 5 + ["w"] * 3 + ["r"] * 2
    for method in ("time-unit-kappa", "cohen"):
        given = KAPPA | {"method": method, "states": "play,work,rest"}
        results = coincide.ioa(upload(STATES + " A,hit,3, B,hit,3.5,"), **given)
        assert estimates(results) == {"hit": 1, "play / rest / work": pytest.approx(cohen_kappa_score(*codes))}
        assert estimates(coincide.ioa(results[1].table(), **vars(results[1].options))) == estimates(results)


@pytest.mark.parametrize("scoring", [None, "momentary"])
def test_states_over_many_sessions_match_exact_fractions(scoring):
    rng, rows, truth, width = random.Random(2), [], [], 4 * TENTH
    for session in range(30):
        length, codes = rng.randint(20, 60) * TENTH, []
        spans = [(i * width, min((i + 1) * width, length)) for i in range(-(-length // width))]
        moments = [high - Fraction(1, 1000) if scoring else (low + high) / 2 for low, high in spans]
        for observer in "AB"[: 1 + (session % 5 > 0)]:
            edges = sorted(rng.sample(range(int(length / TENTH) + 1), 8))
            record = [(rng.choice("xyz"), edges[i] * TENTH, edges[i + 1] * TENTH) for i in (0, 1, 3, 4, 6)]
            rows += [f"{session},{observer},{code},{float(s)},{float(e)},{float(length)}" for code, s, e in record]
            codes.append([next((code for code, s, e in record if s <= time < e), "-") for time in moments])
        truth.append(pytest.approx(float(tolerant_kappa(*codes, 1))) if len(codes) == 2 else None)
    rng.shuffle(rows)
    log = upload("session,observer,behavior,time,stop,duration " + " ".join(rows))
    study = coincide.study(log, method="time-unit-kappa", bin=0.4, window=0.4, states="all", scoring=scoring)
    assert study.observations["estimate"].to_list() == truth
    assert [(group.n_observations, group.n_checked) for group in study.groups] == [(30, 24)]
