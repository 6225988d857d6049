"""Results: frozen and unrounded, with their method, working and caveats. JSON paths are their attributes."""

from coincide.results.outcome import HIDDEN, LARGE, Outcome, changed, described_by, document_of, plain, sheets_of
from coincide.results.several import Results
from coincide.results.single import Deferred, Result, UndefinedResult
from coincide.results.working import Control, Exclusion, FTest, Working
from coincide.stats.confidence import Interval

__all__ = [
    "HIDDEN",
    "LARGE",
    "Control",
    "Deferred",
    "Exclusion",
    "FTest",
    "Interval",
    "Outcome",
    "Result",
    "Results",
    "UndefinedResult",
    "Working",
    "changed",
    "described_by",
    "document_of",
    "plain",
    "sheets_of",
]
