//! Move ordering: the sooner the best move is tried, the more alpha-beta can skip.

mod picker;
mod scores;
mod threats;

pub use picker::{MovePicker, Quiets};
pub use scores::MoveScorer;
pub use threats::{Threats, has_endangered_officer, safe_quiet_checks};
