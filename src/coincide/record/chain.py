"""The file: entries sealed into a chain, so that an edit by hand shows, and shows where."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from coincide.messages import Refusal, listed, quoted
from coincide.record.limits import MOST_ENTRIES, MOST_LEVELS, MOST_RECORD_BYTES, too_deep
from coincide.sources.files import RECORD_FORMAT

FORMAT, VERSION = RECORD_FORMAT, 2
BLOCKS = 50  # the rows of the data are sealed in at most this many parts
_LIMITS = f"A record holds at most {MOST_RECORD_BYTES >> 20} MiB and {MOST_ENTRIES:,} entries."
_KEYS = ("format", "version", "fingerprint", "entries")
_NOUNS = {"plan": "the plan", "data": "the ratings", "result": "the result"}


class Damaged(Refusal):
    """The file is no longer a whole record."""

    def __init__(self, why: str) -> None:
        super().__init__(f"The record is damaged: {why}. It was left as it is. Restore it from a copy.")


def digest(value: Any) -> str:
    """SHA-256 of compact ASCII JSON with sorted keys, so that no way of saving the same values changes it."""
    return hashlib.sha256(json.dumps(value, separators=(",", ":"), sort_keys=True).encode()).hexdigest()


def sealed(entry: dict[str, Any], previous: str | None) -> dict[str, Any]:
    """The entry with a short check on each part, the hash of the entry before it, and a hash of all that."""
    linked = entry | {"checks": _checks(entry), "previous": previous}
    return linked | {"hash": digest(linked)}


def unsealed(link: dict[str, Any]) -> dict[str, Any]:
    """The entry alone."""
    return {name: value for name, value in link.items() if name not in ("checks", "previous", "hash")}


def _checks(entry: dict[str, Any]) -> dict[str, str]:
    return {path: digest(value)[:8] for name, part in entry.items() for path, value in _parts(name, part)}


def _parts(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if path == "data.rows" and isinstance(value, list):
        size = max(1, -(-len(value) // BLOCKS))
        for start in range(0, len(value), size):
            block = value[start : start + size]
            yield f"data.rows {start + 1}" + (f" to {start + len(block)}" if len(block) > 1 else ""), block
    elif isinstance(value, dict) and value and path.startswith(("plan", "data")) and path.count(".") < 2:
        for name, part in value.items():
            yield from _parts(f"{path}.{name}", part)
    else:
        yield path, value


def place(number: int, link: dict[str, Any]) -> str:
    """As in 'entry 2 (run)'."""
    return f"entry {number} ({str(link.get('kind', 'no kind'))[:20]})"


def broken_links(file: dict[str, Any]) -> Iterator[str]:
    """Each place where the file is not as it was written."""
    if added := [name for name in file if name not in _KEYS]:
        yield f"The top of the file: {listed(added)} was added."
    previous = None
    for number, link in enumerate(file["entries"], 1):
        if link.get("hash") != digest({name: value for name, value in link.items() if name != "hash"}):
            yield f"In {place(number, link)}: {_what_changed(link)}."
        elif link.get("previous") != previous:
            yield f"Before {place(number, link)}: an entry was removed, moved, added or rewritten."
        previous = link.get("hash")
    if file.get("fingerprint") != previous:
        yield (
            f"After entry {len(file['entries'])}: the trail does not end at the record's fingerprint. "
            "SessionEntries were removed from its end or moved, or the fingerprint was edited."
        )


def _what_changed(link: dict[str, Any]) -> str:
    stored, found = link.get("checks"), _checks(unsealed(link))
    stored = stored if isinstance(stored, dict) else found
    paths = [path for path in found | stored if stored.get(path) != found.get(path)]
    if not paths:
        return "its hashes were changed"
    nouns = dict.fromkeys(_NOUNS.get(path.partition(".")[0], "the entry") for path in paths)
    return f"a change was made to {' and '.join(nouns)}, at {listed(paths, 5)}"


def encode(links: Sequence[dict[str, Any]]) -> bytes:
    """The file's bytes."""
    file = {"format": FORMAT, "version": VERSION, "fingerprint": links[-1]["hash"], "entries": list(links)}
    content = _laid_out(file, b"") + b"\n"
    if len(content) > MOST_RECORD_BYTES or len(links) > MOST_ENTRIES:
        raise Refusal(f"{_LIMITS} Nothing was added. Start a new record, or split the data.")
    return content


def _laid_out(value: Any, indent: bytes) -> bytes:
    """Indented JSON that keeps each row of data on one line."""
    inner = indent + b" "
    if isinstance(value, dict) and value:
        ends, lines = b"{}", [_laid_out(name, b"") + b": " + _laid_out(part, inner) for name, part in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], list | dict):
        ends, lines = b"[]", [_laid_out(part, inner) for part in value]
    else:
        return msgspec.json.encode(value)
    return ends[:1] + b"\n" + inner + (b",\n" + inner).join(lines) + b"\n" + indent + ends[1:]


def decode(content: bytes | str) -> dict[str, Any]:
    """The file as plain values, with a list of entries. Nothing in them is trusted yet."""
    if len(content) > MOST_RECORD_BYTES:
        raise Refusal(f"{_LIMITS} Check that this file is the record.")
    try:
        file = json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Damaged(f"it is not whole JSON (line {error.lineno}, column {error.colno}), or is no record") from None
    except RecursionError:
        raise Damaged(f"it is nested over {MOST_LEVELS} deep") from None
    except Damaged:
        raise
    except ValueError:
        raise Damaged("it is not JSON text, or is no record") from None
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise Damaged("it lacks the mark of a record, which freezing a plan writes")
    version, links = file.get("version"), file.get("entries")
    if type(version) is int and version > VERSION:
        raise Refusal(
            f"The record is in version {version} of the format, and this release reads up to version {VERSION}. "
            "It was left as it is. Install a later release of Coincide."
        )
    if type(version) is not int or version < 1:
        raise Damaged(f"its version is {quoted(version)}")
    if not isinstance(links, list) or not links or not all(isinstance(link, dict) for link in links):
        raise Damaged("its list of entries is missing or broken")
    if too_deep(file) or len(links) > MOST_ENTRIES:
        raise Damaged(f"it is nested over {MOST_LEVELS} deep, or has over {MOST_ENTRIES:,} entries")
    try:
        msgspec.json.encode(file)
    except UnicodeEncodeError:
        raise Damaged("it holds text that is not Unicode") from None
    return file


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would show a reader one value and the program another."""
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Damaged(f"the key {quoted(name)} stands twice in one place")
        found[name] = value
    return found
