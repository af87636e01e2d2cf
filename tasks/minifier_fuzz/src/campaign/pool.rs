//! Work on many threads, with results taken in order so that they never depend on `--jobs`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;

use super::worker::STACK_BYTES;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C and SIGTERM end the work under way in good order. A second one exits at once.
pub fn stop_on_interrupt() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
        eprintln!("\nFinishing the cases under way. Interrupt again to quit now.");
    })?)
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Does tasks 0, 1, 2, … until `work` returns `None`. Each job gets its own state from `start`,
/// and `take` runs on the calling thread.
pub fn in_order<State, Done: Send>(
    jobs: usize,
    start: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, u64) -> Result<Option<Done>> + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?;
    let (next, broken) = (AtomicU64::new(0), AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    let job = |sender: &mpsc::Sender<Result<(u64, Done)>>| {
        let mut state = start()?;
        while !broken.load(Relaxed) && !interrupted() {
            let task = next.fetch_add(1, Relaxed);
            let Some(done) = work(&mut state, task)? else { break };
            let _ = sender.send(Ok((task, done)));
        }
        Ok(())
    };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| {
            if let Err(error) = job(&sender) {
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

/// [`in_order`] with one task for each of `numbers`.
pub fn for_each_number<State, Done: Send>(
    jobs: usize,
    numbers: std::ops::Range<u64>,
    start: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, u64) -> Result<Done> + Sync,
    take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let count = numbers.end - numbers.start;
    let task = |state: &mut State, task| {
        (task < count).then(|| work(state, numbers.start + task)).transpose()
    };
    in_order(jobs.min(count.max(1) as usize), start, task, take)
}
