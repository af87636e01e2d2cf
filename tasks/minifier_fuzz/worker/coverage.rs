//! Which blocks of oxc's code a request runs, from the hooks of LLVM's SanitizerCoverage.

use std::collections::HashMap;
use std::ffi::c_void;
use std::path::Path;

use crate::minifier::{Block, Covered, Place, Request};

/// About ten times the blocks that oxc has.
const CAPACITY: usize = 1 << 20;

// SAFETY of all uses: the worker has only one thread.
/// LLVM gives each block a guard, and at the same index of another table an address and flags.
static mut GUARDS: usize = 0;
static mut ADDRESSES: *const [usize; 2] = std::ptr::null();
/// The number of the request. A block's guard holds that of the last one to run it.
static mut REQUEST: u32 = 0;
static mut RUN: [u32; CAPACITY] = [0; CAPACITY];
static mut LENGTH: usize = CAPACITY;

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_trace_pc_guard_init(start: usize, _end: usize) {
    unsafe { GUARDS = start };
}

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_pcs_init(start: *const [usize; 2], _end: usize) {
    unsafe { ADDRESSES = start };
}

/// Calls nothing, since any generic function may be linked as the copy that calls this.
#[unsafe(no_mangle)]
unsafe extern "C" fn __sanitizer_cov_trace_pc_guard(guard: *mut u32) {
    unsafe {
        if *guard != REQUEST && LENGTH < CAPACITY {
            *guard = REQUEST;
            RUN[LENGTH] = ((guard as usize - GUARDS) / 4) as u32;
            LENGTH += 1;
        }
    }
}

fn blocks_run_by(work: impl FnOnce()) -> Vec<u32> {
    unsafe {
        (REQUEST, LENGTH) = (REQUEST + 1, 0);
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
    pub fn record(&mut self, requests: &[Request], mut minify: impl FnMut(&Request)) -> Covered {
        let (mut runs, mut ids, mut new) = (vec![0; CAPACITY], Vec::new(), Vec::new());
        for id in requests.iter().flat_map(|request| blocks_run_by(|| minify(request))) {
            let Some(count) = runs.get_mut(id as usize) else { continue };
            *count += 1;
            if *count == 1 {
                ids.push(id);
            }
        }
        let mut describe = |id| locate(id).map(|block| new.push(block)).is_some();
        ids.retain(|id| *self.is_own.entry(*id).or_insert_with(|| describe(*id)));
        Covered { counts: ids.into_iter().map(|id| (id, runs[id as usize])).collect(), new }
    }
}

/// The innermost line of the block that is in one of the crates that the arguments name.
fn locate(id: u32) -> Option<Block> {
    // SAFETY: the two tables have the same length.
    let [address, _flags] = unsafe { *ADDRESSES.add(id as usize) };
    let mut found = None;
    // `resolve` takes a return address, and looks at the byte before it.
    backtrace::resolve((address + 1) as *mut c_void, |frame| {
        found = found.take().or_else(|| {
            let (file, line) = (shown_path(frame.filename()?)?, frame.lineno()?);
            let symbol = enclosing_function(&format!("{:#}", frame.name()?)).to_owned();
            let function = symbol.rsplit("::").next()?.trim_start_matches("r#").to_owned();
            Some(Block { id, symbol, place: Place { file, line, function } })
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

/// `<a::B<T>>::fold` for `<a::B<T>>::fold::{{closure}}`, or in Rust's newer scheme of symbols
/// for `<a::B<T>>::fold::<U>::{closure#0}`.
fn enclosing_function(symbol: &str) -> &str {
    let (mut depth, mut end, mut previous) = (0_u32, 0, ' ');
    for (at, character) in symbol.char_indices() {
        match character {
            '<' | '{' => depth += 1,
            '>' | '}' if previous != '-' => depth = depth.saturating_sub(1),
            ':' => {}
            _ if depth == 0 => end = at + character.len_utf8(),
            _ => {}
        }
        previous = character;
    }
    &symbol[..end]
}
