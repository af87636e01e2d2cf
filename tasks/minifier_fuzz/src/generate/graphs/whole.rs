//! Graphs that one production of the grammar writes, with all their files.

use super::names::with_pooled_names;
use crate::generate::writer::Writer;
use crate::syntax::graph::{File, Graph};

/// What starts a file in such a production, around its name.
const FILE_START: [&str; 2] = ["$file(", ");"];

pub fn write(writer: &mut Writer) -> Graph {
    let text = writer.fragment("whole_graph");
    let files = text.split(FILE_START[0]).filter_map(|part| part.split_once(FILE_START[1]));
    let named = |(name, text): (&str, &str)| {
        with_pooled_names(File::new(name, format!("{}\n", text.trim())), &mut writer.random)
    };
    Graph { files: files.map(named).collect() }
}
