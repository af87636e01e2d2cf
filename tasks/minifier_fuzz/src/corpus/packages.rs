//! Reading the files that a real file imports.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use javascript_globals::GLOBALS;

use super::calls::plan_calls;
use super::resolve::resolve;
use crate::case::{Case, Goal};
use crate::package::{File, Format, Import, Imports, Package, Shared};
use crate::syntax::{self, Flag, Node, NodeKind, Outline, Role};

/// Every run loads them anew, so imports beyond this much text get stand-ins.
const MAX_IMPORTED_BYTES: usize = 1 << 20;
/// What a CommonJS file is given, and a module is not.
const OF_WRAPPER: &[&str] = &["require", "module", "exports", "__filename", "__dirname"];

/// Reads a file as text and goal, within the limits on input.
pub type ReadFile<'a> = dyn FnMut(&Path) -> Option<(String, Goal)> + 'a;

/// A file, and the globals of Node that it uses.
type FileAndGlobals = (Shared<File>, BTreeSet<String>);

/// Keeps what it has read, since the files of a package import the same few others.
#[derive(Default)]
pub struct Packages {
    /// Names hold no path, which would say something about this machine.
    names: HashMap<PathBuf, String>,
    paths: HashMap<String, PathBuf>,
    files: HashMap<String, Option<FileAndGlobals>>,
}

impl Packages {
    /// `case`, the file at `path`, with its imports and, if it only defines things, calls of them.
    pub fn surround(&mut self, path: &Path, mut case: Case, read: &mut ReadFile) -> Case {
        let is_of_wrapper = |name: &String| OF_WRAPPER.contains(&&**name);
        if case.goal == Goal::Script
            && ["require", "exports"].iter().any(|word| case.source.contains(word))
            && syntax::free_names(&case.source, Goal::CommonJs)
                .is_ok_and(|it| it.iter().any(is_of_wrapper))
        {
            case.goal = Goal::CommonJs;
        }
        let Ok(outline) = Outline::parse(&case.source, case.goal) else { return case };
        let mut package = self.around(path, &outline, read);
        package.calls = plan_calls(&outline, &case.options).map(Shared::from);
        case.package = (package.supplies_anything() || package.calls.is_some()).then_some(package);
        case
    }

    /// `case`, the file at `path`, with its imports alone.
    pub fn link(&mut self, path: &Path, case: Case, read: &mut ReadFile) -> Case {
        let outline = Outline::parse(&case.source, case.goal).ok();
        let package = outline.map(|outline| self.around(path, &outline, read));
        Case { package: package.filter(|package| !package.imports.is_empty()), ..case }
    }

    /// Nearer imports are read first.
    fn around(&mut self, path: &Path, outline: &Outline, read: &mut ReadFile) -> Package {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut package = Package {
            name: self.name(&path),
            imports: self.imports(&path, outline),
            globals: node_globals(outline),
            ..Package::default()
        };
        let wanted =
            |imports: &Imports| Vec::from_iter(imports.values().flat_map(|it| it.file.clone()));
        let (mut waiting, mut bytes) = (VecDeque::from(wanted(&package.imports)), 0);
        while let Some(name) = waiting.pop_front() {
            if name == package.name || package.files.contains_key(&name) {
                continue;
            }
            if !self.files.contains_key(&name) {
                let file = self.read(&self.paths[&name].clone(), read);
                self.files.insert(name.clone(), file);
            }
            if let Some((file, globals)) = &self.files[&name]
                && bytes + file.text.len() <= MAX_IMPORTED_BYTES
            {
                bytes += file.text.len();
                waiting.extend(wanted(&file.imports));
                package.globals.extend(globals.iter().cloned());
                package.files.insert(name, file.clone());
            }
        }
        package
    }

    fn name(&mut self, path: &Path) -> String {
        let name =
            format!("{}-{}", self.names.len(), path.file_name().unwrap_or_default().display());
        let name = self.names.entry(path.to_owned()).or_insert(name);
        self.paths.insert(name.clone(), path.to_owned());
        name.clone()
    }

    fn read(
        &mut self,
        path: &Path,
        read: &mut ReadFile,
    ) -> Option<(Shared<File>, BTreeSet<String>)> {
        if path.metadata().ok()?.len() > MAX_IMPORTED_BYTES as u64 {
            return None;
        }
        if path.extension()? == "json" {
            let text =
                std::fs::read_to_string(path).ok()?.trim_start_matches('\u{feff}').to_owned();
            let file = File { format: Format::Json, text, imports: Imports::new() };
            return Some((file.into(), BTreeSet::new()));
        }
        let (text, goal) = read(path)?;
        let is_module = goal == Goal::Module;
        let outline = Outline::parse(&text, if is_module { goal } else { Goal::CommonJs }).ok()?;
        let format = if is_module { Format::Module } else { Format::CommonJs };
        let file = File { format, text, imports: self.imports(path, &outline) };
        Some((file.into(), node_globals(&outline)))
    }

    fn imports(&mut self, path: &Path, outline: &Outline) -> Imports {
        let mut imports = Imports::new();
        let computes = |node: Node| {
            node.kind() == NodeKind::ImportCall
                && node.children().next().is_some_and(|it| it.kind() != NodeKind::String)
        };
        // A computed specifier is likely to be one of the file's own strings.
        let computes_specifiers = outline.nodes().any(computes);
        let may_be_request = |node: Node| {
            computes_specifiers && node.kind() == NodeKind::String && node.word().starts_with("./")
        };
        for request in outline.nodes().filter(|node| is_request(*node) || may_be_request(*node)) {
            let import = imports.entry(request.word().to_owned()).or_insert_with(|| {
                let found =
                    resolve(path, request.word(), request.parent().kind() != NodeKind::Call);
                Import { file: found.map(|found| self.name(&found)), names: BTreeSet::new() }
            });
            import.names.extend(imported_names(request.parent()).map(str::to_owned));
        }
        imports
    }
}

/// Whether `node` is the specifier of an import or a `require`.
fn is_request(node: Node) -> bool {
    let call = node.parent();
    let is_require = || call.child(Role::Callee).is_some_and(|it| it.text() == "require");
    // The engines load a module that is spelt out in its specifier by themselves.
    node.kind() == NodeKind::String
        && !node.word().starts_with("data:")
        && match call.kind() {
            NodeKind::ImportCall => true,
            NodeKind::Call => is_require(),
            _ => node.role() == Role::Source,
        }
}

/// What an `import` or `export` takes by name, or reads from the namespace that it binds.
fn imported_names(item: Node<'_>) -> impl Iterator<Item = &str> {
    let of_namespace = move |specifier: Node<'_>| {
        let binding = specifier.child(Role::Target).and_then(Node::binding);
        let uses = binding.into_iter().flat_map(|it| it.occurrences.clone());
        let members = uses.map(|index| item.outline().node(index).parent());
        let members = members.filter(|it| it.kind() == NodeKind::Member && !it.is(Flag::Computed));
        Vec::from_iter(members.filter_map(|member| member.child(Role::Key)))
    };
    let names = item.children().flat_map(move |specifier| match specifier.kind() {
        NodeKind::ImportSpecifier if specifier.word() == "*" => of_namespace(specifier),
        NodeKind::ImportSpecifier => Vec::from_iter(specifier.child(Role::Key)),
        NodeKind::ExportSpecifier => Vec::from_iter(specifier.child(Role::Value)),
        _ => Vec::new(),
    });
    names.map(Node::word)
}

/// A script is as likely to be meant for a browser, so it gets none.
fn node_globals(outline: &Outline) -> BTreeSet<String> {
    let is_of_node = |name: &&str| {
        GLOBALS.get("node").is_some_and(|it| it.contains_key(name))
            && !syntax::is_supplied(name)
            && !OF_WRAPPER.contains(name)
    };
    let free = outline.nodes().filter(|node| outline.goal() != Goal::Script && node.is_free());
    free.map(Node::word).filter(is_of_node).map(str::to_owned).collect()
}
