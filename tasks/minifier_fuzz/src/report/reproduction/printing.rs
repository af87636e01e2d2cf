//! Forms of a witness that might print its difference, most readable first.

use std::collections::BTreeSet;

use crate::case::{Case, Goal};
use crate::findings::{Printout, Way};
use crate::syntax::{Node, NodeKind, Outline, Role, declarer};
use crate::verdict::{Failure, FailureKind};

/// Each form costs a verdict and two starts of Node.
const MAX_FORMS: usize = 16;
const CAUGHT: &str = "caught";

/// Ways to log a value that Node prints at great length, or alike for both programs.
const VIEWS: &[fn(Node) -> Option<String>] = &[
    |_| None,
    |it| match it.kind() {
        NodeKind::This => Some("this === globalThis".to_owned()),
        _ => is_caught(it).then(|| format!("{}.name", it.text())),
    },
    |it| Some(format!("JSON.stringify({})", it.text())),
    |it| Some(format!("escape({})", it.text())),
    |it| match it.kind() {
        NodeKind::Reference => Some(format!("typeof {}", it.text())),
        _ => Some(format!("typeof ({})", it.text())),
    },
];

pub struct Form {
    pub source: String,
    pub ways: Vec<Way>,
    /// If a `catch` was added: whether the input and the output must reach it.
    throws: Option<[bool; 2]>,
}

impl Form {
    /// A `try` changes what a minifier does, and might bring out some other bug.
    pub fn keeps_the_bug(&self, printouts: [&Printout; 2]) -> bool {
        let caught = printouts.map(|it| it.stdout.lines().any(|line| line.starts_with(CAUGHT)));
        self.throws
            .is_none_or(|throws| throws == caught && printouts.iter().all(|it| it.error.is_none()))
    }
}

pub fn forms(case: &Case, failure: &Failure) -> Vec<Form> {
    let mut ways = vec![Way::File];
    ways.extend((case.goal == Goal::Script).then_some(Way::GlobalScript));
    if case.goal == Goal::Graph {
        ways.extend((failure.kind == FailureKind::WrongBinding).then_some(Way::Exports));
        let form = Form { source: case.source.clone(), ways, throws: None };
        return Vec::from_iter(failure.kind.needs_engine().then_some(form));
    }
    let form = |source, throws| Form { source, ways: ways.clone(), throws };
    match failure.kind {
        FailureKind::WrongBinding => return showing_bindings(case, failure, ways),
        FailureKind::NewFreeName | FailureKind::CapturedName => {
            return vec![form(case.source.clone(), None)];
        }
        kind if !kind.needs_engine() => return Vec::new(),
        _ => {}
    }
    let throws = [&failure.expected, &failure.actual]
        .map(|it| it.lines().any(|line| line.starts_with("threw ")));
    let guarded = in_try(case)
        .into_iter()
        .filter(|_| throws.contains(&true))
        .map(|it| (it, Some(throws).filter(|_| failure.kind.is_behaviour())));
    let bases = Vec::from_iter(guarded.chain([(case.source.clone(), None)]));
    let mut seen = BTreeSet::new();
    let all = VIEWS.iter().flat_map(|view| {
        bases.iter().map(|(source, throws)| form(viewed(source, case.goal, *view), *throws))
    });
    all.filter(|it| seen.insert(it.source.clone())).take(MAX_FORMS).collect()
}

/// The program with its last statements in a `try`, ever more of them.
fn in_try(case: &Case) -> Vec<String> {
    use NodeKind::*;
    let Ok(outline) = Outline::parse(&case.source, case.goal) else { return Vec::new() };
    let stays = |it: &Node| {
        matches!(
            it.kind(),
            Directive
                | FunctionDeclaration
                | Import
                | Export
                | ExportDefault
                | ExportList
                | ExportAll
        )
    };
    let statements = Vec::from_iter(outline.root().children());
    let mut movable =
        statements.iter().rev().skip_while(|it| stays(it)).take_while(|it| !stays(it)).peekable();
    let end = movable.peek().map_or(0, |it| it.end());
    let wrap = |first: &Node| {
        let (before, inside, after) =
            (&case.source[..first.start()], &case.source[first.start()..end], &case.source[end..]);
        // Indenting would change a template or a string that spans lines.
        let inside = if inside.contains(['`', '\\']) {
            inside.to_owned()
        } else {
            inside.replace('\n', "\n  ")
        };
        format!(
            "{before}try {{\n  {inside}\n  console.log(\"no error\");\n}} catch (e) {{\n  console.log(\"{CAUGHT}\", e.name);\n}}{after}"
        )
    };
    movable.take(3).map(wrap).collect()
}

fn is_caught(node: Node) -> bool {
    let first =
        node.binding().and_then(|it| it.occurrences.first()).map(|at| node.outline().node(*at));
    node.kind() == NodeKind::Reference
        && first.is_some_and(|it| declarer(it).kind() == NodeKind::Catch)
}

fn viewed(source: &str, goal: Goal, view: fn(Node) -> Option<String>) -> String {
    let Ok(outline) = Outline::parse(source, goal) else { return source.to_owned() };
    let is_logged = |it: &Node| {
        it.role() == Role::Item
            && it.parent().is_log()
            && it.kind() != NodeKind::Spread
            && !it.kind().is_literal()
    };
    let (mut text, mut done) = (String::new(), 0);
    for argument in outline.nodes().filter(is_logged) {
        if let Some(new) = view(argument).filter(|_| argument.start() >= done) {
            text += &source[done..argument.start()];
            text += &new;
            done = argument.end();
        }
    }
    text + &source[done..]
}

/// Lines of a trace such as `global a = 1` say which variable to log.
fn showing_bindings(case: &Case, failure: &Failure, ways: Vec<Way>) -> Vec<Form> {
    let [expected, actual] =
        [&failure.expected, &failure.actual].map(|it| BTreeSet::from_iter(it.lines()));
    let mut words =
        expected.symmetric_difference(&actual).next().into_iter().flat_map(|it| it.split(' '));
    let logging = |expression: String| Form {
        source: format!("{}\nconsole.log({expression});\n", case.source.trim_end()),
        ways: ways.clone(),
        throws: None,
    };
    match (words.next(), words.next()) {
        (Some("export"), _) => {
            vec![Form { source: case.source.clone(), ways: vec![Way::Exports], throws: None }]
        }
        (Some(place), Some(name)) => {
            let is_in_both = [&expected, &actual]
                .iter()
                .all(|lines| lines.iter().any(|it| it.starts_with(&format!("{place} {name} "))));
            let (quoted, own) = (serde_json::json!(name), is_in_both.then(|| name.to_owned()));
            let global = if is_in_both {
                format!("globalThis[{quoted}]")
            } else {
                format!("{quoted} in globalThis")
            };
            own.into_iter().chain([global]).map(logging).collect()
        }
        _ => Vec::new(),
    }
}
