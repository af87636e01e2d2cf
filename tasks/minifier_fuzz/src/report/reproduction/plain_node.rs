//! Running a program with the `node` command, as the reader of an issue will.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use crate::case::{Case, Goal};
use crate::findings::{Printout, Way};
use crate::process::{Guarded, Node, TimeLimit};
use crate::syntax::graph::{ENTRY, Graph};

const TIME_LIMIT: Duration = Duration::from_secs(3);
/// More than this is no longer read at a glance.
const MAX_BYTES: u64 = 1500;

/// Plain Node offers what the harness withholds. The permission model does not cover the network.
static REACHES_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(process|require|import|fetch|WebSocket|EventSource|http2?|https|net|dgram|dns|tls)\b",
    )
});
/// A stack, or the whole global object.
static NOISE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s+at |Object \[global\]"));
static ERROR_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\w*Error(: .*)?$"));
/// Node prints the names of functions and classes, which minifiers may change.
static NAMES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[(\w*Function|class)[^\]]*\]|[\w$]+ \{"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

impl Way {
    pub fn command(self, file: &str) -> String {
        match self {
            Self::File => format!("node {file}"),
            Self::GlobalScript => format!("node < {file}"),
            Self::Exports => format!("node -e '{}'", importer(file)),
        }
    }
}

fn importer(file: &str) -> String {
    format!("import(\"./{file}\").then(console.log)")
}

impl Printout {
    /// Whether they differ in more than names and the wording of errors.
    pub fn differs_from(&self, other: &Self) -> bool {
        let gist = |it: &Self| {
            let class =
                it.error.as_ref().and_then(|line| line.split(':').next()).map(str::to_owned);
            (NAMES.replace_all(&it.stdout, "[$1]").into_owned(), class)
        };
        gist(self) != gist(other)
    }
}

/// `None` if the program may not run here, or prints what cannot be quoted.
pub fn run(node: &Node, case: &Case, way: Way) -> Result<Option<Printout>> {
    let text = if case.prelude.is_empty() {
        case.source.clone()
    } else {
        format!("{}\n{}", case.prelude, case.source)
    };
    let graph = (case.goal == Goal::Graph).then(|| Graph::parse(&case.source));
    // No graph is read that loads anything but its own files.
    let outer = if graph.is_some() {
        text.replace("import", "").replace("require", "")
    } else {
        text.clone()
    };
    if REACHES_OUT.is_match(&outer) || graph.is_some() && !case.prelude.is_empty() {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    let (root, name) = (
        folder.path().canonicalize()?,
        match &graph {
            Some(_) => ENTRY.to_owned(),
            None => format!("input.{}", case.goal.extension()),
        },
    );
    let (file, log) = (root.join(&name), root.join("stdout"));
    graph.map_or_else(|| fs::write(&file, text), |it| it.write_to(&root))?;

    let mut command = Command::new("node");
    command.args([
        "--no-warnings",
        node.permission_flag(),
        &format!("--allow-fs-read={}/*", root.display()),
    ]);
    command
        .current_dir(&root)
        .env_remove("NODE_OPTIONS")
        .env_remove("FORCE_COLOR")
        .env("TZ", "UTC");
    command.stdin(Stdio::null()).stdout(File::create(&log)?);
    match way {
        Way::File => command.arg(&name),
        Way::GlobalScript => command.stdin(File::open(&file)?),
        Way::Exports => command.args(["-e", &importer(&name)]),
    };
    let mut process = Guarded::spawn(command)?;
    let mut time = TimeLimit::new(&process, TIME_LIMIT);
    while !process.ends_within(TimeLimit::TICK)? {
        if time.is_spent()? {
            return Ok(None);
        }
    }
    let error = match process.finish(Duration::ZERO)?.success() {
        true => None,
        false => match uncaught(&process.errors()) {
            None => return Ok(None),
            line => line,
        },
    };
    let mut bytes = Vec::new();
    let is_whole = (File::open(&log)?.take(MAX_BYTES).read_to_end(&mut bytes)? as u64) < MAX_BYTES;
    let stdout = String::from_utf8_lossy(&bytes).into_owned();
    let error = error.map(|it| it.replace(&*root.to_string_lossy(), "."));
    let is_unprintable =
        |it: char| it.is_control() && it != '\n' || it == char::REPLACEMENT_CHARACTER;
    let is_clean = is_whole && !NOISE.is_match(&stdout) && !stdout.contains(is_unprintable);
    Ok(is_clean.then_some(Printout { stdout, error }))
}

/// Node quotes the line that threw, points into it, and then prints what was thrown.
fn uncaught(stderr: &str) -> Option<String> {
    let mut rest = stderr.lines().skip_while(|line| !line.trim_start().starts_with('^')).skip(1);
    let named = ERROR_LINE.find(stderr).map(|it| it.as_str());
    let line = named.or_else(|| rest.find(|line| !line.is_empty()))?;
    (!line.contains("Access to this API")).then(|| line.to_owned())
}
