//! How `--player` matches the names in a file.

use crate::process::{FROZEN, Sandbox};

/// A game for each of the `players`, who have White.
fn games_of(players: &[&str]) -> String {
    players.iter().map(|name| format!("[White \"{name}\"]\n[Black \"Elm\"]\n1. e4 *\n\n")).collect()
}

#[test]
fn a_name_fits_whatever_its_form_accents_hyphens_and_initials() {
    for (typed, spellings) in [
        ("Dvořák", &["Dvořák, Jiří", "Dvor\u{30c}a\u{301}k, Jir\u{30c}i\u{301}", "DVORAK,J."][..]),
        ("soren lokke", &["Løkke, Søren", "Søren Løkke"]),
        ("Day Lewis", &["Day-Lewis, Ann", "Day\u{2011}Lewis, A."]),
        ("day-lewis", &["Day Lewis, Ann"]),
        ("O'Hara", &["O’Hara, Bo", "OHara, Bo"]),
        ("Ёлкин", &["Ёлкин, Пётр", "Е\u{308}лкин, Пе\u{308}тр"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("in.pgn", games_of(spellings) + &games_of(&["Oak"]));
        let made = sandbox.run(&["book", "in.pgn", "-o", "b.bin", "--player", typed], "");
        made.warned(&format!("from {} game", spellings.len()));
    }
}

#[test]
fn a_name_that_fits_two_people_is_refused_with_both() {
    let sandbox = Sandbox::new();
    let games = games_of(&["Ash, J.", "Ash, Jan", "Oak", "Ash, Joan"]);
    sandbox.write("in.pgn", &games);
    let cause = "ash fits more than one player: \"Ash, J.\", \"Ash, Jan\", \"Ash, Joan\"";
    for command in ["annotate in.pgn", "practice in.pgn", "book in.pgn -o b.bin", "book - -o b.bin"]
    {
        assert_eq!(sandbox.run_line(&format!("{command} --player ash"), &games).failure(cause), "");
    }
    assert!(!sandbox.path("b.bin").exists());
}

#[test]
fn among_several_people_a_whole_name_means_its_owner() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", games_of(&["rook-lift", "rook", "rook-sac", "Rook"]));
    let command = format!("annotate in.pgn --nodes 1 --player rook {FROZEN}");
    sandbox.run_line(&command, "").warned("rook: 2 games");
}
