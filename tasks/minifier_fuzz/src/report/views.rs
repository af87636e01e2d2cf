//! The files in a finding's folder that show its record to people.

use std::path::Path;

use anyhow::Result;

use crate::findings::{Finding, Views};
use crate::minifier::MinifierSpec;

impl Views for Finding {
    fn views(&self, root: &Path) -> Result<Vec<(String, String)>> {
        let witness = &self.witness;
        let extension = witness.case.goal.extension();
        Ok(vec![
            (format!("input.{}", witness.input.goal.extension()), witness.input.source.clone()),
            (witness.reduced_file(), witness.case.source.clone()),
            (format!("minified.{extension}"), witness.failure.minified.clone()),
            ("trace.diff".to_owned(), witness.trace_diff()),
            ("replay.sh".to_owned(), replay_script(self, root)?),
            ("issue.md".to_owned(), self.issue_text(1)),
        ])
    }
}

fn replay_script(Finding { id, witness, .. }: &Finding, root: &Path) -> Result<String> {
    let (file, flags) = (witness.reduced_file(), witness.replay_flags());
    if MinifierSpec::is_published(&witness.minifier) {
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
