//! The Rust side of the WIT.

wasmtime::component::bindgen!({
    path: "bundled/wit",
    world: "plugin",
    imports: { default: trappable },
    with: {
        "explore:plugin/page.observation": super::imports::PageHandle,
        "explore:plugin/history.step": super::imports::StepHandle,
    },
});

pub use explore::plugin::{forms, history, host, page, reading, records, run, types};
pub use exports::explore::plugin::{lens, oracle, settings};
