//! Scripts that give a program's free names values, at the edges of the kinds that they must be.
//!
//! No value has a conversion with effects, and none has a getter or is a BigInt unless the
//! minifier has to cope with that.

use std::collections::{BTreeMap, BTreeSet};

use javascript_globals::GLOBALS;

use super::uses::Uses;
use crate::assumption::{Assumption, Assumptions};
use crate::case::Case;
use crate::generate::Random;
use crate::mutate::{BIGINTS, HUGE_NUMBERS, NUMBERS, STRINGS, takes_sizes};
use crate::syntax::{self, Flag, Node, NodeKind, Outline, Role};

/// The global that a supplied function calls in order to overwrite the program's variables.
pub const CHANGE: &str = "changeVariables";

const ENVIRONMENTS: usize = 16;
/// Few, so that two names, or a name and an element of an array, are often the same.
const VALUES_IN_PLAY: usize = 3;
const DEEPEST: usize = 4;
/// In a program with a loop, supplied functions throw after this many calls.
const MOST_CALLS: usize = 12;

const NEARLY_NOTHING: &[&str] = &["undefined", "null", "false", "true", "0", "-0", "NaN", "\"\""];
const OBJECTS: &[&str] = &[
    "{}",
    "[]",
    "[0]",
    "[1, , 3]",
    "[[1], [2]]",
    "{ a: 1 }",
    "{ length: 2, 0: 1, 1: 2 }",
    "{ valueOf() { return 1; }, toString() { return \"2\"; } }",
    "{ [\"__proto__\"]: { a: 1 } }",
    "Object.create({ a: 1 })",
    "new Set([1, 2])",
    "new Date(0)",
    "Object(\"a\")",
    "/a/g",
];

/// The properties that suggest a built-in kind of value, and that value. `$` is any element.
const BUILT_IN_KINDS: &[(&str, &[&str])] = &[
    (
        "length at concat includes indexOf lastIndexOf slice charAt charCodeAt codePointAt endsWith \
         localeCompare match normalize padEnd padStart repeat replace replaceAll search split \
         startsWith substr substring toLowerCase toUpperCase trim trimEnd trimStart",
        STRINGS,
    ),
    (
        "length at concat includes indexOf lastIndexOf slice entries every fill filter find findIndex \
         findLast flat flatMap forEach join keys map pop push reduce reverse shift some sort splice \
         unshift values",
        ARRAYS,
    ),
    ("toExponential toFixed toPrecision", NUMBERS),
    ("exec flags lastIndex source test", &["/a/", "/a/g", "/(?:)/y", "/^$|1/"]),
    (
        "clear delete entries forEach get has keys set size values",
        &["new Map([[$, $]])", "new Map()"],
    ),
    ("add clear delete forEach has size values", &["new Set([$, $])", "new Set()"]),
    ("catch finally then", PROMISES),
    ("getFullYear getTime toISOString", &["new Date(0)", "new Date(NaN)"]),
];
const ARRAYS: &[&str] = &["[]", "[$]", "[$, $]", "[$, $, $]", "[$, , $]", "[[$], $]"];
const OTHER_ITERABLES: &[&str] = &[
    "\"ab\"",
    "\"\\u{1f600}\"",
    "new Set([$, $])",
    "(function* () { try { console.log(\"first\"); yield $; console.log(\"second\"); yield $; } \
     finally { console.log(\"done\"); } })()",
];
const PROMISES: &[&str] = &["Promise.resolve($)", "Promise.reject($)"];
/// Every object has these, and one of its own would run where minifiers assume that no code does.
const INHERITED: &[&str] = &["__proto__", "constructor", "hasOwnProperty", "toString", "valueOf"];

/// Minifiers know what a host keeps under these names, so no stand-in will do.
fn belongs_to_host(name: &str) -> bool {
    let is_in = |host| GLOBALS.get(host).is_some_and(|it| it.contains_key(name));
    let has_own_meaning = ["arguments", "document", "exports", "module", "process", "require"];
    has_own_meaning.contains(&name)
        || name.starts_with(char::is_uppercase) && (is_in("browser") || is_in("node"))
}

/// The free names that an environment gives values, each with the places that use it.
pub fn open_names(outline: &Outline) -> BTreeMap<&str, Vec<Node<'_>>> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for node in outline.nodes().filter(|it| it.is_free()) {
        if !syntax::is_supplied(node.word()) && !belongs_to_host(node.word()) {
            names.entry(node.word()).or_default().push(node);
        }
    }
    names
}

/// None, if the program has no free name.
pub fn environments(outline: &Outline, avoid: Assumptions, random: &mut Random) -> Vec<String> {
    let names = Vec::from_iter(
        open_names(outline).into_iter().map(|(name, places)| (name, Uses::of(&places))),
    );
    let is_small = |it: &Node| {
        it.kind() == NodeKind::String || it.word().parse().is_ok_and(|it: f64| it < 1000.0)
    };
    let literals = outline
        .nodes()
        .filter(|it| it.kind().is_literal() && it.is(Flag::Expression) && is_small(it));
    let mut writer = Writer {
        random,
        avoid,
        constants: Vec::from_iter(BTreeSet::from_iter(literals.map(Node::text))),
        in_play: Vec::new(),
        may_be_huge: !takes_sizes(outline),
        has_loop: outline.nodes().any(|it| it.kind().is_loop()),
        changes_variables: false,
    };
    let mut all = Vec::from_iter((0..ENVIRONMENTS).map(|at| writer.environment(&names, at)));
    let mut seen = BTreeSet::new();
    all.retain(|it| !names.is_empty() && seen.insert(it.clone()));
    all
}

struct Writer<'a> {
    random: &'a mut Random,
    avoid: Assumptions,
    /// The program's own literals, which its comparisons turn on.
    constants: Vec<&'a str>,
    in_play: Vec<&'a str>,
    may_be_huge: bool,
    has_loop: bool,
    changes_variables: bool,
}

impl<'a> Writer<'a> {
    fn environment(&mut self, names: &[(&str, Uses)], number: usize) -> String {
        self.in_play = Vec::from_iter((0..VALUES_IN_PLAY).map(|_| self.edge_value(number)));
        self.changes_variables = number % 3 == 2;
        let (mut lines, mut changes) = (Vec::new(), String::new());
        for (name, uses) in names {
            let is_in_browsers = GLOBALS.get("browser").is_some_and(|it| it.contains_key(name));
            let value = match *name {
                "window" | "self" | "global" => "globalThis".to_owned(),
                _ if uses.is_under_typeof && !is_in_browsers && self.random.percent(15) => continue,
                _ => self.value(name, uses, 0),
            };
            if value.starts_with('[') && self.random.percent(50) {
                changes += &format!("globalThis.{name}.push(7); ");
            } else if value != "globalThis" && *name != CHANGE && self.random.percent(70) {
                changes += &format!(
                    "globalThis.{name} = {}; ",
                    self.value(&format!("new {name}"), uses, 0)
                );
            }
            lines.push(format!("globalThis.{name} = {value};\n"));
        }
        let text = lines.concat();
        let mentions = |word| text.contains(&format!("{word}()"));
        if mentions(CHANGE) {
            lines.push(format!("globalThis.{CHANGE} = () => {{ {changes}}};\n"));
        }
        if self.has_loop {
            lines.push("globalThis.callCount = 0;\n".to_owned());
        }
        lines.concat()
    }

    /// Most rewrites hold for one type and not for another, so each environment leans to one.
    fn edge_value(&mut self, environment: usize) -> &'a str {
        let random = &mut *self.random;
        let huge = if self.may_be_huge { HUGE_NUMBERS } else { NUMBERS };
        let own = if self.constants.is_empty() { NUMBERS } else { &self.constants };
        let has_bigints =
            environment == ENVIRONMENTS - 1 && !self.avoid.contains(Assumption::NoBigintErrors);
        let kinds: &[&[&str]] = match environment % 8 {
            _ if has_bigints => &[BIGINTS],
            0 => &[&["1", "2", "3"], own],
            1 => &[NEARLY_NOTHING],
            2 => &[NUMBERS, huge],
            3 => &[STRINGS],
            4 => &[NUMBERS, &["NaN", "-0", "0"]],
            5 => &[OBJECTS, OBJECTS, own],
            _ => &[NUMBERS, STRINGS, NEARLY_NOTHING, OBJECTS, own],
        };
        let kind = random.pick(kinds);
        random.pick(kind)
    }

    /// `label` is what a function logs to tell itself from others.
    fn value(&mut self, label: &str, uses: &Uses, depth: usize) -> String {
        let has = |name| uses.properties.contains_key(name);
        let is_function = !uses.calls.is_empty()
            || uses.must_be_function
            || ["call", "apply", "bind", "prototype"].into_iter().any(has);
        let fitting = BUILT_IN_KINDS.iter().filter(|(names, _)| names.split(' ').any(has));
        let fitting = Vec::from_iter(fitting.map(|(_, values)| *values));
        let has_parts =
            uses.must_be_object || !uses.properties.is_empty() || !uses.elements.is_empty();
        let template = match () {
            () if depth > DEEPEST => "1",
            () if self.random.percent(if uses.is_guarded { 30 } else { 3 })
                && (is_function || has_parts) =>
            {
                self.random.pick(NEARLY_NOTHING)
            }
            () if is_function => return self.function(label, uses, depth),
            () if uses.is_iterated => {
                let kind = self.random.pick(&[ARRAYS, ARRAYS, OTHER_ITERABLES]);
                self.random.pick(kind)
            }
            () if !fitting.is_empty() && self.random.percent(85) => {
                let kind = self.random.pick(&fitting);
                self.random.pick(kind)
            }
            () if uses.properties.keys().all(|it| INHERITED.contains(it))
                && has_parts
                && self.random.percent(60) =>
            {
                let kind = self.random.pick(&[ARRAYS, ARRAYS, STRINGS, OBJECTS]);
                self.random.pick(kind)
            }
            () if has_parts => return self.object(label, uses, depth),
            () if uses.is_awaited && self.random.percent(60) => self.random.pick(PROMISES),
            () if uses.is_under_typeof && self.random.percent(10) => "() => {}",
            () if uses.is_passed_to_built_in && self.random.percent(20) => self.random.pick(ARRAYS),
            () => {
                let value = self.random.pick(&self.in_play);
                let is_barred = uses.is_passed_to_built_in && BIGINTS.contains(&value);
                return if is_barred { "1" } else { value }.to_owned();
            }
        };
        if STRINGS.contains(&template) {
            return template.to_owned();
        }
        let (elements, mut parts) = (Uses::of(&uses.elements), template.split('$'));
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| {
            text + &self.value(&format!("{label}[]"), &elements, depth + 1) + part
        })
    }

    fn object(&mut self, label: &str, uses: &Uses, depth: usize) -> String {
        let named = uses.properties.iter().filter(|(key, _)| !INHERITED.contains(key));
        let mut places =
            Vec::from_iter(named.map(|(key, places)| (serde_json::json!(key).to_string(), places)));
        if places.is_empty() || !uses.elements.is_empty() {
            let keys = self.in_play.iter().map(|key| format!("[{key}]"));
            places.extend(keys.map(|key| (key, &uses.elements)));
        }
        let has_getters =
            !self.avoid.contains(Assumption::PurePropertyReads) && self.random.percent(25);
        let fields = places.into_iter().map(|(key, places)| {
            let label =
                format!("{label}.{}", key.replace(|it: char| !it.is_ascii_alphanumeric(), ""));
            let value = self.value(&label, &Uses::of(places), depth + 1);
            let effects = self.effects();
            match has_getters {
                true => format!(
                    "get {key}() {{ console.log(\"get {label}\"); {effects}return {value}; }}, \
                     set {key}(value) {{ console.log(\"set {label}\", value); }}"
                ),
                false => format!("{key}: {value}"),
            }
        });
        format!("{{ {} }}", Vec::from_iter(fields).join(", "))
    }

    /// It logs how it was called, and calls any function that is written out among its arguments.
    fn function(&mut self, label: &str, uses: &Uses, depth: usize) -> String {
        let mut body = format!("console.log(\"{label}\", this, ...arguments); {}", self.effects());
        let arguments = uses.calls.iter().flat_map(|it| it.children_in(Role::Item));
        if arguments.into_iter().any(|it| it.bare().kind().is_function()) {
            let (first, second) =
                (self.random.pick(&self.in_play), self.random.pick(&self.in_play));
            body += &format!(
                "for (const it of arguments) if (typeof it === \"function\") console.log(it({first}, {second})); "
            );
        }
        let directive = if self.random.percent(50) { "\"use strict\"; " } else { "" };
        let exit = if self.random.percent(6) { "throw" } else { "return" };
        let result = self.value(&format!("{label}()"), &Uses::of(&uses.calls), depth + 1);
        format!("function () {{ {directive}{body}{exit} {result}; }}")
    }

    fn effects(&self) -> String {
        let limit = format!("if (++globalThis.callCount > {MOST_CALLS}) throw \"enough\"; ");
        let change = format!("globalThis.{CHANGE}(); ");
        [(self.has_loop, limit), (self.changes_variables, change)]
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect()
    }
}

/// Forms of `case` that have its one environment in their own text, the plainest first.
pub fn inline_environment(case: &Case) -> Vec<Case> {
    let ([environment], Ok(outline)) =
        (&case.environments[..], Outline::parse(&case.source, case.goal))
    else {
        return Vec::new();
    };
    let directives = outline.root().children().take_while(|it| it.kind() == NodeKind::Directive);
    let (head, body) = case.source.split_at(directives.last().map_or(0, Node::end));
    let declare = |line: &str| format!("var {}", line.replace("globalThis.", ""));
    let as_variables = String::from_iter(environment.split_inclusive('\n').map(declare));
    let inlined = |text: &String| Case {
        environments: Vec::new(),
        ..case.with_source(&format!("{head}\n{text}{body}"))
    };
    [&as_variables, environment].map(inlined).into()
}
