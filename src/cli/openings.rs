//! `engine openings`.

use std::io::{self, BufWriter, Write};

use super::arguments::{LineArguments, TextOrJson};
use super::batch::JobsArgument;
use super::counting::{self, Side};
use super::failure::{CliError, Failure};
use super::games::{self, SelectedGames};
use super::source::Sources;
use crate::analysis::{TreeBuilder, TreeScope};
use crate::board::Color;
use crate::formats::pgn::Game;
use crate::formats::text::printable;
use crate::game::opening;

#[derive(clap::Args)]
pub struct OpeningsArguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    line: LineArguments,
    /// Take only this player's games, and give the results for them
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Give the results for this side; with --player, take only their games with it
    #[arg(long, alias = "color")]
    colour: Option<Side>,
    /// How many half-moves to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=20))]
    depth: u8,
    /// Leave out a move that fewer than N games have
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: usize,
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    jobs: JobsArgument,
}

pub fn run(arguments: &OpeningsArguments) -> Result<(), Failure> {
    let OpeningsArguments { sources, colour, .. } = arguments;
    let line = arguments.line.record(sources.letters())?;
    let earlier_positions = line.history().iter().map(|(position, _)| position);
    let scope = TreeScope {
        root: line.position().clone(),
        opening: opening::name_of(earlier_positions.chain([line.position()])),
        depth: arguments.depth,
        min_games: arguments.min_games,
    };
    let open = || games::of_files(sources, "openings");
    let SelectedGames { games, player } =
        games::select(sources, arguments.player.as_deref(), open)?;

    let mut builder = TreeBuilder::new(scope.clone());
    let mut has_wanted_game = false;
    let extract = |game: &Game| {
        let side = *counting::wanted_sides(game, player.as_ref(), *colour).first()?;
        Some(scope.read(game, side))
    };
    let counts = counting::count(sources, games, arguments.jobs.get(), extract, |game| {
        if let Some(game) = game {
            has_wanted_game = true;
            builder.add(game);
        }
        Ok(())
    })?;
    let results_for = match (&player, colour.map(Side::color)) {
        (Some(player), Some(color)) => format!("{player} as {color}"),
        (Some(player), None) => player.to_string(),
        (None, color) => color.unwrap_or(Color::White).to_string(),
    };
    if !has_wanted_game {
        return Err(sources.unreadable(CliError::NoSuchPlayer(results_for)));
    }

    let tree = builder.finish(printable(&results_for))?;
    let mut out = BufWriter::new(io::stdout().lock());
    match arguments.format {
        TextOrJson::Text => write!(out, "{tree}")?,
        TextOrJson::Json => writeln!(out, "{}", serde_json::to_string(&tree)?)?,
    }
    out.flush()?;
    match counts.damaged {
        0 => Ok(()),
        damaged => Err(CliError::DamagedInCounts(damaged, "tree").into()),
    }
}
