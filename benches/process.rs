//! Whole runs of the binary: starting up, a large database, and annotating at scale.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use divan::Bencher;
use rocada::internals::pgn::{Game, Movetext};
use rocada::internals::{Engine, GameRecord, Limits, Purpose, SearchRequest};

const STORED_GAMES: u32 = 100_000;

fn main() {
    print_peak_memory();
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

/// Starts the engine, and returns it once it has made a move after a search of this `depth`.
fn first_move(depth: u32) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_engine"));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
    let input = child.stdin.as_mut().expect("it is piped");
    writeln!(input, "xboard\nprotover 2\nnew\nsd {depth}\ngo").expect("it reads");
    let output = BufReader::new(child.stdout.as_mut().expect("it is piped"));
    assert!(output.lines().map_while(Result::ok).any(|line| line.starts_with("move ")));
    child
}

/// Prints the engine's peak memory after one search. It reads `/proc`, so it works only on Linux.
fn print_peak_memory() {
    let mut child = first_move(18);
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory with the default Hash: {}", peak.trim());
    }
    assert!(child.wait().expect("it ends with its input").success());
}

/// Eighty half-moves of quick self-play.
fn sample_game() -> Movetext {
    let mut engine = Engine::default();
    let mut request = SearchRequest::new(GameRecord::default(), Limits::depth(6), Purpose::Play);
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

#[divan::bench(sample_count = 20)]
fn start_first_move_and_exit() {
    assert!(first_move(1).wait().expect("it ends with its input").success());
}

/// A command that evaluates nothing does not load the network.
#[divan::bench(sample_count = 20)]
fn perft_1() {
    run(&["perft", "1"], "");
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
