"""`coincide record`: from a plan to a signed report."""

import json
import sys
from collections.abc import Callable
from typing import Any

import click

from coincide.cli.commands import source_of
from coincide.cli.output import show
from coincide.messages import Refusal, as_flag, mention, printable, quoted, spelled
from coincide.record import PLANNED, Record, commands, status, storage, template
from coincide.record.fields import VERIFIER
from coincide.record.refusals import NotAsPlanned
from coincide.results import Outcome, plain

RECORD = click.argument("path", metavar="RECORD")
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
REASON = click.option("--reason", required=True, help="Why.")
BY = click.option("--by", required=True, metavar="NAME", help="Your name, role or code.")


def _output(what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("-o", "--output", required=True, metavar="FILE", help=what)


class _Steps(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """A planned command's options are fields of the plan, so they are not spelled as flags."""
        try:
            return super().invoke(ctx)
        except NotAsPlanned as refusal:
            raise Refusal(str(refusal), refusal.places, kind=refusal.kind) from None


@click.group(cls=_Steps)
def record() -> None:
    """Fix the question before the answer is seen, and keep a trail that someone else can check.

    \b
    Example:
      coincide record new ac1 -o plan.toml
      coincide record freeze plan.toml -o review.json
      coincide record run review.json ratings.csv
      coincide record sign review.json --by "Clinical director"
      coincide record report review.json -o report.html
    """


def _say(*lines: str) -> None:
    click.echo(printable("\n".join(lines)))


def _pairs(name: str, given: tuple[str, ...], example: str) -> dict[str, str]:
    if unclear := [each for each in given if "=" not in each]:
        raise Refusal(mention(name) + f" needs an equals sign, as in {example}, not {quoted(unclear[0])}.")
    return dict(each.split("=", 1) for each in given)


def _show(found: Record, outcome: Outcome, as_json: bool) -> None:
    show(outcome, as_json=as_json)
    if not as_json:
        _say("", f"Fingerprint: {found.fingerprint}")


@record.command(epilog=f"COMMAND is one of: {', '.join(PLANNED)}.")
@click.argument("command")
@_output("The plan to write, such as plan.toml.")
def new(command: str, output: str) -> None:
    """Write a plan to fill in."""
    commands.new(command, output)
    _say(
        f"Wrote {output}. Fill it in with a text editor, and then:", f"  coincide record freeze {output} -o review.json"
    )


@record.command()
@click.argument("plan")
@_output("The record to start, such as review.json.")
def freeze(plan: str, output: str) -> None:
    """Check a plan, and start a record with it."""
    frozen = commands.freeze(plan, output)
    _say(f"Froze the plan in {output}.", f"Fingerprint: {frozen.fingerprint}")
    _say(f"Next: coincide record run {output} YOUR-DATA")


@record.command()
@RECORD
@click.argument("files", nargs=-1, required=True)
@click.option("--reason", help="Why these data replace those of an earlier run.")
@click.option("--absent", multiple=True, metavar="UNIT=REASON", help="A planned unit that never reached the data.")
@click.option("--add", is_flag=True, help="A study: these files hold only further sessions.")
@JSON
def run(path: str, files: tuple[str, ...], absent: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Compute what was planned, and store the data. Method options belong in the plan."""
    given["absent"] = _pairs("absent", absent, "'5=The video was lost'")
    sources = [source_of(name) for name in files]
    with commands.editing(path) as found:
        before = found.fingerprint
        outcome = found.run(sources if len(sources) > 1 else sources[0], **given)
    if found.fingerprint == before:
        click.echo("The record already holds these data. This is its result, with any corrections.", err=True)
    _show(found, outcome, as_json)


@record.command()
@RECORD
@click.option("--unit", required=True, help="The unit, target, interval or trial, by its name in full if names recur.")
@click.option("--observer", help="Whose rating it is.")
@click.option("--value", required=True, help="The right rating, or . if there should be none.")
@click.option("--was", metavar="VALUE", help="The wrong rating. In a count table it takes the place of --observer.")
@click.option("--where", multiple=True, metavar="COLUMN=VALUE", help="Tell apart units of one name, as in client=C2.")
@REASON
@click.option("--source", required=True, help="The source record that shows the right value.")
@BY
@JSON
def correct(path: str, where: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Change one rating, and keep the old value."""
    given["where"] = _pairs("where", where, "client=C2")
    with commands.editing(path) as found:
        outcome = found.correct(**given)
    _show(found, outcome, as_json)


@record.command()
@RECORD
@click.argument("plan")
@REASON
@BY
@JSON
def amend(path: str, plan: str, reason: str, by: str, as_json: bool) -> None:
    """Replace the plan with an edited one."""
    with commands.editing(path) as found:
        outcome = found.amend(commands.plan_at(plan), reason=reason, by=by)
    if outcome is not None:
        return _show(found, outcome, as_json)
    if as_json:
        return _say("null")
    why = "The stored data do not fit it, or were read under other rules. " if found.state.run else ""
    return _say(f"Amended the plan. {why}Next: coincide record run {path} YOUR-DATA")


@record.command()
@RECORD
@click.option("--gate", default=VERIFIER, help="The review that you sign, such as statistical. Default: verifier.")
@BY
@click.option("--not-applicable", is_flag=True, help="This review does not apply. Say why with --note.")
@click.option("--note", "--reason", "note", help="A remark to keep with the signature.")
def sign(path: str, **given: Any) -> None:
    """Sign as the verifier, or close a review."""
    signed = commands.sign(path, **given)
    _say(status(signed), f"Fingerprint: {signed.fingerprint}")


@record.command()
@RECORD
@click.option("--fingerprint", help="Also check that this is the record whose fingerprint a report prints.")
@JSON
def verify(path: str, fingerprint: str | None, as_json: bool) -> None:
    """Check the trail, and recompute every result. Exit status 1 means that it fails."""
    found = commands.verify(path, fingerprint=fingerprint)
    if as_json:
        click.echo(json.dumps({"ok": found.ok} | plain(found)))
    else:
        click.echo(printable(spelled(found.summary(), as_flag)), err=not found)
    sys.exit(0 if found else 1)


@record.command()
@RECORD
@_output("The report to write: .html, .xlsx or .md.")
@click.option("--pseudonymize", is_flag=True, help="Put codes in place of names, and withhold all free text.")
@click.option("--full", is_flag=True, help="Show long tables and lists whole.")
def report(path: str, output: str, **shown: bool) -> None:
    """Write the report, with the plan and the trail."""
    found = commands.load(path)
    remaining = commands.save_report(found, output, **shown)
    _say(f"Wrote {output}.", status(found), *remaining)


@record.command()
@RECORD
@_output("The plan to write, such as plan-2.toml.")
def plan(path: str, output: str) -> None:
    """Write out a record's plan, to amend or reuse."""
    current = commands.load(path).plan
    storage.create(output, template(current.command, current.to_dict()).encode())
    _say(f"Wrote {output}.")
