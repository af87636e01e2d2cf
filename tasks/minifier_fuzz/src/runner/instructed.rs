//! Cases with the options that name a part of the program, such as `define` and `drop_console`.
//!
//! Each also edits the program, so that the option has something to act on and most of the
//! program still shows.

use rand::{Rng, RngExt};
use serde_json::{Value, json};

use crate::case::{Case, Options};
use crate::minifier::Family;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role, spliced};

/// An option's edit of one node, if it has one for that node.
type Edit = fn(Node) -> Option<String>;

fn is_logger(node: Node) -> bool {
    node.role() == Role::Callee && node.parent().is_log()
}

/// No minifier drops a call that goes through the global object.
const KEEP_LOG: Edit = |node| is_logger(node).then(|| "globalThis.console.log".to_owned());
const LOG_AS_INFO: Edit = |node| is_logger(node).then(|| "console.info".to_owned());
const LABEL: Edit = |node| {
    let is_plain = node.kind() == NodeKind::ExpressionStatement && !node.text().contains("DEV:");
    is_plain.then(|| format!("DEV: {}", node.text()))
};
const QUOTE: Edit = |node| {
    let key = node.child(Role::Key).filter(|it| it.kind() == NodeKind::Name)?;
    let is_plain = node.kind() == NodeKind::Member && !node.is(Flag::Optional);
    let object = node.child(Role::Object).filter(|_| is_plain && key.word().ends_with('_'))?;
    Some(format!("{}['{}']", object.text(), key.word()))
};

/// `source` with `edit` made at this share of the places that it fits.
fn edited(outline: &Outline, edit: Edit, percent: u32, random: &mut impl Rng) -> String {
    let changes = outline.nodes().filter_map(|node| Some((node.span(), edit(node)?)));
    spliced(outline.source(), changes.filter(|_| random.random_ratio(percent, 100)))
}

/// The program with a name in place of one of its literals, that name, and the literal's value.
fn with_name(outline: &Outline, random: &mut impl Rng) -> Option<(String, &'static str, Value)> {
    let value = |node: Node| match node.kind() {
        NodeKind::String if node.word().is_ascii() => Some(json!(node.word())),
        NodeKind::Number | NodeKind::Boolean => node.text().parse().ok(),
        _ => None,
    };
    // A specifier has to stay a string.
    let literals =
        outline.nodes().filter(|it| it.is(Flag::Expression) && it.role() != Role::Source);
    let literals = Vec::from_iter(literals.filter_map(|it| Some((it, value(it)?))));
    let (node, value) = literals.get(random.random_range(0..literals.len().max(1)))?;
    let name = if random.random() { "DEFINED" } else { "build.flags.value" };
    let text = spliced(outline.source(), [(node.span(), format!(" {name} "))]);
    Some((text, name, value.clone()))
}

/// `case` under one such option of `family`, if it has the one that is drawn.
pub fn instruct(case: &Case, family: Family, random: &mut impl Rng) -> Option<Case> {
    use Family::*;
    let outline = Outline::parse(&case.source, case.goal).ok()?;
    let mut options = case.options.clone();
    let is_terser_like = matches!(family, Terser | Swc | Uglify | Webpack);
    let (source, native) = match random.random_range(0..5) {
        0 => (
            edited(&outline, KEEP_LOG, 70, random),
            match family {
                Oxc => json!({"compress": {"dropConsole": true}}),
                Esbuild => json!({"drop": ["console"]}),
                _ => is_terser_like.then(|| json!({"compress": {"drop_console": true}}))?,
            },
        ),
        1 => (
            edited(&outline, LOG_AS_INFO, 30, random),
            match family {
                Oxc => {
                    json!({"compress": {"treeshake": {"manualPureFunctions": ["console.info"]}}})
                }
                Esbuild => json!({"pure": ["console.info"]}),
                _ => {
                    is_terser_like.then(|| json!({"compress": {"pure_funcs": ["console.info"]}}))?
                }
            },
        ),
        2 => (
            edited(&outline, LABEL, 20, random),
            match family {
                Oxc => json!({"compress": {"dropLabels": ["DEV"]}}),
                _ => (family == Esbuild).then(|| json!({"dropLabels": ["DEV"]}))?,
            },
        ),
        3 => {
            let (source, name, value) = with_name(&outline, random)?;
            (
                source,
                match family {
                    Esbuild | Bun => json!({"define": {name: value.to_string()}}),
                    _ => is_terser_like
                        .then(|| json!({"compress": {"global_defs": {name: value}}}))?,
                },
            )
        }
        _ => {
            options = Options { mangle_properties: true, ..options };
            let keeps = if random.random() { json!("strict") } else { json!(true) };
            let has_it = options.mangle && matches!(family, Terser | Webpack);
            let native =
                has_it.then(|| json!({"mangle": {"properties": {"keep_quoted": keeps}}}))?;
            (edited(&outline, QUOTE, 30, random), native)
        }
    };
    Some(Case { source, options: options.overlaid(native), ..case.clone() })
}
