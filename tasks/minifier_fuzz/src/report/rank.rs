//! The order of findings in every list: what real code is likeliest to hit comes first.

use std::cmp::Reverse;

use serde::Serialize;
use strum::IntoEnumIterator;

use crate::case::{Case, Compress, Goal, Options};
use crate::findings::{Finding, Newest, NewestVerdict};
use crate::minifier::{Family, Preset};
use crate::syntax::Outline;
use crate::verdict::FailureKind;

/// Points out of 100. The weights are judgement, and not fitted to anything.
const DEFAULT_OPTIONS: u32 = 20;
const MODULE_CODE: u32 = 20;
const WRONG_VALUE: u32 = 20;
const NO_EVAL: u32 = 20;
const EXAMPLE: u32 = 20;

/// The part of a list that a finding is shown in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Bugs,
    Growth,
    Withdrawn,
}

impl Section {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Bugs => "Bugs, likeliest in real code first",
            Self::Growth => "Second-pass growth, which no minifier promises to avoid",
            Self::Withdrawn => "Withdrawn",
        }
    }
}

/// How likely real code is to hit a finding.
#[derive(Serialize)]
pub struct Likelihood {
    pub points: u32,
    pub reasons: Vec<String>,
}

/// The bugs of one minifier. Growth and withdrawn findings are none.
#[derive(Serialize)]
pub struct Count {
    pub minifier: Family,
    pub newest: Option<String>,
    pub live: usize,
    pub fixed: usize,
    pub unchecked: usize,
}

impl Finding {
    pub fn section(&self) -> Section {
        match self.witness.failure.kind {
            _ if self.marks.withdrawn.is_some() => Section::Withdrawn,
            FailureKind::Growth => Section::Growth,
            _ => Section::Bugs,
        }
    }

    pub fn likelihood(&self) -> Likelihood {
        use FailureKind::*;
        let case = &self.witness.case;
        let in_modules =
            case.goal == Goal::Module || self.reproduction().is_some_and(|it| it.in_modules);
        // A silent fault ships. A lost exception needs code that was failing already.
        let (harm, words) = match self.witness.failure.kind {
            WrongValue | CapturedName => (WRONG_VALUE, "a wrong value"),
            NewThrow | NewFreeName | EndlessOutput | WrongBinding | ChangedInterface => {
                (WRONG_VALUE * 3 / 4, "working code breaks")
            }
            InvalidOutput | RejectedInput | Crash | Hang | NewerSyntax => {
                (WRONG_VALUE / 2, "the build breaks")
            }
            _ => (0, ""),
        };
        let has_example = self.has_example || self.published().is_some_and(|it| it.has_example);
        let parts = [
            (DEFAULT_OPTIONS * u32::from(self.has_usual_options()), "default options".to_owned()),
            (MODULE_CODE * u32::from(in_modules), "module code".to_owned()),
            (harm, words.to_owned()),
            (NO_EVAL * u32::from(!self.needs_eval()), "no `eval`".to_owned()),
            (EXAMPLE * u32::from(has_example), "an example shows it in ordinary code".to_owned()),
        ];
        Likelihood {
            points: parts.iter().map(|(points, _)| points).sum(),
            reasons: parts
                .into_iter()
                .filter(|(points, _)| *points > 0)
                .map(|(_, it)| it)
                .collect(),
        }
    }

    /// Whether its witness uses `eval`, which production code seldom does.
    pub fn needs_eval(&self) -> bool {
        let Case { source, goal, .. } = &self.witness.case;
        let names_eval = |it: Outline| it.nodes().any(|node| node.word() == "eval");
        Outline::parse(source, *goal).is_ok_and(names_eval)
    }

    /// Whether it needs nothing beyond the defaults or what a build tool passes. Reduction turns
    /// off the stages that do not matter, which is no need.
    fn has_usual_options(&self) -> bool {
        let options = &self.witness.case.options;
        let usual = Options {
            mangle: options.mangle,
            modules_only: options.modules_only,
            ..Options::default()
        };
        let own = match options.compress {
            Compress::Off | Compress::DeadCodeOnly => {
                Options { compress: Compress::Default, ..options.clone() }
            }
            _ => options.clone(),
        };
        let mut presets = Preset::iter().filter(|it| it.families().contains(&self.witness.family));
        own == usual || presets.any(|it| it.apply(&usual).native == own.native)
    }
}

impl Newest {
    /// Lower comes first. Within a section, what is not yet known leads and what is fixed trails.
    pub fn place(&self, finding: &Finding) -> impl Ord + use<> {
        let is_old = finding.is_known() && finding.regressions.is_empty() || finding.is_published();
        let is_fixed = self.standing(finding) == NewestVerdict::Fixed;
        (
            finding.section(),
            is_old,
            is_fixed,
            Reverse(finding.likelihood().points),
            finding.id.clone(),
        )
    }

    pub fn counts(&self, findings: &[Finding]) -> Vec<Count> {
        let count = |minifier| {
            let bugs = findings
                .iter()
                .filter(|it| it.witness.family == minifier && it.section() == Section::Bugs);
            let standings = Vec::from_iter(bugs.map(|it| self.standing(it)));
            let [live, fixed, unchecked] =
                [NewestVerdict::Live, NewestVerdict::Fixed, NewestVerdict::Unchecked]
                    .map(|wanted| standings.iter().filter(|it| **it == wanted).count());
            let newest = self.release(minifier).map(ToString::to_string);
            (!standings.is_empty()).then_some(Count { minifier, newest, live, fixed, unchecked })
        };
        Family::iter().filter_map(count).collect()
    }
}

impl Count {
    pub fn table(counts: &[Self]) -> String {
        let row = |Self { minifier, newest, live, fixed, unchecked }: &Self| {
            let newest = newest.as_deref().unwrap_or_default();
            format!("| {minifier} | {newest} | {live} | {fixed} | {unchecked} |\n")
        };
        let head = "| Minifier | Newest release tried | Live | Fixed | Not judged there |\n|---|---|--:|--:|--:|\n";
        head.to_owned() + &String::from_iter(counts.iter().map(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sign_of_real_code_raises_a_finding_and_its_count_does_not() {
        let plain = Finding::for_tests("console.log(a.b(c));", FailureKind::WrongValue);
        let with = |change: fn(&mut Finding)| {
            let mut finding = plain.clone();
            change(&mut finding);
            finding.likelihood().points
        };
        let points = plain.likelihood().points;
        assert!(with(|it| it.witness.case.goal = Goal::Module) > points);
        assert!(with(|it| it.has_example = true) > points);
        assert!(with(|it| it.witness.case.options.keep_names = true) < points);
        assert!(with(|it| it.witness.failure.kind = FailureKind::LostThrow) < points);
        assert!(with(|it| it.witness.case.source = "eval('a');".to_owned()) < points);
        assert_eq!(with(|it| it.counts.extend([("run".to_owned(), 1000)])), points);
    }
}
