//! A folder of small programs, with `expected.json` to say how each should come out.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::files::{DepthProbe, read_program};
use crate::case::{Case, Options};
use crate::stored;

#[derive(Deserialize)]
struct Manifest {
    seeds: BTreeMap<String, Expectation>,
}

#[derive(Deserialize)]
struct Expectation {
    verdict: String,
    minifier: String,
    #[serde(default)]
    options: Options,
}

pub struct Seed {
    pub name: String,
    pub case: Case,
    /// The verdict that `minifier` gets.
    pub verdict: String,
    pub minifier: String,
}

/// `None` if `folder` is no folder of seeds.
pub fn read_seeds(folder: &Path) -> Result<Option<Vec<Seed>>> {
    let Some(manifest) = stored::read::<Manifest>(&folder.join("expected.json"))? else {
        return Ok(None);
    };
    let mut probe = DepthProbe::new();
    let read = |(name, expected): (String, Expectation)| {
        let case = read_program(&folder.join(&name), &expected.options, &mut probe)?;
        Ok(Seed { name, case, verdict: expected.verdict, minifier: expected.minifier })
    };
    manifest.seeds.into_iter().map(read).collect::<Result<_>>().map(Some)
}
