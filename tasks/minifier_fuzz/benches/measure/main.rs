//! Measures the binary as a user runs it. `cargo bench -- NAME...` picks benchmarks.

mod hosts;
mod planted;
mod resources;
mod speed;
mod tool;
mod triage;

const BENCHMARKS: &[(&str, fn())] = &[
    ("speed", speed::by_mode),
    ("jobs", speed::by_jobs),
    ("memory", resources::by_seeds),
    ("size", resources::by_file_size),
    ("reduction", triage::reduction),
    ("grouping", triage::grouping),
    ("known-planted", planted::known::planted_bugs),
    ("known-pairs", planted::known::pairs),
    ("planted-oxc", planted::oxc::measure),
    ("planted-terser", planted::terser::measure),
    ("planted-rewrites", planted::terser::measure_rewrites),
    ("planted-fixes", planted::terser::measure_fixes),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, benchmark) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n## {name}\n");
            benchmark();
        }
    }
}
