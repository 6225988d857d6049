"""A document on the page: first its numbers, then its charts, and as a file to download."""

import base64
import itertools
from dataclasses import dataclass, replace

from coincide import report
from coincide.options.base import declared
from coincide.report.document import Block, Bullets, Chart, Document, Paragraph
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
    """A document and the outcome that it describes, if there is one yet."""

    document: Document
    outcome: Outcome | None

    @classmethod
    def of(cls, document: Document, outcome: Outcome | None) -> "Shown":
        """With the options that its notes name put in the page's words."""
        known = declared(type(outcome.options)) if outcome is not None else {}

        def reworded(block: Block) -> Block:
            if isinstance(block, Bullets):
                return Bullets([in_page_words(item, known) for item in block.items])
            return replace(block, text=in_page_words(block.text, known)) if isinstance(block, Paragraph) else block

        sections = [replace(each, blocks=[reworded(block) for block in each.blocks]) for each in document.sections]
        return cls(replace(document, sections=sections), outcome)

    def html(self) -> str:
        """The whole report, with a numbered place held for each chart."""
        numbers = itertools.count()

        def place(chart: Chart) -> str:
            return f'<div data-chart="{next(numbers)}">Drawing the chart…</div>'

        return fill("result", report=report.fragment(self.document, place, level=3))

    def charts(self) -> Reply:
        """The charts, in the order of their places. As images they can carry no script or style into the page."""
        blocks = [block for section in self.document.sections for block in section.blocks]
        return answered(charts=[_image(block) for block in blocks if isinstance(block, Chart)])

    def file(self, ending: str) -> Reply:
        """The report in one of its formats."""
        return Reply(report.render(self.document, ending, self.outcome), media_type=MEDIA_TYPES[ending])


def _image(chart: Chart) -> dict[str, str]:
    svg = base64.b64encode(report.chart_svg(chart).encode()).decode()
    return {"src": f"data:image/svg+xml;base64,{svg}", "alt": f"Chart: {chart.caption}"}
