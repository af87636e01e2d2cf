//! `digest`: the files of this repository that are derived from `findings/`. It runs at the root.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use walkdir::WalkDir;

use super::arguments::Common;
use super::{Outcome, print};
use crate::case::Options;
use crate::corpus::{DepthProbe, read_alone};
use crate::findings::{Finding, Store, digest, published, shapes};
use crate::stored;
use crate::verdict::bad_input;

const REPORT: &str = "oxc-minifier-fuzzing.md";
const CARRIED: &str = "tasks/minifier_fuzz/data/published.jsonl";
const SHAPES: &str = "tasks/minifier_fuzz/data/shapes.txt";
/// The start of a large package tells which shapes it has.
const BYTES_OF_A_PACKAGE: usize = 400_000;

fn read(path: &str) -> Result<String> {
    stored::read_text(Path::new(path)).map_err(|error| bad_input!("{path}: {error}"))
}

pub fn digest(check: bool, common: &Common) -> Result<Outcome> {
    let mut findings = Store::open_existing(common.out())?.all()?;
    // A finding that nobody has read is not the project's yet.
    findings.retain(Finding::is_known);
    let (page, carried) = (read(REPORT)?, read(CARRIED)?);
    let rebuilt = digest::rebuild(&page, &findings)?;
    if !check {
        stored::replace(Path::new(CARRIED), &published::write(&findings)?)?;
        stored::replace(&Path::new(".").join(REPORT), &rebuilt)?;
        return print(&format!("Wrote {REPORT} and {CARRIED}")).map(|()| Outcome::default());
    }
    let is_carried = published::read(&carried)
        .is_ok_and(|it| it.iter().map(essence).eq(findings.iter().map(essence)));
    let stale = [(rebuilt != page, REPORT), (!is_carried, CARRIED)]
        .into_iter()
        .filter(|(is_stale, _)| *is_stale);
    let lines = Vec::from_iter(
        stale.map(|(_, file)| format!("{file} is stale: run `minifier_fuzz digest`")),
    );
    lines.iter().try_for_each(|line| print(line))?;
    Ok(Outcome { has_news: !lines.is_empty(), ..Outcome::default() })
}

/// Any campaign may add a variant to a known finding, which must not fail the tests.
fn essence(finding: &Finding) -> serde_json::Value {
    json!([
        finding.id,
        finding.triage,
        finding.witness.case,
        finding.newest_failing(),
        finding.fixed_by().map(|it| it.to_string()),
        finding.reproduction
    ])
}

/// Counts the shapes in the packages of a `node_modules` folder, for ranking.
pub fn count_shapes(folder: &Path) -> Result<Outcome> {
    let (mut packages, mut probe) =
        (BTreeMap::<PathBuf, (usize, BTreeSet<String>)>::new(), DepthProbe::new());
    for file in WalkDir::new(folder).sort_by_file_name() {
        let path = file.map_err(|error| bad_input!("{error}"))?.into_path();
        let inside = path.strip_prefix(folder)?;
        let is_test =
            inside.iter().any(|it| ["test", "tests", "__tests__"].iter().any(|name| it == *name));
        if is_test
            || !path.extension().is_some_and(|end| ["js", "mjs", "cjs"].iter().any(|it| end == *it))
        {
            continue;
        }
        let name = inside
            .iter()
            .take(1 + usize::from(inside.to_string_lossy().starts_with('@')))
            .collect();
        if packages.get(&name).is_none_or(|(bytes, _)| *bytes < BYTES_OF_A_PACKAGE)
            && let Ok(case) = read_alone(&path, &Options::default(), &mut probe)
        {
            let (bytes, found) = packages.entry(name).or_default();
            *bytes += case.source.len();
            found.extend(shapes::shapes(&case.source, case.goal));
        }
    }
    if packages.is_empty() {
        return Err(bad_input!("{}: holds no package", folder.display()));
    }
    let packages = Vec::from_iter(packages.into_values().map(|(_, found)| found));
    stored::replace(Path::new(SHAPES), &shapes::table(&packages))?;
    print(&format!(
        "Wrote {SHAPES} from {} packages. Build, and run `digest` again.",
        packages.len()
    ))?;
    Ok(Outcome::default())
}
