//! The files of a module graph or of its bundle, and the one text that holds them.
//!
//! In that text each file follows a line with its name, and the entry comes first. So a graph is
//! stored, compared and shown like any other program.

use std::path::Path;
use std::{fmt, fs, io};

use crate::case::Goal;

pub const ENTRY: &str = "entry.mjs";
pub const MANIFEST: &str = "package.json";

/// All in one folder, and each imported as `./NAME`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graph {
    pub files: Vec<File>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// `None` for JSON.
    pub fn goal(&self) -> Option<Goal> {
        match self.name.rsplit('.').next() {
            Some("json") => None,
            Some("cjs") => Some(Goal::CommonJs),
            _ => Some(Goal::Module),
        }
    }
}

/// The slashes of a line such as `// ==> a.mjs <==`, and its name. Two slashes start a file, and
/// more are how a file holds such a line.
fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('/');
    let name = rest.strip_prefix(" ==> ")?.trim_end_matches('\n').strip_suffix(" <==")?;
    let is_file_name = !name.is_empty() && !name.starts_with('.') && !name.contains('/');
    Some((line.len() - rest.len(), name)).filter(|(slashes, _)| *slashes >= 2 && is_file_name)
}

impl Graph {
    /// Text before the first name is the entry.
    pub fn parse(text: &str) -> Self {
        let mut files = Vec::<File>::new();
        for line in text.split_inclusive('\n') {
            match (heading(line), files.last_mut()) {
                (Some((2, name)), _) => files.push(File::new(name, "")),
                (heading, Some(file)) => file.text += &line[usize::from(heading.is_some())..],
                (_, None) => files.push(File::new(ENTRY, line)),
            }
        }
        files.extend(files.is_empty().then(|| File::new(ENTRY, "")));
        Self { files }
    }

    pub fn get(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    /// This graph with other text in the file `name`.
    pub fn with(&self, name: &str, text: &str) -> Self {
        let file = |it: &File| File::new(&it.name, if it.name == name { text } else { &it.text });
        Self { files: self.files.iter().map(file).collect() }
    }

    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|file| fs::write(folder.join(&file.name), &file.text))
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for File { name, text } in &self.files {
            writeln!(f, "// ==> {name} <==")?;
            for line in text.split_inclusive('\n') {
                let escape = if heading(line).is_some() { "/" } else { "" };
                writeln!(f, "{escape}{}", line.strip_suffix('\n').unwrap_or(line))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_files_come_back_from_their_text_and_none_leaves_the_folder() {
        let odd = "`\r\n// ==> b.mjs <==\n/// ==> c.mjs <==\n`\n";
        let graph = Graph { files: vec![File::new(ENTRY, odd), File::new("a b.cjs", "")] };
        assert_eq!(Graph::parse(&graph.to_string()), graph);
        let escaping = "// ==> ../a.mjs <==\n";
        assert_eq!(Graph::parse(escaping).files, [File::new(ENTRY, escaping)]);
    }
}
