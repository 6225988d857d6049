"""The document of AC1 and its relatives: the kappas, Brennan-Prediger and percent agreement."""

from collections.abc import Iterator

from coincide.report.document import Block, Cell, Facts, Table
from coincide.report.tallies import TallySheet
from coincide.worksheets.agreement import AgreementWorking


class AgreementSheet(TallySheet[AgreementWorking]):
    """Observed agreement against a chance term."""

    def meaning(self) -> str:
        return f"Observed agreement is {self.number(self.working.observed_agreement)}."

    def method(self) -> str:
        return self.result.coefficient

    def missing_rule(self) -> str:
        return "Every unit had to have the same number of ratings."

    def steps(self) -> Iterator[Block]:
        working, ratings = self.working, self.working.ratings
        if ratings.listed:
            counts = working.unit_counts(self.units).tolist()
            rows = [[name, *row] for name, row in zip(ratings.units.take(self.units), counts, strict=True)]
            yield Table("Ratings per category", ["Unit", *ratings.scale.labels], rows)
        yield Facts(list(self.terms().items()))

    def terms(self) -> dict[str, Cell]:
        return {"Observed agreement": self.working.observed_agreement, "Chance agreement": self.working.chance_agreement}

    def limits(self) -> list[str]:
        return []
