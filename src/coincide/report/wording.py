"""Sentences that every document shares."""

from coincide.messages import Note, Text, counted
from coincide.report.document import Bullets, Section, shown
from coincide.stats.confidence import Interval
from coincide.version import __version__

NONE_EXCLUDED = "none-excluded"  # the kind of that sentence, which a record with absent units replaces
_INTERVALS = {
    "calibrated": "Coincide's calibrated interval, which adjusts for small samples with pseudo-units",
    "classic": "classic, Gwet's standard error with Student's t",
    "bootstrap": "percentile bootstrap",
}
_LIMITS = (
    "Observers can agree and both be wrong. Agreement is not accuracy or validity: it cannot say which rating is "
    "right, or that a definition is sound.",
    "It is no evidence that treatment was delivered as planned, that a client improved, that there was experimental "
    "control or any causal effect, or that staff are competent.",
    "It is not a rule for making a decision. It does not take the place of supervision, the client's assent, or the "
    "views of the client and caregivers.",
    "Use it as a prompt to look at the observers' notes, their training history, drift over time, and definitions "
    "that may be unclear.",
    "The BACB's ethics code and the testing standards ask for suitable evidence. They prescribe no coefficient, "
    "sample size or cutoff, and neither does this report.",
    "This report claims no legal compliance. Consent, access, retention and encryption remain the organization's duty.",
)


def software() -> str:
    """The name and version to cite."""
    return f"Coincide {__version__}"


def limits(*own: str) -> Section:
    """A method's own limits, then those of any measure of agreement."""
    return Section("What this does not show", [Bullets([*own, *_LIMITS])])


def level(confidence: float) -> str:
    """As in '95%'."""
    return f"{confidence * 100:.10g}%"


def span(ci: Interval, digits: int) -> str:
    """As in '0.2679 to 0.7693'; nothing if there is no interval."""
    if ci.low is None and ci.high is None:
        return ""
    return " to ".join("unbounded" if limit is None else shown(limit, digits) for limit in (ci.low, ci.high))


def interval_method(ci: Interval) -> str:
    """How the interval was made."""
    return _INTERVALS.get(ci.method, ci.method)


def same_limits(ci: Interval, other: Interval) -> bool:
    """Whether two intervals are one."""
    return (ci.low, ci.high) == (other.low, other.high)


def bracketed(ci: Interval, digits: int) -> str:
    """As in '[0.2679, 0.7693]'; nothing if there is no interval."""
    limits = span(ci, digits).replace(" to ", ", ")
    return f"[{limits}]" if limits else ""


def with_interval(estimate: float, ci: Interval, digits: int) -> str:
    """As in '0.5328, 95% CI [0.2679, 0.7693]', the form that journals ask for."""
    limits = bracketed(ci, digits)
    return shown(estimate, digits) + (f", {level(ci.level)} CI {limits}" if limits else "")


def joined(*sentences: str) -> str:
    """Those that are not empty, as one paragraph."""
    parts = [part for sentence in sentences if sentence for part in (" ", sentence)][1:]
    remedies = [remedy for sentence in sentences if isinstance(sentence, Note) for remedy in sentence.remedies]
    return Note("".join(parts), remedies=remedies) if remedies else Text(*parts)


def between(fewest: int, most: int) -> str:
    """As in '4' and '2 to 4'."""
    return f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"


def excluded(count: int, unit: str, reason: str = "") -> str:
    """How many units were left out."""
    if not count:
        return Note(f"No {unit} was excluded.", NONE_EXCLUDED)
    return f"{counted(count, unit)} {'was' if count == 1 else 'were'} excluded{f' ({reason})' if reason else ''}."


def percent(share: float) -> str:
    """A share within a sentence."""
    return f"{shown(100 * share, 1).removesuffix('.0')}%"
