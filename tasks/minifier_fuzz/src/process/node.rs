//! Finding Node.js and starting the workers that are written for it.

use std::process::Command;
use std::sync::OnceLock;

use semver::Version;

const CHANNEL: &str = include_str!("../../js/channel.js");
/// The first release with a permission model.
const OLDEST_MAJOR: u64 = 20;

#[derive(Debug)]
pub struct Node {
    pub version: Version,
}

impl Node {
    /// The `node` on `PATH`, if it is recent enough.
    pub fn find() -> Option<&'static Self> {
        static FOUND: OnceLock<Option<Node>> = OnceLock::new();
        let probe = || {
            let output = Command::new("node").arg("--version").output().ok()?;
            let text = String::from_utf8(output.stdout).ok()?;
            let version = Version::parse(text.trim().strip_prefix('v')?).ok()?;
            (version.major >= OLDEST_MAJOR).then_some(Self { version })
        };
        FOUND.get_or_init(probe).as_ref()
    }

    pub fn require(purpose: &str) -> anyhow::Result<&'static Self> {
        Self::find().ok_or_else(|| {
            crate::verdict::bad_input!(
                "{purpose} needs Node.js {OLDEST_MAJOR} or newer: install it and put `node` on PATH"
            )
        })
    }

    /// The flag that denies files, child processes and native code.
    pub fn permission_flag(&self) -> &'static str {
        if self.version < Version::new(22, 13, 0)
            || (self.version.major == 23 && self.version.minor < 5)
        {
            "--experimental-permission"
        } else {
            "--permission"
        }
    }

    /// Runs the module `script`, whose import of `./channel.js` is replaced by that file's text,
    /// so that the worker needs no file on disk.
    pub fn worker(&self, flags: &[&str], script: &str, arguments: &[&str]) -> Command {
        let script = script.replace("import { serve } from \"./channel.js\";", CHANNEL);
        let mut command = Command::new("node");
        command.args(flags).args(["--no-warnings", "--input-type=module", "--eval", &script, "--"]);
        command.args(arguments).env_remove("NODE_OPTIONS").env("TZ", "UTC");
        // Node reads every certificate as it starts, and no worker makes a connection.
        command.env_remove("NODE_EXTRA_CA_CERTS");
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_release_gets_the_permission_flag_that_it_has() {
        let is_stable = |version: &str| {
            Node { version: version.parse().unwrap() }.permission_flag() == "--permission"
        };
        assert!(!["20.20.2", "22.12.0", "23.0.0", "23.4.0"].into_iter().any(is_stable));
        assert!(["22.13.0", "23.5.0", "24.0.0"].into_iter().all(is_stable));
    }
}
