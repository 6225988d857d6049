"""Agreement on numeric scores: the intraclass correlation, and concordance with limits of agreement."""

from typing import TYPE_CHECKING, Any

from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.shared import worksheet_of

if TYPE_CHECKING:
    from coincide.methods.shared.worksheet import Worksheet


@worksheet_of.register(ICCWorking)
def _icc(working: ICCWorking) -> "type[Worksheet[Any]]":
    from coincide.methods.scores.icc_document import ICCSheet

    return ICCSheet


@worksheet_of.register(CCCWorking)
def _ccc(working: CCCWorking) -> "type[Worksheet[Any]]":
    from coincide.methods.scores.ccc_document import CCCSheet

    return CCCSheet
