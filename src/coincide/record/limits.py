"""How large and how deep a plan or a record may be."""

from typing import Any

MOST_PLAN_BYTES = 1 << 20
MOST_RECORD_BYTES = 256 << 20
MOST_ENTRIES = 2000
MOST_LEVELS = 8


def too_deep(value: Any) -> bool:
    """Whether lists and tables are nested over `MOST_LEVELS` deep."""
    level = [value]
    for _ in range(MOST_LEVELS):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [child for children in inside for child in children if isinstance(child, list | dict)]
    return bool(level)
