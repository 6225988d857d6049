"""Whose record an export is, and of which session, where its program does not say."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from coincide.messages import Refusal, Remedy, listed
from coincide.reading.reading import Reading
from coincide.reading.sessions.draft import CONTEXT, ROLES, Draft, Task
from coincide.reading.sessions.exports import OWN_ROLES
from coincide.reading.sessions.meanings import IGNORED, Meaning, meanings
from coincide.reading.sessions.opening import SessionTable
from coincide.reading.sessions.places import Places, told, whole_names
from coincide.reading.sessions.splitting import BELOW
from coincide.sources.columns import texts_of

Drafts = Mapping[SessionTable, Draft]
_PEOPLE = ("observer", "role")


def hint_export(draft: Draft) -> None:
    """An importer's columns have their roles. A variable of the user's may name the observer, client or session."""
    for each in list(draft.free):
        role = "variable" if each.heading == "behavior" else each.heading
        if role in (*OWN_ROLES, "variable", "observer", "observation") and role not in draft.given:
            draft.give(role, each)
        elif role in (*OWN_ROLES, "variable", "video name"):
            draft.drop(each)
    for role in (*_PEOPLE, *CONTEXT):
        for each in draft.hinted(role):
            if not all(each.cells):
                draft.drop(each)
        draft.give_hinted(role)


def propose_for_exports(drafts: Drafts, declared: Reading, task: Task) -> dict[Draft, dict[str, Any]]:
    """Settle the observer and session of each draft, and give the options for its paths."""
    videos = {video for _, video in _recordings(drafts, "video")}
    one_session = not task.many and (len(_recordings(drafts)) <= 2 or (len(videos) == 1 and "" not in videos))
    options: dict[Draft, dict[str, Any]] = {draft: {} for draft in drafts.values()}
    if not one_session and (folders := _folders(drafts, declared, task)):
        for draft in options:
            own = folders.only({role for role in folders.roles.values() if not draft.has(role)})
            options[draft] = {"paths": own.pattern}
            draft.given |= set(own.roles.values())
    lacking = {table: draft for table, draft in drafts.items() if not draft.has("observer")}
    if lacking and (paths := _observers(lacking, declared, task, one_session=one_session)):
        options |= dict.fromkeys(lacking.values(), paths)
    without_video = {drafts[table] for table, video in _recordings(drafts, "video") if not video}
    for draft in () if one_session else options:
        source = draft.roles.get("name" if draft in without_video else "video")
        if not draft.has("observation") and source and source != draft.roles.get("observer"):
            draft.roles["observation"] = source
    return options


def _recordings(drafts: Drafts, role: str = "name") -> list[tuple[SessionTable, str]]:
    """For each recording, its table and what it has in a role."""
    found = []
    for table, draft in drafts.items():
        body = table.body
        own = [each for name in ("name", "observer", "role", "observation") for each in draft.roles.get(name, ())]
        codes = [body.columns[draft.columns.index(each)].codes for each in own]
        starts = np.flatnonzero(np.diff([np.zeros(len(body), int), *codes], prepend=-2).any(0))
        column = draft.roles.get(role)
        texts = body.columns[draft.columns.index(column[0])].texts(starts) if column else [""] * len(starts)
        found += [(table, text) for text in texts]
    return found


def _folders(drafts: Drafts, declared: Reading, task: Task) -> Meaning | None:
    """The client, phase or session that the folders name. A program names its files by what they state."""
    places = Places(drafts, declared, task)
    if not places.by_path or not any("/" in name for name in places.names):
        return None
    stated = {role: places.stated(role) for role in CONTEXT if all(draft.has(role) for draft in drafts.values())}
    names = [name[: name.rfind("/") + 1] + "file" for name in places.names]
    found = meanings(names, stated | {"observer": [""] * len(names)}, places.distance, sessions_named=True)[0]
    *pieces, last = found.pieces
    pieces.append(last.removesuffix("file") + BELOW if isinstance(last, str) and last.endswith("file") else last)
    return replace(found, names=places.names, pieces=pieces) if set(found.roles.values()) - {IGNORED} else None


def _observers(drafts: Drafts, declared: Reading, task: Task, *, one_session: bool) -> dict[str, Any]:
    """The observer is a role, a part of the recording's name, or a part of the path; or else the whole name."""
    each_draft = list(dict.fromkeys(drafts.values()))
    names = [name for _, name in _recordings(drafts)]
    if one_session and len(names) == 1:
        _check_tracks(each_draft[0], next(iter(drafts)).program)
    if one_session and all(names) and len(set(names)) == len(names):
        return _by_column(each_draft, "name")
    places = Places(drafts, declared, task)
    if any("role" in draft.roles for draft in each_draft):
        _by_column(each_draft, "role")
        if one_session or all("name" in draft.roles or "video" in draft.roles for draft in each_draft):
            return {}
        return _by_paths(places)
    if one_session:
        return places.options(whole_names(places.names)) if places.by_path else {}
    sessions = [text for _, text in _recordings(drafts, "observation")]
    sessions = sessions if all(sessions) else [text for _, text in _recordings(drafts, "video")]
    if all(names) and _by_parts_of_names(each_draft, names, sessions):
        return {}
    names_recur = all(names) and all(sessions) and len(set(names)) < len(names)  # so they are the observers'
    if len(drafts) < len(names) and all(sessions) and places.by_path:  # a file for each coder
        found = meanings(places.names, {"observation": [""] * len(drafts)}, places.distance)[0]
        if found.sessions:
            return _given(places, found)
    elif len(drafts) == len(names) and places.by_path and not names_recur:
        with_videos = {"observation": sessions} if all(sessions) else {}
        found = meanings(places.names, with_videos, places.distance)[0]
        if found.sessions or not all(names):
            return _given(places, found)
    return _by_column(each_draft, "name") if all(sessions) else {}


def _check_tracks(draft: Draft, program: str) -> None:
    """One Datavyu or ELAN file may hold both observers, in columns or tiers that are named for them."""
    if program not in ("Datavyu", "ELAN") or "variable" in draft.given:
        return
    tracks = texts_of(draft.body.columns[draft.columns.index(draft.roles["variable"][0])].values)
    remedies = []
    for each in meanings(tracks, {}, lambda *_: 1.0) if len(tracks) > 1 else ():
        if each.sessions and len(each.pieces) > 1:
            roles = {part: role if role == "observer" else "behavior" for part, role in each.roles.items()}
            options: dict[str, Any] = {"cells": {"behavior": replace(each, roles=roles).pattern}}
            if len(roles) == 1:  # what the names share is the behavior
                options["constant"] = {"behavior": "".join(p for p in each.pieces if isinstance(p, str)).strip("-_. ")}
            remedies.append(Remedy(f"The observers are {listed(each.distinct('observer'), 3)}.", options))
    if len(tracks) == 2:
        by_track = {"column": {"observer": ["behavior"]}, "constant": {"behavior": "coded"}}
        remedies.append(Remedy(f"The observers are {listed(tracks)}.", by_track))
    if remedies:
        why = f"The file has only one observer, unless the names {listed(tracks, 4)} tell two apart."
        raise Refusal(why + " Otherwise give the second observer's file too.", remedies=remedies, kind="one-observer")


def _by_column(drafts: Sequence[Draft], role: str) -> dict[str, Any]:
    for draft in drafts:
        if role in draft.roles:
            draft.roles["observer"] = draft.roles[role]
        elif role == "role":  # beside a reliability column in another file
            draft.constant["observer"] = "Primary"
    return {}


def _by_paths(places: Places) -> dict[str, Any]:
    found = places.propose()
    return _given(places, found) if found else {}


def _given(places: Places, meaning: Meaning) -> dict[str, Any]:
    kept = {role for role in meaning.roles.values() if not any(role in draft.roles for draft in places.drafts)}
    meaning = meaning.only(kept | {"observer"})
    for draft in places.drafts:
        draft.given |= set(meaning.roles.values())
    return places.options(meaning)


def _by_parts_of_names(drafts: Sequence[Draft], names: Sequence[str], sessions: Sequence[str]) -> bool:
    """Names such as 'pen3_KL' hold the observer, and the session too where no video shows it."""
    if not all(sessions):
        names = list(dict.fromkeys(names))  # the columns of one Datavyu file are exported apart
    found, *rivals = meanings(names, {"observation": sessions} if all(sessions) else {}, lambda *_: 1.0)
    if 4 * sum(map(len, found.sessions)) < len(names) or len(found.distinct("observer")) > max(4, len(names) / 2):
        return False
    if rivals and not found.sure and not all(sessions) and drafts[0].declared.doubts(ROLES):
        remedies = [Remedy(told(each), {"cells": {"name": each.pattern}}) for each in (found, *rivals)]
        raise Refusal(
            f"Which part of the names {listed(names, 3)} tells the observers apart?", [], remedies, kind=ROLES
        )
    roles = {role for role in found.roles.values() if not any(draft.has(role) for draft in drafts)}
    for draft in drafts:
        draft.cells["name"] = found.only(roles.intersection(_PEOPLE) if all(sessions) else roles).pattern
    return True
