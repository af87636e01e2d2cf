//! From a case to its verdict, and from a failure to its witness and its blame.

mod blame;
mod budget;
mod decide;
mod excuse;
mod places;
mod plan;
mod shrink;
mod witness;

pub use blame::{Blame, Likeness};
pub use decide::{Examined, ask_oracles};
pub use plan::{Engines, Origin, Plan};
pub use shrink::Constraints;
pub use witness::{RightOutput, Stage, Witness};

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use self::places::Relatives;
use crate::case::Case;
use crate::engine::{self, Engine, QuickJs};
use crate::minifier::{Minifier, MinifierSpec};
use crate::oracle::{Judge, JudgeConfig};
use crate::process::Node;
use crate::verdict::{Failure, Verdict};

/// The key in `versions` of the hash that tells one local build from another.
pub const BUILD: &str = "build";

/// One job's minifier and engines, each in a process of its own.
pub struct Triager {
    pub plan: Plan,
    pub judge: Judge,
    pub minifier: MinifierSpec,
    pub versions: BTreeMap<String, String>,
    sessions: u64,
    /// What was judged on the way to the witness that is blamed next.
    relatives: Relatives,
    /// The minifiers that [`Self::on`] has started, by name.
    others: HashMap<String, Box<dyn Minifier>>,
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
    let is_local = !MinifierSpec::is_published(&minifier.to_string());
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
        let v8 = node(plan)?.map(|node| Box::new(engine::Remote::v8(node)) as Box<dyn Engine>);
        Self::with_judge(
            plan,
            minifier,
            Judge::new(minifier.start()?, Box::new(engine::Remote::quickjs()), v8),
        )
    }

    fn with_judge(plan: &Plan, minifier: &MinifierSpec, judge: Judge) -> Result<Self> {
        let plan = Plan { minifier: minifier.to_string(), family: minifier.family, ..plan.clone() };
        let (versions, minifier) = (versions(&plan, minifier)?, minifier.clone());
        let (relatives, others) = Default::default();
        Ok(Self { plan, judge, minifier, versions, sessions: 0, relatives, others })
    }

    /// A session that no earlier program has had.
    pub fn new_session(&mut self) -> u64 {
        self.sessions += 1;
        self.sessions
    }

    /// Does `work` with another minifier in place of this one. Its witnesses are not to be kept.
    pub fn on<T>(
        &mut self,
        other: &MinifierSpec,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let name = other.to_string();
        let started = self.others.remove(&name).map_or_else(|| other.start(), Ok)?;
        let plan = Plan { minifier: name.clone(), family: other.family, ..self.plan.clone() };
        let own = std::mem::replace(&mut self.judge.minifier, started);
        // What passes on the other is no near miss on this one.
        let relatives = std::mem::take(&mut self.relatives);
        let outcome = self.under(plan, work);
        self.relatives = relatives;
        self.others.insert(name, std::mem::replace(&mut self.judge.minifier, own));
        outcome
    }

    /// Does `work` under another plan.
    pub fn under<T>(&mut self, plan: Plan, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let own = std::mem::replace(&mut self.plan, plan);
        let outcome = work(self);
        self.plan = own;
        outcome
    }

    /// Judges a stored witness as it was judged then, on this minifier. A failure comes with its blame.
    pub fn replay(&mut self, witness: &Witness, with_blame: bool) -> Result<Examined> {
        let mut plan = Plan { origin: Origin::Files, edits: false, ..self.plan.clone() };
        let case = plan.adopt(witness);
        self.under(plan, |this| {
            let mut examined = this.examine(case, &witness.origin)?;
            examined.verdict = examined.verdict.expecting(Some(witness.failure.kind));
            if let Some(again) = examined.witness.as_mut().filter(|_| with_blame) {
                again.blame = Some(this.blame_stored(&Failing::of(again), &witness.input)?);
            }
            Ok(examined)
        })
    }

    /// For a part of a case, which no longer has the 19 contexts of `--contexts`.
    pub fn config(&self) -> JudgeConfig {
        JudgeConfig { contexts: false, counts_renaming: false, ..self.plan.config() }
    }

    /// This minifier's verdict on `case`, from the oracle and engine that showed `like`. It is quick,
    /// and never `assumed`.
    pub fn ask_again(&mut self, like: &Failure, case: &Case) -> Result<Verdict> {
        let (full, quick) = self.configs_for(like);
        self.ask_like(like, case, JudgeConfig { fuel: full.fuel, ..quick })
    }

    /// Asks only the oracle that `like` failed.
    fn ask_like(&mut self, like: &Failure, case: &Case, config: JudgeConfig) -> Result<Verdict> {
        let verdict = self.judge.ask(&[like.oracle], case, config)?.expecting(Some(like.kind));
        self.relatives.add(case, &verdict);
        Ok(verdict)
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
