//! The line of a command's output that says why it failed.

use regex::Regex;

const MAX_CHARACTERS: usize = 200;
const COLOUR: &str = r"\x1b\[[0-9;]*[A-Za-z]";
/// What passed, the titles of tests and of npm's scripts, and counts of nothing.
const HARMLESS: &str = r"(?ix) ^( (ok|pass|passed|success)\b | [\u2713\u2714\u221a\u25b6>] | \#\ subtest )
    | \b(ok|passed)$ | \b0\ (fail|error) | \b(fail\w*|errors?):?\ 0$";
/// The likeliest first: a test runner's verdict, an exception, and then any word of failure.
const SIGNS: &[&str] = &[
    r"^(not ok|FAIL(ED)?\b.|[\u2715-\u2718\u00d7\u25cf] |\d+\) )",
    r"^(Uncaught )?\w*Error\b.*:",
    r"(?i)\b(fail|error|expected|not found)",
    "",
];

pub fn complaint(output: &str) -> String {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    let (output, harmless) = (pattern(COLOUR).replace_all(output, ""), pattern(HARMLESS));
    let verdict = pattern(SIGNS[0]);
    let lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines = Vec::from_iter(lines.filter(|it| verdict.is_match(it) || !harmless.is_match(it)));
    let line = SIGNS.iter().find_map(|sign| match pattern(sign) {
        _ if sign.is_empty() => lines.last(),
        sign => lines.iter().find(|line| sign.is_match(line)),
    });
    line.unwrap_or(&"it does not say why").chars().take(MAX_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_line_that_failed_is_quoted_and_never_one_that_passed() {
        for (output, expected) in [
            (
                "# Subtest: Error: a\nok 1 - Error: a\nnot ok 2 - is ok\n# fail 1",
                "not ok 2 - is ok",
            ),
            ("\x1b[32m\u{2714} TypeError: x\x1b[0m\n\x1b[31m\u{2716} sums\x1b[0m", "\u{2716} sums"),
            ("PASS shows Error: none\nFAIL queue: got 2\nPASS last", "FAIL queue: got 2"),
            (
                "> node error.js\n  throw error;\nAssertionError [X]: 1 == 2",
                "AssertionError [X]: 1 == 2",
            ),
            ("cart: ok\nqueue: expected 1, got 2\nsession: ok", "queue: expected 1, got 2"),
            ("0 errors\ntotal is 3\nok last", "total is 3"),
            ("ok 1", "it does not say why"),
        ] {
            assert_eq!(super::complaint(output), expected);
        }
    }
}
