//! A limit on the CPU time of a child and its own children, so that a busy machine cannot make a
//! hang. It needs Linux's `/proc`; elsewhere it counts the time that has passed.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::child::Guarded;
use super::interrupt::{Interrupted, may_go_on_waiting};

/// A process that waits for ever uses no CPU, so waiting counts too, at this fraction of its length.
const WAITING_DIVISOR: u32 = 5;
/// At least this many looks go by before a limit is spent.
const LOOKS: u32 = 16;
/// `/proc` counts in hundredths of a second on every architecture in use.
const CLOCK_TICK: Duration = Duration::from_millis(10);

pub struct TimeLimit {
    group: u32,
    left: Duration,
    looked_at: Instant,
    /// Most requests are answered before the first look, which therefore only starts the count.
    cpu: Option<Duration>,
}

/// The fields of a `stat` file that follow the program's name.
fn stat(folder: &Path) -> Option<Vec<String>> {
    let text = fs::read_to_string(folder.join("stat")).ok()?;
    Some(text.rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect())
}

/// The CPU time of a process group so far, and whether any of its threads wants more.
fn usage(group: u32) -> Option<(Duration, bool)> {
    let (mut ticks, mut runnable, group) = (0, false, group.to_string());
    for process in fs::read_dir("/proc").ok()?.flatten().map(|entry| entry.path()) {
        let Some(fields) = stat(&process).filter(|it| it.get(2) == Some(&group)) else { continue };
        ticks +=
            fields.iter().skip(11).take(4).filter_map(|it| it.parse::<u32>().ok()).sum::<u32>();
        let mut threads = fs::read_dir(process.join("task")).into_iter().flatten().flatten();
        runnable |= threads.any(|thread| stat(&thread.path()).is_some_and(|it| it[0] == "R"));
    }
    Some((CLOCK_TICK * ticks, runnable))
}

impl TimeLimit {
    /// How long to wait between two calls of [`Self::is_spent`].
    pub const TICK: Duration = Duration::from_millis(100);

    pub fn new(process: &Guarded, limit: Duration) -> Self {
        Self { group: process.child.id(), left: limit, looked_at: Instant::now(), cpu: None }
    }

    pub fn is_spent(&mut self) -> Result<bool, Interrupted> {
        may_go_on_waiting()?;
        // A look reads about every process on the machine.
        if self.looked_at.elapsed() < self.left / LOOKS {
            return Ok(false);
        }
        let passed = std::mem::replace(&mut self.looked_at, Instant::now()).elapsed();
        Ok(self.charge(passed, usage(self.group)))
    }

    fn charge(&mut self, passed: Duration, usage: Option<(Duration, bool)>) -> bool {
        let cost = usage.map_or(passed, |(cpu, runnable)| {
            let waited = if runnable { Duration::ZERO } else { passed / WAITING_DIVISOR };
            cpu.saturating_sub(self.cpu.replace(cpu).unwrap_or(cpu)) + waited
        });
        self.left = self.left.saturating_sub(cost);
        self.left.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many seconds pass before a limit of one is spent, at this many milliseconds of CPU in each.
    fn seconds_until_spent(share: u32, runnable: bool) -> Option<u32> {
        let second = Duration::from_secs(1);
        let mut limit = TimeLimit { group: 0, left: second, looked_at: Instant::now(), cpu: None };
        (0..1000).find(|at| limit.charge(second, Some((second / 1000 * share * *at, runnable))))
    }

    #[test]
    fn waiting_for_a_core_is_free_and_sleeping_is_not() {
        assert_eq!(seconds_until_spent(1000, true), Some(1));
        assert_eq!(seconds_until_spent(10, true), Some(100));
        assert_eq!(seconds_until_spent(0, true), None);
        assert_eq!(seconds_until_spent(0, false), Some(4));
    }
}
