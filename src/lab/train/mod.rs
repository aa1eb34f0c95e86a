//! Fits a network: `lab train` to files of labelled games, and `lab network` to games that it makes.

mod adam;
mod batch;
mod checkpoint;
mod clipped;
mod conversion;
mod corpus;
mod course;
mod lanes;
mod loss;
mod model;
mod passes;
mod pool;
mod repeats;
mod settings;
#[cfg(test)]
mod tests;
mod top;
mod trainer;
mod users;

use std::path::PathBuf;

use super::error::LabError;
use super::label::Labellers;
use super::teacher::TeacherArguments;
use corpus::Corpus;
use course::Course;
use pool::Pool;
use settings::TrainingSettings;

#[derive(clap::Args)]
pub struct TrainArguments {
    /// Files of labelled games
    #[arg(required = true)]
    data: Vec<PathBuf>,
    #[command(flatten)]
    settings: TrainingSettings,
    /// Thin out each game, so that the positions take about this much memory [default: keep all]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
}

#[derive(clap::Args)]
pub struct NetworkArguments {
    #[command(flatten)]
    teacher: TeacherArguments,
    #[command(flatten)]
    settings: TrainingSettings,
    /// About how much memory the positions may take; less makes for a slightly worse network
    #[arg(long, value_name = "MB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// How many games measure the error
    #[arg(long, value_name = "GAMES", default_value_t = 2048, value_parser = clap::value_parser!(u16).range(1..))]
    held_out: u16,
}

pub fn on_files(arguments: &TrainArguments) -> Result<(), LabError> {
    let TrainArguments { data, settings, memory } = arguments;
    let course = Course::new(settings)?;
    let max_bytes = memory.map_or(u64::MAX, |megabytes| u64::from(megabytes) << 20);
    let corpus = Corpus::load(data, course.seed, max_bytes)?;
    let (training, held_out) = (corpus.training.len(), corpus.held_out.len());
    println!("{} games: {training} positions to train on, {held_out} held out", corpus.games);
    if corpus.repeats > 0 {
        eprintln!("{} more games repeat earlier ones, and are left out", corpus.repeats);
    }
    course.run(corpus)
}

pub fn on_fresh_games(arguments: &NetworkArguments) -> Result<(), LabError> {
    let NetworkArguments { teacher, settings, memory, held_out } = arguments;
    let course = Course::new(settings)?;
    let pool =
        Pool::new(Labellers::new(teacher)?, course.seed, settings.samples, *memory, *held_out)?;
    course.run(pool)
}
