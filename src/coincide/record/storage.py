"""Files that are whole or absent, readable by their owner only, and changed by one writer at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock, Timeout

from coincide.messages import Refusal
from coincide.report import saving

PathLike: TypeAlias = str | os.PathLike[str]

WAIT_SECONDS = 60


def read(path: PathLike, most: int) -> bytes:
    """A file's bytes, or one more than `most` of them."""
    try:
        with Path(path).open("rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size or most) + 1)
    except OSError as error:
        raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.") from None


@contextmanager
def locked(path: PathLike) -> Iterator[Path]:
    """Hold the lock of the file that a path leads to. The system frees it if the process dies."""
    target = Path(os.path.realpath(path))
    try:
        if not target.parent.is_dir():
            raise Refusal(f"There is no folder {target.parent}. Check the name, or create it.")
        lock = target.parent / f".{target.name}.lock"
        with FileLock(lock, timeout=WAIT_SECONDS, mode=0o600):
            try:
                yield target
            finally:
                with suppress(OSError):  # a waiter sees that its lock file is gone, and makes another
                    lock.unlink()
    except Timeout:
        raise Refusal(f"Another command is still working on {path}. Try again when it has finished.") from None
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Nothing was changed. Settle that, and retry.") from None


def replace(target: Path, content: bytes) -> None:
    """Put the content in place in one step, once it is on the disk. The caller holds the lock."""
    draft = target.with_name(f".{target.name}.tmp")
    draft.unlink(missing_ok=True)  # left by a writer that was killed
    saving.replace(target, content, draft)


def create(path: PathLike, content: bytes) -> None:
    """Write a file that does not exist yet."""
    with locked(path) as target:
        if target.exists():
            raise Refusal(f"{path} already exists, and is never overwritten. Choose another name.")
        replace(target, content)
