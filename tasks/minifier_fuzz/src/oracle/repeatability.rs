//! Does a minifier that has worked for a while give the same bytes as a fresh one?

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::Hearing;
use crate::verdict::{Failure, Kind};

/// Where a restart takes a new process, one case in this many pays for it.
const CASES_PER_RESTART: u64 = 200;

pub(super) fn check(hearing: &mut Hearing) -> Result<Option<Failure>> {
    let (case, used) = (hearing.case, hearing.minified);
    let restart = hearing.judge.minifier.restarts_cheaply()
        || xxh3_64(case.source.as_bytes()).is_multiple_of(CASES_PER_RESTART);
    let mut again = |restart: bool| {
        if restart {
            hearing.judge.minifier.restart();
        }
        hearing.minify(case).map(|output| output.unwrap_or_else(|failure| failure.detail))
    };
    let second = again(restart)?;
    if second == used {
        return Ok(None);
    }
    let (fresh, fresh_again) = (again(true)?, again(true)?);
    let (kind, detail, other) = if fresh != fresh_again {
        (Kind::Nondeterminism, "two fresh starts give different output", fresh_again)
    } else {
        let stale = if used == fresh { second } else { used.to_owned() };
        (Kind::StaleState, "the output depends on earlier inputs", stale)
    };
    Ok(Some(hearing.fail(kind, detail).comparing(fresh + "\n", other + "\n")))
}
