//! Work on many threads, with results taken in order so that they never depend on `--jobs`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;

use crate::process::{Interrupted, STACK_BYTES, interrupted};

/// Does tasks 0, 1, 2 and so on, up to `tasks` or until `work` returns `None`.
/// Each job gets its own state from `start`,
/// and `take` runs on the calling thread.
pub fn in_order<State, Done: Send>(
    jobs: usize,
    tasks: u64,
    start: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, u64) -> Result<Option<Done>> + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let jobs = jobs.min(tasks.clamp(1, u32::MAX.into()) as usize);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?;
    let (next, broken) = (AtomicU64::new(0), AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    let job = |sender: &mpsc::Sender<Result<(u64, Done)>>| {
        let mut state = start()?;
        while !broken.load(Relaxed) && !interrupted() {
            let task = next.fetch_add(1, Relaxed);
            let done = if task < tasks { work(&mut state, task)? } else { None };
            let Some(done) = done else { break };
            let _ = sender.send(Ok((task, done)));
        }
        anyhow::Ok(())
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| {
            if let Err(error) = job(&sender)
                && !error.is::<Interrupted>()
            {
                let _ = sender.send(Err(error));
            }
        });
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        let outcome = results.iter().try_for_each(|result| {
            let (task, done) = result?;
            waiting.insert(task, done);
            while let Some(done) = waiting.remove(&due) {
                take(done)?;
                due += 1;
            }
            Ok(())
        });
        broken.store(true, Relaxed);
        outcome
    })
}
