//! A differential fuzzer for JavaScript minifiers. The product is the command line.
//!
//! Each module imports only from those declared above it.

mod assumption;

mod package;

mod case;

mod verdict;

mod progress;

mod stored;

mod process;

mod syntax;

mod generate;

mod mutate;

mod corpus;

mod minifier;

mod engine;

mod oracle;

mod reduce;

mod cure;

mod triage;

mod findings;

mod report;

mod runner;

mod campaign;

mod releases;

mod locate;

mod cli;

pub use cli::main;
