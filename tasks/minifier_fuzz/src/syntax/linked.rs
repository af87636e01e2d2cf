//! The modules of a graph, and what each takes from the others.

use std::collections::BTreeSet;

use serde_json::Value;

use super::graph::{ENTRY, File, Graph, MANIFEST};
use super::interface::exports;
use super::outline::{Flag, Node, NodeKind, Outline, Role};
use super::splice::{Change, spliced};
use crate::case::Goal;

pub struct Linked {
    pub graph: Graph,
    /// One for each file. JSON has none.
    outlines: Vec<Option<Outline>>,
}

/// Where a module has an export from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Provider<'a> {
    Own,
    /// A file, and its name for it.
    Export(&'a str, &'a str),
    Namespace(&'a str),
}

impl Node<'_> {
    /// Whether it is a name or a string that the program may have chosen.
    pub fn is_spelling(self) -> bool {
        use NodeKind::*;
        matches!(self.kind(), Binding | Reference | Name | String)
            && !(self.span().is_empty() || self.is_free())
    }
}

/// Whether `node` is an `import()` or a call of the real `require`.
pub fn is_load(node: Node) -> bool {
    let is_require = |callee: Node| callee.word() == "require" && callee.is_free();
    node.kind() == NodeKind::ImportCall
        || node.kind() == NodeKind::Call && node.child(Role::Callee).is_some_and(is_require)
}

/// The texts that `specifier` may give, or `None` in place of one that is computed.
fn spellings(specifier: Node<'_>) -> Vec<Option<Node<'_>>> {
    let (node, mut parts) = (specifier.bare(), specifier.bare().children());
    match node.kind() {
        NodeKind::String => vec![Some(node)],
        NodeKind::Template => vec![parts.next().filter(|_| parts.next().is_none())],
        NodeKind::Conditional => parts.skip(1).flat_map(spellings).collect(),
        _ => vec![None],
    }
}

/// The specifier of each import, re-export, `import()` and `require()`. A computed one is `None`.
pub fn requests(outline: &Outline) -> impl Iterator<Item = Option<Node<'_>>> {
    let specifier = |node| match is_load(node) {
        true => Some(node.child(Role::Item).unwrap_or(node)),
        false => Some(node).filter(|it| it.role() == Role::Source),
    };
    outline.nodes().filter_map(specifier).flat_map(spellings)
}

/// The file of a graph that `specifier` names.
pub fn requested(specifier: Node<'_>) -> &str {
    specifier.word().strip_prefix("./").unwrap_or_default()
}

/// The files whose names `module` passes on with `export *`.
pub(super) fn starred_files(module: &Outline) -> impl Iterator<Item = &str> {
    let is_star = |it: &Node| it.kind() == NodeKind::ExportAll && it.child(Role::Key).is_none();
    module.root().children().filter(is_star).filter_map(|it| it.child(Role::Source)).map(requested)
}

/// What the `import` statement that holds `specifier` binds it to.
pub fn imported(specifier: Node<'_>) -> Option<Provider<'_>> {
    let file = requested(specifier.parent().child(Role::Source)?);
    Some(match specifier.child(Role::Key).unwrap_or(specifier).word() {
        _ if specifier.word() == "*" => Provider::Namespace(file),
        name => Provider::Export(file, name),
    })
}

/// The part of an `import` statement that declares `variable`, if one does.
pub fn import_of(variable: Node<'_>) -> Option<Node<'_>> {
    let occurrences = variable.binding()?.occurrences.iter();
    let mut owners = occurrences.map(|at| variable.outline().node(*at).parent());
    owners.find(|it| it.kind() == NodeKind::ImportSpecifier)
}

/// Whether loading a module may do more than declare, export and load others.
pub fn may_have_effects(outline: &Outline) -> bool {
    use NodeKind::*;
    let is_annotated = |call: Node| outline.source()[..call.start()].ends_with("__PURE__ */ ");
    let is_export =
        |target: Node| ["exports", "module.exports"].iter().any(|it| target.text().starts_with(it));
    outline.nodes().filter(|node| node.function().is_none()).any(|node| match node.kind() {
        Call | New => !is_load(node) && !is_annotated(node),
        Assignment => !node.child(Role::Target).is_some_and(is_export),
        Unary => node.word() == "delete",
        kind => {
            matches!(kind, Update | Throw | Await | TaggedTemplate | ImportCall | ForOf | ForIn)
        }
    })
}

impl Linked {
    /// Fails on the first syntax error in any file.
    pub fn of(graph: Graph) -> Result<Self, String> {
        let outline = |file: &File| {
            let parsed = file.goal().map(|goal| Outline::parse_valid(&file.text, goal));
            parsed.transpose().map_err(|error| format!("{}: {error}", file.name))
        };
        let outlines = graph.files.iter().map(outline).collect::<Result<_, _>>()?;
        Ok(Self { graph, outlines })
    }

    pub fn modules(&self) -> impl Iterator<Item = (&str, &Outline)> {
        let files = self.graph.files.iter().zip(&self.outlines);
        files.filter_map(|(file, outline)| Some((&*file.name, outline.as_ref()?)))
    }

    pub fn module(&self, name: &str) -> Option<&Outline> {
        self.modules().find(|(other, _)| *other == name).map(|(_, outline)| outline)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.modules().flat_map(|(_, outline)| outline.nodes())
    }

    /// The graph with the changes that `change` gives for each node.
    pub fn changed<I: IntoIterator<Item = Change>>(&self, change: impl Fn(Node) -> I) -> Graph {
        let mut graph = self.graph.clone();
        for (file, outline) in graph.files.iter_mut().zip(&self.outlines) {
            file.text =
                spliced(&file.text, outline.iter().flat_map(Outline::nodes).flat_map(&change));
        }
        graph
    }

    /// The files that `name` asks for, in any way.
    pub fn dependencies(&self, name: &str) -> Vec<&str> {
        self.module(name).into_iter().flat_map(requests).flatten().map(requested).collect()
    }

    /// The files that `name` leads to, nearest first. It is among them only in a cycle.
    pub fn reached_from(&self, name: &str) -> Vec<&str> {
        let (mut reached, mut waiting) = (Vec::new(), self.dependencies(name));
        while !waiting.is_empty() {
            for next in std::mem::take(&mut waiting) {
                if !reached.contains(&next) {
                    reached.push(next);
                    waiting.extend(self.dependencies(next));
                }
            }
        }
        reached
    }

    /// The graph without the files that nothing leads to.
    pub fn pruned(&self) -> Graph {
        let kept = [vec![ENTRY, MANIFEST], self.reached_from(ENTRY)].concat();
        let files = self.graph.files.iter().filter(|file| kept.contains(&&*file.name));
        Graph { files: files.cloned().collect() }
    }

    /// `None` if `file` has no such export. CommonJS and JSON may have any.
    pub fn provider<'a>(&'a self, file: &str, name: &'a str) -> Option<Provider<'a>> {
        self.search(file, name, &mut BTreeSet::new())
    }

    fn search<'a>(
        &'a self,
        file: &str,
        name: &'a str,
        seen: &mut BTreeSet<String>,
    ) -> Option<Provider<'a>> {
        let Some(module) = self.module(file).filter(|it| it.goal() == Goal::Module) else {
            return self.graph.get(file).map(|_| Provider::Own);
        };
        let source = |item: Node<'a>| item.child(Role::Source).map(requested);
        if let Some(item) =
            module.root().children().find(|it| exports(*it).iter().any(|it| it == name))
        {
            let has_name = |it: &Node| it.child(Role::Key).is_some_and(|key| key.word() == name);
            let local =
                item.children_in(Role::Item).find(has_name).and_then(|it| it.child(Role::Value));
            return match (source(item), local) {
                (Some(file), Some(local)) => Some(Provider::Export(file, local.word())),
                (Some(file), None) => Some(Provider::Namespace(file)),
                (None, local) => local.and_then(import_of).map_or(Some(Provider::Own), imported),
            };
        }
        let mut stars = starred_files(module);
        let has_it = |file: &&str| {
            seen.insert((*file).to_owned()) && self.search(file, name, seen).is_some()
        };
        stars.find(has_it).filter(|_| name != "default").map(|file| Provider::Export(file, name))
    }

    /// The file whose namespace `node` is, where imports and exports alone tell.
    pub fn namespace<'a>(&'a self, node: Node<'a>) -> Option<&'a str> {
        let node = node.bare();
        let mut provider = match node.kind() {
            NodeKind::Sequence => return self.namespace(node.children().last()?),
            NodeKind::Member => {
                let key = node
                    .child(Role::Key)
                    .filter(|it| !it.is(Flag::Expression) || it.kind() == NodeKind::String)?;
                Provider::Export(self.namespace(node.child(Role::Object)?)?, key.word())
            }
            _ => imported(import_of(node)?)?,
        };
        // Re-exports may go round.
        for _ in 0..=self.outlines.len() {
            match provider {
                Provider::Own => break,
                Provider::Namespace(file) => return Some(file),
                Provider::Export(file, name) => provider = self.provider(file, name)?,
            }
        }
        None
    }

    /// What the namespace has that `file` calls `local`, if it is one of a module in a cycle with
    /// that file.
    pub fn keys_across_cycle(&self, file: &str, local: &str) -> Option<BTreeSet<String>> {
        let is_local = |it: &Node| it.kind() == NodeKind::Binding && it.word() == local;
        let specifier = self.module(file)?.nodes().filter(is_local).find_map(import_of)?;
        let Provider::Namespace(other) = imported(specifier)? else { return None };
        let items = self.modules().flat_map(|(_, it)| it.root().children());
        let names = items.flat_map(exports).filter(|it| !it.starts_with("* from "));
        let keys = names.filter(|key| self.provider(other, key).is_some());
        self.reached_from(other).contains(&file).then(|| keys.collect())
    }

    /// The graph with the identifier `new` for each variable, key and string that is spelt `old`.
    pub fn respelt(&self, old: &str, new: &str) -> Graph {
        self.changed(|node| {
            let owner = node.parent();
            let is_key = node.role() == Role::Key && !owner.is(Flag::Computed);
            let is_special = is_key
                && matches!(
                    (owner.kind(), old),
                    (NodeKind::Property, "__proto__") | (NodeKind::Method, "constructor")
                );
            let text = match node.kind() {
                NodeKind::String if !is_key => format!("\"{new}\""),
                _ => new.to_owned(),
            };
            (node.is_spelling() && node.word() == old && !is_special).then(|| (node.span(), text))
        })
    }

    /// Whether each specifier names a file of the graph, and each imported name is exported there.
    pub fn is_complete(&self) -> bool {
        let is_found =
            |it: Option<Node>| it.is_some_and(|it| self.graph.get(requested(it)).is_some());
        let is_exported = |node: Node| {
            let wanted = match node.kind() {
                NodeKind::ImportSpecifier => imported(node),
                NodeKind::ExportSpecifier => {
                    (node.parent().child(Role::Source).zip(node.child(Role::Value)))
                        .map(|(source, name)| Provider::Export(requested(source), name.word()))
                }
                _ => None,
            };
            !matches!(wanted, Some(Provider::Export(file, name)) if self.provider(file, name).is_none())
        };
        self.modules().all(|(_, it)| requests(it).all(is_found)) && self.nodes().all(is_exported)
    }

    /// Whether loading `name`, or what it leads to, may have effects.
    pub fn leads_to_effects(&self, name: &str) -> bool {
        let files = self.reached_from(name).into_iter().chain([name]);
        files.filter_map(|file| self.module(file)).any(may_have_effects)
    }

    /// The files that `package.json` declares free of effects. The entry runs whatever it says.
    pub fn declared_pure(&self) -> Vec<&str> {
        let manifest = self.graph.get(MANIFEST).and_then(|it| it.text.parse::<Value>().ok());
        let manifest = manifest.unwrap_or_default();
        let names = self.modules().map(|(name, _)| name);
        names.filter(|name| *name != ENTRY && is_declared_pure(&manifest, name)).collect()
    }
}

/// Whether the `sideEffects` field of `manifest` surely leaves out the file `name`.
pub fn is_declared_pure(manifest: &Value, name: &str) -> bool {
    let may_match = |pattern: &Value| {
        pattern.as_str().is_none_or(|it| it.contains(['*', '{', '?', '[']) || it.ends_with(name))
    };
    let field = &manifest["sideEffects"];
    *field == false || field.as_array().is_some_and(|patterns| !patterns.iter().any(may_match))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exports_are_followed_through_every_form_and_round_a_cycle() {
        let linked = |entry: &str| {
            let files = [
                (ENTRY, entry),
                (
                    "a.mjs",
                    "export * from './b.mjs'; import * as n from './b.mjs'; export { n as m };",
                ),
                ("b.mjs", "export * from './a.mjs'; export let x; export default 1;"),
                ("unused.cjs", ""),
            ];
            Linked::of(Graph { files: files.map(|(name, text)| File::new(name, text)).into() })
                .unwrap()
        };
        let whole = linked("import { x, m } from './a.mjs'; m.m");
        assert!(whole.is_complete());
        assert_eq!(whole.provider("a.mjs", "x"), Some(Provider::Export("b.mjs", "x")));
        let member = whole.nodes().find(|it| it.kind() == NodeKind::Member).unwrap();
        assert_eq!(whole.namespace(member), Some("b.mjs"));
        assert_eq!(whole.pruned().files.len(), 3);
        let written =
            linked("import * as n from './a.mjs'; (0, n).y = 0; delete n?.y; (n, {}).y = 0");
        assert_eq!(written.count_namespace_writes(), 2);
        let keys = whole.keys_across_cycle("a.mjs", "n").unwrap();
        assert_eq!(Vec::from_iter(keys), ["default", "m", "x"]);
        let outside = linked("import * as n from './a.mjs'");
        assert_eq!(outside.keys_across_cycle(ENTRY, "n"), None);
        for entry in [
            "import x from './a.mjs'",
            "export { y } from './a.mjs'",
            "import('./c.mjs')",
            "import(x)",
        ] {
            assert!(!linked(entry).is_complete(), "{entry}");
        }
    }
}
