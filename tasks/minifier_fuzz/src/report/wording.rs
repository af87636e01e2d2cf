//! A witness's files, flags and settings, as people read them.

use super::markdown::inline;
use crate::case::{Compress, Goal};
use crate::syntax::graph::ENTRY;
use crate::triage::Witness;

impl Witness {
    pub fn reduced_file(&self) -> String {
        match self.case.goal {
            Goal::Graph => format!("reduced/{ENTRY}"),
            goal => format!("reduced.{}", goal.extension()),
        }
    }

    /// The flags under which `check` fails the witness again, quoted for a shell.
    pub fn replay_flags(&self) -> String {
        let mut words = vec![format!("--minifier={}", self.minifier)];
        words.extend(self.case.options.flags());
        words.extend(
            (self.failure.oracle != crate::verdict::Oracle::Behaviour)
                .then(|| "--invariants".to_owned()),
        );
        words.extend(self.no_assumptions.then(|| "--no-assumptions".to_owned()));
        let plain = |word: &str| {
            word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_=@.,/".contains(letter))
        };
        let quoted = |word: &String| {
            if plain(word) {
                word.clone()
            } else {
                shlex::try_quote(word).unwrap_or_default().into_owned()
            }
        };
        words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// The goal and options in words.
    pub fn settings(&self) -> String {
        let options = &self.case.options;
        let goal = self.case.goal.name();
        if self.family == crate::minifier::Family::Cmd {
            return goal.to_owned();
        }
        let compress = match options.compress {
            Compress::Off => "compress off",
            Compress::Default => "default compress",
            Compress::Safest => "compress that keeps unused code (`safest`)",
            Compress::DeadCodeOnly => "dead-code removal only",
        };
        let mut parts = vec![goal.to_owned(), compress.to_owned()];
        parts.push(if options.mangle { "mangle on" } else { "mangle off" }.to_owned());
        parts.extend(
            (options.mangle && options.mangle_top_level)
                .then(|| "top-level names mangled".to_owned()),
        );
        parts.extend(
            (options.mangle && options.mangle_properties)
                .then(|| "properties ending in `_` mangled".to_owned()),
        );
        parts.extend(options.keep_names.then(|| "names kept".to_owned()));
        parts.extend(options.target.map(|year| format!("target ES{year}")));
        parts.extend(options.native.as_deref().map(inline));
        parts.join(", ")
    }

    pub fn trace_diff(&self) -> String {
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(&self.failure.expected, &self.failure.actual);
        diff.unified_diff().context_radius(20).header("expected", "actual").to_string()
    }
}

/// A minifier's message without the native backtrace, which says nothing without symbols.
pub fn without_backtrace(detail: &str) -> String {
    let starts_trace = |line: &str| line.trim().eq_ignore_ascii_case("stack backtrace:");
    let lines = detail.lines().take_while(|line| !starts_trace(line));
    let lines = Vec::from_iter(lines.filter(|line| !line.contains("RUST_BACKTRACE")));
    lines.join("\n").trim_end().to_owned()
}
