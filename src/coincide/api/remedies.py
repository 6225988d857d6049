"""Trying a refusal's remedies, so that each one offered holds every option and leads somewhere."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

from coincide.messages import RIVAL_READINGS, Refusal, Remedy
from coincide.options.base import Options, declared
from coincide.results import Outcome, Results
from coincide.sources.files import Source

MOST_REMEDIES, MOST_TRIED = 5, 8
# The options that a remedy adds to, where it replaces any other.
ADDED_TO = {"missing", "recode", "exclude", "ignore", "skip_rows", "column", "constant", "cells", "where", "accept"}


class Computation(Protocol):
    """What a trial needs of a command."""

    @property
    def options(self) -> type[Options]: ...
    @property
    def compute(self) -> Callable[[Any, Any], Outcome]: ...


@dataclass(frozen=True)
class Trial:
    """A remedy with all its options, and what came of following it."""

    remedy: Remedy
    outcome: Outcome | Refusal

    def leads_on(self, start: Refusal) -> bool:
        """Whether it gave a result, or another question that has remedies of its own."""
        if not isinstance(self.outcome, Refusal):
            return True
        return bool(self.outcome.remedies) and self.outcome.message != start.message


@dataclass(frozen=True)
class Attempt:
    """The command called `name`, with the options `given`. A remedy may lead to another of the `commands`."""

    commands: Mapping[str, Computation]
    name: str
    given: Mapping[str, Any]

    def answer(self, source: Source) -> Outcome:
        """The result, or a refusal whose remedies have been tried and hold every option."""
        command = self.commands[self.name]
        try:
            return command.compute(source, command.options.of(self.given))
        except Refusal as refusal:
            if not refusal.remedies:
                raise
            trials = [self._try(source, remedy) for remedy in refusal.remedies[:MOST_TRIED]]
            if refusal.kind == RIVAL_READINGS and _all_agree(trials):
                return command.compute(source, command.options.of(trials[0].remedy.keywords))
            refusal.remedies = tuple(trial.remedy for trial in trials if trial.leads_on(refusal))[:MOST_REMEDIES]
            if refusal.kind == RIVAL_READINGS and not refusal.remedies and isinstance(trials[0].outcome, Refusal):
                raise trials[0].outcome from None
            raise

    def completed(self, remedy: Remedy) -> Remedy:
        """A remedy with every option: those given, and its own changes and additions."""
        other = remedy.command or self.name
        known = declared(self.commands[other].options)
        kept = {name: value for name, value in self.given.items() if other == self.name or name in known}
        keywords = {name: value for name, value in {**kept, **remedy}.items() if value is not None}
        for name in kept.keys() & remedy.keys() & keywords.keys() & ADDED_TO:
            keywords[name] = _added(known[name].read(kept[name]), known[name].read(remedy[name]))
        return replace(remedy, keywords=keywords)

    def _try(self, source: Source, remedy: Remedy) -> Trial:
        other, remedy = self.commands[remedy.command or self.name], self.completed(remedy)
        known, keywords = declared(other.options), dict(remedy)
        quick = {"ci": "none"} if keywords.get("ci") == self.given.get("ci") and "ci" in known else {}
        try:
            return Trial(remedy, other.compute(source, other.options.of(keywords | quick)))
        except Refusal as refusal:
            return Trial(remedy, refusal)


def _added(before: Any, more: Any) -> Any:
    if not isinstance(before, dict):
        return [*before, *more]
    return before | {
        name: before.get(name, []) + each if isinstance(each, list) else each for name, each in more.items()
    }


def _all_agree(trials: list[Trial]) -> bool:
    """Whether there are several readings, and every one gives the same estimates from as many units."""
    found = []
    for trial in trials:
        results: Any = trial.outcome if isinstance(trial.outcome, Results) else [trial.outcome]
        if not all(getattr(result, "estimate", None) is not None for result in results):
            return False
        found.append([(round(result.estimate, 12), result.n_units) for result in results])
    return len(found) > 1 and all(each == found[0] for each in found)
