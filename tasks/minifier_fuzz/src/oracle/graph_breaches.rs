//! Does a graph depend on what its bundler need not keep?

use anyhow::Result;

use super::{Breaches, Judge, JudgeConfig};
use crate::assumption::Assumption::{self, *};
use crate::assumption::Assumptions;
use crate::case::{Case, Goal};
use crate::engine::Run;
use crate::syntax::graph::Graph;
use crate::syntax::{self, Linked, NodeKind, Role};
use crate::verdict::{Failure, FailureKind};

/// An edit that takes the liberty which an assumption gives.
type Liberty = fn(&Linked) -> Graph;

const LIBERTIES: &[(Assumption, Liberty)] = &[
    (NamespaceThisUnused, Linked::with_calls_unbound),
    (PlainNamespaces, Linked::with_plain_namespaces),
    (CommonjsExportsSettled, Linked::with_exports_watched),
    (StrictCommonjs, Linked::all_strict),
    (NoEarlyVarRead, Linked::with_let_for_var),
];
const ENGINE_ERRORS: &[&str] =
    &["<TypeError", "<RangeError", "<ReferenceError", "<SyntaxError", "<URIError"];
/// How a trace shows that Node refused to load something, which a bundler may well load.
const LOADER_ERROR: &str = "{code: \"ERR_";
/// How a trace shows a real namespace.
const NAMESPACE: &str = "Symbol(Symbol.toStringTag): \"Module\"";

fn have_same_lines(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|trace| {
        let mut lines = Vec::from_iter(trace.lines());
        lines.sort_unstable();
        lines
    });
    one == other
}

/// Whether the traces differ only in lines that show a namespace, which no bundle can match.
pub fn only_namespaces_differ(failure: &Failure) -> bool {
    let (lost, added): (Vec<_>, Vec<_>) =
        failure.differences.iter().partition(|line| line.starts_with('-'));
    !lost.is_empty() && lost.len() == added.len() && lost.iter().all(|it| it.contains(NAMESPACE))
}

/// What the text alone shows.
fn written_breaches(linked: &Linked, failure: &Failure, among: Assumptions) -> Breaches {
    let mut breaches = Breaches::default();
    let files = linked.graph.files.iter();
    breaches.add(
        OnlyEsModules,
        files
            .filter(|it| {
                it.goal() != Some(Goal::Module) && it.name != crate::syntax::graph::MANIFEST
            })
            .count(),
        among,
    );
    breaches.add(NoDirectEval, linked.nodes().filter(|it| it.is_direct_eval()).count(), among);
    breaches.add(LoaderUnseen, linked.count_loader_uses(), among);
    breaches.add(NoConstAssignment, linked.count_import_writes(), among);
    if failure.kind == FailureKind::RejectedInput {
        let modules =
            linked.modules().map(|(_, it)| syntax::count_const_assignments(it.source(), it.goal()));
        breaches.add(NoConstAssignment, modules.flatten().sum(), among);
        let missing = linked.count_missing_exports() + linked.count_ambiguous_exports();
        breaches.add(NoMissingExports, missing, among);
        breaches.add(PlainNamespaces, linked.count_namespace_writes(), among);
    }
    if !failure.kind.is_behaviour() {
        // Sloppy syntax is refused, or put into a module where it does not parse.
        breaches.add(StrictCommonjs, usize::from(Linked::of(linked.all_strict()).is_err()), among);
        return breaches;
    }
    breaches.add(EsModuleFlagUnseen, linked.count_flagged_loads(), among);
    breaches.add(LoaderUnseen, linked.count_json_loaded_both_ways(), among);
    let untrue = linked.declared_pure().into_iter().filter(|name| linked.leads_to_effects(name));
    breaches.add(TruthfulAnnotations, untrue.count(), among);
    let shows_namespace = |line: &&String| line.contains(NAMESPACE);
    breaches.add(
        PlainNamespaces,
        failure.differences.iter().filter(shows_namespace).count(),
        among,
    );
    let passes_on_commonjs = |it: &syntax::Node| {
        it.kind() == NodeKind::ExportAll
            && it.child(Role::Source).is_some_and(|it| it.word().ends_with(".cjs"))
    };
    if failure.kind == FailureKind::WrongBinding {
        breaches.add(
            CommonjsExportsSettled,
            linked.nodes().filter(passes_on_commonjs).count(),
            among,
        );
    }
    breaches
}

/// `among`, less the getters that Rollup does look for: all but those in patterns and on parameters.
pub(super) fn narrowed(case: &Case, among: Assumptions) -> Assumptions {
    let is_parameter = |variable: syntax::Node| {
        let mut all = variable.binding().into_iter().flat_map(|it| &it.occurrences);
        all.any(|at| variable.outline().node(*at).parent().kind() == NodeKind::Parameters)
    };
    let hides_getter = |it: syntax::Node| {
        it.kind() == NodeKind::ObjectPattern || it.role() == Role::Object && is_parameter(it)
    };
    let is_plain = |linked: Linked| !linked.nodes().any(hides_getter);
    match case.goal == Goal::Graph && Linked::of(Graph::parse(&case.source)).is_ok_and(is_plain) {
        true => among - PurePropertyReads - PureLiteralGetters,
        false => among,
    }
}

impl Judge {
    pub(super) fn graph_breaches(
        &self,
        case: &Case,
        failure: &Failure,
        among: Assumptions,
        config: JudgeConfig,
    ) -> Result<Breaches> {
        let (Ok(linked), Some(v8)) = (Linked::of(Graph::parse(&case.source)), &self.v8) else {
            return Ok(Breaches::default());
        };
        let mut breaches = written_breaches(&linked, failure, among);
        if !failure.kind.is_behaviour() {
            return Ok(breaches);
        }
        let trace = |graph: &Graph| -> Result<String> {
            Ok(match v8.run(case, &graph.to_string(), config)? {
                Run::Finished(trace) => format!("{trace}{}", trace.bindings),
                _ => String::new(),
            })
        };
        let plain = trace(&linked.graph)?;
        let mut note =
            |assumption, is_broken: bool| breaches.add(assumption, usize::from(is_broken), among);
        for (assumption, liberty) in LIBERTIES.iter().filter(|(it, _)| among.contains(*it)) {
            note(*assumption, trace(&liberty(&linked))? != plain);
        }

        let thrown = trace(&linked.with_catches_logged())?;
        note(UnusedCodeDoesNotThrow, ENGINE_ERRORS.iter().any(|it| thrown.contains(it)));
        note(LoaderUnseen, thrown.contains(LOADER_ERROR));
        let has_cycle = linked.modules().any(|(name, _)| linked.reached_from(name).contains(&name));
        note(NoTdzViolation, has_cycle && thrown.contains("<ReferenceError"));

        let is_reordered = failure.kind != FailureKind::WrongBinding
            && have_same_lines(&failure.expected, &failure.actual);
        let reversed = trace(&linked.with_imports_reversed())?;
        // Another order either shows as such, or changes what the modules compute.
        let order_may_explain =
            reversed != plain && (is_reordered || !have_same_lines(&reversed, &plain));
        let is_split = Graph::parse(&failure.minified).files.len() > 1;
        // Entered from its other side, a cycle gives what the bundle does, or meets a dead zone.
        let is_entered_elsewhere = is_split && has_cycle && {
            let entered = trace(&linked.with_chunks_first())?;
            have_same_lines(&entered, &failure.actual)
                || entered.contains("<ReferenceError") && !plain.contains("<ReferenceError")
        };
        note(ChunkOrderUnseen, order_may_explain && is_split || is_entered_elsewhere);
        note(
            LoadTimingUnseen,
            order_may_explain && linked.has_awaiting_import() || is_reordered && linked.may_race(),
        );
        Ok(breaches)
    }
}
