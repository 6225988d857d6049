"""The page's templates. Every value is escaped unless it is marked as HTML."""

from typing import Any

import jinja2

from coincide.version import __version__
from coincide.web import limits

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("coincide.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(version=__version__, limits=limits)


def fill(template: str, /, **values: Any) -> str:
    """A template's HTML."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)
