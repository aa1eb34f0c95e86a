//! Move ordering: the sooner the best move is tried, the more alpha-beta can skip.

mod checks;
mod picker;
mod scores;
mod threats;

pub use checks::{Checks, safe_quiet_checks};
pub use picker::{MovePicker, WantedQuiets};
pub use scores::MoveScorer;
pub use threats::{Threats, has_threatened_piece};
