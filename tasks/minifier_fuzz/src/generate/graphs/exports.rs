//! The forms in which a finished module exports its variables.

use super::names::{is_variable_name, spelt_key};
use super::{Builder, Export, Held};
use crate::case::Goal;
use crate::generate::facts::BindingKind;
use crate::syntax::{Change, Node, NodeKind, Outline, Role, spliced};

/// The statement at the top level that declares `variable` and nothing else.
fn declaration<'a>(outline: &'a Outline, variable: &str) -> Option<Node<'a>> {
    outline.root().children().find(|statement| {
        let name = match statement.kind() {
            NodeKind::Declaration if statement.children().count() == 1 => {
                statement.children().next().and_then(|it| it.child(Role::Target))
            }
            NodeKind::FunctionDeclaration | NodeKind::ClassDeclaration => {
                statement.child(Role::Name)
            }
            _ => None,
        };
        name.is_some_and(|it| it.word() == variable)
    })
}

fn occurrences<'a>(outline: &'a Outline, variable: &'a str) -> impl Iterator<Item = Node<'a>> {
    outline.nodes().filter(move |it| it.kind().is_variable() && it.word() == variable)
}

/// Puts `start` in place of `const variable =`, if nothing else names that variable.
fn in_place(outline: &Outline, variable: &str, start: &str) -> Option<Change> {
    let statement =
        declaration(outline, variable).filter(|it| it.kind() == NodeKind::Declaration)?;
    let value = statement.children().next()?.child(Role::Value)?;
    // After `export default`, these would start a declaration.
    let is_whole = !["function", "class", "async"].iter().any(|it| value.text().starts_with(it))
        || value.kind().is_function()
        || value.kind().is_class();
    (is_whole && occurrences(outline, variable).count() == 1)
        .then(|| (statement.start()..value.start(), start.to_owned()))
}

impl Builder<'_, '_> {
    /// The text of the draft, with its exports.
    pub(super) fn export(&mut self) -> String {
        let number = self.modules.len();
        for (_, key) in Vec::from_iter(self.owed.extract_if(.., |(owner, _)| *owner == number)) {
            let declaration = self.writer.random.pick(&[
                "const $ = 1;",
                "let $ = 'a';",
                "var $ = [2];",
                "function $() { this.x = 3; }",
                "class $ { x = 4; }",
            ]);
            self.draft.body.push(format!("export {}", declaration.replace('$', &key)));
        }
        let lines = [&self.draft.imports, &self.draft.body, &self.draft.later]
            .map(|it| it.iter().map(|line| format!("{line}\n")));
        let text = String::from_iter(lines.into_iter().flatten());
        let goal = if self.draft.module.is_commonjs { Goal::CommonJs } else { Goal::Module };
        let Ok(outline) = Outline::parse(&text, goal) else { return text };
        let offered = std::mem::take(&mut self.draft.offered);
        match goal {
            Goal::Module => self.export_from_module(&outline, offered),
            _ => self.export_from_commonjs(&outline, offered),
        }
    }

    fn offer(&mut self, held: Held) -> String {
        let key = self.new_key();
        self.draft.module.exports.push(Export { path: vec![key.clone()], held });
        key
    }

    fn export_from_module(&mut self, outline: &Outline, offered: Vec<(String, Held)>) -> String {
        let (mut changes, mut list, mut ending) = (Vec::new(), Vec::new(), String::new());
        for (variable, held) in offered {
            let (key, statement) = (self.offer(held), declaration(outline, &variable));
            let statement = statement.filter(|_| self.percent(80));
            let is_unused = |key: &str| occurrences(outline, key).next().is_none();
            match statement {
                Some(statement)
                    if key == "default" && statement.kind() != NodeKind::Declaration =>
                {
                    changes
                        .push((statement.start()..statement.start(), "export default ".to_owned()));
                    let is_nameless =
                        occurrences(outline, &variable).count() == 1 && self.percent(60);
                    changes.extend(
                        statement
                            .child(Role::Name)
                            .filter(|_| is_nameless)
                            .map(|it| (it.span(), String::new())),
                    );
                }
                Some(_) if key == "default" => {
                    match in_place(outline, &variable, "export default ") {
                        Some(change) => changes.push(change),
                        None => ending += &format!("export default {variable};\n"),
                    }
                }
                Some(statement) if is_variable_name(&key) && is_unused(&key) => {
                    changes.push((statement.start()..statement.start(), "export ".to_owned()));
                    changes.extend(
                        occurrences(outline, &variable).map(|it| (it.span(), it.renamed(&key))),
                    );
                }
                _ => {
                    list.push(format!("{variable} as {}", spelt_key(&key)));
                    if self.percent(12) {
                        list.push(format!("{variable} as {}", spelt_key(&self.offer(held))));
                    }
                }
            }
        }
        if !list.is_empty() {
            ending += &format!("export {{ {} }};\n", list.join(", "));
        }
        spliced(outline.source(), changes) + &ending
    }

    fn export_from_commonjs(&mut self, outline: &Outline, offered: Vec<(String, Held)>) -> String {
        let source = outline.source().to_owned();
        if self.draft.module.has_key("") {
            // It passes on another file whole, whose exports must not change afterwards.
            return source;
        }
        let may_replace = self.draft.module.exports.is_empty();
        if let ([(variable, held)], true) = (&offered[..], may_replace && self.percent(45)) {
            self.draft.module.exports.push(Export { path: Vec::new(), held: *held });
            let start = self.writer.random.pick(&[
                "module.exports = ",
                "module.exports = ",
                "exports = module.exports = ",
            ]);
            return match in_place(outline, variable, start) {
                Some(change) => spliced(&source, [change]),
                None => format!("{source}{start}{variable};\n"),
            };
        }
        let named = Vec::from_iter(
            offered.into_iter().map(|(variable, held)| (self.offer(held), variable, held)),
        );
        let fields = Vec::from_iter(
            named.iter().map(|(key, variable, _)| format!("{}: {variable}", spelt_key(key))),
        )
        .join(", ");
        let form =
            self.writer.random.weighted(&[(12, 0), (4 * usize::from(may_replace), 1), (3, 2)]);
        self.draft.module.shows_names = form < 2;
        let ending = match form {
            0 => return self.assign_exports(outline, &named),
            1 => "module.exports = { $ };",
            _ => self.writer.random.pick(&[
                "Object.assign(exports, { $ });",
                "Object.assign(this, { $ });",
                "(function (target) { Object.assign(target, { $ }); })(typeof exports == 'object' ? exports : {});",
                "if (typeof module != 'undefined' && module.exports) module.exports = { ...exports, $ };",
            ]),
        };
        format!("{source}{}\n", ending.replace('$', &fields))
    }

    /// One statement for each export, as people and compilers write them.
    fn assign_exports(&mut self, outline: &Outline, named: &[(String, String, Held)]) -> String {
        let mut start = self
            .writer
            .random
            .weighted(&[
                (12, ""),
                (2, "'use strict';\n"),
                (3, "Object.defineProperty(exports, '__esModule', { value: true });\n"),
                (1, "exports.__esModule = true;\n"),
            ])
            .to_owned();
        let (mut changes, mut ending) = (Vec::new(), String::new());
        for (key, variable, held) in named {
            let target = self
                .writer
                .random
                .pick(&["exports", "exports", "exports", "module.exports"])
                .to_owned()
                + &self.access(std::slice::from_ref(key));
            // Node copies what a getter gives once, and bundlers ask again.
            let may_change = matches!(
                held,
                Held::Binding(BindingKind::Var | BindingKind::Num | BindingKind::Fn)
            );
            let define = |field: &str| {
                format!(
                    "Object.defineProperty(exports, '{key}', {{ enumerable: true, {field} }});\n"
                )
            };
            match self.writer.random.below(12) {
                0 => ending += &define(&format!("value: {variable}")),
                1 if !may_change => {
                    ending += &define(&format!("get: function () {{ return {variable}; }}"))
                }
                2 => {
                    ending += &format!(
                        "if ({}) {target} = 0; else {target} = {variable};\n",
                        self.writer.fragment("hidden_false")
                    )
                }
                form => {
                    start.extend((form == 3).then(|| format!("{target} = void 0;\n")));
                    match in_place(outline, variable, &format!("{target} = ")) {
                        Some(change) => changes.push(change),
                        None => ending += &format!("{target} = {variable};\n"),
                    }
                }
            }
        }
        start + &spliced(outline.source(), changes) + &ending
    }
}
