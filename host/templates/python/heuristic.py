from explore_sdk import Expectation, Heuristic, Page, Priority, Probe, Script, act


class Reload(Heuristic):
    id = "my-plugin"
    assumption = "nobody reloads a page"
    # `feature` walks the app, which brings this heuristic to new pages.
    companions = ("feature",)
    expects = ("shows",)

    # Called on every page. The host drops the probes that are out of bounds or already tried.
    def propose(self, page: Page) -> list[Probe]:
        reason = f'"{page.title}" has not been reloaded yet'
        return [Probe(None, "reload the page", reason, script="reload", priority=Priority.VERY_HIGH)]

    # Carries a probe out. Each action returns the page at its end state.
    def script(self, script: Script) -> None:
        heading = script.page.heading or script.give_up("the page has no heading to look for")
        script.act(act.reload())
        script.expect(Expectation("shows", "a reload shows the same page", heading, by_convention=True))
