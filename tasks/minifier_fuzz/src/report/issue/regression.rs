//! A regression test in the format of the minifier's own suite.

use serde_json::{Value, json};

use super::Issue;
use super::playground::esbuild_flags;
use crate::case::{Case, Compress, Goal};
use crate::findings::Way;
use crate::minifier::{Family, as_javascript};
use crate::report::markdown::fenced;
use crate::syntax::read_suite;
use crate::triage::Stage;

impl Issue<'_> {
    /// Empty if that suite has no way to show this bug.
    pub(super) fn regression_test(&self) -> String {
        let id = self.finding.id.split_once('-').map_or("", |(_, rest)| rest);
        let name = format!("fuzz_{}", id.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
        let test = match self.family() {
            _ if !self.case.prelude.is_empty()
                || self.case.package.is_some()
                || !self.shows_in_one_run() =>
            {
                None
            }
            Family::Oxc => self.oxc_test(&name),
            Family::Swc => self.swc_test(&name),
            Family::Terser | Family::Uglify => self.suite_test(&name),
            Family::Esbuild => self.esbuild_test(),
            _ => None,
        };
        test.unwrap_or_default()
    }

    /// Whether minifying it once, and running that as a file, fails.
    fn shows_in_one_run(&self) -> bool {
        use crate::verdict::FailureKind::*;
        match self.finding.witness.failure.kind {
            Crash | Hang | RejectedInput | InvalidOutput => true,
            // oxc's tests compare text, and minify twice.
            kind if self.family() == Family::Oxc => kind.is_behaviour() || kind == Growth,
            _ => self.printed().is_some_and(|it| it.way == Way::File),
        }
    }

    /// These tests neither mangle nor could tell a fault of the printer, which prints both sides.
    fn oxc_test(&self, name: &str) -> Option<String> {
        let witness = &self.finding.witness;
        let options =
            oxc_compress_options(&self.case).filter(|_| witness.stage() == Stage::Compress)?;
        let right = witness.passes_on.as_ref().filter(|_| self.case.source == witness.case.source);
        let (source, kind) = (rust_string(&self.case.source), oxc_source_type(self.case.goal));
        let expected = match right {
            Some(right) => format!("let expected = {};", rust_string(&right.minified)),
            None => {
                "// Any output that behaves as the input does is right.\n    let expected = source;"
                    .to_owned()
            }
        };
        let test = format!(
            "#[test]\nfn {name}() {{\n    let source = {source};\n    {expected}\n    \
             test_options_source_type(source, expected, {kind}, &{options});\n}}"
        );
        Some(format!("For `crates/oxc_minifier/tests/peephole/`:\n\n{}", fenced("rust", &test)))
    }

    fn swc_test(&self, name: &str) -> Option<String> {
        let config = self.compress_options();
        let runs = self
            .printed()
            .is_some_and(|it| it.expected.error.is_none() && !it.expected.stdout.is_empty());
        // An executed test must print something, and is run as a script.
        if !runs || self.case.goal == Goal::Module {
            let place = "A fixture in `crates/swc_ecma_minifier/tests/fixture/issues/`";
            let text = format!(
                "{place}, with the input as `input.js` and this `config.json`:\n\n{}",
                fenced("json", &config.to_string())
            );
            return (!self.case.options.mangle).then_some(text);
        }
        let (source, config, skip_mangle) = (
            rust_string(&self.case.source),
            rust_string(&config.to_string()),
            !self.case.options.mangle,
        );
        let test = format!(
            "#[test]\nfn {name}() {{\n    let src = {source};\n    let config = {config};\n    run_exec_test(src, config, {skip_mangle});\n}}"
        );
        Some(format!("For `crates/swc_ecma_minifier/tests/exec.rs`:\n\n{}", fenced("rust", &test)))
    }

    /// In the suites of Terser, SWC and UglifyJS a pass is off unless it is named.
    fn compress_options(&self) -> Value {
        let native = self.family().native_options(&self.case.options, self.case.goal);
        let Some(own) = native["compress"].as_object() else { return json!({}) };
        let mut options = json!({"defaults": true});
        if self.family() == Family::Uglify {
            let all = Family::Uglify
                .passes(&self.case.options)
                .into_iter()
                .map(|(name, _)| name.to_owned());
            let needed =
                self.reproduction.and_then(|it| it.passes.clone()).unwrap_or_else(|| all.collect());
            let value =
                |name: &str| if name == "pure_getters" { json!("strict") } else { json!(true) };
            options = needed.iter().map(|name| (name.clone(), value(name))).collect();
            options["keep_fargs"] = false.into();
        }
        if self.case.goal == Goal::Module {
            (options["module"], options["toplevel"]) = (true.into(), true.into());
        }
        for shared in ["ecma", "keep_fnames", "keep_classnames", "toplevel"] {
            native.get(shared).into_iter().for_each(|value| options[shared] = value.clone());
        }
        own.iter().for_each(|(name, value)| options[name] = value.clone());
        options
    }

    fn suite_test(&self, name: &str) -> Option<String> {
        let source = self.case.source.trim_end();
        // Indenting would change a template or a string that spans lines.
        let indented = if source.contains(['`', '\\']) {
            source.to_owned()
        } else {
            source.replace('\n', "\n        ")
        };
        let block = format!("\n        {indented}\n    ");
        let mut fields = vec![format!("options = {}", as_javascript(&self.compress_options()))];
        let mangle = &self.family().native_options(&self.case.options, self.case.goal)["mangle"];
        fields.extend(mangle.is_object().then(|| format!("mangle = {}", as_javascript(mangle))));
        fields.push(format!("input: {{{block}}}"));
        if self.family() == Family::Uglify {
            fields.push(format!(
                "// Any output that behaves as the input does is right.\n    expect: {{{block}}}"
            ));
        }
        // Their sandboxes print objects in their own way, and `true` stands for what the input prints.
        let plain = self.printed().map(|it| &it.expected).filter(|it| {
            it.error.is_none() && !it.stdout.is_empty() && !it.stdout.contains(['[', '{'])
        });
        let stdout = plain.map_or(json!(true), |it| it.stdout.lines().collect());
        fields.push(format!("expect_stdout: {stdout}"));
        let test = format!("{name}: {{\n    {}\n}}", fields.join("\n    "));
        let is_read_back = matches!(&read_suite(&test)?[..], [case] if case.runnable && case.input.as_ref() == Some(&block));
        is_read_back.then(|| format!("For `test/compress/`:\n\n{}", fenced("js", &test)))
    }

    fn esbuild_test(&self) -> Option<String> {
        let extension = self.case.goal.extension();
        let (input, output) = (format!("in.{extension}"), format!("out.{extension}"));
        let flags = json!(
            [vec![input.clone(), format!("--outfile={output}")], esbuild_flags(&self.case)?]
                .concat()
        );
        let source = json!(self.case.source);
        let test = format!(
            "test({flags}, {{\n  '{input}': {source},\n  'node.js': `\n    \
             const run = file => require('child_process').spawnSync(process.execPath, [file], {{ cwd: __dirname }})\n    \
             const [a, b] = [run('{input}'), run('{output}')]\n    \
             if (a.status !== b.status || !a.stdout.equals(b.stdout)) throw 'fail'\n  `,\n}}),"
        );
        Some(format!("For `scripts/end-to-end-tests.js`:\n\n{}", fenced("js", &test)))
    }
}

pub(super) fn oxc_source_type(goal: Goal) -> &'static str {
    match goal {
        Goal::Script => "SourceType::script()",
        Goal::Module => "SourceType::mjs()",
        Goal::CommonJs => "SourceType::cjs()",
    }
}

/// A Rust expression, unless compression is off or has options in the package's terms.
pub(super) fn oxc_compress_options(Case { options, .. }: &Case) -> Option<String> {
    let base = match options.compress {
        _ if options.laid_over().get("compress").is_some() => return None,
        Compress::Off => return None,
        Compress::Default => "CompressOptions::smallest()",
        Compress::Safest => "CompressOptions::safest()",
        Compress::DeadCodeOnly => "CompressOptions::dce()",
    };
    let fields = [
        options
            .target
            .map(|year| format!("target: EngineTargets::from_target(\"es{year}\").unwrap(), ")),
        options.keep_names.then(|| "keep_names: CompressOptionsKeepNames::all_true(), ".to_owned()),
    ];
    Some(match String::from_iter(fields.into_iter().flatten()) {
        fields if fields.is_empty() => base.to_owned(),
        fields => format!("CompressOptions {{ {fields}..{base} }}"),
    })
}

/// A raw string that nothing in `text` ends, or an escaped one if Rust would refuse that.
fn rust_string(text: &str) -> String {
    let text = text.trim_end();
    if text.contains(|it: char| !matches!(it, ' '..='~' | '\n')) {
        return format!("{text:?}");
    }
    let fence = (1..).map(|count| "#".repeat(count)).find(|it| !text.contains(&format!("\"{it}")));
    format!("r{0}\"{text}\"{0}", fence.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_stays_one_rust_string() {
        for text in ["f(\"#\", '\"##')", "a\\b\n`c`", "'\r\u{202e}'"] {
            assert_eq!(syn::parse_str::<syn::LitStr>(&rust_string(text)).unwrap().value(), text);
        }
    }
}
