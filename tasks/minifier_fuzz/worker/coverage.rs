//! Which blocks of oxc's code a request runs, from the hooks of LLVM's SanitizerCoverage.

use std::collections::HashMap;
use std::ffi::c_void;
use std::path::Path;

use crate::minifier::{Covered, Place};

/// A witness takes about a hundredth of this. What a huge one runs later is not seen.
const CAPACITY: usize = 1 << 22;

// The hooks call nothing, since any generic function may be the copy that has hooks in it.
/// LLVM gives each block a guard, and at the same index of another table an address and flags.
static mut GUARDS: usize = 0;
static mut ADDRESSES: *const [usize; 2] = std::ptr::null();
static mut RUN: [u32; CAPACITY] = [0; CAPACITY];
static mut LENGTH: usize = CAPACITY;

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_trace_pc_guard_init(start: usize, _end: usize) {
    // SAFETY: here and below, the worker has only one thread.
    unsafe { GUARDS = start };
}

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_pcs_init(start: *const [usize; 2], _end: usize) {
    unsafe { ADDRESSES = start };
}

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_trace_pc_guard(guard: usize) {
    unsafe {
        if LENGTH < CAPACITY {
            RUN[LENGTH] = ((guard - GUARDS) / 4) as u32;
            LENGTH += 1;
        }
    }
}

fn blocks_run_by(work: impl FnOnce()) -> Vec<u32> {
    unsafe {
        LENGTH = 0;
        work();
        let length = LENGTH;
        LENGTH = CAPACITY;
        RUN[..length].to_vec()
    }
}

#[derive(Default)]
pub struct Recorder {
    /// For each block seen so far, whether it is in oxc's own source.
    is_own: HashMap<u32, bool>,
}

impl Recorder {
    pub fn record(&mut self, work: impl FnOnce()) -> Covered {
        let mut covered = Covered::default();
        for block in blocks_run_by(work) {
            let is_own = *self.is_own.entry(block).or_insert_with(|| {
                let place = locate(block);
                place.map(|place| covered.places.push((block, place))).is_some()
            });
            if is_own {
                covered.blocks.push(block);
            }
        }
        covered
    }
}

/// The innermost line of the block that is in one of the crates that the arguments name.
fn locate(block: u32) -> Option<Place> {
    // SAFETY: the two tables have the same length.
    let [address, _flags] = unsafe { *ADDRESSES.add(block as usize) };
    let mut found = None;
    // `resolve` takes a return address, and looks at the byte before it.
    backtrace::resolve((address + 1) as *mut c_void, |symbol| {
        found = found.take().or_else(|| {
            Some(Place {
                file: shown_path(symbol.filename()?)?,
                line: symbol.lineno()?,
                function: function_name(&format!("{:#}", symbol.name()?)),
            })
        });
    });
    found
}

/// The arguments come in pairs: a crate's folder, and what to call it.
fn shown_path(file: &Path) -> Option<String> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    arguments.chunks_exact(2).find_map(|pair| {
        let inside = file.strip_prefix(&pair[0]).ok()?;
        // Generated code only walks the tree.
        (!inside.starts_with("src/generated"))
            .then(|| Path::new(&pair[1]).join(inside).display().to_string())
    })
}

/// `fold` for `a::<impl b::C<T>>::fold::{{closure}}`, or for `<a::B>::fold::<T>::{closure#0}`.
fn function_name(symbol: &str) -> String {
    let (mut depth, mut plain) = (0_u32, String::new());
    for character in symbol.replace("->", "").chars() {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    let mut parts = plain.rsplit("::");
    parts.find(|part| !part.is_empty() && !part.starts_with('{')).unwrap_or(symbol).to_owned()
}
