//! The XBoard protocol (CECP), as a state machine.
//!
//! `run_command` below says what each command does. A command that disturbs a background search
//! cancels it, and `start_background_search` then starts whichever one the new state calls for.

mod clock;
mod command;
mod edit;
mod error;
mod format;
mod queries;
mod setup;
mod turn;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use super::dialogue::{Protocol, Timing};
use super::event::SearchMessage;
use super::output::Output;
use super::worker::SearchWorker;
use crate::board::{Color, GameRecord, Move, Variant};
use crate::game::{Decision, MAX_DEPTH};
use clock::Clock;
use command::{ClockCommand, XboardCommand};
use edit::Editor;
use error::CommandError;

/// Who moves the pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Force,
    Playing(Color),
    Analyze,
}

/// What the background thread is doing.
enum Activity {
    Idle,
    /// Searching for the engine's move. Its clock has been running `since` that instant.
    Thinking {
        since: Instant,
    },
    /// Searching the position after the `guess` at the opponent's move. `done` holds the result if
    /// the search has finished.
    Pondering {
        guess: Move,
        done: Option<Decision>,
    },
    Analysing {
        best: Option<Move>,
    },
}

/// Everything that `new` resets.
#[derive(Default)]
struct GameState {
    record: GameRecord,
    variant: Variant,
    forbids_castling: bool,
    /// Whether the client's position was refused. `record` then means nothing.
    is_invalid: bool,
    /// The side that `white` or `black` has put on move. XBoard sends both in a row, so this
    /// takes effect only with the next move or search.
    declared_mover: Option<Color>,
    depth_limit: Option<u32>,
    /// Whether `random` is on.
    is_varied: bool,
    /// The moves that `exclude` has taken out of the search.
    excluded: Vec<Move>,
    /// Whether the engine is playing in a game that is under way.
    may_ponder: bool,
    expected_reply: Option<Move>,
    /// Whether the engine would accept a draw, as judged at its last move. It is `None` if that
    /// judgement is missing or out of date.
    takes_draw: Option<bool>,
    is_draw_offered: bool,
}

pub struct Xboard<'a> {
    worker: SearchWorker,
    output: &'a Output,
    mode: Mode,
    activity: Activity,
    editor: Option<Editor>,
    game: GameState,
    clock: Clock,
    /// Whether `send_thinking` has turned on the thinking output.
    shows_thinking: bool,
    ponders: bool,
}

impl<'a> Xboard<'a> {
    pub fn new(worker: SearchWorker, output: &'a Output) -> Self {
        Self {
            worker,
            output,
            mode: Mode::Playing(Color::Black),
            activity: Activity::Idle,
            editor: None,
            game: GameState::default(),
            clock: Clock::default(),
            shows_thinking: false,
            ponders: false,
        }
    }

    fn run_command(
        &mut self,
        command: XboardCommand,
        received: Instant,
    ) -> Result<(), CommandError> {
        match command {
            XboardCommand::Ignored | XboardCommand::Quit | XboardCommand::Protover(..2) => {}
            XboardCommand::Protover(_) => {
                for line in format::features() {
                    self.output.send(line);
                }
            }
            XboardCommand::Ping(token) => {
                self.output.send(format!("pong {}", format::sanitised(token)).trim_end())
            }
            XboardCommand::Post(is_on) => self.shows_thinking = is_on,
            XboardCommand::Random => self.game.is_varied = !self.game.is_varied,
            XboardCommand::Clock(command) => self.set_clock(command),
            XboardCommand::Depth(depth) => self.limit_depth(depth),
            XboardCommand::Ponder(is_on) => {
                self.ponders = is_on;
                if !is_on {
                    self.stop_pondering();
                }
            }
            XboardCommand::SetOption { name, value } => self.set_option(name, value),
            XboardCommand::SyzygyPath(folders) => self.set_syzygy_path(folders),

            XboardCommand::New => self.new_game(),
            XboardCommand::Variant(variant) => self.set_variant(variant, false),
            XboardCommand::NoCastling => self.set_variant(Variant::Standard, true),
            XboardCommand::SetBoard(fen) => self.set_board(fen),
            XboardCommand::Edit => self.begin_editing(),
            XboardCommand::TakeBack(plies) => self.take_back(plies)?,
            XboardCommand::UserMove(text) => self.user_move(text, received),
            XboardCommand::Bare(text) if self.looks_like_move(text) => {
                self.user_move(text, received)
            }
            XboardCommand::Bare(_) => return Err(CommandError::Unknown),

            XboardCommand::Force if self.mode == Mode::Analyze => {}
            XboardCommand::Force => self.enter_mode(Mode::Force),
            XboardCommand::Go => self.go(received)?,
            XboardCommand::PlayOther => self.play_other(),
            XboardCommand::OnMove(color) => self.declare_mover(color),
            XboardCommand::MoveNow if self.owes_move() => self.worker.control().stop(),
            XboardCommand::MoveNow => {}
            XboardCommand::Draw => self.consider_draw(),
            XboardCommand::Result => self.end_game(),

            XboardCommand::Analyze => self.enter_mode(Mode::Analyze),
            XboardCommand::Exit if self.mode == Mode::Analyze => self.enter_mode(Mode::Force),
            XboardCommand::Exit => {}
            XboardCommand::Restrict { is_excluded, moves } => self.restrict(is_excluded, moves)?,
            XboardCommand::Status => self.show_status(),
            XboardCommand::Hint => self.show_hint(),
            XboardCommand::Book => self.show_book(),
            XboardCommand::ShowBoard => self.show_board(),
            XboardCommand::ShowMoves => self.show_moves(),
        }
        Ok(())
    }

    fn enter_mode(&mut self, mode: Mode) {
        self.cancel_search();
        self.mode = mode;
    }

    /// Cancels whatever is being searched.
    fn cancel_search(&mut self) {
        self.worker.cancel();
        self.activity = Activity::Idle;
    }

    fn stop_pondering(&mut self) {
        if let Activity::Pondering { .. } = self.activity {
            self.cancel_search();
        }
    }

    /// Clients send a huge depth to mean "no limit", so that is no error.
    fn limit_depth(&mut self, depth: u32) {
        self.stop_pondering();
        self.game.depth_limit = Some(depth).filter(|&depth| depth > 0);
        if depth > MAX_DEPTH {
            self.comment(&format!("the search goes no deeper than {MAX_DEPTH}"));
        }
    }

    fn set_clock(&mut self, command: ClockCommand) {
        if let ClockCommand::NodesPerSecond(_) = command {
            self.stop_pondering();
        }
        self.clock.set(command, &self.game.record);
    }

    fn set_option(&mut self, name: &str, value: &str) {
        self.cancel_search();
        let outcome = self.worker.engine().set_option(name, value);
        if let Err(error) = outcome {
            self.tell_user(&error.to_string());
        }
    }

    /// XBoard names a default folder that most users lack, which is not worth a dialog.
    fn set_syzygy_path(&mut self, folders: &str) {
        let has_files =
            |folder: PathBuf| folder.read_dir().is_ok_and(|mut files| files.next().is_some());
        if std::env::split_paths(folders).any(has_files) {
            self.set_option("SyzygyPath", folders);
        } else {
            self.comment(&format!("no Syzygy tables were loaded: {folders} is missing or empty"));
        }
    }

    fn tell_user(&self, message: &str) {
        self.output.send(format_args!("tellusererror {}", format::sanitised(message)));
    }

    fn comment(&self, text: &str) {
        self.output.send(format_args!("# {}", format::sanitised(text)));
    }

    fn send_error(&self, reason: &str, line: &str) {
        self.output.send(format_args!("Error ({reason}): {}", format::sanitised(line)));
    }
}

impl Protocol for Xboard<'_> {
    fn worker(&self) -> &SearchWorker {
        &self.worker
    }

    fn owes_move(&self) -> bool {
        matches!(self.activity, Activity::Thinking { .. })
    }

    fn timing(&self, line: &str) -> Timing {
        match XboardCommand::parse(line).map_or(Timing::AfterMove, XboardCommand::timing) {
            // The move is on its way, and a second `?` is meant for a later search.
            Timing::Now | Timing::NowIfLive if self.worker.control().is_stopped() => {
                Timing::AfterMove
            }
            // These two mean something else in edit mode, and an `edit` may be waiting before them.
            _ if line == "#" || line == "." => Timing::AfterMove,
            timing => timing,
        }
    }

    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()> {
        if !self.run_edit_command(line) {
            let command = XboardCommand::parse(line);
            if command == Ok(XboardCommand::Quit) {
                return ControlFlow::Break(());
            }
            if let Err(reason) = command.and_then(|command| self.run_command(command, received)) {
                self.send_error(&reason.to_string(), line);
            }
        }
        self.start_background_search();
        ControlFlow::Continue(())
    }

    fn refuse_line(&mut self, reason: &str) {
        self.send_error(reason, "[..]");
    }

    fn handle(&mut self, message: SearchMessage) {
        match message {
            SearchMessage::Report(report) => self.send_thinking(&report),
            SearchMessage::Decision(decision) => self.handle_decision(decision),
            // Only UCI asks for one.
            SearchMessage::Perft(_) | SearchMessage::BenchLine(_) | SearchMessage::BenchEnded => {}
        }
        self.start_background_search();
    }

    fn abort(&mut self) {
        self.cancel_search();
    }

    fn end_unlimited_search(&mut self) {
        self.ponders = false;
    }
}
