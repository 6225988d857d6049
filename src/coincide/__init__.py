"""How well do your observers agree? Each function gives one coefficient with its interval and all its working."""

from coincide.api.behavior import ioa, study
from coincide.api.categories import ac1, alpha, brennan_prediger, cohen, fleiss, percent
from coincide.api.scores import ccc, icc
from coincide.errors import Refusal
from coincide.results import Result, Results

__version__ = "0.1.0"

__all__ = [
    "Refusal",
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
    "study",
]
