//! Does a minifier that has worked for a while give the same bytes as a fresh one?

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::OracleInput;
use crate::verdict::{Failure, FailureKind};

/// Where a restart takes a new process, one case in this many pays for it.
const CASES_PER_RESTART: u64 = 200;

pub(super) fn check(input: &OracleInput) -> Result<Option<Failure>> {
    let (case, used) = (input.case, input.minified);
    let restart = input.builder.minifier().restarts_cheaply()
        || xxh3_64(case.source.as_bytes()).is_multiple_of(CASES_PER_RESTART);
    let again = |restart: bool| {
        if restart {
            input.builder.minifier().restart();
        }
        let built = input.builder.build_again(case, input.timeout);
        built.map(|output| output.unwrap_or_else(|failure| failure.detail))
    };
    let second = again(restart)?;
    if second == used {
        return Ok(None);
    }
    let (fresh, fresh_again) = (again(true)?, again(true)?);
    let (kind, detail, other) = if fresh != fresh_again {
        (FailureKind::Nondeterminism, "two fresh starts give different output", fresh_again)
    } else {
        let stale = if used == fresh { second } else { used.to_owned() };
        (FailureKind::StaleState, "the output depends on earlier inputs", stale)
    };
    Ok(Some(input.fail(kind, detail).comparing(fresh + "\n", other + "\n")))
}
