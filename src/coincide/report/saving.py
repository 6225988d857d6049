"""A report onto disk: whole or not at all, for its owner only, and never over anything but an earlier report."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from coincide.errors import Refusal
from coincide.results import Outcome, Results

# A workbook's mark is its archive's comment, which a spreadsheet program drops on saving: an edited report is safe.
WORKBOOK_MARK = b"Coincide report"
MARKDOWN_MARK = "<!-- Coincide report -->"
_HTML_MARK = b'<meta name="generator" content="Coincide report">'


def save(path: str | os.PathLike[str], content: Callable[[], bytes], outcome: Outcome) -> None:
    """`content` is called once the place is known to be free."""
    if "\0" in os.fspath(path):
        raise Refusal("Cannot write the report: its name holds a null character. Give it another name.")
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path raises on an unknown user)
        if target.exists():
            _require_replaceable(target, outcome)
        handle, draft = tempfile.mkstemp(".part", ".coincide-", target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content())
                file.flush()
                os.fsync(handle)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot write the report to {path}: {error.strerror}. "
            "Check that the folder exists and can be written to, and that no program has the file open."
        ) from None


def _require_replaceable(target: Path, outcome: Outcome) -> None:
    if not target.is_file() or not _is_report(target):
        raise Refusal(
            f"{target.name} already exists and is not a report as Coincide wrote it, so it was left alone. "
            "Give the report another name."
        )
    # Of reports, only a workbook can be read as data, and only by naming one of its sheets.
    if target.suffix.lower() == ".xlsx" and getattr(outcome.options, "sheet", None):
        parts = outcome if isinstance(outcome, Results) else [outcome]
        source = next((each.data.origin.name for each in parts if hasattr(each, "data")), "")
        if source.casefold() in ("", target.name.casefold()):
            raise Refusal(f"{target.name} may be the file that the data came from. Give the report another name.")


def _is_report(target: Path) -> bool:
    with target.open("rb") as file:
        head = file.read(200)
        file.seek(max(target.stat().st_size - len(WORKBOOK_MARK), 0))
        workbook = head.startswith(b"PK") and file.read() == WORKBOOK_MARK
    return workbook or _HTML_MARK in head or head.startswith(MARKDOWN_MARK.encode())
