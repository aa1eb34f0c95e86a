//! `engine review` and `engine practice`.

use std::path::PathBuf;

use super::arguments::{LettersArgument, RatingArgument};
use super::batch::EffortArguments;
use super::failure::{CliError, Failure};
use super::games::{self, SelectedGames};
use super::messages::print_message;
use super::play::DatabaseArgument;
use super::source::Sources;
use crate::analysis::{REVIEW_NODES, ReviewSettings};
use crate::board::Color;
use crate::console::{Practice, Store, Terminal, TerminalReview, Theme};
use crate::formats::pgn::ParsedGame;
use crate::game::Limits;

#[derive(clap::Args)]
pub struct CoachArguments {
    #[command(flatten)]
    database: DatabaseArgument,
    /// Draw the board in letters, as on a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    effort: EffortArguments,
    #[command(flatten)]
    rating: RatingArgument,
}

impl CoachArguments {
    fn settings(&self) -> ReviewSettings {
        self.rating.review_settings(self.effort.limits(Limits::nodes(REVIEW_NODES)))
    }
}

#[derive(clap::Args)]
pub struct ReviewArguments {
    /// The game's number in the log [default: the last finished game]
    id: Option<i64>,
    /// Also write the HTML report, to a new file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    coach: CoachArguments,
    #[command(flatten)]
    letters: LettersArgument,
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| {
    file.required(false).help("PGN files to take the mistakes from [default: the terminal games]")
}))]
pub struct PracticeArguments {
    #[command(flatten)]
    sources: Sources,
    /// Take only this player's mistakes from the files [default: both sides']
    #[arg(long, value_name = "NAME", requires = "file")]
    player: Option<String>,
    /// Take only the mistakes that allow or miss this motif, such as fork, pin or hangingPiece
    #[arg(long, value_name = "NAME", value_parser = Theme::parse_motif)]
    motif: Option<Theme>,
    /// Take only the mistakes of this phase: opening, middlegame or ending
    #[arg(long, value_name = "NAME", value_parser = Theme::parse_phase)]
    phase: Option<Theme>,
    #[command(flatten)]
    coach: CoachArguments,
}

pub fn review(arguments: &ReviewArguments) -> Result<(), Failure> {
    let coach = &arguments.coach;
    let reviewer = TerminalReview {
        store: &Store::open_to_read(&coach.database.path()?)?,
        terminal: &mut Terminal::open(coach.plain)?,
        engine: &mut coach.effort.engine()?,
        settings: coach.settings(),
        letters: &arguments.letters.piece_letters,
    };
    Ok(reviewer.run(arguments.id, arguments.output.as_deref())?)
}

pub fn practice(arguments: &PracticeArguments) -> Result<(), Failure> {
    let PracticeArguments { sources, player, motif, phase, coach } = arguments;
    if let Some(stdin) = sources.each().find(|source| source.is_stdin()) {
        return Err(stdin.unreadable(CliError::StdinIsForAnswers));
    }
    let open =
        || games::select(sources, player.as_deref(), || games::of_files(sources, "annotate"));
    let file = sources.is_given().then(open).transpose()?;
    let mut engine = coach.effort.engine()?;
    let store = Store::open_to_write(&coach.database.path()?)?;
    let mut terminal = Terminal::open(coach.plain)?;
    let themes = [*motif, *phase].into_iter().flatten().collect();
    let mut practice = Practice::new(
        &store,
        &mut terminal,
        &mut engine,
        sources.letters(),
        coach.settings(),
        themes,
    );
    match file {
        Some(file) => practise_file(&mut practice, file, sources)?,
        None => practice.practise_stored_games()?,
    }
    Ok(practice.finish()?)
}

/// Goes through the mistakes of each game in the `file`, until they stop.
fn practise_file(
    practice: &mut Practice,
    file: SelectedGames,
    sources: &Sources,
) -> Result<(), Failure> {
    // This is reported if no game turns out to be usable.
    let mut error = Some(CliError::NothingReadable);
    for input in file.games {
        let input = input?;
        let parsed = games::read(&input.text, sources.letters());
        input.problems(&parsed).into_iter().for_each(print_message);
        let Ok(ParsedGame { game, .. }) = parsed else { continue };
        let mut sides = Color::ALL.to_vec();
        if let Some(name) = &file.player {
            let Some(side) = name.side_in(&game) else {
                if error.is_some() {
                    error = Some(CliError::NoSuchPlayer(name.to_string()));
                }
                continue;
            };
            sides = vec![side];
        }
        error = None;
        if practice.practise_game(game, &sides)?.is_break() {
            break;
        }
    }
    match error {
        Some(error) => Err(sources.unreadable(error)),
        None => Ok(()),
    }
}
