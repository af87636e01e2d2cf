//! Which file a specifier names, by the rules of Node and TypeScript. Only code and JSON are ever found.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use oxc_resolver::{ResolveOptions, Resolver};

const EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "json", "ts", "tsx", "mts", "cts", "jsx"];
/// TypeScript names a file by what it will be compiled to.
const SOURCES: &[&[&str]] =
    &[&["js", "ts", "tsx"], &["jsx", "ts", "tsx"], &["mjs", "mts"], &["cjs", "cts"]];

static FOR_IMPORT: LazyLock<Resolver> = LazyLock::new(|| resolver("import"));
static FOR_REQUIRE: LazyLock<Resolver> = LazyLock::new(|| resolver("require"));

fn resolver(condition: &str) -> Resolver {
    let dotted = |ends: &[&str]| Vec::from_iter(ends.iter().map(|end| format!(".{end}")));
    Resolver::new(ResolveOptions {
        condition_names: vec!["node".to_owned(), condition.to_owned()],
        extensions: dotted(EXTENSIONS),
        extension_alias: SOURCES.iter().map(|it| (format!(".{}", it[0]), dotted(it))).collect(),
        // A package with the name of one of Node's modules is for browsers.
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    })
}

/// The canonical path of what `specifier` names in the file `from`.
pub fn resolve(from: &Path, specifier: &str, is_import: bool) -> Option<PathBuf> {
    if specifier.starts_with('/') || specifier.contains(':') {
        return None;
    }
    let resolver = if is_import { &FOR_IMPORT } else { &FOR_REQUIRE };
    let found = resolver.resolve(std::path::absolute(from).ok()?.parent()?, specifier).ok()?;
    Some(found.into_path_buf()).filter(|path| {
        path.extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end == *known))
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn finds_files_as_node_does_and_nothing_but_code() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let exports = r#"{"exports": {".": {"require": "./c.js", "import": "./m.mjs", "node": "./lib/y.js"}, "./x/*": "./lib/*.js"}}"#;
        for (name, text) in [
            ("package.json", r##"{"imports": {"#own": "./src/a.b.js"}}"##),
            ("src/a.b.js", ""),
            ("src/secret.txt", ""),
            ("src/typed.ts", ""),
            ("node_modules/chart.js/index.js", ""),
            ("node_modules/old/package.json", r#"{"main": "lib"}"#),
            ("node_modules/old/lib/index.js", ""),
            ("node_modules/events/index.js", ""),
            ("node_modules/@s/new/package.json", exports),
            ("node_modules/@s/new/m.mjs", ""),
            ("node_modules/@s/new/c.js", ""),
            ("node_modules/@s/new/lib/y.js", ""),
        ] {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        for (specifier, is_import, expected) in [
            ("./a.b", false, Some("src/a.b.js")),
            ("./typed.js", true, Some("src/typed.ts")),
            ("chart.js", true, Some("node_modules/chart.js/index.js")),
            ("#own", true, Some("src/a.b.js")),
            ("old", false, Some("node_modules/old/lib/index.js")),
            ("@s/new", true, Some("node_modules/@s/new/m.mjs")),
            ("@s/new", false, Some("node_modules/@s/new/c.js")),
            ("@s/new/x/y", false, Some("node_modules/@s/new/lib/y.js")),
            ("@s/new/c.js", false, None),
            ("events", false, None),
            ("./secret.txt", false, None),
        ] {
            let found = resolve(&root.join("src/main.js"), specifier, is_import);
            assert_eq!(found, expected.map(|name| root.join(name)), "{specifier}");
        }
    }
}
