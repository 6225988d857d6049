"""A document as Markdown (CommonMark with pipe tables). Charts are left out."""

import re
from collections.abc import Iterator

from coincide.report import layout
from coincide.report.document import Block, Bullets, Cell, Chart, Document, Facts, Headline, Paragraph, Table, shown

# Inline markup, what GitHub would turn into a link, and what would open a list or a rule at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#${}@]|:(?=//)|(?<=www)\.|^[+=]|^-(?!\d)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def page(document: Document) -> str:
    """A whole file."""
    parts = [f"# {_text(document.title)}"]
    if document.status:
        parts.append(f"> **{_text(document.status)}**")
    for section in document.sections:
        if blocks := [part for block in section.blocks for part in _block(block, document.digits)]:
            parts += [f"## {_text(section.title)}", *blocks]
    if document.paragraph:
        parts += ["## Methods and results, for a paper", _text(document.paragraph)]
    return "\n\n".join(parts) + "\n"


def _text(cell: Cell, digits: int = 0) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(shown(cell, digits).split())))


def _block(block: Block, digits: int) -> Iterator[str]:
    match block:
        case Headline():
            yield f"**{_text(block.sentence)}**"
        case Paragraph(tone="formula"):
            text = shown(block.text, digits)
            fence = "`" * max(3, text.count("`") + 1)
            yield f"{fence}text\n{text}\n{fence}"
        case Paragraph():
            yield ("> " if block.tone == "notice" else "") + _text(block.text)
        case Facts():
            yield "\n".join(f"- **{_text(name)}:** {_text(value, digits)}" for name, value in block.items)
        case Bullets():
            yield "\n".join(f"- {_text(item)}" for item in block.items)
        case Table():
            yield from _table(block, digits)
        case Chart():
            pass


def _table(table: Table, digits: int) -> Iterator[str]:
    if table.caption:
        yield f"*{_text(table.caption)}*"
    columns = layout.columns(table, digits)
    lines = [[_text(each.header) for each in columns], ["--:" if each.numeric else ":--" for each in columns]]
    for row, cells in enumerate(zip(*(each.cells for each in columns), strict=True)):
        strong = row in table.marked or row >= len(table.rows)
        lines.append([f"**{_text(cell)}**" if strong and cell else _text(cell) for cell in cells])
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if table.note:
        yield _text(table.note)
