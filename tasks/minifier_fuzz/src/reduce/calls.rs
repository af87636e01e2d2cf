//! Passes over functions and their calls.

use super::edit::{
    self, Edit, contents_after, enclosing_statement, is_open_expression, operand_text,
    other_occurrences,
};
use super::inline::substitute;
use super::rename::unused_name;
use super::search::Search;
use crate::syntax::{Flag, Node, NodeKind, Role};

/// The variable that a function is declared as or first assigned to.
fn name_of(function: Node) -> Option<Node> {
    let owner = function.wrapped().parent();
    match function.kind() {
        NodeKind::FunctionDeclaration => function.child(Role::Name),
        _ if owner.kind() == NodeKind::Declarator => {
            owner.child(Role::Target).filter(|target| target.kind() == NodeKind::Binding)
        }
        _ => None,
    }
}

fn call_of(callee: Node) -> Option<Node> {
    let call = callee.wrapped().parent();
    let is_call = matches!(call.kind(), NodeKind::Call | NodeKind::New);
    (is_call && callee.wrapped().role() == Role::Callee).then_some(call)
}

/// The expressions that use a method: accesses of its name, or the class after `new`.
fn uses_of_method(method: Node) -> Vec<Node> {
    let class = method.parent().parent();
    if method.word() == "constructor" {
        let names = class.child(Role::Name).or_else(|| name_of(class));
        return names.into_iter().flat_map(other_occurrences).chain([class]).collect();
    }
    let key = method.child(Role::Key).map(Node::word);
    let members = method.outline().nodes().filter(|it| it.kind() == NodeKind::Member);
    members.filter(|member| member.child(Role::Key).map(Node::word) == key).collect()
}

/// The calls that evidently reach `function`.
fn calls_of(function: Node) -> Vec<Node> {
    let callees = match name_of(function) {
        _ if function.kind() == NodeKind::Method => uses_of_method(function),
        Some(name) => other_occurrences(name).collect(),
        None => vec![function],
    };
    callees.into_iter().filter_map(call_of).collect()
}

fn parameters(function: Node) -> Vec<Node> {
    function.child(Role::Parameters).into_iter().flat_map(Node::children).collect()
}

fn argument(call: Node, position: usize) -> Option<Node> {
    call.children_in(Role::Item).nth(position)
}

fn argument_text(call: Node, position: usize) -> String {
    argument(call, position).map_or("undefined".to_owned(), operand_text)
}

/// Removes a function that has a name.
fn removal(function: Node) -> Option<Edit> {
    name_of(function).map(|name| Edit::remove(name.parent()))
}

/// Puts `console.log()` in place of something that is only there for its effect.
pub fn log_for_effect(search: &mut Search, node: Node) -> bool {
    use NodeKind::*;
    if node.kind() == Declarator && node.child(Role::Target).is_some_and(|it| it.kind() != Binding)
    {
        let name = unused_name(node.outline());
        return search.attempt([Edit::new(node.span(), format!("{name} = console.log()"))]);
    }
    let has_effect = node.is_free()
        || matches!(node.word(), "in" | "instanceof")
        || matches!(
            node.kind(),
            Call | New | Assignment | Update | Member | Yield | Await | TaggedTemplate
        );
    has_effect
        && is_open_expression(node)
        && node.wrapped().role() != Role::Callee
        && !node.is_log()
        && search.replace(node, ["console.log()"])
}

/// Puts the body of a function in place of its calls.
pub fn inline(search: &mut Search, function: Node) -> bool {
    if !function.kind().is_function() {
        return false;
    }
    let mut calls = calls_of(function);
    calls.retain(|call| !function.contains(*call));
    let as_expressions = calls.iter().map(|call| body_as_expression(function, *call));
    if let Some(edits) = as_expressions.collect::<Option<Vec<Edit>>>()
        && !edits.is_empty()
        && search.attempt(edits.into_iter().chain(removal(function)))
    {
        return true;
    }
    let [call] = calls[..] else { return false };
    body_as_statements(function, call)
        .is_some_and(|edit| search.attempt([edit].into_iter().chain(removal(function))))
}

/// For a body made of expressions: those, with arguments in place of parameters.
fn body_as_expression(function: Node, call: Node) -> Option<Edit> {
    let body = function.child(Role::Body)?;
    let value_of = |statement: Node<'_>| {
        let is_plain = matches!(statement.kind(), NodeKind::ExpressionStatement | NodeKind::Return);
        statement.child(Role::Value).filter(|_| is_plain).map(Node::span)
    };
    let spans = match body.kind() {
        NodeKind::FunctionBody => body.children().map(value_of).collect::<Option<Vec<_>>>()?,
        _ => vec![body.span()],
    };
    let mut edits = Vec::new();
    for (position, parameter) in parameters(function).into_iter().enumerate() {
        edits.extend(substitute(parameter, &argument_text(call, position))?);
    }
    let parts = spans.into_iter().map(|span| {
        let inside = edits.iter().filter(|edit| span.contains(&edit.span.start));
        edit::apply(body.outline().source(), span.clone(), inside.cloned().collect())
    });
    let parts = parts.collect::<Option<Vec<String>>>()?;
    let text = if parts.is_empty() { "0".to_owned() } else { format!("({})", parts.join(", ")) };
    Some(Edit::replace(call, &text))
}

/// Declares the parameters, runs the body, and then runs the calling statement with the result.
fn body_as_statements(function: Node, call: Node) -> Option<Edit> {
    let (body, statement) = (function.child(Role::Body)?, enclosing_statement(call));
    let mut text = String::new();
    for (position, parameter) in parameters(function).into_iter().enumerate() {
        let target = parameter.child(Role::Target).unwrap_or(parameter);
        let value = argument(call, position).or(parameter.child(Role::Value));
        let value = value.map_or(String::new(), |value| format!(" = {}", operand_text(value)));
        text += &format!("var {}{value}; ", target.text());
    }
    let mut result = Some(body);
    if body.kind() == NodeKind::FunctionBody {
        let last = body.children().find(|it| it.kind() == NodeKind::Return);
        result = last.and_then(|it| it.child(Role::Value));
        text += &contents_after(body, last.map(Edit::remove).into_iter().collect())?;
    }
    if result.is_some() || call.wrapped().parent() != statement {
        let result = result.map_or("0".to_owned(), operand_text);
        text += &contents_after(statement, vec![Edit::replace(call, &result)])?;
    }
    Some(Edit::replace(statement, &text))
}

/// Drops a parameter with its arguments. Where it was read, the first argument stands instead.
pub fn drop_parameter(search: &mut Search, parameter: Node) -> bool {
    let list = parameter.parent();
    if list.kind() != NodeKind::Parameters {
        return false;
    }
    let position = list.children().position(|it| it == parameter).unwrap_or(0);
    let calls = calls_of(list.parent());
    let arguments: Vec<Node> = calls.iter().filter_map(|call| argument(*call, position)).collect();
    let name = parameter.child(Role::Target).unwrap_or(parameter);
    let value = arguments.first().copied().or(parameter.child(Role::Value));
    let value = value.map_or("undefined".to_owned(), operand_text);
    let removals = || arguments.iter().copied().chain([parameter]).map(Edit::remove);
    substitute(name, &value)
        .is_some_and(|reads| search.attempt(reads.into_iter().chain(removals())))
}

/// `function` as a declaration called `name`.
fn declaration(function: Node, name: &str) -> Option<String> {
    let keyword = if function.is(Flag::Async) { "async function" } else { "function" };
    let star = if function.is(Flag::Star) { "*" } else { "" };
    let list: Vec<&str> = parameters(function).into_iter().map(Node::text).collect();
    let body = function.child(Role::Body)?;
    let body = match body.kind() {
        NodeKind::FunctionBody => body.text().to_owned(),
        _ => format!("{{ return {}; }}", body.text()),
    };
    Some(format!("{keyword}{star} {name}({}) {body} ", list.join(", ")))
}

/// Turns a function expression into a declaration, which is the form that reads best.
pub fn declare_function(search: &mut Search, function: Node) -> bool {
    if !matches!(function.kind(), NodeKind::Function | NodeKind::Arrow)
        || !is_open_expression(function)
    {
        return false;
    }
    let (name, rest) = match (name_of(function), removal(function)) {
        (Some(name), Some(removal)) => (name.word().to_owned(), removal),
        _ => {
            let own_name = function.child(Role::Name).map(|name| name.word().to_owned());
            let name = own_name.unwrap_or_else(|| unused_name(function.outline()));
            let reference = Edit::replace(function, &name);
            (name, reference)
        }
    };
    let before = enclosing_statement(function).start();
    declaration(function, &name)
        .is_some_and(|text| search.attempt([Edit::insert(before, text), rest]))
}

/// Turns a method, accessor or constructor into a function, and its uses into calls of that.
pub fn method_to_function(search: &mut Search, method: Node) -> bool {
    if method.kind() != NodeKind::Method {
        return false;
    }
    let name = unused_name(method.outline());
    let Some(text) = declaration(method, &name) else { return false };
    let statement = enclosing_statement(method);
    let mut edits = vec![Edit::insert(statement.start(), text)];
    for used in uses_of_method(method) {
        if used.is(Flag::Expression) && (call_of(used).is_some() || used.kind() == NodeKind::Member)
        {
            let text = if method.word() == "get" { format!("{name}()") } else { name.clone() };
            edits.push(Edit::replace(used, &text));
        }
    }
    if edits.len() == 1 {
        // Nothing names the method, so the language calls it.
        edits.push(Edit::insert(statement.start(), format!("{name}(); ")));
    }
    if !edits.iter().any(|edit| edit.span.contains(&method.start())) {
        edits.push(Edit::remove(method));
    }
    search.attempt(edits)
}

/// Like [`log_for_effect`], where the minifier also has to know the type of the value.
pub fn log_inside_value(search: &mut Search, node: Node) -> bool {
    is_open_expression(node)
        && node.wrapped().role() == Role::Operand
        && search.replace(node, ["[console.log()]", "!console.log()"])
}
