"""The options that a document mentions, and the remedies of its notes, in the spelling of one interface."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from coincide.messages import Mention, Note, Remedy, Speller, Text, as_flag, as_keyword, spelled
from coincide.options import kinds
from coincide.report.document import Block, Bullets, Chart, Document, Facts, Headline, Paragraph, Section, Table


@dataclass(frozen=True)
class Spelling:
    """`option` spells an option within a sentence, and `setting` one that a remedy sets, to be copied as it stands."""

    option: Speller
    setting: Speller
    separator: str = ", "

    def settings(self, remedy: Remedy) -> str:
        """What following a remedy takes, as in `--raters random`."""
        given = [self.setting(Mention(name, value)) for name, value in remedy.items() if value is not None]
        parts = [f"with {remedy.command}"] if remedy.command else []
        parts += [self.separator.join(given)] if given else []
        parts += [f"without {self.option(Mention(name))}" for name, value in remedy.items() if value is None]
        return ", ".join(parts)

    def advice(self, remedy: Remedy) -> str:
        """A remedy as one sentence."""
        says, settings = spelled(remedy.says, self.option), self.settings(remedy)
        return f"{says.removesuffix('.')} ({settings})." if settings else says

    def sentences(self, text: str) -> str:
        """The text, and after a note its remedies."""
        remedies = text.remedies if isinstance(text, Note) else ()
        return " ".join([spelled(text, self.option), *map(self.advice, remedies)])

    def apply(self, document: Document) -> Document:
        """The document in plain text."""
        return with_messages(document, self.sentences)


def _typed_flag(mention: Mention) -> str:
    flag, value = as_flag(Mention(mention.name)), mention.value
    if value is True:
        return flag
    if isinstance(value, list | tuple):
        [value] = kinds.NAMES.write(value)
    return f"{flag} {shlex.quote(str(value))}"


FLAGS = Spelling(as_flag, _typed_flag, " ")
KEYWORDS = Spelling(as_keyword, as_keyword)


def with_remedies(document: Document, keep: Callable[[Remedy], bool]) -> Document:
    """The document with only some of its notes' remedies."""

    def pruned(text: str) -> str:
        return Note(text, text.kind, text.places, filter(keep, text.remedies)) if isinstance(text, Note) else text

    return with_messages(document, pruned)


def with_messages(document: Document, change: Callable[[str], str]) -> Document:
    """The document with each `Text` and `Note` changed. Other strings, the user's among them, stay as they are."""

    def one(cell: Any) -> Any:
        return change(cell) if isinstance(cell, Text | Note) else cell

    def block(each: Block) -> Block:
        match each:
            case Headline():
                return replace(each, sentence=one(each.sentence))
            case Paragraph():
                return replace(each, text=one(each.text))
            case Facts():
                return Facts([(name, one(value)) for name, value in each.items])
            case Bullets():
                return Bullets(list(map(one, each.items)))
            case Table():
                rows = [list(map(one, row)) for row in each.rows]
                return replace(each, caption=one(each.caption), rows=rows, note=one(each.note))
            case Chart():
                return replace(each, description=one(each.description))

    sections = [Section(each.title, list(map(block, each.blocks))) for each in document.sections]
    return replace(document, sections=sections, paragraph=one(document.paragraph))
