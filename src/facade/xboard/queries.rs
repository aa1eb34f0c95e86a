//! Commands that ask about the position or steer its analysis.

use super::error::CommandError;
use super::{Activity, Mode, Xboard, format};

/// Keeps each `#` line of moves short enough to read.
const MOVES_PER_LINE: usize = 12;

impl Xboard<'_> {
    pub(super) fn restrict(&mut self, is_excluded: bool, text: &str) -> Result<(), CommandError> {
        let position = self.game.record.position();
        let moves = match text {
            "all" => position.legal_moves().to_vec(),
            _ => vec![position.parse_move(text).map_err(|_| CommandError::NoSuchMove)?],
        };
        self.cancel_search();
        self.game.excluded.retain(|mv| !moves.contains(mv));
        if is_excluded {
            self.game.excluded.extend(moves);
        }
        Ok(())
    }

    pub(super) fn show_status(&self) {
        if self.mode != Mode::Analyze {
            return;
        }
        let control = self.worker.control();
        let progress = control.progress();
        let centiseconds = control.started().elapsed().as_millis() / 10;
        let total = self.game.record.position().legal_moves().len() - self.game.excluded.len();
        let left = total.saturating_sub(progress.moves_begun);
        let current = progress.current.map(|mv| format::move_text(mv, self.game.variant));
        let line = format!(
            "stat01: {centiseconds} {} {} {left} {total} {}",
            control.nodes(),
            progress.depth,
            current.unwrap_or_default()
        );
        self.output.send(line.trim_end());
    }

    pub(super) fn show_hint(&mut self) {
        let hint = match self.activity {
            _ if self.game.is_invalid => None,
            Activity::Pondering { guess: mv, .. } | Activity::Analysing { best: Some(mv) } => {
                Some(mv)
            }
            _ => {
                self.cancel_search();
                let decision = self.worker.engine().quick_look(&self.game.record);
                if let Some(warning) = &decision.warning {
                    self.tell_user(warning);
                }
                decision.best()
            }
        };
        match hint {
            Some(mv) => {
                self.output.send(format_args!("Hint: {}", format::move_text(mv, self.game.variant)))
            }
            None => self.comment("there is no move to hint at"),
        }
    }

    pub(super) fn show_book(&mut self) {
        self.cancel_search();
        let position = self.game.record.position();
        let purpose = self.purpose();
        let mut moves = self.worker.engine().book_moves(&self.game.record, purpose);
        if self.game.is_invalid {
            moves.clear();
        }
        let total: u32 = moves.iter().map(|choice| choice.weight).sum();
        for choice in &moves {
            let percent = 100.0 * f64::from(choice.weight) / f64::from(total);
            self.output.send(format_args!(" {:<7} {percent:5.1}%", position.san(choice.mv)));
        }
        if moves.is_empty() {
            self.output.send(" no book moves");
        }
        self.output.send("");
    }

    pub(super) fn show_board(&self) {
        if self.game.is_invalid {
            return self.comment("there is no valid position");
        }
        let position = self.game.record.position();
        for line in position.diagram().lines() {
            self.comment(line);
        }
        self.comment(&position.fen());
    }

    pub(super) fn show_moves(&self) {
        let mut legal = self.game.record.position().legal_moves();
        if self.game.is_invalid {
            legal.clear();
        }
        let mut moves: Vec<_> =
            legal.iter().map(|&mv| format::move_text(mv, self.game.variant)).collect();
        moves.sort();
        self.comment(&format!("legal moves: {}", moves.len()));
        for line in moves.chunks(MOVES_PER_LINE) {
            self.comment(&line.join(" "));
        }
    }
}
