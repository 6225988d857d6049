"""Remedies as buttons. Each carries the values that it puts in the page's controls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from coincide.api import COMMANDS, Command
from coincide.messages import Mention, Refusal, Remedy, Text, mention, printable, spelled
from coincide.options.sessions import BehaviorOptions
from coincide.record.refusals import changes_in
from coincide.results import Outcome
from coincide.web.controls import FormControl, controls, typed
from coincide.web.submission import Submission
from coincide.web.wording import caption, option_labels


class Button(NamedTuple):
    """`command` names the worksheet that it leads to, if that is another."""

    text: str
    values: Mapping[str, str | bool]
    command: str | None = None


def answer(submission: Submission, given: Mapping[str, Any]) -> Outcome:
    """The command's result. If it refuses, each tried remedy is cut down to the options that it changes."""
    entry = submission.entry
    if issubclass(entry.options, BehaviorOptions) and "method" not in given:  # the menu lists the methods
        raise Refusal("Choose how agreement is counted, under " + mention("method") + ".", kind="option")
    try:
        return entry.answer(submission.source(), given)
    except Refusal as refusal:
        refusal.remedies = tuple(changes_in(remedy, entry.options, given) for remedy in refusal.remedies)
        raise


def as_changes(remedy: Remedy, entry: Command, given: Mapping[str, Any]) -> Remedy:
    """The same for a remedy as it was raised, such as a note's, which may add to what an option already holds."""
    return changes_in(entry.completed(given, remedy), entry.options, given)


@dataclass(frozen=True)
class Offers:
    """What the page can offer to someone who has entered `submission`."""

    submission: Submission

    def button(self, changes: Remedy) -> Button:
        """The button for a remedy that holds only its changes."""
        entry = self.submission.entry
        other = COMMANDS[changes.command or entry.name]
        offered = controls(other, {})
        values = {name: typed(other, name, value) for name, value in changes.items() if name in offered}
        text = printable(spelled(changes.says, option_labels(other).option))
        if other is entry:
            return Button(text, values)
        kept = {name: value for name, value in self.submission.options.items() if name in offered}
        return Button(text, kept | values, other.name)

    def buttons(self, refusal: Refusal) -> list[Button]:
        """One for each remedy. A refusal with none gets one for each setting that it mentions with its value."""
        if not refusal.remedies:
            return list(self._settings(refusal))
        own = self.submission.command
        return [
            self.button(each) for each in refusal.remedies if each.command in (None, own) or not self.submission.record
        ]

    def fields(self, refusal: Refusal) -> list[FormControl]:
        """A control for each option that is mentioned without a value, and that no remedy sets."""
        offered, settled = self._controls(), {name for remedy in refusal.remedies for name in remedy}
        names = dict.fromkeys(each.name for each in _mentions(refusal) if each.value is None)
        found = [offered[name] for name in names if name in offered and name not in settled]
        return [replace(each, applies_with="") for each in found if each.widget != "checkbox"]

    def _settings(self, refusal: Refusal) -> Iterator[Button]:
        offered = self._controls()
        for each in {repr(each): each for each in _mentions(refusal) if each.name in offered}.values():
            control = offered[each.name]
            if control.widget == "checkbox":
                yield Button(
                    f"Turn {'off' if control.value else 'on'} “{control.label}”", {each.name: not control.value}
                )
            elif (
                each.value is not None
                and (value := typed(self.submission.entry, each.name, each.value)) != control.value
            ):
                yield Button(f"{control.label}: {caption(each.name, str(value))}", {each.name: value})

    def _controls(self) -> dict[str, FormControl]:
        return controls(self.submission.entry, self.submission.options)


def _mentions(refusal: Refusal) -> list[Mention]:
    parts = refusal.message.parts if isinstance(refusal.message, Text) else ()
    return [part for part in parts if isinstance(part, Mention)]
