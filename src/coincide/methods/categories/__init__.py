"""Agreement on categories: AC1, alpha, the kappas, Brennan-Prediger and pair agreement."""

from typing import TYPE_CHECKING, Any

from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.shared import worksheet_of

if TYPE_CHECKING:
    from coincide.methods.shared.worksheet import Worksheet


@worksheet_of.register(AgreementWorking)
def _agreement(working: AgreementWorking) -> "type[Worksheet[Any]]":
    from coincide.methods.categories.agreement_document import AgreementSheet

    return AgreementSheet


@worksheet_of.register(AlphaWorking)
def _alpha(working: AlphaWorking) -> "type[Worksheet[Any]]":
    from coincide.methods.categories.alpha_document import AlphaSheet

    return AlphaSheet
