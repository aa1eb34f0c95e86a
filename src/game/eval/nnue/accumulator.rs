//! Accumulators: the hidden layer's sums, each derived from those of a similar position.
//!
//! A slot's sums always belong to its board, so any slot is a valid start and nothing has to follow
//! the search's moves. The ply only says where a near one is likely to be.

use std::mem;
use std::sync::Arc;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::inputs::{InputBoard, InputChanges, InputSet, Perspective, Tallies, tally};
use super::layers::output_bucket;
use super::network::Network;
use super::quantisation::{Block, SCORE_SCALE};
use super::simd::{Activations, Kernel, Propagation, Update};
use crate::board::{Color, Influence, Key, Position};
use crate::game::score::{MAX_PLY, Ply};

/// Slots before the root's, so that every ply has a parent and a grandparent.
const MARGIN: usize = 2;
/// What a change of perspective costs, in changed squares.
const REFRESH_DISTANCE: u32 = 8;

#[derive(Clone)]
struct Slot {
    board: InputBoard,
    perspectives: [Perspective; 2],
    /// White's row and then Black's.
    sums: Box<[Block]>,
}

/// An entry of the refresh table (or Finny table): one side's sums for the board on which it last
/// took up some perspective.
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
    /// The position, with room for its sums.
    end: Box<Slot>,
}

pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    /// For each ply, the position that was last evaluated there.
    /// They are boxed so that one can change places with the route's end at no cost.
    slots: Box<[Box<Slot>]>,
    /// For each side, by perspective.
    refresh_table: Vec<RefreshEntry>,
    route: Route,
    tallies: Tallies,
    activations: Activations,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let board = InputBoard::EMPTY;
        let perspectives = Perspective::both(&Position::default());
        let end = Box::new(Slot { board, perspectives, sums: network.biases.repeat(2).into() });
        let entry = RefreshEntry { board, sums: network.biases.clone().into() };
        Self {
            network,
            kernel,
            slots: vec![end.clone(); MARGIN + MAX_PLY + 1].into(),
            refresh_table: vec![entry; 2 * Perspective::COUNT],
            route: Route { key: None, start: 0, changes: InputChanges::default(), end },
            tallies: Zeroable::zeroed(),
            activations: Zeroable::zeroed(),
        }
    }

    /// Does the first half of `evaluate` ahead of time.
    pub fn prepare(&mut self, position: &Position, ply: Ply) {
        plan(&mut self.route, &self.network, &self.slots, position, MARGIN + ply);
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

    /// Works out the sums of the route's end.
    fn follow_route(&mut self) {
        let Network { inputs, biases, placements, pairs, .. } = &*self.network;
        let blocks = biases.len();
        let start = &self.slots[self.route.start];
        let end = &mut *self.route.end;
        for side in Color::ALL {
            let perspective = end.perspectives[side.index()];
            let new = &mut end.sums[side.index() * blocks..][..blocks];
            if perspective == start.perspectives[side.index()] {
                let old = &start.sums[side.index() * blocks..][..blocks];
                let changes = &self.route.changes;
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
            } else {
                // The king has moved, which renumbers the inputs of its side.
                let entry = &mut self.refresh_table
                    [side.index() * Perspective::COUNT + perspective.index()];
                let changes = &mut InputChanges::default();
                compare(changes, *inputs, &entry.board, &end.board, end.perspectives);
                let old = &entry.sums;
                self.kernel.update(new, &Update { placements, pairs, side, old, changes });
                entry.board = end.board;
                entry.sums.copy_from_slice(new);
            }
        }
    }
}

/// Starts from the parent's slot as a rule, or a sibling's or the grandparent's if that is nearer.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn plan(
    route: &mut Route,
    network: &Network,
    slots: &[Box<Slot>],
    position: &Position,
    slot: usize,
) {
    let end = &mut *route.end;
    end.board = InputBoard::new(position);
    end.perspectives = Perspective::both(position);
    let mut nearest = u32::MAX;
    for (candidate, other) in (slot as u32 - 2..).zip(&slots[slot - 2..slot + 1]) {
        let renumbering = REFRESH_DISTANCE * u32::from(other.perspectives != end.perspectives);
        let distance = end.board.differences(&other.board).len() + renumbering;
        nearest = nearest.min(distance << 8 | candidate);
    }
    route.key = Some(position.key());
    route.start = nearest as usize & 0xFF;
    route.changes.find(network.inputs, &slots[route.start].board, &end.board, end.perspectives);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn compare(
    changes: &mut InputChanges,
    inputs: InputSet,
    old: &InputBoard,
    new: &InputBoard,
    perspectives: [Perspective; 2],
) {
    changes.find(inputs, old, new, perspectives);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn count(influence: &[Influence; 2], side_to_move: Color, tallies: &mut Tallies) {
    tally(influence, side_to_move, tallies);
}
