//! The process that runs the user's commands. It outlives this tool, even after `kill -9`, for just
//! long enough to end them and to remove the scratch folder.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::process::{interrupted, own_worker};

pub const KEEPER_ROLE: &str = "keeper";
const FOLDER_VARIABLE: &str = "MINIFIER_FUZZ_SCRATCH";
const TICK: Duration = Duration::from_millis(10);

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub command: String,
    pub folder: OsString,
    pub environment: Vec<(OsString, OsString)>,
    pub log: OsString,
    pub timeout: Duration,
}

/// Whether the command succeeded, if it ended in time, or why it could not be run.
type Answer = Result<Option<bool>, String>;

pub struct Keeper {
    process: Child,
    channel: BufReader<UnixStream>,
}

impl Keeper {
    pub fn start(scratch_folder: &Path) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(TICK))?;
        let mut command = own_worker(KEEPER_ROLE)?;
        // The user's commands get the user's environment, and not that of a worker.
        command.env_clear().envs(std::env::vars_os()).env(FOLDER_VARIABLE, scratch_folder);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { process: command.process_group(0).spawn()?, channel: BufReader::new(ours) })
    }

    pub fn run(&mut self, order: &Order) -> Result<Option<bool>> {
        writeln!(self.channel.get_mut(), "{}", serde_json::to_string(order)?)?;
        let mut line = Vec::new();
        while let Err(error) = self.channel.read_until(b'\n', &mut line) {
            if interrupted() {
                bail!("interrupted");
            } else if error.kind() != ErrorKind::WouldBlock {
                return Err(error.into());
            }
        }
        let answer: Answer = serde_json::from_slice(&line).context("the command was not run")?;
        answer.map_err(anyhow::Error::msg)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.channel.get_ref().shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// The keeper's own side: runs orders until the channel closes.
pub fn keep() -> Result<()> {
    let folder = std::env::var_os(FOLDER_VARIABLE).context("no folder to keep")?;
    // SAFETY: a plain system call. A server that detaches itself becomes a child of this process.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1)
    };
    let served = serve();
    remove_tree(folder.as_ref())?;
    served
}

fn serve() -> Result<()> {
    let mut channel = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    let (sender, orders) = std::sync::mpsc::channel();
    let lines = BufReader::new(channel.try_clone()?).lines().map_while(Result::ok);
    let reader =
        std::thread::spawn(move || lines.take_while(|it| sender.send(it.clone()).is_ok()).count());
    for line in orders {
        let ended = obey(&serde_json::from_str(&line)?, || reader.is_finished());
        let answer: Answer = ended.map_err(|error| format!("{error:#}"));
        writeln!(channel, "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

fn obey(order: &Order, is_abandoned: impl Fn() -> bool) -> Result<Option<bool>> {
    let log = File::create(&order.log)?;
    let mut command = Command::new("sh");
    command.args(["-c", &order.command]).current_dir(&order.folder).env_remove(FOLDER_VARIABLE);
    command.envs(order.environment.iter().cloned()).env("PWD", &order.folder);
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).process_group(0);
    let (mut child, started) = (command.spawn().context("cannot start sh")?, Instant::now());
    let status = loop {
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() > order.timeout || is_abandoned() {
            break status;
        }
        std::thread::sleep((started.elapsed() / 8).min(TICK));
    };
    // SAFETY: a plain system call, aimed at the group made above. Servers that the command left
    // running would hold on to their ports, and to this version of the code.
    unsafe { libc::kill(-(child.id() as libc::pid_t), libc::SIGKILL) };
    child.wait()?;
    end_adopted();
    Ok(status.map(|it| it.success()))
}

/// Ends the descendants that left the group. Only Linux lists them.
fn end_adopted() {
    let list = format!("/proc/self/task/{}/children", std::process::id());
    let first = || fs::read_to_string(&list).ok()?.split_whitespace().next()?.parse().ok();
    // SAFETY: plain system calls, aimed at a child of this process.
    while let Some(child) = first().filter(|it| unsafe { libc::kill(*it, libc::SIGKILL) } == 0) {
        unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) };
    }
}

/// A command may have left folders that are not writable.
pub fn remove_tree(folder: &Path) -> std::io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => remove_tree(&entry.path())?,
            false => fs::remove_file(entry.path())?,
        }
    }
    fs::remove_dir(folder)
}
