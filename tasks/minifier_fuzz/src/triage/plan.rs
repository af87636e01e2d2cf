//! Everything that decides a run's cases and verdicts.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Witness;
use crate::assumption::{Assumptions, COMMON};
use crate::case::{Case, Compress, Options};
use crate::generate::{self, GrammarChanges, Mode};
use crate::minifier::Family;
use crate::oracle::{Builder, INVARIANTS, JudgeConfig, Realm, V8Use};
use crate::verdict::Oracle;

/// Generated programs use a unit or two, and one that an edit has made endless burns all of it.
const GENERATED_FUEL: u32 = 12;
const SPLICED_FUEL: u32 = 100;
/// Many tests are like `while (a);`, which does not end in half of its environments.
const SNIPPET_FUEL: u32 = 3;
/// A prime, so that every shard gets its share.
const SEEDS_PER_SAMPLE: u64 = 199;
/// A few seconds of QuickJS.
const GIVEN_FUEL: u32 = 10_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Generated(Mode),
    Splice(PathBuf),
    /// A minifier's own tests, closed and mutated.
    Tests(PathBuf),
    Corpus(PathBuf),
    /// Named one by one.
    Files,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Engines {
    /// QuickJS finds, and V8 decides when Node is on PATH
    #[default]
    Auto,
    /// QuickJS alone: findings are unconfirmed
    Quickjs,
    /// V8 alone
    Node,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "GrammarChanges::is_empty")]
    pub grammar: GrammarChanges,
    pub minifier: String,
    pub family: Family,
    pub invariants: bool,
    pub edits: bool,
    pub options: Options,
    /// Whether generated cases all get `options`, or draw their own.
    pub pinned: bool,
    pub no_assumptions: bool,
    pub also_assumed: Assumptions,
    pub engines: Engines,
    pub shrink: bool,
    #[serde(rename = "patience")]
    pub timeout: Duration,
}

impl Plan {
    pub fn oracles(&self) -> &'static [Oracle] {
        if self.invariants { INVARIANTS } else { &[Oracle::Behaviour] }
    }

    /// What the minifier may assume under `options`, whether or not this campaign excuses it.
    pub fn assumptions(&self, options: &Options) -> Assumptions {
        self.family.assumptions(options).union(self.also_assumed)
    }

    /// `builder` with the assumptions that this plan adds.
    pub fn granting(&self, mut builder: Builder) -> Builder {
        builder.also_assumed = self.also_assumed;
        builder
    }

    /// The assumptions that new programs must not break.
    pub fn avoided(&self) -> Assumptions {
        if self.no_assumptions {
            Assumptions::empty()
        } else {
            self.assumptions(&self.options).union(COMMON)
        }
    }

    pub fn generator(&self, mode: Mode) -> generate::Settings {
        let pinned = self.pinned.then(|| self.options.clone());
        generate::Settings { mode, mangle: self.options.mangle, avoid: self.avoided(), pinned }
    }

    /// The config of a verdict that stands.
    pub fn config(&self) -> JudgeConfig {
        let v8_use = match (self.engines, &self.origin) {
            (Engines::Node, _) => V8Use::Only,
            (_, Origin::Generated(_) | Origin::Splice(_) | Origin::Tests(_)) => {
                V8Use::WhereUnreliable
            }
            (_, Origin::Corpus(_) | Origin::Files) => V8Use::Always,
        };
        JudgeConfig {
            v8_use,
            realm: if self.may_share_realms() { Realm::NewUnlessConfirming } else { Realm::New },
            fuel: match self.origin {
                Origin::Tests(_) => SNIPPET_FUEL,
                Origin::Generated(_) => GENERATED_FUEL,
                Origin::Splice(_) => SPLICED_FUEL,
                Origin::Corpus(_) | Origin::Files => GIVEN_FUEL,
            },
            timeout: self.timeout,
        }
    }

    /// Takes on the oracles that `witness` failed, and returns its case for this plan's minifier.
    pub fn adopt(&mut self, witness: &Witness) -> Case {
        self.invariants = witness.failure.oracle != Oracle::Behaviour;
        self.no_assumptions |= witness.no_assumptions;
        let mut case = witness.case.clone();
        if witness.family != self.family {
            // Options that mattered to one minifier's bug would only hide another's.
            case.options.native = None;
            case.options.compress = Compress::Default;
        }
        case
    }

    #[cfg(test)]
    pub fn for_tests(origin: Origin) -> Self {
        Self {
            origin,
            grammar: GrammarChanges::default(),
            minifier: "oxc".to_owned(),
            family: Family::Oxc,
            invariants: false,
            edits: false,
            options: Options::default(),
            pinned: false,
            no_assumptions: false,
            also_assumed: Assumptions::empty(),
            engines: Engines::Quickjs,
            shrink: true,
            timeout: Duration::from_secs(10),
        }
    }

    /// Whether V8 judges this seed too if it passes, in case the quicker ways miss something.
    pub fn samples(&self, seed: u64) -> bool {
        self.engines == Engines::Auto && !self.invariants && seed.is_multiple_of(SEEDS_PER_SAMPLE)
    }

    pub fn has_seeds(&self) -> bool {
        matches!(self.origin, Origin::Generated(_) | Origin::Splice(_) | Origin::Tests(_))
    }

    /// Whether programs are sure to leave the built-ins alone, and so may share a realm.
    pub fn may_share_realms(&self) -> bool {
        matches!(self.origin, Origin::Generated(_))
            && !self.no_assumptions
            && self.grammar.files.is_empty()
    }
}
