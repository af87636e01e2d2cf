//! Says which guards of oxc are planted. This is a crate of its own in the mutated workspace,
//! so it gets no switches.

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;

static PLANTED: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let listed = std::env::var("PLANTED_GUARDS").unwrap_or_default();
    listed.split(',').filter_map(|number| number.parse().ok()).collect()
});
static SURVEY: LazyLock<Option<File>> =
    LazyLock::new(|| File::options().append(true).open(std::env::var_os("PLANTED_SURVEY")?).ok());

pub fn is_planted(guard: u16) -> bool {
    PLANTED.contains(&guard)
}

/// Returns `value`. In a survey, notes the guard if planting it would have given another.
pub fn note(guard: u16, when_planted: bool, value: bool) -> bool {
    if let Some(mut survey) = SURVEY.as_ref().filter(|_| value != when_planted) {
        survey.write_all(&guard.to_le_bytes()).unwrap();
    }
    value
}
