"""The command line: a thin shell over the table of commands."""

import gc
import sys

import click

from coincide.api import COMMANDS
from coincide.cli.commands import Subcommands, computing_command
from coincide.cli.output import show_refusal
from coincide.messages import Refusal
from coincide.version import __version__


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="coincide")
def coincide() -> None:
    """How well do your observers agree? Declare the question, and get the answer with all its working.

    \b
    Start here:
      coincide app                 the worksheets in a browser
      coincide demo                three worked examples
      coincide ac1 --help          one command's options and examples
    """


for entry in COMMANDS.values():
    coincide.add_command(computing_command(entry))


def main() -> None:
    """Run the command line. Exit status 0 is a result, 2 a refusal, and 1 a record that does not verify."""
    gc.set_threshold(200_000)  # the default would sweep the libraries again and again while they load
    try:
        sys.exit(coincide(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        sys.exit(130)
    except Refusal as refusal:
        show_refusal(refusal)
        sys.exit(2)
