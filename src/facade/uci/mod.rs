//! The Universal Chess Interface.

mod command;
mod format;
mod go;

use std::ops::ControlFlow;
use std::time::Instant;

use super::dialogue::{Protocol, Timing};
use super::event::Finding;
use super::output::Output;
use super::thinker::Thinker;
use crate::board::{GameRecord, MAX_PERFT_DEPTH, Position, Variant};
use crate::formats::text::{one_line, split_word};
use crate::game::{Decision, MAX_DEPTH, Purpose, ReportedScore, SearchRequest, TimeLimit};
use command::{PositionError, UciCommand};
use go::Go;

/// Whether a first command can only be UCI's.
pub fn opens_dialogue(line: &str) -> bool {
    ["uci", "isready", "ucinewgame", "setoption", "position"].contains(&split_word(line).0)
}

/// A `go` that has not had its `bestmove` yet.
struct Search {
    is_infinite: bool,
    is_pondering: bool,
    /// The limit that `ponderhit` brings into force.
    time: Option<TimeLimit>,
    /// A search that has run out keeps its move until the client asks for it.
    done: Option<Decision>,
}

impl Search {
    fn is_open_ended(&self) -> bool {
        self.is_infinite || self.is_pondering
    }
}

pub struct Uci<'a> {
    thinker: Thinker,
    output: &'a Output,
    /// A refused position leaves no game.
    game: Result<GameRecord, PositionError>,
    search: Option<Search>,
    /// Whether a `go perft` is running.
    is_counting: bool,
    variant: Variant,
    shows_wdl: bool,
}

impl<'a> Uci<'a> {
    pub fn new(thinker: Thinker, output: &'a Output) -> Self {
        let (game, variant) = (Ok(GameRecord::default()), Variant::Standard);
        Self { thinker, output, game, search: None, is_counting: false, variant, shows_wdl: false }
    }

    fn tell(&self, text: &str) {
        self.output.send(format_args!("info string {}", one_line(text)));
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let mut engine = self.thinker.engine();
        let outcome = engine.set_option(name, value);
        self.variant =
            if engine.settings().is_chess960 { Variant::Chess960 } else { Variant::Standard };
        self.shows_wdl = engine.settings().shows_wdl;
        drop(engine);
        if let Err(error) = outcome {
            self.tell(&error.to_string());
        }
    }

    fn set_position(&mut self, text: &str) {
        self.game = command::parse_position(text, self.variant);
        if let Err(error) = &self.game {
            self.tell(&format!("the position is refused: {error}"));
        }
    }

    fn go(&mut self, text: &str, received: Instant) {
        match self.game.as_ref().cloned() {
            Ok(record) => self.start_search(record, text, received),
            Err(error) => {
                self.tell(&format!("there is no position to search: {error}"));
                let Go { limits, is_infinite, .. } = Go::parse(text, &Position::default());
                let (is_pondering, done) = (limits.is_ponder, Some(Decision::default()));
                self.search = Some(Search { is_infinite, is_pondering, time: None, done });
                self.thinker.stand_by();
                self.answer_if_due();
            }
        }
    }

    fn start_search(&mut self, record: GameRecord, text: &str, received: Instant) {
        let position = record.position();
        let Go { limits, is_infinite, chosen, ignored } = Go::parse(text, position);
        ignored.iter().for_each(|word| self.tell(&format!("go ignores {word}")));
        if limits.depth > Some(MAX_DEPTH) {
            self.tell(&format!("the search goes no deeper than {MAX_DEPTH}"));
        }
        if !position.has_legal_move() {
            let standing =
                if position.in_check() { ReportedScore::Mated(0) } else { ReportedScore::DRAW };
            self.output.send(format_args!("info depth 0 score {}", format::score(standing)));
        }
        let is_pondering = limits.is_ponder;
        self.search = Some(Search { is_infinite, is_pondering, time: limits.time, done: None });
        let purpose = if is_infinite && !is_pondering { Purpose::Analyse } else { Purpose::Play };
        let mut excluded = position.legal_moves().to_vec();
        excluded.retain(|mv| !chosen.is_empty() && !chosen.contains(mv));
        let request = SearchRequest { record, limits, purpose, excluded };
        self.thinker.start(request, received);
    }

    fn start_perft(&mut self, depth: &str) {
        let depth = depth.parse().ok().filter(|depth| (1..=MAX_PERFT_DEPTH).contains(depth));
        match (&self.game, depth) {
            (Err(error), _) => self.tell(&format!("there is no position to count in: {error}")),
            (_, None) => self.tell(&format!("go perft takes a depth from 1 to {MAX_PERFT_DEPTH}")),
            (Ok(record), Some(depth)) => {
                self.thinker.start_perft(record.position().clone(), depth, self.variant);
                self.is_counting = true;
            }
        }
    }

    /// The lines are Stockfish's, which tools for debugging move generators read.
    fn finish_perft(&mut self, counts: Option<Vec<(String, u64)>>) {
        self.is_counting = false;
        let Some(counts) = counts else { return self.tell("go perft was stopped") };
        for (mv, count) in &counts {
            self.output.send(format_args!("{mv}: {count}"));
        }
        let total: u64 = counts.iter().map(|(_, count)| count).sum();
        self.output.send(format_args!("\nNodes searched: {total}\n"));
    }

    fn stop(&mut self) {
        if self.is_counting {
            self.thinker.control().stop();
        }
        if let Some(search) = &mut self.search {
            (search.is_infinite, search.is_pondering) = (false, false);
            self.thinker.control().stop();
            self.answer_if_due();
        }
    }

    fn hit_ponder(&mut self, received: Instant) {
        if let Some(search) = self.search.as_mut().filter(|search| search.is_pondering) {
            search.is_pondering = false;
            self.thinker.control().hit_ponder(received, search.time);
            self.answer_if_due();
        }
    }

    fn answer_if_due(&mut self) {
        let due = self.search.take_if(|search| search.done.is_some() && !search.is_open_ended());
        if let Some(decision) = due.and_then(|search| search.done) {
            if let Some(warning) = &decision.warning {
                self.tell(warning);
            }
            self.output.send(format::best_move(&decision, self.variant));
        }
    }

    fn is_open_ended(&self) -> bool {
        self.search.as_ref().is_some_and(Search::is_open_ended)
    }
}

impl Protocol for Uci<'_> {
    fn thinker(&self) -> &Thinker {
        &self.thinker
    }

    fn owes_move(&self) -> bool {
        self.search.is_some() || self.is_counting
    }

    fn timing(&self, line: &str) -> Timing {
        match UciCommand::parse(line) {
            // The move is on its way, and whatever follows is meant for after it.
            _ if self.thinker.control().is_stopped() => Timing::AfterMove,
            Some(
                UciCommand::Stop
                | UciCommand::PonderHit
                | UciCommand::IsReady
                | UciCommand::Ignored,
            ) => Timing::Now,
            Some(UciCommand::Quit) => Timing::Abort,
            // Nothing else would end the search that they wait for.
            Some(UciCommand::Go(_) | UciCommand::Perft(_) | UciCommand::NewGame)
                if self.is_open_ended() =>
            {
                Timing::Abort
            }
            _ => Timing::AfterMove,
        }
    }

    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()> {
        match UciCommand::parse(line) {
            None => self.tell(&format!("unknown command: {line}")),
            Some(UciCommand::Ignored) => {}
            Some(UciCommand::Uci) => format::greeting().for_each(|line| self.output.send(line)),
            Some(UciCommand::IsReady) => self.output.send("readyok"),
            Some(UciCommand::SetOption { name, value }) => self.set_option(name, value),
            Some(UciCommand::NewGame) => self.thinker.engine().new_game(),
            Some(UciCommand::Position(text)) => self.set_position(text),
            Some(UciCommand::Go(text)) => self.go(text, received),
            Some(UciCommand::Perft(depth)) => self.start_perft(depth),
            Some(UciCommand::Stop) => self.stop(),
            Some(UciCommand::PonderHit) => self.hit_ponder(received),
            Some(UciCommand::Quit) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn refuse(&mut self, reason: &str) {
        // No other command grows so long.
        self.game = Err(PositionError::LongLine);
        self.tell(reason);
    }

    fn handle(&mut self, finding: Finding) {
        match (finding, &mut self.search) {
            (Finding::Report(report), _) => {
                format::info(&report, self.variant, self.shows_wdl)
                    .for_each(|line| self.output.send(line));
            }
            (Finding::Decision(decision), Some(search)) => {
                search.done = Some(decision);
                self.answer_if_due();
            }
            (Finding::Decision(_), None) => {}
            (Finding::Perft(counts), _) => self.finish_perft(counts),
        }
    }

    /// Even an aborted `go` gets its `bestmove`.
    fn abort(&mut self) {
        self.stop();
    }

    fn wind_down(&mut self) {
        if self.is_open_ended() {
            self.stop();
        }
    }
}
