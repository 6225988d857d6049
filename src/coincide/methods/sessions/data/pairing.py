"""How the files became clients, phases, sessions and observers, and the doubts about who was paired with whom."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations, permutations

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.messages import Place, Refusal, Remedy, listed, mention, quoted
from coincide.methods.sessions.data.entries import SessionEntries, numbered
from coincide.methods.sessions.data.exclusions import SESSION
from coincide.methods.sessions.data.observations import NO_DAY, Observations
from coincide.methods.sessions.times import refuse_any
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.labels import one_key_apart
from coincide.reading.reading import Reading
from coincide.sources.spelling import key

_VIDEO = re.compile(r"^(?:.*/)?([^/]+)\.[a-z]\w{1,3}$")  # its name, without folders and ending
MOST_COMPARED = 300  # lone sessions that differ in one name, among which near matches are looked for


@dataclass(frozen=True)
class Paired:
    """One observer's record of one session, the file or sheet that holds it, and the observer it is compared with."""

    file: str
    client: str | None
    phase: str | None
    observation: str | None
    observer: str
    partner: str | None


def pairing(data: Observations) -> list[Paired]:
    """An item per record, in the order of the sessions. With one table there is none: its own columns show it."""
    entries = data.entries
    if len(entries.names["table"]) < 3 and not entries.has("name"):
        return []
    first, second = (data.of_side(side, "observer")[data.checked].tolist() for side in ("first", "second"))
    pairs = set(zip(data.cells["occasion"][data.checked].tolist(), first, second, strict=True))
    partners = {(occasion, one): other for occasion, *both in sorted(pairs) for one, other in (both, both[::-1])}
    own = data.watchers[np.argsort(data.occasion[data.watchers], kind="stable")]
    keys = zip(data.occasion[own].tolist(), entries.codes["observer"][own].tolist(), strict=True)
    others = [entries.names["observer"][partners.get(each, -1)] for each in keys]
    columns = [entries.texts(column, own) for column in ("table", *SESSION, "observer")]
    return [
        Paired(file, client or None, phase or None, observation or None, observer, partner or None)
        for file, client, phase, observation, observer, partner in zip(*columns, others, strict=True)
    ]


def unpaired(records: list[Paired]) -> list[str]:
    """The files in which no record has a partner."""
    paired = {each.file for each in records if each.partner}
    files = dict.fromkeys(each.file for each in records)
    return [file for file in files if file not in paired] if len(files) > 1 else []


def check_pairing(data: Observations, reading: Reading, options: BehaviorOptions) -> None:
    """Ask where a pair may be none, or two lone records may be a pair."""
    entries, occasion = data.entries, data.occasion[data.watchers]
    is_paired = np.isin(occasion, data.cells["occasion"][data.checked])
    if reading.doubts("different-sessions"):
        _check_pairs(data, is_paired)
    if reading.doubts("near-behaviors") and not reading.exact:
        _check_behaviors(entries)
    if not isinstance(options, StudyOptions):
        return
    if reading.doubts("two-primaries") and not options.observers:
        _check_primaries(data)
    heads = numbered(len(occasion), occasion, entries.codes["observer"][data.watchers])[1]
    is_lone = np.bincount(occasion[heads])[occasion] == 1
    if reading.doubts("near-names"):
        _check_near_names(entries, data.watchers[is_lone], data.watchers[~is_lone], reading)
        _check_misfiled(entries, data.watchers, is_lone)
    several = any(len(entries.names[column]) > 2 for column in ("table", "observer", "name"))
    if is_lone.all() and several and reading.doubts("no-pairs"):
        how = mention("paths", "{phase}/Session {observation} {observer}")
        how = mention("cells", "name={observation}_{observer}") if entries.has("name") else how
        examples = [_described(entries, int(entry)) for entry in data.watchers[:6]]
        raise Refusal.at(
            "No session has a second observer. Two records pair if client, phase and session match:",
            examples,
            "If the names hold these, say where, as in " + how + ".",
            len(occasion),
            remedies=[Remedy("No session was checked: report only that.", {"accept": ["no-pairs"]})],
            kind="no-pairs",
        )


def _described(entries: SessionEntries, entry: int) -> Place:
    said = [f"{column} {quoted(name)}" for column in (*SESSION, "observer") if (name := entries.name(column, entry))]
    return Place(": ".join(filter(None, [entries.name("table", entry), ", ".join(said)])))


def _check_pairs(data: Observations, is_paired: Flags) -> None:
    """The date of a video's coding says nothing, so dates count only where no video is named."""
    entries, own = data.entries, data.watchers[is_paired]
    videos = np.unique([key(name) for name in entries.names["video"]], return_inverse=True)[1] - 1
    video, occasion = videos[entries.codes["video"][own]], data.occasion[own]
    for column, values, known in (
        ("video", video, video >= 0),
        ("date", data.days[is_paired], (data.days[is_paired] != NO_DAY) & (video < 0)),
    ):
        highest = np.full(int(occasion.max(initial=0)) + 1, -1, np.int64)
        np.maximum.at(highest, occasion[known], values[known])

        def place(i: int, column: str = column) -> Place:
            names = entries.texts(column, own[occasion == occasion[i]])
            return entries.place(int(own[i]), listed(list(dict.fromkeys(filter(None, names)))))

        refuse_any(
            known & (values != highest[occasion]),
            f"Two records of different {column}s would be compared:",
            place,
            "Check that the files are a pair.",
            Remedy("They are of the same session: compare them.", {"accept": ["different-sessions"]}),
            kind="different-sessions",
        )


def _check_behaviors(entries: SessionEntries) -> None:
    """A name that one observer alone uses, and that is one key away from another, would be a behavior of its own."""
    names = entries.names["behavior"][:-1][:MOST_COMPARED]
    near = [pair for pair in permutations(range(len(names)), 2) if one_key_apart(*(key(names[i]) for i in pair))]
    if not near or entries.has("lists") or entries.has("code") or entries.has("subject"):
        return
    _, first = entries.groups("behavior", "observer")
    behavior, observer = entries.codes["behavior"][first], entries.codes["observer"][first]
    uses = np.bincount(entries.codes["behavior"] + 1)[1:]
    slips = {
        typed: meant
        for typed, meant in near
        if (behavior == typed).sum() == 1 and len(set(observer[np.isin(behavior, (typed, meant))].tolist())) > 1
        if (uses[typed], -typed) < (uses[meant], -meant)
    }
    refuse_any(
        np.isin(behavior, list(slips)),
        "Only one observer has this behavior, and its name is nearly another's:",
        lambda i: entries.place(int(first[i]), listed([names[behavior[i]], names[slips[behavior[i]]]]), "observer"),
        "",
        Remedy("They are one behavior.", {"recode": {f"behavior:{names[a]}": names[b] for a, b in slips.items()}}),
        Remedy("They are different behaviors.", {"accept": ["near-behaviors"]}),
        kind="near-behaviors",
    )


def _check_primaries(data: Observations) -> None:
    """Two primary records with one session number are more likely two clients than two observers."""
    primary = np.array([key(role) == "primary" for role in data.entries.names["role"]])
    both = data.checked & primary[data.of_side("first", "role")] & primary[data.of_side("second", "role")]
    if (
        both.any()
        and (files := {data.entries.name("table", data.cells[side][both][0]) for side in ("first", "second")})
        and len(files) > 1
    ):
        raise Refusal(
            f"The files {listed(sorted(files))} have one session and condition, and both are the primary record. If "
            "they are of different clients, give each client a folder.",
            remedies=[Remedy("They are two observers' records of one session.", {"accept": ["two-primaries"]})],
            kind="two-primaries",
        )


def _check_near_names(entries: SessionEntries, lone: Ints, paired: Ints, reading: Reading) -> None:
    """Two observers' lone records that differ in one name, and only slightly. A slip's spelling is in no pair."""
    changes: dict[str, str] = {}
    places = []
    for column in filter(entries.has, reversed(SESSION)):
        sound = set(entries.texts(column, paired)) if column != "observation" else set()
        group, _ = numbered(len(lone), *(entries.codes[other][lone] for other in SESSION if other != column))
        for own in np.split(lone[np.argsort(group, kind="stable")], np.bincount(group).cumsum()[:-1]):
            records = list(zip(entries.texts(column, own), entries.texts("observer", own), own.tolist(), strict=True))
            if len({observer for _, observer, _ in records}) < 2:
                continue
            for one, other in combinations(
                sorted(records, key=lambda each: (each[0] not in sound, len(each[0])))[:MOST_COMPARED], 2
            ):
                if one[1] != other[1] and other[0] not in sound and _nearly(one[0], other[0]):
                    changes[f"{column}:{other[0]}"] = one[0]
                    places.append(
                        entries.place(
                            other[2],
                            f"its {column} is {quoted(other[0])}, and {one[1]} has {quoted(one[0])}",
                            "observer",
                        )
                    )
    if places:
        remedies = [
            Remedy("They are the same: pair them.", {"recode": changes}),
            Remedy("They are different sessions, each with one observer.", {"accept": ["near-names"]}),
        ]
        if reading.column.get("observation") == ("video",) and any("/" in name for name in changes.values()):
            by_name = {"column": {"observation": ["video name"]}, "accept": ["different-sessions"]}
            remedies.insert(0, Remedy("A video's name tells it from the others, whatever its folder.", by_name))
        raise Refusal.at(
            "These records have no partner, but their names nearly match another's:",
            places,
            remedies=remedies,
            kind="near-names",
        )


def _check_misfiled(entries: SessionEntries, watchers: Ints, is_lone: Flags) -> None:
    """Where a client's sessions are numbered on through the phases, one number under two phases is one session."""
    client, phase, observation, observer = (entries.codes[column][watchers] for column in (*SESSION, "observer"))
    number, _ = numbered(len(watchers), client, observation)
    phases, people = (np.bincount(number[numbered(len(number), number, each)[1]]) for each in (phase, observer))
    parted = (phases == 2) & (people == 2) & (np.bincount(number, ~is_lone) == 0)
    refuse_any(
        parted[number] & (8 * (phases > 1).sum() <= len(phases)),
        "Two observers have a session of one name under different phases, so neither has a partner:",
        lambda i: _described(entries, int(watchers[i])),
        "If it is one session, correct the phase of one record.",
        Remedy("They are different sessions, each with one observer.", {"accept": ["near-names"]}),
        kind="near-names",
    )


def _nearly(one: str, other: str) -> bool:
    """A copy's '(1)', another ending or folder, or a slip of the pen. Other numbers make another name."""
    a, b = sorted((_VIDEO.sub(r"\1", key(name)) for name in (one, other)), key=len)
    if re.fullmatch(rf"(copy of )?{re.escape(a)}([ ,_-]*\(\d+\)|[ ,_-]+\D{{2,}}|, \d)?", b):
        return True
    marks = [re.findall(r"[1-9]\d*|(?<![^\W\d])[^\W\d](?![^\W\d])", name) for name in (a, b)]  # as in 'Phase A'
    if a.isdecimal() and re.findall(r"[1-9]\d*", b) == marks[0]:
        return True
    return marks[0] == marks[1] and SequenceMatcher(None, a, b).ratio() >= 0.8
