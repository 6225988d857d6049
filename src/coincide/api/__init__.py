"""The public functions. Importing them fills `COMMANDS`."""

from coincide.api.categories import ac1, alpha, brennan_prediger, cohen, fleiss, percent
from coincide.api.commands import COMMANDS, Command
from coincide.api.planning import sample_size
from coincide.api.reading import read
from coincide.api.scores import ccc, icc
from coincide.api.sessions import ioa, study

__all__ = [
    "COMMANDS",
    "Command",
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
