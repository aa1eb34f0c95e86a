//! `lab label`: has a teacher score the quiet positions near quick games.

mod detour;
mod game;
mod labeller;
mod player;

use std::path::PathBuf;

use super::dataset::GameWriter;
use super::error::LabError;
use super::progress::progress_bar;
use super::teacher::TeacherArguments;
use super::threads::ThreadArguments;
use labeller::{BUNDLE, TELLING_GAMES};
pub use labeller::{Labellers, POSITIONS_PER_GAME};

/// So many bundles for each thread are labelled between two writes.
const BUNDLES_PER_WRITE: u64 = 8;

#[derive(clap::Args)]
pub struct LabelArguments {
    /// The file of labelled games; a run that was stopped goes on where it ended
    output: PathBuf,
    #[command(flatten)]
    teacher: TeacherArguments,
    /// Stop once the file holds this many positions
    #[arg(long, value_name = "N")]
    positions: u64,
    /// Decides the games; give each file its own
    #[arg(long, default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    threads: ThreadArguments,
}

pub fn run(arguments: &LabelArguments) -> Result<(), LabError> {
    let LabelArguments { output, teacher, positions, seed, threads } = arguments;
    let most_games = BUNDLES_PER_WRITE * BUNDLE * threads.start()? as u64;
    let labellers = Labellers::new(teacher)?;
    let mut writer = GameWriter::open(output, (*seed).into())?;
    let progress = progress_bar(writer.samples, *positions);
    while writer.samples < *positions {
        let count = (positions - writer.samples)
            .div_ceil(POSITIONS_PER_GAME)
            .clamp(TELLING_GAMES, most_games);
        for game in labellers.label(*seed, writer.games..writer.games + count)? {
            if writer.samples < *positions {
                writer.append(&game).map_err(LabError::at(output))?;
            }
        }
        progress.set_position(writer.samples);
    }
    progress.finish_and_clear();
    println!("{}: {} positions from {} games", output.display(), writer.samples, writer.games);
    Ok(())
}
