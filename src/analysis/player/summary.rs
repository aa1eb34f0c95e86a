//! The little that is kept of each of a player's games, from which all their figures are made.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::results::{GameResult, Results};
use crate::analysis::judging::judgement::{Judgement, winning_chances};
use crate::analysis::reason::Motif;
use crate::analysis::review::phase::{ByPhase, GamePhase};
use crate::analysis::review::{GameReview, MoveReview};
use crate::analysis::rounding::rounded;
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Game, PlayerName};
use crate::formats::text::counted;

/// A player with these winning chances on their turn has a won position.
const WON_CHANCES: f64 = 80.0;
/// A player is in time trouble with less than this share of their first clock time.
const TIME_TROUBLE_SHARE: f64 = 0.1;
/// So many half-moves of each game are kept for the tree of openings.
const OPENING_PLIES: usize = 24;

pub struct PlayerGame {
    /// Its number in the report.
    pub number: u64,
    pub color: Color,
    pub result: Option<GameResult>,
    /// The family of its opening, such as `Sicilian Defense`.
    pub opening: &'static str,
    /// As much of the date as is known, such as `2024.03`.
    pub date: String,
    pub accuracy: Option<f64>,
    pub phase_accuracy: ByPhase<Option<f64>>,
    pub had_won_position: bool,
    /// The first moves, unless the game starts from a set-up position.
    pub first_moves: Vec<Move>,
}

/// A move of the player's that `annotate` criticises.
pub struct PlayerMistake {
    /// The index of its game in the summary.
    pub game: usize,
    /// The index of the move in the game.
    pub ply: usize,
    /// Such as `12... Nf6?`.
    pub label: String,
    pub judgement: Option<Judgement>,
    pub phase: GamePhase,
    /// The winning chances given away, in percentage points.
    pub loss: f64,
    pub fell_for: BTreeSet<Motif>,
    pub missed: BTreeSet<Motif>,
    pub is_in_time_trouble: bool,
    pub is_exercise: bool,
}

pub struct PlayerSummary {
    pub name: PlayerName,
    pub games: Vec<PlayerGame>,
    pub mistakes: Vec<PlayerMistake>,
    pub has_clocks: bool,
}

/// The games with one family of openings and one colour.
pub struct OpeningGames {
    pub name: &'static str,
    pub color: Color,
    pub games: Vec<usize>,
}

impl OpeningGames {
    pub fn title(&self) -> String {
        format!("{}, as {}", self.name, self.color)
    }
}

impl PlayerSummary {
    pub fn new(name: PlayerName) -> Self {
        Self { name, games: Vec::new(), mistakes: Vec::new(), has_clocks: false }
    }

    /// Counts the game with this `number`, if it is one of the player's.
    pub fn add(&mut self, number: u64, review: &GameReview) {
        let game = &review.game;
        let Some(color) = self.name.side_in(game) else { return };
        self.add_mistakes(review, color);

        let family = review.opening.as_ref().and_then(|opening| opening.name.split(':').next());
        let figures = review.summary(color);
        let is_won =
            |it: &MoveReview| winning_chances(it.best_eval.for_white(color)) >= WON_CHANCES;
        let plies = if game.start.key() == Position::default().key() { OPENING_PLIES } else { 0 };
        self.games.push(PlayerGame {
            number,
            color,
            result: GameResult::read(&game.result(), color),
            opening: family.unwrap_or("Other"),
            date: game.date().unwrap_or_default(),
            accuracy: figures.accuracy,
            phase_accuracy: figures.phase_accuracy,
            had_won_position: review.moves_of(color).any(is_won),
            first_moves: game.main.turns.iter().map_while(|turn| turn.mv).take(plies).collect(),
        });
    }

    fn add_mistakes(&mut self, review: &GameReview, color: Color) {
        let Game { main, .. } = &review.game;
        let mut first_clock = None;
        for (ply, (turn, review)) in main.turns.iter().zip(&review.moves).enumerate() {
            if review.mover() != color {
                continue;
            }
            let clock = turn.seconds_left();
            first_clock = first_clock.or(clock);
            self.has_clocks |= clock.is_some();
            let explanation = review.explanation.as_ref().filter(|_| review.is_criticised());
            let Some(explanation) = explanation else { continue };
            self.mistakes.push(PlayerMistake {
                game: self.games.len(),
                ply,
                label: format!("{} {}{}", review.position.move_label(), review.san, review.sign()),
                judgement: review.judgement,
                phase: review.phase,
                loss: review.loss.unwrap_or_default(),
                fell_for: explanation.allowed_motifs.clone(),
                missed: explanation.missed_motifs.clone(),
                is_in_time_trouble: clock
                    .zip(first_clock)
                    .is_some_and(|(left, first)| left < TIME_TROUBLE_SHARE * first),
                is_exercise: review.is_worth_practising(),
            });
        }
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.name, counted(self.games.len(), "game", "games"))
    }

    /// The indices of the games that are wanted.
    pub fn games_where(&self, is_wanted: impl Fn(&PlayerGame) -> bool) -> Vec<usize> {
        (0..self.games.len()).filter(|&index| is_wanted(&self.games[index])).collect()
    }

    /// The indices of the mistakes that are wanted.
    pub fn mistakes_where(&self, is_wanted: impl Fn(&PlayerMistake) -> bool) -> Vec<usize> {
        (0..self.mistakes.len()).filter(|&index| is_wanted(&self.mistakes[index])).collect()
    }

    pub fn results(&self, games: &[usize]) -> Results {
        games.iter().map(|&index| self.games[index].result).collect()
    }

    /// The mean accuracy of the `games`, in one `phase` or as wholes. It has one decimal.
    pub fn accuracy(&self, games: &[usize], phase: Option<GamePhase>) -> Option<f64> {
        let of_game = |&index: &usize| {
            let game = &self.games[index];
            phase.map_or(game.accuracy, |phase| game.phase_accuracy[phase])
        };
        let values: Vec<_> = games.iter().filter_map(of_game).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        (!values.is_empty()).then(|| rounded(mean, 1))
    }

    /// The games that the player drew or lost from a won position.
    pub fn unconverted_wins(&self) -> Vec<usize> {
        let is_not_won = |game: &PlayerGame| game.result.is_some_and(|it| it != GameResult::Won);
        self.games_where(|game| game.had_won_position && is_not_won(game))
    }

    /// The most played come first.
    pub fn openings(&self) -> Vec<OpeningGames> {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, game) in self.games.iter().enumerate() {
            groups.entry((game.opening, game.color.index())).or_default().push(index);
        }
        let mut openings: Vec<_> = groups
            .into_iter()
            .map(|((name, color), games)| OpeningGames { name, color: Color::ALL[color], games })
            .collect();
        openings.sort_by_key(|opening| Reverse(opening.games.len()));
        openings
    }
}
