//! Conversations with a client whose input stays open.

use rocada::internals::Position;

use crate::games::record;
use crate::process::{Sandbox, count};

/// Commands that start a search which will not end by itself.
const ENDLESS: &str = "xboard;new;force;post;st 100000;go";

#[test]
fn force_new_and_result_end_a_search_without_a_move() {
    for command in ["force", "new", "result 0-1 {time}"] {
        let mut engine = Sandbox::new().start(&[]);
        engine.send(&format!("{ENDLESS};ping 1;nopost;{command};ping 2"));
        let lines = engine.until("pong 2");
        assert_eq!((count(&lines, "move"), count(&lines, "pong 1")), (0, 1));
    }
}

#[test]
fn move_now_passes_a_waiting_ping_which_is_answered_after_the_move() {
    let mut engine = Sandbox::new().start(&[]);
    engine.send(&format!("{ENDLESS};time 9000000;ping 1;?"));
    assert_eq!(count(&engine.until("pong 1"), "move"), 1);
}

#[test]
fn a_ponder_hit_keeps_its_work() {
    let mut engine = Sandbox::new().start(&[]);
    engine.send("xboard;new;hard;post;st 100000;sd 9;go");
    let first = engine.until("move").pop().unwrap();
    let pondered = engine.until("9 ").pop().unwrap();
    let line: Vec<_> = pondered.split_once('\t').unwrap().1.split(' ').take(2).collect();
    engine.send(&format!("usermove {}", line[0]));
    let answer = engine.until("move");
    let game = record(&Position::default().fen(), &format!("{} {}", &first[5..], line.join(" ")));
    let (_, pondered_reply) = game.history()[2];
    assert_eq!(answer, [format!("move {pondered_reply}")]);
}

#[test]
fn pondering_waits_for_an_ending_to_be_solved_only_if_the_move_could() {
    // White's only move leaves a queen against a knight, which the solution scores near +98.00.
    let fen = "k7/q7/8/8/8/8/6pN/7K w - - 0 1";
    for (centiseconds, is_solved) in [(20, false), (9_000_000, true)] {
        let mut engine = Sandbox::new().start(&[]);
        engine.send(&format!("xboard;new;force;setboard {fen};hard;post;level 0 5 0"));
        engine.send(&format!("time {centiseconds};playother"));
        let pondered = engine.until("1 ").pop().unwrap();
        let score: i32 = pondered.split(' ').nth(1).unwrap().parse().unwrap();
        assert_eq!(score > 9000, is_solved, "{pondered}");
    }
}

#[test]
fn analysis_shows_several_lines_and_follows_exclusions() {
    let mut engine = Sandbox::new().start(&[]);
    engine.send("xboard;option MultiPV=3;exclude all;include a3;include h3;analyze");
    let first_move = |line: &String| line.split_whitespace().nth(7).unwrap().to_owned();
    let mut first_moves: Vec<_> = engine.until("3 ").iter().map(first_move).collect();
    first_moves.sort();
    first_moves.dedup();
    assert_eq!(first_moves, ["a3", "h3"]);
    // The ping goes first: the new search could pass depth 3 before a later one is answered.
    engine.send("ping 1;include all");
    engine.until("pong 1");
    assert_eq!(count(&engine.until("3 "), "2 "), 3);
    engine.send(".");
    assert_eq!(engine.until("stat01:").pop().unwrap().split(' ').nth(5), Some("20"));
}

#[test]
fn uci_holds_its_move_until_stop_or_ponderhit() {
    for (go, release) in [
        ("go infinite", "stop"),
        ("go ponder depth 2", "ponderhit"),
        ("go ponder wtime 5 btime 5", "ponderhit"),
    ] {
        let mut engine = Sandbox::new().start(&[]);
        engine.send(&format!("uci;position fen 7k/8/6K1/8/8/8/8/R7 w;{go}"));
        engine.until("info depth 2");
        engine.send("isready");
        assert_eq!(count(&engine.until("readyok"), "bestmove"), 0);
        engine.send(release);
        assert_eq!(engine.until("bestmove").pop().unwrap(), "bestmove a1a8");
    }
}

#[test]
fn a_script_longer_than_the_read_ahead_runs_in_order() {
    let script = format!("sd 7\ngo\nforce\n{}ping 2\n", "ping 1\n".repeat(40_000));
    let output = Sandbox::new().run(&[], script).success();
    assert!(output.starts_with("move ") && output.ends_with("pong 2\n"));
    assert_eq!(output.lines().count(), 40_002);
    let endless = format!("uci\ngo infinite\n{}isready\n", "position startpos\n".repeat(40_000));
    assert!(Sandbox::new().run(&[], endless).success().ends_with("readyok\n"));
}

#[test]
fn a_refused_position_gets_no_move_even_from_a_search_without_end() {
    let mut engine = Sandbox::new().start(&[]);
    engine.send("uci;position startpos moves e2e5;go infinite;isready");
    assert_eq!(count(&engine.until("readyok"), "bestmove"), 0);
    engine.send("stop");
    assert_eq!(engine.until("bestmove"), ["bestmove 0000"]);
}

#[test]
fn a_go_with_an_odd_limit_ends_by_itself() {
    let mut engine = Sandbox::new().start(&[]);
    for limits in ["wtime 80.5 btime 1e2", "movetime soon", "wtime 200 btime 200 movetime 1e9"] {
        engine.send(&format!("position startpos;go {limits}"));
        assert_ne!(engine.until("bestmove").pop().unwrap(), "bestmove 0000");
    }
}
