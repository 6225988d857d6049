"""The AC1 and alpha worksheets as live formulas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.categories.working import TOLERANCE, CategoryWorking
from coincide.methods.shared.data_sheet import labels
from coincide.report.document import Cell, Measure
from coincide.report.spreadsheet import Area, Book, Entry, Formula, Sheet
from coincide.results import Result


@dataclass(frozen=True)
class _Units:
    """The Units sheet: each unit's counts, their total, and the further columns."""

    counts: Area
    sizes: Area
    further: list[Area]
    read: str  # the ratings on the Data sheet, counted without regard to category


def _units(
    sheet: Sheet,
    data: Area,
    working: CategoryWorking,
    headers: Sequence[str],
    further: Callable[[int, Area, Area], list[Entry]],
) -> _Units:
    """`further` gives a unit's last cells, from its position and where its counts and their total stand."""
    ratings, names = working.ratings, labels(working.ratings)
    n, q, counted = len(ratings.units), len(names), ratings.observers is None
    heads = sheet.area(1, 1, q)
    sheet.header(["Unit", *names, *headers])
    sheet.cells.freeze_panes(1, 1)
    counts, sizes = sheet.area(1, n, q), sheet.area(q + 1, n)
    found = _Units(
        counts,
        sizes,
        [sheet.area(q + place, n) for place in range(2, len(headers) + 1)],
        f"SUM({data})" if counted else f"COUNTA({data})",
    )
    for unit, (name, row) in enumerate(zip(ratings.units, working.unit_counts(np.arange(n)).tolist(), strict=True)):
        given, own = data.row(unit), counts.row(unit)
        # COUNTIF would ignore case, and read a label such as * or >1 as a pattern. &"" makes a number text.
        cells = [
            Formula(
                f"N({given.column(k)})" if counted else f'SUMPRODUCT(--EXACT({given}&"",{heads.column(k)}&""))', count
            )
            for k, count in enumerate(row)
        ]
        sheet.put([name, *cells, Formula(f"SUM({own})", sum(row)), *further(unit, own, sizes.row(unit))])
    return found


def _matrix(sheet: Sheet, title: str, names: Sequence[Cell], cells: Sequence[Sequence[Entry]]) -> Area:
    sheet.heading(title)
    sheet.header([None, *names])
    area = sheet.area(1, len(names), len(names))
    for name, row in zip(names, cells, strict=True):
        sheet.put([name, *row])
    return area


def _across(sheet: Sheet, name: str, formula: Callable[[int], str], values: Sequence[Cell]) -> Area:
    """A row with a formula per category."""
    area = sheet.area(1, 1, len(values))
    sheet.put([name, *(Formula(formula(k), value) for k, value in enumerate(values))])
    return area


def _quadratic(row: Area, matrix: Area | None) -> str:
    """The sum over pairs of categories of row × row × matrix; with no matrix, over matching pairs."""
    return f"SUMPRODUCT({row},{row})" if matrix is None else f"SUMPRODUCT(MMULT({row},{matrix}),{row})"


def _passed(result: Result[Any]) -> bool:
    return all(control.passed for control in result.controls)


def ac1(book: Book, data: Area, result: Result[AgreementWorking]) -> None:
    """Add the Units and Working sheets of AC1 or AC2."""
    working, names = result.working, labels(result.working.ratings)
    by_unit, sheet = book.sheet("Units"), book.sheet("Working")
    sheet.put([f"{result.coefficient}: the working"], "title")
    weights = None if working.method.metric == "nominal" else _matrix(sheet, "Weights (fixed)", names, working.weights)

    def further(unit: int, counts: Area, r: Area) -> list[Entry]:
        size = working.unit_values[unit]
        return [
            Formula(f'IF({r}<2,"",({_quadratic(counts, weights)}-{r})/({r}*({r}-1)))', working.unit_agreement[unit]),
            Formula(f"IF({r}>0,1/{r},0)", 1 / size if size else 0.0),
        ]

    units = _units(by_unit, data, working, ["Row total (r)", "Pair agreement", "1 / r"], further)
    agreement, share = units.further
    sheet.heading("Categories")
    n = sheet.figure("Units with a rating (N)", f'COUNTIF({units.sizes},">0")', result.n_units)
    q = sheet.figure("Categories (Q)", f"COLUMNS({units.counts})", len(names))
    sheet.header([None, *names])
    totals = _across(sheet, "Total", lambda k: f"SUM({units.counts.column(k)})", working.category_totals)
    p = _across(
        sheet, "Proportion (p)", lambda k: f"SUMPRODUCT({units.counts.column(k)},{share})/{n}", working.proportions
    )

    sheet.heading("Coefficient")
    observed = sheet.figure("Observed agreement", f"AVERAGE({agreement})", working.observed_agreement)
    spread = f"SUMPRODUCT({p},1-{p})"
    terms = [(result, f"{spread}/({q}-1)" if weights is None else f"SUM({weights})/({q}*({q}-1))*{spread}")]
    terms += [(each, _quadratic(p, weights)) for each in result.comparisons if isinstance(each, Result)]
    for each, formula in terms:
        chance = sheet.figure(f"Chance agreement for {each.coefficient}", formula, each.working.chance_agreement)
        sheet.figure(each.coefficient, f"({observed}-{chance})/(1-{chance})", each.estimate, "strong")

    sheet.heading("Controls")
    checks = {"Every row total equals r": f"MIN({units.sizes})=MAX({units.sizes})"} if working.equal_totals else {}
    checks |= {
        "Counts are whole and not negative": f"SUMPRODUCT(--({units.counts}<>INT(ABS({units.counts}))))=0",
        "Category totals add up to the ratings": f"SUM({totals})={units.read}",
        "Proportions add up to 1": f"ABS(SUM({p})-1)<{TOLERANCE:E}",
    }
    for name, condition in checks.items():
        sheet.control(name, condition, _passed(result))


def alpha(book: Book, data: Area, result: Result[AlphaWorking]) -> None:
    """Add the Units and Working sheets of alpha."""
    working, names = result.working, labels(result.working.ratings)
    by_unit, sheet = book.sheet("Units"), book.sheet("Working")

    def further(unit: int, _: Area, m: Area) -> list[Entry]:
        size = working.unit_values[unit]
        return [Formula(f"IF({m}>1,1/({m}-1),0)", 1 / (size - 1) if size > 1 else 0.0)]

    units = _units(by_unit, data, working, ["Values (m)", "1 / (m − 1) if pairable"], further)

    def coincidence(c: int, k: int) -> str:
        others = f"{units.counts.column(k)}-1" if c == k else units.counts.column(k)
        return f"SUMPRODUCT({units.counts.column(c)},{others},{units.further[0]})"

    sheet.put([f"{result.coefficient}: the working"], "title")
    cells = [[Formula(coincidence(c, k), x) for k, x in enumerate(row)] for c, row in enumerate(working.coincidence)]
    matrix = _matrix(sheet, "Coincidence matrix", names, cells)
    marginals = _across(sheet, "Marginal", lambda k: f"SUM({matrix.column(k)})", working.marginals)
    distances = _distances(sheet, working, names, marginals)

    sheet.heading("Coefficient")
    n = sheet.figure("Pairable values (n)", f"SUM({marginals})", working.n_values)
    do, de = Measure(working.observed_disagreement), Measure(working.expected_disagreement)
    observed = sheet.figure("Observed disagreement (Do)", f"SUMPRODUCT({matrix},{distances})/{n}", do)
    expected = sheet.figure("Expected disagreement (De)", f"{_quadratic(marginals, distances)}/({n}*({n}-1))", de)
    sheet.figure(result.coefficient, f"1-{observed}/{expected}", result.estimate, "strong")

    sheet.heading("Controls")
    slack = f"<{TOLERANCE:E}*{n}"
    rows = "+".join(f"ABS(SUM({matrix.row(k)})-{marginals.column(k)})" for k in range(len(names)))
    # A matrix is symmetric just when the trace of its square is the sum of its squared cells.
    trace = "+".join(f"SUMPRODUCT(MMULT({matrix.row(k)},{matrix.column(k)}))" for k in range(len(names)))
    checks = {
        "Every rating is in a category": f"SUM({units.sizes})={units.read}",
        "The matrix is symmetric": f"ABS(SUMSQ({matrix})-({trace})){slack}*{n}",
        "Row marginals equal column marginals": rows + slack,
        "Marginals add up to the pairable values": f'ABS({n}-SUMIF({units.sizes},">1")){slack}',
    }
    for name, condition in checks.items():
        sheet.control(name, condition, _passed(result))


def _distances(sheet: Sheet, working: AlphaWorking, names: Sequence[Cell], marginals: Area) -> Area:
    """Fixed, except at the ordinal level, where they depend on the marginals."""
    values = [list(map(Measure, row)) for row in working.distances().tolist()]
    if working.method.metric != "ordinal":
        return _matrix(sheet, "Distances (fixed)", names, values)

    def ordinal(c: int, k: int) -> str:
        between = Area(marginals.sheet, marginals.top, marginals.left + min(c, k), 1, abs(c - k) + 1)
        return f"(SUM({between})-({marginals.column(c)}+{marginals.column(k)})/2)^2"

    cells = [[Formula(ordinal(c, k), x) for k, x in enumerate(row)] for c, row in enumerate(values)]
    return _matrix(sheet, "Distances", names, cells)
