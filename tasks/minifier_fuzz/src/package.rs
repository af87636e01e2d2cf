//! What a real file has around it: the files that it imports, and calls of its functions.
//!
//! It is all text, so that a stored finding replays without the package.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

const MAX_PRUNED_BYTES: usize = 2000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Package {
    /// What other files know the case as, when they import it in turn.
    pub name: String,
    pub imports: Imports,
    /// By name. They are never minified.
    pub files: BTreeMap<String, Shared<File>>,
    /// The globals of Node that these files use, which get stand-ins.
    pub globals: BTreeSet<String>,
    pub calls: Option<Shared<Calls>>,
}

impl Package {
    pub fn supplies_anything(&self) -> bool {
        !(self.imports.is_empty() && self.globals.is_empty())
    }

    /// Without what `source`, a reduced form of the case, no longer mentions. A large one keeps
    /// everything, as the search would cost more than it saves.
    pub fn for_source(&self, source: &str) -> Self {
        let mut package = self.clone();
        if source.len() > MAX_PRUNED_BYTES {
            return package;
        }
        package.imports.retain(|specifier, _| source.contains(specifier));
        let (mut waiting, mut reached) =
            (Vec::from_iter(package.imports.values()), BTreeSet::new());
        while let Some(import) = waiting.pop() {
            let file = import.file.as_ref().and_then(|name| self.files.get_key_value(name));
            if let Some((_, file)) = file.filter(|(name, _)| reached.insert(*name)) {
                waiting.extend(file.imports.values());
            }
        }
        package.files.retain(|name, _| reached.contains(name));
        if let Some(Shared(calls)) = &mut package.calls {
            let is_mentioned = |name: &String| source.contains(name);
            let by_name = calls.by_name.iter().filter(|(name, _)| is_mentioned(name));
            *calls = Arc::new(Calls {
                roots: calls.roots.iter().filter(|name| is_mentioned(name)).cloned().collect(),
                by_name: by_name.map(|(name, lists)| (name.clone(), lists.clone())).collect(),
                others: calls.others.clone(),
            });
        }
        package
    }
}

/// Cheap to copy, and stored as a plain `T`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Shared<T>(Arc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}

/// By specifier.
pub type Imports = BTreeMap<String, Import>;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Import {
    /// A stand-in takes the place of one that is not among the package's files.
    pub file: Option<String>,
    /// What is imported by name, which only a module can be asked for.
    pub names: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    pub format: Format,
    pub text: String,
    pub imports: Imports,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    CommonJs,
    Module,
    Json,
}

/// How to call what a file exports. Each argument list is JavaScript text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Calls {
    /// A module's own exports, or a script's top-level names.
    pub roots: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
    /// For functions whose name is not known.
    pub others: Vec<String>,
}
