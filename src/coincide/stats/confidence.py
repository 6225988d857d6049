"""A confidence interval as results hold it, and as reports show it."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """A confidence interval. A limit is None where it is unbounded, or where `method` is 'none'."""

    low: float | None
    high: float | None
    level: float
    method: str

    @classmethod
    def of(cls, low: float, high: float, level: float, method: str) -> "Interval":
        """From computed limits, which may be infinite or NaN."""
        return cls(
            float(low) if math.isfinite(low) else None, float(high) if math.isfinite(high) else None, level, method
        )
