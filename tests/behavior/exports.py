"""Invented sessions, written the way each program writes them."""

import csv
import io
import json

from coincide.data.dataset import Upload


def delimited(name, rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return Upload(name, text.getvalue().encode())


def _marks(hits, cries):
    edges = [(time, "cry", kind) for episode in cries for time, kind in zip(episode, ("START", "STOP"), strict=True)]
    return sorted([*((time, "hit", "POINT") for time in hits), *edges])


def _spans(hits, cries):
    return [("cry", "STATE", *episode) for episode in cries] + [("hit", "POINT", time, time) for time in hits]


def boris_old_tabular(who, hits, cries, subject=""):
    above = [
        ["Observation id", who],
        [],
        ["Media file(s)"],
        [],
        ["Player #1", "clip.mp4"],
        [],
        ["Time offset (s)", "0.0"],
    ]
    header = "Time,Media file path,Total length,FPS,Subject,Behavior,Behavioral category,Comment,Status".split(",")
    rows = [
        [f"{time:.3f}", "clip.mp4", "60.000", 25, subject, name, "", "", kind]
        for time, name, kind in _marks(hits, cries)
    ]
    return delimited(f"{who}.csv", [*(row + [""] * (9 - len(row)) for row in above), header, *rows])


def boris_old_aggregated(who, hits, cries):
    header = "Observation id,Media file,Total length,Subject,Behavior,Modifiers,Behavior type,Start (s),Stop (s)"
    rows = [[who, "clip.mp4", "60.000", "No focal subject", name, "", *rest] for name, *rest in _spans(hits, cries)]
    return delimited(f"{who}.tsv", [header.split(","), *rows], "\t")


def boris_tabular(who, hits, cries):
    header = "Observation id,Observation duration,Source,Time offset (s),Media duration (s),Observer,Subject,Behavior"
    start = [f"{who} coding", "41.000", r"player #1:C:\videos\clip.mp4;b.mp4", "0.0", "45.000;15.000|70.000", who, ""]
    rows = [[*start, name, kind, time] for time, name, kind in _marks(hits, cries)]
    return delimited(f"{who}.csv", [[*header.split(","), "Behavior type", "Time"], *rows])


def boris_aggregated(who, hits, cries):
    header = (
        "Observation id,Source,Coding duration,Media duration (s),Subject,Behavior,Behavior type,Start (s),Stop (s)"
    )
    rows = [[who, "player #1:clip.mp4", "41.000", "60.000", "No focal subject", *span] for span in _spans(hits, cries)]
    return delimited(f"{who}.csv", [header.split(","), *rows])


def _cometrics_fields(who, role, session):
    fields = {"Condition Name": "Demand", "Data Recorder": who, "Primary Data": role, "Session Number": str(session)}
    return fields | {"Session Date": "March 22, 2026", "Session Time": 60}


def cometrics_json(who, hits, cries, role="Primary", session=1):
    history = [["hit", time, 0, None] for time in hits] + [["cry", list(episode), 0, None] for episode in cries]
    keys = {"Frequency": [["h", "hit"], ["k", "kick"]], "Duration": [["c", "cry"]]}
    content = _cometrics_fields(who, role, session) | {"Event History": history, "KSF": keys}
    return Upload(f"{who}.json", json.dumps(content).encode())


def cometrics_csv(who, hits, cries, role="Primary", session=1, header=("Onset", "Offset")):
    above = [
        [who, "Generated on", "March 22, 2026"],
        ["Field", "Value"],
        *_cometrics_fields(who, role, session).items(),
    ]
    events = [["hit", time, "", 0] for time in hits] + [["cry", *episode, 0] for episode in cries]
    return delimited(f"{who}.csv", [*above, ["Tag", *header, "Frame"], *events])


def cometrics_newer_csv(who, hits, cries):
    return cometrics_csv(who, hits, cries, header=("Time Onset", "Time Offset"))


def datatracker(who, hits, cries, role="Primary", session=1, condition="Demand", length=60):
    def presses(name, times):
        return [{"KeyDescription": name, "TimeIntoSession": time - 2e-12} for time in times]

    content = {
        "SessionSettings": {"Initials": who, "Role": role, "Session": session, "Condition": condition},
        "FrequencyKeyPresses": presses("hit", hits),
        "DurationKeyPresses": presses("cry", [time for episode in cries for time in episode]),
        "Keyset": {"FrequencyKeys": [{"KeyDescription": "hit"}], "DurationKeys": [{"KeyDescription": "cry"}]},
        "SessionStart": f"2026-03-{session:02}T10:00:00.000Z",
        "TimerMain": length,
    }
    return Upload(f"{session}_{condition}_{role}.json", json.dumps(content).encode())


def datavyu(who, hits, cries):
    rows = [[who, name, 1, round(1000 * start), round(1000 * stop), ""] for name, _, start, stop in _spans(hits, cries)]
    return delimited(f"{who}.csv", [["file", "column", "ordinal", "onset", "offset", "code01"], *rows])
