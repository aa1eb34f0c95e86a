//! The search stack: the line from the root to the current node, with a frame for each ply.

use arrayvec::ArrayVec;

use super::tables::{
    CONTINUATION_PLIES, CORRECTION_PLIES, Continuations, EarlierMove, MovePairs, PawnStructure,
    PieceSquare,
};
use super::window::Depth;
use crate::board::{
    BLACK_TO_MOVE, Bitboard, FIFTY_MOVES, GameRecord, Key, Move, PieceKind, Position,
};
use crate::game::score::{MAX_PLY, Ply, Score};

/// A move on the line being searched.
#[derive(Clone, Copy)]
pub struct PlayedMove {
    pub mv: Move,
    pub piece_to: PieceSquare,
    pub is_quiet: bool,
    pub victim: Option<PieceKind>,
    /// The pawn structure before the move.
    pub pawns: PawnStructure,
    context: EarlierMove,
}

/// What a node leaves for the nodes above and below it.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The move being searched from here; `None` for a null move.
    pub played: Option<PlayedMove>,
    /// The corrected evaluation; `None` in check.
    pub eval: Option<Score>,
    pub tt_pv: bool,
    /// The squares that the waiting side attacks.
    pub threatened: Bitboard,
    /// By how many plies the move being searched is reduced.
    pub reduction: Depth,
    /// How many moves were tried here before the one being searched.
    pub moves_before: i32,
    /// The killer move: the quiet one that was best in the last sibling that had one.
    pub killer: Option<Move>,
    /// How many recent nodes at this ply failed high.
    pub cutoffs: u32,
    /// How far back a repetition could lie: to the last null move at most.
    plies_since_null: Ply,
}

/// The line from the root to the current node.
///
/// `here` is always the node whose code is running, `above` its ancestors and `below` its children.
pub struct Stack {
    ply: u8,
    /// With 256 frames, indexing by a byte needs no bounds check. An index above the root wraps
    /// round to frames that stay empty.
    frames: [Frame; 256],
    /// The keys of the game before the root, and then one for each ply.
    keys: Vec<Key>,
    root_index: usize,
    /// For each ply, the principal variation (PV): the best line found from there.
    pvs: Vec<ArrayVec<Move, MAX_PLY>>,
    /// Whether the first return to a position of the game is a draw already.
    avoids_repetition: bool,
}

impl Stack {
    pub fn new(record: &GameRecord, avoids_repetition: bool) -> Self {
        let mut keys: Vec<_> = record.repeatable_keys().collect();
        let root_index = keys.len();
        let mut frames = [Frame::default(); _];
        frames[0].plies_since_null = root_index;
        keys.resize(root_index + MAX_PLY, 0);
        let pvs = vec![ArrayVec::new(); MAX_PLY + 1];
        Self { ply: 0, frames, keys, root_index, pvs, avoids_repetition }
    }

    pub fn ply(&self) -> Ply {
        self.ply.into()
    }

    pub fn here(&self) -> &Frame {
        self.above(0)
    }

    pub fn here_mut(&mut self) -> &mut Frame {
        self.below_mut(0)
    }

    pub fn parent(&self) -> &Frame {
        self.above(1)
    }

    pub fn above(&self, plies: u8) -> &Frame {
        &self.frames[usize::from(self.ply.wrapping_sub(plies))]
    }

    pub fn below(&self, plies: u8) -> &Frame {
        &self.frames[usize::from(self.ply.wrapping_add(plies))]
    }

    fn below_mut(&mut self, plies: u8) -> &mut Frame {
        &mut self.frames[usize::from(self.ply.wrapping_add(plies))]
    }

    /// Prepares for trying the moves of this node, where the opponent attacks `threatened`. The
    /// children's killer move and the grandchildren's count of cutoffs start afresh.
    #[inline(always)]
    pub fn begin_move_loop(&mut self, threatened: Bitboard) {
        self.here_mut().threatened = threatened;
        self.below_mut(2).cutoffs = 0;
        self.below_mut(1).killer = None;
    }

    /// Notes the move that is about to be searched from `position`; `None` is a null move.
    #[inline(always)]
    pub fn set_move(&mut self, position: &Position, mv: Option<Move>) {
        self.here_mut().played = mv.map(|mv| PlayedMove {
            mv,
            piece_to: PieceSquare::of(position, mv),
            is_quiet: !position.is_noisy(mv),
            victim: position.captured(mv),
            pawns: PawnStructure::of(position),
            context: EarlierMove::of(position, mv),
        });
        self.below_mut(1).plies_since_null = mv.map_or(0, |_| self.here().plies_since_null + 1);
        self.keys[self.root_index + usize::from(self.ply)] = position.key();
    }

    pub fn push(&mut self) {
        self.ply += 1;
    }

    pub fn pop(&mut self) {
        self.ply -= 1;
    }

    /// The move that led here.
    pub fn last_move(&self) -> Option<Move> {
        self.parent().played.map(|last| last.mv)
    }

    /// The pairs of earlier moves that index correction history.
    #[inline(always)]
    pub fn move_pairs(&self) -> MovePairs {
        CORRECTION_PLIES
            .map(|plies| Some([self.above(plies).played?.piece_to, self.parent().played?.piece_to]))
    }

    /// The earlier moves that index continuation history, for a move made `plies_above` this node.
    #[inline(always)]
    pub fn continuations(&self, plies_above: u8) -> Continuations {
        CONTINUATION_PLIES.map(|plies| {
            self.above(plies_above + plies).played.map_or(EarlierMove::NONE, |it| it.context)
        })
    }

    /// The PV after the move that was just searched.
    pub fn child_pv(&self) -> &[Move] {
        &self.pvs[self.ply() + 1]
    }

    pub fn clear_pv(&mut self, plies_below: Ply) {
        self.pvs[usize::from(self.ply) + plies_below].clear();
    }

    /// Makes `mv`, followed by the child's PV, the PV from here.
    pub fn update_pv(&mut self, mv: Move) {
        let ply = self.ply();
        let (ours, deeper) = self.pvs.split_at_mut(ply + 1);
        ours[ply] = std::iter::once(mv).chain(deeper[0].iter().copied()).collect();
    }

    pub fn is_draw(&self, position: &Position) -> bool {
        if position.halfmove_clock() >= FIFTY_MOVES {
            return !position.in_check() || position.has_legal_move();
        }
        position.has_insufficient_material() || self.is_repetition(position)
    }

    fn key_above(&self, plies: usize) -> Key {
        self.keys[self.root_index + self.ply() - plies]
    }

    fn repeatable_plies(&self, position: &Position) -> usize {
        self.here().plies_since_null.min(position.halfmove_clock() as usize)
    }

    /// A position first seen inside the tree can be forced a third time if it can a second.
    /// One from the game itself has to have occurred twice already.
    fn is_repetition(&self, position: &Position) -> bool {
        let mut has_occurred = self.avoids_repetition;
        let mut distance = 4;
        while distance <= self.repeatable_plies(position) {
            if self.key_above(distance) == position.key() {
                if distance < self.ply() || has_occurred {
                    return true;
                }
                has_occurred = true;
            }
            distance += 2;
        }
        false
    }

    /// Whether one move would repeat a position inside the tree, which makes sure of a draw.
    pub fn has_upcoming_repetition(&self, position: &Position) -> bool {
        let reach = self.repeatable_plies(position).min(self.ply().saturating_sub(1));
        // What the opponent's moves have changed; it is nothing once they have all been undone.
        let mut changed = 0;
        for distance in (1..reach + 1).step_by(2) {
            let later = if distance == 1 { position.key() } else { self.key_above(distance - 1) };
            changed ^= later ^ self.key_above(distance) ^ BLACK_TO_MOVE;
            if changed == 0 && position.can_return_to(self.key_above(distance)) {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8";

    /// The stack and the position after a `game`, and then a `line` in which `--` is a null move.
    fn walk(start: Position, game: &str, line: &str) -> (Stack, Position) {
        let mut record = GameRecord::new(start);
        for text in game.split_whitespace() {
            record.play(record.position().parse_move(text).unwrap());
        }
        let mut stack = Stack::new(&record, false);
        let mut position = record.position().clone();
        for text in line.split_whitespace() {
            let mv = (text != "--").then(|| position.parse_move(text).unwrap());
            stack.set_move(&position, mv);
            stack.push();
            position = mv.map_or_else(|| position.after_null_move(), |mv| position.after(mv));
        }
        (stack, position)
    }

    fn is_draw(game: &str, line: &str) -> bool {
        let (stack, position) = walk(Position::default(), game, line);
        stack.is_draw(&position)
    }

    #[test]
    fn one_recurrence_draws_only_if_the_first_lies_after_the_root() {
        assert!(!is_draw("", SHUFFLE) && is_draw("", "Nf3 Nf6 Ng1 Ng8 Nf3"));
        assert!(!is_draw(SHUFFLE, "Nf3") && is_draw(SHUFFLE, SHUFFLE));
    }

    #[test]
    fn nothing_repeats_across_a_null_move() {
        assert!(!is_draw("", "Nc3 Nf6 -- Ng8 --"));
    }

    #[test]
    fn a_null_move_clears_en_passant_and_leaves_no_move_for_the_histories() {
        let (stack, position) = walk(Position::default(), "e4 a6 e5", "d5 --");
        assert_eq!(position, Position::from_fen(&position.fen()).unwrap());
        assert!(position.double_step_square().is_none());
        assert!(stack.move_pairs().iter().all(Option::is_none));
        let is_known = stack.continuations(0).map(|it| it != EarlierMove::NONE);
        assert_eq!(is_known, [false, true, false, false]);
    }

    #[test]
    fn a_repetition_inside_the_tree_is_seen_one_move_early() {
        for (line, is_sure) in [
            ("Kh1 Kh8 Rb1 Kg8", true),
            ("Kh1 Kh8 Rb1 Kh7", false),
            // The root has occurred only once.
            ("Rb1 Kh8 Ra1", false),
            ("Kh1 Kh8 Ra2 Kh7 Rb2 Kh6 Rb1 Kh7 Rf1 Kg8", true),
            // The rook has gone round its king, and cannot come straight back.
            ("Kf1 Kh8 Ra2 Kh7 Rb2 Kh6 Rg2 Kh7 Rg1 Kh8 Rh1+ Kg8", false),
        ] {
            let (stack, position) =
                walk(Position::from_fen("6k1/8/8/8/8/8/8/R5K1 w").unwrap(), "", line);
            assert_eq!(stack.has_upcoming_repetition(&position), is_sure, "{line}");
        }
    }
}
