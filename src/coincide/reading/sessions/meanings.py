"""Which part of a path or a sheet's name is the client, phase, observation, date or observer.

The observer is the part that doubles sessions, and along which the records agree. Folders whose session numbers or
dates run on are phases; where they start again, they are clients.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, takewhile
from statistics import fmean
from typing import TypeAlias

from coincide.messages import Refusal
from coincide.reading.dates import names_a_month, rough_dates
from coincide.reading.patterns import UNMARKED, Pattern, literal
from coincide.reading.sessions.evidence import groups_of
from coincide.reading.sessions.splitting import BELOW, BELOW_IF_ANY, Part, Piece, split
from coincide.reading.sessions.words import standing
from coincide.sources.spelling import key

Distance: TypeAlias = Callable[[int, int], float]  # between the records that two names stand for, from 0 to 1
IGNORED = "*"
MOST_OBSERVERS = 4  # of one session
CLOSER = 0.6  # records of one session differ by at most this share of what records of different sessions do
_KEPT_BY_PROGRAMS = {"raw data", "export"}  # cometrics saves each session in both


@dataclass(frozen=True, eq=False)
class Meaning:
    """A role for each part of the names. `sure` says that the evidence leaves no other meaning likely."""

    names: Sequence[str]
    pieces: Sequence[Piece]
    roles: Mapping[Part, str]
    sure: bool = True
    sessions: Sequence[Sequence[int]] = ()  # the names that are each one session's, by different observers

    def values(self, role: str) -> list[str]:
        """What each name has in this role."""
        own = [part.values for part, each in self.roles.items() if each == role]
        return [" ".join(filter(None, texts)) for texts in zip(*own, strict=True)]

    def distinct(self, role: str) -> list[str]:
        """The names in this role, each once."""
        return list(dict.fromkeys(text or UNMARKED for text in self.values(role)))

    def only(self, roles: Collection[str]) -> "Meaning":
        """With every part of another role ignored."""
        return replace(self, roles={part: role if role in roles else IGNORED for part, role in self.roles.items()})

    @cached_property
    def pattern(self) -> str:
        """As in '{phase}/Session {observation}[_{observer}]'. A part is given its form only where that is needed."""
        tried = [self._pattern(typed) for typed in ((), ("observation", "date"), ("observation", "date", "observer"))]
        return next(filter(self.splits_as_meant, dict.fromkeys(tried)), tried[0])

    def splits_as_meant(self, text: str) -> bool:
        """Whether a pattern cuts every name where the evidence did."""
        try:
            pattern = Pattern(text, "paths", {})
            found = pattern.split(self.names)
        except Refusal:
            return False
        numbers = [part for part, role in self.roles.items() if role == "observation"]
        numbers = numbers if all(part.kind == "number" for part in numbers) else []
        for i, parts in enumerate(found):
            got = dict.fromkeys(pattern.roles, "")
            for role, each in zip(pattern.roles, parts or pattern.roles, strict=True):
                got[role] += key(each)
            if any(
                key(part.values[i]) not in got.get(role, "") for part, role in self.roles.items() if role != IGNORED
            ):
                return False
            if (
                len(numbers) == 1
                and got["observation"] != numbers[0].values[i]
                and pattern.roles.count("observation") == 1
            ):
                return False
        return True

    def _pattern(self, typed: Collection[str]) -> str:
        text, unclosed = "", False
        for piece in self.pieces:
            if isinstance(piece, str):
                plain = piece.removeprefix(")") if unclosed else piece  # the bracket ends the name before it
                text += literal(plain).replace(BELOW, "**").replace(BELOW_IF_ANY, "[**/]")
                unclosed = False
                continue
            role = self.roles[piece]
            form = f":{piece.kind}" if role in typed and role != "observer" and piece.kind != "word" else ""
            if role in typed and role == "observer" and piece.kind == "word":
                form = ":" + "|".join(sorted(set(piece.values) - {""}))
            field = IGNORED if role == IGNORED else "{" + role + form + "}"
            if piece.kind == "number" and role not in ("observation", "unit"):  # 'Client 2' is the whole name
                text = re.sub(r"[^\W\d_]+[-_ #.]*$", "", text)
            neighbor = re.search(re.escape(field) + r"[^/{}\[\]*]*$", text)
            if neighbor and "/" not in piece.after and not form:  # neighbors of one role are one field
                unclosed = neighbor[0].count("(") > neighbor[0].count(")")
                text = text[: neighbor.start()] + field
            else:
                text += f"[{literal(piece.before)}{field}{literal(piece.after)}]" if piece.optional else field
        return text


def meanings(
    names: Sequence[str], stated: Mapping[str, Sequence[str]], distance: Distance, *, sessions_named: bool = False
) -> list[Meaning]:
    """The meanings that fit, the likeliest first.

    `stated` has the roles that the tables themselves give: for each name its one value, or '' if it has several.
    With `sessions_named`, only a part that says so, such as 'session 3', can be the observation.
    """
    pieces = split(names)
    parts = [piece for piece in pieces if isinstance(piece, Part)]
    if sessions_named and not any(part.hint == "observation" for part in parts):
        stated = {"observation": [""] * len(names), **stated}
    free = [part for part in parts if _varies(part) and not _echoes(part, stated)]
    if any(part.kind == "date" for part in parts):
        free = [part for part in free if part.level == parts[-1].level or not _is_calendar(part)]
    plain = Meaning(names, pieces, _others(parts, free, {}, stated))
    found = _observers(free, stated) if "observer" not in stated else _stand_ins(free, stated)
    if not found:
        return [plain]
    closeness = {own: _closeness(groups, distance) for own, groups in found}
    later_first = reversed(closeness)
    ranked = sorted(later_first, key=lambda own: (not _says_observer(own), own[0].kind != "word", closeness[own]))
    likeliest, rivals = ranked[0], ranked[1:]
    in_file_name = likeliest[-1].level == names[0].count("/")
    sure = (
        (_says_observer(likeliest) and not any(map(_says_observer, rivals)))
        or (closeness[likeliest] <= CLOSER and all(closeness[likeliest] <= CLOSER * closeness[own] for own in rivals))
        or (in_file_name and likeliest[0].kind == "word" and all(own[0].kind != "word" for own in rivals))
    )
    if "observer" in stated:
        roles = _others(parts, free, dict.fromkeys(likeliest, IGNORED), stated)
        return [Meaning(names, pieces, roles, sure), replace(plain, sure=False)]
    paired = [
        Meaning(names, pieces, _others(parts, free, _named(own), stated), sure and own is likeliest, dict(found)[own])
        for own in ranked
    ]
    return [*paired, plain]


def _keys(part: Part) -> list[str]:
    return [key(value).lstrip("0") if part.kind == "number" else key(value) for value in part.values]


def _varies(part: Part) -> bool:
    return len(set(_keys(part))) > 1


def _is_calendar(part: Part) -> bool:
    """Whether a part names months or years, by which dated files are only filed."""
    if part.kind == "number":
        return not part.hint and all(re.fullmatch(r"20[12]\d|203[0-5]", value) for value in part.values)
    return part.kind == "word" and all(map(names_a_month, part.values))


def _echoes(part: Part, stated: Mapping[str, Sequence[str]]) -> bool:
    """Whether a part only repeats what the tables state, or tells nothing but the files apart."""
    own = _keys(part)
    if set(own) <= _KEPT_BY_PROGRAMS or ("observer" in stated and _is_standing(part)):
        return True
    is_serial = len(set(own)) == len(own) > (1 if part.kind == "number" and part.hint != "observer" else MOST_OBSERVERS)
    if is_serial and any(all(stated.get(role, [""])) for role in ("observation", "date")) and len(own) > 2:
        return part.hint != "observation"  # a scan's or a download's own number
    same = (
        sum(one == key(value).lstrip("0") for one, value in zip(own, values, strict=True)) for values in stated.values()
    )
    return any(5 * count >= 4 * len(own) for count in same)


def _is_standing(part: Part) -> bool:
    return all(standing(value) for value in part.values if value)


def _says_observer(parts: Iterable[Part]) -> bool:
    return any(part.hint == "observer" for part in parts)


def _named(observer: tuple[Part, ...]) -> dict[Part, str]:
    """Beside a name, a word such as 'primary' is the observer's role."""
    return {part: "role" if len(observer) > 1 and _is_standing(part) else "observer" for part in observer}


def _observers(free: list[Part], stated: Mapping[str, Sequence[str]]) -> list[tuple[tuple[Part, ...], list[list[int]]]]:
    """Each part, or else each two, without which the names fall into small groups; and those groups."""
    able = [part for part in free if part.kind != "date" and part.hint in (None, "observer")]
    numbered = any(part.kind == "number" for part in free)
    known = [values for role, values in stated.items() if role != "date"]
    found = []
    for count, with_dates in ((1, True), (2, True), (1, False)):
        for own in _names_among(able) if count == 1 else combinations(able, count):
            rest = [part for part in free if part not in own and (with_dates or not numbered or part.kind != "date")]
            groups = groups_of([*map(_keys, rest), *known], len(own[0].values))
            who = list(zip(*map(_keys, own), strict=True))
            is_counter = own[-1].kind == "number" and not _says_observer(own) and len(set(who)) > 2
            distinct = all(len({who[i] for i in group}) == len(group) for group in groups)
            if distinct and not is_counter and 1 < max(map(len, groups)) <= MOST_OBSERVERS:
                found.append((own, [group for group in groups if len(group) > 1]))
        if any(own[0].kind == "word" or _says_observer(own) for own, _ in found):
            break
    return found


def _names_among(parts: list[Part]) -> list[tuple[Part, ...]]:
    """Each part, joined by the words after it that change only as it does, as in 'Dana Wells' or 'Dana (RBT)'."""
    names: list[tuple[Part, ...]] = []
    for part in parts:
        last = names[-1][-1] if names else None
        if last and last.level == part.level and last.kind == part.kind == "word" and _go_together(last, part):
            names[-1] += (part,)
        else:
            names.append((part,))
    return names


def _go_together(one: Part, other: Part) -> bool:
    return len(set(zip(_keys(one), _keys(other), strict=True))) == len(set(_keys(one))) == len(set(_keys(other)))


def _stand_ins(free: list[Part], stated: Mapping[str, Sequence[str]]) -> list[tuple[tuple[Part, ...], list[list[int]]]]:
    """Where each table names its observer and nothing pairs, a part may be only another name for them."""
    who, rest = (
        stated["observer"],
        {role: values for role, values in stated.items() if role not in ("observer", "role")},
    )
    if not all(who) or any(
        len({who[i] for i in rows}) > 1 for rows in groups_of([*map(_keys, free), *rest.values()], len(who))
    ):
        return []
    found = _observers(free, rest)
    return [(own, groups) for own, groups in found if all(len({who[i] for i in rows}) == len(rows) for rows in groups)]


def _closeness(groups: list[list[int]], distance: Distance) -> float:
    """How far apart the records within the groups are, as a share of how far apart those of two groups are."""
    groups = groups[:: 1 + len(groups) // 50]
    within = fmean(distance(*group[:2]) for group in groups)
    between = [distance(one[i], other[1 - i]) for one, other in pairwise(groups) for i in (0, 1)]
    return within / fmean(between) if any(between) else 1.0


def _others(
    parts: list[Part], free: list[Part], given: dict[Part, str], stated: Mapping[str, Sequence[str]]
) -> dict[Part, str]:
    """The roles of all parts, once the observer's are `given`."""
    roles = dict(given)
    if "date" not in stated and (dates := [part for part in parts if part.kind == "date"]):
        roles[dates[-1]] = "date"
    left = [part for part in free if part not in roles and part.kind != "date"]
    last = max((part.level for part in parts), default=0)
    if "observation" in stated:
        left = [part for part in left if part.level < last or part.kind == "word" or part.hint != "observation"]
    elif observation := _observation(parts, left, dated="date" in stated or "date" in roles.values()):
        roles[observation] = "observation"
    for before, part in pairwise(parts):  # '3a', 'Session 3 (1)' and '3-16' are each one name
        trails = part.optional and "/" not in part.after and "observation" in roles.values()
        if part in left and part not in roles and trails and not part.hint:
            roles[part] = "observation"
        leads = before.kind == "number" and before.level == part.level and not before.cue + part.cue
        if before in left and leads and roles.get(part) == "observation" and not _follows_word(parts, before):
            roles.setdefault(before, "observation")
    _add_groups(roles, parts, [part for part in left if part not in roles], stated)
    for part in parts:  # the one client of 'Participant 7'
        if part.hint == "client" and not _varies(part) and "client" not in stated:
            roles[part] = "client"
    return {part: roles.get(part, IGNORED) for part in parts}


def _add_groups(
    roles: dict[Part, str], parts: list[Part], left: list[Part], stated: Mapping[str, Sequence[str]]
) -> None:
    """The parts that are `left` group the sessions: they are clients, phases or behaviors."""
    order = _order(roles, stated)
    heads = [part for part in left if not (_follows_word(parts, part) and parts[parts.index(part) - 1] in left)]
    for part in left:
        if part in heads:
            outer = [_keys(each) for each in heads[: heads.index(part)] if roles[each] == "client"]
            tail = takewhile(lambda each: each not in heads, left[left.index(part) + 1 :])
            hint = next(filter(None, (each.hint for each in (part, *tail))), None)
            roles[part] = _group_role(part, hint, bool(outer), part is heads[-1], order, stated)
            has_phase = any(each.hint == "phase" and each.level < part.level for each in heads)
            crosses = order is not None and not _runs_on(_keys(part), "observation", order[1])
            if roles[part] == "phase" and not hint and has_phase and crosses and "variable" not in stated:
                roles[part] = "variable"  # within a phase, a tab or a file for each behavior
        else:
            roles[part] = roles[parts[parts.index(part) - 1]]
    for one, other in combinations(left, 2):  # a folder's name again in its files' names
        if roles[one] == roles[other] and _keys(one) == _keys(other):
            roles[other] = IGNORED


def _follows_word(parts: list[Part], part: Part) -> bool:
    """Whether a part belongs to the word before it, as in 'Baseline 2', or in 'Mary Jo', where the two do not cross."""
    at = parts.index(part)
    if not at or (before := parts[at - 1]).level != part.level:
        return False
    if part.kind != "word" or part.optional:
        return not part.cue
    n_pairs = len(set(zip(_keys(before), _keys(part), strict=True)))
    return before.kind != "date" and n_pairs == max(len(set(_keys(each))) for each in (before, part))


def _observation(parts: list[Part], left: list[Part], *, dated: bool) -> Part | None:
    """A number after a word such as 'session'; else the number that varies most; else, with no date, the last word."""
    cued = [part for part in parts if part.hint == "observation"]
    numbers = [part for part in left if part.kind == "number" and part.hint in (None, "date", "unit")]
    if dated:  # beside a date, 'C01' is a name
        numbers = [part for part in numbers if not part.cue or part.hint]
    if cued or numbers:
        return max(reversed(cued or numbers), key=lambda part: len(set(part.values)))
    last = [part for hint in (None, "client", "observer") for part in reversed(left) if part.hint == hint]
    return last[0] if last and not dated else None


def _order(roles: Mapping[Part, str], stated: Mapping[str, Sequence[str]]) -> tuple[str, Sequence[object]] | None:
    """What tells the sessions apart: their names, or else their dates."""
    for role in ("observation", "date"):
        own = [_keys(part) for part, each in roles.items() if each == role] or [list(stated.get(role, [""]))]
        if all(own[0]):
            return role, rough_dates(own[0]) if role == "date" else list(zip(*own, strict=True))
    return None


def _group_role(
    part: Part,
    hint: str | None,
    in_client: bool,
    innermost: bool,
    order: tuple[str, Sequence[object]] | None,
    stated: Mapping[str, Sequence[str]],
) -> str:
    """Client or phase. Where the tables state one of them, the part can only be the other."""
    if hint in ("client", "condition", "variable") or (hint == "phase" and "condition" not in stated):
        role = hint
    elif "client" in stated:
        role = "phase"
    elif not innermost or stated.keys() & {"phase", "condition"}:
        role = "client"
    else:
        role = "phase" if in_client or (order and _runs_on(_keys(part), *order)) else "client"
    return IGNORED if role in stated else role


def _runs_on(values: list[str], role: str, sessions: Sequence[object]) -> bool:
    """Whether each session stands under one value. Clients may be seen on different days, so dates must also follow."""
    pairs = set(zip(sessions, values, strict=True))
    if 8 * (len(pairs) - len(set(sessions))) > len(pairs):  # a misfiled session or two do not make them start again
        return False
    in_order = [value for _, value in sorted(pairs, key=lambda pair: str(pair[0]))]
    return role != "date" or sum(one != other for one, other in pairwise(in_order)) < len(set(values))
