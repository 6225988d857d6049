"""What the command line prints."""

import json
import shlex
import sys
from collections.abc import Sequence

import click

from coincide.messages import Refusal, as_flag, printable, spelled
from coincide.results import Outcome, plain


def show(outcome: Outcome, *, as_json: bool) -> None:
    """Print a result for a person, or for a program."""
    if as_json:
        document = outcome.to_dict()
        click.echo(json.dumps(document, allow_nan=False, indent=2 if sys.stdout.isatty() else None))
    else:
        from coincide import report

        report.show(outcome)


def show_refusal(refusal: Refusal, commands: Sequence[list[str]] = (), *, as_json: bool = False) -> None:
    """Explain a refusal on standard error. `commands` has the arguments that follow each of its remedies."""
    message = printable(spelled(refusal.message, as_flag))
    remedies = [
        {"says": spelled(remedy.says, as_flag), "args": args}
        for remedy, args in zip(refusal.remedies, commands, strict=False)
    ]
    lines = [f"{click.style('Stopped.', bold=True)} {message}"]
    for number, remedy in enumerate(remedies, 1):
        command = " ".join(["coincide", *map(_for_shell, remedy["args"])])
        lines += ["", printable(f"{number}. {remedy['says']}"), printable(f"   {command}")]
    click.echo("\n".join(lines), err=True)
    if as_json:
        found = {"kind": refusal.kind, "message": message, "places": plain(refusal.places), "remedies": remedies}
        click.echo(json.dumps({"refusal": found}))


def _for_shell(argument: str) -> str:
    """Double quotes work in every shell, unless the text holds something that one of them would expand."""
    if shlex.quote(argument) == argument or set(argument) & set('"$`\\!%'):
        return shlex.quote(argument)
    return f'"{argument}"'
