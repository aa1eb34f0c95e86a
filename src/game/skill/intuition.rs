//! What a person notices about a move without calculating, as facts for a perceptron.

use super::level::Rating;
use super::perceptron::Stimuli;
use crate::board::{
    Bitboard, CastlingSide, Color, GameRecord, Move, MoveFilter, PieceKind, Position, Square,
    attacks,
};
use crate::game::eval::Evaluator;

/// Material won, in centipawns: a pawn, the exchange, a piece, a rook and a queen.
const GAINS: [i32; 5] = [90, 160, 290, 480, 800];
/// Steps of an evaluation's size, in centipawns.
const SIZES: [i32; 11] = [8, 18, 30, 45, 65, 95, 140, 210, 320, 500, 800];

/// One of so many cases: its index, and their number.
type Case = (usize, usize);

fn yes_no(holds: bool) -> Case {
    (holds.into(), 2)
}

fn kind_case(kind: PieceKind) -> Case {
    (kind.index(), PieceKind::ALL.len())
}

fn any_kind(kind: Option<PieceKind>) -> Case {
    (kind.map_or(PieceKind::ALL.len(), PieceKind::index), PieceKind::ALL.len() + 1)
}

fn step(value: i32, steps: &[i32]) -> Case {
    (steps.partition_point(|&step| step <= value), steps.len() + 1)
}

fn distance(from: Square, to: Square) -> Case {
    (from.distance(to).into(), 8)
}

/// Backward, sideways or forward.
fn heading(mv: Move, mover: Color) -> Case {
    let [from, to] = [mv.from(), mv.to()].map(|square| square.relative_to(mover).rank());
    ((to.cmp(&from) as i8 + 1) as usize, 3)
}

/// Numbers the facts. Each call takes the next block of inputs, so none may be skipped.
struct Notebook(Stimuli<u16>);

impl Notebook {
    /// A block with an input for each combination of the cases, of which `shape` gives the numbers.
    fn each<const N: usize>(&mut self, shape: [Case; N], facts: impl Iterator<Item = [Case; N]>) {
        for cases in facts {
            let index = cases.iter().fold(0, |index, (case, count)| index * count + case);
            self.0.all.push((self.0.kinds + index) as u16);
        }
        self.0.kinds += shape.iter().map(|(_, count)| count).product::<usize>();
    }

    fn when<const N: usize>(&mut self, holds: bool, cases: [Case; N]) {
        self.each(cases, holds.then_some(cases).into_iter());
    }

    fn always<const N: usize>(&mut self, cases: [Case; N]) {
        self.when(true, cases);
    }
}

/// The capture that wins most for the side to move, by SEE.
#[derive(Clone, Copy, Default)]
struct Loot {
    /// How many of the `GAINS` it reaches.
    steps: usize,
    mv: Option<Move>,
}

impl Loot {
    fn in_position(position: &Position) -> Self {
        let mut loot = Self::default();
        position.generate(MoveFilter::Noisy, &mut |mv| {
            while GAINS.get(loot.steps).is_some_and(|&gain| position.see_at_least(mv, gain)) {
                loot = Self { steps: loot.steps + 1, mv: Some(mv) };
            }
        });
        loot
    }

    /// What the side that has just moved threatens to take.
    fn threatened(position: &Position) -> Self {
        if position.in_check() {
            Self::default()
        } else {
            Self::in_position(&position.after_null_move())
        }
    }

    fn case(self) -> Case {
        (self.steps, GAINS.len() + 1)
    }

    fn centipawns(self) -> i32 {
        GAINS[..self.steps].last().copied().unwrap_or(0)
    }
}

/// A move's position, and what one look at it shows.
struct Outlook {
    next: Position,
    /// The static evaluation for the mover.
    centipawns: i32,
    exposed: Loot,
}

impl Outlook {
    fn net_worth(&self) -> i32 {
        self.centipawns - self.exposed.centipawns() / 2
    }
}

/// What all moves of a position have in common.
struct Backdrop<'a> {
    record: &'a GameRecord,
    us: Color,
    /// The opponent's last move, and ours before it.
    last: Option<Move>,
    own_last: Option<Move>,
    was_capture: bool,
    centipawns: i32,
    threat: Loot,
    on_offer: Loot,
    outlooks: &'a [Outlook],
}

/// The facts about the position and each of the `moves`. Only fitting knows bullet games.
pub fn observe(
    record: &GameRecord,
    moves: &[Move],
    rating: Rating,
    is_bullet: bool,
    evaluator: &mut Evaluator,
) -> Stimuli<u16> {
    let (position, units_per_pawn) = (record.position(), evaluator.units_per_pawn());
    let mut evaluate = |it: &Position, ply| evaluator.evaluate(it, ply).0 * 100 / units_per_pawn;
    let centipawns = evaluate(position, 0);
    let look = |&mv: &Move| {
        let next = position.after(mv);
        Outlook { centipawns: -evaluate(&next, 1), exposed: Loot::in_position(&next), next }
    };
    let outlooks: Vec<_> = moves.iter().map(look).collect();
    let earlier = |plies| record.history().iter().nth_back(plies);
    let backdrop = Backdrop {
        record,
        us: position.side_to_move(),
        last: earlier(0).map(|&(_, mv)| mv),
        own_last: earlier(1).map(|&(_, mv)| mv),
        was_capture: earlier(0).is_some_and(|(before, mv)| before.captured(*mv).is_some()),
        centipawns,
        threat: Loot::threatened(position),
        on_offer: Loot::in_position(position),
        outlooks: &outlooks,
    };

    let mut notes = Notebook(Stimuli::new(rating.as_input()));
    backdrop.note_position(&mut notes, is_bullet);
    notes.0.end_group();
    let first_of_moves = notes.0.kinds;
    for (&mv, outlook) in moves.iter().zip(&outlooks) {
        notes.0.kinds = first_of_moves;
        backdrop.note_shape(&mut notes, mv, &outlook.next);
        backdrop.note_attention(&mut notes, mv, &outlook.next);
        backdrop.note_safety(&mut notes, mv, outlook);
        backdrop.note_threats(&mut notes, mv, &outlook.next);
        backdrop.note_worth(&mut notes, outlook);
        notes.0.end_group();
    }
    notes.0
}

/// The cheapest piece of `color` that attacks the `square`.
fn cheapest_attacker(position: &Position, color: Color, square: Square) -> Option<PieceKind> {
    let attackers = position.attackers(color, square, position.occupied());
    PieceKind::ALL.into_iter().find(|&kind| (attackers & position.of_kind(kind)).any())
}

impl Backdrop<'_> {
    fn square(&self, square: Square) -> Case {
        (square.relative_to(self.us).index(), Square::COUNT)
    }

    /// Castling arrives where the king lands.
    fn kind_and_target(&self, mv: Move) -> (PieceKind, Square) {
        let position = self.record.position();
        (position.moved_piece(mv).kind(), position.changes(mv).arrived.1)
    }

    fn phase(&self) -> Case {
        let position = self.record.position();
        step((position.occupied() ^ position.of_kind(PieceKind::Pawn)).len() as i32, &[7, 12])
    }

    fn note_position(&self, notes: &mut Notebook, is_bullet: bool) {
        let position = self.record.position();
        let placement =
            |color, kind, square| [yes_no(color == self.us), kind_case(kind), self.square(square)];
        notes.each(
            placement(self.us, PieceKind::King, position.king(self.us)),
            position.placements().map(|(piece, at)| placement(piece.color(), piece.kind(), at)),
        );
        notes.always([yes_no(is_bullet)]);
        notes.always([step(position.move_number() as i32, &[4, 7, 10, 14, 20, 30, 45])]);
        notes.always([step(self.centipawns, &[-600, -300, -100, 100, 300, 600])]);
        notes.always([yes_no(position.in_check()), yes_no(self.was_capture)]);
        notes.always([self.threat.case()]);
        notes.always([self.on_offer.case()]);
    }

    /// The piece, its way, and the kind of move.
    fn note_shape(&self, notes: &mut Notebook, mv: Move, next: &Position) {
        let (position, us) = (self.record.position(), self.us);
        let (kind, to) = self.kind_and_target(mv);
        let (piece, their_king) = (kind_case(kind), position.king(!us));
        notes.always([piece, self.square(mv.from())]);
        notes.always([piece, self.square(to)]);
        notes.always([piece, distance(mv.from(), to), heading(mv, us)]);
        let approaches = to.distance(their_king) < mv.from().distance(their_king);
        notes.always([piece, distance(to, their_king), yes_no(approaches), self.phase()]);
        notes.when(mv.is_castling(), [yes_no(CastlingSide::of(mv) == CastlingSide::King)]);
        notes.when(!mv.is_plain() && !mv.is_castling(), [any_kind(mv.promotion())]);
        let gives_up_castling = position.castling_rooks() != next.castling_rooks();
        notes.when(gives_up_castling && !mv.is_castling(), [piece]);

        let ahead = to.bit().forward(us).fill_forward(us);
        let is_passed =
            ((ahead | ahead.west() | ahead.east()) & next.pieces(!us, PieceKind::Pawn)).is_empty();
        let rank = (to.relative_to(us).rank().into(), 8);
        notes.when(kind == PieceKind::Pawn, [yes_no(is_passed), rank, self.phase()]);
        let pawns_on = |square: Square, color| {
            yes_no((Bitboard::file(square.file()) & position.pieces(color, PieceKind::Pawn)).any())
        };
        notes.when(
            kind == PieceKind::Rook,
            [pawns_on(to, us), pawns_on(to, !us), pawns_on(mv.from(), us)],
        );
    }

    /// The eye stays where the last moves were made.
    fn note_attention(&self, notes: &mut Notebook, mv: Move, next: &Position) {
        let (position, (kind, to)) = (self.record.position(), self.kind_and_target(mv));
        let (last, own_last) = (self.last.unwrap_or(mv), self.own_last.unwrap_or(mv));
        let (has_last, has_own) = (self.last.is_some(), self.own_last.is_some());
        let captures = yes_no(position.captured(mv).is_some());
        notes.when(has_last, [distance(to, last.to()), captures, yes_no(self.was_capture)]);
        notes.when(has_last, [distance(mv.from(), last.to())]);
        notes.when(has_own, [distance(to, own_last.to()), captures]);
        let (moves_again, returns) = (mv.from() == own_last.to(), to == own_last.from());
        notes.when(has_own && moves_again, [kind_case(kind), yes_no(returns), captures]);
        let uses_vacancy = |earlier: Move| {
            to == earlier.from() || attacks::between(mv.from(), to).has(earlier.from())
        };
        notes.when(has_own && !moves_again && uses_vacancy(own_last), [kind_case(kind), captures]);
        notes.when(has_last && uses_vacancy(last), [captures]);
        let is_hit = position.attackers(!self.us, mv.from(), position.occupied()).has(last.to());
        notes.when(has_last && is_hit, [kind_case(kind)]);
        let repeats = self.record.repeatable_keys().any(|key| key == next.key());
        notes.when(repeats, [step(self.centipawns, &[-150, 150])]);
    }

    /// What the move takes, what it saves, and what it leaves to be taken.
    fn note_safety(&self, notes: &mut Notebook, mv: Move, outlook: &Outlook) {
        let (position, next, us) = (self.record.position(), &outlook.next, self.us);
        let (kind, to) = self.kind_and_target(mv);
        let (piece, victim) = (kind_case(kind), position.captured(mv));
        let exchange = [-250, -50, 50, 250].into_iter();
        let exchange = (exchange.take_while(|&gain| position.see_at_least(mv, gain)).count(), 5);
        notes.always([piece, any_kind(victim), exchange]);
        notes.when(victim.is_some(), [distance(mv.from(), to), heading(mv, us)]);
        notes.when(self.last.is_some_and(|last| last.to() == to), [piece, exchange]);
        notes.when(next.in_check(), [piece, exchange]);
        for (position, square) in [(position, mv.from()), (next, to)] {
            let is_defended = yes_no(position.is_attacked_by(us, square));
            notes.always([piece, any_kind(cheapest_attacker(position, !us, square)), is_defended]);
        }

        let (threat, exposed) = (self.threat.mv, outlook.exposed.mv);
        let reply = exposed.unwrap_or(mv);
        let is_old = threat.is_some_and(|threat| threat.to() == reply.to());
        let whose = (if reply.to() == to { 0 } else { 1 + usize::from(is_old) }, 3);
        notes.when(exposed.is_some(), [outlook.exposed.case(), whose, yes_no(victim.is_some())]);
        let taker = any_kind(next.piece_at(reply.from()).map(|piece| piece.kind()));
        notes.when(
            exposed.is_some(),
            [taker, distance(reply.from(), reply.to()), heading(reply, !us)],
        );
        let flees = yes_no(threat.is_some_and(|threat| threat.to() == mv.from()));
        notes.when(threat.is_some(), [self.threat.case(), outlook.exposed.case(), flees]);
    }

    /// What the move attacks and protects.
    fn note_threats(&self, notes: &mut Notebook, mv: Move, next: &Position) {
        let (position, us) = (self.record.position(), self.us);
        let (kind, to) = self.kind_and_target(mv);
        let before = attacks::of(us, kind, mv.from(), position.occupied());
        let after = attacks::of(us, mv.promotion().unwrap_or(kind), to, next.occupied());
        let contact = |square| {
            let target = next.piece_at(square)?;
            let is_ours = target.color() == us;
            // For a piece of ours this means that it is attacked, and for theirs that it is defended.
            let is_covered = yes_no(next.is_attacked_by(!us, square));
            Some([kind_case(kind), yes_no(is_ours), kind_case(target.kind()), is_covered])
        };
        let shape = [kind_case(kind), yes_no(true), kind_case(kind), yes_no(true)];
        notes.each(shape, (after & !before).into_iter().filter_map(contact));
        notes.when(self.last.is_some_and(|last| after.has(last.to())), [kind_case(kind)]);
        let king_zone = attacks::king(next.king(!us));
        notes.when(
            (after & king_zone).any(),
            [kind_case(kind), yes_no((after & king_zone).has_several())],
        );
        let reach = after.len() as i32 - before.len() as i32;
        notes.always([kind_case(kind), step(reach, &[-3, 0, 1, 4])]);
        let threat = Loot::threatened(next);
        let is_direct = yes_no(threat.mv.is_some_and(|threat| threat.from() == to));
        notes.when(
            threat.mv.is_some(),
            [threat.case(), is_direct, yes_no(self.on_offer.mv.is_some())],
        );
        let ends_game =
            (next.in_check() || !next.has_non_pawn_pieces(!us)) && !next.has_legal_move();
        notes.when(ends_game, [yes_no(next.in_check())]);
    }

    /// How the position looks afterwards, beside the present one and beside those of other moves.
    fn note_worth(&self, notes: &mut Notebook, outlook: &Outlook) {
        let (change, worth) = (outlook.centipawns - self.centipawns, outlook.net_worth());
        let is_decided = yes_no(self.centipawns.abs() > 400);
        notes.always([yes_no(change > 0), step(change.abs(), &SIZES), is_decided]);
        let better = self.outlooks.iter().map(Outlook::net_worth).filter(|&other| other > worth);
        let (rank, best) = better.fold((0, worth), |(rank, best), it| (rank + 1, best.max(it)));
        notes.always([step(best - worth, &SIZES), is_decided]);
        notes.always([step(rank, &[1, 2, 3, 5, 8, 12, 18])]);
    }
}
