//! The text that a maintainer pastes into an issue.

use std::fmt::Write;

use super::Finding;
use crate::case::Compress;
use crate::triage::{Blame, Witness};
use crate::verdict::{Evidence, FailureKind};

const TITLE_CODE_LENGTH: usize = 60;

/// A block that no text inside it can close.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

/// One line as inline code.
pub fn inline(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ticks = "`".repeat(longest_backtick_run(&line) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{line}{pad}{ticks}")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default()
}

pub(super) fn default_title(witness: &Witness) -> String {
    let what = match witness.failure.kind {
        FailureKind::WrongValue => "Wrong result from",
        FailureKind::WrongBinding => "Wrong global or export from",
        FailureKind::LostThrow => "Exception lost in",
        FailureKind::NewThrow => "New exception in",
        FailureKind::OtherThrow => "Different exception from",
        FailureKind::EndlessOutput => "Output never ends for",
        FailureKind::InvalidOutput => "Invalid output for",
        FailureKind::RejectedInput => "Valid input rejected:",
        FailureKind::Crash => "Crash on",
        FailureKind::Hang => "Hang on",
        FailureKind::NewFreeName => "Name left unbound in",
        FailureKind::Growth => "Second pass grows",
        FailureKind::CapturedName => "Mangling captures a name in",
        FailureKind::Nondeterminism => "Output varies between runs for",
        FailureKind::StaleState => "Output depends on earlier inputs for",
        FailureKind::NewerSyntax => "Syntax newer than the target for",
        FailureKind::ChangedInterface => "Imports or exports change in",
        FailureKind::BrokenSourceMap => "Wrong source map for",
    };
    let words = witness
        .case
        .source
        .split_whitespace()
        .take(TITLE_CODE_LENGTH)
        .collect::<Vec<_>>()
        .join(" ");
    let mut code: String =
        words.chars().filter(|letter| !letter.is_control()).take(TITLE_CODE_LENGTH).collect();
    if code.len() < words.len() {
        code.push('…');
    }
    format!("{what} {}", inline(&code))
}

impl Witness {
    pub fn reduced_file(&self) -> String {
        format!("reduced.{}", self.case.goal.extension())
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

impl Finding {
    /// Headings start at `level`.
    pub fn issue_text(&self, level: usize) -> String {
        let Witness { case, failure, versions, .. } = &self.witness;
        let mut text = format!("{} {}\n\n", "#".repeat(level), self.title());
        if let Some(reason) = &self.triage.withdrawn {
            let _ = writeln!(text, "Withdrawn: {reason}\n");
        }
        if let Some(link) = &self.triage.link {
            let _ = writeln!(text, "Upstream: <{link}>\n");
        }
        if self.triage.model_labelled {
            text += "The title and cause are model-labelled.\n\n";
        }
        if let Some(cause) = &self.triage.cause {
            let _ = writeln!(text, "{cause}\n");
        }
        let mut block = |label: &str, language: &str, contents: &str| {
            let _ = writeln!(text, "**{label}**\n\n{}", fenced(language, contents));
        };
        if !case.prelude.is_empty() {
            block("Run first, not minified", "js", &case.prelude);
        }
        block("Input", "js", &case.source);
        if !matches!(
            failure.kind,
            FailureKind::Crash | FailureKind::Hang | FailureKind::RejectedInput
        ) {
            block(
                "Output",
                "js",
                if failure.minified.is_empty() { "// nothing" } else { &failure.minified },
            );
        }
        if let Some(right) = &self.witness.passes_on {
            block(
                &format!("Output of {}, which is right", inline(&right.minifier)),
                "js",
                &right.minified,
            );
        }
        if !failure.detail.is_empty() {
            block("Problem", "text", &failure.detail);
        }
        let labels = match failure.kind {
            FailureKind::Growth => ["First pass", "Second pass"],
            FailureKind::CapturedName => ["Without mangling", "With mangling"],
            _ => ["Expected", "Actual"],
        };
        if failure.expected != failure.actual && failure.kind != FailureKind::InvalidOutput {
            for (label, trace) in labels.into_iter().zip([&failure.expected, &failure.actual]) {
                block(label, "text", if trace.is_empty() { "(nothing)" } else { trace });
            }
        }

        let version = |part: &str| versions.get(part).map_or("", String::as_str);
        let _ = writeln!(text, "- Version: {}", inline(version("minifier")));
        let _ = writeln!(text, "- Options: {}", self.witness.settings());
        let blame = Blame::of_witnesses(self.witnesses());
        if !blame.options.is_empty() {
            let switches =
                Vec::from_iter(blame.options.iter().map(|name| inline(name))).join(" or ");
            let _ = writeln!(text, "- Goes away with {switches} turned off");
        }
        for place in &blame.places {
            let (at, function) =
                (inline(&format!("{}:{}", place.file, place.line)), inline(&place.function));
            let _ = writeln!(text, "- Look at {function}, {at}");
        }
        for minifier in &self.regressions {
            let _ = writeln!(text, "- A regression on {}: it had been fixed", inline(minifier));
        }
        for (family, spans) in &self.history {
            for span in spans {
                let _ = writeln!(text, "- Releases of {family}: {span}");
            }
        }
        let _ = match failure.evidence {
            Evidence::Static => Ok(()),
            Evidence::Unconfirmed => writeln!(
                text,
                "- Seen on QuickJS {} only: unconfirmed, as Node was not at hand",
                version("quickjs")
            ),
            Evidence::V8 => writeln!(text, "- Seen on Node {}", version("node")),
            Evidence::BothEngines => writeln!(
                text,
                "- Seen on Node {} and QuickJS {}",
                version("node"),
                version("quickjs")
            ),
        };
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn program_text_cannot_leave_its_code_block() {
        assert_eq!(fenced("js", "a```\n````"), "`````js\na```\n````\n`````\n");
        assert_eq!(inline("`a`\n# b"), "`` `a` # b ``");
    }
}
