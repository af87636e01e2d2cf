//! Copies of oxc's crates with a switch around each condition.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::conditions::{DECLARATION, add_switches};
use super::project::write_if_changed;
use crate::minifier::{Condition, stamp};

/// The crates that decide what the minifier writes.
pub const SWITCHED: &[&str] =
    &["oxc_codegen", "oxc_ecmascript", "oxc_mangler", "oxc_minifier", "oxc_semantic"];
/// Each crate numbers its own conditions, so that an edit to one leaves the others built.
const CONDITIONS_PER_CRATE: u32 = 1 << 17;

/// Writes the copy of the crate `name`, which is in `folder`, and gives its conditions. Places call
/// that folder `shown`.
pub fn copy_crate(
    name: &str,
    folder: &Path,
    shown: &Path,
    copy: &Path,
) -> Result<BTreeMap<u32, Condition>> {
    let first = SWITCHED.iter().take_while(|it| **it != name).count() as u32 * CONDITIONS_PER_CRATE;
    let mut conditions = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|it| !stamp::is_left_out(it)).flatten() {
        let (Ok(mut text), file) =
            (fs::read_to_string(entry.path()), entry.path().strip_prefix(folder)?)
        else {
            continue;
        };
        // Generated code only walks the tree.
        let is_handwritten = file.starts_with("src")
            && file.extension().is_some_and(|it| it == "rs")
            && !file.iter().any(|it| it == "generated");
        let (place, next) = (shown.join(file), first + conditions.len() as u32);
        if is_handwritten
            && let Some((switched, found)) = add_switches(&place.to_string_lossy(), &text, next)
        {
            conditions.extend(found);
            text = switched;
        }
        if file == "src/lib.rs" {
            text += DECLARATION;
        }
        write_if_changed(&copy.join(file), &text)?;
    }
    Ok((first..).zip(conditions).collect())
}
