"""One small study under headings, names and marks that suggest a wrong reading."""

import pytest
from sessions.by_hand import upload

import coincide

# Client, date, and the two observers' counts. Each client's second session had one observer.
SESSIONS = [
    ("Nova", "12-19", 10, 8),
    ("Nova", "12-23", 7, None),
    ("Nova", "1-9", 5, 5),
    ("Teo", "12-19", 3, 6),
    ("Teo", "12-23", 0, None),
    ("Teo", "1-9", 9, 12),
]
TRUTH = [(90, 2, 3), (62.5, 2, 3)]


def table(header, row, absent=""):
    rows = (row.format(c=c, d=d, a=a, b=absent if b is None else b, n=4000 + len(c)) for c, d, a, b in SESSIONS)
    return upload(" ".join([header, *rows]))


def records():
    return [(c, d, who, n) for c, d, *counts in SESSIONS for who, n in zip("DP", counts, strict=True) if n is not None]


def figures(source, **options):
    study = coincide.study(source, **{"method": "total-count", **options})
    return [(pytest.approx(group.mean), group.n_checked, group.n_observations) for group in study.groups]


def answered(source, match, **options):
    with pytest.raises(coincide.Refusal, match=match) as stop:
        figures(source, **options)
    return figures(source, **stop.value.remedies[0])


@pytest.mark.parametrize("row", ["{c},{d},flop,{a},{b}", "C{n},{d},flop,{a},{b}", "{n},{d},flop,{a},{b}"])
def test_the_totals_of_clients_are_not_added_up(row):
    assert answered(table("Friend,Date,Behavior,Dana,Priya", row), "What is each row") in (TRUTH, TRUTH[::-1])


def test_a_mark_for_no_second_observer_keeps_the_session():
    header, row = "Client,Date,Dana,Priya", "{c},{d},{a},{b}"
    assert figures(table(header, row, "n/a")) == TRUTH
    assert answered(table(header, row, "-"), "is missing") == TRUTH


def test_a_column_headed_ioa_may_hold_the_second_record():
    source = table("Client,Date,Flop~(tech),Flop~(IOA),Spit~(tech),Spit~(IOA)", "{c},{d},{a},{b},1{a},{b}")
    assert figures(source, behavior="Flop") == TRUTH
    with pytest.raises(coincide.Refusal, match="percentages of agreement"):
        figures(table("Client,Date,Flop,Flop~IOA,Spit,Spit~IOA", "{c},{d},{a},9{a}%,1{a},100"))


def test_initials_beside_two_observers_are_the_clients():
    assert figures(table("Initials,Date,Therapist,2nd~observer", "{c},{d},{a},{b}")) == TRUTH


@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("Timestamp,Which~client?,Date,Who~is~filling~this~out?,How~many?", "2026-02-01~15:{}:02"),
        ("Time,Client,Date,Staff,Flopping", "9:{}~AM"),
    ],
)
def test_a_time_beside_each_total_makes_no_log(header, time):
    rows = [f"{time.format(10 + i * i % 47)},{c},{d},{who},{n}" for i, (c, d, who, n) in enumerate(records())]
    assert figures(upload(" ".join([header, *rows]))) == TRUTH


@pytest.mark.parametrize("heading", ["Video~time", "Time~of~incident", "Time~in~session"])
def test_other_headings_for_an_events_time(heading):
    rows = [f"{c},{d},{who},flop,0:{10 + 3 * i}" for c, d, who, n in records() for i in range(n or 1)]
    assert figures(upload(" ".join([f"Client,Date,Observer,Behavior,{heading}", *rows]))) == TRUTH


def test_dates_across_tabs_of_clients():
    files = [
        upload("Staff,Dec~19,Dec~23,Jan~9 D,10,7,5 P,8,,5", "Nova Baseline.csv"),
        upload("Staff,Dec~19,Dec~23,Jan~9 D,3,0,9 P,6,,12", "Teo Baseline.csv"),
    ]
    assert figures(files) == TRUTH


def test_a_forms_whole_line_in_one_cell():
    for gap in ("~~~", "~", "~|~"):
        line = gap.join(["Client:~{}", "Date:~{}", "Observer:~{}"]) + ",, Interval,Flop,Spit 1,{},1 2,0,2"
        files = [upload(line.format(*each), f"scan{i}.csv") for i, each in enumerate(records())]
        assert figures(files, behavior="Flop") == TRUTH


def test_files_named_by_month_and_day_in_folders_of_months():
    files = [
        upload(
            f"Interval,Count 1,{n} 2,0", f"d/{c}/{'January 2026' if d == '1-9' else 'December 2025'}/{c} {d} {w}.csv"
        )
        for c, d, w, n in records()
    ]
    study = coincide.study(files, method="total-count")
    assert [(group.client, group.mean) for group in study.groups] == [("Nova", 90), ("Teo", 62.5)]


@pytest.mark.parametrize("names", [["12-19", "1-9", "1-16"], ["28-3", "4-4", "11-4"], ["1-1", "1-2", "12-1"]])
def test_the_order_of_sessions_named_by_two_numbers(names):
    source = upload(" ".join(["Session,RBT,BCBA", *(f"{name},3,4" for name in reversed(names))]))
    assert coincide.study(source, method="total-count").observations["observation"].to_list() == names


def test_titles_of_phases_between_the_rows():
    source = upload("Session,RBT,BCBA Baseline,, 1,10,8 2,5,5 NCR,, 3,3,6 4,9,12")
    groups = coincide.study(source, method="total-count").groups
    assert [(group.phase, group.mean) for group in groups] == [("Baseline", 90), ("NCR", 62.5)]


def test_a_name_at_the_head_of_each_block_of_intervals():
    rows = [f"{c},{d},1,{a},{b or ''} ,,2,0,{'0' if b else ''}" for c, d, a, b in SESSIONS]
    assert figures(upload(" ".join(["Client,Date,Interval,RBT,BCBA", *rows]))) == TRUTH


def test_a_share_of_intervals_names_no_interval():
    source = upload("Observer,1,2,3,4,%~of~intervals D,Y,N,Y,Y,75% P,Y,N,N,Y,50%")
    assert coincide.ioa(source, method="interval-by-interval").estimate == 75


def test_tallies_of_letters_and_check_boxes():
    assert coincide.ioa(upload("Interval,RBT,BCBA 1,III,II 2,I,I 3,0,0"), method="total-count").estimate == 75
    assert coincide.ioa(upload("Interval,RBT,BCBA 1,☑,☑ 2,☐,☑"), method="interval-by-interval").estimate == 50


def test_upper_headings_that_stand_over_the_wrong_columns():
    source = upload(",SIB,,Aggression, BCBA,RBT,BCBA,RBT,Interval 0,0,1,1,1 0,0,1,1,2 1,0,0,0,3 1,1,0,1,4")
    with pytest.raises(coincide.Refusal, match="first 'BCBA' has none above it"):
        coincide.ioa(source, method="interval-by-interval")


def test_a_boris_offset_under_a_heading_with_wide_brackets():
    header = "Observation~id,Source,Time~offset~\uff08s\uff09,Subject,Behavior,Behavior~type,Time"
    files = [
        upload(f"{header} {who},v.mp4,{offset},,hit,POINT,{5 + offset}", f"{who}.csv")
        for who, offset in (("A", 0), ("B", 10))
    ]
    assert coincide.ioa(files, method="time-window", window=1).estimate == 100


def test_results_in_brief():
    one = coincide.ioa(upload("Interval,RBT,BCBA 1,3,2 2,1,1"), method="total-count")
    assert repr(one).endswith(": 75.0%>")
    assert one.to_frame()["estimate"].to_list() == [75]
    study = coincide.study(table("Client,Date,RBT,BCBA", "{c},{d},{a},{b}"), method="total-count")
    assert repr(study).endswith(": means 62.5% to 90.0%, 4 of 6 observations checked>")


def test_observers_with_names_of_two_words_above_the_behaviors():
    source = table(",,Dana~(RBT),,Priya~(BCBA), Client,Date,Flop,Spit,Flop,Spit", "{c},{d},{a},1{a},{b},{b}")
    assert figures(source, behavior="Flop") == TRUTH
    assert {each.observer for each in coincide.study(source, method="total-count").observers} == {
        "Dana (RBT)",
        "Priya (BCBA)",
    }


def test_each_observers_block_numbers_its_own_intervals():
    source = upload(
        "Observer:~D,,,Observer:~P,, Interval,Flop,Spit,Interval,Flop,Spit 1,3,0,1,2,0 2,1,2,2,1,1 3,0,0,3,0,0"
    )
    assert coincide.ioa(source, method="total-count").to_frame().select("group", "estimate").rows() == [
        ("Flop", 75),
        ("Spit", 50),
    ]


def test_a_grid_under_spans_of_seconds():
    grid = "Minute,0-15,16-30,31-45,46-60 1,+,-,+,- 2,-,-,+,{}"
    files = [upload(grid.format("+"), "RBT.csv"), upload(grid.format("-"), "BCBA.csv")]
    assert coincide.ioa(files, method="interval-by-interval").estimate == 87.5


def test_titles_that_may_be_clients_are_asked_about():
    source = upload("Session,RBT,BCBA Nova,, 1,10,8 2,7, 3,5,5 Teo,, 4,3,6 5,0, 6,9,12")
    assert answered(source, "each head a block") == TRUTH


def test_ditto_marks_and_words_for_no_value():
    source = upload("Client,Session,RBT,BCBA Nova,1,10,8 '',2,7,no~IOA '',3,5,5 Teo,4,3,6 '',5,0,no~IOA '',6,9,12")
    assert answered(source, "whole number") == TRUTH
