//! A differential fuzzer for JavaScript minifiers. The product is the command line.
//!
//! Each module imports only from those declared above it.

mod assumption;

mod case;

mod verdict;

mod stored;

mod process;

mod syntax;

mod generate;

mod corpus;

mod minifier;

mod engine;

mod oracle;

mod reduce;

mod findings;

mod campaign;

mod cli;

pub use cli::main;
