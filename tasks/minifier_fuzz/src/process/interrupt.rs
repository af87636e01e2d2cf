//! Ctrl-C and SIGTERM.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::progress::announce;

/// How long a minifier or an engine may go on after an interrupt. A reduction gets a little less.
const GRACE: Duration = Duration::from_secs(3);

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

/// The error of work that was given up, which says nothing of its case.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Makes either signal end the work under way in good order. A second one exits at once.
pub fn stop_on_interrupt() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.set(Instant::now()).is_err() {
            std::process::exit(130);
        }
        announce("\nFinishing the cases under way. Interrupt again to quit now.");
    })?)
}

pub fn interrupted() -> bool {
    INTERRUPTED.get().is_some()
}

/// For whoever waits for another process.
pub(super) fn may_go_on_waiting() -> Result<(), Interrupted> {
    if INTERRUPTED.get().is_some_and(|at| at.elapsed() > GRACE) { Err(Interrupted) } else { Ok(()) }
}
