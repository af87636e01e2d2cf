//! Reading an entry and all that it loads as one graph.
//!
//! The files move into one folder, with an extension that says how Node reads each.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::files::Unreadable;
use super::packages::ReadFile;
use super::resolve::resolve;
use crate::case::Goal;
use crate::syntax::graph::{ENTRY, File, Graph, MANIFEST};
use crate::syntax::{self, MAX_SOURCE_BYTES, NodeKind, Outline, spliced};
use crate::verdict::Skip;

struct Found {
    path: PathBuf,
    file: File,
}

/// The `package.json` that Node consults for `path`.
fn manifest_of(path: &Path) -> Value {
    let text = path.ancestors().find_map(|it| crate::stored::read_text(&it.join(MANIFEST)).ok());
    text.and_then(|it| it.parse().ok()).unwrap_or_default()
}

/// The file at `path`, under a name that none of `others` has.
fn find(path: &Path, others: &[Found], read: &mut ReadFile) -> Result<Found, Unreadable> {
    let unreadable = || (Skip::Unreadable, format!("{} cannot be read", path.display()));
    let (text, extension) = match path.extension().and_then(|it| it.to_str()) {
        Some("json") => (crate::stored::read_text(path).map_err(|_| unreadable())?, "json"),
        extension => match read(path).ok_or_else(unreadable)? {
            (text, Goal::Module) => (text, "mjs"),
            (text, _) if extension != Some("cjs") && manifest_of(path)["type"] == "module" => {
                (text, "mjs")
            }
            (text, _) => (text, "cjs"),
        },
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
    let mut names = (1..).map(|count| {
        if count == 1 {
            format!("{stem}.{extension}")
        } else {
            format!("{stem}{count}.{extension}")
        }
    });
    // Some disks do not tell `A` from `a`.
    let taken = || others.iter().map(|it| &*it.file.name).chain([ENTRY, MANIFEST]);
    let name = match (others, extension) {
        ([], "mjs") => ENTRY.to_owned(),
        _ => names
            .find(|name| !taken().any(|it| it.eq_ignore_ascii_case(name)))
            .expect("there is no end of names"),
    };
    Ok(Found { path: path.to_owned(), file: File::new(name, text) })
}

pub fn read_graph(entry: &Path, read: &mut ReadFile) -> Result<Graph, Unreadable> {
    let entry = entry.canonicalize().unwrap_or_else(|_| entry.to_owned());
    let mut found = vec![find(&entry, &[], read)?];
    let (mut next, mut bytes) = (0, 0);
    while let Some(Found { path, file }) = found.get(next) {
        let (at, path, File { name, text }) = (next, path.clone(), file.clone());
        (next, bytes) = (next + 1, bytes + text.len());
        if bytes > MAX_SOURCE_BYTES {
            return Err((
                Skip::Unreadable,
                format!("the graph is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20),
            ));
        }
        let Some(goal) = file.goal() else { continue };
        let outline = Outline::parse(&text, goal)
            .map_err(|error| (Skip::InvalidInput, format!("{name}: {error}")))?;
        let mut changes = Vec::new();
        for specifier in syntax::requests(&outline) {
            let specifier =
                specifier.ok_or_else(|| (Skip::Imports, format!("{name} computes a specifier")))?;
            let is_import = specifier
                .ancestors()
                .find(|it| syntax::is_load(*it))
                .is_none_or(|it| it.kind() != NodeKind::Call)
                || specifier.role() == syntax::Role::Source;
            let target = resolve(&path, specifier.word(), is_import)
                .ok_or_else(|| (Skip::Imports, specifier.word().to_owned()))?;
            let index = found.iter().position(|it| it.path == target).unwrap_or(found.len());
            if index == found.len() {
                found.push(find(&target, &found, read)?);
            }
            let new = format!("./{}", found[index].file.name);
            let quote = if specifier.kind() == NodeKind::String { "\"" } else { "" };
            changes.extend(
                (new != specifier.word())
                    .then(|| (specifier.span(), format!("{quote}{new}{quote}"))),
            );
        }
        found[at].file.text = spliced(&text, changes);
    }
    let manifest = side_effects(&found);
    let mut files = Vec::from_iter(found.into_iter().map(|it| it.file).chain(manifest));
    if files[0].name != ENTRY {
        files.insert(0, File::new(ENTRY, format!("import \"./{}\";\n", files[0].name)));
    }
    Ok(Graph { files })
}

/// One `package.json` with what the files' own say of their effects, and nothing else of them.
fn side_effects(found: &[Found]) -> Option<File> {
    let is_pure = |it: &&Found| {
        syntax::is_declared_pure(
            &manifest_of(&it.path),
            &it.path.file_name().unwrap_or_default().to_string_lossy(),
        )
    };
    let (pure, others): (Vec<_>, Vec<_>) = found.iter().partition(is_pure);
    let others = Vec::from_iter(others.iter().map(|it| format!("./{}", it.file.name)));
    let field = if others.is_empty() { json!(false) } else { json!(others) };
    (!pure.is_empty()).then(|| File::new(MANIFEST, json!({"sideEffects": field}).to_string()))
}
