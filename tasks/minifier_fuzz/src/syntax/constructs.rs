//! Names for the constructs in a program, coarse enough to be the same for one bug's witnesses.

use std::collections::BTreeSet;

use javascript_globals::GLOBALS_BUILTIN;

use super::{Flag, Node, NodeKind, Outline, Role, declarer};
use crate::case::Goal;

/// When a construct that survived reduction bears on the cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relevance {
    /// It changes how names bind.
    Scoping,
    /// No witness needs it merely to show a value.
    Always,
    /// If the minifier removed it or changed an operand.
    IfTouched,
    IfRemoved,
    /// Like [`Self::IfRemoved`], for the name of a built-in object or method.
    BuiltIn,
}

type Namer = fn(Node<'_>) -> Option<&str>;

const NAMERS: &[(Relevance, Namer)] = &[
    (Relevance::Scoping, scoping),
    (Relevance::Always, rarity),
    (Relevance::IfTouched, operation),
    (Relevance::BuiltIn, built_in),
    (Relevance::IfRemoved, container),
];

pub const BLOCK_FUNCTION: &str = "block-function";
pub const LONE_SURROGATE: &str = "lone-surrogate";
/// Starts the name of a variable that has to be spelt as it is.
pub const DECLARED: &str = "declared ";

/// The names of all constructs in a program.
pub fn features(source: &str, goal: Goal) -> BTreeSet<String> {
    match Outline::parse(source, goal) {
        Ok(outline) => outline.nodes().filter_map(construct).map(|(_, name)| name).collect(),
        Err(_) => BTreeSet::from(["unparsed".to_owned()]),
    }
}

pub fn construct(node: Node) -> Option<(Relevance, String)> {
    if node.kind() == NodeKind::Binding && has_unusual_name(node) {
        return Some((Relevance::Scoping, format!("{DECLARED}{}", node.word())));
    }
    NAMERS.iter().find_map(|(relevance, name)| Some((*relevance, name(node)?.to_owned())))
}

/// Reduction leaves a letter, or a letter and a number, wherever any name will do.
fn has_unusual_name(node: Node) -> bool {
    node.word().chars().skip(1).any(|letter| !letter.is_ascii_digit())
}

fn scoping(node: Node<'_>) -> Option<&str> {
    use NodeKind::*;
    let head = || {
        let mut path = std::iter::once(node).chain(node.ancestors());
        path.find(|it| {
            it.kind() == Parameters || it.parent().kind() == Catch && it.role() == Role::Target
        })
    };
    let earlier_declaration = || {
        let occurrences = node.binding()?.occurrences.iter().map(|at| node.outline().node(*at));
        let earlier = occurrences.take_while(|it| *it != node).filter(|it| it.kind() == Binding);
        earlier.map(|it| declarer(it).kind()).find(|kind| *kind != Declarator)
    };
    let shadows_catch = || {
        let mut parameters = node
            .ancestors()
            .filter(|it| it.kind() == Catch)
            .filter_map(|it| it.child(Role::Target));
        parameters.any(|it| it != node && it.word() == node.word())
    };
    Some(match node.kind() {
        FunctionDeclaration
            if !matches!(node.parent().kind(), Program | FunctionBody | Export | ExportDefault) =>
        {
            BLOCK_FUNCTION
        }
        Binding if shadows_catch() => "redeclared-catch-parameter",
        Binding if node.role() != Role::Name && earlier_declaration() == Some(Parameters) => {
            "redeclared-parameter"
        }
        Reference if matches!(node.word(), "eval" | "arguments") => node.word(),
        Reference if !node.is_free() && head()?.kind() == Parameters => "read-in-parameters",
        Reference if !node.is_free() => "read-in-catch-pattern",
        With | Labeled => node.kind().into(),
        _ => return None,
    })
}

fn rarity(node: Node<'_>) -> Option<&str> {
    use NodeKind::*;
    Some(match node.kind() {
        _ if node.is(Flag::LoneSurrogates) => LONE_SURROGATE,
        _ if node.is(Flag::Optional) => "?.",
        _ if node.is(Flag::Async) && node.is(Flag::Star) => "async-generator",
        Name | String if node.word() == "__proto__" => "__proto__",
        String | TemplateText if !node.word().is_ascii() => "non-ascii",
        Number if node.word() == "inf" => "infinite-literal",
        Unary if node.word() == "delete" => match node.child(Role::Operand)?.bare() {
            operand if is_constant(operand) => "delete constant",
            operand if operand.kind() == Reference => "delete variable",
            _ => "delete",
        },
        Binary if node.children().next()?.kind() == PrivateName => "private-in",
        RegExp if is_in_argument(node) => return None,
        Reference if node.is_free() && !is_built_in(node) => "undeclared",
        Declaration if node.word().ends_with("using") => "using",
        Super | NewTarget | Await | Yield | TaggedTemplate | BigInt | RegExp => node.kind().into(),
        _ => return None,
    })
}

fn operation(node: Node<'_>) -> Option<&str> {
    use NodeKind::*;
    Some(match (node.kind(), node.word()) {
        (Unary | Binary, _) if is_mere_value(node) => return None,
        (Unary, "+") => "unary +",
        (Unary, "-") => "unary -",
        (Unary, "!" | "void") => return None,
        (Binary, "-" | "*" | "/" | "%") => "arithmetic",
        (Binary, "|" | "&" | "^") => "bitwise",
        (Binary, "<<" | ">>" | ">>>") => "shift",
        (Binary, "==" | "!=" | "===" | "!==") => "equality",
        (Binary, "<" | ">" | "<=" | ">=") => "comparison",
        (Logical, "&&" | "||") => "logical",
        (Unary | Binary | Logical, operator) => operator,
        (Assignment, operator) if operator != "=" => "compound-assignment",
        (For | While | DoWhile, _) => "loop",
        (Template, _) if node.child(Role::Value).is_none() => return None,
        (
            ForIn | ForOf | If | Switch | Conditional | Template | Spread | Default | Field
            | Update,
            _,
        ) => node.kind().into(),
        (Property | PatternProperty | Method, _) if node.is(Flag::Computed) => "computed-key",
        _ => return None,
    })
}

fn is_built_in(node: Node) -> bool {
    node.word() == "console" || GLOBALS_BUILTIN.contains_key(node.word())
}

/// Whether `node` helps to make a value for a call of a built-in.
fn is_in_argument(node: Node) -> bool {
    std::iter::once(node).chain(node.ancestors()).any(|it| {
        let callee = it
            .parent()
            .child(Role::Callee)
            .filter(|_| it.role() == Role::Item && !it.parent().is_log());
        callee.is_some_and(|callee| callee.child(Role::Object).unwrap_or(callee).is_free())
    })
}

/// Minifiers treat the members of each of these families with one piece of code.
fn built_in(node: Node<'_>) -> Option<&str> {
    let is_named = match node.kind() {
        NodeKind::Reference => {
            node.is_free() && !is_constant(node) && node.parent().word() != "instanceof"
        }
        NodeKind::Name => has_unusual_name(node),
        _ => false,
    };
    Some(match node.word() {
        _ if !is_named || node.parent().text() == "console.log" || is_in_argument(node) => {
            return None;
        }
        "AggregateError" | "Array" => node.word(),
        name if name.ends_with("Error") => "Error",
        name if name.ends_with("Array") && name.starts_with(char::is_uppercase) => "TypedArray",
        "Set" | "Map" | "WeakSet" | "WeakMap" => "collection",
        "trimStart" | "trimEnd" => "trim",
        name => name.trim_end_matches("Component"),
    })
}

fn container(node: Node<'_>) -> Option<&str> {
    use NodeKind::*;
    Some(match node.kind() {
        Method if matches!(node.word(), "get" | "set") => "accessor",
        Function | Arrow | FunctionDeclaration | Method => "function",
        Class | ClassDeclaration => "class",
        Call if node.is_log() => return None,
        Call | New => "call",
        Break | Continue => "jump",
        Array | Sequence if only_carries_an_effect(node) => return None,
        Object if is_in_argument(node) => return None,
        Array | Object => "literal",
        // A bare `catch` only shows that something threw.
        Try if node.child(Role::Finalizer).is_none() => return None,
        ArrayPattern | ObjectPattern | Rest | Directive | StaticBlock | Try | Throw
        | Declarator | Assignment | Sequence => node.kind().into(),
        _ => return None,
    })
}

/// `[console.log()]` and `(console.log(), 0)` are two of many ways to give a value an effect.
fn only_carries_an_effect(node: Node) -> bool {
    node.wrapped().parent().kind() != NodeKind::ExpressionStatement
        && node.children().any(Node::is_log)
}

/// Whether `node` is made of literals and operators alone.
pub fn is_constant(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        Reference => node.is_free() && matches!(node.word(), "undefined" | "NaN" | "Infinity"),
        Template => node.child(Role::Value).is_none(),
        Unary | Binary | Parenthesized => {
            !matches!(node.word(), "delete" | "in") && node.children().all(is_constant)
        }
        kind => kind.is_literal(),
    }
}

/// Reduction tries to log each constant expression alone. One that is still an operand was
/// therefore folded correctly, and only its value matters.
fn is_mere_value(node: Node) -> bool {
    let is_signed_literal = || node.word() == "-" && node.children().count() == 1;
    let holder = node.ancestors().find(|it| !is_constant(*it)).unwrap_or(node);
    is_constant(node)
        && (is_signed_literal()
            || !(holder.is_log() || holder.kind() == NodeKind::ExpressionStatement))
}
