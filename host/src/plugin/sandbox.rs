//! The walls around a guest: no files, network, environment or clock, and limits on time, memory and output.

use super::bindings::Plugin;
use super::imports::Scope;
use super::pool;
use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use std::sync::OnceLock;
use std::time::Duration;
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime::{Config, Engine, ResourceLimiter, Store, Trap, UpdateDeadline};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::random::Deterministic;
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView};

pub const TIME_LIMIT: Duration = Duration::from_secs(5);
pub const MEMORY_LIMIT: usize = 256 << 20;
pub const OUTPUT_LIMIT: usize = 8 << 20;
const LONGEST_FAULT: usize = 400;
const TICK: Duration = Duration::from_millis(50);

pub struct Sandbox {
    pub engine: Engine,
    pub linker: Linker<Guest>,
}

impl Sandbox {
    pub fn shared() -> Result<&'static Self> {
        static SHARED: OnceLock<Sandbox> = OnceLock::new();
        match SHARED.get() {
            Some(sandbox) => Ok(sandbox),
            None => {
                Self::new().map(|sandbox| SHARED.get_or_init(|| sandbox)).context("cannot start the plugin runtime")
            }
        }
    }

    fn new() -> Result<Self> {
        let mut config = Config::new();
        config.epoch_interruption(true);
        // A limit on address space may leave no room for the pool.
        let engine =
            Engine::new(config.clone().allocation_strategy(pool::memories())).or_else(|_| Engine::new(&config))?;
        let weak = engine.weak();
        std::thread::spawn(move || {
            while weak.upgrade().map(|engine| engine.increment_epoch()).is_some() {
                std::thread::sleep(TICK);
            }
        });
        let mut linker = Linker::new(&engine);
        // Guests built for WASI import it even if they never call it, so it is linked with nothing behind it.
        wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
        forbid_sleeping(&mut linker)?;
        Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
        Ok(Self { engine, linker })
    }

    /// Runs `call` against a fresh store, so that nothing survives from one call to the next. An error says what
    /// the guest did wrong.
    pub fn enter<T: Send>(
        &self,
        scope: Scope,
        call: impl FnOnce(&mut Store<Guest>) -> wasmtime::Result<T> + Send,
    ) -> Result<T, String> {
        let run = move || {
            let mut store = Store::new(&self.engine, Guest::new(scope));
            store.limiter(|guest| &mut guest.memory);
            store.set_epoch_deadline(1);
            // Processor time, so that a busy machine does not make a plugin fail.
            let start = ThreadTime::now().as_duration();
            store.epoch_deadline_callback(move |_| {
                let has_time = ThreadTime::now().as_duration() - start < TIME_LIMIT;
                Ok(if has_time { UpdateDeadline::Continue(1) } else { UpdateDeadline::Interrupt })
            });
            store.set_hostcall_fuel(OUTPUT_LIMIT);
            let result = call(&mut store).map_err(|error| store.data().explain(&error));
            store.data().pass_on_what_it_printed(result.is_ok());
            result
        };
        pool::run(run).ok_or("it made the host panic")?
    }
}

/// A sleeping guest runs no code, so the time limit could not interrupt it.
fn forbid_sleeping(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    let mut clock = linker.allow_shadowing(true).instance(WASI_CLOCK)?;
    for function in ["subscribe-duration", "subscribe-instant"] {
        clock.func_new(function, |_, _, _, _| wasmtime::bail!("it tried to sleep, and plugins have no clock"))?;
    }
    Ok(())
}

const WASI_CLOCK: &str = "wasi:clocks/monotonic-clock@0.2.12";

/// The host's side of one call.
pub struct Guest {
    pub scope: Scope,
    pub table: ResourceTable,
    pub panic: Option<String>,
    wasi: WasiCtx,
    stdout: MemoryOutputPipe,
    stderr: MemoryOutputPipe,
    memory: MemoryBudget,
}

impl Guest {
    fn new(scope: Scope) -> Self {
        let [stdout, stderr] = [OUTPUT_LIMIT, 64 << 10].map(MemoryOutputPipe::new);
        let not_random = || Deterministic::new((0..=u8::MAX).collect());
        let wasi = WasiCtx::builder()
            .stdout(stdout.clone())
            .stderr(stderr.clone())
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .wall_clock(StoppedClock)
            .monotonic_clock(StoppedClock)
            .secure_random(not_random())
            .insecure_random(not_random())
            .insecure_random_seed(0)
            .build();
        Self { scope, table: ResourceTable::new(), panic: None, wasi, stdout, stderr, memory: MemoryBudget::default() }
    }

    /// After a trap, standard error has the fault.
    fn pass_on_what_it_printed(&self, has_returned: bool) {
        for pipe in [&self.stdout].into_iter().chain(has_returned.then_some(&self.stderr)) {
            String::from_utf8_lossy(&pipe.contents()).lines().for_each(|line| self.scope.activity.lock().log(line));
        }
    }

    fn explain(&self, error: &wasmtime::Error) -> String {
        let printed = String::from_utf8_lossy(&self.stderr.contents()).into_owned();
        let last_words = self.panic.as_deref().or(Some(exception_in(&printed)).filter(|text| !text.is_empty()));
        let cause = error.root_cause().to_string();
        match (error.downcast_ref::<Trap>(), last_words) {
            (Some(Trap::Interrupt), _) => format!("it ran past the time limit of {} s", TIME_LIMIT.as_secs()),
            (Some(Trap::StackOverflow), _) => "it overflowed its stack".into(),
            _ if cause.contains("fuel") => {
                format!("it returned more than the output limit of {} MiB", OUTPUT_LIMIT >> 20)
            }
            (Some(_), Some(words)) => shortened(&words.split_whitespace().collect::<Vec<_>>().join(" ")),
            (Some(trap), None) => format!("it trapped ({trap})"),
            (None, _) => cause,
        }
    }
}

/// What an interpreter printed, without its own report of the abort that follows an exception.
fn exception_in(printed: &str) -> &str {
    ["thread '<unnamed>'", "Redirecting call to abort"]
        .iter()
        .fold(printed, |text, mark| text.split(mark).next().unwrap_or(text))
        .trim()
}

/// Shortens from the middle, since JavaScript names an exception first and Python last.
fn shortened(text: &str) -> String {
    let chars: Vec<_> = text.chars().collect();
    match chars.len().checked_sub(LONGEST_FAULT) {
        Some(1..) => {
            chars[..LONGEST_FAULT / 2].iter().chain(&['…']).chain(&chars[chars.len() - LONGEST_FAULT / 2..]).collect()
        }
        _ => text.into(),
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

/// Counts all of a guest's memories and tables together.
#[derive(Default)]
struct MemoryBudget {
    used: usize,
}

impl MemoryBudget {
    fn spend(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        wasmtime::ensure!(
            self.used <= MEMORY_LIMIT,
            "it asked for more than the memory limit of {} MiB",
            MEMORY_LIMIT >> 20
        );
        Ok(true)
    }
}

impl ResourceLimiter for MemoryBudget {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.spend(desired - current)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.spend((desired - current).saturating_mul(size_of::<usize>()))
    }
}

struct StoppedClock;

impl HostWallClock for StoppedClock {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl HostMonotonicClock for StoppedClock {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}
