//! The switches in the copy of oxc. A branch is twice a condition's number, plus 1 if it held.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

/// A forced condition can make a loop endless, so a program may pass this many switches, and more
/// for each byte.
const TURNS: usize = 200_000;
const TURNS_PER_BYTE: usize = 2000;
const TAKEN: u8 = 1;
const FORCED: u8 = 2;

static MARKS: [AtomicU8; 1 << 21] = [const { AtomicU8::new(0) }; 1 << 21];
static TURNS_LEFT: AtomicUsize = AtomicUsize::new(usize::MAX);
static IN_ORDER: Mutex<Vec<u32>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
fn is_forced(condition: u32, value: bool) -> bool {
    assert!(TURNS_LEFT.fetch_sub(1, Relaxed) > 0, "a forced condition loops");
    MARKS[(2 * condition + u32::from(value)) as usize].load(Relaxed) == FORCED
}

#[unsafe(no_mangle)]
fn forceable(condition: u32, value: bool) -> bool {
    if is_forced(condition, !value) {
        return !value;
    }
    let branch = 2 * condition + u32::from(value);
    if MARKS[branch as usize].load(Relaxed) == 0 {
        MARKS[branch as usize].store(TAKEN, Relaxed);
        IN_ORDER.lock().expect("nothing panics here").push(branch);
    }
    value
}

/// The answer with these branches forced. With none, also the branches that were taken.
pub fn with_switches<T>(forced: &[u32], bytes: usize, answer: impl FnOnce() -> T) -> (T, Vec<u32>) {
    let turns = if forced.is_empty() { usize::MAX } else { TURNS + TURNS_PER_BYTE * bytes };
    TURNS_LEFT.store(turns, Relaxed);
    forced.iter().for_each(|branch| MARKS[*branch as usize].store(FORCED, Relaxed));
    let answered = answer();
    let taken = std::mem::take(&mut *IN_ORDER.lock().expect("nothing panics here"));
    forced.iter().chain(&taken).for_each(|branch| MARKS[*branch as usize].store(0, Relaxed));
    (answered, if forced.is_empty() { taken } else { Vec::new() })
}
