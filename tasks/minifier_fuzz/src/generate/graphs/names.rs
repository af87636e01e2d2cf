//! Names for exports and variables, which collide with each other, with globals, and with those
//! that bundlers make up.

use super::Builder;
use crate::case::Goal;
use crate::generate::{Random, renaming};
use crate::syntax::Outline;
use crate::syntax::graph::File;

/// With their weights. `then` would make a namespace a promise.
const KEYS: &[(usize, &str)] = &[
    (22, "default"),
    (16, "value"),
    (14, "item"),
    (10, "Item"),
    (6, "item$1"),
    (4, "value2"),
    (3, "name"),
    (2, "length"),
    (2, "class"),
    (2, "a-b"),
    (2, "Promise"),
    (2, "Symbol"),
    (2, "constructor"),
    (2, "toString"),
    (4, "__proto__"),
];
const COMMON: &[&str] =
    &["value", "item", "Item", "value$1", "item$1", "value2", "item2", "e", "t"];
const GLOBALS: &[&str] = &["Object", "Promise", "Symbol", "Map", "Error", "Array", "Reflect"];
const OF_LOADER: &[&str] = &["module", "exports", "require"];
/// `#` stands for the name of a file.
const INVENTED: &[&str] = &[
    "#",
    "require_#",
    "require_#",
    "init_#",
    "import_#",
    "#_exports",
    "#_default",
    "#_value",
    "#_namespaceObject",
    "__toESM",
    "__export",
    "__commonJS",
    "__commonJSMin",
    "__defProp",
    "_default",
    "__WEBPACK_DEFAULT_EXPORT__",
];

pub fn is_identifier(key: &str) -> bool {
    !key.contains('-')
}

pub fn is_variable_name(key: &str) -> bool {
    is_identifier(key) && !matches!(key, "default" | "class")
}

pub fn spelt_key(key: &str) -> String {
    if is_identifier(key) { key.to_owned() } else { format!("'{key}'") }
}

impl Builder<'_, '_> {
    /// A name that the draft does not export yet.
    pub(super) fn new_key(&mut self) -> String {
        let key = self.writer.random.weighted(KEYS);
        // `exports` is an ordinary object, where some names are no plain keys.
        let is_inherited = self.draft.module.is_commonjs
            && matches!(key, "__proto__" | "constructor" | "toString");
        match self.draft.module.has_key(key) || is_inherited {
            true => format!("item_{}", self.variable()),
            false => key.to_owned(),
        }
    }
}

/// `file` with its variables named from a pool.
pub fn with_pooled_names(file: File, random: &mut Random) -> File {
    let Some(outline) = file.goal().and_then(|goal| Outline::parse(&file.text, goal).ok()) else {
        return file;
    };
    let is_commonjs = outline.goal() == Goal::CommonJs;
    let stems =
        Vec::from_iter(file.text.split("'./").skip(1).chain([&*file.name]).map(|it| &it[..1]));
    let is_inventive = random.percent(if is_commonjs { 60 } else { 35 });
    let mut draw = || {
        let loader = usize::from(!is_commonjs);
        let names = random.weighted(&[
            (14, COMMON),
            (2, GLOBALS),
            (loader, OF_LOADER),
            (if is_inventive { 40 } else { 0 }, INVENTED),
        ]);
        random.pick(names).replace('#', random.pick(&stems))
    };
    let pool = Vec::from_iter((0..10).map(|_| draw()));
    let keeps_keys = random.percent(65);
    let keeps = |key: &str| keeps_keys && is_variable_name(key);
    File::new(&file.name, renaming::variables_from(&outline, &pool, keeps))
}
