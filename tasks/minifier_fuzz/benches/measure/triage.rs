//! How well real failures are reduced and grouped.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::hosts::{filler, sound_programs};
use crate::tool::Folder;

const BURIALS: usize = 20;

fn seed_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seeds").join(name))
        .unwrap()
}

fn percentile(values: &mut [f64], percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

pub fn reduction() {
    let folder = Folder::new();
    let campaign = folder.run("--seeds 0..30000 --mangle --no-shrink --out unreduced");
    let (mut before, mut after, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for failure in campaign.list("findings") {
        let name = if failure["goal"] == "module" { "failing.mjs" } else { "failing.js" };
        let source = failure["source"].as_str().unwrap();
        folder.write(name, source);
        let flags: Vec<&str> =
            failure["flags"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let run = folder.run(&format!("reduce {name} {}", shlex::try_join(flags).unwrap()));
        before.push(source.len() as f64);
        after.push(run.json["source"].as_str().unwrap().len() as f64);
        seconds.push(run.cpu_seconds);
    }
    println!("{} failures, median {} bytes.", before.len(), percentile(&mut before, 50));
    for percent in [50, 95, 100] {
        let (bytes, seconds) = (percentile(&mut after, percent), percentile(&mut seconds, percent));
        println!(
            "{percent}% reduce to at most {bytes} bytes; {percent}% take at most {seconds:.2} CPU-seconds."
        );
    }

    let half = filler(&sound_programs(400), 100_000);
    let large = format!("{half}{}{half}", seed_file("unary-plus-dropped-before-mutation.js"));
    folder.write("large.js", &large);
    let run = folder.run("reduce large.js");
    let reduced = run.json["source"].as_str().unwrap();
    println!("{} bytes reduce to {} in {:.1} s.", large.len(), reduced.len(), run.seconds);
}

/// Buries each seed that the embedded oxc fails between generated programs.
pub fn grouping() {
    let hosts = sound_programs(2 * BURIALS);
    let expected: Value = serde_json::from_str(&seed_file("expected.json")).unwrap();
    let seeds = expected["seeds"].as_object().unwrap().iter();
    let mut seeds_by_finding = BTreeMap::<String, Vec<&str>>::new();
    for (name, _) in seeds.filter(|(_, it)| it["minifier"] == "oxc" && it["verdict"] == "failed") {
        let (folder, bug) = (Folder::new(), seed_file(name));
        for (index, pair) in hosts.chunks(2).enumerate() {
            folder.write(&format!("{index}-{name}"), &pair.join(&bug));
        }
        let run = folder.run("--corpus . --mangle");
        println!(
            "{name}: {} of {BURIALS} fail, in {} findings",
            run.json["failed"],
            run.list("findings").len()
        );
        for finding in run.list("findings") {
            seeds_by_finding.entry(finding["id"].to_string()).or_default().push(name);
        }
    }
    seeds_by_finding.retain(|_, names| names.len() > 1);
    println!("Findings that hold more than one seed: {seeds_by_finding:?}");
}
