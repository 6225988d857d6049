"""What the public functions take and give, for annotations and `isinstance`. It is loaded when first asked for."""

import os
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias

from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.categories.diagnostics import Diagnostics
from coincide.methods.planning.sample_size import SampleSize
from coincide.methods.read.tidy_rows import TidyRows
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.diagnostics import ScoreDiagnostics
from coincide.methods.scores.icc_reml import REMLWorking
from coincide.methods.scores.icc_working import AnovaWorking, ICCWorking
from coincide.methods.sessions.ioa import IOAResult, IOAResults
from coincide.methods.sessions.study import Study
from coincide.sources.files import Upload

__all__ = [
    "AgreementWorking",
    "AlphaWorking",
    "AnovaWorking",
    "CCCWorking",
    "Data",
    "Diagnostics",
    "ICCWorking",
    "IOAResult",
    "IOAResults",
    "REMLWorking",
    "SampleSize",
    "ScoreDiagnostics",
    "Study",
    "TidyRows",
]


class Frame(Protocol):
    """A dataframe or a query, of any library."""

    @property
    def columns(self) -> Any: ...


# A file or folder, a frame, or anything with items: an array, rows, a dict of columns, files or one observer's ratings.
Data: TypeAlias = str | os.PathLike[str] | Upload | Frame | Iterable[object]
