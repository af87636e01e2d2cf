//! Reading JavaScript. With `minifier::oxc`, this is the only code that names oxc's crates.

mod bindings;
mod commonjs;
mod compile;
mod conditions;
mod counters;
mod edition;
mod edits;
mod fingerprint;
mod function_diff;
pub mod graph;
mod instructions;
mod interface;
mod liberties;
mod limits;
mod linked;
mod names;
mod outline;
mod parse;
mod probes;
mod quirks;
mod scan;
mod source_map;
mod splice;
mod suite;
mod top_level;

pub use self::bindings::declarer;
pub use self::commonjs::{Found, commonjs_exports};
pub use self::compile::compile;
pub use self::conditions::{FoundCondition, add_switches};
pub use self::counters::{Extent, Regions};
pub use self::edition::{edition, proposal_in};
pub use self::edits::edit;
pub use self::fingerprint::{FunctionPrint, Visibility, fingerprint};
pub use self::function_diff::{FunctionChanges, compare_functions};
pub use self::instructions::{Instructions, mangle_unquoted};
pub use self::interface::{framework_directives, interface};
pub use self::limits::{MAX_SOURCE_BYTES, check_depth, check_limits};
pub use self::linked::{
    Linked, Provider, import_of, imported, is_declared_pure, is_load, may_have_effects, requested,
    requests,
};
pub use self::names::{
    count_await_names, count_const_assignments, count_declarations, count_unreached_declarations,
    count_with_statements, declared_names, free_names, global_names, property_names,
    rename_property, validate,
};
pub use self::outline::{Flag, Node, NodeKind, Outline, Role};
pub use self::parse::{dialect, grammar_error, is_module, source_type};
pub use self::probes::instrument;
pub use self::quirks::{quickjs_is_unreliable, v8_is_unreliable};
pub use self::scan::quoted_texts;
pub use self::source_map::{Mapping, check_source_map, read_mappings};
pub use self::splice::{Change, spliced};
pub use self::suite::{SuiteCase, read_suite};
pub use self::top_level::{TopLevel, host_needs, is_supplied, top_level};
