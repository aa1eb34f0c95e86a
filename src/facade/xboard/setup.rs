//! Commands that replace the position or go back in the game.

use super::edit::Editor;
use super::error::CommandError;
use super::{GameState, Mode, Xboard, format};
use crate::board::notation::FenError;
use crate::board::{Color, GameRecord, Position, Setup, Variant};

impl Xboard<'_> {
    pub(super) fn new_game(&mut self) {
        let mode =
            if self.mode == Mode::Analyze { Mode::Analyze } else { Mode::Playing(Color::Black) };
        self.enter_mode(mode);
        self.worker.engine().new_game();
        self.clock.new_game();
        self.game = GameState::default();
        self.editor = None;
    }

    pub(super) fn set_variant(&mut self, variant: Variant, forbids_castling: bool) {
        self.game.variant = variant;
        self.game.forbids_castling = forbids_castling;
        let position = self.game.record.position();
        let may_lose_rights = forbids_castling || position.implied_variant() == Variant::Chess960;
        if may_lose_rights && !self.game.is_invalid {
            self.set_position(position.clone());
        }
    }

    pub(super) fn set_board(&mut self, fen: &str) {
        match Position::from_fen(fen) {
            Ok(position) => self.set_position(position),
            Err(error) => self.refuse_position(fen, &error),
        }
    }

    /// The client has left the old game, so nothing is played until it sends another position.
    fn refuse_position(&mut self, shown: &str, error: &FenError) {
        self.leave_position();
        self.game.is_invalid = true;
        let details = format::sanitised(&format!("{shown} ({error})"));
        self.output.send(format_args!("tellusererror Illegal position: {details}"));
    }

    fn set_position(&mut self, position: Position) {
        self.leave_position();
        let position = position.restricted_to(self.game.variant);
        let position =
            if self.game.forbids_castling { position.without_castling() } else { position };
        self.game.record = GameRecord::new(position);
        self.game.is_invalid = false;
        self.clock.begin_period(&self.game.record);
    }

    /// Cancels the search, and resets the state that holds only for the current position.
    fn leave_position(&mut self) {
        self.cancel_search();
        let old = std::mem::take(&mut self.game);
        self.game = GameState {
            record: old.record,
            variant: old.variant,
            forbids_castling: old.forbids_castling,
            is_invalid: old.is_invalid,
            depth_limit: old.depth_limit,
            is_varied: old.is_varied,
            ..GameState::default()
        };
    }

    pub(super) fn take_back(&mut self, plies: usize) -> Result<(), CommandError> {
        if self.game.is_invalid || self.game.record.plies() < plies {
            return Err(CommandError::NothingToTakeBack);
        }
        self.leave_position();
        for _ in 0..plies {
            self.game.record.undo();
        }
        self.clock.rewind(self.game.record.plies());
        Ok(())
    }

    pub(super) fn declare_mover(&mut self, color: Color) {
        if self.mode != Mode::Analyze {
            self.enter_mode(Mode::Playing(!color));
        }
        self.game.declared_mover = Some(color);
        self.game.may_ponder = false;
    }

    /// Hands the move to the side that `white` or `black` named, if the rules allow it.
    pub(super) fn apply_declared_mover(&mut self) {
        let position = self.game.record.position();
        let declared =
            self.game.declared_mover.take().filter(|&color| color != position.side_to_move());
        if let Some(side_to_move) = declared.filter(|_| !self.game.is_invalid) {
            let castling_rooks = position.castling_rooks();
            let setup = Setup { side_to_move, castling_rooks, ..Setup::of_pieces(position) };
            match setup.finish() {
                Ok(position) => self.set_position(position),
                Err(error) => self.tell_user(&format!("cannot change the side on move: {error}")),
            }
        }
    }

    pub(super) fn begin_editing(&mut self) {
        self.cancel_search();
        let position = self.game.record.position();
        let side_to_move = self.game.declared_mover.unwrap_or(position.side_to_move());
        let start = if self.game.is_invalid {
            Setup::empty(side_to_move)
        } else {
            Setup::of_pieces(position)
        };
        self.editor = Some(Editor::new(Setup { side_to_move, ..start }));
    }

    /// In edit mode, runs `line` as a command of the editor. Returns whether it was one.
    pub(super) fn run_edit_command(&mut self, line: &str) -> bool {
        if line != "." {
            return self.editor.as_mut().is_some_and(|editor| editor.run_command(line));
        }
        let Some(editor) = self.editor.take() else { return false };
        match editor.finish(self.game.variant) {
            Ok(position) => self.set_position(position),
            Err(error) => self.refuse_position("as edited", &error.into()),
        }
        true
    }
}
