//! From the numbers of games to their labelled positions, on every thread.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::detour::Walker;
use super::game::QuickGame;
use super::player::QuickPlayer;
use crate::board::Position;
use crate::game::Engine;
use crate::lab::error::{FileFlaw, LabError};
use crate::lab::sample::Sample;
use crate::lab::teacher::{Teacher, TeacherArguments};

/// Games that are scored together, since the teacher is faster with many positions.
pub const BUNDLE: u64 = 128;
/// About what a game gives.
pub const POSITIONS_PER_GAME: u64 = 300;
/// If so many games give nothing, the teacher is at fault.
pub const TELLING_GAMES: u64 = 8;
const TAKE_BACKS: u32 = 4;
const MAX_CENTIPAWNS: i32 = 1500;

struct Labeller {
    teacher: Teacher,
    player: QuickPlayer,
    walker: Walker,
}

impl Labeller {
    fn label(&mut self, seed: u32, games: Range<u64>) -> io::Result<Vec<Vec<Sample>>> {
        let games: Vec<_> = games.map(|number| self.play(u64::from(seed) << 32 | number)).collect();
        let mut scores = self.teacher.score(&games)?.into_iter();
        let mut sample = |position| {
            let score = scores.next().flatten().filter(|score| score.abs() <= MAX_CENTIPAWNS)?;
            Some(Sample::new(position, score as i16))
        };
        Ok(games.iter().map(|game| game.iter().filter_map(&mut sample).collect()).collect())
    }

    /// The positions on the detours from one game.
    fn play(&mut self, seed: u64) -> Vec<Position> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut game, mut found) = (QuickGame::new(self.player.open(rng), TAKE_BACKS), Vec::new());
        while game.is_worth_continuing() {
            let (position, excluded) = (game.record.position(), Vec::from_iter(game.retracted));
            let (mv, score) = self.player.choose(position, excluded).expect("the game is not over");
            if game.retracted.is_none() {
                self.walker.walk(position, rng, &mut found);
            }
            game.advance(mv, score.abs());
        }
        found
    }
}

/// A labeller for each thread.
pub struct Labellers {
    each: Vec<Mutex<Labeller>>,
    pub teacher: PathBuf,
}

impl Labellers {
    pub fn new(arguments: &TeacherArguments) -> Result<Self, LabError> {
        let hire = |teacher| {
            let engine = Engine::new(1)?;
            let walker = Walker(engine.network_evaluator());
            Ok(Mutex::new(Labeller { teacher, player: QuickPlayer(engine), walker }))
        };
        let teachers = arguments.open(rayon::current_num_threads())?;
        let each = teachers.into_iter().map(hire).collect::<Result<_, LabError>>()?;
        Ok(Self { each, teacher: arguments.teacher.clone() })
    }

    /// The samples of each game, which depend on the `seed` and the game's number alone.
    pub fn label(&self, seed: u32, games: Range<u64>) -> Result<Vec<Vec<Sample>>, LabError> {
        let (count, threads) = (games.end - games.start, self.each.len() as u64);
        let bundles = count.div_ceil(BUNDLE).next_multiple_of(threads);
        let start = |bundle: u64| games.start + bundle * count / bundles;
        let label = |bundle| {
            let own = &self.each[rayon::current_thread_index().unwrap_or(0)];
            own.lock().expect("no labeller panics").label(seed, start(bundle)..start(bundle + 1))
        };
        let bundles: io::Result<Vec<_>> = (0..bundles).into_par_iter().map(label).collect();
        let games: Vec<_> =
            bundles.map_err(LabError::at(&self.teacher))?.into_iter().flatten().collect();
        if count >= TELLING_GAMES && games.iter().all(Vec::is_empty) {
            return Err(LabError::unusable(&self.teacher, FileFlaw::NoScores));
        }
        Ok(games)
    }
}
