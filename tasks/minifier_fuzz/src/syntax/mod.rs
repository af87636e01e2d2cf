//! Reading JavaScript. With `minifier::oxc`, this is the only code that names oxc's crates.

mod bindings;
mod edition;
mod edits;
mod fingerprint;
mod function_diff;
mod interface;
mod limits;
mod monitor;
mod names;
mod outline;
mod parse;
mod quirks;
mod scan;
mod sites;
mod source_map;
mod suite;

pub use self::bindings::declarer;
pub use self::edition::edition;
pub use self::edits::edit;
pub use self::fingerprint::{FunctionPrint, Visibility, fingerprint};
pub use self::function_diff::{FunctionChanges, compare_functions};
pub use self::interface::interface;
pub use self::limits::{MAX_SOURCE_BYTES, check_limits};
pub use self::monitor::instrument;
pub use self::names::{
    count_await_names, count_const_assignments, count_with_statements, free_names, top_level_names,
    validate,
};
pub use self::outline::{Flag, Node, NodeKind, Outline, Role};
pub use self::parse::{grammar_error, source_type};
pub use self::quirks::quickjs_is_unreliable;
pub use self::scan::quoted_texts;
pub use self::sites::{Site, sites};
pub use self::source_map::check_source_map;
pub use self::suite::{SuiteCase, read_suite};
