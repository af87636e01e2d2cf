//! Reading a source map, and checking one against the two texts that it joins.

use oxc_sourcemap::SourceMap;
use rustc_hash::FxHashMap;

use super::bindings::declarer;
use super::outline::{Node, NodeKind, Outline};
use crate::case::Goal;

/// A place in generated text, and the line of a source that it came from. All count from 0.
pub struct Mapping {
    pub offset: usize,
    pub source: usize,
    pub line: usize,
}

/// A source's name, and its text if the map has that.
type Source = (String, Option<String>);

/// The sources of `map`, and its mappings in the order of `generated`.
pub fn read_mappings(map: &str, generated: &str) -> Option<(Vec<Source>, Vec<Mapping>)> {
    let (map, lines) = (SourceMap::from_json_string(map).ok()?, Lines::of(generated, &['\n']));
    let root = map.get_source_root().filter(|it| !it.is_empty());
    let root = root.map(|it| format!("{}/", it.trim_end_matches('/'))).unwrap_or_default();
    let sources = Vec::from_iter(map.get_sources().zip(0..).map(|(name, id)| {
        (format!("{root}{name}"), map.get_source_content(id).map(str::to_owned))
    }));
    let mut mappings = Vec::from_iter(map.get_tokens().filter_map(|token| {
        Some(Mapping {
            offset: lines.offset(token.get_dst_line(), token.get_dst_col())?,
            source: Some(token.get_source_id()? as usize).filter(|it| *it < sources.len())?,
            line: token.get_src_line() as usize,
        })
    }));
    mappings.sort_by_key(|it| it.offset);
    Some((sources, mappings))
}

/// Checks that `map` decodes, points inside both texts and gives each renamed variable its original
/// name. An error reads `cause: details`, and the cause has no positions in it.
pub fn check_source_map(source: &str, output: &str, map: &str, goal: Goal) -> Result<(), String> {
    let map = SourceMap::from_json_string(map)
        .map_err(|error| format!("source map does not decode: {error}"))?;
    let (original, minified) = (Outline::parse(source, goal)?, Outline::parse(output, goal)?);
    let check = |breaks: &[char]| check_mappings(&map, &original, &minified, breaks);
    // The format leaves open what ends a line, and tools differ.
    check(&['\n', '\r', '\u{2028}', '\u{2029}'])
        .or_else(|error| check(&['\n', '\r']).or_else(|_| check(&['\n'])).map_err(|_| error))
}

fn check_mappings(
    map: &SourceMap,
    original: &Outline,
    minified: &Outline,
    breaks: &[char],
) -> Result<(), String> {
    let [source_lines, output_lines] =
        [original, minified].map(|it| Lines::of(it.source(), breaks));
    let [originals, variables] = [original, minified].map(names_by_start);
    // Several mappings may start at one place, and it is enough for one of them to be right.
    let mut verdicts: FxHashMap<usize, Result<(), String>> = FxHashMap::default();
    for token in map.get_tokens() {
        let (line, column) = (token.get_dst_line(), token.get_dst_col());
        let generated = output_lines.offset(line, column).ok_or_else(|| {
            format!("mapping points outside the output: line {}, column {column}", line + 1)
        })?;
        if token.get_source_id().is_none() {
            continue;
        }
        let (line, column) = (token.get_src_line(), token.get_src_col());
        let place = || format!("line {}, column {column}", line + 1);
        let origin = source_lines
            .offset(line, column)
            .ok_or_else(|| format!("mapping points outside the input: {}", place()))?;
        if let Some(new) = variables.get(&generated).filter(|it| !it.is_free())
            && verdicts.get(&generated).is_none_or(Result::is_err)
        {
            let name = token.get_name_id().and_then(|id| map.get_name(id));
            let verdict = check_name(originals.get(&origin).copied(), *new, name);
            verdicts.insert(generated, verdict.map_err(|error| format!("{error} at {}", place())));
        }
    }
    let failures = verdicts.into_iter().filter(|(_, verdict)| verdict.is_err());
    failures.min_by_key(|(offset, _)| *offset).map_or(Ok(()), |(_, verdict)| verdict)
}

/// Judges a mapping from the variable `new` to a place where the name `old` starts, if any does.
fn check_name(old: Option<Node>, new: Node, name: Option<&str>) -> Result<(), String> {
    match (old, name) {
        (Some(old), Some(name)) if name == old.word() || name == old.text() => Ok(()),
        (_, Some(name)) if name == new.word() => Ok(()),
        // esbuild maps a call of its own helper to the function that it helps.
        (Some(old), Some(name))
            if name.starts_with("__") && !old.outline().source().contains(name) =>
        {
            Ok(())
        }
        (Some(old), Some(name)) => {
            Err(format!("renamed variable is mapped to another name: `{}` as `{name}`", old.word()))
        }
        // esbuild makes up variables for exports, and maps a new shorthand to the old key.
        (None, Some(name))
            if name.starts_with("__") || is_exported(new) || new.shorthand_name().is_some() =>
        {
            Ok(())
        }
        (None, Some(name)) => Err(format!("renamed variable is mapped to another place: `{name}`")),
        (Some(old), None) if must_be_named(old, new) => {
            Err(format!("renamed variable is mapped without its name: `{}`", old.word()))
        }
        (_, None) => Ok(()),
    }
}

fn is_exported(variable: Node) -> bool {
    let last = variable.binding().and_then(|binding| binding.occurrences.last());
    last.is_some_and(|it| variable.outline().node(*it).parent().kind() == NodeKind::ExportSpecifier)
}

/// A mapping without a name may belong to a larger construct that starts at the same place, such as
/// an expression or a parameter with its default value. Terser names only ASCII identifiers.
fn must_be_named(old: Node, new: Node) -> bool {
    let is_declared = |node: Node| {
        node.kind() == NodeKind::Binding && declarer(node).kind() != NodeKind::Parameters
    };
    is_declared(old) && is_declared(new) && old.word() != new.word() && old.word().is_ascii()
}

fn names_by_start(outline: &Outline) -> FxHashMap<usize, Node<'_>> {
    let variables = outline.nodes().filter(|node| node.kind().is_variable());
    variables.map(|node| (node.start(), node)).collect()
}

/// Converts lines and UTF-16 columns to byte offsets.
struct Lines {
    /// The byte offset of each UTF-16 code unit, and of the end.
    offsets: Vec<u32>,
    /// The first code unit of each line.
    starts: Vec<usize>,
}

impl Lines {
    fn of(text: &str, breaks: &[char]) -> Self {
        let mut lines = Self { offsets: Vec::with_capacity(text.len() + 1), starts: vec![0] };
        for (offset, character) in text.char_indices() {
            lines.offsets.extend(std::iter::repeat_n(offset as u32, character.len_utf16()));
            if breaks.contains(&character) && !text[offset..].starts_with("\r\n") {
                lines.starts.push(lines.offsets.len());
            }
        }
        lines.offsets.push(text.len() as u32);
        lines
    }

    fn offset(&self, line: u32, column: u32) -> Option<usize> {
        let unit = self.starts.get(line as usize)? + column as usize;
        let next_line = self.starts.get(line as usize + 1).copied().unwrap_or(self.offsets.len());
        (unit < next_line).then(|| self.offsets[unit] as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cause of the complaint about a map from `long` at line 2, column 10 to `a` at column 4.
    fn cause(names: &str, mappings: &str) -> Option<String> {
        let map = format!(
            r#"{{"version":3,"sources":["in.js"],"names":[{names}],"mappings":"{mappings}"}}"#
        );
        let result = check_source_map("\r\n/*🌙*/let long", "let a", &map, Goal::Module);
        result.err().map(|error| error.split(':').next().unwrap().to_owned())
    }

    #[test]
    fn accepts_a_true_map_in_utf16_columns() {
        assert_eq!(cause(r#""long""#, "IACUA"), None);
    }

    #[test]
    fn names_each_kind_of_fault() {
        for (names, mappings, expected) in [
            ("", "!", "source map does not decode"),
            ("", "UAAA", "mapping points outside the output"),
            ("", "AAEA", "mapping points outside the input"),
            ("", "IACU", "renamed variable is mapped without its name"),
            (r#""other""#, "IACUA", "renamed variable is mapped to another name"),
            (r#""long""#, "IACYA", "renamed variable is mapped to another place"),
        ] {
            assert_eq!(cause(names, mappings).as_deref(), Some(expected));
        }
    }
}
