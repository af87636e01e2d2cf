//! Can this judge fail at all? Planted miscompilations must be caught before a campaign starts.

use anyhow::{Result, ensure};

use super::{Builder, Judge, JudgeConfig, V8Use};
use crate::case::{Case, Goal, Options};
use crate::minifier::{Family, Minified, Minifier, Request};
use crate::verdict::{Oracle, Verdict};

/// A name, a program, and the text that a wrong minifier replaces in it.
type Control = (&'static str, &'static str, &'static str, &'static str);

const CAPTURED_NAME: Control =
    ("captured name", "console.log((a => (b => a)(2))(1));", "b =>", "a =>");

const RUN: &[Control] = &[
    ("dropped effect", "let n = 0; n++, console.log(n);", "n++,", ""),
    ("swapped order", "console.log(1); console.log(2);", "1); console.log(2", "2); console.log(1"),
    ("-0 to 0", "console.log([-0]);", "-0", "0"),
    CAPTURED_NAME,
    ("lost throw", "null.x;", "null.x", ""),
];

const STATIC: &[Control] = &[
    ("invalid output", "let a, b;", "b", "a"),
    ("new free name", "let a; a;", "let a;", ""),
    CAPTURED_NAME,
];

/// Changes nothing but `from`, and that only when it mangles.
pub struct Planted {
    pub from: &'static str,
    pub to: &'static str,
}

impl Minifier for Planted {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        let limit = usize::from(request.options.mangle);
        Ok(Minified::Output { code: request.source.replacen(self.from, self.to, limit), map: None })
    }
}

impl Judge {
    pub fn pass_controls(
        &mut self,
        family: Family,
        oracles: &[Oracle],
        config: JudgeConfig,
    ) -> Result<()> {
        let v8_use = if config.v8_use == V8Use::Only { V8Use::Only } else { V8Use::ToConfirm };
        let config = config.with_v8(v8_use);
        for &(name, source, from, to) in if oracles == [Oracle::Behaviour] { RUN } else { STATIC } {
            let options = Options { mangle: true, ..Options::default() };
            let is_graph = family.is_bundler() && oracles == [Oracle::Behaviour];
            let (goal, family) =
                if is_graph { (Goal::Graph, family) } else { (Goal::Script, Family::Oxc) };
            let case = Case { source: source.to_owned(), goal, options, ..Case::default() };
            let wrong = Builder::new(Box::new(Planted { from, to }), family);
            let verdict = self.ask(&wrong, oracles, &case, config)?;
            let outcome = format!("{} {}", verdict.name(), verdict.reason());
            ensure!(
                matches!(verdict, Verdict::Failed(_)),
                "the control '{name}' was missed ({}), so no result can be trusted",
                outcome.trim()
            );
        }
        Ok(())
    }
}
