//! From a user's failing test to the lines of their source whose minification makes it fail.

mod build;
mod chunks;
mod complaint;
mod culprits;
mod damage;
mod excerpt;
mod hide;
mod names;
mod parts;
mod project;
mod restore;
mod scratch;
mod search;
mod sources;
#[cfg(test)]
mod tests;
mod trials;
mod user_test;
mod witness;
mod workaround;

pub use build::{Toolchain, toolchain_here};
pub use culprits::{Bug, Culprit};
pub use project::in_project;
pub use scratch::{KEEPER_ROLE, keep};
pub use sources::Location;
pub use witness::{Standalone, standalone};
pub use workaround::Workaround;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use self::chunks::Chunks;
use self::scratch::Scratch;
use self::trials::Trials;
use self::user_test::{TestResult, UserTest};
use crate::verdict::bad_input;

pub struct Task<'a> {
    pub test: &'a str,
    pub test_timeout: Duration,
    pub minifier_timeout: Duration,
}

pub struct Located {
    pub toolchain: Toolchain,
    /// Whether the test passes once everything is minified, so that there is nothing to locate.
    pub passes: bool,
    pub hangs: bool,
    pub bugs: Vec<Bug>,
    /// Whether the test passes once the culprits are left unminified.
    pub is_complete: bool,
    /// The bundler's own passes that must be off for the test to pass even without the minifier.
    pub bundler_passes: Vec<String>,
    pub workaround: Option<Workaround>,
    /// The newest release of the minifier, if the test passes with that.
    pub fixing_release: Option<String>,
    pub test_runs: usize,
}

impl Located {
    fn new(toolchain: Toolchain, minified: TestResult) -> Self {
        Self {
            toolchain,
            passes: minified == TestResult::Passes,
            hangs: minified == TestResult::Hangs,
            bugs: Vec::new(),
            is_complete: minified == TestResult::Passes,
            bundler_passes: Vec::new(),
            workaround: None,
            fixing_release: None,
            test_runs: 0,
        }
    }
}

/// Searches an unminified file, or a folder of them.
pub fn in_files(path: &Path, toolchain: Toolchain, task: &Task) -> Result<Located> {
    let chunks = Chunks::at(path)?;
    let subject = path.canonicalize()?;
    let mut scratch = Scratch::new(&subject)?;
    scratch.environment.push(("MINIFIER_FUZZ_FILE".into(), scratch.copy_of(&subject).into()));
    let state = scratch.original();
    let mut test = UserTest::new(task, scratch);
    if let Err(complaint) = test.try_unminified(&state, &chunks.unchanged())? {
        return Err(bad_input!("the test already fails with nothing minified: {complaint}"));
    }
    let mut trials = Trials::new(&chunks, &state, &mut test, &toolchain, task)?;
    let minified = trials.try_all_minified()?;
    let mut located = Located::new(toolchain, minified);
    if located.passes {
        test.require_use_of(&state, &chunks.files())?;
    } else {
        (located.bugs, located.is_complete) = culprits::find(&mut trials)?;
        located.workaround = workaround::in_minifier(&mut trials, &located.bugs)?;
    }
    Ok(Located { test_runs: test.runs, ..located })
}
