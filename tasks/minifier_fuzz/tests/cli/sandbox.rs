//! An empty folder to run the binary in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_minifier_fuzz");
/// Flags for a minifier with one planted bug, and a program that shows it.
pub const PLANTED: &str = "--minifier 'cmd:sed s/-0/0/'";
pub const NEGATIVE_ZERO: &str = "const unused = [1, 2, 3];\nconsole.log(-0);\n";

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Copies a folder that is named from the crate's root.
    pub fn copy(&self, folder: &str, to: &str) {
        let folder = in_crate(folder);
        for entry in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&folder).unwrap().display();
                self.write(&format!("{to}/{name}"), fs::read(entry.path()).unwrap());
            }
        }
    }

    /// The names in `folder` that start with `prefix`, in order.
    pub fn list(&self, folder: &str, prefix: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().into_string().unwrap());
        let mut names: Vec<String> = names.filter(|name| name.starts_with(prefix)).collect();
        names.sort();
        names
    }

    /// The path of the one campaign's state in `folder`, once there is one.
    pub fn state_file(&self, folder: &str) -> Option<String> {
        self.list(folder, "campaign-").pop().map(|name| format!("{folder}/{name}"))
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("MINIFIER_FUZZ_NO_BUILD", "1");
        command
    }

    /// The binary, with `line` split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::spawn(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Runs with `--json`, and expects this exit status.
    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        self.run(&format!("{line} --json")).json(status)
    }
}

/// Killed when dropped, so that a failed test leaves nothing behind.
pub struct Running(Option<Child>);

impl Running {
    pub fn spawn(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap()))
    }

    pub fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    pub fn finish(mut self) -> Outcome {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl From<Output> for Outcome {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn text(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self, status: i32) -> Value {
        serde_json::from_str(&self.text(status)).unwrap()
    }

    /// Expects this status and nothing but a one-line error that holds `cause`.
    #[track_caller]
    pub fn assert_error(self, status: i32, cause: &str) {
        let is_progress = |line: &&str| line.starts_with("Installing ");
        let lines: Vec<&str> = self.stderr.lines().filter(|line| !is_progress(line)).collect();
        let named =
            matches!(lines[..], [line] if line.starts_with("error: ") && line.contains(cause));
        assert!(named, "expected one line with {cause:?}: {self:#?}");
        assert_eq!(self.text(status), "");
    }
}

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// One text field of each object in a list.
pub fn column<'a>(objects: &'a Value, field: &str) -> Vec<&'a str> {
    objects.as_array().unwrap().iter().map(|object| object[field].as_str().unwrap()).collect()
}

/// A summary without the times and memory, which vary from run to run.
pub fn results_of(mut summary: Value) -> Value {
    summary.as_object_mut().unwrap().remove("resources").unwrap();
    summary
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(process: u32, signal: libc::c_int) {
    // SAFETY: a plain system call.
    unsafe { libc::kill(process as libc::pid_t, signal) };
}
