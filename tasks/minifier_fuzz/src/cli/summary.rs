//! How a campaign came out, for people and for scripts.

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::Common;
use super::{Outcome, advice, print, print_json};
use crate::campaign::{Baseline, CaseResult, Checkpoint};
use crate::findings::{Finding, Newest, Store};
use crate::generate::Mode;
use crate::oracle::Remark;
use crate::report::Section;
use crate::runner::Tally;
use crate::triage::Origin;
use crate::verdict::Evidence;

const MAX_LISTED: usize = 40;
const MAX_PUBLISHED: usize = 15;

pub struct Summary<'a> {
    record: &'a Checkpoint,
    store: &'a Store,
    baseline: Option<&'a Baseline>,
    /// With this campaign's counts: new ones first, then as every list has them.
    findings: Vec<(Finding, u64)>,
}

pub fn tally_json(tally: &Tally) -> Value {
    let [equivalent, failed, assumed, skipped] = tally.totals();
    json!({
        "cases": tally.cases(), "equivalent": equivalent, "failed": failed, "assumed": assumed, "skipped": skipped,
        "reasons": {"failed": tally.failed, "assumed": tally.assumed, "skipped": tally.skipped},
        "remarks": tally.remarks,
    })
}

pub fn finding_json(finding: &Finding, count: u64) -> Value {
    let witness = &finding.witness;
    json!({
        "id": finding.id, "kind": witness.failure.kind, "count": count,
        "source": witness.case.source, "minified": witness.failure.minified,
        "title": finding.title(), "status": finding.marks.status, "stage": witness.stage(),
        "goal": witness.case.goal, "flags": witness.case.options.flags(), "origin": witness.origin,
        "confirmed": witness.failure.evidence != Evidence::Unconfirmed, "detail": witness.failure.detail,
        "expected": witness.failure.expected, "actual": witness.failure.actual,
        "blame": finding.blame(), "regressions": finding.regressions,
        "passes_on": witness.passes_on, "link": finding.marks.link, "withdrawn": finding.marks.withdrawn,
        "published_as": finding.marks.published_as, "section": finding.section(),
        "newest_failing": finding.newest_failing(), "fixed_by": finding.fixed_by().map(|it| it.to_string()),
        "variants": Vec::from_iter(finding.variants.iter().map(|it| &it.case.source)),
    })
}

pub fn finding_line(finding: &Finding, count: u64) -> String {
    let regression = if finding.regressions.is_empty() { "" } else { "Regression: " };
    let notes = [
        finding.marks.withdrawn.as_ref().map(|reason| format!("withdrawn: {reason}")),
        finding.fixed_by().filter(|_| regression.is_empty()).map(|it| format!("fixed by {it}")),
        finding.marks.link.clone(),
    ];
    let notes = String::from_iter(notes.into_iter().flatten().map(|it| format!(" ({it})")));
    format!("  {} {count:>5}x  {regression}{}{notes}", finding.id, finding.title())
}

pub fn fails_run(finding: &Finding, minifier: &str, common: &Common) -> bool {
    finding.is_unexpected_on(minifier) && !(common.accept_published && finding.is_published())
}

/// What a campaign came to, for its exit status and for reports.
pub fn outcome(record: &Checkpoint, has_unexpected: bool) -> Outcome {
    let Checkpoint { tally, finished, .. } = record;
    let unexamined = tally.remarks.get(Remark::Unsaved) + tally.remarks.get(Remark::Resembling);
    let (unchecked, bytes) = unchecked_bytes(record);
    let doubts = [
        (!finished, "it stopped early"),
        (unexamined > 0, "some failures were neither examined nor stored"),
        (
            tally.remarks.get(Remark::Unsettled) > 0,
            "a case that the minifier may have broken was skipped",
        ),
        (
            tally.remarks.get(Remark::Overturned) > 0,
            "V8 failed a case that had passed, so other passes may be false",
        ),
        (
            record.results.iter().any(|it| it.named && it.verdict == "skipped"),
            "a file that you named was skipped",
        ),
        (2 * unchecked > bytes, "most bytes went unchecked"),
    ];
    Outcome {
        incomplete: doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt)),
        ..Outcome::of(has_unexpected, tally)
    }
}

/// The size of the files that were skipped, and of all.
fn unchecked_bytes(Checkpoint { results, .. }: &Checkpoint) -> (u64, u64) {
    let skipped = results.iter().filter(|it| it.verdict == "skipped");
    (skipped.map(|it| it.bytes).sum(), results.iter().map(|it| it.bytes).sum())
}

impl<'a> Summary<'a> {
    pub fn new(
        record: &'a Checkpoint,
        store: &'a Store,
        baseline: Option<&'a Baseline>,
    ) -> Result<Self> {
        let mut findings = record.stored_findings(store)?;
        if findings.len() > 1 {
            let newest = Newest::known_with(findings.iter().map(|(finding, _)| finding));
            findings.sort_by_cached_key(|(it, _)| {
                (!it.is_unexpected_on(&record.plan.minifier), newest.place(it))
            });
        }
        Ok(Self { record, store, baseline, findings })
    }

    pub fn show(&self, common: &Common) -> Result<Outcome> {
        if common.json {
            print_json(&self.json())?
        } else {
            print(&self.lines(common).join("\n"))?
        }
        let minifier = &self.record.plan.minifier;
        let has_unexpected = self.findings.iter().any(|(it, _)| fails_run(it, minifier, common));
        Ok(outcome(self.record, has_unexpected))
    }

    fn json(&self) -> Value {
        let Checkpoint { tally, plan, seconds, costs, usage, .. } = self.record;
        let mut object = tally_json(tally);
        object["findings"] =
            self.findings.iter().map(|(finding, count)| finding_json(finding, *count)).collect();
        object["advice"] = json!(self.advice());
        object["finished"] = self.record.finished.into();
        object["versions"] = json!(self.record.versions);
        object["resources"] = json!({"seconds": seconds, "phases": costs, "usage": usage});
        if !plan.has_seeds() {
            object["results"] = json!(self.record.results);
            let (unchecked, bytes) = unchecked_bytes(self.record);
            (object["unchecked_bytes"], object["bytes"]) = (unchecked.into(), bytes.into());
        }
        object
    }

    fn lines(&self, common: &Common) -> Vec<String> {
        let Checkpoint { tally, versions, seconds, .. } = self.record;
        let mut lines = self.results();
        let (cases, minifier) =
            (tally.cases(), versions.get("minifier").map_or("", String::as_str));
        let plural = if cases == 1 { "" } else { "s" };
        lines.push(format!("{cases} case{plural} on {minifier} in {seconds:.1} s: {tally}"));
        for (verdict, reasons) in [("assumed", &tally.assumed), ("skipped", &tally.skipped)] {
            let shown = reasons.iter().filter(|_| self.record.plan.origin != Origin::Files);
            lines.extend(shown.map(|(reason, count)| format!("  {count} {verdict}: {reason}")));
        }
        lines.extend(self.remarks().into_iter().map(|remark| format!("  {remark}")));
        lines.extend(self.findings(common));
        lines.extend(self.advice());
        if !self.record.finished && self.record.plan.origin != Origin::Files {
            lines.push("Stopped early. Give the same flags and --resume to go on.".to_owned());
        }
        lines
    }

    fn results(&self) -> Vec<String> {
        let is_unexpected = |result: &&CaseResult| match self.baseline {
            Some(baseline) => !baseline.agrees_with(result),
            None => self.record.plan.origin == Origin::Files || result.verdict != "equivalent",
        };
        let line = |CaseResult { case, verdict, reason, .. }: &CaseResult| {
            let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
            let recorded = self.baseline.and_then(|baseline| baseline.recorded(case));
            format!(
                "{verdict:<10} {case}{reason}{}",
                recorded.map(|was| format!(", recorded as {was}")).unwrap_or_default()
            )
        };
        self.record.results.iter().filter(is_unexpected).map(line).collect()
    }

    fn remarks(&self) -> Vec<String> {
        let Checkpoint { plan, tally, results, .. } = self.record;
        let count = |remark| tally.remarks.get(remark);
        let when =
            |remark, text: &str| (count(remark) > 0).then(|| format!("{} {text}", count(remark)));
        let as_recorded = self.baseline.map_or(0, |baseline| {
            results
                .iter()
                .filter(|result| result.verdict != "equivalent" && baseline.agrees_with(result))
                .count()
        });
        let (unchecked, bytes) = unchecked_bytes(self.record);
        let lines = [
            (unchecked > 0).then(|| {
                let share = 100.0 * unchecked as f64 / bytes as f64;
                format!("{share:.1}% of the bytes went unchecked: {unchecked} of {bytes} are in skipped files")
            }),
            (as_recorded > 0).then(|| format!("{as_recorded} of those not equivalent are as the baseline records them")),
            (plan.origin == Origin::Generated(Mode::Scopes)).then(|| match plan.options.mangle {
                true => format!("names were changed on {} of {} seeds", count(Remark::NamesChanged), tally.cases()),
                false => "names were changed on 0 seeds: add --mangle".to_owned(),
            }),
            plan.invariants.then(|| {
                let (total, worst) = (count(Remark::SecondPassBytes), tally.remarks.worst_second_pass_bytes);
                format!("{} not a fixed point: second passes save {total} bytes in all, {worst} at worst", count(Remark::NotFixedPoint))
            }),
            when(Remark::InputThrew, "equivalent inputs ended with an exception, so only what came before it was compared"),
            when(Remark::ShowedNothing, "equivalent inputs logged nothing and left nothing behind"),
            when(Remark::StatementsRun, &format!("of {} statements ran in the equivalent files that import or export", count(Remark::Statements))),
            when(Remark::Overturned, &format!("of the {} passes that V8 judged again failed there", count(Remark::Sampled))),
            when(Remark::NoTarget, "had a target that this minifier is not given, so none was checked"),
            when(Remark::OtherDeclarations, "declared other names once mangled, so the mangling was not checked"),
            when(Remark::NoSourceMap, "came without a source map, so none was checked"),
            when(Remark::Resembling, "failures resemble a frequent finding, so they were not reduced or counted under any"),
            when(Remark::Unsaved, "more unreduced failures were not stored"),
        ];
        let instabilities = tally.remarks.instabilities.iter().map(|(edit, instability)| {
            let [before, after] = &instability.example;
            format!(
                "{} instabilities: '{edit}' changed the output, as from {before:?} to {after:?}",
                instability.count
            )
        });
        lines.into_iter().flatten().chain(instabilities).collect()
    }

    fn advice(&self) -> Vec<String> {
        let Checkpoint { plan, .. } = self.record;
        let has_unexpected =
            self.findings.iter().any(|(it, _)| it.is_unexpected_on(&plan.minifier));
        let all = [
            advice::missing_flag(self.record, &self.findings),
            advice::newer_oxc(&plan.minifier, has_unexpected),
        ];
        all.into_iter().flatten().collect()
    }

    fn findings(&self, common: &Common) -> Vec<String> {
        if self.findings.is_empty() {
            return Vec::new();
        }
        let minifier = &self.record.plan.minifier;
        let news = self.findings.iter().filter(|(it, _)| it.is_unexpected_on(minifier));
        let (published, new): (Vec<_>, Vec<_>) = news.partition(|(it, _)| it.is_published());
        let known = self.findings.len() - new.len() - published.len();
        let also = if published.is_empty() {
            String::new()
        } else {
            format!(", {} already published", published.len())
        };
        let mut lines = vec![format!(
            "\nFindings in {}: {} new, {known} known{also}",
            self.store.root().display(),
            new.len()
        )];
        let (growth, bugs) =
            new.iter().copied().partition(|(it, _)| it.section() == Section::Growth);
        let is_one = new.len() + published.len() == 1;
        for (heading, group, room) in [
            (Some("New, likeliest in real code first").filter(|_| !is_one), &bugs, MAX_LISTED),
            (Some(Section::Growth.heading()), &growth, MAX_LISTED),
            (
                Some("Already published by this project, so not for you to file"),
                &published,
                MAX_PUBLISHED,
            ),
        ] {
            lines.extend(heading.filter(|_| !group.is_empty()).map(|it| format!("{it}:")));
            lines.extend(
                group.iter().take(room).map(|(finding, count)| finding_line(finding, *count)),
            );
            if group.len() > room {
                lines.push(format!(
                    "  and {} more: `minifier_fuzz list` has them all",
                    group.len() - room
                ));
            }
        }
        let is_unconfirmed =
            new.iter().any(|(it, _)| it.witness.failure.evidence == Evidence::Unconfirmed);
        let out =
            common.out.as_ref().map(|it| format!(" --out {}", it.display())).unwrap_or_default();
        let commands = format!(
            "`minifier_fuzz show ID{out}` prints an issue text, and `minifier_fuzz mark ID accepted{out}` makes one known."
        );
        let next_steps = [
            (
                is_unconfirmed,
                "Unconfirmed: only QuickJS ran these. With Node 20 or newer on PATH, V8 decides.",
            ),
            (!new.is_empty(), &*commands),
            (
                !published.is_empty() && !common.accept_published,
                "Published findings fail the run too, unless you add --accept-published.",
            ),
        ];
        lines.extend(
            next_steps.into_iter().filter(|(holds, _)| *holds).map(|(_, it)| it.to_owned()),
        );
        lines
    }
}
