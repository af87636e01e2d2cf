//! Each project's issue template: its headings, and which parts go under them.

use super::Issue;
use crate::minifier::Family;

type Part = fn(&Issue) -> String;

pub struct Template {
    pub title_prefix: &'static str,
    /// A section without text is left out.
    pub sections: &'static [(&'static str, &'static [Part])],
}

const CAUSE: Part = |it| it.cause();
const VERSION: Part = |it| it.version();
const INPUT: Part = |it| it.input();
const CALL: Part = |it| it.call();
const LINK: Part = |it| it.playground();
const OUTPUT: Part = |it| it.output();
const EXPECTED: Part = |it| it.expected();
const ACTUAL: Part = |it| it.actual();
const SYSTEM: Part = |it| it.system();
const NOTES: Part = |it| it.notes();
const TEST: Part = |it| it.regression_test();

/// For oxc, esbuild, and any project that asks for no particular form.
const FREE_FORM: &[(&str, &[Part])] = &[
    ("", &[CAUSE]),
    ("Input", &[INPUT]),
    ("Output", &[OUTPUT]),
    ("Expected", &[EXPECTED]),
    ("Actual", &[ACTUAL]),
    ("Version and reproduction", &[VERSION, LINK, CALL]),
    ("Notes", &[NOTES]),
    ("Regression test", &[TEST]),
];

const SWC: &[(&str, &[Part])] = &[
    ("Describe the bug", &[|it| it.description()]),
    ("Input code", &[INPUT]),
    ("Config", &[CALL]),
    ("Link to the code that reproduces this issue", &[LINK]),
    ("Expected behavior", &[EXPECTED]),
    ("Actual behavior", &[OUTPUT, ACTUAL]),
    ("Version", &[VERSION]),
    ("Additional context", &[NOTES, TEST]),
];

const TERSER: &[(&str, &[Part])] = &[
    ("Bug report or feature request?", &[|_| "Bug report.\n".to_owned(), CAUSE]),
    ("Version", &[VERSION]),
    ("`terser` input", &[INPUT]),
    ("Complete `minify()` options used", &[CALL]),
    ("`terser` output or error", &[OUTPUT, ACTUAL]),
    ("Expected result", &[EXPECTED]),
    ("Notes", &[NOTES]),
    ("Regression test", &[TEST]),
];

const UGLIFY: &[(&str, &[Part])] = &[
    ("", &[CAUSE]),
    ("Uglify version", &[VERSION]),
    ("JavaScript input", &[INPUT, EXPECTED]),
    ("`minify()` options used", &[CALL]),
    ("JavaScript output or error produced", &[OUTPUT, ACTUAL]),
    ("Notes", &[NOTES]),
    ("Regression test", &[TEST]),
];

const BUN: &[(&str, &[Part])] = &[
    ("What version of Bun is running?", &[VERSION]),
    ("What steps can reproduce the bug?", &[CAUSE, INPUT, CALL]),
    ("What is the expected behavior?", &[EXPECTED]),
    ("What do you see instead?", &[OUTPUT, ACTUAL]),
    ("Additional information", &[NOTES]),
];

const ROLLDOWN: &[(&str, &[Part])] = &[
    ("Reproduction link or steps", &[CAUSE, INPUT, CALL]),
    ("What is expected?", &[EXPECTED]),
    ("What is actually happening?", &[OUTPUT, ACTUAL]),
    ("System Info", &[VERSION, SYSTEM]),
    ("Any additional comments?", &[NOTES]),
];

const ROLLUP: &[(&str, &[Part])] = &[
    ("Rollup Version", &[VERSION]),
    ("Operating System (or Browser)", &[|_| "Any.\n".to_owned()]),
    ("Link To Reproduction", &[CAUSE, INPUT, CALL]),
    ("Expected Behaviour", &[EXPECTED]),
    ("Actual Behaviour", &[OUTPUT, ACTUAL, NOTES]),
];

const RSPACK: &[(&str, &[Part])] = &[
    ("System Info", &[VERSION, SYSTEM]),
    ("Details", &[CAUSE, EXPECTED, ACTUAL, OUTPUT, NOTES]),
    ("Reproduce Steps", &[INPUT, CALL]),
];

const WEBPACK: &[(&str, &[Part])] = &[
    ("Bug Description", &[|it| it.description()]),
    ("Link to Minimal Reproduction and step to reproduce", &[INPUT, CALL]),
    ("Expected Behavior", &[EXPECTED]),
    ("Actual Behavior", &[OUTPUT, ACTUAL]),
    ("Environment", &[VERSION, SYSTEM]),
    ("Additional Context", &[NOTES]),
];

impl Template {
    pub fn of(issue: &Issue) -> Self {
        let (title_prefix, sections) = match issue.family() {
            _ if issue.is_of_bundler() => ("[Bug]: ", ROLLDOWN),
            Family::Swc => ("", SWC),
            Family::Terser => ("", TERSER),
            Family::Uglify => ("", UGLIFY),
            Family::Bun | Family::BunBundler => ("", BUN),
            Family::RolldownBundler => ("[Bug]: ", ROLLDOWN),
            Family::Rollup => ("", ROLLUP),
            Family::RspackBundler => ("[Bug]: ", RSPACK),
            Family::WebpackBundler => ("", WEBPACK),
            _ => ("", FREE_FORM),
        };
        Self { title_prefix, sections }
    }
}
