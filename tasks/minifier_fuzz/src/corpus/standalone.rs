//! Forms of a failing real file that run by themselves, as a bug report must.

use std::collections::{BTreeMap, BTreeSet};

use super::assertions::without_harness;
use super::snippets::inline_environment;
use super::test262;
use crate::case::{Case, Goal};
use crate::package::Package;
use crate::syntax::{self, NodeKind, Outline, Role};
use crate::verdict::Failure;

/// Starts the line that `package-calls.js` logs before each call.
const CALLING: &str = "\"calling\" ";
const MAX_CALLS: usize = 40;

/// The best first. Each may or may not fail as `case` did.
pub fn standalone_forms(case: &Case, failure: &Failure) -> Vec<Case> {
    if !case.environments.is_empty() {
        return inline_environment(case);
    }
    if test262::has_harness(case) {
        return Vec::from_iter(without_harness(case));
    }
    let Some(package) = case.package.as_ref().filter(|it| it.calls.is_some()) else {
        return Vec::new();
    };
    let calls = differing_calls(failure);
    let with_calls = |shows_arguments| {
        let statements = calls.iter().map(|call| call.statement(shows_arguments));
        let source = followed_by(case, &String::from_iter(statements))?;
        Some(Case {
            source,
            package: Some(Package { calls: None, ..package.clone() }),
            ..case.clone()
        })
    };
    [false, true].into_iter().filter_map(with_calls).collect()
}

struct Call {
    callee: String,
    /// There are none if the value is only read.
    arguments: Option<String>,
}

impl Call {
    fn statement(&self, shows_arguments: bool) -> String {
        let Self { callee, arguments } = self;
        let body = match arguments {
            None => format!("console.log({callee});"),
            Some(list) if shows_arguments => {
                format!("const given = [{list}]; console.log({callee}(...given), given);")
            }
            Some(list) => format!("console.log({callee}({list}));"),
        };
        format!("try {{ {body} }} catch (error) {{ console.log(error); }}\n")
    }
}

/// Each line that announces a call, with what was logged until the next.
fn by_call(trace: &str) -> Vec<(&str, &str)> {
    let starts = trace.match_indices(CALLING).map(|it| it.0);
    let starts = Vec::from_iter(starts.filter(|at| *at == 0 || trace[..*at].ends_with('\n')));
    let ends = starts.iter().skip(1).copied().chain([trace.len()]);
    let parts = starts.iter().zip(ends).map(|(start, end)| &trace[start + CALLING.len()..end]);
    parts.filter_map(|part| part.split_once('\n')).collect()
}

/// Of each function, the first call that came out differently.
fn differing_calls(failure: &Failure) -> Vec<Call> {
    let mut actual = BTreeMap::<&str, Vec<&str>>::new();
    for (call, outcome) in by_call(&failure.actual) {
        actual.entry(call).or_default().push(outcome);
    }
    let differing = by_call(&failure.expected).into_iter().filter_map(|(call, outcome)| {
        let differs = actual.get(call).is_some_and(|outcomes| !outcomes.contains(&outcome));
        let mut texts =
            serde_json::Deserializer::from_str(call).into_iter::<String>().map_while(Result::ok);
        differs.then(|| Some(Call { callee: texts.next()?, arguments: texts.next() }))?
    });
    let mut seen = BTreeSet::new();
    differing.filter(|call| seen.insert(call.callee.clone())).take(MAX_CALLS).collect()
}

/// In a module, the calls reach the exports through `imported`.
fn followed_by(case: &Case, calls: &str) -> Option<String> {
    let mut source = case.source.clone();
    if calls.is_empty() {
        return Some(source);
    }
    if case.goal != Goal::Module {
        return Some(format!("{source}\n;{calls}"));
    }
    let outline = Outline::parse(&case.source, case.goal).ok()?;
    let exports = syntax::interface(&case.source).ok()?.exports;
    let mut locals = BTreeMap::from_iter(exports.iter().map(|name| (&**name, &**name)));
    for node in outline.nodes() {
        match node.kind() {
            NodeKind::ExportSpecifier => {
                locals.insert(node.child(Role::Key)?.word(), node.child(Role::Value)?.word());
            }
            NodeKind::ExportDefault => {
                let value = node.children().next()?;
                let name = value.child(Role::Name).filter(|_| value.role() != Role::Value);
                if name.is_none() {
                    let text = format!("const exported = {};", value.text());
                    source.replace_range(node.span(), &text);
                }
                locals.insert("default", name.map_or("exported", |name| name.word()));
            }
            _ => {}
        }
    }
    let roots = &case.package.as_ref()?.calls.as_ref()?.roots;
    let called = roots.iter().filter(|name| calls.contains(*name));
    let fields = called.filter_map(|name| Some(format!("{name:?}: {}, ", locals.get(&**name)?)));
    Some(format!(
        "{source}\n;{{\nconst imported = {{ {}}};\n{calls}}}\n",
        String::from_iter(fields)
    ))
}
