//! Accumulators: the hidden layer's sums, each derived from those of a similar position.
//!
//! A slot's sums always belong to its board, so any slot is a valid start and nothing has to follow
//! the search's moves. The ply only says where a near one is likely to be.

use std::mem;
use std::sync::Arc;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::features::{self, Features, Perspective};
use super::influence::Influence;
use super::network::Network;
use super::quantisation::{Block, SCORE_SCALE};
use super::relations::{InputBoard, maps_of};
use super::simd::{Kernel, Propagation, Update};
use super::tallies::{Tallies, tally};
use crate::board::{Color, Key, Position};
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
    board: InputBoard,
    perspectives: [Perspective; 2],
    start: usize,
    added: Features,
    removed: Features,
    influence: [Influence; 2],
}

pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    /// For each ply, the position that was last evaluated there.
    slots: Vec<Slot>,
    /// For each side, by perspective.
    refresh_table: Vec<RefreshEntry>,
    spare_sums: Box<[Block]>,
    route: Route,
    tallies: Tallies,
    /// Room for the second layer's inputs.
    activations: Box<[u8]>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let (board, perspectives) = (InputBoard::EMPTY, Perspective::both(&InputBoard::EMPTY));
        let spare_sums: Box<[Block]> = network.hidden_biases.repeat(2).into();
        let slots =
            vec![Slot { board, perspectives, sums: spare_sums.clone() }; MARGIN + MAX_PLY + 1];
        let entry = RefreshEntry { board, sums: network.hidden_biases.clone().into() };
        let refresh_table = vec![entry; 2 * Perspective::COUNT];
        let (added, removed, influence) = Default::default();
        let route = Route { key: None, board, perspectives, start: 0, added, removed, influence };
        let activations = vec![0; network.second_layer_inputs()].into();
        let tallies = Zeroable::zeroed();
        Self { network, kernel, slots, refresh_table, spare_sums, route, tallies, activations }
    }

    /// Does the first half of `evaluate` ahead of time.
    pub fn prepare(&mut self, position: &Position, ply: Ply) {
        plan(&mut self.route, &self.slots, position, MARGIN + ply);
    }

    /// The score for the side to move. It does not depend on `ply`, but the speed does.
    pub fn evaluate(&mut self, position: &Position, ply: Ply) -> i32 {
        if self.route.key != Some(position.key()) {
            self.prepare(position, ply);
        }
        count(&self.route.influence, position.side_to_move(), &mut self.tallies);
        self.follow_route();
        let slot = &mut self.slots[MARGIN + ply];
        (slot.board, slot.perspectives, self.route.key) =
            (self.route.board, self.route.perspectives, None);
        mem::swap(&mut slot.sums, &mut self.spare_sums);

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

    /// Leaves the sums of the route's end in `spare_sums`.
    fn follow_route(&mut self) {
        let (network, route, blocks) = (&*self.network, &self.route, self.network.blocks);
        let (placements, relations) = (&*network.placements, &*network.relations);
        let start = &self.slots[route.start];
        for side in 0..2 {
            let new = &mut self.spare_sums[side * blocks..][..blocks];
            if route.perspectives[side] == start.perspectives[side] {
                let old = &start.sums[side * blocks..][..blocks];
                let (added, removed) = (&route.added, &route.removed);
                self.kernel
                    .update(new, &Update { placements, relations, side, old, added, removed });
            } else {
                // The king has changed buckets or wings, which renumbers the inputs of its side.
                let entry = &mut self.refresh_table
                    [side * Perspective::COUNT + route.perspectives[side].index()];
                let (mut added, mut removed) = Default::default();
                compare(&route.board, &entry.board, route.perspectives, &mut added, &mut removed);
                let (old, added, removed) = (&entry.sums, &added, &removed);
                self.kernel
                    .update(new, &Update { placements, relations, side, old, added, removed });
                entry.board = route.board;
                entry.sums.copy_from_slice(new);
            }
        }
    }
}

/// Starts from the parent's slot as a rule, or a sibling's or the grandparent's if that is nearer.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn plan(route: &mut Route, slots: &[Slot], position: &Position, slot: usize) {
    let maps = maps_of(position);
    route.influence = Influence::both(&maps);
    let board = InputBoard::new(position.mailbox(), &maps, &route.influence);
    let perspectives = Perspective::both(&board);
    let mut nearest = u32::MAX;
    for (candidate, other) in (slot as u32 - 2..).zip(&slots[slot - 2..slot + 1]) {
        let renumbering = REFRESH_DISTANCE * u32::from(other.perspectives != perspectives);
        nearest =
            nearest.min((board.differences(&other.board).len() + renumbering) << 8 | candidate);
    }
    let start = nearest as usize & 0xFF;
    compare(&board, &slots[start].board, perspectives, &mut route.added, &mut route.removed);
    (route.key, route.board, route.perspectives, route.start) =
        (Some(position.key()), board, perspectives, start);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn compare(
    new: &InputBoard,
    old: &InputBoard,
    perspectives: [Perspective; 2],
    added: &mut Features,
    removed: &mut Features,
) {
    added.gather(new, old, perspectives);
    removed.gather(old, new, perspectives);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count(influence: &[Influence; 2], side_to_move: Color, tallies: &mut Tallies) {
    tally(influence, side_to_move, tallies);
}
