//! The tests that need public data or other programs; `make test-peers` runs them.
//!
//! `ROCADA_SHARED` names the folder with the data, and is `../shared` by default.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rocada::internals::notation::PieceLetters;
use rocada::internals::pgn::Games;
use rocada::internals::{
    Assessment, Color, Engine, Limits, Outcome, Position, Purpose, Record, Request, perft,
};

const ENGINE: &str = env!("CARGO_BIN_EXE_engine");
const MAX_PERFT: u64 = 20_000_000;

fn data(name: &str) -> PathBuf {
    let shared = std::env::var_os("ROCADA_SHARED").unwrap_or("../shared".into());
    Path::new(&shared).join("data").join(name)
}

fn engine_with(option: &str, path: &str) -> Engine {
    let mut engine = Engine::default();
    engine.set_option(option, data(path).to_str().unwrap()).unwrap();
    engine
}

fn record(fen: &str) -> Record {
    Record::new(Position::from_fen(fen).unwrap())
}

fn check_perft(file: &str, positions: usize) {
    let text = fs::read_to_string(data(file)).unwrap();
    assert_eq!(text.lines().count(), positions);
    for line in text.lines() {
        let (fen, counts) = line.split_once(";D").unwrap();
        for (depth, count) in counts.split(";D").map(|pair| pair.trim().split_once(' ').unwrap()) {
            let (depth, count): (u32, u64) = (depth.parse().unwrap(), count.parse().unwrap());
            assert!(
                count > MAX_PERFT || perft(record(fen).position(), depth) == count,
                "{fen} at depth {depth}"
            );
        }
    }
}

#[test]
fn standard_perft_counts() {
    check_perft("perft/standard.epd", 128);
}

#[test]
fn chess960_perft_counts() {
    check_perft("perft/chess960.epd", 860);
}

#[test]
fn tablebase_probes() {
    let engine = engine_with("SyzygyPath", "syzygy");
    let (tables, text) = (
        engine.tablebase().unwrap(),
        fs::read_to_string(data("suites/syzygy-probes.epd")).unwrap(),
    );
    assert_eq!(text.lines().count(), 200);
    for line in text.lines() {
        let position = Position::from_fen(line.split(" wdl_table").next().unwrap()).unwrap();
        let (wdl, dtz) = (
            tables.verdict(&position).unwrap() as i32,
            tables.distance(&position).unwrap().unwrap(),
        );
        assert!(line.contains(&format!("; wdl {wdl}; dtz {dtz};")), "{line}: {wdl} {dtz}");
    }
}

/// With tables, the losing side also puts off the end for as long as it can.
#[test]
fn tables_mate_at_depth_2_against_the_best_defence() {
    let mut engine = engine_with("SyzygyPath", "syzygy");
    for fen in [
        "8/8/8/3k4/8/8/8/BN5K w",
        "7K/8/8/8/3k4/8/8/NB6 b",
        "8/8/2rk4/8/8/8/8/Q6K w",
        "K7/8/8/4k3/4r3/8/8/7Q w",
    ] {
        let mut request = Request::new(record(fen), Limits::depth(2), Purpose::Play);
        while request.record.outcome().is_none() {
            let mv = engine.decide_quietly(&request).best().unwrap();
            request.record.play(mv);
        }
        assert_eq!(
            request.record.outcome(),
            Some(Outcome::Checkmate { winner: Color::White }),
            "{fen}"
        );
    }
}

#[test]
fn bishop_and_knight_mate_as_soon_without_tables_as_the_tables_say() {
    let (mut attacker, mut defender) = (Engine::default(), engine_with("SyzygyPath", "syzygy"));
    for (fen, winner) in [
        ("1k6/8/8/8/8/2K1N3/8/4B3 w", Color::White),
        ("8/5B2/8/8/8/7k/4N3/2K5 w", Color::White),
        ("7K/1N6/8/5k2/8/8/5B2/8 w", Color::White),
        ("1n6/6k1/8/8/4b3/8/8/3K4 b", Color::Black),
    ] {
        let mut request = Request::new(record(fen), Limits::depth(1), Purpose::Play);
        let tables = defender.tablebase().unwrap();
        let plies = tables.distance(request.record.position()).unwrap().unwrap() as usize;
        while request.record.outcome().is_none() {
            let is_attacking = request.record.position().side_to_move() == winner;
            let engine = if is_attacking { &mut attacker } else { &mut defender };
            let mv = engine.decide_quietly(&request).best().unwrap();
            request.record.play(mv);
        }
        assert_eq!(request.record.outcome(), Some(Outcome::Checkmate { winner }), "{fen}");
        // The tables may round a distance down by one ply.
        assert_eq!(request.record.plies(), plies | 1, "{fen}");
    }
}

#[test]
fn tables_respect_the_fifty_move_rule_and_reach_into_the_search() {
    let mut engine = engine_with("SyzygyPath", "syzygy");
    let mut score = |fen| {
        engine
            .decide_quietly(&Request::new(record(fen), Limits::depth(5), Purpose::Play))
            .assessment
    };
    assert_eq!(score("8/8/8/3k4/8/8/8/BN5K w - - 0 1"), Some(Assessment::Centipawns(9800)));
    assert!(score("8/8/8/3k4/8/8/8/BN5K w - - 80 1").unwrap().ordinal() < 5);
    assert_eq!(score("8/8/2rk4/8/8/8/p7/Q6K w - - 0 1"), Some(Assessment::Centipawns(9800)));
}

#[test]
fn real_books() {
    let first_moves =
        engine_with("BookFile", "books/book_small.bin").book_moves(&Position::default());
    assert_eq!(
        (first_moves.len(), first_moves[0].mv.to_string(), first_moves[0].weight),
        (11, "d2d4".to_owned(), 11712)
    );
    let (engine, mut game) = (engine_with("BookFile", "books/lasker-trap.bin"), Record::default());
    for text in "d4 c4 dxe5 e3 Bd2 Bxb4 Ke2".split(' ') {
        game.play(game.position().parse_move(text).unwrap());
        game.play(engine.book_moves(game.position())[0].mv);
    }
    assert_eq!(game.history()[13].1.to_string(), "f2g1n");
}

fn games_and_plies(pgn: &[u8]) -> (usize, usize) {
    let plies: Vec<_> = Games::new(pgn)
        .map(|text| text.unwrap().parse(&PieceLetters::ENGLISH).unwrap().game.main.turns.len())
        .collect();
    (plies.len(), plies.iter().sum())
}

/// Insists that pgn-extract and python-chess read the file without complaint, and as we do.
fn check_with_other_readers(pgn: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, pgn).unwrap();
    let extract = Command::new("pgn-extract")
        .args(["-r", "-s", "--allownullmoves"])
        .arg(file.path())
        .output()
        .unwrap();
    assert_eq!((extract.status.code(), &*String::from_utf8_lossy(&extract.stderr)), (Some(0), ""));
    let python = Command::new("python3")
        .arg("tests/peers/count_games.py")
        .arg(file.path())
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&python.stdout).trim(),
        format!("{:?}", games_and_plies(pgn)),
        "{python:?}"
    );
}

#[test]
fn real_pgn_files_come_back_whole() {
    let annotate = |name: &str| {
        Command::new(ENGINE)
            .args(["annotate", "--nodes", "30"])
            .arg(data(&format!("pgn/{name}.pgn")))
            .output()
            .unwrap()
    };
    for (name, games, plies) in [
        ("games", 300, 25_310),
        ("annotated-crlf", 3, 274),
        ("bom", 1, 61),
        ("chess960", 4, 103),
        ("mixed-oddities", 15, 129),
        ("latin1-odds", 32, 2433),
        ("null-move", 1, 84),
        ("blank-line-in-tags", 1, 134),
        ("coordinate-moves", 1, 113),
        ("clock-eval", 1, 26),
        ("no-result", 1, 6),
    ] {
        let output = annotate(name);
        assert!(output.status.success(), "{name}");
        assert_eq!(games_and_plies(&output.stdout), (games, plies), "{name}");
        check_with_other_readers(&output.stdout);
    }
    let damaged = annotate("illegal-move");
    assert!(String::from_utf8_lossy(&damaged.stderr).contains("game 1, line 14: move 46...Kg2"));
    assert_eq!((games_and_plies(&damaged.stdout), damaged.status.code()), ((1, 91), Some(1)));
    check_with_other_readers(&damaged.stdout);
}

#[test]
fn exported_games_pass_other_readers() {
    check_with_other_readers(&fs::read("tests/fixtures/schema-1.pgn").unwrap());
}

#[test]
fn python_chess_plays_analyses_and_configures_in_both_protocols() {
    let run =
        Command::new("python3").args(["tests/peers/python_client.py", ENGINE]).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
