"""Queries on data that are too large to hold, or are held elsewhere. They send back summaries, and hold no rule."""

from coincide.messages import Refusal


class NotCounted(Refusal):
    """What was asked needs every rating in memory."""

    @classmethod
    def because(cls, what: str) -> "NotCounted":
        """The refusal for an option or a kind of data."""
        return cls(
            what + " cannot be worked out inside the engine, and the ratings are never collected without your say. "
            "Leave that out, or collect the data (or a sample) into a dataframe yourself and pass that.",
            kind="engine",
        )
