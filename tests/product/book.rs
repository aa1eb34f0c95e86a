//! `engine book`.

use rocada::internals::Book;

use crate::games::record;
use crate::process::{Finished, Sandbox};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const GAMES: &str = "\
[White \"Carlsen, Magnus\"]\n[Black \"Carl\"]\n\n1. e4 (1. a3) e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0\n\n\
[White \"Carl\"]\n[Black \"Carlsen,M.\"]\n\n1. Nf3 Nc6 2. e4 e5 3. Bc4 Nf6 0-1\n\n\
[White \"Carl\"]\n[Black \"Anon\"]\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 -- 4. h4 *\n";

fn make_book(sandbox: &Sandbox, games: &str, flags: &[&str]) -> Finished {
    sandbox.run(&[&["book", "-", "-o", "book.bin"], flags].concat(), games)
}

/// The book's moves and weights after each of the `lines`.
fn book_moves_after<const N: usize>(sandbox: &Sandbox, lines: [&str; N]) -> [String; N] {
    let book = Book::load(&sandbox.path("book.bin")).unwrap();
    lines.map(|line| {
        let position = record(START, line).position().clone();
        let moves = book.moves(&position).into_iter();
        let entries: Vec<_> =
            moves.map(|it| format!("{} {}", position.san(it.mv), it.weight)).collect();
        entries.join(", ")
    })
}

#[test]
fn weights_count_games_across_transpositions_but_not_variations_or_repetitions() {
    let sandbox = Sandbox::new();
    let made = make_book(&sandbox, GAMES, &[]);
    assert_eq!((made.code, &*made.stderr), (Some(0), "The book has 15 moves from 3 games.\n"));
    assert_eq!(
        book_moves_after(&sandbox, ["", "e4 e5 Nf3 Nc6", "e4 e5 Nf3 Nc6 Bc4 Bc5"]),
        ["Nf3 2, e4 1", "Bc4 2", "O-O 1"]
    );
}

#[test]
fn each_flag_narrows_the_book() {
    for (flags, expected) in [
        (&["--depth", "1"][..], ["Nf3 2, e4 1", "e5 1", "", "Nc6 1, Nf6 1"]),
        (&["--min-games", "2"], ["Nf3 2", "", "", ""]),
        (&["--colour", "black"], ["", "e5 1", "", "Nc6 1, Nf6 1"]),
        (&["--player", "magnus carlsen"], ["e4 1", "", "Nf3 1", ""]),
        (&["--player", "Carlsen", "--color", "black"], ["", "", "", "Nc6 1"]),
        (&["--player", "Carl"], ["Nf3 2", "e5 1", "", ""]),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(make_book(&sandbox, GAMES, flags).code, Some(0));
        assert_eq!(book_moves_after(&sandbox, ["", "e4", "e4 e5", "Nf3"]), expected, "{flags:?}");
    }
}

#[test]
fn a_damaged_game_is_named_and_counts_up_to_the_damage() {
    let sandbox = Sandbox::new();
    let made = make_book(&sandbox, &format!("{GAMES}\n1. d4 d5 2. Ke3 e5 *\n"), &[]);
    assert!(made.stderr.starts_with("stdin: game 4, "), "{}", made.stderr);
    made.failure("1 game is damaged");
    assert_eq!(book_moves_after(&sandbox, ["d4", "d4 d5"]), ["d5 1", ""]);
}

#[test]
fn an_older_file_outlives_every_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("book.bin", GAMES);
    make_book(&sandbox, GAMES, &["--player", "Tal"]).failure("no move in 3 games is of the player");
    make_book(&sandbox, GAMES, &["--min-games", "4"]).failure("--min-games");
    make_book(&sandbox, "1. Ke2 *", &[]).failure("no game in it is readable");
    make_book(&sandbox, "", &[]).failure("cannot read stdin");
    sandbox.run(&["book", "book.bin", "-o", "book.bin"], "").failure("it is the input file");
    assert_eq!(sandbox.read("book.bin"), GAMES.as_bytes());
}

#[test]
fn a_book_is_left_rather_than_followed_into_a_repetition() {
    let sandbox = Sandbox::new();
    make_book(&sandbox, "1. Nc3 Nc6 2. Nb1 Nb8 3. e4 e5 *\n1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 *", &[]);
    let book = Book::load(&sandbox.path("book.bin")).unwrap();
    let count = |line| book.moves_in_game(&record(START, line)).len();
    // The last move of the loop is left out. After a loop the search decides, until a pawn moves.
    let lines = ["", "Nc3 Nc6", "Nc3 Nc6 Nb1", "Nc3 Nc6 Nb1 Nb8", "Nc3 Nc6 Nb1 Nb8 e4"];
    assert_eq!(lines.map(count), [2, 1, 0, 0, 1]);
}
