"""The table of commands that Python, the command line, the record and the page share."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from coincide.data.dataset import Source
from coincide.messages import RIVAL_READINGS, Refusal, Remedy
from coincide.options.base import Options, declared
from coincide.options.reading import SourceOptions
from coincide.reading.read import save_reading
from coincide.reading.reading import PLAIN
from coincide.results import Outcome, Results
from coincide.sources.frames import PerObserver
from coincide.sources.opened import Opened

MOST_REMEDIES, MOST_TRIED = 5, 8
# The options that a remedy adds to, where it replaces any other.
ADDED_TO = {"missing", "recode", "exclude", "ignore", "skip_rows", "column", "constant", "cells", "where", "accept"}

P = ParamSpec("P")
O = TypeVar("O", bound=Options)  # noqa: E741
R = TypeVar("R", bound=Outcome, covariant=True)


@dataclass(frozen=True)
class Command:
    """`takes` says what `compute` gets first: 'files' for a source or a list of them, or 'nothing'."""

    name: str
    help: str
    options: type[Options]
    compute: Callable[[Any, Any], Outcome]
    takes: str

    def run(self, source: Source, given: dict[str, Any]) -> Outcome:
        """Check the options, compute, and write the report if one was asked for."""
        source = self.opened(source)
        outcome = self.answer(source, given)
        if path := getattr(outcome.options, "save_reading", None):
            save_reading(Opened.of(source).reading or PLAIN, path)
        if outcome.options.report:
            outcome.save(outcome.options.report)
        return outcome

    def opened(self, source: Source) -> Source:
        """The source, to be read once however many remedies are tried on it."""
        return Opened.of(source) if issubclass(self.options, SourceOptions) else source

    def answer(self, source: Source, given: Mapping[str, Any]) -> Outcome:
        """The result, or a refusal whose remedies have been tried and hold every option."""
        source = self.opened(source)
        try:
            return self.compute(source, self.options.of(given))
        except Refusal as refusal:
            if not refusal.remedies:
                raise
            trials = [self._try(source, given, remedy) for remedy in refusal.remedies[:MOST_TRIED]]
            if refusal.kind == RIVAL_READINGS and _all_agree(trials):
                return self.compute(source, self.options.of(trials[0].remedy.keywords))
            refusal.remedies = tuple(trial.remedy for trial in trials if trial.leads_on(refusal))[:MOST_REMEDIES]
            if refusal.kind == RIVAL_READINGS and not refusal.remedies and isinstance(trials[0].outcome, Refusal):
                raise trials[0].outcome from None
            raise

    def completed(self, given: Mapping[str, Any], remedy: Remedy) -> Remedy:
        """A remedy with every option: those given, and its own changes and additions."""
        other = COMMANDS[remedy.command or self.name]
        known = declared(other.options)
        kept = {name: value for name, value in given.items() if other is self or name in known}
        keywords = {name: value for name, value in {**kept, **remedy}.items() if value is not None}
        for name in kept.keys() & remedy.keys() & keywords.keys() & ADDED_TO:
            keywords[name] = _added(known[name].read(kept[name]), known[name].read(remedy[name]))
        return replace(remedy, keywords=keywords)

    def _try(self, source: Source, given: Mapping[str, Any], remedy: Remedy) -> "Trial":
        other, remedy = COMMANDS[remedy.command or self.name], self.completed(given, remedy)
        known, keywords = declared(other.options), dict(remedy)
        quick = {"ci": "none"} if keywords.get("ci") == given.get("ci") and "ci" in known else {}
        try:
            return Trial(remedy, other.compute(source, other.options.of(keywords | quick)))
        except Refusal as refusal:
            return Trial(remedy, refusal)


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


COMMANDS: dict[str, Command] = {}


class Function(Protocol[P, R]):
    """A command as Python calls it: the data, then each option as a keyword."""

    @overload
    def __call__(self, data: Source, /, *, by: str | Iterable[object], **options: Any) -> Results[R]: ...
    @overload
    def __call__(self, data: Source = None, /, *args: P.args, **kwargs: P.kwargs) -> R: ...


def command(
    options: Callable[P, O], takes: str = "files"
) -> Callable[[Callable[[Source, O], R | Results[R]]], Function[P, R]]:
    """Register a computation, and give it the fields of `options` as keywords. It `takes` files or nothing."""

    def register(compute: Callable[[Source, O], R | Results[R]]) -> Function[P, R]:
        name, doc = compute.__name__.replace("_", "-"), inspect.getdoc(compute) or ""
        entry = COMMANDS[name] = Command(name, doc, cast(type[Options], options), compute, takes)

        def function(data: Source = None, /, *more: Source, **given: Any) -> Outcome:
            return entry.run(PerObserver((data, *more)) if more else data, given)

        known = declared(entry.options).values()
        first = [] if takes == "nothing" else [inspect.Parameter("data", inspect.Parameter.VAR_POSITIONAL)]
        keywords = [
            inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default) for each in known
        ]
        function.__module__ = compute.__module__
        function.__name__ = function.__qualname__ = compute.__name__
        function.__doc__ = "\n".join([doc, "", "Options:", *(f"    {each.name}: {each.help}" for each in known)])
        function.__dict__["__signature__"] = inspect.Signature(first + keywords)
        return cast(Function[P, R], function)

    return register
