//! The lasting harm that a move does when no material or mate is at stake.

use super::draws::after_moves;
use super::features::*;
use super::mistake::Mistake;
use super::point::{Point, Weight};
use crate::board::{Bitboard, Color, PieceKind, Position};

/// A harm has to show within so many plies of the reply.
const MAX_PLIES_TO_HARM: usize = 4;
/// It must still be there after so many.
const MAX_PLIES: usize = 6;

/// The positions that a harm is looked for in.
struct Comparison<'a> {
    /// The side that has made the mistake.
    mover: Color,
    /// A position after the mistake.
    now: &'a Position,
    /// The position before the mistake.
    before: &'a Position,
    /// Where the better move leads.
    better: &'a Position,
}

/// It names a harm that is there now, and neither before the mistake nor after the better move.
type Harm = fn(&Comparison) -> Option<String>;

/// The greatest comes first.
const HARMS: [Harm; 10] = [
    pawn_ending,
    passed_pawn,
    lost_castling,
    thinner_shelter,
    shut_in_piece,
    outpost,
    rook_on_seventh,
    unwanted_queen_trade,
    doubled_pawns,
    lost_bishop_pair,
];

/// The greatest harm that comes with the reply and is still there at its end.
pub fn lasting_harm(mistake: &Mistake) -> Option<Point> {
    let reply = mistake.reply.until_quiet(MAX_PLIES);
    let better = mistake.better.until_quiet(MAX_PLIES + 1);
    let after = |plies: usize| Comparison {
        mover: mistake.mover(),
        now: &reply.positions[plies],
        before: mistake.before(),
        better: better.end(),
    };
    // What the move does by itself needs no line, unless a capture is pending.
    let is_pending = reply.start().is_noisy(*reply.moves.first()?);
    let lengths = (!is_pending).then_some(0).into_iter().chain(reply.quiet_lengths());
    let harm = HARMS.into_iter().find(|harm| harm(&after(reply.moves.len())).is_some())?;
    let (plies, fact) =
        lengths.into_iter().find_map(|plies| Some((plies, harm(&after(plies))?)))?;
    // What the side does to itself later, with a free choice, is no harm of this move.
    let is_own_choice = plies > 0
        && plies % 2 == 0
        && !reply.checks(plies - 2)
        && !reply.positions[plies - 1].is_noisy(reply.moves[plies - 1])
        && harm(&after(plies - 1)).is_none();
    if is_own_choice || plies > MAX_PLIES_TO_HARM {
        return None;
    }
    // The further off a harm is, the less sure it is to be the reason.
    let weight = if plies <= 3 { Weight::Weakness } else { Weight::Principle };
    Some(Point { weight, sentence: after_moves(&reply, plies, &fact), plies })
}

impl Comparison<'_> {
    fn is_new(&self, holds: impl Fn(&Position) -> bool) -> bool {
        holds(self.now) && !holds(self.before) && !holds(self.better)
    }

    /// The new squares of a feature, if there are more of them now than in both other positions.
    fn grown(&self, feature: impl Fn(&Position) -> Bitboard) -> Option<Bitboard> {
        let now = feature(self.now);
        let has_grown = now.len() > feature(self.before).len().max(feature(self.better).len());
        has_grown.then(|| now & !feature(self.before))
    }
}

fn pawn_ending(it: &Comparison) -> Option<String> {
    let is_reached = it.is_new(is_pawn_ending) && !it.now.has_insufficient_material();
    is_reached.then(|| "only kings and pawns are left".to_owned())
}

fn passed_pawn(it: &Comparison) -> Option<String> {
    let owner = !it.mover;
    let old_files = passed_pawns(it.before, owner).fill_forward(owner);
    let advanced = Bitboard::rank(owner.relative_rank(3)).fill_forward(owner);
    let pawn =
        (it.grown(|position| passed_pawns(position, owner))? & advanced & !old_files).lowest()?;
    Some(format!("{owner} has a passed pawn on {pawn}"))
}

fn lost_castling(it: &Comparison) -> Option<String> {
    let is_stuck = |position: &Position| {
        !can_castle(position, it.mover) && (3..=5).contains(&position.king(it.mover).file())
    };
    (can_castle(it.before, it.mover) && it.is_new(is_stuck) && has_queen(it.now, !it.mover))
        .then(|| format!("{} can no longer castle", it.mover))
}

fn thinner_shelter(it: &Comparison) -> Option<String> {
    let pawns = |position| Some(pawn_shelter(position, it.mover)?.len());
    let king = it.now.king(it.mover);
    let is_thinner = pawns(it.now)? < pawns(it.before)?.min(pawns(it.better)?);
    (is_thinner && king == it.before.king(it.mover) && has_queen(it.now, !it.mover))
        .then(|| format!("{} has lost a pawn of its shelter", name_on(it.now, king)))
}

fn shut_in_piece(it: &Comparison) -> Option<String> {
    let safe_moves = |position: &Position, square| {
        let is_there = position.piece_at(square) == it.now.piece_at(square);
        // A piece that has left its square was not shut in there.
        if is_there { safe_squares(position, square).map(Bitboard::len) } else { Some(u32::MAX) }
    };
    let is_shut_in = |&square: &_| {
        // A piece of its own side can step aside at any time.
        (reach(it.now, square) & pieces(it.now, it.mover)).is_empty()
            && safe_moves(it.now, square) == Some(0)
            && [it.before, it.better].iter().all(|other| safe_moves(other, square) >= Some(2))
    };
    let square = pieces(it.now, it.mover).into_iter().find(is_shut_in)?;
    Some(format!("{} is shut in, with no safe move", name_on(it.now, square)))
}

fn outpost(it: &Comparison) -> Option<String> {
    let owner = !it.mover;
    let knights =
        |position: &Position| position.pieces(owner, PieceKind::Knight) & outposts(position, owner);
    let square = it.grown(knights)?.lowest()?;
    Some(format!("{} has an outpost, where no pawn can attack it", name_on(it.now, square)))
}

fn rook_on_seventh(it: &Comparison) -> Option<String> {
    let seventh = Bitboard::rank(it.mover.relative_rank(1));
    let rook =
        it.grown(|position| position.pieces(!it.mover, PieceKind::Rook) & seventh)?.lowest()?;
    let has_targets = (it.now.pieces(it.mover, PieceKind::Pawn) & seventh).any();
    has_targets.then(|| format!("{} has broken in with {}", !it.mover, name_on(it.now, rook)))
}

fn unwanted_queen_trade(it: &Comparison) -> Option<String> {
    let mover = it.mover;
    let has_both = Color::ALL.into_iter().all(|color| has_queen(it.before, color));
    if !has_both || !it.is_new(|position| position.of_kind(PieceKind::Queen).is_empty()) {
        None
    } else if king_attackers(it.before, mover).has_several() {
        Some(format!("the queens are off, which ends {mover}'s attack"))
    } else if material_lead(it.now, mover) < 0 {
        Some(format!("the queens are off, while {mover} is behind in material"))
    } else {
        None
    }
}

fn doubled_pawns(it: &Comparison) -> Option<String> {
    let mover = it.mover;
    let doubled = |position: &Position| {
        let pawns = position.pieces(mover, PieceKind::Pawn);
        pawns & pawns.forward(mover).fill_forward(mover)
    };
    let file = it.grown(doubled)?.lowest()?.file_letter();
    // An extra pawn is no harm, even a doubled one.
    (material_lead(it.now, mover) <= material_lead(it.before, mover))
        .then(|| format!("{mover} has doubled pawns on the {file}-file"))
}

fn lost_bishop_pair(it: &Comparison) -> Option<String> {
    let has_pair =
        |position: &Position, color| position.pieces(color, PieceKind::Bishop).has_several();
    (it.is_new(|position| !has_pair(position, it.mover)) && has_pair(it.now, !it.mover))
        .then(|| format!("only {} has the pair of bishops", !it.mover))
}
