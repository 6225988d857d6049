"""How well do your observers agree? Each function gives one coefficient with its interval and all its working."""

import importlib
from types import ModuleType

from coincide.api.behavior import ioa, study
from coincide.api.categories import ac1, alpha, brennan_prediger, cohen, fleiss, percent
from coincide.api.planning import sample_size
from coincide.api.reading import read
from coincide.api.scores import ccc, icc
from coincide.messages import Refusal, Remedy
from coincide.results import Result, Results

__version__ = "0.2.0"

__all__ = [
    "Refusal",
    "Remedy",
    "Result",
    "Results",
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
    "sample_size",
    "study",
]


def __getattr__(name: str) -> ModuleType:
    """`coincide.record` is loaded when it is first used."""
    if name != "record":
        raise AttributeError(f"module 'coincide' has no attribute {name!r}")
    return importlib.import_module("coincide.record")
