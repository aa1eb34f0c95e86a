//! What an exercise of `practice` is, and that its schedule lasts.

use rusqlite::Connection;

use crate::process::{ENGINE, FROZEN, Sandbox, tests_path};

/// Both games reach one position, on different moves, and lose the bishop there.
const DIRECT: &str = "[White \"Ash\"][Black \"Elm\"] 1. d4 e6 2. Bg5 *\n";
const ROUNDABOUT: &str = "[White \"Ash\"][Black \"Oak\"] 1. d3 Nf6 2. Nf3 e6 3. Ng1 Nh5 4. d4 Nf6 5. Qd3 Ng8 6. Qd2 Ne7 7. Qd1 Ng8 8. Bg5 *\n";
const EXERCISE: &str = "Find a better move";

fn practise(sandbox: &Sandbox, arguments: &str, answers: &str) -> String {
    let command = format!("practice {arguments} --db games.db --nodes 2000 {FROZEN}");
    sandbox.run_line(&command, answers).success()
}

fn execute(sandbox: &Sandbox, sql: &str) {
    Connection::open(sandbox.path("games.db")).unwrap().execute_batch(sql).unwrap();
}

fn text(sandbox: &Sandbox, query: &str) -> String {
    let connection = Connection::open(sandbox.path("games.db")).unwrap();
    connection.query_one(query, [], |row| row.get(0)).unwrap()
}

fn with_both_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("direct.pgn", DIRECT);
    sandbox.write("roundabout.pgn", ROUNDABOUT);
    sandbox
}

#[test]
fn one_mistake_in_two_games_is_one_exercise_that_both_set() {
    let sandbox = with_both_games();
    for file in ["direct.pgn", "roundabout.pgn", "direct.pgn", ""] {
        assert_eq!(practise(&sandbox, file, &"skip\n".repeat(9)).matches("Bg5. Find").count(), 1);
    }
    assert_eq!(
        text(&sandbox, "SELECT group_concat(played) FROM cards WHERE played = 'c1g5'"),
        "c1g5"
    );
}

#[test]
fn a_solved_exercise_stays_solved_for_any_game_or_player() {
    let sandbox = with_both_games();
    assert!(practise(&sandbox, "direct.pgn", "e4\n").contains("This comes back in 2 days."));
    for arguments in ["direct.pgn --player Ash", "direct.pgn --player Elm", ""] {
        assert_eq!(practise(&sandbox, arguments, ""), "The next one is due in 2 days.\n");
    }
    assert!(!practise(&sandbox, "roundabout.pgn", &"skip\n".repeat(9)).contains("Bg5. Find"));
}

#[test]
fn a_stored_game_is_the_same_in_every_time_zone() {
    let sandbox = Sandbox::new();
    sandbox.run_line("play --black human --db games.db", "start\nd4\ne6\nBg5\nresign\n").success();
    assert!(practise(&sandbox, "", "e4\n").contains("This comes back in 2 days."));
    for zone in ["KIR-14", "BAK12"] {
        let mut command = sandbox.command(ENGINE, &["practice", "--db", "games.db"]);
        assert_eq!(
            command.env("TZ", zone).output().unwrap().stdout,
            b"The next one is due in 2 days.\n"
        );
    }
}

#[test]
fn a_card_that_was_made_or_graded_under_a_clock_years_ahead_comes_back() {
    let sandbox = with_both_games();
    practise(&sandbox, "direct.pgn", "");
    for _ in 0..2 {
        execute(&sandbox, "UPDATE cards SET due = due + 99999999, seen = seen + 99999999");
        let output = practise(&sandbox, "", "e4\n");
        assert!(output.contains(EXERCISE) && output.contains("comes back in 2 days."), "{output}");
    }
}

#[test]
fn the_migration_from_schema_2_keeps_progress_and_joins_the_cards_of_one_mistake() {
    let sandbox = Sandbox::new();
    sandbox.write("games.db", std::fs::read(tests_path("fixtures/schema-2.db")).unwrap());
    // The fixture's card again, on other moves: once graded later, and once never.
    execute(
        &sandbox,
        "INSERT INTO cards SELECT 2, '1fdd95c2a74be0a7 White', 'later', replace(fen, ' 0 2', ' 12 14'),
             played, best, reason, unixepoch() + 9 * 86400, unixepoch(), 9.5, 4.25 FROM cards;
         INSERT INTO cards SELECT 3, study, 'never', replace(fen, ' 0 2', ' 4 4'),
             played, best, reason, 0, NULL, NULL, NULL FROM cards WHERE id = 1;
         UPDATE cards SET seen = 1000 WHERE id = 1",
    );
    // No game is analysed again, and nothing has become due.
    assert_eq!(practise(&sandbox, "", ""), "The next one is due in 9 days.\n");
    let cards = "SELECT group_concat(concat_ws(' ', origin, stability, difficulty)) FROM cards";
    assert_eq!(text(&sandbox, cards), "later 9.5 4.25");
    let studies = "SELECT group_concat(study || ' ' || card, ', ') FROM study_cards";
    assert_eq!(text(&sandbox, studies), "1fdd95c2 White 2, 4854458e White 2");
}

#[test]
fn a_mate_is_played_out_and_only_then_counts_as_solved() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "[FEN \"r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w\"] 1. h3 *");
    let left = practise(&sandbox, "in.pgn --motif backRankMate", "Re8+\n");
    assert!(
        left.contains("Black answers Rxe8. Play on.") && !left.contains("comes back"),
        "{left}"
    );
    let solved = practise(&sandbox, "in.pgn --phase endgame", "Re8+\nRxe8\n");
    assert!(
        solved.contains("Right: Rxe8# is best.") && solved.contains("back in 2 days"),
        "{solved}"
    );
    assert!(!practise(&sandbox, "in.pgn --phase opening", "").contains(EXERCISE));
    sandbox.run_line("practice --motif zugzwang", "").failure("it takes one of hangingPiece, fork");
}

#[test]
fn a_try_that_allows_mate_is_refused_however_lost_the_position_is() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "[FEN \"r5k1/5ppp/8/8/8/8/1P3PPP/6K1 w\"] 1. b3 *");
    let output = practise(&sandbox, "in.pgn", "b4\nh3\n");
    assert!(output.contains("No, not b4. It ") && output.contains("Right: h3 is"), "{output}");
}

#[test]
fn with_a_rating_the_easiest_new_exercise_comes_first_and_the_hardest_not_at_all() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "1. f3 e5 2. g4 Nc6 3. a3 a6 4. b3 *");
    practise(&sandbox, "in.pgn --rating 1200", "");
    assert_eq!(
        text(&sandbox, "SELECT format('%d', min(solving_share BETWEEN 0 AND 1.001)) FROM cards"),
        "1"
    );
    execute(
        &sandbox,
        "UPDATE cards SET solving_share = CASE played WHEN 'g2g4' THEN 0.01 WHEN 'b2b3' THEN 0.9 ELSE 0.5 END",
    );
    let output = practise(&sandbox, "in.pgn --rating 1200", &"skip\n".repeat(9));
    let exercises: Vec<_> = output.lines().filter(|line| line.contains(EXERCISE)).collect();
    assert!(
        exercises.len() > 1 && exercises[0].contains("4. b3") && !output.contains("2. g4."),
        "{output}"
    );
}
