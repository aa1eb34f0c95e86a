//! `engine openings`, and the commands' other ways to take games and moves.

use serde_json::{Value, json};

use crate::process::{FROZEN, Sandbox};

/// The first two games transpose, and the third repeats its first move.
const GAMES: &str = r#"[White "Ash"][Black "Elm"] 1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 1-0
[White "Oak"][Black "Ash"] 1. c4 e6 2. d4 Nf6 3. Nf3 d5 1/2-1/2
[White "Ash"][Black "Oak"] 1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 d5 0-1
[White "Elm"][Black "Oak"] 1. d4 d5 *
"#;

fn tree(flags: &[&str]) -> Value {
    let arguments = [&["openings", "-", "--format", "json"], flags].concat();
    serde_json::from_str(&Sandbox::new().run(&arguments, GAMES).success()).unwrap()
}

/// Each move with its games and its score.
fn moves(tree: &Value) -> Value {
    let figures = |it: &Value| json!([it["san"], it["games"], it["score"]]);
    tree["moves"].as_array().unwrap().iter().map(figures).collect()
}

#[test]
fn a_game_counts_once_for_a_move_and_only_a_result_counts_for_the_score() {
    assert_eq!(moves(&tree(&[])), json!([["d4", 2, 100.0], ["Nf3", 1, 0.0], ["c4", 1, 50.0]]));
    assert_eq!(moves(&tree(&["--colour", "black", "--min-games", "2"])), json!([["d4", 2, 0.0]]));
}

#[test]
fn transpositions_count_from_moves_from_a_fen_and_deeper_in_the_tree() {
    let expected = json!([["Nc3", 1, 100.0], ["Nf3", 1, 50.0]]);
    let by_moves = tree(&["--moves", "1. d4 Nf6 2.c4 e6"]);
    assert_eq!((moves(&by_moves), &by_moves["games"]), (expected.clone(), &json!(2)));
    assert_eq!(moves(&tree(&["--fen", by_moves["fen"].as_str().unwrap()])), expected);
    let deep = tree(&["--moves", "c4 e6 d4", "--depth", "3"]);
    assert_eq!(moves(&deep["moves"][0]), expected);
    assert_eq!(deep["moves"][0]["moves"][0]["moves"][0]["opening"]["name"], "Nimzo-Indian Defense");
}

#[test]
fn a_player_limits_the_games_and_gets_the_results() {
    let as_black = tree(&["--player", "oak", "--colour", "black"]);
    assert_eq!(moves(&as_black), json!([["Nf3", 1, 100.0], ["d4", 1, null]]));
    let text = Sandbox::new().run_line("openings - --player ash --moves d4", GAMES).success();
    assert!(text.contains("The results are for ash.") && text.contains("1... Nf6"), "{text}");
    Sandbox::new().run_line("openings - --player birch", GAMES).failure("called birch");
}

#[test]
fn a_bad_move_in_the_flag_is_named() {
    for command in ["openings -", "analyse"] {
        let line = format!("{command} --moves e4,e4");
        Sandbox::new().run_line(&line, GAMES).failure("cannot play 1... e4 of --moves");
    }
}

#[test]
fn analyse_starts_after_the_moves() {
    let line = format!("analyse --moves f3,e5,g4 --nodes 2000 {FROZEN}");
    let output = Sandbox::new().run_line(&line, "").success();
    assert!(output.contains("2... Qh4#"), "{output}");
}

#[test]
fn several_files_are_read_in_turn_and_a_fault_names_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("one.pgn", "1. e4 e5 *");
    sandbox.write("two.pgn", "1. d4 Ke5 *");
    let annotate = |files| {
        sandbox.run_line(&format!("annotate {files} --format json --nodes 100 {FROZEN}"), "")
    };
    let output = annotate("one.pgn two.pgn").failure("two.pgn: game 1, line 1");
    let games: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((&games[1]["number"], &games[1]["moves"][0]["san"]), (&json!(2), &json!("d4")));
    assert_eq!(annotate("one.pgn missing.pgn").failure("cannot read missing.pgn"), "");
    annotate("one.pgn two.pgn -o two.pgn").failure("it is the input file");
    sandbox.run_line("book one.pgn one.pgn -o book.bin", "").warned("2 moves from 2 games");

    sandbox.write("three.pgn", "1. f3 e5 2. g4 *");
    let line = format!("practice one.pgn three.pgn --db games.db --nodes 2000 {FROZEN}");
    assert!(sandbox.run_line(&line, "").success().contains("Find a better move"));
}

#[test]
fn a_puzzle_starts_before_the_mistake_and_has_the_solution_as_its_main_line() {
    let game =
        r#"[White "Ash"][Black "Elm"][FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 9"] 9. h3 *"#;
    let annotate = |flags| {
        let line = format!("annotate - --format puzzles --nodes 5000 {FROZEN}{flags}");
        Sandbox::new().run_line(&line, game)
    };
    let puzzle = annotate("").success().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(puzzle.contains(r#"[SetUp "1"] [FEN "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 9"]"#));
    assert!(puzzle.contains("than h3. } 9. Re8+ ( 9. h3 $"), "{puzzle}");
    assert!(puzzle.ends_with(") 9... Rxe8 10. Rxe8# *"), "{puzzle}");
    assert_eq!(annotate(" --player elm").warned("no mistake makes a puzzle"), "");
}

#[test]
fn a_summary_counts_what_was_missed_and_begins_with_what_cost_most() {
    let game = r#"[White "Ash"][Black "Elm"][Result "0-1"][FEN "2r3k1/pp3ppp/8/3N4/8/2P4P/PP3PP1/6K1 w"]
        1. a3 {[%clk 0:05:00]} a6 2. Kf1 {[%clk 0:00:09]} 0-1"#;
    let line = format!("annotate - --format json --player ash --nodes 20000 {FROZEN}");
    let output: Value =
        serde_json::from_str(&Sandbox::new().run_line(&line, game).success()).unwrap();
    let summary = &output[1];
    assert_eq!(summary["missed_motifs"], json!({"fork": 2}), "{output}");
    assert_eq!(summary["time_trouble_mistakes"], 1);
    assert_eq!(summary["unconverted_wins"], json!([1]));
    assert_eq!(
        summary["study_plan"][0],
        json!({"subject": "Converting won positions", "points": 1.0})
    );
}
