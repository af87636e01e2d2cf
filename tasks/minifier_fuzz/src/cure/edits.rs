//! Edits that keep one part of a program from the minifier, and are meant to keep what it does.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::program::{Change, Parsed, is_wrapper, outermost};
use crate::case::{Case, Goal, Options};
use crate::syntax::graph::{File, Graph};
use crate::syntax::{Flag, Linked, Node, NodeKind, Role, declarer};

/// No minifier looks through this call, and it needs no declaration.
const HIDE: [&str; 2] = [" Reflect.get([", "], 0)"];
/// What a respelt name ends in, and what it has for a hyphen. Names keep their order when sorted.
const RESPELT: [&str; 2] = ["$_$", "$__$"];

/// In the order in which they are tried: each disturbs the rest of a program more than the last.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// A name that is exported or declared is spelt otherwise in all files of a graph.
    Respell,
    /// A namespace that is passed on inside a cycle becomes an object with a getter for each export.
    Imitate,
    /// A script's global that is declared in a block is also declared at the top, and one that is
    /// declared by a shorthand is spelt out.
    Surface,
    /// An expression passes through a call, or a key is computed by one.
    Hide,
    /// A literal is made from its text at run time.
    Quote,
    /// A variable gets a name that nothing else has.
    Rename,
    /// A function that could run at any time reads a variable, or writes it if this declares it.
    Mention,
    /// A call comes before a statement.
    Separate,
    /// The pattern of a `catch` moves into its body.
    Unpack,
    /// A `var` is declared at the start of its function, and only assigned where it was.
    Hoist,
    /// A `let` or `const` of a `case` is declared around its `switch`, and only assigned there.
    Enclose,
    /// A function in a block becomes a `var`.
    FunctionToVar,
    /// A function in a block becomes a `let` at the start of that block, or around its `switch`.
    FunctionToLet,
    /// A function in a block is also declared with `var`, at the start of the code around it.
    Declare,
    /// The comment before a node goes.
    Uncomment,
    /// An `import()` gets its namespace from a new module, which imports it statically.
    Relay,
    /// A statement, member or item goes.
    Remove,
}

/// One edit at one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub(super) node: usize,
    pub(super) edit: Edit,
}

pub(super) fn hidden(text: &str) -> String {
    format!("{}{text}{}", HIDE[0], HIDE[1])
}

/// The value of `expression`, from a text that no minifier reads.
fn quoted(expression: &str) -> String {
    let units = expression.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
    format!(" Function(\"return {}\")()", String::from_iter(units))
}

/// A trace with the names that [`Edit::Respell`] has changed as they were.
pub fn as_first_spelt(trace: &str) -> String {
    trace.replace(RESPELT[1], "-").replace(RESPELT[0], "")
}

fn is_tagged(node: Node) -> bool {
    node.kind() == NodeKind::Template && node.role() == Role::Part
}

impl Parsed {
    pub fn edited<'a>(&self, sites: impl IntoIterator<Item = &'a Site>) -> Case {
        let mut sites = Vec::from_iter(sites);
        sites.sort();
        sites.dedup();
        let changes = |it: &&Site| it.edit.changes(self.node(it.node));
        let mut case = self.changed(sites.iter().flat_map(changes).collect());
        // Only each file by itself tells a variable from a global.
        for site in sites.iter().filter(|it| it.edit == Edit::Respell) {
            let Ok(linked) = Linked::of(Graph::parse(&case.source)) else { break };
            let old = self.node(site.node).word();
            let new = old.replace('-', RESPELT[1]) + RESPELT[0];
            case.source = linked.respelt(old, &new).to_string();
        }
        case
    }
}

impl Edit {
    pub(super) fn is_of_a_value(self) -> bool {
        matches!(self, Self::Hide | Self::Quote)
    }

    /// Whether it would cure so many bugs that it is tried only where nothing else works.
    pub(super) fn is_last_resort(self) -> bool {
        matches!(self, Self::Uncomment | Self::Relay | Self::Remove)
    }

    /// What an edit is about, if that takes the place of a form. A bundler that trips over a name,
    /// a cycle or loading CommonJS does so however the result is used, and so does a mangler that
    /// overlooks a global.
    pub(super) fn subject<'a>(self, node: Node<'a>, options: &Options) -> Option<&'a str> {
        match self {
            Self::Surface => options.mangle.then_some("global"),
            Self::Respell => Some(node.word()),
            Self::Imitate => Some("cycle"),
            // Relaying every ES module would hide each fault in shaking what `import()` gives.
            Self::Relay => node.child(Role::Item)?.word().ends_with(".cjs").then_some("cjs"),
            _ => None,
        }
    }

    pub(super) fn applies_to(self, node: Node) -> bool {
        use NodeKind::*;
        let kind = node.kind();
        match self {
            Self::Respell => {
                let is_same = |it: &Node| it.is_spelling() && it.word() == node.word();
                node.outline().goal() == Goal::Graph
                    && node.word().len() > 1
                    && node.word() != "default"
                    && node.outline().nodes().find(is_same) == Some(node)
            }
            Self::Imitate => keys_across_cycle(node).is_some(),
            Self::Surface => {
                kind == Binding
                    && node.binding().is_some_and(|it| it.is_global)
                    && (node.shorthand_name().is_some() || is_declared_in_a_block(node))
            }
            Self::Relay => kind == ImportCall && node.outline().goal() == Goal::Graph,
            Self::Hide => is_plain_key(node) || is_value(node),
            Self::Quote => {
                let is_text = kind == Template && node.child(Role::Value).is_none();
                node.is(Flag::Expression) && (kind.is_literal() || is_text) || is_tagged(node)
            }
            Self::Rename => kind == Binding && node.binding().is_some_and(|it| !it.is_global),
            Self::Mention => {
                let is_member = kind == PrivateName && node.parent().parent().kind() == ClassBody;
                is_member || kind.is_variable() && !node.is_free()
            }
            Self::Separate => node.is(Flag::Statement) && node.parent().kind() != Labeled,
            Self::Unpack => {
                matches!(kind, ArrayPattern | ObjectPattern) && node.parent().kind() == Catch
            }
            Self::Hoist => {
                kind == Declaration && node.word() == "var" && node.parent().kind() != Export
            }
            Self::Enclose => {
                kind == Declaration && node.word() != "var" && node.parent().kind() == Case
            }
            Self::FunctionToVar | Self::Declare => {
                let is_outer = matches!(node.parent().kind(), Program | FunctionBody);
                kind == FunctionDeclaration && node.is(Flag::Statement) && !is_outer
            }
            Self::FunctionToLet => {
                kind == FunctionDeclaration && matches!(node.parent().kind(), Block | Case)
            }
            Self::Uncomment => !is_wrapper(node) && comment_before(node).is_some(),
            Self::Remove => match node.role() {
                Role::Item => {
                    kind != Declarator || node.parent().children_in(Role::Item).count() > 1
                }
                // Without these the rest would merely not run.
                _ if matches!(kind, ExpressionStatement | Throw) => false,
                role => role == Role::Statement || node.is(Flag::Statement),
            },
        }
    }

    fn changes(self, node: Node) -> Vec<Change> {
        let insert = |at: usize, order: u8, text: String| {
            // An inner node starts after an outer one, and ends before it.
            let depth = if order < 2 { usize::MAX - node.index() } else { node.index() };
            Change { span: at..at, text, order: (order, depth) }
        };
        let replace = |span, text: String| Change::replace(span, text);
        // At one place, an expression ends before its statement does, and starts after it.
        let around = |node: Node, is_statement: bool, before: String, after: &str| {
            let (opens, closes) = if is_statement { (2, 1) } else { (3, 0) };
            vec![insert(node.start(), opens, before), insert(node.end(), closes, after.to_owned())]
        };
        let in_own_block = |before: String, after: &str| match node.role() {
            Role::Statement => around(node, true, before, after),
            _ => around(node, true, format!("{{{before}"), &format!("{after}}}")),
        };
        match self {
            Self::Respell => Vec::new(),
            Self::Surface => {
                let mut changes = vec![replace(node.span(), node.renamed(node.text()))];
                if is_declared_in_a_block(node) {
                    let top = first_statement(node.outline().root());
                    changes.push(insert(top, 2, format!("var {};", node.text())));
                }
                changes
            }
            Self::Imitate => {
                let getter = |key| format!("get {key:?}() {{ return {}[{key:?}]; }},", node.text());
                let getters =
                    String::from_iter(keys_across_cycle(node).into_iter().flatten().map(getter));
                vec![replace(node.span(), node.renamed(&format!("({{ {getters} }})")))]
            }
            Self::Relay => {
                let name = format!("relay{}.mjs", node.index());
                let specifier = node.child(Role::Item).map_or("", Node::text);
                let text = format!("import * as it from {specifier};\nexport {{ it }};\n");
                let relay = Graph { files: vec![File::new(&name, text)] };
                vec![
                    replace(node.span(), format!("import(\"./{name}\").then(({{ it }}) => it)")),
                    insert(node.outline().source().len(), 2, format!("\n{relay}")),
                ]
            }
            Self::Hide if is_plain_key(node) => {
                let key = match node.kind() {
                    NodeKind::Name => format!("[{}]", hidden(&format!("\"{}\"", node.text()))),
                    _ => format!("[{}]", hidden(node.text())),
                };
                let member = node.parent();
                match member.child(Role::Object) {
                    Some(object) if !member.is(Flag::Optional) => {
                        vec![replace(object.end()..node.end(), key)]
                    }
                    _ => vec![replace(node.span(), key)],
                }
            }
            Self::Hide => {
                let parentheses = |wanted| if wanted { ["(", ")"] } else { ["", ""] };
                let outer = parentheses(is_in_callee_of_new(node));
                let inner = parentheses(node.kind() == NodeKind::Sequence);
                let key = node.renamed("");
                let before = [&key, outer[0], HIDE[0], inner[0]].concat();
                around(node, false, before, &[inner[1], HIDE[1], outer[1]].concat())
            }
            Self::Quote if is_tagged(node) => {
                let texts = Vec::from_iter(node.children_in(Role::Part).map(Node::text));
                let strings = quoted(&format!("(s => s)`{}`", texts.join("${0}")));
                let (mut changes, mut from, mut before) =
                    (vec![], node.start(), format!("({strings}"));
                for value in node.children_in(Role::Value) {
                    changes.push(replace(from..value.start(), before + ", ("));
                    (from, before) = (value.end(), ")".to_owned());
                }
                changes.push(replace(from..node.end(), before + ")"));
                changes
            }
            Self::Quote => vec![replace(node.span(), quoted(node.text()))],
            Self::Rename => {
                let Some(binding) = node.binding() else { return Vec::new() };
                let name = format!("renamed${}", binding.id);
                let occurrences = binding.occurrences.iter().map(|at| node.outline().node(*at));
                occurrences.map(|it| replace(it.span(), it.renamed(&name))).collect()
            }
            Self::Mention if node.kind() == NodeKind::PrivateName => {
                let block =
                    format!("static {{{}; }} ", hidden(&format!("it => it.{}", node.text())));
                vec![insert(node.parent().start(), 2, block)]
            }
            Self::Mention => {
                let is_writable = node.kind() == NodeKind::Binding
                    && declarer(node).parent().word() != "const"
                    && declarer(node).kind() != NodeKind::ImportSpecifier;
                let name = node.text();
                let used = if is_writable { format!("{name} = {name}") } else { name.to_owned() };
                let statement = format!("{};", hidden(&format!("() => {used}")));
                vec![insert(start_of_body(node), 2, statement)]
            }
            Self::Separate => in_own_block(format!("{};", hidden("0")), ""),
            Self::Unpack => {
                let body = node.parent().child(Role::Body).unwrap_or(node);
                vec![
                    insert(node.start(), 2, "caught$) { let ".to_owned()),
                    replace(node.end()..body.start(), " = caught$; ".to_owned()),
                    insert(body.end(), 1, "}".to_owned()),
                ]
            }
            Self::Hoist => {
                let (names, is_target) = (declared_names(node), node.role() == Role::Target);
                let mut changes = vec![insert(start_of_function(node), 2, format!("var {names};"))];
                match node.children().next().filter(|it| it.child(Role::Value).is_some()) {
                    // Only with `var` may the variable of a for-in loop have an initialiser.
                    Some(first) if is_target => {
                        changes.extend(around(
                            node.parent(),
                            true,
                            format!("{{{};", first.text()),
                            "}",
                        ));
                        changes.push(replace(node.span(), names));
                    }
                    // As an operand, a pattern does not read as a block.
                    _ => changes.push(replace(
                        node.start()..node.start() + "var".len(),
                        if is_target { "" } else { "0," }.to_owned(),
                    )),
                }
                changes
            }
            Self::Enclose => {
                let (switch, names) = (node.parent().parent(), declared_names(node));
                let mut changes = around(switch, true, format!("{{let {names};"), "}");
                changes
                    .push(replace(node.start()..node.start() + node.word().len(), "0,".to_owned()));
                changes
            }
            Self::Declare => {
                let name = node.child(Role::Name).map_or("", Node::text);
                vec![insert(start_of_function(node), 2, format!("var {name};"))]
            }
            Self::Uncomment => {
                Vec::from_iter(comment_before(node).map(|it| replace(it, " ".to_owned())))
            }
            Self::FunctionToLet => {
                let name = node.child(Role::Name).map_or("", Node::text);
                let declaration = format!("let {name} = {};", node.text());
                let mut changes = match node.parent() {
                    case if case.kind() == NodeKind::Case => {
                        around(case.parent(), true, format!("{{{declaration}"), "}")
                    }
                    block => vec![insert(first_statement(block), 2, declaration)],
                };
                changes.push(replace(node.span(), ";".to_owned()));
                changes
            }
            Self::FunctionToVar => {
                let name = node.child(Role::Name).map_or("", Node::text);
                in_own_block(format!("var {name} = "), ";")
            }
            Self::Remove if node.role() == Role::Item => {
                let rest = &node.outline().source()[node.end()..node.parent().end()];
                let comma = rest.trim_start().strip_prefix(',').map(|it| rest.len() - it.len());
                let earlier = node.parent().children_in(Role::Item).take_while(|it| *it != node);
                let start = earlier.last().filter(|_| comma.is_none()).map(Node::end);
                let span = start.unwrap_or(node.start())..node.end() + comma.unwrap_or_default();
                vec![replace(span, String::new())]
            }
            Self::Remove => {
                let rest = if node.is(Flag::Statement) { ";" } else { "" };
                vec![replace(node.span(), rest.to_owned())]
            }
        }
    }
}

/// The exports behind `node`, if it passes on the namespace of a module that has yet to finish.
fn keys_across_cycle(node: Node) -> Option<BTreeSet<String>> {
    let source = node.outline().source();
    let is_passed_on = node.outline().goal() == Goal::Graph
        && node.kind() == NodeKind::Reference
        && node.is(Flag::Expression)
        && node.role() != Role::Object
        && source.contains(&format!("* as {} ", node.text()));
    let file = is_passed_on.then(|| Graph::parse(&source[..node.start()]).files.pop())??;
    Linked::of(Graph::parse(source)).ok()?.keys_across_cycle(&file.name, node.word())
}

fn is_declared_in_a_block(name: Node) -> bool {
    let is_statement =
        |it: &Node| matches!(it.kind(), NodeKind::Declaration | NodeKind::FunctionDeclaration);
    name.ancestors().find(is_statement).is_some_and(|it| it.parent().kind() != NodeKind::Program)
}

/// Joined by commas.
fn declared_names(declaration: Node) -> String {
    let is_declared =
        |it: &Node| it.kind() == NodeKind::Binding && declarer(*it).parent() == declaration;
    Vec::from_iter(declaration.subtree().filter(is_declared).map(Node::text)).join(", ")
}

/// Whether only its value matters where it stands, so that a call which gives that value will do.
fn is_value(node: Node) -> bool {
    use NodeKind::*;
    let place = outermost(node);
    let is_of_log = |it: Node| it.role() == Role::Callee && it.parent().is_log();
    let is_link = matches!(node.role(), Role::Object | Role::Callee)
        && std::iter::successors(Some(node), |it| it.children().next())
            .take_while(|it| matches!(it.kind(), Member | Call))
            .any(|it| it.is(Flag::Optional));
    let is_reference = match (place.role(), place.parent().kind(), place.parent().word()) {
        (Role::Callee, Call | TaggedTemplate, _) => node.kind() == Member || node.word() == "eval",
        (_, Unary, "delete") => matches!(node.kind(), Member | Reference),
        _ => false,
    };
    node.is(Flag::Expression)
        && !(is_wrapper(node) || is_link || is_reference || is_of_log(node.parent()))
}

fn is_plain_key(node: Node) -> bool {
    use NodeKind::*;
    let owner = node.parent();
    node.role() == Role::Key
        && matches!(owner.kind(), Member | Property | PatternProperty | Method | Field)
        && !(owner.is(Flag::Computed) || node.span().is_empty() || node.kind() == PrivateName)
        && !(owner.word() == "constructor" || owner.text() == "console.log")
}

/// There the first call would take the arguments of `new`.
fn is_in_callee_of_new(node: Node) -> bool {
    let mut path = std::iter::once(node).chain(node.ancestors());
    let end = path.find(|it| it.role() != Role::Object);
    end.is_some_and(|it| it.role() == Role::Callee && it.parent().kind() == NodeKind::New)
}

/// Where a statement can go first in the nearest list of them that `node` belongs to or heads.
fn start_of_body(node: Node) -> usize {
    use NodeKind::*;
    let is_list = |it: &Node| matches!(it.kind(), Program | Block | FunctionBody | Case);
    // The name of a function belongs to the code around it.
    let owners = node.ancestors().skip(usize::from(node.role() == Role::Name));
    let mut lists = owners.flat_map(|it| [Some(it), it.child(Role::Body)]).flatten();
    first_statement(lists.find(is_list).unwrap_or(node))
}

fn start_of_function(node: Node) -> usize {
    let body = node.function().and_then(|it| it.child(Role::Body));
    first_statement(body.unwrap_or(node.outline().root()))
}

fn first_statement(list: Node) -> usize {
    let is_case = list.kind() == NodeKind::Case;
    let mut children = list.children().filter(|it| !is_case || it.role() == Role::Statement);
    let first = children.find(|it| it.kind() != NodeKind::Directive);
    first.map_or(list.end().saturating_sub(usize::from(!is_case)), Node::start)
}

fn comment_before(node: Node) -> Option<Range<usize>> {
    let outline = node.outline();
    let end = outline.source()[..outermost(node).start()].trim_end().len();
    outline.comments().iter().find(|it| it.start < end && end <= it.end).cloned()
}
