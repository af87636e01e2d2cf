//! Which file a specifier names, by the rules of Node and TypeScript. Only code and JSON are ever found.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

const EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "json", "ts", "tsx", "mts", "cts", "jsx"];
/// Node's own modules. A package of the same name, which is for browsers, does not replace one.
const BUILT_IN: &str = "assert async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns domain events fs http http2 https inspector module net os path \
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls \
    trace_events tty url util v8 vm wasi worker_threads zlib";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    main: Option<Target>,
    exports: Option<Target>,
    imports: Option<Target>,
}

/// JSON whose keys keep their order. `oxc_resolver` gets that from a feature of `serde_json` that
/// would also reorder every option set that this crate stores and compares.
#[derive(Deserialize)]
#[serde(untagged)]
enum Target {
    Path(String),
    Choices(Vec<Target>),
    ByKey(#[serde(deserialize_with = "in_written_order")] Vec<(String, Target)>),
    Nothing(IgnoredAny),
}

fn in_written_order<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<(String, Target)>, D::Error> {
    struct Entries;
    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Target)>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    json.deserialize_map(Entries)
}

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
            &subpath(&manifest.imports?, specifier, condition)?,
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

fn manifest(folder: &Path) -> Option<Manifest> {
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
        let main = path.join(target(&manifest(path)?.main?, "")?);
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
    let Some(exports) = manifest(&root).unwrap_or_default().exports else {
        return file_or_folder(&root.join(format!(".{rest}")));
    };
    match &exports {
        Target::ByKey(map) if map.iter().any(|(key, _)| key.starts_with('.')) => {
            file(&root.join(subpath(&exports, &format!(".{rest}"), condition)?))
        }
        main => file(&root.join(target(main, condition).filter(|_| rest.is_empty())?)),
    }
}

/// Looks `wanted` up in an `exports` or `imports` map, whose keys may hold one `*`.
fn subpath(map: &Target, wanted: &str, condition: &str) -> Option<String> {
    let Target::ByKey(map) = map else { return None };
    let matches = map.iter().filter_map(|(key, value)| match key.split_once('*') {
        Some((start, end)) => {
            Some(((start.len(), key.len()), wanted.strip_prefix(start)?.strip_suffix(end)?, value))
        }
        None => (key == wanted).then_some(((usize::MAX, 0), "", value)),
    });
    let (_, star, value) = matches.max_by_key(|(precedence, ..)| *precedence)?;
    // An import that names another could go round for ever.
    Some(target(value, condition)?.replace('*', star)).filter(|path| !path.starts_with('#'))
}

/// The first condition that holds decides, in the order written.
fn target<'a>(value: &'a Target, condition: &str) -> Option<&'a str> {
    match value {
        Target::Path(path) => Some(path),
        Target::Choices(choices) => choices.iter().find_map(|choice| target(choice, condition)),
        Target::ByKey(choices) => {
            let holds = |key: &str| ["node", condition, "default"].contains(&key);
            let mut holding = choices.iter().filter(|(key, _)| holds(key));
            holding.find_map(|(_, choice)| target(choice, condition))
        }
        Target::Nothing(_) => None,
    }
}

#[cfg(test)]
mod tests {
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
