//! The endings that the engine solves when it first meets them: a queen, a rook or two minor
//! pieces against a bare king, and any piece against any piece. A search would often miss their
//! wins, or waste the fifty moves.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::retrograde::{Material, Table, is_bare_king_lost};
use super::syzygy::Dtz;
use crate::board::{Color, Move, Position};

/// A slot stays empty while its table is being solved.
type Slot = &'static OnceLock<Table>;

static TABLES: Mutex<Vec<(Material, Slot)>> = Mutex::new(Vec::new());

/// The solution of one ending.
pub struct SolvedEnding {
    /// A table of wins for each side that has a piece.
    tables: Vec<(Color, &'static Table)>,
}

impl SolvedEnding {
    /// `None` if the ending in `position` cannot be solved here, or is not solved yet. Four pieces
    /// take a moment, so another thread solves them, and this one waits for as long as it
    /// `may_wait`.
    pub fn of(position: &Position, may_wait: impl Fn() -> bool) -> Option<Self> {
        let slot_of = |attacker| Some((attacker, slot(Material::of(position, attacker)?)));
        let slots: Vec<_> = Color::ALL.into_iter().filter_map(slot_of).collect();
        let mut tables = Vec::new();
        for (attacker, slot) in slots {
            while slot.get().is_none() && may_wait() {
                thread::sleep(Duration::from_millis(1));
            }
            tables.push((attacker, slot.get()?));
        }
        (!tables.is_empty()).then_some(Self { tables })
    }

    /// Whether every distance is one to mate, since the winner has nothing to capture.
    pub fn counts_to_mate(&self) -> bool {
        self.tables.len() == 1
    }

    /// The winner, and the plies until its mate or winning capture. `None` in a draw.
    fn win(&self, position: &Position) -> Option<(Color, u32)> {
        let win_of = |&(attacker, table): &(Color, &Table)| {
            Some((attacker, table.plies_to_win(position, attacker)?))
        };
        self.tables.iter().find_map(win_of)
    }

    /// The plies until mate after `mv`, against a bare king. `None` in a draw.
    pub fn plies_to_mate_after(&self, position: &Position, mv: Move) -> Option<u32> {
        if position.captured(mv).is_some() {
            return None;
        }
        self.win(&position.after(mv)).map(|(_, plies)| plies)
    }

    /// The distance that a Syzygy table would give for the position after `mv`. After a capture,
    /// only its sign is right.
    pub fn dtz_after(&self, position: &Position, mv: Move) -> Dtz {
        let next = position.after(mv);
        if position.captured(mv).is_some() {
            return Dtz::exact(-i32::from(is_bare_king_lost(&next)));
        }
        Dtz::exact(match self.win(&next) {
            None => 0,
            Some((winner, plies)) if winner == next.side_to_move() => plies as i32,
            Some((_, plies)) => -(plies.max(1) as i32),
        })
    }

    /// Best play by both sides up to the mate of a bare king.
    pub fn mating_line(&self, mut position: Position) -> Vec<Move> {
        let plies = self.win(&position).map_or(0, |(_, plies)| plies);
        let mut line = Vec::new();
        for plies_left in (0..plies).rev() {
            let is_best = |&mv: &Move| self.plies_to_mate_after(&position, mv) == Some(plies_left);
            let Some(best) = position.legal_moves().into_iter().find(is_best) else { break };
            position.play(best);
            line.push(best);
        }
        line
    }
}

/// The first call for this `material` starts to solve it.
fn slot(material: Material) -> Slot {
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, slot)) = tables.iter().find(|(known, _)| *known == material) {
        return slot;
    }
    let slot: Slot = Box::leak(Box::default());
    let solve = move || slot.get_or_init(|| Table::solve(material));
    // Three pieces are solved at once. So are four, if no thread can be had.
    let is_quick = matches!(material, Material::One(_));
    if is_quick || thread::Builder::new().spawn(solve).is_err() {
        solve();
    }
    tables.push((material, slot));
    slot
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_stalemates_and_loose_pieces_are_told_apart() {
        for (fen, win) in [
            ("7k/8/5BKN/8/8/8/8/8 b", Some((Color::White, 0))),
            ("8/8/8/8/8/5bkn/8/7K w", Some((Color::Black, 0))),
            ("7k/8/6K1/8/8/8/8/R7 w", Some((Color::White, 1))),
            ("7k/8/6KN/8/8/8/8/2B5 b", None),
            ("8/8/8/3kN3/8/8/8/K6B b", None),
            // The bishop is pinned, and the king has no move.
            ("kb5R/8/1K6/8/8/8/8/8 b", None),
            // The rook skewers king and queen.
            ("8/8/8/q2k4/8/8/8/1K5R w", Some((Color::White, 3))),
        ] {
            let position = Position::from_fen(fen).unwrap();
            assert_eq!(SolvedEnding::of(&position, || true).unwrap().win(&position), win, "{fen}");
        }
    }
}
