//! Accumulators: the hidden layer's sums, each derived from those of a similar position.
//!
//! A slot's sums always belong to its board, so any slot is a valid start and nothing has to follow
//! the search's moves. The ply only says where a near one is likely to be.

use std::array::from_fn;
use std::mem;
use std::sync::Arc;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::inputs::{InputBoard, InputChanges, InputSet, Perspective, Tallies, tally};
use super::layers::output_bucket;
use super::network::Network;
use super::quantisation::{Block, SCORE_SCALE};
use super::simd::{Activations, Kernel, Propagation, Update};
use crate::board::{Color, Influence, Key, Position, Square};
use crate::game::score::{MAX_PLY, Ply};

/// Slots beyond both ends of the plies, so that every ply has neighbours.
const MARGIN: usize = 2;
/// What it costs that a king has moved, in changed squares.
const REFRESH_DISTANCE: u32 = 5;

#[derive(Clone)]
struct Slot {
    board: InputBoard,
    kings: [Square; 2],
    /// White's row and then Black's.
    sums: Box<[Block]>,
}

/// An entry of the refresh table (or Finny table): one side's sums for the board on which its king
/// last arrived on some square.
#[derive(Clone)]
struct RefreshEntry {
    board: InputBoard,
    sums: Box<[Block]>,
}

/// How to get from a slot to a position.
struct Route {
    /// The position's; `None` once the slots have changed.
    key: Option<Key>,
    start: usize,
    changes: InputChanges,
    /// For a side whose king has moved, the changes from its entry in the refresh table instead.
    refreshes: [InputChanges; 2],
    /// The position, with room for its sums.
    end: Box<Slot>,
}

pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    /// For each ply, the position that was last evaluated there.
    /// They are boxed so that one can change places with the route's end at no cost.
    slots: [Box<Slot>; MAX_PLY + 1 + 2 * MARGIN],
    /// For each side, by its king's square.
    refresh_table: [[RefreshEntry; Square::COUNT]; 2],
    route: Route,
    tallies: Tallies,
    activations: Activations,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let board = InputBoard::EMPTY;
        let kings = [Square::from_index(0); 2];
        let slot = Box::new(Slot { board, kings, sums: network.biases.repeat(2).into() });
        let entry = RefreshEntry { board, sums: network.biases.clone().into() };
        Self {
            network,
            kernel,
            slots: from_fn(|_| slot.clone()),
            refresh_table: from_fn(|_| from_fn(|_| entry.clone())),
            route: Route {
                key: None,
                start: 0,
                changes: InputChanges::default(),
                refreshes: Default::default(),
                end: slot,
            },
            tallies: Zeroable::zeroed(),
            activations: Zeroable::zeroed(),
        }
    }

    /// Does the first half of `evaluate` ahead of time, and starts loading the weights for the rest.
    pub fn prepare(&mut self, position: &Position, ply: Ply) {
        plan(self, position, MARGIN + ply);
    }

    /// The score for the side to move. It does not depend on `ply`, but the speed does.
    pub fn evaluate(&mut self, position: &Position, influence: &[Influence; 2], ply: Ply) -> i32 {
        if self.route.key != Some(position.key()) {
            self.prepare(position, ply);
        }
        count(influence, position.side_to_move(), &mut self.tallies);
        self.follow_route();
        let slot = &mut self.slots[MARGIN + ply];
        mem::swap(slot, &mut self.route.end);
        self.route.key = None;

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

    #[allow(unused)]
    pub fn anchor(&mut self, position: &Position, ply: Ply) {
        if self.slots[MARGIN + ply].board.occupied() == position.occupied() {
            return;
        }
        self.prepare(position, ply);
        self.follow_route();
        mem::swap(&mut self.slots[MARGIN + ply], &mut self.route.end);
        self.route.key = None;
    }
    /// Works out the sums of the route's end.
    fn follow_route(&mut self) {
        let Network { biases, placements, pairs, .. } = &*self.network;
        let blocks = biases.len();
        let start = &self.slots[self.route.start];
        let end = &mut *self.route.end;
        for side in Color::ALL {
            let king = end.kings[side.index()];
            let new = &mut end.sums[side.index() * blocks..][..blocks];
            if king == start.kings[side.index()] {
                let old = &start.sums[side.index() * blocks..][..blocks];
                let changes = &self.route.changes;
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
            } else {
                let entry = &mut self.refresh_table[side.index()][king.index()];
                let old = &entry.sums;
                let changes = &self.route.refreshes[side.index()];
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
                entry.board = end.board;
                entry.sums.copy_from_slice(new);
            }
        }
    }

    /// The parent's slot as a rule, but that of a nearby ply if it is more like the route's end.
    #[inline(always)]
    fn nearest_slot(&self, slot: usize) -> usize {
        let end = &self.route.end;
        let mut nearest = u32::MAX;
        for candidate in slot - MARGIN..slot + 1 + MARGIN {
            let other = &self.slots[candidate];
            let has_king_moved =
                (other.kings[0] != end.kings[0]) | (other.kings[1] != end.kings[1]);
            let distance = end.board.differences(&other.board).len()
                + REFRESH_DISTANCE * u32::from(has_king_moved);
            nearest = nearest.min(distance << 8 | candidate as u32);
        }
        nearest as usize & 0xFF
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn plan(accumulators: &mut Accumulators, position: &Position, slot: usize) {
    let kings = Color::ALL.map(|side| position.king(side));
    accumulators.route.end.board = InputBoard::new(position);
    accumulators.route.end.kings = kings;
    accumulators.route.start = accumulators.nearest_slot(slot);
    accumulators.route.key = Some(position.key());

    let Accumulators { network, slots, refresh_table, route, .. } = accumulators;
    let perspectives = Color::ALL.map(|side| Perspective::new(side, kings[side.index()]));
    let start = &slots[route.start];
    let new = &route.end.board;
    route.changes.find(network.inputs, &start.board, new, perspectives);
    for side in Color::ALL {
        let king = kings[side.index()];
        let mut changes = &route.changes;
        // A king's move renumbers the inputs of its side.
        if king != start.kings[side.index()] {
            let entry = &refresh_table[side.index()][king.index()];
            let refresh = &mut route.refreshes[side.index()];
            compare(refresh, network.inputs, &entry.board, new, &perspectives);
            changes = refresh;
        }
        // The rows to remove were added not long ago, so they are likely to be in the cache.
        network.prefetch(&changes.0[0], side);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn compare(
    changes: &mut InputChanges,
    inputs: InputSet,
    old: &InputBoard,
    new: &InputBoard,
    perspectives: &[Perspective; 2],
) {
    changes.find(inputs, old, new, *perspectives);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn count(influence: &[Influence; 2], side_to_move: Color, tallies: &mut Tallies) {
    tally(influence, side_to_move, tallies);
}
