//! How a module reaches what earlier ones export, or passes it on.

use super::names::spelt_key;
use super::{Builder, Export, Held, Module};
use crate::generate::facts::BindingKind;
use crate::generate::primitives;
use crate::syntax::graph::File;

impl Module {
    /// The keys that lead from its namespace to `export`.
    fn path_to(&self, export: &Export, by_name: bool) -> Vec<String> {
        let has_name = self.shows_names && export.path.first().is_some_and(|key| key != "default");
        let default = (self.is_commonjs && !(by_name && has_name)).then(|| "default".to_owned());
        default.into_iter().chain(export.path.iter().cloned()).collect()
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.exports.iter().any(|it| it.path.first().is_none_or(|first| first == key))
    }
}

impl Builder<'_, '_> {
    /// Links the draft to earlier modules, and says whether it passes on their exports.
    pub(super) fn add_imports(&mut self) -> bool {
        let (number, is_entry) = (self.modules.len(), self.is_entry());
        let (mut is_barrel, may_be_barrel) = (false, self.percent(if is_entry { 8 } else { 45 }));
        for other in (0..number).rev() {
            let module = self.modules[other].clone();
            let chance = match (module.owner, module.is_imported) {
                (Some(owner), _) => 100 * usize::from(owner == number),
                (None, false) if is_entry => 100,
                (None, false) => 65,
                (None, true) => 75 / number.max(2),
            };
            let may_be_static = !(self.draft.module.is_commonjs && module.is_delicate);
            if !self.percent(chance) || !may_be_static {
                continue;
            }
            self.modules[other].is_imported = true;
            // Its later work is done once.
            self.modules[other].exports.retain(|it| it.held != Held::Later);
            // Bundlers go by `__esModule` there, and Node does not.
            let is_between_commonjs = module.is_commonjs && self.draft.module.is_commonjs;
            let is_dynamic = self.style.has_import_calls
                && module.owner.is_none()
                && !is_between_commonjs
                && self.percent(65);
            if is_dynamic {
                self.import_dynamically(&module);
            }
            if is_dynamic && self.percent(72) {
                continue;
            }
            let module = if is_dynamic { self.modules[other].clone() } else { module };
            self.draft.module.is_delicate |= module.is_delicate;
            self.call_later_work(&module);
            let passes_on =
                may_be_barrel && self.percent(85) && self.pass_on(&self.modules[other].clone());
            is_barrel |= passes_on && !is_entry;
            if !passes_on || is_entry || self.percent(15) {
                self.import_statically(&self.modules[other].clone());
            }
        }
        is_barrel
    }

    fn pick_export(&mut self, module: &Module) -> Option<Export> {
        let usable = Vec::from_iter(module.exports.iter().filter(|it| it.held != Held::Later));
        usable.get(self.writer.random.below(usable.len())).map(|it| (*it).clone())
    }

    /// Imports or requires the start of the way to `export`. Returns that, and the rest of the way.
    fn bind(&mut self, module: &Module, export: &Export) -> (String, Vec<String>) {
        if !self.draft.module.is_commonjs {
            let path = module.path_to(export, self.writer.random.percent(65));
            return self.bind_import(&module.file, &path);
        }
        let (request, local) = (format!("require('./{}')", module.file), self.variable());
        let (first, rest) =
            export.path.split_at(self.writer.random.below(2).min(export.path.len()));
        let statement = match first {
            [] if self.percent(25) => return (format!("({request})"), rest.to_vec()),
            [key] if self.percent(50) => {
                format!("const {{ {}: {local} }} = {request};", spelt_key(key))
            }
            _ => format!(
                "{} {local} = {request}{};",
                self.writer.random.pick(&["const", "var"]),
                self.access(first)
            ),
        };
        self.draft.imports.push(statement);
        (local, rest.to_vec())
    }

    pub(super) fn bind_import(&mut self, file: &str, path: &[String]) -> (String, Vec<String>) {
        let local = self.variable();
        let (clause, rest) = match &*path[0] {
            _ if self.percent(30) => (format!("* as {local}"), path),
            "default" if self.percent(85) => (local.clone(), &path[1..]),
            key => (format!("{{ {} as {local} }}", spelt_key(key)), &path[1..]),
        };
        let ending = format!(" }} from './{file}';");
        let earlier = self
            .draft
            .imports
            .iter_mut()
            .find(|it| it.starts_with("import {") && it.ends_with(&ending));
        match earlier.zip(clause.strip_prefix('{')) {
            Some((earlier, more)) => {
                *earlier = format!("{},{more} from './{file}';", earlier.trim_end_matches(&ending))
            }
            None => self.draft.imports.push(format!("import {clause} from './{file}';")),
        }
        (local, rest.to_vec())
    }

    fn call_later_work(&mut self, module: &Module) {
        for export in module.exports.iter().filter(|it| it.held == Held::Later) {
            let (base, path) = self.bind(module, export);
            let (wait, access) =
                (if self.style.has_import_calls { "await " } else { "" }, self.access(&path));
            self.draft.later.push(format!("{wait}{base}{access}();"));
        }
    }

    fn import_statically(&mut self, module: &Module) {
        let mut exports = Vec::from_iter(
            module.exports.iter().filter(|_| self.writer.random.percent(70)).cloned(),
        );
        exports.truncate(3);
        exports.extend(exports.is_empty().then(|| self.pick_export(module)).flatten());
        if exports.is_empty() || self.percent(4) {
            return self.draft.imports.push(match self.draft.module.is_commonjs {
                true => format!("require('./{}');", module.file),
                false => format!(
                    "import {}'./{}';",
                    self.writer.random.pick(&["", "", "{} from "]),
                    module.file
                ),
            });
        }
        for export in exports {
            let (base, path) = self.bind(module, &export);
            if let Held::Binding(kind) = export.held {
                let (name, value) = (self.fresh_name(), self.value(&base, &path, kind));
                self.draft.visible.push((name.0, read_only(kind)));
                self.draft.imported.push((name.1, value));
            }
            if self.percent(90) {
                self.add_uses(&base, &path, export.held);
            }
        }
        if !self.draft.module.is_commonjs && self.percent(25) {
            let local = self.variable();
            if let Some(statement) = self.namespace_use(module, &local) {
                self.draft.imports.push(format!("import * as {local} from './{}';", module.file));
                self.add_statement(statement);
            }
        }
    }

    fn namespace_use(&mut self, module: &Module, namespace: &str) -> Option<String> {
        let key =
            self.pick_export(module).filter(|_| !module.is_commonjs && !module.has_vague_keys)?;
        Some(
            self.writer.fragment_with("namespace_use", &[namespace, &format!("'{}'", key.path[0])]),
        )
    }

    fn import_dynamically(&mut self, module: &Module) {
        let specifier = format!("'./{}'", module.file);
        let later = module.exports.iter().find(|it| it.held == Held::Later).cloned();
        let picked = Vec::from_iter(
            (0..1 + self.writer.random.below(4) / 3).filter_map(|_| self.pick_export(module)),
        );
        if picked.is_empty() && later.is_none() {
            self.draft.later.push(format!("await import({specifier});"));
        }
        for export in picked.into_iter().chain(later) {
            let (load, local) =
                (self.writer.fragment_with("request", &[&specifier]), self.variable());
            let path = module.path_to(&export, self.writer.random.percent(50));
            let statement = match self.writer.random.weighted(&[(5, 0), (3, 1), (2, 2)]) {
                0 => {
                    let whole =
                        self.percent(15).then(|| self.namespace_use(module, &local)).flatten();
                    let body = self.uses(&local, &path, export.held) + &whole.unwrap_or_default();
                    self.dynamic_use(&load, &local, &body)
                }
                1 => {
                    let body = self.uses(&local, &path[1..], export.held);
                    self.dynamic_use(
                        &load,
                        &format!("{{ {}: {local} }}", spelt_key(&path[0])),
                        &body,
                    )
                }
                _ => {
                    let access = self.access(&path[..1]);
                    let part = self.writer.fragment_with("dynamic_part", &[&load, &access]);
                    format!(
                        "{{ const {local} = {part}; {} }}",
                        self.uses(&local, &path[1..], export.held)
                    )
                }
            };
            self.draft.later.push(statement);
        }
    }

    fn dynamic_use(&mut self, load: &str, pattern: &str, body: &str) -> String {
        let statement = self.writer.fragment_with("dynamic_use", &[load, pattern, body]);
        // Bundlers look more closely at a callback that is not asynchronous.
        match body.contains("await ") {
            true => statement,
            false => statement.replace("then(async ", "then("),
        }
    }

    /// Exports some or all of what `module` does, and says whether it could.
    fn pass_on(&mut self, module: &Module) -> bool {
        let Some(export) = self.pick_export(module).filter(|_| !self.draft.module.has_key(""))
        else {
            return false;
        };
        match self.draft.module.is_commonjs {
            true => self.pass_on_required(module),
            false => self.pass_on_imported(module, &export),
        }
        true
    }

    /// Notes that `key` holds what `module` exports under `start`.
    fn offer_under(&mut self, key: Option<&str>, module: &Module, start: &[String], by_name: bool) {
        for export in &module.exports {
            let path = if self.draft.module.is_commonjs {
                export.path.clone()
            } else {
                module.path_to(export, by_name)
            };
            if let Some(rest) = path.strip_prefix(start) {
                let path = key.map(str::to_owned).into_iter().chain(rest.iter().cloned()).collect();
                self.draft.module.exports.push(Export { path, held: export.held });
            }
        }
    }

    fn pass_on_imported(&mut self, module: &Module, export: &Export) {
        let (from, local, by_name) =
            (format!("from './{}';", module.file), self.variable(), self.percent(60));
        let keys =
            Vec::from_iter(module.exports.iter().map(|it| module.path_to(it, true).swap_remove(0)));
        // Only at run time can a bundle pass on the names of CommonJS, which is too late for a chunk.
        let is_vague = module.is_commonjs || module.has_vague_keys;
        let may_star = !(is_vague && (self.style.has_import_calls || self.is_entry()))
            && keys.iter().any(|key| key != "default")
            && !keys.iter().any(|key| self.draft.module.has_key(key));
        if may_star && self.percent(40) {
            let before = self.draft.module.exports.len();
            self.offer_under(None, module, &[], true);
            let passed = self.draft.module.exports.split_off(before);
            self.draft
                .module
                .exports
                .extend(passed.into_iter().filter(|it| it.path[0] != "default"));
            self.draft.module.has_vague_keys |= is_vague;
            return self.draft.imports.push(format!("export * {from}"));
        }
        let first = module.path_to(export, by_name).swap_remove(0);
        // The entry's exports are described whole, and bundlers only imitate a namespace.
        let is_namespace = !self.is_entry() && self.percent(40);
        if self.is_entry() && module.path_to(export, by_name).len() > 1 {
            return;
        }
        let keeps_name = !is_namespace && self.percent(60) && !self.draft.module.has_key(&first);
        let key = if keeps_name { first.clone() } else { self.new_key() };
        let (old, new) = (spelt_key(&first), spelt_key(&key));
        let clause =
            if is_namespace { format!("* as {local}") } else { format!("{{ {old} as {local} }}") };
        let statement = match self.writer.random.below(4) {
            0 => format!("import {clause} {from}\nexport {{ {local} as {new} }};"),
            1 => {
                self.draft.body.push(match &*key {
                    "default" => format!("export default {local};"),
                    _ => format!("const {local}_ = {local};\nexport {{ {local}_ as {new} }};"),
                });
                format!("import {clause} {from}")
            }
            _ if is_namespace => format!("export * as {new} {from}"),
            _ if old == new => format!("export {{ {old} }} {from}"),
            _ => format!("export {{ {old} as {new} }} {from}"),
        };
        self.draft.imports.push(statement);
        self.offer_under(
            Some(&key),
            module,
            &Vec::from_iter((!is_namespace).then_some(first)),
            by_name,
        );
    }

    fn pass_on_required(&mut self, module: &Module) {
        let request = format!("require('./{}')", module.file);
        let is_whole =
            self.draft.module.exports.is_empty() && module.is_commonjs && self.percent(65);
        if !is_whole {
            let key = self.new_key();
            let access = self.access(std::slice::from_ref(&key));
            self.draft.imports.push(format!("exports{access} = {request};"));
            return self.offer_under(Some(&key), module, &[], false);
        }
        let statement = match self.writer.random.below(5) {
            0 | 1 => format!("module.exports = {request};"),
            _ => {
                let (test, twin) = (self.writer.fragment("hidden_false"), self.add_twin(module));
                match self.writer.random.below(5) {
                    0 | 1 => format!(
                        "if ({test}) module.exports = {twin}; else module.exports = {request};"
                    ),
                    2 | 3 => format!(
                        "if (!({test})) {{ module.exports = {request}; }} else {{ module.exports = {twin}; }}"
                    ),
                    _ => format!("module.exports = {test} ? {twin} : {request};"),
                }
            }
        };
        self.draft.module.shows_names = module.shows_names && !statement.contains('?');
        self.draft.imports.push(statement);
        self.offer_under(None, module, &[], false);
        // No key is left for anything else.
        self.draft.module.exports.push(Export { path: Vec::new(), held: Held::Passed });
    }

    /// Adds a file that exports other values under the names of `module`, and requires it.
    fn add_twin(&mut self, module: &Module) -> String {
        let mut keys =
            Vec::from_iter(module.exports.iter().filter_map(|it| it.path.first().cloned()));
        keys.dedup();
        let mut text = String::new();
        for key in keys {
            primitives::id(self.writer);
            let number = std::mem::take(&mut self.writer.text);
            let value = if self.percent(75) { number } else { format!("() => {number}") };
            text += &format!("exports{} = {value};\n", self.access(&[key]));
        }
        let name = format!("twin{}.cjs", self.files.len());
        self.files.push(File::new(&name, text));
        format!("require('./{name}')")
    }
}

/// An importer may not assign.
pub(super) fn read_only(kind: BindingKind) -> BindingKind {
    use BindingKind::*;
    if matches!(kind, Var | Num | Str) { Const } else { kind }
}
