"""Whose record a file is, and of which observation, where the file itself does not say."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import PurePosixPath
from typing import NamedTuple

from coincide.behavior.importers.grid import word
from coincide.behavior.importers.recording import Recording
from coincide.behavior.roster import UNSTATED
from coincide.messages import Refusal, listed

CONTEXT = ("client", "phase", "condition", "observation", "date")
_ROLE = re.compile(r"(?<![a-z])(?:(prim(?:ary)?)|reli?(?:ability)?|secondary)(?![a-z])", re.IGNORECASE)
_SESSION = re.compile(r"(session|observation|obs)[-_ #]*\d+", re.IGNORECASE)
_NOT_CLIENTS = ("raw data", "export")


class Settled(NamedTuple):
    """The records with every fact that pairing needs, the files that only repeat one of them, and notes."""

    recordings: list[Recording]
    copies: list[str]
    notes: list[str]


def as_one_observation(recordings: list[Recording]) -> Settled:
    """Each file that names no observer is one. Two files are two observers even if they give one name."""
    partial = [name for name in CONTEXT if not all(each.has(name) for each in recordings)]
    recordings = [_without(each, partial) for each in recordings]
    stems = Counter(PurePosixPath(each.file).stem for each in recordings)
    names = [stem if stems[stem := PurePosixPath(each.file).stem] == 1 else each.file for each in recordings]
    recordings = [
        _with(each, observer=each.facts.get("role") or name or "A", role=_role(name))
        for each, name in zip(recordings, names, strict=True)
    ]
    recordings, notes = _roles_apart(recordings), []
    if len(recordings) == 2 and all("observer" in each.facts for each in recordings):
        one, other = recordings
        if _identity(one) == _identity(other) and _behaviors(one) & _behaviors(other):
            names = names if names[0] != names[1] else [f"{name} ({i})" for i, name in enumerate(names, 1)]
            recordings = [replace(each, facts=each.facts | {"observer": names[i]}) for i, each in enumerate(recordings)]
            notes.append("Both files name the same observer, so the files' names stand for the observers.")
        if _marks(one).total() > 2 and _marks(one) == _marks(other):
            notes.append("The two files hold exactly the same record. Check that one is not a copy of the other.")
    return Settled(*_without_copies(recordings), notes)


def as_study(recordings: list[Recording], chosen: bool) -> Settled:
    """The folders give the client. The video, or else the file's name without its role, gives the observation.

    `chosen` says that the user named the observers.
    """
    if len(recordings) == 1 and not recordings[0].is_export:
        return Settled(recordings, [], [])
    settled, by_folder = [], False
    for each in recordings:
        path, condition = PurePosixPath(each.file), word(str(each.facts.get("condition", "")))
        folders = [name for name in path.parent.parts if word(name) not in (*_NOT_CLIENTS, condition)]
        folders = [name for name in folders if not _ROLE.fullmatch(name)]
        session = next(filter(_SESSION.fullmatch, folders), None)
        client = "/".join(name for name in folders if name != session)
        name = session or each.video or _ROLE.sub("", path.stem).strip(" _-.")
        role = _role(path.stem) or _role(path.parent.name)
        observer = each.facts.get("role") or role or path.stem
        by_folder |= bool(client) and not each.has("client")
        settled.append(_with(each, client=client, observation=name or "1", observer=observer, role=role))
    for names in (("client",), ("phase", "condition")):
        stated = [any(map(each.has, names)) for each in settled]
        if any(stated):
            settled = [
                each if has else _with(each, **{names[0]: UNSTATED}) for each, has in zip(settled, stated, strict=True)
            ]
    notes = ["The files name no client, so each folder was taken as one."] * by_folder
    settled, copies = _without_copies(_roles_apart(settled))
    if not chosen:
        _check_primaries(settled)
    return Settled(settled, copies, notes)


def _check_primaries(recordings: list[Recording]) -> None:
    """Two primary records with one session number are more likely two clients than two observers."""
    found: dict[tuple[str, ...], Recording] = {}
    for each in recordings:
        if word(str(each.facts.get("role"))) == "primary" and "observation" in each.facts:
            other = found.setdefault(_identity(each)[:-1], each)
            if _identity(other) != _identity(each):
                raise Refusal(
                    f"The files {listed([other.file, each.file])} have one session and condition, and both are the "
                    "primary record. If they are of different clients, give each client a folder. If they are a "
                    "pair, name the observers with --observers A,B."
                )


def _with(recording: Recording, **defaults: str | float) -> Recording:
    missing = {name: value for name, value in defaults.items() if value and not recording.has(name)}
    if recording.has("observer") and "observer" not in recording.facts:
        missing.pop("role", None)
    return replace(recording, facts=recording.facts | missing)


def _without(recording: Recording, names: list[str]) -> Recording:
    facts, content = {name: value for name, value in recording.facts.items() if name not in names}, recording.content
    return replace(
        recording, facts=facts, content=content if isinstance(content, list) else content.drop(names, strict=False)
    )


def _role(name: str) -> str:
    found = _ROLE.search(name)
    return "" if not found else "Primary" if found[1] else "Reliability"


def _identity(recording: Recording) -> tuple[str, ...]:
    names = ("client", "phase", "condition", "observation", "observer")
    return tuple(word(str(recording.facts.get(name, ""))) for name in names)


def _behaviors(recording: Recording) -> set[object]:
    return set(recording.columns().get("behavior", [None]))


def _marks(recording: Recording) -> Counter[tuple[object, ...]]:
    """What was recorded, whatever the file's format and order."""
    columns = {name: values for name, values in sorted(recording.columns().items()) if name != "row"}
    filled = [value is not None for value in columns["time" if "time" in columns else "value"]]
    return Counter(compress(zip(*columns.values(), strict=True), filled))


def _roles_apart(recordings: list[Recording]) -> list[Recording]:
    """A program may keep one name for the primary and the reliability record. Then the role tells them apart."""
    roles: dict[tuple[str, ...], set[object]] = {}
    for each in recordings:
        if "role" in each.facts:
            roles.setdefault(_identity(each), set()).add(each.facts["role"])
    return [
        replace(each, facts=each.facts | {"observer": f"{each.facts['observer']} ({each.facts['role']})"})
        if "role" in each.facts and len(roles[_identity(each)]) > 1
        else each
        for each in recordings
    ]


def _without_copies(recordings: list[Recording]) -> tuple[list[Recording], list[str]]:
    """cometrics saves a session as JSON and again as CSV. The longer one, which lists the behaviors, is kept."""
    kept: dict[tuple[str, ...], list[Recording]] = {}
    copies = set()
    for each in sorted(recordings, key=lambda each: -each.height):
        alike = kept.setdefault(_identity(each), [])
        if "observer" in each.facts and any(_same(each, other) for other in alike):
            copies.add(each)
        else:
            alike.append(each)
    return [each for each in recordings if each not in copies], [each.file for each in recordings if each in copies]


def _same(one: Recording, other: Recording) -> bool:
    return one.facts.get("duration") == other.facts.get("duration") and _marks(one) == _marks(other)
