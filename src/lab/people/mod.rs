//! `lab people`: fits the levels' model and the repertoires to rated games.

mod books;
mod calibration;
mod examples;
mod games;
mod training;

use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::error::LabError;
use super::progress::progress_bar;
use crate::formats::files::AtomicFile;
use crate::game::Engine;
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::skill::candidates::CandidateSearch;
use crate::game::skill::model::PeopleModel;
use crate::game::skill::perceptron::Perceptron;
use crate::game::skill::{repertoire, tactics};
use books::BandCounts;
use calibration::Agreement;
use examples::SearchedTurn;
use games::{RatedGame, RatedTurn};
use training::Schedule;

const POLICY: Schedule = Schedule {
    name: "fitting the policy network",
    epochs: 6,
    learning_rate: 0.05,
    initial_range: 0.05,
    dropout: 0.1,
};
const SELECTION: Schedule = Schedule {
    name: "fitting the selection network",
    epochs: 20,
    learning_rate: 0.1,
    initial_range: 0.3,
    dropout: 0.0,
};
/// For every so many positions searched for training, one of a held-out game is measured.
const SEARCHES_PER_HELD_OUT: usize = 6;
/// The policy network sees each critical turn so many times in an epoch.
const CRITICAL_REPEATS: usize = 3;
/// For every so many random positions, the selection network gets a critical one as well.
const SEARCHES_PER_CRITICAL: usize = 4;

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
    /// The most positions of each of six rating bands for the policy network; each takes 2 KB
    #[arg(long, value_name = "N", default_value_t = 250_000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The most positions of each band that are searched, to fit the selection network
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
    print_line(format!("{} rated games", games.len()))?;

    let model = fit(&games, arguments)?;
    let counts = BandCounts::of_all_bands(&games).map_err(|flaw| LabError::unusable(path, flaw))?;
    let names = repertoire::BANDS.map(|band| band.0.to_string());
    let mut books: Vec<_> =
        names.into_iter().zip(counts.iter().map(BandCounts::as_played)).collect();
    let strongest = &counts[counts.len() - 1];
    books.push(("full".to_owned(), strongest.sound_moves(&mut engine, arguments.book_nodes)));
    save(&model_path, |out| out.write_all(&model.to_bytes()))?;
    for (name, book) in books {
        print_line(format!("{name}.bin: {} moves", book.moves()))?;
        save(&output.join(format!("{name}.bin")), |out| book.write(out))?;
    }
    Ok(())
}

/// The turns that each part of the fit gets. The two networks get different ones, since in play the
/// selection network sees the policy's priors for positions that the policy was not trained on.
#[derive(Default)]
struct Samples<'a> {
    for_policy: Vec<RatedTurn<'a>>,
    for_selection: Vec<RatedTurn<'a>>,
    /// More turns for the selection network. They would distort the rates of mistakes, so the
    /// biases are fitted without them.
    critical: Vec<RatedTurn<'a>>,
    held_out: Vec<RatedTurn<'a>>,
}

impl<'a> Samples<'a> {
    fn new(games: &'a [RatedGame], arguments: &PeopleArguments, rng: &mut impl Rng) -> Self {
        let mut samples = Self::default();
        let searches = arguments.searches as usize;
        for mut band in games::turns_by_band(games, false, rng) {
            let count = searches.min(band.len() / 2);
            samples.for_selection.extend(band.drain(..count));
            let critical = band.extract_if(.., |turn| tactics::is_critical(&turn.record()));
            samples.critical.extend(critical.take(count / SEARCHES_PER_CRITICAL));
            samples.for_policy.extend(band.into_iter().take(arguments.positions as usize));
        }
        for band in games::turns_by_band(games, true, rng) {
            let count = searches.div_ceil(SEARCHES_PER_HELD_OUT);
            samples.held_out.extend(band.into_iter().take(count));
        }
        samples
    }
}

fn fit(games: &[RatedGame], arguments: &PeopleArguments) -> Result<PeopleModel, LabError> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let samples = Samples::new(games, arguments, rng);
    let policy = fit_policy(&samples.for_policy, rng)?;
    let search_all = |turns, name| {
        map_in_parallel(turns, name, |turn, search| SearchedTurn::new(turn, &policy, search))
    };
    let turns = search_all(&samples.for_selection, "calculating")?;
    let critical = search_all(&samples.critical, "calculating critical positions")?;
    let held_out = search_all(&samples.held_out, "calculating held-out games")?;
    let usable = turns.iter().chain(&critical).filter(|turn| turn.played_a_candidate());
    let examples: Vec<_> = usable.map(|turn| &turn.example).collect();
    let selection = training::fit(&examples, &SELECTION, rng);
    let biases = calibration::fit_biases(&selection, &turns);
    let model = PeopleModel { policy, selection, biases };

    for band in 0..games::BANDS {
        let own = held_out.iter().filter(|turn| games::band_of(turn.rating) == band);
        print_line(format!(
            "held out, {}: {}",
            games::band_name(band),
            Agreement::of(&model, own)
        ))?;
    }
    print_line(format!("held out, all: {}", Agreement::of(&model, held_out.iter())))?;
    Ok(model)
}

fn fit_policy(turns: &[RatedTurn], rng: &mut impl Rng) -> Result<Perceptron, LabError> {
    let examples = map_in_parallel(turns, "observing", |turn, search| {
        let repeats = if tactics::is_critical(&turn.record()) { CRITICAL_REPEATS } else { 1 };
        Some((examples::policy_example(turn, search)?, repeats))
    })?;
    let repeated = examples.iter().flat_map(|(example, repeats)| iter::repeat_n(example, *repeats));
    Ok(training::fit(&repeated.collect::<Vec<_>>(), &POLICY, rng))
}

/// The results come in the order of the `turns`, so the fit is the same on any number of cores.
fn map_in_parallel<T: Send>(
    turns: &[RatedTurn],
    name: &'static str,
    work: impl Fn(RatedTurn, &mut CandidateSearch) -> Option<T> + Sync,
) -> Result<Vec<T>, LabError> {
    let bar = progress_bar(0, turns.len() as u64).with_message(name);
    let results = turns.par_iter().map_init(CandidateSearch::new, |search, &turn| {
        bar.inc(1);
        search.as_mut().map(|search| work(turn, search)).ok_or(LabError::Memory).transpose()
    });
    let results = results.flatten().collect();
    bar.finish_and_clear();
    results
}

fn print_line(line: String) -> Result<(), LabError> {
    writeln!(io::stdout(), "{line}").map_err(LabError::Output)
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), LabError> {
    let mut file = AtomicFile::begin(path).map_err(LabError::at(path))?;
    write(&mut file).map_err(LabError::at(path))?;
    file.finish().map_err(LabError::at(path))
}
