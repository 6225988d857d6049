"""How well do your observers agree? Each function gives one coefficient with its interval and all its working."""

from coincide.errors import Refusal
from coincide.results import Result, Results

__version__ = "0.1.0"

__all__ = [
    "Refusal",
    "Result",
    "Results",
]
