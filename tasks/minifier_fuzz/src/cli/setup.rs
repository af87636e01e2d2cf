//! From flags to a plan.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::arguments::Common;
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Options};
use crate::locate::{Toolchain, toolchain_here};
use crate::minifier::{Family, Minified, MinifierSpec, Preset, Request};
use crate::progress::announce;
use crate::triage::{Engines, Origin, Plan};
use crate::verdict::bad_input;

impl Common {
    pub fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("findings"))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    /// Whether the user has said which minifier to use, or how.
    pub fn chooses_minifier(&self) -> bool {
        !self.minifier.is_empty() || self.options.is_some() || self.minifier_options.is_some()
    }

    /// From now on, uses the minifier and options of the project around the working folder.
    pub fn adopt_project(&self) -> Result<()> {
        if self.chooses_minifier() {
            return Ok(());
        }
        let found = toolchain_here()
            .context("cannot learn how this project minifies (--minifier skips this)");
        if let Some(toolchain) = found? {
            announce(&format!("Using this project's minifier: {toolchain}"));
            self.project.get_or_init(|| toolchain);
        }
        Ok(())
    }

    pub fn options(&self) -> Options {
        if let Some(Toolchain { options, .. }) = self.project.get() {
            return Options { modules_only: self.modules_only, ..options.clone() };
        }
        let pinned = self.options.clone().unwrap_or_default().options;
        let options = Options {
            mangle: self.mangle || pinned.mangle,
            modules_only: self.modules_only,
            bundles: self.bundles(),
            ..pinned
        };
        match (self.preset(), &self.minifier_options) {
            (Some(preset), Some(own)) => {
                preset.apply(&options).overlaid(own.parse().unwrap_or_default())
            }
            (Some(preset), None) => preset.apply(&options),
            (None, own) => Options { native: own.clone(), ..options },
        }
    }

    fn preset(&self) -> Option<Preset> {
        self.options.as_ref()?.preset
    }

    /// The one `--minifier`, or else that of the build tool in `--options`, if any.
    pub fn minifier_spec(&self) -> Result<Option<&str>> {
        match &self.minifier[..] {
            [] => Ok(self.preset().and_then(|it| Some(it.families()[0].package()?.name))),
            [spec] => self.check_preset(MinifierSpec::family_of(spec)?).map(|()| Some(&**spec)),
            _ => Err(bad_input!("only `replay` takes more than one --minifier")),
        }
    }

    pub fn minifier(&self) -> Result<MinifierSpec> {
        if let Some(project) = self.project.get() {
            return Ok(project.minifier.clone());
        }
        let minifier = MinifierSpec::resolve(self.minifier_spec()?.unwrap_or("oxc"))?;
        self.try_native_options(&minifier)?;
        Ok(minifier)
    }

    fn check_preset(&self, family: Family) -> Result<()> {
        match self.preset().filter(|it| !it.families().contains(&family)) {
            Some(preset) => Err(bad_input!(
                "--options {preset} is for --minifier {}, not {family}",
                Vec::from_iter(preset.families().iter().map(Family::to_string)).join(" or ")
            )),
            None => Ok(()),
        }
    }

    /// A misspelt option would otherwise be reported as rejected input.
    pub fn try_native_options(&self, minifier: &MinifierSpec) -> Result<()> {
        if minifier.family == Family::Cmd
            && (self.minifier_options.is_some() || self.options.is_some())
        {
            return Err(bad_input!("a cmd: minifier takes its options in its own command"));
        }
        self.check_preset(minifier.family)?;
        if self.minifier_options.is_none() {
            return Ok(());
        }
        let case = Case { source: "0".to_owned(), options: self.options(), ..Case::default() };
        match minifier.start()?.minify(&Request::new(&case, Duration::from_secs(60)))? {
            Minified::Rejected(cause) | Minified::Crashed(cause) => {
                Err(bad_input!("--minifier-options: {}", cause.lines().next().unwrap_or_default()))
            }
            _ => Ok(()),
        }
    }

    fn also_assumed(&self) -> Assumptions {
        let mut assumed = Assumptions::from_iter(self.assume.iter().copied());
        // Only SWC tells a literal's getters from the rest.
        if assumed.contains(Assumption::PurePropertyReads) {
            assumed |= Assumption::PureLiteralGetters;
        }
        assumed
    }

    pub fn plan(&self, origin: Origin, minifier: String, family: Family) -> Plan {
        Plan {
            origin,
            grammar: Default::default(),
            minifier,
            family,
            invariants: self.invariants,
            edits: self.edits,
            options: self.options(),
            pinned: self.options.is_some()
                || self.project.get().is_some()
                || self.minifier_options.is_some()
                || self.modules_only
                || family.is_bundler()
                || family == Family::Cmd,
            no_assumptions: self.no_assumptions,
            also_assumed: self.also_assumed(),
            engines: if family.is_bundler() { Engines::Node } else { self.engine },
            shrink: !self.no_shrink,
            timeout: Duration::from_millis(self.timeout_ms.get()),
        }
    }

    pub fn plan_for(&self, origin: Origin, minifier: &MinifierSpec) -> Plan {
        self.plan(origin, minifier.to_string(), minifier.family)
    }
}
