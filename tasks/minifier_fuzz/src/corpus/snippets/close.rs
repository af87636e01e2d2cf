//! From a piece of code to a program that runs and shows what it does.

use std::collections::BTreeSet;

use super::environment::{CHANGE, environments, open_names};
use super::exercise::{Use, exercise};
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Goal};
use crate::generate::Random;
use crate::syntax::{self, Flag, Node, NodeKind, Outline, Role};

/// What the free names become. A minifier may do more with a name the more it knows of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Globals,
    Parameters,
    /// Top-level variables that any call may overwrite.
    Variables,
}

/// The first is nearest to what the test's own runner does.
pub const CLOSINGS: &[(Names, Use)] = &[
    (Names::Globals, Use::AsWritten),
    (Names::Parameters, Use::Logged),
    (Names::Variables, Use::AsWritten),
    (Names::Globals, Use::Logged),
    (Names::Parameters, Use::AsWritten),
    (Names::Variables, Use::Logged),
    (Names::Parameters, Use::Tested),
];

/// What a piece of code may be a part of. `$p` declares the private names that it uses.
const SURROUNDINGS: &[&str] = &[
    "$e",
    "($e\n)",
    "function snippet() { $e\n}",
    "async function snippet() { $e\n}",
    "function* snippet() { $e\n}",
    "async function* snippet() { $e\n}",
    "for (const lap of [1, 2]) { $e\n}",
    "class Snippet extends Object { $p constructor() { super(); } method() { $e\n} }",
];

/// `text` as a valid program that imports nothing.
pub fn complete(text: &str) -> Option<(String, Goal)> {
    let text = without_imports(text);
    let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    let private = text.split('#').skip(1).filter_map(|rest| rest.split(|it| !is_word(it)).next());
    let fields =
        String::from_iter(BTreeSet::from_iter(private).iter().map(|it| format!("#{it} = 1; ")));
    // In a script, `await (a)` would be a call.
    let goals = if text.contains("await") {
        [Goal::Module, Goal::Script]
    } else {
        [Goal::Script, Goal::Module]
    };
    SURROUNDINGS.iter().find_map(|around| {
        let source = around.replace("$p", &fields).replace("$e", text.trim());
        let is_right = |goal: &Goal| {
            let is_operator = |it: Node| it.is_free() && matches!(it.word(), "await" | "yield");
            Outline::parse_valid(&source, *goal).is_ok_and(|it| !it.nodes().any(is_operator))
        };
        goals.into_iter().find(is_right).map(|goal| (source, goal))
    })
}

/// What was imported becomes free, and gets values like any other free name.
fn without_imports(text: &str) -> String {
    let mut rest = text.to_owned();
    if let Ok(outline) = Outline::parse(text, Goal::Module) {
        let imports = outline.nodes().rev().filter(|it| it.role() == Role::Source);
        imports.for_each(|source| rest.replace_range(source.parent().span(), ";"));
    }
    rest
}

pub fn close(
    code: &Case,
    (names, usage): (Names, Use),
    avoid: Assumptions,
    random: &mut Random,
) -> Case {
    let exercised = exercise(&code.source, code.goal, usage);
    let bound = Outline::parse(&exercised, code.goal).ok().and_then(|it| bind(&it, names));
    let candidates = [bound, Some(exercised)].into_iter().flatten();
    let mut valid = candidates.filter(|it| syntax::validate(it, code.goal).is_ok());
    let mut case = code.with_source(&valid.next().unwrap_or_else(|| code.source.clone()));
    // A renamed top-level variable could land on a global of the environment.
    let wants_module = random.percent(50)
        || avoid.contains(Assumption::PrivateTopLevel)
        || case.options.modules_only;
    if wants_module && syntax::validate(&case.source, Goal::Module).is_ok() {
        case.goal = Goal::Module;
    }
    if let Ok(outline) = Outline::parse(&case.source, case.goal) {
        case.environments = environments(&outline, avoid, random);
    }
    case
}

/// Declares the free names that the code reads. Those that it only writes stay global, and so show.
fn bind(outline: &Outline, names: Names) -> Option<String> {
    let open = open_names(outline);
    let is_read = |it: &Node| it.is(Flag::Expression) || it.parent().word() != "=";
    let read = Vec::from_iter(open.iter().filter(|(_, places)| places.iter().any(is_read)));
    let each = |spell: fn(&str) -> String| {
        Vec::from_iter(read.iter().map(|(name, _)| spell(name))).join(", ")
    };
    let written =
        read.iter().filter(|(_, places)| places.iter().any(|it| !it.is(Flag::Expression)));
    let logs = String::from_iter(written.map(|(name, _)| format!("console.log({name});\n")));
    let directives = outline.root().children().take_while(|it| it.kind() == NodeKind::Directive);
    let (head, body) = outline.source().split_at(directives.last().map_or(0, Node::end));
    match names {
        _ if read.is_empty() => None,
        Names::Globals => None,
        Names::Parameters => {
            let list = each(str::to_owned);
            Some(format!("function closed({list}) {{\n{head}{body}\n;{logs}}}\nclosed({list});\n"))
        }
        Names::Variables => {
            let first = each(|name| format!("{name} = {name}Before"));
            let later = each(|name| format!("{name} = {name}After"));
            Some(format!("{head}\nlet {first};\n{CHANGE} = () => {{ {later}; }};\n{body}\n;{logs}"))
        }
    }
}
