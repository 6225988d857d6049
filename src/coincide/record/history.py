"""What a record holds, for those that only read it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from coincide.record.entries import Entry, State
from coincide.record.plan import Plan

Trail = list[tuple[Entry, State]]


class History:
    """`links` are the sealed entries as the file has them; `trail` has each entry with the state after it."""

    def __init__(self, links: list[dict[str, Any]], trail: Trail) -> None:
        self.links, self.trail = links, trail

    @property
    def state(self) -> State:
        """The present plan, data, result and signatures."""
        return self.trail[-1][1]

    @property
    def plan(self) -> Plan:
        """The plan with every amendment."""
        return self.state.plan

    @property
    def fingerprint(self) -> str:
        """The hash of the last entry, which depends on all before it."""
        return str(self.links[-1]["hash"])

    @property
    def origin(self) -> tuple[str, list[str]]:
        """The files and sheets of the present data, and the notes on how they were read."""
        files, deliveries = self.state.files, self.state.deliveries
        named = deliveries[-1].data.source_name if deliveries else ""
        return named or (files[0].name if len(files) == 1 else ""), deliveries[-1].notes if deliveries else []

    def steps(self) -> Iterator[tuple[int, Entry, State, State]]:
        """Each entry after the first, with its number and the states before and after it."""
        for number, ((_, before), (entry, after)) in enumerate(pairwise(self.trail), 2):
            yield number, entry, before, after
