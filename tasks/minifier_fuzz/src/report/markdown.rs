//! Program text in Markdown, where it must stay text.

/// A block that no text inside it can close.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end_matches('\n'))
}

/// One line as inline code.
pub fn inline(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let ticks = "`".repeat(longest_backtick_run(&line) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{line}{pad}{ticks}")
}

/// A person's words as one line, in which only inline code has a meaning.
pub fn prose(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    let run_at = |text: &str| text.len() - text.trim_start_matches('`').len();
    let (mut escaped, mut rest) = (String::new(), &*line);
    while let Some(first) = rest.chars().next() {
        let ticks = run_at(rest);
        let closes = |at: &usize| !rest[..*at].ends_with('`') && run_at(&rest[*at..]) == ticks;
        let mut ends = rest.match_indices('`').map(|it| it.0).take_while(|_| ticks > 0);
        let code = ends.find(|at| *at > ticks && closes(at)).map(|at| at + ticks);
        let starts_block = escaped.is_empty() && "#>~".contains(first);
        if code.is_none() && (starts_block || "<[\\`".contains(first)) {
            escaped.push('\\');
        }
        let (taken, after) = rest.split_at(code.unwrap_or(first.len_utf8()));
        escaped += taken;
        rest = after;
    }
    escaped
}

/// A table cell ends at any bar, even inside code.
pub fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}

pub fn is_web_address(text: &str) -> bool {
    ["https://", "http://"].iter().any(|start| text.starts_with(start))
        && !text.contains(|it: char| it.is_whitespace() || "<>".contains(it))
}

/// A link if it is a web address. A stored record may hold anything.
pub fn link(text: &str) -> String {
    if is_web_address(text) { format!("<{text}>") } else { inline(text) }
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn program_text_cannot_leave_its_code_block() {
        assert_eq!(fenced("js", "a```\n````"), "`````js\na```\n````\n`````\n");
        assert_eq!(inline("`a`\n# b"), "`` `a` # b ``");
        assert_eq!(prose("# `a < b` <b>\n[c](d) ``` \\"), r"\# `a < b` \<b> \[c](d) \`\`\` \\");
        assert_eq!(link("https://a/><b>"), "`https://a/><b>`");
    }
}
