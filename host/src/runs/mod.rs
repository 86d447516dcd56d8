//! The run engine: items in, activities and outcomes out.
//!
//! A [`Dialect`] knows one format: which run a record belongs to, what it means, and how far that
//! run has come. It reports into a [`Run`]. The [`Engine`] holds the open runs, and the rules that
//! apply to every format. `docs/architecture.md` has the laws that they keep together.

mod accounting;
mod any_dialect;
mod clock;
mod dialect;
mod emitter;
mod engine;
mod exchange;
mod open_run;
mod recordless;
mod run;
mod run_exchange;
mod spending;
mod steps;
mod totals;
mod verdict;

pub use accounting::Accounting;
pub use any_dialect::{Rules, opening_of, run_name};
pub use dialect::{
    BetweenRuns, Binding, Dialect, ExitContext, HasDialect, Input, InputKind, Late, Lost,
    NestedRecords, Opening, Phase, Recurrence,
};
pub use emitter::Detail;
pub use engine::{Engine, HostEvent};
pub use exchange::{AskedCall, PromptStage, Questions, Reception, SentPrompt, TurnEnd};
pub use run::{Identity, Run, ToolEnd};
pub use run_exchange::HostAnswer;
pub use spending::{KnownBy, Spending, prompt_size};
pub use steps::MAX_OPEN_STEPS;
pub use verdict::Verdict;
