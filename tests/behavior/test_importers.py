"""One session in every program's format gives one result."""

import io
import json

import pytest
import xlsxwriter
from behavior import exports
from behavior.by_hand import upload

import coincide
from coincide.data.dataset import Upload

FIRST, SECOND = ([3, 10, 21, 34], [(5, 20), (32, 38)]), ([4, 10, 25, 33, 47], [(8, 24), (32, 36)])
WRITERS = [
    *(exports.boris_old_tabular, exports.boris_old_aggregated, exports.boris_tabular, exports.boris_aggregated),
    *(exports.cometrics_json, exports.cometrics_csv, exports.cometrics_newer_csv, exports.datatracker, exports.datavyu),
]


@pytest.mark.parametrize("write", WRITERS)
def test_each_format(write):
    files = [Upload("a", write("T01", *FIRST).content), Upload("b", write("T02", *SECOND).content)]
    length = {"duration": 60} if write is exports.datavyu else {}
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
        (upload("interval,A,B 1,1,1"), "files of one kind"),
    ],
)
def test_refusals(file, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.ioa([exports.datatracker("T01", *FIRST), file], method="total-count")
