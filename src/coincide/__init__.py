"""How well do your observers agree? Each function gives one coefficient with its interval and all its working.

Examples:
    >>> import coincide
    >>> result = coincide.cohen(["yes", "no", "yes", "no"], ["yes", "no", "yes", "yes"])
    >>> result.estimate, result.n_units
    (0.5, 4)
"""

import importlib
from typing import TYPE_CHECKING

from coincide.api import ac1, alpha, brennan_prediger, ccc, cohen, fleiss, icc, ioa, percent, read, sample_size, study
from coincide.messages import Note, Place, Refusal, Remedy
from coincide.results import Control, Exclusion, FTest, Interval, Outcome, Result, Results, UndefinedResult
from coincide.version import __version__ as __version__

if TYPE_CHECKING:
    from coincide import record
    from coincide.api.types import (
        AgreementWorking,
        AlphaWorking,
        AnovaWorking,
        CCCWorking,
        Data,
        Diagnostics,
        ICCWorking,
        IOAResult,
        IOAResults,
        REMLWorking,
        SampleSize,
        ScoreDiagnostics,
        Study,
        TidyRows,
    )

__all__ = [
    "AgreementWorking",
    "AlphaWorking",
    "AnovaWorking",
    "CCCWorking",
    "Control",
    "Data",
    "Diagnostics",
    "Exclusion",
    "FTest",
    "ICCWorking",
    "IOAResult",
    "IOAResults",
    "Interval",
    "Note",
    "Outcome",
    "Place",
    "REMLWorking",
    "Refusal",
    "Remedy",
    "Result",
    "Results",
    "SampleSize",
    "ScoreDiagnostics",
    "Study",
    "TidyRows",
    "UndefinedResult",
    "ac1",
    "alpha",
    "brennan_prediger",
    "ccc",
    "cohen",
    "fleiss",
    "icc",
    "ioa",
    "percent",
    "read",
    "record",
    "sample_size",
    "study",
]

if not TYPE_CHECKING:  # to a type checker, this would make every misspelled name valid

    def __getattr__(name: str) -> object:
        """`record` and most types are loaded when they are first used."""
        if name not in __all__:
            raise AttributeError(f"module 'coincide' has no attribute {name!r}")
        if name == "record":
            return importlib.import_module("coincide.record")
        return getattr(importlib.import_module("coincide.api.types"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
