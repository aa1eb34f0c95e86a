//! `engine annotate`.

use std::io;
use std::path::{Path, PathBuf};

use super::arguments::RatingArgument;
use super::batch::BatchArguments;
use super::destination::Destination;
use super::failure::{CliError, Failure, FlagError};
use super::games::{self, SelectedGames};
use super::jobs;
use super::messages::print_message;
use super::play::DatabaseArgument;
use super::progress::progress_bar;
use super::source::Source;
use crate::analysis::{Format, GameReview, PlayerSummary, REVIEW_NODES, ReviewSettings};
use crate::formats::pgn::{GameText, ParsedGame, PlayerName};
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
    source: Source,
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
    report: String,
    /// Warnings and damage, to be reported on stderr.
    messages: Vec<String>,
    /// `None` if the game could not be read.
    review: Option<GameReview>,
    is_damaged: bool,
    input_bytes: usize,
}

#[derive(Default)]
struct GameCounts {
    all: usize,
    read: usize,
    damaged: usize,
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
    let AnnotateArguments { source, batch, shard: Shard { first, stride }, .. } = arguments;
    let format = arguments.format.or(path.map(Format::of_file)).unwrap_or(Format::Pgn);
    let settings = arguments.rating.review_settings(batch.limits(Limits::nodes(REVIEW_NODES)));
    let mut destination = Destination::open(path, source)?;
    let is_in_shard = |game: &GameText| game.number.wrapping_sub(1) % stride == first - 1;
    let SelectedGames { games, player } =
        games::select(source, arguments.player.as_deref(), || open_games(arguments, path))?;
    let games = games.filter(|game| game.as_ref().map_or(true, is_in_shard));
    let mut summary = player.clone().map(PlayerSummary::new);

    let engines = batch.engines()?;
    let out = destination.writer();
    let progress = progress_bar(source, *stride);
    let mut counts = GameCounts::default();
    let opening = printable(&format.opening(&source.name()));
    let work = |engine: &mut Engine, text: Result<GameText, _>| {
        text.map(|text| annotate_game(engine, &text, source, player.as_ref(), &settings, format))
    };
    jobs::in_order(games, engines, work, |game| {
        let game = game?;
        progress.suspend(|| -> io::Result<()> {
            for message in &game.messages {
                source.report(message);
            }
            let before = if counts.all == 0 { &opening } else { format.separator() };
            write!(out, "{before}{}", game.report)?;
            out.flush()
        })?;
        counts.all += 1;
        counts.read += usize::from(game.review.is_some());
        if let Some(summary) = &mut summary
            && let Some(review) = &game.review
        {
            summary.add(review);
        }
        counts.damaged += usize::from(game.is_damaged);
        progress.set_message(counted(counts.all, "game", "games"));
        progress.inc(game.input_bytes as u64);
        Ok::<_, Failure>(())
    })?;
    progress.finish_and_clear();
    if counts.all == 0 {
        source.report("no game falls to this shard");
        out.write_all(opening.as_bytes())?;
    }
    if let Some(summary) = summary {
        if summary.games() == 0 {
            source.report(format!("warning: no game has one player called {}", summary.name));
        } else if let Some(part) = format.summary(&summary) {
            write!(out, "{}{}", format.separator(), printable(&part))?;
        } else {
            print_message(summary);
        }
    }
    out.write_all(format.closing().as_bytes())?;
    if counts.read == 0 && counts.all > 0 && destination.replaces_file() {
        return Err(source.unreadable(CliError::NoReadableGame));
    }
    destination.finish()?;
    Ok(counts)
}

fn open_games<'a>(
    arguments: &'a AnnotateArguments,
    output: Option<&Path>,
) -> Result<games::GameStream<'a>, Failure> {
    if arguments.source.is_given() {
        return games::of_file(&arguments.source, "annotate");
    }
    let database = arguments.database.path()?;
    if output.is_some_and(|output| same_file::is_same_file(output, &database).unwrap_or(false)) {
        return Err(io::Error::other("it is the database").into());
    }
    games::of_database(&database, arguments.game)
}

fn annotate_game(
    engine: &mut Engine,
    text: &GameText,
    source: &Source,
    player: Option<&PlayerName>,
    settings: &ReviewSettings,
    format: Format,
) -> AnnotatedGame {
    let number = text.number;
    let parsed = games::read(text, source.letters());
    let mut messages = games::problems(text, &parsed);
    let is_damaged = !games::damage(&parsed).is_empty();
    let (report, review) = match parsed {
        Ok(ParsedGame { game, damage, result_mismatch }) => {
            if let Some(mismatch) = result_mismatch {
                messages.push(format!("game {number}: warning: {mismatch}"));
            }
            let player_side = player.and_then(|player| player.side_in(&game));
            let review = format.review(engine, game, settings);
            (format.game(number, &review, &damage, player_side), Some(review))
        }
        Err(damage) => (format.unread_game(text, &damage), None),
    };
    let report = printable(&report);
    AnnotatedGame { report, messages, review, is_damaged, input_bytes: text.text.len() }
}
