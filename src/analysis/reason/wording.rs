//! Putting a line that wins material or mates into words.

use super::tactics::{self, Motif, Tactic};
use super::variation::{Variation, worth};
use crate::board::{PieceKind, Square, attacks};

/// A sentence spells out no more plies than this.
const SPOKEN_PLIES: usize = 5;

/// The first move and what comes of it, such as `Nc7+, which forks king and rook and wins a rook`.
pub fn blow(line: &Variation) -> String {
    let (first, plies) = (line.san(0..1), line.moves.len());
    let tactics = tactics::find(line);
    if line.is_mate() {
        let is_on_back_rank = tactics.iter().any(|tactic| tactic.motif == Motif::BackRankMate);
        let place = if is_on_back_rank { " on the back rank" } else { "" };
        return match plies {
            1 => format!("{first}, which is checkmate{place}"),
            _ => format!("{first}, which mates in {}{place}", plies.div_ceil(2)),
        };
    }
    let (prize, near) = (prize(line), tactics.iter().filter(|tactic| tactic.ply < SPOKEN_PLIES));
    // If the first move simply takes a piece, the rest is the loser's struggle.
    let (position, mv) = (&line.positions[0], line.moves[0]);
    if let Some(kind) = position.captured(mv)
        && plies > 2
        && position.see_at_least(mv, 200)
        && line.gain(1) >= line.gain(plies)
    {
        return format!("{first}, which takes {} and in the end {prize}", piece((kind, mv.to())));
    }
    match near.filter_map(|tactic| Some((tactic.ply, deed(line, tactic)?))).next() {
        Some((0, deed)) => format!("{first}, which {deed} and {prize}"),
        Some((ply, deed)) => {
            let (between, key) = (line.san(1..ply), line.san(ply..ply + 1));
            format!("{first}: after {between}, {key} {deed} and {prize}")
        }
        None if plies <= 2 => format!("{first}, which {prize}"),
        None if plies <= SPOKEN_PLIES => {
            format!("{first}, which {prize} after {}", line.san(1..plies))
        }
        None => format!("{first}, which {prize} within {} moves", plies.div_ceil(2)),
    }
}

/// A whole sentence on the move that allowed the `line`.
pub fn allowed(line: &Variation) -> String {
    let (position, mv) = (&line.positions[0], line.moves[0]);
    let victim = position.captured(mv).filter(|_| !mv.is_en_passant() && !line.is_mate());
    // The whole story is one capture, which perhaps is answered.
    let Some(kind) =
        victim.filter(|_| line.gain(line.moves.len().min(2)) == line.gain(line.moves.len()))
    else {
        return format!("It allows {}.", blow(line));
    };
    let state = match position.after(mv).is_attacked_by(!line.side(), mv.to()) {
        false => "undefended",
        true if line.moves.len() > 2 => return format!("It allows {}.", blow(line)),
        true if worth(position.moved_piece(mv).kind()) < worth(kind) => "under attack",
        true if position.see_at_least(mv, 1) => "too weakly defended",
        // It looks like a sacrifice, and the engine declines it.
        true if line.moves.len() == 1
            && line.end().legal_moves().iter().any(|it| it.to() == mv.to()) =>
        {
            return format!("It allows {}, since taking back would be no better.", blow(line));
        }
        true => return format!("It allows {}.", blow(line)),
    };
    let is_all = PieceKind::ALL
        .iter()
        .all(|&it| line.surplus(it, line.moves.len()) == i32::from(it == kind));
    let prize = if is_all { "wins it".to_owned() } else { prize(line) };
    format!("This leaves {} {state}: {} {prize}.", piece((kind, mv.to())), line.san(0..1))
}

pub fn piece((kind, square): (PieceKind, Square)) -> String {
    format!("the {kind} on {square}")
}

fn deed(line: &Variation, tactic: &Tactic) -> Option<String> {
    let mv = line.moves[tactic.ply];
    Some(match (tactic.motif, &tactic.targets[..]) {
        (Motif::Fork, [(one, _), (other, _), ..]) if one == other => format!("forks two {one}s"),
        (Motif::Fork, [(one, _), (other, _), ..]) => format!("forks {one} and {other}"),
        (Motif::Skewer, [(front, _), (back, _)]) => format!("skewers {front} and {back}"),
        (Motif::DiscoveredAttack, [(PieceKind::King, _)]) => "uncovers a check".to_owned(),
        (Motif::DiscoveredAttack, [(PieceKind::Pawn, _)]) if line.gain(line.moves.len()) > 2 => {
            return None;
        }
        (Motif::DiscoveredAttack, &[target]) => format!("uncovers an attack on {}", piece(target)),
        (Motif::Pin, &[pinned, (back, shielded)]) => {
            let is_new = attacks::between(mv.to(), shielded).has(pinned.1);
            let verb = if is_new { "pins" } else { "uses the pin of" };
            format!("{verb} {} to the {back}", piece(pinned))
        }
        (Motif::TrappedPiece, &[target]) => format!("traps {}", piece(target)),
        _ => return None,
    })
}

/// What has changed hands at the end of the line, such as `wins a rook for a pawn`.
fn prize(line: &Variation) -> String {
    let mut surplus = PieceKind::ALL.map(|kind| line.surplus(kind, line.moves.len()));
    let [pawn, knight, bishop, rook, queen, _] = &mut surplus;
    // A knight for a bishop is an even trade.
    if *knight * *bishop < 0 {
        let traded = knight.abs().min(bishop.abs()) * knight.signum();
        (*knight, *bishop) = (*knight - traded, *bishop + traded);
    }
    let (mut won, mut verb) = (Vec::new(), "wins");
    let queens = line.moves.iter().step_by(2).any(|mv| mv.promotion() == Some(PieceKind::Queen));
    if queens && *queen > 0 {
        (*pawn, *queen, verb) = (*pawn + 1, *queen - 1, "gains");
        won.push("a new queen".to_owned());
    } else if *rook == 1 && *knight + *bishop == -1 && *queen == 0 && *pawn >= 0 {
        (*rook, *knight, *bishop) = (0, 0, 0);
        won.push("the exchange".to_owned());
    }
    let listed = |sign: i32| {
        let kinds = PieceKind::ALL.into_iter().rev();
        kinds.filter_map(move |kind| amount(kind, sign * surplus[kind.index()]))
    };
    won.extend(listed(1));
    match Vec::from_iter(listed(-1)) {
        given if given.is_empty() => format!("{verb} {}", list(&won)),
        given => format!("{verb} {} for {}", list(&won), list(&given)),
    }
}

fn list(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

fn amount(kind: PieceKind, count: i32) -> Option<String> {
    Some(match count {
        ..=0 => return None,
        1 if kind == PieceKind::Queen => "the queen".to_owned(),
        1 => format!("a {kind}"),
        2 => format!("two {kind}s"),
        3 => format!("three {kind}s"),
        _ => format!("{count} {kind}s"),
    })
}
