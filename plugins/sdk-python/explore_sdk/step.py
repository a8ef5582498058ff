"""A probe as it was carried out."""

from dataclasses import dataclass, field

from wit_world.imports import history, reading, types

from .page import Answer, Element, Page


@dataclass
class Expectation:
    """What a lens says should hold. An oracle decides whether it does."""

    kind: str
    """A built-in kind such as `shows`, or one that an oracle of yours `judges`."""
    description: str
    value: str = ""
    since: Page | None = None
    """The page to compare with, if not the first. `target` is one of its elements."""
    target: Element | None = None
    by_convention: bool = False
    """An app may have a reason to break it, so a breach is never more than an anomaly."""
    extra: dict[str, str] = field(default_factory=dict)

    def to_wit(self, at: int | None = None) -> types.Expectation:
        extra = [*self.extra.items(), *([("basis", "convention")] if self.by_convention else [])]
        since, target = self.since.index if self.since else 0, self.target.id if self.target else None
        return types.Expectation(self.kind, self.description, since, at, target, self.value, extra)


@dataclass
class Claim:
    """An expectation as its oracle gets it."""

    kind: str
    description: str
    value: str
    since: Page
    page: Page
    """The page on which it should hold."""
    target: Element | None
    extra: dict[str, str]


@dataclass
class Notice:
    text: str
    tone: str
    """`error`, `success` or `neutral`."""
    element: Element | None


@dataclass
class Turn:
    """One action that landed, with the pages on either side of it."""

    action: types.Action
    target: Element | None
    """An element of `before`."""
    before: Page
    after: Page

    def notices(self) -> list[Notice]:
        """The toasts, alerts and messages that it brought up."""
        notices = reading.notices(self.before.raw, self.after.raw)
        return [Notice(it.text, it.tone, self.after.element(it.element)) for it in notices]


class Step:
    def __init__(self, raw: history.Step) -> None:
        self.raw, self.actions = raw, raw.actions()
        self.pages = [Page(page, at) for at in range(len(self.actions) + 1) if (page := raw.page(at))]
        """Page `n` is the one after `n` actions."""
        self.before, self.after = self.pages[0], self.pages[-1]

    @property
    def lens(self) -> str:
        """The id of the lens that proposed it. Empty for the first look at the app."""
        return self.raw.lens()

    @property
    def provokes(self) -> bool:
        """Whether an error is the right answer to it."""
        return self.raw.intent() == "provoke"

    def turns(self) -> list[Turn]:
        parts = zip(self.actions, self.pages, self.pages[1:], strict=False)
        return [Turn(action, before.element(action.target), before, after) for action, before, after in parts]

    def answers(self) -> list[Answer]:
        """The answers to the requests that it has caused."""
        return [answer for page in self.pages[1:] or self.pages for answer in page.answers()]

    def claims(self, *kinds: str) -> list[Claim]:
        """Its expectations of some kinds."""

        def claim(it: types.Expectation) -> Claim:
            since, page = self.pages[it.since], self.after if it.at is None else self.pages[it.at]
            return Claim(it.kind, it.description, it.value, since, page, since.element(it.target), dict(it.extra))

        return [claim(it) for it in self.raw.expectations() if it.kind in kinds]
