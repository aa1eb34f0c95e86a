//! `engine play`, `engine logs` and `engine export`.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use super::arguments::{LettersArgument, OptionArguments, PositionArgument};
use super::failure::{CliError, Failure};
use super::messages::print_message;
use crate::console::{
    self, GameSetup, Player, Preferences, Rules, Session, Store, Terminal, TimeControl,
};
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::{Engine, Level};

const DEFAULT_LEVEL: &str = "casual";

#[derive(clap::Args)]
pub struct DatabaseArgument {
    /// The file of saved games [default: rocada/games.db in your data folder]
    #[arg(long, value_name = "PATH")]
    db: Option<PathBuf>,
}

impl DatabaseArgument {
    pub fn path(&self) -> Result<PathBuf, Failure> {
        match &self.db {
            Some(path) => Ok(path.clone()),
            None => Ok(Store::default_path()?),
        }
    }

    fn open_to_read(&self) -> Result<Store, Failure> {
        let path = self.path()?;
        if !path.exists() {
            print_message(format_args!(
                "engine: no games have been saved in {} yet",
                path.display()
            ));
        }
        Ok(Store::open_to_read(&path)?)
    }
}

#[derive(clap::Args)]
pub struct PlayArguments {
    /// Who has White
    #[arg(long, default_value = "human")]
    white: Player,
    /// Who has Black [default: the engine, unless it has White or the rules are king-capture]
    #[arg(long)]
    black: Option<Player>,
    /// 0 to 20, a rating from 100 to 2800, or random, beginner, casual, improver, club, expert, master, full or auto [default: casual]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<LevelChoice>,
    /// Minutes for each side, and seconds for each move, such as 10+5 [default: no clock]
    #[arg(long, value_name = "MINUTES+SECONDS")]
    clock: Option<TimeControl>,
    /// Warn of each blunder, and offer to take it back
    #[arg(long)]
    coach: bool,
    #[arg(long, default_value = "standard")]
    rules: Rules,
    #[command(flatten)]
    position: PositionArgument,
    #[command(flatten)]
    database: DatabaseArgument,
    /// Draw the board in letters, as on a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    letters: LettersArgument,
    #[command(flatten)]
    options: OptionArguments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LevelChoice {
    Fixed(Level),
    /// The estimate of the player's rating.
    Automatic,
}

fn parse_level(text: &str) -> Result<LevelChoice, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(LevelChoice::Automatic);
    }
    Level::parse(text).map(LevelChoice::Fixed).map_err(|error| format!("{error}, auto"))
}

#[derive(clap::Args)]
pub struct ExportArguments {
    /// The game's number in the log [default: every game]
    id: Option<i64>,
    #[command(flatten)]
    database: DatabaseArgument,
}

pub fn run(arguments: &PlayArguments) -> Result<(), Failure> {
    let PlayArguments { white, black, rules, clock, coach, .. } = *arguments;
    let terminal = Terminal::open(arguments.plain)?;
    let (engine, level) = engine_and_level(arguments, &terminal)?;
    let wants_engine = white == Player::Human && rules == Rules::Standard;
    let black = black.unwrap_or(if wants_engine { Player::Engine } else { Player::Human });
    let setup = GameSetup { players: [white, black], level, rules, clock };
    if coach && rules == Rules::KingCapture {
        return Err(CliError::CoachWithKingCapture.into());
    }
    if !setup.is_playable() {
        return Err(CliError::EngineWithKingCapture.into());
    }
    let store = Store::open_to_write(&arguments.database.path()?)?;
    let preferences = Preferences {
        setup,
        start: arguments.position.get(),
        is_level_automatic: arguments.level == Some(LevelChoice::Automatic),
        has_coach: coach,
    };
    let letters = arguments.letters.piece_letters.clone();
    Ok(Session::new(terminal, store, engine, preferences, letters).run()?)
}

/// Sets up the engine and finds the level to play at. `--level` overrides any option that sets one.
fn engine_and_level(
    arguments: &PlayArguments,
    terminal: &Terminal,
) -> Result<(Engine, Level), Failure> {
    let mut engine = Engine::new(DEFAULT_HASH_MEGABYTES)?;
    engine.set_option("Level", DEFAULT_LEVEL)?;
    engine.set_option("Resign", "true")?;
    engine.set_option("HumanPace", &terminal.is_interactive().to_string())?;
    let mut engine = arguments.options.applied_to(engine)?;
    let level = match arguments.level {
        Some(LevelChoice::Fixed(level)) => level,
        _ => engine.settings().playing_level(),
    };
    // From here each game sets its own level, and a rating limit would override that.
    engine.set_option("UCI_LimitStrength", "false")?;
    Ok((engine, level))
}

pub fn logs(database: &DatabaseArgument) -> Result<(), Failure> {
    Ok(console::print_log(&database.open_to_read()?, &mut BufWriter::new(io::stdout()))?)
}

pub fn export(arguments: &ExportArguments) -> Result<(), Failure> {
    let store = arguments.database.open_to_read()?;
    Ok(console::export(&store, arguments.id, &mut BufWriter::new(io::stdout()))?)
}
