"""Quantiles and tail probabilities. The one place that touches `scipy.special`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def _special() -> Any:
    from scipy import special  # on first use: it takes as long to import as NumPy

    return special


def normal_quantile(p: ArrayLike) -> Any:
    """The value that a standard normal variable stays under with probability p."""
    return _special().ndtri(p)


def t_quantile(p: ArrayLike, df: ArrayLike) -> Any:
    """The p quantile of Student's t."""
    if np.ndim(p) == 0 and np.size(df) > 100:  # many groups share a few degrees of freedom
        distinct, place = np.unique(df, return_inverse=True)
        return _special().stdtrit(distinct, p)[place]
    return _special().stdtrit(df, p)


def t_inflation(p: ArrayLike, df: ArrayLike) -> Any:
    """(t/z)² at their p quantile: the allowance for a variance that was estimated on `df` degrees of freedom."""
    return (t_quantile(p, df) / normal_quantile(p)) ** 2


def beta_quantile(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Any:
    """The p quantile of Beta(a, b)."""
    return _special().betaincinv(a, b, p)


def chi2_upper_quantile(p: ArrayLike, df: ArrayLike) -> Any:
    """The value that chi-squared exceeds with probability p."""
    return _special().chdtri(df, p)


def f_quantile(p: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Any:
    """The p quantile of F."""
    return _special().fdtri(df1, df2, p)


def f_upper_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Any:
    """The probability that F exceeds f, computed directly so that small values keep their digits."""
    return _special().fdtrc(df1, df2, f)
