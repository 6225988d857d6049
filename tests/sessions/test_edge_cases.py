"""What stops a calculation, and the ordinary ways of typing a file that must not."""

import io

import polars as pl
import pytest
import xlsxwriter
from sessions.by_hand import upload

import coincide
from coincide.data.dataset import Upload

LOG = "observer,behavior,time A,hit,5 B,hit,6 "
STATES = "observer,behavior,time,stop B,cry,5,25 "
UNEVEN = "observer,behavior,time,stop,duration A,cry,5,15,30 A,cry,18,28,30 A,cry,29,30,30 B,cry,5,20,20"
WINDOW = {"method": "time-window", "window": 2}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LOG, {}, "method="),
        (LOG, {"method": "total"}, "total-count, total-duration or interval-by-interval"),
        (LOG, {"method": "time-window"}, "window="),
        (LOG, {"method": "mean-count", "duration": 60}, "bin="),
        (LOG, {"method": "mean-count", "bin": 10}, "duration="),
        (LOG, {"method": "mean-count", "bin": "1:75"}, "m:ss"),
        (LOG, {"method": "mean-count", "bin": 10, "duration": "1,200"}, "m:ss"),
        (LOG, {"method": "mean-count", "bin": 0.001, "duration": "2000:00:00"}, "7,200,000,000 intervals"),
        (LOG, {"method": "time-unit-kappa", "bin": 2, "window": 3, "duration": 60}, "multiple of bin="),
        (LOG, {"method": "mean-latency"}, "not a log"),
        (LOG, {"method": "total-duration"}, "no stop times"),
        (LOG, {"method": "mean-irt"}, "no gap"),
        (LOG, WINDOW | {"behavior": "kick"}, "No behavior is called 'kick'.*'hit'"),
        (LOG, WINDOW | {"cut": True}, "needs the length to cut to"),
        (LOG + "B,hit,75", WINDOW | {"duration": 60}, "(?s)after the end.*row 4.*75 s"),
        (LOG + "B,hit,-1", WINDOW, "row 4.*'-1'"),
        (LOG + "B,hit,soon", WINDOW, "row 4.*'soon'"),
        (LOG + "B,hit,inf", WINDOW, "row 4.*'inf'"),
        (LOG + "B,hit,", WINDOW, "(?s)time is blank.*row 4"),
        (LOG + "A,hit, A,hit, B,hit,", WINDOW, "time is blank"),
        ("observer,behavior,time A,hit,5 A,hit, B,,", WINDOW, "time is blank"),
        (LOG + "B,hit,9 ,hit,7", WINDOW, "(?s)its observer.*row 5"),
        (LOG + "B,,7", WINDOW, "(?s)its behavior.*row 4"),
        (LOG + "C,hit,7", WINDOW, "two observers, and there are more"),
        (LOG, WINDOW | {"observers": "A,C"}, "No observer is called 'C'"),
        ("observer,behavior,time A,hit,5", WINDOW, "only one"),
        ("observer,behavior,time A,, B,,", WINDOW, "undefined: neither"),
        ("observer,behavior A,hit B,hit", WINDOW, "no values or times"),
        ("observer,time,count A,5,3 B,5,2", WINDOW, "needs a log"),
        ("session,observer,time 1,A,5 2,B,5", WINDOW, "coincide study"),
        ("date,observer,time 1/2/26,A,5 2/2/26,A,9 1/2/26,B,5", WINDOW, "coincide study"),
        (STATES + "A,cry,24,8", {"method": "overlap"}, "(?s)before its start.*row 3"),
        (STATES + "A,cry,24,", {"method": "overlap"}, "(?s)no stop.*row 3"),
        (STATES + "A,cry,,9", {"method": "overlap"}, "(?s)no start.*row 3"),
        (STATES + "A,cry,15,25 A,cry,5,20", {"method": "overlap"}, "(?s)overlaps.*row 3"),
        (STATES + "A,cry,5,9 A,cry,12,20", {"method": "mean-duration"}, "different numbers.*overlap"),
        (UNEVEN, {"method": "total-count"}, "(?s)differ in length.*30 s and 20 s.*cut=True"),
        (UNEVEN, {"method": "total-count", "cut": True, "duration": 30}, "Unwatched"),
        ("observer,time,status A,1,START A,9,STOP B,2,START B,4,STOP", WINDOW, "'status' marks rows as starts"),
        ("observer,behavior,time A,hit,5 N/A,,", WINDOW, "(?s)saw nothing.*row 3"),
        ("interval,observer,value 1,A,1 Total,A,7 1,B,0 Total,B,9", {"method": "mean-count"}, "(?s)row 3.*total"),
        ("behavior,trial,A,B hit,1,1,0 hit,Mean,1,0", {"method": "mean-count"}, "(?s)one more interval.*row 3"),
        ("interval,A,B 1,1,1 2,2,", {"method": "exact-count"}, "row 3, interval 2, observer 'B': blank"),
        ("interval,A,B 1,1,1 2,NA,0", {"method": "trial-by-trial"}, "(?s)missing.*'NA'"),
        ("interval,A,B 1,1,1 2,1.5,2", {"method": "exact-count"}, "(?s)whole number.*'1.5'"),
        ("interval,A,B 1,1,1 2,-1,2", {"method": "scored-interval"}, "(?s)at least 0.*'-1'"),
        ("interval,A,B 1,0,0 2,0,0", {"method": "scored-interval"}, "undefined: neither"),
        ("interval,A,B 1,1,1 2,1,1", {"method": "unscored-interval"}, "undefined: both"),
        ("interval,A,B 1,1,1", {"method": "overlap"}, "needs a log"),
        ("interval,A,B 1,1,1", {"method": "ac1"}, "coincide ac1"),
        ("interval,observer,value 1,A,1 1,B,1 2,A,0", {"method": "exact-count"}, "other observer has no row"),
        ("interval,observer,value 1,A,1 1,B,1 1,A,0", {"method": "exact-count"}, "(?s)two values.*row 4"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(coincide.Refusal, match=message):
        coincide.ioa(upload(text), **options)


@pytest.mark.parametrize(
    "text",
    [
        "observer,behavior,time A,hit,62.4 A,hit,80 B,hit,64.4 B,hit,82.01",
        "Rater;Behaviour;Start~time~(s) A;hit;62,4 a;Hit~;80 B;hit;64,4 B;HIT;82,01",
        "Morning~session ,, TIME,Observer~ID,Behavior,Notes "
        "1:02.4,A,hit, 0:01:20,A,hit,loud ,,, 1:04.4,B,hit, 82.01,B,hit,",
    ],
)
def test_times_are_exact_however_they_are_typed(text):
    assert coincide.ioa(upload(text), **WINDOW).estimate == pytest.approx(100 / 3)


def test_cutting_keeps_only_the_time_that_both_watched():
    result = coincide.ioa(upload(UNEVEN), method="overlap", cut=True)
    assert (result.working.agreed, result.working.possible, result.duration) == (12, 15, 20)
    assert any("1 event left out, and 1 episode shortened" in note for note in result.notes)
    assert coincide.ioa(result.table(), **vars(result.options)).estimate == 80


def test_two_quiet_observers_agree_with_a_note():
    result = coincide.ioa(upload("observer,behavior,time A,, B,,"), method="total-count")
    assert (result.estimate, result.notes) == (100, ["Neither observer recorded this behavior."])


@pytest.mark.parametrize("row", ["B,none,", "B,NA,NA"])
def test_a_word_for_nothing_is_no_behavior_and_initials_are_an_observer(row):
    result = coincide.ioa(upload(f"observer,behavior,time NA,hit,5 NA,, {row}"), method="total-count")
    assert (result.group, result.estimate, result.observers) == ("hit", 0, ["NA", "B"])


def test_single_precision_times_keep_their_digits():
    log = pl.DataFrame({"observer": ["A", "B"], "time": pl.Series([602.1, 604.2], dtype=pl.Float32)})
    assert coincide.ioa(log, method="time-window", window=2.1).estimate == 100


def test_a_stop_equal_to_its_start_is_an_event_when_nothing_lasts():
    log = upload("observer,behavior,time,stop A,hit,5,5 B,hit,15,15")
    assert coincide.ioa(log, method="interval-by-interval", bin=10, duration=20).estimate == 0


def test_a_row_with_no_time_may_announce_every_record():
    assert coincide.ioa(upload(LOG + "A,hit, B,hit,"), **WINDOW).estimate == 100


@pytest.mark.parametrize("typed", ["self~injury", "Self-injury.", "self_injury", "\uff53elf-injury"])
def test_labels_that_look_alike_are_one_behavior(typed):
    log = upload(f"observer,behavior,time A,self-injury,5 B,{typed},6 A,level~-1,5 B,level~1,5")
    assert coincide.ioa(log, **WINDOW).to_frame()["estimate"].to_list() == [0, 0, 100]
    result = coincide.ioa(log, **WINDOW, behavior="self injury")
    assert (result.estimate, result.notes[0].endswith("as one behavior.")) == (100, True)


def test_a_pair_is_chosen_from_three():
    assert coincide.ioa(upload(LOG + "C,hit,70"), **WINDOW, observers="a,b").estimate == 100
    assert coincide.ioa(upload("trial,A,B,C 1,1,0,1 2,0,0,1"), method="exact-count", observers="B,C").estimate == 0


def test_a_file_per_observer_takes_the_files_names():
    files = [upload("behavior,time hit,5", "s1_reli.csv"), upload("behavior,time hit,6 hit,30", "s1_primary.csv")]
    result = coincide.ioa(files, **WINDOW)
    assert (result.estimate, result.observers) == (50, ["s1_primary", "s1_reli"])


def test_the_same_log_twice_is_not_counted_twice():
    with pytest.raises(coincide.Refusal, match="counted twice"):
        coincide.ioa([upload(LOG, "one.csv"), upload(LOG.replace("5", "7"), "two.csv")], **WINDOW, paths="*")


def test_minutes_that_a_spreadsheet_took_for_hours_never_miss_the_window():
    log = upload("observer,time A,1:30:00 B,1:31:00")
    with pytest.raises(coincide.Refusal, match="whole minute"):
        coincide.ioa(log, **WINDOW)
    assert coincide.ioa(log, **WINDOW, duration="2:00:00").estimate == 0
    assert coincide.ioa(log, **WINDOW, time_unit="m:ss").estimate == 100


def test_a_report_never_replaces_the_workbook_that_was_read(tmp_path):
    path = tmp_path / "report.xlsx"
    coincide.ioa(upload(LOG), **WINDOW, report=path)
    before, content = path.read_bytes(), io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet("log")
        for i, line in enumerate(LOG.split()):
            sheet.write_row(i, 0, line.split(","))
    with pytest.raises(coincide.Refusal, match="came from"):
        coincide.ioa(Upload(path.name, content.getvalue()), **WINDOW, sheet="log", report=path)
    assert path.read_bytes() == before
