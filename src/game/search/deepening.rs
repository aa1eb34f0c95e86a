//! Iterative deepening: each depth starts from what the last one left in the tables.

use std::cmp::Reverse;

use super::invariants::assert_legal_line;
use super::node::{Candidate, Node, Root, SearchResult};
use super::params::*;
use super::prover::MateProver;
use super::searcher::Searcher;
use super::task::PvLine;
use super::time::Rivalry;
use super::window::{Depth, Window};
use crate::board::{GameRecord, Move};
use crate::game::control::Progress;
use crate::game::request::MAX_DEPTH;
use crate::game::score::Score;

impl Searcher<'_> {
    /// Deepens until a limit is reached, calling `report` after each depth. Returns the best
    /// lines, best first; there are none if it was stopped before any move was searched.
    pub fn deepen(&mut self, mut report: impl FnMut(&mut Self, &[PvLine])) -> Vec<PvLine> {
        let mut lines = Vec::new();
        let mut prover = MateProver::default();
        let last_depth = self.task.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) as Depth;
        while self.root.depth < last_depth {
            self.root.depth += 1;
            self.selective_depth = 0;
            let Ok(deeper) = self.search_lines(&lines, prover.mating_move) else {
                self.keep_unfinished_line(&mut lines);
                break;
            };
            lines = deeper;
            report(self, &lines);
            if self.has_searched_enough(&lines[0]) || self.poll().is_err() {
                break;
            }
            let runs_prover = self.is_main_thread() && self.root.is_tactical;
            if runs_prover && prover.seek_short_mate(self, lines[0].score).is_err() {
                break;
            }
        }
        lines
    }

    /// MultiPV: each line is the best among the moves that no earlier line has taken.
    fn search_lines(
        &mut self,
        previous: &[PvLine],
        mating_move: Option<Move>,
    ) -> SearchResult<Vec<PvLine>> {
        let mut lines = Vec::new();
        for index in 0..self.task.multi_pv.clamp(1, self.task.moves.len()) {
            self.root.begin_line(self.task.moves, &lines, previous);
            let mating_move = mating_move.filter(|&mv| self.root.is_candidate(mv));
            self.root.first_move = mating_move.or(self.root.first_move);
            let expected =
                previous.get(index).map(|line| self.root.average_score(index, line.score));
            self.aspiration_search(expected)?;
            let mut line = self.root.best_line.take().expect("a score above alpha has a move");
            if line.score.plies_to_mate().is_some() {
                self.extend_from_tt(&mut line);
            }
            lines.push(line);
        }
        // What is known of the ending comes before the score.
        let priority = |line: &PvLine| {
            let root_move = self.task.moves.iter().find(|known| known.mv == line.moves[0])?;
            let is_playable = !root_move.must_mate || line.score.plies_to_mate().is_some();
            Some((root_move.rank, is_playable))
        };
        lines.sort_by_key(|line| Reverse((priority(line), line.score)));
        Ok(lines)
    }

    /// Searches the root in a narrow window round the `expected` score, and widens the window
    /// until the score fits.
    fn aspiration_search(&mut self, expected: Option<Score>) -> SearchResult<()> {
        let mut window = Window::FULL;
        let mut width = 0;
        let mut depth = self.root.depth;
        if let Some(score) = expected
            && depth >= aspiration_depth()
        {
            width = aspiration_window()
                + self.diversity.aspiration_width
                + (score.0 * score.0 / aspiration_score_divisor()).min(500);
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

    /// `search_move`, with the bookkeeping that only the root needs: the progress that clients may
    /// ask for, the nodes that each move takes, and the best line so far.
    #[inline(always)]
    pub fn search_root_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        window: Window,
        depth: Depth,
        best_score: Score,
    ) -> SearchResult {
        let mv = candidate.mv;
        if self.is_main_thread() {
            self.task.control.set_progress(Progress {
                depth: self.root.depth as u32,
                moves_begun: candidate.number as usize,
                current: Some(mv),
            });
        }
        let nodes_before = self.nodes;
        let window = self.root.window_for(mv, window);
        let score = self.search_move::<Root>(node, candidate, window, depth, best_score)?;
        let score = self.root.effective_score(mv, score);
        self.shared.add_nodes(mv, self.nodes - nodes_before);
        if score > window.alpha {
            let line = [&[mv], self.stack.child_pv()].concat();
            assert_legal_line(node.position, &line);
            self.root.set_best_line(line, score);
        }
        Ok(score)
    }

    /// Keeps a better move from an unfinished iteration. A loss is not believed, since the moves
    /// that were not searched may escape it.
    fn keep_unfinished_line(&mut self, lines: &mut Vec<PvLine>) {
        if let Some(mut line) = self.root.best_line.take()
            && self.task.multi_pv <= 1
            && !line.score.is_loss()
        {
            self.extend_from_tt(&mut line);
            *lines = vec![line];
        }
    }

    /// A fail-high or mate distance pruning cuts the PV short. This adds the moves that the TT
    /// expects to follow.
    fn extend_from_tt(&self, line: &mut PvLine) {
        let mut record = GameRecord::new(self.task.record.position().clone());
        for &mv in &line.moves {
            record.play(mv);
        }
        let length = line.score.plies_to_mate().unwrap_or(line.depth as u32) as usize;
        while record.plies() < length && record.occurrences() == 1 && record.outcome().is_none() {
            let stored = self.tt.probe(record.position(), 0).and_then(|entry| entry.mv);
            let Some(mv) = stored.filter(|&mv| record.position().is_legal(mv)) else { break };
            record.play(mv);
            line.moves.push(mv);
        }
    }

    /// Asks the timer whether to stop here. A helper always goes on.
    fn has_searched_enough(&mut self, best: &PvLine) -> bool {
        if !self.is_main_thread() {
            return false;
        }
        let rivalry = Rivalry {
            node_share: self.shared.node_share(best.moves[0]),
            best_move_changes: self.root.best_move_changes,
        };
        let nodes = self.nodes_of_all_threads();
        self.timer.should_stop_deepening(best, rivalry, nodes)
    }
}
