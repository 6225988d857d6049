"""`coincide app`: the worksheets in a browser."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port. Default: 8642, or a free one.")
@click.option("--no-open", is_flag=True, help="Print the address without opening a browser.")
def app(port: int | None, no_open: bool) -> None:
    """Open the worksheets in a browser. Nothing leaves this computer."""
    import threading
    import webbrowser

    from coincide.web.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        click.echo("Coincide is running at this address. Keep this window open; press Ctrl+C to stop.", err=True)
        if not no_open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(port, announce)
