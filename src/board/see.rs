//! Static exchange evaluation (SEE): what a move wins once both sides have traded on its square.

use super::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

impl PieceKind {
    /// The piece's worth in an exchange, in centipawns.
    pub const fn exchange_value(self) -> i32 {
        [100, 320, 330, 500, 950, 0][self.index()]
    }
}

impl Position {
    pub fn material(&self, color: Color) -> i32 {
        let worth = |kind: PieceKind| kind.exchange_value() * self.pieces(color, kind).len() as i32;
        PieceKind::ALL.into_iter().map(worth).sum()
    }

    pub fn material_lead(&self, color: Color) -> i32 {
        self.material(color) - self.material(!color)
    }

    /// The material that `mv` wins at once, by capture and promotion.
    pub fn immediate_gain(&self, mv: Move) -> i32 {
        let upgrade = |kind: PieceKind| kind.exchange_value() - PieceKind::Pawn.exchange_value();
        self.captured(mv).map_or(0, PieceKind::exchange_value) + mv.promotion().map_or(0, upgrade)
    }

    /// Whether the exchange that `mv` starts wins at least `threshold`. Pins are ignored.
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castling() {
            return threshold <= 0;
        }
        // How much the side that has just captured can still lose without the result turning
        // against it.
        let mut surplus = self.immediate_gain(mv) - threshold;
        // The piece that now stands on the square, and can be captured next.
        let mut exposed = mv.promotion().unwrap_or(self.moved_piece(mv).kind());
        if surplus < 0 || surplus >= exposed.exchange_value() {
            return surplus >= 0;
        }

        let square = mv.to();
        let mut occupied = self.occupied() ^ mv.from().bit();
        if mv.is_en_passant() {
            occupied ^= mv.from().with_file(square.file()).bit();
        }
        let diagonal = self.of_kind(PieceKind::Bishop) | self.of_kind(PieceKind::Queen);
        let orthogonal = self.of_kind(PieceKind::Rook) | self.of_kind(PieceKind::Queen);
        let mut attackers = self.attackers(Color::White, square, occupied)
            | self.attackers(Color::Black, square, occupied);
        // The side that comes out ahead of the threshold if the exchange stops here.
        let mut winner = self.side_to_move;
        while let Some((kind, from)) = self.least_valuable(!winner, attackers & occupied) {
            // A king cannot capture a defended piece.
            if kind == PieceKind::King && (attackers & occupied & self.of_color(winner)).any() {
                break;
            }
            winner = !winner;
            surplus = exposed.exchange_value() - surplus - 1;
            exposed = kind;
            if surplus >= exposed.exchange_value() {
                break;
            }
            occupied ^= from.bit();
            // The capturer may have uncovered a slider behind it.
            attackers |= attacks::bishop(square, occupied) & diagonal
                | attacks::rook(square, occupied) & orthogonal;
        }
        winner == self.side_to_move
    }

    fn least_valuable(&self, color: Color, among: Bitboard) -> Option<(PieceKind, Square)> {
        // The kinds are gathered as bits, because a loop that stops at the first one would branch
        // unpredictably.
        let is_present = |kind: PieceKind| u32::from((among & self.pieces(color, kind)).any());
        let kinds =
            PieceKind::ALL.into_iter().fold(0, |all, kind| all | is_present(kind) << kind.index());
        let kind = *PieceKind::ALL.get(kinds.trailing_zeros() as usize)?;
        Some((kind, (among & self.pieces(color, kind)).lowest()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_have_their_exact_values() {
        for (fen, text, value) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "Rxd5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "Rxd5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", -400),
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "Rxd7", 100),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - -", "Rxd7", -400),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "exd6", 0),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b8=Q", -100),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "Nd5", -320),
        ] {
            let position = Position::from_fen(fen).unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(position.see_at_least(mv, value), "{fen}");
            assert!(!position.see_at_least(mv, value + 1), "{fen}");
        }
    }
}
