//! The bench: searches of fixed positions, whose node count identifies the search and the network.

use std::time::Instant;

use super::control::SearchControl;
use super::engine::Engine;
use super::report::nodes_per_second;
use super::request::{Limits, Purpose, SearchRequest};
use crate::board::{GameRecord, Position};

pub const DEFAULT_DEPTH: u32 = 14;
/// Openings, middlegames and endings, most of them from the engine's own games.
const POSITIONS: &str = include_str!("bench.fen");

/// The lines of the bench's report. Each but the last searches a position when it is asked for.
pub fn lines(engine: &mut Engine, depth: u32) -> impl Iterator<Item = String> {
    engine.new_game();
    let started = Instant::now();
    let fens = POSITIONS.lines().map(Some).chain([None]);
    fens.scan(0, move |total, fen| {
        let Some(fen) = fen else { return Some(speed_line(*total, started)) };
        let nodes = count_nodes(engine, fen, depth);
        *total += nodes;
        Some(format!("{nodes:>9}  {fen}"))
    })
}

/// The last line of `perft` and `bench`, in the form that testing frameworks read.
pub fn speed_line(nodes: u64, started: Instant) -> String {
    format!("{nodes} nodes {} nps", nodes_per_second(nodes, started.elapsed()))
}

fn count_nodes(engine: &mut Engine, fen: &str, depth: u32) -> u64 {
    let position = Position::from_fen(fen).expect("the bench's positions are valid");
    let request =
        SearchRequest::new(GameRecord::new(position), Limits::depth(depth), Purpose::Analyse);
    let control = SearchControl::new(Instant::now());
    engine.decide(&request, &control, drop);
    control.nodes()
}
