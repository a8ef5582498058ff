"""Heuristics and tours."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from wit_world.exports import lens as wit
from wit_world.imports.types import Action

from .page import Element, Page
from .script import Script
from .settings import Configurable
from .step import Expectation


class Priority:
    HIGHEST = 1.0
    VERY_HIGH = 0.85
    HIGH = 0.65
    NORMAL = 0.5
    LOW = 0.35
    VERY_LOW = 0.2
    LOWEST = 0.1


@dataclass
class Probe:
    """One step to take. Give it `actions`, or a `script`."""

    target: Element | None
    """Without one, it is about the whole page."""
    summary: str
    """What it does, in words."""
    reason: str
    """Why it is worth doing on this page."""
    _: KW_ONLY
    actions: Sequence[Action] = ()
    expect: Sequence[Expectation] = ()
    script: str | None = None
    """Hands it to the lens's `script`, which gets this name as `script.plan`."""
    cites: Sequence[Element] = ()
    """Further elements that the reason rests on."""
    priority: float = Priority.NORMAL
    variant: str = ""
    """Tells apart two probes of one target. The default is its `script`."""
    once_per: Literal["app", "route", "page", "state"] = "route"
    """How widely path memory counts it as the same probe."""
    once_as: str = ""
    """Of the lens's probes with this name, one for each of up to three variants is taken, on whichever page."""
    provokes: bool = False
    """An error is the right answer."""
    long: bool = False
    """It may take 200 actions in place of 48, and makes the records that it needs."""
    about: Sequence[str] = ()
    """Lexicon concepts, so that a goal about one of them favours it."""

    def to_wit(self) -> wit.Probe:
        cites = [self.target.id if self.target else 0, *(it.id for it in self.cites)]
        extra = [("long", "")] * self.long + [("once-as", self.once_as)] * bool(self.once_as)
        return wit.Probe(
            summary=self.summary,
            reason=self.reason,
            cites=cites,
            variant_name=self.variant or self.script or "",
            once_per=self.once_per,
            intent="provoke" if self.provokes else "use",
            priority=float(self.priority),
            topics=list(self.about),
            actions=list(self.actions) if self.script is None else [],
            expectations=[it.to_wit() for it in self.expect],
            follow_up=None if self.script is None else json.dumps({"plan": self.script, "cites": cites}),
            extra=extra,
        )


LENSES: list[type["Lens"]] = []


class Lens(Configurable):
    """Names a hidden assumption, and proposes probes that turn it around. Each subclass with an `id` is loaded."""

    kind: str
    assumption: str
    on_request = False
    """It runs only when a charter or a flag names it."""
    surface: Literal["pages", "api", "both"] = "pages"
    """What `propose` is asked about."""
    every_role = False
    """The run signs in as each role of the charter, and also asks it about their pages."""
    keywords: Sequence[str] = ()
    """Lexicon concepts. A prohibition that names one switches the lens off."""
    companions: Sequence[str] = ()
    """Lenses that run with it, to bring it to the pages that it needs."""
    oracles: Sequence[str] = ()
    """Oracles that may convict when it is asked for by name."""
    expects: Sequence[str] = ()
    """The kinds of expectation that it states."""

    def __init_subclass__(cls) -> None:
        if "id" in vars(cls):
            LENSES.append(cls)

    def propose(self, page: Page) -> Iterable[Probe]:
        """Everything worth trying on this page. The host drops what is out of bounds or already tried."""
        return []

    def script(self, script: Script) -> None:
        script.give_up("this lens has no script")

    @classmethod
    def describe(cls) -> wit.LensInfo:
        return wit.LensInfo(
            id=cls.id,
            kind=cls.kind,
            version=cls.version,
            assumption=cls.assumption,
            by_default=not cls.on_request,
            keywords=list(cls.keywords),
            companions=list(cls.companions),
            oracles=list(cls.oracles),
            expects=list(cls.expects),
            extra=[cls.declared_settings(), ("surface", cls.surface)] + [("every-role", "")] * cls.every_role,
        )


class Heuristic(Lens):
    kind = "heuristic"


class Tour(Lens):
    kind = "tour"
