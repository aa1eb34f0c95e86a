//! One run of `engine play`: the loop, and the commands outside a game.

mod reviewing;
mod turns;

use std::ops::ControlFlow;

use super::command::{self, Moment, Verb};
use super::picture::Look;
use super::saved::{Lineup, Player, SavedGame};
use super::store::Fault;
use super::{ConsoleError, Rules, Store, Terminal, export, logbook};
use crate::board::notation::{MoveError, PieceLetters};
use crate::board::{Color, Position};
use crate::formats::text::one_line;
use crate::game::Engine;

type Done = Result<(), ConsoleError>;

pub struct Session {
    terminal: Terminal,
    store: Store,
    engine: Engine,
    /// How a new game is set up.
    lineup: Lineup,
    start: Position,
    /// In which moves are typed and shown.
    letters: PieceLetters,
    /// The game being played, or the one just finished.
    game: Option<SavedGame>,
    bottom: Color,
    /// A pawn's move that waits for the choice of a piece.
    unfinished_move: Option<String>,
}

impl Session {
    pub fn new(
        terminal: Terminal,
        store: Store,
        engine: Engine,
        lineup: Lineup,
        start: Position,
        letters: PieceLetters,
    ) -> Self {
        Self {
            terminal,
            store,
            engine,
            lineup,
            start,
            letters,
            game: None,
            bottom: Color::White,
            unfinished_move: None,
        }
    }

    pub fn run(mut self) -> Done {
        let action = if self.store.unfinished()?.is_some() { "resume your game" } else { "play" };
        self.say(format!("Rocada chess. Type start to {action}, or help."))?;
        while let Some(line) = self.terminal.ask(&self.prompt())? {
            let outcome = self.obey(&line);
            if self.recover(outcome)?.is_break() {
                break;
            }
            while self.is_engines_turn() {
                let outcome = self.engine_move();
                self.catch_up(outcome)?;
            }
        }
        if self.moment() == Moment::InGame {
            self.say("The game is saved; start resumes it next time.")?;
        }
        Ok(())
    }

    fn say(&mut self, text: impl std::fmt::Display) -> Done {
        Ok(self.terminal.say(text)?)
    }

    fn playing(&self) -> Option<&SavedGame> {
        self.game.as_ref().filter(|game| game.heading.end.is_none())
    }

    fn moment(&self) -> Moment {
        if self.playing().is_some() { Moment::InGame } else { Moment::BeforeGame }
    }

    fn prompt(&self) -> String {
        self.playing()
            .map_or("> ".to_owned(), |game| format!("{}> ", game.record.position().side_to_move()))
    }

    fn is_engines_turn(&self) -> bool {
        self.playing().is_some_and(|game| {
            game.heading.lineup.player(game.record.position().side_to_move()) == Player::Engine
        })
    }

    /// A locked database spoils only the command that met it.
    fn recover(
        &mut self,
        outcome: Result<ControlFlow<()>, ConsoleError>,
    ) -> Result<ControlFlow<()>, ConsoleError> {
        match outcome {
            Ok(flow) => return Ok(flow),
            Err(ConsoleError::Store(error)) if matches!(error.fault, Fault::Locked) => {
                self.say(format!("Nothing changed: {error}."))?;
            }
            Err(error) => self.catch_up(Err(error))?,
        }
        Ok(ControlFlow::Continue(()))
    }

    /// If another terminal has changed the game, its version stands and ours gives way.
    fn catch_up(&mut self, outcome: Done) -> Done {
        match (outcome, &self.game) {
            (Err(ConsoleError::Store(error)), Some(game))
                if matches!(error.fault, Fault::Overtaken) =>
            {
                self.game = Some(self.store.load(game.heading.id)?);
                self.say(
                    "Nothing changed here: another terminal has played on. The game now stands so:",
                )?;
                self.show()
            }
            (outcome, _) => outcome,
        }
    }

    fn obey(&mut self, line: &str) -> Result<ControlFlow<()>, ConsoleError> {
        let moment = self.moment();
        let pawn_move = self.unfinished_move.take().zip(command::promotion(line, &self.letters));
        let line = &pawn_move.map_or(line.to_owned(), |(text, piece)| format!("{text} {piece}"));
        let is_move = || {
            let text = command::move_text(line, &self.letters);
            Position::default().parse_move_in(&text, &self.letters) != Err(MoveError::Unreadable)
        };
        let (shown, choices) = (one_line(line), command::choices(moment));
        match Verb::parse(line).or_else(|| is_move().then_some((Verb::Move, line))) {
            None => self.say(format!("\"{shown}\" is neither a command nor a move. {choices}"))?,
            Some((verb, rest)) if !rest.is_empty() && !verb.takes_words() => {
                self.say(format!("\"{shown}\": that command takes no more words."))?;
            }
            Some((Verb::End, _)) => return Ok(ControlFlow::Break(())),
            Some((verb, rest))
                if verb.fits(moment) || (verb == Verb::Pgn && self.game.is_some()) =>
            {
                self.carry_out(verb, rest)?
            }
            Some(_) if moment == Moment::InGame => {
                self.say(format!("\"{shown}\" does not fit in a game. {choices}"))?
            }
            Some(_) => self.say(format!("\"{shown}\" needs a game. {choices}"))?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn carry_out(&mut self, verb: Verb, rest: &str) -> Done {
        match verb {
            Verb::Start => self.begin(false),
            Verb::New => self.begin(true),
            Verb::Logs => self.list_games(rest),
            Verb::Review => self.review(rest),
            Verb::Help => self.say(command::help(self.moment())),
            Verb::Move => self.human_move(rest),
            Verb::Moves => self.list_moves(rest),
            Verb::Hint => self.hint(),
            Verb::Undo => self.undo(),
            Verb::Status => self.status(),
            Verb::Tie => self.tie(),
            Verb::Resign => self.resign(),
            Verb::Board => self.show(),
            Verb::Flip => {
                self.bottom = !self.bottom;
                self.show()
            }
            Verb::Fen => self.say(self.game().record.position().fen()),
            Verb::Pgn => self.say(export::to_pgn(self.game()).to_string().trim_end()),
            Verb::End => Ok(()),
        }
    }

    fn game(&self) -> &SavedGame {
        self.game.as_ref().expect("commands that need a game are refused without one")
    }

    fn begin(&mut self, is_afresh: bool) -> Done {
        let (game, is_new) = self.store.begin(self.lineup, &self.start, is_afresh)?;
        let (heading, lineup) = (&game.heading, game.heading.lineup);
        let [white, black] = Color::ALL.map(|color| lineup.name(color));
        let rules = if lineup.rules == Rules::KingCapture { ", king-capture rules" } else { "" };
        let verb = if is_new { "New" } else { "Resuming" };
        self.say(format!(
            "{verb} game {}: {white} (White) against {black} (Black){rules}.",
            heading.id
        ))?;
        if lineup != self.lineup || *game.record.start() != self.start {
            self.say("It keeps its own set-up; new starts one as the command line asks.")?;
        }
        let sits_as_black =
            lineup.players == [Player::Engine, Player::Human] && self.terminal.look != Look::Plain;
        self.bottom = if sits_as_black { Color::Black } else { Color::White };
        self.engine.new_game();
        self.engine.set_level(lineup.level);
        self.game = Some(game);
        self.show()
    }

    fn list_games(&mut self, page: &str) -> Done {
        let Some(page) = (if page.is_empty() {
            Some(1)
        } else {
            page.parse::<u32>().ok().filter(|&page| page > 0)
        }) else {
            return self.say("logs takes a page number, from 1.");
        };
        let skipped = i64::from(page - 1) * i64::from(logbook::PAGE);
        let games = self.store.finished(i64::MAX, skipped, logbook::PAGE + 1)?;
        if games.is_empty() {
            return self.say(if page == 1 {
                "No finished games yet."
            } else {
                "The log has no such page."
            });
        }
        self.say(logbook::header())?;
        for game in games.iter().take(logbook::PAGE as usize) {
            self.say(logbook::entry(game))?;
        }
        if games.len() > logbook::PAGE as usize {
            self.say(format!("Type logs {} for older games.", page + 1))?;
        }
        Ok(())
    }
}
