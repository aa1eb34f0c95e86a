//! Taking turns: the opponent's move, the engine's search, its move and claims, and pondering.

use std::time::{Duration, Instant};

use super::error::CommandError;
use super::{Activity, Mode, Xboard, format};
use crate::board::notation::MoveError;
use crate::board::{GameRecord, MAX_GAME_MOVES, Move};
use crate::game::{Decision, Level, Limits, Purpose, SearchReport, SearchRequest, TimeSource};

/// Enough to guess a reply that the last search did not foresee.
const GUESS_NODES: u64 = 2000;

impl Xboard<'_> {
    pub(super) fn looks_like_move(&self, text: &str) -> bool {
        text == "@@@@" || self.game.record.position().parse_move(text) != Err(MoveError::Unreadable)
    }

    pub(super) fn user_move(&mut self, text: &str, received: Instant) {
        self.apply_declared_mover();
        let mv = match self.game.record.position().parse_move(text) {
            _ if self.game.is_invalid => {
                return self.refuse_move(text, "there is no valid position");
            }
            _ if self.game.record.is_full() => {
                let reason = format!("a game may have at most {MAX_GAME_MOVES} moves");
                return self.refuse_move(text, &reason);
            }
            Err(error) => return self.refuse_move(text, &error.to_string()),
            Ok(mv) => mv,
        };
        self.play(mv);
        let activity = std::mem::replace(&mut self.activity, Activity::Idle);
        match activity {
            Activity::Pondering { guess, done } if guess == mv => {
                self.activity = Activity::Thinking { since: received };
                let limit = self.clock.limit(self.game.record.plies());
                self.worker.control().hit_ponder(received, Some(limit));
                if let Some(decision) = done {
                    self.handle_decision(decision);
                }
            }
            _ if matches!(self.mode, Mode::Playing(_)) => self.think(received),
            _ => {
                self.cancel_search();
                self.game.takes_draw = None;
                self.game.is_draw_offered = false;
            }
        }
    }

    fn refuse_move(&self, text: &str, reason: &str) {
        self.output.send(format_args!("Illegal move: {}", format::sanitised(text)));
        self.comment(reason);
    }

    fn play(&mut self, mv: Move) {
        self.game.record.play(mv);
        self.game.excluded.clear();
        self.game.expected_reply = None;
    }

    pub(super) fn go(&mut self, received: Instant) -> Result<(), CommandError> {
        if self.game.is_invalid {
            return Err(CommandError::NoPosition);
        }
        if self.game.record.is_full() {
            return Err(CommandError::GameTooLong);
        }
        self.apply_declared_mover();
        self.think(received);
        Ok(())
    }

    pub(super) fn play_other(&mut self) {
        self.apply_declared_mover();
        self.enter_mode(Mode::Playing(!self.game.record.position().side_to_move()));
        self.game.may_ponder = true;
    }

    pub(super) fn end_game(&mut self) {
        self.enter_mode(if self.mode == Mode::Analyze { Mode::Force } else { self.mode });
        self.game.may_ponder = false;
    }

    /// Takes the side on move, and searches for its move unless the game is over.
    fn think(&mut self, since: Instant) {
        self.enter_mode(Mode::Playing(self.game.record.position().side_to_move()));
        if self.announce_end() {
            return;
        }
        let mut request = self.request(self.game.record.clone());
        request.limits.time = Some(self.clock.limit(self.game.record.plies()));
        // The engine has to move, so the exclusions are ignored if they leave it no move.
        if self.game.excluded.len() < self.game.record.position().legal_moves().len() {
            request.excluded.clone_from(&self.game.excluded);
        }
        self.worker.start(request, since);
        self.activity = Activity::Thinking { since };
    }

    fn request(&self, record: GameRecord) -> SearchRequest {
        let limits = Limits {
            depth: self.game.depth_limit,
            time_source: self.clock.time_source,
            ..Limits::default()
        };
        SearchRequest::new(record, limits, self.purpose())
    }

    pub(super) fn purpose(&self) -> Purpose {
        if self.game.is_varied { Purpose::PlayVaried } else { Purpose::Play }
    }

    /// Sends the result if the game is over without needing a claim. Returns whether it did.
    fn announce_end(&self) -> bool {
        let outcome = self.game.record.outcome().filter(|outcome| !outcome.needs_claim());
        if let Some(outcome) = outcome {
            self.output.send(format::result(outcome));
        }
        outcome.is_some()
    }

    /// Starts the background search that the state calls for, if none is running.
    pub(super) fn start_background_search(&mut self) {
        if !matches!(self.activity, Activity::Idle) || self.game.is_invalid || self.editor.is_some()
        {
            return;
        }
        let waiting_side = !self.game.record.position().side_to_move();
        if self.mode == Mode::Analyze {
            self.apply_declared_mover();
            let mut request =
                SearchRequest::new(self.game.record.clone(), Limits::default(), Purpose::Analyse);
            request.excluded.clone_from(&self.game.excluded);
            self.worker.start(request, Instant::now());
            self.activity = Activity::Analysing { best: None };
        } else if self.mode == Mode::Playing(waiting_side) && self.ponders && self.game.may_ponder {
            self.ponder();
        }
    }

    fn ponder(&mut self) {
        let mut engine = self.worker.engine();
        // Levels and counted time promise the same play on every machine, which pondering breaks.
        if engine.settings().playing_level() != Level::FULL
            || self.clock.time_source != TimeSource::Wall
        {
            return;
        }
        let mut record = self.game.record.clone();
        // The reply may come at any moment, so nothing here may wait longer than our move could.
        let time = Some(self.clock.limit(record.plies() + 1));
        let guess = self.game.expected_reply.or_else(|| {
            let limits = Limits { time, ..Limits::nodes(GUESS_NODES) };
            let request = SearchRequest::new(record.clone(), limits, Purpose::QuickLook);
            engine.decide_quietly(&request).best()
        });
        drop(engine);
        self.game.expected_reply = guess;
        let Some(guess) = guess else { return };
        record.play(guess);
        if record.outcome().is_none() {
            let mut request = self.request(record);
            request.limits.time = time;
            request.limits.is_ponder = true;
            self.worker.start(request, Instant::now());
            self.activity = Activity::Pondering { guess, done: None };
        }
    }

    /// Sends the thinking output for a report of the search.
    pub(super) fn send_thinking(&mut self, report: &SearchReport) {
        let guess = match &mut self.activity {
            Activity::Analysing { best } => {
                *best = Some(report.lines[0].moves[0]);
                if let Some(warning) = &report.warning {
                    self.tell_user(warning);
                }
                None
            }
            _ if !self.shows_thinking => return,
            Activity::Pondering { guess, .. } => Some(*guess),
            Activity::Thinking { .. } | Activity::Idle => None,
        };
        // Clients take the last line for the engine's opinion, so the best one comes last.
        for line in report.lines.iter().rev() {
            self.output.send(format::thinking(report, line, self.game.record.position(), guess));
        }
    }

    /// Plays the move of a finished search, or keeps it if the search was pondering.
    pub(super) fn handle_decision(&mut self, decision: Decision) {
        match &mut self.activity {
            Activity::Pondering { done, .. } => *done = Some(decision),
            Activity::Thinking { since } => {
                let control = self.worker.control();
                let used = match self.clock.time_source {
                    TimeSource::Wall => since.elapsed(),
                    TimeSource::Processor => control.elapsed(TimeSource::Processor),
                    TimeSource::Nodes(rate) => {
                        Duration::from_secs_f64(control.nodes() as f64 / rate.get() as f64)
                    }
                };
                self.clock.charge(self.game.record.plies(), used);
                self.cancel_search();
                self.move_or_resign(&decision);
            }
            Activity::Analysing { .. } | Activity::Idle => {}
        }
    }

    fn move_or_resign(&mut self, decision: &Decision) {
        if let Some(warning) = &decision.warning {
            self.tell_user(warning);
        }
        let settings = self.worker.engine().settings().clone();
        let could_claim = self.game.record.outcome().is_some();
        let mv = decision.best().expect("the engine thinks only when it has a move");
        self.play(mv);
        let outcome = self.game.record.outcome();
        let is_offered = std::mem::take(&mut self.game.is_draw_offered);
        let level = settings.playing_level();
        let position = self.game.record.position();
        let takes_draw =
            decision.score.map(|it| level.takes_draw(position, !position.side_to_move(), it));
        let accepts = is_offered && takes_draw == Some(true);
        // An offer just before the move is also how the protocol claims or accepts a draw.
        let offers_draw = match outcome {
            Some(outcome) => outcome.needs_claim(),
            None => could_claim || accepts,
        };
        if offers_draw {
            self.output.send("offer draw");
        } else if settings.would_resign(decision) && outcome.is_none() {
            self.game.record.undo();
            self.game.may_ponder = false;
            return self.output.send("resign");
        }
        self.output.send(format_args!("move {}", format::move_text(mv, self.game.variant)));
        self.game.may_ponder = !self.announce_end();
        self.game.takes_draw = takes_draw;
        self.game.expected_reply = decision.expected_reply();
    }

    /// Answers a draw offer: at once if it is the opponent's turn, or else with the engine's next
    /// move.
    pub(super) fn consider_draw(&mut self) {
        let position = self.game.record.position();
        if self.mode != Mode::Playing(!position.side_to_move()) || self.game.is_invalid {
            self.game.is_draw_offered = true;
            return;
        }
        if self.game.takes_draw.is_none() {
            self.cancel_search();
            self.game.takes_draw = Some(self.worker.engine().takes_draw(&self.game.record));
        }
        if self.game.takes_draw == Some(true) {
            self.output.send("offer draw");
        }
    }
}
