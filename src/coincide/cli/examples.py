"""`coincide examples`: the example files, to try commands on."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

import click

from coincide.messages import Refusal


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="coincide-examples")
def examples(folder: Path) -> None:
    """Copy the invented example files into a new folder."""
    try:
        with as_file(files("coincide") / "examples") as shipped:
            shutil.copytree(shipped, folder)
    except OSError as error:
        raise Refusal(f"Cannot create {folder}: {error.strerror}. Name a folder that does not exist yet.") from None
    click.echo(f"Wrote {', '.join(sorted(path.name for path in folder.iterdir()))} to {folder}.")
