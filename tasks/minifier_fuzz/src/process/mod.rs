//! Child processes that may crash, hang or misbehave without taking the campaign with them.

mod child;
mod cost;
mod interrupt;
mod node;
mod server;
mod time_limit;

pub use child::{Guarded, deaths_to_believe, describe_exit};
pub use cost::{Costs, Phase, Usage, measure, switch_phase};
pub use interrupt::{Interrupted, interrupted, stop_on_interrupt};
pub use node::Node;
pub use server::{Channel, Reply, Server, serve};
pub use time_limit::TimeLimit;

use std::process::Command;

/// Parsers recurse as deeply as their input nests.
pub const STACK_BYTES: usize = 512 << 20;

/// The hidden subcommand under which this binary acts as a worker.
pub const WORKER_COMMAND: &str = "worker";

/// On Linux it still leads to this build after a rebuild has replaced the file.
fn own_path() -> std::io::Result<std::path::PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Changes whenever this binary does.
pub fn own_stamp() -> anyhow::Result<String> {
    Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&std::fs::read(own_path()?)?)))
}

/// The command that starts this binary as a worker in the given role.
pub fn own_worker(role: &str) -> anyhow::Result<Command> {
    let mut command = Command::new(own_path()?);
    std::os::unix::process::CommandExt::arg0(&mut command, env!("CARGO_PKG_NAME"));
    command.args([WORKER_COMMAND, role]).env("TZ", "UTC").env("RUST_BACKTRACE", "0");
    Ok(command)
}
