//! The JSON report.

use serde_json::{Map, Value, json};

use crate::analysis::judging::judgement::Judgement;
use crate::analysis::review::phase::GamePhase;
use crate::analysis::review::{GameReview, MoveReview};
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Damage, GameText, Movetext, Note, Turn};
use crate::game::ReportedScore;

pub fn score(score: ReportedScore) -> Value {
    match score {
        ReportedScore::Centipawns(centipawns) => json!({ "cp": centipawns }),
        ReportedScore::Mates(moves) => json!({ "mate": moves }),
        ReportedScore::Mated(moves) => json!({ "mate": -i64::from(moves) }),
        ReportedScore::TablebaseWin(dtz) => {
            json!({ "cp": score.as_centipawns(), "tablebase": "win", "dtz": dtz })
        }
        ReportedScore::TablebaseLoss(dtz) => {
            json!({ "cp": score.as_centipawns(), "tablebase": "loss", "dtz": dtz })
        }
    }
}

pub fn san(start: &Position, moves: &[Move]) -> Value {
    let line = Movetext::of(moves.iter().copied());
    line.walk(start).map(|(position, turn)| turn.san(&position)).collect()
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

pub fn game(number: u64, review: &GameReview, damage: &[Damage]) -> Value {
    let game = &review.game;
    let tags: Map<_, _> =
        game.tags.iter().map(|tag| (tag.name.clone(), json!(tag.value))).collect();
    let moves: Vec<_> = game
        .main
        .turns
        .iter()
        .zip(&review.moves)
        .map(|(turn, review)| one_move(turn, review))
        .collect();
    let place = |it: &Damage| json!({ "line": it.line, "error": it.cause.to_string() });
    json!({
        "number": number,
        "tags": tags,
        "result": game.result(),
        "opening": review.opening.as_ref().map(|it| json!({ "eco": it.eco, "name": it.name })),
        "white": player(review, Color::White),
        "black": player(review, Color::Black),
        "comments": comments(&game.main.leading_notes),
        "moves": moves,
        "damage": damage.iter().map(place).collect::<Vec<_>>(),
    })
}

pub fn damaged(game: &GameText, damage: &Damage) -> Value {
    json!({ "number": game.number, "error": damage.cause.to_string(), "line": damage.line, "text": game.text })
}

pub fn player(review: &GameReview, color: Color) -> Value {
    let summary = review.summary(color);
    let [inaccuracies, mistakes, blunders] = summary.faults;
    let phase = |phase: GamePhase| {
        (phase.name().to_owned(), json!(summary.phase_accuracy[phase as usize].map(tenths)))
    };
    json!({
        "accuracy": summary.accuracy.map(tenths),
        "inaccuracies": inaccuracies,
        "mistakes": mistakes,
        "blunders": blunders,
        "mean_centipawn_loss": summary.mean_centipawn_loss.map(tenths),
        "phase_accuracy": Map::from_iter(GamePhase::ALL.map(phase)),
    })
}

fn one_move(turn: &Turn, review: &MoveReview) -> Value {
    let position = &review.position;
    let motifs = review.explanation.iter().flat_map(|explanation| &explanation.motifs);
    let nags = turn
        .notes
        .iter()
        .filter_map(|note| if let Note::Nag(nag) = note { Some(nag) } else { None });
    json!({
        "fen": position.fen(),
        "san": review.san,
        "eval": score(review.eval),
        "loss": review.loss.map(tenths),
        "judgement": review.fault.map(Judgement::name),
        "missed_mate": review.missed_mate,
        "allowed_mate": review.allowed_mate,
        "best_eval": score(review.best_eval),
        "best_line": san(position, &review.best_line),
        "only_move": review.is_only_move,
        "phase": review.phase.name(),
        "reason": review.reason(),
        "refutation": san(&turn.position_after(position), review.refutation()),
        "motifs": motifs.map(|motif| motif.names().0).collect::<Vec<_>>(),
        "nags": nags.collect::<Vec<_>>(),
        "comments": comments(&turn.notes),
        "variations": variations(&turn.notes, position),
    })
}

fn comments(notes: &[Note]) -> Vec<&String> {
    notes
        .iter()
        .filter_map(|note| if let Note::Comment(text) = note { Some(text) } else { None })
        .collect()
}

fn variations(notes: &[Note], position: &Position) -> Vec<String> {
    let movetext = |note: &Note| {
        if let Note::Variation(line) = note { Some(line.to_text(position)) } else { None }
    };
    notes.iter().filter_map(movetext).collect()
}
