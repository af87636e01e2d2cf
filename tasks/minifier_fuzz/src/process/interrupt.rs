//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::progress::announce;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes either signal end the work under way in good order. A second one exits at once.
pub fn stop_on_interrupt() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
        announce("\nFinishing the cases under way. Interrupt again to quit now.");
    })?)
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}
