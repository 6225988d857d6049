"""An importer's recordings as a table with a row per event, to which a Reading applies as to any other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from coincide.reading.body import Body
from coincide.sources.columns import Column, NumberColumn
from coincide.sources.grid import Grid
from coincide.sources.importers.recording import Event, Recording

# The headings of such a table that are also their columns' roles. Beside them stand 'observer' and 'observation', if
# the program states them, 'video name', and the user's own variables.
OWN_ROLES = (
    "time",
    "stop",
    "subject",
    "code",
    "role",
    "condition",
    "date",
    "name",
    "video",
    "duration",
    "begin",
    "lists",
)


class Export(NamedTuple):
    """The recordings of one file or sheet."""

    grid: Grid
    recordings: list[Recording]


def export_bodies(exports: Sequence[Export]) -> Iterator[Body]:
    """A table for each. A recording with no events has one empty row, which shows who watched."""
    videos = _video_names([{each.facts["video"] for each in own if "video" in each.facts} for _, own in exports])
    for grid, recordings in exports:
        events = [each.events or [Event("")] for each in recordings]
        behavior, time, stop, row, subject, code = zip(*(event for own in events for event in own), strict=True)
        columns = {"behavior": Column.of(behavior), "time": _numbers(time), "stop": _numbers(stop)}
        columns |= {name: Column.of(texts) for name, texts in (("subject", subject), ("code", code)) if any(texts)}
        owner = np.repeat(np.arange(len(recordings)), [len(own) for own in events])
        facts = [_facts(each, videos) for each in recordings]
        for name in dict.fromkeys(name for own in facts for name in own):
            codes, values = Column.of(own.get(name) for own in facts).coded
            columns[name] = Column(codes[owner], values)
        grid = replace(grid, columns=list(columns.values()), headings=[list(columns)], delimiter="", lengths=None)
        yield Body(grid, (), list(columns), grid.columns, NumberColumn(np.array([each or 0 for each in row], np.int64)))


def _numbers(values: Sequence[float | None]) -> Column:
    return NumberColumn(np.array(values, np.float64))


def _facts(recording: Recording, videos: dict[str, str]) -> dict[str, str]:
    facts = dict(recording.facts)
    if "video" in facts:
        facts |= {"video": videos[facts["video"]], "video name": _folders(facts["video"])[-1]}
    if recording.length:
        facts |= {"duration": str(recording.length), "begin": str(recording.begin or 0)}
    if recording.lists:
        facts["lists"] = "yes"
    taken = {*OWN_ROLES, "behavior", *facts}
    return facts | {
        f"{name} (variable)" if name.lower() in taken else name: text for name, text in recording.fields.items()
    }


def _folders(path: str) -> list[str]:
    return [name for name in re.split(r"[\\/]", path.removeprefix("file:")) if name] or [path]


def _video_names(by_file: Sequence[set[str]]) -> dict[str, str]:
    """Each video's name, with as many of its folders as tell it from another video of that name.

    Two computers keep one video in different places. So two paths are different videos only if one file has both, or
    they start in the same folder.
    """
    files: dict[str, set[int]] = {}
    for number, paths in enumerate(by_file):
        for path in paths:
            files.setdefault(path, set()).add(number)
    namesakes: dict[str, dict[str, list[str]]] = {}
    for path in files:
        namesakes.setdefault(_folders(path)[-1].casefold(), {})[path] = _folders(path)
    names: dict[str, str] = {}
    for paths_of_name in namesakes.values():
        depth = 1
        for (one, own), (other, others) in combinations(paths_of_name.items(), 2):
            if own != others and (own[0] == others[0] or files[one] & files[other]):
                while own[-depth:] == others[-depth:]:
                    depth += 1
        names |= {path: "/".join(folders[-depth:]) for path, folders in paths_of_name.items()}
    return names
