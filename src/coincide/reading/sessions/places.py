"""What the paths and sheet names of data sheets and logs say: whose record each is, and of which session."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any

from coincide.messages import Refusal, Remedy, listed
from coincide.reading.dates import names_a_month
from coincide.reading.numbers import number_in
from coincide.reading.reading import Reading
from coincide.reading.sessions import events, values
from coincide.reading.sessions.draft import CONTEXT, ROLES, Draft, Task
from coincide.reading.sessions.evidence import MOST_ROWS, apart, beyond_chance, events_apart
from coincide.reading.sessions.headings import apart_within, crossing, says_observers, stepping
from coincide.reading.sessions.meanings import CLOSER, IGNORED, Meaning, meanings
from coincide.reading.sessions.opening import SessionTable
from coincide.reading.sessions.splitting import BELOW, BELOW_IF_ANY, Part, Piece
from coincide.reading.sessions.words import hinted_by_values
from coincide.sources.spelling import key

NO_BETTER = 0.8  # records that differ by this share of what chance gives are not of one session
_ROLES = (*CONTEXT, "observer", "role", "variable")


class Places:
    """The tables with their drafts, under the names that are still to be split: path, sheet name, or both."""

    def __init__(self, drafts: Mapping[SessionTable, Draft], declared: Reading, task: Task) -> None:
        self.tables, self.drafts, self.declared, self.task = list(drafts), list(drafts.values()), declared, task
        grids = [table.body.grid for table in drafts]
        n_files = len({grid.file for grid in grids})
        self.by_path = n_files > 1 and declared.paths is None
        self.by_sheet = n_files < len(grids) and declared.sheets is None and all(grid.sheet for grid in grids)
        self.names = [
            "/".join(name for name, used in ((grid.path, self.by_path), (grid.sheet or "", self.by_sheet)) if used)
            for grid in grids
        ]
        self._record = cache(self._record)  # type: ignore[method-assign]

    def propose(self) -> Meaning | None:
        """The meaning of the names. Asks if several parts could be the observer, or a part or the columns could."""
        if not (self.by_path or self.by_sheet):
            return None
        stated = {role: self.stated(role) for role in _ROLES if all(_states(draft, role) for draft in self.drafts)}
        found = self._meanings(stated)
        if found[0].sessions and self._observers_are_inside(found[0]):
            found = self._meanings(stated | {"observer": [""] * len(self.names)})
        elif "observer" not in stated and not found[0].sessions and not any(map(_could_hold_observers, self.drafts)):
            self._check_two_sessions(found[0])
            found = self._without_pairs(found, stated)
        if not found[0].sure and self.declared.doubts(ROLES):
            remedies = [Remedy(told(each), self.options(each)) for each in found]
            why = f"Which part of the names {listed(self.names, 3)} tells the observers apart?"
            raise Refusal(why, remedies=remedies, kind=ROLES)
        if not found[0].splits_as_meant(found[0].pattern) and self.declared.doubts(ROLES):
            remedy = Remedy(
                "Split them as well as may be, and check the pairing that is shown.", self.options(found[0])
            )
            why = f"The names {listed(self.names, 3)} cannot be split in one way. Part them with one mark, such as _."
            raise Refusal(why, remedies=[remedy], kind=ROLES)
        return found[0]

    def options(self, meaning: Meaning) -> dict[str, Any]:
        """A meaning as the options that say it."""
        if self.by_path and self.by_sheet and "**" not in meaning.pattern:
            paths, _, sheets = meaning.pattern.rpartition("/")
            return {"paths": paths, "sheets": sheets}
        return {"paths" if self.by_path else "sheets": meaning.pattern}

    def stated(self, role: str) -> list[str]:
        """For each table, the one value that it gives a role; or '' for all, if some table has several."""
        found = [self._all_stated(i, role) for i in range(len(self.tables))]
        single = all(len(set(own) - {""}) == 1 for own in found)
        return [max(own) if single else "" for own in found]

    def _all_stated(self, i: int, role: str) -> list[str]:
        body, draft = self.tables[i].body, self.drafts[i]
        for option, name in (("paths", body.grid.path), ("sheets", body.grid.sheet or "")):
            if (pattern := self.declared.pattern(option)) and role in pattern.roles:
                return [(pattern.split([name])[0] or pattern.roles)[pattern.roles.index(role)]]
        if role in draft.lines:
            return [body.lines[draft.lines[role]]]
        own = draft.roles.get(role)
        if not own and stepping(draft.values) == role:
            return [each.heading for each in draft.values]
        return body.columns[draft.columns.index(own[0])].texts(slice(MOST_ROWS)) if own else []

    def _meanings(self, stated: Mapping[str, Sequence[str]]) -> list[Meaning]:
        """A log with no events may be an observer's who saw nothing, or a template, whose name fits no pattern."""
        found = meanings(self.names, stated, self.distance)
        filled = [i for i in range(len(self.names)) if any(self._record(i))]
        if 1 < len(filled) < len(self.names) and not (found[0].sessions and found[0].sure):
            fewer = self._of_some(filled, stated)
            found = fewer if fewer[0].sessions or "observer" in stated else found
        one_session = not (_names_sessions(found[0]) and self.declared.doubts("different-sessions"))
        if not self.task.many and len(self.names) == 2 and "observer" not in stated and one_session:
            return [whole_names(self.names)]
        found = [self._without_batches(each, stated) for each in found]
        return found if self.task.many else [_of_one_session(each, stated) for each in found]

    def _of_some(self, some: Sequence[int], stated: Mapping[str, Sequence[str]]) -> list[Meaning]:
        own = {role: [each[i] for i in some] for role, each in stated.items()}
        found = meanings([self.names[i] for i in some], own, lambda i, j: self.distance(some[i], some[j]))
        return [replace(each, sessions=[[some[i] for i in group] for group in each.sessions]) for each in found]

    def _check_two_sessions(self, meaning: Meaning) -> None:
        """Two files that are given as a pair may be named for two sessions."""
        if not self.task.many and len(self.names) == 2 and _names_sessions(meaning):
            remedy = Remedy("They are two observers' records of one session.", self.options(whole_names(self.names)))
            why = f"The names {listed(self.names)} look like those of two sessions. Check that the files are a pair."
            raise Refusal(why, remedies=[remedy], kind="different-sessions")

    def _without_pairs(self, found: list[Meaning], stated: Mapping[str, Sequence[str]]) -> list[Meaning]:
        """A few files that are named unlike the rest, such as a summary, may be what hides the pairs."""
        shapes = [(name.count("/"), len(re.findall(r"\d+", name))) for name in self.names]
        usual, count = Counter(shapes).most_common(1)[0]
        if len(shapes) / 2 < count < len(shapes) and self.declared.doubts(ROLES):
            most = self._of_some([i for i, shape in enumerate(shapes) if shape == usual], stated)[0]
            if most.sessions:
                odd = listed([name for name, shape in zip(self.names, shapes, strict=True) if shape != usual], 5)
                remedy = Remedy(f"Leave out what does not fit. {told(most)}", self.options(most))
                raise Refusal(f"Unlike the others in their names are {odd}. Rename them, or:", [], [remedy], kind=ROLES)
        return found if self.task.many or _names_sessions(found[0]) else [whole_names(self.names)]

    def _without_batches(self, meaning: Meaning, stated: Mapping[str, Sequence[str]]) -> Meaning:
        """Where each table holds many sessions and none stands in two, a week or a month is only how they are filed."""
        within = [role for role in ("observation", "date") if role in stated]
        if not within or all(all(stated[role]) for role in within) or len(meaning.names) < len(self.names):
            return meaning
        observers = meaning.values("observer") or stated.get("observer") or [""] * len(self.names)
        roles = [role for role in CONTEXT if role in stated]
        seen: Counter[tuple[str, ...]] = Counter()
        for i, observer in enumerate(observers):
            columns = [self._all_stated(i, role) for role in roles]
            constant = [own[0] for own in columns if len(own) == 1]
            seen.update(
                {(observer, *constant, *row) for row in zip(*(own for own in columns if len(own) > 1), strict=False)}
            )
        if max(seen.values(), default=0) > 1:
            return meaning
        last = meaning.names[0].count("/")
        batches = {
            part: IGNORED
            for part, role in meaning.roles.items()
            if role not in ("observer", "role") and part.level == last and not part.hint
            if part.kind != "word" or "client" in stated or all(map(names_a_month, part.values))
        }
        return replace(meaning, roles={**meaning.roles, **batches})

    def _record(self, i: int) -> list[str]:
        """A table's values, or a log's times."""
        body, draft = self.tables[i].body, self.drafts[i]
        columns = draft.roles.get("time") or sorted(draft.values[:100], key=lambda each: key(each.heading))
        rows = slice(MOST_ROWS // max(len(columns), 1))
        cells = [body.columns[draft.columns.index(each)].texts(rows) for each in columns]
        return [key(cell) for row in zip(*cells, strict=True) for cell in row]

    def distance(self, i: int, j: int) -> float:
        """How far apart two tables' records are."""
        if self.drafts[i].is_log:
            return events_apart(*([number_in(cell) for cell in self._record(each)] for each in (i, j)))
        return apart(self._record(i), self._record(j))

    def _beyond_chance(self, i: int, j: int) -> float:
        width = len(self.drafts[i].values)
        if self.drafts[i].is_log or not width:
            return self.distance(i, j)
        return fmean(beyond_chance(self._record(i)[k::width], self._record(j)[k::width]) for k in range(width))

    def _observers_are_inside(self, meaning: Meaning) -> bool:
        """Whether the observers are a table's columns, or named in one, although a part of the names could be them."""
        drafts = [draft for draft in dict.fromkeys(self.drafts) if _could_hold_observers(draft)]
        if any(map(values.chooses_columns, drafts)):
            return True
        crowded = all(len(group) > 2 for group in meaning.sessions)
        if not drafts or (hinted_by_values(meaning.distinct("observer")) == "observer" and not crowded):
            return False
        inner = [_inner_observers(draft) for draft in drafts]
        hint = hinted_by_values(name for names, _, _ in inner for name in names)
        if hint or any(says_observers(draft.values, letters=False) for draft in drafts):
            return hint != "variable"
        inside = fmean(far for _, far, _ in inner)
        outside = fmean(self._beyond_chance(*group[:2]) for group in meaning.sessions[:50])
        if outside <= inside and meaning.sure:
            return False
        two_named = not self.task.many and len(self.names) == 2 and self.by_path
        if (crowded and inside < outside) or (inside <= CLOSER * outside and outside >= NO_BETTER and not two_named):
            return True
        if self.declared.doubts(ROLES):
            names, _, options = inner[0]
            remedies = [
                Remedy(told(meaning), self.options(meaning)),
                Remedy(f"The observers are {listed(names, 3)}.", options),
            ]
            raise Refusal("Who are the observers?", [], remedies[:: -1 if inside < outside else 1], kind=ROLES)
        return inside < outside


def _states(draft: Draft, role: str) -> bool:
    """Sessions may also run across, as dates or numbers in the headings."""
    return draft.has(role) or (role in ("observation", "date") and not draft.pattern and stepping(draft.values) == role)


def _could_hold_observers(draft: Draft) -> bool:
    if draft.has("observer"):
        return False
    if draft.is_log:
        return bool(events.observer_candidates(draft))
    return bool(values.observer_candidates(draft)) or _has_open_headings(draft) or values.chooses_columns(draft)


def _has_open_headings(draft: Draft) -> bool:
    return len(draft.values) > 1 and not draft.pattern and not stepping(draft.values)


def _inner_observers(draft: Draft) -> tuple[list[str], float, dict[str, Any]]:
    """Those whom a table could name as observers, how far their records are apart, and the options that say so."""
    if not draft.is_log and _has_open_headings(draft):
        if crossed := crossing(draft, asking=False):
            within = fmean(apart_within([draft.values[i] for i in own]) or 0.0 for own in crossed.sessions)
            return crossed.distinct("observer"), within, {"columns": crossed.pattern}
        return [each.heading for each in draft.values], apart_within(draft.values) or 0.0, {"columns": "{observer}"}
    column, far = (events if draft.is_log else values).observer_candidates(draft)[0]
    return sorted(column.labels), far, {"column": {"observer": [column.heading]}}


def _of_one_session(meaning: Meaning, stated: Mapping[str, Sequence[str]]) -> Meaning:
    """In one session, a word that says nothing else is a behavior's name, or only another name for the observer."""
    who = stated.get("observer", [""])
    is_observer = all(who) and len(set(who)) == len(who)
    roles = dict(meaning.roles)
    for part, role in meaning.roles.items():
        if role in CONTEXT and not part.hint and part.kind != "date" and is_observer:
            roles[part] = IGNORED
        elif role in CONTEXT and not part.hint and part.kind == "word" and "variable" not in stated:
            roles[part] = "variable"
    return replace(meaning, roles=roles)


def _names_sessions(meaning: Meaning) -> bool:
    """Whether the names differ in a date, or in a number that they call a session's."""
    return any(
        len(set(part.values)) > 1 and (role == "date" or (role == "observation" and part.hint))
        for part, role in meaning.roles.items()
    )


def whole_names(names: Sequence[str]) -> Meaning:
    """Each file is an observer, under its own name, or under its folder's if the files have one name."""
    stems = [name.rpartition("/")[2] for name in names]
    by_stem = len(set(stems)) == len(stems)
    part = Part(stems if by_stem else [name.partition("/")[0] for name in names], "word")
    in_folders = ["/" in name for name in names]
    above: list[Piece] = [BELOW, "/"] if all(in_folders) else [BELOW_IF_ANY] if any(in_folders) else []
    pieces: list[Piece] = [*above, part] if by_stem else [part, "/", BELOW]
    roles = {part: "observer"}
    return Meaning(names, pieces, roles, sessions=[range(len(names))])


def told(meaning: Meaning) -> str:
    """A meaning in a sentence."""
    said = [
        f"the {role}s are {listed(meaning.distinct(role), 3)}"
        for role in ("observer", "client", "phase")
        if meaning.values(role)
    ]
    text = ", and ".join(said if meaning.values("observer") else ["no part names the observer", *said])
    return text[0].upper() + text[1:] + "."
