//! `engine book`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::failure::{CliError, Failure};
use super::games::{self, SelectedGames};
use super::messages::print_message;
use super::progress::progress_bar;
use super::source::Source;
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Game, ParsedGame, PlayerName};
use crate::formats::text::counted;
use crate::game::opening::BookBuilder;

#[derive(clap::Args)]
#[command(after_help = "A move's weight is the number of games in which it was played.")]
pub struct BookArguments {
    #[command(flatten)]
    source: Source,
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
    colour: Option<BookSide>,
    /// Take only the moves of players whose name has all these words, in any order
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BookSide {
    White,
    Black,
}

impl BookSide {
    fn color(self) -> Color {
        match self {
            Self::White => Color::White,
            Self::Black => Color::Black,
        }
    }
}

/// The moves that a file's games gave, and counts of those games.
#[derive(Default)]
struct CollectedMoves {
    builder: BookBuilder,
    read: usize,
    /// The games that gave at least one move.
    used: usize,
    damaged: usize,
}

pub fn run(arguments: &BookArguments) -> Result<(), Failure> {
    let BookArguments { source, output, .. } = arguments;
    let path = Some(output.as_path()).filter(|path| *path != Path::new("-"));
    if path.is_none() && io::stdout().is_terminal() {
        return Err(CliError::BookOnTerminal.into());
    }
    let write_error = |error: io::Error| match path {
        Some(path) => Failure::from(CliError::Write(path.to_owned(), error)),
        None => error.into(),
    };
    let mut destination = Destination::open(path, source).map_err(write_error)?;
    let CollectedMoves { mut builder, read, used, damaged } = arguments.collect_moves()?;
    builder.drop_rare(arguments.min_games);
    let moves = builder.moves();
    if read == 0 {
        return Err(source.unreadable(CliError::NoReadableGame));
    } else if moves == 0 {
        return Err(CliError::EmptyBook { read, used }.into());
    }
    builder.write(destination.writer()).map_err(write_error)?;
    destination.finish().map_err(write_error)?;
    let moves = counted(moves, "move", "moves");
    let games = counted(used, "game", "games");
    print_message(format_args!("The book has {moves} from {games}."));
    if damaged == 0 { Ok(()) } else { Err(CliError::DamagedInBook(damaged).into()) }
}

impl BookArguments {
    fn collect_moves(&self) -> Result<CollectedMoves, Failure> {
        let source = &self.source;
        let SelectedGames { games, player } =
            games::select(source, self.player.as_deref(), || games::of_file(source, "book"))?;
        let mut collected = CollectedMoves::default();
        let progress = progress_bar(source, 1);
        for text in games {
            let text = text?;
            let parsed = games::read(&text, source.letters());
            for problem in games::problems(&text, &parsed) {
                progress.suspend(|| source.report(problem));
            }
            collected.damaged += usize::from(!games::damage(&parsed).is_empty());
            if let Ok(ParsedGame { game, .. }) = parsed {
                let moves = self.wanted_moves(&game, player.as_ref());
                collected.read += 1;
                collected.used += usize::from(!moves.is_empty());
                collected.builder.add_game(moves).map_err(|error| source.unreadable(error))?;
            }
            progress.set_message(counted(text.number as usize, "game", "games"));
            progress.inc(text.text.len() as u64);
        }
        progress.finish_and_clear();
        Ok(collected)
    }

    /// The moves of the game's main line that belong in the book. A null move ends the line.
    fn wanted_moves(&self, game: &Game, player: Option<&PlayerName>) -> Vec<(Position, Move)> {
        let mut sides = player.map_or(Color::ALL.to_vec(), |player| player.sides_in(game));
        sides.retain(|color| self.colour.is_none_or(|side| side.color() == *color));
        let turns = game.main.walk(&game.start).take(2 * usize::from(self.depth));
        let moves = turns.map_while(|(position, turn)| Some((position, turn.mv?)));
        moves.filter(|(position, _)| sides.contains(&position.side_to_move())).collect()
    }
}
