//! Making each path that leads into the project, however it is spelt, lead into the copy.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

pub struct Paths {
    /// The real files and folders that are copied, by their canonical paths.
    pub roots: Vec<PathBuf>,
    /// Stands for `/`, so that relative paths between the roots hold in the copy too.
    pub mirror: PathBuf,
    /// Holds links into the copy, whose names a shell reads as one word.
    pub aliases: PathBuf,
}

/// The working folder as the user's shell spells it, which may be through links.
fn spelt_working_folder() -> Option<PathBuf> {
    std::env::var_os("PWD").map(PathBuf::from).filter(|it| it.is_absolute())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "-_.".contains(letter)
}

impl Paths {
    pub fn copy_of(&self, real: &Path) -> PathBuf {
        self.mirror.join(real.strip_prefix("/").unwrap_or(real))
    }

    pub fn is_copied(&self, real: &Path) -> bool {
        self.roots.iter().any(|root| real.starts_with(root))
    }

    /// `text` with the copy in place of the project, wherever an absolute path leads there.
    pub fn redirect(&self, text: &str) -> Result<String> {
        let (mut redirected, mut done) = (String::new(), 0);
        for (start, _) in text.match_indices('/') {
            let continues = |letter| is_in_name(letter) || "~})".contains(letter);
            if start < done || text[..start].ends_with(continues) || text[start..].starts_with("//")
            {
                continue;
            }
            if let Some((spelt, real)) = self.way_in(&text[start..]) {
                redirected += &text[done..start];
                redirected += &self.stand_in(spelt, &real)?.to_string_lossy();
                done = start + spelt.len();
            }
        }
        Ok(redirected + &text[done..])
    }

    /// The shortest path that `text` starts with and that leads into the project, and where to.
    fn way_in<'a>(&self, text: &'a str) -> Option<(&'a str, PathBuf)> {
        let ends = text.char_indices().skip(1).chain([(text.len(), '\n')]);
        for (end, next) in ends.filter(|(_, next)| !is_in_name(*next)) {
            let spelt = &text[..end];
            match fs::canonicalize(spelt).or_else(|_| fs::canonicalize(spelt.replace('\\', ""))) {
                Ok(real) if self.is_copied(&real) => return Some((spelt, real)),
                Err(_) if next == '/' => break,
                _ if next == '\n' => break,
                _ => {}
            }
        }
        None
    }

    /// Another spelling may lack the spaces of the canonical one, and so its quotes.
    fn stand_in(&self, spelt: &str, real: &Path) -> Result<PathBuf> {
        if real == spelt {
            return Ok(self.copy_of(real));
        }
        let alias = self.aliases.join(format!("{:x}", xxh3_64(spelt.as_bytes())));
        if !alias.is_symlink() {
            fs::create_dir_all(&self.aliases)?;
            symlink(self.copy_of(real), &alias)?;
        }
        Ok(alias)
    }

    /// Whether the text of a file spells out where the project is. A path of one part, such as
    /// `/app`, is as likely to be that of a web page.
    pub fn is_named_in(&self, text: &str) -> bool {
        let spellings = [self.roots.first().cloned(), spelt_working_folder()].into_iter().flatten();
        let mut telling = spellings.filter(|it| it.components().count() > 2);
        telling.any(|it| text.contains(&*it.to_string_lossy()))
    }

    /// The variables that must change. If `~` leads to the project, `home` takes its place.
    pub fn environment(&self, home: &Path) -> Result<Vec<(OsString, OsString)>> {
        let mut changed = Vec::new();
        for (name, value) in std::env::vars_os() {
            let Some(value) = value.to_str() else { continue };
            let redirected = self.redirect(value)?;
            if redirected != value {
                changed.push((name, redirected.into()));
            } else if name == "HOME" && self.shadow(value.as_ref(), home)? {
                changed.push((name, home.into()));
            }
        }
        Ok(changed)
    }

    /// Makes `place` a folder of links to what `folder` holds, but for the ways to the project.
    /// Says whether there is such a way.
    fn shadow(&self, folder: &Path, place: &Path) -> Result<bool> {
        let (Ok(entries), Ok(here)) = (fs::read_dir(folder), folder.canonicalize()) else {
            return Ok(false);
        };
        fs::create_dir(place)?;
        let mut has_way = false;
        for entry in entries.flatten() {
            let (spelt, link) = (entry.path(), place.join(entry.file_name()));
            let real = spelt.canonicalize().unwrap_or_else(|_| spelt.clone());
            let leads_on = self.roots.iter().any(|root| root.starts_with(&real))
                || spelt_working_folder().is_some_and(|it| it.starts_with(&spelt));
            if self.is_copied(&real) {
                symlink(self.copy_of(&real), link)?;
                has_way = true;
            } else if leads_on && !here.starts_with(&real) {
                has_way |= self.shadow(&spelt, &link)?;
            } else {
                symlink(spelt, link)?;
            }
        }
        Ok(has_way)
    }
}
