//! The database of saved games: old versions, bad files, two terminals, and kills.

use std::time::Duration;
use std::{fs, thread};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rocada::internals::GameRecord;
use rusqlite::Connection;

use crate::process::{FROZEN, Sandbox, tests_path};

const PLAY: &[&str] = &["play", "--db", "games.db", "--black", "human"];

fn with_fixture() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.db", fs::read(tests_path("fixtures/schema-1.db")).unwrap());
    sandbox
}

fn connect(sandbox: &Sandbox) -> Connection {
    Connection::open(sandbox.path("games.db")).unwrap()
}

#[test]
fn a_database_of_schema_1_opens_whole() {
    let sandbox = with_fixture();
    let log = fs::read_to_string(tests_path("fixtures/schema-1.log")).unwrap().replace('\r', "");
    assert_eq!(sandbox.run(&["logs", "--db", "games.db"], "").success(), log);
    assert_has_the_fixtures_games(&sandbox);
    assert!(
        sandbox
            .run(PLAY, "start\nfen\n")
            .success()
            .contains("rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b")
    );
}

#[test]
fn an_old_database_is_read_without_a_write_and_migrated_for_practice() {
    let sandbox = with_fixture();
    let before = sandbox.read("games.db");
    let run = |line: &str| sandbox.run_line(line, "").success();
    let export = run("export --db games.db");
    run("logs --db games.db");
    run("annotate --db games.db --nodes 100");
    run("review --db games.db --nodes 100");
    assert!(sandbox.read("games.db") == before);
    run("practice --db games.db --nodes 1000");
    assert_eq!(number(&sandbox, "PRAGMA user_version"), 3);
    assert_eq!(run("export --db games.db"), export);
}

/// The names of openings are worked out on export, and are no part of what is stored.
fn assert_has_the_fixtures_games(sandbox: &Sandbox) {
    let export = sandbox.run(&["export", "--db", "games.db"], "").success();
    let is_stored = |line: &&str| !line.starts_with("[ECO ") && !line.starts_with("[Opening ");
    let expected = fs::read_to_string(tests_path("fixtures/schema-1.pgn")).unwrap();
    assert_eq!(Vec::from_iter(export.lines().filter(is_stored)), Vec::from_iter(expected.lines()));
}

fn number(sandbox: &Sandbox, query: &str) -> i64 {
    connect(sandbox).query_one(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn databases_of_schemas_2_and_3_open_whole() {
    ["fixtures/schema-2.db", "fixtures/schema-3.db"].into_iter().for_each(assert_opens_whole);
}

fn assert_opens_whole(fixture: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("games.db", fs::read(tests_path(fixture)).unwrap());
    assert_has_the_fixtures_games(&sandbox);
    assert_eq!(number(&sandbox, "SELECT count(seen) FROM cards"), 1);
    connect(&sandbox).execute("UPDATE cards SET due = 0", []).unwrap();
    let cards = number(&sandbox, "SELECT count(*) FROM cards");
    let output = sandbox.run(&["practice", "--db", "games.db"], "solution\n".repeat(20)).success();
    assert!(output.contains(&format!("You solved 0 of {cards} ")), "{output}");
    connect(&sandbox).execute("UPDATE cards SET due = 0, best = 'a1h8'", []).unwrap();
    sandbox.run(&["practice", "--db", "games.db"], "").failure("exercise 1 is impossible");
}

/// Half of the kills come at once, when what was just shown could still be unsaved. The others
/// fall somewhere in the writes that follow.
fn linger(rng: &mut impl Rng) {
    if rng.random() {
        thread::sleep(Duration::from_micros(rng.random_range(0..5000)));
    }
}

#[test]
fn kills_during_the_migration_or_practice_lose_no_game_and_no_grade_that_was_shown() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for round in 0..20 {
        let sandbox = with_fixture();
        sandbox.write("in.pgn", "1. f3 e5 2. g4 Nc6 3. a3 a6 4. b3 *");
        let practice = format!("practice in.pgn --db games.db --nodes 500 {FROZEN}");
        let mut terminal = sandbox.start(&Vec::from_iter(practice.split(' ')));
        let mut lines = Vec::new();
        if round % 2 == 0 {
            // The journal is there only while the migration, or a later change, is under way.
            while !sandbox.path("games.db-journal").exists() && sandbox.read("games.db")[63] < 2 {
                thread::yield_now();
            }
        } else {
            terminal.send("solution;solution;solution");
            lines = terminal.until("This comes back");
            linger(&mut rng);
        }
        lines.extend(terminal.kill());
        let shown = crate::process::count(&lines, "This comes back") as i64;
        assert_has_the_fixtures_games(&sandbox);
        sandbox.run_line(&practice, "").success();
        assert!(number(&sandbox, "SELECT count(seen) FROM cards") >= shown);
        assert!(number(&sandbox, "SELECT count(*) FROM cards") >= 3);
    }
}

#[test]
fn start_times_are_local() {
    let sandbox = with_fixture();
    connect(&sandbox).execute("UPDATE games SET started = 0", []).unwrap();
    let mut command = sandbox.command(crate::process::ENGINE, &["logs", "--db", "games.db"]);
    let log = command.env("TZ", "XYZ-5:30").output().unwrap().stdout;
    assert!(String::from_utf8(log).unwrap().contains("1970-01-01 05:30"));
}

#[test]
fn a_bad_database_is_named_and_never_overwritten() {
    type Spoil = fn(&Sandbox);
    let cases: [(Spoil, &str); 7] = [
        (|sandbox| sandbox.write("games.db", "x"), "it is damaged"),
        (|sandbox| sandbox.write("games.db", &sandbox.read("games.db")[..5000]), "it is damaged"),
        (
            |sandbox| connect(sandbox).execute_batch("UPDATE moves SET move = 'a1h8'").unwrap(),
            "impossible move",
        ),
        (|sandbox| connect(sandbox).execute_batch("DROP TABLE moves").unwrap(), "it is damaged"),
        (
            |sandbox| connect(sandbox).execute_batch("PRAGMA user_version = 99").unwrap(),
            "needs a newer Rocada",
        ),
        (
            |sandbox| connect(sandbox).execute_batch("PRAGMA application_id = 0").unwrap(),
            "another program",
        ),
        (
            |sandbox| {
                let mut permissions = fs::metadata(sandbox.path("games.db")).unwrap().permissions();
                permissions.set_readonly(true);
                fs::set_permissions(sandbox.path("games.db"), permissions).unwrap();
                sandbox.run(&["logs", "--db", "games.db"], "").success();
            },
            "it is read-only",
        ),
    ];
    for (spoil, cause) in cases {
        let sandbox = with_fixture();
        spoil(&sandbox);
        let before = sandbox.read("games.db");
        sandbox.run(PLAY, "start\nd6\n").failure(cause);
        assert!(sandbox.read("games.db") == before, "{cause}");
    }
}

#[test]
fn a_lock_refuses_the_start_or_one_move_and_play_goes_on() {
    let sandbox = with_fixture();
    let mut terminal = sandbox.start(PLAY);
    terminal.send("start");
    terminal.until("Black to move");
    let other = connect(&sandbox);
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    terminal.send("d6");
    sandbox.run(PLAY, "start\n").failure("it is locked");
    assert_eq!(
        terminal.until("Nothing"),
        ["Nothing changed: cannot use the database games.db: it is locked by another program."]
    );
    drop(other);
    terminal.send("Nc6");
    assert_eq!(terminal.until("White to move")[0], "2... Nc6");
}

#[test]
fn a_terminal_that_has_been_overtaken_catches_up_instead_of_writing() {
    let sandbox = Sandbox::new();
    let mut slow = sandbox.start(PLAY);
    slow.send("start;e4");
    slow.until("Black to move");
    // The game has the same length afterwards, so only the revision tells.
    sandbox.run(PLAY, "start\nundo\nd4\n").success();
    slow.send("e5");
    assert!(slow.until("Black to move")[..2].join("|").ends_with("stands so:|1. d4"));
    sandbox.run(PLAY, "start\nresign\n").success();
    slow.send("d5");
    slow.until("Game over, 1-0");
    assert!(
        sandbox.run(&["export", "1", "--db", "games.db"], "").success().contains("\n1. d4 1-0\n")
    );
    sandbox.run(&["export", "2", "--db", "games.db"], "").failure("it has no game 2");
}

#[test]
fn games_go_to_the_data_folder_and_protocol_mode_never_opens_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&[], "xboard\nsd 1\ngo\n").success();
    assert_eq!(sandbox.run(&["export"], "").stdout, "");
    assert!(!sandbox.path("data").exists());
    sandbox.run(&["play"], "start\nresign\n").success();
    assert!(sandbox.path("data").exists());
    // The header, the game and the estimate of the rating.
    assert_eq!(sandbox.run(&["logs"], "").success().lines().count(), 3);
}

#[test]
fn the_log_has_pages() {
    let output = Sandbox::new()
        .run(PLAY, format!("{}logs\nlogs 2\n", "start\nresign\n".repeat(21)))
        .success();
    let (first, second) = output.split_once("Type logs 2 for older games.\n").unwrap();
    assert_eq!([first, second].map(|page| page.matches("0-1      resignation").count()), [20, 1]);
}

#[test]
fn a_kill_keeps_the_clocks_of_the_last_move_that_was_shown() {
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.start(&[PLAY, &["--clock", "10+5"]].concat());
    terminal.send("# wait 0;start;# wait 65;e4;# wait 20;e5");
    terminal.until("1... e5");
    terminal.kill();
    let resumed = sandbox.run(PLAY, "# wait 0\nstart\n# wait 10\nNf3\npgn\n").success();
    let moves = "1. e4 { [%clk 0:09:00] } 1... e5 { [%clk 0:09:45] } 2. Nf3 { [%clk 0:08:55] }";
    assert!(resumed.contains(moves), "{resumed}");
}

#[test]
fn kills_lose_no_move_that_was_shown() {
    let sandbox = Sandbox::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut record = GameRecord::default();
    let mut shown = 0;
    for _ in 0..60 {
        let mut terminal = sandbox.start(PLAY);
        terminal.send("start;fen;status");
        let resumed = terminal.until("Points");
        while record.position().fen() != resumed[resumed.len() - 2] {
            assert!(record.plies() > shown, "a shown move is lost: {resumed:#?}");
            record.undo();
        }
        if record.plies() > 60 {
            terminal.send("new;status");
            terminal.until("Points");
            record = GameRecord::default();
        }
        shown = record.plies();
        for _ in 0..8 {
            let mut moves = record.position().legal_moves();
            moves.retain(|mv| {
                record.position().after(*mv).outcome().is_none()
                    && !record
                        .repeatable_keys()
                        .any(|key| key == record.position().after(*mv).key())
            });
            let Some(&mv) = moves.choose(&mut rng) else { break };
            terminal.send(&mv.to_string());
            record.play(mv);
        }
        let mut lines = Vec::new();
        if let Some((position, _)) = record.history()[shown..].choose(&mut rng) {
            lines = terminal.until(&format!("{} ", position.move_label()));
        }
        linger(&mut rng);
        lines.extend(terminal.kill());
        let is_move = |line: &&String| line.starts_with(|first: char| first.is_ascii_digit());
        shown += lines.iter().filter(is_move).count();
    }
    assert!(shown > 0);
}
