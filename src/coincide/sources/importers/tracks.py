"""The names of a Datavyu column or an ELAN tier, which may mark it as the second observer's."""

import re

_RELIABILITY = re.compile(r"^rel(i|iability)?[-_. ]|[-_. ]rel(i|iability)?$", re.IGNORECASE)


def without_reliability(track: str) -> str:
    """'reach' for 'rel_reach' or 'reach_rel'."""
    return _RELIABILITY.sub("", track)
