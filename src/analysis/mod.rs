//! Reviewing games, explaining mistakes and solving test suites.

mod judging;
mod position;
mod reason;
mod report;
mod review;

pub use position::{PositionAnalysis, SolveResult};
pub use report::{Format, summary_in_words};
pub use review::cleaning::is_annotated;
pub use review::player_summary::PlayerSummary;
pub use review::{GameReview, MoveReview, REVIEW_NODES};
