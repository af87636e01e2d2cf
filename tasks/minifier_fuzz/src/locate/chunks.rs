//! The unminified files that are searched together.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::sources::{Location, Sources};
use super::{parts, user_test::Files};
use crate::case::{Goal, Options};
use crate::corpus::{DepthProbe, read_alone};
use crate::syntax::{Node, NodeKind, Outline};
use crate::verdict::bad_input;

const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];

/// A node of a chunk. The root stands for the whole chunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub chunk: usize,
    pub node: usize,
}

impl Part {
    /// Another node of the same chunk.
    pub fn at(self, node: usize) -> Self {
        Self { node, ..self }
    }
}

pub struct Chunk {
    /// Where it is, or would be, in the real project.
    pub file: PathBuf,
    pub bytes: Vec<u8>,
    pub outline: Outline,
    sources: Sources,
}

impl Chunk {
    /// `real_of` says where a file beside it is in the real project.
    pub fn read(
        path: &Path,
        goal: Option<Goal>,
        real_of: &dyn Fn(&Path) -> PathBuf,
    ) -> Result<Self> {
        let case = read_alone(path, &Options::default(), &mut DepthProbe::new())?;
        let outline = Outline::parse_valid(&case.source, goal.unwrap_or(case.goal))
            .map_err(|error| bad_input!("{}: {error}", path.display()))?;
        let canonical = path.canonicalize()?;
        let sources = Sources::of(&canonical, &case.source, real_of);
        Ok(Self { file: real_of(&canonical), bytes: fs::read(path)?, outline, sources })
    }
}

pub struct Chunks(pub Vec<Chunk>);

impl Chunks {
    /// The file at `path`, or the JavaScript files in that folder.
    pub fn at(path: &Path) -> Result<Self> {
        let mut chunks = Vec::<Chunk>::new();
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|it| it.depth() == 0 || it.file_name() != "node_modules")
        {
            let entry = entry.map_err(|error| bad_input!("{error}"))?;
            let is_code =
                entry.path().extension().is_some_and(|it| EXTENSIONS.iter().any(|end| it == *end));
            if !entry.path().is_dir() && (is_code || entry.depth() == 0) {
                let chunk = Chunk::read(entry.path(), None, &Path::to_owned)?;
                if chunks.iter().all(|other| other.file != chunk.file) {
                    chunks.push(chunk);
                }
            }
        }
        if chunks.is_empty() {
            return Err(bad_input!("{} holds no .js, .mjs or .cjs file", path.display()));
        }
        Ok(Self(chunks))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.0.iter().map(|chunk| chunk.file.clone()).collect()
    }

    pub fn unchanged(&self) -> Files<'_> {
        self.0.iter().map(|chunk| (&*chunk.file, chunk.bytes.clone())).collect()
    }

    pub fn node(&self, part: Part) -> Node<'_> {
        self.0[part.chunk].outline.node(part.node)
    }

    /// The nodes that `choose` takes from each chunk.
    pub fn select(&self, choose: impl Fn(&Outline) -> Vec<usize>) -> Vec<Part> {
        let of_chunk = |(chunk, it): (usize, &Chunk)| {
            choose(&it.outline).into_iter().map(move |node| Part { chunk, node })
        };
        self.0.iter().enumerate().flat_map(of_chunk).collect()
    }

    /// The functions around `part`, and then its chunk.
    pub fn around(&self, part: Part) -> impl Iterator<Item = Part> {
        let holds = |it: &Node| it.kind().is_function() || it.kind() == NodeKind::Program;
        self.node(part).ancestors().filter(holds).map(move |it| part.at(it.index()))
    }

    /// Whether `part` is a chunk or comes from the project's own source, and not from a package.
    pub fn is_own(&self, part: Part) -> bool {
        part.node == 0 || self.0[part.chunk].sources.is_own(self.node(part))
    }

    /// Whether `part` is a chunk, or a function that the bundler put around modules.
    pub fn is_top_level(&self, part: Part) -> bool {
        part.node == 0 || self.0[part.chunk].sources.is_wrapper(self.node(part))
    }

    /// In the source if a source map leads there, and otherwise in the chunk.
    pub fn location(&self, part: Part) -> Location {
        let (chunk, node) = (&self.0[part.chunk], self.node(part));
        chunk.sources.location(node).unwrap_or_else(|| {
            let (line, text) = (parts::line(node), chunk.outline.source());
            Location::new(&chunk.file, text, line..=line + node.text().matches('\n').count())
        })
    }
}
