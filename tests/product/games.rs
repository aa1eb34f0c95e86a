//! Setting up engines and positions, and playing games, inside the test's own process.

use std::time::Instant;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rocada::internals::{
    Color, Engine, GameRecord, Limits, Outcome, Piece, Position, Purpose, ReportedScore,
    SearchControl, SearchLine, SearchRequest, Setup,
};

pub fn engine_with(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::new(1).unwrap();
    for (name, value) in options {
        engine.set_option(name, value).unwrap();
    }
    engine
}

pub fn record(fen: &str, moves: &str) -> GameRecord {
    let mut record = GameRecord::new(Position::from_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        record.play(record.position().parse_move(text).unwrap());
    }
    record
}

pub fn request(fen: &str, limits: Limits, purpose: Purpose) -> SearchRequest {
    SearchRequest::new(record(fen, ""), limits, purpose)
}

/// Lets the engine play both sides, until the game ends or has `max_plies`.
pub fn play_out(engine: &mut Engine, mut request: SearchRequest, max_plies: usize) -> GameRecord {
    while request.record.outcome().is_none() && request.record.plies() < max_plies {
        let mv = engine.decide_quietly(&request).best().unwrap();
        request.record.play(mv);
    }
    request.record
}

/// Unfinished positions with one of the sets of pieces, which are named by their FEN letters.
pub fn ending(materials: &'static [&str]) -> impl Strategy<Value = Position> {
    let squares = subsequence((0..64).collect::<Vec<_>>(), 5).prop_shuffle();
    let place = |(letters, squares, side): (&str, Vec<usize>, Color)| {
        let mut setup = Setup::empty(side);
        for (letter, square) in letters.chars().zip(squares) {
            setup.mailbox[square] = Piece::from_letter(letter);
        }
        setup.finish().ok().filter(|position| position.outcome().is_none())
    };
    (select(materials), squares, select(&Color::ALL[..])).prop_filter_map("illegal", place)
}

/// Asserts that each reported line is legal, stops with the game, and ends in the mate that its
/// score names. Returns the best line of each report.
pub fn assert_real_lines(engine: &mut Engine, request: &SearchRequest) -> Vec<SearchLine> {
    let mut best = Vec::new();
    engine.decide(request, &SearchControl::new(Instant::now()), |report| {
        for line in &report.lines {
            let mut record = request.record.clone();
            let fen = request.record.position().fen();
            for (index, &mv) in line.moves.iter().enumerate() {
                assert!(index == 0 || record.outcome().is_none(), "{fen}: {line:?}");
                assert!(record.position().is_legal(mv), "{fen}: {line:?}");
                record.play(mv);
            }
            let plies = match line.score {
                ReportedScore::Mates(moves) => 2 * moves - 1,
                ReportedScore::Mated(moves) => 2 * moves,
                _ => continue,
            };
            assert!(matches!(record.outcome(), Some(Outcome::Checkmate { .. })), "{fen}: {line:?}");
            assert_eq!(line.moves.len(), plies as usize, "{fen}: {line:?}");
        }
        best.push(report.lines[0].clone());
    });
    best
}
