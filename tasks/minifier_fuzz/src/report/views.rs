//! The files in a finding's folder that show its record to people.

use std::path::Path;

use anyhow::Result;

use crate::case::Goal;
use crate::findings::{Finding, Views};
use crate::minifier::MinifierSpec;
use crate::syntax::graph::Graph;

impl Views for Finding {
    fn views(&self, root: &Path) -> Result<Vec<(String, String)>> {
        let witness = &self.witness;
        let mut views = vec![
            ("trace.diff".to_owned(), witness.trace_diff()),
            ("replay.sh".to_owned(), replay_script(self, root)?),
            ("issue.md".to_owned(), self.issue_text(1)),
        ];
        views.extend(files("input", witness.input.goal, &witness.input.source));
        views.extend(files("reduced", witness.case.goal, &witness.case.source));
        views.extend(files("minified", witness.case.goal, &witness.failure.minified));
        Ok(views)
    }
}

/// One file with this name, or for a graph a folder of them.
fn files(name: &str, goal: Goal, text: &str) -> Vec<(String, String)> {
    if goal != Goal::Graph {
        return vec![(format!("{name}.{}", goal.extension()), text.to_owned())];
    }
    Graph::parse(text)
        .files
        .into_iter()
        .map(|it| (format!("{name}/{}", it.name), it.text))
        .collect()
}

fn replay_script(Finding { id, witness, .. }: &Finding, root: &Path) -> Result<String> {
    let (file, flags) = (witness.reduced_file(), witness.replay_flags());
    if MinifierSpec::is_release(&witness.minifier) {
        return Ok(format!(
            "cd \"$(dirname \"$0\")\" && minifier_fuzz check {file} {flags} --out ..\n"
        ));
    }
    // A local minifier's path starts from the folder that the run was made in.
    let start = pathdiff::diff_paths(std::env::current_dir()?, root.canonicalize()?.join(id));
    let start = shlex::try_quote(&start.unwrap_or_default().to_string_lossy())?.into_owned();
    Ok(format!(
        "here=$(cd \"$(dirname \"$0\")\" && pwd -P) && cd \"$here\"/{start} &&\n  \
         minifier_fuzz check \"$here/{file}\" {flags} --out \"$here/..\"\n"
    ))
}
