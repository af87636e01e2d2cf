//! Shrinking a module graph: each file as a program, and then what lies between the files.

use rustc_hash::FxHashSet;

use super::json::with_less_json;
use super::weight::weight;
use super::{Answer, STAGES, reduce_by};
use crate::case::Goal;
use crate::syntax::graph::{ENTRY, Graph, MANIFEST};
use crate::syntax::{
    Change, Linked, Node, NodeKind, Outline, Provider, Role, import_of, imported, requested,
    requests, spliced,
};

const FILE_WEIGHT: u64 = 100;
/// Laying a file out may undo an edit that the next round makes again.
const MOST_ROUNDS: usize = 6;

const PASSES: &[fn(&Linked) -> Vec<Graph>] = &[
    without_manifest,
    skipping_a_module,
    calling_directly,
    with_shorter_chain,
    merged,
    without_namespace,
    with_less_json,
];

struct Reduction<'a> {
    best: Linked,
    judge: &'a mut dyn FnMut(&str) -> Answer,
    rejected: FxHashSet<String>,
    is_stopped: bool,
}

pub fn reduce(source: &str, judge: &mut dyn FnMut(&str) -> Answer) -> String {
    let Ok(best) = Linked::of(Graph::parse(source)) else { return source.to_owned() };
    let mut reduction =
        Reduction { best, judge, rejected: FxHashSet::default(), is_stopped: false };
    // Fine work on one file is lost if a deletion in another makes it needless.
    for stages in [1, 2, STAGES.len()] {
        for _ in 0..MOST_ROUNDS {
            let before = total_weight(&reduction.best);
            reduction.each_file(stages);
            while PASSES.iter().any(|pass| reduction.between_files(*pass)) {}
            if total_weight(&reduction.best) >= before {
                break;
            }
        }
    }
    reduction.rename();
    reduction.best.graph.to_string()
}

fn total_weight(linked: &Linked) -> u64 {
    let texts = linked.modules().map(|(_, outline)| weight(outline));
    let files = &linked.graph.files;
    let json = files.iter().filter(|it| it.goal().is_none()).map(|it| it.text.len() as u64);
    texts.chain(json).sum::<u64>() + FILE_WEIGHT * files.len() as u64
}

impl Reduction<'_> {
    /// Keeps `graph`, less the files that it no longer needs, if it links and the judge keeps it.
    fn attempt(&mut self, graph: Graph, admits: impl Fn(&Linked) -> bool) -> bool {
        let candidate = Linked::of(graph).and_then(|it| Linked::of(it.pruned()));
        let Some(candidate) = candidate.ok().filter(|it| it.is_complete() && admits(it)) else {
            return false;
        };
        let text = candidate.graph.to_string();
        if self.is_stopped || self.rejected.contains(&text) {
            return false;
        }
        match (self.judge)(&text) {
            Answer::Keep => self.best = candidate,
            answer => {
                self.is_stopped = answer == Answer::Stop;
                return !self.rejected.insert(text);
            }
        }
        true
    }

    /// Importers go first, since what they no longer import can then go.
    fn each_file(&mut self, stages: usize) {
        let names = [vec![ENTRY], self.best.reached_from(ENTRY)].concat();
        for name in Vec::from_iter(names.into_iter().map(str::to_owned)) {
            let Some(module) = self.best.module(&name) else { continue };
            let (text, goal) = (module.source().to_owned(), module.goal());
            reduce_by(&STAGES[..stages], &text, goal, &mut |text| match self
                .attempt(self.best.graph.with(&name, text), |_| true)
            {
                true => Answer::Keep,
                false if self.is_stopped => Answer::Stop,
                false => Answer::Reject,
            });
        }
    }

    fn between_files(&mut self, pass: fn(&Linked) -> Vec<Graph>) -> bool {
        let before = total_weight(&self.best);
        let mut candidates = pass(&self.best).into_iter();
        candidates.any(|it| self.attempt(it, |it| total_weight(it) < before))
    }

    /// Calls the files `a`, `b` and so on, and gives each export a letter unless its name matters.
    fn rename(&mut self) {
        let is_shared = |it: &Node| {
            matches!(
                it.parent().kind(),
                NodeKind::ImportSpecifier | NodeKind::ExportSpecifier | NodeKind::ExportAll
            ) && it.role() == Role::Key
                || it.kind() == NodeKind::Binding
                    && it.ancestors().take(3).any(|it| it.kind() == NodeKind::Export)
        };
        let names = self.best.nodes().filter(is_shared).map(|it| it.word().to_owned());
        for name in Vec::from_iter(names.filter(|it| it.len() > 1 && it != "default")) {
            let mut letters = ('a'..='z').map(String::from);
            let Some(letter) = letters.find(|it| self.best.nodes().all(|node| node.word() != it))
            else {
                break;
            };
            let graph = self.best.respelt(&name, &letter);
            if graph != self.best.graph {
                self.attempt(graph, |_| true);
            }
        }

        let old =
            Vec::from_iter(self.best.reached_from(ENTRY).into_iter().filter(|it| *it != ENTRY));
        let new_name = |name: &str| {
            let letter = ('a'..='z').nth(old.iter().position(|it| *it == name)?)?;
            Some(format!("{letter}.{}", name.rsplit('.').next()?))
        };
        let mut graph = self.best.changed(|node| {
            let name = new_name(requested(node)).filter(|_| node.kind() == NodeKind::String)?;
            Some((node.span(), format!("\"./{name}\"")))
        });
        for file in &mut graph.files {
            if file.name == MANIFEST {
                let parts = file.text.split('"').map(|it| {
                    it.strip_prefix("./")
                        .and_then(new_name)
                        .map_or(it.to_owned(), |it| format!("./{it}"))
                });
                file.text = Vec::from_iter(parts).join("\"");
            }
            file.name = new_name(&file.name).unwrap_or(file.name.clone());
        }
        graph.files[1..].sort_by(|one, other| one.name.cmp(&other.name));
        if graph != self.best.graph {
            self.attempt(graph, |_| true);
        }
    }
}

fn with_changes(linked: &Linked, name: &str, outline: &Outline, changes: Vec<Change>) -> Graph {
    linked.graph.with(name, &spliced(outline.source(), changes))
}

fn without_manifest(linked: &Linked) -> Vec<Graph> {
    let files = linked.graph.files.iter().filter(|file| file.name != MANIFEST);
    vec![Graph { files: files.cloned().collect() }]
}

/// One request goes straight to what its module asks for, or that module becomes the entry.
fn skipping_a_module(linked: &Linked) -> Vec<Graph> {
    let mut graphs = Vec::new();
    for (name, outline) in linked.modules() {
        for specifier in requests(outline).flatten().filter(|it| it.kind() == NodeKind::String) {
            for next in linked.dependencies(requested(specifier)) {
                let change = (specifier.span(), format!("\"./{next}\""));
                graphs.push(with_changes(linked, name, outline, vec![change]));
            }
        }
        graphs.extend(
            (outline.goal() == Goal::Module).then(|| linked.graph.with(ENTRY, outline.source())),
        );
    }
    graphs
}

/// A module becomes the entry, and itself calls a function that an importer may have called.
fn calling_directly(linked: &Linked) -> Vec<Graph> {
    let mut graphs = Vec::new();
    for (name, outline) in linked.modules().filter(|(_, it)| it.goal() == Goal::Module) {
        let is_function = |it: &Node| {
            let owner = it.parent();
            it.kind() == NodeKind::Binding
                && owner.function().is_none()
                && owner.child(Role::Value).unwrap_or(owner).kind().is_function()
        };
        for function in outline.nodes().filter(is_function).filter(|_| name != ENTRY) {
            let text = format!("{}\n{}();\n", outline.source(), function.text());
            graphs.push(linked.graph.with(ENTRY, &text));
            let start = format!("import \"./{name}\";\n");
            graphs.push(linked.graph.with(ENTRY, &start).with(name, &text));
        }
    }
    graphs
}

fn import_statement(provider: Provider, local: &str) -> Option<String> {
    match provider {
        Provider::Own => None,
        Provider::Namespace(file) => Some(format!("import * as {local} from \"./{file}\";\n")),
        Provider::Export(file, "default") => Some(format!("import {local} from \"./{file}\";\n")),
        Provider::Export(file, name) => {
            let is_word = name.chars().all(super::edit::is_word_character);
            let name = if is_word { name.to_owned() } else { format!("{name:?}") };
            let alias = if name == local { String::new() } else { format!(" as {local}") };
            Some(format!("import {{ {name}{alias} }} from \"./{file}\";\n"))
        }
    }
}

/// The statement that holds `specifier`, with that one bound to `provider`.
fn rebound(specifier: Node, provider: Provider) -> Option<Change> {
    let statements = specifier.parent().children_in(Role::Item).map(|it| {
        let provider = if it == specifier { provider } else { imported(it)? };
        import_statement(provider, it.child(Role::Target)?.word())
    });
    Some((specifier.parent().span(), statements.collect::<Option<String>>()?.trim_end().to_owned()))
}

fn import_specifiers(linked: &Linked) -> impl Iterator<Item = (&str, Node<'_>)> {
    let nodes = linked.modules().flat_map(|(name, it)| it.nodes().map(move |node| (name, node)));
    nodes.filter(|(_, node)| node.kind() == NodeKind::ImportSpecifier)
}

/// One import takes its name from where the module that passes it on has it.
fn with_shorter_chain(linked: &Linked) -> Vec<Graph> {
    let shortened = |(name, specifier): (&str, Node)| {
        let Provider::Export(file, export) = imported(specifier)? else { return None };
        let change = rebound(specifier, linked.provider(file, export)?)?;
        Some(with_changes(linked, name, specifier.outline(), vec![change]))
    };
    import_specifiers(linked).filter_map(shortened).collect()
}

/// A namespace of which one member is read becomes an import of that member.
fn without_namespace(linked: &Linked) -> Vec<Graph> {
    let named = |(name, specifier): (&str, Node)| {
        let Provider::Namespace(file) = imported(specifier)? else { return None };
        let local = specifier.child(Role::Target)?;
        let members = Vec::from_iter(super::edit::other_occurrences(local).map(Node::parent));
        let key = members.first()?.child(Role::Key)?.word();
        let mut changes =
            Vec::from_iter(members.iter().map(|it| (it.span(), local.word().to_owned())));
        changes.push(rebound(specifier, Provider::Export(file, key))?);
        let is_same = |it: &Node| {
            it.kind() == NodeKind::Member && it.child(Role::Key).is_some_and(|it| it.word() == key)
        };
        members
            .iter()
            .all(is_same)
            .then(|| with_changes(linked, name, specifier.outline(), changes))
    };
    import_specifiers(linked).filter_map(named).collect()
}

/// One module stands in place of the statement that imports it.
fn merged(linked: &Linked) -> Vec<Graph> {
    let mut graphs = Vec::new();
    for (name, outline) in linked.modules() {
        for item in outline.root().children().filter(|it| it.kind() == NodeKind::Import) {
            let module = item.child(Role::Source).and_then(|it| linked.module(requested(it)));
            let changes =
                module.filter(|it| it.goal() == Goal::Module).and_then(|it| merge(item, it));
            graphs.extend(changes.map(|changes| with_changes(linked, name, outline, changes)));
        }
    }
    graphs
}

/// The changes that put `module` in place of `item`, which imports it.
fn merge(item: Node, module: &Outline) -> Option<Vec<Change>> {
    use NodeKind::*;
    const DEFAULT: &str = "default_";
    let importer = item.outline();
    let new_name = |name: &str| {
        let is_taken =
            |name: &str| importer.nodes().any(|it| it.kind().is_variable() && it.word() == name);
        std::iter::successors(Some(name.to_owned()), |it| Some(format!("{it}_")))
            .find(|it| !is_taken(it))
    };
    let (mut inside, mut locals) = (Vec::new(), Vec::new());
    for statement in module.root().children() {
        let first = statement.children().next();
        match (statement.kind(), first) {
            (ExportList | ExportAll, _) => {
                let pairs = statement
                    .children_in(Role::Item)
                    .filter(|_| statement.child(Role::Source).is_none());
                locals.extend(pairs.filter_map(|it| {
                    Some((it.child(Role::Key)?.word(), it.child(Role::Value)?.word()))
                }));
                inside.push((statement.span(), std::string::String::new()));
            }
            (Export, Some(first)) => {
                inside.push((statement.start()..first.start(), std::string::String::new()))
            }
            (ExportDefault, Some(first)) => {
                let own = first.child(Role::Name).filter(|_| first.role() == Role::Body);
                let start = own.map_or(format!("var {} = ", new_name(DEFAULT)?), |_| {
                    std::string::String::new()
                });
                locals.push(("default", own.map_or(DEFAULT, Node::word)));
                inside.extend([
                    (statement.start()..first.start(), start),
                    (statement.end()..statement.end(), ";".to_owned()),
                ]);
            }
            _ => {}
        }
    }
    for variable in module.nodes().filter(|it| it.kind().is_variable() && !it.is_free()) {
        inside.push((variable.span(), variable.renamed(&new_name(variable.word())?)));
    }
    let mut changes = vec![(item.span(), spliced(module.source(), inside))];
    for variable in importer.nodes().filter(|it| it.kind() == Reference) {
        let Some(specifier) = import_of(variable).filter(|it| it.parent() == item) else {
            continue;
        };
        let Provider::Export(_, export) = imported(specifier)? else { return None };
        let local =
            locals.iter().find(|(name, _)| *name == export).map_or(export, |(_, local)| local);
        changes.push((variable.span(), variable.renamed(&new_name(local)?)));
    }
    Some(changes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::graph::File;

    fn reduced(is_interesting: fn(&str) -> bool) -> Graph {
        let files = [
            (
                ENTRY,
                "import { total } from './barrel.mjs'; import './noise.cjs'; console.log(1, total);",
            ),
            ("barrel.mjs", "export * from './middle.mjs'; export const other = 2;"),
            ("middle.mjs", "export { sum as total } from './leaf.mjs';"),
            ("leaf.mjs", "const unused = 3; export const sum = -0;"),
            ("noise.cjs", "console.log(4);"),
            (MANIFEST, "{}"),
        ];
        let graph = Graph { files: files.map(|(name, text)| File::new(name, text)).into() };
        let judge =
            &mut |text: &str| if is_interesting(text) { Answer::Keep } else { Answer::Reject };
        Graph::parse(&reduce(&graph.to_string(), judge))
    }

    #[test]
    fn modules_are_dropped_and_a_chain_is_shortened_to_what_matters() {
        let graph = reduced(|text| {
            text.contains("import {") && text.contains("export const") && text.contains("= -0")
        });
        assert_eq!(
            Vec::from_iter(graph.files.iter().map(|it| &*it.name)),
            [ENTRY, "a.mjs"],
            "{graph}"
        );
        assert!(!graph.to_string().contains("sum"), "{graph}");
    }

    #[test]
    fn a_function_that_is_reached_through_loads_is_called_where_it_is() {
        let text = "import('./a.mjs').then((it) => it.f());\n// ==> a.mjs <==\nexport function f() { console.log(-0); }";
        let judge = &mut |text: &str| {
            let is_called = text.contains("function f()")
                && text.contains("log(-0)")
                && (text.contains("f();") || text.contains("f())"));
            if is_called { Answer::Keep } else { Answer::Reject }
        };
        assert_eq!(Graph::parse(&reduce(text, judge)).files.len(), 1);
    }

    #[test]
    fn json_keeps_only_what_matters_and_its_spelling() {
        let text = "import a from './a.json' with { type: 'json' };\n// ==> a.json <==\n\
            { \"x\": [1, { \"y\": -0.0, \"z\": 2 }], \"w\": \"a\" }\n";
        let judge = &mut |text: &str| {
            let is_kept = text.contains("\"y\": -0.0") && text.contains("type: 'json'");
            if is_kept { Answer::Keep } else { Answer::Reject }
        };
        let graph = Graph::parse(&reduce(text, judge));
        let json =
            "import \"./a.json\" with { type: 'json' };\n// ==> a.json <==\n{ \"y\": -0.0 }\n";
        assert_eq!(graph, Graph::parse(json));
    }

    #[test]
    fn a_module_that_need_not_be_one_is_merged_into_its_importer() {
        let graph = reduced(|text| {
            text.contains("-0") && Graph::parse(text).files[0].text.contains("console.log(")
        });
        assert_eq!(graph.files.len(), 1, "{graph}");
    }
}
