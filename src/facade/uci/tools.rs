//! Commands for people and test scripts, which the protocol lacks but most engines have.

use super::Uci;
use crate::analysis::evaluation_lines;
use crate::board::{MAX_PERFT_DEPTH, Position};

impl Uci<'_> {
    /// The current position. If there is none, the client is told why.
    fn position_to(&self, verb: &str) -> Option<Position> {
        let tell = |error: &_| self.send_info(&format!("there is no position to {verb}: {error}"));
        Some(self.game.as_ref().inspect_err(tell).ok()?.position().clone())
    }

    pub(super) fn display(&self) {
        let Some(position) = self.position_to("show") else { return };
        for line in position.diagram().lines() {
            self.send_info(line);
        }
        self.send_info(&format!("Fen: {}", position.fen()));
        self.send_info(&format!("Key: {:016X}", position.key()));
    }

    pub(super) fn evaluate(&mut self) {
        let Some(position) = self.position_to("evaluate") else { return };
        let engine = self.worker.engine();
        let mut lines = evaluation_lines(&engine, &position);
        let damage = engine.tablebase().and_then(|tablebase| tablebase.take_damage());
        lines.extend(damage.map(|damage| damage.to_string()));
        drop(engine);
        for line in lines.iter().filter(|line| !line.is_empty()) {
            self.send_info(line);
        }
    }

    pub(super) fn start_bench(&mut self, words: &str) {
        // Engines do not agree on what the numbers after `bench` mean.
        if !words.is_empty() {
            self.send_info(&format!("bench ignores {words}"));
        }
        self.worker.start_bench();
        self.is_counting = true;
    }

    pub(super) fn finish_bench(&mut self) {
        self.is_counting = false;
        if self.worker.control().is_stopped() {
            self.send_info("bench was stopped");
        }
    }

    pub(super) fn start_perft(&mut self, depth: &str) {
        let Some(position) = self.position_to("count in") else { return };
        match depth.parse().ok().filter(|depth| (1..=MAX_PERFT_DEPTH).contains(depth)) {
            Some(depth) => {
                self.worker.start_perft(position, depth, self.variant);
                self.is_counting = true;
            }
            None => self.send_info(&format!("go perft takes a depth from 1 to {MAX_PERFT_DEPTH}")),
        }
    }

    /// Sends the counts in Stockfish's format, which tools for debugging move generators read.
    pub(super) fn finish_perft(&mut self, counts: Option<Vec<(String, u64)>>) {
        self.is_counting = false;
        let Some(counts) = counts else { return self.send_info("go perft was stopped") };
        for (mv, count) in &counts {
            self.output.send(format_args!("{mv}: {count}"));
        }
        let total: u64 = counts.iter().map(|(_, count)| count).sum();
        self.output.send(format_args!("\nNodes searched: {total}\n"));
    }
}
