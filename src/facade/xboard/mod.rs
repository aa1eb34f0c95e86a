//! The XBoard protocol (CECP), as a state machine.
//!
//! `execute` below says what each command does. A command that disturbs a background search
//! cancels it, and `resume` then starts whichever one the new state calls for.

mod clock;
mod command;
mod edit;
mod error;
mod format;
mod queries;
mod setup;
mod turn;

use std::ops::ControlFlow;
use std::time::Instant;

use super::dialogue::{Protocol, Timing};
use super::event::Finding;
use super::output::Output;
use super::thinker::Thinker;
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
    /// Searching for the engine's move, on a clock that has run `since` then.
    Thinking {
        since: Instant,
    },
    /// Searching the position after the opponent's likeliest move, or `done` with it.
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
    /// The client shows a position that cannot be played, and `record` means nothing.
    is_invalid: bool,
    /// The side that `white` or `black` has put on move. XBoard sends both in a row, so this
    /// takes effect only with the next move or search.
    declared_mover: Option<Color>,
    depth_limit: Option<u32>,
    is_varied: bool,
    excluded: Vec<Move>,
    /// Whether the game is under way with the engine in it.
    may_ponder: bool,
    expected_reply: Option<Move>,
    /// Whether the engine would take a draw after its last move, while that still stands.
    takes_draw: Option<bool>,
    is_draw_offered: bool,
}

pub struct Xboard<'a> {
    thinker: Thinker,
    output: &'a Output,
    mode: Mode,
    activity: Activity,
    editor: Option<Editor>,
    game: GameState,
    clock: Clock,
    posts: bool,
    ponders: bool,
}

impl<'a> Xboard<'a> {
    pub fn new(thinker: Thinker, output: &'a Output) -> Self {
        Self {
            thinker,
            output,
            mode: Mode::Playing(Color::Black),
            activity: Activity::Idle,
            editor: None,
            game: GameState::default(),
            clock: Clock::default(),
            posts: false,
            ponders: false,
        }
    }

    fn obey(&mut self, command: XboardCommand, received: Instant) -> Result<(), CommandError> {
        match command {
            XboardCommand::Ignored | XboardCommand::Quit | XboardCommand::Protover(..2) => {}
            XboardCommand::Protover(_) => {
                format::features().for_each(|line| self.output.send(line))
            }
            XboardCommand::Ping(token) => {
                self.output.send(format!("pong {}", format::defused(token)).trim_end())
            }
            XboardCommand::Post(is_on) => self.posts = is_on,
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
            XboardCommand::Force => self.enter(Mode::Force),
            XboardCommand::Go => self.go(received)?,
            XboardCommand::PlayOther => self.play_other(),
            XboardCommand::OnMove(color) => self.declare_mover(color),
            XboardCommand::MoveNow if self.owes_move() => self.thinker.control().stop(),
            XboardCommand::MoveNow => {}
            XboardCommand::Draw => self.consider_draw(),
            XboardCommand::Result => self.end_game(),

            XboardCommand::Analyze => self.enter(Mode::Analyze),
            XboardCommand::Exit if self.mode == Mode::Analyze => self.enter(Mode::Force),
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

    fn enter(&mut self, mode: Mode) {
        self.halt();
        self.mode = mode;
    }

    /// Cancels whatever is being searched.
    fn halt(&mut self) {
        self.thinker.cancel();
        self.activity = Activity::Idle;
    }

    fn stop_pondering(&mut self) {
        if let Activity::Pondering { .. } = self.activity {
            self.halt();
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
        self.halt();
        let outcome = self.thinker.engine().set_option(name, value);
        if let Err(error) = outcome {
            self.tell_user(&error.to_string());
        }
    }

    /// XBoard names a default folder that most users lack, which is not worth a dialog.
    fn set_syzygy_path(&mut self, folders: &str) {
        if std::env::split_paths(folders)
            .any(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_some()))
        {
            self.set_option("SyzygyPath", folders);
        } else {
            self.comment(&format!("no Syzygy tables were loaded: {folders} is missing or empty"));
        }
    }

    fn tell_user(&self, message: &str) {
        self.output.send(format_args!("tellusererror {}", format::defused(message)));
    }

    fn comment(&self, text: &str) {
        self.output.send(format_args!("# {}", format::defused(text)));
    }

    fn complain(&self, reason: &str, line: &str) {
        self.output.send(format_args!("Error ({reason}): {}", format::defused(line)));
    }
}

impl Protocol for Xboard<'_> {
    fn thinker(&self) -> &Thinker {
        &self.thinker
    }

    fn owes_move(&self) -> bool {
        matches!(self.activity, Activity::Thinking { .. })
    }

    fn timing(&self, line: &str) -> Timing {
        match XboardCommand::parse(line).map_or(Timing::AfterMove, XboardCommand::timing) {
            // The move is on its way, and a second `?` is meant for a later search.
            Timing::Now | Timing::Aside if self.thinker.control().is_stopped() => Timing::AfterMove,
            // These mean something else in `edit`, which may be waiting before them.
            _ if line == "#" || line == "." => Timing::AfterMove,
            timing => timing,
        }
    }

    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()> {
        if !self.edit(line) {
            let command = XboardCommand::parse(line);
            if command == Ok(XboardCommand::Quit) {
                return ControlFlow::Break(());
            }
            if let Err(reason) = command.and_then(|command| self.obey(command, received)) {
                self.complain(&reason.to_string(), line);
            }
        }
        self.resume();
        ControlFlow::Continue(())
    }

    fn refuse(&mut self, reason: &str) {
        self.complain(reason, "[..]");
    }

    fn handle(&mut self, finding: Finding) {
        match finding {
            Finding::Report(report) => self.post(&report),
            Finding::Decision(decision) => self.conclude(decision),
            // Only UCI asks for one.
            Finding::Perft(_) => {}
        }
        self.resume();
    }

    fn abort(&mut self) {
        self.halt();
    }

    fn wind_down(&mut self) {
        self.ponders = false;
    }
}
