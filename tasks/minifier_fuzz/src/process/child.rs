//! A child that has a memory budget and dies with its parent.

use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Enough for a minifier to hold the largest input that is accepted.
const MEMORY_BUDGET: libc::rlim_t = 4 << 30;
/// Releases such as 1.2.23 and 1.3.0 map this much at the start, and never touch most of it.
const RESERVED_BY_BUN: libc::rlim_t = 6 << 30;
const KEPT_ERROR_BYTES: u64 = 4096;

pub struct Guarded {
    pub child: Child,
    errors: Receiver<Vec<u8>>,
    status: Option<ExitStatus>,
}

impl Guarded {
    /// Starts `command`. On Linux it is killed when the calling thread ends.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let is_bun = Path::new(command.get_program()).ends_with("bun");
        let budget = MEMORY_BUDGET + if is_bun { RESERVED_BY_BUN } else { 0 };
        // In a group of its own, Ctrl-C does not reach it and its children can be killed with it.
        command.process_group(0).stderr(Stdio::piped());
        // SAFETY: the closure only makes system calls that are safe between fork and exec.
        unsafe {
            command.pre_exec(move || {
                let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
                libc::setrlimit(libc::RLIMIT_DATA, &limit(budget));
                libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        let mut child = command.spawn()?;
        let mut stderr = child.stderr.take().expect("stderr is piped");
        let (sender, errors) = mpsc::channel();
        std::thread::spawn(move || {
            // A failed read only shortens a crash message.
            let mut start = Vec::new();
            let _ = stderr.by_ref().take(KEPT_ERROR_BYTES).read_to_end(&mut start);
            let _ = sender.send(start);
            let _ = io::copy(&mut stderr, &mut io::sink());
        });
        Ok(Self { child, errors, status: None })
    }

    /// Waits for the child to end by itself, and says whether it did.
    pub fn ends_within(&mut self, timeout: Duration) -> io::Result<bool> {
        let mut waited = Duration::ZERO;
        while self.child.try_wait()?.is_none() {
            if waited >= timeout {
                return Ok(false);
            }
            let pause = (waited / 4).max(Duration::from_micros(100));
            std::thread::sleep(pause);
            waited += pause;
        }
        Ok(true)
    }

    /// Gives the child `grace` to end by itself, then kills its whole group.
    pub fn finish(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        self.ends_within(grace)?;
        // SAFETY: a plain system call, aimed at the group made in `spawn`.
        unsafe { libc::kill(-(self.child.id() as libc::pid_t), libc::SIGKILL) };
        Ok(*self.status.insert(self.child.wait()?))
    }

    /// The start of what a finished child wrote to standard error.
    pub fn errors(&self) -> String {
        let bytes = self.errors.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        let _ = self.finish(Duration::ZERO);
    }
}

/// How a child ended, then what it said.
pub fn describe_exit(status: ExitStatus, errors: &str) -> String {
    let ending = match status.signal() {
        Some(signal) => format!("killed by signal {signal}"),
        None => format!("exit status {}", status.code().unwrap_or_default()),
    };
    format!("{ending}\n{errors}").trim_end().to_owned()
}

/// How often a death that [`describe_exit`] gave as `cause` must repeat before the input is
/// blamed. Anything may kill a process, and SIGKILL and SIGTERM mostly come from outside.
pub fn deaths_to_believe(cause: &str) -> usize {
    match cause.lines().next() {
        Some("killed by signal 9" | "killed by signal 15") => 8,
        _ => 2,
    }
}
