//! Annotating games and solving test suites.

mod attempt;
mod cleaning;
mod comparison;
mod jobs;
mod judgement;
mod notes;
mod report;
mod review;

pub use attempt::Attempt;
pub use cleaning::is_annotated;
pub use jobs::in_order;
pub use report::Format;
pub use review::Review;
