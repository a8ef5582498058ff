//! The threads and memories that guests run in. They are kept, since making them costs more than most calls.

use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use wasmtime::{Enabled, PoolingAllocationConfig};

const MOST_THREADS: u32 = 4;
const STACK: usize = 8 << 20;
/// A component with an interpreter in it has dozens of modules, and more for each native library.
const MOST_MODULES: u32 = 500;
const MOST_MEMORIES: u32 = 4;
const MOST_TABLES: u32 = 16;
const LARGEST_TABLE: usize = 1 << 20;
const LARGEST_INSTANCE: usize = 64 << 20;
/// This much of a memory is wiped in place, which is cheaper than having the system map it again.
const KEPT_RESIDENT: usize = 2 << 20;

/// They give a guest a known stack, and keep blocking WASI calls out of the async runtime.
static THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS as usize);
    ThreadPoolBuilder::new().num_threads(count).stack_size(STACK).build().expect("the system has threads to spare")
});

/// `None` if it panics.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    THREADS.install(|| catch_unwind(AssertUnwindSafe(work)).ok())
}

pub fn side_by_side<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    THREADS.install(|| items.par_iter().with_max_len(1).map(&work).collect())
}

/// Room for one guest on each thread.
pub fn memories() -> PoolingAllocationConfig {
    let mut config = PoolingAllocationConfig::new();
    config
        .total_core_instances(MOST_THREADS * MOST_MODULES)
        .total_memories(MOST_THREADS * MOST_MEMORIES)
        .total_tables(MOST_THREADS * MOST_TABLES)
        .max_memories_per_module(MOST_MEMORIES)
        .max_tables_per_module(MOST_TABLES)
        .table_elements(LARGEST_TABLE)
        .max_core_instance_size(LARGEST_INSTANCE)
        .max_component_instance_size(LARGEST_INSTANCE)
        .linear_memory_keep_resident(KEPT_RESIDENT)
        .table_keep_resident(KEPT_RESIDENT)
        .pagemap_scan(Enabled::Auto);
    config
}
