//! The Universal Chess Interface.

mod command;
mod format;
mod go;
mod tools;

use std::ops::ControlFlow;
use std::time::Instant;

use super::dialogue::{Protocol, Timing};
use super::event::SearchMessage;
use super::output::Output;
use super::worker::SearchWorker;
use crate::board::{GameRecord, Position, Variant};
use crate::formats::text::{one_line, split_word};
use crate::game::{Decision, MAX_DEPTH, Purpose, ReportedScore, SearchRequest, TimeLimit};
use command::{PositionError, UciCommand};
use go::GoArguments;

/// Whether a client that starts with this line must be speaking UCI.
pub fn is_uci_command(line: &str) -> bool {
    let (command, _) = split_word(line);
    ["uci", "isready", "ucinewgame", "setoption", "position", "d", "eval", "bench"]
        .contains(&command)
}

/// A `go` that has not had its `bestmove` yet.
struct Search {
    is_infinite: bool,
    is_pondering: bool,
    /// The limit that `ponderhit` brings into force.
    time: Option<TimeLimit>,
    /// The result of a search that has finished. It is kept until the client asks for the move.
    done: Option<Decision>,
}

impl Search {
    fn is_open_ended(&self) -> bool {
        self.is_infinite || self.is_pondering
    }
}

pub struct Uci<'a> {
    worker: SearchWorker,
    output: &'a Output,
    /// The game to search, or why the last `position` command was refused.
    game: Result<GameRecord, PositionError>,
    search: Option<Search>,
    /// Whether `go perft` or `bench` is running.
    is_counting: bool,
    variant: Variant,
    shows_wdl: bool,
}

impl<'a> Uci<'a> {
    pub fn new(worker: SearchWorker, output: &'a Output) -> Self {
        Self {
            worker,
            output,
            game: Ok(GameRecord::default()),
            search: None,
            is_counting: false,
            variant: Variant::Standard,
            shows_wdl: false,
        }
    }

    fn send_info(&self, text: &str) {
        self.output.send(format_args!("info string {}", one_line(text)));
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let mut engine = self.worker.engine();
        let outcome = engine.set_option(name, value);
        self.variant =
            if engine.settings().is_chess960 { Variant::Chess960 } else { Variant::Standard };
        self.shows_wdl = engine.settings().shows_wdl;
        drop(engine);
        if let Err(error) = outcome {
            self.send_info(&error.to_string());
        }
    }

    fn set_position(&mut self, text: &str) {
        self.game = command::parse_position(text, self.variant);
        if let Err(error) = &self.game {
            self.send_info(&format!("the position is refused: {error}"));
        }
    }

    fn go(&mut self, text: &str, received: Instant) {
        match self.game.as_ref().cloned() {
            Ok(record) => self.start_search(record, text, received),
            Err(error) => {
                self.send_info(&format!("there is no position to search: {error}"));
                let GoArguments { limits, is_infinite, .. } =
                    GoArguments::parse(text, &Position::default());
                let is_pondering = limits.is_ponder;
                let done = Some(Decision::default());
                self.search = Some(Search { is_infinite, is_pondering, time: None, done });
                self.worker.start_empty_search();
                self.send_best_move_if_due();
            }
        }
    }

    fn start_search(&mut self, record: GameRecord, text: &str, received: Instant) {
        let position = record.position();
        let GoArguments { limits, is_infinite, search_moves, ignored } =
            GoArguments::parse(text, position);
        for word in ignored {
            self.send_info(&format!("go ignores {word}"));
        }
        if limits.depth > Some(MAX_DEPTH) {
            self.send_info(&format!("the search goes no deeper than {MAX_DEPTH}"));
        }
        if !position.has_legal_move() {
            let score =
                if position.in_check() { ReportedScore::Mated(0) } else { ReportedScore::DRAW };
            self.output.send(format_args!("info depth 0 score {}", format::score(score)));
        }
        let is_pondering = limits.is_ponder;
        self.search = Some(Search { is_infinite, is_pondering, time: limits.time, done: None });
        let purpose = if is_infinite && !is_pondering { Purpose::Analyse } else { Purpose::Play };
        let mut excluded = position.legal_moves().to_vec();
        if search_moves.is_empty() {
            excluded.clear();
        } else {
            excluded.retain(|mv| !search_moves.contains(mv));
        }
        let request = SearchRequest { record, limits, purpose, excluded };
        self.worker.start(request, received);
    }

    fn stop(&mut self) {
        if self.is_counting {
            self.worker.control().stop();
        }
        if let Some(search) = &mut self.search {
            search.is_infinite = false;
            search.is_pondering = false;
            self.worker.control().stop();
            self.send_best_move_if_due();
        }
    }

    fn hit_ponder(&mut self, received: Instant) {
        if let Some(search) = self.search.as_mut().filter(|search| search.is_pondering) {
            search.is_pondering = false;
            self.worker.control().hit_ponder(received, search.time);
            self.send_best_move_if_due();
        }
    }

    /// Sends `bestmove` if the search has finished, and need not wait for `stop` or `ponderhit`.
    fn send_best_move_if_due(&mut self) {
        let due = self.search.take_if(|search| search.done.is_some() && !search.is_open_ended());
        if let Some(decision) = due.and_then(|search| search.done) {
            if let Some(warning) = &decision.warning {
                self.send_info(warning);
            }
            self.output.send(format::best_move(&decision, self.variant));
        }
    }

    fn is_open_ended(&self) -> bool {
        self.search.as_ref().is_some_and(Search::is_open_ended)
    }
}

impl Protocol for Uci<'_> {
    fn worker(&self) -> &SearchWorker {
        &self.worker
    }

    fn owes_move(&self) -> bool {
        self.search.is_some() || self.is_counting
    }

    fn timing(&self, line: &str) -> Timing {
        match UciCommand::parse(line) {
            // The move is on its way, and whatever follows is meant for after it.
            _ if self.worker.control().is_stopped() => Timing::AfterMove,
            Some(
                UciCommand::Stop
                | UciCommand::PonderHit
                | UciCommand::IsReady
                | UciCommand::Ignored,
            ) => Timing::Now,
            Some(UciCommand::Display) => Timing::NowIfLive,
            Some(UciCommand::Quit) => Timing::Abort,
            // These would wait for ever behind a search that has no limit.
            Some(
                UciCommand::Go(_)
                | UciCommand::Perft(_)
                | UciCommand::Bench(_)
                | UciCommand::NewGame,
            ) if self.is_open_ended() => Timing::Abort,
            _ => Timing::AfterMove,
        }
    }

    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()> {
        match UciCommand::parse(line) {
            None => self.send_info(&format!("unknown command: {line}")),
            Some(UciCommand::Ignored) => {}
            Some(UciCommand::Uci) => {
                for line in format::greeting() {
                    self.output.send(line);
                }
            }
            Some(UciCommand::IsReady) => self.output.send("readyok"),
            Some(UciCommand::SetOption { name, value }) => self.set_option(name, value),
            Some(UciCommand::NewGame) => self.worker.engine().new_game(),
            Some(UciCommand::Position(text)) => self.set_position(text),
            Some(UciCommand::Go(text)) => self.go(text, received),
            Some(UciCommand::Perft(depth)) => self.start_perft(depth),
            Some(UciCommand::Display) => self.display(),
            Some(UciCommand::Eval) => self.evaluate(),
            Some(UciCommand::Bench(words)) => self.start_bench(words),
            Some(UciCommand::Stop) => self.stop(),
            Some(UciCommand::PonderHit) => self.hit_ponder(received),
            Some(UciCommand::Quit) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn refuse_line(&mut self, reason: &str) {
        // Only a `position` command can be that long.
        self.game = Err(PositionError::LongLine);
        self.send_info(reason);
    }

    fn handle(&mut self, message: SearchMessage) {
        match (message, &mut self.search) {
            (SearchMessage::Report(report), _) => {
                for line in format::info(&report, self.variant, self.shows_wdl) {
                    self.output.send(line);
                }
            }
            (SearchMessage::Decision(decision), Some(search)) => {
                search.done = Some(decision);
                self.send_best_move_if_due();
            }
            (SearchMessage::Decision(_), None) => {}
            (SearchMessage::Perft(counts), _) => self.finish_perft(counts),
            (SearchMessage::BenchLine(line), _) => self.send_info(&line),
            (SearchMessage::BenchEnded, _) => self.finish_bench(),
        }
    }

    /// Even an aborted `go` gets its `bestmove`.
    fn abort(&mut self) {
        self.stop();
    }

    fn end_unlimited_search(&mut self) {
        if self.is_open_ended() {
            self.stop();
        }
    }
}
