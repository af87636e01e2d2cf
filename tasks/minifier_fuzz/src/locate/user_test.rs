//! Running the user's test on one version of the code.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::Task;
use super::complaint::complaint;
use super::scratch::{Scratch, Snapshot};
use crate::progress::announce;
use crate::verdict::bad_input;

/// A test that takes this many times as long as it does unminified has hung.
const HANG_FACTOR: u32 = 10;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(10);

/// What to put in the copies of these real files.
pub type Files<'a> = Vec<(&'a Path, Vec<u8>)>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum TestResult {
    Passes,
    Fails,
    Hangs,
}

pub struct UserTest {
    pub scratch: Scratch,
    /// Where the files go a second time, to be put over what a test builds.
    pub replacements: Option<PathBuf>,
    pub runs: usize,
    command: String,
    timeout: Duration,
    last_output: String,
}

impl UserTest {
    pub fn new(task: &Task, scratch: Scratch) -> Self {
        let (command, timeout) = (task.test.to_owned(), task.test_timeout);
        Self { scratch, replacements: None, runs: 0, command, timeout, last_output: String::new() }
    }

    /// Runs it on `state` with `files` written.
    pub fn run(&mut self, state: &Snapshot, files: &Files, what: &str) -> Result<TestResult> {
        self.scratch.restore(state)?;
        for (file, contents) in files {
            self.scratch.write(&self.scratch.copy_of(file), contents)?;
            if let Some(folder) = &self.replacements {
                let aside = folder.join(file.strip_prefix("/")?);
                fs::create_dir_all(aside.parent().unwrap_or(folder))?;
                fs::write(aside, contents)?;
            }
        }
        let ended = self.scratch.run(&self.command, self.timeout)?;
        for (file, contents) in files {
            if fs::read(self.scratch.copy_of(file)).is_ok_and(|now| now != *contents) {
                return Err(bad_input!(
                    "the test rewrites the file {}: give a command that does not build it",
                    file.display()
                ));
            }
        }
        let result = match ended.succeeded {
            Some(true) => TestResult::Passes,
            Some(false) => TestResult::Fails,
            None => TestResult::Hangs,
        };
        (self.runs, self.last_output) = (self.runs + 1, ended.output);
        announce(&format!("test run {}: {result} with {what}", self.runs));
        Ok(result)
    }

    /// Runs it twice, since a search that trusts one wrong answer blames the wrong function.
    pub fn run_twice(&mut self, state: &Snapshot, files: &Files, what: &str) -> Result<TestResult> {
        let result = self.run(state, files, what)?;
        if self.run(state, files, &format!("{what}, again"))? != result {
            return Err(flaky(what));
        }
        Ok(result)
    }

    /// Learns how long a run may take, or else gives the line that says why the test fails.
    pub fn try_unminified(
        &mut self,
        state: &Snapshot,
        files: &Files,
    ) -> Result<Result<(), String>> {
        let (started, what) = (Instant::now(), "nothing minified");
        let result = self.run(state, files, what)?;
        match result {
            TestResult::Passes => {
                let enough = (started.elapsed() * HANG_FACTOR).max(SHORTEST_TIMEOUT);
                self.timeout = self.timeout.min(enough);
            }
            TestResult::Fails => {}
            TestResult::Hangs => bail!(
                "the test hangs with {what}: it did not end in {} (see --test-timeout)",
                humantime::format_duration(self.timeout)
            ),
        }
        if self.run(state, files, &format!("{what}, again"))? != result {
            return Err(flaky(what));
        }
        Ok(if result == TestResult::Passes { Ok(()) } else { Err(self.complaint()) })
    }

    /// A pass means nothing if the test passes whatever these files hold.
    pub fn require_use_of(&mut self, state: &Snapshot, files: &[PathBuf]) -> Result<()> {
        let throwing = || b"throw new Error('broken on purpose');\n".to_vec();
        let files = files.iter().map(|file| (&**file, throwing())).collect();
        if self.run(state, &files, "the code broken on purpose")? == TestResult::Passes {
            return Err(bad_input!(
                "the test passes even when the code to be minified only throws, so it does not run \
                 the scratch copy of it: give a test of the built files, by paths from the working \
                 folder"
            ));
        }
        Ok(())
    }

    /// The line of the last run's output that is likeliest to say why it failed.
    pub fn complaint(&self) -> String {
        complaint(&self.last_output)
    }
}

pub fn flaky(what: &str) -> anyhow::Error {
    anyhow!("the test is flaky: its answers disagree for {what}")
}
