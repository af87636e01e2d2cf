//! Running the user's command on one version of the file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::complaint::complaint;
use super::scratch::Scratch;
use crate::verdict::bad_input;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum TestResult {
    Passes,
    Fails,
    Hangs,
}

pub struct UserTest {
    command: String,
    scratch: Scratch,
    file: PathBuf,
    output: String,
    pub timeout: Duration,
}

impl UserTest {
    pub fn new(command: &str, mut scratch: Scratch, file: &Path, timeout: Duration) -> Self {
        let file = scratch.copy_of(file);
        scratch.environment.push(("MINIFIER_FUZZ_FILE".into(), file.clone().into()));
        Self { command: command.to_owned(), scratch, file, output: String::new(), timeout }
    }

    pub fn run(&mut self, contents: &[u8]) -> Result<TestResult> {
        self.scratch.restore(&self.scratch.original())?;
        self.scratch.write(&self.file, contents)?;
        let ended = self.scratch.run(&self.command, self.timeout)?;
        self.output = ended.output;
        if fs::read(&self.file).is_ok_and(|now| now != contents) {
            return Err(bad_input!(
                "the test rewrites the file: give a command that does not build it"
            ));
        }
        Ok(match ended.succeeded {
            Some(true) => TestResult::Passes,
            Some(false) => TestResult::Fails,
            None => TestResult::Hangs,
        })
    }

    /// The line of the last run's output that is likeliest to say why it failed.
    pub fn complaint(&self) -> String {
        complaint(&self.output)
    }
}
