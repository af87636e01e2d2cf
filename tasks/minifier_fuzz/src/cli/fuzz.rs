//! The commands that judge cases: a campaign, `check` and `reduce`. Also `generate`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::arguments::{CampaignFlags, Cases, Common};
use super::summary::Summary;
use super::{Exit, print, print_json};
use crate::campaign::{Baseline, Campaign, Origin, Plan, Shard, Source, Triager};
use crate::corpus::{DepthProbe, Entry, read_program};
use crate::findings::Store;
use crate::minifier::MinifierSpec;
use crate::stored;
use crate::verdict::{Verdict, bad_input};

const DEFAULT_BASELINE: &str = "corpus/terser/verdicts.json";

pub fn campaign(cases: &Cases, flags: &CampaignFlags, common: &Common) -> Result<Exit> {
    let origin = cases.origin()?;
    let subject = common.subject()?;
    let plan = common.plan_for(origin, &subject);
    let source = Source::open(&plan)?;
    let seeds = match flags.time {
        Some(_) => cases.seed.unwrap_or_default()..u64::MAX,
        None => cases.numbers(&source),
    };
    let campaign = Campaign {
        baseline: baseline(flags, &plan)?,
        shard: flags.shard.unwrap_or(Shard::WHOLE),
        time: flags.time,
        batch_size: flags.batch_size,
        ..whole(plan, subject, source, seeds, common)?
    };
    run(&campaign, flags.resume, common)
}

pub fn check(files: &[PathBuf], common: &Common) -> Result<Exit> {
    let mut probe = DepthProbe::new();
    let read = |file: &PathBuf| {
        Ok(Entry {
            name: file.display().to_string(),
            case: Ok(read_program(file, &common.options(), &mut probe)?),
        })
    };
    let source = Source::Given(files.iter().map(read).collect::<Result<_>>()?);
    let subject = common.subject()?;
    let plan = common.plan_for(Origin::Files, &subject);
    run(&whole(plan, subject, source, 0..files.len() as u64, common)?, false, common)
}

fn whole(
    plan: Plan,
    subject: MinifierSpec,
    source: Source,
    seeds: std::ops::Range<u64>,
    common: &Common,
) -> Result<Campaign> {
    let (store, jobs) = (Store::open(common.out())?, common.jobs());
    Ok(Campaign {
        plan,
        subject,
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
        None if matches!(plan.origin, Origin::Corpus(_))
            && !(plan.invariants || plan.pinned || plan.no_assumptions) =>
        {
            stored::read::<Baseline>(Path::new(DEFAULT_BASELINE))?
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

fn run(campaign: &Campaign, resume: bool, common: &Common) -> Result<Exit> {
    let mut record = campaign.begin(resume)?;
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
    Summary::new(&record, &campaign.store, campaign.baseline.as_ref())?.show(common.json)
}

pub fn reduce(file: &Path, common: &Common) -> Result<Exit> {
    let case = read_program(file, &common.options(), &mut DepthProbe::new())?;
    let subject = common.subject()?;
    let plan = common.plan_for(Origin::Files, &subject);
    let mut triager = Triager::new(&plan, &subject)?;
    let examined = triager.examine(case, file.display().to_string())?;
    let Some(witness) = examined.witness else {
        let verdict = format!("{} {}", examined.verdict.name(), examined.verdict.reason());
        eprintln!(
            "{}: nothing to reduce, as the verdict is: {}",
            file.display(),
            verdict.trim_end()
        );
        if common.json {
            print_json(
                &json!({"verdict": examined.verdict.name(), "reason": examined.verdict.reason()}),
            )?;
        }
        return Ok(if matches!(examined.verdict, Verdict::Skipped(..)) {
            Exit::Inconclusive
        } else {
            Exit::Clean
        });
    };
    let witnesses = triager.shrink(&witness, &mut |_, _| false)?;
    let store = Store::open(common.out())?;
    if common.out.is_some() {
        witnesses
            .iter()
            .try_for_each(|witness| store.save(&store.canonical(witness.id()), witness))?;
    }
    let (reduced, id) = (&witnesses[0], store.canonical(witnesses[0].id()));
    if common.json {
        let (failure, flags) = (&reduced.failure, reduced.case.options.flags());
        print_json(&json!({
            "verdict": "failed", "id": id, "kind": failure.kind, "stage": reduced.stage(), "flags": flags,
            "source": reduced.case.source, "minified": failure.minified,
        }))?;
    } else {
        eprintln!("{} in {} ({})", reduced.failure.kind, reduced.stage(), reduced.settings());
        print(reduced.case.source.trim_end())?;
    }
    Ok(if store.get(&id).is_ok_and(|finding| finding.is_known()) {
        Exit::Clean
    } else {
        Exit::NewFinding
    })
}

pub fn generate(cases: &Cases, common: &Common) -> Result<Exit> {
    let out = common.out.as_deref().ok_or_else(|| bad_input!("generate needs --out DIR"))?;
    let spec = common.minifier_spec()?.unwrap_or("oxc");
    let plan = common.plan(cases.origin()?, spec.to_owned(), MinifierSpec::family_of(spec)?);
    if !plan.has_seeds() {
        return Err(bad_input!("generate makes programs from seeds, so it does not take --corpus"));
    }
    let source = Source::open(&plan)?;
    fs::create_dir_all(out).map_err(|error| bad_input!("{}: {error}", out.display()))?;
    let (mut programs, mut bytes) = (0, 0);
    for seed in cases.numbers(&source).take_while(|_| !crate::campaign::interrupted()) {
        let case = source.case(seed).map_err(anyhow::Error::msg)?;
        let (path, text) =
            (out.join(format!("{seed}.{}", case.goal.extension())), case.prelude + &case.source);
        fs::write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
        (programs, bytes) = (programs + 1, bytes + text.len());
    }
    match common.json {
        true => print_json(&json!({"programs": programs, "bytes": bytes}))?,
        false => print(&format!("Wrote {programs} programs, {bytes} bytes, to {}", out.display()))?,
    }
    Ok(Exit::Clean)
}
