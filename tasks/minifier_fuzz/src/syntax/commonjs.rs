//! What `import` finds in a CommonJS file. Node reads the text for a few spellings, and runs nothing.

use std::collections::BTreeSet;

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// Which of the names that Node finds are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    All,
    /// Those that a minifier has no reason to lose: not in a function or a branch, and not a plain
    /// `module.exports = { a }`, which loses `a` whenever its value is inlined.
    Lasting,
}

/// The exported names. All that another file exports is listed as `* from FILE`.
pub fn commonjs_exports(source: &str, found: Found) -> Result<BTreeSet<String>, String> {
    let outline = Outline::parse(source, Goal::CommonJs)?;
    let (mut names, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for node in outline.nodes() {
        let exports = match node.kind() {
            NodeKind::Assignment if node.word() == "=" => assigned(node, found),
            NodeKind::Call => match defined(node) {
                Some((name, false)) => {
                    refused.insert(name.to_owned());
                    continue;
                }
                Some((name, true)) => vec![name.to_owned()],
                None => Vec::from_iter(copied(node)),
            },
            _ => continue,
        };
        if !exports.is_empty() && (found == Found::All || is_unconditional(node)) {
            names.extend(exports);
        }
    }
    // No one imports this mark by name.
    refused.insert("__esModule".to_owned());
    Ok(&names - &refused)
}

/// Compilers write `0 && (module.exports = { a })` for no other reader than Node.
fn is_hint(node: Node) -> bool {
    let guard = |it: Node| it.word() == "&&" && it.children().next().is_some_and(is_zero);
    fn is_zero(node: Node) -> bool {
        node.text() == "0"
    }
    node.ancestors().any(guard)
}

fn is_unconditional(node: Node) -> bool {
    use NodeKind::*;
    let is_plain = |it: Node| {
        matches!(it.kind(), Program | ExpressionStatement | Assignment | Sequence | Parenthesized)
            || matches!(it.kind(), Declaration | Declarator)
            || it.kind() == Logical && is_hint(node)
    };
    node.ancestors().all(is_plain)
}

/// Whether `node` is spelt as this name or chain of names.
fn is_spelt(node: Node, path: &str) -> bool {
    match path.rsplit_once('.') {
        None => node.kind() == NodeKind::Reference && node.word() == path,
        Some((object, key)) => {
            node.kind() == NodeKind::Member
                && !node.is(Flag::Computed)
                && node.child(Role::Key).is_some_and(|it| it.word() == key)
                && node.child(Role::Object).is_some_and(|it| is_spelt(it, object))
        }
    }
}

fn is_exports(node: Node) -> bool {
    is_spelt(node, "exports") || is_spelt(node, "module.exports")
}

/// A key that Node reads, which a template is not.
fn key(holder: Node<'_>) -> Option<&str> {
    let key = holder.child(Role::Key)?;
    matches!(key.kind(), NodeKind::Name | NodeKind::String).then(|| key.word())
}

/// `* from FILE`, for `require("FILE")`.
fn required(node: Node) -> Option<String> {
    let file = node.child(Role::Item).filter(|it| it.kind() == NodeKind::String)?;
    is_spelt(node.child(Role::Callee)?, "require").then(|| format!("* from {}", file.word()))
}

fn assigned(assignment: Node, found: Found) -> Vec<String> {
    let (Some(target), Some(value)) =
        (assignment.child(Role::Target), assignment.child(Role::Value))
    else {
        return Vec::new();
    };
    if target.child(Role::Object).is_some_and(is_exports) {
        return Vec::from_iter(key(target).map(str::to_owned));
    }
    if !is_spelt(target, "module.exports") {
        return Vec::new();
    }
    if value.kind() != NodeKind::Object {
        return Vec::from_iter(required(value));
    }
    let items = value.children().filter(|_| found == Found::All || is_hint(assignment));
    let name = |item: Node| match item.kind() {
        NodeKind::Spread => required(item.children().next()?),
        _ => {
            let start = item.child(Role::Value).unwrap_or(item).text().chars().next()?;
            key(item).filter(|_| start.is_alphabetic() || "_$".contains(start)).map(str::to_owned)
        }
    };
    items.map_while(name).collect()
}

/// For `Object.defineProperty(exports, "a", ...)`: the name, and whether Node takes the descriptor.
fn defined(call: Node<'_>) -> Option<(&str, bool)> {
    call.child(Role::Callee).filter(|it| is_spelt(*it, "Object.defineProperty"))?;
    let [object, name, descriptor] = Vec::from_iter(call.children_in(Role::Item))[..] else {
        return None;
    };
    if !is_exports(object) || name.kind() != NodeKind::String {
        return None;
    }
    let mut fields = descriptor.children().peekable();
    fields.next_if(|it| {
        key(*it) == Some("enumerable")
            && it.child(Role::Value).is_some_and(|it| it.text() == "true")
    });
    let is_taken = fields.next().is_some_and(|field| match key(field) {
        Some("value") => field.text().contains(':'),
        Some("get") => fields.next().is_none() && returns_a_name(field),
        _ => false,
    });
    Some((name.word(), is_taken))
}

/// Whether a getter is no arrow, and is only `return a` or `return a.b`.
fn returns_a_name(field: Node) -> bool {
    let function = field.child(Role::Value).unwrap_or(field);
    let body = function.child(Role::Body).filter(|_| function.kind() != NodeKind::Arrow);
    let only = body.filter(|it| it.children().count() == 1).and_then(|it| it.children().next());
    let value =
        only.filter(|it| it.kind() == NodeKind::Return).and_then(|it| it.child(Role::Value));
    value.is_some_and(|value| {
        let object = value.child(Role::Object).filter(|_| key(value).is_some());
        object.unwrap_or(value).kind() == NodeKind::Reference
    })
}

/// For TypeScript's `__exportStar(require("a"), exports)`.
fn copied(call: Node) -> Option<String> {
    let callee = call.child(Role::Callee)?;
    let name = key(callee).unwrap_or(callee.word());
    matches!(name, "__exportStar" | "__export").then(|| required(call.child(Role::Item)?))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_spellings_that_node_reads_count() {
        for (source, all, lasting) in [
            ("exports.a = module.exports['b'] = exports[`c`] = 0", "a b", "a b"),
            ("if (x) exports.a = 0", "a", ""),
            ("module.exports = { a, b: c, d: 1, e }", "a b", ""),
            ("0 && (module.exports = { a, ...require('b') })", "* from b a", "* from b a"),
            ("module.exports = require('a')", "* from a", "* from a"),
            ("module.exports = require(`a`)", "", ""),
            ("t.__exportStar(require('a'), exports)", "* from a", "* from a"),
            ("Object.defineProperty(exports, 'a', { value: 1 })", "a", "a"),
            ("Object.defineProperty(exports, `a`, { value: 1 })", "", ""),
            (
                "Object.defineProperty(exports, 'a', { enumerable: true, get() { return b.a } })",
                "a",
                "a",
            ),
            (
                "exports.a = 0; Object.defineProperty(exports, 'a', { enumerable: !0, value: 1 })",
                "",
                "",
            ),
            ("Object.defineProperty(exports, 'a', { get: () => a })", "", ""),
        ] {
            let names = |found| Vec::from_iter(commonjs_exports(source, found).unwrap()).join(" ");
            assert_eq!([names(Found::All), names(Found::Lasting)], [all, lasting], "{source}");
        }
    }
}
