//! The features of the policy network: what a person notices about a move without calculating.

use super::encoder::{
    Category, Encoder, bucket, direction, distance, flag, optional_kind, piece_kind,
};
use super::level::Rating;
use super::perceptron::Features;
use super::tactics::{BestCapture, PIECE_GAIN, ROOK_GAIN, mating_move, threatened_mate};
use crate::board::{
    Bitboard, CastlingSide, Color, GameRecord, Move, PieceKind, Position, Square, attacks,
};
use crate::game::eval::Evaluator;

/// The bounds of the buckets for a difference of two evaluations, in centipawns.
const SCORE_BOUNDS: [i32; 11] = [8, 18, 30, 45, 65, 95, 140, 210, 320, 500, 800];

/// The position after a move, as it looks without a search.
struct Child {
    next: Position,
    /// The static evaluation for the mover.
    centipawns: i32,
    /// The opponent's best capture.
    reply_capture: BestCapture,
    /// Whether the move takes as much as that capture wins, so that a person sees a trade in it.
    is_trade: bool,
}

impl Child {
    /// The evaluation, less half of what the opponent can capture.
    fn net_score(&self) -> i32 {
        self.centipawns - self.reply_capture.centipawns() / 2
    }
}

/// The position before the move, with what the features of all its moves share.
struct Parent<'a> {
    record: &'a GameRecord,
    us: Color,
    /// The opponent's last move.
    last: Option<Move>,
    /// Our move before that.
    own_last: Option<Move>,
    /// Whether the opponent's last move was a capture.
    was_capture: bool,
    /// The static evaluation for us.
    centipawns: i32,
    /// What the opponent would capture if we passed.
    threat: BestCapture,
    mate_threat: Option<Move>,
    our_capture: BestCapture,
    children: &'a [Child],
}

/// The features of the position and of each of the `moves`. `is_bullet` is true only in training.
pub fn features(
    record: &GameRecord,
    moves: &[Move],
    rating: Rating,
    is_bullet: bool,
    evaluator: &mut Evaluator,
) -> Features<u16> {
    let position = record.position();
    let units_per_pawn = evaluator.units_per_pawn();
    let mut evaluate = |it: &Position, ply| evaluator.evaluate(it, ply).0 * 100 / units_per_pawn;
    let centipawns = evaluate(position, 0);
    let child = |&mv: &Move| {
        let next = position.after(mv);
        let reply_capture = BestCapture::in_position(&next);
        let taken = position.captured(mv).map(PieceKind::exchange_value);
        let is_trade = taken.is_some_and(|taken| taken >= reply_capture.centipawns());
        Child { centipawns: -evaluate(&next, 1), reply_capture, is_trade, next }
    };
    let children: Vec<_> = moves.iter().map(child).collect();
    let earlier = |plies| record.history().iter().nth_back(plies);
    let parent = Parent {
        record,
        us: position.side_to_move(),
        last: earlier(0).map(|&(_, mv)| mv),
        own_last: earlier(1).map(|&(_, mv)| mv),
        was_capture: earlier(0).is_some_and(|(before, mv)| before.captured(*mv).is_some()),
        centipawns,
        threat: BestCapture::threatened(position),
        mate_threat: threatened_mate(position),
        our_capture: BestCapture::in_position(position),
        children: &children,
    };

    let mut encoder = Encoder { features: Features::new(rating.as_input()) };
    parent.encode_position(&mut encoder, is_bullet);
    encoder.features.end_group();
    let first_move_input = encoder.features.input_count;
    for (&mv, child) in moves.iter().zip(&children) {
        // All moves share the same inputs.
        encoder.features.input_count = first_move_input;
        parent.encode_movement(&mut encoder, mv, &child.next);
        parent.encode_recent_moves(&mut encoder, mv, &child.next);
        parent.encode_safety(&mut encoder, mv, child);
        parent.encode_threats(&mut encoder, mv, &child.next);
        parent.encode_trade(&mut encoder, mv, child);
        parent.encode_mate_threat(&mut encoder, mv, &child.next);
        parent.encode_evaluation(&mut encoder, child);
        encoder.features.end_group();
    }
    encoder.features
}

/// The cheapest piece of `color` that attacks the `square`.
fn cheapest_attacker(position: &Position, color: Color, square: Square) -> Option<PieceKind> {
    let attackers = position.attackers(color, square, position.occupied());
    PieceKind::ALL.into_iter().find(|&kind| (attackers & position.of_kind(kind)).any())
}

impl Parent<'_> {
    fn square(&self, square: Square) -> Category {
        Category { index: square.relative_to(self.us).index(), count: Square::COUNT }
    }

    /// The moving piece and its destination. For castling, that is where the king lands.
    fn kind_and_target(&self, mv: Move) -> (PieceKind, Square) {
        let position = self.record.position();
        let (_, to) = position.changes(mv).added;
        (position.moved_piece(mv).kind(), to)
    }

    fn phase(&self) -> Category {
        let position = self.record.position();
        bucket((position.occupied() ^ position.of_kind(PieceKind::Pawn)).len() as i32, &[7, 12])
    }

    fn encode_position(&self, encoder: &mut Encoder, is_bullet: bool) {
        let position = self.record.position();
        let placement =
            |color, kind, square| [flag(color == self.us), piece_kind(kind), self.square(square)];
        encoder.each(
            placement(self.us, PieceKind::King, position.king(self.us)),
            position.placements().map(|(piece, at)| placement(piece.color(), piece.kind(), at)),
        );
        encoder.always([flag(is_bullet)]);
        encoder.always([bucket(position.move_number() as i32, &[4, 7, 10, 14, 20, 30, 45])]);
        encoder.always([bucket(self.centipawns, &[-600, -300, -100, 100, 300, 600])]);
        encoder.always([flag(position.in_check()), flag(self.was_capture)]);
        encoder.always([self.threat.category()]);
        encoder.always([self.our_capture.category()]);
    }

    /// Encodes the piece, its squares, and the kind of move.
    fn encode_movement(&self, encoder: &mut Encoder, mv: Move, next: &Position) {
        let position = self.record.position();
        let us = self.us;
        let (kind, to) = self.kind_and_target(mv);
        let piece = piece_kind(kind);
        let their_king = position.king(!us);
        // Whoever takes a piece, or can win a major one, cares little for the squares. A routine
        // move would otherwise outweigh the capture.
        let is_placing = position.captured(mv).is_none_or(|victim| victim == PieceKind::Pawn)
            && self.our_capture.centipawns() < ROOK_GAIN;
        encoder.when(is_placing, [piece, self.square(mv.from())]);
        encoder.when(is_placing, [piece, self.square(to)]);
        encoder.when(is_placing, [piece, distance(mv.from(), to), direction(mv, us)]);
        let approaches = to.distance(their_king) < mv.from().distance(their_king);
        encoder.when(is_placing, [piece, distance(to, their_king), flag(approaches), self.phase()]);
        encoder.when(mv.is_castling(), [flag(CastlingSide::of(mv) == CastlingSide::King)]);
        encoder.when(!mv.is_plain() && !mv.is_castling(), [optional_kind(mv.promotion())]);
        let gives_up_castling = position.castling_rooks() != next.castling_rooks();
        encoder.when(gives_up_castling && !mv.is_castling(), [piece]);

        let ahead = to.bit().forward(us).fill_forward(us);
        let is_passed =
            ((ahead | ahead.west() | ahead.east()) & next.pieces(!us, PieceKind::Pawn)).is_empty();
        let rank = Category { index: to.relative_to(us).rank().into(), count: 8 };
        encoder.when(kind == PieceKind::Pawn && is_placing, [flag(is_passed), rank, self.phase()]);
        let pawns_on = |square: Square, color| {
            flag((Bitboard::file(square.file()) & position.pieces(color, PieceKind::Pawn)).any())
        };
        encoder.when(
            kind == PieceKind::Rook,
            [pawns_on(to, us), pawns_on(to, !us), pawns_on(mv.from(), us)],
        );
    }

    /// Encodes how the move relates to the last two, since people look where those were made.
    fn encode_recent_moves(&self, encoder: &mut Encoder, mv: Move, next: &Position) {
        let position = self.record.position();
        let (kind, to) = self.kind_and_target(mv);
        // A missing move gets a placeholder, since its inputs must be counted all the same.
        let last = self.last.unwrap_or(mv);
        let own_last = self.own_last.unwrap_or(mv);
        let has_last = self.last.is_some();
        let has_own = self.own_last.is_some();
        let captures = flag(position.captured(mv).is_some());
        // Most captures far from the last move are bad ones, which says nothing of a free piece.
        let wins_piece = position.is_noisy(mv) && position.see_at_least(mv, PIECE_GAIN);
        let is_ordinary = has_last && !wins_piece;
        encoder.when(is_ordinary, [distance(to, last.to()), captures, flag(self.was_capture)]);
        encoder.when(is_ordinary, [distance(mv.from(), last.to())]);
        encoder.when(has_last && wins_piece, [flag(to == last.to()), flag(self.was_capture)]);
        encoder.when(has_own && !wins_piece, [distance(to, own_last.to()), captures]);
        encoder.when(!has_own, [flag(has_last), captures]);
        let moves_again = mv.from() == own_last.to();
        let returns = to == own_last.from();
        encoder.when(has_own && moves_again, [piece_kind(kind), flag(returns), captures]);
        let uses_vacated_square = |earlier: Move| {
            to == earlier.from() || attacks::between(mv.from(), to).has(earlier.from())
        };
        encoder.when(
            has_own && !moves_again && uses_vacated_square(own_last),
            [piece_kind(kind), captures],
        );
        encoder.when(has_last && uses_vacated_square(last), [captures]);
        let is_hit = position.attackers(!self.us, mv.from(), position.occupied()).has(last.to());
        encoder.when(has_last && is_hit, [piece_kind(kind)]);
        let repeats = self.record.repeatable_keys().any(|key| key == next.key());
        encoder.when(repeats, [bucket(self.centipawns, &[-150, 150])]);
    }

    /// Encodes what the move takes, what it saves, and what it leaves to be taken.
    fn encode_safety(&self, encoder: &mut Encoder, mv: Move, child: &Child) {
        let position = self.record.position();
        let next = &child.next;
        let us = self.us;
        let (kind, to) = self.kind_and_target(mv);
        let piece = piece_kind(kind);
        let victim = position.captured(mv);
        let see_bounds = [-250, -50, 50, 250];
        let reached = see_bounds.iter().take_while(|&&gain| position.see_at_least(mv, gain));
        let exchange = Category { index: reached.count(), count: see_bounds.len() + 1 };
        encoder.always([piece, optional_kind(victim), exchange]);
        encoder.when(victim.is_some(), [distance(mv.from(), to), direction(mv, us)]);
        encoder.when(self.last.is_some_and(|last| last.to() == to), [piece, exchange]);
        encoder.when(next.in_check(), [piece, exchange]);
        for (position, square) in [(position, mv.from()), (next, to)] {
            let is_defended = flag(position.is_attacked_by(us, square));
            let attacker = optional_kind(cheapest_attacker(position, !us, square));
            encoder.always([piece, attacker, is_defended]);
        }

        let threat = self.threat.mv;
        let reply_capture = child.reply_capture.mv;
        let reply = reply_capture.unwrap_or(mv);
        let is_trade = flag(child.is_trade);
        let is_old = threat.is_some_and(|threat| threat.to() == reply.to());
        // The reply takes the piece that moved, one that is newly exposed, or one that already was.
        let index = if reply.to() == to { 0 } else { 1 + usize::from(is_old) };
        let target = Category { index, count: 3 };
        encoder.when(
            reply_capture.is_some(),
            [child.reply_capture.category(), target, flag(victim.is_some()), is_trade],
        );
        let capturer = optional_kind(next.piece_at(reply.from()).map(|piece| piece.kind()));
        encoder.when(
            reply_capture.is_some(),
            [capturer, distance(reply.from(), reply.to()), direction(reply, !us), is_trade],
        );
        let flees = flag(threat.is_some_and(|threat| threat.to() == mv.from()));
        encoder.when(
            threat.is_some(),
            [self.threat.category(), child.reply_capture.category(), flees, is_trade],
        );
    }

    /// Encodes what the move attacks and protects.
    fn encode_threats(&self, encoder: &mut Encoder, mv: Move, next: &Position) {
        let position = self.record.position();
        let us = self.us;
        let (kind, to) = self.kind_and_target(mv);
        let before = attacks::of(us, kind, mv.from(), position.occupied());
        let after = attacks::of(us, mv.promotion().unwrap_or(kind), to, next.occupied());
        let contact = |square| {
            let target = next.piece_at(square)?;
            let is_ours = target.color() == us;
            // For a piece of ours this means that it is attacked, and for theirs that it is
            // defended.
            let is_covered = flag(next.is_attacked_by(!us, square));
            Some([piece_kind(kind), flag(is_ours), piece_kind(target.kind()), is_covered])
        };
        let shape = [piece_kind(kind), flag(true), piece_kind(kind), flag(true)];
        encoder.each(shape, (after & !before).into_iter().filter_map(contact));
        encoder.when(self.last.is_some_and(|last| after.has(last.to())), [piece_kind(kind)]);
        let king_zone = attacks::king(next.king(!us));
        encoder.when(
            (after & king_zone).any(),
            [piece_kind(kind), flag((after & king_zone).has_several())],
        );
        let mobility_gain = after.len() as i32 - before.len() as i32;
        encoder.always([piece_kind(kind), bucket(mobility_gain, &[-3, 0, 1, 4])]);
        let threat = BestCapture::threatened(next);
        let is_direct = flag(threat.mv.is_some_and(|threat| threat.from() == to));
        encoder.when(
            threat.mv.is_some(),
            [threat.category(), is_direct, flag(self.our_capture.mv.is_some())],
        );
        let ends_game =
            (next.in_check() || !next.has_non_pawn_pieces(!us)) && !next.has_legal_move();
        encoder.when(ends_game, [flag(next.in_check())]);
    }

    /// Encodes what the move takes beside what it leaves, and whether it carries out a threat.
    fn encode_trade(&self, encoder: &mut Encoder, mv: Move, child: &Child) {
        let position = self.record.position();
        let victim = position.captured(mv);
        let taken = victim.map_or(0, PieceKind::exchange_value);
        let balance = taken - child.reply_capture.centipawns();
        encoder.when(victim.is_some(), [bucket(balance, &[-400, -150, -50, 50, 150, 400])]);
        encoder.when(victim.is_some(), [optional_kind(victim), child.reply_capture.category()]);
        let is_best_capture = flag(self.our_capture.mv.is_some_and(|best| best.to() == mv.to()));
        let is_recapture = flag(self.our_capture.mv.is_some_and(|it| self.record.is_recapture(it)));
        encoder.always([self.our_capture.category(), is_best_capture, is_recapture]);
        let follows_up = self.own_last.is_some_and(|own_last| own_last.to() == mv.from());
        encoder.when(follows_up, [optional_kind(victim), is_best_capture]);
    }

    /// Encodes whether the move meets a threat of mate, and how plain that threat is.
    fn encode_mate_threat(&self, encoder: &mut Encoder, mv: Move, next: &Position) {
        let position = self.record.position();
        let is_threatened = self.mate_threat.is_some();
        let threat = self.mate_threat.unwrap_or(mv);
        let ignores = flag(is_threatened && mating_move(next).is_some());
        let is_by_queen = flag(position.of_kind(PieceKind::Queen).has(threat.from()));
        let has_just_moved = flag(self.last.is_some_and(|last| last.to() == threat.from()));
        encoder.when(is_threatened, [ignores]);
        encoder.when(is_threatened, [ignores, is_by_queen, has_just_moved]);
        encoder.when(is_threatened, [ignores, flag(position.captured(mv).is_some())]);
    }

    /// Encodes the evaluation after the move, compared with the present one and with other moves'.
    fn encode_evaluation(&self, encoder: &mut Encoder, child: &Child) {
        let change = child.centipawns - self.centipawns;
        let score = child.net_score();
        let is_decided = flag(self.centipawns.abs() > 400);
        encoder.always([flag(change > 0), bucket(change.abs(), &SCORE_BOUNDS), is_decided]);
        let better = self.children.iter().map(Child::net_score).filter(|&other| other > score);
        let rank = better.clone().count() as i32;
        let best = better.max().unwrap_or(score);
        encoder.always([bucket(best - score, &SCORE_BOUNDS), is_decided]);
        encoder.always([bucket(rank, &[1, 2, 3, 5, 8, 12, 18])]);
    }
}
