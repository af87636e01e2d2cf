//! Statements that use a value, which some keys may separate from a variable.

use super::imports::read_only;
use super::names::{is_identifier, spelt_key};
use super::{Builder, Held};
use crate::assumption::Assumption;
use crate::generate::facts::BindingKind;
use crate::syntax::Outline;

impl Builder<'_, '_> {
    pub(super) fn access(&mut self, path: &[String]) -> String {
        let step = |key: &String| match is_identifier(key) && self.percent(92) {
            true => format!(".{key}"),
            false => format!("['{key}']"),
        };
        path.iter().map(step).collect()
    }

    /// An expression for what `path` leads to from `base`.
    pub(super) fn value(&mut self, base: &str, path: &[String], kind: BindingKind) -> String {
        use BindingKind::*;
        let is_called = !matches!(
            read_only(kind),
            Const | Arr | Obj | Class | Instance | Opaque | Regexp | Queue
        );
        let value = base.to_owned() + &self.access(path);
        match is_called
            && !path.is_empty()
            && self.reads_this
            && !self.may_break(Assumption::NamespaceThisUnused)
        {
            true => format!("(0, {value})"),
            false => value,
        }
    }

    /// A quiet module does nothing until later.
    pub(super) fn add_statement(&mut self, statement: String) {
        match self.draft.is_quiet || self.percent(8) {
            true => self.draft.later.push(statement),
            false => self.draft.body.push(statement),
        }
    }

    pub(super) fn add_uses(&mut self, base: &str, path: &[String], held: Held) {
        let statements = self.uses(base, path, held);
        self.add_statement(statements);
    }

    pub(super) fn uses(&mut self, base: &str, path: &[String], held: Held) -> String {
        let count = match held {
            Held::Later => return format!("await {base}{}();", self.access(path)),
            Held::Passed => return format!("console.log(!{base}{});", self.access(path)),
            Held::Tree | Held::Binding(BindingKind::Obj) => {
                self.writer.random.weighted(&[(4, 1), (5, 2), (1, 3)])
            }
            Held::Binding(_) => 1,
        };
        Vec::from_iter((0..count).map(|_| self.one_use(base, path.to_vec(), held))).join(" ")
    }

    /// A bundler may drop the parts of an object that it takes for unused, so uses go into some.
    fn one_use(&mut self, base: &str, mut path: Vec<String>, mut held: Held) -> String {
        if held == Held::Tree && self.percent(30) {
            let tree = base.to_owned() + &self.access(&path);
            return format!("console.log({tree}.z, {tree}.m?.());");
        }
        let kind = loop {
            held = match held {
                Held::Binding(kind) if kind != BindingKind::Obj || self.percent(35) => {
                    break read_only(kind);
                }
                Held::Tree => Held::Binding(BindingKind::Obj),
                _ => Held::Binding(BindingKind::Const),
            };
            path.push(self.writer.random.pick(&["x", "y"]).to_owned());
        };
        if path.is_empty() || self.percent(55) {
            let value = self.value(base, &path, kind);
            return self.binding_use(&value, kind);
        }
        let (start, rest) = path.split_at(self.writer.random.below(path.len()));
        let (holder, access, name) =
            (base.to_owned() + &self.access(start), self.access(rest), self.variable());
        let pattern = rest
            .iter()
            .rfold(name.clone(), |inner, key| format!("{{ {}: {inner} }}", spelt_key(key)));
        let body = self.binding_use(&name, kind);
        self.writer.fragment_with("part_use", &[&holder, &access, &pattern, &name, &body])
    }

    fn binding_use(&mut self, value: &str, kind: BindingKind) -> String {
        let (name, text) = self.fresh_name();
        self.draft.imported.push((text.clone(), value.to_owned()));
        let mut visible = if self.percent(15) { self.draft.visible.clone() } else { Vec::new() };
        visible.push((name, kind));
        let uses_it = |it: &Outline| it.nodes().any(|node| node.is_free() && node.word() == text);
        self.fragment("binding_use", 0, &visible, uses_it)
            .unwrap_or(format!("console.log({value});"))
    }
}
