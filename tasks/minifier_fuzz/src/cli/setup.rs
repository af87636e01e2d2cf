//! From flags to a plan.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::arguments::{Cases, Common};
use crate::campaign::{Origin, Plan, Source};
use crate::case::{Case, Options};
use crate::findings::{Finding, Store};
use crate::generate::Mode;
use crate::minifier::{Family, Minified, MinifierSpec, Request};
use crate::verdict::bad_input;

const DEFAULT_SEEDS: u64 = 10_000;

impl Cases {
    pub fn origin(&self) -> Result<Origin> {
        let existing = |path: &PathBuf| match path.metadata() {
            Ok(_) => Ok(path.clone()),
            Err(error) => Err(bad_input!("{}: {error}", path.display())),
        };
        Ok(match self {
            Self { corpus: Some(path), .. } => Origin::Corpus(existing(path)?),
            Self { splice: Some(path), .. } => Origin::Splice(existing(path)?),
            Self { contexts: true, .. } => Origin::Generated(Mode::Contexts),
            Self { scopes: true, .. } => Origin::Generated(Mode::Scopes),
            _ => Origin::Generated(Mode::Programs),
        })
    }

    pub fn numbers(&self, source: &Source) -> Range<u64> {
        let first = self.seed.unwrap_or_default();
        let count =
            self.iterations.map_or(if self.seed.is_some() { 1 } else { DEFAULT_SEEDS }, u64::from);
        source
            .count()
            .map(|count| 0..count)
            .or(self.seeds.clone())
            .unwrap_or(first..first.saturating_add(count))
    }
}

impl Common {
    pub fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("findings"))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    pub fn options(&self) -> Options {
        let pinned = self.options.clone().unwrap_or_default();
        Options {
            mangle: self.mangle || pinned.mangle,
            native: self.minifier_options.clone(),
            ..pinned
        }
    }

    /// The one `--minifier`, if any.
    pub fn minifier_spec(&self) -> Result<Option<&str>> {
        match &self.minifier[..] {
            [] => Ok(None),
            [spec] => Ok(Some(spec)),
            _ => Err(bad_input!("only `replay` takes more than one --minifier")),
        }
    }

    pub fn subject(&self) -> Result<MinifierSpec> {
        let subject = MinifierSpec::resolve(self.minifier_spec()?.unwrap_or("oxc"))?;
        self.try_native_options(&subject)?;
        Ok(subject)
    }

    /// A misspelt option would otherwise be reported as rejected input.
    pub fn try_native_options(&self, subject: &MinifierSpec) -> Result<()> {
        if subject.family == Family::Cmd
            && (self.minifier_options.is_some() || self.options.is_some())
        {
            return Err(bad_input!("a cmd: minifier takes its options in its own command"));
        }
        if self.minifier_options.is_none() {
            return Ok(());
        }
        let case = Case { source: "0".to_owned(), options: self.options(), ..Case::default() };
        match subject.start()?.minify(&Request::new(&case, Duration::from_secs(60)))? {
            Minified::Rejected(cause) | Minified::Crashed(cause) => {
                Err(bad_input!("--minifier-options: {}", cause.lines().next().unwrap_or_default()))
            }
            _ => Ok(()),
        }
    }

    pub fn plan(&self, origin: Origin, minifier: String, family: Family) -> Plan {
        Plan {
            origin,
            minifier,
            family,
            invariants: self.invariants,
            edits: self.edits,
            options: self.options(),
            pinned: self.options.is_some()
                || self.minifier_options.is_some()
                || family == Family::Cmd,
            no_assumptions: self.no_assumptions,
            also_assumed: self.assume.iter().copied().collect(),
            engines: self.engine,
            shrink: !self.no_shrink,
            timeout: Duration::from_millis(self.timeout_ms.get()),
        }
    }

    pub fn plan_for(&self, origin: Origin, subject: &MinifierSpec) -> Plan {
        self.plan(origin, subject.to_string(), subject.family)
    }

    /// The finding that `name` is the folder or the id of, and the store that holds it.
    pub fn finding(&self, name: &Path) -> Result<Option<(Store, Finding)>> {
        for folder in [name.to_owned(), self.out().join(name)] {
            if Store::read_folder(&folder)?.is_some() {
                let folder = folder.canonicalize()?;
                let store = Store::open(folder.parent().unwrap_or(&folder))?;
                let finding =
                    store.get(&folder.file_name().unwrap_or_default().to_string_lossy())?;
                return Ok(Some((store, finding)));
            }
        }
        Ok(None)
    }
}
