"""Each entry of the command table as a subcommand, with its declared options."""

import importlib
import sys
from typing import Any

import click

from coincide.api import COMMANDS, Command
from coincide.cli.output import show, show_refusal
from coincide.data.dataset import Source, Upload
from coincide.messages import Refusal, Remedy
from coincide.options.base import Option, declared
from coincide.options.kinds import Repeated

_TOPICS = {
    "question": "The question",
    "what-if": "Comparisons and what-ifs",
    "reading": "Reading the file",
    "interval": "The interval",
    "output": "Output",
}
JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document and nothing else.")


class Subcommands(click.Group):
    """Commands in the order of the table, then those with a module of their own, which load when they are used."""

    modules = ("sheet", "record", "app", "demo", "examples")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self.modules]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.modules:
            found: click.Command = getattr(importlib.import_module(f"coincide.cli.{cmd_name}"), cmd_name)
            return found
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = [(name, self.get_command(ctx, name)) for name in self.list_commands(ctx)]
        with formatter.section("Commands"):
            formatter.write_dl([(name, (each.help or "").split("\n\n")[0]) for name, each in commands if each])


class _Topical(click.Command):
    """A command whose help lists its options by topic."""

    topics: dict[str, str]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for topic, title in _TOPICS.items():
            options = [each for each in self.get_params(ctx) if self.topics.get(each.name or "", "output") == topic]
            rows = [row for each in options if isinstance(each, click.Option) and (row := each.get_help_record(ctx))]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=28)


def source_of(name: str) -> Source:
    """A path, or standard input for '-'."""
    return Upload("standard input", sys.stdin.buffer.read()) if name == "-" else name


def computing_command(entry: Command) -> click.Command:
    """The subcommand for one computation."""
    known = declared(entry.options)

    def run(as_json: bool, files: tuple[str, ...] = (), **given: Any) -> None:
        sources = [source_of(name) for name in files]
        source = None if entry.takes == "nothing" else sources if len(sources) > 1 else sources[0]
        values = {
            name: Repeated(value) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value not in ((), False, None)
        }
        try:
            show(entry.run(source, values), as_json=as_json)
        except Refusal as refusal:
            commands = [_command_line(entry, [*files], remedy) for remedy in refusal.remedies]
            show_refusal(refusal, commands, as_json=as_json)
            sys.exit(2)

    arguments = [] if entry.takes == "nothing" else [click.Argument(["files"], nargs=-1, required=True)]
    examples = "".join(f"\n  {line}" for line in entry.shell_examples)
    command = _Topical(
        entry.name,
        callback=run,
        params=[*arguments, *map(_option, known.values()), JSON],
        help=f"{entry.help}\n\n\b\nExamples:{examples}",
    )
    command.topics = {name: option.topic for name, option in known.items()}
    return command


def _command_line(entry: Command, files: list[str], remedy: Remedy) -> list[str]:
    """The arguments that follow a remedy."""
    name = remedy.command or entry.name
    known = declared(COMMANDS[name].options)
    files = [f"./{file}" if file.startswith("-") and file != "-" else file for file in files]
    return [name, *files, *(part for option, value in remedy.items() for part in known[option].arguments(value))]


def _option(option: Option) -> click.Option:
    kind = option.kind
    if kind.shape == "flag":
        return click.Option([option.flag], is_flag=True, help=option.help)
    choices = f" One of: {', '.join(kind.choices)}." if len(kind.metavar) > 22 else ""
    default = "" if option.default in (None, ()) else f" Default: {option.default}."
    metavar = "NAME" if choices else kind.metavar
    return click.Option(
        [option.flag],
        metavar=metavar,
        multiple=kind.repeats or kind.shape == "list",
        help=option.help + choices + default,
    )
