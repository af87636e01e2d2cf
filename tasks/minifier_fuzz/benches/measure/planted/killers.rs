//! Finding the generated programs that show each mutant of oxc.
//!
//! Running every program on every mutant would take hours. So this asks the tool's worker
//! directly which guards each program meets, and then whose output a mutant changes.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::oxc::MutatedOxc;
use super::oxc_tree::Guard;
use crate::tool::Folder;

/// The weights of blame were fitted to mutants drawn in order 0.
const ORDER: u64 = 1;
const SEEDS: usize = 4000;
const MINIFIED_PER_MUTANT: usize = 120;
const JUDGED_PER_MUTANT: usize = 20;
const KILLERS_PER_MUTANT: usize = 5;
pub const OPTIONS: &str = "--options default --mangle";

struct Program {
    name: String,
    source: String,
    unmutated_output: Value,
}

pub struct Survey<'a> {
    oxc: &'a MutatedOxc,
    worker: PathBuf,
    programs: Vec<Program>,
    /// For each guard, the programs on which it decides otherwise than when planted.
    meetings: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Survey<'a> {
    /// Keeps only programs that the unmutated oxc gets right.
    pub fn take(oxc: &'a MutatedOxc) -> Self {
        let (folder, worker) = (Folder::new(), oxc.worker());
        folder.run(&format!("generate --seeds 0..{SEEDS} --out in"));
        let sound = folder.run(&format!("--corpus in --no-shrink --engine quickjs {OPTIONS}"));
        folder.write("survey", "");
        let mut surveyor = Worker::start(&worker, "PLANTED_SURVEY", folder.path("survey"));
        let (mut programs, mut meetings) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for name in sound.cases_with("equivalent") {
            let source = folder.read(&format!("in/{name}")).unwrap();
            let unmutated_output = surveyor.minify(&name, &source).unwrap();
            for bytes in fs::read(folder.path("survey")).unwrap().as_chunks().0 {
                let met = meetings.entry(usize::from(u16::from_le_bytes(*bytes))).or_default();
                if met.last() != Some(&programs.len()) {
                    met.push(programs.len());
                }
            }
            folder.write("survey", "");
            programs.push(Program { name, source, unmutated_output });
        }
        Self { oxc, worker, programs, meetings }
    }

    /// The guards that some program meets: one from each file in turn, in a scrambled order.
    pub fn guards_by_turns(&self, guards: &[Guard]) -> Vec<usize> {
        let scrambled = |number: usize| xxh3_64_with_seed(&number.to_le_bytes(), ORDER);
        let mut numbers: Vec<usize> = self.meetings.keys().copied().collect();
        numbers.sort_by_key(|number| scrambled(*number));
        let mut turns = BTreeMap::<&str, usize>::new();
        numbers.sort_by_cached_key(|number| {
            *turns.entry(&guards[*number].file).and_modify(|turn| *turn += 1).or_default()
        });
        numbers
    }

    /// Programs that fail on the mutant, as the real binary judges them.
    pub fn killers(&self, guard: usize) -> Vec<(String, String)> {
        let mut mutant = Worker::mutant(&self.worker, &[guard]);
        let (folder, mut changed) = (Folder::new(), Vec::new());
        for index in self.meetings[&guard].iter().take(MINIFIED_PER_MUTANT) {
            let program = &self.programs[*index];
            // A mutant that hangs or aborts would spend the whole benchmark's time on waiting.
            let Some(output) = mutant.minify(&program.name, &program.source) else {
                return Vec::new();
            };
            if output != program.unmutated_output {
                folder.write(&format!("in/{}", program.name), &program.source);
                changed.push(program);
            }
            if changed.len() == JUDGED_PER_MUTANT {
                break;
            }
        }
        if changed.is_empty() {
            return Vec::new();
        }
        let run = self.oxc.run(&folder, &[guard], "--no-shrink --engine quickjs");
        let failed = run.map(|run| run.cases_with("failed")).unwrap_or_default();
        let killers = changed.into_iter().filter(|program| failed.contains(&program.name));
        killers.take(KILLERS_PER_MUTANT).map(|it| (it.name.clone(), it.source.clone())).collect()
    }
}

/// As `PLANTED_GUARDS` takes them.
pub fn list(guards: &[usize]) -> String {
    guards.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

pub struct Worker(Child, BufReader<UnixStream>);

impl Worker {
    pub fn mutant(program: &Path, guards: &[usize]) -> Self {
        Self::start(program, "PLANTED_GUARDS", list(guards))
    }

    fn start(program: &Path, variable: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let mut command = Command::new(program);
        command.env(variable, value).stdin(OwnedFd::from(theirs)).stderr(Stdio::null());
        let mut worker = Self(command.spawn().unwrap(), BufReader::new(ours));
        worker.1.read_line(&mut String::new()).unwrap();
        worker.1.get_ref().set_read_timeout(Some(Duration::from_secs(3))).unwrap();
        worker
    }

    pub fn minify(&mut self, name: &str, source: &str) -> Option<Value> {
        let goal = if name.ends_with(".mjs") { "module" } else { "script" };
        let request = json!({"source": source, "goal": goal, "options": {"mangle": true}, "source_map": false});
        self.1.get_mut().write_all(format!("{request}\n").as_bytes()).ok()?;
        let mut reply = String::new();
        self.1.read_line(&mut reply).ok()?;
        serde_json::from_str(&reply).ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
