"""`coincide sheet`: a blank data sheet."""

import shlex
from pathlib import Path
from typing import Any

import click

from coincide.messages import Refusal, mention, printable
from coincide.options import kinds
from coincide.options.base import declared
from coincide.options.sessions import IOAOptions

# For each kind of sheet: the options that only some kinds take, and a command and method that read it.
_KINDS = {
    "interval": (("bin", "duration", "phase"), "ioa", "interval-by-interval"),
    "trial": (("trials", "phase"), "ioa", "trial-by-trial"),
    "totals": (("sessions",), "study", "total-count"),
}


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The new workbook. Default: KIND-sheet.xlsx.")
@click.option("--client", metavar="NAME", default="", help="Fill in the client. A code is safer than a name.")
@click.option("--phase", metavar="NAME", help="interval, trial: fill in the phase.")
@click.option("--behavior", metavar="A,B,C", multiple=True, help="With several, each observer gets their own tab.")
@click.option("--observers", metavar="A,B", multiple=True, help="Their names. Default: Observer 1, Observer 2.")
@click.option("--bin", metavar="TIME", help="interval: the width of an interval, in seconds or m:ss. Default: 10.")
@click.option("--duration", metavar="TIME", help="interval: the length of a session. Default: 10:00.")
@click.option("--trials", metavar="N", type=click.IntRange(1), help="trial: the number of trials. Default: 20.")
@click.option("--sessions", metavar="N", type=click.IntRange(1), help="totals: the number of rows. Default: 30.")
@click.option("--paper", type=click.Choice(["letter", "a4"], case_sensitive=False), default="letter", help="Its size.")
def sheet(
    kind: str,
    output: Path | None,
    client: str,
    behavior: tuple[str, ...],
    observers: tuple[str, ...],
    paper: str,
    **given: Any,
) -> None:
    """Write a blank data sheet, to print or to type in, that ioa and study read as it is.

    It has a row per interval or per trial of one session, or a row per session for totals.

    \b
    Examples:
      coincide sheet interval --bin 10 --duration 5:00 --behavior aggression
      coincide sheet trial --trials 10 --client C01 -o matching.xlsx
      coincide sheet totals --observers T01,S01
    """
    from coincide.methods.sessions import blank_sheets

    takes, command, method = _KINDS[kind]
    given = {name: value for name, value in given.items() if value is not None}
    for name in sorted(given.keys() - set(takes)):
        raise Refusal(f"The {kind} sheet does not take " + mention(name) + ".", kind="option")
    if kind == "interval":
        times = declared(IOAOptions)
        form = blank_sheets.interval_form(
            times["bin"].read(given.get("bin", 10)), times["duration"].read(given.get("duration", 600))
        )
    elif kind == "trial":
        form = blank_sheets.trial_form(given.get("trials", 20))
    else:
        form = blank_sheets.totals_form(given.get("sessions", 30))
    facts = {"Client": client, "Phase": given.get("phase", "")}
    content = blank_sheets.content(
        form, facts, _names(behavior), _names(observers) or ["Observer 1", "Observer 2"], paper
    )
    path = output or Path(f"{kind}-sheet.xlsx")
    _create(path, content)
    following = shlex.join(["coincide", command, str(path), "--method", method])
    click.echo(printable(f"Wrote {path}. {form.instruction}\nOnce it is filled in, run for example:\n  {following}"))


def _names(given: tuple[str, ...]) -> list[str]:
    return [name for each in given for name in kinds.NAMES.read(each)]


def _create(path: Path, content: bytes) -> None:
    """A file of that name may be a sheet that has been filled in, so none is replaced."""
    if path.suffix.lower() != ".xlsx":
        raise Refusal(f"A data sheet is a workbook, so its name must end in .xlsx, unlike {path}.", kind="option")
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        advice = "Give " + mention("output") + " a new name, in a folder that exists."
        raise Refusal(f"Cannot create {path}: {error.strerror}. " + advice, kind="output") from None
