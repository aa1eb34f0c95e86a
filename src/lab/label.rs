//! `lab label`: plays quick games with a teacher and keeps the quiet positions that it scored.

use std::io;
use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::dataset::GameWriter;
use super::opening::random_opening;
use super::sample::Sample;
use super::teacher::{Line, Teacher};
use super::{LabError, progress_bar};
use crate::board::{Position, Record, Selection};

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
}

pub fn run(arguments: &Arguments) -> Result<(), LabError> {
    let (output, program) = (&arguments.output, &arguments.teacher);
    let mut teacher = Teacher::start(program).map_err(LabError::at(program))?;
    let mut writer = GameWriter::open(output, arguments.seed.into())?;
    let progress = progress_bar(writer.samples, arguments.positions);
    while writer.samples < arguments.positions {
        let game_seed = u64::from(arguments.seed) << 32 | writer.games;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(game_seed);
        let game = label_game(&mut teacher, arguments, &mut rng).map_err(LabError::at(program))?;
        writer.append(&game).map_err(LabError::at(output))?;
        progress.set_position(writer.samples);
    }
    progress.finish_and_clear();
    println!("{}: {} positions from {} games", output.display(), writer.samples, writer.games);
    Ok(())
}

fn label_game(
    teacher: &mut Teacher,
    arguments: &Arguments,
    rng: &mut impl Rng,
) -> io::Result<Vec<Sample>> {
    teacher.new_game()?;
    let mut record = random_opening(rng);
    let (mut samples, mut decided_plies) = (Vec::new(), 0);
    while decided_plies < DECIDED_PLIES && is_worth_continuing(&record) {
        let position = record.position();
        let is_wide = rng.random_ratio(arguments.wide_percent, 100);
        let (depth, line_count) = if is_wide { (1, EVERY_MOVE) } else { (arguments.depth, 1) };
        let lines = teacher.analyse(position, depth, line_count)?;
        let best = lines.first().ok_or_else(|| {
            io::Error::other(format!("the teacher gave no legal line for {}", position.fen()))
        })?;
        if is_wide {
            label_line_ends(position, &lines, rng, &mut samples);
        } else if !position.in_check() && !position.is_noisy(best.first_move) {
            samples.extend(usable_score(best).map(|score| Sample::new(position, score)));
        }
        let is_decided = best.centipawns.is_none_or(|score| score.abs() > DECIDED);
        decided_plies = if is_decided { decided_plies + 1 } else { 0 };
        record.play(best.first_move);
    }
    Ok(samples)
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
