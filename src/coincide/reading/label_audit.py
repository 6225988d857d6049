"""The audit of labels. It needs only how often each observer gave each mark, so every source gets the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Floats, Ints, renumber
from coincide.data.names import Names
from coincide.data.scale import Scale
from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading.cells import items_in
from coincide.reading.labels import Labels, one_key_apart
from coincide.reading.reading import Reading
from coincide.sources.spelling import key, tidy

FEWEST_ALONE, SHARE_ALONE = 5, 1 / 3  # of an observer's ratings, for a label that no one else uses
FEWEST_APART = 4  # ratings, before an observer's sharing nothing with the others is taken for more than chance
FEWEST_COMMON = 3  # uses of a label that a slip of the finger may have been meant for
MOST_WORDS = 20_000  # labels that are compared letter by letter
MOST_NAMED = 12  # observers in a remedy

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_MARKUP = re.compile(r"</?\w+>|&\w+;|\x1b\[[\d;]*m|^[\W_]+|[\W_]+$")
_LIST = re.compile(r"[,;|]|^[\[{]")


class Census(NamedTuple):
    """Observer `observer[i]` gave mark `mark[i]` to `times[i]` units. Each pair stands once."""

    observer: Ints
    mark: Ints
    times: Floats

    @classmethod
    def of(cls, observer: Ints, mark: Ints, weight: Floats | Ints | None, shape: tuple[int, int]) -> "Census":
        """From single marks, where -1 is a gap. `shape` has the numbers of observers and of distinct marks."""
        width = shape[1] + 1
        keys, size = (observer * np.int64(width) + (mark + 1)).ravel(), shape[0] * width
        if size <= 4 * len(keys) + 4096:
            counts = np.bincount(keys, weight, size)
            keys = counts.nonzero()[0]
            counts = counts[keys]
        else:
            keys, place = renumber(keys, size)
            counts = np.bincount(place, weight)
        observers, marks = np.divmod(keys, width)
        given = marks > 0
        return cls(observers[given], marks[given] - 1, counts[given].astype(np.float64))


class Marks(NamedTuple):
    """Each mark's unit, observer and code. A unit may stand for `frequency` units with the same marks."""

    unit: Ints
    observer: Ints
    code: Ints
    frequency: Floats


def accepting(kind: str, says: str) -> Remedy:
    """The remedy that settles one kind of doubt, and no other."""
    return Remedy(says, {"accept": [kind]})


def leaving_out(observers: Names, apart: Flags) -> list[Remedy]:
    """The remedy of using only the observers who are not flagged, if enough remain."""
    rest = list(observers.take(np.flatnonzero(~apart)))
    says = f"Leave out {listed(observers.take(np.flatnonzero(apart)))}, and use {listed(rest, 4)}."
    return [Remedy(says, {"observers": rest})] if 2 <= len(rest) <= MOST_NAMED else []


@dataclass(frozen=True)
class LabelAudit:
    """`category` has each distinct mark's place in `scale`."""

    labels: Labels
    scale: Scale
    category: Ints
    census: Census
    observers: Names | None
    reading: Reading
    marks: Callable[[bool], Marks]  # called only if a doubt needs them, and told whether it needs their observers

    def run(self, *, nominal: bool) -> None:
        """Stop at the first doubt that is not settled. Declared categories settle all but the first."""
        checks = {"disjoint": self._disjoint} if nominal else {}
        if not self.scale.declared and not self.labels.table.headed:
            worded = {"header": self._headings, "lists": self._lists, "encoding": self._encoding, "slip": self._slips}
            checks = (worded if 0 < len(self.labels.words) <= MOST_WORDS else {}) | checks
            checks |= {"alone": self._alone, "spelling": self._spellings} if nominal else {}
        for kind, check in checks.items():
            if self.reading.doubts(kind) and (doubt := check()):
                raise doubt

    @cached_property
    def _by_label(self) -> Census:
        """The census with a category for each mark."""
        observer, mark, count = self.census
        if self.labels.table.texts is None and self.labels.used.all():
            return Census(observer, self.category[mark], count)
        return Census.of(observer, self.category[mark], count, (len(self.observers or "1"), len(self.scale)))

    @cached_property
    def _users(self) -> Ints:
        """How many observers use each category."""
        return np.bincount(self._by_label.mark, minlength=len(self.scale))

    @cached_property
    def _uses(self) -> dict[str, float]:
        totals = np.bincount(self._by_label.mark, self._by_label.times, len(self.scale))
        return dict(zip(self.scale.labels, totals.tolist(), strict=True))

    def _doubt(self, kind: str, why: str, labels: Sequence[str], *remedies: Remedy) -> Refusal:
        """A refusal that lists the cells with these labels."""
        places = [place for place, label in enumerate(self.scale.labels) if label in labels]
        cells = self.labels.cells(np.isin(self.category, places))
        return self.labels.table.refusal(cells, why, "", *remedies, kind=kind)

    def _headings(self) -> Refusal | None:
        """The observers' names among the ratings, as where exports with their columns in another order were joined."""
        names = {key(name) for name in (self.observers or ())[:100] if not name.isdigit()}
        found = [label for label in self._uses if key(label) in names]
        if len(found) < max(len(names), 2) or len({self._uses[label] for label in found}) > 1:
            return None
        if sum(self._uses[label] for label in found) > sum(self._uses.values()) / 5:
            return None
        why = "The observers' names stand among the ratings, as when a second table with its own header follows:"
        refusal = self._doubt("header", why, found, accepting("header", f"{listed(found)} are ratings."))
        refusal.message += "\nIf its columns are in another order, save it as a file of its own, and give both files."
        return refusal

    def _lists(self) -> Refusal | None:
        """Cells that list labels which other cells hold too."""
        lists = {label: set(map(key, items_in(label))) for label in self._uses if _LIST.search(label)}
        times = Counter([*(item for each in lists.values() for item in each), *map(key, self._uses)])
        found = [label for label, items in lists.items() if all(times[item] > 1 for item in items)]
        if not found or self.reading.sets or self.reading.lists:
            return None
        return self._doubt(
            "lists",
            "Some cells list several labels:",
            found,
            Remedy("Each list is one rating, a set of labels whose order means nothing.", {"sets": True}),
            accepting("lists", "Each cell is one label, exactly as it is written."),
        )

    def _encoding(self) -> Refusal | None:
        if self.labels.table.encoding in ("UTF-8", "UTF-16"):
            return None
        alike = defaultdict(list)
        for label in sorted(self._uses, key=len):
            alike[_NOT_ASCII.sub("?", label).casefold()].append(label)
        found = [labels for shape, labels in alike.items() if len(labels) > 1 and shape != "?"]
        if not found:
            return None
        mend = {other: first for first, *others in found for other in others}
        return self._doubt(
            "encoding",
            "The file is not UTF-8, and some labels differ only in accented letters, as mixed encodings leave them:",
            list(mend),
            Remedy(f"Read {listed(list(mend))} as {listed(list(mend.values()))}.", {"recode": mend}),
            accepting("encoding", "They are different labels."),
        )

    def _slips(self) -> Refusal | None:
        """A word that is used once, and is one key away from a common one or has only markup around it."""
        common = defaultdict(list)
        for label in (label for label, uses in self._uses.items() if uses >= FEWEST_COMMON and len(label) < 100):
            for form in _with_a_letter_dropped(key(label)):
                common[form].append(label)
        mend = {}
        for label in (label for label, uses in self._uses.items() if uses == 1 and len(label) < 100):
            near = {each for form in _with_a_letter_dropped(key(label)) for each in common.get(form, ())}
            near = {each for each in near if one_key_apart(key(label), key(each))}
            if len(bare := _MARKUP.sub("", key(label))) >= 3:
                near |= {each for each in common.get(bare, ()) if key(each) == bare}
            if near:
                mend[label] = max(sorted(near), key=self._uses.__getitem__)
        if not mend:
            return None
        return self._doubt(
            "slip",
            "A label is used once, and is nearly the same as a common one:",
            list(mend),
            Remedy(f"Read {listed(list(mend))} as {listed(list(mend.values()))}.", {"recode": mend}),
            accepting("slip", f"{listed(list(mend))} is a category of its own."),
        )

    def _disjoint(self) -> Refusal | None:
        """Observers who share no label with the others, directly or through a third."""
        observer, label, count = self._by_label
        if self.observers is None or self._users.max(initial=0) == len(self.observers):
            return None
        joined = np.zeros(len(self.scale), bool)
        joined[self._users.argmax()] = True
        linked = np.zeros(len(self.observers), bool)
        while (more := joined[label] & ~linked[observer]).any():
            linked[observer[more]] = True
            joined[label[linked[observer]]] = True
        apart = ~linked & (np.bincount(observer, count, len(linked)) >= FEWEST_APART)
        if not apart.any() or (len(self.scale) == 2 == len(self.observers) and self.scale.declared):
            return None
        names, own, theirs = (
            self.observers.take(np.flatnonzero(apart)),
            np.unique(label[apart[observer]]),
            joined.nonzero()[0],
        )
        why = (
            f"{listed(names)} shares no label with the other observers: {listed(self.scale.labels.take(own), 5)} "
            f"against {listed(self.scale.labels.take(theirs), 5)}."
        )
        keep = accepting("disjoint", "The labels are right, and these observers never agree.")
        remedies = [*self._translations(apart, own, theirs), *leaving_out(self.observers, apart), keep]
        return Refusal(why, remedies=remedies, kind="disjoint")

    def _translations(self, apart: Flags, own: Ints, theirs: Ints) -> list[Remedy]:
        """Each of an observer's own labels as the one that the others gave most to the same units."""
        if len(own) > min(MOST_NAMED, len(theirs) + 1) or len(theirs) > MOST_NAMED:
            return []
        unit, observer, mark, frequency = self.marks(True)
        given = np.zeros((2, unit.max() + 1, len(self.scale) + 1), np.float32) if unit.max() < 10**6 else None
        if given is None:
            return []
        given[apart[observer].astype(int), unit, np.append(self.category, -1)[mark]] = 1
        together = (given[1][:, own].T * frequency) @ given[0][:, theirs]
        lift = together - together.sum(1, keepdims=True) * together.sum(0) / max(together.sum(), 1)
        ways = [lift.argmax(1), *([1 - lift.argmax(1)] if len(own) == len(theirs) == 2 else [])]
        changes = [
            dict(zip(self.scale.labels.take(own), self.scale.labels.take(theirs[way]), strict=True)) for way in ways
        ]
        said = [", ".join(f"{quoted(old)} as {quoted(new)}" for old, new in each.items()) for each in changes]
        return [Remedy(f"Read {says}.", {"recode": each}) for says, each in zip(said, changes, strict=True)]

    def _alone(self) -> Refusal | None:
        """A label that one observer alone uses, and often. It may be their word for a unit that they did not rate."""
        observer, label, count = self._by_label
        if self.observers is None or len(self.observers) < 2 or self._users.min(initial=2) > 1:
            return None
        totals = np.bincount(observer, count)
        alone = (self._users[label] == 1) & (count >= FEWEST_ALONE) & (count >= SHARE_ALONE * totals[observer])
        if not alone.any():
            return None
        at = int(alone.argmax())
        name, text = self.observers[observer[at]], self.scale.labels[label[at]]
        share = f"{count[at]:,.0f} of {totals[observer[at]]:,.0f}"
        unused = np.setdiff1d(label[observer != observer[at]], label[observer == observer[at]])
        same = [
            Remedy(f"Read it as {quoted(each)}.", {"recode": {text: each}}) for each in self.scale.labels.take(unused)
        ]
        blank = Remedy(f"The others left the cell empty to mean {quoted(text)}.", {"blank": text})
        lacking = totals[observer[at]] - np.delete(totals, observer[at]).mean()
        return self._doubt(
            "alone",
            f"Only {quoted(name)} uses the label {quoted(text)}, on {share} units:",
            [text],
            *([blank] if lacking >= count[at] / 2 else []),
            *(same if len(same) == 1 else []),
            Remedy(f"{quoted(text)} means that the unit was not rated.", {"missing": [text]}),
            accepting("alone", f"{quoted(text)} is a category."),
            *leaving_out(self.observers, np.arange(len(self.observers)) == observer[at]),
        )

    def _spellings(self) -> Refusal | None:
        """Two spellings may carry information if observers each use both, and tend to match on them."""
        for marks in self.labels.merged(self.category) if self.observers is not None else ():
            spelling = {mark: tidy(self.labels.spelled[mark]) for mark in marks.tolist()}
            used = (
                {(int(o), spelling[m]) for o, m in zip(*self.census[:2], strict=True) if m in spelling}
                if len(set(spelling.values())) > 1
                else set()
            )
            if sum(count > 1 for count in Counter(o for o, _ in used).values()) > 1 and self._match_on(spelling):
                shown = listed(list(dict.fromkeys(spelling.values())))
                remedies = [
                    Remedy("They are different labels.", {"exact": True}),
                    accepting("spelling", "They are one label."),
                ]
                why = f"The observers each use the spellings {shown}, and may mean different things by them."
                return Refusal(why, remedies=remedies, kind="spelling")
        return None

    def _match_on(self, spelling: dict[int, str]) -> bool:
        """Whether two ratings of a unit share their spelling more often than chance would have it."""
        unit, _, mark, frequency = self.marks(False)
        chosen = np.isin(mark, list(spelling))
        forms = np.unique([spelling[each] for each in mark[chosen][:100_000].tolist()], return_inverse=True)[1]
        rated, units = np.unique(unit[chosen][:100_000], return_inverse=True)
        cells = np.zeros((units.max() + 1, forms.max() + 1))
        np.add.at(cells, (units, forms), 1)
        pairs, matches = (
            frequency[rated] @ each / 2 for each in (cells.sum(1) * (cells.sum(1) - 1), (cells * (cells - 1)).sum(1))
        )
        chance = ((frequency[rated] @ cells / (frequency[rated] @ cells.sum(1))) ** 2).sum()
        excess = matches - pairs * chance
        return bool(excess > 1.5 * np.sqrt(pairs * chance * (1 - chance)) and excess > pairs * (1 - chance) / 3)


def _with_a_letter_dropped(word: str) -> set[str]:
    """Two words that are one key apart share one of these forms."""
    return {word, *(word[:i] + word[i + 1 :] for i in range(len(word)))}
