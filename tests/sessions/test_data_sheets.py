"""Data sheets and logs in the shapes that clinics keep them, mostly under headings that give no hint."""

import random

import pytest
from sessions.by_hand import upload

import coincide

_rng = random.Random(3)
A, C = ([int(_rng.random() < share) for _ in range(20)] for share in (0.5, 0.3))
B, D = [mark ^ (i % 5 == 0) for i, mark in enumerate(A)], [mark ^ (i % 4 == 1) for i, mark in enumerate(C)]
NUMBERS = range(1, 21)
INTERVALS, TRIALS, TOTALS = ({"method": name} for name in ("interval-by-interval", "trial-by-trial", "total-count"))
WINDOW, LENGTHS = {"method": "time-window", "window": 2}, {"method": "total-duration"}


def down(header, *columns):
    return " ".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def across(*rows):
    return " ".join(",".join(map(str, row)) for row in rows)


def marks(values, yes="+", no="-"):
    return [yes if value else no for value in values]


def source(texts):
    return upload(texts) if isinstance(texts, str) else [upload(text, f"{name}.csv") for name, text in texts.items()]


def figures(result):
    found = (
        [each.mean for each in result.groups]
        if hasattr(result, "n_checked")
        else [each.estimate for each in getattr(result, "each", [result])]
    )
    return pytest.approx(found)


def log(header, written):
    events = {"Marie": (10, 45, 80, 130), "Luc": (11, 46, 90, 131)}
    return " ".join([header, *(f"{who},cris,{written(time)}" for who, times in events.items() for time in times)])


def grid(values):
    return across(["Min", ":15", ":30", ":45", ":00"], *([m + 1, *marks(values[4 * m : 4 * m + 4])] for m in range(5)))


SHEET = down("Trial,Marie,Luc", NUMBERS, marks(A), marks(B))
LONG = [["Marie"] * 20 + ["Luc"] * 20, [*NUMBERS, *NUMBERS]]
EPISODES = " A,t,4,10 A,t,31,12 A,t,62,8 B,t,4,8 B,t,31,15 B,t,62,4"
SESSIONS = " 1,10,5 2,5,10 3,8,8 4,12,"


@pytest.mark.parametrize(
    ("texts", "options", "truth"),
    [
        (
            {"Marie": down("Période,Cris,Fuite", NUMBERS, A, C), "Luc": down("Période,Cris,Fuite", NUMBERS, B, D)},
            INTERVALS,
            [80, 75],
        ),
        ({"a": down("Interval,Marie", NUMBERS, A), "b": down("Interval,Luc", NUMBERS, B)}, INTERVALS, [80]),
        (
            {"obs1": down("Interval,Cris,Fuite", NUMBERS, A, C), "obs2": down("Interval,Fuite,Cris", NUMBERS, D, B)},
            INTERVALS,
            [80, 75],
        ),
        ({"Marie": grid(A), "Luc": grid(B)}, INTERVALS, [80]),
        (down("Time,Marie,Luc", [f"{i // 6}:{i % 6}0" for i in range(20)], A, B), INTERVALS, [80]),
        (down("Interval,Start,End,Marie,Luc", NUMBERS, range(0, 200, 10), range(10, 210, 10), A, B), INTERVALS, [80]),
        (down("Interval,Marie,Luc,Agree?", NUMBERS, A, B, marks(map(int.__eq__, A, B), "Y", "N")), INTERVALS, [80]),
        ("Technician:~Marie " + down("Interval,Marie,Luc", NUMBERS, A, B), INTERVALS, [80]),
        (down("Interval,cris_Marie,cris_Luc,fuite_Marie,fuite_Luc", NUMBERS, A, B, C, D), INTERVALS, [80, 75]),
        (down(",Marie,,Luc, Interval,cris,fuite,cris,fuite", NUMBERS, A, C, B, D), INTERVALS, [80, 75]),
        (down("Interval,cris,,fuite, ,Marie,Luc,Marie,Luc", NUMBERS, A, B, C, D), INTERVALS, [80, 75]),
        (down("Wer,Intervall,cris,fuite", *LONG, A + B, C + D), INTERVALS, [80, 75]),
        (down("Was,Intervall,Marie,Luc", ["cris"] * 20 + ["fuite"] * 20, LONG[1], A + C, B + D), INTERVALS, [80, 75]),
        (down("Wer,Intervall,Wert", *LONG, A + B), INTERVALS, [80]),
        (across(["Interval", *NUMBERS, "Total"], ["Marie", *A, sum(A)], ["Luc", *B, sum(B)]), INTERVALS, [80]),
        (down("Trial,Target,Marie,Luc", NUMBERS, ["cat", "dog"] * 10, marks(A), marks(B)), TRIALS, [80]),
        (down("Target,Marie,Luc", [3 * letter for letter in "abcdefghijklmnopqrst"], marks(A), marks(B)), TRIALS, [80]),
        (SHEET + " 21,, 22,,", TRIALS, [80]),
        ("Interval,A,B 1,1,1 2,2,1 3,1,2 4,1,1 5,5,5 6,0,0", {"method": "exact-count"}, [200 / 3]),
        ("Behavior,Marie,Luc hit,10,5 kick,8,8", TOTALS, [50, 100]),
        (log("Wer,Verhalten,Zeit", str), WINDOW, [60]),
        (log("Coder,Event,Elapsed~(msec)", lambda time: 1000 * time), WINDOW, [60]),
        (log("Staff,Response,Time~(min)", lambda time: round(time / 60, 4)), WINDOW, [60]),
        (log("Observer,Behavior,Time~of~day", lambda time: f"2:0{time // 60}:{time % 60:02}~pm"), WINDOW, [60]),
        (log("Observer,Behavior,Timestamp", lambda time: f"2026-03-02~14:0{time // 60}:{time % 60:02}"), WINDOW, [60]),
        ("observer,behavior,onset,duration" + EPISODES, LENGTHS, [90]),
        ("Observer,Behavior,Start,Dauer" + EPISODES, LENGTHS, [90]),
        ("observer,behavior,time A,S,1 A,s,2 A,s,3 B,S,1 B,s,2", TOTALS, [100, 50]),
    ],
)
def test_one_session_is_read_with_no_question(texts, options, truth):
    result = coincide.ioa(source(texts), **options)
    assert truth == figures(result)
    assert truth == figures(coincide.ioa(result.table(), **vars(result.options)))


@pytest.mark.parametrize(
    ("texts", "options", "truth"),
    [
        *(
            (header + SESSIONS, TOTALS, [200 / 3])
            for header in ("Sitzung,Marie,Luc", "Day,Primary,IOA", "Obs,Staff,Trainer")
        ),
        ("Session,Marie,Luc,IOA~% 1,10,5,50 2,5,10,50 3,8,8,100 Mean,7.67,7.67,66.7", TOTALS, [200 / 3]),
        ("Date,Observer~1,Observer~2,Count~1,Count~2 3/14/26,Ann,Bob,10,5 3/15/26,Cy,Bob,8,8", TOTALS, [75]),
        ("Session,Observer,Hits,Kicks 1,A,10,1 1,B,5,1 2,A,5,2 2,B,10,1 3,A,8,0", TOTALS, [50, 75]),
        ({"a": "observer,session,time A,1,5 A,2,5", "b": "observer,session,time B,1,5 B,1,9"}, TOTALS, [50]),
        ("Observer,Session~1,Session~2,Session~3 Marie,10,8,8 Luc,5,8,", TOTALS, [75]),
        (
            {"March": "Date,RBT,BCBA 3/14/26,10,5 3/15/26,5,5", "April": "Date,RBT,BCBA 4/14/26,9,9 4/15/26,5,"},
            TOTALS,
            [250 / 3],
        ),
        ("Date,Staff,Wet,Soap,Rinse,Dry 3/14/26,Ana,+,+,-,+ 3/14/26,Luis,+,-,-,+ 3/15/26,Ana,+,+,+,+", TRIALS, [75]),
        (
            "date,session,observer,time "
            + " ".join(f"2026-03-0{d},{n},{who},5" for d in (2, 3) for n in (1, 2) for who in "AB"),
            TOTALS,
            [100],
        ),
    ],
)
def test_many_sessions_are_read_with_no_question(texts, options, truth):
    study = coincide.study(source(texts), **options)
    assert truth == figures(study)
    assert coincide.study(study.table(), **vars(study.options)).groups == study.groups


@pytest.mark.parametrize(
    ("command", "texts", "options", "why", "truth"),
    [
        ("ioa", SHEET + " Réussite,55%,60%", TRIALS, "summaries", [80]),
        ("ioa", SHEET.replace("Luc", "Luc Initials,KT,ML"), TRIALS, "part of the header", [80]),
        ("ioa", SHEET + " 21,N/A,N/A 22,+,n/a", TRIALS, "missing", [80]),
        ("ioa", down("Interval,Marie,Luc", NUMBERS, marks(A, "✓", ""), marks(B, "✓", "")), INTERVALS, "missing", [80]),
        ("ioa", down("Interval,Marie,Luc", NUMBERS, marks(A, "sí", "no"), marks(B, "sí", "no")), INTERVALS, "sí", [80]),
        (
            "ioa",
            {"Cris": down("No.,Marie,Luc", NUMBERS, A, B), "Fuite": down("No.,Marie,Luc", NUMBERS, C, D)},
            INTERVALS,
            "Who",
            [80, 75],
        ),
        ("ioa", down("Interval,Aggression,SIB", NUMBERS, A, B), INTERVALS, "look like behaviors", [80]),
        ("ioa", {"Marie": down("cris", A), "Luc": down("cris", B)}, INTERVALS, "no column numbers", [80]),
        ("ioa", "Session,Marie,Luc 1,10,5 2,5,10 3,8,8", TOTALS, "coincide study", [200 / 3]),
        ("ioa", log("observer,behavior,time", lambda time: 1000 * time), WINDOW, "whole numbers", [60]),
        (
            "ioa",
            log("observer,behavior,time", lambda time: f"9:0{5 + time // 60}:{time % 60:02}~AM"),
            INTERVALS | {"bin": 10, "duration": 180},
            "after the end",
            [800 / 9],
        ),
        (
            "ioa",
            "tape,observer,behavior,time t1,A,x,5 t1,A,x,9 t1,B,x,5 t2,A,x,3 t2,B,x,3 t2,B,x,8",
            TOTALS,
            "separate sessions",
            [50],
        ),
        ("ioa", "observer,behavior,time A,tantrum,5 A,tantrum,9 B,tantrum,5 B,tantrun,9", TOTALS, "nearly", [100]),
        (
            "ioa",
            {"S1": down("Interval,Hit", NUMBERS, A), "S2": down("Interval,Hit", NUMBERS, B)},
            INTERVALS,
            "two sessions",
            [80],
        ),
        ("study", "Date,RBT,BCBA 3/14/26,10,5 3/14/26,5,10 3/15/26,8,8", TOTALS, "several values", [200 / 3]),
        ("study", "Session,Interval,A,B 1,1,x,x 1,2,,x 2,1,x, 2,2,,", INTERVALS | {"blank": 0}, "wholly blank", [50]),
    ],
)
def test_a_doubt_is_asked_about_and_the_first_remedy_is_right(command, texts, options, why, truth):
    with pytest.raises(coincide.Refusal, match=why) as stop:
        getattr(coincide, command)(source(texts), **options)
    remedy = stop.value.remedies[0]
    assert truth == figures(getattr(coincide, remedy.command or command)(source(texts), **remedy))


def test_totals_under_an_unknown_heading_are_not_added_up_in_silence():
    with pytest.raises(coincide.Refusal, match="What is each row"):
        coincide.ioa(upload("Sitzung,Marie,Luc 1,10,5 2,5,10 3,8,8"), **TOTALS)


def test_the_options_of_every_reading_apply():
    table = upload("junk,, k,n,v ok,1-A,1 ok,1-B,1 ok,2-A,0 ok,2-B,uno ok,3-A,1 ok,3-B,0 ok,4-A,1 ok,4-B,? no,5-A,1")
    result = coincide.ioa(
        table,
        **INTERVALS,
        header_rows=2,
        cells={"n": "{interval}-{observer}"},
        value="v",
        where="k=ok",
        recode={"uno": "1", "observer:A": "Ann"},
        exclude={"3": "fire drill"},
        missing="?",
        complete_cases=True,
        constant={"behavior": "hit"},
    )
    assert (result.group, result.observers, result.n_units, result.estimate) == ("hit", ["Ann", "B"], 2, 50)
    assert any("fire drill" in note for note in result.notes)
