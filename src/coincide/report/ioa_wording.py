"""Words and figures that the documents of `ioa` and `study` share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from coincide.behavior.ioa import IOAResult
from coincide.behavior.methods import METHODS
from coincide.behavior.study import Study
from coincide.behavior.times import spoken
from coincide.report import wording
from coincide.report.document import Block, Section, Table, shown
from coincide.report.extent import Extent

_OWN_LIMITS = {
    "total-count": "Totals ignore timing: observers who recorded different moments can still reach 100%.",
    "total-duration": "Totals ignore timing: observers who timed different moments can still reach 100%.",
    "interval-by-interval": "For a rare or a constant behavior, intervals that are easy to agree on carry this result.",
    "mean-count": "Intervals that both left empty count as agreement, which raises the result for a rare behavior.",
    "time-window": "At high rates, many events fall within the window by chance.",
    "time-unit-kappa": "This calculation has not been checked against the output of GSEQ.",
}
_OWN_LIMITS |= dict.fromkeys(("exact-count", "duration-per-interval"), _OWN_LIMITS["mean-count"])


@dataclass(frozen=True)
class Voice:
    """How one result's method and values are put into words."""

    result: IOAResult | Study

    @property
    def digits(self) -> int:
        """A coefficient of 0.846 is as precise as 84.6%."""
        return self.result.options.digits + 2 * (not self.result.percentage)

    @property
    def name(self) -> str:
        """As in 'Scored-interval agreement'."""
        return self.result.coefficient + " agreement" * self.result.percentage

    @property
    def unit(self) -> str:
        """For a column's heading."""
        return " (%)" * self.result.percentage

    @property
    def settings(self) -> str:
        """As in 'intervals of 10 s'; nothing if the method has no width or window."""
        width, window = self.result.bin, self.result.window
        names = ("units", "a tolerance") if self.result.method == "time-unit-kappa" else ("intervals", "a window")
        parts = [] if width is None else [f"{names[0]} of {spoken(width)}"]
        if window is not None:
            in_rows = width is None and self.result.method == "time-unit-kappa"
            parts.append(f"{names[1]} of ±{f'{window:g} units' if in_rows else spoken(window)}")
        return " and ".join(parts)

    def value(self, estimate: float | None) -> str:
        """An estimate within a sentence."""
        return "undefined" if estimate is None else shown(estimate, self.digits) + "%" * self.result.percentage

    def definition(self) -> str:
        """The sentences on method for a paper."""
        result, settings = self.result, self.settings and f", with {self.settings}"
        if result.method not in METHODS:
            return f"Agreement on the intervals marked was estimated with {result.coefficient}{settings}."
        zero = [rule for rule in result.conventions if rule.startswith("0 against 0")]
        return (
            f"Interobserver agreement was calculated by the {result.coefficient.lower()} method{settings}: "
            f"{METHODS[result.method].rule}.{' Two zeros counted as full agreement.' * len(zero)}"
        )

    def limits(self, *more: str) -> Section:
        """What this method cannot show, then what none can."""
        own = [_OWN_LIMITS[self.result.method]] if self.result.method in _OWN_LIMITS else []
        if self.result.percentage:
            own.append("A percentage is not corrected for chance, and depends on the method and its settings.")
        return wording.limits(*own, *more)


def clock(seconds: float) -> str:
    """As in '1:02.5'."""
    minutes, rest = divmod(round(seconds, 6), 60)
    hours, minutes = divmod(int(minutes), 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{rest:09.6f}".rstrip("0").removesuffix(".")


def skipped_files(result: IOAResult | Study, extent: Extent) -> Iterator[Block]:
    """The files of a folder that were not used."""
    if rows := [[each.file, each.reason] for each in result.skipped[: extent.rows]]:
        yield Table(
            "Files not used", ["File", "Reason"], rows, note=extent.cut(len(rows), len(result.skipped), "files")
        )


def sections(parts: Mapping[str, Iterable[Block]]) -> list[Section]:
    """Those that are not empty."""
    return [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]
