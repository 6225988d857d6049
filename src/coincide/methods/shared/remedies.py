"""Remedies that the checks of both categories and scores offer."""

from coincide.messages import Remedy

COMPLETE_CASES = Remedy("Use only the units that every observer rated, and list the others.", {"complete_cases": True})
