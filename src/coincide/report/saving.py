"""A report onto disk: whole or not at all, for its owner only, and never over anything but an unedited report."""

import hashlib
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath

from coincide.messages import Refusal
from coincide.report.subject import Subject
from coincide.sources.files import REPORT_MARK

_SEAL = b"\n<!-- Coincide report %s -->\n"
_SEAL_LENGTH = len(_SEAL % bytes(16))


def sealed(text: bytes) -> bytes:
    """HTML or Markdown with a closing comment that fits only this text, so that an edit shows."""
    return text + _SEAL % hashlib.sha256(text).hexdigest()[:16].encode()


def replace(target: Path, content: bytes, draft: Path) -> None:
    """Fill a new file `draft`, for its owner only, and put it in place in one step once it is on the disk."""
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows and some shared drives cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def save(path: str | os.PathLike[str], content: Callable[[], bytes], outcome: Subject | None) -> None:
    """`content` is called once the place is known to be free."""
    if "\0" in os.fspath(path):
        raise Refusal("Cannot write the report: its name holds a null character. Give it another name.")
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path raises on an unknown user)
        if target.exists():
            _require_replaceable(target, outcome)
        replace(target, content(), target.with_name(f".coincide-{secrets.token_hex(8)}.part"))
    except OSError as error:
        raise Refusal(
            f"Cannot write the report to {path}: {error.strerror}. "
            "Check that the folder exists and can be written to, and that no program has the file open."
        ) from None


def _require_replaceable(target: Path, outcome: Subject | None) -> None:
    if not target.is_file() or not _is_report(target):
        raise Refusal(
            f"{target.name} already exists and is not a report as Coincide wrote it, or has been edited since, "
            "so it was left alone. Give the report another name."
        )
    if outcome is not None and target.suffix.lower() == ".xlsx" and _may_have_read(outcome, target.name):
        raise Refusal(f"{target.name} may be the file that the data came from. Give the report another name.")


def _may_have_read(outcome: Subject, workbook: str) -> bool:
    """Of reports, only a workbook can be read as data. An outcome that withholds its files may have named a sheet."""
    if files := outcome.files_read():
        return workbook.casefold() in {PurePath(name).name.casefold() for name in files}
    return any(getattr(outcome.options, name, None) for name in ("sheet", "sheets"))


def _is_report(target: Path) -> bool:
    content = target.read_bytes()
    workbook = content.startswith(b"PK") and content.endswith(REPORT_MARK)
    return workbook or content == sealed(content[:-_SEAL_LENGTH])
