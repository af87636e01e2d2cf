//! Arguments for real functions, as text, drawn from the constants and property names they use.
//!
//! No argument has a getter, a `valueOf`, a symbol or a BigInt, so none breaks an assumption.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::syntax::{Flag, Node, NodeKind, Role};

/// A larger number may be taken for a count, and use up the fuel.
const LARGEST_NUMBER: f64 = 1024.0;
const LONGEST_CONSTANT: usize = 60;
const MAX_PROPERTIES: usize = 8;

const NUMBERS: &[&str] = &["0", "1", "2", "3", "-1", "7", "1.5", "-0", "NaN"];
const STRINGS: &[&str] = &["''", "'a'", "'b'", "'abc'", "'Two words'", "'a.b'", "'12'", "'a/b-c'"];
const OTHERS: &[&str] = &[
    "undefined",
    "null",
    "true",
    "false",
    "[]",
    "{}",
    "[1, 2, 3]",
    "['b', 'a', 'b']",
    "[[1, 2], [3, [4]]]",
    "{ a: 1, b: 2 }",
    "[{ a: 1 }, { a: 2, b: { c: 3 } }]",
    "/a/",
    "new Date(0)",
    "new Map([['a', 1]])",
    "new Set([1, 2])",
];
/// Objects with these would run code where minifiers assume that none runs.
const SPECIAL: &[&str] =
    &["__proto__", "constructor", "prototype", "toString", "valueOf", "then", "hasOwnProperty"];
const OF_STRINGS: &[&str] = &[
    "charAt",
    "charCodeAt",
    "codePointAt",
    "endsWith",
    "match",
    "replace",
    "split",
    "startsWith",
    "substr",
    "substring",
    "toLowerCase",
    "toUpperCase",
    "trim",
];
const OF_ARRAYS: &[&str] = &[
    "concat", "every", "filter", "forEach", "includes", "indexOf", "join", "length", "map", "pop",
    "push", "reduce", "shift", "slice", "some", "sort", "splice",
];

/// What a function does with one value.
#[derive(Default)]
pub struct Uses<'a> {
    is_called: bool,
    /// Constants that it is compared with, defaults to, or is given by a caller.
    constants: Vec<&'a str>,
    /// Each read of one of its properties.
    members: Vec<Node<'a>>,
}

impl<'a> Uses<'a> {
    /// The uses of the variable that `node` names.
    pub fn of_variable(node: Node<'a>) -> Self {
        let occurrences = node.binding().iter().flat_map(|it| &it.occurrences).collect::<Vec<_>>();
        Self::of(occurrences.into_iter().map(|index| node.outline().node(*index)))
    }

    pub fn of(places: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut uses = Self::default();
        for place in places.into_iter().map(Node::wrapped) {
            let parent = place.parent();
            match (parent.kind(), place.role()) {
                (_, Role::Callee) => uses.is_called = true,
                (NodeKind::Member, Role::Object) => uses.members.push(parent),
                (NodeKind::Binary | NodeKind::Default, _) => {
                    uses.constants.extend(parent.children().filter_map(constant));
                }
                (NodeKind::Switch, Role::Test) => {
                    let tests = parent.children().filter_map(|case| case.child(Role::Test));
                    uses.constants.extend(tests.filter_map(constant));
                }
                _ => {}
            }
        }
        uses
    }
}

fn constant(node: Node<'_>) -> Option<&str> {
    let is_small = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => digits.len() <= 2,
        None => text.parse().is_ok_and(|it: f64| it <= LARGEST_NUMBER),
    };
    // Old octal forms are errors in strict code.
    let is_plain = |text: &str| {
        let pairs = text.as_bytes().windows(2);
        !pairs.enumerate().any(|(at, pair)| {
            pair[1].is_ascii_digit() && (pair[0] == b'\\' || (at == 0 && pair[0] == b'0'))
        })
    };
    let fits = match node.kind() {
        NodeKind::Number => is_small(node.text()),
        NodeKind::String => node.text().len() <= LONGEST_CONSTANT && node.role() != Role::Source,
        NodeKind::Boolean | NodeKind::Null => true,
        _ => false,
    };
    (fits && is_plain(node.text())).then(|| node.text())
}

/// The name that a member expression or a property of a pattern reads.
fn key(node: Node<'_>) -> Option<&str> {
    let key = node.child(Role::Key).filter(|key| key.kind() == NodeKind::Name)?;
    Some(key.word()).filter(|name| !SPECIAL.contains(name))
}

/// Whether `node` is data with nothing in it from the program around it.
fn is_data(node: Node) -> bool {
    use NodeKind::*;
    node.text().len() <= LONGEST_CONSTANT
        && node.subtree().all(|part| {
            constant(part).is_some()
                || matches!(part.kind(), Array | Object | Property | Name | Unary)
        })
}

pub struct ArgumentWriter<'a> {
    rng: Pcg64Mcg,
    constants: Vec<&'a str>,
    properties: Vec<&'a str>,
}

impl<'a> ArgumentWriter<'a> {
    /// Draws on the words of `code`.
    pub fn new(seed: u64, code: Node<'a>) -> Self {
        let is_read = |node: &Node| node.kind() == NodeKind::Member && node.role() != Role::Callee;
        let constants: BTreeSet<&str> = code.subtree().filter_map(constant).collect();
        let properties: BTreeSet<&str> = code.subtree().filter(is_read).filter_map(key).collect();
        Self {
            rng: Pcg64Mcg::seed_from_u64(seed),
            constants: constants.into_iter().collect(),
            properties: properties.into_iter().collect(),
        }
    }

    /// The arguments of one call of `function`, or of a function about which nothing is known.
    pub fn arguments(&mut self, function: Option<Node<'a>>) -> Vec<String> {
        let parameters = function.and_then(|it| it.child(Role::Parameters));
        let parameters: Vec<Node> = parameters.iter().flat_map(|it| it.children()).collect();
        let count = match parameters.len() {
            known if known > 0 && self.rng.random_bool(0.75) => known,
            known => self.rng.random_range(1..=known.max(2) + 1),
        };
        let calls = function.map(calls_of).unwrap_or_default();
        let call = calls.choose(&mut self.rng).filter(|_| self.rng.random_bool(0.5));
        let mut arguments: Vec<String> = Vec::new();
        for position in 0..count {
            let given = call.and_then(|call| call.children_in(Role::Item).nth(position));
            let argument = match (given.filter(|it| is_data(*it)), arguments.last()) {
                (Some(given), _) => given.text().to_owned(),
                // Equal arguments take branches that two draws seldom reach.
                (_, Some(previous)) if self.rng.random_bool(0.12) => previous.clone(),
                _ => match parameters.get(position) {
                    Some(parameter) => self.for_pattern(*parameter),
                    None => self.any(0),
                },
            };
            arguments.push(argument);
        }
        arguments
    }

    fn for_pattern(&mut self, pattern: Node<'a>) -> String {
        match (pattern.kind(), pattern.child(Role::Target)) {
            (NodeKind::Binding, _) => self.value(&Uses::of_variable(pattern), 0),
            (NodeKind::Default | NodeKind::PatternProperty, Some(target)) => {
                self.for_pattern(target)
            }
            (NodeKind::ArrayPattern, _) => {
                let items: Vec<String> =
                    pattern.children().map(|it| self.for_pattern(it)).collect();
                format!("[{}]", items.join(", "))
            }
            (NodeKind::ObjectPattern, _) => {
                let field = |it: Node<'a>| Some(format!("{}: {}", key(it)?, self.for_pattern(it)));
                format!("{{ {} }}", Vec::from_iter(pattern.children().filter_map(field)).join(", "))
            }
            _ => self.any(0),
        }
    }

    /// Mostly a value that suits `uses`.
    pub fn value(&mut self, uses: &Uses<'a>, depth: u32) -> String {
        if depth > 2 || self.rng.random_bool(0.15) {
            return self.any(depth);
        }
        let reads = |names: &[&str]| {
            uses.members.iter().any(|it| key(*it).is_some_and(|name| names.contains(&name)))
        };
        let is_indexed = uses.members.iter().any(|member| member.is(Flag::Computed));
        if uses.is_called || reads(&["call", "apply"]) {
            self.callback(depth)
        } else if !uses.constants.is_empty() && self.rng.random_bool(0.5) {
            self.pick(&uses.constants)
        } else if reads(OF_STRINGS) {
            self.string()
        } else if reads(OF_ARRAYS) || (is_indexed && self.rng.random_bool(0.5)) {
            self.array(depth)
        } else if uses.members.is_empty() {
            self.any(depth)
        } else {
            self.object_for(uses, depth)
        }
    }

    fn object_for(&mut self, uses: &Uses<'a>, depth: u32) -> String {
        let names: BTreeSet<&str> = uses.members.iter().copied().filter_map(key).collect();
        let mut fields = Vec::new();
        for name in names.into_iter().take(MAX_PROPERTIES) {
            if self.rng.random_bool(0.85) {
                let reads = uses.members.iter().copied().filter(|it| key(*it) == Some(name));
                fields.push(format!("{name}: {}", self.value(&Uses::of(reads), depth + 1)));
            }
        }
        format!("{{ {} }}", fields.join(", "))
    }

    fn any(&mut self, depth: u32) -> String {
        match self.rng.random_range(0..if depth < 2 { 16 } else { 12u32 }) {
            0..3 if !self.constants.is_empty() => self.pick(&self.constants.clone()),
            0..5 => self.pick(NUMBERS),
            5..8 => self.string(),
            8..12 => self.pick(OTHERS),
            12 => self.callback(depth),
            13 => self.array(depth),
            _ => {
                let names: Vec<&str> = self.properties.sample(&mut self.rng, 3).copied().collect();
                let fields =
                    names.into_iter().map(|name| format!("{name}: {}", self.any(depth + 1)));
                format!("{{ {} }}", Vec::from_iter(fields).join(", "))
            }
        }
    }

    fn string(&mut self) -> String {
        let own = self.constants.iter().copied().filter(|it| it.starts_with(['"', '\'']));
        let own: Vec<&str> = own.collect();
        match self.rng.random_range(0..4u32) {
            0 if !own.is_empty() => self.pick(&own),
            1 if !own.is_empty() => [&own[..], STRINGS, &own].map(|it| self.pick(it)).join(" + "),
            _ => self.pick(STRINGS),
        }
    }

    fn array(&mut self, depth: u32) -> String {
        let are_numbers = self.rng.random_bool(0.4);
        let items = (0..self.rng.random_range(1..5u32))
            .map(|_| if are_numbers { self.pick(NUMBERS) } else { self.any(depth + 1) });
        format!("[{}]", Vec::from_iter(items).join(", "))
    }

    /// It shows only what is cheap to show, since it may be called in a loop with large objects.
    fn callback(&mut self, depth: u32) -> String {
        let result = match self.rng.random_range(0..3u32) {
            0 => "first".to_owned(),
            1 => "first === second".to_owned(),
            _ => self.any(depth + 2),
        };
        format!("function (first, second) {{ console.log(first, second); return {result}; }}")
    }

    fn pick(&mut self, texts: &[&str]) -> String {
        texts.choose(&mut self.rng).copied().unwrap_or("undefined").to_owned()
    }
}

/// Where the program itself calls `function` by name.
fn calls_of(function: Node<'_>) -> Vec<Node<'_>> {
    let name = function.child(Role::Name).or_else(|| function.parent().child(Role::Target));
    let occurrences = name.and_then(Node::binding).into_iter().flat_map(|it| &it.occurrences);
    let places = occurrences.map(|index| function.outline().node(*index));
    places.filter(|place| place.role() == Role::Callee).map(Node::parent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Goal;
    use crate::syntax::{self, Outline};

    #[test]
    fn arguments_are_valid_and_made_of_the_words_of_the_function() {
        let source = "function f(node, done, { size }) {
            if (node.type === 'Leaf' && size < 1e9 && '\\1' != 010) done(node.inner.depth); }";
        let outline = Outline::parse(source, Goal::Script).unwrap();
        let mut writer = ArgumentWriter::new(0, outline.root());
        let calls: Vec<_> =
            (0..60).map(|_| writer.arguments(Some(outline.node(1))).join(", ")).collect();
        let all = format!("[{}]", calls.join(",\n"));
        assert_eq!(syntax::validate(&all, Goal::Module), Ok(()));
        for part in ["type: 'Leaf'", "inner: { depth: ", "}, function (first", "{ size: "] {
            assert!(all.contains(part), "{part} is not in {all}");
        }
        assert!(!all.contains("1e9"));
    }
}
