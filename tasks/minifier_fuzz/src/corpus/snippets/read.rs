//! Finding the inputs of tests in a checkout of a minifier.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use walkdir::{DirEntry, WalkDir};

use crate::stored;
use crate::syntax::read_suite;
use crate::verdict::bad_input;

/// Where oxc, SWC, esbuild, and Terser and UglifyJS keep the tests of their minifiers.
const TEST_FOLDERS: &[&str] = &[
    "crates/oxc_minifier",
    "crates/swc_ecma_minifier/tests",
    "internal/js_parser",
    "internal/js_printer",
    "test/compress",
];
/// Anything larger is a library that is there for its size.
const MAX_TEST_BYTES: usize = 20_000;

/// The input is the first argument of a helper, or is first put in a variable.
static RUST_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    let helper = r"\b(?:test|fold|run_\w*exec_test)\w*\(";
    let variable = r"\blet (?:src|source|code|input)\w* =";
    Regex::new(&format!(r#"(?:{helper}|{variable})\s*(r#*"|")"#)).expect("the pattern is valid")
});
/// Some helpers take an edition before the input. Those for TypeScript and JSX are left out.
static GO_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    let helper = r"\bexpectPrinted(?:Normal|And|Target|ASCII)*(?:Mangle|Minify)+(?:Target|ASCII)?";
    Regex::new(&format!(r#"{helper}\(t,\s*(?:\d+,\s*)?(["`])"#)).expect("the pattern is valid")
});

#[derive(Debug, Hash)]
pub struct Test {
    /// The file, and the line or the name of the case.
    pub name: String,
    pub text: String,
    /// A hash of the whole file, which also changes when only an expected output does.
    pub file_hash: u64,
}

/// Each distinct input under `root`, which is a checkout or any folder or file in one.
pub fn read_tests(root: &Path) -> Result<Vec<Test>> {
    let usual = TEST_FOLDERS.iter().map(|it| root.join(it)).filter(|it| it.is_dir());
    let mut folders: Vec<PathBuf> = usual.collect();
    if folders.is_empty() {
        folders.push(root.to_owned());
    }
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || name == "target")
    };
    let (mut tests, mut seen) = (Vec::new(), HashSet::new());
    for entry in folders
        .iter()
        .flat_map(|it| WalkDir::new(it).sort_by_file_name().into_iter().filter_entry(is_own))
    {
        let entry = entry.map_err(|error| bad_input!("{error}"))?;
        let path = entry.path();
        let relative = path.strip_prefix(root).ok().filter(|it| !it.as_os_str().is_empty());
        let file = relative.unwrap_or(Path::new(entry.file_name())).display();
        let Some(code) = read_code(path)? else { continue };
        let file_hash = xxhash_rust::xxh3::xxh3_64(code.as_bytes());
        for (place, text) in inputs_in(&entry.file_name().to_string_lossy(), &code) {
            if text.len() <= MAX_TEST_BYTES && !text.trim().is_empty() && seen.insert(text.clone())
            {
                tests.push(Test { name: format!("{file}{place}"), text, file_hash });
            }
        }
    }
    Ok(tests)
}

/// `None` for a file of a kind that holds no tests.
fn read_code(path: &Path) -> Result<Option<String>> {
    let name = path.to_string_lossy();
    if !path.is_file() || ![".rs", "_test.go", ".js"].iter().any(|end| name.ends_with(end)) {
        return Ok(None);
    }
    match stored::read_text(path) {
        Ok(code) => Ok(Some(code.replace("\r\n", "\n"))),
        // Some fixtures are not text on purpose.
        Err(_) if name.ends_with(".js") => Ok(None),
        Err(error) => Err(bad_input!("{}: {error}", path.display())),
    }
}

/// Each input, after the words that place it in its file.
fn inputs_in(file_name: &str, code: &str) -> Vec<(String, String)> {
    match file_name {
        "input.js" => vec![(String::new(), code.to_owned())],
        _ if file_name.ends_with(".rs") => literals_after(&RUST_INPUT, code),
        _ if file_name.ends_with(".go") => literals_after(&GO_INPUT, code),
        _ => {
            let cases = read_suite(code).unwrap_or_default().into_iter();
            cases.filter_map(|case| Some((format!(":{}", case.name), case.input?))).collect()
        }
    }
}

/// The value and line of each string literal whose opening `pattern` captures.
fn literals_after(pattern: &Regex, code: &str) -> Vec<(String, String)> {
    let (mut line, mut counted) = (1, 0);
    let literals = pattern.captures_iter(code).filter_map(|found| {
        let opening = found.get(1)?;
        line += code[counted..opening.start()].matches('\n').count();
        counted = opening.start();
        let is_commented_out = code[..counted].rsplit('\n').next()?.trim_start().starts_with("//");
        let (value, rest) = match (opening.as_str(), &code[opening.end()..]) {
            ("\"", rest) => unescape(rest)?,
            (opening, rest) => {
                let closing = String::from_iter(opening.trim_start_matches('r').chars().rev());
                rest.split_once(&closing).map(|(value, rest)| (value.to_owned(), rest))?
            }
        };
        let is_whole = !rest.trim_start().starts_with('+');
        (is_whole && !is_commented_out).then(|| (format!(":{line}"), value))
    });
    literals.collect()
}

/// Reads a string of Rust or Go from after its opening quote. Also gives what follows it.
fn unescape(mut rest: &str) -> Option<(String, &str)> {
    let mut value = String::new();
    loop {
        let (plain, tail) = rest.split_at(rest.find(['"', '\\'])?);
        value += plain;
        if let Some(after) = tail.strip_prefix('"') {
            return Some((value, after));
        }
        let (letter, tail) = (tail[1..].chars().next()?, tail.get(2..)?);
        let (digits, after) = match letter {
            'u' if tail.starts_with('{') => tail[1..].split_once('}')?,
            'x' => tail.split_at_checked(2)?,
            'u' => tail.split_at_checked(4)?,
            'U' => tail.split_at_checked(8)?,
            '\n' => ("", tail.trim_start()),
            _ => ("", tail),
        };
        value.extend(match letter {
            'x' | 'u' | 'U' => Some(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?),
            '\n' => None,
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            '0' => Some('\0'),
            other => Some(other),
        });
        rest = after;
    }
}
