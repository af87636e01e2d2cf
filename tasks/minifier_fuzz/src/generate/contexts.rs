//! One pattern and value, bound in each of the 19 contexts that accept a pattern.
//!
//! Nothing here depends on strictness, on `this`, or on state that outlives a context, so all 19
//! must log the same.

use std::fmt::Write;

use super::CONTEXT_MARKER;
use super::facts::BindingKind;
use super::writer::Writer;
use crate::case::Goal;

/// `PATTERN` is bound to `VALUE`, then `LOG` shows the `NAMES` that it bound.
const CONTEXTS: [(&str, &str); 19] = [
    ("var", "var PATTERN = VALUE; LOG"),
    ("let", "let PATTERN = VALUE; LOG"),
    ("const", "const PATTERN = VALUE; LOG"),
    ("catch", "try { throw VALUE; } catch (PATTERN) { LOG }"),
    ("function declaration", "function bind(PATTERN) { LOG } bind(VALUE);"),
    ("function expression", "(function (PATTERN) { LOG })(VALUE);"),
    ("arrow", "((PATTERN) => { LOG })(VALUE);"),
    ("object method", "({ bind(PATTERN) { LOG } }).bind(VALUE);"),
    ("class declaration", "class Binder { bind(PATTERN) { LOG } } new Binder().bind(VALUE);"),
    ("class expression", "new (class { bind(PATTERN) { LOG } })().bind(VALUE);"),
    ("for var", "for (var PATTERN = VALUE; ; ) { LOG break; }"),
    ("for let", "for (let PATTERN = VALUE; ; ) { LOG break; }"),
    ("for const", "for (const PATTERN = VALUE; ; ) { LOG break; }"),
    ("for-of var", "for (var PATTERN of [VALUE]) { LOG }"),
    ("for-of let", "for (let PATTERN of [VALUE]) { LOG }"),
    ("for-of const", "for (const PATTERN of [VALUE]) { LOG }"),
    ("assignment", "NAMES(PATTERN = VALUE); LOG"),
    ("for assignment", "NAMESfor (PATTERN = VALUE; ; ) { LOG break; }"),
    ("for-of assignment", "NAMESfor (PATTERN of [VALUE]) { LOG }"),
];

/// Each key as a pattern may write it, and as the value defines it.
const KEYS: &[(&str, &str)] = &[
    ("x", "x"),
    ("y", "y"),
    ("'z'", "z"),
    ("['x']", "x"),
    ("[`y`]", "'y'"),
    ("0", "0"),
    ("'1'", "1"),
    ("1e21", "'1e+21'"),
    ("'01'", "'01'"),
    ("2n", "2"),
    ("'two words'", "'two words'"),
    ("if", "if"),
    ("length", "length"),
    ("[(console.log('key'), 'z')]", "z"),
    ("[outer]", "x"),
];

/// These fail on most tries, and invalid output hides everything else in a program.
const SELDOM_KEYS: &[(&str, &str)] = &[("[-1]", "'-1'"), ("[-0]", "0")];

/// A pattern, and a value that mostly fits it.
struct Pair {
    pattern: String,
    value: String,
}

struct Builder<'a, 'g> {
    writer: &'a mut Writer<'g>,
    names: Vec<String>,
}

pub fn write(writer: &mut Writer) -> Goal {
    let goal = if writer.random.percent(30) { Goal::Module } else { Goal::Script };
    let mut builder = Builder { writer, names: Vec::new() };
    let Pair { pattern, mut value } = builder.pattern(0);
    let Builder { writer, names } = builder;

    let declaration = match &names[..] {
        [] => String::new(),
        _ => format!("{} {}; ", writer.random.pick(&["var", "let"]), names.join(", ")),
    };
    // Names that go unread are what tempts a minifier to drop part of a pattern.
    let shown: Vec<_> = names.into_iter().filter(|_| writer.random.percent(70)).collect();
    let log = format!("console.log({});", shown.join(", "));

    let text = &mut writer.text;
    _ = writeln!(text, "{} outer = 'x';", writer.random.pick(&["var", "let", "const"]));
    _ = writeln!(
        text,
        "function run(name, body) {{ console.log('{CONTEXT_MARKER}', name); \
         try {{ body(); }} catch (e) {{ console.log(e); }} }}"
    );
    if value.len() > 120 || writer.random.percent(30) {
        _ = writeln!(text, "function value() {{ return {value}; }}");
        value = "value()".to_owned();
    }
    for (name, context) in CONTEXTS {
        let body = context
            .replace("NAMES", &declaration)
            .replace("LOG", &log)
            .replace("PATTERN", &pattern)
            .replace("VALUE", &value);
        _ = writeln!(text, "run('{name}', () => {{ {body} }});");
    }
    goal
}

impl Builder<'_, '_> {
    fn pattern(&mut self, depth: usize) -> Pair {
        let mut pair =
            if self.writer.random.percent(50) { self.array(depth) } else { self.object(depth) };
        if self.writer.random.percent(8) {
            pair.value = self.writer.fragment("bound_value");
        }
        pair
    }

    fn array(&mut self, depth: usize) -> Pair {
        let (mut patterns, mut values) = (Vec::new(), Vec::new());
        for _ in 0..self.width() {
            let element = if self.writer.random.percent(15) {
                Pair { pattern: String::new(), value: self.writer.fragment("bound_value") }
            } else {
                self.element(depth)
            };
            patterns.push(element.pattern + ",");
            values.push(element.value);
        }
        match self.writer.random.below(10) {
            0 | 1 => {
                patterns.push(format!("...{}", self.name()));
                values.push(self.writer.fragment("bound_value"));
            }
            2 if depth < 2 => {
                let rest = self.array(depth + 1);
                patterns.push(format!("...{}", rest.pattern));
                values.push(format!("...{}", rest.value));
            }
            3 => _ = values.pop(),
            _ => {}
        }
        let list = format!("[{}]", values.join(", "));
        let value = match self.writer.random.below(8) {
            0 => format!(
                "(function* (list) {{ try {{ for (const v of list) console.log('next'), yield v; }} \
                 finally {{ console.log('closed'); }} }})({list})"
            ),
            1 => format!("new Set({list})"),
            _ => list,
        };
        Pair { pattern: format!("[{}]", patterns.join(" ")), value }
    }

    fn object(&mut self, depth: usize) -> Pair {
        let (mut patterns, mut values) = (Vec::new(), Vec::new());
        for _ in 0..self.width() {
            let (key, value) = if self.writer.random.percent(30) {
                let default = self.default();
                let name = self.name();
                patterns.push(format!("{name}{default}"));
                (name, self.writer.fragment("bound_value"))
            } else {
                let keys = if self.writer.random.percent(1) { SELDOM_KEYS } else { KEYS };
                let (written, defined) = self.writer.random.pick(keys);
                let element = self.element(depth);
                patterns.push(format!("{written}: {}", element.pattern));
                (defined.to_owned(), element.value)
            };
            match self.writer.random.below(10) {
                0 => {}
                1 | 2 => {
                    self.writer.last_id += 1;
                    let id = self.writer.last_id;
                    values.push(format!("get {key}() {{ console.log({id}); return {value}; }}"));
                }
                _ => values.push(format!("{key}: {value}")),
            }
        }
        if self.writer.random.percent(20) {
            patterns.push(format!("...{}", self.name()));
            values.push(format!("extra: {}", self.writer.fragment("bound_value")));
        }
        Pair {
            pattern: format!("{{ {} }}", patterns.join(", ")),
            value: format!("{{ {} }}", values.join(", ")),
        }
    }

    /// A name or a nested pattern, perhaps with a default.
    fn element(&mut self, depth: usize) -> Pair {
        // Made first, because a default may read only the names that are bound before it runs.
        let default = self.default();
        let Pair { pattern, value } = if depth < 2 && self.writer.random.percent(25) {
            self.pattern(depth + 1)
        } else {
            Pair { pattern: self.name(), value: self.writer.fragment("bound_value") }
        };
        let is_missing = !default.is_empty() && self.writer.random.percent(40);
        Pair {
            pattern: pattern + &default,
            value: if is_missing { "undefined".to_owned() } else { value },
        }
    }

    fn default(&mut self) -> String {
        if self.writer.random.percent(40) {
            format!(" = {}", self.writer.fragment("bound_default"))
        } else {
            String::new()
        }
    }

    fn name(&mut self) -> String {
        let bindings = &mut self.writer.bindings;
        let name = bindings.fresh_name();
        bindings.expose(name, BindingKind::Opaque);
        let mut text = String::new();
        bindings.write_name(name, &mut text);
        self.names.push(text.clone());
        text
    }

    fn width(&mut self) -> usize {
        self.writer.random.weighted(&[(1, 0), (5, 1), (5, 2), (2, 3)])
    }
}
