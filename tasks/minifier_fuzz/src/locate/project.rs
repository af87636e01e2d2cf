//! `locate` on a whole project: its builds, then the search, then a change that cures the real build.

use anyhow::Result;

use super::build::{Build, Builder, Change, Extent};
use super::chunks::{Chunk, Chunks};
use super::trials::Trials;
use super::user_test::{Files, TestResult, UserTest};
use super::workaround::{Switches, Workaround};
use super::{Located, Task, Toolchain, culprits, search};
use crate::case::Options;
use crate::progress::announce;
use crate::verdict::{BadInput, bad_input};

struct Project {
    builder: Builder,
    test: UserTest,
}

/// Searches the project around the working folder. `given` takes the place of its own minifier.
pub fn in_project(build: Option<&str>, given: Option<Toolchain>, task: &Task) -> Result<Located> {
    let (builder, scratch) = Builder::new(build)?;
    let mut test = UserTest::new(task, scratch);
    test.replacements = Some(builder.replacements());
    let mut project = Project { builder, test };

    let unminified =
        project.build(&Change::default(), Extent::Unminified, "without the minifier")?;
    let report = &unminified.report;
    let toolchain = match given {
        Some(given) => given.in_bundler(&report.bundler),
        None => report.toolchain(&project.test.scratch)?.ok_or_else(|| {
            bad_input!(
                "`{}` does not minify: give the production build as --build COMMAND",
                project.builder.command
            )
        })?,
    };
    announce(&format!("The minifier is {toolchain}"));
    let (clean, bundler_passes) = project.clean_build(unminified)?;
    let shipped = project.build(&Change::default(), Extent::Whole, "as it is shipped")?;
    let result =
        project.test.run_twice(&shipped.state, &Files::new(), "the build as it is shipped")?;

    let mut located = Located::new(toolchain, result);
    if located.passes {
        let files = shipped.chunks.iter().map(|it| project.test.scratch.real_of(&it.file));
        project.test.require_use_of(&shipped.state, &Vec::from_iter(files))?;
    } else {
        located.bundler_passes = bundler_passes;
        project.search(&clean, &mut located, task)?;
        located.workaround = project.workaround(&located, shipped.bytes)?;
    }
    Ok(Located { test_runs: project.test.runs, ..located })
}

impl Project {
    fn build(&mut self, change: &Change, extent: Extent, what: &str) -> Result<Build> {
        self.builder.build(&mut self.test.scratch, change, extent, what)
    }

    /// A build that passes the test, and the fewest of the bundler's passes that it must do without.
    fn clean_build(&mut self, unminified: Build) -> Result<(Build, Vec<String>)> {
        if self.test.try_unminified(&unminified.state, &Files::new())?.is_ok() {
            return Ok((unminified, Vec::new()));
        }
        let all = Vec::from_iter(unminified.report.passes.iter().map(String::as_str));
        let mut tried: Vec<(Vec<String>, Option<Build>)> = vec![(Vec::new(), None)];
        let mut without = |this: &mut Self, off: &[&str]| {
            let passes_off =
                Vec::from_iter(all.iter().filter(|it| off.contains(it)).map(|it| it.to_string()));
            if let Some(known) = tried.iter().find(|(before, _)| *before == passes_off) {
                return anyhow::Ok(known.clone());
            }
            let what = format!("neither the minifier nor {}", passes_off.join(", "));
            let change = Change { passes_off, ..Change::default() };
            let build = this.build(&change, Extent::Unminified, &format!("with {what}"))?;
            let passes = this.test.run(&build.state, &Files::new(), &what)? == TestResult::Passes;
            tried.push((change.passes_off, passes.then_some(build)));
            Ok(tried[tried.len() - 1].clone())
        };
        let mut needed = all.clone();
        if without(self, &all)?.1.is_some() {
            let passes = &mut |off: &[&str]| Ok(without(self, off)?.1.is_some());
            needed = search::needed(&all, &|_, _| Vec::new(), passes)?;
        }
        let (passes, Some(build)) = without(self, &needed)? else {
            return Err(bad_input!(
                "the test already fails with nothing minified or optimised: {}",
                self.test.complaint()
            ));
        };
        match self.test.try_unminified(&build.state, &Files::new())? {
            Ok(()) => Ok((build, passes)),
            Err(_) => Err(super::user_test::flaky("nothing minified")),
        }
    }

    /// Finds no bug if the minifier alone does not make the chunks of `clean` fail.
    fn search(&mut self, clean: &Build, located: &mut Located, task: &Task) -> Result<()> {
        let scratch = &mut self.test.scratch;
        scratch.restore(&clean.state)?;
        let read = |it: &super::build::Written| {
            Chunk::read(&it.file, Some(it.format), &|it| scratch.real_of(it))
        };
        let chunks = Chunks(clean.chunks.iter().map(read).collect::<Result<_>>()?);
        let mut trials =
            Trials::new(&chunks, &clean.state, &mut self.test, &located.toolchain, task)?;
        if trials.try_all_minified()? == TestResult::Passes {
            return Ok(());
        }
        (located.bugs, located.is_complete) = culprits::find(&mut trials)?;
        if located.bugs.iter().all(|bug| bug.assumption.is_some()) {
            return Ok(());
        }
        match located.toolchain.upgraded() {
            Ok(Some(newer)) => {
                let mut trials = Trials::new(&chunks, &clean.state, &mut self.test, &newer, task)?;
                let passes = trials.passes(&trials.whole.clone(), &newer.minifier_name)?;
                located.fixing_release = passes.then_some(newer.minifier_name);
            }
            Ok(None) => {}
            Err(error) => announce(&format!("No newer release was tried: {error:#}")),
        }
        Ok(())
    }

    /// The first of ever broader changes with which the real build passes.
    fn workaround(&mut self, located: &Located, shipped_bytes: u64) -> Result<Option<Workaround>> {
        let family = located.toolchain.minifier.family;
        let base = Change { passes_off: located.bundler_passes.clone(), ..Change::default() };
        let change = |switches: Switches| {
            let Options { keep_names, native, .. } =
                switches.applied_to(&Options::default(), family);
            let options = native.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
            Change { options, keep_names, ..base.clone() }
        };
        let narrow = match Switches::of_all(&located.bugs) {
            Some(none) if located.bugs.is_empty() && base.passes_off.is_empty() => {
                Switches { keep_names: true, ..none }
            }
            found => found.unwrap_or_default(),
        };
        let broad = Switches { off: vec!["compress", "minifySyntax"], ..narrow.clone() };
        let mut changes =
            vec![change(narrow), change(broad), Change { minifier_off: true, ..base }];
        changes.retain(|it| *it != Change::default());
        changes.dedup();
        for change in changes {
            let build = match self.build(&change, Extent::Whole, "with a workaround") {
                // This release of the bundler may not have the option.
                Err(error) if error.is::<BadInput>() => continue,
                build => build?,
            };
            if self.test.run(&build.state, &Files::new(), "the workaround")? == TestResult::Passes {
                let bytes = [shipped_bytes, build.bytes];
                return Ok(Some(Workaround { text: build.report.snippet, bytes }));
            }
        }
        Ok(None)
    }
}
