//! A quick first look at generated cases, in one shared realm.
//!
//! It can only pass a case. Anything else is a suspect, and is judged again from the start.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Judged, Source, Tally};
use crate::case::Case;
use crate::oracle::{Builder, Handover, Judge, Realm, Remarks, V8Use};
use crate::process::{Costs, Phase, Reply, Server, measure, own_worker};
use crate::syntax;
use crate::triage::{Engines, Origin, Plan, Triager, ask_oracles};
use crate::verdict::Verdict;

pub const FAST_PASS_ROLE: &str = "fast-pass";

pub struct FastPass {
    /// Holds the embedded oxc and QuickJS together, which saves three messages for each case.
    worker: Option<Server>,
    pub realm: Realm,
}

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub plan: Plan,
    seeds: Vec<u64>,
    v8_at_hand: bool,
    realm: Realm,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Looked {
    passed: Tally,
    others: Vec<Other>,
    costs: Costs,
}

/// A seed that is not yet counted, with its case and output so that neither is made again.
#[derive(Serialize, Deserialize)]
struct Other {
    seed: u64,
    next: Next,
    made: Option<(Case, Handover)>,
}

/// What a case needs after a look.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Next {
    Nothing,
    /// QuickJS is known to run it wrongly, so V8 takes the first look.
    LookOnV8,
    Examine,
    /// It passed, but V8 is to judge it too.
    Sample,
}

impl FastPass {
    pub fn serves(plan: &Plan) -> bool {
        let shares = plan.may_share_realms() && plan.engines != Engines::Node;
        matches!(plan.origin, Origin::Generated(_)) && (shares || plan.invariants)
    }

    pub fn new(triager: &mut Triager) -> Option<Self> {
        let worker =
            triager.minifier.is_embedded().then(|| Server::new(|| own_worker(FAST_PASS_ROLE)));
        Self::serves(&triager.plan)
            .then(|| Self { worker, realm: triager.judge.new_shared_realm() })
    }

    /// Counts the seeds that pass in `judged`, and returns the others.
    pub fn run(
        &mut self,
        triager: &mut Triager,
        source: &Source,
        seeds: Vec<u64>,
        judged: &mut Judged,
    ) -> Result<Vec<(u64, Next, Option<Case>)>> {
        let Triager { plan, judge, builder, .. } = triager;
        let v8_at_hand = judge.v8.is_some();
        let batch = Batch { plan: plan.clone(), seeds, v8_at_hand, realm: self.realm };
        let Looked { mut passed, others, costs } = match &mut self.worker {
            None => batch.sort(judge, builder, source)?,
            Some(worker) => match worker.ask(&batch, 4 * plan.timeout)? {
                Reply::Answer(looked) => looked,
                // One of them is to blame, and judging them one by one tells which.
                Reply::Died(_) | Reply::TimedOut => {
                    return Ok(batch
                        .seeds
                        .iter()
                        .map(|seed| (*seed, Next::Examine, None))
                        .collect());
                }
            },
        };
        let mut left = Vec::new();
        for Other { seed, mut next, made } in others {
            let case = made.map(|(case, results)| {
                results.give_to(builder, &judge.quickjs, &case, plan.config());
                case
            });
            if let (Next::LookOnV8, Some(case)) = (next, &case) {
                next = batch.look(judge, builder, (seed, case), V8Use::Only, &mut passed)?;
            }
            left.extend((next != Next::Nothing).then_some((seed, next, case)));
        }
        (judged.passed, judged.costs) = (passed, costs);
        Ok(left)
    }
}

impl Batch {
    pub fn sort(&self, judge: &mut Judge, builder: &Builder, source: &Source) -> Result<Looked> {
        let Looked { mut passed, mut others, .. } = Looked::default();
        for &seed in &self.seeds {
            let Ok(case) = source.case(seed) else {
                others.push(Other { seed, next: Next::Examine, made: None });
                continue;
            };
            let next = self.look(judge, builder, (seed, &case), V8Use::Never, &mut passed)?;
            if next != Next::Nothing {
                let results = Handover::of(builder, &judge.quickjs, &case, self.plan.config());
                others.push(Other { seed, next, made: Some((case, results)) });
            }
        }
        Ok(Looked { passed, others, costs: Costs::take() })
    }

    fn look(
        &self,
        judge: &mut Judge,
        builder: &Builder,
        (seed, case): (u64, &Case),
        v8_use: V8Use,
        passed: &mut Tally,
    ) -> Result<Next> {
        // What came before is about another case.
        judge.remarks = Remarks::default();
        Ok(if v8_use == V8Use::Never && self.needs_v8(builder, case)? {
            if self.v8_at_hand { Next::LookOnV8 } else { Next::Examine }
        } else if !self.passes(judge, builder, case.clone(), v8_use)? {
            Next::Examine
        } else if self.v8_at_hand && self.plan.samples(seed) {
            Next::Sample
        } else {
            passed.equivalent += 1;
            passed.remarks.add(&judge.remarks);
            Next::Nothing
        })
    }

    fn needs_v8(&self, builder: &Builder, case: &Case) -> Result<bool> {
        if self.plan.invariants {
            return Ok(false);
        }
        let built = builder.build(case, self.plan.timeout)?;
        let is_unreliable = |text: &String| syntax::quickjs_is_unreliable(text, case.goal);
        Ok(measure(Phase::Parse, || is_unreliable(&case.source) || built.iter().any(is_unreliable)))
    }

    fn passes(
        &self,
        judge: &mut Judge,
        builder: &Builder,
        case: Case,
        v8_use: V8Use,
    ) -> Result<bool> {
        let config = self.plan.config().with_v8(v8_use).in_realm(self.realm);
        Ok(ask_oracles(judge, builder, &self.plan, self.plan.oracles(), case, config)?.verdict
            == Verdict::Equivalent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::QuickJs;
    use crate::generate::Mode;
    use crate::minifier::{Embedded, Family};
    use crate::oracle::{Planted, Tracer};
    use crate::verdict::Oracle;

    fn batch() -> Batch {
        Batch {
            plan: Plan::for_tests(Origin::Generated(Mode::Programs)),
            seeds: vec![],
            v8_at_hand: false,
            realm: Realm::Shared(1),
        }
    }

    /// Whether the fast pass passes `case`, and whether it is right when run as a real global script.
    fn both_ways(judge: &mut Judge, builder: &Builder, case: Case) -> (bool, bool) {
        let real = judge
            .ask(builder, &[Oracle::Behaviour], &case, batch().plan.config().with_v8(V8Use::Never))
            .unwrap();
        (batch().passes(judge, builder, case, V8Use::Never).unwrap(), real == Verdict::Equivalent)
    }

    #[test]
    fn it_passes_no_bug_that_needs_a_real_global_script() {
        for (source, from, to) in [
            ("let a = 1;", "1", "2"),
            ("class A { static x = 1; }", "1", "2"),
            ("let a = 0; Promise.resolve().then(() => { a = 1; });", "1", "2"),
            ("let a = 1; throw 0;", "1", "2"),
            ("let a = 0;", "let", "var"),
            ("'use strict'; var a = 1;", "1", "2"),
            ("'use strict'; function f() {} console.log(typeof this.f);", "function f() {}", ""),
            ("var a = 1; console.log(delete this.a);", "var a", "a"),
            ("let a = 1; console.log((0, eval)('typeof a'));", "typeof a", "typeof b"),
            ("let a = 1; console.log(Function('return typeof a')());", "typeof a", "typeof b"),
            ("var a = 1; console.log(delete (a));", "var a", "a"),
            ("var a = 1; console.log(Reflect.deleteProperty(globalThis, 'a'));", "var a", "a"),
            ("let a = 1; console.log((0, ev\\u0061l)('typeof a'));", "typeof a", "typeof b"),
            ("var escape = 1;", "1", "2"),
            ("if (true) var escape = 1;", "1", "2"),
            ("'use strict'; for (var a of [1]);", "1", "2"),
            ("'use strict'; let b; var __proto__ = [1];", "1", "2"),
            ("'use strict'; function f() {}", "function f() {}", "let f = function () {};"),
            ("'use strict'; let b; try { a = 1; } catch {}", "'use strict';", ""),
            ("let a = 1; console.log(eval('a'));", "'a'", "'-a'"),
            ("var a = 1; console.log(eval('delete a'));", "var a", "a"),
            ("let a; eval('var b = 1');", "1", "2"),
            ("let a;", "let a;", "let a, NaN;"),
            ("if (0);", ";", ""),
            ("0;", "0;", "escape = 1;"),
            ("0;", "0;", "this['esc' + 'ape'] = 1;"),
        ] {
            let mut case = Case::default().with_source(source);
            case.options.mangle = true;
            for (to, is_right) in [(to, false), (from, true)] {
                let mut judge = Judge::new(Tracer::new(QuickJs::new().unwrap()), None);
                let builder = Builder::new(Box::new(Planted { from, to }), Family::Oxc);
                assert_eq!(
                    both_ways(&mut judge, &builder, case.clone()),
                    (is_right, is_right),
                    "{source} with {to}"
                );
            }
        }
    }

    #[test]
    fn it_agrees_with_real_global_scripts_on_generated_programs() {
        let mut judge = Judge::new(Tracer::new(QuickJs::new().unwrap()), None);
        let builder = Builder::new(Box::new(Embedded::default()), Family::Oxc);
        let source = Source::open(&batch().plan).unwrap();
        for seed in 0..400 {
            let (passes, is_right) = both_ways(&mut judge, &builder, source.case(seed).unwrap());
            assert_eq!(passes, is_right, "seed {seed}");
        }
    }
}
