//! `engine annotate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::batch::BatchArguments;
use super::destination::Destination;
use super::failure::{CliError, Failure, FlagError};
use super::games;
use super::play::DatabaseArgument;
use super::source::Source;
use crate::analysis::{self, Dossier, Format, REVIEW_NODES, Review};
use crate::formats::pgn::{GameText, Reading};
use crate::formats::text::counted;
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

#[derive(Clone, Copy)]
struct Shard {
    first: u64,
    stride: u64,
}

fn parse_shard(text: &str) -> Result<Shard, FlagError> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
    let shard = numbers.map(|(first, stride)| Shard { first, stride });
    shard
        .filter(|it| (1..=it.stride).contains(&it.first))
        .ok_or(FlagError("K/N with K from 1 to N, such as 2/8"))
}

/// One game's part of the output.
struct Annotated {
    report: String,
    /// What the user should hear of.
    messages: Vec<String>,
    /// `None` if the game could not be read.
    review: Option<Review>,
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
    let limits = batch.limits(Limits::nodes(REVIEW_NODES));
    let mut destination = Destination::open(path, source)?;
    let is_ours = |game: &GameText| game.number.wrapping_sub(1) % stride == first - 1;
    let games = input(arguments, path)?.filter(|game| game.as_ref().map_or(true, is_ours));
    let mut dossier = arguments.player.as_deref().map(Dossier::new);

    let (engines, out) = (batch.engines()?, destination.writer());
    let progress = progress_bar(source, *stride);
    let (mut counts, opening) = (GameCounts::default(), format.opening(&source.name()));
    let work = |engine: &mut Engine, text: Result<GameText, _>| {
        text.map(|text| annotate_game(engine, &text, arguments, &limits, format))
    };
    analysis::in_order(games, engines, work, |game| {
        let game = game?;
        progress.suspend(|| -> io::Result<()> {
            game.messages.iter().try_for_each(|message| source.report(message))?;
            let before = if counts.all == 0 { &opening } else { format.separator() };
            write!(out, "{before}{}", game.report)?;
            out.flush()
        })?;
        counts.all += 1;
        counts.read += usize::from(game.review.is_some());
        dossier.iter_mut().zip(&game.review).for_each(|(dossier, review)| dossier.add(review));
        counts.damaged += usize::from(game.is_damaged);
        progress.set_message(counted(counts.all, "game", "games"));
        progress.inc(game.input_bytes as u64);
        Ok::<_, Failure>(())
    })?;
    progress.finish_and_clear();
    if counts.all == 0 {
        source.report("no game falls to this shard")?;
        out.write_all(opening.as_bytes())?;
    }
    match dossier.map(|dossier| (dossier.games(), format.dossier(&dossier), dossier)) {
        None => {}
        Some((0, _, dossier)) => {
            source.report(format!("warning: no game has one player called {}", dossier.name))?;
        }
        Some((_, Some(part), _)) => write!(out, "{}{part}", format.separator())?,
        Some((_, None, dossier)) => write!(io::stderr(), "{dossier}")?,
    }
    out.write_all(format.closing().as_bytes())?;
    if counts.read == 0 && counts.all > 0 && destination.replaces_file() {
        return Err(source.unreadable(CliError::NoReadableGame));
    }
    destination.finish()?;
    Ok(counts)
}

fn input<'a>(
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
    arguments: &AnnotateArguments,
    limits: &Limits,
    format: Format,
) -> Annotated {
    let (reading, number) = (games::read(text, arguments.source.letters()), text.number);
    let mut warnings = Vec::new();
    if text.text.contains(char::REPLACEMENT_CHARACTER) {
        warnings.push("some bytes are not text in this encoding; try --encoding".to_owned());
    }
    let (report, review, damage) = match reading {
        Ok(Reading { game, damage, contradiction }) => {
            warnings.extend(contradiction.map(|contradiction| contradiction.to_string()));
            let reader = arguments.player.as_ref().and_then(|name| analysis::side_of(&game, name));
            let review = format.review(engine, game, limits);
            (format.game(number, &review, &damage, reader), Some(review), damage)
        }
        Err(damage) => (format.unread_game(text, &damage), None, vec![damage]),
    };
    let messages = damage.iter().map(|damage| format!("game {number}, {damage}"));
    let warnings = warnings.iter().map(|warning| format!("game {number}: warning: {warning}"));
    Annotated {
        report,
        messages: messages.chain(warnings).collect(),
        review,
        is_damaged: !damage.is_empty(),
        input_bytes: text.text.len(),
    }
}

/// It is drawn on stderr, and only if that is a terminal.
pub(super) fn progress_bar(source: &Source, shards: u64) -> ProgressBar {
    let (bar, template) = match source.size() {
        Some(size) => (ProgressBar::new(size / shards), "{bar:30} {msg}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
    bar.set_message("0 games");
    bar
}
