//! Three names reused down nested scopes. Every binding holds a number of its own, and every read
//! logs the name as written and the number that it reached.

use std::fmt::Write;

use super::primitives;
use super::writer::Writer;
use crate::assumption::Assumption;
use crate::case::Goal;

/// Some are the first names that manglers hand out, so that a kept name can collide with a new one.
const NAME_SETS: &[[&str; 3]] = &[
    ["foo", "bar", "baz"],
    ["foo", "bar", "baz"],
    ["e", "t", "n"],
    ["t", "item", "e"],
    ["a", "b", "c"],
    ["n", "o", "value"],
    ["_", "$", "of"],
];

/// Functions return their number, and classes hold it in `id`.
const SEE: &str = "function see(name, v) { console.log(name, typeof v != 'function' ? v \
                   : 'id' in v ? v.id : v(see)); return v; }\n";

/// More bindings than there are one-character names.
const WIDE_SCOPE: usize = 80;
const DEEPEST: usize = 5;
/// The weight of a form that fails so often that it would mask the others. Few programs use these.
const SELDOM: usize = 0;

/// What a form needs from the code around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Sloppy,
    /// `X` is declared by `var`, so no `let` may stand between here and the function.
    Hoisting,
    SloppyHoisting,
    With,
    EvalDeclaration,
}

/// Statements. `X`, `Y` and `Z` are the three names in a random order, and `#` is a new number.
/// `?X` logs a read of `X`, and `?*` of `Y` or `Z`. `<...>` is more statements: inside the angle
/// brackets, `f` starts a function, `s` starts strict code, and `X` says that `X` is declared by
/// `let` or the like.
#[rustfmt::skip]
const FORMS: &[(usize, Needs, &str)] = {
    use Needs::*;
    &[
        (8, Nothing, "{ let X = #; <X> }"),
        (4, Nothing, "{ const X = #, Y = #; <XY> }"),
        (2, Nothing, "{ let X = #; <X> ?X; } { let Y = #; ?Y; ?X; }"),
        (2, Nothing, "{ let { X, Y: Z = # } = { X: # }; <XZ> }"),
        (2, Nothing, "{ let [X, Y = ?X] = [#]; <XY> }"),
        (2, Nothing, "{ class X { static id = #; static m() { <fs> ?X; } } X.m(); <X> }"),
        (2, Nothing, "(class X { static id = #; static { <fs> ?X; } });"),
        (2, Nothing, "new (class X { static id = #; Y = ?Y; [(?Z, 'k')]() {} constructor(Z) { <fs> } })(#);"),
        (2, Nothing, "new (class { \\#X = #; \\#Y() { return ?X; } constructor() { see('X', this.\\#X); this.\\#Y(); <fs> } })();"),
        (1, Nothing, "new (class { \\#X = #; \\#Z = #; m(Y = this) { new (class { \\#X = #; \\#Y = #; constructor() { console.log(this.\\#X, this.\\#Y, Y.\\#Z, \\#X in Y); } })(); } })().m();"),
        (6, Hoisting, "var X = #; ?X;"),
        (2, Hoisting, "?X; if (see('if', #) % 2) { var X = #; }"),
        (2, Hoisting, "for (var X of [#]) { <> }"),
        (1, Hoisting, "for (var X in { Y: 1 }) ?X;"),
        (1, Hoisting, "var { X = # } = {}; ?X;"),
        (1, Hoisting, "if (0) { var X; } ?X;"),
        (SELDOM, Hoisting, "try { throw #; } catch (X) { var X = #; <> ?X; } ?X;"),
        (2, Hoisting, "try { throw #; } catch (Y) { { var X = #; } ?Y; <> } ?X;"),
        (4, Nothing, "try { throw #; } catch (X) { <> }"),
        (1, Nothing, "try { throw #; } catch (X) { let Y = #; <Y> ?X; } finally { ?X; }"),
        (SELDOM, Nothing, "try { throw { X: # }; } catch ({ X, Y = ?Z }) { <XY> }"),
        (2, Nothing, "try { throw { X: # }; } catch ({ X, Z: Y = # }) { <XY> }"),
        (SELDOM, Nothing, "try { throw []; } catch ([X = ?*]) { let Z = #; <XZ> ?Z; }"),
        (SELDOM, Nothing, "try { throw {}; } catch ({ [(?Y, 'k')]: X = # }) { { let Y = #; <XY> } ?X; }"),
        (3, Nothing, "for (let X = #, once = 1; once--; ?X) { <X> }"),
        (2, Nothing, "for (const X of [?Y, #]) { let Y = #; <XY> }"),
        (1, Nothing, "for (let X of [#]) { let X = #; <X> }"),
        (1, Nothing, "for (let X = #, get = () => ?X; ; ) { X = #; get(); <X> break; }"),
        (2, Nothing, "switch (?X, 1) { case 1: let Y = #; <Y> default: ?Y; }"),
        (1, Nothing, "switch (?X, 0) { default: let X = #; <X> }"),
        (6, Nothing, "(function (X) { <f> })(#);"),
        (3, Nothing, "(function (X, Y) { <f> ?X; })(?Y, ?X);"),
        (4, Nothing, "((X, Y = ?X) => { <f> })(#);"),
        (2, Nothing, "(function (X = ?Y) { let Y = #; <fY> ?X; })();"),
        (2, Nothing, "(function (X = () => ?Y) { var Z = #; X(); X = #; <f> })();"),
        (1, Nothing, "(function (X, get = () => ?X) { var X = #; get(); <f> })(#);"),
        (2, Nothing, "(function ({ X, Y: [Z] }, ...rest) { <f> })({ X: #, Y: [#] });"),
        (3, Nothing, "(function X(probe) { if (probe) return #; <f> ?X; })();"),
        (2, Nothing, "(function X() { var X = #; <f> ?Y; })();"),
        (1, Nothing, "(function X(X) { <f> ?Y; })(#);"),
        (1, Nothing, "(function X() { let X = #; <fX> })();"),
        (3, Nothing, "(function () { <f> ?X; function X() { return #; } })();"),
        (2, Nothing, "(() => { function X(probe, Y) { if (probe) return #; <f> } X(0, #); })();"),
        (1, Nothing, "(function () { 'use strict'; { function X() { return #; } <fsX> } ?X; })();"),
        (1, Nothing, "[...(function* (X) { yield ?X; <f> })(#)];"),
        (1, Nothing, "(async (X) => { await 0; ?X; ?Y; })(#);"),
        (2, Nothing, "({ X(Y) { <f> }, get Z() { return ?Z; } }).X(#);"),
        (1, Nothing, "({ set X(X) { <f> } }).X = #;"),
        (2, Nothing, "{ const later = () => { <f> }; { let X = #, Y = #; later(); ?X; ?Y; } }"),
        (3, Nothing, "console.log({ X, Y: Z, Z: # }, { X: # }.X);"),
        (2, Nothing, "X: { Y: for (;;) { ?X; break X; } ?Y; }"),
        (2, Nothing, "{ let X = #; X = #; <X> }"),
        (2, Nothing, "{ let X, Y; ({ X, Z: Y = # } = { X: # }); <XY> }"),
        (1, Nothing, "see('X', eval('X'));"),
        (1, Nothing, "{ let X = #; eval('X = #'); (() => see('Y', eval('Y')))(); ?X; }"),
        (1, Nothing, "(function (X) { let Y = #; console.log(eval('typeof Z'), X, Y); })(#);"),
        (1, Nothing, "see('free', typeof r + typeof i + typeof s);"),
        (SELDOM, SloppyHoisting, "?X; { function X() { return #; } <X> } ?X;"),
        (SELDOM, Sloppy, "(() => { if (see('if', #) % 2) function X() { return #; } ?X; <f> })();"),
        (SELDOM, Sloppy, "{ let X = #; { function X() { return #; } ?X; } ?X; }"),
        (SELDOM, Sloppy, "(function (X) { { function X() { return #; } } <f> ?X; })(#);"),
        (1, Sloppy, "(function (X) { arguments[0] = #; <f> ?X; })(#);"),
        (1, Sloppy, "(function (X, X) { <f> })(#, #);"),
        (2, With, "with ({ X: # }) { <> }"),
        (2, EvalDeclaration, "(function () { eval('var X = #'); <f> })();"),
    ]
};

/// The code around a statement.
#[derive(Clone, Copy)]
struct Surroundings {
    /// A bit for each name that `var` may not declare here.
    lexical: u8,
    is_sloppy: bool,
    depth: usize,
}

struct Builder<'a, 'g> {
    writer: &'a mut Writer<'g>,
    names: [&'static str; 3],
    has_wide_scope: bool,
    seldom_weight: usize,
}

pub fn write(writer: &mut Writer) -> Goal {
    let goal = if writer.random.percent(25) { Goal::Module } else { Goal::Script };
    let names = writer.random.pick(NAME_SETS);
    let has_wide_scope = writer.random.percent(6);
    let seldom_weight = if writer.random.percent(12) { 2 } else { 0 };
    writer.length_limit = writer.random.weighted(&[(6, 500), (3, 900), (1, 1800)]);
    writer.text.push_str(SEE);
    let is_sloppy = goal == Goal::Script;
    let root = writer.random.pick(&[
        "var X = #, Y = #, Z = #;\n<>\n?X;\n",
        "let X = #, Y = #; var Z = #;\n<XY>\n?X;\n",
        "(function (X, Y, Z) {\n<>\n})(#, #, #);\n",
        "(() => { let X = #; var Y = #, Z = #;\n<X>\n})();\n",
    ]);
    let around = Surroundings { lexical: 0, is_sloppy, depth: 0 };
    Builder { writer, names, has_wide_scope, seldom_weight }.form(root, [0, 1, 2], around);
    goal
}

impl Builder<'_, '_> {
    fn statements(&mut self, around: Surroundings) {
        if self.has_wide_scope && self.writer.random.percent(40) {
            return self.wide_scope(around);
        }
        for _ in 0..=self.writer.random.below(3) {
            let is_full = self.writer.text.len() > self.writer.length_limit;
            if is_full || self.writer.random.percent(100 * around.depth / (DEEPEST + 1)) {
                let name = self.writer.random.below(3);
                self.read(name);
                self.writer.text.push_str("; ");
            } else {
                self.statement(around);
                self.writer.text.push('\n');
            }
        }
    }

    fn statement(&mut self, around: Surroundings) {
        let random = &mut self.writer.random;
        let (first, step) = (random.below(3), 1 + random.below(2));
        let order = [first, (first + step) % 3, (first + 2 * step) % 3];
        let form = loop {
            let (weight, needs, form) = self.writer.random.pick(FORMS);
            let weight = if weight == SELDOM { self.seldom_weight } else { weight };
            if self.writer.random.below(8) < weight && self.allows(needs, first, around) {
                break form;
            }
        };
        self.form(form, order, around);
    }

    fn allows(&self, needs: Needs, name: usize, around: Surroundings) -> bool {
        let can_hoist = around.lexical & 1 << name == 0;
        let may_break = |assumption: Assumption| self.writer.breakable.contains(assumption);
        match needs {
            Needs::Nothing => true,
            Needs::Sloppy => around.is_sloppy,
            Needs::Hoisting => can_hoist,
            Needs::SloppyHoisting => around.is_sloppy && can_hoist,
            Needs::With => around.is_sloppy && may_break(Assumption::NoWithStatement),
            Needs::EvalDeclaration => may_break(Assumption::EvalDeclaresNothing),
        }
    }

    fn form(&mut self, form: &str, order: [usize; 3], around: Surroundings) {
        let name_of = |letter: char| order[letter as usize - 'X' as usize];
        let mut characters = form.chars();
        while let Some(character) = characters.next() {
            match character {
                'X'..='Z' => self.writer.text.push_str(self.names[name_of(character)]),
                '#' => _ = primitives::id(self.writer),
                '\\' => self.writer.text.extend(characters.next()),
                '?' => {
                    let letter = characters.next().filter(|letter| *letter != '*');
                    let letter = letter.unwrap_or_else(|| self.writer.random.pick(&['Y', 'Z']));
                    self.read(name_of(letter));
                }
                '<' => {
                    let mut inner = Surroundings { depth: around.depth + 1, ..around };
                    for flag in characters.by_ref().take_while(|flag| *flag != '>') {
                        match flag {
                            'f' => inner.lexical = 0,
                            's' => inner.is_sloppy = false,
                            letter => inner.lexical |= 1 << name_of(letter),
                        }
                    }
                    self.statements(inner);
                }
                _ => self.writer.text.push(character),
            }
        }
    }

    fn read(&mut self, name: usize) {
        _ = write!(self.writer.text, "see('{0}', {0})", self.names[name]);
    }

    /// The values come from an iterator, so that no binding is inlined away.
    fn wide_scope(&mut self, around: Surroundings) {
        self.has_wide_scope = false;
        let names: Vec<_> = (0..WIDE_SCOPE).map(|index| format!("w{index}")).collect();
        let names = names.join(", ");
        let start = self.writer.text.len();
        _ = writeln!(self.writer.text, "{{ let [{names}] = Array({WIDE_SCOPE}).keys();");
        self.writer.length_limit += self.writer.text.len() - start;
        self.statements(around);
        _ = write!(self.writer.text, "console.log([{names}].join()); }} ");
    }
}
