//! `lab people`: fits the levels' model and the repertoires to rated games.

mod books;
mod calibration;
mod choices;
mod descent;
mod games;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::error::LabError;
use super::progress::progress_bar;
use crate::formats::files::AtomicFile;
use crate::game::Engine;
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::skill::calculation::Calculator;
use crate::game::skill::model::PeopleModel;
use crate::game::skill::repertoire;
use books::BandCounts;
use calibration::Likeness;
use choices::CalculatedTurn;
use descent::Regimen;
use games::{RatedGame, RatedTurn};

const INTUITION: Regimen =
    Regimen { name: "fitting intuition", epochs: 4, rate: 0.06, spread: 0.05 };
const PREFERENCE: Regimen =
    Regimen { name: "fitting preference", epochs: 20, rate: 0.1, spread: 0.3 };
/// For so many calculated positions, one of a held-out game is measured.
const PER_HELD_OUT: usize = 6;

#[derive(clap::Args)]
pub struct PeopleArguments {
    /// A PGN file whose games have WhiteElo and BlackElo
    games: PathBuf,
    /// The folder for the model and the books, which the next build embeds
    #[arg(short, long, value_name = "FOLDER", default_value = "src/game/skill/fitted")]
    output: PathBuf,
    /// Read at most N rated games
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    max_games: usize,
    /// The most positions of each of six rating bands that intuition is fitted to; each takes 2 KB
    #[arg(long, value_name = "N", default_value_t = 250_000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The most positions of each band that are searched, to fit the choice among calculated moves
    #[arg(long, value_name = "N", default_value_t = 6000, value_parser = clap::value_parser!(u32).range(1..))]
    searches: u32,
    /// The nodes with which each move of the full-strength repertoire is checked
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    book_nodes: u64,
}

pub fn run(arguments: &PeopleArguments) -> Result<(), LabError> {
    let PeopleArguments { games: path, output, .. } = arguments;
    let mut engine = Engine::new(DEFAULT_HASH_MEGABYTES)?;
    let games =
        games::read(path, arguments.max_games).map_err(|flaw| LabError::unusable(path, flaw))?;
    std::fs::create_dir_all(output).map_err(LabError::at(output))?;
    // A file that cannot be written should be found before the work.
    let model_path = output.join("moves.model");
    AtomicFile::begin(&model_path).map_err(LabError::at(&model_path))?;
    say(format!("{} rated games", games.len()))?;

    let model = fit(&games, arguments)?;
    let counts = BandCounts::of_all_bands(&games).map_err(|flaw| LabError::unusable(path, flaw))?;
    let names = repertoire::BANDS.map(|band| band.0.to_string());
    let mut books = Vec::from_iter(names.into_iter().zip(counts.iter().map(BandCounts::as_played)));
    let strongest = &counts[counts.len() - 1];
    books.push(("full".to_owned(), strongest.sound_moves(&mut engine, arguments.book_nodes)));
    save(&model_path, |out| out.write_all(&model.to_bytes()))?;
    for (name, book) in books {
        say(format!("{name}.bin: {} moves", book.moves()))?;
        save(&output.join(format!("{name}.bin")), |out| book.write(out))?;
    }
    Ok(())
}

fn fit(games: &[RatedGame], arguments: &PeopleArguments) -> Result<PeopleModel, LabError> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let calculator = &mut Calculator::new().ok_or(LabError::Memory)?;
    // The second perceptron must see the first as it does in play: on positions that are new to it.
    let (mut to_calculate, mut to_see, mut held_out) = (Vec::new(), Vec::new(), Vec::new());
    for band in games::turns_by_band(games, false, rng) {
        let (calculated, rest) = band.split_at((arguments.searches as usize).min(band.len() / 2));
        to_calculate.extend(calculated);
        to_see.extend(rest.iter().take(arguments.positions as usize));
    }
    for band in games::turns_by_band(games, true, rng) {
        held_out
            .extend(band.into_iter().take((arguments.searches as usize).div_ceil(PER_HELD_OUT)));
    }

    let lessons = study(&to_see, "observing", |turn| choices::at_sight(turn, calculator));
    let intuition = descent::fit(&Vec::from_iter(&lessons), &INTUITION, rng);
    drop(lessons);
    let mut calculate = |turn: RatedTurn| CalculatedTurn::new(turn, &intuition, calculator);
    let turns = study(&to_calculate, "calculating", &mut calculate);
    let held_out = study(&held_out, "calculating held-out games", &mut calculate);
    let considered = turns.iter().filter(|turn| turn.was_considered()).map(|turn| &turn.lesson);
    let preference = descent::fit(&Vec::from_iter(considered), &PREFERENCE, rng);
    let leanings = calibration::fit_leanings(&preference, &turns);
    let model = PeopleModel { intuition, preference, leanings };

    for band in 0..games::BANDS {
        let own = held_out.iter().filter(|turn| games::band_of(turn.rating) == band);
        say(format!("held out, {}: {}", games::band_name(band), Likeness::of(&model, own)))?;
    }
    say(format!("held out, all: {}", Likeness::of(&model, held_out.iter())))?;
    Ok(model)
}

fn study<T>(
    turns: &[RatedTurn],
    name: &'static str,
    work: impl FnMut(RatedTurn) -> Option<T>,
) -> Vec<T> {
    let bar = progress_bar(0, turns.len() as u64).with_message(name);
    let results = bar.wrap_iter(turns.iter().copied()).filter_map(work).collect();
    bar.finish_and_clear();
    results
}

fn say(line: String) -> Result<(), LabError> {
    writeln!(io::stdout(), "{line}").map_err(LabError::Output)
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), LabError> {
    let mut file = AtomicFile::begin(path).map_err(LabError::at(path))?;
    write(&mut file).and_then(|()| file.finish()).map_err(LabError::at(path))
}
