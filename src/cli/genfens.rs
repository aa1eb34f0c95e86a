//! `engine genfens`: random openings, asked for and printed as OpenBench does it.

use std::io::{self, Write};
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::failure::Failure;
use crate::board::Position;
use crate::formats::starts;
use crate::formats::text::split_word;
use crate::game::opening::random_moves_from;
use crate::game::{Engine, Limits, Purpose, SearchRequest};

const USAGE: &str = "expected genfens COUNT seed SEED book None|FILE";
/// The size of the search that judges whether an opening is balanced.
const SEARCH_NODES: u64 = 2000;
/// An opening in which one side leads by more than this is rejected.
const MAX_CENTIPAWNS: i32 = 300;
const MAX_TRIES: usize = 1000;

#[derive(clap::Args)]
pub struct GenfensArguments {
    /// COUNT seed SEED book None|FILE, where FILE has a FEN or EPD on each line
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

pub fn run(arguments: &GenfensArguments) -> Result<(), Failure> {
    let command = arguments.words.join(" ");
    let GenfensCommand { count, seed, book } = parse(command.trim()).ok_or(USAGE)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let starts = match book {
        None => vec![Position::default()],
        Some(path) => starts::read(Path::new(path), &mut rng)?,
    };
    let mut engine = Engine::new(1)?;
    for _ in 0..count {
        let opening = (0..MAX_TRIES).find_map(|_| balanced_opening(&mut engine, &starts, &mut rng));
        let opening = opening.ok_or("the book's positions lead to no level opening")?;
        writeln!(io::stdout(), "info string genfens {}", opening.fen())?;
    }
    Ok(())
}

struct GenfensCommand<'a> {
    count: u64,
    seed: u64,
    /// The path of the file of starting positions, if there is one.
    book: Option<&'a str>,
}

/// Words after the book, such as `quit`, are ignored.
fn parse(command: &str) -> Option<GenfensCommand<'_>> {
    let (count, rest) = split_word(command);
    let (seed, rest) = split_word(rest.strip_prefix("seed")?.trim_start());
    let rest = rest.strip_prefix("book")?.trim_start();
    // A path may hold spaces, so the book is the longest run of words that names a file.
    let ends = rest.match_indices(' ').map(|(end, _)| end).chain([rest.len()]);
    let is_file = |path: &&str| std::fs::metadata(path).is_ok_and(|it| it.is_file());
    let (first_word, _) = split_word(rest);
    let book = match first_word {
        "" => return None,
        "None" => None,
        _ => Some(ends.map(|end| &rest[..end]).rfind(is_file).unwrap_or(first_word)),
    };
    Some(GenfensCommand { count: count.parse().ok()?, seed: seed.parse().ok()?, book })
}

/// Plays random moves from one of the `starts`. Returns `None` if the result is not balanced.
fn balanced_opening(
    engine: &mut Engine,
    starts: &[Position],
    rng: &mut impl Rng,
) -> Option<Position> {
    let record = random_moves_from(starts.choose(rng)?.clone(), rng);
    let request = SearchRequest::new(record, Limits::nodes(SEARCH_NODES), Purpose::Analyse);
    let is_balanced = request.record.outcome().is_none()
        && engine.decide_quietly(&request).score?.as_centipawns().abs() <= MAX_CENTIPAWNS;
    is_balanced.then(|| request.record.position().clone())
}
