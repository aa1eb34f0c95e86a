//! King-capture chess, in which a king may stand in check. Standard chess needs nothing from here.

use super::{GameRecord, Move};

impl GameRecord {
    /// Plays a pseudo-legal move. Taking en passant is then allowed even to a pinned pawn.
    pub fn play_king_capture(&mut self, mv: Move) {
        let mut next = self.position().after(mv);
        if next.en_passant.is_none() {
            let target = next.double_step_square().filter(|&to| next.pawns_attacking(to).any());
            next.set_en_passant(target);
        }
        self.advance(mv, next);
    }
}
