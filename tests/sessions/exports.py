"""Invented sessions, written the way each program writes them."""

import csv
import gzip
import io
import json
import zipfile
from itertools import zip_longest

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


def boris_project(who, hits, cries, offset=0, interval=(0, 0), more=None):
    events = [[time + offset, "", name, "", ""] for time, name, _ in _marks(hits, cries)]
    observation = {"type": "MEDIA", "date": "2026-03-02T10:00:00", "time offset": offset, "events": events}
    observation |= {"file": {"1": ["clip.mp4"], "2": []}, "media_info": {"length": {"clip.mp4": 60}}}
    ethogram = {"0": {"code": "hit", "type": "Point event"}, "1": {"code": "cry", "type": "State event"}}
    observations = {who: observation | {"observation time interval": list(interval)}} | (more or {})
    return Upload(f"{who}.boris", json.dumps({"behaviors_conf": ethogram, "observations": observations}).encode())


def boris_packed_project(who, hits, cries):
    return Upload(f"{who}.boris.gz", gzip.compress(boris_project(who, hits, cries).content))


def cometrics_current_csv(who, hits, cries):
    above = [[who, "Generated on", "March 22, 2026"], ["Field", "Value"], *_cometrics_fields(who, "Primary", 1).items()]
    events = [["hit", time, "None", "None"] for time in hits] + [["cry", *episode, "None"] for episode in cries]
    totals = [[], [], ["hit", "kick", "cry"], [len(hits), 0, sum(stop - start for start, stop in cries)]]
    return delimited(f"{who}.csv", [*above, ["Tag", "Time Onset", "Time Offset", "Frame Onset"], *events, *totals])


def _tracks(hits, cries):
    """Each behavior's stretches, in milliseconds."""
    spans = {"cry": cries, "hit": [(time, time) for time in hits]}
    return {name: [(round(1000 * start), round(1000 * stop)) for start, stop in own] for name, own in spans.items()}


def _clock(milliseconds, mark=":"):
    return f"00:{milliseconds // 60000:02}:{milliseconds // 1000 % 60:02}{mark}{milliseconds % 1000:03}"


def opf(name, database):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project", "!project\nversion: 5\n")
        archive.writestr("db", database)
    return Upload(name, content.getvalue())


def datavyu_project(who, hits, cries):
    lines = ["#4"]
    for name, cells in _tracks(hits, cries).items():
        lines += [f"{name} (MATRIX,true,)-code01|NOMINAL", *(f"{_clock(a)},{_clock(b)},()" for a, b in cells)]
    return opf(f"{who}.opf", "\n".join(lines))


def _side_by_side(tracks):
    return [f"{name}.{part}" for name in tracks for part in ("ordinal", "onset", "offset", "code01")]


def datavyu_by_cell(who, hits, cries):
    tracks = _tracks(hits, cries)
    columns = ([[i, *cell, ""] for i, cell in enumerate(cells)] for cells in tracks.values())
    rows = [[*a, *b, ""] for a, b in zip_longest(*columns, fillvalue=[""] * 4)]
    return delimited(f"{who}.csv", [[*_side_by_side(tracks), ""], *rows])


def datavyu_by_frame(who, hits, cries):
    tracks, rows = _tracks(hits, cries), []
    for frame, time in enumerate(range(0, 60_000, 100), 1):
        shown = (
            next(([i, a, b, ""] for i, (a, b) in enumerate(cells, 1) if a <= time <= b), [""] * 4)
            for cells in tracks.values()
        )
        rows.append([frame, time, *(cell for own in shown for cell in own), ""])
    return delimited(f"{who}.csv", [["nFrame", "time", *_side_by_side(tracks), ""], *rows])


def datavyu_json(who, hits, cries):
    passes = [
        {"name": name, "type": "MATRIX", "arguments": {"code01": "NOMINAL"}}
        | {"cells": [{"onset": _clock(a), "offset": _clock(b), "values": [""]} for a, b in cells]}
        for name, cells in _tracks(hits, cries).items()
    ]
    return Upload(f"{who}.json", json.dumps({"passes": passes}).encode())


def eaf(name, tiers, video="clip.mp4"):
    """`tiers` maps a name and an annotator to annotations: begin and end in milliseconds, and a value."""
    slots, parts = [], []
    for (tier, annotator), annotations in tiers.items():
        parts.append(f'<TIER TIER_ID="{tier}" ANNOTATOR="{annotator}">')
        for begin, end, value in annotations:
            n = len(slots)
            slots += [f'<TIME_SLOT TIME_SLOT_ID="t{n + i}" TIME_VALUE="{at}"/>' for i, at in enumerate((begin, end))]
            parts.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" '
                f'TIME_SLOT_REF1="t{n}" TIME_SLOT_REF2="t{n + 1}">'
                f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
            )
        parts.append("</TIER>")
    header = f'<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="file:///lab/{video}"/></HEADER>'
    body = f"{header}<TIME_ORDER>{''.join(slots)}</TIME_ORDER>{''.join(parts)}"
    return Upload(name, f'<?xml version="1.0"?><ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>'.encode())


def elan(who, hits, cries):
    return eaf(f"{who}.eaf", {(name, who): [(*span, "") for span in own] for name, own in _tracks(hits, cries).items()})


def elan_by_annotation(who, hits, cries):
    rows = [
        ["behavior", "", *(form for at in (a, b, b - a) for form in (_clock(at, "."), at / 1000)), name]
        for name, spans in _tracks(hits, cries).items()
        for a, b in spans
    ]
    return delimited(f"{who}.txt", rows, "\t")


def elan_by_tier(who, hits, cries):
    media = ["#file:///lab/clip.mp4 -- offset: 0, duration: 00:01:00.000 / 60.000 / 60000, ms per sample: 40.0"]
    tracks = _tracks(hits, cries)
    rows = [[*span, *(tier if tier == name else "" for tier in tracks)] for name in tracks for span in tracks[name]]
    return delimited(f"{who}.txt", [media, [], ["Beginn - msec", "Ende - msec", *tracks], *rows], "\t")


def observer_xt(who, hits, cries):
    kinds = {"START": "State start", "STOP": "State stop", "POINT": "State point"}
    header = "Date_dmy,Time_Relative_sf,Duration_sf,Observation,Event_Log,Behavior,Event_Type,Comment".split(",")
    rows = [
        ["02-03-2026", time, {a: b - a for a, b in cries}.get(time, 0), who, "Event log", name, kinds[kind], ""]
        for time, name, kind in _marks(hits, cries)
    ]
    return Upload(f"{who}.txt", delimited("", [header, *rows], ";").content.decode().encode("utf-16"))
