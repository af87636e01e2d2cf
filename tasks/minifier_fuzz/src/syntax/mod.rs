//! Reading JavaScript. With `minifier::oxc`, this is the only code that names oxc's crates.

mod bindings;
mod edition;
mod edits;
mod fingerprint;
mod interface;
mod outline;
mod parse;
mod source_map;

pub use self::edition::edition;
pub use self::edits::edit;
pub use self::fingerprint::{Fingerprints, FunctionPrint, Visibility, fingerprint};
pub use self::interface::interface;
pub use self::outline::{Flag, Kind, Node, Outline, Role};
pub use self::source_map::check_source_map;
