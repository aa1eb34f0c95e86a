//! The GPU trainer has its own copy of the rules and of the network's inputs, which must agree.

use std::fs::{self, File};
use std::process::Command;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rocada::internals::eval::nnue::features::{
    Features, Perspective, RELATION_COUNT, output_bucket,
};
use rocada::internals::eval::nnue::influence::Influence;
use rocada::internals::eval::nnue::relations::{InputBoard, maps_of};
use rocada::internals::eval::nnue::tallies::{TALLIES, tally};
use rocada::internals::{Color, Kind, Piece, Position};

/// The positions of random games, with White on move.
fn boards() -> String {
    let (mut rng, mut lines) = (Xoshiro256PlusPlus::seed_from_u64(1), String::new());
    for _ in 0..40 {
        let step = |it: &Position| Some(it.after(*it.legal_moves().choose(&mut rng)?));
        for position in std::iter::successors(Some(Position::default()), step).take(200).step_by(2)
        {
            let kinds = Kind::ALL.map(|kind| position.of_kind(kind)).into_iter();
            let sets = kinds.chain(Color::ALL.map(|color| position.of_color(color)));
            lines.extend(sets.map(|set| format!("{}\n", set.0)));
        }
    }
    lines
}

fn run_kernels() -> String {
    let folder = tempfile::tempdir().unwrap();
    let (program, input) = (folder.path().join("kernels"), folder.path().join("boards"));
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++20", "-O1", "-Isrc/lab/gpu/kernels", "tests/peers/kernels.cpp", "-o"]);
    assert!(compiler.arg(&program).status().unwrap().success());
    fs::write(&input, boards()).unwrap();
    let output = Command::new(program).stdin(File::open(input).unwrap()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// From the sets of each kind, and that of White.
fn position(sets: &[u64]) -> Position {
    let letter = |square: usize| {
        let has = |set: u64| set >> square & 1 == 1;
        let color = if has(sets[6]) { Color::White } else { Color::Black };
        let kind = Kind::ALL.into_iter().find(|kind| has(sets[kind.index()]));
        kind.map_or('1', |kind| Piece::new(color, kind).letter())
    };
    let ranks = (0..8).rev().map(|rank| String::from_iter((8 * rank..8 * rank + 8).map(letter)));
    let merge = |fen: String, run: usize| fen.replace(&"1".repeat(run), &run.to_string());
    Position::from_fen(&(2..=8).rev().fold(Vec::from_iter(ranks).join("/") + " w", merge)).unwrap()
}

#[test]
fn a_detour_on_the_gpu_leads_to_a_quiet_position_with_the_inputs_that_the_engine_sees() {
    let output = run_kernels();
    assert!(output.lines().count() > 3000);
    for line in output.lines() {
        let numbers = Vec::from_iter(line.split(' ').map(|word| word.parse::<u64>().unwrap()));
        let (position, (tallies, inputs)) = (position(&numbers), numbers[8..].split_at(TALLIES));
        let fen = position.epd();
        let wins = |mv| position.is_noisy(mv) && position.see_at_least(mv, 1);
        let mut moves = position.legal_moves().into_iter();
        let is_plain = |kind| kind == Kind::Queen;
        assert!(!position.in_check(), "{fen}");
        assert!(!moves.any(|mv| mv.promotion().is_none_or(is_plain) && wins(mv)), "{fen}");
        assert_eq!(numbers[7] as usize, output_bucket(position.occupied().len()), "{fen}");

        let (maps, mut expected) = (maps_of(&position), [[0; TALLIES / 2]; 2]);
        let influence = Influence::both(&maps);
        tally(&influence, Color::White, &mut expected);
        assert!(expected.concat().into_iter().map(u64::from).eq(tallies.to_vec()), "{fen}");

        let board = InputBoard::new(position.mailbox(), &maps, &influence);
        let mut features = Features::default();
        features.gather(&board, &InputBoard::EMPTY, Perspective::both(&board));
        for (side, inputs) in inputs.chunks(inputs.len() / 2).enumerate() {
            let placements = features.placements.iter().map(|it| RELATION_COUNT as u16 + it[side]);
            let all = placements.chain(features.relations.iter().map(|it| it[side]));
            let mut both = [Vec::from_iter(all.map(u64::from)), inputs.to_vec()];
            both.iter_mut().for_each(|list| list.sort_unstable());
            assert_eq!(both[0], both[1], "{fen}");
        }
    }
}
