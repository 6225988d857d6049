"""A document as HTML: a fragment for a page or notebook, or one self-contained file."""

import textwrap
from collections.abc import Callable
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from coincide.messages import Note, Remedy
from coincide.report import layout, wording
from coincide.report.document import Chart, Document, Table, shown

ROOM = 112  # characters across a printed page


@cache
def _templates() -> Environment:
    loader = PackageLoader("coincide.report")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def fragment(
    document: Document, chart: Callable[[Chart], str] | None, level: int, button: Callable[[Remedy], str] | None
) -> str:
    """One `article`, with no style or script."""

    def buttons(text: str) -> list[str]:
        return list(map(button, text.remedies)) if button and isinstance(text, Note) else []

    return _filled("document.html", document, chart=chart, level=level, buttons=buttons)


def page(document: Document, chart: Callable[[Chart], str], stylesheet: str) -> str:
    """A whole file, whose own policy forbids scripts and outside requests."""
    # The status is at the foot of every printed page, so that a loose sheet of a draft still says so.
    status = textwrap.shorten(shown(document.status, 0), 100)
    running = "".join(f"\\{ord(letter):06x}" for letter in status)
    given = {"stylesheet": stylesheet, "running": running, "software": wording.software()}
    return _filled("page.html", document, chart=chart, level=1, buttons=lambda text: [], **given)


def _filled(template: str, document: Document, **given: object) -> str:
    def panels(table: Table) -> list[list[layout.TextColumn]]:
        return list(layout.panels(layout.columns(table, document.digits), ROOM))

    helpers = {"shown": partial(shown, digits=document.digits), "panels": panels}
    return _templates().get_template(template).render(document=document, **helpers, **given)
