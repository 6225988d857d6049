"""`coincide demo`: the three worked examples."""

import shlex
from importlib.resources import as_file, files

import click

WORKED = (
    "ac1 ac1-ratings.csv --categories A,B,C --compare fleiss --what-if-totals 27,4,1",
    "icc icc.csv --agreement absolute --measure single --what-if-shift 'Rater 2=8'",
    "alpha alpha.csv --compare complete-cases",
)


@click.command()
@click.pass_context
def demo(context: click.Context) -> None:
    """Run the three worked examples: AC1, the intraclass correlation and alpha."""
    for line in WORKED:
        click.secho(f"\n$ coincide {line}\n", bold=True)
        name, file, *options = shlex.split(line)
        with as_file(files("coincide") / "examples" / file) as path:
            context.find_root().command.main([name, str(path), *options], standalone_mode=False)
    click.echo("\nTo try these commands yourself, get their files with: coincide examples")
