//! Where grammar files come from: this binary, or a folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::verdict::bad_input;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GrammarFile {
    pub name: String,
    pub text: String,
}

macro_rules! embed {
    ($($name:ident)+) => {
        [$((
            concat!("grammar/", stringify!($name), ".grammar"),
            include_str!(concat!("../../../grammar/", stringify!($name), ".grammar")),
        )),+]
    };
}

pub fn built_in() -> Vec<GrammarFile> {
    // Their order decides which program a seed gives.
    let files = embed!(
        algebra indirect_writes annotations assumptions asynchrony builtins small_functions classes
        compiled_helpers conditions control conversions overlooked_parts dataflow declarations
        effects helper_bodies folding functions graphs header_scopes helpers buried_effects
        object_identity compiled_idioms inlining literals modules near_misses objects patterns
        expression_positions printing proposals write_only_objects references shadowing
        shared_variables enclosing_function probe_lists near_duplicates top_level values
        whole_graphs
    );
    files.map(|(name, text)| GrammarFile { name: name.to_owned(), text: text.to_owned() }).into()
}

/// The `*.grammar` files directly in a folder, in order of name. The names leave the folder out,
/// so that shards on different machines agree.
pub fn read_folder(folder: &Path) -> Result<Vec<GrammarFile>> {
    let unreadable = |path: &Path, error| bad_input!("{}: {error}", path.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))? {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".grammar") && !name.starts_with('.') {
            let path = entry.path();
            let text = fs::read_to_string(&path).map_err(|error| unreadable(&path, error))?;
            files.push(GrammarFile { name, text: text.replace("\r\n", "\n") });
        }
    }
    if files.is_empty() {
        return Err(bad_input!("{}: holds no .grammar file", folder.display()));
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}
