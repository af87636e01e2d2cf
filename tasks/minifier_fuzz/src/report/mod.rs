//! Findings as people read them: titles, issue texts, reproductions and pages.

pub mod digest;
mod issue;
mod markdown;
mod pages;
mod rank;
mod reproduction;
mod title;
mod views;
mod wording;

pub use markdown::is_web_address;
pub use pages::{Report, Run};
pub use rank::{Count, Section};
