"""A page at one moment, and its elements."""

import json
import re
from dataclasses import dataclass
from typing import Any

from wit_world.imports import reading, records, types
from wit_world.imports.page import Observation
from wit_world.imports.types import States

from .records import View


class Element(types.Element):
    @property
    def is_usable(self) -> bool:
        """Whether a user could operate it now."""
        is_shown = bool(self.states & (States.VISIBLE | States.ON_HOVER))
        return is_shown and not self.states & (States.DISABLED | States.READ_ONLY | States.COVERED)

    @property
    def is_choice(self) -> bool:
        """Whether its value is picked from a list."""
        return self.tag == "select" or self.attribute("widget") in ("choice", "choices")

    @property
    def takes_text(self) -> bool:
        is_picked = self.is_choice or self.role in ("radio", "slider", "checkbox", "switch")
        return States.FIELD in self.states and not is_picked and self.attribute("type") not in ("file", "color")

    @property
    def content(self) -> str:
        """The value of a field, or else the text."""
        return self.text if self.value is None else self.value

    def attribute(self, name: str) -> str | None:
        return dict(self.attributes).get(name)

    def is_about(self, *concepts: str) -> bool:
        """Whether it is about any of some lexicon concepts."""
        return any(topic in concepts for topic in self.topics)

    def contains(self, other: "Element") -> bool:
        return self.id <= other.id < self.end


@dataclass
class Form:
    """Fields that are sent together, with or without a form element."""

    fields: list[Element]
    submit: Element | None


@dataclass
class Fact:
    """A field with its value, a term with its definition, or a line such as "City: Oslo"."""

    label: str
    value: str
    element: Element | None


class Answer:
    """A request that the app answered. GraphQL and the like have one for each call, with the status it amounts to."""

    def __init__(self, request: types.Request, sent: str | None, text: str | None) -> None:
        self.request, self.sent, self.text = request, sent or "", text or ""
        self.status = request.status or 0
        """0 if no response came."""
        self.is_ok = 200 <= self.status < 300

    @property
    def json(self) -> Any:
        """None unless the response is JSON."""
        try:
            return json.loads(self.text)
        except ValueError:
            return None


class Page:
    def __init__(self, raw: Observation, index: int = 0) -> None:
        self.raw = raw
        """The interface of the WIT, for the rest: styles, storage keys and so on."""
        self.index = index
        """Its position in the step: 0 before the first action."""

    @property
    def url(self) -> str:
        return self.raw.url()

    @property
    def route(self) -> str:
        """The path with ids replaced: `/tickets/{id}`."""
        return self.raw.route()

    @property
    def title(self) -> str:
        return self.raw.title()

    @property
    def identity(self) -> str:
        """`anonymous`, `as`, or a further role."""
        return self.raw.identity()

    @property
    def is_settled(self) -> bool:
        """False if the page was still busy when the wait ran out."""
        return self.raw.settled()

    @property
    def operation(self) -> types.Operation | None:
        """Set where this stands for an operation of the API."""
        return self.raw.operation()

    @property
    def heading(self) -> str | None:
        """The text of the highest-ranking visible heading outside the banner."""
        headings = (it for tag in ("h1", "h2", "h3") for it in self.visible(tag))
        return next((it.text for it in headings if it.region != "banner" and it.text), None)

    def is_about(self, *concepts: str) -> bool:
        """Whether its address, headings or form labels mention any of some lexicon concepts."""
        return any(topic in concepts for topic in self.raw.topics())

    def element(self, id: int | None) -> Element | None:
        return None if id is None else _wrap(self.raw.element(id))

    def select(self, css: str, within: Element | None = None) -> list[Element]:
        """The elements that match a CSS selector, hidden ones too."""
        return _wrap_all(self.raw.select(css, within.id if within else None))

    def visible(self, css: str, within: Element | None = None) -> list[Element]:
        return self.select(f":is({css}):visible", within)

    def controls(self, within: Element | None = None) -> list[Element]:
        """The controls that are visible or appear on hover, disabled ones too."""
        return _wrap_all(self.raw.controls(within.id if within else None))

    def fields(self) -> list[Element]:
        """The controls that hold a value."""
        return _wrap_all(self.raw.controls_with(States.FIELD, []))

    def controls_about(self, *concepts: str) -> list[Element]:
        """The controls about any of some lexicon concepts."""
        return _wrap_all(self.raw.controls_with(States(0), list(concepts))) if concepts else []

    def usable_controls(self, within: Element | None = None) -> list[Element]:
        return [it for it in self.controls(within) if it.is_usable]

    def find(self, role: str, name: str | re.Pattern[str]) -> Element | None:
        """The first usable control with a role and a name, whatever its case."""
        pattern = re.compile(f"^{re.escape(name)}$", re.IGNORECASE) if isinstance(name, str) else name
        return next((it for it in self.usable_controls() if it.role == role and pattern.search(it.name)), None)

    def lines(self, within: Element | None = None) -> list[types.TextLine]:
        return self.raw.lines(within.id if within else None)

    def shows(self, text: str) -> bool:
        return any(text in line.text for line in self.lines())

    def forms(self) -> list[Form]:
        return [Form(_wrap_all(it.fields), _wrap(it.submit)) for it in self.raw.forms()]

    def form_of(self, member: Element) -> Form | None:
        """The form that has an element as a field or as its button."""
        return next((it for it in self.forms() if member in [*it.fields, it.submit]), None)

    def facts(self) -> list[Fact]:
        return [Fact(it.label, it.value, self.element(it.element)) for it in reading.facts(self.raw)]

    def entries(self) -> list[Element]:
        """The rows or cards of the list that the page is about."""
        group = reading.main_list(self.raw)
        return [it for id in (group.members if group else []) if (it := self.element(id))]

    def item_of(self, element: Element) -> Element | None:
        """The nearest row, card or list item around an element."""
        return self.element(self.raw.item_of(element.id))

    def counterpart(self, other: "Page", element: Element) -> Element | None:
        """The element of this page that stands where `element` stood on `other`."""
        return _wrap(self.raw.counterpart(other.raw, element.id))

    def requests(self) -> list[types.Request]:
        """These are since the page before, as events and answers are."""
        return self.raw.requests()

    def events(self) -> list[types.Event]:
        return self.raw.events()

    def answers(self) -> list[Answer]:
        """The app's own page loads and calls, less those that the bounds stopped."""
        answers: list[Answer] = []
        for at, request in enumerate(self.requests()):
            if request.first_party and not request.blocked and request.kind in ("document", "xhr", "fetch", "direct"):
                calls = [Answer(it.request, it.arguments, it.outcome) for it in self.raw.calls(at)]
                answers += calls or [Answer(request, self.raw.request_body(at), self.raw.response_body(at))]
        return answers

    def view_of(self, mark: str, view: View) -> Element | None:
        """The row, the page or the form of the record with a mark."""
        return self.element(next((it.element for it in records.sightings(self.raw, mark) if it.view == view), None))

    def fields_of(self, member: Element) -> list[records.Field]:
        """What a form holds that should read back. `member` is the form, one of its fields or its button."""
        return records.fields(self.raw, member.id)

    def shown_as(self, within: Element, label: str) -> str | None:
        """What a row shows in the column of a field, or a part of the page beside its label."""
        shown = records.shown_as(self.raw, within.id, label)
        return shown[1] if shown else None

    def next_page(self) -> Element | None:
        """The control that shows the next page of a list."""
        return self.element(records.next_page(self.raw))

    def search_box(self) -> Element | None:
        return self.element(records.search_box(self.raw))

    def records(self) -> list[records.KnownRecord]:
        """The run's records of which it has a mark."""
        return records.on_page(self.raw)


def _wrap(fields: types.Element | None) -> Element | None:
    return Element(**vars(fields)) if fields else None


def _wrap_all(elements: list[types.Element]) -> list[Element]:
    return [Element(**vars(fields)) for fields in elements]
