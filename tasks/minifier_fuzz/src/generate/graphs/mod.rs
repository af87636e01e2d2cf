//! Module graphs. Modules are written leaves first, so each knows what the others export.
//!
//! What must wait until everything has loaded, such as an `import()` or a read across a cycle,
//! goes into a function that the module's importer calls in turn. The entry starts that chain.

mod exports;
mod imports;
mod names;
mod uses;
mod whole;

use serde_json::json;

use super::bindings::Name;
use super::facts::{BindingKind, Place};
use super::primitives::SPY;
use super::writer::Writer;
use crate::assumption::Assumption;
use crate::case::Goal;
use crate::syntax::graph::{ENTRY, File, Graph, MANIFEST};
use crate::syntax::{Flag, Linked, NodeKind, Outline, may_have_effects, spliced};

/// How often a fragment is drawn before the module does without it.
const DRAWS: usize = 12;
/// The share of graphs that the grammar writes whole.
const WHOLE_PERCENT: usize = 40;

/// What an export or a variable holds.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Binding(BindingKind),
    /// A production of the rule `tree`.
    Tree,
    /// The function that does the module's later work.
    Later,
    /// All that another file exports, which may hold a namespace and so is never shown.
    Passed,
}

#[derive(Clone)]
struct Export {
    /// The keys that lead to it, from the namespace or from `module.exports`.
    path: Vec<String>,
    held: Held,
}

#[derive(Clone, Default)]
struct Module {
    file: String,
    exports: Vec<Export>,
    is_commonjs: bool,
    /// For CommonJS: whether Node finds its names, so that they can be imported one by one.
    shows_names: bool,
    /// Whether the keys of its namespace depend on how CommonJS is read.
    has_vague_keys: bool,
    /// Whether it, or what it leads to, awaits or is in a cycle, so that `require` may not load it.
    is_delicate: bool,
    /// The module that imports it from a cycle. No other may, or they would run in another order.
    owner: Option<usize>,
    is_imported: bool,
}

/// What one graph has and lacks.
struct Style {
    is_commonjs: Vec<bool>,
    has_import_calls: bool,
    has_cycles: bool,
    entry_awaits: bool,
    imports_await: bool,
    /// Where a bundler may reorder modules, the one besides the entry that may have effects.
    only_loud: Option<usize>,
}

/// The module that is being written.
#[derive(Default)]
struct Draft {
    module: Module,
    imports: Vec<String>,
    body: Vec<String>,
    later: Vec<String>,
    is_quiet: bool,
    visible: Vec<(Name, BindingKind)>,
    /// The names that holes use for imported values, and the expression that each stands for.
    imported: Vec<(String, String)>,
    /// The variables to export.
    offered: Vec<(String, Held)>,
}

struct Builder<'a, 'g> {
    writer: &'a mut Writer<'g>,
    style: Style,
    modules: Vec<Module>,
    files: Vec<File>,
    draft: Draft,
    /// A module's number, and a name that it owes to a module that it will import.
    owed: Vec<(usize, String)>,
    /// Whether a function might notice the namespace that it is called through.
    reads_this: bool,
}

pub fn write(writer: &mut Writer) -> Goal {
    writer.places |= Place::Program;
    let is_whole = writer.random.percent(WHOLE_PERCENT);
    let mut graph = if is_whole { whole::write(writer) } else { module_by_module(writer) };
    if writer.random.percent(20) {
        graph.files.extend(manifest(&graph));
    }
    writer.text = graph.to_string();
    Goal::Graph
}

fn module_by_module(writer: &mut Writer) -> Graph {
    let style = Style::draw(writer);
    let (modules, files, draft, owed) = Default::default();
    let mut builder = Builder { writer, style, modules, files, draft, owed, reads_this: false };
    for _ in 0..builder.style.is_commonjs.len() {
        builder.add_module();
    }
    builder.files.reverse();
    Graph { files: builder.files }
}

/// A true `sideEffects` field.
fn manifest(graph: &Graph) -> Option<File> {
    let linked = Linked::of(graph.clone()).ok()?;
    let names = linked.modules().map(|(name, _)| name);
    let loud = names.filter(|name| *name != ENTRY && linked.leads_to_effects(name));
    let loud = Vec::from_iter(loud.map(|name| format!("./{name}")));
    let field = if loud.is_empty() { json!(false) } else { json!(loud) };
    Some(File::new(MANIFEST, json!({"sideEffects": field}).to_string()))
}

impl Style {
    fn draw(writer: &mut Writer) -> Self {
        let (random, breakable) = (&mut writer.random, writer.breakable);
        let count = match random.weighted(&[(10, 1), (34, 2), (30, 3), (16, 4), (10, 0)]) {
            0 => 5 + random.below(8).min(random.below(8)),
            count => count,
        };
        let has_commonjs = random.percent(33) && breakable.contains(Assumption::OnlyEsModules);
        let is_commonjs =
            (1..=count).map(|at| has_commonjs && at < count && random.percent(70)).collect();
        let (has_import_calls, imports_await) = (random.percent(36), random.percent(7));
        let may_reorder =
            imports_await || has_import_calls && !breakable.contains(Assumption::ChunkOrderUnseen);
        Self {
            is_commonjs,
            has_import_calls,
            has_cycles: random.percent(22),
            entry_awaits: random.percent(50),
            imports_await,
            only_loud: may_reorder.then(|| random.below(count)),
        }
    }

    fn is_asynchronous(&self) -> bool {
        self.has_import_calls || self.imports_await
    }

    fn entry(&self) -> usize {
        self.is_commonjs.len() - 1
    }
}

impl Builder<'_, '_> {
    fn percent(&mut self, chance: usize) -> bool {
        self.writer.random.percent(chance)
    }

    fn is_entry(&self) -> bool {
        self.modules.len() == self.style.entry()
    }

    fn file_name(&self, number: usize) -> String {
        let extension = if self.style.is_commonjs[number] { "cjs" } else { "mjs" };
        match self.style.entry() - number {
            0 => ENTRY.to_owned(),
            distance => format!("{}.{extension}", char::from(b'a' + distance as u8 - 1)),
        }
    }

    fn fresh_name(&mut self) -> (Name, String) {
        let (name, mut text) = (self.writer.bindings.fresh_name(), String::new());
        self.writer.bindings.write_name(name, &mut text);
        (name, text)
    }

    fn variable(&mut self) -> String {
        self.fresh_name().1
    }

    fn add_module(&mut self) {
        let number = self.modules.len();
        let is_commonjs = self.style.is_commonjs[number];
        let module = Module { file: self.file_name(number), is_commonjs, ..Module::default() };
        let is_quiet = !self.is_entry()
            && (self.style.only_loud.is_some_and(|it| it != number) || self.percent(35));
        self.draft = Draft { module, is_quiet, ..Draft::default() };
        self.writer.needs_spy = false;

        let is_barrel = self.add_imports();
        let parts = match () {
            () if is_barrel => self.writer.random.weighted(&[(3, 0), (1, 1)]),
            () if self.is_entry() && number > 0 => {
                self.writer.random.weighted(&[(5, 0), (3, 1), (1, 2)])
            }
            () => self.writer.random.weighted(&[(5, 1), (4, 2), (2, 3)]),
        };
        (0..parts).for_each(|_| self.add_part());
        if self.style.imports_await && !is_commonjs && !self.is_entry() && self.percent(60) {
            let statement = self.writer.fragment("awaited_part");
            self.draft.body.insert(0, statement);
            self.draft.module.is_delicate = true;
        }
        if !is_quiet && self.percent(30) {
            let rule = if self.percent(12) && self.may_break(Assumption::UnusedCodeDoesNotThrow) {
                "unit"
            } else {
                ""
            };
            let statement = (!rule.is_empty())
                .then(|| self.fragment(rule, 100, &self.draft.visible.clone(), |_| true))
                .flatten();
            self.draft
                .body
                .push(statement.unwrap_or(format!("console.log('{}');", self.draft.module.file)));
        }
        self.close_cycle();
        self.add_later_work();
        let mut text = self.export();
        if self.writer.needs_spy && text.contains("p(") {
            text.insert_str(0, SPY);
        }
        let file = File::new(&self.draft.module.file, text);
        self.files.push(names::with_pooled_names(file, &mut self.writer.random));
        self.modules.push(std::mem::take(&mut self.draft.module));
    }

    fn may_break(&self, assumption: Assumption) -> bool {
        self.writer.breakable.contains(assumption)
    }

    /// A production of `rule` that sees `visible`, passes `fits`, and is safe in any module.
    fn fragment(
        &mut self,
        rule: &str,
        room: usize,
        visible: &[(Name, BindingKind)],
        fits: impl Fn(&Outline) -> bool,
    ) -> Option<String> {
        let focus = self.writer.focus;
        for _ in 0..DRAWS {
            self.writer.bindings.forget_since(0);
            visible.iter().for_each(|&(name, kind)| self.writer.bindings.expose(name, kind));
            self.writer.length_limit = room;
            let text = self.writer.fragment(rule);
            let outline = Outline::parse_valid(text.trim(), Goal::Module).ok();
            let outline = outline.filter(|_| self.writer.dead_end.take().is_none());
            if let Some(outline) = outline.filter(|it| self.is_safe(it) && fits(it)) {
                self.reads_this |= text.contains("this") && !text.contains("class");
                let changes = outline.nodes().filter(|it| it.is_free()).filter_map(|node| {
                    let (_, value) =
                        self.draft.imported.iter().find(|(name, _)| name == node.word())?;
                    Some((node.span(), node.renamed(value)))
                });
                return Some(spliced(outline.source(), changes));
            }
            (self.writer.focus, self.writer.dead_end) = (focus, None);
        }
        None
    }

    fn is_safe(&self, fragment: &Outline) -> bool {
        let has = |words: &[&str]| words.iter().any(|word| fragment.source().contains(word));
        let is_imported = |word: &str| self.draft.imported.iter().any(|(name, _)| name == word);
        let writes_import = fragment.nodes().any(|it| {
            it.kind() == NodeKind::Reference && !it.is(Flag::Expression) && is_imported(it.word())
        });
        // A bundle does not take as many ticks to load a module as Node does.
        let races = self.style.is_asynchronous() && has(&["async", "Promise", "then"]);
        !(writes_import || races || has(&["eval", "import", "export"]))
    }

    /// Declares something, and exports it, uses it or both.
    fn add_part(&mut self) {
        let declared = match self.percent(14) {
            true => self.declare_tree(),
            false => self.declare(),
        };
        for (variable, held) in declared {
            let is_offered = self.percent(if self.is_entry() { 35 } else { 88 });
            if self.is_entry() || !is_offered || self.percent(12) {
                self.add_uses(&variable, &[], held);
            }
            self.draft.offered.extend(is_offered.then_some((variable, held)));
        }
    }

    fn declare_tree(&mut self) -> Vec<(String, Held)> {
        let (variable, tree) = (self.variable(), self.writer.fragment("tree"));
        self.draft.body.push(format!("const {variable} = {tree};"));
        vec![(variable, Held::Tree)]
    }

    fn declare(&mut self) -> Vec<(String, Held)> {
        let (visible, is_quiet) = (self.draft.visible.clone(), self.draft.is_quiet);
        let room = self.writer.random.weighted(&[(6, 30), (3, 80), (1, 200)]);
        let fits = |it: &Outline| !(is_quiet && may_have_effects(it));
        let Some(statement) = self.fragment("module_part", room, &visible, fits) else {
            return Vec::new();
        };
        self.draft.body.push(statement);
        let declared = self.writer.bindings.kinds_since(visible.len());
        self.draft.visible.extend(&declared);
        let spelt = |(name, kind)| {
            let mut text = String::new();
            self.writer.bindings.write_name(name, &mut text);
            (text, Held::Binding(kind))
        };
        declared.into_iter().map(spelt).collect()
    }

    /// Reads something, later, from a module that is sure to import this one, or from itself.
    fn close_cycle(&mut self) {
        let number = self.modules.len();
        if !self.style.has_cycles || self.draft.module.is_commonjs || !self.percent(55) {
            return;
        }
        let entry = self.style.entry();
        let other =
            self.writer.random.weighted(&[(3, entry), (3, entry.min(number + 1)), (1, number)]);
        // A chunk that waits for an entry which waits for it never loads, bundled or not.
        let may_deadlock = other == entry && self.style.entry_awaits && self.style.has_import_calls;
        if may_deadlock || self.style.is_commonjs[other] {
            return;
        }
        self.draft.module.is_delicate = true;
        self.draft.module.owner = (other != entry && other != number).then_some(other);
        let key = format!("late{number}");
        let (base, path) = self.bind_import(&self.file_name(other), std::slice::from_ref(&key));
        let value = base + &self.access(&path);
        self.draft.later.push(format!(
            "console.log(typeof {value} == 'function' ? new {value}().x : {value});"
        ));
        self.owed.push((other, key));
    }

    fn add_later_work(&mut self) {
        let later = std::mem::take(&mut self.draft.later).join("\n");
        let is_asynchronous = self.style.has_import_calls;
        if later.is_empty() {
            return;
        }
        let is_last = self.is_entry() && self.owed.is_empty();
        if is_last && (self.style.entry_awaits || !is_asynchronous) {
            return self.draft.body.push(later);
        }
        let (variable, prefix) = (self.variable(), if is_asynchronous { "async " } else { "" });
        let is_declared = self.percent(60);
        self.draft.body.push(match is_declared {
            true => format!("{prefix}function {variable}() {{\n{later}\n}}"),
            false => format!("const {variable} = {prefix}() => {{\n{later}\n}};"),
        });
        match self.is_entry() {
            true => self.draft.later.push(format!("{variable}();")),
            false => self.draft.offered.push((variable, Held::Later)),
        }
    }
}
