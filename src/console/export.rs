//! Saved games as PGN.

use std::io::Write;

use super::clock::ClockFace;
use super::rules::Rules;
use super::saved::SavedGame;
use super::{ConsoleError, Store};
use crate::board::{Color, Move, Position, Variant};
use crate::formats::pgn::{Game, Movetext, Note};

/// Writes one game, or all of them from the oldest.
pub fn export(store: &Store, id: Option<i64>, out: &mut impl Write) -> Result<(), ConsoleError> {
    for id in id.map_or_else(|| store.ids(), |id| Ok(vec![id]))? {
        write!(out, "{}", to_pgn(&store.load(id)?))?;
    }
    Ok(out.flush()?)
}

pub fn to_pgn(saved: &SavedGame) -> Game {
    let header = &saved.header;
    let start = saved.record.start();
    let mut game = Game { start: start.clone(), main: movetext(saved), ..Game::default() };
    let (result, ending) =
        header.end.map_or(("*", "unfinished"), |end| (end.result(), end.reason()));
    game.set_tag("Event", &format!("Terminal game {}", header.id));
    game.set_tag("Site", "?");
    game.set_tag("Date", &header.started_as("%Y.%m.%d"));
    game.set_tag("Round", "-");
    game.set_tag("White", &header.setup.name(Color::White));
    game.set_tag("Black", &header.setup.name(Color::Black));
    game.set_tag("Result", result);
    game.set_tag("Time", &header.started_as("%H:%M:%S"));
    game.set_tag("Ending", ending);
    if let Some(clock) = header.setup.clock {
        game.set_tag("TimeControl", &clock.as_tag());
    }
    if header.had_help == Some(true) {
        game.set_tag("Help", "yes");
    }
    if let Some(opening) = saved.opening() {
        game.set_tag("ECO", opening.eco);
        game.set_tag("Opening", opening.name);
    }
    if header.setup.rules == Rules::KingCapture {
        game.set_tag("Rules", "king-capture");
    }
    if start.implied_variant() == Variant::Chess960 {
        game.set_tag("Variant", "Chess960");
    }
    if *start != Position::default() {
        game.set_tag("SetUp", "1");
        game.set_tag("FEN", &start.fen());
    }
    game
}

/// PGN holds only standard chess, so a king-capture game goes on in a comment from the first
/// move that standard chess would forbid or end the game with.
fn movetext(saved: &SavedGame) -> Movetext {
    let history = saved.record.history();
    let rules = saved.header.setup.rules;
    let is_standard = |(position, mv): &&(Position, Move)| {
        rules == Rules::Standard || (position.is_legal(*mv) && position.after(*mv).has_legal_move())
    };
    let mut line = Movetext::of(history.iter().take_while(is_standard).map(|&(_, mv)| mv));
    for (turn, &left) in line.turns.iter_mut().zip(&saved.times.after_moves) {
        turn.notes.push(Note::Comment(format!("[%clk {:#}]", ClockFace(left))));
    }
    let rest: Vec<_> = history[line.turns.len()..]
        .iter()
        .map(|(position, mv)| format!("{}{}", position.move_label(), rules.san(position, *mv)))
        .collect();
    if !rest.is_empty() {
        let comment = format!("Under king-capture rules the game went on: {}", rest.join(" "));
        line.last_notes().push(Note::OwnComment(comment));
    }
    line
}
