"""Words and figures that the documents of `ioa` and `study` share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from coincide.messages import counted
from coincide.methods.sessions.conventions import Counting
from coincide.methods.sessions.ioa import IOAResult
from coincide.methods.sessions.study import Study
from coincide.methods.sessions.times import spoken
from coincide.options.ioa_methods import COEFFICIENTS
from coincide.report import wording
from coincide.report.document import Block, Bullets, Section, Table, shown
from coincide.report.extent import Extent

FIRST_RECORDS = 4  # whose pairing is shown before the results
_OWN_LIMITS = {
    "total-count": "Totals ignore timing: observers who recorded different moments can still reach 100%.",
    "total-duration": "Totals ignore timing: observers who timed different moments can still reach 100%.",
    "interval-by-interval": "For a rare or a constant behavior, intervals that are easy to agree on carry this result.",
    "mean-count": "Intervals that both left empty count as agreement, which raises the result for a rare behavior.",
    "time-window": "At high rates, many events fall within the window by chance.",
    "time-unit-kappa": "This calculation has not been checked against the output of GSEQ.",
}
_OWN_LIMITS |= dict.fromkeys(("exact-count", "duration-per-interval"), _OWN_LIMITS["mean-count"])
_VARIANTS = {
    "seconds": "durations compared second by second",
    "starts": "only the starts compared",
    "whole-interval": "whole-interval recording",
    "momentary": "momentary time sampling",
}


@dataclass(frozen=True)
class Voice:
    """How methods and values are put into words. `methods` has each method in use, with its behaviors."""

    result: IOAResult | Study
    methods: Sequence[tuple[Counting, list[str]]]

    @classmethod
    def of_results(cls, *results: IOAResult) -> Self:
        """For one behavior of a session, or for several."""
        methods: dict[str, tuple[Counting, list[str]]] = {}
        for each in results:
            methods.setdefault(each.counting.method.label, (each.counting, []))[1].append(each.group or "")
        return cls(results[0], list(methods.values()))

    @classmethod
    def of_study(cls, study: Study) -> Self:
        """A method that applies only to behaviors that were never recorded goes unmentioned."""
        found = study.results
        shown_cells = ~found.never | found.never.all()
        cells = [(counting, shown_cells & (found.which == k)) for k, counting in enumerate(found.countings)]
        return cls(study, [(counting, found.roster.behavior[own].distinct()) for counting, own in cells if own.any()])

    @property
    def mixed(self) -> bool:
        """Whether the behaviors differ in how their agreement is counted."""
        return len(self.methods) > 1

    @property
    def digits(self) -> int:
        """A coefficient of 0.846 is as precise as 84.6%."""
        return self.result.options.digits + (0 if self.result.percentage else 2)

    @property
    def name(self) -> str:
        """As in 'Scored-interval agreement'."""
        if not self.result.percentage:
            return self.result.coefficient
        titles = {counting.method.title for counting, _ in self.methods}
        return f"{titles.pop() if len(titles) == 1 else 'Interobserver'} agreement"

    @property
    def unit(self) -> str:
        """For a column's heading."""
        return " (%)" if self.result.percentage else ""

    @property
    def settings(self) -> str:
        """As in 'intervals of 10 s'. Where methods are mixed, their variants are told beside each behavior."""
        parts = [part for counting, _ in self.methods for part in _settings(counting, variant=not self.mixed)]
        return " and ".join(dict.fromkeys(parts))

    @property
    def caption(self) -> str:
        """The name with the settings."""
        return self.name + (f", with {self.settings}" if self.settings else "")

    def value(self, estimate: float | None) -> str:
        """An estimate within a sentence."""
        if estimate is None:
            return "undefined"
        return shown(estimate, self.digits) + ("%" if self.result.percentage else "")

    def definition(self) -> str:
        """The sentences on method for a paper."""
        sentences = []
        for counting, behaviors in self.methods:
            method, settings = counting.method, " and ".join(_settings(counting, variant=True))
            scope, how = f" for {in_prose(behaviors)}" if self.mixed else "", f", with {settings}" if settings else ""
            if self.result.method in COEFFICIENTS:
                scored = "the state in each interval" if method.exclusive else "the intervals marked"
                sentences.append(f"Agreement on {scored}{scope} was estimated with {self.result.coefficient}{how}.")
            else:
                by = f"by the {method.title.lower()} method{how}"
                sentences.append(f"Interobserver agreement{scope} was calculated {by}: {method.rule}.")
        if any(counting.method.zeros_agree for counting, _ in self.methods):
            sentences.append("Two zeros counted as full agreement.")
        return wording.joined(*sentences)

    def limits(self, *more: str) -> Section:
        """What these methods cannot show, then what none can."""
        names = [counting.method.name for counting, _ in self.methods if counting.method.variant != "seconds"]
        own = [_OWN_LIMITS[name] for name in names if name in _OWN_LIMITS and self.result.method not in COEFFICIENTS]
        if any(counting.method.variant == "starts" for counting, _ in self.methods):
            own.append("Matching starts say nothing about whether the observers agree on how long an episode lasted.")
        if self.result.percentage:
            own.append("A percentage is not corrected for chance, and depends on the method and its settings.")
        return wording.limits(*dict.fromkeys(own), *more)


def _settings(counting: Counting, *, variant: bool) -> Iterator[str]:
    method, width, window = counting.method, counting.bin_seconds, counting.window_seconds
    if width is not None:
        yield f"{'units' if method.is_kappa else 'intervals'} of {spoken(width)}"
    if window is not None and method.is_kappa:
        yield f"a tolerance of ±{counted(counting.tolerance, 'unit') if width is None else spoken(window)}"
    elif window is not None:
        yield f"a window of ±{spoken(window)}"
    if variant and method.variant:
        yield _VARIANTS[method.variant]


def in_prose(names: Sequence[str], most: int = 40) -> str:
    """As in 'hitting, kicking and biting'."""
    kept = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(kept[:-1]), *kept[-1:]]))


def clock(seconds: float) -> str:
    """As in '1:02.5'."""
    minutes, rest = divmod(round(seconds, 6), 60)
    hours, minutes = divmod(int(minutes), 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{rest:09.6f}".rstrip("0").removesuffix(".")


def how_read(result: IOAResult | Study, extent: Extent) -> Iterator[Block]:
    """Where each role came from, and what the first few files became."""
    if result.observed.how_read:
        yield Bullets(result.observed.how_read)
    yield from pairing_table(result, extent, FIRST_RECORDS)


def pairing_table(result: IOAResult | Study, extent: Extent, most: int) -> Iterator[Block]:
    """The client, phase, session, observer and partner of each record."""
    records = result.pairing[:most]
    titles = {"file": "File", "client": "Client", "phase": "Phase", "observation": "Session", "observer": "Observer"}
    titles = {name: title for name, title in titles.items() if any(getattr(each, name) for each in result.pairing)}
    if rows := [[*(getattr(each, name) or "" for name in titles), each.partner or "nobody"] for each in records]:
        note = extent.cut(len(rows), len(result.pairing), "records")
        yield Table(
            "What each file became" if not note else "What the first files became",
            [*titles.values(), "Compared with"],
            rows,
            note=note,
        )


def skipped_files(result: IOAResult | Study, extent: Extent) -> Iterator[Block]:
    """The files of a folder that were not used."""
    if rows := [[each.file, each.reason] for each in result.skipped[: extent.rows]]:
        yield Table(
            "Files not used", ["File", "Reason"], rows, note=extent.cut(len(rows), len(result.skipped), "files")
        )
