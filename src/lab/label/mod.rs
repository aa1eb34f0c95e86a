//! `lab label`: plays quick games with a teacher and keeps the quiet positions that it scored.

mod detour;
mod game;
mod lines;
mod player;

use std::io;
use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::dataset::GameWriter;
use super::opening::random_opening;
use super::sample::Sample;
use super::teacher::Teacher;
use crate::board::{Move, Position};
use crate::game::Engine;
use crate::lab::error::LabError;
use crate::lab::progress::progress_bar;
use detour::Walker;
use game::{End, QuickGame};
use player::QuickPlayer;

const EVERY_MOVE: u32 = 256;
/// Openings resemble each other, so networks learn them long before the rest of the game.
const OPENING_PIECES: u32 = 27;

#[derive(clap::Args)]
pub struct LabelArguments {
    /// The file of labelled games; a run that was stopped goes on where it ended
    output: PathBuf,
    /// The UCI engine that scores the positions; or, with --detours, Stockfish 17.1's .nnue file
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    /// Stop once the file holds this many positions
    #[arg(long, value_name = "N")]
    positions: u64,
    /// Decides the games; give each file its own
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The depth of a narrow call, which scores one position
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=64))]
    depth: u32,
    /// How many calls in a hundred are wide, scoring every move at depth 1
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u32).range(0..=100))]
    wide_percent: u32,
    /// Let our own engine choose the moves, at this depth, which makes for many more games
    #[arg(long, value_name = "DEPTH", value_parser = clap::value_parser!(u32).range(1..=64))]
    own_depth: Option<u32>,
    /// With --own-depth: call the teacher at one position in this many
    #[arg(long, default_value_t = 4, requires = "own_depth", value_parser = clap::value_parser!(u32).range(1..))]
    call_every: u32,
    /// With --own-depth: a wide call scores our move and this many random ones
    #[arg(long, default_value_t = 8, requires = "own_depth")]
    other_moves: usize,
    /// With --own-depth: draw the random moves only from those that lose no material at once
    #[arg(long, requires = "own_depth")]
    sound_moves: bool,
    /// With --own-depth: seldom call the teacher in the opening, and stop at the ending or a clear lead
    #[arg(long, requires = "own_depth")]
    middlegames: bool,
    /// With --own-depth: take back this many blunders a game, so that it stays level for longer
    #[arg(long, value_name = "N", default_value_t = 0, requires = "own_depth", value_parser = clap::value_parser!(u32).range(..=1000))]
    take_backs: u32,
    /// With --own-depth: a call asks for the teacher's static score of N positions along a random side line
    #[arg(long, value_name = "N", requires = "own_depth", conflicts_with_all = ["depth", "wide_percent", "other_moves", "sound_moves"], value_parser = clap::value_parser!(u32).range(1..=16))]
    detours: Option<u32>,
}

impl LabelArguments {
    fn plies_per_call(&self, position: &Position) -> u32 {
        let surplus = position.occupied().len().saturating_sub(OPENING_PIECES);
        self.call_every.saturating_add(if self.middlegames { surplus * surplus / 2 } else { 0 })
    }
}

pub fn run(arguments: &LabelArguments) -> Result<(), LabError> {
    let (output, program) = (&arguments.output, &arguments.teacher);
    let teacher = Teacher::open(program)?;
    let mut writer = GameWriter::open(output, arguments.seed.into())?;
    let player = match arguments.own_depth {
        Some(depth) => Some(QuickPlayer { engine: Engine::new(1)?, depth }),
        None => None,
    };
    let walker = player
        .as_ref()
        .zip(arguments.detours)
        .map(|(player, stops)| Walker { evaluator: player.engine.network_evaluator(), stops });
    let (questions, stops, samples) = Default::default();
    let mut labeller = Labeller { arguments, teacher, player, walker, questions, stops, samples };
    let progress = progress_bar(writer.samples, arguments.positions);
    while writer.samples < arguments.positions {
        let game_seed = u64::from(arguments.seed) << 32 | writer.games;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(game_seed);
        labeller.label_game(&mut rng).map_err(LabError::at(program))?;
        writer.append(&labeller.samples).map_err(LabError::at(output))?;
        progress.set_position(writer.samples);
    }
    progress.finish_and_clear();
    println!("{}: {} positions from {} games", output.display(), writer.samples, writer.games);
    Ok(())
}

struct Labeller<'a> {
    arguments: &'a LabelArguments,
    teacher: Teacher,
    /// Without one, the teacher chooses the moves.
    player: Option<QuickPlayer>,
    /// With one, the teacher only evaluates, and never searches.
    walker: Option<Walker>,
    /// Positions, and moves to score in them. They wait for the end of the game, since two
    /// engines that take turns push each other out of the caches.
    questions: Vec<(Position, Vec<Move>)>,
    /// The positions that the walker found, which wait likewise.
    stops: Vec<Position>,
    /// The current game's.
    samples: Vec<Sample>,
}

/// A move to play, and by how many centipawns either side leads.
type Choice = (Move, i32);

impl Labeller<'_> {
    fn label_game(&mut self, rng: &mut impl Rng) -> io::Result<()> {
        if self.walker.is_none() {
            self.teacher.searcher()?.new_game()?;
        }
        self.samples.clear();
        let end = if self.arguments.middlegames { End::EARLY } else { End::LATE };
        let opening = match &mut self.player {
            Some(player) => player.open(rng),
            None => random_opening(rng),
        };
        let mut game = QuickGame::new(opening, self.arguments.take_backs, end);
        while game.is_worth_continuing() {
            let position = game.record.position();
            let (mv, lead) = if let Some(player) = &mut self.player {
                let excluded = Vec::from_iter(game.retracted);
                let (mv, score) = player.choose(position, excluded).expect("the game is not over");
                if game.retracted.is_none() {
                    self.consider_asking(position, mv, rng);
                }
                (mv, score.abs())
            } else {
                self.call_teacher(position, &[], rng)?
            };
            game.advance(mv, lead);
        }
        for (position, among) in std::mem::take(&mut self.questions) {
            self.call_teacher(&position, &among, rng)?;
        }
        let scores = self.teacher.evaluate(&self.stops)?;
        for (stop, score) in self.stops.drain(..).zip(scores) {
            self.samples.extend(lines::usable_score(Some(score)).map(|it| Sample::new(&stop, it)));
        }
        Ok(())
    }

    /// Now and then, notes a question on the `best` move and some others, or takes a detour.
    fn consider_asking(&mut self, position: &Position, best: Move, rng: &mut impl Rng) {
        if !rng.random_ratio(1, self.arguments.plies_per_call(position)) {
            return;
        }
        if let Some(walker) = &mut self.walker {
            return walker.walk(position, rng, &mut self.stops);
        }
        let mut others = position.legal_moves();
        let is_wanted = |mv| !self.arguments.sound_moves || position.see_at_least(mv, 0);
        others.retain(|&mut mv| mv != best && is_wanted(mv));
        let among: Vec<_> =
            others.sample(rng, self.arguments.other_moves).copied().chain([best]).collect();
        self.questions.push((position.clone(), among));
    }

    /// Makes a narrow call, or a wide one `among` some moves or all, and keeps its labels.
    fn call_teacher(
        &mut self,
        position: &Position,
        among: &[Move],
        rng: &mut impl Rng,
    ) -> io::Result<Choice> {
        let is_wide = rng.random_ratio(self.arguments.wide_percent, 100);
        let lines = if is_wide {
            self.teacher.searcher()?.analyse(position, 1, EVERY_MOVE, among)?
        } else {
            self.teacher.searcher()?.analyse(position, self.arguments.depth, 1, &[])?
        };
        let best = lines.first().ok_or_else(|| {
            io::Error::other(format!("the teacher gave no legal line for {}", position.fen()))
        })?;
        if is_wide {
            lines::label_line_ends(position, &lines, rng, &mut self.samples);
        } else {
            lines::label_root(position, best, &mut self.samples);
        }
        Ok((best.first_move, best.centipawns.map_or(i32::MAX, i32::saturating_abs)))
    }
}
