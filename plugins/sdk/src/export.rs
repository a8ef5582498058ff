//! Connects `Lens` and `Oracle` implementations to the component's exports.

use crate::bindings::explore::plugin::{history, host, page::Observation};
use crate::bindings::exports::explore::plugin::{lens, oracle, settings};
use crate::{Judgement, Lens, LensInfo, Oracle, OracleInfo, Page, Probe, Script, Step};
use std::marker::PhantomData;

/// Makes the crate a plugin with these lenses and oracles.
///
/// `plugin!(lenses: [Coupons], oracles: [HouseRules]);` Either list may be left out.
#[macro_export]
macro_rules! plugin {
    (lenses: [$($lens:expr),* $(,)?] $(,)?) => { $crate::plugin!(lenses: [$($lens),*], oracles: []); };
    (oracles: [$($oracle:expr),* $(,)?] $(,)?) => { $crate::plugin!(lenses: [], oracles: [$($oracle),*]); };
    (lenses: [$($lens:expr),* $(,)?], oracles: [$($oracle:expr),* $(,)?] $(,)?) => {
        #[doc(hidden)]
        pub struct PluginRegistry;

        impl $crate::Registry for PluginRegistry {
            const VERSION: &'static str = env!("CARGO_PKG_VERSION");
            const LENSES: &'static [&'static dyn $crate::Lens] = &[$(&$lens),*];
            const ORACLES: &'static [&'static dyn $crate::Oracle] = &[$(&$oracle),*];
        }

        #[cfg(target_arch = "wasm32")]
        const _: () = {
            type Exports = $crate::Exports<PluginRegistry>;
            $crate::bindings::export_bindings!(Exports with_types_in $crate::bindings);
        };
    };
}

pub trait Registry {
    const VERSION: &'static str;
    const LENSES: &'static [&'static dyn Lens];
    const ORACLES: &'static [&'static dyn Oracle];
}

pub struct Exports<R>(PhantomData<R>);

impl<R: Registry> Exports<R> {
    fn lens(id: &str) -> &'static dyn Lens {
        report_panics();
        *R::LENSES.iter().find(|lens| lens.describe().id == id).expect("the host asks only for described lenses")
    }

    fn oracle(id: &str) -> &'static dyn Oracle {
        report_panics();
        *R::ORACLES.iter().find(|it| it.describe().id == id).expect("the host asks only for described oracles")
    }
}

/// A guest has no stderr, so a panic would otherwise be a trap with no message.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| host::report_panic(&panic.to_string())));
}

impl<R: Registry> lens::Guest for Exports<R> {
    fn describe() -> Vec<LensInfo> {
        report_panics();
        R::LENSES.iter().map(|lens| LensInfo { version: R::VERSION.into(), ..lens.describe() }).collect()
    }

    fn propose(id: String, page: &Observation) -> Vec<Probe> {
        let (lens, page) = (Self::lens(&id), Page::lent(page));
        page.operation().map_or_else(|| lens.propose(&page), |operation| lens.propose_requests(&page, &operation))
    }

    fn advance(id: String, follow_up: String, so_far: &history::Step) -> lens::Next {
        let lens = Self::lens(&id);
        Script::run(Step::new(so_far), &follow_up, |script| lens.script(script))
    }
}

impl<R: Registry> oracle::Guest for Exports<R> {
    fn describe() -> Vec<OracleInfo> {
        report_panics();
        R::ORACLES.iter().map(|oracle| OracleInfo { version: R::VERSION.into(), ..oracle.describe() }).collect()
    }

    fn judge(id: String, step: &history::Step) -> Judgement {
        let mut judgement = Judgement::empty();
        Self::oracle(&id).judge(&Step::new(step), &mut judgement);
        judgement
    }

    fn conclude(id: String) -> Judgement {
        let mut judgement = Judgement::empty();
        Self::oracle(&id).conclude(&mut judgement);
        judgement
    }
}

impl<R: Registry> settings::Guest for Exports<R> {
    fn check(id: String) -> Result<(), String> {
        let is_lens = R::LENSES.iter().any(|lens| lens.describe().id == id);
        if is_lens { Self::lens(&id).check_settings() } else { Self::oracle(&id).check_settings() }
    }
}
