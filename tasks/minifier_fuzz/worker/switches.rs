//! The switches in the copy of oxc. A branch is twice a condition's number, plus 1 if it held.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

/// A forced condition can make a loop endless.
const MAX_FORCINGS: u32 = 50_000;
const TAKEN: u8 = 1;
const FORCED: u8 = 2;

static MARKS: [AtomicU8; 1 << 21] = [const { AtomicU8::new(0) }; 1 << 21];
static FORCINGS: AtomicU32 = AtomicU32::new(0);
static IN_ORDER: Mutex<Vec<u32>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
fn forceable(condition: u32, value: bool) -> bool {
    let branch = 2 * condition + u32::from(value);
    if MARKS[branch as usize ^ 1].load(Relaxed) == FORCED {
        assert!(FORCINGS.fetch_add(1, Relaxed) < MAX_FORCINGS, "a forced condition loops");
        return !value;
    }
    if MARKS[branch as usize].load(Relaxed) == 0 {
        MARKS[branch as usize].store(TAKEN, Relaxed);
        IN_ORDER.lock().expect("nothing panics here").push(branch);
    }
    value
}

/// The answer with these branches forced. With none, also the branches that were taken.
pub fn with_switches<T>(forced: &[u32], answer: impl FnOnce() -> T) -> (T, Vec<u32>) {
    FORCINGS.store(0, Relaxed);
    forced.iter().for_each(|branch| MARKS[*branch as usize].store(FORCED, Relaxed));
    let answered = answer();
    let taken = std::mem::take(&mut *IN_ORDER.lock().expect("nothing panics here"));
    forced.iter().chain(&taken).for_each(|branch| MARKS[*branch as usize].store(0, Relaxed));
    (answered, if forced.is_empty() { taken } else { Vec::new() })
}
