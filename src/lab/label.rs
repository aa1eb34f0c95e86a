//! `lab label`: plays quick games with a teacher and keeps the quiet positions that it scored.

use std::io;
use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::dataset::GameWriter;
use super::opening::random_opening;
use super::sample::Sample;
use super::teacher::{Line, Teacher};
use super::{LabError, progress_bar};
use crate::board::{Move, Position, Record, Selection};
use crate::game::{Engine, Limits, Purpose, Request};

const MAX_CENTIPAWNS: i32 = 1500;
/// Half of the line ends beyond this score are dropped.
const LOPSIDED: i32 = 400;
const DECIDED: i32 = 700;
const DECIDED_PLIES: u32 = 4;
const MAX_PLIES: usize = 240;
const MAX_PLIES_WITHOUT_PROGRESS: u32 = 25;
const MIN_PIECES: u32 = 4;
const EVERY_MOVE: u32 = 256;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file of labelled games; a run that was stopped goes on where it ended
    output: PathBuf,
    /// The UCI engine that scores the positions
    #[arg(long, value_name = "PROGRAM")]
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
}

pub fn run(arguments: &Arguments) -> Result<(), LabError> {
    let (output, program) = (&arguments.output, &arguments.teacher);
    let teacher = Teacher::start(program).map_err(LabError::at(program))?;
    let mut writer = GameWriter::open(output, arguments.seed.into())?;
    let mut engine = Engine::default();
    engine.set_option("Hash", "1").expect("a smaller table is always possible");
    let mut labeller = Labeller { arguments, teacher, engine, samples: Vec::new() };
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
    arguments: &'a Arguments,
    teacher: Teacher,
    engine: Engine,
    /// The current game's.
    samples: Vec<Sample>,
}

/// A move to play, and whether its score says that the game is decided.
type Choice = (Move, bool);

impl Labeller<'_> {
    fn label_game(&mut self, rng: &mut impl Rng) -> io::Result<()> {
        self.teacher.new_game()?;
        self.engine.new_game();
        self.samples.clear();
        let (mut record, mut decided_plies) = (random_opening(rng), 0);
        while decided_plies < DECIDED_PLIES && is_worth_continuing(&record) {
            let (mv, is_decided) = match self.arguments.own_depth {
                Some(depth) => self.choose_ourselves(&record, depth, rng)?,
                None => self.call_teacher(record.position(), &[], rng)?,
            };
            decided_plies = if is_decided { decided_plies + 1 } else { 0 };
            record.play(mv);
        }
        Ok(())
    }

    fn choose_ourselves(
        &mut self,
        record: &Record,
        depth: u32,
        rng: &mut impl Rng,
    ) -> io::Result<Choice> {
        // The game ends at its first repetition, so the search needs no history.
        let position = record.position();
        let request =
            Request::new(Record::new(position.clone()), Limits::depth(depth), Purpose::Analyse);
        let decision = self.engine.decide_quietly(&request);
        let best = decision.best().expect("the game is not over");
        if rng.random_ratio(1, self.arguments.call_every) {
            let mut others = position.legal_moves();
            others.retain(|mv| *mv != best);
            let among: Vec<_> =
                others.sample(rng, self.arguments.other_moves).copied().chain([best]).collect();
            self.call_teacher(position, &among, rng)?;
        }
        Ok((best, decision.assessment.is_some_and(|it| it.ordinal().abs() > DECIDED)))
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
            self.teacher.analyse(position, 1, EVERY_MOVE, among)?
        } else {
            self.teacher.analyse(position, self.arguments.depth, 1, &[])?
        };
        let best = lines.first().ok_or_else(|| {
            io::Error::other(format!("the teacher gave no legal line for {}", position.fen()))
        })?;
        if is_wide {
            label_line_ends(position, &lines, rng, &mut self.samples);
        } else if !position.in_check() && !position.is_noisy(best.first_move) {
            self.samples.extend(usable_score(best).map(|score| Sample::new(position, score)));
        }
        Ok((best.first_move, best.centipawns.is_none_or(|score| score.abs() > DECIDED)))
    }
}

fn is_worth_continuing(record: &Record) -> bool {
    let position = record.position();
    record.plies() < MAX_PLIES
        && position.halfmove_clock() < MAX_PLIES_WITHOUT_PROGRESS
        && position.occupied().len() >= MIN_PIECES
        && record.occurrences() == 1
        && position.outcome().is_none()
}

fn usable_score(line: &Line) -> Option<i16> {
    line.centipawns.filter(|score| score.abs() <= MAX_CENTIPAWNS).map(|score| score as i16)
}

/// The ends of lines resemble the positions that a search really evaluates.
fn label_line_ends(root: &Position, lines: &[Line], rng: &mut impl Rng, samples: &mut Vec<Sample>) {
    let mut seen = Vec::new();
    for line in lines {
        // Exactly zero is how a teacher reports a draw by rule, which says nothing of the pieces.
        let Some(score) = usable_score(line).filter(|&score| score != 0) else { continue };
        let is_thinned = i32::from(score).abs() > LOPSIDED && rng.random_bool(0.5);
        if is_thinned || seen.contains(&line.end.key()) || !is_quiet(&line.end) {
            continue;
        }
        seen.push(line.end.key());
        let is_our_turn = line.end.side_to_move() == root.side_to_move();
        samples.push(Sample::new(&line.end, if is_our_turn { score } else { -score }));
    }
}

/// The teacher's table can cut a line short in mid-exchange, where its score fits badly.
fn is_quiet(position: &Position) -> bool {
    let mut can_win_material = false;
    position.generate(Selection::Noisy, &mut |mv| {
        can_win_material = can_win_material || position.exchange_wins(mv, 1);
    });
    !position.in_check() && !can_win_material
}
