"""Adaptive probes as straight-line code."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NoReturn

from wit_world.exports.lens import Next, Next_Act, Next_Done, Next_GiveUp
from wit_world.imports import forms, reading, records, types

from . import act
from .page import Answer, Element, Page
from .records import Change, View, Write
from .step import Expectation, Step

# How much of a form is filled in. With `none`, only what the app then asks for.
Extent = Literal["all", "required", "none"]


class Pause(BaseException):
    """It is no `Exception`, so that a script's own `except` lets it pass."""

    def __init__(self, next: Next) -> None:
        self.next = next


class Script:
    """A probe that looks at the page between its actions.

    Plugins keep no state, so the script runs from its start for every action: those already done return their
    recorded page at once, and the first new one ends the call. A script must therefore do the same on each run.
    """

    def __init__(self, step: Step, plan: str, cites: list[int]) -> None:
        self.step = step
        """All that the probe has done, also past the page that the script has come to."""
        self.plan = plan
        """The probe's `script`."""
        self.page = step.before
        """The page after the actions so far."""
        self.obstacle = ""
        """Why the latest of the methods on records returned None."""
        self._cites = cites
        self._expectations: list[types.Expectation] = []

    @classmethod
    def run(cls, step: Step, follow_up: str, body: Callable[["Script"], None]) -> Next:
        script = cls(step, **json.loads(follow_up))
        try:
            body(script)
        except Pause as pause:
            if not step.raw.has_stopped():
                return pause.next
        return Next_Done(script._expectations)

    def give_up(self, reason: str = "") -> NoReturn:
        """Ends the probe as not done, with a reason for the log. Use it as `page.find(…) or script.give_up("…")`."""
        raise Pause(Next_GiveUp(reason or self.obstacle))

    @property
    def target(self) -> Element:
        """The probe's target as it is now."""
        return self.cited(0)

    def cited(self, index: int) -> Element:
        """The target or one of the probe's `cites`, as it is now."""
        original = self.step.before.element(self._cites[index]) or self.give_up("no such element was cited")
        return self.page.counterpart(self.step.before, original) or self.give_up("a cited element left the page")

    def act(self, action: types.Action) -> Page:
        """Acts on the current page, and returns the page at its end state."""
        if self.page is self.step.after:
            raise Pause(Next_Act([action]))
        return self._move_to(self.page.index + 1)

    def _move_to(self, position: int) -> Page:
        self.page = self.step.pages[position]
        return self.page

    def click(self, target: Element) -> Page:
        return self.act(act.click(target))

    def fill(self, target: Element, text: str) -> Page:
        return self.act(act.fill(target, text))

    def select(self, target: Element, option: str = "") -> Page:
        return self.act(act.select(target, option))

    @property
    def typed(self) -> str:
        """The text of the latest action as it was typed, with the marks that the host made for it."""
        return self.step.actions[self.page.index - 1].value if self.page.index else ""

    def send(
        self, method: str, url: str, body: object = None, role: str = "", headers: Mapping[str, str] | None = None
    ) -> Answer:
        """Sends a direct request, with the run's session."""
        answers = self.act(act.request(method, url, body, role, headers)).answers()
        direct = (it for it in answers if it.request.kind == "direct" and it.status)
        return next(direct, None) or self.give_up("no answer came")

    def fill_form(self, member: Element, extent: Extent = "all") -> Page:
        """Fills the empty fields of a form with plausible values. `member` is one of its fields or its button."""
        return self._follow(forms.fill(self.step.raw, self.page.index, member.id, extent))

    def send_form(self, member: Element, extent: Extent = "all") -> Page:
        """Also sends it, again with other values when it is refused. Gives up with the app's message if it stays so."""
        return self._follow(forms.send(self.step.raw, self.page.index, member.id, extent))

    def _follow(self, progress: forms.Progress) -> Page:
        if isinstance(progress, forms.Progress_Act):
            raise Pause(Next_Act([progress.value]))
        if isinstance(progress, forms.Progress_Stuck):
            self.give_up(progress.value)
        return self._move_to(progress.value)

    def write_record(self, member: Element, change: Change, keys: Sequence[str] = ()) -> Write | None:
        """Gives other values to the fields with some keys, or to all, and sends the form until it is taken."""
        opened = self.page
        if not self._attempt(records.write(self.step.raw, opened.index, member.id, change, list(keys))):
            return None
        sent = self.step.pages[self.page.index - 1]
        fields = sent.fields_of(sent.counterpart(opened, member) or member)
        typed = [it.value for it in self.step.actions[opened.index : self.page.index] if it.kind == "fill"]
        marks = [mark for text in reversed(typed) if (mark := reading.mark_in(text))]
        held = [mark for field in fields for mark in marks if mark in field.value]
        return Write(opened.fields_of(member), fields, (held or marks or [""])[0])

    def open_record(self, mark: str, view: View, afresh: bool = True) -> Page | None:
        """Goes to a view of the record with a mark. Unless `afresh` is false, it shows what the app has stored."""
        return self._attempt(records.open(self.step.raw, self.page.index, mark, view, afresh))

    def remove_record(self, mark: str) -> Page | None:
        """Presses what deletes the record with a mark, and confirms."""
        return self._attempt(records.remove(self.step.raw, self.page.index, mark))

    def make_another(self, mark: str) -> Page | None:
        """Makes a fresh record of the same kind as the one with a mark."""
        return self._attempt(records.make_another(self.step.raw, self.page.index, mark))

    def _attempt(self, progress: records.Progress) -> Page | None:
        if isinstance(progress, records.Progress_Act):
            raise Pause(Next_Act([progress.value]))
        if isinstance(progress, records.Progress_Done):
            return self._move_to(progress.value)
        position, self.obstacle = progress.value
        self._move_to(position)
        return None

    def expect(self, expectation: Expectation) -> None:
        """States what should hold on the current page."""
        self._expectations.append(expectation.to_wit(self.page.index))
