//! Child processes that may crash, hang or misbehave without taking the campaign with them.

mod child;
mod cost;
mod node;
mod server;

pub use child::{Guarded, deaths_to_believe, describe_exit};
pub use cost::{Costs, Phase, Usage, measure, switch_phase};
pub use node::Node;
pub use server::{Reply, Server, serve};

use std::process::Command;

/// The hidden subcommand under which this binary acts as a worker.
pub const WORKER_COMMAND: &str = "worker";

/// The command that starts this binary as a worker in the given role.
pub fn own_worker(role: &str) -> anyhow::Result<Command> {
    // The link still leads to this build after a rebuild has replaced the file.
    let program =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    std::os::unix::process::CommandExt::arg0(&mut command, env!("CARGO_PKG_NAME"));
    command.args([WORKER_COMMAND, role]).env("TZ", "UTC").env("RUST_BACKTRACE", "0");
    Ok(command)
}
