use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice_mut, zeroed_vec};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::board::{Color, Position};
use crate::game::eval::nnue::inputs::{
    InputBoard, InputChanges, InputSet, PAIR_ROWS, PLACEMENTS, Perspective, TALLIES,
};
use crate::game::eval::nnue::layers::{GROUP, GroupWeights, Layers, TILE};
use crate::game::eval::nnue::quantisation::{LANES, MAX_WIDTH, NarrowBlock};

fn random_blocks(count: usize, limit: i16, rng: &mut Xoshiro256PlusPlus) -> Vec<VectorBlock> {
    (0..count).map(|_| VectorBlock(from_fn(|_| rng.random_range(-limit..=limit)))).collect()
}

#[test]
fn every_kernel_adds_and_removes_rows_at_every_width() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let before = Position::from_fen("4k3/8/8/3p4/8/2N5/8/K2R4 w").unwrap();
    let after = before.after(before.parse_move("Nxd5").unwrap());
    let perspectives = Color::ALL.map(|side| Perspective::new(side, after.king(side)));
    let mut changes = InputChanges::default();
    let [old_board, new_board] = [&before, &after].map(InputBoard::new);
    changes.find(InputSet::ThreatsAndPawnPairs, &old_board, &new_board, perspectives);

    let placements = &random_blocks(PLACEMENTS * MAX_WIDTH / LANES, 1000, rng);
    let some_pairs: Vec<_> = (0..101).map(|_| NarrowBlock(from_fn(|_| rng.random()))).collect();
    let pairs = &some_pairs.repeat((PAIR_ROWS.count * MAX_WIDTH / LANES).div_ceil(101));
    for blocks in 1..=MAX_WIDTH / LANES {
        let old = &random_blocks(blocks, 10_000, rng);
        let mut expected = old.clone();
        for (at, sum) in cast_slice_mut::<_, i16>(&mut expected).iter_mut().enumerate() {
            let block = |[row, _]: [u16; 2]| usize::from(row) * blocks + at / LANES;
            for (sign, features) in [(1, changes.added()), (-1, changes.removed())] {
                assert!(!features.placements.is_empty() && !features.pairs.is_empty());
                for &rows in &features.placements {
                    *sum += sign * placements[block(rows)].0[at % LANES];
                }
                for &rows in &features.pairs {
                    *sum += sign * i16::from(pairs[block(rows)].0[at % LANES]);
                }
            }
        }
        let update = Update { placements, pairs, side: Color::White, old, changes: &changes };
        for kernel in Kernel::available() {
            let mut new = zeroed_vec(blocks);
            kernel.update(&mut new, &update);
            assert_eq!(new, expected, "{kernel:?} with {blocks} blocks");
        }
    }
}

fn empty_layers(blocks: usize, tiles: usize) -> Layers {
    let weights = zeroed_vec(tiles * (2 * blocks * LANES + TALLIES) / GROUP);
    Layers { weights, tiles: zeroed_vec(tiles), output: Zeroable::zeroed() }
}

#[test]
fn every_kernel_gives_the_same_bits_at_every_width() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let buffer = &mut Activations::zeroed();
    for blocks in 1..=MAX_WIDTH / LANES {
        let mut layers = empty_layers(blocks, 1 + blocks % 3);
        cast_slice_mut::<_, i8>(&mut layers.weights).fill_with(|| rng.random());
        let output = std::slice::from_mut(&mut layers.output);
        for reals in [cast_slice_mut(&mut layers.tiles), cast_slice_mut(output)] {
            reals.fill_with(|| rng.random_range(-0.1f32..0.1));
        }
        for limit in [0, 30, 400, i16::MAX] {
            let rows: [_; 4] = from_fn(|_| random_blocks(blocks, limit, rng));
            let propagation = Propagation {
                ours: [&rows[0], &rows[1]],
                theirs: [&rows[2], &rows[3]],
                tallies: &from_fn(|_| from_fn(|_| rng.random_range(0..=127))),
                layers: &layers,
            };
            let expected = scalar::propagate(&propagation, buffer).to_bits();
            for kernel in Kernel::available() {
                let found = kernel.propagate(&propagation, buffer).to_bits();
                assert_eq!(found, expected, "{kernel:?} with {blocks} blocks up to {limit}");
            }
        }
    }
}

#[test]
fn the_largest_inputs_and_weights_do_not_saturate() {
    let sums = &[VectorBlock([i16::MAX; LANES]); MAX_WIDTH / LANES];
    let mut layers = empty_layers(sums.len(), 1);
    // The output is then the first neuron's total.
    layers.tiles[0].scales[0] = 1.0;
    layers.tiles[0].skip[0] = 1.0;
    for weight in [i8::MIN, i8::MAX] {
        layers.weights.fill(GroupWeights([[weight; GROUP]; TILE]));
        let tallies = &[[127; _]; 2];
        let propagation =
            Propagation { ours: [sums; 2], theirs: [sums; 2], tallies, layers: &layers };
        let expected = (2 * MAX_WIDTH + TALLIES) as i32 * 127 * i32::from(weight);
        for kernel in Kernel::available() {
            let output = kernel.propagate(&propagation, &mut Activations::zeroed());
            assert_eq!(output, expected as f32, "{kernel:?}");
        }
    }
}
