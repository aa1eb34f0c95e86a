//! A game's mistakes as puzzles: a PGN game for each, whose main line is the solution.

use crate::analysis::review::{GameReview, MoveReview};
use crate::board::Color;
use crate::formats::pgn::{Game, Movetext, Note};

/// The tags of the game that each of its puzzles keeps.
const KEPT_TAGS: [&str; 5] = ["Site", "Date", "Round", "White", "Black"];

/// The puzzles of the `solver`, or else of both sides.
pub fn of_game(review: &GameReview, solver: Option<Color>) -> String {
    let is_wanted = |it: &&MoveReview| solver.is_none_or(|color| it.mover() == color);
    let puzzles = review.moves.iter().filter(is_wanted).filter_map(|it| puzzle(&review.game, it));
    puzzles.map(|puzzle| puzzle.to_string()).collect()
}

fn puzzle(game: &Game, review: &MoveReview) -> Option<Game> {
    let explanation = review.puzzle_explanation()?;
    let mover = review.mover();
    let label = format!("{} {}", review.position.move_label(), review.san);

    let mut puzzle = Game { start: review.position.clone(), ..Game::default() };
    puzzle.set_tag("Event", &format!("Better than {label}"));
    for name in KEPT_TAGS {
        puzzle.set_tag(name, game.tag(name).unwrap_or("?"));
    }
    puzzle.set_tag("Result", "*");
    if game.tag("Variant") == Some("Chess960") {
        puzzle.set_tag("Variant", "Chess960");
    }
    puzzle.set_tag("SetUp", "1");
    puzzle.set_tag("FEN", &review.position.fen());
    // Lichess turns the board by this tag.
    puzzle.set_tag("Orientation", &mover.to_string().to_lowercase());

    // The solution ends with a move of the solver's.
    let plies = explanation.better_plies.clamp(1, review.best_line().len().max(1));
    let solution = review.best_line().get(..plies - (plies + 1) % 2)?;
    puzzle.main = Movetext::of(solution.iter().copied());
    let task = format!("{mover} to move. Find a better move than {}.", review.san);
    puzzle.main.leading_notes.push(Note::OwnComment(task));

    let mut mistake = Movetext::of(review.mv.into_iter().chain(explanation.refutation.clone()));
    let notes = &mut mistake.turns[0].notes;
    notes.extend(review.nag().map(Note::Nag));
    notes.extend(explanation.reason.clone().map(Note::OwnComment));
    puzzle.main.turns[0].notes.push(Note::Variation(mistake));
    Some(puzzle)
}
