//! From a place in a chunk to the line of the user's source, by the chunk's source map.

use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::stored::read_text;
use crate::syntax::{Mapping, Node, Role, read_mappings};

/// Some lines of a file.
#[derive(Clone)]
pub struct Location {
    /// From the working folder.
    pub file: PathBuf,
    /// Counts from 1.
    pub line: usize,
    pub text: String,
}

impl Location {
    pub(super) fn new(file: &Path, contents: &str, lines: RangeInclusive<usize>) -> Self {
        let line = *lines.start();
        let text = Vec::from_iter(contents.lines().skip(line - 1).take(lines.count())).join("\n");
        Self { file: from_working_folder(file), line, text }
    }
}

pub fn from_working_folder(path: &Path) -> PathBuf {
    let relative = std::env::current_dir().ok().and_then(|it| pathdiff::diff_paths(path, it));
    relative.unwrap_or_else(|| path.to_owned())
}

/// It is empty for a chunk without a readable map.
#[derive(Default)]
pub struct Sources {
    /// Each with its text, if the map has that.
    files: Vec<(PathBuf, Option<String>)>,
    mappings: Vec<Mapping>,
}

impl Sources {
    pub fn of(chunk: &Path, text: &str, real_of: &dyn Fn(&Path) -> PathBuf) -> Self {
        let read = || {
            let (map, place) = read_map(chunk, text)?;
            let (files, mappings) = read_mappings(&map, text)?;
            let files =
                files.into_iter().map(|(name, text)| (real_of(&resolve(&name, &place)), text));
            Some(Self { files: files.collect(), mappings })
        };
        read().unwrap_or_default()
    }

    fn within(&self, node: Node) -> &[Mapping] {
        let from = |offset| self.mappings.partition_point(|it| it.offset < offset);
        &self.mappings[from(node.start())..from(node.end())]
    }

    pub fn is_own(&self, node: Node) -> bool {
        let file = self.within(node).first().map(|it| &self.files[it.source].0);
        file.is_some_and(|file| !file.iter().any(|part| part == "node_modules"))
    }

    /// Whether only the body of the function `node` comes from the source.
    pub fn is_wrapper(&self, node: Node) -> bool {
        let first = self.within(node).first().zip(node.child(Role::Body));
        node.kind().is_function() && first.is_some_and(|(it, body)| it.offset > body.start())
    }

    pub fn location(&self, node: Node) -> Option<Location> {
        let first = self.within(node).first()?;
        let last = self.within(node).iter().rfind(|it| it.source == first.source)?;
        let (file, mapped) = &self.files[first.source];
        let saved = file.is_file().then(|| read_text(file).ok()).flatten();
        let text = saved.as_ref().or(mapped.as_ref())?;
        let [first, last] = [first, last].map(|it| match mapped {
            Some(mapped) if mapped != text => same_line(mapped, it.line, text),
            _ => it.line,
        });
        Some(Location::new(file, text, first + 1..=last.max(first) + 1))
    }
}

/// The map of a chunk, and the file that its paths start from.
fn read_map(chunk: &Path, text: &str) -> Option<(String, PathBuf)> {
    let last_line = text.trim_end().lines().next_back()?;
    let place = match last_line.strip_prefix("//# sourceMappingURL=") {
        Some(url) if url.starts_with("data:") => {
            let bytes = base64::prelude::BASE64_STANDARD.decode(url.split_once(";base64,")?.1);
            return Some((String::from_utf8(bytes.ok()?).ok()?, chunk.to_owned()));
        }
        Some(url) => {
            chunk.with_file_name(&*percent_encoding::percent_decode_str(url).decode_utf8_lossy())
        }
        None => chunk.with_added_extension("map"),
    };
    Some((read_text(Some(&place).filter(|it| it.is_file())?).ok()?, place))
}

fn resolve(source: &str, map: &Path) -> PathBuf {
    let source = source.split('?').next().unwrap_or_default();
    // By default, webpack names the package and then gives a path from its folder.
    let spelt = match source.strip_prefix("webpack://").and_then(|it| it.split_once('/')) {
        Some((_, path)) => {
            let package = map.ancestors().find(|it| it.join("package.json").is_file());
            package.unwrap_or(Path::new("")).join(path)
        }
        None => map.with_file_name(source.strip_prefix("file://").unwrap_or(source)),
    };
    spelt.components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
        path
    })
}

/// The line of `saved` that `line` of `compiled` came from. A loader that gives no map, as
/// `ts-loader` by default, leaves its own output as the source. Both count from 0.
fn same_line(compiled: &str, line: usize, saved: &str) -> usize {
    fn words(text: &str) -> (Vec<usize>, Vec<&str>) {
        let of_line = |(number, line)| {
            let words = str::split(line, |it: char| !it.is_alphanumeric());
            words.filter(|it| !it.is_empty()).map(move |word| (number, word))
        };
        text.lines().enumerate().flat_map(of_line).unzip()
    }
    let [(old_lines, old), (new_lines, new)] = [compiled, saved].map(words);
    let wanted = old_lines.partition_point(|it| *it < line);
    let kept = capture_diff_slices(Algorithm::Patience, &old, &new).into_iter().find_map(|op| {
        let DiffOp::Equal { old_index, new_index, len } = op else { return None };
        (old_index + len > wanted).then(|| new_lines[new_index + wanted.saturating_sub(old_index)])
    });
    kept.or(new_lines.last().copied()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_of_compiled_code_is_found_in_its_typescript() {
        let saved = "interface A {\n  b: number;\n}\n\nexport function f(a: A): number {\n\n  return a.b;\n}";
        let compiled = "export function f(a) {\n    return a.b;\n}";
        assert_eq!([0, 1].map(|line| super::same_line(compiled, line, saved)), [4, 6]);
    }
}
