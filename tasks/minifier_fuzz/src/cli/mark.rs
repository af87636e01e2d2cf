//! `mark`: what people say about findings.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use strum::VariantNames;

use super::arguments::Common;
use super::summary::finding_json;
use super::{Outcome, print, print_json};
use crate::findings::{Finding, Status, Store};
use crate::report::is_web_address;
use crate::verdict::bad_input;

#[derive(Args)]
#[command(
    override_usage = "minifier_fuzz mark <ID... | --all> [new | reported | accepted] [OPTIONS]"
)]
pub struct Marking {
    /// Findings by id, start of id or folder, then a status. A finding that is reported or
    /// accepted is known, and no longer fails a run
    #[arg(value_name = "ID", required_unless_present = "all")]
    words: Vec<PathBuf>,
    /// Every finding in --out
    #[arg(long)]
    all: bool,
    /// The upstream issue or pull request about it
    #[arg(long, value_name = "URL", value_parser = parse_link)]
    link: Option<String>,
    /// It is no bug, for this reason. It stays known, and leaves the counts. The status `new` undoes this
    #[arg(long, value_name = "REASON", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    withdraw: Option<String>,
    /// A title for the issue text
    #[arg(long)]
    title: Option<String>,
    /// A sentence or two for the issue text
    #[arg(long)]
    cause: Option<String>,
    /// Say in the issue text that a language model wrote the title and cause
    #[arg(long)]
    model_labelled: bool,
    /// Count it, now and later, under this finding, and remove its folder
    #[arg(long, value_name = "ID", conflicts_with_all = ["all", "link", "withdraw", "title", "cause", "model_labelled"])]
    duplicate_of: Option<String>,
}

fn parse_link(text: &str) -> Result<String, &'static str> {
    is_web_address(text).then(|| text.to_owned()).ok_or("give an address that starts with https://")
}

pub fn mark(marking: &Marking, common: &Common) -> Result<Outcome> {
    let status = marking.words.last().and_then(|word| word.to_str()?.parse::<Status>().ok());
    let names = &marking.words[..marking.words.len() - usize::from(status.is_some())];
    // Nothing is written until every name has been found.
    let chosen = marking.choose(names, common)?;
    marking.check(status, &chosen)?;
    let is_named_exactly =
        matches!((names, &chosen[..]), ([name], [(_, it)]) if name.ends_with(&it.id));

    let mut marked = Vec::new();
    for (store, finding) in &chosen {
        marked.push(match &marking.duplicate_of {
            Some(original) => {
                store.merge_duplicate(&finding.id, original).and_then(|()| store.get(original))?
            }
            None => store
                .update(&finding.id, |it| marking.apply(status, it))
                .and_then(|()| store.get(&finding.id))?,
        });
    }
    if marking.duplicate_of.is_some() {
        marked.drain(..marked.len() - 1);
    }
    let mut objects = marked.iter().map(|it| finding_json(it, it.count()));
    let line = |it: &Finding| format!("{} is {}: {}", it.id, it.status_word(), it.title());
    match (common.json, is_named_exactly) {
        (true, true) => print_json(&objects.next().unwrap_or_default())?,
        (true, false) => print_json(&json!({"findings": Value::from_iter(objects)}))?,
        (false, _) => print(&Vec::from_iter(marked.iter().map(line)).join("\n"))?,
    }
    Ok(Outcome::default())
}

impl Marking {
    fn choose(&self, names: &[PathBuf], common: &Common) -> Result<Vec<(Store, Finding)>> {
        let statuses = Status::VARIANTS.join(", ");
        let mut chosen = match (self.all, names) {
            (true, []) => Store::open_existing(common.out())?.starting_with("")?,
            (true, [word, ..]) => {
                return Err(bad_input!(
                    "--all takes no ids, and {} is no status: use {statuses}",
                    word.display()
                ));
            }
            (false, _) => Vec::new(),
        };
        for name in names {
            let found = Store::select(name, common.out())?;
            let (name, out) = (name.display(), common.out().display());
            if found.is_empty() {
                return Err(bad_input!(
                    "{name} is no finding in {out}, nor one of the statuses {statuses}"
                ));
            }
            if found.len() > 1 && self.duplicate_of.is_some() {
                return Err(bad_input!(
                    "{} ids start with {name}, and --duplicate-of removes folders: name each",
                    found.len()
                ));
            }
            chosen.extend(found);
        }
        let mut seen = std::collections::BTreeSet::new();
        chosen.retain(|(store, it)| seen.insert(store.folder(&it.id).canonicalize().ok()));
        match chosen.is_empty() {
            true if self.all => Err(bad_input!("{} holds no finding", common.out().display())),
            true => Err(bad_input!("name a finding before the status, or give --all")),
            false => Ok(chosen),
        }
    }

    fn check(&self, status: Option<Status>, chosen: &[(Store, Finding)]) -> Result<()> {
        let texts = [&self.link, &self.withdraw, &self.title, &self.cause, &self.duplicate_of];
        let says_nothing =
            status.is_none() && !self.model_labelled && texts.iter().all(|it| it.is_none());
        let lacks_link =
            self.link.is_none() && chosen.iter().any(|(_, it)| it.marks.link.is_none());
        let is_own_duplicate =
            chosen.iter().any(|(_, it)| Some(&it.id) == self.duplicate_of.as_ref());
        let mistakes = [
            (says_nothing, "give a status (new, reported or accepted), or a flag such as --link"),
            (status == Some(Status::Reported) && lacks_link, "`reported` needs --link URL"),
            (
                status == Some(Status::New) && self.withdraw.is_some(),
                "a withdrawn finding cannot be `new`",
            ),
            (
                status.is_some() && self.duplicate_of.is_some(),
                "a status cannot be used with --duplicate-of",
            ),
            (is_own_duplicate, "--duplicate-of takes the id of another finding in the same folder"),
            (
                chosen.len() > 1 && (self.title.is_some() || self.cause.is_some()),
                "--title and --cause are for one finding at a time",
            ),
        ];
        mistakes
            .into_iter()
            .find(|(holds, _)| *holds)
            .map_or(Ok(()), |(_, text)| Err(bad_input!("{text}")))
    }

    fn apply(&self, status: Option<Status>, finding: &mut Finding) {
        let status =
            status.or((self.withdraw.is_some() && !finding.is_known()).then_some(Status::Accepted));
        if status.is_some() {
            finding.accept_regressions();
        }
        let marks = &mut finding.marks;
        marks.status = status.unwrap_or(marks.status);
        marks.withdrawn.take_if(|_| status == Some(Status::New));
        let keeps_text = marks.title.is_some() && self.title.is_none()
            || marks.cause.is_some() && self.cause.is_none();
        for (field, given) in [
            (&mut marks.link, &self.link),
            (&mut marks.withdrawn, &self.withdraw),
            (&mut marks.title, &self.title),
            (&mut marks.cause, &self.cause),
        ] {
            // `list` has one line for each finding.
            let line = given.as_ref().map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
            *field = line.or(field.take());
        }
        // The notice stays for as long as any of the model's words do.
        let has_text = marks.title.is_some() || marks.cause.is_some();
        marks.model_labelled =
            self.model_labelled && has_text || marks.model_labelled && keeps_text;
    }
}
