//! Accumulators: the hidden layer's sums, each derived from those of a similar position.
//!
//! Each slot stores its board with its sums, so an update can start from any slot, and nothing has
//! to follow the search's moves. The ply only says where a similar position is likely to be.

use std::array::from_fn;
use std::mem;
use std::sync::Arc;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::inputs::{InputBoard, InputChanges, InputSet, Perspective, Tallies, tally};
use super::layers::output_bucket;
use super::network::Network;
use super::quantisation::{SCORE_SCALE, VectorBlock};
use super::simd::{Activations, Kernel, Propagation, Update};
use crate::board::{AttackMap, Color, PieceKind, Position, Square};
use crate::game::score::{MAX_PLY, Ply};

/// An update may start from the slots up to this many plies above or below its own.
const NEARBY_PLIES: usize = 2;
const SLOTS: usize = NEARBY_PLIES + MAX_PLY + 1 + NEARBY_PLIES;
/// When slots are compared, a king's move counts as this many more changed squares.
const REFRESH_DISTANCE: u32 = 5;

/// One side's sums, or White's and then Black's, with the board that they belong to.
struct Accumulator {
    board: InputBoard,
    sums: Box<[VectorBlock]>,
}

/// How to get the sums of a position.
#[derive(Default)]
struct UpdatePlan {
    /// The slot to start from.
    start: usize,
    changes: InputChanges,
    /// For each side, whether its king has moved since the start, which renumbers its inputs.
    needs_refresh: [bool; 2],
    /// For a side that needs a refresh, the changes from its entry in the refresh table.
    refreshes: [InputChanges; 2],
}

/// Evaluates positions with a network. Each search thread has its own.
pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    /// For each ply, the position that was last evaluated there.
    slots: [Accumulator; SLOTS],
    /// The position being evaluated, until it takes its ply's slot.
    next: Accumulator,
    /// The refresh table (or Finny table). For each side and square, it has that side's sums from
    /// when its king last arrived there.
    refresh_table: [[Accumulator; Square::COUNT]; 2],
    plan: UpdatePlan,
    tallies: Tallies,
    activations: Activations,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let empty = |sides: usize| Accumulator {
            board: InputBoard::EMPTY,
            sums: network.biases.repeat(sides).into(),
        };
        Self {
            kernel,
            slots: from_fn(|_| empty(2)),
            next: empty(2),
            refresh_table: from_fn(|_| from_fn(|_| empty(1))),
            plan: UpdatePlan::default(),
            tallies: Zeroable::zeroed(),
            activations: Zeroable::zeroed(),
            network,
        }
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The score for the side to move. It does not depend on `ply`, but the speed does.
    pub fn evaluate(&mut self, position: &Position, attack_maps: &[AttackMap; 2], ply: Ply) -> i32 {
        find_inputs(self, position, attack_maps, NEARBY_PLIES + ply);
        self.apply_plan(position);
        let slot = &mut self.slots[NEARBY_PLIES + ply];
        slot.board = self.next.board;
        mem::swap(&mut slot.sums, &mut self.next.sums);

        let (white, black) = slot.sums.split_at(slot.sums.len() / 2);
        let factors = |side: Color| self.network.factors([white, black][side.index()]);
        let propagation = Propagation {
            ours: factors(position.side_to_move()),
            theirs: factors(!position.side_to_move()),
            tallies: &self.tallies,
            layers: &self.network.layers[output_bucket(position.occupied().len())],
        };
        (self.kernel.propagate(&propagation, &mut self.activations) * SCORE_SCALE) as i32
    }

    /// Plans the update to the `position`, and starts loading the weights that it needs.
    #[inline(always)]
    fn plan_update(&mut self, position: &Position, slot: usize) {
        self.next.board = InputBoard::new(position);
        self.plan.start = self.nearest_slot(slot);
        let Self { network, plan, next, .. } = self;
        let start = &self.slots[plan.start].board;
        let perspectives = Color::ALL.map(|side| Perspective::new(side, position.king(side)));
        plan.changes.find(network.inputs, start, &next.board, perspectives);
        for side in Color::ALL {
            let king = position.king(side);
            let mut changes = &plan.changes;
            plan.needs_refresh[side.index()] = start.differences(&next.board).has(king);
            if plan.needs_refresh[side.index()] {
                let entry = &self.refresh_table[side.index()][king.index()];
                let refresh = &mut plan.refreshes[side.index()];
                find_changes(refresh, network.inputs, &entry.board, &next.board, &perspectives);
                changes = refresh;
            }
            // The rows to remove were added not long ago, so they are likely to be in the cache.
            network.prefetch(changes.added(), side);
        }
    }

    /// The nearby slot whose board is most like the next position. Usually that is the parent's.
    #[inline(always)]
    fn nearest_slot(&self, slot: usize) -> usize {
        let board = &self.next.board;
        let kings = board.of_kind(PieceKind::King);
        // With the distance in the high bits and the slot in the low ones, `min` needs no branch.
        let mut nearest = u32::MAX;
        for candidate in slot - NEARBY_PLIES..slot + NEARBY_PLIES + 1 {
            let changed = board.differences(&self.slots[candidate].board);
            let distance = changed.len() + REFRESH_DISTANCE * u32::from((changed & kings).any());
            nearest = nearest.min(distance << u8::BITS | candidate as u32);
        }
        const { assert!(SLOTS <= 1 << u8::BITS) };
        usize::from(nearest as u8)
    }

    /// Works out the sums of the next position.
    fn apply_plan(&mut self, position: &Position) {
        let Network { biases, placements, pairs, .. } = &*self.network;
        let blocks = biases.len();
        for side in Color::ALL {
            let new = &mut self.next.sums[side.index() * blocks..][..blocks];
            if self.plan.needs_refresh[side.index()] {
                let entry = &mut self.refresh_table[side.index()][position.king(side).index()];
                let old = &entry.sums;
                let changes = &self.plan.refreshes[side.index()];
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
                entry.board = self.next.board;
                entry.sums.copy_from_slice(new);
            } else {
                let old = &self.slots[self.plan.start].sums[side.index() * blocks..][..blocks];
                let changes = &self.plan.changes;
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
            }
        }
    }
}

/// Plans the update, and then computes the tallies while the update's weights are being prefetched.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn find_inputs(
    accumulators: &mut Accumulators,
    position: &Position,
    attack_maps: &[AttackMap; 2],
    slot: usize,
) {
    accumulators.plan_update(position, slot);
    tally(attack_maps, position.side_to_move(), &mut accumulators.tallies);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn find_changes(
    changes: &mut InputChanges,
    inputs: InputSet,
    old: &InputBoard,
    new: &InputBoard,
    perspectives: &[Perspective; 2],
) {
    changes.find(inputs, old, new, *perspectives);
}
