//! The file of `--starts`, whose content tells its kind: FEN or EPD, PGN, or labelled games.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use super::labelled::{self, LabelledGames};
use crate::board::notation::PieceLetters;
use crate::board::{Key, Position};
use crate::formats::pgn::{Damage, GameReader, GameText};
use crate::formats::text::{self, DecodeError, Lines, counted, one_line};
use crate::formats::{epd, starts};
use crate::lab::error::FileFlaw;

/// The reading stops here, so that a huge file costs neither much memory nor much time.
const MAX_STARTS: usize = 1_000_000;
/// A game of PGN gives its positions from the first of these plies to the last.
const FIRST_PLY: usize = 5;
const LAST_PLY: usize = 23;
/// So much of a file is looked at to tell its kind.
const HEAD_BYTES: usize = 1 << 16;
/// A board in FEN has seven slashes. A word with at least this many is taken for a board, even a
/// faulty one, since no date or result has so many.
const MIN_BOARD_SLASHES: usize = 4;

/// The different positions that were read so far, in order.
#[derive(Default)]
struct DistinctStarts {
    positions: Vec<Position>,
    keys: HashSet<Key>,
}

impl DistinctStarts {
    fn add(&mut self, positions: impl IntoIterator<Item = Position>) {
        for position in positions {
            if !self.is_full() && self.keys.insert(position.key()) {
                self.positions.push(position);
            }
        }
    }

    fn is_full(&self) -> bool {
        self.positions.len() >= MAX_STARTS
    }
}

/// Returns at least one position. The file is read once from its start, so it may be a pipe.
pub fn read(path: &Path) -> Result<Vec<Position>, FileFlaw> {
    let mut file = File::open(path)?;
    let mut head = Vec::new();
    file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let input = Cursor::new(head.clone()).chain(file);
    let mut found = DistinctStarts::default();
    if head.starts_with(&labelled::MAGIC) {
        read_labelled(BufReader::new(input), &mut found)?;
    } else if holds_fens(&head) {
        read_fens(input, &mut found)?;
    } else {
        match text::decode(input, None, drop) {
            // That error advises a flag which only `engine` has.
            Err(DecodeError::NotText) => return Err(FileFlaw::UnknownKind),
            decoded => read_pgn(decoded?, path, &mut found)?,
        }
    }
    if found.positions.is_empty() { Err(FileFlaw::Empty) } else { Ok(found.positions) }
}

/// Whether a board in FEN comes before the first tag, comment or move of PGN.
fn holds_fens(head: &[u8]) -> bool {
    let is_board = |word: &str| word.matches('/').count() >= MIN_BOARD_SLASHES;
    let lines = Lines::new(head, HEAD_BYTES).filter_map(Result::ok);
    lines
        .filter(|line| !epd::is_blank(line))
        .take_while(|line| !["[", "{", "1."].iter().any(|it| text::trim(line).starts_with(it)))
        .any(|line| {
            let (first_word, _) = text::split_word(text::trim(&line));
            is_board(first_word)
        })
}

fn read_labelled(input: impl Read, found: &mut DistinctStarts) -> Result<(), FileFlaw> {
    let mut games = LabelledGames::new(input)?;
    while !found.is_full() {
        let Some(positions) = games.next_game()? else { break };
        found.add(positions);
    }
    Ok(())
}

fn read_fens(input: impl Read, found: &mut DistinctStarts) -> Result<(), FileFlaw> {
    let mut positions = starts::positions(input);
    while !found.is_full() {
        let Some(position) = positions.next() else { break };
        found.add([position?]);
    }
    Ok(())
}

/// Large collections have a few damaged games, so those get only a warning if any game is sound.
fn read_pgn(input: impl Read, path: &Path, found: &mut DistinctStarts) -> Result<(), FileFlaw> {
    let mut games = GameReader::new(input);
    let mut first_damage = None;
    let mut damaged_games = 0;
    while !found.is_full() {
        let Some(game) = games.next() else { break };
        match opening_positions(&game?) {
            Ok(positions) => found.add(positions),
            Err(damage) => {
                first_damage.get_or_insert(damage);
                damaged_games += 1;
            }
        }
    }
    let Some(damage) = first_damage else { return Ok(()) };
    if found.positions.is_empty() {
        return Err(FileFlaw::OnlyDamage(damage));
    }
    let games = counted(damaged_games, "damaged game is", "damaged games are");
    let damage = one_line(&damage.to_string());
    eprintln!("lab: {}: {games} left out; the first: {damage}", path.display());
    Ok(())
}

/// A game that ends before `FIRST_PLY`, as the lines of a book may, gives its last position.
fn opening_positions(text: &GameText) -> Result<Vec<Position>, Damage> {
    let parsed = text.parse(&PieceLetters::ENGLISH)?;
    if let Some(damage) = parsed.damage.into_iter().next() {
        return Err(damage);
    }
    let moves = parsed.game.main.turns.iter().map_while(|turn| turn.mv);
    let mut positions = vec![parsed.game.start];
    for (ply, mv) in moves.take(LAST_PLY).enumerate() {
        positions.push(positions[ply].after(mv));
    }
    Ok(positions.split_off(FIRST_PLY.min(positions.len() - 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts_of(content: &str) -> Vec<Position> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        read(file.path()).unwrap()
    }

    #[test]
    fn a_game_gives_its_plies_from_5_to_23_and_a_second_copy_adds_nothing() {
        let game = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 \
                    8. c3 O-O 9. h3 Na5 10. Bc2 c5 11. d4 Qc7 12. Nbd2 Nc6 13. d5 Nd8 *\n\n";
        let starts = starts_of(&game.repeat(2));
        assert_eq!(starts.len(), 19);
        assert!(starts[0].fen().ends_with("/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3"));
        assert!(starts[18].fen().ends_with("/PPBN1PP1/R1BQR1K1 b - - 2 12"));
    }

    #[test]
    fn a_short_game_gives_its_last_position() {
        let fen = "4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 1";
        let starts = starts_of(&format!("[FEN \"{fen}\"]\n\n*\n\n1. d4 d5 *\n"));
        let after_d5 = "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2";
        assert_eq!(starts.iter().map(Position::fen).collect::<Vec<_>>(), [fen, after_d5]);
    }

    #[test]
    fn every_position_of_a_file_of_format_1_is_read() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.games");
        assert_eq!(read(&path).unwrap().len(), 1471);
    }
}
