"""Summaries among the ratings: skipped if name and arithmetic both say so, and asked about if only one does."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from coincide.arrays import Flags, Floats
from coincide.messages import Refusal, Remedy, listed, quoted
from coincide.reading import hints
from coincide.reading.arithmetic import Cases, Line
from coincide.reading.body import Body
from coincide.reading.labels import Wanted
from coincide.reading.reading import Reading, Skipped
from coincide.reading.samples import ColumnSample, families, value_of, values_of

MOST_CELLS = 100_000  # of a table whose rows are looked through; in a larger one the audit finds a total
MOST_SUMMARIES = 200
FEWEST_TELLING = 4  # ratings, before arithmetic that holds for them is taken for more than chance
END = 6  # rows at the foot of a table, where a summary is expected
KIND = "summary"
_DIGIT = re.compile(r"\d")


def unlike_neighbors(names: Sequence[str]) -> Flags:
    """Among numbered names, those that are blank, have no number, or speak of a summary."""
    numbered = np.array([name[-1:].isdigit() or bool(_DIGIT.search(name)) for name in names], bool)
    if 2 * numbered.sum() <= len(names):
        mostly_named = 2 * sum(map(bool, names)) > len(names)
        return np.array([mostly_named and not name for name in names], bool)
    hinted = np.array([len(name) > 4 and not name[-1].isdigit() and bool(hints.hinted_summary(name)) for name in names])
    return np.asarray(~numbered | (hinted & (2 * hinted.sum() < len(names))))


def summary_columns(
    body: Body, samples: Sequence[ColumnSample], names: Sequence[str], reading: Reading, wanted: Wanted
) -> list[ColumnSample]:
    """The columns that are worked out from the others. `names` are those of the sample's rows."""
    counts = reading.layout in ("counts", "table")
    kinds = {each: _hinted_column(each, samples, reading, wanted) for each in samples}
    plain = [each for each in samples if not kinds[each] and each.kind in ("number", "word")]
    if not plain or len(samples) < 2 + (not counts):
        return []
    named = {name for name in set(names) if not name[-1:].isdigit() and hints.named_summary(name)}
    rows = np.flatnonzero(~unlike_neighbors(names) & np.array([name not in named for name in names]))
    ratings, found = max(families(plain, wanted), key=len), []
    for sample in sorted(samples, key=lambda each: kinds[each] in ("total", "count")):
        if kinds[sample] or sample in samples[-2:]:
            beside = [each for each in ratings if each is not sample and (kinds[sample] or each.index < sample.index)]
            if not kinds[sample] and not (len(beside) > 1 and _may_be_worked_out(sample, beside)):
                continue
            if _may_be_initials(sample) and not counts and any(each.index > sample.index for each in beside):
                continue  # a summary would stand after the ratings
            lines = [[each.values[row] for row in rows] for each in beside]
            line = Line(body.columns[sample.index].texts(rows))
            if (
                beside
                and len(rows)
                and _is_summary_column(body, sample, kinds[sample], line, Cases.of(lines, counts=counts), reading)
            ):
                found.append(sample)
            elif kinds[sample] and counts:
                ratings = [*ratings, sample]
    return found


def _may_be_initials(sample: ColumnSample) -> bool:
    """As SD may, or a short name such as Max."""
    return len(sample.written) <= (2 if hints.named_summary(sample.written) else 3) and sample.written.isascii()


def _may_be_worked_out(sample: ColumnSample, beside: Sequence[ColumnSample]) -> bool:
    """A quick look that clears most observers: a summary gives the same value wherever the ratings are the same."""
    found: dict[tuple[object, ...], object] = {}
    rows = zip(sample.values[:-END], *(each.values for each in beside), strict=False)
    departures = (own for own, *rest in rows if own is not None and found.setdefault(tuple(rest), own) != own)
    return len(list(islice(departures, 2))) < 2


def _hinted_column(
    sample: ColumnSample, samples: Sequence[ColumnSample], reading: Reading, wanted: Wanted
) -> str | None:
    """'Total A' beside 'Total B' is an observer, and a declared category is no summary."""
    kind = hints.hinted_summary(sample.written)
    if reading.layout == "counts" and hints.suggests_observers(sample.written):
        kind = "count"
    if kind is None or (reading.layout in ("counts", "table") and sample.written.casefold() in wanted.category_keys):
        return None
    if reading.layout == "table" or (reading.layout == "counts" and not hints.named_summary(sample.written)):
        return kind if (kind in ("total", "count") and len(sample.written) > 1) or sample.written == "Σ" else None
    alike = sum(hints.hinted_summary(each.written) == kind for each in samples[:50])
    return kind if 2 * alike <= len(samples[:50]) or hints.named_summary(sample.written) else None


def _is_summary_column(
    body: Body, sample: ColumnSample, kind: str | None, line: Line, cases: Cases, reading: Reading
) -> bool:
    named, width = hints.named_summary(sample.written), cases.numbers.shape[1]
    if kind and width < 2 and named != "total":
        return False
    copy = width > 1 and bool((np.nan_to_num(cases.numbers.T, nan=-1) == line.numbers).all(1).any())
    initials = _may_be_initials(sample)
    if kind and line.is_(kind, cases, closely=not named) and (cases.counts or not (initials or (copy and not named))):
        return True
    if not reading.doubts(KIND) or (copy and not named):
        return False
    if named == "total" or (named == "mean" and not cases.counts):
        why, what = "A column is named as a summary, but does not add up from the ratings beside it:", named
    elif kind and initials and not cases.counts and line.is_(kind, cases, closely=True):
        why, what = "This may be an observer, or may be worked out from the ratings beside it:", kind
    elif width > 1 and (found := _telling_arithmetic(line, cases)):
        why, what = "This column is worked out from the ratings beside it, so it may be no observer:", found
    else:
        return False
    wrong = line.first_mismatch(kind, cases) if kind else None
    place = body.column_place(sample.index, f"it holds their {what}")
    if wrong is not None and named:
        place = body.place(wrong, sample.index, quoted(line.texts[wrong]))
    remedies = [
        Remedy(f"Leave out the column {quoted(sample.heading)}.", {"ignore": [sample.heading]}),
        Remedy(f"The column {quoted(sample.heading)} holds ratings.", {"accept": [KIND]}),
    ]
    raise Refusal.at(why, [place], remedies=remedies, kind=KIND)


def _telling_arithmetic(line: Line, cases: Cases) -> str | None:
    """The kind of a column whose arithmetic could hardly hold by chance."""
    differing = int(((cases.labels != cases.labels[:, :1]).any(1) & line.given).sum())
    if ((np.nan_to_num(cases.numbers) != 0).sum(1) > 1).sum() >= FEWEST_TELLING - 1:
        for kind in ("sum", *([] if cases.counts else ["difference"])):
            if line.is_(kind, cases, closely=True):
                return kind
    if cases.counts or differing < FEWEST_TELLING - 1:
        return None
    if (line.numbers % 1 > 0).any() and line.is_("mean", cases, closely=True):
        return "mean"
    return "agreement" if line.given.sum() >= 2 * FEWEST_TELLING and line.is_("agreement", cases) else None


class SummaryRows:
    """The rows of a body that summarize the others. Its name stands in a column of `naming` or `others`."""

    def __init__(
        self,
        body: Body,
        naming: Sequence[int],
        others: Sequence[int],
        rated: Sequence[int],
        reading: Reading,
        wanted: Wanted,
    ) -> None:
        self.body, self.rated, self.reading, self.naming = body, rated, reading, naming
        texts = [body.columns[i].texts() for i in naming] or [[""] * len(body)]
        texts += [body.columns[i].texts() for i in others]
        self.names = texts[0]
        self.odd = unlike_neighbors(self.names)
        for other in texts[1:]:  # 'Total' may stand under Client or Date
            rare = {
                name for name, count in Counter(other).items() if 2 * count < len(other) and hints.named_summary(name)
            }
            self.odd |= np.array([each in rare for each in other]) & np.array([not own for own in self.names])
            self.names = [
                each if each in rare and not own else own for own, each in zip(self.names, other, strict=True)
            ]
        columns = [values_of(body.columns[i], slice(None), wanted) for i in rated]
        self.cases = Cases.of(list(zip(*columns, strict=True)), counts=reading.layout in ("counts", "table"))
        self.categories = wanted.category_keys | {body.written[i].casefold() for i in rated if self.cases.counts}

    def find(self) -> list[Skipped]:
        """The rows to skip. Asks about those that may or may not be summaries."""
        kinds = self._hints()
        ends = np.arange(len(self.body)) >= len(self.body) - END
        plain = ~self.odd
        for row in kinds:
            plain[row] &= not (ends[row] or hints.named_summary(self.names[row]) == "total")
        empty = (self.cases.labels < 0).all(0)
        remarks = np.flatnonzero(empty & self.odd)
        suspect = ~plain | (np.arange(len(ends)) == 0)
        if not np.isnan(self.cases.numbers).all():  # a plainly named row can only be a sum or a mean
            suspect |= ends | self._peaks()
        candidates = np.flatnonzero(suspect & ~empty)[-MOST_SUMMARIES:].tolist()
        skipped: list[int] = []
        doubts: dict[int, str] = {}
        for row in candidates:
            others = plain.copy()
            others[[row, *skipped, *doubts]] = False
            start = max([-1, *skipped, *doubts]) + 1
            blocks = [others, others & (np.arange(len(others)) >= start) & (np.arange(len(others)) < row)]
            line = Line([self.body.columns[i].text(row) for i in self.rated])
            cases = [self.cases.take(np.flatnonzero(block)) for block in blocks if block.any()]
            if not plain[row] and (kind := kinds.get(row)) and self._adds_up(line, kind, row, cases):
                skipped.append(row)
            elif (
                self.reading.doubts(KIND) and cases and (doubt := self._doubt(line, row, kinds.get(row), cases, others))
            ):
                doubts[row] = doubt
        if doubts:
            raise self._question(doubts)
        return [Skipped("summary", self.body.numbers_of(skipped)), Skipped("remark", self.body.numbers_of(remarks))]

    def _hints(self) -> dict[int, str]:
        rows = [row for row, name in enumerate(self.names) if name and (self.odd[row] or not name[-1].isdigit())]
        kinds = {row: hints.hinted_summary(self.names[row]) for row in rows}
        found = {row: kind for row, kind in kinds.items() if kind and self.names[row].casefold() not in self.categories}
        common = {kind for kind, count in Counter(found.values()).items() if 2 * count > len(self.names)}
        return {row: kind for row, kind in found.items() if kind not in common}

    def _peaks(self) -> Flags:
        """The rows that exceed both neighbors in every column, as a subtotal does. Only the highest are kept."""
        numbers = np.nan_to_num(self.cases.numbers)
        above = np.ones(numbers.shape[1], bool)
        above[1:] &= (numbers[:, 1:] > numbers[:, :-1]).all(0)
        above[:-1] &= (numbers[:, :-1] > numbers[:, 1:]).all(0)
        return np.asarray(above & (numbers.sum(0) > 2 * np.median(numbers.sum(0))))

    def _adds_up(self, line: Line, kind: str, row: int, cases: Sequence[Cases]) -> bool:
        named = hints.named_summary(self.names[row])
        if not (named or self.odd[row] or len(self.names[row]) > 3 or not self.names[row].isascii()):
            return False  # Max may be a child
        enough = [each for each in cases if each.numbers.shape[1] > 1 or kind == "total"]
        return any(line.is_(kind, each, closely=not named) for each in enough)

    def _doubt(self, line: Line, row: int, kind: str | None, cases: Sequence[Cases], others: Flags) -> str | None:
        named = hints.named_summary(self.names[row])
        if named in ("total", "mean") and kind and (self.odd[row] or row >= len(self.names) - END or named == "total"):
            return f"it is named as a {named}, but does not add up"
        ordinary = self.cases.numbers[:, others]
        for each in cases:
            terms = (np.nan_to_num(each.numbers) != 0).sum(1).max()
            telling = terms >= FEWEST_TELLING and _exceeds(line.numbers, each.numbers if self.naming else ordinary)
            if (telling or (self.odd[row] and terms >= 2)) and line.is_("sum", each, closely=True):
                return "it holds the sums of other rows"
            if terms >= FEWEST_TELLING - 1 and self._is_finer(line, ordinary, row) and line.is_("mean", each):
                return "it holds the means of other rows"
        if self.odd[row] and (kind or not self.names[row] or self._is_strange(row, others)) and self._at_an_end(row):
            return "it is named unlike the units"
        if (
            row == 0
            and not self.reading.no_header
            and len(self.names) > FEWEST_TELLING
            and len(self.rated) > 1
            and self._is_header(line, others)
        ):
            return "its cells occur nowhere else, so they may be names"
        return None

    def _at_an_end(self, row: int) -> bool:
        return bool(self.names[row]) and bool(self.odd[:row].all() or self.odd[row:].all())

    def _is_finer(self, line: Line, ordinary: Floats, row: int) -> bool:
        """Whether a row could hardly equal the means by chance: it is oddly named, or shows more digits than others."""
        digits = 10.0 ** line.decimals.max() / 10
        return bool(
            self.odd[row] or (line.decimals.max() and (np.nan_to_num(ordinary * digits).round(6) % 1 == 0).all())
        )

    def _is_strange(self, row: int, others: Flags) -> bool:
        """Whether a row's cells are unlike every rating: other words, or numbers of another range or kind."""
        ordinary, numbers = (
            each[~np.isnan(each)] for each in (self.cases.numbers[:, others], self.cases.numbers[:, row])
        )
        if not len(ordinary) or not len(numbers):
            return self._is_unheard_of(row, others)
        outside = (numbers < ordinary.min()) | (numbers > ordinary.max())
        return bool(outside.all() or ((numbers % 1).any() and not (ordinary % 1).any()))

    def _is_unheard_of(self, row: int, others: Flags) -> bool:
        own = self.cases.labels[:, row]
        return not np.isin(own[own >= 0], self.cases.labels[:, others]).any()

    def _is_header(self, line: Line, others: Flags) -> bool:
        """Whether the first row has only words that occur once, above numbers or above labels that all recur."""
        words = [value_of(text) for text in line.texts]
        if not all(isinstance(word, str) for word in words) or not self._is_unheard_of(0, others):
            return False
        labels = self.cases.labels[:, others]
        if not np.isnan(self.cases.numbers[:, others][labels >= 0]).any():
            return True
        recurring = (np.unique(labels[labels >= 0], return_counts=True)[1] > 1).all()
        headings = all(text[-1:].isdigit() for text in line.texts) or any(map(hints.suggests_units, line.texts))
        return len(set(words)) == len(words) and bool(headings or (recurring and labels.shape[1] >= 2 * FEWEST_TELLING))

    def _question(self, doubts: dict[int, str]) -> Refusal:
        rows, column = list(doubts), self.rated[0]
        numbers, names = list(self.body.numbers_of(rows)), [self.names[row] for row in rows]
        shown = [name or self.body.columns[column].text(row) for name, row in zip(names, rows, strict=True)]
        places = [
            self.body.place(
                row, self.naming[0] if self.naming and self.names[row] else column, f"{quoted(name)}: {doubts[row]}"
            )
            for row, name in zip(rows, shown, strict=True)
        ]
        leave: dict[str, object] = {"skip_rows": numbers}
        if len(self.reading.tables) > 1:
            leave = {"exclude": dict.fromkeys(names, "It is a summary, not a unit")}
        remedies = [
            Remedy(f"Leave out {'row' if len(rows) == 1 else 'rows'} {', '.join(map(str, numbers))}.", leave),
            Remedy(f"Count {listed(shown, 3)} among the ratings.", {"accept": [KIND]}),
        ]
        where = f" of {self.body.grid.name}" if len(self.reading.tables) > 1 else ""
        why = f"These rows{where} may be summaries, remarks or part of the header, and not ratings:"
        return Refusal.at(why, places, remedies=remedies, kind=KIND)


def _exceeds(numbers: Floats, others: Floats) -> bool:
    return bool((np.nan_to_num(numbers) > np.nan_to_num(others).max(1)).any())
