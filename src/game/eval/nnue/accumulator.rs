//! Accumulators: the hidden layer's sums, each derived from those of a similar position.
//!
//! A slot's sums always belong to its board, so any slot is a valid start and nothing has to follow
//! the search's moves. The ply only says where a near one is likely to be.

use std::mem;
use std::sync::Arc;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::features::{self, Features, Perspective};
use super::network::Network;
use super::quantisation::{Block, SCORE_SCALE};
use super::relations::InputBoard;
use super::simd::{Kernel, Propagation, Update};
use super::tallies::{Tallies, tally};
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
    /// The inputs to add, and those to remove.
    changes: [Features; 2],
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
    /// Room for the second layer's inputs.
    activations: Box<[u8]>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let (board, perspectives) = (InputBoard::EMPTY, Perspective::both(&[Influence::NONE; 2]));
        let sums = network.hidden_biases.repeat(2).into();
        let end = Box::new(Slot { board, perspectives, sums });
        let slots = vec![end.clone(); MARGIN + MAX_PLY + 1].into();
        let entry = RefreshEntry { board, sums: network.hidden_biases.clone().into() };
        let refresh_table = vec![entry; 2 * Perspective::COUNT];
        let route = Route { key: None, start: 0, changes: Default::default(), end };
        let activations = vec![0; network.second_layer_inputs()].into();
        let tallies = Zeroable::zeroed();
        Self { network, kernel, slots, refresh_table, route, tallies, activations }
    }

    /// Does the first half of `evaluate` ahead of time.
    pub fn prepare(&mut self, position: &Position, influence: &[Influence; 2], ply: Ply) {
        plan(&mut self.route, &self.slots, position, influence, MARGIN + ply);
    }

    /// The score for the side to move. It does not depend on `ply`, but the speed does.
    pub fn evaluate(&mut self, position: &Position, influence: &[Influence; 2], ply: Ply) -> i32 {
        if self.route.key != Some(position.key()) {
            self.prepare(position, influence, ply);
        }
        count(influence, position.side_to_move(), &mut self.tallies);
        self.follow_route();
        let slot = &mut self.slots[MARGIN + ply];
        mem::swap(slot, &mut self.route.end);
        self.route.key = None;

        let (white, black) = slot.sums.split_at(self.network.blocks);
        let us = position.side_to_move();
        let sums = [us, !us].map(|color| [white, black][color.index()]);
        let layers = self.network.layers(features::output_bucket(position.occupied().len()));
        let output = self.kernel.propagate(
            &Propagation { sums, tallies: &self.tallies, layers },
            &mut self.activations,
        );
        (output * SCORE_SCALE) as i32
    }

    /// Works out the sums of the route's end.
    fn follow_route(&mut self) {
        let (network, blocks) = (&*self.network, self.network.blocks);
        let (placements, relations) = (&*network.placements, &*network.relations);
        let (start, end) = (&self.slots[self.route.start], &mut *self.route.end);
        for side in 0..2 {
            let new = &mut end.sums[side * blocks..][..blocks];
            if end.perspectives[side] == start.perspectives[side] {
                let old = &start.sums[side * blocks..][..blocks];
                let [added, removed] = &self.route.changes;
                self.kernel
                    .update(new, &Update { placements, relations, side, old, added, removed });
            } else {
                // The king has changed buckets or wings, which renumbers the inputs of its side.
                let entry = &mut self.refresh_table
                    [side * Perspective::COUNT + end.perspectives[side].index()];
                let mut changes = Default::default();
                compare(&mut changes, [&end.board, &entry.board], end.perspectives);
                let (old, [added, removed]) = (&entry.sums, &changes);
                self.kernel
                    .update(new, &Update { placements, relations, side, old, added, removed });
                entry.board = end.board;
                entry.sums.copy_from_slice(new);
            }
        }
    }
}

/// Starts from the parent's slot as a rule, or a sibling's or the grandparent's if that is nearer.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn plan(
    route: &mut Route,
    slots: &[Box<Slot>],
    position: &Position,
    influence: &[Influence; 2],
    slot: usize,
) {
    let end = &mut *route.end;
    end.board = InputBoard::new(position.mailbox(), influence);
    end.perspectives = Perspective::both(influence);
    let mut nearest = u32::MAX;
    for (candidate, other) in (slot as u32 - 2..).zip(&slots[slot - 2..slot + 1]) {
        let renumbering = REFRESH_DISTANCE * u32::from(other.perspectives != end.perspectives);
        let distance = end.board.differences(&other.board).len() + renumbering;
        nearest = nearest.min(distance << 8 | candidate);
    }
    (route.key, route.start) = (Some(position.key()), nearest as usize & 0xFF);
    Features::compare(
        &mut route.changes,
        [&end.board, &slots[route.start].board],
        end.perspectives,
    );
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn compare(changes: &mut [Features; 2], boards: [&InputBoard; 2], perspectives: [Perspective; 2]) {
    Features::compare(changes, boards, perspectives);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count(influence: &[Influence; 2], side_to_move: Color, tallies: &mut Tallies) {
    tally(influence, side_to_move, tallies);
}
