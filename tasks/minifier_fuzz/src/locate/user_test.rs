//! Running the user's command on one version of the file.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::scratch::Scratch;
use crate::process::interrupted;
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
    pub timeout: Duration,
}

impl UserTest {
    pub fn new(command: &str, scratch: Scratch, timeout: Duration) -> Self {
        let [real, copy] = [&scratch.project, &scratch.copy].map(|it| it.to_string_lossy());
        Self { command: redirect(command, &real, &copy), scratch, timeout }
    }

    pub fn run(&mut self, contents: &[u8]) -> Result<TestResult> {
        self.scratch.prepare(contents)?;
        let log = File::create(self.scratch.beside("output"))?;
        let mut command = Command::new("sh");
        command.args(["-c", &self.command]).current_dir(&self.scratch.working_folder);
        command.env("PWD", &self.scratch.working_folder);
        command.env("MINIFIER_FUZZ_FILE", &self.scratch.file);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).process_group(0);
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        #[cfg(target_os = "linux")]
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        let (mut child, started) = (command.spawn().context("cannot start sh")?, Instant::now());
        let status = loop {
            let status = child.try_wait()?;
            if status.is_some() || started.elapsed() > self.timeout || interrupted() {
                break status;
            }
            std::thread::sleep((started.elapsed() / 8).min(Duration::from_millis(50)));
        };
        // SAFETY: a plain system call, aimed at the group made above. Servers that the test left
        // running would hold on to their ports, and to this version of the file.
        unsafe { libc::kill(-(child.id() as libc::pid_t), libc::SIGKILL) };
        child.wait()?;
        if interrupted() {
            bail!("interrupted");
        }
        if fs::read(&self.scratch.file).is_ok_and(|now| now != contents) {
            return Err(bad_input!(
                "the test rewrites the file: give a command that does not build it"
            ));
        }
        Ok(match status {
            Some(status) if status.success() => TestResult::Passes,
            Some(_) => TestResult::Fails,
            None => TestResult::Hangs,
        })
    }

    /// The line of the last run's output that is likeliest to say why it failed.
    pub fn complaint(&self) -> String {
        let output = fs::read(self.scratch.beside("output")).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
        let line = lines.clone().find(|line| line.contains("Error:")).or(lines.next_back());
        line.unwrap_or("it prints nothing").chars().take(200).collect()
    }
}

/// `command` with the folder `real` changed to `copy` wherever a path starts with it.
fn redirect(command: &str, real: &str, copy: &str) -> String {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (mut redirected, mut copied) = (String::new(), 0);
    for (start, _) in command.match_indices(real) {
        let end = start + real.len();
        if !command[..start].ends_with(is_in_name) && !command[end..].starts_with(is_in_name) {
            redirected += &command[copied..start];
            redirected += copy;
            copied = end;
        }
    }
    redirected + &command[copied..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_paths_in_the_project_are_redirected() {
        let redirected = super::redirect("cd /app && node '/app/t.js' /apple x/app", "/app", "/c");
        assert_eq!(redirected, "cd /c && node '/c/t.js' /apple x/app");
    }
}
