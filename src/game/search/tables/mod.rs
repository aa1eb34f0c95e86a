//! What searches remember. Each table stands alone, and threads may share it.

mod correction;
mod history;
mod statistic;
mod transposition;

pub use correction::{CORRECTION_PLIES, CorrectionHistory, MovePairs};
pub use history::{CONTINUATION_PLIES, Continuations, EarlierMove, Histories, PawnStructure};
pub use statistic::PieceSquare;
pub use transposition::{TranspositionTable, TtEntry};
