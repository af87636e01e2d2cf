//! From a case to its verdict, and from a failure to its witness, its cure and its blame.

mod blame;
mod budget;
mod bundled;
mod cures;
mod decide;
mod excuse;
mod plan;
mod reducer;
mod shrink;
mod witness;

pub use blame::{ALL_COMPRESSION, Blame};
pub use cures::Trial;
pub use decide::{Examined, ask_oracles};
pub use plan::{Engines, Origin, Plan};
pub use reducer::{REDUCER_ROLE, serve_reductions};
pub use shrink::Constraints;
pub use witness::{RightOutput, Stage, Witness};

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;

use crate::case::Case;
use crate::cure::Switches;
use crate::engine::{self, QuickJs};
use crate::minifier::MinifierSpec;
use crate::oracle::{Builder, Built, Judge, JudgeConfig, Realm, Tracer};
use crate::process::Node;
use crate::verdict::{Failure, Verdict};

/// The key in `versions` of the hash that tells one local build from another.
pub const BUILD: &str = "build";

/// One job's minifier and engines, each in a process of its own.
pub struct Triager {
    pub plan: Plan,
    pub judge: Judge,
    pub minifier: MinifierSpec,
    pub builder: Builder,
    pub versions: BTreeMap<String, String>,
    /// The copies that [`Self::switches`] has started, by the name of their minifier.
    switches: Rc<RefCell<HashMap<String, Option<Switches>>>>,
    /// The minifiers that [`Self::on`] has started, by name.
    others: Rc<RefCell<HashMap<String, Builder>>>,
    reducing: reducer::Worker,
}

#[derive(Clone)]
struct Failing {
    case: Case,
    failure: Failure,
}

fn node(plan: &Plan) -> Result<Option<&'static Node>> {
    Ok(match plan.engines {
        Engines::Node => Some(Node::require("--engine node")?),
        Engines::Auto => Node::find(),
        Engines::Quickjs => None,
    })
}

/// What is under test, and with which tools.
pub fn versions(plan: &Plan, minifier: &MinifierSpec) -> Result<BTreeMap<String, String>> {
    let is_local = !MinifierSpec::is_release(&minifier.to_string());
    let parts = [
        ("minifier_fuzz", Some(env!("CARGO_PKG_VERSION").to_owned())),
        ("minifier", Some(minifier.describe())),
        (BUILD, is_local.then(|| minifier.stamp())),
        ("quickjs", Some(QuickJs::VERSION.to_owned())),
        ("node", node(plan)?.map(|node| node.version.to_string())),
    ];
    Ok(parts.into_iter().filter_map(|(part, version)| Some((part.to_owned(), version?))).collect())
}

impl Triager {
    pub fn new(plan: &Plan, minifier: &MinifierSpec) -> Result<Self> {
        let v8 = node(plan)?.map(|node| Tracer::new(engine::Remote::v8(node)));
        let judge = Judge::new(Tracer::new(engine::Remote::quickjs()), v8);
        Self::with_parts(plan, minifier, Builder::start(minifier)?, judge)
    }

    fn with_parts(
        plan: &Plan,
        minifier: &MinifierSpec,
        builder: Builder,
        judge: Judge,
    ) -> Result<Self> {
        let plan = Plan { minifier: minifier.to_string(), family: minifier.family, ..plan.clone() };
        let (versions, minifier) = (versions(&plan, minifier)?, minifier.clone());
        let (builder, (switches, others, reducing)) = (plan.granting(builder), Default::default());
        Ok(Self { plan, judge, minifier, builder, versions, switches, others, reducing })
    }

    /// The same minifier and engines under another plan.
    pub fn under(&self, plan: Plan) -> Self {
        Self {
            builder: plan.granting(self.builder.clone()),
            plan,
            judge: self.judge.clone(),
            minifier: self.minifier.clone(),
            versions: self.versions.clone(),
            switches: Rc::clone(&self.switches),
            others: Rc::clone(&self.others),
            reducing: self.reducing.clone(),
        }
    }

    /// The same engines and plan for another minifier, which stays up for the next call. Its
    /// witnesses are not to be kept.
    pub fn on(&self, other: &MinifierSpec) -> Result<Self> {
        let name = other.to_string();
        let started = self.others.borrow().get(&name).cloned();
        let builder = match started {
            Some(builder) => builder,
            None => Builder::start(other)?,
        };
        self.others.borrow_mut().insert(name.clone(), builder.clone());
        let mut triager = self.with_builder(builder);
        (triager.minifier, triager.plan.minifier) = (other.clone(), name);
        Ok(triager)
    }

    /// The same engines and plan for a minifier that the caller has started.
    pub fn with_builder(&self, builder: Builder) -> Self {
        let plan = Plan { family: builder.family, ..self.plan.clone() };
        Self { builder: plan.granting(builder), ..self.under(plan) }
    }

    pub fn build(&self, case: &Case) -> Result<Built> {
        self.builder.build(case, self.plan.timeout)
    }

    /// A realm for the parts of a case: a shared one, if the plan's programs may have that.
    fn realm_for_parts(&self) -> Realm {
        if self.plan.may_share_realms() { self.judge.new_shared_realm() } else { Realm::New }
    }

    /// Judges a stored witness as it was judged then, on this minifier. A failure comes with its blame.
    pub fn replay(&mut self, witness: &Witness, with_blame: bool) -> Result<Examined> {
        let mut plan = Plan { origin: Origin::Files, edits: false, ..self.plan.clone() };
        let case = plan.adopt(witness);
        let mut this = self.under(plan);
        let mut examined = this.examine(case, &witness.origin)?;
        examined.verdict = examined.verdict.expecting(Some(witness.failure.kind));
        if let Some(again) = examined.witness.as_mut().filter(|_| with_blame) {
            again.blame = Some(this.blame_alone(again)?);
        }
        Ok(examined)
    }

    pub fn config(&self) -> JudgeConfig {
        self.plan.config()
    }

    /// This minifier's verdict on `case`, from the oracle and engine that showed `like`. It is quick,
    /// and never `assumed`.
    pub fn ask_again(&mut self, like: &Failure, case: &Case) -> Result<Verdict> {
        let (full, quick) = self.configs_for(like);
        self.ask_like(like, case, quick.with_fuel(full.fuel))
    }

    /// Asks only the oracle that `like` failed.
    fn ask_like(&mut self, like: &Failure, case: &Case, config: JudgeConfig) -> Result<Verdict> {
        Ok(self.judge.ask(&self.builder, &[like.oracle], case, config)?.expecting(Some(like.kind)))
    }

    fn fails_like(
        &mut self,
        like: &Failure,
        case: Case,
        config: JudgeConfig,
    ) -> Result<Option<Failing>> {
        Ok(match self.ask_like(like, &case, config)? {
            Verdict::Failed(failure) => Some(Failing { case, failure: *failure }),
            _ => None,
        })
    }
}

impl Failing {
    fn of(witness: &Witness) -> Self {
        Self { case: witness.case.clone(), failure: witness.failure.clone() }
    }
}
