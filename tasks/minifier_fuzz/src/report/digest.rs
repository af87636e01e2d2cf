//! The generated parts of the pages that list this project's findings.

use anyhow::Result;
use strum::IntoEnumIterator;

use super::markdown::{cell, fenced, inline, is_web_address, prose};
use super::{Count, Section};
use crate::findings::{Finding, Newest, NewestVerdict, Store};
use crate::minifier::Family;
use crate::verdict::{FailureKind, bad_input};

/// How many bugs are listed for each tool but oxc.
const PER_TOOL: usize = 5;
/// A longer input would make its row of the table hard to read.
const MAX_QUOTED: usize = 90;

/// Those that the newest release of `family` has, likeliest in real code first.
fn live<'a>(
    findings: &'a [Finding],
    newest: &Newest,
    family: Family,
    section: Section,
) -> Vec<&'a Finding> {
    let mut live = Vec::from_iter(findings.iter().filter(|it| {
        it.witness.family == family
            && it.section() == section
            && newest.standing(it) == NewestVerdict::Live
    }));
    live.sort_by_cached_key(|it| newest.place(it));
    live
}

/// The page about oxc, with the text between each pair of markers rebuilt from `findings`. Markers
/// that name a finding get its example, and keep it out of the tables.
pub fn of_oxc(page: &str, findings: &[Finding], store: &Store) -> Result<String> {
    let newest = Newest::of(findings);
    let mut rest = live(findings, &newest, Family::Oxc, Section::Bugs);
    let release = newest.release(Family::Oxc).map(ToString::to_string).unwrap_or_default();
    let linked = rest.iter().filter(|it| it.marks.link.is_some()).count();
    let headline = format!(
        "**oxc {release} gets {} small programs wrong.** Upstream has a thread on {linked} of them.\n",
        rest.len()
    );
    let mut parts = vec![("headline", headline)];
    let markers =
        page.lines().filter_map(|it| it.strip_prefix("<!-- begin ")?.strip_suffix(" -->"));
    for id in markers.filter(|name| name.starts_with("oxc-")) {
        let (Some(at), Ok(example)) = (
            rest.iter().position(|it| it.id == id),
            crate::stored::read_text(&store.folder(id).join("example.mjs")),
        ) else {
            return Err(bad_input!(
                "the report opens with {id}, which is no live bug with an example"
            ));
        };
        parts.push((id, in_full(rest.remove(at), &example)));
    }
    let (with_eval, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| it.needs_eval());
    let (lost, rest): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|it| it.witness.failure.kind == FailureKind::LostThrow);
    parts.extend([
        ("rest", table(&rest)),
        ("lost", table(&lost)),
        ("eval", table(&with_eval)),
        ("growth", table(&live(findings, &newest, Family::Oxc, Section::Growth))),
    ]);
    parts.iter().try_fold(page.to_owned(), |page, (name, text)| replace_between(&page, name, text))
}

/// The page about every other minifier and bundler, rebuilt in the same way.
pub fn of_others(page: &str, findings: &[Finding]) -> Result<String> {
    let newest = Newest::of(findings);
    let list = |family| {
        let (bugs, release) =
            (live(findings, &newest, family, Section::Bugs), newest.release(family)?);
        let first = &bugs[..bugs.len().min(PER_TOOL)];
        (!bugs.is_empty()).then(|| format!("## {family} {release}\n\n{}", table(first)))
    };
    let lists = Vec::from_iter(Family::iter().filter(|it| *it != Family::Oxc).filter_map(list));
    let page = replace_between(page, "counts", &Count::table(&newest.counts(findings)))?;
    replace_between(&page, "lists", &lists.join("\n"))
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
    let upstream = finding.marks.link.as_ref().filter(|it| is_web_address(it));
    let upstream = upstream.map(|it| format!(", [upstream](<{it}>)")).unwrap_or_default();
    format!("[{0}](findings/{0}/issue.md){upstream}", finding.id)
}

fn in_full(finding: &Finding, example: &str) -> String {
    let cause =
        finding.marks.cause.as_ref().map(|it| format!("{} ", prose(it))).unwrap_or_default();
    let place = finding.blame().places.first().map(|it| {
        format!(
            "Look in {}, at {}. ",
            inline(&it.function),
            inline(&format!("{}:{}", it.file, it.line))
        )
    });
    let (title, example) = (prose(&finding.title()), fenced("js", example));
    format!("### {title}\n\n{cause}{}{}\n\n{example}", place.unwrap_or_default(), links(finding))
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
