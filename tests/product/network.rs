//! The network: incremental updates, kernels and files.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use rocada::internals::eval::nnue::{Accumulators, Kernel, Network};
use rocada::internals::{GameRecord, Position};

use crate::process::{Sandbox, tests_path};
use crate::properties::{games, seeded};

fn fixture(name: &str) -> Arc<Network> {
    Arc::new(Network::load(&tests_path(&format!("fixtures/{name}"))).unwrap())
}

/// One network for each set of inputs.
static NETWORKS: LazyLock<[Arc<Network>; 2]> =
    LazyLock::new(|| [Network::embedded().unwrap(), fixture("format-5.nnue")]);

/// The score with the scalar kernel and no incremental update.
fn fresh(network: &Arc<Network>, position: &Position) -> i32 {
    let scalar = Kernel::available().next().unwrap();
    Accumulators::new(Arc::clone(network), scalar).evaluate(position, &position.attack_maps(), 0)
}

/// Walks down the game, evaluating at every `stride`th ply, and then back.
fn assert_no_drift(game: &GameRecord, stride: usize) {
    let line: Vec<_> = game.history().iter().map(|(position, mv)| position.after(*mv)).collect();
    for network in &*NETWORKS {
        let expected: Vec<_> = line.iter().map(|position| fresh(network, position)).collect();
        for kernel in Kernel::available() {
            let mut accumulators = Accumulators::new(Arc::clone(network), kernel);
            for ply in (0..line.len()).step_by(stride).chain((0..line.len()).rev()) {
                let score = accumulators.evaluate(&line[ply], &line[ply].attack_maps(), ply);
                assert_eq!(score, expected[ply], "{}", line[ply].fen());
            }
        }
    }
}

#[test]
fn special_moves_and_the_mirror_line_cause_no_drift() {
    for (fen, moves) in [
        (
            "r3k2r/1P1p4/8/4P3/8/8/6p1/R3K2R w KQkq -",
            "O-O-O d5 exd6 O-O bxa8=N g1=Q Kd2 Kf7 Ke2 Ke6 Kd3 Kxd6",
        ),
        // In Chess960 a king may stay where it is, or change places with its rook.
        ("1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w HBgb -", "a3 O-O O-O"),
    ] {
        let mut game = GameRecord::new(Position::from_fen(fen).unwrap());
        for text in moves.split(' ') {
            game.play(game.position().parse_move(text).unwrap());
        }
        for stride in 1..5 {
            assert_no_drift(&game, stride);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn incremental_equals_fresh_with_every_kernel(game in games(80), stride in 1..6usize) {
        assert_no_drift(&game, stride);
    }
}

fn fixture_score(name: &str, fen: &str) -> i32 {
    let mut accumulators = Accumulators::new(fixture(name), Kernel::fastest());
    let position = Position::from_fen(fen).unwrap();
    accumulators.evaluate(&position, &position.attack_maps(), 0)
}

#[test]
fn a_network_of_format_4_gives_the_scores_of_its_release_but_for_rounding() {
    for (fen, released) in [
        ("r3k3/pp6/8/8/8/8/PP3N2/1K5R b - -", -161),
        ("r1b2rk1/pp3ppp/2n5/3pP1N1/1q1P3Q/3B4/P4PPP/2R3K1 w - -", -26),
        ("r2q3r/ppp1kppp/2np1n2/4p3/4P3/2PP1N2/PPK2PPP/RNBQ3R w - -", -98),
        ("8/5p2/1k2K1p1/7p/1n3P1P/6P1/3R4/8 w - -", -246),
    ] {
        let score = fixture_score("format-4.nnue", fen);
        assert!(score.abs_diff(released) <= 6, "{fen}: {score}");
    }
}

#[test]
fn a_network_of_format_5_still_gives_its_scores() {
    assert_eq!(fixture_score("format-5.nnue", "r3k3/pp6/8/8/8/8/PP3N2/1K5R b - -"), -605);
}

/// The scores come from a separate program that follows `docs/network.md`.
#[test]
fn a_network_of_format_6_gives_the_scores_that_its_format_defines() {
    for (fen, score) in [
        ("r3k3/pp6/8/8/8/8/PP3N2/1K5R b - -", -4),
        ("r1b2rk1/pp3ppp/2n5/3pP1N1/1q1P3Q/3B4/P4PPP/2R3K1 w - -", -75),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", -64),
        ("2k4r/q2r1pbp/1Rn1b1p1/2QNn3/3pPB1N/P2p2P1/6BP/5RK1 b - -", -92),
        ("8/5p2/1k2K1p1/7p/1n3P1P/6P1/3R4/8 w - -", 97),
    ] {
        assert_eq!(fixture_score("format-6.nnue", fen), score, "{fen}");
    }
}

#[test]
fn an_older_network_from_eval_file_shows_the_scores_that_it_was_released_with() {
    for (name, shown) in [("format-4.nnue", "network +0.74 "), ("format-5.nnue", "network +2.82 ")]
    {
        let option = format!("EvalFile={}", tests_path(&format!("fixtures/{name}")).display());
        let arguments = ["eval", "--fen", "r3k3/pp6/8/8/8/8/PP3N2/1K5R b", "--option", &option];
        let output = Sandbox::new().run(&arguments, "").success();
        assert!(output.contains(shown), "{name}: {output}");
    }
}
