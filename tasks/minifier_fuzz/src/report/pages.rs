//! A folder of findings as Markdown, JUnit XML and one HTML page.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;
use strum::IntoEnumIterator;

use super::markdown::{cell, inline, prose};
use super::{Count, Section};
use crate::findings::{Finding, Newest};

const PAGE: &str = include_str!("../../page/report.html");
const SCRIPT: &str = include_str!("../../js/report.js");

/// One campaign that wrote to the folder.
pub struct Run {
    pub command: String,
    pub minifier: String,
    /// Equivalent, failed, assumed and skipped.
    pub totals: [u64; 4],
    pub seconds: f64,
    /// Why its lack of findings proves nothing, if it does not.
    pub doubt: Option<&'static str>,
    /// Each finding that it saw, and after how many seconds.
    pub discoveries: Vec<(String, f64)>,
}

pub struct Report {
    findings: Vec<Finding>,
    newest: Newest,
    runs: Vec<Run>,
}

/// XML has no way to hold these characters, so they are spelt as JavaScript would.
fn in_xml(text: &str) -> String {
    let is_barred = |it: char| matches!(it, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|it| if is_barred(it) { format!("\\u{:04x}", it as u32) } else { it.to_string() })
        .collect()
}

fn affected(finding: &Finding) -> Vec<String> {
    let spans = finding.affected_releases().into_iter();
    let replays =
        finding.replays.iter().map(|(minifier, verdict)| format!("{minifier}: {verdict}"));
    spans.chain(replays).collect()
}

impl Report {
    pub fn new(mut findings: Vec<Finding>, runs: Vec<Run>) -> Self {
        let newest = Newest::known_with(&findings);
        findings.sort_by_cached_key(|finding| newest.place(finding));
        Self { findings, newest, runs }
    }

    pub fn markdown(&self) -> String {
        let new = self.findings.iter().filter(|finding| !finding.is_known()).count();
        let mut text = format!("# Findings\n\n{new} new, {} known.\n\n", self.findings.len() - new);
        let counts = self.newest.counts(&self.findings);
        if !counts.is_empty() {
            text += &(Count::table(&counts) + "\n");
        }
        if !self.runs.is_empty() {
            text += "| Campaign | Minifier | Equivalent | Failed | Assumed | Skipped | Outcome |\n|---|---|--:|--:|--:|--:|---|\n";
            for Run { command, minifier, totals, doubt, .. } in &self.runs {
                let totals = totals.map(|total| total.to_string()).join(" | ");
                let outcome =
                    doubt.map_or("complete".to_owned(), |it| format!("**inconclusive:** {it}"));
                let _ = writeln!(
                    text,
                    "| {} | {} | {totals} | {outcome} |",
                    cell(&inline(command)),
                    cell(&inline(minifier))
                );
            }
            text.push('\n');
        }
        for section in Section::iter() {
            let row = |finding: &Finding| {
                let (id, title) = (cell(&inline(&finding.id)), cell(&prose(&finding.title())));
                let (status, standing) = (finding.status_word(), self.newest.standing(finding));
                format!("| {id} | {status} | {standing} | {} | {title} |\n", finding.count())
            };
            let rows = String::from_iter(
                self.findings.iter().filter(|it| it.section() == section).map(row),
            );
            if !rows.is_empty() {
                let head = "| Id | Status | In the newest release | Count | Title |\n|---|---|---|--:|---|";
                let _ = writeln!(text, "## {}\n\n{head}\n{rows}", section.heading());
            }
        }
        text += &Vec::from_iter(self.findings.iter().map(|it| it.issue_text(2))).join("\n");
        text
    }

    /// A new finding is a failure and a known one is skipped. An inconclusive campaign is an error.
    pub fn junit(&self, accept_published: bool) -> Result<String> {
        let mut suite = TestSuite::new("minifier_fuzz");
        for run in &self.runs {
            let mut status = TestCaseStatus::success();
            if let Some(doubt) = run.doubt {
                status = TestCaseStatus::non_success(NonSuccessKind::Error);
                status.set_message(format!("inconclusive: {doubt}"));
            }
            let mut case = TestCase::new(in_xml(&run.command), status);
            case.set_classname("campaigns")
                .set_time(std::time::Duration::from_secs_f64(run.seconds));
            suite.add_test_case(case);
        }
        for finding in &self.findings {
            let is_accepted = finding.is_accepted(accept_published);
            let mut status = if is_accepted && finding.regressions.is_empty() {
                TestCaseStatus::skipped()
            } else {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            };
            status
                .set_message(in_xml(&finding.title()))
                .set_description(in_xml(&finding.issue_text(1)));
            let mut case = TestCase::new(in_xml(&finding.id), status);
            case.set_classname(finding.witness.family.to_string());
            suite.add_test_case(case);
        }
        Ok(quick_junit::Report::new("minifier_fuzz").add_test_suite(suite).to_string()?)
    }

    pub fn html(&self) -> Result<String> {
        let findings = self.findings.iter().map(|finding| {
            let (witness, marks) = (&finding.witness, &finding.marks);
            json!({
                "id": finding.id, "title": finding.title(), "minifier": witness.family, "kind": witness.failure.kind,
                "status": finding.status_word(), "link": marks.link, "cause": marks.withdrawn.as_ref().or(marks.cause.as_ref()),
                "section": finding.section().heading(), "standing": self.newest.standing(finding),
                "reasons": finding.likelihood().reasons, "modelLabelled": marks.model_labelled,
                "count": finding.count(), "settings": format!("{}; {}", finding.newest_failing(), witness.settings()),
                "input": witness.case.source, "output": witness.failure.minified,
                "detail": super::wording::without_backtrace(&witness.failure.detail),
                "diff": witness.trace_diff(), "affected": affected(finding), "issue": finding.issue_text(1),
            })
        });
        let (discoveries, seconds) = self.discoveries();
        let data = json!({
            "findings": findings.collect::<Vec<_>>(), "counts": self.newest.counts(&self.findings),
            "discoveries": discoveries, "seconds": seconds,
        });
        // With no `<` in it, program text cannot end its element or open a comment.
        let data = data.to_string().replace('<', "\\u003c");
        Ok(PAGE.replace("/*SCRIPT*/", SCRIPT).replace("/*DATA*/", &data))
    }

    /// When each distinct finding first appeared, with the campaigns laid end to end, and their
    /// whole length. Without campaigns, the findings' own dates stand in.
    fn discoveries(&self) -> (Vec<f64>, f64) {
        let (mut seen, mut times, mut elapsed) = (BTreeSet::new(), Vec::new(), 0.0);
        for run in &self.runs {
            times.extend(
                run.discoveries
                    .iter()
                    .filter(|(id, _)| seen.insert(id))
                    .map(|(_, at)| elapsed + at),
            );
            elapsed += run.seconds;
        }
        if self.runs.is_empty() {
            let first =
                self.findings.iter().map(|finding| finding.first_seen).min().unwrap_or_default();
            times.extend(self.findings.iter().map(|finding| (finding.first_seen - first) as f64));
        }
        times.sort_by(f64::total_cmp);
        let end = times.last().map_or(elapsed, |last| last.max(elapsed));
        (times, end)
    }
}
