"""Each command as the page presents it: its name in plain words, the shape of its table, and its example."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files

_OR_APART = "A row per rating, or a file or sheet from each observer, is read too."


@dataclass(frozen=True)
class Example:
    """Invented data from the package, and the options that go with them."""

    file: str = ""
    options: Mapping[str, str | bool] = field(default_factory=dict)

    @property
    def text(self) -> str:
        """The table."""
        return (files("coincide") / "examples" / self.file).read_text("utf-8") if self.file else ""


@dataclass(frozen=True)
class CatalogEntry:
    """`header` starts an empty table, and `shape` says how to fill it."""

    title: str
    about: str
    shelf: str
    example: Example
    header: tuple[str, ...] = ("Unit", "Observer 1", "Observer 2")
    shape: str = "The usual table has a header row, then a row per unit and a column per observer. " + _OR_APART


MAIN, BEHAVIOR, MORE = SHELVES = ("The three worksheets", "Sessions, studies and planning", "Other coefficients")
_RATINGS = Example("ac1-ratings.csv", {"categories": "A, B, C"})

WORKSHEETS = {
    "ac1": CatalogEntry(
        "Gwet's AC1",
        "Agreement on categories beyond chance, steady when one category is far more common than the rest.",
        MAIN,
        Example("ac1-ratings.csv", {"categories": "A, B, C", "compare": "fleiss", "what_if_totals": "27, 4, 1"}),
    ),
    "icc": CatalogEntry(
        "Intraclass correlation",
        "How much of the variation in numeric scores lies between the things scored, not between the raters.",
        MAIN,
        Example("icc.csv", {"agreement": "absolute", "measure": "single", "what_if_shift": "Rater 2=8"}),
        ("Target", "Rater 1", "Rater 2"),
        "The usual table has a header row, then a row per target and a column per rater. " + _OR_APART,
    ),
    "alpha": CatalogEntry(
        "Krippendorff's alpha",
        "Agreement at any level of measurement, where observers may skip units by design.",
        MAIN,
        Example("alpha.csv", {"compare": "complete-cases"}),
    ),
    "ioa": CatalogEntry(
        "IOA for one session",
        "The classic percentages for two observers: counts, intervals, trials, durations and time windows.",
        BEHAVIOR,
        Example("ioa-log.csv", {"method": "mean-count", "bin": "10", "duration": "3:00"}),
        ("Interval", "Observer 1", "Observer 2"),
        "Give a row per interval or trial and a column per observer; or a log with the columns observer, behavior, "
        "time and perhaps stop; or each observer's own file from BORIS, cometrics, DataTracker or Datavyu.",
    ),
    "study": CatalogEntry(
        "IOA across a study",
        "Mean and range over many sessions, by client, behavior, phase and observer.",
        BEHAVIOR,
        Example("study.csv", {"method": "mean-count", "bin": "10", "checklist": True}),
        ("client", "behavior", "phase", "observation", "observer", "interval", "value"),
        "Give all the sessions' files at once. Files that do not state their session and observer pair by name, as "
        "“March 3 primary” and “March 3 reliability” do; give each client a folder. Or give one table with the "
        "columns client, behavior, phase, observation and observer, and then either interval and value, or time, "
        "stop and duration.",
    ),
    "sample-size": CatalogEntry(
        "Sample size",
        "How many units to score for an interval as narrow as you want.",
        BEHAVIOR,
        Example(options={"coefficient": "ac1", "expected": "0.85", "proportions": "0.8, 0.2", "lower": "0.7"}),
    ),
    "cohen": CatalogEntry("Cohen's kappa", "Chance comes from each observer's own category shares.", MORE, _RATINGS),
    "fleiss": CatalogEntry("Fleiss's kappa", "Chance comes from the pooled category shares.", MORE, _RATINGS),
    "brennan-prediger": CatalogEntry(
        "Brennan-Prediger", "Chance is a blind choice among the categories.", MORE, _RATINGS
    ),
    "percent": CatalogEntry(
        "Pair agreement", "The share of pairs that match, not corrected for chance.", MORE, _RATINGS
    ),
    "ccc": CatalogEntry(
        "Lin's concordance",
        "How closely two observers' numbers match, with limits of agreement.",
        MORE,
        Example("icc.csv", {"observers": "Rater 1, Rater 2"}),
    ),
}
