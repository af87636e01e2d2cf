//! The commands that judge cases: a campaign and `check`. Also `generate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::arguments::{CampaignFlags, Common};
use super::cases::Cases;
use super::refresh::prepare_new;
use super::summary::Summary;
use super::{Outcome, print, print_json};
use crate::campaign::{Baseline, Campaign, Shard};
use crate::case::Goal;
use crate::corpus::{DepthProbe, inline_environment, read_named, test262_root};
use crate::findings::Store;
use crate::minifier::MinifierSpec;
use crate::runner::Source;
use crate::stored;
use crate::syntax::graph::Graph;
use crate::triage::{Origin, Plan};
use crate::verdict::bad_input;

const TERSER_BASELINE: &str = "corpus/terser/verdicts.json";
const TEST262_BASELINE: &str = "corpus/test262/verdicts.json";

pub fn campaign(cases: &Cases, flags: &CampaignFlags, common: &Common) -> Result<Outcome> {
    let origin = cases.origin()?;
    if cases.corpus.is_some() {
        common.adopt_project()?;
    }
    let minifier = common.minifier()?;
    let plan = cases.with_grammar(common.plan_for(origin, &minifier))?;
    let source = Source::open(&plan)?;
    let seeds = cases.numbers(&source, flags.time.is_some());
    let campaign = Campaign {
        baseline: baseline(flags, &plan)?,
        shard: flags.shard.unwrap_or(Shard::WHOLE),
        time: flags.time,
        batch_size: flags.batch_size,
        ..whole(plan, minifier, source, seeds, common)?
    };
    run(&campaign, flags.resume, common)
}

pub fn check(files: &[PathBuf], common: &Common) -> Result<Outcome> {
    common.adopt_project()?;
    let (mut probe, mut entries) = (DepthProbe::new(), Vec::new());
    for file in files {
        entries.extend(read_named(file, &common.options(), &mut probe)?);
    }
    let (numbers, minifier) = (0..entries.len() as u64, common.minifier()?);
    let plan = common.plan_for(Origin::Files, &minifier);
    run(&whole(plan, minifier, Source::Given(entries), numbers, common)?, false, common)
}

fn whole(
    plan: Plan,
    minifier: MinifierSpec,
    source: Source,
    seeds: std::ops::Range<u64>,
    common: &Common,
) -> Result<Campaign> {
    let (store, jobs) = (Store::open(common.out())?, common.jobs());
    Ok(Campaign {
        plan,
        minifier,
        source,
        store,
        seeds,
        jobs,
        baseline: None,
        shard: Shard::WHOLE,
        time: None,
        batch_size: None,
    })
}

fn baseline(flags: &CampaignFlags, plan: &Plan) -> Result<Option<Baseline>> {
    let baseline = match &flags.baseline {
        Some(path) => Some(
            stored::read::<Baseline>(path)?
                .ok_or_else(|| bad_input!("{}: no such file", path.display()))?,
        ),
        None if let Origin::Corpus(corpus) = &plan.origin
            && !(plan.invariants || plan.pinned || plan.no_assumptions) =>
        {
            let path = test262_root(corpus).map_or(TERSER_BASELINE, |_| TEST262_BASELINE);
            stored::read::<Baseline>(Path::new(path))?
                .filter(|baseline| baseline.minifier == plan.minifier)
        }
        None => None,
    };
    Ok(baseline.map(|baseline| baseline.select(plan.options.mangle)))
}

pub fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:20} {percent:>3}% {wide_msg}")?;
    Ok(ProgressBar::new(length).with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}

fn run(campaign: &Campaign, resume: bool, common: &Common) -> Result<Outcome> {
    let mut record = campaign.begin(super::command_line(), resume)?;
    let bar = progress_bar(campaign.time.map_or(record.share(), |time| time.as_secs()))?;
    campaign.run(&mut record, |record| {
        let rate = record.done as f64 / record.seconds;
        bar.set_message(format!(
            "{rate:.0}/s, {} findings: {}",
            record.findings.len(),
            record.tally
        ));
        bar.set_position(if record.is_timed() { record.seconds as u64 } else { record.done });
    })?;
    drop(bar);
    prepare_new(record.findings.keys(), &campaign.store, &campaign.minifier, common)?;
    Summary::new(&record, &campaign.store, campaign.baseline.as_ref())?.show(common)
}

pub fn generate(cases: &Cases, common: &Common) -> Result<Outcome> {
    let out = common.out.as_deref().ok_or_else(|| bad_input!("generate needs --out DIR"))?;
    let spec = common.minifier_spec()?.unwrap_or("oxc");
    let plan = common.plan(cases.origin()?, spec.to_owned(), MinifierSpec::family_of(spec)?);
    let plan = cases.with_grammar(plan)?;
    if !plan.has_seeds() {
        return Err(bad_input!("generate makes programs from seeds, so it does not take --corpus"));
    }
    let source = Source::open(&plan)?;
    fs::create_dir_all(out).map_err(|error| bad_input!("{}: {error}", out.display()))?;
    let (mut programs, mut bytes) = (0, 0);
    for seed in cases.numbers(&source, false).take_while(|_| !crate::process::interrupted()) {
        let mut case = match source.case(seed) {
            Ok(case) => case,
            Err(_) if cases.tests.is_some() => continue,
            Err((_, cause)) => return Err(anyhow::Error::msg(cause)),
        };
        // A file has room for one environment.
        case.environments.truncate(1);
        let case = inline_environment(&case).pop().unwrap_or(case);
        let (mut path, text) =
            (out.join(format!("{seed}.{}", case.goal.extension())), case.prelude + &case.source);
        let written = match case.goal {
            Goal::Graph => {
                path.set_extension("");
                fs::create_dir_all(&path).and_then(|()| Graph::parse(&text).write_to(&path))
            }
            _ => fs::write(&path, &text),
        };
        written.with_context(|| format!("cannot write {}", path.display()))?;
        (programs, bytes) = (programs + 1, bytes + text.len());
    }
    match common.json {
        true => print_json(&json!({"programs": programs, "bytes": bytes}))?,
        false => print(&format!("Wrote {programs} programs, {bytes} bytes, to {}", out.display()))?,
    }
    Ok(Outcome::default())
}
