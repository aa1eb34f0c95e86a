//! The names of openings, from Lichess's public list (CC0).

pub use esca::openings::Opening;

use crate::board::Position;

/// The name of the last of a game's `positions` that has one. Transpositions get the same name.
pub fn name_of<'a>(positions: impl IntoIterator<Item = &'a Position>) -> Option<Opening> {
    /// No named line is longer.
    const MAX_PLIES: usize = 60;
    let name = |position: &Position| {
        esca::openings::lookup(&esca::Position::from_fen(&position.fen()).ok()?)
    };
    positions.into_iter().take(MAX_PLIES).filter_map(name).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(moves: &str) -> Option<String> {
        let mut positions = vec![Position::default()];
        for text in moves.split_whitespace() {
            let last = positions.last().unwrap();
            positions.push(last.after(last.parse_move(text).unwrap()));
        }
        name_of(&positions).map(|opening| opening.to_string())
    }

    #[test]
    fn a_transposition_has_the_same_name_which_lasts_when_the_game_goes_on() {
        for moves in ["e4 e5 Nf3 Nc6 Bb5", "Nf3 Nc6 e4 e5 Bb5 Rb8"] {
            assert_eq!(name(moves).unwrap(), "C60 Ruy Lopez");
        }
        assert_eq!(name(""), None);
    }
}
