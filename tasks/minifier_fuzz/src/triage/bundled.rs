//! A bundler's failure that is really the failure of its minifier.

use anyhow::Result;

use super::{Triager, Witness};
use crate::case::{Case, Compress, Goal, Options};
use crate::syntax::graph::Graph;
use crate::verdict::{BadInput, Verdict};

impl Triager {
    /// The bundler's minifier and its own witness, if the bundle is one file that is right until
    /// that minifier makes it fail as `witness` does.
    pub fn on_minifier_alone(&mut self, witness: &Witness) -> Result<Option<(Self, Witness)>> {
        let Some(minifier) = self.minifier.built_in_minifier() else { return Ok(None) };
        let Witness { case, failure, origin, .. } = witness;
        let options = Options { mangle: false, compress: Compress::Off, ..case.options.clone() };
        let unminified = case.with_options(options);
        if self.ask_again(failure, &unminified)? != Verdict::Equivalent {
            return Ok(None);
        }
        let bundle = Graph::parse(&self.build(&unminified)?.unwrap_or_default());
        let [file] = &bundle.files[..] else { return Ok(None) };
        let mut there = match self.on(&minifier) {
            // An older release may not export it.
            Err(error) if error.is::<BadInput>() => return Ok(None),
            there => there?,
        };
        let options = Options { mangle: case.options.mangle, ..Options::default() };
        let alone =
            Case { source: file.text.clone(), goal: Goal::Module, options, ..Case::default() };
        let found = there.examine(alone, origin)?.witness;
        let is_same = |it: &Witness| {
            it.failure.kind == failure.kind
                && (!failure.kind.is_behaviour() || it.failure.actual == failure.actual)
        };
        Ok(found.filter(is_same).map(|it| (there, it)))
    }
}
