//! A minifier in a worker process: the oxc crates, or an npm package through its adapter.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::bundlers::Workplace;
use super::native::PATTERNS;
use super::{Branch, Family, Minified, Minifier, NpmPackage, Request, Switched};
use crate::case::Case;
use crate::process::{Node, Reply, Server, own_worker};
use crate::verdict::bad_input;

pub const EMBEDDED_ROLE: &str = "oxc";
const PACKAGE_WORKER: &str = include_str!("../../js/minifier-worker.js");
const SWITCHES: &str = include_str!("../../js/switches.js");
const CHANNEL: &str = include_str!("../../js/channel.js");
const WARMING_UP: Duration = Duration::from_secs(10);

/// oxc's crates, which take a [`Request`] as it is.
pub struct Remote(pub(super) Server);

/// A package, which is given its own options.
pub struct Adapted {
    remote: Remote,
    family: Family,
    package: &'static NpmPackage,
}

impl Remote {
    pub fn embedded() -> Self {
        Self(Server::new(|| own_worker(EMBEDDED_ROLE)))
    }

    fn ask(&mut self, message: &impl Serialize, request: &Request) -> Result<Minified> {
        Ok(match self.0.ask(message, request.time_limit())? {
            Reply::Answer(minified) => minified,
            Reply::Died(cause) => Minified::Crashed(cause),
            Reply::TimedOut => Minified::Hung,
        })
    }

    pub(super) fn ask_switched(
        &mut self,
        message: &impl Serialize,
        request: &Request,
    ) -> Result<(Minified, Vec<Branch>)> {
        Ok(match self.0.ask(message, request.time_limit())? {
            Reply::Answer(answer) => answer,
            Reply::Died(cause) => (Minified::Crashed(cause), Vec::new()),
            Reply::TimedOut => (Minified::Hung, Vec::new()),
        })
    }
}

impl Adapted {
    /// Loads the package in `folder` at once, so that a broken one is an error and not a finding.
    /// With a `version`, the worker checks that the package and its native part both have it.
    pub fn start(
        family: Family,
        package: &'static NpmPackage,
        folder: &Path,
        version: Option<&str>,
    ) -> Result<Self> {
        let node = Node::require(&format!("--minifier {}", package.name))?;
        let bun = (package.npm == "bun").then(|| find_bun(folder)).transpose()?;
        let script = inline(package.adapter, "../minifier-worker.js", PACKAGE_WORKER);
        let script = inline(&script, "./switches.js", SWITCHES);
        let arguments = [package.name, &folder.to_string_lossy(), version.unwrap_or_default()]
            .map(str::to_owned);
        let mut server = Server::new(move || {
            let arguments = arguments.each_ref().map(String::as_str);
            Ok(match &bun {
                Some(bun) => bun_worker(bun, &script, &arguments),
                None => node.worker(&["--max-old-space-size=3072"], &script, &arguments),
            })
        });
        server.start().map_err(|error| bad_input!("{error:#}"))?;
        Ok(Self { remote: Remote(server), family, package })
    }
}

/// Puts `text` in place of the import of `file`, so that a worker needs no file on disk.
fn inline(script: &str, file: &str, text: &str) -> String {
    let ending = format!(" from \"{file}\";");
    Vec::from_iter(script.lines().map(|it| if it.ends_with(&ending) { text } else { it }))
        .join("\n")
}

/// Without its install script, the `bun` package has only a stub. The program is in a package beside it.
fn find_bun(path: &Path) -> Result<PathBuf> {
    let beside = path.with_file_name("@oven").read_dir().into_iter().flatten().flatten();
    let mut published = Vec::from_iter(beside.map(|it| it.path().join("bin/bun")));
    // The plain build comes before those for musl and for older processors.
    published.sort_by_key(|it| it.as_os_str().len());
    let mut candidates = [path.to_owned(), path.join("bun")].into_iter().chain(published);
    candidates.find(|it| it.is_file()).ok_or_else(|| {
        bad_input!("there is no bun program in {}: name it, as in bun@./build/bun", path.display())
    })
}

fn bun_worker(bun: &Path, script: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(bun);
    command
        .args(["--no-install", "--eval", &inline(script, "./channel.js", CHANNEL)])
        .args(arguments);
    // Bun reads settings from the folder that it starts in, and may upload a report of a crash.
    command.current_dir(bun.parent().unwrap_or(bun)).env_remove("BUN_OPTIONS");
    command.env("DO_NOT_TRACK", "1").env("BUN_ENABLE_CRASH_REPORTING", "0");
    command
}

impl Minifier for Remote {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        self.ask(request, request)
    }

    fn restart(&mut self) {
        self.0.stop();
    }

    fn restarts_cheaply(&self) -> bool {
        false
    }
}

impl Adapted {
    /// What to send, and for a bundler the folder that the message names.
    fn message(&self, request: &Request) -> Result<(serde_json::Value, Workplace)> {
        let Request { source, goal, options, source_map, .. } = request;
        let workplace = Workplace::new(self.family, source)?;
        let message = json!({
            "source": self.family.native_source(source, options, *goal),
            "goal": goal,
            "options": self.family.native_options(options, *goal),
            "patterns": PATTERNS,
            "source_map": source_map,
            "bundles": self.package.bundles(options, *goal),
            "folder": workplace.path(),
        });
        Ok((message, workplace))
    }
}

impl Switched for Adapted {
    fn minify(&mut self, request: &Request, forced: &[Branch]) -> Result<(Minified, Vec<Branch>)> {
        let (mut message, workplace) = self.message(request)?;
        // webpack loads most of itself in its first build, which a forced one has no time for.
        if !forced.is_empty() && !self.remote.0.is_running() {
            self.remote.0.ask::<Minified>(&message, WARMING_UP)?;
        }
        message["forced"] = json!(forced);
        let (answer, taken) = self.remote.ask_switched(&message, request)?;
        // An exception that a forced branch causes can leave the package unable to go on.
        let is_output = |it: &Minified| matches!(it, Minified::Output { .. });
        if !forced.is_empty() && !is_output(&answer) && self.remote.0.is_running() {
            let (empty, _) = self.message(&Request::new(&Case::default(), request.timeout))?;
            if !is_output(&self.remote.ask(&empty, request)?) {
                self.remote.restart();
            }
        }
        Ok((workplace.read(answer)?, taken))
    }
}

impl Minifier for Adapted {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        let (message, workplace) = self.message(request)?;
        workplace.read(self.remote.ask(&message, request)?)
    }

    fn restart(&mut self) {
        self.remote.restart();
    }

    fn restarts_cheaply(&self) -> bool {
        false
    }
}
