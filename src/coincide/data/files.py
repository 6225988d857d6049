"""A file's bytes, and its text."""

from pathlib import Path

import charset_normalizer

from coincide.data.dataset import Source, Upload
from coincide.errors import Refusal, quoted

MOST_BYTES = 2 << 30
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference: nearly any bytes are valid in the last


def load(source: Source) -> Upload:
    """The content of a path, or an upload as it is."""
    if isinstance(source, Upload):
        return source
    path = Path(source)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"{quoted(path.name)} is over {MOST_BYTES >> 30} GiB, the most that is read into memory.")
        return Upload(path.name, path.read_bytes())
    except OSError as error:
        raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.") from None


def decode(content: bytes) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default="\0"))
    if "\0" in text:
        raise Refusal("This is not a file of text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or as xlsx.")
    return text
