"""The table of commands that Python, the command line, the record and the page share."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from coincide.data.dataset import Source
from coincide.options.base import Options, declared
from coincide.results import Outcome, Results

P = ParamSpec("P")
O = TypeVar("O", bound=Options)  # noqa: E741
R = TypeVar("R", bound=Outcome, covariant=True)


@dataclass(frozen=True)
class Command:
    """`takes` says what `compute` gets first: one source, a list of sources, or None."""

    name: str
    help: str
    options: type[Options]
    compute: Callable[[Any, Any], Outcome]
    takes: str

    def run(self, source: Source, given: dict[str, Any]) -> Outcome:
        """Check the options, compute, and write the report if one was asked for."""
        options = self.options.of(given)
        outcome = self.compute(source, options)
        if options.report:
            outcome.save(options.report)
        return outcome


COMMANDS: dict[str, Command] = {}


class Function(Protocol[P, R]):
    """A command as Python calls it: the data, then each option as a keyword."""

    @overload
    def __call__(self, data: Source, /, *, by: str | Iterable[object], **options: Any) -> Results[R]: ...
    @overload
    def __call__(self, data: Source = None, /, *args: P.args, **kwargs: P.kwargs) -> R: ...


def command(
    options: Callable[P, O], takes: str = "file"
) -> Callable[[Callable[[Source, O], R | Results[R]]], Function[P, R]]:
    """Register a computation, and give it the fields of `options` as keywords. `takes`: file, files or nothing."""

    def register(compute: Callable[[Source, O], R | Results[R]]) -> Function[P, R]:
        name, doc = compute.__name__.replace("_", "-"), inspect.getdoc(compute) or ""
        entry = COMMANDS[name] = Command(name, doc, cast(type[Options], options), compute, takes)

        def function(data: Source = None, /, **given: Any) -> Outcome:
            return entry.run(data, given)

        known = declared(entry.options).values()
        first = [] if takes == "nothing" else [inspect.Parameter("data", inspect.Parameter.POSITIONAL_ONLY)]
        keywords = [
            inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default) for each in known
        ]
        function.__name__ = function.__qualname__ = compute.__name__
        function.__doc__ = "\n".join([doc, "", "Options:", *(f"    {each.name}: {each.help}" for each in known)])
        function.__dict__["__signature__"] = inspect.Signature(first + keywords)
        return cast(Function[P, R], function)

    return register
