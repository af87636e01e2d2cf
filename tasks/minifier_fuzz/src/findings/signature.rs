//! Telling causes apart by the constructs that a reduced witness could not do without.

use std::collections::BTreeSet;

use crate::case::Goal;
use crate::syntax::{Flag, Kind, Node, Outline, Role};

/// The constructs of a program that bear on a bug's cause, without those that any witness needs
/// to hold and show a value.
pub fn features(source: &str, goal: Goal) -> BTreeSet<String> {
    let Ok(outline) = Outline::parse(source, goal) else {
        return BTreeSet::from(["unparsed".to_owned()]);
    };
    let found: BTreeSet<&str> = outline.nodes().filter_map(feature).collect();
    found.into_iter().map(str::to_owned).collect()
}

/// Equal for reduced witnesses of one root cause, and different for different causes.
pub fn signature(source: &str, _minified: &str, goal: Goal) -> String {
    Vec::from_iter(features(source, goal)).join(" ")
}

fn feature(node: Node<'_>) -> Option<&str> {
    use Kind::*;
    Some(match node.kind() {
        _ if node.is(Flag::Optional) => "?.",
        _ if node.is(Flag::Async) => "async",
        _ if node.is(Flag::Star) => "generator",
        _ if node.is(Flag::LoneSurrogates) => "lone-surrogate",
        Reference if node.is_free() && node.word() != "console" => node.word(),
        Name if node.word().len() > 1 && node.word() != "log" => node.word(),
        Unary | Binary | Logical => node.word(),
        FunctionDeclaration if node.parent().kind() == Block || node.role() != Role::Statement => {
            "block-function"
        }
        Directive | Switch | Labeled | With | Class | ClassDeclaration | StaticBlock | Field
        | ArrayPattern | ObjectPattern | Default | Rest | Spread | BigInt | RegExp | Template
        | TaggedTemplate | Super | NewTarget | Await | Yield | PrivateName | New => {
            node.kind().into()
        }
        _ => return None,
    })
}
