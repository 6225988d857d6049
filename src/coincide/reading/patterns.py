"""Patterns such as `{observer}_{variable}`, which say what the parts of a heading, cell, sheet name or path mean."""

import re
from collections.abc import Mapping, Sequence

from coincide.messages import Refusal, mention
from coincide.reading.dates import DATE
from coincide.sources.spelling import tidy

MOST_PARTS = 8
MOST_STEPS = 10**8  # ways to split one text that may have to be tried
UNMARKED = "(unmarked)"  # the name of a role whose optional part is absent

_TOKEN = re.compile(
    r"\\(?P<escaped>.)|\{\s*(?P<role>[^\W\d][\w ]*?)(?::(?P<form>[^{}]+))?\s*\}|(?P<mark>\*\*|[*\[\]{}])|(?P<text>.)",
    re.DOTALL,
)
_FORMS = {"number": r"(?<!\d)\d+(?!\d)", "date": DATE.pattern}
# Where two parts with nothing between them meet: as in 'praise2', '2praise' or 'annPraise'.
_JOINT = r"(?-i:(?<=\D)(?=\d)|(?<=\d)(?=\D)|(?<=[a-z])(?=[A-Z]))"


def literal(text: str) -> str:
    """Text that stands for itself in a pattern."""
    return re.sub(r"[\\{}\[\]*]", r"\\\g<0>", text)


class Pattern:
    """`{role}` is a part, `*` is anything, `[…]` is optional, and a backslash makes the next character plain.

    In a path neither a part nor `*` reaches past a folder, but `**` does. `{role:number}` is only digits,
    `{role:date}` only a date, and `{role:KT|ML}` only one of those texts. Letter case does not count.
    """

    def __init__(self, text: str, option: str, synonyms: Mapping[str, str]) -> None:
        self.text, self.option = text, option
        tokens = list(_TOKEN.finditer(tidy(text)))
        self.roles = [synonyms.get(role.lower(), role.lower()) for each in tokens if (role := each["role"])]
        self._open = len(self.roles) + sum(each["mark"] in ("*", "**") for each in tokens)
        if self._open + text.count("[") > MOST_PARTS:
            raise self._fault(f"has over {MOST_PARTS} parts")
        self._between = {each["escaped"] or each["text"] for each in tokens} - {None}
        try:
            self._forms = [re.compile(self._expression(tokens, reach), re.IGNORECASE) for reach in ("?", "")]
        except re.error:
            raise self._fault("has a bracket that is not closed") from None

    def _fault(self, what: str) -> Refusal:
        advice = "Write each part as {role}, anything as * and an optional stretch in [ ]."
        return Refusal(mention(self.option, self.text) + f" {what}. {advice}", kind="option")

    def _expression(self, tokens: Sequence[re.Match[str]], reach: str) -> str:
        anything, parts = "[^/]" if self.option == "paths" else ".", []
        for i, token in enumerate(tokens):
            before = next((each for each in tokens[:i][::-1] if each["mark"] != "["), None)
            if token["role"]:
                among = token["form"] and "|".join(map(re.escape, token["form"].split("|")))
                form = _FORMS.get(token["form"]) or among or f"{anything}+{reach}"
                parts.append(f"{_JOINT if before and before['role'] else ''}({form})")
            elif token["mark"] in ("{", "}"):
                raise self._fault("has a brace with no role's name in it")
            elif token["mark"]:
                parts.append({"*": f"{anything}*{reach}", "**": ".*?", "[": "(?:", "]": ")?"}[token["mark"]])
            else:
                parts.append(re.escape(token["escaped"] or token["text"]))
        return "".join(parts)

    def split(self, texts: Sequence[str]) -> list[list[str] | None]:
        """Each text's parts, in the order of `roles`, or None if it does not fit.

        Where texts can be split early or late, as 'on_task_Ann' can, the way that gives fewer different parts is used.
        """
        texts = [tidy(text) for text in texts]
        if self._open > 2 and any(self._too_many_ways(text) for text in texts):
            raise self._fault("could split a long text in too many ways")
        ways = [[form.fullmatch(text) for text in texts] for form in self._forms[: 1 + (self._open > 1)]]
        best = min(ways, key=lambda way: len({part for found in way if found for part in enumerate(found.groups())}))
        return [found and [(part or "").strip() or UNMARKED for part in found.groups()] for found in best]

    def _too_many_ways(self, text: str) -> bool:
        cuts = sum(map(text.count, self._between)) if self._between else len(text)
        return bool((cuts / self._open * 2) ** (self._open - 1) > MOST_STEPS)
