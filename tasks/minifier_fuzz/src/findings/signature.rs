//! How a reduced witness looks: what it needs, and what the minifier did to it. Where blame names
//! no place in the minifier's source, only witnesses that look alike can share a finding.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64;

use crate::case::{Case, Goal};
use crate::syntax::{
    BLOCK_FUNCTION, DECLARED, LONE_SURROGATE, Node, NodeKind, Outline, Relevance, Role, construct,
    features, global_names, grammar_error, is_constant,
};
use crate::triage::{Stage, Witness};
use crate::verdict::{FailureKind, gist};

impl Witness {
    /// Equal for witnesses that look alike. It names a new finding, and is no proof of one cause.
    pub fn shape_id(&self) -> String {
        let Self { case, failure, family, .. } = self;
        let kind = failure.kind;
        let signature = || signature(self.stage(), &case.source, &failure.minified, case.goal);
        let cause = match kind {
            FailureKind::Nondeterminism | FailureKind::StaleState => kind.to_string(),
            FailureKind::Crash if !gist(&failure.detail).starts_with("killed by") => {
                gist(&failure.detail)
            }
            FailureKind::NewerSyntax => failure.detail.clone(),
            _ if !self.reduced => case.source.clone(),
            FailureKind::BrokenSourceMap => gist(&failure.detail),
            FailureKind::WrongBinding if self.renames_a_global() => "renames a global".to_owned(),
            // One miscompilation shows as any of these, depending on the program around it.
            FailureKind::InvalidOutput | FailureKind::NewFreeName | FailureKind::CapturedName => {
                signature()
            }
            _ if kind.is_behaviour() => signature(),
            _ => format!("{kind} {}", signature()),
        };
        format!("{family}-{:010x}", xxh3_64(cause.as_bytes()) >> 24)
    }

    /// However it was declared. A block function is left out, as it has a local binding too.
    fn renames_a_global(&self) -> bool {
        let Case { source, goal, options, .. } = &self.case;
        self.stage() == Stage::Mangle
            && !options.mangle_top_level
            && !features(source, *goal).contains(BLOCK_FUNCTION)
            && !global_names(source, *goal).is_subset(&global_names(&self.failure.minified, *goal))
    }
}

struct Construct<'a> {
    node: Node<'a>,
    relevance: Relevance,
    name: String,
}

fn signature(stage: Stage, source: &str, minified: &str, goal: Goal) -> String {
    let Ok(input) = Outline::parse(source, goal) else { return source.to_owned() };
    let describe =
        |node| construct(node).map(|(relevance, name)| Construct { node, relevance, name });
    let mut constructs: Vec<Construct> = input.nodes().filter_map(describe).collect();
    let mut heading = stage.to_string();

    if let Some((message, character)) = grammar_error(minified, goal) {
        // The same printing fault shows whichever stage led to it.
        let character = if character.is_alphanumeric() { 'a' } else { character };
        heading = format!("{} at {character}", gist(&message));
        constructs.retain(Construct::is_rare);
    } else if stage == Stage::Mangle && constructs.iter().any(Construct::is_scoping) {
        constructs.retain(Construct::is_scoping);
    } else if let (Stage::Compress | Stage::Unknown, Ok(output)) =
        (stage, Outline::parse(minified, goal))
    {
        if let Some(context) = lost_strict_context(&input, &output) {
            let context = if context.is_class() { "class" } else { "function" };
            return format!("{heading}: code leaves a strict {context}");
        }
        keep_changed(&mut constructs, &input, &output);
        heading += &outcome(&constructs, &input, &output);
    }
    format!("{heading}: {}", names(&constructs))
}

impl Construct<'_> {
    fn is_scoping(&self) -> bool {
        self.relevance == Relevance::Scoping
    }

    fn is_rare(&self) -> bool {
        self.is_scoping() || self.relevance == Relevance::Always
    }
}

/// Drops the ordinary constructs that the minifier left alone.
fn keep_changed(constructs: &mut Vec<Construct>, input: &Outline, output: &Outline) {
    let mut surplus = BTreeMap::<_, i32>::new();
    for (outline, sign) in [(input, 1), (output, -1)] {
        for shape in outline.nodes().filter_map(shape) {
            *surplus.entry(shape).or_default() += sign;
        }
    }
    let counts =
        |it: &Construct| it.is_rare() || shape(it.node).is_some_and(|shape| surplus[&shape] > 0);
    // Where a value only moved, the cause lies in what it holds or what it passed.
    let only_moved =
        constructs.iter().filter(|it| counts(it)).all(|it| it.node.kind() == NodeKind::Declarator);
    constructs.retain(|it| counts(it) || (only_moved && it.relevance == Relevance::IfTouched));
}

/// Tells apart opposite mistakes with the same constructs.
fn outcome(constructs: &[Construct], input: &Outline, output: &Outline) -> String {
    let count =
        |outline: &Outline, wanted: fn(&Node) -> bool| outline.nodes().filter(wanted).count();
    let gained = |wanted| count(output, wanted).cmp(&count(input, wanted));
    let has = |name: &str| constructs.iter().any(|it| it.name == name);
    let drops_function = has(BLOCK_FUNCTION) && gained(|it| it.kind().is_function()).is_lt();
    let yields_nan = !has("delete constant") && gained(|it| it.word() == "NaN").is_gt();
    [(drops_function, ", drops a function"), (yields_nan, ", yields NaN")]
        .into_iter()
        .filter_map(|(holds, words)| holds.then_some(words))
        .collect()
}

fn names(constructs: &[Construct]) -> String {
    // These go wrong whichever built-in they meet.
    let has = |start: &str| constructs.iter().any(|it| it.name.starts_with(start));
    let (has_surrogate, has_odd_name) = (has(LONE_SURROGATE), has(DECLARED));
    let counts = |it: &&Construct| match it.relevance {
        Relevance::BuiltIn if it.node.kind() == NodeKind::Name => !has_surrogate && !has_odd_name,
        Relevance::BuiltIn | Relevance::IfRemoved => !has_odd_name,
        _ => true,
    };
    let names: BTreeSet<&str> =
        constructs.iter().filter(counts).map(|it| it.name.as_str()).collect();
    Vec::from_iter(names).join(", ")
}

/// A class or strict function that is gone while code from inside it remains. That code only
/// serves to show which mode it runs in.
fn lost_strict_context(input: &Outline, output: &Outline) -> Option<NodeKind> {
    let is_strict = |node: &Node| node.kind().is_class() || node.kind() == NodeKind::Directive;
    let context = input.nodes().find(is_strict).filter(|_| input.goal() == Goal::Script)?;
    let context =
        context.function().filter(|_| context.kind() == NodeKind::Directive).unwrap_or(context);
    let shows_mode = |node: Node| {
        matches!(node.kind(), NodeKind::Assignment | NodeKind::Update | NodeKind::This)
            || node.word() == "delete"
    };
    let remains = context.subtree().any(shows_mode) && output.nodes().any(shows_mode);
    (remains && !output.nodes().any(|node| is_strict(&node))).then_some(context.kind())
}

/// What has to be in the output for a construct to count as left alone.
fn shape(node: Node<'_>) -> Option<(String, Vec<&'static str>)> {
    let (relevance, name) = construct(node)?;
    let is_operand = |child: &Node| {
        relevance == Relevance::IfTouched
            && !matches!(child.role(), Role::Body | Role::Then | Role::Else | Role::Statement)
    };
    let operand = |child: Node| match child.bare() {
        child if is_constant(child) || child.kind() == NodeKind::Name => "constant",
        child => child.kind().into(),
    };
    Some((name, node.children().filter(is_operand).map(operand).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each list holds one cause's witnesses, as input and output.
    const CAUSES: &[(Stage, &[(&str, &str)])] = &[
        (
            Stage::Compress,
            &[("L(delete (0 / 0))", "L(delete NaN)"), ("L(delete +'a')", "L(delete NaN)")],
        ),
        (Stage::Compress, &[("let a = 0; L(delete a)", "let a=0;L(delete 0)")]),
        (Stage::Compress, &[("L(1 ** Infinity)", "L(1)")]),
        (Stage::Compress, &[("L(1 % -Infinity)", "L(NaN)")]),
        (
            Stage::Compress,
            &[("Error(0, { get cause() {} })", ""), ("URIError(0, { get cause() {} })", "")],
        ),
        (Stage::Compress, &[(r"L('\ud83d'.trim())", "L('')"), (r"L('\ude00'.slice(0))", "L('')")]),
        (Stage::Compress, &[(r"encodeURI('\ud83d')", "")]),
        (Stage::Compress, &[("L(+'0 ')", "L(NaN)")]),
        (Stage::Compress, &[("L(+'0b+1')", "L(1)")]),
        (Stage::Compress, &[("b => { var a = [...b]; L(b, a) }", "b=>{L(b,[...b])}")]),
        (Stage::Compress, &[("b => { var a = b++; L(b, a) }", "b=>{L(b,b++)}")]),
        (Stage::Compress, &[("L('a'.trim())", "L('')")]),
        (Stage::Compress, &[("L('a'.slice(0))", "L('')")]),
        (
            Stage::Compress,
            &[
                ("var a = [1]; L(+a - a.pop())", "var a=[1];L(a-a.pop())"),
                ("var a = []; L(+a * (a[0] = 1))", "var a=[];L(a*(a[0]=1))"),
            ],
        ),
        (
            Stage::Compress,
            &[
                ("for (;;) { if (f) break; function f() {} }", "for(;!f;){function f(){}}"),
                (
                    "function* g() { for (;;) { if (typeof f) break; function f() {} } } [...g()]",
                    "function*g(){for(;!typeof f;){function f(){}}}[...g()]",
                ),
            ],
        ),
        (Stage::Compress, &[("if (0) function f() {}", "")]),
        (Stage::Compress, &[("if (1) function f() {}", "function f(){}")]),
        (
            Stage::Compress,
            &[
                ("(() => { 'use strict'; x = 0 })()", "x=0"),
                ("(() => { 'use strict'; delete [].length })()", "delete[].length"),
            ],
        ),
        (
            Stage::Compress,
            &[("(class { [x = 0]; })", "x=0"), ("(class extends ((0).x = 0) {})", "0 .x=0")],
        ),
        (
            Stage::Compress,
            &[("function f(a) { var a = 1; L(arguments) }", "function f(a){L(arguments)}")],
        ),
        (
            Stage::Compress,
            &[("var arguments = 0; (function () { L(arguments) })", "(function(){L(0)})")],
        ),
        (
            Stage::Compress,
            &[
                ("var { [-0]: a } = 0", "var{-0:a}=0"),
                ("var { [-1]: [] = [] } = 0", "var{-1:[]=[]}=0"),
            ],
        ),
        (
            Stage::Mangle,
            &[
                ("var a; try {} catch ({ [a]: b }) {}", "var e;try{}catch({[e]:e}){}"),
                ("(a) => { try {} catch ([b = a.p]) {} }", "e=>{try{}catch([e=e.p]){}}"),
            ],
        ),
        (Stage::Mangle, &[("var a; try {} catch (a) { var a }", "var a;try{}catch(e){var e}")]),
    ];

    #[test]
    fn witnesses_share_a_signature_exactly_when_they_share_a_cause() {
        let mut seen = BTreeSet::new();
        for (stage, witnesses) in CAUSES {
            let sign = |(input, output): &(&str, &str)| {
                let [input, output] =
                    [input, output].map(|text| text.replace("L(", "console.log("));
                signature(*stage, &input, &output, Goal::Script)
            };
            let signatures: BTreeSet<String> = witnesses.iter().map(sign).collect();
            assert_eq!(signatures.len(), 1, "{signatures:?}");
            assert!(seen.insert(signatures), "{witnesses:?}");
        }
    }
}
