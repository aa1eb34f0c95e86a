//! Stored games in `annotate`, `--player`, and what the transcripts of the coach cannot show.

use serde_json::{Value, json};

use crate::process::{FROZEN, Finished, Sandbox};

const GAMES: &str = "[White \"Ash, Ann\"][Black \"Elm, Bo\"] 1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 0-1\n\
    [White \"Elm, Bo\"][Black \"Ash, Ann\"] 1. d4 f5 1/2-1/2\n\
    [White \"Ashby\"][Black \"Elm, Bo\"] 1. c4 1-0\n";

/// Runs a command that analyses.
fn run(sandbox: &Sandbox, line: &str, input: &str) -> Finished {
    sandbox.run_line(&format!("{line} {FROZEN}"), input)
}

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", GAMES);
    sandbox
        .run_line("play --black human --db g.db", "start\nf3\ne5\ng4\nQh4\nstart\ne4\n")
        .success();
    sandbox
}

#[test]
fn stored_games_are_annotated_as_their_export_is() {
    let sandbox = with_games();
    let export = sandbox.run_line("export --db g.db", "").success();
    assert_eq!(
        run(&sandbox, "annotate --db g.db --nodes 999", "").success(),
        run(&sandbox, "annotate - --nodes 999", &export).success()
    );
    let one = run(&sandbox, "annotate --db g.db --game 2 --nodes 9 --format json", "").success();
    assert!(one.starts_with("[\n{\"number\":2,") && one.lines().count() == 3, "{one}");
}

#[test]
fn a_player_is_summed_up_in_every_format() {
    let sandbox = with_games();
    let output =
        run(&sandbox, "annotate in.pgn --nodes 3000 --player ash --format json", "").success();
    let parts: Vec<Value> = serde_json::from_str(&output).unwrap();
    assert_eq!(parts[1]["opening"], json!({ "eco": "A80", "name": "Dutch Defense" }));
    assert!(parts[0]["white"]["mean_centipawn_loss"].as_f64() > Some(200.0));
    assert_eq!(parts[0]["white"]["phase_accuracy"]["opening"], parts[0]["white"]["accuracy"]);
    assert_eq!(parts[3]["as_white"], json!({ "games": 1, "won": 0, "drawn": 0, "lost": 1 }));
    assert_eq!(parts[3]["as_black"], json!({ "games": 1, "won": 0, "drawn": 1, "lost": 0 }));
    assert_eq!(parts[3]["motifs"], json!({ "hangingPiece": 1 }));
    let summary = run(&sandbox, "annotate in.pgn --nodes 3000 --player ash", "").stderr;
    assert!(summary.starts_with("ash: 2 games") && summary.contains("Dutch Defense, as Black"));
    let nobody = run(&sandbox, "annotate in.pgn --nodes 9 --player oak", "").stderr;
    assert!(nobody.contains("no game has one player called oak"));
}

#[test]
fn review_writes_a_report_and_replaces_no_file() {
    let sandbox = with_games();
    run(&sandbox, "review 1 --db g.db --nodes 2000 -o game.html", "").success();
    let report = String::from_utf8(sandbox.read("game.html")).unwrap();
    assert!(report.contains("It allows Qh4#") && report.ends_with("</html>\n"));
    run(&sandbox, "review 1 --db g.db -o in.pgn", "").failure("in.pgn: it exists");
    assert_eq!(sandbox.read("in.pgn"), GAMES.as_bytes());
}

#[test]
fn practice_takes_one_players_mistakes_from_a_file_once() {
    let sandbox = with_games();
    let practice = "practice in.pgn --player Ash --db g.db --nodes 5000 --piece-letters en";
    let first = run(&sandbox, practice, &"solution\n".repeat(3)).success();
    assert!(first.contains("White played 3. Qxe5+.") && !first.contains("Black played"), "{first}");
    assert!(run(&sandbox, practice, "").success().starts_with("The next one is due in "));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = with_games();
    let before = sandbox.read("g.db");
    sandbox.write("empty.pgn", "");
    sandbox.write("bad.pgn", "1. e5 *");
    for (line, cause) in [
        ("annotate", "<FILE>"),
        ("annotate in.pgn --stored", "cannot be used with"),
        ("annotate --stored", "it holds no game"),
        ("annotate --db g.db --game 9", "it has no game 9"),
        ("annotate --db g.db -o g.db", "it is the database"),
        ("review", "there is no finished game"),
        ("review 9 --db g.db", "it has no game 9"),
        ("review --db in.pgn", "it is not an SQLite file"),
        ("review --db g.db -o no/game.html", "cannot write no/game.html: it does not exist"),
        ("practice missing.pgn", "it does not exist"),
        ("practice empty.pgn", "it is empty"),
        ("practice bad.pgn", "no game in it is readable"),
        ("practice -", "name a file"),
        ("practice in.pgn --player Oak", "no game in it has one player called Oak"),
        ("practice --db in.pgn", "it is not an SQLite file"),
        ("analyse --fen 8/8", "--fen"),
        ("analyse --lines 0", "--lines"),
        ("analyse --nodes 5 --time 1", "cannot be used with"),
        ("analyse --format pgn", "text, json"),
    ] {
        run(&sandbox, line, "").failure(cause);
    }
    assert!(sandbox.read("g.db") == before && sandbox.read("in.pgn") == GAMES.as_bytes());
}

#[test]
fn a_rating_from_the_tags_or_the_flag_gives_shares_and_advice() {
    let sandbox = Sandbox::new();
    let game = "[WhiteElo \"1500?\"][BlackElo \"?\"] 1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 *";
    let moves = |flags: &str| {
        let output = run(&sandbox, &format!("annotate - --nodes 3000 --format json {flags}"), game)
            .success();
        serde_json::from_str::<Value>(&output).unwrap()[0]["moves"].take()
    };
    let tagged = moves("");
    assert!(
        tagged[0]["played_share"].as_f64() > Some(0.3) && tagged[5]["best_share"].is_null(),
        "{tagged}"
    );
    assert!(tagged[4]["played_share"].as_f64() < tagged[4]["best_share"].as_f64(), "{tagged}");
    // Nearly everybody takes a queen.
    assert!(moves("--rating 2000")[5]["best_share"].as_f64() > Some(0.8));
    let pgn = run(&sandbox, "annotate - --nodes 3000", game).success().replace('\n', " ");
    assert!(pgn.contains("Of players rated 1500, ") && pgn.contains(" would play Qxe5+."), "{pgn}");
    run(&sandbox, "annotate - --rating 50", game).failure("--rating");
}
