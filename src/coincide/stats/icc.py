"""The intraclass correlation, its test and its standard error of measurement, from mean squares."""

from dataclasses import dataclass

import numpy as np

from coincide.stats.anova import MeanSquares, Values
from coincide.stats.special import f_upper_tail


@dataclass(frozen=True)
class Form:
    """`kind` is A (absolute), C (consistency) or 1 (one-way, which takes `MeanSquares.one_way`)."""

    kind: str
    average: bool = False

    @classmethod
    def of(cls, agreement: str | None, measure: str | None) -> "Form":
        """From the answers to the two questions. The one-way model has no `agreement`."""
        return cls({"absolute": "A", "consistency": "C", None: "1"}[agreement], measure == "average")

    @property
    def key(self) -> str:
        """As in 'A,1'."""
        return f"{self.kind},{'k' if self.average else '1'}"

    @property
    def name(self) -> str:
        """As in 'ICC(A,1)'."""
        return f"ICC({self.key})"

    def family(self) -> list["Form"]:
        """Every form of the same model."""
        return [Form(kind, average) for average in (False, True) for kind in ("1" if self.kind == "1" else "AC")]

    def view(self, squares: MeanSquares) -> MeanSquares:
        """Two-way mean squares as this form's model sees them."""
        return squares.one_way() if self.kind == "1" else squares


def components(squares: MeanSquares) -> tuple[Values, Values, Values]:
    """The variances of targets, raters and error. The first two can be negative."""
    return (squares.targets - squares.error) / squares.k, (squares.raters - squares.error) / squares.n, squares.error


def error_variance(squares: MeanSquares, form: Form, averaged: Values) -> Values:
    """The variance of the score used in practice, for one target. `averaged` is the k of an average form."""
    _, raters, error = components(squares)
    return (error + raters if form.kind == "A" else error) / (averaged if form.average else 1)


def denominator(squares: MeanSquares, form: Form, averaged: Values) -> Values:
    """Target variance plus error variance; zero where rounding alone keeps it from zero."""
    total = components(squares)[0] + error_variance(squares, form, averaged)
    return total * (abs(total) > squares.blur * (squares.targets + squares.error) / squares.k)


def estimate(squares: MeanSquares, form: Form, averaged: Values) -> Values:
    """The targets' share of the variance; NaN where the denominator is not positive."""
    total = denominator(squares, form, averaged)
    return components(squares)[0] / np.where(total > 0, total, np.nan)


def step_up(single: Values, averaged: Values) -> Values:
    """Spearman-Brown: from one score's ICC to that of a mean. Minus infinity at or below the pole."""
    below = 1 + (averaged - 1) * single
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(below <= 0, -np.inf, np.divide(averaged * single, below))


def f_test(targets: float, error: float, df_targets: float, df_error: float) -> tuple[float | None, float]:
    """F and p for ICC = 0, from two mean squares. F is None where it is infinite or 0/0."""
    if error == 0:
        return None, 0.0 if targets > 0 else 1.0
    return float(targets / error), float(f_upper_tail(targets / error, df_targets, df_error))
