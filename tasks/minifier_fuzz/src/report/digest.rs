//! The generated parts of `oxc-minifier-fuzzing.md`.

use anyhow::Result;

use super::markdown::{cell, fenced, inline, is_web_address, prose};
use super::{Count, Section};
use crate::findings::{Finding, Newest, Printout, Standing};
use crate::minifier::Family;
use crate::verdict::bad_input;

const IN_FULL: usize = 10;
/// A longer input would make its row of the table hard to read.
const MAX_QUOTED: usize = 90;

/// `page` with the text between each pair of markers rebuilt from `findings`.
pub fn rebuild(page: &str, findings: &[Finding]) -> Result<String> {
    let newest = Newest::of(findings);
    let is_live =
        |it: &&Finding| it.witness.family == Family::Oxc && newest.standing(it) == Standing::Live;
    let mut live = Vec::from_iter(findings.iter().filter(is_live));
    live.sort_by_cached_key(|it| newest.place(it));
    let within =
        |section| Vec::from_iter(live.iter().copied().filter(|it| it.section() == section));
    let (bugs, growth) = (within(Section::Bugs), within(Section::Growth));
    let (first, rest) = bugs.split_at(bugs.len().min(IN_FULL));
    let release = newest.release(Family::Oxc).map(ToString::to_string).unwrap_or_default();
    let linked = bugs.iter().filter(|it| it.triage.link.is_some()).count();
    let parts = [
        (
            "headline",
            format!(
                "**oxc {release} gets {} small programs wrong.** Upstream has a thread on {linked} of them.\n",
                bugs.len()
            ),
        ),
        (
            "first",
            Vec::from_iter(first.iter().enumerate().map(|(at, it)| in_full(at + 1, it))).join("\n"),
        ),
        ("rest", table(rest)),
        ("growth", table(&growth)),
        ("counts", Count::table(&newest.counts(findings))),
    ];
    parts.iter().try_fold(page.to_owned(), |page, (name, text)| replace_between(&page, name, text))
}

/// The outermost markers count, since program text between them may spell one.
fn replace_between(page: &str, name: &str, text: &str) -> Result<String> {
    let (begin, end) = (format!("<!-- begin {name} -->\n"), format!("<!-- end {name} -->\n"));
    match page.find(&begin).zip(page.rfind(&end)).filter(|(from, to)| from < to) {
        Some((from, to)) => Ok(format!("{}{begin}\n{text}\n{}", &page[..from], &page[to..])),
        None => Err(bad_input!("the report lacks {} or {}", begin.trim(), end.trim())),
    }
}

fn links(finding: &Finding) -> String {
    let upstream = finding.triage.link.as_ref().filter(|it| is_web_address(it));
    let upstream = upstream.map(|it| format!(", [upstream](<{it}>)")).unwrap_or_default();
    format!("[{0}](findings/{0}/issue.md){upstream}", finding.id)
}

fn in_full(number: usize, finding: &Finding) -> String {
    let issue = finding.issue();
    let cause =
        finding.triage.cause.as_ref().map(|it| format!("{}\n\n", prose(it))).unwrap_or_default();
    let output = if issue.minified.trim().is_empty() { "nothing" } else { issue.minified.trim() };
    let code =
        format!("{}\n// becomes: {}", issue.case.source.trim_end(), output.replace('\n', "\n// "));
    let run = |Printout { stdout, error }: &Printout| match (stdout.trim().is_empty(), error) {
        (true, None) => "prints nothing".to_owned(),
        (true, Some(error)) => format!("throws {}", inline(error)),
        (false, None) => format!("prints {}", inline(stdout)),
        (false, Some(error)) => format!("prints {} and throws {}", inline(stdout), inline(error)),
    };
    let result = match issue.printed() {
        Some(it) => {
            format!("The input {}, and the output {}. ", run(&it.expected), run(&it.actual))
        }
        None if issue.detail.is_empty() => String::new(),
        None => format!("{}. ", inline(&issue.detail)),
    };
    let (title, settings) = (prose(&finding.title()), finding.witness.settings());
    format!(
        "### {number}. {title}\n\n{cause}{}\n{result}Settings: {settings}. {}\n",
        fenced("js", &code),
        links(finding)
    )
}

fn table(findings: &[&Finding]) -> String {
    let row = |finding: &&Finding| {
        let input = inline(&finding.witness.case.source);
        let input = if input.len() <= MAX_QUOTED { cell(&input) } else { String::new() };
        format!("| {} | {input} | {} |\n", cell(&prose(&finding.title())), cell(&links(finding)))
    };
    match findings {
        [] => "None.\n".to_owned(),
        _ => {
            "| What goes wrong | Input, if short | Issue text |\n|---|---|---|\n".to_owned()
                + &String::from_iter(findings.iter().map(row))
        }
    }
}
