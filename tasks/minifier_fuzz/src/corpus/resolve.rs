//! Which file a specifier names, by the rules of Node and TypeScript. Only code and JSON are ever found.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

const EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "json", "ts", "tsx", "mts", "cts", "jsx"];
/// Node's own modules. A package of the same name, which is for browsers, does not replace one.
const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns domain events fs http http2 https inspector module net os path \
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls \
    trace_events tty url util v8 vm wasi worker_threads zlib";

/// The canonical path of what `specifier` names in the file `from`.
pub fn resolve(from: &Path, specifier: &str, is_import: bool) -> Option<PathBuf> {
    let folder = from.parent()?;
    let condition = if is_import { "import" } else { "require" };
    let found = if specifier.starts_with('.') {
        file_or_folder(&folder.join(specifier))
    } else if specifier.starts_with('#') {
        let (root, manifest) = folder.ancestors().find_map(|it| Some((it, manifest(it)?)))?;
        return resolve(
            &root.join("package.json"),
            &subpath(&manifest["imports"], specifier, condition)?,
            is_import,
        );
    } else if specifier.starts_with('/') || specifier.contains(':') {
        None
    } else {
        in_package(folder, specifier, condition)
    };
    found?.canonicalize().ok().filter(|path| has_known_extension(path))
}

fn has_known_extension(path: &Path) -> bool {
    path.extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end == *known))
}

fn manifest(folder: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(folder.join("package.json")).ok()?).ok()
}

fn file(path: &Path) -> Option<PathBuf> {
    let extended = EXTENSIONS.iter().map(|end| path.with_added_extension(end));
    // TypeScript names a file by what it will be compiled to.
    let sources: &[&str] = match path.extension().and_then(|end| end.to_str()) {
        Some("js" | "jsx") => &["ts", "tsx"],
        Some("mjs") => &["mts"],
        Some("cjs") => &["cts"],
        _ => &[],
    };
    let sources = sources.iter().map(|end| path.with_extension(end));
    std::iter::once(path.to_owned()).chain(extended).chain(sources).find(|path| path.is_file())
}

fn file_or_folder(path: &Path) -> Option<PathBuf> {
    let main = || {
        let main = path.join(manifest(path)?["main"].as_str()?);
        file(&main).or_else(|| file(&main.join("index")))
    };
    file(path).or_else(main).or_else(|| file(&path.join("index")))
}

fn in_package(folder: &Path, specifier: &str, condition: &str) -> Option<PathBuf> {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
    if BUILT_IN.split(' ').any(|own| own == name) && rest != "/" {
        return None;
    }
    let root =
        folder.ancestors().map(|it| it.join("node_modules").join(name)).find(|it| it.is_dir())?;
    match &manifest(&root).unwrap_or_default()["exports"] {
        Value::Null => file_or_folder(&root.join(format!(".{rest}"))),
        Value::Object(map) if map.keys().any(|key| key.starts_with('.')) => {
            file(&root.join(subpath(&map.clone().into(), &format!(".{rest}"), condition)?))
        }
        main => file(&root.join(target(main, condition).filter(|_| rest.is_empty())?)),
    }
}

/// Looks `wanted` up in an `exports` or `imports` map, whose keys may hold one `*`.
fn subpath(map: &Value, wanted: &str, condition: &str) -> Option<String> {
    let patterns = map.as_object()?.iter().filter_map(|(key, value)| {
        let (start, end) = key.split_once('*')?;
        Some((wanted.strip_prefix(start)?.strip_suffix(end)?, value))
    });
    let exact = map.get(wanted).map(|value| ("", value));
    let (star, value) = exact.or_else(|| patterns.min_by_key(|(star, _)| star.len()))?;
    // An import that names another could go round for ever.
    Some(target(value, condition)?.replace('*', star)).filter(|path| !path.starts_with('#'))
}

/// Node takes conditions in the order written, which by convention is this one.
fn target<'a>(value: &'a Value, condition: &str) -> Option<&'a str> {
    match value {
        Value::Array(choices) => choices.iter().find_map(|choice| target(choice, condition)),
        Value::Object(choices) => ["node", condition, "default"]
            .iter()
            .find_map(|key| target(choices.get(*key)?, condition)),
        _ => value.as_str(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_files_as_node_does_and_nothing_but_code() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let exports = r#"{"exports": {".": {"import": "./m.mjs", "default": "./c.js"}, "./x/*": "./lib/*.js"}}"#;
        for (name, text) in [
            ("package.json", r##"{"imports": {"#own": "./src/a.b.js"}}"##),
            ("src/a.b.js", ""),
            ("src/secret.txt", ""),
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
