//! What searches remember. Each table stands alone, and threads may share it.

mod correction;
mod history;
mod statistic;
mod transposition;

pub use correction::CorrectionHistory;
pub use history::{CONTINUATION_PLIES, Continuations, Histories};
pub use statistic::PieceSquare;
pub use transposition::{TranspositionTable, TtEntry};
