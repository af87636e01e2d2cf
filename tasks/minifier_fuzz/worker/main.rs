//! The worker that minifier_fuzz builds around any version of oxc's crates.
//!
//! It is written out beside `oxc.rs` and the files that it needs from the fuzzer's own source,
//! so options mean the same here as for the embedded oxc.
#![allow(dead_code)]

mod case;
mod package;
#[cfg(feature = "switches")]
mod switches;

mod minifier {
    pub mod interface;
    pub mod oxc;

    pub use interface::*;
}

mod syntax {
    use oxc_span::SourceType;

    pub fn source_type(goal: crate::case::Goal) -> SourceType {
        match goal.extension() {
            "mjs" => SourceType::mjs(),
            "cjs" => SourceType::cjs(),
            _ => SourceType::script(),
        }
    }
}

use std::io::{BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use minifier::{Minifier, Request};

/// Speaks the protocol of the fuzzer's `process/server.rs`.
fn main() -> anyhow::Result<()> {
    let mut oxc = minifier::oxc::Embedded::default();
    let mut channel = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    writeln!(channel, "\"ready\"")?;
    for line in BufReader::new(channel.try_clone()?).lines() {
        #[cfg(not(feature = "switches"))]
        let answer = oxc.minify(&serde_json::from_str::<Request>(&line?)?)?;
        #[cfg(feature = "switches")]
        let answer = {
            let (request, forced): (Request, Vec<u32>) = serde_json::from_str(&line?)?;
            let (minified, taken) = switches::with_switches(&forced, request.source.len(), || oxc.minify(&request));
            (minified?, taken)
        };
        let mut reply = serde_json::to_vec(&answer)?;
        reply.push(b'\n');
        channel.write_all(&reply)?;
    }
    Ok(())
}
