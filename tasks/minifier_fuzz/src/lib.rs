//! A differential fuzzer for JavaScript minifiers. The product is the command line.
//!
//! Each module imports only from those declared above it.

mod assumption;

mod case;

mod syntax;

mod generate;

mod reduce;

mod findings;
