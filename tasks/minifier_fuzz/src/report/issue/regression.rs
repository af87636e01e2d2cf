//! A regression test in the format of the minifier's own suite.

use serde_json::{Value, json};

use super::Issue;
use super::playground::esbuild_flags;
use crate::case::{Case, Compress, Goal};
use crate::findings::{Finding, Way};
use crate::minifier::{Family, as_javascript};
use crate::report::markdown::{fenced, inline};
use crate::syntax::{self, Node, NodeKind, Outline, read_suite};
use crate::triage::{Stage, Witness};
use crate::verdict::FailureKind;

const SMALLEST: &str = "CompressOptions::smallest()";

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
        use FailureKind::*;
        match self.finding.witness.failure.kind {
            Crash | Hang | RejectedInput | InvalidOutput => true,
            // oxc's tests compare text, and minify twice.
            kind if self.family() == Family::Oxc => kind.is_behaviour() || kind == Growth,
            _ => self.printed().is_some_and(|it| it.way == Way::File),
        }
    }

    /// These tests neither mangle nor could tell a fault of the printer, which prints both sides.
    /// They compare text, so until a build gets it right they can only rule out the wrong one.
    fn oxc_test(&self, name: &str) -> Option<String> {
        let Finding { id, witness, .. } = self.finding;
        let Witness { case, failure, passes_on, .. } = witness;
        let options = oxc_compress_options(case).filter(|_| witness.stage() == Stage::Compress)?;
        let (source, kind) = (rust_string(&on_one_line(case)), oxc_source_type(case.goal));
        let compared = |output: &str| rust_string(&as_before_printing(output, case.goal));
        let run = format!("crate::run({source}, {kind}, Some({options}))");
        let check = match (passes_on.as_ref().map(|it| compared(&it.minified)), failure.kind) {
            (Some(right), _) if case.goal == Goal::Module && options == SMALLEST => {
                format!("test_smallest({source}, {right});")
            }
            (Some(right), _) => {
                format!("test_options_source_type({source}, {right}, {kind}, &{options});")
            }
            (None, FailureKind::Crash | FailureKind::Hang) => format!("{run};"),
            (None, fault) if fault.is_behaviour() => {
                let wrong = compared(&failure.minified);
                format!("assert_ne!({run}, crate::run({wrong}, {kind}, None));")
            }
            (None, _) => return None,
        };
        let test = fenced("rust", &format!("#[test]\nfn {name}() {{\n    {check}\n}}"));
        let advice = match passes_on {
            Some(_) => String::new(),
            None => format!(
                "\nOnce it is fixed, {} rewrites this to expect the new output.\n",
                inline(&format!("minifier_fuzz replay {id} --minifier oxc@./CHECKOUT"))
            ),
        };
        Some(format!("For `crates/oxc_minifier/tests/peephole/`:\n\n{test}{advice}"))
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
        let (witness, is_terser) = (&self.finding.witness, self.family() == Family::Terser);
        // A block that Terser cannot parse would take its whole file with it.
        let is_quoted = is_terser && witness.failure.kind == FailureKind::RejectedInput;
        let quoted = source.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${");
        fields.push(if is_quoted {
            format!("input: `{quoted}`")
        } else {
            format!("input: {{{block}}}")
        });
        if !is_terser {
            fields.push(format!("// Put the fixed output here.\n    expect: {{{block}}}"));
        }
        let right = witness
            .passes_on
            .as_ref()
            .filter(|_| is_terser && self.case.source == witness.case.source);
        fields.push(match self.expected_stdout() {
            Some(stdout) => format!("expect_stdout: {stdout}"),
            None => format!("expect_exact: {}", json!(right?.minified)),
        });
        let test = format!("{name}: {{\n    {}\n}}", fields.join("\n    "));
        let input = if is_quoted { source } else { &block };
        let is_read_back =
            matches!(&read_suite(&test)?[..], [case] if case.input.as_deref() == Some(input));
        is_read_back.then(|| format!("For `test/compress/`:\n\n{}", fenced("js", &test)))
    }

    /// `None` if the suite's sandbox would show no difference. It runs no module, misses what is
    /// logged after the first turn, and takes `true` for what the input prints once it is reprinted.
    fn expected_stdout(&self) -> Option<Value> {
        let (witness, source) = (&self.finding.witness, &self.case.source);
        if !witness.failure.kind.needs_engine() {
            return Some(json!(true));
        }
        let waits =
            ["await", "then(", "setTimeout", "queueMicrotask"].iter().any(|it| source.contains(it));
        if syntax::is_module(source) || waits && witness.failure.kind.is_behaviour() {
            return None;
        }
        // It also prints objects in its own way.
        let plain = self.printed().map(|it| &it.expected).filter(|it| {
            it.error.is_none() && !it.stdout.is_empty() && !it.stdout.contains(['[', '{'])
        });
        let lines = plain.map(|it| it.stdout.lines().collect());
        lines.or((witness.stage() != Stage::Print).then_some(json!(true)))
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
        Goal::Module | Goal::Graph => "SourceType::mjs()",
        Goal::CommonJs => "SourceType::cjs()",
    }
}

/// A Rust expression, unless compression is off or has options in the package's terms.
pub(super) fn oxc_compress_options(Case { options, .. }: &Case) -> Option<String> {
    let base = match options.compress {
        _ if options.laid_over().get("compress").is_some() => return None,
        Compress::Off => return None,
        Compress::Default => SMALLEST,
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

/// The source without its line breaks, unless they mean something.
fn on_one_line(Case { source, goal, .. }: &Case) -> String {
    let joined = Vec::from_iter(source.lines().map(str::trim)).join(" ");
    let parts = |text| {
        let outline = Outline::parse(text, *goal).ok()?;
        Some(Vec::from_iter(outline.nodes().map(|it| (it.kind(), it.word().to_owned()))))
    };
    if parts(&joined) == parts(source) { joined } else { source.clone() }
}

/// oxc's tests print without minifying, so they see strings and `Infinity` where its minified
/// output has templates and `1/0`.
fn as_before_printing(output: &str, goal: Goal) -> String {
    let Ok(outline) = Outline::parse(output, goal) else { return output.to_owned() };
    let respelt = |node: Node| match (node.kind(), node.text()) {
        (NodeKind::Binary, "1/0") => Some(" Infinity".to_owned()),
        (NodeKind::Binary, "-1/0") => Some("-Infinity".to_owned()),
        (NodeKind::Template, text)
            if node.subtree().len() == 2 && node.is(syntax::Flag::Expression) =>
        {
            let mut escaped = false;
            let spell = |it: char| match (std::mem::replace(&mut escaped, false), it) {
                (false, '\\') => {
                    escaped = true;
                    "\\".to_owned()
                }
                (false, '\'') => "\\'".to_owned(),
                (false, '\n') => "\\n".to_owned(),
                _ => it.to_string(),
            };
            Some(format!("'{}'", String::from_iter(text[1..text.len() - 1].chars().map(spell))))
        }
        _ => None,
    };
    let mut text = output.to_owned();
    for node in outline.nodes().rev() {
        respelt(node).into_iter().for_each(|it| text.replace_range(node.span(), &it));
    }
    text
}

/// A raw string if that spares escapes, and Rust takes all its characters.
fn rust_string(text: &str) -> String {
    let text = text.trim_end();
    if !text.contains(['"', '\\', '\n'])
        || text.contains(|it: char| !matches!(it, ' '..='~' | '\n'))
    {
        return format!("{text:?}");
    }
    let fence = (1..).map(|count| "#".repeat(count)).find(|it| !text.contains(&format!("\"{it}")));
    format!("r{0}\"{text}\"{0}", fence.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oxc_test_expects_the_right_output_or_else_rules_out_the_wrong_one() {
        let mut finding = Finding::for_tests("f('a',\n  Infinity);\n", FailureKind::WrongValue);
        finding.witness.case.goal = Goal::Module;
        finding.witness.failure.minified = "f(t`a`);".to_owned();
        let test = finding.issue().regression_test();
        assert!(test.contains("assert_ne!(") && test.contains("run(\"f(t`a`);\""), "{test}");
        let minified = "f(`a`,1/0);".to_owned();
        finding.witness.passes_on =
            Some(crate::triage::RightOutput { minifier: "oxc@.".to_owned(), minified });
        let test = finding.issue().regression_test();
        assert!(
            test.contains(r#"test_smallest("f('a', Infinity);", "f('a', Infinity);");"#),
            "{test}"
        );
    }

    #[test]
    fn a_terser_test_is_left_out_where_its_runner_could_not_fail_it() {
        let test = |source, kind| {
            let mut finding = Finding::for_tests(source, kind);
            finding.witness.family = Family::Terser;
            finding.issue().suite_test("name")
        };
        assert_eq!(test("f().then(console.log);", FailureKind::WrongValue), None);
        assert_eq!(test("export default (class {}).x;", FailureKind::InvalidOutput), None);
        assert!(
            test("var let = `\\n`;", FailureKind::RejectedInput)
                .unwrap()
                .contains(r"input: `var let = \`\\n\`;`")
        );
    }

    #[test]
    fn a_program_stays_one_rust_string() {
        for text in ["f(\"#\", '\"##')", "a\\b\n`c`", "'\r\u{202e}'"] {
            assert_eq!(syn::parse_str::<syn::LitStr>(&rust_string(text)).unwrap().value(), text);
        }
    }
}
