//! Between the trainer's model and the engine's weights.

use bytemuck::{Pod, Zeroable, zeroed_vec};
use multiversion::multiversion;

use super::adam::{Factored, accumulate, combined, floats, floats_mut};
use super::lanes::{GROUP, Lanes, each};
use super::model::{Group, Model, Outgoing, Top, rounded};
use super::top::Layers;
use crate::game::eval::nnue::Weights;
use crate::game::eval::nnue::features::{KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT};
use crate::game::eval::nnue::layers::{STRIP, Strip, THIRD, TILE, Tile, second_layer_inputs};
use crate::game::eval::nnue::quantisation::{ACTIVATION_ONE, Block, HIDDEN_ONE, NarrowBlock};

impl Model {
    /// Takes over a network that is no wider. Any other neurons start out silent.
    /// Of its second layer only the first tile is kept.
    pub fn taking_over(mut self, network: &Weights) -> Self {
        let (width, tiles) = (network.blocks * GROUP, network.tiles.len() / OUTPUT_BUCKETS);
        let second = |bucket: usize, input: usize, neuron: usize| {
            let strip =
                &network.strips[(bucket * tiles * second_layer_inputs(width) + input) / STRIP];
            let unit = network.tiles[bucket * tiles].scales[neuron] * f32::from(ACTIVATION_ONE);
            f32::from(strip.0[neuron][input % STRIP]) * unit
        };
        for (index, group) in self.groups.iter_mut().enumerate() {
            if index >= network.blocks {
                group.outgoing = Zeroable::zeroed();
                continue;
            }
            take_hidden(group, network, index);
            let input = |side: usize, lane: usize| side * width + index * GROUP + lane;
            factor(&mut group.outgoing, |bucket| -> Outgoing {
                each(|side| {
                    each(|neuron| Lanes(each(|lane| second(bucket, input(side, lane), neuron))))
                })
            });
        }
        let random = combined(&self.tops, 0);
        factor(&mut self.tops, |bucket| {
            let Tile { biases, skip, onward, .. } = network.tiles[bucket * tiles];
            let tallies = each(|tally| each(|neuron| second(bucket, 2 * width + tally, neuron)));
            let top = Top { tallies, biases, skip, onward, output: network.outputs[bucket] };
            revived(top, &random)
        });
        self
    }

    /// The rounded layers of an output bucket.
    pub fn layers(&self, bucket: usize) -> Layers {
        round_layers(self, bucket)
    }

    pub fn export(&self) -> Weights {
        let row = |of: &dyn Fn(&Group) -> Lanes| -> Vec<Block> {
            self.groups.iter().map(|group| rounded(&of(group))).collect()
        };
        let shared: Vec<_> = (0..PLACEMENT_COUNT)
            .flat_map(|at| row(&|group| *group.placements[at][KING_BUCKETS].weights()))
            .collect();
        let sums = (0..KING_BUCKETS * PLACEMENT_COUNT).flat_map(|at| {
            row(&|group| combined(&group.placements[at % PLACEMENT_COUNT], at / PLACEMENT_COUNT))
        });
        // A bucket's part makes up for the rounding of the shared one, which halves the noise.
        let by_king = sums
            .zip(shared.iter().cycle())
            .map(|(sum, part)| Block(each(|lane| sum.0[lane] - part.0[lane])));
        let biases = row(&|group| *group.biases.weights());
        let relations = (0..self.groups[0].relations.len())
            .flat_map(|at| row(&|group| *group.relations[at].weights()));
        let narrow =
            |block: Block| NarrowBlock(block.0.map(|weight| weight.clamp(-128, 127) as i8));
        let layers: Vec<_> = (0..OUTPUT_BUCKETS).map(|bucket| self.layers(bucket)).collect();
        Weights {
            blocks: self.groups.len(),
            placements: shared.iter().copied().chain(biases).collect(),
            relations: relations.map(narrow).collect(),
            by_king: by_king.map(narrow).collect(),
            strips: layers.iter().flat_map(|it| it.strips.clone()).collect(),
            tiles: layers.iter().map(|it| it.tile).collect(),
            outputs: layers.iter().map(|it| it.output).collect(),
        }
    }
}

fn take_hidden(group: &mut Group, network: &Weights, index: usize) {
    let real = |stored: [i16; GROUP]| Lanes(stored.map(|it| f32::from(it) / f32::from(HIDDEN_ONE)));
    let wide = |row: usize| real(network.placements[row * network.blocks + index].0);
    let narrow = |rows: &[NarrowBlock], row: usize| {
        real(rows[row * network.blocks + index].0.map(i16::from))
    };
    for (row, relation) in group.relations.iter_mut().enumerate() {
        *relation.weights_mut() = narrow(&network.relations, row);
    }
    for (row, [own @ .., shared]) in group.placements.iter_mut().enumerate() {
        *shared.weights_mut() = wide(row);
        for (bucket, own) in own.iter_mut().enumerate() {
            *own.weights_mut() = narrow(&network.by_king, bucket * PLACEMENT_COUNT + row);
        }
    }
    *group.biases.weights_mut() = wide(PLACEMENT_COUNT);
}

/// Shares the mean of the buckets' weights, and leaves each the rest.
fn factor<T: Pod>(parts: &mut Factored<T>, of_bucket: impl Fn(usize) -> T) {
    let (shared, own) = parts.split_last_mut().expect("one is shared");
    let (mut mean, count) = (T::zeroed(), own.len());
    (0..count).for_each(|bucket| accumulate(&mut mean, &of_bucket(bucket)));
    floats_mut(&mut mean).iter_mut().for_each(|sum| *sum /= count as f32);
    for (bucket, own) in own.iter_mut().enumerate() {
        *own.weights_mut() = of_bucket(bucket);
        floats_mut(own.weights_mut())
            .iter_mut()
            .zip(floats(&mean))
            .for_each(|(own, mean)| *own -= mean);
    }
    *shared.weights_mut() = mean;
}

/// A neuron of the third layer that has no inputs could never learn. It gets some, and is silenced.
fn revived(mut top: Top, random: &Top) -> Top {
    for third in 0..THIRD {
        let rows = top.onward.as_flattened_mut();
        if rows.iter().all(|row| row[third] == 0.0) {
            rows.iter_mut()
                .zip(random.onward.as_flattened())
                .for_each(|(row, random)| row[third] = random[third]);
            top.output.weights[third] = 0.0;
        }
    }
    top
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn round_layers(model: &Model, bucket: usize) -> Layers {
    let Top { tallies, biases, skip, onward, output } = combined(&model.tops, bucket);
    let mut outgoing: Vec<Outgoing> = Vec::with_capacity(model.groups.len());
    for group in model.groups.iter() {
        outgoing.push(combined(&group.outgoing, bucket));
    }
    let inputs = second_layer_inputs(model.groups.len() * GROUP);
    let (mut strips, mut weights, mut scales) =
        (zeroed_vec(inputs / STRIP), Vec::new(), [0.0; TILE]);
    for (neuron, scale) in scales.iter_mut().enumerate() {
        weights.clear();
        for side in 0..2 {
            outgoing.iter().for_each(|group| weights.extend(group[side][neuron].0));
        }
        weights.extend(tallies.iter().map(|row| row[neuron]));
        *scale = Strip::quantise(&mut strips, neuron, &weights) / f32::from(ACTIVATION_ONE);
    }
    let backward = each(|third| each(|signal| onward.as_flattened()[signal][third]));
    Layers { strips, tile: Tile { scales, biases, skip, onward }, output, backward }
}
