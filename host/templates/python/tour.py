from collections.abc import Iterator

from explore_sdk import Page, Probe, States, Tour, act


class BottomUp(Tour):
    id = "my-plugin"
    assumption = "what is far down a page gets as much care as its top"

    # Called on every page. The host drops the probes that are out of bounds or already tried.
    def propose(self, page: Page) -> Iterator[Probe]:
        controls = [
            it for it in page.usable_controls() if States.FIELD not in it.states and not it.is_about("sign-out")
        ]
        for position, control in enumerate(controls, 1):
            yield Probe(
                control,
                f'click "{control.label}"',
                f'"{control.label}" is control {position} of {len(controls)}',
                actions=[act.click(control)],
                once_per="app",
                # A level such as `Priority.HIGH` would do here too.
                priority=position / len(controls),
            )
