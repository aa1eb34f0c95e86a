//! What is known about a node before any move is tried: the rules, the TT, the tablebase, and
//! the static evaluation.

use super::node::{Eval, Node, NodeKind};
use super::params::fifty_move_horizon;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::Bound;
use crate::board::{AttackMap, FIFTY_MOVES, Position};
use crate::game::endgame;
use crate::game::score::{MAX_PLY, Score};

/// The least that a won ending is worth when it was reached by giving material away.
const WIN_AFTER_SACRIFICE: Score = Score(1000);
/// The most plies by which the half-move clock is run ahead. Without a limit, a deep search would
/// make an early position look like a late one.
const MAX_CLOCK_LOOKAHEAD: u32 = 24;
/// A tablebase result is stored as so much deeper than its node, since it beats any search.
const TABLEBASE_EXTRA_DEPTH: i32 = 6;

impl Searcher<'_> {
    /// Enters a node, and returns its score if a draw, the last ply or a nearer mate decides it.
    /// The root is never settled here, because it has to yield a move.
    #[inline(always)]
    pub fn settle_by_rules<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        let ply = self.ply();
        if N::PV {
            self.stack.clear_pv(0);
            self.selective_depth = self.selective_depth.max(ply);
        }
        if N::ROOT {
            return None;
        }
        if self.stack.is_draw(node.position) {
            return Some(Score::DRAW);
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.evaluator.evaluate(node.position, ply));
        }
        let window = &mut node.window;
        if window.beta <= Score::DRAW && self.stack.has_upcoming_repetition(node.position) {
            return Some(Score::DRAW);
        }
        // Mate distance pruning: no line from here can beat a mate nearer the root.
        window.alpha = window.alpha.max(Score::mated_at(ply));
        window.beta = window.beta.min(Score::mate_at(ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    /// Works out the attack maps, while the position's table entries are loaded into the cache.
    #[inline(always)]
    pub fn attack_maps(&self, position: &Position) -> [AttackMap; 2] {
        self.corrections.prefetch(position, self.stack.move_pairs());
        position.attack_maps()
    }

    /// Reads the node's entry, and returns its score if that makes a search needless.
    #[inline(always)]
    pub fn probe_tt<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        let position = node.position;
        node.entry = self.tt.probe(position, self.ply());
        node.tt_pv = N::PV || node.entry.is_some_and(|entry| entry.tt_pv);
        if let Some(entry) = node.entry
            && !N::PV
            && node.excluded.is_none()
            && entry.gives_cutoff(node.window, node.depth)
        {
            self.learn_from_tt_cutoff(node, entry);
            return Some(entry.score);
        }
        let stored = node.entry.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        node.tt_move = if N::ROOT { self.root.first_move.or(stored) } else { stored };
        None
    }

    /// Probes right after a capture or pawn move, the only time that the tables' verdict is
    /// sure to hold under the fifty-move rule.
    pub fn probe_tablebase<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        let tablebase = self.task.tablebase?;
        if N::ROOT || node.excluded.is_some() || node.position.halfmove_clock() != 0 {
            return None;
        }
        let proven = tablebase.wdl(node.position)?.score(self.ply());
        self.unpublished_tablebase_hits += 1;
        let score = self.discount_needless_sacrifice(node.position, proven);
        // A won position may hold more, such as a mate.
        let (bound, is_enough) = if proven.is_win() {
            node.proven.alpha = score;
            (Bound::Lower, score >= node.window.beta)
        } else if proven.is_loss() {
            node.proven.beta = score;
            (Bound::Upper, score <= node.window.alpha)
        } else {
            (Bound::Exact, true)
        };
        is_enough.then(|| {
            let depth = node.depth + TABLEBASE_EXTRA_DEPTH;
            let entry = TtEntry { mv: None, score, eval: None, depth, bound, tt_pv: node.tt_pv };
            self.tt.store(node.position, self.ply(), entry);
            score
        })
    }

    /// If every proven win outranked every evaluation, the winner would give pieces away to get
    /// into the tables. So a win keeps its `proven` score only if it was reached by a capture or a
    /// fair trade, and otherwise gets a modest one.
    fn discount_needless_sacrifice(&self, position: &Position, proven: Score) -> Score {
        let root = self.task.record.position();
        let us = position.side_to_move();
        let loser = if proven.is_win() { !us } else { us };
        let modest = if proven.is_win() { WIN_AFTER_SACRIFICE } else { -WIN_AFTER_SACRIFICE };
        let gain = position.material_lead(!loser) - root.material_lead(!loser);
        let takes_more = |mv| position.is_noisy(mv) && position.see_at_least(mv, gain + 1);
        let is_fair = gain >= 0
            && position.of_color(loser).len() < root.of_color(loser).len()
            && !(loser == us && position.legal_moves().into_iter().any(takes_more));
        if is_fair || !proven.is_decisive() { proven } else { modest }
    }

    /// Evaluates the node, unless it is in check, and compares it with the side's last turn.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &mut Node) {
        node.eval = (!node.position.in_check()).then(|| self.evaluate(node));
        let now = node.eval.map(|eval| eval.corrected);
        let frame = self.stack.here_mut();
        frame.eval = now;
        frame.tt_pv = node.tt_pv;
        let before = self.stack.above(2).eval.or(self.stack.above(4).eval);
        node.improving = now.is_some_and(|now| before.is_none_or(|before| now > before));
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Node) -> Eval {
        let position = node.position;
        let stored = node.entry.and_then(|entry| entry.eval);
        let raw = stored.unwrap_or_else(|| {
            self.evaluator.evaluate_with(position, node.attack_maps, self.stack.ply())
        });
        if node.entry.is_none() {
            self.tt.store(position, self.ply(), TtEntry::only_eval(raw, node.tt_pv));
        }
        let time_left = fifty_move_horizon() - idle_plies(position);
        let correction = self.corrections.get(position, self.stack.move_pairs());
        let hoped_for = raw.0 + self.root.optimism.lean(position);
        let estimate = hoped_for * time_left / fifty_move_horizon() + correction;
        let idle_plies = self.idle_plies_at_horizon(position);
        let corrected = endgame::scale(position, idle_plies, Score::estimate(estimate));
        let closer = node.entry.filter(|entry| {
            entry.bound.allows(entry.score > corrected) && !entry.score.is_decisive()
        });
        let refined = closer.map_or(corrected, |entry| entry.score);
        Eval { raw, corrected, refined, complexity: correction.abs() }
    }

    /// A line without progress is judged as if it had been followed to the iteration's full depth.
    /// Otherwise every reduced move would seem to escape the draw, and be searched again.
    #[inline(always)]
    fn idle_plies_at_horizon(&self, position: &Position) -> u32 {
        let clock = position.halfmove_clock();
        let ply = self.ply() as u32;
        let plies_to_come = (self.root.depth as u32).min(MAX_CLOCK_LOOKAHEAD).saturating_sub(ply);
        clock.saturating_add(if clock >= ply { plies_to_come } else { 0 })
    }
}

/// The half-move clock, by which an advantage fades towards the fifty-move draw. It does not count
/// against a bare king: that mate takes many moves, and the fading would hide the progress.
fn idle_plies(position: &Position) -> i32 {
    if position.bare_king().is_some() {
        0
    } else {
        position.halfmove_clock().min(FIFTY_MOVES) as i32
    }
}
