//! The commands inside a game. Whatever changes the game is stored first and shown second.

use std::time::Duration;

use super::{CommandResult, Session};
use crate::board::notation::MoveError;
use crate::board::{Move, Position, Square};
use crate::console::clock::{ClockFace, TimeControl};
use crate::console::command;
use crate::console::diagram::{self, BoardStyle};
use crate::console::points::material_points;
use crate::console::rules::GameEnd;
use crate::console::saved::{GameSetup, Player, SavedGame};
use crate::formats::text::{counted, one_line};
use crate::game::{Level, Limits, Purpose, SearchRequest, TimeLimit};

/// How long the engine thinks at full strength, in a game without a clock.
const THINKING_TIME: Duration = Duration::from_secs(1);
const MOVES_PER_LINE: usize = 12;

impl Session {
    pub(super) fn human_move(&mut self, words: &str) -> CommandResult {
        let game = self.game();
        let text = command::move_text(words, &self.letters);
        match game.header.setup.rules.parse_move(game.record.position(), &text, &self.letters) {
            Ok(mv) => {
                let is_coached = self.preferences.has_coach;
                self.play(mv, is_coached)?;
                if is_coached && self.playing().is_some() { self.coach_last_move() } else { Ok(()) }
            }
            Err(MoveError::PromotionMissing) => {
                self.unfinished_move = Some(text);
                let letters = self.letters.translate("Q, R, B, N").to_lowercase();
                self.say(format!(
                    "Promote to which piece? Type queen, rook, bishop or knight ({letters})."
                ))
            }
            Err(MoveError::Unreadable) => {
                let words = one_line(words);
                let example = self.letters.translate("Nf3");
                self.say(format!("\"{words}\" is not a move. Try move e2 e4, or {example}."))
            }
            Err(reason) => {
                self.say(format!("Cannot play {}: {reason}{}.", one_line(words), reason.advice()))
            }
        }
    }

    pub(super) fn engine_move(&mut self) -> CommandResult {
        let game = self.game();
        let level = game.header.setup.level;
        let limits = match game.header.setup.clock.zip(self.time_left()) {
            Some((TimeControl { increment, .. }, remaining)) => {
                let clock = TimeLimit::Clock {
                    remaining,
                    increment,
                    moves_to_go: None,
                    max_per_move: None,
                };
                Limits { time: Some(clock), ..Limits::default() }
            }
            None if level == Level::FULL => Limits::time(THINKING_TIME),
            None => Limits::default(),
        };
        let request = SearchRequest::new(game.record.clone(), limits, Purpose::PlayVaried);
        let decision = self.on_clock(|session| session.engine.decide_quietly(&request));
        if self.has_flag_fallen() {
            return self.end_on_time();
        }
        let resigns = decision.score.is_some_and(|it| level.resigns(&request.record, it));
        if resigns && self.engine.settings().would_resign(&decision) {
            self.say(format!("Rocada {level} resigns."))?;
            return self.resign();
        }
        self.play(decision.best().expect("an unfinished game has a move"), false)
    }

    fn play(&mut self, mv: Move, is_with_help: bool) -> CommandResult {
        self.change(|game| {
            let GameSetup { rules, clock, .. } = game.header.setup;
            rules.play(&mut game.record, mv);
            game.header.end = rules.ending(&game.record);
            if let Some(control) = clock {
                game.times.press(control);
            }
            if is_with_help {
                game.header.had_help = Some(true);
            }
        })?;
        self.show()
    }

    pub(super) fn san(&self, position: &Position, mv: Move) -> String {
        self.letters.translate(&self.game().header.setup.rules.san(position, mv))
    }

    /// Applies an `edit` to the game, which stays as it was unless the change can be stored.
    pub(super) fn change(&mut self, edit: impl FnOnce(&mut SavedGame)) -> CommandResult {
        let game = self.game.as_mut().expect("only a game is changed");
        let mut changed = game.clone();
        edit(&mut changed);
        Ok(self.store.update(game, changed)?)
    }

    pub(super) fn finish(&mut self, ending: GameEnd) -> CommandResult {
        self.change(|game| game.header.end = Some(ending))?;
        self.say(self.status_line())
    }

    /// The last move, the board, and whose turn it is or who has won.
    pub(super) fn show(&mut self) -> CommandResult {
        let game = self.game();
        let style = self.terminal.style;
        let mut parts = Vec::new();
        if style != BoardStyle::Plain {
            // An empty line sets the board off from the prompt.
            parts.push(String::new());
        }
        parts.extend(
            game.record
                .history()
                .last()
                .map(|(before, mv)| format!("{} {}", before.move_label(), self.san(before, *mv))),
        );
        let earlier = || game.opening_after(game.record.plies() - 1);
        let new_name = game.opening().filter(|&opening| Some(opening) != earlier());
        parts.extend(new_name.map(|opening| format!("Opening: {opening}")));
        parts.extend([self.board_with_clocks(), self.status_line()]);
        self.say(parts.join("\n"))
    }

    /// Each side's time stands beside its own first rank.
    fn board_with_clocks(&self) -> String {
        let game = self.game();
        let board = diagram::draw(&game.record, self.terminal.style, self.bottom);
        let mut lines: Vec<_> = board.lines().map(String::from).collect();
        for (row, color) in [(0, !self.bottom), (7, self.bottom)] {
            lines[row].extend(game.time_left(color).map(|left| format!("   {}", ClockFace(left))));
        }
        lines.join("\n")
    }

    fn status_line(&self) -> String {
        let position = self.game().record.position();
        let Some(ending) = self.game().header.end else {
            let check = if diagram::is_in_check(position, position.side_to_move()) {
                ", in check"
            } else {
                ""
            };
            return format!("{} to move{check}.", position.side_to_move());
        };
        let result = ending.result();
        let reason = ending.reason();
        let verdict = match ending.winner() {
            Some(winner) => format!("{winner} wins by {reason}"),
            None if ending == GameEnd::Abandoned => format!("it was {reason}"),
            None => format!("a draw by {reason}"),
        };
        format!(
            "Game over, {result}: {verdict}. Type start to play again, or review, pgn, logs or end."
        )
    }

    /// Against the engine, its reply is taken back too.
    pub(super) fn undo(&mut self) -> CommandResult {
        let plies = if self.game().header.setup.has_engine() { 2 } else { 1 };
        if self.game().record.plies() < plies {
            return self.say("There is no move to take back.");
        }
        self.take_back(plies)
    }

    pub(super) fn take_back(&mut self, plies: usize) -> CommandResult {
        self.change(|game| {
            for _ in 0..plies {
                game.record.undo();
            }
            game.times.rewind(game.record.plies());
            game.header.had_help = Some(true);
        })?;
        self.say(format!("Took back {}.", counted(plies, "move", "moves")))?;
        self.show()
    }

    pub(super) fn resign(&mut self) -> CommandResult {
        self.finish(GameEnd::Resignation { winner: !self.game().record.position().side_to_move() })
    }

    pub(super) fn offer_draw(&mut self) -> CommandResult {
        let setup = self.game().header.setup;
        let record = self.game().record.clone();
        let is_for_engine = setup.player(!record.position().side_to_move()) == Player::Engine;
        if is_for_engine && !self.engine.takes_draw(&record) {
            return self.say("The engine declines the draw and plays on.");
        }
        self.finish(GameEnd::Agreement)
    }

    pub(super) fn status(&mut self) -> CommandResult {
        let position = self.game().record.position();
        let mover = position.side_to_move();
        let [first, second] =
            [mover, !mover].map(|color| format!("{color} {}", material_points(position, color)));
        self.say(format!("Points: {first}, {second}"))
    }

    pub(super) fn list_moves(&mut self, origin: &str) -> CommandResult {
        let from = Square::parse(origin);
        if from.is_none() && !origin.is_empty() {
            return self.say("moves takes a square, such as moves g1.");
        }
        let rules = self.game().header.setup.rules;
        let position = self.game().record.position();
        let wanted = rules
            .moves(position)
            .into_iter()
            .filter(|mv| from.is_none_or(|from| from == mv.from()));
        let mut moves: Vec<_> = wanted.map(|mv| self.san(position, mv)).collect();
        moves.sort();
        let lines: Vec<_> = moves.chunks(MOVES_PER_LINE).map(|line| line.join(" ")).collect();
        self.say(if lines.is_empty() {
            format!("You have no move from {origin}.")
        } else {
            lines.join("\n")
        })
    }
}
