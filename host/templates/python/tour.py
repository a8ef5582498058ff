# `wit_world` is generated at each build from .explore/wit/, which describes the records and their fields.
# Import at the top of the file: a module that is first imported during a call is not in the component.

from wit_world import exports
from wit_world.exports.lens import LensInfo, Next, Next_Done, Probe
from wit_world.imports.history import Step
from wit_world.imports.page import Observation
from wit_world.imports.types import Action, States

SKIPPED = States.FIELD | States.DISABLED | States.READ_ONLY | States.COVERED


class Lens(exports.Lens):
    def describe(self) -> list[LensInfo]:
        info = LensInfo(
            id="my-plugin",
            kind="tour",
            version="0.1.0",
            assumption="what is far down a page gets as much care as its top",
            by_default=True,
            keywords=[],
            companions=[],
            oracles=[],
            expects=[],
            extra=[],
        )
        return [info]

    # Called on every page. The host drops the probes that are out of bounds or already tried.
    def propose(self, id: str, page: Observation) -> list[Probe]:
        controls = [it for it in page.controls(None) if not it.states & SKIPPED and "sign-out" not in it.topics]
        return [
            Probe(
                summary=f'click "{control.label}"',
                reason=f'"{control.label}" is control {position} of {len(controls)}',
                cites=[control.id],
                variant_name="",
                once_per="app",
                intent="use",
                priority=position / len(controls),
                topics=[],
                actions=[Action(kind="click", target=control.id, value="", extra=[])],
                expectations=[],
                follow_up=None,
                extra=[],
            )
            for position, control in enumerate(controls, start=1)
        ]

    # Called only for a probe with a `follow_up`, which looks at the page between its actions.
    def advance(self, id: str, follow_up: str, so_far: Step) -> Next:
        return Next_Done([])
