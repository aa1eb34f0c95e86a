//! `engine book`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::batch::JobsArgument;
use super::counting::{self, GameCounts, Side};
use super::destination::Destination;
use super::failure::{CliError, Failure};
use super::games::{self, SelectedGames};
use super::messages::print_message;
use super::source::Sources;
use crate::formats::pgn::{Game, PlayerName};
use crate::formats::text::counted;
use crate::game::opening::{BookBuilder, GameMoves};

#[derive(clap::Args)]
#[command(after_help = "A move's weight is the number of games in which it was played.")]
pub struct BookArguments {
    #[command(flatten)]
    sources: Sources,
    /// Write to FILE, which appears only once it is complete; - is stdout
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Take each game's first N moves of either side
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Leave out a move that fewer than N games have
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u32,
    /// Take only this side's moves
    #[arg(long, alias = "color")]
    colour: Option<Side>,
    /// Take only the moves of players whose name has all these words, in any order
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    jobs: JobsArgument,
}

pub fn run(arguments: &BookArguments) -> Result<(), Failure> {
    let BookArguments { sources, output, .. } = arguments;
    let path = Some(output.as_path()).filter(|path| *path != Path::new("-"));
    if path.is_none() && io::stdout().is_terminal() {
        return Err(CliError::BookOnTerminal.into());
    }
    let write_error = |error: io::Error| match path {
        Some(path) => Failure::from(CliError::Write(path.to_owned(), error)),
        None => error.into(),
    };
    let mut destination = Destination::open(path, sources).map_err(write_error)?;
    let open = || games::of_files(sources, "book");
    let SelectedGames { games, player } =
        games::select(sources, arguments.player.as_deref(), open)?;

    let mut builder = BookBuilder::default();
    let mut used = 0;
    let extract = |game: &Game| arguments.wanted_moves(game, player.as_ref());
    let GameCounts { read, damaged, .. } =
        counting::count(sources, games, arguments.jobs.get(), extract, |moves| {
            used += usize::from(!moves.is_empty());
            builder.add_game(moves).map_err(|error| sources.unreadable(error))
        })?;
    builder.drop_rare(arguments.min_games);
    let moves = builder.moves();
    if moves == 0 {
        return Err(CliError::EmptyBook { read, used }.into());
    }
    builder.write(destination.writer()).map_err(write_error)?;
    destination.finish().map_err(write_error)?;
    let moves = counted(moves, "move", "moves");
    let games = counted(used, "game", "games");
    print_message(format_args!("The book has {moves} from {games}."));
    if damaged == 0 { Ok(()) } else { Err(CliError::DamagedInCounts(damaged, "book").into()) }
}

impl BookArguments {
    /// The moves of the game's main line that belong in the book. A null move ends the line.
    fn wanted_moves(&self, game: &Game, player: Option<&PlayerName>) -> GameMoves {
        let sides = counting::wanted_sides(game, player, self.colour);
        let turns = game.main.walk(&game.start).take(2 * usize::from(self.depth));
        let moves = turns.map_while(|(position, turn)| Some((position, turn.mv?)));
        moves.filter(|(position, _)| sides.contains(&position.side_to_move())).collect()
    }
}
