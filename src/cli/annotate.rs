//! `engine annotate`.

use std::io;
use std::path::{Path, PathBuf};

use super::arguments::RatingArgument;
use super::batch::BatchArguments;
use super::counting::GameCounts;
use super::destination::Destination;
use super::failure::{CliError, Failure, FlagError};
use super::games::{self, InputGame, SelectedGames};
use super::jobs;
use super::messages::print_message;
use super::play::DatabaseArgument;
use super::progress::progress_bar;
use super::source::Sources;
use crate::analysis::{
    Format, GameContext, GameReview, PlayerSummary, REVIEW_NODES, ReviewSettings,
};
use crate::formats::pgn::{ParsedGame, PlayerName};
use crate::formats::text::{counted, printable};
use crate::game::{Engine, Limits};

#[derive(clap::Args)]
#[command(
    after_help = "Without --nodes or --time, a move gets 200000 nodes where a mark is in question."
)]
#[command(mut_arg("file", |file| {
    let stored = ["stored", "game", "db"];
    file.required(false).required_unless_present_any(stored).conflicts_with_all(stored)
}))]
pub struct AnnotateArguments {
    #[command(flatten)]
    sources: Sources,
    /// Take the terminal games instead of a file
    #[arg(long)]
    stored: bool,
    /// Take only the terminal game with this number in the log
    #[arg(long, value_name = "ID")]
    game: Option<i64>,
    #[command(flatten)]
    database: DatabaseArgument,
    /// Put this player at the bottom of the board, and sum up their games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    rating: RatingArgument,
    #[command(flatten)]
    batch: BatchArguments,
    /// The form of the output [default: as the extension of --output says, or pgn]
    #[arg(long)]
    format: Option<Format>,
    /// Write to FILE, which appears only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Take only every Nth game, starting with the Kth
    #[arg(long, default_value = "1/1", value_name = "K/N", value_parser = parse_shard)]
    shard: Shard,
}

/// A share of a file's games: every `stride`th game, starting with game number `first`.
#[derive(Clone, Copy)]
struct Shard {
    first: u64,
    stride: u64,
}

fn parse_shard(text: &str) -> Result<Shard, FlagError> {
    let parse = || {
        let (first, stride) = text.split_once('/')?;
        let shard = Shard { first: first.parse().ok()?, stride: stride.parse().ok()? };
        (1..=shard.stride).contains(&shard.first).then_some(shard)
    };
    parse().ok_or(FlagError("K/N with K from 1 to N, such as 2/8"))
}

/// One game's part of the output.
struct AnnotatedGame {
    number: u64,
    report: String,
    /// Warnings and damage, to be reported on stderr.
    messages: Vec<String>,
    /// `None` if the game could not be read.
    review: Option<GameReview>,
    is_damaged: bool,
    input_bytes: usize,
}

pub fn run(arguments: &AnnotateArguments) -> Result<(), Failure> {
    let path = arguments.output.as_deref().filter(|path| *path != Path::new("-"));
    // Read errors already name their file, so a bare I/O error comes from the output.
    let counts = annotate(arguments, path).map_err(|error| match (path, error.downcast()) {
        (Some(path), Ok(cause)) => Failure::from(CliError::Write(path.to_owned(), *cause)),
        (None, Ok(cause)) => cause as Failure,
        (_, Err(other)) => other,
    })?;
    match counts.damaged {
        0 => Ok(()),
        damaged => Err(CliError::DamagedGames(damaged).into()),
    }
}

fn annotate(arguments: &AnnotateArguments, path: Option<&Path>) -> Result<GameCounts, Failure> {
    let AnnotateArguments { sources, batch, shard: Shard { first, stride }, .. } = arguments;
    let format = arguments.format.or(path.map(Format::of_file)).unwrap_or(Format::Pgn);
    let settings = arguments.rating.review_settings(batch.limits(Limits::nodes(REVIEW_NODES)));
    let mut destination = Destination::open(path, sources)?;
    let is_in_shard = |game: &InputGame| game.text.number.wrapping_sub(1) % stride == first - 1;
    let SelectedGames { games, player } =
        games::select(sources, arguments.player.as_deref(), || open_games(arguments, path))?;
    let games = games.filter(|game| game.as_ref().map_or(true, is_in_shard));
    let mut summary = player.clone().map(PlayerSummary::new);

    let engines = batch.engines()?;
    let out = destination.writer();
    let progress = progress_bar(sources, *stride);
    let mut counts = GameCounts::default();
    let mut is_empty = true;
    let opening = printable(&format.opening(&sources.name()));
    let work = |engine: &mut Engine, input: Result<InputGame, _>| {
        input
            .map(|input| annotate_game(engine, &input, sources, player.as_ref(), &settings, format))
    };
    jobs::in_order(games, engines, work, |game| {
        let game = game?;
        games::report(&progress, &game.messages);
        progress.suspend(|| -> io::Result<()> {
            let before = if counts.all == 0 { &opening } else { format.separator() };
            write!(out, "{before}{}", game.report)?;
            out.flush()
        })?;
        is_empty &= game.report.is_empty();
        counts.all += 1;
        counts.read += usize::from(game.review.is_some());
        if let Some(summary) = &mut summary
            && let Some(review) = &game.review
        {
            summary.add(game.number, review);
        }
        counts.damaged += usize::from(game.is_damaged);
        progress.set_message(counted(counts.all, "game", "games"));
        progress.inc(game.input_bytes as u64);
        Ok::<_, Failure>(())
    })?;
    progress.finish_and_clear();
    if counts.all == 0 {
        sources.report("no game falls to this shard");
        out.write_all(opening.as_bytes())?;
    } else if is_empty {
        sources.report("no mistake makes a puzzle");
    }
    if let Some(summary) = summary {
        if summary.games.is_empty() {
            sources.report(format!("warning: no game has one player called {}", summary.name));
        } else if let Some(part) = format.summary(&summary) {
            write!(out, "{}{}", format.separator(), printable(&part))?;
        } else {
            print_message(summary);
        }
    }
    out.write_all(format.closing().as_bytes())?;
    if counts.read == 0 && counts.all > 0 && destination.replaces_file() {
        return Err(sources.unreadable(CliError::NoReadableGame));
    }
    destination.finish()?;
    Ok(counts)
}

fn open_games<'a>(
    arguments: &'a AnnotateArguments,
    output: Option<&Path>,
) -> Result<games::GameStream<'a>, Failure> {
    if arguments.sources.is_given() {
        return games::of_files(&arguments.sources, "annotate");
    }
    let database = arguments.database.path()?;
    if output.is_some_and(|output| same_file::is_same_file(output, &database).unwrap_or(false)) {
        return Err(io::Error::other("it is the database").into());
    }
    games::of_database(&database, arguments.game)
}

fn annotate_game(
    engine: &mut Engine,
    input: &InputGame,
    sources: &Sources,
    player: Option<&PlayerName>,
    settings: &ReviewSettings,
    format: Format,
) -> AnnotatedGame {
    let text = &input.text;
    let number = text.number;
    let parsed = games::read(text, sources.letters());
    let mut messages = input.problems(&parsed);
    let is_damaged = !games::damage(&parsed).is_empty();
    let (report, review) = match parsed {
        Ok(ParsedGame { game, damage, result_mismatch }) => {
            if let Some(mismatch) = &result_mismatch {
                messages.push(input.message(format_args!(": warning: {mismatch}")));
            }
            let reader = player.and_then(|player| player.side_in(&game));
            let is_for_one_player = player.is_some();
            let context =
                GameContext { number, damage, result_mismatch, reader, is_for_one_player };
            let review = format.review(engine, game, settings, reader);
            (format.game(&review, &context), Some(review))
        }
        Err(damage) => (format.unread_game(text, &damage), None),
    };
    let report = printable(&report);
    AnnotatedGame { number, report, messages, review, is_damaged, input_bytes: text.text.len() }
}
