//! Hashes that change whenever the files of a build do.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

/// These change without changing the build, and some are huge.
const LEFT_OUT: &[&str] = &["node_modules", "target", "findings", "test", "tests"];
const PACKAGE_CODE: &[&str] = &["js", "cjs", "mjs", "node", "wasm"];

/// Of the code in a built npm package.
pub fn of_package(folder: &Path) -> String {
    of_folder(folder, |file| {
        file.ends_with("package.json")
            || file.extension().is_some_and(|it| PACKAGE_CODE.iter().any(|code| it == *code))
    })
}

/// Of a command's program, and of each argument that is a file.
pub fn of_command(words: &[String]) -> String {
    let mut hash = Xxh3::new();
    for (index, word) in words.iter().enumerate() {
        hash.update(word.as_bytes());
        let file = if index == 0 { find_program(word) } else { word.into() };
        add_file(&mut hash, &file);
    }
    format!("{:016x}", hash.digest())
}

/// Of the names and contents of the `wanted` files, wherever the folder is.
pub fn of_folder(folder: &Path, wanted: impl Fn(&Path) -> bool) -> String {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut hash = Xxh3::new();
    for entry in entries.filter_entry(|entry| !is_left_out(entry)).flatten() {
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if entry.file_type().is_file() && wanted(name) {
            hash.update(name.as_os_str().as_encoded_bytes());
            add_file(&mut hash, entry.path());
        }
    }
    format!("{:016x}", hash.digest())
}

/// Whether an entry below a folder is no part of the build in it.
pub fn is_left_out(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    (entry.depth() > 0 && name.starts_with('.'))
        || (entry.depth() == 1 && LEFT_OUT.contains(&&*name))
}

fn find_program(name: &str) -> PathBuf {
    let folders = std::env::var_os("PATH").filter(|_| !name.contains('/')).unwrap_or_default();
    let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(name));
    candidates.find(|file| file.is_file()).unwrap_or_else(|| name.into())
}

/// What cannot be read adds nothing: the minifier cannot read it either, and will say so.
fn add_file(hash: &mut Xxh3, path: &Path) {
    hash.update(b"\0");
    // Opening a pipe would wait for ever.
    let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() else { return };
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = file.read(&mut buffer) {
        hash.update(&buffer[..length]);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_package_changes_with_its_code_only() {
        let folder = tempfile::tempdir().unwrap();
        let after_writing = |name: &str, text: &str| {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
            of_package(folder.path())
        };
        let first = after_writing("lib/a.js", "1");
        assert_eq!(after_writing("README.md", "words"), first);
        assert_eq!(after_writing("findings/a/input.js", "2"), first);
        assert_ne!(after_writing("lib/a.js", "2"), first);
        assert_eq!(after_writing("lib/a.js", "1"), first);
    }

    #[test]
    fn a_command_changes_with_its_program_and_the_files_it_is_given() {
        let folder = tempfile::tempdir().unwrap();
        let words = ["program", "a script"].map(|it| folder.path().join(it).display().to_string());
        let mut seen = vec![of_command(&words)];
        for file in &words {
            fs::write(file, "text").unwrap();
            assert!(!seen.contains(&of_command(&words)));
            seen.push(of_command(&words));
        }
        assert!(find_program("sh").is_absolute());
    }
}
