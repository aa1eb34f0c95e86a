//! Putting a line that wins material or mates into words.

use std::collections::BTreeSet;

use super::features::{kind_on, name_on, reach, safe_squares};
use super::tactics::{self, Motif, Tactic};
use super::variation::{Variation, value};
use crate::board::{Bitboard, PieceKind, attacks};

/// A sentence spells out no more plies than this.
pub const MAX_SPELT_PLIES: usize = 7;

/// A move of a line, and the words for the tactic that it makes.
struct KeyMove {
    ply: usize,
    /// Such as `forks the king on g8 and the rook on c8`.
    words: String,
}

/// The first move and what comes of it, such as `Qe7+, which mates in 3`.
pub fn describe(line: &Variation) -> String {
    let first = line.san(0..1);
    let plies = line.moves.len();
    let outcome = outcome(line);
    match key_move(line) {
        Some(KeyMove { ply: 0, words }) => format!("{first}, which {words} and {outcome}"),
        Some(KeyMove { ply, words }) => {
            let key = line.san(ply..ply + 1);
            if line.is_mate() || ply >= MAX_SPELT_PLIES {
                format!("{first}, which {outcome}: later {key} {words}")
            } else {
                format!("{first}: after {}, {key} {words} and {outcome}", line.san(1..ply))
            }
        }
        None if line.is_mate() || plies <= 2 => format!("{first}, which {outcome}"),
        // If the first move simply takes a piece, the rest is only the loser's struggle.
        None if line.start().see_at_least(line.moves[0], 200)
            && line.start().piece_at(line.moves[0].to()).is_some()
            && line.gain(1) >= line.final_gain() =>
        {
            let square = line.moves[0].to();
            let is_all = |kind| line.pieces_won(kind, plies) == line.pieces_won(kind, 1);
            if PieceKind::ALL.into_iter().all(is_all) {
                return format!("{first}, which {outcome}");
            }
            format!(
                "{first}, which takes {} and in the end {outcome}",
                name_on(line.start(), square)
            )
        }
        None if plies <= MAX_SPELT_PLIES => {
            format!("{first}, which {outcome} after {}", line.san(1..plies))
        }
        None => format!("{first}, which {outcome} within {} moves", plies.div_ceil(2)),
    }
}

/// Whether `describe` would name a tactic.
pub fn has_tactic(line: &Variation) -> bool {
    key_move(line).is_some()
}

/// The motifs that the words for this `line` tell of.
pub fn told_motifs(line: &Variation) -> BTreeSet<Motif> {
    let tactics = tactics::find(line);
    let named = tactics.iter().find(|tactic| tactic_in_words(line, tactic).is_some());
    let is_told = |motif: &Motif| match motif {
        Motif::BackRankMate => true,
        Motif::Promotion => !line.is_mate() && material_won(line).contains("a new"),
        Motif::HangingPiece => named.is_none() && !line.is_mate(),
        _ => named.is_some_and(|tactic| tactic.motif == *motif),
    };
    tactics.iter().map(|tactic| tactic.motif).filter(is_told).collect()
}

/// A whole sentence, if the `line` does no more than take a piece that was left to be taken.
pub fn piece_left_hanging(line: &Variation) -> Option<String> {
    let position = line.start();
    let capture = line.moves[0];
    let kind = position.piece_at(capture.to())?.kind();
    let plies = line.moves.len();
    if line.is_mate() || has_tactic(line) || line.gain(plies.min(2)) != line.final_gain() {
        return None;
    }
    let state = if !position.after(capture).is_attacked_by(!line.side(), capture.to()) {
        "undefended"
    } else if plies > 2 {
        return None;
    } else if value(position.moved_piece(capture).kind()) < value(kind) {
        "under attack"
    } else if position.see_at_least(capture, 1) {
        "too weakly defended"
    } else {
        return None;
    };
    let is_all =
        PieceKind::ALL.iter().all(|&it| line.pieces_won(it, plies) == i32::from(it == kind));
    let outcome = if is_all { "wins it".to_owned() } else { outcome(line) };
    Some(format!(
        "This leaves {} {state}: {} {outcome}.",
        name_on(position, capture.to()),
        line.san(0..1)
    ))
}

fn key_move(line: &Variation) -> Option<KeyMove> {
    let with_words =
        |tactic: &Tactic| Some(KeyMove { ply: tactic.ply, words: tactic_in_words(line, tactic)? });
    let by_motif = tactics::find(line).iter().find_map(with_words);
    by_motif.or_else(|| Some(KeyMove { ply: 0, words: beaten_defender(line)? }))
}

/// `None` for a motif that the words for the gain or the mate already tell.
fn tactic_in_words(line: &Variation, tactic: &Tactic) -> Option<String> {
    let position = &line.positions[tactic.ply + 1];
    let name = |square| name_on(position, square);
    Some(match (tactic.motif, &tactic.targets[..]) {
        (Motif::Fork, &[one, other, ..]) => format!("forks {} and {}", name(one), name(other)),
        (Motif::Skewer, &[front, back]) => format!("skewers {} and {}", name(front), name(back)),
        (Motif::DiscoveredAttack, &[target]) if kind_on(position, target) == PieceKind::King => {
            format!("uncovers a check on {}", name(target))
        }
        (Motif::DiscoveredAttack, &[target]) => format!("uncovers an attack on {}", name(target)),
        (Motif::Pin, &[pinned, shielded]) => {
            let is_new = attacks::between(line.moves[tactic.ply].to(), shielded).has(pinned);
            let verb = if is_new { "pins" } else { "uses the pin of" };
            format!("{verb} {} to {}", name(pinned), name(shielded))
        }
        (Motif::TrappedPiece, &[target]) => {
            let before = &line.positions[tactic.ply];
            let was_trapped = before.is_attacked_by(line.side(), target)
                && safe_squares(before, target) == Some(Bitboard::EMPTY);
            match was_trapped {
                true => format!("keeps {} trapped", name(target)),
                false => format!("traps {}", name(target)),
            }
        }
        _ => return None,
    })
}

/// The words for an exchange that takes away a defender, after which what it guarded falls.
fn beaten_defender(line: &Variation) -> Option<String> {
    let &[first, recapture, second, ..] = &line.moves[..] else { return None };
    let start = line.start();
    let target = second.to();
    let is_combination = recapture.to() == first.to()
        && target != first.to()
        && !start.see_at_least(first, 150)
        && start.of_color(!line.side()).has(target)
        && start.is_legal(second)
        && !start.see_at_least(second, 50)
        && line.positions[2].see_at_least(second, 50);
    if !is_combination {
        None
    } else if reach(start, first.to()).has(target) {
        Some(format!("removes the defender of {}", name_on(start, target)))
    } else if reach(start, recapture.from()).has(target)
        && !reach(&line.positions[2], first.to()).has(target)
    {
        Some(format!(
            "overloads {}, the defender of {},",
            name_on(start, recapture.from()),
            name_on(start, target)
        ))
    } else {
        None
    }
}

/// The mate, or what has changed hands at the end of the line, such as `wins a rook for a pawn`.
fn outcome(line: &Variation) -> String {
    if !line.is_mate() {
        return material_won(line);
    }
    let is_on_back_rank = tactics::find(line).iter().any(|it| it.motif == Motif::BackRankMate);
    let place = if is_on_back_rank { " on the back rank" } else { "" };
    match line.moves.len() {
        1 => format!("is checkmate{place}"),
        plies => format!("mates in {}{place}", plies.div_ceil(2)),
    }
}

fn material_won(line: &Variation) -> String {
    let mut counts = PieceKind::ALL.map(|kind| line.pieces_won(kind, line.moves.len()));
    let [pawns, knights, bishops, rooks, queens, _] = &mut counts;
    let mut verb = "wins";
    let mut won = Vec::new();
    // A pawn that has become a piece was not given away.
    let promotion = line.moves.iter().step_by(2).find_map(|mv| mv.promotion());
    let promoted = match promotion {
        Some(PieceKind::Queen) => Some(&mut *queens),
        Some(PieceKind::Rook) => Some(&mut *rooks),
        Some(PieceKind::Knight) => Some(&mut *knights),
        _ => None,
    };
    if let Some((kind, count)) = promotion.zip(promoted).filter(|(_, count)| **count > 0) {
        *count -= 1;
        *pawns += 1;
        verb = "gains";
        won.push(format!("a new {kind}"));
    }
    // A knight for a bishop is an even trade.
    if *knights * *bishops < 0 {
        let traded = knights.abs().min(bishops.abs()) * knights.signum();
        *knights -= traded;
        *bishops += traded;
    }
    if won.is_empty() && *rooks == 1 && *knights + *bishops == -1 && *queens == 0 && *pawns >= 0 {
        *rooks = 0;
        *knights = 0;
        *bishops = 0;
        won.push("the exchange".to_owned());
    }
    let amounts = |sign: i32| {
        let greatest_first = PieceKind::ALL.into_iter().rev();
        greatest_first.filter_map(move |kind| amount(kind, sign * counts[kind.index()]))
    };
    won.extend(amounts(1));
    let given: Vec<_> = amounts(-1).collect();
    if given.is_empty() {
        format!("{verb} {}", list(&won))
    } else {
        format!("{verb} {} for {}", list(&won), list(&given))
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
