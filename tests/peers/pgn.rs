//! Games that pass through `engine annotate` come back whole, and other programs can read them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

use crate::{ENGINE, data};

fn public_file(name: &str) -> PathBuf {
    data(&format!("data/pgn/{name}.pgn"))
}

fn own_file(name: &str) -> PathBuf {
    format!("tests/peers/pgn/{name}.pgn").into()
}

fn annotate(file: &Path, format: &str) -> Output {
    let arguments = ["annotate", "--nodes", "30", "--format", format];
    Command::new(ENGINE).args(arguments).arg(file).output().unwrap()
}

/// The games and main-line plies in a file, which pgn-extract, python-chess and the engine must
/// all read without complaint.
fn agreed_count(file: &Path) -> (usize, usize) {
    let games: Vec<Value> = serde_json::from_slice(&annotate(file, "json").stdout).unwrap();
    let plies = games.iter().map(|game| game["moves"].as_array().unwrap().len()).sum();
    let count = (games.len(), plies);

    let run = |program, arguments: &[&str]| {
        Command::new(program).args(arguments).arg(file).output().unwrap()
    };
    let extract = run("pgn-extract", &["-r", "-s", "--allownullmoves"]);
    assert_eq!((extract.status.code(), &*String::from_utf8_lossy(&extract.stderr)), (Some(0), ""));
    let python = run("python3", &["tests/peers/count_games.py"]);
    assert_eq!(String::from_utf8_lossy(&python.stdout).trim(), format!("{count:?}"), "{python:?}");
    count
}

fn check_round_trip(file: &Path, games: usize, plies: usize) {
    let output = annotate(file, "pgn");
    assert!(output.status.success(), "{file:?}: {}", String::from_utf8_lossy(&output.stderr));
    let annotated = tempfile::NamedTempFile::new().unwrap();
    fs::write(&annotated, output.stdout).unwrap();
    assert_eq!(agreed_count(annotated.path()), (games, plies), "{file:?}");
}

#[test]
fn public_files_come_back_whole() {
    for (name, games, plies) in [
        ("anastasian-lewis", 1, 84),
        ("chessbase-empty-line", 1, 134),
        ("cutechess-fischerrandom", 4, 396),
        ("kasparov-deep-blue-1997", 6, 519),
        ("molinari-bordais-1979", 1, 10),
        ("nepomniachtchi-liren-game1", 1, 97),
        ("stockfish-learning", 1, 154),
        ("uci-moves", 1, 113),
        ("utf8-bom", 2, 0),
    ] {
        check_round_trip(&public_file(name), games, plies);
    }
}

#[test]
fn odd_files_come_back_whole() {
    for (name, games, plies) in [
        ("annotated-crlf", 1, 11),
        ("chess960", 4, 7),
        ("clock-eval", 1, 4),
        ("latin1-odds", 1, 6),
        ("no-result", 1, 3),
        ("oddities", 7, 31),
    ] {
        check_round_trip(&own_file(name), games, plies);
    }
}

#[test]
fn a_game_that_cannot_be_played_is_named_and_loses_no_move() {
    for (file, cause, kept) in [
        (own_file("illegal-move"), "game 1, line 4: move 3...Kg2", "Kg2 4. Bg5 Be7"),
        (public_file("saturs-jannlee-zh-lichess"), "the variant Crazyhouse is not supported", "@"),
    ] {
        let output = annotate(&file, "pgn");
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let words = stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(output.status.code(), Some(1), "{file:?}");
        assert!(stderr.contains(cause), "{stderr:?}");
        assert!(words.contains(kept), "{words}");
    }
}

#[test]
fn exported_games_pass_other_readers() {
    let exported = Path::new("tests/fixtures/schema-1.pgn");
    let games = fs::read_to_string(exported).unwrap().matches("[Event ").count();
    let (games_read, _) = agreed_count(exported);
    assert_eq!(games_read, games);
}
