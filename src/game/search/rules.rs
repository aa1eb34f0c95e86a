//! Nodes that need no search: draws by rule, and mates that could not matter.

use super::node::{Node, NodeKind};
use super::searcher::Searcher;
use crate::board::{BLACK_TO_MOVE, FIFTY_MOVES, Position};
use crate::game::score::{MAX_PLY, Score};

impl Searcher<'_> {
    /// Enters a node. The root is never settled here, because it has to yield a move.
    #[inline(always)]
    pub fn settle_by_rules<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        if N::PV {
            self.variations[self.ply].clear();
            self.deepest_ply = self.deepest_ply.max(self.ply);
        }
        if N::ROOT {
            return None;
        }
        if self.is_draw(node.position) {
            return Some(Score::DRAW);
        }
        if self.ply >= MAX_PLY - 1 {
            return Some(self.evaluator.evaluate(node.position, self.ply));
        }
        let window = &mut node.window;
        if window.beta <= Score::DRAW && self.can_repeat(node.position) {
            return Some(Score::DRAW);
        }
        // No line from here can beat a mate that was found nearer the root.
        window.alpha = window.alpha.max(Score::mated_at(self.ply));
        window.beta = window.beta.min(Score::mate_at(self.ply + 1));
        (window.alpha >= window.beta).then_some(window.alpha)
    }

    pub fn is_draw(&self, position: &Position) -> bool {
        if position.halfmove_clock() >= FIFTY_MOVES {
            return !position.in_check() || position.has_legal_move();
        }
        position.is_dead() || self.is_repetition(position)
    }

    /// Whether one move would repeat a position inside the tree, which makes sure of a draw.
    fn can_repeat(&self, position: &Position) -> bool {
        let reach = self.frame(0).plies_since_pass.min(position.halfmove_clock() as usize);
        let earlier = |distance: usize| self.keys[self.keys.len() - distance];
        // What the opponent's moves have changed; it is nothing once they have all been undone.
        let mut changed = 0;
        (1..=reach.min(self.ply.saturating_sub(1))).step_by(2).any(|distance| {
            let later = if distance == 1 { position.key() } else { earlier(distance - 1) };
            changed ^= later ^ earlier(distance) ^ BLACK_TO_MOVE;
            changed == 0 && position.can_return_to(earlier(distance))
        })
    }

    /// A position first seen inside the tree can be forced a third time if it can a second.
    /// One from the game itself has to have occurred twice already.
    fn is_repetition(&self, position: &Position) -> bool {
        let reach = self.frame(0).plies_since_pass.min(position.halfmove_clock() as usize);
        let mut has_occurred = self.task.shuns_repetition;
        let mut distance = 4;
        while distance <= reach {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < self.ply || has_occurred {
                    return true;
                }
                has_occurred = true;
            }
            distance += 2;
        }
        false
    }
}
