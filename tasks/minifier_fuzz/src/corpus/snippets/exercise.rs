//! Calling what a snippet leaves uncalled, and reading what it leaves unread.

use crate::case::Goal;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role, declarer};

const MOST_CALLS: usize = 8;

/// What becomes of the value of the last statement.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    AsWritten,
    /// So are the variables that nothing reads.
    Logged,
    Tested,
}

pub fn exercise(source: &str, goal: Goal, usage: Use) -> String {
    let used = Outline::parse(source, goal).ok().and_then(|it| with_last_value_used(&it, usage));
    let mut text = used.unwrap_or_else(|| source.to_owned());
    let Ok(outline) = Outline::parse(&text, goal) else { return text };
    let mut added = Vec::from_iter(outline.nodes().filter_map(call_of).take(MOST_CALLS));
    if usage != Use::AsWritten {
        added.extend(outline.nodes().filter_map(read_of));
    }
    let mut added =
        Vec::from_iter(added.into_iter().map(|(after, text)| (end_of_list(after), text)));
    added.sort_by_key(|(position, _)| *position);
    for (position, statement) in added.into_iter().rev() {
        text.insert_str(position, &format!("\n;{statement}\n"));
    }
    text
}

fn with_last_value_used(outline: &Outline, usage: Use) -> Option<String> {
    let last =
        outline.root().children().last().filter(|it| it.kind() == NodeKind::ExpressionStatement)?;
    let value = last.child(Role::Value).filter(|it| !it.is_log())?;
    let is_code = |it: Node| it.kind().is_function() || it.kind().is_class();
    let holds_code = is_code(value.bare())
        || value.bare().kind() == NodeKind::Object && value.subtree().any(is_code);
    let template = match usage {
        Use::AsWritten => return None,
        _ if holds_code => "var result = $e;",
        Use::Logged => "console.log(($e));",
        Use::Tested => "if ($e) console.log(1); else console.log(0);",
    };
    let mut text = outline.source().to_owned();
    text.replace_range(last.span(), &template.replace("$e", value.text()));
    Some(text)
}

/// The last place that runs in the list of statements around `node`.
fn end_of_list(node: Node) -> usize {
    let mut path = std::iter::once(node).chain(node.ancestors());
    let statement =
        path.find(|it| it.is(Flag::Statement) && it.role() == Role::Statement).unwrap_or(node);
    let later = statement.parent().children().filter(|it| it.index() > statement.index());
    let leaves = |it: &Node| {
        matches!(
            it.kind(),
            NodeKind::Return | NodeKind::Throw | NodeKind::Break | NodeKind::Continue
        )
    };
    later.take_while(|it| !leaves(it)).last().unwrap_or(statement).end()
}

fn mentions<'a>(name: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let id = |it: Node| it.binding().map(|binding| binding.id);
    let is_same = move |it: &Node| {
        it.kind() == name.kind() && it.text() == name.text() && name.binding().is_none()
            || id(*it).is_some() && id(*it) == id(name)
    };
    name.outline().nodes().filter(is_same)
}

/// A statement that logs a variable whose last value nothing reads.
fn read_of(name: Node<'_>) -> Option<(Node<'_>, String)> {
    let owner = declarer(name);
    let is_listed = name.kind() == NodeKind::Binding
        && owner.kind() == NodeKind::Declarator
        && owner.parent().role() != Role::Init
        && owner.parent().role() != Role::Target;
    let is_unread = || mentions(name).last().is_some_and(|it| !it.is(Flag::Expression));
    (is_listed && is_unread()).then(|| (name, format!("console.log({});", name.text())))
}

/// A statement that runs a function or class that nothing calls, and a node that it must follow.
fn call_of(code: Node<'_>) -> Option<(Node<'_>, String)> {
    if !code.kind().is_function() && !code.kind().is_class() || code.word() == "constructor" {
        return None;
    }
    let (root, path) = path_to(code)?;
    let is_called = |name: Node| mentions(name).any(|it| it.wrapped().role() == Role::Callee);
    let is_key_used = |key: Node| mentions(key).any(|it| it.parent().kind() == NodeKind::Member);
    if code.child(Role::Key).map_or(path == root.text() && is_called(root), is_key_used) {
        return None;
    }
    let call = invocation(code, &path);
    let statement = match code.is(Flag::Star) {
        true => format!(
            "{{ const steps = {call}; console.log(steps.next(), steps.next(1), steps.next(2)); }}"
        ),
        false => format!("console.log({call});"),
    };
    Some((root, statement))
}

/// The arguments are free names, which get values that suit the parameters.
fn invocation(code: Node, path: &str) -> String {
    let members = code.child(Role::Body).filter(|_| code.kind().is_class());
    let constructor = members.and_then(|it| it.children().find(|it| it.word() == "constructor"));
    let function = constructor.unwrap_or(code);
    let declared = function.child(Role::Parameters).map_or(0, |it| it.children().count());
    let takes_more =
        function.subtree().any(|it| it.text() == "arguments" || it.kind() == NodeKind::Rest);
    let count = declared + if takes_more { 2 } else { 0 };
    let list = Vec::from_iter((1..=count).map(|at| format!("given{at}"))).join(", ");
    let wants_receiver = matches!(code.kind(), NodeKind::Function | NodeKind::FunctionDeclaration)
        && code.subtree().any(|it| it.kind() == NodeKind::This);
    match code.word() {
        _ if code.kind().is_class() => format!("new ({path})({list})"),
        "get" => path.to_owned(),
        "set" => format!("({path} = given1)"),
        _ if wants_receiver => format!("{path}.call({{}}, {list})"),
        _ => format!("{path}({list})"),
    }
}

/// An expression that gives the value of `node`, and the variable that it starts from.
fn path_to(node: Node<'_>) -> Option<(Node<'_>, String)> {
    use NodeKind::*;
    let named = |name: Node<'_>| name.text().to_owned();
    if matches!(node.kind(), FunctionDeclaration | ClassDeclaration) {
        return node.child(Role::Name).map(|name| (name, named(name)));
    }
    let (node, parent) = (node.wrapped(), node.wrapped().parent());
    let result_of =
        |function| path_to(function).map(|(root, path)| (root, invocation(function, &path)));
    match (node.kind(), parent.kind(), node.role()) {
        (Method, ..) => member_path(node),
        (_, Property | Field, Role::Value) => member_path(parent),
        (_, Declarator | Assignment, Role::Value) => {
            let target = parent
                .child(Role::Target)
                .filter(|it| matches!(it.kind(), Binding | Reference | Member))?;
            Some((target, named(target)))
        }
        (_, Return, _) => result_of(node.function()?),
        (_, Arrow, Role::Body) => result_of(parent),
        _ => None,
    }
}

fn member_path(member: Node<'_>) -> Option<(Node<'_>, String)> {
    let key = member.child(Role::Key)?;
    let key = match key.kind() {
        NodeKind::Name => format!(".{}", key.word()),
        kind if kind.is_literal() => format!("[{}]", key.text()),
        _ => return None,
    };
    let is_in_class = member.parent().kind() == NodeKind::ClassBody;
    let owner = if is_in_class { member.parent().parent() } else { member.parent() };
    let (root, path) = path_to(owner)?;
    let holder =
        if is_in_class && !member.is(Flag::Static) { invocation(owner, &path) } else { path };
    Some((root, holder + &key))
}
