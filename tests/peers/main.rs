//! The tests that need public data or other programs; `make test-peers` runs them.

#[path = "../product/games.rs"]
mod games;
mod pgn;
mod tablebases;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rocada::internals::{Engine, GameRecord, Position, Purpose, perft};

const ENGINE: &str = env!("CARGO_BIN_EXE_engine");
/// Where the Makefile unpacks python-chess's source package.
const PUBLIC_DATA: &str = "target/python-chess/chess-1.11.2";

fn data(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(PUBLIC_DATA).join(name);
    assert!(path.exists(), "{} is missing; `make test-peers` fetches it", path.display());
    path
}

fn engine_with(option: &str, path: &str) -> Engine {
    games::engine_with(&[(option, data(path).to_str().unwrap())])
}

/// Checks each of a suite's counts that is at most `max_count`. In a suite, an `epd FEN` line comes
/// before its `perft DEPTH COUNT` lines.
fn check_perft(suite: &str, positions: usize, max_count: u64) {
    let text = fs::read_to_string(data(&format!("examples/perft/{suite}.perft"))).unwrap();
    let records: Vec<_> = text.split("\nepd ").skip(1).collect();
    assert_eq!(records.len(), positions);
    for record in records {
        let fen = record.lines().next().unwrap();
        let position = Position::from_fen(fen).unwrap();
        let counts = record.lines().filter_map(|line| line.strip_prefix("perft ")?.split_once(' '));
        let mut checked = 0;
        for (depth, count) in counts {
            let depth: u32 = depth.parse().unwrap();
            let count: u64 = count.parse().unwrap();
            if count <= max_count {
                assert_eq!(perft(&position, depth), count, "{fen} at depth {depth}");
                checked += 1;
            }
        }
        assert!(checked > 0, "{fen}");
    }
}

#[test]
fn tricky_perft_counts() {
    check_perft("tricky", 19, u64::MAX);
}

#[test]
fn random_perft_counts() {
    check_perft("random", 6838, 200_000);
}

#[test]
fn chess960_perft_counts() {
    check_perft("chess960", 960, 2_000_000);
}

#[test]
fn a_large_book_gives_the_moves_and_weights_that_python_chess_reads() {
    let engine = engine_with("BookFile", "data/polyglot/performance.bin");
    for (line, expected) in [
        ("", "c2c4 1, d2d4 1, e2e4 1"),
        ("e4", "c7c5 1, e7e5 1"),
        ("d4 Nf6 c4 e6", "b1c3 80, g1f3 162, g2g3 10"),
    ] {
        let game = games::record(&Position::default().fen(), line);
        let found = engine.book_moves(&game, Purpose::Play);
        let mut found: Vec<_> = found.iter().map(|it| format!("{} {}", it.mv, it.weight)).collect();
        found.sort();
        assert_eq!(found.join(", "), expected, "{line}");
    }
}

#[test]
fn a_book_line_ends_in_an_underpromotion() {
    let engine = engine_with("BookFile", "data/polyglot/lasker-trap.bin");
    let mut game = GameRecord::default();
    for text in "d4 c4 dxe5 e3 Bd2 Bxb4 Ke2".split(' ') {
        game.play(game.position().parse_move(text).unwrap());
        game.play(engine.book_moves(&game, Purpose::Play)[0].mv);
    }
    let (_, last_move) = game.history()[13];
    assert_eq!(last_move.to_string(), "f2g1n");
}

#[test]
fn python_chess_plays_analyses_and_configures_in_both_protocols() {
    let run =
        Command::new("python3").args(["tests/peers/python_client.py", ENGINE]).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
