//! `--bundler` and `--graphs`, which imply each other.

use anyhow::Result;

use super::arguments::{Arguments, Command, Common};
use crate::minifier::{Family, MinifierSpec};
use crate::triage::Engines;
use crate::verdict::bad_input;

const DEFAULT_BUNDLER: &str = "rolldown";

fn is_bundler(spec: &str) -> bool {
    MinifierSpec::family_of(spec).is_ok_and(Family::is_bundler)
}

impl Common {
    pub fn bundles(&self) -> bool {
        self.minifier.iter().any(|it| is_bundler(it))
    }
}

impl Arguments {
    /// Makes a bundler the thing under test, as `--minifier` would, and graphs its cases.
    pub fn settle_bundler(&mut self) -> Result<()> {
        let common = &mut self.common;
        common.minifier.append(&mut common.bundler);
        let spec = |name: &str| {
            Family::bundler_spec(name).map_err(|hint| bad_input!("'{name}' is no bundler: {hint}"))
        };
        let cases = match &mut self.command {
            None => Some(&mut self.cases),
            Some(Command::Diff { old, new, cases, .. }) => {
                if cases.graphs || common.bundles() || is_bundler(old) || is_bundler(new) {
                    (*old, *new) = (spec(old)?, spec(new)?);
                    common.minifier = vec![new.clone()];
                }
                Some(cases)
            }
            Some(Command::Generate { cases } | Command::History { cases, .. }) => Some(cases),
            Some(Command::Locate(_)) if common.bundles() => {
                return Err(bad_input!("locate runs a minifier, and takes no --bundler"));
            }
            Some(_) => None,
        };
        if let Some(cases) = cases {
            if cases.graphs && common.minifier.is_empty() {
                common.minifier.push(spec(DEFAULT_BUNDLER)?);
            }
            let is_of_files =
                cases.contexts || cases.scopes || cases.splice.is_some() || cases.tests.is_some();
            match common.bundles() {
                true if is_of_files => {
                    return Err(bad_input!("a bundler takes --graphs, or a --corpus of entries"));
                }
                true => cases.graphs = true,
                false if cases.graphs => {
                    return Err(bad_input!("--graphs needs a --bundler, not a --minifier"));
                }
                false => {}
            }
        }
        let for_minifiers = [
            (common.invariants, "--invariants"),
            (common.edits, "--edits"),
            (common.modules_only, "--modules-only"),
            (common.options.is_some(), "--options"),
            (common.engine == Engines::Quickjs, "--engine quickjs"),
        ];
        match for_minifiers.iter().find(|(is_given, _)| *is_given && common.bundles()) {
            Some((_, flag)) => {
                Err(bad_input!("{flag} is for minifiers, and cannot go with a bundler"))
            }
            None => Ok(()),
        }
    }
}
