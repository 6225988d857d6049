"""How files become clients, phases, sessions and observers, and what is asked when that is in doubt."""

import datetime
import random

import pytest
from sessions import exports
from sessions.by_hand import upload

import coincide
from coincide.sources.files import Upload

PHASES = ("Waiting", "Coaching", "Later on")
RIGHT = [(None, phase, 4, 2, 80) for phase in PHASES]
METHOD = {"method": "interval-by-interval"}


def folder(form, first="KT", second="ML", *slip):
    """Twelve sessions over the new year, every other one checked with 80% agreement. `slip` misspells one name."""
    rng, files = random.Random(1), []
    for n in range(1, 13):
        marks = [int(rng.random() < 0.5) for _ in range(20)]
        day = datetime.date(2025, 12, 11) + datetime.timedelta(4 * n)
        for who, own in ((first, marks), (second, [mark ^ (i % 5 == 0) for i, mark in enumerate(marks)]))[: 1 + n % 2]:
            name = form.format(phase=PHASES[(n - 1) // 4], n=n, who=who, day=day)
            rows = " ".join(f"{i},{mark}" for i, mark in enumerate(own, 1))
            files.append(upload("interval,value " + rows, f"top/{name.replace(*slip) if slip else name}.csv"))
    return files


def groups(study):
    return [(each.client, each.phase, each.n_observations, each.n_checked, each.mean) for each in study.groups]


def question(source, match, **options):
    with pytest.raises(coincide.Refusal, match=match) as stop:
        coincide.study(source, **options)
    return stop.value.remedies


@pytest.mark.parametrize(
    "names",
    [
        ("{phase}/Visit {n} - {who}",),
        ("{phase} {n}{who}", "", "b"),
        ("{who}/{phase}/{n}", "Mary Jo", "Ann Lee"),
        ("{phase}/{who}/day{n}", "Lead", "Check"),
        ("{phase}/{day:%d %b} {who}",),
        ("{phase}/{day:%b%d}{who}", "", "_R"),
        ("{day:%Y%m%d}_{phase}_{who}",),
        ("XY_{phase}_{n:03}{who}", "", "-2"),
        ("{phase}/S{n}_{who}", "1", "2"),
        ("{phase}/{who}Session {n}", "", "Reli "),
        ("{phase}{who}/Session {n}", "", " IOA"),
        ("{phase}/{who}S{n}", "", "second/"),
        ("{phase}/Session {n} {who}", "KT", "ML", "Session 3 ML", "Sesion 3 ML"),
        ("{phase}/Session {n} {who}", "KT", "ML", "Session 3 ML", "session3 ML"),
        ("{phase}/Session {n} {who}", "KT", "ML", "Session 3 ML", "Session 03_ML"),
    ],
)
def test_names_are_split_by_evidence(names):
    study = coincide.study(folder(*names), **METHOD)
    assert groups(study) == RIGHT
    assert groups(coincide.study(folder(*names), **METHOD, **study.reading)) == RIGHT


def test_every_output_shows_the_pairing(tmp_path):
    study = coincide.study(folder("{phase}/Session {n} {who}"), **METHOD)
    document = study.to_dict()
    assert document["reading"]["paths"] == "{phase}/Session {observation} {observer}"
    assert document["pairing"][1:3] == [
        {"file": f"Waiting/Session {n} {who}.csv", "client": None, "phase": "Waiting"}
        | {"observation": n, "observer": who, "partner": partner}
        for n, who, partner in (("1", "ML", "KT"), ("2", "KT", None))
    ]
    study.save(tmp_path / "report.md")
    for text in (str(study), (tmp_path / "report.md").read_text()):
        assert "Each file's path is" in text
        assert len(study.unpaired) == 6
        assert all(name in text for name in study.unpaired)


def test_read_shows_sessions_and_saves_their_reading(tmp_path):
    files = folder("{phase}/Session {n} {who}")
    shown = coincide.read(files, save_reading=tmp_path / "reading.toml")
    assert (shown.names["phase"], shown.names["observer"]) == (["Coaching", "Later on", "Waiting"], ["KT", "ML"])
    assert groups(coincide.study(files, **METHOD, reading=tmp_path / "reading.toml")) == RIGHT


@pytest.mark.parametrize(
    "slip",
    [("Waiting S3 ML", "Waiting S3 ML (1)"), ("Waiting S3 ML", "Waiting S3 ML final"), ("ing S3 ML", "ng S3 ML")],
)
def test_names_that_nearly_match_are_asked_about(slip):
    files = folder("{phase} S{n} {who}", "KT", "ML", *slip)
    same, apart = question(files, "nearly match", **METHOD)
    assert groups(coincide.study(files, **same)) == RIGHT
    assert coincide.study(files, **apart).n_checked == 5


def test_a_session_under_two_phases_is_asked_about():
    question(folder("{phase}/S{n} {who}", "KT", "ML", "Waiting/S3 ML", "Coaching/S3 ML"), "different phases", **METHOD)


def test_a_summary_is_set_aside_and_a_sheet_named_unlike_the_rest_is_asked_about():
    others = [upload("Session,IOA 1,80 3,80", "top/Summary.csv"), upload("interval,value 1,1 2,0", "top/Practice.csv")]
    files = [*folder("{phase}/S{n} {who}"), *others]
    study = coincide.study(files, **question(files, "Unlike the others in their names are 'Practice'", **METHOD)[0])
    assert (groups(study), {each.file for each in study.skipped}) == (RIGHT, {"Summary.csv", "Practice.csv"})


def test_when_nothing_pairs_it_asks():
    files = folder("{phase}/Session {n}{who}", "", "")
    [coverage] = question(list({file.name: file for file in files}.values()), "No session has a second", **METHOD)
    assert coverage["accept"] == ["no-pairs"]


def test_two_clients_with_no_second_observer_are_not_each_others():
    files = [
        Upload(file.name.replace("top/", "top/Amy/"), file.content)
        for file in folder("S{n} {who}")
        if "KT" in file.name
    ]
    others = [
        Upload(one.name.replace("Amy", "Jon"), other.content) for one, other in zip(files, files[::-1], strict=True)
    ]
    question(files + others, "tells the observers apart", **METHOD)


def test_a_log_with_no_events_is_an_observer_and_a_template_is_not():
    logs = {"S1 KT": "hit,5 hit,9", "S1 ML": "hit,5", "S2 KT": "hit,7", "S2 ML": "", "Blank form": ""}
    study = coincide.study(
        [upload("behavior,time " + rows, f"top/{name}.csv") for name, rows in logs.items()], method="total-count"
    )
    assert (groups(study), [each.file for each in study.skipped]) == ([(None, None, 2, 2, 25)], ["Blank form.csv"])


def coder(who, *videos):
    header = "Observation~id,Media~file,Total~length,Subject,Behavior,Behavior~type,Start~(s),Stop~(s)"
    rows = (
        f"{who}{i},{video},{100.3 if who == 'MN' else 100},,near,STATE,5,{stop}"
        for i, (video, stop) in enumerate(videos)
    )
    return upload(" ".join([header, *rows]), f"{who}.csv")


def test_videos_of_one_name_in_different_folders_are_different():
    files = [
        coder("KL", ("/lab/day1/v.mp4", 15), ("/lab/day2/v.mp4", 25), ("/lab/day3/w.mp4", 9)),
        coder("MN", ("D:/work/day2/v.mp4", 15), ("D:/work/w.mp4", 9)),
    ]
    study = coincide.study(files, method="total-duration")
    assert study.observations.select("observation", "estimate").rows() == [
        ("day1/v.mp4", None),
        ("day2/v.mp4", 50),
        ("w.mp4", 100),
    ]


def test_a_coder_is_not_their_own_second_observer():
    files = [coder("KL", ("a.mp4", 15), ("b.mp4", 25), ("b.mp4", 9)), coder("MN", ("a.mp4", 10), ("c.mp4", 10))]
    study = coincide.study(files, **question(files, "two records", method="total-duration")[0])
    assert groups(study) == [(None, None, 3, 1, 50)]


@pytest.mark.parametrize(
    ("files", "what"),
    [
        ([coder("KL", ("a.mp4", 15)), coder("MN", ("b.mp4", 10))], "videos"),
        ([upload(f"session,date,time,stop 1,2026-03-0{n},5,{5 + 5 * n}", f"{n}.csv") for n in (1, 2)], "dates"),
    ],
)
def test_records_of_different_videos_or_dates_are_compared_only_on_request(files, what):
    with pytest.raises(coincide.Refusal, match=f"different {what}") as stop:
        coincide.ioa(files, method="total-duration")
    assert coincide.ioa(files, **stop.value.remedies[0]).estimate == 50


def test_lengths_under_a_second_apart_are_one():
    files = [exports.datatracker("A", [5], []), exports.datatracker("B", [5, 60.4], [], "Reliability", length=60.5)]
    result = coincide.ioa(files, method="exact-count", bin=10, behavior="hit")
    assert (result.duration, result.estimate) == (60, pytest.approx(500 / 6))


def test_a_file_that_states_its_observer_may_have_another_name_for_them():
    lines = {"KT": "Observer:~Katie", "ML": "Observer:~Max"}
    files = [
        Upload(file.name, lines[file.name[-6:-4]].replace("~", " ").encode() + b"\n" + file.content)
        for file in folder("{phase}/S{n} {who}")
    ]
    study = coincide.study(files, **METHOD)
    assert (groups(study), study.pairing[0].observer) == (RIGHT, "Katie")


def test_a_video_may_be_coded_on_different_days():
    files = [
        Upload(f"{who}.boris", exports.boris_project(who, hits, []).content.replace(b"03-02", day))
        for who, hits, day in (("KL", [5, 9], b"03-02"), ("MN", [5], b"04-11"))
    ]
    assert coincide.ioa(files, method="total-count", behavior="hit").estimate == 50
    assert coincide.study(files, method="total-count", behavior="hit").groups[0].mean == 50


def test_two_spellings_of_a_date_are_one_session():
    files = [
        upload("Date,Hits 2026-03-14,4 2026-03-15,5", "Ann.csv"),
        upload("Date,Hits 3/14/26,2 3/15/26,5", "Bob.csv"),
    ]
    assert groups(coincide.study(files, method="total-count")) == [(None, None, 2, 2, 75)]


def test_the_numbers_of_scans_mean_nothing_beside_what_the_sheets_state():
    files = []
    for i, file in enumerate(folder("{phase}/{n}/{who}")):
        lines = "Phase:,{1}\nSession:,{2}\nObserver:,{3}\n".format(*file.name.removesuffix(".csv").split("/"))
        files.append(Upload(f"top/IMG_{i + 231:04}.csv", lines.encode() + file.content))
    assert groups(coincide.study(files, **METHOD)) == RIGHT
