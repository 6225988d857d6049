"""The table of commands that Python, the command line, the record and the page share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from inspect import Parameter
from typing import Any, Literal, TypeVar, get_args

from coincide.api.remedies import Attempt
from coincide.data.dataset import Source
from coincide.messages import Refusal, Remedy
from coincide.options.base import Option, Options, Topic, declared
from coincide.options.reading import SourceOptions
from coincide.reading.read import save_reading
from coincide.reading.reading import PLAIN
from coincide.results import Outcome
from coincide.sources.frames import PerObserver
from coincide.sources.opened import Opened

O = TypeVar("O", bound=Options)  # noqa: E741


@dataclass(frozen=True)
class Command:
    """`takes` says what `compute` gets first: 'files' for a source or a list of them, or 'nothing'."""

    name: str
    help: str
    shell_examples: tuple[str, ...]
    options: type[Options]
    compute: Callable[[Any, Any], Outcome]
    takes: Literal["files", "nothing"]

    @property
    def keywords(self) -> list[Option]:
        """The options by topic, with the question first."""
        return sorted(declared(self.options).values(), key=lambda each: get_args(Topic).index(each.topic))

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


def command(
    options: type[O], *, shell: Sequence[str], takes: Literal["files", "nothing"] = "files"
) -> Callable[[Callable[[Source, O], Outcome]], Callable[..., Outcome]]:
    """Register a computation, and make it a function whose keywords are the fields of `options`.

    Its docstring ends with examples in Python, and `shell` has those for the command line.
    Type checkers read the function's signature in `__init__.pyi`, which `make stub` writes.
    """

    def register(compute: Callable[[Source, O], Outcome]) -> Callable[..., Outcome]:
        name, doc = compute.__name__.replace("_", "-"), inspect.getdoc(compute) or ""
        description = doc.partition("Examples:")[0].strip()
        entry = COMMANDS[name] = Command(
            name, description, tuple(shell), options, _stopping_in_own_names(compute), takes
        )

        def function(data: Source = None, /, *more: Source, **given: Any) -> Outcome:
            return entry.run(PerObserver((data, *more)) if more else data, given)

        function.__module__ = compute.__module__
        function.__name__ = function.__qualname__ = compute.__name__
        function.__doc__ = "\n".join(
            [doc, "", "Options:", *(f"    {each.name}: {each.help}" for each in entry.keywords)]
        )
        function.__dict__["__signature__"] = _signature(entry)
        return function

    return register


def _signature(entry: Command) -> inspect.Signature:
    """What `help` and notebooks show."""
    data = [Parameter("data", Parameter.POSITIONAL_ONLY), Parameter("more", Parameter.VAR_POSITIONAL)]
    keywords = [Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default) for each in entry.keywords]
    return inspect.Signature(keywords if entry.takes == "nothing" else data + keywords)


def _stopping_in_own_names(compute: Callable[[Source, O], Outcome]) -> Callable[[Source, O], Outcome]:
    """A refusal goes to the user alone, who must find its cells and follow its remedies, so it never has codes."""

    @wraps(compute)
    def computed(source: Source, options: O) -> Outcome:
        try:
            return compute(source, options)
        except Refusal:
            if not options.pseudonymize:
                raise
            try:
                compute(source, replace(options, pseudonymize=False))
            except Refusal as own:
                raise own from None
            raise

    return computed
