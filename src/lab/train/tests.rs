//! The trainer against the engine, and its gradient against finite differences.

use std::sync::Arc;

use bytemuck::Pod;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::adam::{Adam, floats_mut};
use super::batch::Batch;
use super::lanes::GROUP;
use super::model::Model;
use super::trainer::Trainer;
use crate::board::Position;
use crate::game::eval::nnue::quantisation::{HIDDEN_ONE, SCORE_SCALE};
use crate::game::eval::nnue::{Accumulators, Kernel, Network};
use crate::lab::sample::Sample;

const WIDTH: usize = 2 * GROUP;

/// Those of random games, which fill more than one chunk and most buckets.
fn positions() -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let next = |at: &Position| {
        let mv = at.legal_moves().choose(&mut rng).copied().filter(|_| at.outcome().is_none());
        Some(mv.map_or_else(Position::default, |mv| at.after(mv)))
    };
    std::iter::successors(Some(Position::default()), next).take(1500).collect()
}

/// With weights in every place, so that none can be mixed up with another.
fn model() -> Model {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut model = Model::random(WIDTH, &mut rng).unwrap();
    for place in PLACES {
        place(&mut model, &mut |weight, _| *weight += rng.random_range(-0.03..0.03));
    }
    model
}

/// Visits some weights, each with its slope in the first step.
type Place = fn(&mut Model, &mut dyn FnMut(&mut f32, f32));

fn visit<'a, T: Pod>(
    parts: impl IntoIterator<Item = &'a mut Adam<T>>,
    visit: &mut dyn FnMut(&mut f32, f32),
) {
    for part in parts {
        let slopes = part.first_slopes();
        floats_mut(part.weights_mut())
            .iter_mut()
            .zip(slopes)
            .for_each(|(weight, slope)| visit(weight, slope));
    }
}

const PLACES: [Place; 8] = [
    |model, each| visit(&mut model.groups[1].relations, each),
    |model, each| visit(model.groups[0].placements.iter_mut().flat_map(|it| &mut it[..12]), each),
    |model, each| visit(model.groups[1].placements.iter_mut().map(|it| &mut it[12]), each),
    |model, each| visit([&mut model.groups[0].biases], each),
    |model, each| visit(&mut model.groups[1].outgoing[..8], each),
    |model, each| visit(&mut model.groups[0].outgoing[8..], each),
    |model, each| visit(&mut model.tops[..8], each),
    |model, each| visit(&mut model.tops[8..], each),
];

fn engine_scores(model: &Model, positions: &[Position]) -> Vec<i32> {
    let network = Network::from_bytes(&model.export().into_bytes()).unwrap();
    let mut engine = Accumulators::new(Arc::new(network), Kernel::fastest());
    positions.iter().map(|position| engine.evaluate(position, &position.influence(), 0)).collect()
}

fn batch(positions: &[Position], scores: impl IntoIterator<Item = i32>) -> [Batch; 1] {
    let samples =
        positions.iter().zip(scores).map(|(position, score)| Sample::new(position, score as i16));
    [Batch::new(samples.collect(), SCORE_SCALE)]
}

#[test]
fn the_engine_computes_what_the_trainer_does_also_after_a_step() {
    let (positions, mut trainer) = (positions(), Trainer::new(model(), 1.0, 1).unwrap());
    trainer.step(&batch(&positions, -700..)[0], 0, 0.01, || ());
    let scores = engine_scores(&trainer.model, &positions);
    assert!(scores.iter().max().unwrap() - scores.iter().min().unwrap() > 100);
    // Scores are whole numbers, and one more or less makes an error of 5e-7 at most.
    assert!(trainer.error(&batch(&positions, scores)) < 5e-7);
}

#[test]
fn a_wider_model_that_takes_over_a_network_gives_its_scores() {
    let (positions, narrow) = (positions(), model());
    let wide = Model::random(2 * WIDTH, &mut Xoshiro256PlusPlus::seed_from_u64(4)).unwrap();
    let scores = engine_scores(&wide.taking_over(&narrow.export()), &positions);
    assert!(scores.iter().zip(engine_scores(&narrow, &positions)).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn the_gradient_matches_finite_differences() {
    let positions = positions();
    let batch = batch(&positions, std::iter::repeat(400));
    for (number, place) in PLACES.into_iter().enumerate() {
        // The hidden weights need a nudge that survives rounding.
        let nudge = if number < 4 { f32::from(HIDDEN_ONE).recip() } else { 0.002 };
        let mut expected = 0.0;
        let [low, high] = [-nudge, nudge].map(|nudge| {
            let mut trainer = Trainer::new(model(), 1.0, 1).unwrap();
            trainer.threshold = 0.0;
            trainer.step(&batch[0], 0, 0.0, || ());
            place(&mut trainer.model, &mut |weight, slope| {
                *weight += nudge.copysign(nudge * slope);
                expected += (nudge * slope).abs();
            });
            Trainer::new(trainer.model, 1.0, 1).unwrap().error(&batch) * positions.len() as f64
        });
        let measured = (high - low) as f32;
        assert!((measured / expected - 1.0).abs() < 0.1, "{number}: {measured} v {expected}");
    }
}
