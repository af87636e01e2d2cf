//! How to get the output without this tool: the API call, and the playground.

use super::regression::{oxc_compress_options, oxc_source_type};
use super::{Issue, playground};
use crate::case::Compress;
use crate::minifier::{Embedded, Family, MinifierSpec};
use crate::report::markdown::{fenced, inline};
use crate::verdict::Oracle;

impl Issue<'_> {
    /// Whether it was seen in Rolldown's bundler, and not in the minifier that it exports.
    pub(super) fn is_of_bundler(&self) -> bool {
        MinifierSpec::package_of(self.minifier)
            .is_some_and(|(_, it)| it.bundles(&self.case.options, self.case.goal))
    }

    /// Whether it has been seen only where no package can show it.
    fn needs_crates(&self) -> bool {
        self.finding.witness.needs_oxc_crates()
            && self.minifier == self.finding.witness.minifier
            && !self.minifier.starts_with("rolldown")
    }

    fn release(&self) -> Option<&str> {
        let named = self
            .minifier
            .split_once('@')
            .map(|(_, it)| it)
            .filter(|_| MinifierSpec::is_release(self.minifier));
        named.or((self.minifier == "oxc").then_some(Embedded::VERSION))
    }

    pub(super) fn call(&self) -> String {
        let own = MinifierSpec::package_of(self.minifier).map(|(_, it)| it);
        let Some(package) = own.or(self.family().package()) else {
            return fenced("sh", self.minifier.trim_start_matches("cmd:"));
        };
        if let Some(call) = self.crate_call().filter(|_| self.needs_crates()) {
            return format!(
                "With oxc's crates, and debug assertions on:\n\n{}",
                fenced("rust", &call)
            );
        }
        let install = own.and(self.release()).map(|it| format!("npm install {}@{it}", package.npm));
        let runtime = if package.npm == "bun" { "npx bun" } else { "node" };
        if self.family().is_bundler() {
            let commands =
                Vec::from_iter(install.into_iter().chain([format!("{runtime} build.mjs")]));
            return format!(
                "Save the files in one folder, with this as `build.mjs`, then run {}.\n\n{}",
                inline(&commands.join(" && ")),
                fenced("js", &package.script(self.family(), &self.case))
            );
        }
        let run = format!("{runtime} minify.mjs > {}", self.file("output"));
        let commands = Vec::from_iter(install.into_iter().chain([run])).join(" && ");
        format!(
            "Save the input as {} and this as `minify.mjs`, then run {}.\n\n{}",
            inline(&self.file("input")),
            inline(&commands),
            fenced("js", &package.script(self.family(), &self.case))
        )
    }

    fn crate_call(&self) -> Option<String> {
        let options = &self.case.options;
        let compress = match options.compress {
            Compress::Off => "None".to_owned(),
            _ => format!("Some({})", oxc_compress_options(&self.case)?),
        };
        let mangle = if options.mangle { "Some(MangleOptions::default())" } else { "None" };
        let pass = if options.compress == Compress::DeadCodeOnly { "dce" } else { "minify" };
        Some(format!(
            "let allocator = Allocator::default();\n\
             let mut program = Parser::new(&allocator, source, {}).parse().program;\n\
             let options = MinifierOptions {{ compress: {compress}, mangle: {mangle}, ..Default::default() }};\n\
             let scoping = Minifier::new(options).{pass}(&allocator, &mut program).scoping;\n\
             let code = Codegen::new().with_options(CodegenOptions::minify()).with_scoping(scoping).build(&program).code;",
            oxc_source_type(self.case.goal)
        ))
    }

    pub(super) fn playground(&self) -> String {
        let is_swc = self.family() == Family::Swc;
        let confirmed = self.reproduction.and_then(|it| it.in_playground);
        let can_show = !self.needs_crates() && confirmed != Some(false);
        let link = self
            .release()
            .filter(|_| can_show)
            .and_then(|it| playground::link(self.family(), it, &self.case));
        let is_first_pass = self.finding.witness.failure.oracle != Oracle::SecondPass;
        match link {
            Some(link) if is_swc && confirmed.is_none() => {
                format!(
                    "[Playground]({link}). It calls `transform` and not `minify`, which has not been tried.\n"
                )
            }
            Some(link) if is_first_pass => format!("[Playground]({link})\n"),
            Some(link) => format!("[Playground]({link}), for the first pass\n"),
            None if is_swc => {
                "The playground does not show this. SWC closes an issue that has no link: put the \
                               input and the call in a gist, and link that here.\n"
                    .to_owned()
            }
            None => String::new(),
        }
    }
}
