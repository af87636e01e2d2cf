//! Making versions of the file with only some parts minified, and asking the test about them.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::hide::hide;
use super::parts::{display_name, line};
use super::restore::{Respelling, Restored};
use super::user_test::{TestResult, UserTest};
use crate::case::{Case, Options};
use crate::minifier::{Minified, Minifier, Request};
use crate::progress::announce;
use crate::syntax::{self, Outline};
use crate::verdict::bad_input;

/// A test that takes this many times as long as it does unminified has hung.
const HANG_FACTOR: u32 = 10;
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(10);

/// The minifier made nothing that could be tested.
#[derive(Debug)]
struct BadOutput(String);

impl std::fmt::Display for BadOutput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// One version of the file.
#[derive(Debug, Clone)]
pub struct Version {
    pub hidden: BTreeSet<usize>,
    pub options: Options,
    pub respelling: Respelling,
}

impl Version {
    pub fn hiding(&self, parts: impl IntoIterator<Item = usize>) -> Self {
        let mut version = self.clone();
        version.hidden.extend(parts);
        version
    }
}

pub struct Trials<'a> {
    case: &'a Case,
    outline: &'a Outline,
    minifier: Box<dyn Minifier>,
    minifier_timeout: Duration,
    test: UserTest,
    /// Whether the test failed, by the hash of the text.
    answers: FxHashMap<u128, bool>,
    /// Then a version fails if its output does not parse either, and no test is needed.
    output_is_invalid: bool,
    pub runs: usize,
}

impl<'a> Trials<'a> {
    pub fn new(
        case: &'a Case,
        outline: &'a Outline,
        minifier: Box<dyn Minifier>,
        minifier_timeout: Duration,
        test: UserTest,
    ) -> Self {
        let answers = FxHashMap::default();
        let output_is_invalid = false;
        Self {
            case,
            outline,
            minifier,
            minifier_timeout,
            test,
            answers,
            output_is_invalid,
            runs: 0,
        }
    }

    /// How the test ends with the whole file minified, once it is known to be worth trusting.
    pub fn first_answers(&mut self, original: &[u8], whole: &Version) -> Result<TestResult> {
        let started = Instant::now();
        match self.run(original, "the file as it is")? {
            TestResult::Passes => {}
            TestResult::Fails => {
                let complaint = self.test.complaint();
                if self.run(original, "the file as it is, again")? == TestResult::Passes {
                    return Err(flaky("the file as it is"));
                }
                return Err(bad_input!(
                    "the test already fails with the file unminified: {complaint}"
                ));
            }
            TestResult::Hangs => bail!(
                "the test hangs with the file unminified: it did not end in {} (see --test-timeout)",
                humantime::format_duration(self.test.timeout)
            ),
        }
        let enough = (started.elapsed() * HANG_FACTOR).max(SHORTEST_TIMEOUT);
        self.test.timeout = self.test.timeout.min(enough);
        if self.run(original, "the file as it is, again")? != TestResult::Passes {
            return Err(flaky("the file as it is"));
        }

        let output = self.output(whole)?;
        let result = self.run(output.as_bytes(), "the whole file minified")?;
        if self.run(output.as_bytes(), "the whole file minified, again")? != result {
            return Err(flaky("the whole file minified"));
        }
        if result == TestResult::Passes
            && self.run(b"throw new Error('broken on purpose');\n", "the file broken on purpose")?
                == TestResult::Passes
        {
            return Err(bad_input!(
                "the test passes even when the file only throws, so it does not run the scratch \
                 copy of it: use paths from the working folder, or $MINIFIER_FUZZ_FILE"
            ));
        }
        self.answers.insert(xxh3_128(output.as_bytes()), result != TestResult::Passes);
        self.output_is_invalid = syntax::validate(&output, self.case.goal).is_err();
        Ok(result)
    }

    fn run(&mut self, contents: &[u8], what: &str) -> Result<TestResult> {
        let result = self.test.run(contents)?;
        self.runs += 1;
        announce(&format!("test run {}: {result} with {what}", self.runs));
        Ok(result)
    }

    /// What the minifier prints, with stubs for the hidden parts.
    pub fn output(&mut self, version: &Version) -> Result<String> {
        let case = self.case.with_source(&hide(self.outline, &version.hidden));
        let case = Case { options: version.options.clone(), ..case };
        let cause = match self.minifier.minify(&Request::new(&case, self.minifier_timeout))? {
            Minified::Output { code, .. } => return Ok(code),
            Minified::Rejected(cause) | Minified::Crashed(cause) => cause,
            Minified::Hung => "it hangs".to_owned(),
        };
        let cause = cause.lines().next().unwrap_or_default();
        if version.hidden.is_empty() {
            bail!(BadOutput(format!(
                "the minifier gives no output to test ({cause}); `reduce` finds out why"
            )));
        }
        bail!(BadOutput(format!(
            "the minifier gives no output once parts of the file are left out ({cause})"
        )))
    }

    /// The text to test, or none if the output is invalid as that of the whole file is.
    fn text(&mut self, version: &Version) -> Result<Option<String>> {
        let output = self.output(version)?;
        let parsed = Outline::parse_valid(&output, self.case.goal);
        let output = match parsed {
            Err(_) if self.output_is_invalid => return Ok(None),
            Err(error) => {
                bail!(BadOutput(format!(
                    "the output is invalid once parts of the file are left out: {error}"
                )))
            }
            Ok(output) => output,
        };
        let text = self.restore(&output, version)?.text(output.root());
        // Otherwise a fault of this tool would be blamed on a function.
        syntax::validate(&text, self.case.goal)
            .map_err(|error| anyhow!("the partly minified file is invalid: {error}"))?;
        Ok(Some(text))
    }

    pub fn restore<'b>(&self, output: &'b Outline, version: &Version) -> Result<Restored<'b>>
    where
        'a: 'b,
    {
        Restored::new(self.outline, output, version.respelling).map_err(|part| {
            let (name, line) = (display_name(part), line(part));
            anyhow!("this minifier cannot be kept away from {name} at line {line}")
        })
    }

    /// An old release refuses the options that it lacks.
    pub fn accepts(&mut self, options: &Options) -> Result<bool> {
        let case = Case { options: options.clone(), ..self.case.with_source("0") };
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
        let Some(text) = self.text(version)? else { return Ok(true) };
        let hash = xxh3_128(text.as_bytes());
        if let Some(fails) = self.answers.get(&hash) {
            return Ok(*fails);
        }
        let fails = self.run(text.as_bytes(), what)? != TestResult::Passes;
        self.answers.insert(hash, fails);
        Ok(fails)
    }

    /// Runs the test anew, since a search that trusts one wrong answer blames the wrong function.
    pub fn confirm(&mut self, version: &Version, fails: bool, what: &str) -> Result<()> {
        let Some(text) = self.text(version)? else { return Ok(()) };
        if (self.run(text.as_bytes(), what)? != TestResult::Passes) != fails {
            return Err(flaky(what));
        }
        Ok(())
    }
}

fn flaky(what: &str) -> anyhow::Error {
    anyhow!("the test is flaky: its answers disagree for {what}")
}
