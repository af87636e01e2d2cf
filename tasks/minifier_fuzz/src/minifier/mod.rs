//! The minifiers under test: oxc in this binary or built from source, npm packages, and any command.

mod assumptions;
mod bundlers;
mod command;
mod family;
mod from_source;
mod install;
mod interface;
mod native;
mod oxc;
mod presets;
mod reference;
mod remote;
mod rolldown;
mod spec;
mod stamp;
mod switched;
mod switches;

pub use family::{Family, NpmPackage};
pub use install::latest;
pub use interface::{Minified, Minifier, Request};
pub use native::as_javascript;
pub use oxc::Embedded;
pub use presets::Preset;
pub use remote::EMBEDDED_ROLE;
pub use spec::MinifierSpec;
pub use switched::{Branch, Condition, Switched, SwitchedCopy};
