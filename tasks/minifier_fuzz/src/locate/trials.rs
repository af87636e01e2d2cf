//! Making versions of the chunks with only some parts minified, and asking the test about them.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::chunks::{Chunks, Part};
use super::hide::hide;
use super::parts::{display_name, line};
use super::restore::Restored;
use super::scratch::Snapshot;
use super::user_test::{Files, TestResult, UserTest, flaky};
use super::{Task, Toolchain};
use crate::case::{Case, Options};
use crate::minifier::{Family, Minified, Minifier, Request};
use crate::syntax::{self, Outline};

/// The minifier made nothing that could be tested.
#[derive(Debug)]
struct BadOutput(String);

impl std::fmt::Display for BadOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// One version of the chunks.
#[derive(Debug, Clone)]
pub struct Version {
    pub hidden: BTreeSet<Part>,
    pub options: Options,
    /// A hidden function whose parameters are renamed and whose comments are removed.
    pub respelt: Option<Part>,
}

impl Version {
    pub fn hiding(&self, parts: impl IntoIterator<Item = Part>) -> Self {
        let mut version = self.clone();
        version.hidden.extend(parts);
        version
    }

    pub fn with_options(&self, options: Options) -> Self {
        Self { options, ..self.clone() }
    }

    fn of_chunk(&self, chunk: usize) -> ChunkVersion {
        let root = |chunk| Part { chunk, node: 0 };
        let hidden = self.hidden.range(root(chunk)..root(chunk + 1)).map(|part| part.node);
        (chunk, hidden.collect(), self.options.clone())
    }
}

/// A chunk, its hidden nodes, and the options.
type ChunkVersion = (usize, BTreeSet<usize>, Options);

pub struct Trials<'a> {
    pub chunks: &'a Chunks,
    pub family: Family,
    /// The version in which nothing is hidden.
    pub whole: Version,
    state: &'a Snapshot,
    test: &'a mut UserTest,
    minifier: Box<dyn Minifier>,
    minifier_timeout: Duration,
    /// The minifier's outputs. Most chunks are the same from one version to the next.
    outputs: FxHashMap<ChunkVersion, String>,
    /// Those outputs with the hidden parts put back.
    texts: FxHashMap<(ChunkVersion, Option<Part>), Option<String>>,
    /// Whether the test failed, by the hash of each chunk.
    answers: FxHashMap<Vec<u128>, bool>,
    /// Then a version fails if its output does not parse either, and no test is needed.
    output_is_invalid: bool,
}

fn hashes(files: &Files) -> Vec<u128> {
    files.iter().map(|(_, contents)| xxh3_128(contents)).collect()
}

impl<'a> Trials<'a> {
    /// The test is known to pass on `state`, which has the chunks as they are.
    pub fn new(
        chunks: &'a Chunks,
        state: &'a Snapshot,
        test: &'a mut UserTest,
        Toolchain { minifier, options, .. }: &Toolchain,
        task: &Task,
    ) -> Result<Self> {
        Ok(Self {
            chunks,
            family: minifier.family,
            whole: Version { hidden: BTreeSet::new(), options: options.clone(), respelt: None },
            state,
            test,
            minifier: minifier.start()?,
            minifier_timeout: task.minifier_timeout,
            outputs: FxHashMap::default(),
            texts: FxHashMap::default(),
            answers: [(hashes(&chunks.unchanged()), false)].into_iter().collect(),
            output_is_invalid: false,
        })
    }

    /// How the test ends with nothing hidden.
    pub fn try_all_minified(&mut self) -> Result<TestResult> {
        let mut files = Files::new();
        for (at, chunk) in self.chunks.0.iter().enumerate() {
            let output = self.output(at, &self.whole.clone())?;
            self.output_is_invalid |= syntax::validate(&output, chunk.outline.goal()).is_err();
            files.push((&chunk.file, output.into_bytes()));
        }
        let result = self.test.run_twice(self.state, &files, "everything minified")?;
        self.answers.insert(hashes(&files), result != TestResult::Passes);
        Ok(result)
    }

    /// What the minifier prints for a chunk, with stubs for the hidden parts.
    pub fn output(&mut self, chunk: usize, version: &Version) -> Result<String> {
        let key = version.of_chunk(chunk);
        if let Some(output) = self.outputs.get(&key) {
            return Ok(output.clone());
        }
        let (outline, options) = (&self.chunks.0[chunk].outline, version.options.clone());
        let (source, goal) = (hide(outline, &key.1), outline.goal());
        let case = Case { source, goal, options, ..Case::default() };
        let cause = match self.minifier.minify(&Request::new(&case, self.minifier_timeout))? {
            Minified::Output { code, .. } => {
                return Ok(self.outputs.entry(key).or_insert(code).clone());
            }
            Minified::Rejected(cause) | Minified::Crashed(cause) => cause,
            Minified::Hung => "it hangs".to_owned(),
        };
        let (file, cause) =
            (self.chunks.0[chunk].file.display(), cause.lines().next().unwrap_or_default());
        bail!(BadOutput(match key.1.is_empty() {
            true =>
                format!("the minifier gives no output for {file} ({cause}); `reduce` finds out why"),
            false =>
                format!("the minifier gives no output once parts of {file} are left out ({cause})"),
        }))
    }

    /// The size of all chunks together under `options`.
    pub fn bytes(&mut self, options: &Options) -> Result<u64> {
        let version = self.whole.with_options(options.clone());
        (0..self.chunks.0.len()).map(|chunk| Ok(self.output(chunk, &version)?.len() as u64)).sum()
    }

    /// The files to test, or none if an output is invalid as it is with nothing hidden.
    fn files(&mut self, version: &Version) -> Result<Option<Files<'a>>> {
        let mut files = self.chunks.unchanged();
        for (chunk, (_, contents)) in files.iter_mut().enumerate() {
            if version.hidden.contains(&Part { chunk, node: 0 }) {
                continue;
            }
            let key = (version.of_chunk(chunk), version.respelt);
            if !self.texts.contains_key(&key) {
                let text = self.text(chunk, version)?;
                self.texts.insert(key.clone(), text);
            }
            let Some(text) = &self.texts[&key] else { return Ok(None) };
            *contents = text.clone().into_bytes();
        }
        Ok(Some(files))
    }

    fn text(&mut self, chunk: usize, version: &Version) -> Result<Option<String>> {
        let goal = self.chunks.0[chunk].outline.goal();
        let output = match Outline::parse_valid(&self.output(chunk, version)?, goal) {
            Err(_) if self.output_is_invalid => return Ok(None),
            Err(error) => bail!(BadOutput(format!(
                "the output is invalid once parts of the code are left out: {error}"
            ))),
            Ok(output) => output,
        };
        let text = self.restore(chunk, &output, version)?.text(output.root());
        // Otherwise a fault of this tool would be blamed on a function.
        syntax::validate(&text, goal)
            .map_err(|error| anyhow!("the partly minified code is invalid: {error}"))?;
        Ok(Some(text))
    }

    pub fn restore<'b>(
        &self,
        chunk: usize,
        output: &'b Outline,
        version: &Version,
    ) -> Result<Restored<'b>>
    where
        'a: 'b,
    {
        let respelt = version.respelt.filter(|it| it.chunk == chunk).map(|it| it.node);
        Restored::new(&self.chunks.0[chunk].outline, output, respelt).map_err(|part| {
            let (name, line) = (display_name(part), line(part));
            anyhow!("this minifier cannot be kept away from {name} at line {line}")
        })
    }

    /// An old release refuses the options that it lacks.
    pub fn accepts(&mut self, options: &Options) -> Result<bool> {
        let case = Case { source: "0".to_owned(), options: options.clone(), ..Case::default() };
        let minified = self.minifier.minify(&Request::new(&case, self.minifier_timeout))?;
        Ok(matches!(minified, Minified::Output { .. }))
    }

    /// Under other options the minifier may give no valid output, which cures nothing.
    pub fn passes(&mut self, version: &Version, what: &str) -> Result<bool> {
        match self.fails(version, what) {
            Err(error) if error.is::<BadOutput>() => Ok(false),
            outcome => Ok(!outcome?),
        }
    }

    pub fn fails(&mut self, version: &Version, what: &str) -> Result<bool> {
        self.files(version)?.map_or(Ok(true), |files| self.fails_on(&files, what))
    }

    pub fn fails_on(&mut self, files: &Files, what: &str) -> Result<bool> {
        if let Some(fails) = self.answers.get(&hashes(files)) {
            return Ok(*fails);
        }
        let fails = self.test.run(self.state, files, what)? != TestResult::Passes;
        self.answers.insert(hashes(files), fails);
        Ok(fails)
    }

    /// Runs the test anew, since a search that trusts one wrong answer blames the wrong function.
    pub fn confirm(&mut self, version: &Version, fails: bool, what: &str) -> Result<()> {
        self.files(version)?.map_or(Ok(()), |files| self.confirm_on(&files, fails, what))
    }

    pub fn confirm_on(&mut self, files: &Files, fails: bool, what: &str) -> Result<()> {
        if (self.test.run(self.state, files, what)? != TestResult::Passes) != fails {
            return Err(flaky(what));
        }
        self.answers.insert(hashes(files), fails);
        Ok(())
    }
}
