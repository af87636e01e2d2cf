//! What is concluded about a case.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::assumption::Assumption;

/// The way in which a minifier is at fault.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FailureKind {
    /// The output logs something else: another value, more, less, or in another order.
    WrongValue,
    /// The output logs the same, but leaves other globals or exports.
    WrongBinding,
    LostThrow,
    NewThrow,
    /// Both throw at the same point of the trace, but not the same thing.
    OtherThrow,
    /// The input ends and the output does not.
    EndlessOutput,
    InvalidOutput,
    RejectedInput,
    Crash,
    Hang,
    NewFreeName,
    Growth,
    CapturedName,
    Nondeterminism,
    StaleState,
    NewerSyntax,
    ChangedInterface,
    BrokenSourceMap,
}

impl FailureKind {
    /// Whether this is a difference between two runs, which an assumption might excuse.
    pub fn is_behaviour(self) -> bool {
        use FailureKind::*;
        matches!(
            self,
            WrongValue | WrongBinding | LostThrow | NewThrow | OtherThrow | EndlessOutput
        )
    }

    /// Whether the program alone decides it, so that other programs tell anything about it.
    pub fn is_of_the_text(self) -> bool {
        !matches!(self, Self::Nondeterminism | Self::StaleState)
    }

    /// Whether it takes an engine to see this in an output.
    pub fn needs_engine(self) -> bool {
        self.is_behaviour() || self == Self::InvalidOutput
    }
}

/// A question that can be asked of a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Oracle {
    Behaviour,
    FreeNames,
    Mangling,
    Target,
    Interface,
    Repeatability,
    SourceMap,
    SecondPass,
}

/// Who saw a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// No engine was needed.
    Static,
    /// QuickJS alone, with no V8 at hand to confirm it.
    Unconfirmed,
    BothEngines,
    V8,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub oracle: Oracle,
    pub evidence: Evidence,
    /// A crash message, a syntax error, or the like. Empty when the traces say it all.
    pub detail: String,
    pub minified: String,
    /// The input's trace, or whatever else the oracle compared.
    pub expected: String,
    pub actual: String,
    /// Each line that only one of the two traces has, bindings included.
    #[serde(skip)]
    pub differences: Vec<String>,
    /// Which of the case's environments it showed in.
    #[serde(skip)]
    pub environment: usize,
}

impl Failure {
    pub fn new(
        kind: FailureKind,
        oracle: Oracle,
        detail: impl Into<String>,
        minified: &str,
    ) -> Self {
        Self {
            kind,
            oracle,
            evidence: Evidence::Static,
            detail: detail.into(),
            minified: minified.to_owned(),
            expected: String::new(),
            actual: String::new(),
            differences: Vec::new(),
            environment: 0,
        }
    }

    /// The detail without the names, numbers and places that vary with the program.
    pub fn gist(&self) -> String {
        gist(&self.detail)
    }

    pub fn comparing(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: expected.into(), actual: actual.into(), ..self }
    }
}

/// A message without the names, numbers and places that vary with the program.
pub fn gist(detail: &str) -> String {
    if let Some(place) = detail.lines().find_map(|line| line.split_once("panicked at ")) {
        return place.1.to_owned();
    }
    let mut lines = detail.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    let message =
        if first.starts_with("exit status") { lines.next().unwrap_or(first) } else { first };
    let message = message
        .split_once(": ")
        .filter(|(head, _)| head.contains(' '))
        .map_or(message, |(head, _)| head);
    let unquoted = message.split(['`', '\'', '"', '«', '»']).step_by(2);
    unquoted.flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).collect()
}

/// Why nothing can be concluded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    #[strum(to_string = "unreadable input")]
    Unreadable,
    #[strum(to_string = "invalid input")]
    InvalidInput,
    #[strum(to_string = "imports another module")]
    Imports,
    #[strum(to_string = "out of fuel")]
    OutOfFuel,
    #[strum(to_string = "out of stack")]
    OutOfStack,
    #[strum(to_string = "out of memory")]
    OutOfMemory,
    #[strum(to_string = "needs something that the harness does not supply")]
    MissingHost,
    #[strum(to_string = "the input throws here even unminified")]
    InputThrows,
    #[strum(to_string = "the engine cannot load it with its imports")]
    DoesNotLink,
    #[strum(to_string = "negative test")]
    NegativeTest,
    #[strum(to_string = "TypeScript or JSX")]
    NotJavaScript,
    #[strum(to_string = "not a module, under --modules-only")]
    NotAModule,
    #[strum(to_string = "this release gets even a plain program wrong under these options")]
    UnsupportedOptions,
    #[strum(to_string = "it differs, and the search for what that rests on was cut short")]
    Undecided,
    #[strum(to_string = "the engine crashed")]
    EngineCrash,
    #[strum(to_string = "engines disagree")]
    EnginesDisagree,
    #[strum(to_string = "oxc's checker rejects output that the engines compile")]
    ParsersDisagree,
    #[strum(to_string = "QuickJS is unreliable here and Node is missing")]
    NeedsV8,
    #[strum(to_string = "the input behaves differently on two runs")]
    Nondeterministic,
    #[strum(to_string = "contexts disagree before minifying (engine or generator fault)")]
    ContextsDisagree,
    #[strum(to_string = "an edit changed the input's behaviour (fuzzer fault)")]
    UnsoundEdit,
    #[strum(to_string = "the run could not be checked against the assumptions")]
    Unmonitored,
    #[strum(to_string = "too little of it ran")]
    LittleRan,
    #[strum(to_string = "its syntax is too new for the engines")]
    NewSyntax,
    #[strum(to_string = "the minifier does not read syntax that is only proposed")]
    ProposedSyntax,
    #[strum(to_string = "it differs on QuickJS, and its syntax needs a newer Node.js")]
    NeedsNewerNode,
    #[strum(to_string = "it differs, and draws too many random numbers or times to tell why")]
    TooManyDraws,
    #[strum(to_string = "the engine crashed on the output")]
    OutputCrashesEngine,
}

impl Skip {
    /// Whether the minifier's output is what kept the case from passing. No run with one passes.
    pub fn may_hide_a_fault(self) -> bool {
        use Skip::*;
        matches!(
            self,
            UnsupportedOptions
                | Undecided
                | Unmonitored
                | NeedsNewerNode
                | TooManyDraws
                | OutputCrashesEngine
        )
    }

    /// Whether the input is known to be one that the minifier should take.
    pub fn leaves_the_input_valid(self) -> bool {
        use Skip::*;
        !matches!(
            self,
            InvalidInput | NewSyntax | ProposedSyntax | UnsupportedOptions | EnginesDisagree
        )
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Equivalent,
    Failed(Box<Failure>),
    Assumed(Vec<Assumption>),
    /// The reason, and any particulars of this case.
    Skipped(Skip, String),
}

impl Verdict {
    /// For a program that is `known` to fail in this way elsewhere. Dying of a missing global
    /// shows nothing, unless that death is what was lost.
    pub fn expecting(self, known: Option<FailureKind>) -> Self {
        match (self, known) {
            (Self::Skipped(Skip::MissingHost, _), Some(FailureKind::LostThrow)) => Self::Equivalent,
            (verdict, _) => verdict,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Equivalent => "equivalent",
            Self::Failed(_) => "failed",
            Self::Assumed(_) => "assumed",
            Self::Skipped(..) => "skipped",
        }
    }

    pub fn reason(&self) -> String {
        let explain = |what: String, detail: &str| match detail.lines().next() {
            Some(line) => format!("{what}: {line}"),
            None => what,
        };
        match self {
            Self::Equivalent => String::new(),
            Self::Failed(failure) => explain(failure.kind.to_string(), &failure.detail),
            Self::Assumed(broken) => {
                broken.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            }
            Self::Skipped(skip, detail) => explain(skip.to_string(), detail),
        }
    }

    /// Whether both are no failure, or both the same one.
    pub fn fails_as(&self, other: &Self) -> bool {
        let way = |verdict: &Self| {
            verdict.failure().map(|it| (it.kind, it.gist(), it.differences.clone()))
        };
        way(self) == way(other)
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

/// Whether `verdict` shows a bug that is `known` to fail in this way. A minifier that cannot read
/// the program, or breaks in another way first, says nothing of it.
pub fn is_wrong(verdict: &Verdict, known: Option<FailureKind>) -> Option<bool> {
    match verdict {
        Verdict::Failed(failure) => match known {
            Some(kind) => (kind == failure.kind
                || (kind.is_behaviour() && failure.kind.is_behaviour()))
            .then_some(true),
            None => (failure.kind != FailureKind::RejectedInput).then_some(true),
        },
        Verdict::Skipped(..) => None,
        Verdict::Equivalent | Verdict::Assumed(_) => Some(false),
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl From<Skip> for Verdict {
    fn from(skip: Skip) -> Self {
        Self::Skipped(skip, String::new())
    }
}

/// The user's mistake, as opposed to the harness breaking. It exits with status 2.
#[derive(Debug)]
pub struct BadInput(pub String);

impl std::fmt::Display for BadInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// Builds an [`anyhow::Error`] that blames the input.
macro_rules! bad_input {
    ($($message:tt)*) => { anyhow::Error::new($crate::verdict::BadInput(format!($($message)*))) };
}
pub(crate) use bad_input;
