"""One invented study, kept as different clinics might keep it. Each function writes it, and returns what to give."""

import csv
import json
import random
from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from sessions import exports

from layouts import as_workbook

CLIENTS, BEHAVIORS, PHASES = ("Amy", "Jon Q"), ("calling out", "pacing"), ("Usual care", "Tokens")
OBSERVERS, INTERVALS, WIDTH = ("KT", "ML"), range(1, 25), 10


class Session(NamedTuple):
    """`marks[observer][behavior]` has a 0 or 1 for each interval."""

    client: str
    phase: str
    number: int
    day: date
    marks: dict

    def rows(self, observer):
        return [[i, *(self.marks[observer][name][i - 1] for name in BEHAVIORS)] for i in INTERVALS]

    def events(self, observer):
        own = self.marks[observer]
        return [(name, WIDTH * i - 7 + k) for i in INTERVALS for k, name in enumerate(BEHAVIORS) if own[name][i - 1]]


def _sessions():
    rng = random.Random(12)
    for client in CLIENTS:
        for number in range(1, 11):
            first = {name: [int(rng.random() < 0.4) for _ in INTERVALS] for name in BEHAVIORS}
            second = {name: [mark ^ (rng.random() < 0.12) for mark in marks] for name, marks in first.items()}
            marks = dict(zip(OBSERVERS, [first, second][: 1 + (number % 3 != 0)], strict=False))
            yield Session(client, PHASES[number > 4], number, date(2026, 3, 13) + timedelta(3 * number), marks)


SESSIONS = list(_sessions())
RECORDS = [(session, observer) for session in SESSIONS for observer in session.marks]


def truth():
    """Client, behavior, phase, sessions, sessions checked and mean interval-by-interval agreement, in order."""
    for client, name, phase in ((c, b, p) for c in CLIENTS for b in BEHAVIORS for p in PHASES):
        own = [each.marks for each in SESSIONS if (each.client, each.phase) == (client, phase)]
        pairs = [list(zip(*(side[name] for side in marks.values()), strict=True)) for marks in own if len(marks) > 1]
        shares = [Fraction(100 * sum(a == b for a, b in pair), len(INTERVALS)) for pair in pairs]
        yield client, name, phase, len(own), len(pairs), float(sum(shares) / len(shares))


def save(path, rows, delimiter=",", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def save_book(path, sheets):
    path.parent.mkdir(parents=True, exist_ok=True)
    return as_workbook(sheets, path)


def side_by_side(session, name):
    return [
        [i, *(session.marks[who][name][i - 1] if who in session.marks else "" for who in OBSERVERS)] for i in INTERVALS
    ]


def one_long_table(top):
    rows = [
        [s.client, s.phase, s.number, who, name, i, s.marks[who][name][i - 1]]
        for s, who in RECORDS
        for name in BEHAVIORS
        for i in INTERVALS
    ]
    random.Random(1).shuffle(rows)
    return save(top / "all.csv", [["Learner", "Phase", "Session #", "Scored by", "Target", "Interval", "Score"], *rows])


def names_written_once(top):
    rows = [
        [s.client, s.phase, s.number, name, *row]
        for s in SESSIONS
        for name in BEHAVIORS
        for row in side_by_side(s, name)
    ]
    shown = [
        [cell if i > 3 or k == 0 or rows[k - 1][: i + 1] != row[: i + 1] else "" for i, cell in enumerate(row)]
        for k, row in enumerate(rows)
    ]
    return save_book(
        top / "all.xlsx",
        {"Data": [["IOA log"], [], ["Client", "Phase", "Session", "Behavior", "Interval", *OBSERVERS], *shown]},
    )


def folders_and_initials(top):
    for s, who in RECORDS:
        save(top / s.client / s.phase / f"Session {s.number} {who}.csv", [["Interval", *BEHAVIORS], *s.rows(who)])
    save(top / "Template.csv", [["Interval", *BEHAVIORS], *([i, "", ""] for i in INTERVALS)])
    save(top / "Staff.csv", [["Name", "Phone"], ["KT", "555 0100"], ["ML", "555 0101"]])
    return top


def a_folder_for_each_observer_in_spanish(top):
    for s, who in RECORDS:
        rows = [["Intervalo", *BEHAVIORS], *s.rows(who)]
        save(top / who / f"{s.client}_{s.phase}_sesión {s.number:02}.csv", rows, ";", "cp1252")
    return top


def dates_and_a_suffix(top):
    for s, who in RECORDS:
        name = f"{s.day:%B} {s.day.day}{' (check)' if who == 'ML' else ''}.csv"
        rows = [[i, *("+" if mark else "-" for mark in marks)] for i, *marks in s.rows(who)]
        save(top / s.client / s.phase / name, [["Interval", *BEHAVIORS], *rows])
    return top


def lines_above_the_table(top):
    for k, (s, who) in enumerate(RECORDS):
        lines = [["Partial interval sheet"], [f"Client: {s.client}", "", f"Phase: {s.phase}"], ["Date:", f"{s.day}"]]
        total = ["Total", *(sum(s.marks[who][name]) for name in BEHAVIORS)]
        rows = [*lines, ["Observer:", who], [], ["Interval", *BEHAVIORS], *s.rows(who), total]
        save_book(top / f"scan{k:03}.xlsx", {"Sheet1": rows})
    return top


def a_workbook_per_client_with_a_tab_per_session(top):
    for client in CLIENTS:
        sheets = {"Read me": [["Mark each interval."]]}
        for s in (each for each in SESSIONS if each.client == client):
            header = [["", BEHAVIORS[0], "", BEHAVIORS[1], ""], ["Interval", *OBSERVERS, *OBSERVERS]]
            one, other = (side_by_side(s, name) for name in BEHAVIORS)
            sheets[f"{s.phase} {s.number}"] = [*header, *(a + b[1:] for a, b in zip(one, other, strict=True))]
        save_book(top / f"{client}.xlsx", sheets)
    return top


def grids_of_minutes(top):
    for s, who in RECORDS:
        for name, marks in s.marks[who].items():
            rows = [[minute + 1, *marks[6 * minute : 6 * minute + 6]] for minute in range(4)]
            role = "primary" if who == "KT" else "reliability"
            rows = [["Behavior:", name], ["Minute", ":10", ":20", ":30", ":40", ":50", ":60"], *rows]
            save(top / s.client / s.phase / f"S{s.number}" / f"{name} {role}.csv", rows)
    return top


def form_responses(top):
    rows = [
        [f"{s.day} 17:0{k}:00", s.client, s.phase, s.number, who, name, *("Yes" if mark else "No" for mark in marks)]
        for k, (s, who) in ((k % 10, each) for k, each in enumerate(RECORDS))
        for name, marks in s.marks[who].items()
    ]
    header = ["Timestamp", "Client", "Phase", "Session", "Your name", "Behavior", *(f"Interval {i}" for i in INTERVALS)]
    return save(top / "responses.csv", [header, *rows])


def a_log_per_client_in_milliseconds(top):
    for client in CLIENTS:
        rows = [
            [s.phase, f"{s.day:%d.%m.%Y}", who, name, 1000 * time]
            for s, who in RECORDS
            if s.client == client
            for name, time in s.events(who)
        ]
        save(top / f"{client}.tsv", [["Stage", "Day", "Coder", "Response", "Onset (ms)"], *rows], "\t")
    return top


def logs_with_times_of_day(top):
    for s, who in RECORDS:
        rows = [[f"{s.number + 1}:{15 + time // 60}:{time % 60:02} PM", name] for name, time in s.events(who)]
        lines = [[f"Session start: {s.number + 1}:15 PM"], ["Session length: 4 min"]]
        save(top / f"{s.client} - {s.phase} - {s.day} - {who}.csv", [*lines, ["Time", "Event"], *rows])
    return top


def datatracker_folders(top):
    for s, who in RECORDS:
        role = "Primary" if who == "KT" else "Reliability"
        session = json.loads(exports.datatracker(who, [], [], role, s.number, s.phase, 240.02).content)
        session["SessionSettings"]["DurationS"] = 240
        session["Keyset"] = {"FrequencyKeys": [{"KeyDescription": name} for name in BEHAVIORS]}
        session["FrequencyKeyPresses"] = [{"KeyDescription": name, "TimeIntoSession": at} for name, at in s.events(who)]
        (top / s.client / s.phase).mkdir(parents=True, exist_ok=True)
        (top / s.client / s.phase / f"{s.number}_{s.phase}_{role}.json").write_text(json.dumps(session))
    return top


def a_boris_export_per_coder(top):
    header = "Observation id,Source,Media duration (s),Child,Phase,Subject,Behavior,Behavior type,Start (s),Stop (s)"
    for who, home, length in (("KT", "/Volumes/lab", 240), ("ML", "D:/Videos", 240.04)):
        rows = [
            [
                f"{who} no. {k * 7 % 41}",
                f"player #1:{home}/{s.client}/visit{s.number}.mp4",
                length,
                s.client,
                s.phase,
                "",
                name,
                "POINT",
                time,
                time,
            ]
            for k, (s, observer) in enumerate(RECORDS)
            if observer == who
            for name, time in s.events(who)
        ]
        save(top / f"{who}.csv", [header.split(","), *rows])
    return top


CLINICS = [
    *(one_long_table, names_written_once, folders_and_initials, a_folder_for_each_observer_in_spanish),
    *(dates_and_a_suffix, lines_above_the_table, a_workbook_per_client_with_a_tab_per_session, grids_of_minutes),
    *(form_responses, a_log_per_client_in_milliseconds, logs_with_times_of_day, datatracker_folders),
    a_boris_export_per_coder,
]
