"""A document on the page: first its numbers, then its charts, and as a file to download."""

import base64
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from coincide import report
from coincide.messages import Note, Refusal, Remedy, mention
from coincide.report.document import Block, Chart, Document, Table
from coincide.report.spelling import with_messages
from coincide.results import Outcome
from coincide.web import limits
from coincide.web.remedies import Offers, as_changes
from coincide.web.replies import Reply, answered
from coincide.web.submission import Submission
from coincide.web.templating import fill
from coincide.web.wording import option_labels

MEDIA_TYPES = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown",
}


@dataclass(frozen=True)
class Shown:
    """A document and the outcome that it describes. `given` are the options of the `submission` that asked for it."""

    document: Document
    outcome: Outcome | None
    submission: Submission
    given: Mapping[str, Any]

    @property
    def _blocks(self) -> list[Block]:
        return [block for section in self.document.sections for block in section.blocks]

    def html(self) -> str:
        """The whole report in the page's words, with a numbered place held for each chart."""
        n_rows = sum(len(block.rows) for block in self._blocks if isinstance(block, Table))
        if self.outcome and self.outcome.options.full and n_rows > limits.MOST_ROWS_SHOWN:
            raise Refusal(
                f"The tables have {n_rows:,} rows, too many for a browser to show. Turn " + mention("full") + " off."
            )
        numbers = itertools.count()

        def place(chart: Chart) -> str:
            return f'<div data-chart="{next(numbers)}">Drawing the chart…</div>'

        def button(remedy: Remedy) -> str:
            changes = as_changes(remedy, self.submission.entry, self.given)
            return fill("remedy", button=Offers(self.submission).button(changes), inline=True)

        labels = option_labels(self.submission.entry)
        document = with_messages(self.document, lambda text: text if isinstance(text, Note) else labels.sentences(text))
        return fill("result", report=report.fragment(document, place, level=3, button=button))

    def charts(self) -> Reply:
        """The charts, in the order of their places. As images they can carry no script or style into the page."""
        return answered(charts=[_image(block) for block in self._blocks if isinstance(block, Chart)])

    def file(self, ending: str) -> Reply:
        """The report in one of its formats, in the page's words."""
        document = option_labels(self.submission.entry).apply(self.document)
        return Reply(report.render(document, ending, self.outcome), media_type=MEDIA_TYPES[ending])


def _image(chart: Chart) -> dict[str, str]:
    svg = base64.b64encode(report.chart_svg(chart).encode()).decode()
    return {"src": f"data:image/svg+xml;base64,{svg}", "alt": f"Chart: {chart.caption}"}
