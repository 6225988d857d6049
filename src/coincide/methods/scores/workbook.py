"""The intraclass correlation worksheet as live formulas."""

from coincide.methods.scores.icc_working import DENOMINATORS, AnovaWorking
from coincide.report.document import Measure, measure
from coincide.report.spreadsheet import Area, Book, Formula, Sheet
from coincide.results import Result

_OPERATORS = str.maketrans({"×": "*", "−": "-", " ": None})


def icc(book: Book, data: Area, result: Result[AnovaWorking]) -> None:
    """Add the Units and Working sheets of an ICC by analysis of variance."""
    working, by_unit, sheet = result.working, book.sheet("Units"), book.sheet("Working")
    by_unit.header(["Target", "Mean"])
    means = by_unit.area(1, data.height)
    for unit, (name, mean) in enumerate(zip(working.scores.units, working.target_means, strict=True)):
        by_unit.put([name, Formula(f"AVERAGE({data.row(unit)})", measure(mean))])

    sheet.put([f"{result.coefficient}: the working"], "title")
    sheet.heading("Means")
    n = sheet.figure("Targets (n)", f"ROWS({data})", data.height)
    k = sheet.figure("Scores per target (k)", f"COLUMNS({data})", data.width)
    grand = sheet.figure("Grand mean", f"AVERAGE({data})", Measure(working.grand_mean))
    sources = {"targets": (f"{k}*DEVSQ({means})", f"{n}-1")}
    if working.rater_means is None:
        sources["error"] = f"SUMPRODUCT(({data}-{means})^2)", f"{n}*({k}-1)"
    else:
        sheet.header([None, *(working.scores.observers or ())])
        raters = sheet.area(1, 1, data.width)
        each = (Formula(f"AVERAGE({data.column(j)})", measure(mean)) for j, mean in enumerate(working.rater_means))
        sheet.put(["Rater mean", *each])
        sources["raters"] = f"{n}*DEVSQ({raters})", f"{k}-1"
        sources["error"] = f"SUMPRODUCT(({data}-{means}-{raters}+{grand})^2)", f"({n}-1)*({k}-1)"
    table = _anova(sheet, working, sources)
    total = sheet.figure("Total", f"DEVSQ({data})", Measure(working.ss_total))

    sheet.heading("Forms")
    squares = {f"M{source[0].upper()}": table.row(place).column(2) for place, source in enumerate(sources)}
    below = {key: DENOMINATORS[key].translate(_OPERATORS).format(n=n, k=k, **squares) for key in working.forms}
    for key, value in working.forms.items():
        declared = key == working.declared
        sheet.figure(
            f"ICC({key}), declared" if declared else f"ICC({key})",
            f'IF({below[key]}>0,({squares["MT"]}-{squares["ME"]})/({below[key]}),"undefined")',
            "undefined" if value is None else value,
            "strong" if declared else "plain",
        )

    sheet.heading("Controls")
    conditions = (
        f"COUNT({data})={n}*{k}",
        f"ABS(SUM({table.column(0)})-{total})<=1E-6*{total}",
        f"{below[working.declared]}>0",
    )
    for control, condition in zip(result.controls, conditions, strict=True):
        sheet.control(control.name, condition, control.passed)


def _anova(sheet: Sheet, working: AnovaWorking, sources: dict[str, tuple[str, str]]) -> Area:
    """`sources` gives the formulas of each one's sum of squares and degrees of freedom."""
    sheet.heading("Analysis of variance")
    sheet.header(["Source", "Sum of squares", "Degrees of freedom", "Mean square"])
    table = sheet.area(1, len(sources), 3)
    for place, (source, formulas) in enumerate(sources.items()):
        ss, df, ms = (getattr(working, f"{part}_{source}") for part in ("ss", "df", "ms"))
        row = table.row(place)
        texts = (*formulas, f"{row.column(0)}/{row.column(1)}")
        sheet.put([source.title(), *map(Formula, texts, (Measure(ss), df, Measure(ms)))])
    return table
