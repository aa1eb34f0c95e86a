//! Reviewing games, explaining mistakes and solving test suites.

mod exercise;
mod judging;
mod position;
mod reason;
mod report;
mod review;

pub use exercise::{Answer, Exercise};
pub use position::{PositionAnalysis, SolveResult};
pub use reason::Motif;
pub use report::{Format, summary_in_words};
pub use review::cleaning::is_annotated;
pub use review::phase::GamePhase;
pub use review::player_summary::PlayerSummary;
pub use review::{GameReview, MoveReview, REVIEW_NODES, ReviewSettings};
