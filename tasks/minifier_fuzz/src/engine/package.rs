//! A package in the terms of an engine: a script that supplies it, and modules to link.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::package::{File, Format, Import, Package};

/// What a module of a case is called when it has no package.
const UNNAMED: &str = "case";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Modules {
    /// The name of the case itself.
    pub own: String,
    pub texts: BTreeMap<String, String>,
    /// By the name of the importer and then by specifier, the name of what is imported.
    pub links: BTreeMap<String, BTreeMap<String, String>>,
}

impl Default for Modules {
    fn default() -> Self {
        Self { own: UNNAMED.to_owned(), texts: BTreeMap::new(), links: BTreeMap::new() }
    }
}

impl Modules {
    /// `is_module` says whether the case itself is one.
    pub fn of(package: &Package, is_module: bool) -> Self {
        let mut modules = Self { own: package.name.clone(), ..Self::default() };
        let files = package.files.iter().filter(|(_, file)| file.format == Format::Module);
        modules.texts.extend(files.clone().map(|(name, file)| (name.clone(), file.text.clone())));
        let importers = files.map(|(name, file)| (name, &file.imports));
        for (importer, imports) in importers.chain([(&package.name, &package.imports)]) {
            for (specifier, import) in imports {
                let is_linked = |name: &String| {
                    (is_module && *name == package.name) || modules.texts.contains_key(name)
                };
                let name = import.file.clone().filter(is_linked).unwrap_or_else(|| {
                    let name = format!("{specifier} for {importer}");
                    modules.texts.insert(name.clone(), adapter(importer, specifier, import));
                    name
                });
                modules.links.entry(importer.clone()).or_default().insert(specifier.clone(), name);
            }
        }
        modules
    }

    /// The name of what `importer` means by `specifier`.
    pub fn resolve<'a>(&'a self, importer: &str, specifier: &'a str) -> &'a str {
        self.links.get(importer).and_then(|links| links.get(specifier)).map_or(specifier, |it| it)
    }
}

/// A module that exports a CommonJS file or a stand-in.
fn adapter(importer: &str, specifier: &str, import: &Import) -> String {
    let quote = |text: &str| serde_json::Value::from(text).to_string();
    let names = import.names.iter().filter(|name| *name != "default").map(|name| quote(name));
    let exports = names.enumerate().map(|(at, name)| {
        format!("const named{at} = all[{name}]; export {{ named{at} as {name} }};")
    });
    let all = format!("$package.load({}, {})", quote(importer), quote(specifier));
    format!("const all = {all}; export default all; {}", String::from_iter(exports))
}

/// The script that fills in `$package`.
pub fn supplying_script(package: &Package) -> String {
    let mut package = package.clone();
    for file in package.files.values_mut().filter(|file| file.format == Format::Module) {
        // The engine has its text, and the script needs only its imports.
        *file =
            File { format: file.format, text: String::new(), imports: file.imports.clone() }.into();
    }
    let data = serde_json::to_string(&package).expect("a package is plain data");
    // As a literal, a key called `__proto__` would be no key.
    format!("$library('package')(JSON.parse({}));\n", serde_json::Value::from(data))
}
