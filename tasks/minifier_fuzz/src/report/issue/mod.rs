//! The text that a maintainer pastes into an issue.

mod call;
pub mod playground;
mod regression;
mod templates;

use self::templates::Template;
use super::markdown::{fenced, inline, link, prose};
use super::wording::without_backtrace;
use crate::case::{Case, Goal};
use crate::findings::{Finding, Printed, Printout, Reproduction};
use crate::minifier::{Family, MinifierSpec};
use crate::syntax::graph::{ENTRY, File, Graph};
use crate::triage::{ALL_COMPRESSION, Blame};
use crate::verdict::{Evidence, FailureKind};

/// A longer one is mostly the bundler's own runtime, and the script makes it again.
const MAX_SHOWN_BUNDLE: usize = 1500;
const SHOWN_PLACES: usize = 3;

/// A finding as it is shown: by its reproduction if it has one, or else by its witness.
pub struct Issue<'a> {
    finding: &'a Finding,
    reproduction: Option<&'a Reproduction>,
    /// The newest that it fails on.
    minifier: &'a str,
    pub case: Case,
    pub minified: &'a str,
    pub detail: String,
}

impl Finding {
    pub fn issue(&self) -> Issue<'_> {
        let (witness, reproduction) = (&self.witness, self.reproduction());
        let (source, minified, detail) = match reproduction {
            Some(it) => (&it.source, &it.minified, &it.detail),
            None => (&witness.case.source, &witness.failure.minified, &witness.failure.detail),
        };
        let (case, detail) = (witness.case.with_source(source), without_backtrace(detail));
        Issue {
            finding: self,
            reproduction,
            minifier: self.newest_failing(),
            case,
            minified,
            detail,
        }
    }

    /// Headings start at `level`.
    pub fn issue_text(&self, level: usize) -> String {
        let issue = self.issue();
        let Template { title_prefix, sections } = Template::of(&issue);
        let mut blocks =
            vec![format!("{} {title_prefix}{}\n", "#".repeat(level), prose(&self.title()))];
        blocks.extend(
            issue.tracker().map(|it| format!("<!-- Search {it} before you file this there. -->\n")),
        );
        blocks.extend(
            issue.warnings().into_iter().map(|it| format!("> {}\n", it.replace('\n', " "))),
        );
        for (heading, parts) in sections {
            let texts =
                Vec::from_iter(parts.iter().map(|part| part(&issue)).filter(|it| !it.is_empty()));
            if !heading.is_empty() && !texts.is_empty() {
                blocks.push(format!("{} {heading}\n", "#".repeat(level + 2)));
            }
            blocks.extend(texts);
        }
        blocks.push(issue.provenance());
        blocks.join("\n")
    }

    /// Its places, and the switches that cure it in the newest release.
    pub fn blame(&self) -> Blame {
        let mut blame = self.witness.blame.clone().unwrap_or_default();
        if let Some(reproduction) = self.reproduction() {
            blame.options.clone_from(&reproduction.cured_by);
        }
        blame
    }
}

impl Issue<'_> {
    fn family(&self) -> Family {
        self.finding.witness.family
    }

    pub fn printed(&self) -> Option<&Printed> {
        self.reproduction?.printed.as_ref()
    }

    fn file(&self, name: &str) -> String {
        match (self.case.goal, name) {
            (Goal::Graph, "input") => ENTRY.to_owned(),
            (Goal::Graph, _) => format!("dist/{ENTRY}"),
            (goal, _) => format!("{name}.{}", goal.extension()),
        }
    }

    /// `text` as code. A graph's files each stand under their name, which starts with `folder`.
    fn code(&self, text: &str, folder: &str) -> String {
        let block =
            |code: &str| fenced("js", if code.trim().is_empty() { "// nothing" } else { code });
        if self.case.goal != Goal::Graph {
            return block(text);
        }
        let file = |it: &File| {
            format!("{}:\n\n{}", inline(&format!("{folder}{}", it.name)), block(&it.text))
        };
        Vec::from_iter(Graph::parse(text).files.iter().map(file)).join("\n")
    }

    fn tracker(&self) -> Option<String> {
        match self.is_of_bundler() {
            true => Some("https://github.com/rolldown/rolldown/issues".to_owned()),
            false => self.family().tracker(),
        }
    }

    /// Reasons not to file it, or not yet.
    fn warnings(&self) -> Vec<String> {
        let Finding { marks, witness, .. } = self.finding;
        let fixed = self.finding.fixed_by().filter(|_| self.finding.regressions.is_empty());
        let is_unchecked =
            self.minifier == "oxc" && fixed.is_none() && marks.published_as.is_none();
        let newer = if witness.needs_oxc_crates() { "oxc@./CHECKOUT" } else { "rolldown" };
        let warnings = [
            marks.withdrawn.as_ref().map(|reason| format!("**Withdrawn:** {}", prose(reason))),
            fixed.map(|version| format!("**Fixed by {} {version}.** There is nothing to file.", self.family())),
            marks.published_as.as_ref().filter(|_| !self.finding.is_known()).map(|id| match self.finding.is_published() {
                true => format!("**minifier_fuzz has already published this bug**, as {}.", inline(id)),
                false => format!("**Check the title and cause.** They are those of {}, but this fails where that is fixed.", inline(id)),
            }),
            marks.link.as_ref().map(|it| format!("**Already reported or discussed upstream:** {}", link(it))),
            is_unchecked.then(|| format!("**Seen only on the built-in oxc, which is not the newest.** Before you file it, run `minifier_fuzz replay --minifier {newer}`.")),
            (witness.failure.evidence == Evidence::Unconfirmed && self.reproduction.is_none())
                .then(|| "**Unconfirmed:** only QuickJS ran this. With Node on `PATH`, `minifier_fuzz refresh` puts it to V8.".to_owned()),
            (!witness.reduced).then(|| "**Not reduced.** `minifier_fuzz reduce` makes it small.".to_owned()),
            witness.case.package.is_some().then(|| "**It does not run by itself.** Its imports and the calls that show the bug are in `finding.json`, under `case.package`.".to_owned()),
            witness.no_assumptions.then(|| "Found with `--no-assumptions`, so it may rest on something that the minifier documents.".to_owned()),
            (witness.failure.kind == FailureKind::Growth).then(|| "The output is correct. No minifier promises that a second pass does not grow it.".to_owned()),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn cause(&self) -> String {
        self.finding.marks.cause.as_ref().map(|it| format!("{}\n", prose(it))).unwrap_or_default()
    }

    /// For a template that must have one.
    fn description(&self) -> String {
        format!(
            "{}\n",
            prose(&self.finding.marks.cause.clone().unwrap_or_else(|| self.finding.title()))
        )
    }

    fn describe(&self, minifier: &str) -> String {
        let witness = &self.finding.witness;
        let recorded = witness.versions.get("minifier").filter(|_| minifier == witness.minifier);
        inline(&recorded.cloned().unwrap_or_else(|| MinifierSpec::describe_name(minifier)))
    }

    fn version(&self) -> String {
        format!("{}\n", self.describe(self.minifier))
    }

    fn system(&self) -> String {
        let package = self
            .family()
            .package()
            .filter(|_| self.family().is_bundler())
            .map_or("rolldown", |it| it.npm);
        format!(
            "<!-- Add the output of: npx envinfo --system --npmPackages {package} --binaries --browsers -->\n"
        )
    }

    fn input(&self) -> String {
        match &*self.case.prelude {
            "" if self.case.goal == Goal::Graph => self.code(&self.case.source, ""),
            "" => fenced("js", &self.case.source),
            prelude => format!(
                "{}\nThis runs before it, and is not minified:\n\n{}",
                fenced("js", &self.case.source),
                fenced("js", prelude)
            ),
        }
    }

    fn output(&self) -> String {
        let witness = &self.finding.witness;
        if matches!(
            witness.failure.kind,
            FailureKind::Crash | FailureKind::Hang | FailureKind::RejectedInput
        ) {
            return String::new();
        }
        let block = |code: &str| self.code(code, "dist/");
        let mut text = block(self.minified);
        if self.case.goal == Goal::Graph && text.len() > MAX_SHOWN_BUNDLE {
            return String::new();
        }
        let seen_on = self.reproduction.map_or(&witness.minifier, |it| &it.minifier);
        if seen_on != self.minifier {
            text += &format!("\nThat is the output of {}.\n", self.describe(seen_on));
        }
        if let Some(right) = &witness.passes_on {
            let input = if self.case.source == witness.case.source {
                String::new()
            } else {
                format!(", for {}", inline(&witness.case.source))
            };
            text += &format!(
                "\nOutput of {}, which is right{input}:\n\n{}",
                inline(&right.minifier),
                block(&right.minified)
            );
        }
        text
    }

    fn expected(&self) -> String {
        let failure = &self.finding.witness.failure;
        match (self.printed(), failure.kind) {
            (Some(printed), _) => self.run(printed, "input", &printed.expected),
            (None, FailureKind::Growth) => {
                "A second pass does not make the output longer.\n".to_owned()
            }
            (None, FailureKind::CapturedName) => trace("Without mangling", &failure.expected),
            (None, kind) if kind.is_behaviour() => {
                trace("The input's trace, in the fuzzer's notation", &failure.expected)
            }
            (None, FailureKind::Nondeterminism | FailureKind::StaleState) => {
                trace("The same output every time", &failure.expected)
            }
            (None, _) => {
                "The input is valid, so the output should be too, and mean the same.\n".to_owned()
            }
        }
    }

    fn actual(&self) -> String {
        let failure = &self.finding.witness.failure;
        if let Some(printed) = self.printed() {
            return self.run(printed, "output", &printed.actual);
        }
        let shown = match failure.kind {
            FailureKind::Hang => Some("The minifier does not finish.\n".to_owned()),
            FailureKind::Growth => Some(trace("The second pass gives", &failure.actual)),
            FailureKind::CapturedName => Some(trace("With mangling", &failure.actual)),
            FailureKind::InvalidOutput => None,
            kind if kind.is_behaviour() => Some(trace("The output's trace", &failure.actual)),
            _ => (failure.actual != failure.expected).then(|| trace("Found", &failure.actual)),
        };
        let detail = (!self.detail.is_empty()).then(|| fenced("text", &self.detail));
        Vec::from_iter(detail.into_iter().chain(shown)).join("\n")
    }

    fn run(&self, printed: &Printed, name: &str, Printout { stdout, error }: &Printout) -> String {
        let command = inline(&printed.way.command(&self.file(name)));
        match (stdout.is_empty(), error) {
            (true, None) => format!("{command} prints nothing, and ends normally.\n"),
            (false, None) => format!("{command} prints:\n\n{}", fenced("text", stdout)),
            (true, Some(error)) => format!("{command} throws:\n\n{}", fenced("text", error)),
            (false, Some(error)) => format!(
                "{command} prints, and then throws:\n\n{}",
                fenced("text", &format!("{stdout}{error}"))
            ),
        }
    }

    fn notes(&self) -> String {
        let Finding { witness, regressions, .. } = self.finding;
        let (mut blame, mut notes) = (self.finding.blame(), Vec::new());
        // That goes without saying.
        blame.options.retain(|it| it != ALL_COMPRESSION);
        if !blame.options.is_empty() {
            let switches =
                Vec::from_iter(blame.options.iter().map(|name| inline(name))).join(" or ");
            notes.push(format!("It goes away with {switches} turned off."));
        }
        for place in blame.places.iter().take(SHOWN_PLACES) {
            let at = inline(&format!("{}:{}", place.file, place.line));
            let function = inline(&place.function);
            notes.push(match &*place.text {
                "" => format!("Look at {function}, {at}."),
                text => format!(
                    "It goes away if {} goes the other way, in {function}, {at}.",
                    inline(text)
                ),
            });
        }
        notes.extend(
            regressions
                .iter()
                .map(|it| format!("It is a regression on {}: it had been fixed.", inline(it))),
        );
        notes
            .extend(self.finding.affected_releases().iter().map(|it| format!("Releases of {it}.")));
        let node = self.printed().map(|it| &it.node).or(witness.versions.get("node"));
        if let Some(node) = node.filter(|_| {
            self.printed().is_some()
                || matches!(witness.failure.evidence, Evidence::V8 | Evidence::BothEngines)
        }) {
            notes.push(format!("It was run on Node {node}."));
        }
        notes.into_iter().map(|it| format!("- {it}\n")).collect()
    }

    /// Some projects close a machine-written report that does not say so.
    fn provenance(&self) -> String {
        let marks = &self.finding.marks;
        let labels = match marks.model_labelled {
            true => {
                " Its title and cause are model-labelled: a language model inferred them from the input and output."
            }
            false if marks.title.is_none() => " Its title is generated from the input and output.",
            false => "",
        };
        let how = match self.finding.witness.origin.starts_with("seed ") {
            true => "",
            false => " Its input was given to the fuzzer, and not generated.",
        };
        let id = inline(&self.finding.id);
        format!("Found by fuzzing, with minifier_fuzz ({id}).{how}{labels}\n")
    }
}

fn trace(label: &str, text: &str) -> String {
    format!("{label}:\n\n{}", fenced("text", if text.is_empty() { "(nothing)" } else { text }))
}
