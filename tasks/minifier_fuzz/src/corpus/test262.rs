//! Tests of test262, the conformance suite of ECMAScript.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use yaml_rust2::{Yaml, YamlLoader};

use super::Entry;
use crate::case::{Case, Goal, Options};
use crate::syntax::Outline;
use crate::verdict::Skip;

/// Marks a prelude as the suite's harness.
const START: &str = "// The harness of test262.\n";

/// What an asynchronous test asks of its host. A failure's message has the engine's words in it.
const AWAIT_COMPLETION: &str = "{
  let isComplete = true, reports = 0;
  const value = (text) => { reports++; isComplete &&= text === 'Test262:AsyncTestComplete'; };
  Object.defineProperty(globalThis, 'print', { value, writable: true, configurable: true });
  setTimeout(() => { if (!reports || !isComplete) throw 'the test did not complete'; }, 1e9);
}
";

/// An output that has lost an assertion passes the test, but does not log the same.
const LOG_ASSERTIONS: &str = "(function (output, apply, check) {
  const logging = (label, inner) => function () { output.log(label); return apply(inner, this, arguments); };
  assert = Object.assign(logging('assert', check), check);
  for (const name of ['sameValue', 'notSameValue', 'compareArray', 'throws']) {
    if (check[name]) assert[name] = logging(name, check[name]);
  }
})(console, Reflect.apply, assert);
";

/// The root of the suite that `path` is in.
pub fn root_of(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    path.ancestors().find(|folder| folder.join("harness/sta.js").is_file()).map(Path::to_owned)
}

pub fn has_harness(case: &Case) -> bool {
    case.prelude.starts_with(START)
}

/// One way to run a test.
pub struct TestRun {
    /// Added to the name, to tell the two runs of one test apart.
    pub suffix: &'static str,
    pub source: String,
    pub goal: Goal,
    pub prelude: String,
}

pub enum Test {
    Runs(Vec<TestRun>),
    /// It must not parse, or must throw, so minifying it proves nothing.
    Negative,
    /// A harness file, or a module that tests import.
    Support,
}

/// `link` gives a case the modules that it imports.
pub fn entries(
    name: String,
    test: Result<Test, String>,
    options: &Options,
    mut link: impl FnMut(Case) -> Case,
) -> Vec<Entry> {
    let entry = |TestRun { suffix, source, goal, prelude }| {
        let case = Case {
            environments: Vec::new(),
            source,
            goal,
            options: options.clone(),
            prelude,
            package: None,
            must_not_throw: true,
        };
        let case =
            if case.source.contains("import") || goal == Goal::Module { link(case) } else { case };
        Entry::new(format!("{name}{suffix}"), Ok(case))
    };
    match test {
        Ok(Test::Runs(runs)) => runs.into_iter().map(entry).collect(),
        Ok(Test::Negative) => vec![Entry::new(name, Err((Skip::NegativeTest, String::new())))],
        Ok(Test::Support) => Vec::new(),
        Err(cause) => vec![Entry::new(name, Err((Skip::Unreadable, cause)))],
    }
}

/// The harness files that have been read.
#[derive(Default)]
pub struct Test262 {
    harness: HashMap<PathBuf, String>,
}

impl Test262 {
    /// `None` if the file at `path` is not part of the suite. The name is its path from the suite's
    /// root, so that it is the same from whichever folder the run starts.
    pub fn read(&mut self, path: &Path, text: &str) -> Option<(String, Result<Test, String>)> {
        let is_fixture = path.file_name()?.to_string_lossy().contains("_FIXTURE");
        let front_matter = text.split_once("/*---").and_then(|(licence, rest)| {
            rest.split_once("---*/").map(|(yaml, code)| (licence, yaml, code))
        });
        if !is_fixture && front_matter.is_none() {
            return None;
        }
        let (path, root) = (path.canonicalize().ok()?, root_of(path)?);
        let harness = root.join("harness");
        let name = path.strip_prefix(&root).ok()?.to_string_lossy().into_owned();
        let test = match front_matter.filter(|_| !is_fixture && !path.starts_with(&harness)) {
            Some((licence, yaml, code)) => {
                self.test(&harness, text, yaml, &without_comments(licence, code))
            }
            None => Ok(Test::Support),
        };
        Some((name, test))
    }

    fn test(&mut self, harness: &Path, text: &str, yaml: &str, code: &str) -> Result<Test, String> {
        let documents = YamlLoader::load_from_str(&yaml.replace("\r\n", "\n").replace('\r', "\n"));
        let front = documents.map_err(|error| format!("bad front matter: {error}"))?.pop();
        let front = front.unwrap_or(Yaml::Null);
        let list = |key: &str| {
            Vec::from_iter(front[key].as_vec().into_iter().flatten().flat_map(Yaml::as_str))
        };
        let has = |flag: &str| list("flags").contains(&flag);
        if !front["negative"].is_badvalue() {
            return Ok(Test::Negative);
        }
        let goal = if has("module") { Goal::Module } else { Goal::Script };
        if has("raw") {
            let (source, prelude) = (text.to_owned(), String::new());
            return Ok(Test::Runs(vec![TestRun { suffix: "", source, goal, prelude }]));
        }
        let mut prelude = START.to_owned() + if has("async") { AWAIT_COMPLETION } else { "" };
        let done = has("async").then_some("doneprintHandle.js");
        for name in ["assert.js", "sta.js"].into_iter().chain(done).chain(list("includes")) {
            prelude += self.harness_file(harness, name)?;
        }
        prelude += LOG_ASSERTIONS;
        let run = |directive: &str, suffix| TestRun {
            suffix,
            source: format!("{directive}{code}"),
            goal,
            prelude: prelude.clone(),
        };
        let strict = "\"use strict\";\n";
        Ok(Test::Runs(if has("module") || has("noStrict") {
            vec![run("", "")]
        } else if has("onlyStrict") {
            vec![run(strict, "")]
        } else {
            vec![run("", ""), run(strict, ":strict")]
        }))
    }

    /// Without its comments, since every case holds a copy and every run parses it.
    fn harness_file(&mut self, harness: &Path, name: &str) -> Result<&str, String> {
        let path = harness.join(name);
        if !self.harness.contains_key(&path) {
            let cannot_read = |cause: String| format!("harness file {name}: {cause}");
            let text =
                std::fs::read_to_string(&path).map_err(|error| cannot_read(error.to_string()))?;
            let outline = Outline::parse(&text, Goal::Script).map_err(cannot_read)?;
            let (mut code, mut copied) = (String::new(), 0);
            for comment in outline.comments() {
                code += &text[copied..comment.start];
                code.push(if text[comment.clone()].contains('\n') { '\n' } else { ' ' });
                copied = comment.end;
            }
            self.harness.insert(path.clone(), format!("{code}{}\n;", &text[copied..]));
        }
        Ok(&self.harness[&path])
    }
}

/// The test's code. What comes before the front matter is the licence, unless it is more than comments.
fn without_comments(before: &str, after: &str) -> String {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
    before.split_inclusive('\n').filter(is_code).collect::<String>() + after
}
