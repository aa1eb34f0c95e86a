//! Reviewing games, explaining mistakes and solving test suites.

pub mod advice;
mod exercise;
mod judging;
mod player;
mod position;
mod reason;
mod report;
mod review;
mod rounding;

pub use exercise::{Answer, Exercise};
pub use player::opening_tree::{TreeBuilder, TreeScope};
pub use player::summary::PlayerSummary;
pub use position::{PositionAnalysis, SolveResult, evaluation_lines};
pub use reason::Motif;
pub use report::{Format, GameContext, summary_in_words};
pub use review::cleaning::is_annotated;
pub use review::phase::GamePhase;
pub use review::{GameReview, MoveReview, REVIEW_NODES, ReviewSettings};
