"""ELAN: an annotation file, or its export as delimited text, with a row per annotation or a column per tier.

A tier is a behavior. Where its annotations have values, each value is one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from coincide.messages import quoted
from coincide.sources.importers.recording import Event, Recording, damaged, seconds_in, stated, with_unseen
from coincide.sources.importers.rows import ExportTable, Lines, trimmed
from coincide.sources.importers.tracks import without_reliability

UNTIMED = "ELAN annotations with no times of their own, such as the words of an utterance, were not read."
MOST_WORDS = 4  # in a value that is a code; a longer one is a transcript or a comment
_MEDIA = re.compile(r"#(?P<url>.+?) -- offset: -?\d+, duration: [\d:.]+ / (?P<seconds>[\d.]+)")
# The words before the dash are in the language of the interface.
_TIME_HEADING = re.compile(r"(?P<what>.+) - (?P<form>hh:mm:ss\.ms|ss\.msec|msec|PAL(-50fps)?|NTSC)")
_TIME = re.compile(r"(?P<clock>\d\d:\d\d:\d\d\.\d{3})|(?P<seconds>\d+\.\d+)|(?P<ms>\d+)|(?P<frames>\d\d(:\d\d){3})")
_ANNOTATION_ID = re.compile(r"\s*\[a\d+\]$")


class Annotation(NamedTuple):
    """A stretch of one tier, in seconds."""

    tier: str
    begin: float
    end: float
    value: str
    row: int | None = None
    annotator: str = ""


def from_xml(content: bytes) -> list[Recording]:
    """A recording for each annotator, if the tiers name two or more."""
    root = _parsed(content)
    if (units := root.find("HEADER[@TIME_UNITS]")) is not None and units.get("TIME_UNITS") != "milliseconds":
        raise damaged(None, f"counts time in {quoted(units.get('TIME_UNITS'))}", "Save it again in ELAN.")
    spans, annotations, notes = _spans(root), [], []
    for tier in root.iterfind("TIER"):
        for each in tier.iterfind("ANNOTATION/*"):
            if span := spans.get(each.attrib["ANNOTATION_ID"]):
                value, annotator = each.findtext("ANNOTATION_VALUE", ""), tier.get("ANNOTATOR", "").strip()
                annotations.append(Annotation(tier.attrib["TIER_ID"], *span, value, None, annotator))
            else:
                notes = [UNTIMED]
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    video = "" if media is None else media.get("MEDIA_URL", "")
    tiers = {tier.attrib["TIER_ID"]: tier.get("ANNOTATOR", "").strip() for tier in root.iterfind("TIER")}
    return _recordings(annotations, tiers, video, None, notes)


def _parsed(content: bytes) -> Element:
    """ELAN writes no document type, so a file with one is refused before any entity in it is expanded."""

    def refuse(*_: object) -> None:
        raise damaged(None, "declares a document type, which ELAN never writes", "Save it again in ELAN.")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise damaged(None, f"is not whole XML ({error})", "Save it again in ELAN.") from None
    return builder.close()


def _spans(root: Element) -> dict[str, tuple[float, float]]:
    """The times of each annotation that has them, or that is the only one of its tier to refer to one that has."""
    slots = {
        slot.attrib["TIME_SLOT_ID"]: seconds_in(slot.get("TIME_VALUE")) / 1000
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    spans = {}
    for each in root.iter("ALIGNABLE_ANNOTATION"):
        begin, end = each.attrib["TIME_SLOT_REF1"], each.attrib["TIME_SLOT_REF2"]
        if begin in slots and end in slots:
            spans[each.attrib["ANNOTATION_ID"]] = slots[begin], slots[end]
    children: dict[str, list[str]] = {}
    for tier in root.iterfind("TIER"):
        parents = {each.attrib["ANNOTATION_ID"]: each.attrib["ANNOTATION_REF"] for each in tier.iter("REF_ANNOTATION")}
        if len(set(parents.values())) == len(parents):
            for child, parent in parents.items():
                children.setdefault(parent, []).append(child)
    waiting = list(spans)
    for parent in waiting:
        for child in children.pop(parent, []):
            spans[child] = spans[parent]
            waiting.append(child)
    return spans


def from_rows(lines: Lines) -> list[Recording]:
    """Lines that name the media may come first. They are the only place where ELAN states a length."""
    media = [found for line in lines[:10] if (found := _MEDIA.match(",".join(line)))]
    top = next((i for i, line in enumerate(lines[:20]) if any(line) and not _MEDIA.match(",".join(line))), None)
    if top is None:
        annotations: list[Annotation] | None = [] if media else None
    elif sum(bool(_TIME_HEADING.fullmatch(cell.strip())) for cell in lines[top]) > 1:
        annotations = list(_by_tier(ExportTable(lines, top)))
    else:
        annotations = _by_annotation(lines, top, sure=bool(media))
    if annotations is None:
        return []
    video, length = (media[0]["url"], seconds_in(media[0]["seconds"])) if media else ("", None)
    return _recordings(annotations, dict.fromkeys((each.tier for each in annotations), ""), video, length, [])


def _by_tier(table: ExportTable) -> Iterator[Annotation]:
    """Begin, end and duration come in that order, each in one format or several."""
    times: dict[str, tuple[int, float]] = {}
    for i, heading in enumerate(table.headings):
        if (found := _TIME_HEADING.fullmatch(heading)) and found["form"].endswith(("ms", "msec")):
            times.setdefault(found["what"], (i, 1000 if found["form"] == "msec" else 1))
    if len(times) < 2 or list(times)[1].lower().startswith("dur"):
        raise damaged(None, "lacks begin and end times", "Export it again with both, in seconds or milliseconds.")
    if len(set(table.column("file path", "file"))) > 1:
        raise damaged(None, "holds several ELAN files", "Export each by itself, or give the .eaf files.")
    begins, ends = (
        [seconds_in(cell, row) / per_second for cell, row in zip(table.cells(i), table.numbers, strict=True)]
        for i, per_second in list(times.values())[:2]
    )
    for i, tier in enumerate(table.headings):
        if tier not in ("", "File", "File Path") and not _TIME_HEADING.fullmatch(tier):
            for row, begin, end, value in zip(table.numbers, begins, ends, table.cells(i), strict=True):
                if value:
                    yield Annotation(tier, begin, end, value, row)


def _by_annotation(lines: Lines, top: int, sure: bool) -> list[Annotation] | None:
    """With no header, the layout is known by its first row: a tier, perhaps a participant, times, and a value.

    Any table may start with a word and numbers, so it must have ELAN's own clock format, or a duration that fits.
    """
    first = trimmed(lines[top])
    start = next((i for i in (1, 2) if len(first) > i + 1 and _TIME.fullmatch(first[i])), None)
    if start is None or not first[0] or _TIME.fullmatch(first[0]):
        return None
    if start == 1 and first[1].isdecimal() and not first[2].isdecimal():  # a participant's number
        start = 2
    forms = [found.lastgroup if (found := _TIME.fullmatch(cell)) else None for cell in first[start:]]
    if forms[0] in (None, "frames") or forms[0] not in forms[1:]:
        return None
    step = forms.index(forms[0], 1)

    def times(line: Sequence[str], row: int, count: int) -> list[float]:
        cells = [*line[start::step], "", ""][:count]
        return [seconds_in(cell.strip(), row) / (1000 if forms[0] == "ms" else 1) for cell in cells]

    has_duration, duration = forms[2 * step : 3 * step] == forms[:step], 0.0
    if has_duration:
        begin, end, duration = times(first, top + 1, 3)
        has_duration = abs(end - begin - duration) < 0.002
    if not (sure or (has_duration and duration > 0) or forms[0] == "clock" or (start == 2 and not first[1])):
        return None
    value = start + step * (3 if has_duration else 2)
    annotations = []
    for row, line in enumerate(lines[top:], top + 1):
        if any(line):
            begin, end = times(line, row, 2)
            annotations.append(Annotation(line[0].strip(), begin, end, "".join(line[value : value + 1]), row))
    return annotations


def _recordings(
    annotations: Iterable[Annotation], tiers: dict[str, str], video: str, length: float | None, notes: list[str]
) -> list[Recording]:
    """`tiers` gives each tier's annotator. Where there are several, a tier's name is taken without its annotator's."""
    several = len(set(tiers.values()) - {""}) > 1
    one_tier_each = several and len(set(tiers.values())) == len(tiers)
    behaviors: dict[tuple[str, str], dict[str, str]] = {}
    for tier, annotator in tiers.items():
        behavior = without_reliability(tier)
        role = "" if behavior == tier else "Reliability"
        if several and annotator:
            behavior = re.sub(rf"[-_. @(]*(?<![^\W_]){re.escape(annotator)}(?![^\W_])\)?", "", behavior).strip("-_. ")
        behaviors.setdefault((annotator or ("" if several else max(tiers.values())), role), {})[tier] = behavior
    if one_tier_each and len({name for own in behaviors.values() for name in own.values()}) > 1:
        behaviors = {who: dict.fromkeys(own, "") for who, own in behaviors.items()}  # the tiers are named for people
    events: dict[str, list[Event]] = {tier: [] for tier in tiers}
    names = {tier: behavior for own in behaviors.values() for tier, behavior in own.items()}
    for each in annotations:
        events[each.tier].append(_event(names[each.tier], each))
    checked = any(role for _, role in behaviors)
    return [
        Recording(
            "ELAN",
            with_unseen([event for tier in own for event in events[tier]], filter(None, own.values())),
            stated(observer=annotator, role=role or ("Primary" if checked else None), video=unquote(video)),
            length=length,
            lists=len(behaviors) > 1 and all(own.values()),
            notes=notes,
        )
        for (annotator, role), own in (behaviors or {("", ""): {}}).items()
    ]


def _event(tier: str, annotation: Annotation) -> Event:
    value = _ANNOTATION_ID.sub("", annotation.value).strip()
    if len(value.split()) > MOST_WORDS or value.lower() == tier.lower():
        value = ""
    event = Event(tier or value or "annotation", annotation.begin, annotation.end, annotation.row)
    return event._replace(code=value) if tier else event
