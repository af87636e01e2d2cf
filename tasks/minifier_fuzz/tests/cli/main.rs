//! The command line, as scripts and people use it. Tests that need more than Rust are ignored
//! unless `--ignored` is given.

mod adapters;
mod bundlers;
mod campaigns;
mod contract;
mod faults;
mod formats;
mod grammar;
mod inputs;
mod issues;
mod judging;
mod known;
mod locate;
mod marking;
mod npm;
mod packages;
mod published;
mod releases;
mod reports;
mod sandbox;
mod source_builds;
mod test262;
mod triage;
mod verdicts;
