use explore_sdk::{Action, Expectation, Lens, LensInfo, Page, Priority, Probe, Script, ScriptResult};

struct Reload;

impl Lens for Reload {
    fn describe(&self) -> LensInfo {
        // `feature` walks the app, which brings this heuristic to new pages.
        LensInfo::heuristic("my-plugin", "nobody reloads a page").companions(&["feature"]).expects(&["shows"])
    }

    // Called on every page. The host drops the probes that are out of bounds or already tried.
    fn propose(&self, page: &Page) -> Vec<Probe> {
        let reason = format!("\"{}\" has not been reloaded yet", page.title());
        vec![Probe::of_page("reload the page", reason).scripted("reload").priority(Priority::VERY_HIGH)]
    }

    // Carries a probe out. Each action returns the page at its end state.
    fn script(&self, script: &mut Script) -> ScriptResult {
        let heading = script.page().heading();
        script.act(Action::reload())?;
        let heading = heading.ok_or("the page has no heading to look for")?;
        script.expect(Expectation::shows(&heading, "a reload shows the same page").by_convention());
        Ok(())
    }
}

explore_sdk::plugin!(lenses: [Reload]);
