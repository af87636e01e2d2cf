//! Passes that trade a construct for a plainer one, so that witnesses of one bug converge.

use super::edit::{Edit, contents, is_open_expression, is_word_character, operand_text};
use super::search::Search;
use super::weight::{ASSIGNMENT_OPERATORS, BINARY_OPERATORS, LOGICAL_OPERATORS, UNARY_OPERATORS};
use crate::syntax::{Flag, Node, NodeKind, Role};

const PROPERTY_NAMES: [&str; 6] = ["p", "q", "r", "s", "t", "u"];

fn parenthesized(node: Node) -> String {
    format!("({})", node.bare().text())
}

pub fn statement(search: &mut Search, node: Node) -> bool {
    let part = |role| node.child(role).map_or("", Node::text);
    let (test, body) = (part(Role::Test), part(Role::Body));
    let texts = match node.kind() {
        NodeKind::Declaration => {
            let keyword = node.start()..node.children().next().map_or(node.end(), Node::start);
            return ["var ", "let "]
                .into_iter()
                .any(|plainer| search.attempt([Edit::new(keyword.clone(), plainer)]));
        }
        NodeKind::If => {
            let (then, otherwise) = (node.child(Role::Then), node.child(Role::Else));
            let only_else = otherwise.map(|it| format!("if (!({test})) {}", it.text()));
            let in_turn = then.map(|it| format!("({test}); {}", contents(it)));
            only_else.into_iter().chain(in_turn).chain([format!("!({test});")]).collect()
        }
        NodeKind::While => vec![format!("if ({test}) {body}")],
        NodeKind::For | NodeKind::DoWhile if !test.is_empty() => {
            let init = node.child(Role::Init).map_or(String::new(), |it| format!("{};", it.text()));
            ["if", "while"].map(|keyword| format!("{init} {keyword} ({test}) {body}")).to_vec()
        }
        NodeKind::ForIn => vec![format!("for ({} of [0]) {body}", part(Role::Target))],
        NodeKind::Switch => {
            let branch = |case| format!("if ({test}) {{ {} }}", contents(case));
            node.children_in(Role::Statement).take(3).map(branch).collect()
        }
        NodeKind::Throw => vec![format!("return {};", part(Role::Value))],
        // These are the ways to load a module for its effects alone.
        NodeKind::Import => {
            let source = node.child(Role::Source).map_or(node.end(), Node::start);
            vec![format!("import {}", &node.outline().source()[source..node.end()])]
        }
        NodeKind::ExpressionStatement => {
            let load = node.subtree().find(|it| it.kind() == NodeKind::ImportCall);
            let specifier = load.and_then(|it| it.child(Role::Item));
            specifier.map(|it| format!("import {};", it.text())).into_iter().collect()
        }
        _ => return false,
    };
    search.replace(node, texts)
}

pub fn operator(search: &mut Search, node: Node) -> bool {
    let plainer =
        |order: &'static [&'static str]| order.iter().take_while(|it| **it != node.word());
    let mut parts = node.children();
    let texts: Vec<String> = match (node.kind(), parts.next(), parts.next()) {
        (NodeKind::Binary | NodeKind::Logical, Some(left), Some(right)) => {
            let order =
                if node.kind() == NodeKind::Binary { BINARY_OPERATORS } else { LOGICAL_OPERATORS };
            let (left, right) = (parenthesized(left), parenthesized(right));
            let others = plainer(order).map(|operator| format!("{left} {operator} {right}"));
            [format!("({left}, {right})"), format!("!{left}")].into_iter().chain(others).collect()
        }
        (NodeKind::Unary, Some(operand), _) => {
            plainer(UNARY_OPERATORS).map(|it| format!("{it}{}", parenthesized(operand))).collect()
        }
        (NodeKind::Assignment, Some(target), Some(value)) => plainer(ASSIGNMENT_OPERATORS)
            .map(|operator| format!("{} {operator} {}", target.text(), value.text()))
            .collect(),
        (NodeKind::Update, Some(target), _) => {
            [" = 0", " = 1", "++"].map(|rest| format!("{}{rest}", target.text())).to_vec()
        }
        _ => return false,
    };
    search.replace(node, texts)
}

pub fn expression(search: &mut Search, node: Node) -> bool {
    if !is_open_expression(node) {
        return false;
    }
    let parts: Vec<Node> = node.children().take(4).collect();
    let texts = match (node.kind(), &parts[..]) {
        (NodeKind::Conditional, &[test, then, otherwise]) => {
            let [test, then, otherwise] = [test, then, otherwise].map(parenthesized);
            vec![
                format!("({test}, {then})"),
                format!("({test}, {otherwise})"),
                format!("!{test}"),
                format!("{test} && {then}"),
                format!("{test} || {otherwise}"),
            ]
        }
        (NodeKind::New, &[callee, ..]) => {
            let arguments: Vec<&str> = node.children_in(Role::Item).map(Node::text).collect();
            vec![format!("{}({})", callee.text(), arguments.join(", "))]
        }
        (NodeKind::TaggedTemplate, &[tag, template]) => {
            let values: Vec<String> = template.children_in(Role::Value).map(operand_text).collect();
            vec![format!("{}({})", tag.text(), values.join(", "))]
        }
        (NodeKind::Template, &[text]) => vec![format!("\"{}\"", text.text())],
        (NodeKind::Template, &[before, value, after]) => {
            let (before, value, after) = (before.text(), parenthesized(value), after.text());
            vec![format!("\"{before}\" + {value}"), format!("{value} + \"{after}\"")]
        }
        (NodeKind::Function, &[.., parameters, body]) if !node.is(Flag::Star) => {
            let keyword = if node.is(Flag::Async) { "async " } else { "" };
            vec![format!("{keyword}{} => {}", parameters.text(), body.text())]
        }
        (NodeKind::Arrow, &[_, body]) if body.kind() == NodeKind::FunctionBody => {
            let value = body.children().next().and_then(|only| only.child(Role::Value));
            return value.is_some_and(|value| {
                search.attempt([Edit::new(body.span(), parenthesized(value))])
            });
        }
        (NodeKind::Call, &[callee, first, ..]) if !node.is_log() => {
            let rest = node.children_in(Role::Item).skip(1).map(Node::text).collect::<Vec<_>>();
            let is_indirect = callee.child(Role::Key).is_some_and(|key| key.word() == "call");
            let function = callee.child(Role::Object).filter(|_| is_indirect);
            let direct = function.map(|it| format!("{}({})", it.text(), rest.join(", ")));
            let in_turn = format!("({}, {})", first.text(), rest.join(", "));
            direct.into_iter().chain([format!("[{}]", first.text()), in_turn]).collect()
        }
        (NodeKind::Object, &[only]) => {
            only.child(Role::Value).map(|value| format!("[{}]", value.text())).into_iter().collect()
        }
        _ => return false,
    };
    search.replace(node, texts)
}

/// Of the many ways to turn a value into a number, a string or a boolean, keeps one each.
pub fn coercion(search: &mut Search, node: Node) -> bool {
    let values: Vec<String> = match node.kind() {
        NodeKind::Call if !node.is_log() => {
            node.children_in(Role::Item).map(parenthesized).collect()
        }
        NodeKind::Template => node.children_in(Role::Value).map(parenthesized).collect(),
        NodeKind::Binary => node.children().map(parenthesized).collect(),
        _ => return false,
    };
    let forms = |value: &String| [format!("!{value}"), format!("+{value}"), format!("{value} + 0")];
    is_open_expression(node) && search.replace(node, values.iter().take(2).flat_map(forms))
}

/// Of the many ways to pass a variable on as a value, keeps `(0, a)`.
pub fn passing_on(search: &mut Search, node: Node) -> bool {
    let is_used = is_open_expression(node) && node.wrapped().role() == Role::Object;
    let variables = node.subtree().skip(1).filter(|it| is_used && it.kind() == NodeKind::Reference);
    let declared = variables.filter(|it| !it.is_free()).take(2);
    search.replace(node, declared.map(|it| format!("(0, {})", it.text())))
}

/// Writes out the items of a spread array.
pub fn spread(search: &mut Search, node: Node) -> bool {
    let Some(value) = node.children().next().filter(|_| node.kind() == NodeKind::Spread) else {
        return false;
    };
    let items: Vec<&str> = value.bare().children().map(Node::text).collect();
    let written_out = (value.bare().kind() == NodeKind::Array).then(|| items.join(", "));
    written_out
        .into_iter()
        .chain(["0".to_owned()])
        .any(|text| search.attempt([Edit::new(node.span(), text)]))
}

fn is_identifier(word: &str) -> bool {
    word.chars().all(is_word_character) && word.starts_with(|first: char| !first.is_ascii_digit())
}

/// Spells a computed, quoted, private or shorthand key as a plain name.
pub fn key(search: &mut Search, owner: Node) -> bool {
    let Some(key) = owner.child(Role::Key) else { return false };
    if key.kind() == NodeKind::PrivateName {
        let all = owner.outline().nodes().filter(|it| it.text() == key.text());
        return search.attempt(all.map(|it| Edit::new(it.span(), key.word())));
    }
    if key.kind() == NodeKind::Name {
        let spelt_out = Edit::insert(key.start(), format!("{}: ", key.word()));
        return key.span().is_empty() && search.attempt([spelt_out]);
    }
    let spells_name = key.bare().kind() == NodeKind::String && is_identifier(key.bare().word());
    let name = if spells_name { key.bare().word() } else { PROPERTY_NAMES[0] };
    if !owner.is(Flag::Computed) {
        return search.attempt([Edit::new(key.span(), name)]);
    }
    search.attempt(without_brackets(owner, name))
}

/// Spells all constant computed keys as one plain name, since a key that is written and read
/// cannot change in one place only.
pub fn computed_keys(search: &mut Search, node: Node) -> bool {
    let is_constant = |key: Node| key.subtree().all(|it| !it.kind().is_variable());
    let owners = node.subtree().filter(|_| node.kind() == NodeKind::Program);
    let owners =
        owners.filter(|it| it.is(Flag::Computed) && it.child(Role::Key).is_some_and(is_constant));
    search.attempt(owners.filter_map(|owner| without_brackets(owner, PROPERTY_NAMES[0])))
}

fn without_brackets(owner: Node, name: &str) -> Option<Edit> {
    let (source, key) = (owner.outline().source(), owner.child(Role::Key)?);
    let (open, close) = (source[..key.start()].rfind('[')?, source[key.end()..].find(']')?);
    let dot = if owner.kind() == NodeKind::Member && !owner.is(Flag::Optional) { "." } else { "" };
    Some(Edit::new(open..key.end() + close + 1, format!("{dot}{name}")))
}

/// Turns a method of a class into a field.
pub fn method(search: &mut Search, node: Node) -> bool {
    let is_of_class =
        node.kind() == NodeKind::Method && node.parent().kind() == NodeKind::ClassBody;
    let key = node.child(Role::Key).filter(|_| is_of_class && !node.is(Flag::Computed));
    key.is_some_and(|key| search.attempt([Edit::new(node.span(), format!("{};", key.text()))]))
}

/// The name in `globalThis.name`.
fn global_name(member: Node<'_>) -> Option<&str> {
    let (object, key) = (member.child(Role::Object)?, member.child(Role::Key)?);
    (object.text() == "globalThis" && key.kind() == NodeKind::Name).then(|| key.word())
}

/// Turns `globalThis.a = 1;` into `var a = 1;`, which other passes can go on with.
pub fn global_variable(search: &mut Search, node: Node) -> bool {
    let is_statement = node.word() == "=" && node.parent().kind() == NodeKind::ExpressionStatement;
    let target = node.child(Role::Target).filter(|_| is_statement);
    let Some(name) = target.and_then(global_name) else { return false };
    let members = node.outline().nodes().filter(|it| global_name(*it) == Some(name));
    search.attempt(members.map(|member| {
        let keyword = if Some(member) == target { "var " } else { "" };
        Edit::new(member.span(), format!("{keyword}{name}"))
    }))
}

/// Gives a property a one-letter name everywhere, which shows that its name has no relevance.
pub fn property_name(search: &mut Search, node: Node) -> bool {
    let is_property =
        |it: &Node| it.kind() == NodeKind::Name && it.parent().text() != "console.log";
    if !is_property(&node) || node.word().len() == 1 {
        return false;
    }
    let all = || node.outline().nodes();
    let is_unused = |name: &&str| !all().any(|it| is_property(&it) && it.word() == *name);
    let Some(name) = PROPERTY_NAMES.into_iter().find(is_unused) else { return false };
    let is_global = global_name(node.parent()).is_some();
    let edits = all().filter(|it| it.word() == node.word()).filter_map(|it| match it.kind() {
        NodeKind::String => Some(Edit::new(it.span(), format!("\"{name}\""))),
        NodeKind::Reference if it.is_free() && is_global => {
            Some(Edit::new(it.span(), it.renamed(name)))
        }
        _ => (is_property(&it) && !it.span().is_empty()).then(|| Edit::new(it.span(), name)),
    });
    search.attempt(edits)
}
