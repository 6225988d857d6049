"""One session in every program's format gives one result."""

import io
import json
import time

import pytest
import xlsxwriter
from sessions import exports
from sessions.by_hand import upload

import coincide
from coincide.data.dataset import Upload

FIRST, SECOND = ([3, 10, 21, 34], [(5, 20), (32, 38)]), ([4, 10, 25, 33, 47], [(8, 24), (32, 36)])
TIMED = [
    *(exports.boris_old_tabular, exports.boris_old_aggregated, exports.boris_tabular, exports.boris_aggregated),
    *(exports.boris_project, exports.boris_packed_project, exports.datatracker, exports.elan_by_tier),
    *(exports.cometrics_json, exports.cometrics_csv, exports.cometrics_newer_csv, exports.cometrics_current_csv),
]
UNTIMED = [  # these state no length
    *(exports.datavyu, exports.datavyu_project, exports.datavyu_by_cell, exports.datavyu_by_frame),
    *(exports.datavyu_json, exports.elan, exports.elan_by_annotation, exports.observer_xt),
]


@pytest.mark.parametrize("write", TIMED + UNTIMED)
def test_each_format(write):
    files = [Upload("T01", write("T01", *FIRST).content), Upload("T02", write("T02", *SECOND).content)]
    length = {"duration": 60} if write in UNTIMED else {}
    hits = coincide.ioa(files, method="exact-count", bin=10, behavior="hit", **length)
    assert (hits.estimate, hits.observers, hits.duration) == (pytest.approx(500 / 6), ["T01", "T02"], 60)
    assert coincide.ioa(files, method="overlap", behavior="cry").estimate == 64
    assert coincide.ioa(hits.table(), **vars(hits.options)).estimate == hits.estimate


def test_datatracker_roles_unused_keys_and_an_episode_left_on():
    files = [exports.datatracker("T02", [], [(50, 55)], "Reliability"), exports.datatracker("T01", [], [(50,)])]
    cry, hit = coincide.ioa(files, method="total-duration")
    assert (cry.observers, cry.roles) == (["T01", "T02"], ["Primary", "Reliability"])
    assert (cry.working.totals, hit.estimate) == ([10, 5], 100)
    assert any("still on" in note for note in cry.notes)


def test_one_name_for_both_roles_is_two_observers():
    files = [exports.cometrics_json("a", *FIRST), exports.cometrics_json("a", *SECOND, role="Reliability")]
    assert coincide.ioa(files, method="total-count", behavior="hit").observers == ["a (Primary)", "a (Reliability)"]


def test_a_copy_is_pointed_out():
    files = [exports.cometrics_json("T01", *FIRST), exports.cometrics_csv("T01", *FIRST)]
    assert any("exactly the same" in note for note in coincide.ioa(files, method="total-count", behavior="hit").notes)


def test_boris_subjects_are_kept_apart():
    files = [exports.boris_old_tabular(who, [5], [], subject) for who, subject in (("T01", "kid"), ("T02", "peer"))]
    assert coincide.ioa(files, method="total-count").to_frame().select("group", "estimate").rows() == [
        ("kid: hit", 0),
        ("peer: hit", 0),
    ]
    assert list(coincide.ioa(files, method="total-count", pseudonymize=True).groups) == ["S1: hit", "S2: hit"]


@pytest.mark.parametrize("point", [b".", b","])
def test_boris_saved_with_semicolons(point):
    content = exports.boris_old_tabular("T01", *FIRST).content.replace(b",", b";").replace(b"60.000", b"160.000")
    files = [Upload(name, content.replace(b".", point).replace(b"T01", name.encode())) for name in "ab"]
    result = coincide.ioa(files, method="total-duration", behavior="cry")
    assert (result.working.totals, result.duration) == ([21, 21], 160)


def test_an_export_saved_as_a_workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for i, line in enumerate(exports.boris_aggregated("T01", *FIRST).content.decode().splitlines()):
            sheet.write_row(i, 0, line.split(","))
    files = [Upload("a.xlsx", content.getvalue()), exports.boris_old_tabular("T02", *SECOND)]
    assert coincide.ioa(files, method="overlap", behavior="cry").estimate == 64


def test_datavyu_codes_and_a_reliability_column():
    cells = upload("file,column,ordinal,onset,offset,hand d1,reach,1,1000,3000,left d1,rel_reach,1,2000,3000,right")
    found = coincide.ioa(cells, method="overlap").to_frame().select("group", "estimate").rows()
    assert found == [("reach", 50), ("reach: hand = left", 0), ("reach: hand = right", 0)]


def test_datavyu_columns_that_are_not_codes_or_have_no_second_observer_are_left_out():
    cells = upload(
        "file,column,ordinal,onset,offset,hand,Notes,coder,duration d1,reach,1,1000,3000,left,late,T01,2000 "
        "d1,trial,1,0,9000,,,T01,9000 d1,rel_reach,1,2000,3000,left,,T02,1000"
    )
    results = coincide.ioa(cells, method="overlap")
    assert results.to_frame().select("group", "estimate").rows() == [("reach", 50), ("reach: hand = left", 50)]
    assert all(any(text in note for note in results[0].notes) for text in ("were not read", "'trial'"))


def test_datatrackers_last_ticks_are_no_further_interval():
    def overrun(who, hits, role):
        session = json.loads(exports.datatracker(who, hits, [], role, length=60.02).content)
        session["SessionSettings"]["DurationS"] = 60
        return Upload(f"{who}.json", json.dumps(session).encode())

    files = [overrun("T01", [5, 60.01], "Primary"), overrun("T02", [5], "Reliability")]
    result = coincide.ioa(files, method="exact-count", bin=10, behavior="hit")
    assert (result.duration, result.n_units, result.estimate) == (60, 6, pytest.approx(500 / 6))


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set here")
def test_datatrackers_evening_session_falls_on_the_local_day(monkeypatch):
    file = edited(exports.datatracker("T01", [1], [], session=2), b"T10:00", b"T01:30")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST6")
        time.tzset()
        study = coincide.study(file, method="total-count")
    time.tzset()
    assert study.to_dict()["observations"][0]["date"] == "2026-03-01"
    assert any("UTC" in note for note in study.notes)


def test_a_boris_offset_is_taken_off():
    files = [exports.boris_project("T01", *FIRST), exports.boris_project("T02", *FIRST, offset=100)]
    assert coincide.ioa(files, method="exact-count", bin=10).to_frame()["estimate"].to_list() == [100, 100]


def test_only_the_part_of_a_video_that_was_coded_counts():
    whole = [exports.boris_tabular("T01", [21, 35], []), exports.boris_tabular("T02", [22], [])]
    limited = [exports.boris_project(who, hits, [], interval=(20, 40)) for who, hits in (("A", [21, 35]), ("B", [22]))]
    for files, part in ((whole, {"start": 20, "duration": 20}), (limited, {})):
        result = coincide.ioa(files, method="exact-count", bin=10, behavior="hit", **part)
        assert (result.n_units, result.estimate) == (2, 50)
        assert coincide.ioa(result.table(), **vars(result.options)).estimate == 50
    with pytest.raises(coincide.Refusal, match="begin at different times") as stop:
        coincide.ioa([whole[0], limited[1]], method="exact-count", bin=10, behavior="hit")
    assert coincide.ioa([whole[0], limited[1]], **stop.value.remedies[0]).estimate == 50


def test_a_boris_project_pairs_by_video_and_keeps_an_observer_who_saw_nothing():
    observations = {}
    for video, who, hits in (
        ("a", "KL", [5, 9]),
        ("a", "MN", [5]),
        ("b", "KL", [7]),
        ("b", "MN", []),
        ("c", "KL", [1]),
    ):
        text = exports.boris_project(f"pen {video}_{who}", hits, []).content.decode().replace("clip", video)
        observations |= json.loads(text)["observations"]
    project = exports.boris_project("pen a_KL", [], [], more=observations)
    study = coincide.study(project, method="total-count", behavior="hit")
    assert [(each.n_observations, each.n_checked, each.mean) for each in study.groups] == [(3, 2, 25)]
    assert {each.observer for each in study.pairing} == {"KL", "MN"}
    assert coincide.ioa(project, method="total-count", behavior="hit", where={"video": "a.mp4"}).estimate == 50


def test_a_state_under_two_modifiers_at_once_is_one_episode():
    rows = "Subject,Behavior,Modifier~#1,Behavior~type,Time ,cry,loud,START,10 ,cry,tears,START,20 ,cry,loud,STOP,30 "
    files = [upload(rows + ",cry,tears,STOP,40", "a.csv"), exports.boris_tabular("T02", [], [(10, 40)])]
    assert coincide.ioa(files, method="overlap").estimate == 100


def test_a_datavyu_sample_is_asked_about_and_then_compared_alone():
    cells = " ".join(f"d,reach,{i},{10_000 * i},{10_000 * i + 4000},left" for i in range(1, 9))
    file = upload(
        f"file,column,ordinal,onset,offset,hand {cells} d,rel_reach,1,40000,44000,left d,rel_reach,2,80000,82000,left"
    )
    with pytest.raises(coincide.Refusal, match="2 of 8 episodes") as stop:
        coincide.ioa(file, method="overlap", behavior="reach")
    sampled, whole = (coincide.ioa(file, **remedy) for remedy in stop.value.remedies)
    assert (sampled.estimate, whole.estimate) == (75, 100 * 6 / 32)
    assert coincide.ioa(sampled.table(), **vars(sampled.options)).estimate == 75


def test_escapes_in_a_datavyu_project():
    database = (
        "#4\nreach\\-out (MATRIX,true,)-hand|NOMINAL,notes|NOMINAL\n"
        "00:00:01:000,00:00:03:000,(l\\,r,slow\\\nthen fast)\n"
        "rel_reach\\-out (MATRIX,true,)-hand|NOMINAL,notes|NOMINAL\n00:00:02:000,00:00:03:000,(l\\,r,<notes>)\n"
    )
    found = coincide.ioa(exports.opf("d.opf", database), method="overlap").to_frame().select("group", "estimate")
    assert found.rows() == [("reach-out", 50), ("reach-out: hand = l,r", 50)]


@pytest.mark.parametrize(
    "tiers",
    [(("gaze_KL", "KL"), ("gaze_MN", "MN")), (("Kim", "KL"), ("Max", "MN")), (("gaze", ""), ("gaze_rel", ""))],
)
def test_two_annotators_in_one_elan_file(tiers):
    file = exports.eaf("d.eaf", dict(zip(tiers, ([(1000, 3000, "left")], [(2000, 3000, "left")]), strict=True)))
    assert coincide.ioa(file, method="overlap", behavior="left").estimate == 50


@pytest.mark.parametrize("tiers", [("gaze_A", "gaze_B"), ("Kim", "Max")])
def test_tiers_that_may_be_named_for_observers_are_asked_about(tiers):
    file = exports.eaf("d.eaf", {(tiers[0], ""): [(1000, 3000, "left")], (tiers[1], ""): [(2000, 3000, "left")]})
    with pytest.raises(coincide.Refusal, match="only one observer, unless") as stop:
        coincide.ioa(file, method="overlap")
    assert coincide.ioa(file, **stop.value.remedies[0]).estimate == 50


@pytest.mark.parametrize(
    "write", [exports.datavyu, exports.datavyu_project, exports.elan_by_annotation, exports.observer_xt]
)
def test_names_give_the_session_and_observer_of_exports_that_state_neither(write):
    hits = {"kid1_KL": [5, 9], "kid1_MN": [5], "kid2_KL": [7], "kid2_MN": [8]}
    files = [Upload("top/" + (file := write(name, own, [])).name, file.content) for name, own in hits.items()]
    study = coincide.study(files, method="total-count", behavior="hit")
    assert [(each.n_checked, each.mean) for each in study.groups] == [(2, 75)]


def test_no_xml_entity_is_expanded():
    file = edited(exports.elan("T01", *FIRST), b"?><ANN", b'?><!DOCTYPE ANNOTATION_DOCUMENT [<!ENTITY x "hit">]><ANN')
    with pytest.raises(coincide.Refusal, match="document type"):
        coincide.ioa(file, method="total-count")


@pytest.mark.parametrize("write", [exports.boris_packed_project, exports.datavyu_project])
def test_a_project_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr("coincide.sources.importers.MOST_UNPACKED", 100)
    with pytest.raises(coincide.Refusal, match="unpacks to over"):
        coincide.ioa(write("T01", *FIRST), method="total-count")


def test_a_long_export_is_read_to_its_end():
    hits = [i / 50 for i in range(2500)]
    for write in (exports.datavyu, exports.boris_tabular, exports.cometrics_current_csv):
        files = [write("T01", hits, []), write("T02", hits[1:], [])]
        assert coincide.ioa(files, method="total-count", behavior="hit").working.totals == [2500, 2499]


def edited(file, old, new):
    return Upload(file.name, file.content.replace(old, new, 1))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (exports.datatracker("T02", *SECOND, "Reliability", session=2), "coincide study"),
        (exports.datatracker("T02", *SECOND, "Reliability", length=55), "60 s and 55 s"),
        (edited(exports.datatracker("T02", *SECOND), b"TimerMain", b"Timer"), "missing or damaged"),
        (
            edited(exports.boris_tabular("T02", *SECOND), b"START", b"STOP"),
            "In T02.csv: Row 3 has a STOP with no START",
        ),
        (edited(exports.boris_tabular("T02", *SECOND), b"STOP", b"POINT"), "START with no STOP"),
        (edited(exports.datavyu("T02", *SECOND), b"8000", b"8.5"), "whole milliseconds"),
        (edited(exports.datatracker("T02", [1], []), b"0.999999999998", b"Infinity"), "'inf' where a time belongs"),
        (edited(exports.cometrics_csv("T02", *SECOND), b"hit,4,", b"hit,,"), "Row 10 has no time"),
        (edited(exports.datatracker("T02", *SECOND), b"hit", rb"\ud800"), "missing or damaged"),
        (Upload("x.json", b'{"SessionSettings": '), "missing or damaged"),
        (Upload("x.json", json.dumps({"project_name": "x"}).encode()), "no values or times|one kind"),
        (edited(exports.datavyu("T02", *SECOND), b"8000,24000,", b"8000,24000,slow, fast"), "Row 2 has more cells"),
        (edited(exports.elan("T02", *SECOND), b"</TIER>", b""), "not whole XML"),
        (upload("interval,A,B 1,1,1"), "files of one kind"),
    ],
)
def test_refusals(file, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.ioa([exports.datatracker("T01", *FIRST), file], method="total-count")
