//! The JSON report. Each type here is an object of it, and `docs/analysis.md` lists their fields.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::analysis::reason::Motif;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::analysis::judging::judgement::Judgement;
use crate::analysis::player::results::Results;
use crate::analysis::player::summary::{OpeningGames, PlayerMistake, PlayerSummary};
use crate::analysis::review::phase::ByPhase;
use crate::analysis::review::{GameReview, MoveReview, SideSummary};
use crate::analysis::rounding::rounded;
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Damage, GameText, Movetext, Note, Turn};
use crate::game::ReportedScore;

/// A value as JSON on one line.
pub fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all our keys are strings")
}

/// The names of `moves` that are played in turn from `start`.
pub fn san(start: &Position, moves: &[Move]) -> Vec<String> {
    let line = Movetext::of(moves.iter().copied());
    line.walk(start).map(|(position, turn)| turn.san(&position)).collect()
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Score {
    Centipawns { cp: i32 },
    Mate { mate: i64 },
    Tablebase { cp: i32, tablebase: &'static str, dtz: Option<u32> },
}

impl From<ReportedScore> for Score {
    fn from(score: ReportedScore) -> Self {
        let cp = score.as_centipawns();
        match score {
            ReportedScore::Centipawns(_) => Self::Centipawns { cp },
            ReportedScore::Mates(moves) => Self::Mate { mate: moves.into() },
            ReportedScore::Mated(moves) => Self::Mate { mate: -i64::from(moves) },
            ReportedScore::TablebaseWin(dtz) => Self::Tablebase { cp, tablebase: "win", dtz },
            ReportedScore::TablebaseLoss(dtz) => Self::Tablebase { cp, tablebase: "loss", dtz },
        }
    }
}

#[derive(Serialize)]
pub struct Game<'a> {
    number: u64,
    tags: Map<String, Value>,
    result: String,
    opening: Option<Opening>,
    white: Side,
    black: Side,
    comments: Vec<&'a str>,
    moves: Vec<ReviewedMove<'a>>,
    damage: Vec<DamagedPlace>,
}

#[derive(Serialize)]
struct Opening {
    eco: &'static str,
    name: &'static str,
}

#[derive(Serialize)]
struct DamagedPlace {
    line: u64,
    error: String,
}

impl<'a> Game<'a> {
    pub fn new(number: u64, review: &'a GameReview, damage: &[Damage]) -> Self {
        let game = &review.game;
        let moves = game.main.turns.iter().zip(&review.moves);
        Self {
            number,
            tags: game
                .tags
                .iter()
                .map(|tag| (tag.name.clone(), tag.value.clone().into()))
                .collect(),
            result: game.result(),
            opening: review.opening.as_ref().map(|it| Opening { eco: it.eco, name: it.name }),
            white: review.summary(Color::White).into(),
            black: review.summary(Color::Black).into(),
            comments: comments(&game.main.leading_notes),
            moves: moves.map(|(turn, review)| ReviewedMove::new(turn, review)).collect(),
            damage: damage
                .iter()
                .map(|it| DamagedPlace { line: it.line, error: it.cause.to_string() })
                .collect(),
        }
    }
}

#[derive(Serialize)]
pub struct UnreadableGame<'a> {
    number: u64,
    error: String,
    line: u64,
    text: &'a str,
}

impl<'a> UnreadableGame<'a> {
    pub fn new(game: &'a GameText, damage: &Damage) -> Self {
        Self {
            number: game.number,
            error: damage.cause.to_string(),
            line: damage.line,
            text: &game.text,
        }
    }
}

/// One side's figures in a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SideFigures"))]
pub struct Side {
    accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
    mean_centipawn_loss: Option<f64>,
    phase_accuracy: ByPhase<Option<f64>>,
}

impl From<SideSummary> for Side {
    fn from(summary: SideSummary) -> Self {
        let tenths = |mean: Option<f64>| mean.map(|mean| rounded(mean, 1));
        Self {
            accuracy: tenths(summary.accuracy),
            inaccuracies: summary.inaccuracies,
            mistakes: summary.mistakes,
            blunders: summary.blunders,
            mean_centipawn_loss: tenths(summary.mean_centipawn_loss),
            phase_accuracy: ByPhase::from_fn(|phase| tenths(summary.phase_accuracy[phase])),
        }
    }
}

#[derive(Serialize)]
struct ReviewedMove<'a> {
    fen: String,
    san: &'a str,
    eval: Score,
    loss: Option<f64>,
    judgement: Option<&'static str>,
    missed_mate: Option<u32>,
    allowed_mate: Option<u32>,
    best_eval: Score,
    best_line: Vec<String>,
    only_move: bool,
    phase: &'static str,
    reason: Option<&'a str>,
    refutation: Vec<String>,
    motifs: Vec<&'static str>,
    best_share: Option<f64>,
    played_share: Option<f64>,
    nags: Vec<u8>,
    comments: Vec<&'a str>,
    variations: Vec<String>,
}

impl<'a> ReviewedMove<'a> {
    fn new(turn: &'a Turn, review: &'a MoveReview) -> Self {
        let position = &review.position;
        let motifs = review.explanation.iter().flat_map(|explanation| &explanation.motifs);
        let share = |mv: Option<Move>| Some(rounded(review.shares.as_ref()?.of(mv?).into(), 3));
        let mut nags = Vec::new();
        let mut variations = Vec::new();
        for note in &turn.notes {
            match note {
                Note::Nag(nag) => nags.push(*nag),
                Note::Variation(line) => variations.push(line.to_text(position)),
                _ => {}
            }
        }
        Self {
            fen: position.fen(),
            san: &review.san,
            eval: review.eval.into(),
            loss: review.loss.map(|loss| rounded(loss, 1)),
            judgement: review.judgement.map(Judgement::name),
            missed_mate: review.missed_mate,
            allowed_mate: review.allowed_mate,
            best_eval: review.best_eval.into(),
            best_line: san(position, review.best_line()),
            only_move: review.is_only_move,
            phase: review.phase.name(),
            reason: review.reason(),
            refutation: san(&turn.position_after(position), review.refutation()),
            motifs: motifs.map(|motif| motif.lichess_name()).collect(),
            best_share: share(review.best_line().first().copied()),
            played_share: share(review.mv),
            nags,
            comments: comments(&turn.notes),
            variations,
        }
    }
}

fn comments(notes: &[Note]) -> Vec<&str> {
    let texts = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

/// The summary of `--player`.
#[derive(Serialize)]
pub struct Player {
    player: String,
    as_white: Results,
    as_black: Results,
    openings: Vec<PlayedOpening>,
    accuracy: Option<f64>,
    phase_accuracy: ByPhase<Option<f64>>,
    motifs: Map<String, Value>,
    missed_motifs: Map<String, Value>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
    time_trouble_mistakes: Option<usize>,
    unconverted_wins: Vec<u64>,
    study_plan: Vec<Weakness>,
}

#[derive(Serialize)]
struct Weakness {
    subject: String,
    points: f64,
}

#[derive(Serialize)]
struct PlayedOpening {
    name: &'static str,
    color: String,
    results: Results,
}

impl From<&PlayerSummary> for Player {
    fn from(summary: &PlayerSummary) -> Self {
        let all_games = summary.games_where(|_| true);
        let with_color = |color| summary.results(&summary.games_where(|game| game.color == color));
        let opening = |it: OpeningGames| PlayedOpening {
            name: it.name,
            color: it.color.to_string().to_lowercase(),
            results: summary.results(&it.games),
        };
        let count = |judgement| summary.mistakes_where(|it| it.judgement == Some(judgement)).len();
        let hasty_mistakes = summary.mistakes_where(|it| it.is_in_time_trouble);
        let unconverted_wins = summary.unconverted_wins().into_iter();
        let plan = summary.study_plan().into_iter();
        Self {
            player: summary.name.to_string(),
            as_white: with_color(Color::White),
            as_black: with_color(Color::Black),
            openings: summary.openings().into_iter().map(opening).collect(),
            accuracy: summary.accuracy(&all_games, None),
            phase_accuracy: ByPhase::from_fn(|phase| summary.accuracy(&all_games, Some(phase))),
            motifs: motif_counts(summary, |it| &it.fell_for),
            missed_motifs: motif_counts(summary, |it| &it.missed),
            inaccuracies: count(Judgement::Inaccuracy),
            mistakes: count(Judgement::Mistake),
            blunders: count(Judgement::Blunder),
            time_trouble_mistakes: summary.has_clocks.then_some(hasty_mistakes.len()),
            unconverted_wins: unconverted_wins.map(|index| summary.games[index].number).collect(),
            study_plan: plan
                .map(|it| Weakness { subject: it.subject, points: rounded(it.points, 1) })
                .collect(),
        }
    }
}

/// How often each motif is among the `motifs` of a mistake, the commonest first.
fn motif_counts(
    summary: &PlayerSummary,
    motifs: impl Fn(&PlayerMistake) -> &BTreeSet<Motif>,
) -> Map<String, Value> {
    let count = |motif| summary.mistakes_where(|it| motifs(it).contains(&motif)).len();
    let mut counts = Motif::ALL.map(|motif| (motif, count(motif)));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let occurring = counts.into_iter().filter(|&(_, count)| count > 0);
    occurring.map(|(motif, count)| (motif.lichess_name().to_owned(), count.into())).collect()
}
