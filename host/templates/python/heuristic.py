# `wit_world` is generated at each build from .explore/wit/, which describes the records and their fields.
# Import at the top of the file: a module that is first imported during a call is not in the component.

from wit_world import exports
from wit_world.exports.lens import LensInfo, Next, Next_Done, Next_GiveUp, Probe
from wit_world.imports.history import Step
from wit_world.imports.page import Observation
from wit_world.imports.types import Action, Expectation, States


class Lens(exports.Lens):
    def describe(self) -> list[LensInfo]:
        info = LensInfo(
            id="my-plugin",
            kind="heuristic",
            version="0.1.0",
            assumption="nobody reloads a page",
            by_default=True,
            keywords=[],
            # `feature` walks the app, which brings this heuristic to new pages.
            companions=["feature"],
            oracles=[],
            expects=["shows"],
            extra=[],
        )
        return [info]

    # Called on every page. The host drops the probes that are out of bounds or already tried.
    def propose(self, id: str, page: Observation) -> list[Probe]:
        body = page.element(0)
        if body is None:
            return []
        probe = Probe(
            summary="reload the page",
            reason=f'"{page.title()}" has not been reloaded yet',
            cites=[body.id],
            variant_name="reload",
            once_per="route",
            intent="use",
            priority=0.9,
            topics=[],
            actions=[Action(kind="reload", target=None, value="", extra=[])],
            expectations=[],
            follow_up="compare",
            extra=[],
        )
        return [probe]

    # Called once the actions of a probe with a `follow_up` are done. No variable survives from one call to the next.
    def advance(self, id: str, follow_up: str, so_far: Step) -> Next:
        before = so_far.page(0)
        heading = heading_of(before) if before else None
        if heading is None:
            return Next_GiveUp("the page has no heading to look for")
        expectation = Expectation(
            kind="shows",
            description="a reload shows the same page",
            since=0,
            at=None,
            target=None,
            value=heading,
            # An app may have a reason to break a convention, so a breach is weaker evidence.
            extra=[("basis", "convention")],
        )
        return Next_Done([expectation])


def heading_of(page: Observation) -> str | None:
    """The text of the highest-ranking visible heading outside the banner."""
    headings = (it for tag in ("h1", "h2", "h3") for it in page.select(tag, None))
    return next((it.text for it in headings if States.VISIBLE in it.states and it.region != "banner" and it.text), None)
