"""The fields of a plan, as data: the template, the checks, the report and the page all take them from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from coincide.api import COMMANDS
from coincide.messages import Refusal, mention, quoted
from coincide.options.base import Option, declared
from coincide.stats.chance import MODELS

VERIFIER = "verifier"
GATES = (
    *("accessibility", "caregiver", "client", "clinical-measurement", "ethics", "implementation", "legal", "payer"),
    *("privacy", "psychometric", "regulatory", "research-methods", "security", "statistical"),
)
USUAL_GATES = ("statistical", "clinical-measurement")
NO_DEFAULT = ("agreement", "measure", "method")
AGREEMENT = tuple(command for command, model in MODELS.items() if not model.uses_distances)
CATEGORICAL, SCORES, BEHAVIOR = (*AGREEMENT, "alpha"), ("icc", "ccc"), ("ioa", "study")
PLANNED = (*CATEGORICAL, *SCORES, *BEHAVIOR)


@dataclass(frozen=True)
class Field:
    """One line of a plan. A `personal` one is likely to name people or files. `remedy` follows a condition's no.

    A field that is `newer` than the first plans may be absent altogether, though never blank.
    """

    table: Literal["design", "confirm", "review"]
    name: str
    label: str
    help: str
    kind: Literal["text", "whole", "number", "flag", "gates"] = "text"
    commands: tuple[str, ...] = PLANNED
    required: bool = True
    personal: bool = False
    newer: bool = False
    remedy: str = ""
    waivers: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        """As in 'design.construct': the name under which a fault is reported."""
        return f"{self.table}.{self.name}"

    def waiver(self, analysis: Mapping[str, Any]) -> str | None:
        """The option in the analysis that makes this condition unnecessary, if there is one."""
        usual = (None, False, "none", "two-way")
        return next((name for name in self.waivers if analysis.get(name) not in usual), None)


def _design(name: str, label: str, help: str, commands: tuple[str, ...] = PLANNED, **more: Any) -> Field:
    return Field("design", name, label, help, commands=commands, **more)


def _confirm(name: str, label: str, commands: tuple[str, ...], remedy: str, *waivers: str) -> Field:
    return Field("confirm", name, label, "If not: " + remedy, "flag", commands, remedy=remedy, waivers=waivers)


_ALPHA, _ICC = ("alpha",), ("icc",)
_SET_INCOMPLETE = "set " + mention("incomplete") + " in the analysis"
_INCOMPLETE = _SET_INCOMPLETE + ", for the method that allows gaps."
_WITH_GAPS = "at least 2; with " + mention("incomplete") + ", the most that one gets. The data must match."
# fmt: off
FIELDS = (
    _design("construct", "Construct", "What is being measured, such as engagement during instruction."),
    _design("observable_definition", "Observable definition", "What an observer sees or hears when it occurs."),
    _design("unit", "One unit", "What is rated once by each observer, such as one 30-second video clip."),
    _design("number_of_units", "Number of units", "How many units will be rated in all, over every group. The data "
            "must have that many; any that are left out need a reason.", (*CATEGORICAL, *SCORES), kind="whole",
            newer=True),
    _design("number_of_intervals", "Number of intervals", "Optional, for a table: how many intervals or trials the "
            "observation has. The data must match.", ("ioa",), kind="whole", required=False),
    _design("number_of_sessions", "Number of sessions", "Optional: how many sessions the study will have, over all "
            "clients. The status line then says how many are in.", ("study",), kind="whole", required=False),
    _design("observer_pool", "Observers", "Who observes: their roles, or coded names.", personal=True),
    _design("training", "Training", "How the observers were trained."),
    _design("independence", "Independence", "How observers were kept from seeing one another's ratings."),
    _design("dates_included", "Dates included", "The dates that the data cover, in any form."),
    _design("settings_included", "Settings included", "Where the observations took place."),
    _design("people_included", "People included", "Who was observed. Use codes, not names.", personal=True),
    _design("exclusions", "Exclusions", "What is left out of the data, each with its reason, or 'none'."),
    _design("data_extract", "Data extract", "The name and version of the data extract.", personal=True),
    _design("scoring_rules", "Scoring rules", "The name and version of the scoring rules."),
    _design("ratings_per_unit", "Ratings per unit", "How many ratings each unit gets, " + _WITH_GAPS,
            AGREEMENT, kind="whole"),
    _design("observer_assignment", "Assignment of observers",
            "How observers were assigned to units, and whether the same ones recur.", AGREEMENT),
    _design("scale", "Scale", "The numeric scale and its unit, such as seconds from 0 to 600.", SCORES),
    _design("number_of_raters", "Number of raters", "How many raters score each target, " + _WITH_GAPS,
            _ICC, kind="whole"),
    _design("rater_names", "Raters", "The raters' names or codes as the data spell them, with commas between. The "
            "data must then have these raters. If you describe them in words, names are not checked.", SCORES,
            personal=True),
    _design("missing_cell_rule", "Rule for a missing score", "What is done if a score is missing.", SCORES),
    _design("population", "Population", "The targets and raters that the claim is meant to reach.", SCORES),
    _design("missing_symbol", "Missing-value symbol", "The mark for 'not observed' in the data, such as NA. An empty "
            "cell and a period always mean that; any other mark is refused.", _ALPHA),
    _design("missing_reasons", "Why ratings may be missing", "Why an observer may have skipped a unit.", _ALPHA),
    _design("pairable_unit_rule", "Pairable-unit rule", "Your rule in words. Alpha uses the units that have two or "
            "more ratings, and lists the others.", _ALPHA),
    _design("sampling_period", "Sampling period", "When and how the units were sampled.", _ALPHA),
    _design("measurement_system", "Measurement system", "How behavior is recorded, such as a count or 10-second "
            "partial intervals.", BEHAVIOR),
    _design("second_observer_schedule", "Second observer's schedule",
            "How the observations with a second observer are chosen.", BEHAVIOR),
    _design("decision", "Decision", "The decision that the result may inform."),
    _design("analyst", "Analyst", "Who runs the analysis.", personal=True),
    _design("verifier", "Verifier", "Who checks it, independently of the analyst.", personal=True),
    _design("review_date", "Review date", "When the verifier will review it, in any form."),

    _confirm("independent_units", "The units are independent: not nested, overlapping or repeated on one client",
             (*CATEGORICAL, *SCORES),
             "set " + mention("cluster") + " in the analysis to the column that ties units together.", "cluster"),
    _confirm("same_number_of_ratings", "Every unit gets the same number of ratings", AGREEMENT, _INCOMPLETE,
             "incomplete"),
    _confirm("exclusive_categories", "A rating falls in exactly one category", AGREEMENT,
             "redefine the categories so that none overlap, or plan one analysis per category."),
    _confirm("unordered_categories", "The categories have no order", AGREEMENT,
             "set " + mention("weights") + " in the analysis, so that a near miss earns partial credit.", "weights"),
    _confirm("categories_fixed_beforehand", "The categories were fixed before anyone rated", AGREEMENT,
             "fix the categories, and collect new ratings under them."),
    _confirm("one_numeric_scale", "All scores are on one numeric scale, not in ordered categories", SCORES,
             "plan alpha at the ordinal level, or ac1 with weights."),
    _confirm("same_raters", "The same identified raters score every target", _ICC,
             _SET_INCOMPLETE + ", or the one-way model if every target has its own raters.",
             "incomplete", "model"),
    _confirm("no_empty_cell", "No score is missing", SCORES, _INCOMPLETE, "incomplete"),
    _confirm("crossed_analysis_accepted", "Someone qualified in methods accepts a two-way crossed analysis", _ICC,
             "ask such a person first, or set the one-way model if every target has its own raters.", "model"),
    _confirm("units_of_one_kind", "The units are all of one kind", _ALPHA,
             "set " + mention("by") + " in the analysis to the column that gives the kind.", "by"),
    _confirm("independent_observers", "The observers score independently", (*_ALPHA, *BEHAVIOR),
             "collect new data with the observers kept apart."),
    _confirm("common_instructions", "The observers work under the same instructions", (*_ALPHA, *BEHAVIOR),
             "settle one set of instructions, and collect new data under it."),
    _confirm("missing_means_not_observed", "A missing rating means not observed: it is no category, and not zero",
             _ALPHA, "make it a category, and define it."),
    _confirm("same_observation", "Both observers watch the same events over the same time", BEHAVIOR,
             "compare only the observations that both watched."),

    Field("review", "gates", "Reviews required", "The record is a draft until its verifier has signed, and each of "
          f"these is signed or marked not applicable. Choose among: {', '.join(GATES)}.", "gates"),
    Field("review", "threshold", "Threshold", "Optional: a value of your own to show beside the result. It needs "
          "the two fields that follow.", "number", required=False),
    Field("review", "threshold_justification", "Why this threshold", "Why that value suits this decision.",
          required=False),
    Field("review", "threshold_justified_by", "Who justified it", "Who chose it.", required=False, personal=True),
)
# fmt: on


def plan_fields(command: str) -> list[Field]:
    """The fields of [design], [confirm] and [review] for this command, in the order in which they are asked."""
    if command not in PLANNED or command not in COMMANDS:
        raise Refusal(f"There is no plan for {quoted(command)}. Choose one of {', '.join(PLANNED)}.")
    return [field for field in FIELDS if command in field.commands]


def plan_options(command: str) -> list[Option]:
    """The options that [analysis] offers. Categories come from [definitions], and a plan never names a file."""
    plan_fields(command)
    known = declared(COMMANDS[command].options).values()
    order = ("question", "what-if", "interval", "reading", "output")
    offered = [each for each in known if each.kind.shape != "path" and each.name not in ("pseudonymize", "categories")]
    return sorted(offered, key=lambda each: order.index(each.topic))


def gate_title(gate: str) -> str:
    """As in 'Clinical measurement'."""
    return gate.replace("-", " ").capitalize()
