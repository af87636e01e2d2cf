//! JSON files that carry a format version and are replaced in one step.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::verdict::bad_input;

/// New fields with defaults keep this number. Any other change needs a new one and a migration.
const FORMAT: u32 = 1;
/// Far above any limit on contents. It keeps an endless stream from filling the memory.
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

/// UTF-8, or UTF-16 with a byte order mark. The path `-` is standard input.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(io::Error::other(format!("not valid {}", encoding.name()))),
    }
}

/// `None` if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let text = match read_text(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        read => read.map_err(|error| bad_input!("{}: {error}", path.display()))?,
    };
    let damaged =
        |error| bad_input!("{} is damaged ({error}): restore or remove it", path.display());
    let Versioned { format, contents: () } = serde_json::from_str(&text).map_err(damaged)?;
    if format != FORMAT {
        return Err(bad_input!(
            "{} has format {format}: it needs a newer minifier_fuzz",
            path.display()
        ));
    }
    serde_json::from_str(&text).map(Some).map_err(damaged)
}

/// The names in `folder`. There are none if it does not exist, but one that cannot be read is an error.
pub fn names_in(folder: &Path) -> Result<BTreeSet<String>> {
    let name =
        |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    match fs::read_dir(folder).and_then(|entries| entries.map(name).collect()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeSet::new()),
        names => names.map_err(|error| bad_input!("{}: {error}", folder.display())),
    }
}

pub fn to_json(contents: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Versioned { format: FORMAT, contents })? + "\n")
}

/// [`to_json`] for `contents` that were read from `origin`, with the fields of that file that this
/// release does not know.
pub fn to_json_keeping<T: Serialize + DeserializeOwned>(
    contents: &T,
    origin: &Path,
) -> Result<String> {
    let (Some(stored), Some(known)) = (read::<Value>(origin)?, read::<T>(origin)?) else {
        return to_json(contents);
    };
    let [known, changed] = [&known, contents]
        .map(|it| serde_json::to_value(Versioned { format: FORMAT, contents: it }));
    let (known, changed) = (known?, changed?);
    let mut whole = changed.clone();
    add_unknown(&mut whole, &known, &stored);
    if whole == changed {
        to_json(contents)
    } else {
        Ok(serde_json::to_string_pretty(&whole)? + "\n")
    }
}

/// Adds to `changed` what `stored` has beyond `known`, which is all that was understood of it.
fn add_unknown(changed: &mut Value, known: &Value, stored: &Value) {
    match (changed, known, stored) {
        (Value::Object(changed), Value::Object(known), Value::Object(stored)) => {
            for (key, stored) in stored {
                match (changed.get_mut(key), known.get(key)) {
                    (Some(changed), Some(known)) => add_unknown(changed, known, stored),
                    (None, None) => drop(changed.insert(key.clone(), stored.clone())),
                    _ => {}
                }
            }
        }
        (Value::Array(changed), Value::Array(known), Value::Array(stored)) => {
            let keeps_places = changed.len() == known.len();
            for (place, item) in changed.iter_mut().enumerate() {
                let was = known.iter().position(|it| it == item).or(keeps_places.then_some(place));
                if let Some((known, stored)) = was.and_then(|at| known.get(at).zip(stored.get(at)))
                {
                    add_unknown(item, known, stored);
                }
            }
        }
        _ => {}
    }
}

/// Readers, and whatever follows a crash or a full disk, see the old file or the new one.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = tempfile::Builder::new()
            .prefix(".partial-")
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(path))?;
        file.as_file_mut().write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
