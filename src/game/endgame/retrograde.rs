//! Retrograde analysis: solving an ending without pawns backwards from its mates.
//!
//! A table holds the wins of one side, the attacker. It has an entry for each placement of all
//! pieces but the defending king, and a bitboard treats all squares of that king at once.

use crate::board::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// By symmetry, the attacking king needs only the 16 squares from a1 to d4.
const KING_SQUARES: usize = 16;

/// The pieces besides the kings, with the attacker's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// A piece against a bare king.
    One(PieceKind),
    /// Two minor pieces against a bare king, who draws by taking either.
    TwoMinors(PieceKind, PieceKind),
    /// A piece against a piece.
    OneEach(PieceKind, PieceKind),
}

impl Material {
    /// `None` for an ending that cannot be solved here.
    pub fn of(position: &Position, attacker: Color) -> Option<Self> {
        Placement::of(position, attacker).map(|placement| placement.material)
    }

    fn placement_count(self) -> usize {
        match self {
            Self::One(_) => KING_SQUARES * Square::COUNT,
            _ => KING_SQUARES * Square::COUNT * Square::COUNT,
        }
    }

    fn first_kind(self) -> PieceKind {
        let (Self::One(kind) | Self::TwoMinors(kind, _) | Self::OneEach(kind, _)) = self;
        kind
    }
}

/// For each position with the defender to move, the moves until the attacker mates or makes a
/// winning capture.
pub struct Table {
    /// One more than that number, so that zero stands for a position that is not won.
    distances: Vec<u8>,
}

impl Table {
    pub fn solve(material: Material) -> Self {
        let placements = Placement::all(material);
        let mut distances = vec![0; material.placement_count() * Square::COUNT];
        // The squares on which the defending king loses within the moves counted so far: `lost`
        // with the defender to move, and `won` with the attacker to move.
        let mut lost = vec![Bitboard::EMPTY; material.placement_count()];
        let mut won = lost.clone();
        for moves in 0.. {
            let won_before = won.clone();
            for placement in &placements {
                let index = placement.index();
                let newly_lost = placement.lost_squares(!lost[index], |it| won_before[it.index()]);
                if moves == 0 {
                    won[index] |= placement.won_by_capture();
                }
                if newly_lost.is_empty() {
                    continue;
                }
                lost[index] |= newly_lost;
                for defender in newly_lost {
                    distances[index * Square::COUNT + defender.index()] = moves + 1;
                }
                placement.for_each_attacking_move(|earlier| {
                    let (image, newly_won) = earlier.mirrored(newly_lost);
                    won[image.index()] |= newly_won;
                });
            }
            if won == won_before {
                break;
            }
        }
        Self { distances }
    }

    /// The plies until the `attacker` mates or makes a winning capture, with best play by both
    /// sides and whatever the half-move clock says. `position` has the table's material.
    pub fn plies_to_win(&self, position: &Position, attacker: Color) -> Option<u32> {
        if position.side_to_move() == attacker {
            let plies_after = |mv| {
                let next = position.after(mv);
                if position.captured(mv).is_some() {
                    is_bare_king_lost(&next).then_some(0)
                } else {
                    self.plies_to_win(&next, attacker)
                }
            };
            return Some(1 + position.legal_moves().into_iter().filter_map(plies_after).min()?);
        }
        let placement = Placement::of(position, attacker)?;
        let (image, defender) = placement.mirrored(position.king(!attacker).bit());
        let distance = self.distances[image.index() * Square::COUNT + defender.lowest()?.index()];
        Some(2 * u32::from(distance.checked_sub(1)?))
    }
}

/// Whether the side to move, whose king is bare, loses against one piece.
pub fn is_bare_king_lost(position: &Position) -> bool {
    let defender = position.side_to_move();
    Placement::of(position, !defender)
        .is_some_and(|placement| placement.lost_by_bare_king().has(position.king(defender)))
}

/// Where all pieces but the defending king stand.
#[derive(Clone, Copy)]
struct Placement {
    material: Material,
    /// The attacker's king.
    king: Square,
    /// The squares of the pieces, in the order of the `material`.
    first: Square,
    /// With only one piece, this is `first` again.
    second: Square,
}

impl Placement {
    fn of(position: &Position, attacker: Color) -> Option<Self> {
        // Castling could mate a move sooner than a table knows.
        if position.of_kind(PieceKind::Pawn).any() || position.castling_rooks().any() {
            return None;
        }
        let kings = position.of_kind(PieceKind::King);
        let ours = position.of_color(attacker) & !kings;
        let theirs = position.of_color(!attacker) & !kings;
        let kind_on = |square| Some(position.piece_at(square)?.kind());
        let (material, first, second) = match (ours.len(), theirs.len()) {
            (1, 0) => {
                let square = ours.lowest()?;
                (Material::One(kind_on(square)?), square, square)
            }
            (1, 1) => {
                let first = ours.lowest()?;
                let second = theirs.lowest()?;
                (Material::OneEach(kind_on(first)?, kind_on(second)?), first, second)
            }
            (2, 0) => {
                let bishop = position.pieces(attacker, PieceKind::Bishop).lowest()?;
                let other = (ours ^ bishop.bit()).lowest()?;
                let kind = kind_on(other)
                    .filter(|it| matches!(it, PieceKind::Knight | PieceKind::Bishop))?;
                (Material::TwoMinors(PieceKind::Bishop, kind), bishop, other)
            }
            _ => return None,
        };
        Some(Self { material, king: position.king(attacker), first, second })
    }

    /// Every placement with the king from a1 to d4.
    fn all(material: Material) -> Vec<Self> {
        let mut all = Vec::new();
        for king in (0..KING_SQUARES as u8).map(|index| Square::new(index % 4, index / 4)) {
            for first in !king.bit() {
                let seconds = match material {
                    Material::One(_) => first.bit(),
                    _ => !(king.bit() | first.bit()),
                };
                for second in seconds {
                    all.push(Self { material, king, first, second });
                }
            }
        }
        all
    }

    /// The mirror image that is one of `all`, and the same image of the `defender`'s squares.
    fn mirrored(self, mut defender: Bitboard) -> (Self, Bitboard) {
        // XOR with 63 turns the board by half a circle, and XOR with 56 flips its ranks.
        let mut flips = 0;
        if self.king.file() >= 4 {
            flips = 63;
            defender = Bitboard(defender.0.reverse_bits());
        }
        if self.king.index() ^ flips >= 32 {
            flips ^= 56;
            defender = Bitboard(defender.0.swap_bytes());
        }
        let flip = |square: Square| Square::from_index(square.index() ^ flips);
        let image = Self {
            material: self.material,
            king: flip(self.king),
            first: flip(self.first),
            second: flip(self.second),
        };
        (image, defender)
    }

    /// The placement's index in a table. It must be one of `all`.
    fn index(self) -> usize {
        let king = usize::from(4 * self.king.rank() + self.king.file());
        let index = king * Square::COUNT + self.first.index();
        match self.material {
            Material::One(_) => index,
            _ => index * Square::COUNT + self.second.index(),
        }
    }

    fn occupied(self) -> Bitboard {
        self.king.bit() | self.first.bit() | self.second.bit()
    }

    /// The squares that a piece attacks. A ray passes through the defending king, so that the king
    /// cannot retreat along it.
    fn reach(self, kind: PieceKind, from: Square) -> Bitboard {
        attacks::of(Color::White, kind, from, self.occupied())
    }

    fn attacked(self) -> Bitboard {
        let attacked =
            attacks::king(self.king) | self.reach(self.material.first_kind(), self.first);
        match self.material {
            Material::TwoMinors(_, kind) => attacked | self.reach(kind, self.second),
            _ => attacked,
        }
    }

    /// Calls `visit` with each placement that is one move of the attacker away, without a capture.
    /// Such a move can be made in both directions.
    fn for_each_attacking_move(self, mut visit: impl FnMut(Self)) {
        let empty = !self.occupied();
        for king in attacks::king(self.king) & empty {
            visit(Self { king, ..self });
        }
        for first in self.reach(self.material.first_kind(), self.first) & empty {
            let second = if let Material::One(_) = self.material { first } else { self.second };
            visit(Self { first, second, ..self });
        }
        if let Material::TwoMinors(_, kind) = self.material {
            for second in self.reach(kind, self.second) & empty {
                visit(Self { second, ..self });
            }
        }
    }

    /// The `candidates` on which the defending king is mated, or has only moves that lose.
    /// `won` gives the king's squares on which the attacker, to move in a placement, wins.
    fn lost_squares(self, candidates: Bitboard, won: impl Fn(Self) -> Bitboard) -> Bitboard {
        let attacked = self.attacked();
        let defending_piece = match self.material {
            Material::OneEach(_, kind) => Some(kind),
            _ => None,
        };
        let own_square = defending_piece.map_or(Bitboard::EMPTY, |_| self.second.bit());
        let steps = !(attacked | own_square);
        // The attacker cannot win after losing a piece.
        let escapes = steps & (self.occupied() | !won(self));
        let mut lost = candidates & !(self.occupied() | attacks::king(self.king));
        lost &= !escapes.neighbours();
        let mut can_move = steps.neighbours();

        if let Some(kind) = defending_piece.filter(|_| lost.any()) {
            let reach = self.reach(kind, self.second);
            // The attacker has just moved, and so cannot be in check.
            if reach.has(self.king) {
                lost &= attacks::between(self.second, self.king);
            }
            for to in reach & !self.king.bit() {
                let is_unblocked = !(attacks::between(self.second, to) | to.bit());
                let next = Self { second: to, ..self };
                let is_capture = to == self.first;
                let legal = if is_capture { is_unblocked } else { is_unblocked & !next.attacked() };
                can_move |= legal;
                lost &= if is_capture { !legal } else { !legal | won(next) };
                if lost.is_empty() {
                    break;
                }
            }
        }
        // Without a move or a check, it is stalemate.
        lost & (attacked | can_move)
    }

    /// A queen or a rook wins, unless the bare king can take it at once or is stalemated.
    fn lost_by_bare_king(self) -> Bitboard {
        match self.material {
            Material::One(PieceKind::Queen | PieceKind::Rook) => {
                self.lost_squares(!Bitboard::EMPTY, |_| !Bitboard::EMPTY)
            }
            _ => Bitboard::EMPTY,
        }
    }

    /// The defending king's squares on which the attacker wins by taking the defender's piece.
    fn won_by_capture(self) -> Bitboard {
        let Material::OneEach(kind, _) = self.material else { return Bitboard::EMPTY };
        let after =
            |king, piece| Self { material: Material::One(kind), king, first: piece, second: piece };
        let mut won = Bitboard::EMPTY;
        if attacks::king(self.king).has(self.second) {
            won |= after(self.second, self.first).lost_by_bare_king();
        }
        if self.reach(kind, self.first).has(self.second) {
            won |= after(self.king, self.second).lost_by_bare_king();
        }
        won
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use PieceKind::{Bishop, Knight, Queen, Rook};

    #[test]
    fn the_longest_wins_have_their_published_lengths() {
        for (material, moves) in [
            (Material::One(Queen), 10),
            (Material::One(Rook), 16),
            (Material::TwoMinors(Bishop, Bishop), 19),
            (Material::TwoMinors(Bishop, Knight), 33),
            (Material::OneEach(Queen, Rook), 31),
            (Material::OneEach(Rook, Bishop), 18),
            (Material::OneEach(Rook, Knight), 27),
        ] {
            let longest = Table::solve(material).distances.into_iter().max();
            assert_eq!(longest, Some(moves + 1), "{material:?}");
        }
    }
}
