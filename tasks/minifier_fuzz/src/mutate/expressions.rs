//! Rules for operators, operands and what stands around an expression.

use super::names::holds_function;
use super::site::{Site, operand, with_part};
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Role};

const BINARY: &str = "+ - * / % ** | & ^ << >> >>> < > <= >= == != === !== && || ?? in instanceof";
const ASSIGNING: &str = "= += -= *= %= **= |= >>>= &&= ||= ??=";
const UNARY: &str = "! + - ~ typeof void delete";

/// Built-ins that take the same arguments, and that a minifier is likely to treat in one place.
const KINDRED: &[&str] = &[
    "abs ceil floor round trunc sign sqrt cbrt fround clz32 exp log2",
    "min max pow imul hypot atan2",
    "at charAt charCodeAt codePointAt",
    "slice substring substr",
    "indexOf lastIndexOf includes startsWith endsWith",
    "replace replaceAll",
    "trim trimStart trimEnd toLowerCase toUpperCase",
    "toString toFixed toPrecision toExponential",
    "map filter forEach some every find findIndex flatMap",
    "push unshift concat",
    "pop shift reverse sort",
    "keys values entries",
    "freeze seal preventExtensions",
    "isNaN isFinite isInteger isSafeInteger",
    "fromCharCode fromCodePoint",
    "Number String Boolean BigInt Object Array RegExp parseInt parseFloat",
    "Map Set WeakMap WeakSet",
    "Error TypeError RangeError AggregateError",
    "encodeURI encodeURIComponent decodeURI decodeURIComponent",
];

pub fn operator(site: &mut Site) {
    let node = site.node;
    let parts = || Vec::from_iter(node.children().map(operand));
    let (words, template) = match node.kind() {
        NodeKind::Binary | NodeKind::Logical => (BINARY, "$1 $op $2"),
        NodeKind::Assignment => (ASSIGNING, "$1 $op $2"),
        NodeKind::Unary => (UNARY, "$op $1"),
        NodeKind::Update => {
            let target = &parts()[0];
            let forms = ["$e++", "$e--", "++$e", "--$e", "$e += 1", "$e -= 1"];
            return forms.iter().for_each(|form| site.replace(&form.replace("$e", target)));
        }
        NodeKind::Name if node.parent().kind() == NodeKind::Member => return kindred(site),
        _ if node.is_free() => return kindred(site),
        _ => return,
    };
    let parts = parts();
    for word in words.split(' ') {
        let spell = |token| match token {
            "$1" => &parts[0],
            "$2" => &parts[1],
            _ => word,
        };
        site.replace(&Vec::from_iter(template.split(' ').map(spell)).join(" "));
    }
}

fn kindred(site: &mut Site) {
    let node = site.node;
    let families = KINDRED.iter().filter(|it| it.split(' ').any(|word| word == node.word()));
    families.flat_map(|it| it.split(' ')).for_each(|word| site.edit(node.span(), word));
}

/// Swaps two neighbours, copies one over the other, or lets one stand for the whole.
pub fn operands(site: &mut Site) {
    let node = site.node;
    let is_data = |part: &Node| {
        part.is(Flag::Expression) && !matches!(part.role(), Role::Callee | Role::Object)
    };
    if !site.is_expression() {
        return;
    }
    let parts = Vec::from_iter(node.children().filter(is_data));
    for pair in parts.windows(2) {
        let other = |part: Node| operand(if part == pair[0] { pair[1] } else { pair[0] });
        site.edit_each(pair, other);
        pair.iter().for_each(|part| site.edit(part.span(), other(*part)));
    }
    parts.iter().for_each(|part| site.replace(&operand(*part)));
}

/// Changes the length of a list of arguments, elements or properties, or hides it in a spread.
pub fn items(site: &mut Site) {
    use NodeKind::*;
    let node = site.node;
    let added: &[&str] = match node.kind() {
        Call | New if node.is_log() || !node.text().ends_with(')') => return,
        Call | New => &["0", "1", "undefined", "$v", "$log", "...[]", "...[1, 2]"],
        Array => &["0", "undefined", "$v", "$log", ",", "...[]", "...[, 1]", "...\"ab\""],
        Object => {
            &["$t: $log", "[$v]: 1", "...$v", "__proto__: { $t: 1 }", "$t() { return this; }"]
        }
        ArrayPattern => &[",", "...[]", "[] = [$log]"],
        _ => return,
    };
    let items = Vec::from_iter(node.children_in(Role::Item));
    for text in Vec::from_iter(added.iter().flat_map(|it| site.expand(it, ""))) {
        let before = if text == "," { text.clone() } else { format!("{text}, ") };
        match (items.first(), items.last()) {
            (Some(first), Some(last)) => {
                site.edit(first.start()..first.start(), before);
                site.edit(last.end()..last.end(), format!(", {text}"));
            }
            _ => site.edit(node.end() - 1..node.end() - 1, text),
        }
    }
    for (at, item) in items.iter().enumerate() {
        let next = items.get(at + 1).map_or(item.end(), |next| next.start());
        site.edit(item.start()..next.max(item.start()), "");
        site.edit(item.span(), format!("{0}, {0}", item.text()));
        if item.is(Flag::Expression) {
            site.edit(item.span(), format!("...[{}]", item.text()));
        }
    }
}

/// Makes it matter whether, when and how often an expression is evaluated.
pub fn effect(site: &mut Site) {
    if !site.is_expression() || site.node.is_log() {
        return;
    }
    site.replace_with_each(&[
        "($log, $e)",
        "[$e, $log][0]",
        "($v = 7, $e)",
        "($v++, $e)",
        "[$e, $v = 7][0]",
        "(() => { $v = 7; return $e; })()",
    ]);
    if site.is_value() {
        site.replace_with_each(&["$v = $e"]);
    }
    if site.may_break(Assumption::PurePropertyReads) {
        site.replace_with_each(&["({ get $t() { $log; return $e; } }).$t"]);
    }
}

/// The same value, or nearly, by a way that the minifier has to see through.
pub fn wrapper(site: &mut Site) {
    if !site.is_expression() || site.node.is_log() {
        return;
    }
    site.replace_with_each(&[
        "(0, $e)",
        "1 ? $e : 0",
        "1 && $e",
        "null ?? $e",
        "$v ? $e : $e",
        "[$e][0]",
        "({ $t: $e }).$t",
        "(() => $e)()",
        "(function () { return $e; })()",
        "(function () { var $t = $e; return $t; })()",
        "($t => $t)($e)",
        "(function ($v) { return $v; })($e)",
        "(function ($v) { return $e; })($v)",
        "($t => () => $t)($e)()",
        "(($t = $e) => $t)()",
        "(({ $t }) => $t)({ $t: $e })",
        "((...$t) => $t[0])($e)",
        "(function () { return arguments[0]; })($e)",
        "(function* () { yield $e; })().next().value",
        "new (class { $t = $e; })().$t",
        "(class { static $t = $e; }).$t",
    ]);
}

/// Another value that is made from this one.
pub fn conversion(site: &mut Site) {
    if !site.is_value() || holds_function(site.node) {
        return;
    }
    site.replace_with_each(&[
        "!$e",
        "!!$e",
        "+$e",
        "-$e",
        "$e | 0",
        "typeof $e",
        "void $e",
        "delete $e",
        "$e + \"\"",
        "`${$e}`",
        "[$e]",
        "$e == null",
        "$e || $v",
        "$v && $e",
        "$v ? $e : 0",
        "await $e",
        "yield $e",
    ]);
}

/// The other ways to call, and to reach a property.
pub fn access(site: &mut Site) {
    let node = site.node;
    if let Some(callee) = node.child(Role::Callee).filter(|_| !node.is_log()) {
        let items = Vec::from_iter(node.children_in(Role::Item).map(Node::text));
        let (callee, list) = (operand(callee), items.join(", "));
        let holes = String::from_iter(items.iter().map(|item| format!("${{{item}}}")));
        for call in [
            format!("{callee}({list})"),
            format!("{callee}?.({list})"),
            format!("{callee}`{holes}`"),
            format!("new ({callee})({list})"),
            format!("{callee}.call(null, {list})"),
            format!("{callee}.apply(undefined, [{list}])"),
        ] {
            site.edit(node.span(), call);
        }
    }
    let parts = node.child(Role::Object).zip(node.child(Role::Key));
    let Some((object, key)) = parts.filter(|_| node.kind() == NodeKind::Member) else { return };
    let (dot, computed) = match key.kind() {
        NodeKind::Name => (Some(key.text()), format!("\"{}\"", key.text())),
        NodeKind::PrivateName => return site.edit(object.end()..key.start(), "?."),
        _ => (None, key.text().to_owned()),
    };
    let object_text = object.text();
    site.edit(node.span(), format!("{object_text}[{computed}]"));
    site.edit(node.span(), format!("{object_text}?.[{computed}]"));
    site.edit(node.span(), with_part(node, object, &format!("({object_text})")));
    if let Some(name) = dot {
        site.edit(node.span(), format!("{object_text}.{name}"));
        site.edit(node.span(), format!("{object_text}?.{name}"));
    }
}

/// In a snippet, something that the environments will give many values.
pub fn unknown(site: &mut Site) {
    let is_target = site.node.kind() == NodeKind::Reference && site.node.role() == Role::Target;
    if site.program.mutator.is_snippet && (site.is_expression() || is_target) {
        site.replace_with_each(&["$t", "$t()", "$t.p", "$t?.p", "$t().p", "$t[$t1()]", "$t++"]);
    }
}
