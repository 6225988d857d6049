"""Options of the coefficients that treat ratings as categories."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

from coincide.messages import Refusal, mention
from coincide.options import kinds
from coincide.options.base import option
from coincide.options.ratings import CoefficientOptions


class Array(Protocol):
    """A NumPy array, a series or a dataframe."""

    def __array__(self) -> Any: ...


Weights: TypeAlias = str | os.PathLike[str] | Array | Sequence[Sequence[float]]
Level: TypeAlias = Weights | Callable[[Any, Any], float]


@dataclass(frozen=True, kw_only=True)
class CategoryOptions(CoefficientOptions):
    """What alpha and the agreement coefficients share."""

    categories: Sequence[str | float] | Mapping[str, Sequence[str | float]] | None = option(
        kinds.CATEGORIES,
        "question",
        "Categories",
        "Every category that could be given, in order, used or not. VARIABLE=A,B,C is for one variable.",
    )
    sets: bool = option(
        kinds.FLAG,
        "reading",
        "Cells are sets",
        "A cell lists several labels, in any order. Each different set of labels is a category.",
        default=False,
    )

    @property
    def every_category(self) -> Any:
        """Those of all the variables together."""
        if not isinstance(self.categories, Mapping):
            return self.categories
        return tuple(dict.fromkeys(label for labels in self.categories.values() for label in labels))


@dataclass(frozen=True, kw_only=True)
class AgreementOptions(CategoryOptions):
    """Kappas, Brennan-Prediger and percent agreement."""

    weights: Weights | Mapping[str, Weights] | None = option(
        kinds.per_variable(
            kinds.choice_or_matrix("none", "linear", "quadratic", "ordinal", "radical", "ratio", "circular", "bipolar")
        ),
        "question",
        "Weights",
        "Partial credit for near misses on an ordered scale: linear, quadratic, ordinal, radical, ratio, circular, "
        "bipolar, or a matrix of agreement weights. VARIABLE=NAME is for one variable.",
    )
    incomplete: bool = option(
        kinds.FLAG,
        "question",
        "Ratings may be missing",
        "Use the method for unequal numbers of ratings (Gwet 2014).",
        default=False,
    )


@dataclass(frozen=True, kw_only=True)
class AC1Options(AgreementOptions):
    """The AC1 worksheet."""

    compare: Literal["fleiss"] | None = option(
        kinds.choice("fleiss"), "what-if", "Comparison", "Show Fleiss's kappa beside AC1."
    )
    what_if_totals: Sequence[float] | None = option(
        kinds.NUMBERS,
        "what-if",
        "What if the category totals were",
        "Hypothetical: keep the unit agreements, and put in these category totals.",
    )


@dataclass(frozen=True, kw_only=True)
class AlphaOptions(CategoryOptions):
    """The alpha worksheet."""

    level: Level | Mapping[str, Level] | None = option(
        kinds.per_variable(kinds.choice_or_matrix("nominal", "ordinal", "interval", "ratio", "circular", "bipolar")),
        "question",
        "Level of measurement",
        "nominal (when not given), ordinal, interval, ratio, circular, bipolar, or a matrix of squared distances. "
        "VARIABLE=NAME is for one variable.",
    )
    period: float | None = option(
        kinds.number(0), "question", "Period", "Circular level: one full turn, such as 12 months or 360 degrees."
    )
    compare: Literal["complete-cases"] | None = option(
        kinds.choice("complete-cases"), "what-if", "Comparison", "Also show alpha without the units that have a gap."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        levels = self.level.values() if isinstance(self.level, Mapping) else [self.level]
        circular = any(isinstance(level, str) and level == "circular" for level in levels)
        if circular and self.period is None:
            raise Refusal(
                "The circular level needs " + mention("period") + ": one full turn, such as 12 months or 360 degrees."
            )
        if self.period is not None and not circular:
            raise Refusal(
                mention("period")
                + " belongs to "
                + mention("level", "circular")
                + ". Add that level, or leave the period out."
            )
