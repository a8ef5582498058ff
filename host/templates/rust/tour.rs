use explore_sdk::{Action, Lens, LensInfo, OncePer, Page, Probe, States};

struct BottomUp;

impl Lens for BottomUp {
    fn describe(&self) -> LensInfo {
        LensInfo::tour("my-plugin", "what is far down a page gets as much care as its top")
    }

    // Called on every page. The host drops the probes that are out of bounds or already tried.
    fn propose(&self, page: &Page) -> Vec<Probe> {
        let mut controls = page.usable_controls();
        controls.retain(|control| !control.is(States::FIELD) && !control.is_about("sign-out"));
        let probes = controls.iter().enumerate().map(|(position, control)| {
            let reason = format!("\"{}\" is control {} of {}", control.label, position + 1, controls.len());
            Probe::new(control, format!("click \"{}\"", control.label), reason)
                .act(Action::click(control))
                .once_per(OncePer::App)
                // A level such as `Priority::HIGH` would do here too.
                .priority((position + 1) as f32 / controls.len() as f32)
        });
        probes.collect()
    }
}

explore_sdk::plugin!(lenses: [BottomUp]);
