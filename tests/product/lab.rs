//! The games that `lab` plays for the trainer, and its fit of the levels.

use std::collections::BTreeSet;
use std::io::Read;

use crate::process::{Finished, Sandbox, tests_path};

const LAB: &str = env!("CARGO_BIN_EXE_lab");
const POSITION_BYTES: usize = 24;
/// Any network scores this as equal, and no game from the usual start has so few pieces so soon.
const ENDING: &str = "4k3/ppp2ppp/8/8/8/8/PPP2PPP/4K3 w - - 0 1";
const ENDING_PIECES: u32 = 14;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn lab(sandbox: &Sandbox, line: &str) -> Finished {
    sandbox.run_program(LAB, &words(line), b"")
}

/// The positions that `lab play` writes, and its warnings.
fn play(sandbox: &Sandbox, flags: &str) -> (Vec<Vec<u8>>, String) {
    let output = sandbox.command(LAB, &words(&format!("play {flags}"))).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    assert!(output.stdout.len().is_multiple_of(POSITION_BYTES));
    (output.stdout.chunks(POSITION_BYTES).map(Vec::from).collect(), warnings)
}

fn piece_count(position: &[u8]) -> u32 {
    position[..8].iter().map(|byte| byte.count_ones()).sum()
}

fn labelled_games() -> Vec<u8> {
    std::fs::read(tests_path("fixtures/format-1.games")).unwrap()
}

#[test]
fn the_seed_decides_the_games_and_the_threads_only_their_order() {
    let sandbox = Sandbox::new();
    let positions = |flags: &str| {
        let (mut positions, _) = play(&sandbox, &format!("--games 8 {flags}"));
        positions.sort();
        positions
    };
    let alone = positions("--threads 1");
    assert!(alone.iter().collect::<BTreeSet<_>>().len() > 100);
    assert!(positions("--threads 3") == alone);
    assert!(positions("--threads 1 --seed 2") != alone);
}

#[test]
fn play_ends_quietly_when_its_reader_leaves() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(LAB, &["play", "--threads", "2"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100 * POSITION_BYTES]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_start_gives_the_same_game_from_every_kind_of_file() {
    let sandbox = Sandbox::new();
    let game = |starts: Vec<u8>| {
        sandbox.write("starts", starts);
        play(&sandbox, "--games 1 --starts starts")
    };
    let from_fen = game(format!("{ENDING}\n").into());
    let (positions, warnings) = &from_fen;
    assert!(piece_count(&positions[0]) <= ENDING_PIECES && warnings.is_empty());
    let epd = ENDING.replace("0 1", "id \"ending\";");
    assert!(game(format!("\u{feff}# Endings\r\n\r\n{epd}\r\n").into()) == from_fen);
    assert!(game(format!("My openings\n\n[FEN \"{ENDING}\"]\n\n*\n").into()) == from_fen);

    let header = b"ROCADATA\x01\0\0\0any seed";
    let count = 1u16.to_le_bytes();
    let score = 0i16.to_le_bytes();
    let occupied = [0x10, 0xE7, 0, 0, 0, 0, 0xE7, 0x10];
    let pieces = [0x0A, 0, 0, 0x10, 0x11, 0x11, 0xB1, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    assert!(game([&header[..], &count, &occupied, &pieces, &score].concat()) == from_fen);
}

#[test]
fn a_start_that_is_lopsided_or_over_gives_way_to_an_opening_of_our_own() {
    let sandbox = Sandbox::new();
    for start in ["4k3/8/8/8/8/8/PPP5/QR2K3 w - - 0 1", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"] {
        sandbox.write("starts", start);
        let (positions, _) = play(&sandbox, "--games 1 --starts starts");
        assert!(piece_count(&positions[0]) >= 28, "{start}");
    }
}

#[test]
fn labelled_games_of_format_1_give_starts_even_if_their_last_game_is_cut_short() {
    let sandbox = Sandbox::new();
    let whole = labelled_games();
    let (unrelated, _) = play(&sandbox, "--games 40 --threads 1");
    for file in [&whole[..], &whole[..whole.len() - 9]] {
        sandbox.write("starts", file);
        let (positions, warnings) = play(&sandbox, "--games 40 --threads 1 --starts starts");
        assert!(positions != unrelated && warnings.is_empty(), "{warnings}");
    }
}

#[test]
fn damaged_games_of_pgn_are_left_out_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("starts", format!("1. e4 e5 2. Ke3 *\n\n[FEN \"{ENDING}\"]\n\n*\n"));
    let (positions, warnings) = play(&sandbox, "--games 1 --starts starts");
    assert!(piece_count(&positions[0]) <= ENDING_PIECES);
    assert!(warnings.contains("1 damaged game is left out; the first: line 1"), "{warnings}");
}

#[test]
fn starts_that_cannot_be_used_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let refuse = |content: &[u8], cause: &str| {
        sandbox.write("starts", content);
        assert_eq!(lab(&sandbox, "play --games 1 --starts starts").failure(cause), "");
    };
    refuse(b"", "cannot use starts: it is empty");
    refuse(b"\x1f\x8b\x08\x00", "it is compressed");
    refuse(&[1; 99], "it is neither text nor a file of labelled games");
    refuse(format!("{ENDING}\n8/8/8/8/8/8/8/4K3 w\n").as_bytes(), "line 2: Black has no king");
    refuse(format!("fen\n{ENDING}\n").as_bytes(), "cannot use starts: line 1");
    refuse(b"1. e4 e5 2. Ke3 *\n", "nor a sound game of PGN: line 1: move 2.Ke3");

    let games = labelled_games();
    let with_byte = |at: usize, byte: u8| [&games[..at], &[byte], &games[at + 1..]].concat();
    refuse(&games[..12], "it holds no positions");
    refuse(&games[..30], "it holds no positions");
    refuse(&with_byte(8, 2), "labelled games of version 2");
    refuse(&with_byte(30, 0xFF), "game 1 holds an impossible position");
    lab(&sandbox, "play --starts nothing").failure("cannot use nothing: it does not exist");
}

#[test]
fn people_are_fitted_from_any_rated_games_and_too_few_are_refused() {
    let sandbox = Sandbox::new();
    let game = "[Event \"Rated Blitz game\"]\n[WhiteElo \"900\"]\n[BlackElo \"2300\"]\n\n\
                1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *\n\n";
    sandbox.write("few.pgn", game.repeat(3) + &"1. d4 *\n\n".repeat(30));
    lab(&sandbox, "people few.pgn -o out").failure("WhiteElo and BlackElo, and it has 3");

    sandbox.write("games.pgn", game.repeat(30));
    let report = lab(&sandbox, "people games.pgn -o out --searches 24 --book-nodes 2000").success();
    let all =
        report.lines().find_map(|line| line.strip_prefix("held out, all: 8 positions, same move "));
    let same_move_percent: f64 = all.unwrap().split('%').next().unwrap().parse().unwrap();
    assert!(same_move_percent > 90.0, "{report}");
    let book = rocada::internals::Book::load(&sandbox.path("out/850.bin")).unwrap();
    let first = book.moves(&Default::default())[0];
    assert_eq!((first.mv.to_string(), first.weight), ("e2e4".to_owned(), 27));
    assert!(sandbox.read("out/moves.model").len() > 100_000);
}
