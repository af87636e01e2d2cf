//! A real function as a program of its own: what it needs, then calls that log what it does.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::arguments::{ArgumentWriter, Uses};
use crate::case::Goal;
use crate::syntax::{self, Node, NodeKind, Role, declarer};

/// Also shows what a returned function or iterator gives.
const SHOW: &str = "function show(result) {
  console.log(result);
  if (typeof result === 'function') console.log(result(1));
  else if (result && result.next) console.log(result.next(), result.next());
}";

#[derive(Clone, Copy)]
pub struct LiftLimits {
    pub calls: usize,
    /// Past this much text, outer variables get generated values in place of their own.
    pub bytes: usize,
}

pub struct Lifted {
    pub script: String,
    /// Where the function and what it needs are.
    pub real_code: Range<usize>,
}

/// A script that calls `function`. There is none if it needs its class, or `import.meta`.
pub fn lift(function: Node, seed: u64, limits: LiftLimits) -> Option<Lifted> {
    let mut writer = ArgumentWriter::new(seed, function);
    let own_name = function.child(Role::Name).filter(|_| function.kind() != NodeKind::Function);
    let callee = own_name.map_or("lifted", Node::text);
    let mut declarations = dependencies(function, &mut writer, limits.bytes);
    let own = match (own_name, function.kind()) {
        (Some(_), _) => function.text().to_owned(),
        (None, NodeKind::Method) => format!("const lifted = {};", as_function(function)?),
        (None, _) => format!("const lifted = {};", function.text()),
    };
    declarations.insert(function.start(), own);

    let is_own_this =
        |node: &Node| node.kind() == NodeKind::This && function.kind() != NodeKind::Arrow;
    let receivers: Vec<Node> = function.subtree().filter(is_own_this).collect();
    let calls = (0..limits.calls).map(|_| {
        let mut arguments = writer.arguments(Some(function));
        let mut callee = callee.to_owned();
        if !receivers.is_empty() {
            arguments.insert(0, writer.value(&Uses::of(receivers.iter().copied()), 0));
            callee += ".call";
        }
        call(&callee, arguments)
    });
    let directive = if is_strict(function) { "'use strict';\n" } else { "" };
    let start = format!("(function () {{\n{directive}{SHOW}\n");
    let code = Vec::from_iter(declarations.into_values()).join("\n");
    let script = format!("{start}{code}\n{}\n}})();\n", Vec::from_iter(calls).join("\n"));
    let real_code = start.len()..start.len() + code.len();
    syntax::validate(&script, Goal::Script).is_ok().then_some(Lifted { script, real_code })
}

fn as_function(method: Node) -> Option<String> {
    let rest = &method.outline().source()[method.child(Role::Parameters)?.start()..method.end()];
    let keyword = if method.is(syntax::Flag::Async) { "async function" } else { "function" };
    Some(format!("{keyword}{} {rest}", if method.is(syntax::Flag::Star) { "*" } else { "" }))
}

/// Objects are named first, so that what the call did to them can be shown.
fn call(callee: &str, mut arguments: Vec<String>) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for (position, argument) in arguments.iter_mut().enumerate() {
        if argument.starts_with(['[', '{']) {
            before += &format!("const given{position} = {argument}; ");
            *argument = format!("given{position}");
            after += &format!(" console.log({argument});");
        }
    }
    let call = format!("show({callee}({}));", arguments.join(", "));
    format!("try {{ {before}{call}{after} }} catch (error) {{ console.log(error); }}")
}

fn is_strict(function: Node) -> bool {
    let says_so = |body: Node| {
        let mut directives = body.children().take_while(|it| it.kind() == NodeKind::Directive);
        directives.any(|it| it.word() == "use strict")
    };
    function.outline().goal() == Goal::Module
        || function.ancestors().any(|outer| outer.kind().is_class() || says_so(outer))
}

/// A declaration for each outer variable that `function` reaches, by its place in the source.
fn dependencies<'a>(
    function: Node<'a>,
    writer: &mut ArgumentWriter<'a>,
    mut bytes: usize,
) -> BTreeMap<usize, String> {
    let (mut declarations, mut declared) = (BTreeMap::new(), FxHashSet::default());
    let mut waiting = VecDeque::from([function]);
    while let Some(code) = waiting.pop_front() {
        for node in code.subtree().filter(|node| node.kind() == NodeKind::Reference) {
            let occurrences = node.binding().into_iter().flat_map(|it| &it.occurrences);
            let mut names = occurrences.map(|index| node.outline().node(*index));
            let Some(name) = names.find(|it| it.kind() == NodeKind::Binding) else { continue };
            if code.contains(name) || function.contains(name) || !declared.insert(name.word()) {
                continue;
            }
            let owner = declarer(name);
            let own = declaration(name).filter(|it| it.len() <= bytes && !owner.contains(function));
            if let Some(text) = own {
                bytes -= text.len();
                waiting.push_back(owner);
                declarations.insert(owner.start(), text);
                for added in properties_added(name).filter(|it| !it.contains(function)) {
                    let Some(left) = bytes.checked_sub(added.text().len()) else { break };
                    bytes = left;
                    waiting.push_back(added);
                    declarations.insert(added.start(), format!("{};", added.text()));
                }
            } else {
                let value = writer.value(&Uses::of_variable(name), 0);
                declarations.insert(name.start(), format!("var {} = {value};", name.text()));
            }
        }
    }
    declarations
}

/// Each `name.key = value` that is a statement beside the declaration of `name`, and calls nothing.
fn properties_added(name: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    use NodeKind::*;
    let uses = name.binding().into_iter().flat_map(|it| &it.occurrences);
    let members = uses.map(move |index| name.outline().node(*index).parent());
    let targets = members.filter(|it| it.kind() == Member && it.role() == Role::Target);
    targets.map(Node::parent).filter(move |write| {
        let mut at_once = write.subtree().filter(|node| node.function() == write.function());
        write.parent().kind() == ExpressionStatement
            && write.function() == name.function()
            && !at_once.any(|it| matches!(it.kind(), Call | New | Await))
    })
}

/// The program's own declaration of `name`, if it makes sense alone.
fn declaration(name: Node) -> Option<String> {
    use NodeKind::*;
    let owner = name.parent();
    // Such code may need a host, or more of the program than is lifted.
    let at_once = || owner.subtree().filter(|node| node.function() == owner.function());
    match owner.kind() {
        FunctionDeclaration | ClassDeclaration => Some(owner.text().to_owned()),
        Declarator if owner.parent().role() == Role::Target => None,
        Declarator if at_once().any(|it| it.word() == "require" || it.kind() == Await) => None,
        Declarator if at_once().any(|it| matches!(it.kind(), Call | New | Member)) => {
            Some(format!("try {{ var {}; }} catch {{}}", owner.text()))
        }
        Declarator => Some(format!("{} {};", owner.parent().word(), owner.text())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Outline;

    #[test]
    fn a_lifted_function_brings_what_it_needs_and_nothing_else() {
        let source = "import { far } from 'far'; const step = 2, unrelated = 3;
            function twice(n) { return n * step; } twice.uses = 0;
            export class A { scale(n) { return far(twice(n + this.offset)); } #p; hid() { this.#p } }";
        let outline = Outline::parse(source, Goal::Module).unwrap();
        let mut methods = outline.nodes().filter(|node| node.kind() == NodeKind::Method);
        let limits = LiftLimits { calls: 4, bytes: 1000 };
        let script = lift(methods.next().unwrap(), 1, limits).unwrap().script;
        let free = syntax::free_names(&script, Goal::Script).unwrap();
        assert!(free.iter().all(|name| syntax::is_supplied(name)), "{free:?}");
        for part in [
            "'use strict'",
            "const step = 2;",
            "function twice",
            "twice.uses = 0;",
            "var far = ",
            "offset: ",
        ] {
            assert!(script.contains(part), "{part} is not in {script}");
        }
        assert!(!script.contains("unrelated"));
        assert!(lift(methods.next().unwrap(), 1, limits).is_none());
    }
}
