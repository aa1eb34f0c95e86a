//! A game as the script of the HTML report reads it. The script knows no rules of chess, so each
//! move says which squares it changes.
//!
//! `page/data.d.ts` declares these types for the script. The test below keeps the two equal.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::json::{self, Side};
use crate::analysis::exercise::Answer;
use crate::analysis::judging::judgement::{Judgement, winning_chances};
use crate::analysis::review::cleaning::without_commands;
use crate::analysis::review::{GameReview, MoveReview};
use crate::board::{Color, Move, Position, Square};
use crate::formats::pgn::{self, Damage, Movetext, Note, Turn};
use crate::game::ReportedScore;

/// A move's SAN, a space, and each changed square with its new piece or `-`, as in `Nf3 g1-f3N`.
/// The square that the piece leaves comes first, and the one that it reaches last.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
struct Step(String);

/// A score for White.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
struct Score {
    text: String,
    /// White's winning chances in percent.
    chances: f64,
}

/// All that the index shows of a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Heading {
    #[cfg_attr(test, ts(type = "number"))]
    number: u64,
    /// White's name, and Black's.
    players: [String; 2],
    opening: Option<String>,
    result: String,
    /// White's accuracy, and Black's.
    accuracy: [Option<f64>; 2],
}

/// What the index shows of a game that could not be read.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct DamagedHeading {
    #[cfg_attr(test, ts(type = "number"))]
    pub number: u64,
    pub error: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Game {
    /// The event, the site and the date, where they are known.
    facts: Vec<String>,
    damage: Vec<String>,
    /// The side of `--player`: 0 for White and 1 for Black.
    reader: Option<usize>,
    /// White's figures, and Black's.
    summaries: [Side; 2],
    /// The first position, in the form of a step's changes.
    start: String,
    /// How many half-moves came before the first one, by its move number.
    #[cfg_attr(test, ts(type = "number"))]
    first_ply: u64,
    /// The score before the first move. A game without moves has that of a draw.
    score: Score,
    notes: Vec<String>,
    moves: Vec<GameMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
struct GameMove {
    step: Step,
    score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<&'static str>,
    /// The first move of the refutation.
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<Step>,
    /// The time left after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    /// The user's comments and variations.
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Mark>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
struct Mark {
    /// `inaccuracy`, `mistake`, `blunder`, or `only` for the only move.
    kind: &'static str,
    verdict: String,
    reason: String,
    /// How many players of this rating would do better.
    advice: Option<String>,
    better: Vec<Step>,
    best_score: Score,
    refutation: Vec<Step>,
    /// For each turn of the exercise, every legal move, with the best one first. It may be empty.
    exercise: Vec<Vec<Try>>,
}

/// A move that the reader may try in an exercise.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
struct Try {
    /// The move and the reply to it. A right move that has more to show has its whole line.
    line: Vec<Step>,
    score: Score,
    /// What is wrong with the move. A right one has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    objection: Option<String>,
}

impl Step {
    /// `None` is a null move.
    fn new(position: &Position, mv: Option<Move>) -> Self {
        let Some(mv) = mv else { return Self("-- ".to_owned()) };
        let next = position.after(mv);
        let landing = position.landing_square(mv);
        let is_other_change = |&square: &Square| {
            square != landing && next.piece_at(square) != position.piece_at(square)
        };
        let others = (position.occupied() | next.occupied()).into_iter().filter(is_other_change);
        let mut text = format!("{} {}-", position.san(mv), mv.from());
        // In castling, the rook's old square comes second.
        let rook = mv.is_castling().then_some(mv.to());
        text.extend(rook.map(|square| format!("{square}-")));
        for square in others.chain([landing]) {
            match next.piece_at(square) {
                Some(piece) => text += &format!("{square}{}", piece.letter()),
                None if square != mv.from() && Some(square) != rook => {
                    text += &format!("{square}-")
                }
                None => {}
            }
        }
        Self(text)
    }

    fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let line = Movetext::of(moves.iter().copied());
        line.walk(start).map(|(position, turn)| Self::new(&position, turn.mv)).collect()
    }
}

impl Score {
    fn new(for_white: ReportedScore) -> Self {
        let text = match for_white {
            ReportedScore::Mates(0) | ReportedScore::Mated(0) => "#".to_owned(),
            _ => for_white.in_words(),
        };
        Self { text, chances: json::rounded(winning_chances(for_white), 1) }
    }
}

impl Heading {
    pub fn new(number: u64, review: &GameReview) -> Self {
        Self {
            number,
            players: Color::ALL.map(|color| player_name(&review.game, color)),
            opening: review.opening.as_ref().map(ToString::to_string),
            result: review.game.result(),
            accuracy: Color::ALL
                .map(|color| review.summary(color).accuracy.map(|it| json::rounded(it, 1))),
        }
    }
}

fn player_name(game: &pgn::Game, color: Color) -> String {
    let name = game.tag(&color.to_string()).filter(|name| !["", "?"].contains(name));
    name.map_or(color.to_string(), str::to_owned)
}

impl Game {
    pub fn new(review: &GameReview, damage: &[Damage], reader: Option<Color>) -> Self {
        let game = &review.game;
        let start = &game.start;
        let facts = ["Event", "Site", "Date"].into_iter().filter_map(|name| game.tag(name));
        let moves = game.main.turns.iter().zip(&review.moves);
        let earlier_moves = u64::from(start.move_number()).max(1) - 1;
        Self {
            facts: facts
                .filter(|fact| fact.contains(char::is_alphanumeric))
                .map(String::from)
                .collect(),
            damage: damage.iter().map(ToString::to_string).collect(),
            reader: reader.map(Color::index),
            summaries: Color::ALL.map(|color| review.summary(color).into()),
            start: start
                .placements()
                .map(|(piece, square)| format!("{square}{}", piece.letter()))
                .collect(),
            first_ply: 2 * earlier_moves + start.side_to_move().index() as u64,
            score: Score::new(
                review.moves.first().map_or(ReportedScore::DRAW, |first| first.best_eval),
            ),
            notes: users_notes(&game.main.leading_notes, start),
            moves: moves.map(|(turn, review)| GameMove::new(turn, review)).collect(),
        }
    }
}

impl GameMove {
    fn new(turn: &Turn, review: &MoveReview) -> Self {
        let position = &review.position;
        let next = turn.position_after(position);
        Self {
            step: Step::new(position, turn.mv),
            score: Score::new(review.eval),
            sign: Some(review.sign()).filter(|sign| !sign.is_empty()),
            threat: review.refutation().first().map(|&mv| Step::new(&next, Some(mv))),
            clock: clock(&turn.notes).map(String::from),
            notes: Some(users_notes(&turn.notes, position)).filter(|notes| !notes.is_empty()),
            mark: Mark::new(review, &next),
        }
    }
}

impl Mark {
    /// `next` is the position after the move.
    fn new(review: &MoveReview, next: &Position) -> Option<Self> {
        let kind = match review.judgement {
            Some(judgement) => judgement.name(),
            None if review.is_only_move => "only",
            None => Judgement::Inaccuracy.name(),
        };
        let better = if review.is_criticised() { review.best_line() } else { &[] };
        let mut position = review.position.clone();
        let mut exercise = Vec::new();
        for answers in &review.exercise {
            exercise.push(answers.iter().map(|answer| Try::new(&position, answer)).collect());
            for &mv in answers[0].line.moves.iter().take(2) {
                position.play(mv);
            }
        }
        Some(Self {
            kind,
            verdict: review.verdict()?,
            reason: review.reason()?.to_owned(),
            advice: review.advice(),
            better: Step::line(&review.position, better),
            best_score: Score::new(review.best_eval),
            refutation: Step::line(next, review.refutation()),
            exercise,
        })
    }
}

impl Try {
    fn new(position: &Position, answer: &Answer) -> Self {
        let moves = &answer.line.moves;
        let plies = if answer.goes_on { moves.len() } else { moves.len().min(2) };
        Self {
            line: Step::line(position, &moves[..plies]),
            score: Score::new(
                answer.line.score_after_first_move().for_white(position.side_to_move()),
            ),
            objection: answer.objection.clone(),
        }
    }
}

/// The time left, from a `[%clk]` command.
fn clock(notes: &[Note]) -> Option<&str> {
    notes.iter().find_map(|note| {
        let Note::Comment(text) = note else { return None };
        let (_, rest) = text.split_once("[%clk")?;
        let (time, _) = rest.split_once(']')?;
        Some(time.trim())
    })
}

/// The user's comments, and their variations in parentheses.
fn users_notes(notes: &[Note], position: &Position) -> Vec<String> {
    let text = |note: &Note| match note {
        Note::Comment(text) | Note::OwnComment(text) => Some(without_commands(text)),
        Note::Variation(line) => Some(format!("({})", line.to_text(position))),
        Note::Nag(_) => None,
    };
    notes.iter().filter_map(text).filter(|text| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::review::phase::ByPhase;

    const DECLARATIONS: &str =
        concat!(env!("CARGO_MANIFEST_DIR"), "/src/analysis/report/page/data.d.ts");

    /// After a change to the types, run it once with `UPDATE_TYPES=1` to write the file anew.
    #[test]
    fn the_script_declares_the_types_that_are_written() {
        let config = &ts_rs::Config::default();
        let declarations = [
            Step::decl(config),
            Score::decl(config),
            Heading::decl(config),
            DamagedHeading::decl(config),
            ByPhase::<f64>::decl(config),
            Side::decl(config),
            Game::decl(config),
            GameMove::decl(config),
            Mark::decl(config),
            Try::decl(config),
        ];
        let lines = declarations.iter().flat_map(|declaration| declaration.lines().chain([""]));
        let lines: Vec<_> = lines.map(str::trim_end).collect();
        let expected = format!("// Made from `page_data.rs` by its test.\n\n{}", lines.join("\n"));
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(DECLARATIONS, &expected).unwrap();
        }
        assert_eq!(std::fs::read_to_string(DECLARATIONS).unwrap().replace('\r', ""), expected);
    }
}
