"""A document on the page: first its numbers, then its charts, and as a file to download."""

import base64
import itertools
from dataclasses import dataclass, replace

from coincide import report
from coincide.options.base import declared
from coincide.report.document import Block, Bullets, Chart, Document, Paragraph, Table
from coincide.results import Outcome
from coincide.web.replies import Reply, answered
from coincide.web.templating import fill
from coincide.web.wording import in_page_words

MEDIA_TYPES = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown",
}


@dataclass(frozen=True)
class Shown:
    """A document and the outcome that it describes."""

    document: Document
    outcome: Outcome

    @property
    def _blocks(self) -> list[Block]:
        return [block for section in self.document.sections for block in section.blocks]

    @property
    def n_rows(self) -> int:
        """The rows of all its tables."""
        return sum(len(block.rows) for block in self._blocks if isinstance(block, Table))

    def html(self) -> str:
        """The whole report in the page's words, with a numbered place held for each chart."""
        numbers = itertools.count()

        def place(chart: Chart) -> str:
            return f'<div data-chart="{next(numbers)}">Drawing the chart…</div>'

        sections = [replace(each, blocks=list(map(self._reworded, each.blocks))) for each in self.document.sections]
        return fill("result", report=report.fragment(replace(self.document, sections=sections), place, level=3))

    def _reworded(self, block: Block) -> Block:
        known = declared(type(self.outcome.options))
        match block:
            case Bullets():
                return Bullets([in_page_words(item, known) for item in block.items])
            case Paragraph():
                return replace(block, text=in_page_words(block.text, known))
            case Table():
                return replace(block, note=in_page_words(block.note, known))
        return block

    def charts(self) -> Reply:
        """The charts, in the order of their places. As images they can carry no script or style into the page."""
        return answered(charts=[_image(block) for block in self._blocks if isinstance(block, Chart)])

    def file(self, ending: str) -> Reply:
        """The report in one of its formats, the same as the command line writes."""
        return Reply(report.render(self.document, ending, self.outcome), media_type=MEDIA_TYPES[ending])


def _image(chart: Chart) -> dict[str, str]:
    svg = base64.b64encode(report.chart_svg(chart).encode()).decode()
    return {"src": f"data:image/svg+xml;base64,{svg}", "alt": f"Chart: {chart.caption}"}
