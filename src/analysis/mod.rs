//! Reviewing games, explaining mistakes and solving test suites.

mod accuracy;
mod alternatives;
mod attempt;
mod cleaning;
mod comparison;
mod dossier;
mod jobs;
mod judgement;
mod main_line;
mod notes;
mod opinion;
mod phase;
mod reason;
mod report;
mod review;
mod scale;
mod survey;

pub use attempt::Attempt;
pub use cleaning::is_annotated;
pub use dossier::Dossier;
pub use jobs::in_order;
pub use notes::summary as summary_in_words;
pub use report::Format;
pub use review::{MoveReview, REVIEW_NODES, Review};
pub use survey::Survey;
