//! Cases per CPU-second, and where the time goes.

use crate::tool::Folder;

const MODES: &[&str] = &[
    "--seeds 0..30000",
    "--contexts --seeds 0..2000",
    "--scopes --seeds 0..2000",
    "--edits --seeds 0..3000",
    "--invariants --seeds 0..30000",
    "--minifier oxc@0.157.0 --seeds 0..10000",
    "--minifier terser@5.51.4 --seeds 0..3000",
];
const PHASES: &[&str] =
    &["generate", "minify", "parse", "make-contexts", "execute", "trace", "confirm"];

/// Phases are timed by the clock, so the machine has to be idle.
pub fn by_mode() {
    println!("| Mode | Cases per CPU-second | {} | other |", PHASES.join(" | "));
    println!("|---|{}", "---:|".repeat(PHASES.len() + 2));
    for mode in MODES {
        let run = Folder::new().run(&format!("{mode} --mangle --no-shrink --jobs 1"));
        let seconds = run.number("/resources/seconds");
        let mut shares: Vec<f64> = PHASES
            .iter()
            .map(|phase| run.number(&format!("/resources/phases/{phase}")) / seconds)
            .collect();
        shares.push(1.0 - shares.iter().sum::<f64>());
        let shares: String =
            shares.iter().map(|share| format!(" {:.0}% |", 100.0 * share)).collect();
        println!("| `{mode}` | {:.0} |{shares}", run.number("/cases") / run.cpu_seconds);
    }
}

pub fn by_jobs() {
    let [one, two] = [1, 2].map(|jobs| {
        Folder::new().run(&format!("--seeds 0..60000 --mangle --no-shrink --jobs {jobs}")).seconds
    });
    println!("One job: {one:.1} s. Two jobs: {two:.1} s, {:.2} times as fast.", one / two);
}
