//! Where time and memory go.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Generate,
    Minify,
    /// Parsing and binding for the oracles that need no engine.
    Parse,
    MakeContexts,
    Execute,
    /// Describing what a program logged and left behind.
    Trace,
    /// Judging a case again with everything in a process of its own, and V8.
    Confirm,
    Reduce,
}

/// Seconds that jobs spent in each phase. A job does one thing at a time, so with a core for
/// each job these are CPU seconds.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Costs(BTreeMap<Phase, f64>);

thread_local! {
    static SPENT: RefCell<Costs> = RefCell::default();
    static CURRENT: Cell<Option<(Phase, Instant)>> = const { Cell::new(None) };
}

/// Charges `work` to `phase`, unless an enclosing call is already charging it to another.
pub fn measure<T>(phase: Phase, work: impl FnOnce() -> T) -> T {
    if CURRENT.get().is_some() {
        return work();
    }
    CURRENT.set(Some((phase, Instant::now())));
    let result = work();
    switch_phase(phase);
    CURRENT.set(None);
    result
}

/// Charges the rest of the enclosing [`measure`] to `next`.
pub fn switch_phase(next: Phase) {
    let Some((phase, since)) = CURRENT.get() else { return };
    let now = Instant::now();
    SPENT
        .with_borrow_mut(|spent| *spent.0.entry(phase).or_default() += (now - since).as_secs_f64());
    CURRENT.set(Some((next, now)));
}

impl Costs {
    /// What this thread has spent since it last asked.
    pub fn take() -> Self {
        SPENT.take()
    }

    pub fn add(&mut self, other: &Self) {
        for (phase, seconds) in &other.0 {
            *self.0.entry(*phase).or_default() += seconds;
        }
    }
}

/// What this process and its finished children have used, as the kernel counts it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_parent_bytes: u64,
    /// The peak of the largest single worker.
    pub peak_worker_bytes: u64,
}

impl Usage {
    pub fn now() -> Self {
        let [own, children] = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
            // SAFETY: `rusage` is plain data, which the call fills in.
            let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
            unsafe { libc::getrusage(who, &mut usage) };
            usage
        });
        let times = [own.ru_utime, own.ru_stime, children.ru_utime, children.ru_stime];
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Self {
            cpu_seconds: times.iter().map(|t| t.tv_sec as f64 + t.tv_usec as f64 / 1e6).sum(),
            peak_parent_bytes: own.ru_maxrss as u64 * unit,
            peak_worker_bytes: children.ru_maxrss as u64 * unit,
        }
    }

    pub fn combined(self, other: Self) -> Self {
        Self {
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            peak_parent_bytes: self.peak_parent_bytes.max(other.peak_parent_bytes),
            peak_worker_bytes: self.peak_worker_bytes.max(other.peak_worker_bytes),
        }
    }
}
