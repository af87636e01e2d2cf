//! The one way from a case to its verdict.

use std::mem::take;
use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;

use super::{Failing, Origin, Plan, Triager, Witness};
use crate::assumption::Assumption;
use crate::case::{Case, Goal};
use crate::corpus::standalone_forms;
use crate::generate::Mode;
use crate::minifier::{Family, MinifierSpec};
use crate::oracle::{Builder, Chain, Judge, JudgeConfig, Remark, Remarks, V8Use};
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind, Oracle, Skip, Verdict};

/// Gives V8 about five seconds for an output.
const AMPLE_FUEL: u32 = 5000;
/// Nothing is known of a command, and one that varies may be wrong only now and then.
const REPEATS_OF_A_COMMAND: usize = 8;

/// The oracles that need no engine, and whose every failure breaks someone's build.
const OF_REAL_FILES: &[Oracle] =
    &[Oracle::FreeNames, Oracle::Mangling, Oracle::Target, Oracle::Interface];

/// The failure that is still standing, or the verdict that takes its place.
pub(super) type Step = ControlFlow<Verdict, Failing>;

/// What a failure must get past before the minifier is blamed for it.
const CHECKS_BEFORE_BLAME: &[fn(&mut Triager, Failing) -> Result<Step>] = &[
    Triager::doubt_minifier_repeats,
    Triager::doubt_time_limit,
    Triager::doubt_input_repeats,
    Triager::doubt_syntax_is_standard,
    Triager::doubt_options_work,
    Triager::prefer_standalone,
    Triager::doubt_assumptions_hold,
];

pub struct Examined {
    pub verdict: Verdict,
    pub remarks: Remarks,
    /// For a failure: not yet reduced, but rid of any assumption that the input breaks on the side.
    pub witness: Option<Witness>,
}

impl From<Verdict> for Examined {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, remarks: Remarks::default(), witness: None }
    }
}

impl Triager {
    /// `origin` names the seed or file that the case came from.
    pub fn examine(&mut self, case: Case, origin: &str) -> Result<Examined> {
        self.examine_by(self.plan.oracles(), self.config(), case, origin)
    }

    /// Judges a case that has passed, in new realms and with V8 too.
    pub fn examine_on_v8(&mut self, case: Case, origin: &str) -> Result<Examined> {
        let config = self.config().with_v8(V8Use::Always).in_new_realm();
        self.examine_by(self.plan.oracles(), config, case, origin)
    }

    /// Much of a real file may not run. So it is also read, and passes only if enough of it ran.
    pub fn examine_file(&mut self, case: Case, origin: &str) -> Result<Examined> {
        let mut examined = self.examine(case.clone(), origin)?;
        let can_be_read = match examined.verdict {
            Verdict::Failed(_) => false,
            Verdict::Skipped(skip, _) => skip.leaves_the_input_valid(),
            Verdict::Equivalent | Verdict::Assumed(_) => true,
        };
        let is_of_a_suite = case.must_not_throw || !case.prelude.is_empty();
        if self.plan.invariants || case.goal == Goal::Graph || is_of_a_suite || !can_be_read {
            return Ok(examined);
        }
        let read = self.examine_by(OF_REAL_FILES, self.config(), case.clone(), origin)?;
        match (&examined.verdict, &read.verdict) {
            // Dropping a declaration that is never reached leaves its early uses free.
            (Verdict::Assumed(broken), Verdict::Failed(failure))
                if failure.kind == FailureKind::NewFreeName
                    && broken.contains(&Assumption::NoTdzViolation) =>
            {
                return Ok(examined);
            }
            (_, Verdict::Failed(_)) | (Verdict::Equivalent, Verdict::Assumed(_)) => {
                return Ok(read);
            }
            (_, Verdict::Skipped(skip, _)) if skip.may_hide_a_fault() => return Ok(read),
            (Verdict::Equivalent, _) => {}
            _ => return Ok(examined),
        }
        let showed_nothing = examined.remarks.get(Remark::ShowedNothing) > 0;
        self.judge.remarks = examined.remarks;
        let reference = self.builder.family.reference(&case).0;
        examined.verdict = self.judge.weigh_pass(&reference, showed_nothing, self.config())?;
        let remarks = take(&mut self.judge.remarks);
        let has_passed = examined.verdict == Verdict::Equivalent;
        examined.remarks = if has_passed { remarks } else { Remarks::default() };
        Ok(examined)
    }

    fn examine_by(
        &mut self,
        oracles: &[Oracle],
        config: JudgeConfig,
        case: Case,
        origin: &str,
    ) -> Result<Examined> {
        self.judge.remarks = Remarks::default();
        let Chain { verdict, case: input, edits } =
            ask_oracles(&mut self.judge, &self.builder, &self.plan, oracles, case, config)?;
        let remarks = take(&mut self.judge.remarks);
        let Verdict::Failed(failure) = verdict else {
            return Ok(Examined { verdict, remarks, witness: None });
        };
        let mut failing = Failing { case: input.clone(), failure: *failure };
        for check in CHECKS_BEFORE_BLAME {
            match check(self, failing)? {
                Continue(standing) => failing = standing,
                Break(verdict) => return Ok(Examined { verdict, remarks, witness: None }),
            }
        }
        let verdict = failing.failure.clone().into();
        Ok(Examined {
            verdict,
            remarks,
            witness: Some(self.witness(failing, input, origin, edits)),
        })
    }

    fn witness(&self, failing: Failing, input: Case, origin: &str, edits: Vec<String>) -> Witness {
        Witness {
            minifier: self.plan.minifier.clone(),
            family: self.plan.family,
            case: failing.case,
            failure: failing.failure,
            reduced: false,
            input,
            origin: origin.to_owned(),
            edits,
            no_assumptions: self.plan.no_assumptions,
            versions: self.versions.clone(),
            blame: None,
            cure: None,
            passes_on: None,
        }
    }

    /// A minifier that answers differently to the same input has that fault, and no other is sure.
    fn doubt_minifier_repeats(&mut self, Failing { case, failure }: Failing) -> Result<Step> {
        let is_of_first_output = matches!(failure.oracle, Oracle::Behaviour | Oracle::FreeNames);
        let repeats = if self.plan.family == Family::Cmd { REPEATS_OF_A_COMMAND } else { 1 };
        for _ in (0..repeats).filter(|_| is_of_first_output && failure.kind != FailureKind::Hang) {
            let again = self.builder.build_again(&case, self.plan.timeout)?.unwrap_or_default();
            if again != failure.minified {
                let detail = "the same input gives different output";
                let varies = Failure::new(
                    FailureKind::Nondeterminism,
                    Oracle::Repeatability,
                    detail,
                    &failure.minified,
                );
                let failure = varies.comparing(failure.minified + "\n", again + "\n");
                return Ok(Continue(Failing { case, failure }));
            }
        }
        Ok(Continue(Failing { case, failure }))
    }

    /// Slow is not endless, so what ran into a limit on time gets a second and larger chance.
    fn doubt_time_limit(&mut self, failing: Failing) -> Result<Step> {
        let Failure { kind, evidence, .. } = failing.failure;
        if kind != FailureKind::Hang
            && (kind, evidence) != (FailureKind::EndlessOutput, Evidence::V8)
        {
            return Ok(Continue(failing));
        }
        let ample = self.config().with_fuel(self.config().fuel.max(AMPLE_FUEL));
        Ok(match self.ask_like(&failing.failure, &failing.case, ample)? {
            Verdict::Failed(failure) => Continue(Failing { failure: *failure, ..failing }),
            other => Break(other),
        })
    }

    fn doubt_input_repeats(&mut self, failing: Failing) -> Result<Step> {
        let (Failing { case, failure }, config) = (&failing, self.config());
        let repeats = !failure.kind.is_behaviour()
            || failure.evidence == Evidence::BothEngines
            || self.judge.is_deterministic(&self.builder, case, failure, config)?;
        Ok(if repeats { Continue(failing) } else { Break(Skip::Nondeterministic.into()) })
    }

    /// A real file is called from outside, or needs a harness. Without those it is quicker to
    /// judge, and a maintainer can run it.
    fn prefer_standalone(&mut self, failing: Failing) -> Result<Step> {
        let Failing { case, failure } = &failing;
        for form in standalone_forms(case, failure) {
            if let Some(plain) = self.fails_like(failure, form, self.config())?
                && (plain.failure.kind == failure.kind
                    || (plain.failure.kind.is_behaviour() && failure.kind.is_behaviour()))
            {
                return Ok(Continue(plain));
            }
        }
        Ok(Continue(failing))
    }

    /// Only oxc promises to read decorators and the like.
    fn doubt_syntax_is_standard(&mut self, failing: Failing) -> Result<Step> {
        let is_refused = failing.failure.kind == FailureKind::RejectedInput;
        let proposal = (is_refused && self.plan.family != Family::Oxc)
            .then(|| syntax::proposal_in(&failing.case.source, failing.case.goal));
        Ok(match proposal.flatten() {
            Some(name) => Break(Verdict::Skipped(Skip::ProposedSyntax, name.to_owned())),
            None => Continue(failing),
        })
    }

    /// An old release may refuse or ignore an option, or not know the goal. That is no finding, but
    /// no pass either. A local build gets no such benefit, as there it is a fault.
    fn doubt_options_work(&mut self, failing: Failing) -> Result<Step> {
        let plan = &self.plan;
        if !plan.minifier.contains('@') || !MinifierSpec::is_release(&plan.minifier) {
            return Ok(Continue(failing));
        }
        let names = if failing.case.options.keep_names { "console.log(outer().name);" } else { "" };
        // Old releases drop all of `console` for a list of methods, and read CommonJS as a script.
        let logs = "console.log(1); console.warn(2); console.error(3); console.debug(4);";
        let is_refused = failing.failure.kind == FailureKind::RejectedInput;
        let end = if is_refused && failing.case.goal == Goal::CommonJs { "return;" } else { "" };
        let plain = format!(
            "var first = 1; function outer() {{ function inner() {{}} return inner; }} {names} {logs} {end}"
        );
        let config = self.config().with_v8(V8Use::Never);
        let plain = failing.case.with_source(&plain);
        let verdict = self.judge.ask(&self.builder, &[Oracle::Behaviour], &plain, config)?;
        Ok(match verdict.failure() {
            Some(_) => Break(Verdict::Skipped(Skip::UnsupportedOptions, verdict.reason())),
            None => Continue(failing),
        })
    }
}

/// Asks `oracles` in the plan's way. Without `--edits` the chain has no edits. A case that fails keeps only
/// the environment in which it did.
pub fn ask_oracles(
    judge: &mut Judge,
    builder: &Builder,
    plan: &Plan,
    oracles: &[Oracle],
    case: Case,
    mut config: JudgeConfig,
) -> Result<Chain> {
    match plan.origin {
        Origin::Generated(Mode::Scopes) if case.options.mangle => {
            judge.note_renaming(builder, &case, config.timeout)?;
        }
        Origin::Generated(Mode::Contexts) if !plan.invariants => {
            config = match judge.where_contexts_agree(&case, config)? {
                Continue(config) => config,
                Break(verdict) => return Ok(Chain { verdict, case, edits: Vec::new() }),
            };
        }
        _ => {}
    }
    let mut chain = if plan.edits {
        judge.ask_along_edits(builder, oracles, &case, config)?
    } else {
        let verdict = judge.ask(builder, oracles, &case, config)?;
        Chain { verdict, case, edits: Vec::new() }
    };
    if let Verdict::Failed(failure) = &mut chain.verdict {
        let (environments, index) = (&mut chain.case.environments, take(&mut failure.environment));
        *environments = Vec::from_iter(environments.get(index).cloned());
    }
    Ok(chain)
}
