//! The liberties that bundlers take, each as an edit of a graph. A graph that behaves otherwise
//! after one of them depends on what a bundler need not keep. `js/liberties.js` has the helpers.

use std::collections::BTreeSet;

use super::graph::{ENTRY, File, Graph};
use super::interface::exports;
use super::linked::{Linked, import_of, is_load, requested, requests, starred_files};
use super::outline::{Flag, Node, NodeKind, Outline, Role};
use super::splice::Change;
use crate::case::Goal;

fn around(node: Node, before: &str, after: &str) -> Vec<Change> {
    vec![
        (node.start()..node.start(), before.to_owned()),
        (node.end()..node.end(), after.to_owned()),
    ]
}

fn is_commonjs_root(node: Node) -> bool {
    node.kind() == NodeKind::Program && node.outline().goal() == Goal::CommonJs
}

/// Whether `node` starts what follows `new`, where a call would take the arguments.
fn is_constructed(node: Node) -> bool {
    match (node.role(), node.parent().kind()) {
        (Role::Object, _) => is_constructed(node.parent()),
        place => place == (Role::Callee, NodeKind::New),
    }
}

/// Whether the options of an `import()` are `{ with: { ... } }`. esbuild warns of any others.
fn is_plain_attributes(options: Node) -> bool {
    let is_attributes = |it: Node| {
        it.child(Role::Key).is_some_and(|key| key.word() == "with")
            && it.child(Role::Value).is_some_and(|value| value.kind() == NodeKind::Object)
    };
    options.kind() == NodeKind::Object
        && matches!(Vec::from_iter(options.children())[..], [only] if is_attributes(only))
}

impl Linked {
    /// Each module loads its imports last first.
    pub fn with_imports_reversed(&self) -> Graph {
        self.changed(|node| {
            let sources = node.children().filter(|_| node.kind() == NodeKind::Program);
            let imports = sources
                .filter_map(|it| it.child(Role::Source))
                .map(|it| format!("import {};", it.text()));
            let imports = Vec::from_iter(imports);
            (imports.len() > 1).then(|| (0..0, imports.into_iter().rev().collect()))
        })
    }

    /// What `import()` asks for loads before the entry, so a cycle is entered from its side.
    pub fn with_chunks_first(&self) -> Graph {
        let calls = self.nodes().filter(|it| it.kind() == NodeKind::ImportCall);
        let specifiers = calls.filter_map(|it| it.child(Role::Item));
        let imports = String::from_iter(specifiers.map(|it| format!("import {};", it.text())));
        let start = File::new("start$.mjs", format!("{imports}import './{ENTRY}';"));
        Graph { files: [vec![start], self.graph.files.clone()].concat() }
    }

    /// A function that is called through a namespace gets no `this`.
    pub fn with_calls_unbound(&self) -> Graph {
        self.changed(|node| {
            let is_receiver =
                node.role() == Role::Object && node.parent().wrapped().role() == Role::Callee;
            let is_plain =
                node.is(Flag::Expression) && !node.subtree().any(|it| it.is(Flag::Optional));
            match is_receiver && is_plain && !is_constructed(node) && !node.is_free() {
                true => around(node, " $liberties.unbound(", ")"),
                false => Vec::new(),
            }
        })
    }

    /// Each namespace is an ordinary object with getters.
    pub fn with_plain_namespaces(&self) -> Graph {
        self.changed(|node| {
            let is_imported = node.kind() == NodeKind::Reference
                && node.is(Flag::Expression)
                && import_of(node).is_some();
            let (open, close) = if is_constructed(node) { ("(", ")") } else { (" ", "") };
            match node.kind() {
                NodeKind::ImportCall => around(node, "", ".then($liberties.plain)"),
                _ if is_imported => vec![(
                    node.span(),
                    node.renamed(&format!("{open}$liberties.plain({}){close}", node.text())),
                )],
                _ if is_load(node) => {
                    around(node, &format!("{open}$liberties.plain("), &format!("){close}"))
                }
                _ if is_commonjs_root(node) => around(node, "", "\n;$liberties.loaded(module);"),
                _ => Vec::new(),
            }
        })
    }

    /// Logs if a CommonJS file changes an export after Node has copied it for an `import`.
    pub fn with_exports_watched(&self) -> Graph {
        let takes_names = |specifier: &Node| match specifier.parent() {
            item if item.kind() == NodeKind::Import => {
                item.children_in(Role::Item).any(|it| it.word() != "default")
            }
            item => item.kind() != NodeKind::Call,
        };
        let specifiers = self.modules().flat_map(|(_, it)| requests(it)).flatten();
        let copied = Vec::from_iter(specifiers.filter(takes_names).map(requested));
        let mut graph = self.graph.clone();
        for file in graph.files.iter_mut().filter(|it| it.goal() == Some(Goal::CommonJs)) {
            if copied
                .iter()
                .any(|it| *it == file.name || self.reached_from(it).contains(&&*file.name))
            {
                file.text += "\n;$liberties.watch(module);";
            }
        }
        graph
    }

    /// CommonJS is strict code, as it is inside an ES module.
    pub fn all_strict(&self) -> Graph {
        self.changed(|node| is_commonjs_root(node).then(|| (0..0, "'use strict';".to_owned())))
    }

    /// Reading a `var` before its one declaration throws.
    pub fn with_let_for_var(&self) -> Graph {
        self.changed(|node| {
            let is_declared_once = |name: Node| {
                let all = name.binding().into_iter().flat_map(|it| &it.occurrences);
                all.filter(|at| node.outline().node(**at).kind() == NodeKind::Binding).count() == 1
            };
            let is_plain = node.kind() == NodeKind::Declaration
                && node.word() == "var"
                && matches!(
                    node.parent().kind(),
                    NodeKind::Program | NodeKind::FunctionBody | NodeKind::Export
                )
                && node.children().filter_map(|it| it.child(Role::Target)).all(is_declared_once);
            is_plain.then(|| (node.start()..node.start() + "var".len(), "let".to_owned()))
        })
    }

    /// Each `try` block logs what it throws.
    pub fn with_catches_logged(&self) -> Graph {
        self.changed(|node| match (node.parent().kind(), node.role()) {
            (NodeKind::Try, Role::Body) => {
                around(node, "{try", "catch($e){console.log($e);throw $e}}")
            }
            _ => Vec::new(),
        })
    }

    /// Whether a module other than the entry has a top-level `await`.
    pub fn has_awaiting_import(&self) -> bool {
        let awaits = |it: Node| {
            it.kind() == NodeKind::Await || it.kind() == NodeKind::ForOf && it.is(Flag::Async)
        };
        let mut nodes =
            self.modules().filter(|(name, _)| *name != ENTRY).flat_map(|(_, it)| it.nodes());
        nodes.any(|it| awaits(it) && it.function().is_none())
    }

    /// Whether other jobs may run while a module is loading.
    pub fn may_race(&self) -> bool {
        let starts_job = |node: Node| match node.kind() {
            NodeKind::ImportCall => node.wrapped().parent().kind() != NodeKind::Await,
            NodeKind::Name => node.word() == "then",
            NodeKind::Reference => {
                node.word().starts_with("set") && node.is_free() || node.word() == "queueMicrotask"
            }
            kind => kind.is_function() && node.is(Flag::Async),
        };
        let loads = self.nodes().any(|it| it.kind() == NodeKind::ImportCall);
        (loads || self.has_awaiting_import()) && self.nodes().any(starts_job)
    }

    /// How often the graph asks where a file is, or uses the loader other than to load and export.
    pub fn count_loader_uses(&self) -> usize {
        let is_use = |node: &Node| match node.word() {
            _ if node.kind() == NodeKind::ImportMeta => true,
            _ if node.kind() == NodeKind::ImportCall => {
                node.children().nth(1).is_some_and(|it| !is_plain_attributes(it))
            }
            _ if !node.is_free() => false,
            "require" => node.role() != Role::Callee || node.outline().goal() == Goal::Module,
            "module" | "exports" if node.outline().goal() == Goal::Module => true,
            "module" => {
                node.role() == Role::Object
                    && node.parent().child(Role::Key).is_some_and(|it| it.word() != "exports")
            }
            word => matches!(word, "__filename" | "__dirname"),
        };
        self.nodes().filter(is_use).count()
    }

    /// How many JSON files are both imported and required. Node gives both the same object, and
    /// the specification lets other attributes give another.
    pub fn count_json_loaded_both_ways(&self) -> usize {
        let specifiers = self.modules().flat_map(|(_, it)| requests(it)).flatten();
        let json = specifiers.filter(|it| it.word().ends_with(".json"));
        let (required, imported): (Vec<_>, Vec<_>) =
            json.partition(|it| it.parent().kind() == NodeKind::Call);
        required.iter().filter(|it| imported.iter().any(|other| other.word() == it.word())).count()
    }

    /// How many reads of a namespace may name something that it does not export.
    pub fn count_missing_exports(&self) -> usize {
        let is_missing = |node: Node| {
            let (key, file) = (node.child(Role::Key)?, self.namespace(node.child(Role::Object)?)?);
            let is_written_out = matches!(key.kind(), NodeKind::Name | NodeKind::String);
            // CommonJS provides any name, but a bundler sees which it spells.
            let mut others = self.modules().filter(|(_, it)| !std::ptr::eq(*it, node.outline()));
            let spells = |it: Node| {
                let is_variable = it.kind().is_variable() && it.outline().goal() == Goal::CommonJs;
                it.word() == key.word() && !is_variable
            };
            let is_spelt = key.word() == "default" || others.any(|(_, it)| it.nodes().any(spells));
            Some(!is_written_out || !is_spelt || self.provider(file, key.word()).is_none())
        };
        self.nodes().filter(|node| is_missing(*node) == Some(true)).count()
    }

    /// How often CommonJS calls `import()` in a graph that has the `__esModule` flag.
    pub fn count_flagged_loads(&self) -> usize {
        let is_flagged = self.nodes().any(|it| it.word() == "__esModule");
        let calls = self.nodes().filter(|it| it.kind() == NodeKind::ImportCall);
        calls.filter(|it| is_flagged && it.outline().goal() == Goal::CommonJs).count()
    }

    /// How many names a module gets from two `export *`, and so does not export.
    pub fn count_ambiguous_exports(&self) -> usize {
        let items = self.modules().flat_map(|(_, it)| it.root().children());
        let names = BTreeSet::from_iter(items.flat_map(exports).filter(|it| it != "default"));
        let in_module = |(_, module): (&str, &Outline)| {
            let files = Vec::from_iter(starred_files(module));
            let givers = |name| files.iter().filter(|it| self.provider(it, name).is_some()).count();
            names.iter().filter(|name| givers(name) > 1).count()
        };
        self.modules().map(in_module).sum()
    }

    pub fn count_import_writes(&self) -> usize {
        let is_written = |it: &Node| it.kind() == NodeKind::Reference && !it.is(Flag::Expression);
        let written = self.nodes().filter(is_written);
        written
            .filter(|it| it.parent().kind() != NodeKind::ExportSpecifier)
            .filter_map(import_of)
            .count()
    }

    /// How many members of namespaces are assigned to or deleted.
    pub fn count_namespace_writes(&self) -> usize {
        let is_deleted = |it: &Node| {
            let is_around =
                |it: &Node| matches!(it.kind(), NodeKind::Parenthesized | NodeKind::Chain);
            it.ancestors().find(|it| !is_around(it)).is_some_and(|it| it.word() == "delete")
        };
        let is_written = |it: &Node| !it.is(Flag::Expression) || is_deleted(it);
        let objects = self.nodes().filter(is_written).filter_map(|it| it.child(Role::Object));
        objects.filter(|it| self.namespace(*it).is_some()).count()
    }
}
