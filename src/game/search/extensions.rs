//! Extensions: searching the TT move more deeply when it is the only good one, or looks forced.

use super::node::{Node, NodeKind, NonPv, SearchResult};
use super::params::*;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::{Bound, Depth, Window};
use crate::board::Move;
use crate::game::score::Score;

/// After so many plies without a capture or a pawn move, a line may be mere shuffling.
const SHUFFLING_PLIES: u32 = 12;

/// What the test for a singular extension has shown.
pub enum Singularity {
    /// Plies to add to the TT move; negative if other moves are about as good.
    Extend(Depth),
    /// Another move reaches beta as well, so the node will surely fail high (multi-cut).
    Cutoff(Score),
}

impl Searcher<'_> {
    /// Searches every move but the TT move at half depth, to see whether any comes close to it.
    #[inline(always)]
    pub fn singular_extension<N: NodeKind>(&mut self, node: &Node) -> SearchResult<Singularity> {
        let Some(entry) = node.entry else { return Ok(Singularity::Extend(0)) };
        let Some(mv) = node.tt_move else { return Ok(Singularity::Extend(0)) };
        if N::ROOT || node.excluded.is_some() || self.ply() as Depth >= 2 * self.root.depth {
            return Ok(Singularity::Extend(0));
        }
        if node.depth < singular_depth() + i32::from(node.tt_pv) {
            return Ok(Singularity::Extend(looks_singular(node, entry).into()));
        }
        if entry.depth < node.depth - 3
            || !entry.bound.is_lower_or_exact()
            || entry.score.is_decisive()
            || self.is_shuffling(node, mv)
        {
            return Ok(Singularity::Extend(0));
        }
        let was_pv = node.tt_pv && !N::PV;
        let margin = singular_margin_per_16_depths() * node.depth * (1 + i32::from(was_pv));
        let singular_beta = entry.score - margin / 16;
        let depth = (node.depth - 1) / 2;
        let mut others =
            Node::new(node.position, Window::null(singular_beta), depth, node.cut_node);
        others.excluded = Some(mv);
        let score = self.search::<NonPv>(others)?;

        let beta = node.window.beta;
        Ok(if score < singular_beta {
            Singularity::Extend(extension::<N>(node, mv, singular_beta - score))
        } else if !N::PV && score >= beta && !score.is_decisive() {
            Singularity::Cutoff(score)
        } else if entry.score >= beta {
            Singularity::Extend(-3)
        } else if node.cut_node {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        })
    }

    /// A recapture on the PV is all but forced, so it should not use up a ply of the line.
    pub fn recapture_extension<N: NodeKind>(&self, node: &Node) -> Depth {
        let capture = self.stack.parent().played.filter(|last| !last.is_quiet);
        let recaptures =
            capture.zip(node.tt_move).is_some_and(|(last, mv)| mv.to() == last.mv.to());
        i32::from(N::PV && recaptures)
    }

    /// Whether `mv` is a piece's third move in a row, in a line that has long made no progress.
    /// Every move that holds such a line is singular, so the extensions would never end.
    pub fn is_shuffling(&self, node: &Node, mv: Move) -> bool {
        let own_move = |plies| self.stack.above(plies).played.map(|played| played.mv);
        let [Some(last), Some(before)] = [2, 4].map(own_move) else { return false };
        node.position.halfmove_clock() >= SHUFFLING_PLIES
            && !node.position.is_noisy(mv)
            && before.to() == last.from()
            && last.to() == mv.from()
    }
}

/// The plies for a singular move that is ahead of all others by a `gap`. A smaller gap will do for
/// a quiet move or a doubtful evaluation, since a shallow search judges those worst. Other engines
/// have found that smaller margins pay only at long clocks.
fn extension<N: NodeKind>(node: &Node, mv: Move, gap: i32) -> Depth {
    let is_quiet = !node.position.is_noisy(mv);
    let gap = gap - double_extension_pv_margin() * i32::from(N::PV)
        + extension_quiet_discount() * i32::from(is_quiet)
        + extension_complexity_percent() * node.eval.map_or(0, |eval| eval.complexity) / 100;
    let is_triple = is_quiet && gap > triple_extension_margin();
    1 + i32::from(gap > double_extension_margin()) + i32::from(is_triple)
}

/// A guess for nodes too near the leaves for the test. If a move has caused a cutoff although the
/// evaluation is below alpha, it is probably the only one that can.
fn looks_singular(node: &Node, entry: TtEntry) -> bool {
    node.cut_node
        && entry.bound == Bound::Lower
        && node
            .eval
            .is_some_and(|eval| eval.corrected + shallow_singular_margin() <= node.window.alpha)
}
