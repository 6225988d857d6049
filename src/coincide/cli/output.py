"""What the command line prints."""

import json
import sys

import click

from coincide.messages import Refusal, as_flag, printable, spelled
from coincide.results import Outcome


def show(outcome: Outcome, *, as_json: bool) -> None:
    """Print a result for a person, or for a program."""
    if as_json:
        document = outcome.to_dict()
        click.echo(json.dumps(document, allow_nan=False, indent=2 if sys.stdout.isatty() else None))
    else:
        from coincide import report

        report.show(outcome)


def show_refusal(refusal: Refusal) -> None:
    """Explain a refusal on standard error."""
    click.echo(f"{click.style('Stopped.', bold=True)} {printable(spelled(refusal.message, as_flag))}", err=True)
