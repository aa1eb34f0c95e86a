//! The hidden layer's sums, each derived from those of a similar position.
//!
//! A slot's sums always belong to its scene, so any slot is a valid start and nothing has to follow
//! the search's moves. The ply only says where a near one is likely to be.

use std::mem;
use std::sync::Arc;

use multiversion::multiversion;

use super::features::{self, Features, View};
use super::kernel::{Block, Update};
use super::scene::Scene;
use super::{Kernel, Network};
use crate::board::{Key, Position};
use crate::game::score::{MAX_PLY, Ply};

/// Slots before the root's, so that every ply has a parent and a grandparent.
const MARGIN: usize = 2;
/// What seeing the board in another way costs, in changed squares.
const RENUMBERING_DISTANCE: u32 = 8;

#[derive(Clone)]
struct Slot {
    scene: Scene,
    views: [View; 2],
    /// White's row and then Black's.
    sums: Box<[Block]>,
}

/// One side's sums for the scene in which it last took up some view.
#[derive(Clone)]
struct Landmark {
    scene: Scene,
    sums: Box<[Block]>,
}

/// How to get from a slot to a position.
struct Route {
    /// The position's; `None` once the slots have changed.
    key: Option<Key>,
    scene: Scene,
    views: [View; 2],
    start: usize,
    added: Features,
    removed: Features,
}

pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    /// For each ply, the position that was last evaluated there.
    slots: Vec<Slot>,
    /// For each side, by view.
    landmarks: Vec<Landmark>,
    spare_sums: Box<[Block]>,
    route: Route,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let (scene, views) = (Scene::EMPTY, View::both(&Scene::EMPTY));
        let spare_sums: Box<[Block]> = network.hidden_biases.repeat(2).into();
        let slots = vec![Slot { scene, views, sums: spare_sums.clone() }; MARGIN + MAX_PLY + 1];
        let landmark = Landmark { scene, sums: network.hidden_biases.clone().into() };
        let landmarks = vec![landmark; 2 * View::COUNT];
        let (added, removed) = Default::default();
        let route = Route { key: None, scene, views, start: 0, added, removed };
        Self { network, kernel, slots, landmarks, spare_sums, route }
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
        self.follow_route();
        let slot = &mut self.slots[MARGIN + ply];
        (slot.scene, slot.views, self.route.key) = (self.route.scene, self.route.views, None);
        mem::swap(&mut slot.sums, &mut self.spare_sums);

        let (white, black) = slot.sums.split_at(self.network.blocks);
        let us = position.side_to_move();
        let sums = [us, !us].map(|color| [white, black][color.index()]);
        self.network.score(self.kernel, sums, features::bucket(position.occupied().len()))
    }

    /// Leaves the sums of the route's end in `spare_sums`.
    fn follow_route(&mut self) {
        let (network, route, blocks) = (&*self.network, &self.route, self.network.blocks);
        let start = &self.slots[route.start];
        for side in 0..2 {
            let new = &mut self.spare_sums[side * blocks..][..blocks];
            if route.views[side] == start.views[side] {
                let old = &start.sums[side * blocks..][..blocks];
                let (added, removed) = (&route.added, &route.removed);
                self.kernel.update(new, &Update { network, side, old, added, removed });
            } else {
                // The king has changed zones or wings, which renumbers the inputs of its side.
                let landmark = &mut self.landmarks[side * View::COUNT + route.views[side].index()];
                let (mut added, mut removed) = Default::default();
                compare(&route.scene, &landmark.scene, route.views, &mut added, &mut removed);
                let (old, added, removed) = (&landmark.sums, &added, &removed);
                self.kernel.update(new, &Update { network, side, old, added, removed });
                landmark.scene = route.scene;
                landmark.sums.copy_from_slice(new);
            }
        }
    }
}

/// Starts from the parent's slot as a rule, or a sibling's or the grandparent's if that is nearer.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn plan(route: &mut Route, slots: &[Slot], position: &Position, slot: usize) {
    let scene = Scene::of(position);
    let views = View::both(&scene);
    let mut nearest = u32::MAX;
    for (candidate, other) in (slot as u32 - 2..).zip(&slots[slot - 2..slot + 1]) {
        let renumbering = RENUMBERING_DISTANCE * u32::from(other.views != views);
        nearest =
            nearest.min((scene.differences(&other.scene).len() + renumbering) << 8 | candidate);
    }
    let start = nearest as usize & 0xFF;
    compare(&scene, &slots[start].scene, views, &mut route.added, &mut route.removed);
    (route.key, route.scene, route.views, route.start) =
        (Some(position.key()), scene, views, start);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn compare(
    new: &Scene,
    old: &Scene,
    views: [View; 2],
    added: &mut Features,
    removed: &mut Features,
) {
    added.gather(new, old, views);
    removed.gather(old, new, views);
}
