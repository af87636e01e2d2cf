//! Reading JavaScript. With `minifier::oxc`, this is the only code that names oxc's crates.

mod parse;
