"""The release, which reports cite and records store."""

__version__ = "0.2.0"
