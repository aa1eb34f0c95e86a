//! Iterative deepening: each depth starts from what the last one left in the tables.

use std::cmp::Reverse;

use super::node::{Aborted, Node, Root, Searched};
use super::params::*;
use super::prover::MateProver;
use super::searcher::Searcher;
use super::smp::Iteration;
use super::task::PvLine;
use super::window::{Depth, Window};
use crate::board::{GameRecord, Move};
use crate::game::request::MAX_DEPTH;
use crate::game::score::Score;

impl Searcher<'_> {
    /// Deepens until a limit is reached, calling `report` after each depth. Returns the best
    /// lines, best first; there are none if it was stopped before any move was searched.
    pub fn deepen(&mut self, mut report: impl FnMut(&mut Self, &[PvLine])) -> Vec<PvLine> {
        let (mut lines, mut prover) = (Vec::new(), MateProver::default());
        let last_depth = self.task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as Depth;
        while self.root.depth < last_depth {
            let Ok(deeper) = self.iterate(&lines, prover.mating_move) else {
                self.salvage(&mut lines);
                break;
            };
            lines = deeper;
            report(self, &lines);
            if self.has_searched_enough(&lines[0]) || self.poll().is_err() {
                break;
            }
            let is_main = self.timer.is_some();
            if is_main
                && self.root.is_hunting
                && prover.seek_short_mate(self, lines[0].score).is_err()
            {
                break;
            }
        }
        lines
    }

    /// Goes one ply deeper, or more if another thread has. The first to finish does so for all.
    fn iterate(&mut self, earlier: &[PvLine], mating_move: Option<Move>) -> Searched<Vec<PvLine>> {
        let depth = self.root.depth + 1;
        (self.root.depth, self.root.is_iterating, self.selective_depth) = (depth, true, 0);
        if let Ok(lines) = self.search_lines(earlier, mating_move) {
            self.team.hand_in(Iteration { depth, lines, selective_depth: self.selective_depth });
        }
        self.root.is_iterating = false;
        let finished = self.team.iteration_reaching(depth).ok_or(Aborted)?;
        (self.root.depth, self.selective_depth) = (finished.depth, finished.selective_depth);
        Ok(finished.lines)
    }

    /// MultiPV: each line is the best among the moves that no earlier line has taken.
    fn search_lines(
        &mut self,
        earlier: &[PvLine],
        mating_move: Option<Move>,
    ) -> Searched<Vec<PvLine>> {
        let mut lines = Vec::new();
        for index in 0..self.task.lines.clamp(1, self.task.moves.len()) {
            self.root.begin_line(self.task.moves, &lines, earlier);
            let mating_move = mating_move.filter(|&mv| self.root.admits(mv));
            self.root.favourite = mating_move.or(self.root.favourite);
            self.aspire(earlier.get(index).map(|line| line.score))?;
            let mut line = self.root.leader.take().expect("a score above alpha has a move");
            if line.score.plies_to_mate().is_some() {
                self.extend_from_tt(&mut line);
            }
            lines.push(line);
        }
        let rank = |line: &PvLine| {
            let root_move = self.task.moves.iter().find(|ranked| ranked.mv == line.moves[0]);
            root_move.map(|it| (it.tier, !it.must_mate || line.score.plies_to_mate().is_some()))
        };
        lines.sort_by_key(|line| Reverse((rank(line), line.score)));
        Ok(lines)
    }

    /// An aspiration window: a narrow one round the `expected` score, widened until the score fits.
    fn aspire(&mut self, expected: Option<Score>) -> Searched<()> {
        let (mut window, mut width, mut depth) = (Window::FULL, 0, self.root.depth);
        if let Some(score) = expected.filter(|_| depth >= aspiration_depth()) {
            width = aspiration_window() + (score.0 * score.0 / aspiration_score_divisor()).min(500);
            window.alpha = (score - width).max(Window::FULL.alpha);
            window.beta = (score + width).min(Window::FULL.beta);
        }
        loop {
            let root = Node::new(self.task.record.position(), window, depth, false);
            let score = self.search::<Root>(root)?;
            if score <= window.alpha {
                window.beta = Score((window.alpha.0 + window.beta.0) / 2).max(window.alpha + 1);
                window.alpha = (score - width).max(Window::FULL.alpha);
                depth = self.root.depth;
            } else if score >= window.beta {
                window.beta = (score + width).min(Window::FULL.beta);
                // A move that is better than expected needs less proof, unless it mates.
                depth = (depth - i32::from(!score.is_decisive())).max(self.root.depth - 3).max(1);
            } else {
                return Ok(());
            }
            width = (width + width / 2).min(Score::INFINITE.0);
        }
    }

    /// Keeps a better move from an unfinished iteration. A loss is not believed, since the moves
    /// that were not searched may escape it.
    fn salvage(&mut self, lines: &mut Vec<PvLine>) {
        let leader = self.root.leader.take();
        let leader = leader.filter(|line| self.task.lines <= 1 && !line.score.is_loss());
        if let Some(mut leader) = leader {
            self.extend_from_tt(&mut leader);
            *lines = vec![leader];
        }
    }

    /// After a fail-high or mate distance pruning the PV is cut short, but the TT knows a likely rest.
    fn extend_from_tt(&self, line: &mut PvLine) {
        let mut record = GameRecord::new(self.task.record.position().clone());
        line.moves.iter().for_each(|&mv| record.play(mv));
        let length = line.score.plies_to_mate().unwrap_or(line.depth as u32) as usize;
        while record.plies() < length && record.occurrences() == 1 && record.outcome().is_none() {
            let stored = self.tt.probe(record.position(), 0).and_then(|entry| entry.mv);
            let Some(mv) = stored.filter(|&mv| record.position().is_legal(mv)) else { break };
            record.play(mv);
            line.moves.push(mv);
        }
    }

    fn has_searched_enough(&mut self, best: &PvLine) -> bool {
        let (nodes, share) = (self.publish_nodes(), self.root.effort_share(best.moves[0]));
        let is_forced = self.task.moves.len() == 1;
        self.timer.as_mut().is_some_and(|timer| timer.is_satisfied(best, share, is_forced, nodes))
    }
}
