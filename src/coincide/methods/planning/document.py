"""The document of a planned sample size."""

import math
from collections.abc import Iterator
from dataclasses import replace

from coincide.methods.planning.sample_size import SampleSize
from coincide.report import charts, wording
from coincide.report.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Given,
    Headline,
    Paragraph,
    Table,
    sections,
    shown,
)
from coincide.results import Interval

MOST_DIGITS = 2  # simulation supports no more


def plan_document(plan: SampleSize, *, report: bool) -> Document:
    """What was assumed, the units needed, and what smaller and larger studies would give."""
    units = "targets" if plan.options.coefficient == "icc" else "units"
    size = f"{plan.n_units:,} {units}"
    sentence = (
        f"If {plan.coefficient} is truly {plan.expected:g}, a study of {size} with {plan.ratings_per_unit} ratings "
        f"each has a chance of {wording.percent(plan.assurance)} of giving {plan.goal}."
    )
    parts = sections(
        {
            "What was assumed": [Facts(list(_assumed(plan)))],
            "Result": [
                Headline("Sample size", size, f"{plan.ratings_per_unit} ratings each", sentence),
                Paragraph("This is a plan for precision. It sets no pass mark, and predicts no result."),
            ],
            "Smaller and larger studies": _prospects(plan, units, report),
            "Notes": [Bullets(plan.notes)],
        }
    )
    paragraph = (
        f"The sample size was planned by simulation in {wording.software()} (seed {plan.options.seed}). {sentence}"
    )
    digits = min(plan.options.digits, MOST_DIGITS)
    return Document(f"Sample size for {plan.coefficient}", parts, digits, paragraph=paragraph if report else "")


def _assumed(plan: SampleSize) -> Iterator[tuple[str, Cell]]:
    options = plan.options
    yield "Expected value", Given(plan.expected)
    yield "Ratings per unit", plan.ratings_per_unit
    if options.coefficient == "icc":
        yield "Raters", "a sample of others" if options.raters == "random" or options.model == "one-way" else "fixed"
    elif options.proportions is not None:
        yield "Category proportions", ", ".join(shown(Given(share), 0) for share in options.proportions)
    if options.rater_share is not None:
        yield "Raters' share", Given(options.rater_share)
    yield "Goal", f"{plan.goal}, in {wording.level(options.assurance)} of studies"


def _prospects(plan: SampleSize, units: str, report: bool) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    dots = []
    for each in plan.prospects:
        low, high = (limit if math.isfinite(limit) else None for limit in (each.low, each.high))
        ci = Interval(low, high, plan.options.confidence, "simulated")
        width = each.width if math.isfinite(each.width) else None
        rows.append([each.n_units, wording.percent(each.assurance), wording.span(ci, MOST_DIGITS), width])
        dots.append(charts.Estimate(f"{each.n_units:,} {units}", plan.expected, ci))
    yield Table(
        "",
        [units.title(), "Chance of meeting the goal", "Typical interval", "Typical width"],
        rows,
        marked=frozenset(place for place, each in enumerate(plan.prospects) if each.n_units == plan.n_units),
        note="Typical means the median of the simulated studies.",
    )
    if report:
        chart = charts.estimates(dots, "Typical intervals")
        yield replace(chart, description="Each dot is the expected value, and a line is the typical interval.")
