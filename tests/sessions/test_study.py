"""Summaries, the checklist, folders, dates and codes for names."""

import json
from importlib.resources import files
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from sessions import exports
from sessions.by_hand import upload

import coincide
from coincide.data.dataset import Upload

EXAMPLE = files("coincide") / "examples" / "study.csv"
# phase, condition, and for each observation the two observers' counts in two intervals
PHASES = [
    ("A1", "A", [([1, 1], [1, 0]), ([2, 2], [2, 2]), ([0, 0], [0, 0]), ([1, 0], None)]),
    ("B1", "B", [([1, 0], [0, 1])] + [([1, 0], None)] * 3),
    ("A2", "A", [([3, 0], None)]),
    ("B2", "B", [([0, 0], None)] * 2),
]


def reversal():
    observations = [(phase, condition, pair) for phase, condition, pairs in PHASES for pair in pairs]
    rows = [
        ("C01", "hit", phase, condition, number, observer, interval, value)
        for number, (phase, condition, pair) in enumerate(observations, 1)
        for observer, record in zip(("T01", "S01"), pair, strict=True)
        for interval, value in enumerate(record or [], 1)
    ]
    names = ["client", "behavior", "phase", "condition", "observation", "observer", "interval", "value"]
    return pl.DataFrame(rows, names, orient="row")


def test_unweighted_means_with_undefined_results_and_unchecked_phases():
    study = coincide.study(reversal().reverse(), method="scored-interval")
    assert [tuple(group.values())[2:9] for group in study.to_dict()["groups"]] == [
        ("A1", 4, 3, 1, 75, 50, 100),
        ("B1", 4, 1, 0, 0, 0, 0),
        ("A2", 1, 0, 0, None, None, None),
        ("B2", 2, 0, 0, None, None, None),
    ]
    assert (study.n_observations, study.n_checked, study.checklist) == (11, 4, [])


def test_the_checklist_tells_phases_from_conditions():
    checks = coincide.study(reversal(), method="scored-interval", checklist=True, minimum=75).checklist
    assert [(check.met, check.detail) for check in checks] == [
        (False, "A2: 0 of 1; B2: 0 of 2"),
        (False, "B: 1 of 6"),
        (False, "B1: 0.0; A2: no result; B2: no result"),
    ]
    one_in_five = reversal().filter(pl.col("observation") < 11)
    assert coincide.study(one_in_five, method="exact-count", checklist=True).checklist[1].met


def test_a_column_per_observer_gives_the_same():
    wide = reversal().pivot("observer", values="value")
    assert coincide.study(wide, method="mean-count").groups == coincide.study(reversal(), method="mean-count").groups


@pytest.mark.parametrize("method", ["total-count", "mean-count", "time-unit-kappa", "time-window", "overlap"])
def test_a_study_with_no_second_observer_is_only_coverage(method):
    study = coincide.study(upload("session,observer,time 1,A,5 2,A,7"), method=method, bin=1, window=1, checklist=True)
    assert [(group.n_observations, group.n_checked, group.mean) for group in study.groups] == [(2, 0, None)]


def test_a_behavior_that_stops_occurring_keeps_its_phase():
    log = upload(
        "phase,session,observer,behavior,time A,1,T,hit,5 A,1,T,ask,9 A,1,S,hit,5 "
        "B,2,T,ask,1 B,2,S,ask,2 B,3,T,ask,1 C,4,T,ask,1 D,5,T,, D,5,S,,"
    )

    def hits(study):
        return [(g.phase, g.n_observations, g.n_checked, g.mean) for g in study.groups if g.behavior == "hit"]

    study = coincide.study(log, method="total-count", checklist=True)
    assert hits(study) == [("A", 1, 1, 100), ("B", 2, 1, 100), ("C", 1, 0, None), ("D", 1, 1, 100)]
    assert not any(check.met for check in study.checklist)
    assert any("In 3 observations" in note and dict(note.remedies[0]) == {"listed_only": True} for note in study.notes)
    listed = coincide.study(log, method="total-count", listed_only=True)
    assert hits(listed) == [("A", 1, 1, 100), ("D", 1, 1, 100)]
    assert (study.groups[0].mean, listed.groups[0].n_checked) == (0, 0)
    for each in (study, listed):
        assert coincide.study(each.table(), **vars(each.options)).groups == each.groups


def test_a_leading_zero_does_not_part_a_pair():
    study = coincide.study(upload("session,observer,time 01,A,1 1,B,1 10,A,1 1.05,A,1 1.5,A,1"), method="total-count")
    assert (study.n_observations, study.n_checked) == (4, 1)


def test_an_export_that_lists_its_keys_counts_only_for_those():
    other_keys = exports.datatracker("T02", [], [(1, 2)], "Reliability")
    files = [exports.datatracker("T01", [1], [(1, 3)]), Upload("b.json", other_keys.content.replace(b"hit", b"ask"))]
    study = coincide.study(files, method="total-count")
    assert [(g.behavior, g.n_checked, g.mean) for g in study.groups] == [
        ("ask", 0, None),
        ("cry", 1, 100),
        ("hit", 0, None),
    ]
    assert coincide.study(study.table(), **vars(study.options)).groups == study.groups
    result = coincide.ioa(files, method="total-duration")
    assert (result.group, result.estimate) == ("cry", 50)
    assert any("'ask', 'hit'" in note for note in result.notes)


@pytest.mark.parametrize(("phases", "detail"), [("AABBAABB", "A (2): 0 of 2; B (2): 0 of 2"), ("ABABABAB", None)])
def test_a_phase_that_returns_needs_a_second_observer_again(phases, detail):
    rows = [f"{phase},{i},{who},5" for i, phase in enumerate(phases) for who in "TS"[: 1 + (i < 4)]]
    log = upload("phase,session,observer,time " + " ".join(rows))
    check = coincide.study(log, method="total-count", checklist=True).checklist[0]
    assert (None if check.met else check.detail) == detail


@pytest.mark.parametrize("pseudonymize", [False, True])
def test_the_plain_table_reads_back_to_the_same_result(pseudonymize):
    study = coincide.study(EXAMPLE, method="scored-interval", bin=10, checklist=True, pseudonymize=pseudonymize)
    again = coincide.study(Upload("table.csv", study.table().write_csv().encode()), **vars(study.options))
    assert again.to_dict() | {"reading": None} == study.to_dict() | {"reading": None}
    assert len(study.groups) == 16


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        (("2026-03-04", "2026-03-02~09:30:00"), {}),
        (("4~Mar~2026", '"March~2,~2026"'), {}),
        (("04/03/2026", "02/03/2026"), {"dates": "day-first"}),
        (("3/4/26", "3/2/26"), {"dates": "month-first"}),
        (("46085", "46083"), {}),
        (("04.03.2026", "28.02.2026"), {}),
    ],
)
def test_dates_put_observations_in_order(dates, options):
    log = upload("session,date,observer,time 1,{},A,5 2,{},A,7".format(*dates))
    found = coincide.study(log, method="total-count", **options).to_dict()["observations"]
    assert ([row["observation"] for row in found], found[1]["date"]) == (["2", "1"], "2026-03-04")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("session,date,observer,time 1,03/04/2026,A,5", "day or the month first"),
        ("session,date,observer,time 1,Monday,A,5", "'Monday' cannot be read"),
        ("session,date,observer,time 1,2026-01-01,A,5 1,2026-01-02,A,5", "more than one date"),
        ("session,phase,condition,observer,time 1,A1,A,A,5 1,A1,B,B,5", "one condition"),
        ("session,phase,observer,time 1,A1,A,5 1,A1,A,7 1,,B,5", "its phase"),
        ("session,observer,time 1,A,5 1,B,5 1,C,5", "there are more"),
        ("observer,time A,5 B,5", "column called observation"),
        ("name,town A,York B,Leeds C,Hull", "two observers|no values|needs a column"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.study(upload(text), method="total-count")


@pytest.fixture
def folder(tmp_path):
    def save(place, file):
        (tmp_path / place).mkdir(parents=True, exist_ok=True)
        (tmp_path / place / file.name).write_bytes(file.content)

    save("Kid-X/Demand", exports.datatracker("Tech-P", [1, 2], []))
    save("Kid-X/Demand", exports.datatracker("Tech-Q", [1], [], "Reliability"))
    save("Kid-X/Play", exports.datatracker("Tech-P", [1], [], session=2, condition="Play"))
    save("Kid-Y/Raw Data/Primary", exports.cometrics_json("Tech-P", [1, 2, 3, 4], []))
    save("Kid-Y/Export/Primary", exports.cometrics_csv("Tech-P", [1, 2, 3, 4], []))
    save("Kid-Y/Raw Data/Reliability", exports.cometrics_json("Tech-R", [1], [], "Reliability"))
    save("Kid-Z", exports.boris_tabular("Tech-P", [1], []))
    save("Kid-Z", exports.boris_aggregated("Tech-Q", [1], []))
    save("Kid-Z", Upload("Kid-Z notes.txt", b"Remember the timer."))
    save("Kid-Z", Upload("Kid-Z.mp4", b"\0"))
    return tmp_path


def test_a_folder_is_paired_and_what_is_left_over_is_listed(folder):
    study = coincide.study(folder, method="total-count", behavior="hit")
    assert [(group.client, group.phase, group.n_checked, group.mean) for group in study.groups] == [
        ("Kid-X", "Demand", 1, 50),
        ("Kid-X", "Play", 0, None),
        ("Kid-Y", "Demand", 1, 25),
        ("Kid-Z", "(not stated)", 1, 100),
    ]
    assert study.unpaired == ["Kid-X/Play/2_Play_Primary.json"]
    skipped = {"Kid-Z/Kid-Z notes.txt", "Kid-Z/Kid-Z.mp4", "Kid-Y/Export/Primary/Tech-P.csv"}
    assert {each.file for each in study.skipped} == skipped
    assert coincide.study(study.table(), **vars(study.options)).groups == study.groups
    assert coincide.ioa(folder / "Kid-X" / "Demand", method="total-count", behavior="hit").estimate == 50


def test_an_uploaded_folder_is_read_as_the_folder_itself(folder):
    (folder / "Kid-X" / "._2_Play_Primary.json").write_bytes(b"\0\5")
    for top in (folder, folder / "Kid-X" / "Demand"):
        paths = sorted(filter(Path.is_file, top.rglob("*")), reverse=True)
        sent = [Upload(path.relative_to(top.parent).as_posix(), path.read_bytes()) for path in paths]
        assert (
            coincide.study(sent, method="total-count").to_dict() == coincide.study(top, method="total-count").to_dict()
        )


def test_a_folders_name_need_not_be_valid_text():
    content = exports.datatracker("T01", [1], []).content
    files = [Upload(f"sessions/{name}/a.json", content) for name in ("caf\udce9", "tea")]
    assert coincide.study(files, method="total-count", accept="no-pairs").groups[0].client == r"caf\udce9"


def test_two_primary_records_are_a_pair_only_on_request():
    files = [Upload(f"{who}.json", exports.datatracker(who, [1], []).content) for who in ("T01", "T02")]
    with pytest.raises(coincide.Refusal, match="each client a folder"):
        coincide.study(files, method="total-count")
    assert coincide.study(files, method="total-count", observers="T01,T02").n_checked == 1


def test_a_workbook_in_a_folder_gives_its_sheet_of_observations(folder):
    before = coincide.study(folder, method="total-count")
    with xlsxwriter.Workbook(folder / "Kid-X" / "more.xlsx") as book:
        book.add_worksheet("chart").write(0, 0, "x")
        sheet = book.add_worksheet("log")
        sheet.write_row(0, 0, ["session", "observer", "behavior", "time"])
        sheet.write_row(1, 0, [9, "Tech-P", "hit", 1])
    every, chosen = (coincide.study(folder, method="total-count", sheet=sheet) for sheet in (None, "log"))
    assert "Kid-X/more.xlsx, sheet 'chart'" in [each.file for each in every.skipped]
    for study in (every, chosen):
        assert (study.n_observations, study.n_checked) == (before.n_observations + 1, before.n_checked)


def test_pseudonyms_leave_no_name_anywhere(folder):
    sources = [
        (coincide.study, folder),
        (coincide.ioa, folder / "Kid-Z"),
        (coincide.ioa, upload("file,column,ordinal,onset,offset,to Kid-X,talk,1,1,9,Tech-Z Kid-X,rel_talk,1,1,9,")),
        (coincide.study, upload("client,phase,session,observer,behavior,time Kid-X,KID-X~alone,1,Tech-P,hit_tech-p,5")),
        (coincide.ioa, upload("Kid-X~by~Tech-P trial,Tech-P,Tech-Q Kid-X~a,1,1 Kid-X~b,0,1", "Kid-X.csv")),
        (
            coincide.study,
            upload("client,session,observer,time,Tech-note Kid-X,Kid-X~1,Tech-P,5, kid-x,Kid-X~1,Tech-Q,5,"),
        ),
    ]
    for command, source in sources:
        result = command(source, method="total-count", pseudonymize=True)
        result.save(folder / "report.html")
        shown = json.dumps(result.to_dict()) + result.table().write_csv() + (folder / "report.html").read_text()
        assert not [name for name in ("kid-", "tech-", "clip", folder.name) if name in shown.lower()]


def test_an_uploads_name_is_never_opened(folder):
    with pytest.raises(coincide.Refusal, match="No file holds"):
        coincide.study(Upload(str(folder), b""), method="total-count")


def test_a_folder_has_a_progress_bar_only_in_a_terminal(folder, capsys, monkeypatch):
    coincide.study(folder, method="total-count")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    coincide.study(folder, method="total-count")
    assert "Reading files" in capsys.readouterr().err
