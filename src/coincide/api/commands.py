"""The table of commands that Python, the command line, the record and the page share."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from coincide.api.remedies import Attempt
from coincide.data.dataset import Source
from coincide.messages import Remedy
from coincide.options.base import Options, declared
from coincide.options.reading import SourceOptions
from coincide.reading.read import save_reading
from coincide.reading.reading import PLAIN
from coincide.results import Outcome, Results
from coincide.sources.frames import PerObserver
from coincide.sources.opened import Opened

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
        return Attempt(COMMANDS, self.name, given).answer(self.opened(source))

    def completed(self, given: Mapping[str, Any], remedy: Remedy) -> Remedy:
        """A remedy with every option: those given, and its own changes and additions."""
        return Attempt(COMMANDS, self.name, given).completed(remedy)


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
