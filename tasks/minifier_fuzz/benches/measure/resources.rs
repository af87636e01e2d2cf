//! How memory and time grow with the number of seeds and the size of a file.

use crate::hosts::{filler, sound_programs};
use crate::tool::{Folder, Outcome};

fn peaks(run: &Outcome) -> String {
    let megabytes = |part| run.number(&format!("/resources/usage/peak_{part}_bytes")) / 1e6;
    format!("parent {:.0} MB, largest worker {:.0} MB", megabytes("parent"), megabytes("worker"))
}

pub fn by_seeds() {
    for seeds in [100_000, 1_000_000] {
        let run = Folder::new().run(&format!("--seeds 0..{seeds} --mangle --no-shrink"));
        println!("{seeds} seeds: {}", peaks(&run));
    }
}

pub fn by_file_size() {
    let (folder, hosts) = (Folder::new(), sound_programs(200));
    for megabytes in [1, 10] {
        folder.write("large.js", &filler(&hosts, megabytes * 1_000_000));
        let run = folder.run("check large.js --invariants --mangle --no-shrink");
        let verdict = &run.list("results")[0]["verdict"];
        println!("{megabytes} MB, {verdict}: {:.2} CPU-seconds, {}", run.cpu_seconds, peaks(&run));
    }
}
