//! Whole runs of the binary: starting up, a large database, and annotating at scale.

use std::io::Write;
use std::process::{Command, Stdio};

use divan::Bencher;
use rocada::internals::pgn::{Game, Movetext};
use rocada::internals::{Engine, Limits, Purpose, Record, Request};

const STORED_GAMES: u32 = 100_000;

fn main() {
    divan::main();
}

fn run(arguments: &[&str], input: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_engine"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("it starts");
    child.stdin.take().expect("it is piped").write_all(input.as_bytes()).expect("it reads");
    assert!(child.wait().expect("it ends").success());
}

/// Eighty half-moves of quick self-play.
fn sample_game() -> Movetext {
    let (mut engine, mut request) =
        (Engine::default(), Request::new(Record::default(), Limits::depth(6), Purpose::Play));
    loop {
        let mv = engine.decide_quietly(&request).best().expect("the game is not over");
        request.record.play(mv);
        if request.record.outcome().is_some() || request.record.plies() > 80 {
            request.record.undo();
            return Movetext::of(request.record.history().iter().map(|&(_, mv)| mv));
        }
    }
}

#[divan::bench(sample_count = 20)]
fn handshake() {
    run(&[], "xboard\nprotover 2\nquit\n");
}

#[divan::bench(args = ["start", "logs"], sample_count = 20)]
fn with_100_000_stored_games(bencher: Bencher, command: &str) {
    let folder = tempfile::tempdir().expect("there is scratch space");
    let path = folder.path().join("games.db");
    let arguments = ["play", "--black", "human", "--db", path.to_str().expect("it is UTF-8")];
    let moves: String =
        sample_game().turns.iter().flat_map(|turn| turn.mv).map(|mv| format!("{mv}\n")).collect();
    run(&arguments, &format!("start\n{moves}resign\n"));
    let copy = format!(
        "WITH RECURSIVE copy (id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM copy WHERE id < {STORED_GAMES})
         INSERT INTO games SELECT copy.id, started, white, black, level, rules, start_fen, result, ending, 0 FROM copy, games;
         INSERT INTO moves SELECT id, ply, move FROM games CROSS JOIN moves WHERE id > 1 AND game = 1;"
    );
    rusqlite::Connection::open(&path)
        .and_then(|database| database.execute_batch(&copy))
        .expect("the schema is ours");
    run(&arguments, &format!("start\n{moves}"));
    bencher.bench(|| run(&arguments, command));
}

#[divan::bench(args = [(10, "1"), (100, "1"), (100, "2")], sample_count = 1)]
fn annotate_games_and_jobs(bencher: Bencher, (games, jobs): (usize, &str)) {
    let pgn = Game { main: sample_game(), ..Game::default() }.to_string().repeat(games);
    bencher.bench(|| run(&["annotate", "-", "--nodes", "3000", "--jobs", jobs], &pgn));
}
