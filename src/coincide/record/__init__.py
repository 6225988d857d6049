"""The review record: a plan frozen before the result is seen, the data, and a trail of everything that followed.

The functions work on files. `Record` does the same in memory. Their examples use the files of `coincide examples`.
"""

from coincide.record.checking import Fault, PlanRefusal
from coincide.record.commands import amend, correct, freeze, load, new, report, run, sign, verify
from coincide.record.fields import GATES, PLANNED, Field, plan_fields, plan_options
from coincide.record.plan import Plan
from coincide.record.plan_text import read_plan, template
from coincide.record.record import Record
from coincide.record.reporting import describe, render
from coincide.record.status_line import status
from coincide.record.verification import Verification, verify_content

__all__ = [
    "GATES",
    "PLANNED",
    "Fault",
    "Field",
    "Plan",
    "PlanRefusal",
    "Record",
    "Verification",
    "amend",
    "correct",
    "describe",
    "freeze",
    "load",
    "new",
    "plan_fields",
    "plan_options",
    "read_plan",
    "render",
    "report",
    "run",
    "sign",
    "status",
    "template",
    "verify",
    "verify_content",
]
