//! One run of `engine play`: the loop, and the commands outside a game.

mod coaching;
mod help;
mod timing;
mod turns;

use std::ops::ControlFlow;

use super::command::{self, Command, SessionState};
use super::diagram::BoardStyle;
use super::saved::{GameSetup, Player, SavedGame};
use super::store::StoreErrorKind;
use super::{ConsoleError, Rules, Store, Terminal, export, game_list};
use crate::analysis::advice;
use crate::board::notation::{MoveError, PieceLetters};
use crate::board::{Color, Key, Move, Position};
use crate::formats::text::one_line;
use crate::game::Engine;

type CommandResult = Result<(), ConsoleError>;

/// What the command line asks of a session.
pub struct Preferences {
    /// How a new game is set up.
    pub setup: GameSetup,
    pub start: Position,
    /// Whether each new game takes its level from the estimate of the player's rating.
    pub is_level_automatic: bool,
    /// Whether a blunder gets a warning and can be taken back.
    pub has_coach: bool,
}

pub struct Session {
    terminal: Terminal,
    store: Store,
    engine: Engine,
    preferences: Preferences,
    /// The letters in which moves are typed and shown.
    letters: PieceLetters,
    /// The game being played, or the one just finished.
    game: Option<SavedGame>,
    /// The side at the bottom of the board.
    bottom: Color,
    /// A pawn's move that waits for the choice of a piece.
    unfinished_move: Option<String>,
    /// The move whose idea the last hint gave, with the key of its position.
    hinted_move: Option<(Key, Move)>,
    /// Whether the coach waits to hear if the last move is to be taken back.
    offers_takeback: bool,
}

impl Session {
    pub fn new(
        terminal: Terminal,
        store: Store,
        engine: Engine,
        preferences: Preferences,
        letters: PieceLetters,
    ) -> Self {
        Self {
            terminal,
            store,
            engine,
            preferences,
            letters,
            game: None,
            bottom: Color::White,
            unfinished_move: None,
            hinted_move: None,
            offers_takeback: false,
        }
    }

    pub fn run(mut self) -> CommandResult {
        let action = if self.store.unfinished()?.is_some() { "resume your game" } else { "play" };
        self.say(format!("Rocada chess. Type start to {action}, or help."))?;
        while let Some(line) = self.ask_on_clock()? {
            let outcome = self.handle_line(&line);
            if self.survive_lock(outcome)?.is_break() {
                break;
            }
            while self.is_engines_turn() {
                let outcome = self.engine_move();
                self.reload_if_changed(outcome)?;
            }
        }
        let outcome = if self.has_flag_fallen() { self.end_on_time() } else { self.stop_clock() };
        self.reload_if_changed(outcome)?;
        if self.state() == SessionState::InGame {
            self.say("The game is saved; start resumes it next time.")?;
        }
        Ok(())
    }

    fn say(&mut self, text: impl std::fmt::Display) -> CommandResult {
        Ok(self.terminal.say(text)?)
    }

    fn playing(&self) -> Option<&SavedGame> {
        self.game.as_ref().filter(|game| game.header.end.is_none())
    }

    fn state(&self) -> SessionState {
        if self.playing().is_some() { SessionState::InGame } else { SessionState::BeforeGame }
    }

    fn is_engines_turn(&self) -> bool {
        self.playing().filter(|_| !self.offers_takeback).is_some_and(|game| {
            game.header.setup.player(game.record.position().side_to_move()) == Player::Engine
        })
    }

    /// A locked database makes only this one command fail, and the session goes on.
    fn survive_lock(
        &mut self,
        outcome: Result<ControlFlow<()>, ConsoleError>,
    ) -> Result<ControlFlow<()>, ConsoleError> {
        match outcome {
            Ok(flow) => return Ok(flow),
            Err(ConsoleError::Store(error)) if matches!(error.kind, StoreErrorKind::Locked) => {
                self.say(format!("Nothing changed: {error}."))?;
            }
            Err(error) => self.reload_if_changed(Err(error))?,
        }
        Ok(ControlFlow::Continue(()))
    }

    /// If another terminal has changed the game, its version replaces ours.
    fn reload_if_changed(&mut self, outcome: CommandResult) -> CommandResult {
        match (outcome, &self.game) {
            (Err(ConsoleError::Store(error)), Some(game))
                if matches!(error.kind, StoreErrorKind::ChangedElsewhere) =>
            {
                self.game = Some(self.store.load(game.header.id)?);
                self.offers_takeback = false;
                self.say(
                    "Nothing changed here: another terminal has played on. The game now stands so:",
                )?;
                self.show()
            }
            (outcome, _) => outcome,
        }
    }

    fn handle_line(&mut self, line: &str) -> Result<ControlFlow<()>, ConsoleError> {
        let wants_to_leave = Command::parse(line) == Some((Command::End, ""));
        if wants_to_leave {
            return Ok(ControlFlow::Break(()));
        }
        if self.has_flag_fallen() {
            self.end_on_time()?;
        } else if !self.offers_takeback {
            self.obey(line)?;
        } else if !self.settle_takeback(line)? {
            self.say("Type yes to take the move back, or no to play on.")?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn obey(&mut self, line: &str) -> CommandResult {
        let state = self.state();
        let pawn_move = self.unfinished_move.take().zip(command::promotion(line, &self.letters));
        let line = &pawn_move.map_or(line.to_owned(), |(text, piece)| format!("{text} {piece}"));
        let is_move = || {
            let text = command::move_text(line, &self.letters);
            Position::default().parse_move_in(&text, &self.letters) != Err(MoveError::Unreadable)
        };
        let shown = one_line(line);
        let choices = command::choices(state);
        match Command::parse(line).or_else(|| is_move().then_some((Command::Move, line))) {
            None => self.say(format!("\"{shown}\" is neither a command nor a move. {choices}"))?,
            Some((command, rest)) if !rest.is_empty() && !command.takes_arguments() => {
                self.say(format!("\"{shown}\": that command takes no more words."))?;
            }
            Some((command, rest))
                if command.fits(state) || (command == Command::Pgn && self.game.is_some()) =>
            {
                self.run_command(command, rest)?
            }
            Some(_) if state == SessionState::InGame => {
                self.say(format!("\"{shown}\" does not fit in a game. {choices}"))?
            }
            Some(_) => self.say(format!("\"{shown}\" needs a game. {choices}"))?,
        }
        Ok(())
    }

    fn run_command(&mut self, command: Command, rest: &str) -> CommandResult {
        match command {
            Command::Start => self.begin(false),
            Command::New => self.begin(true),
            Command::Logs => self.list_games(rest),
            Command::Review => self.review(rest),
            Command::Practice => self.practise(rest),
            Command::Help => self.say(command::help(self.state())),
            Command::Move => self.human_move(rest),
            Command::Moves => self.list_moves(rest),
            Command::Hint => self.hint(),
            Command::Threat => self.answer(advice::threat),
            Command::Eval => self.answer(advice::standing),
            Command::Undo => self.undo(),
            Command::Status => self.status(),
            Command::Draw => self.offer_draw(),
            Command::Resign => self.resign(),
            Command::Board => self.show(),
            Command::Flip => {
                self.bottom = !self.bottom;
                self.show()
            }
            Command::Fen => self.say(self.game().record.position().fen()),
            Command::Pgn => self.say(export::to_pgn(self.game()).to_string().trim_end()),
            Command::End => Ok(()),
        }
    }

    fn game(&self) -> &SavedGame {
        self.game.as_ref().expect("commands that need a game are refused without one")
    }

    fn begin(&mut self, abandons_unfinished: bool) -> CommandResult {
        let mut wanted = self.preferences.setup;
        if self.preferences.is_level_automatic {
            wanted.level = self.store.estimate()?.level();
        }
        let (game, is_new) =
            self.store.begin(wanted, &self.preferences.start, abandons_unfinished)?;
        let header = &game.header;
        let setup = game.header.setup;
        let [white, black] = Color::ALL.map(|color| setup.name(color));
        let rules = if setup.rules == Rules::KingCapture { ", king-capture rules" } else { "" };
        let command = if is_new { "New" } else { "Resuming" };
        self.say(format!(
            "{command} game {}: {white} (White) against {black} (Black){rules}.",
            header.id
        ))?;
        if setup != wanted || *game.record.start() != self.preferences.start {
            self.say("It keeps its own set-up; new starts one as the command line asks.")?;
        }
        let sits_as_black = setup.players == [Player::Engine, Player::Human]
            && self.terminal.style != BoardStyle::Plain;
        self.bottom = if sits_as_black { Color::Black } else { Color::White };
        self.engine.new_game();
        self.engine.set_level(setup.level);
        self.game = Some(game);
        self.show()
    }

    fn list_games(&mut self, page: &str) -> CommandResult {
        let page = if page.is_empty() { Ok(1) } else { page.parse::<u32>() };
        let Ok(page @ 1..) = page else { return self.say("logs takes a page number, from 1.") };
        let skipped = i64::from(page - 1) * i64::from(game_list::PAGE);
        let games = self.store.finished(i64::MAX, skipped, game_list::PAGE + 1)?;
        if games.is_empty() {
            return self.say(if page == 1 {
                "No finished games yet."
            } else {
                "The log has no such page."
            });
        }
        self.say(game_list::header())?;
        for game in games.iter().take(game_list::PAGE as usize) {
            self.say(game_list::entry(game))?;
        }
        if games.len() > game_list::PAGE as usize {
            self.say(format!("Type logs {} for older games.", page + 1))?;
        }
        let estimate = self.store.estimate()?;
        if estimate.games > 0 { self.say(estimate) } else { Ok(()) }
    }
}
