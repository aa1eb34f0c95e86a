//! What `annotate` and `book` write, and what becomes of it when something gets in the way.

use std::io::Write;
use std::process::Stdio;

use crate::process::{ENGINE, FROZEN, Finished, Sandbox};

fn annotate(input: &str, flags: &str) -> Finished {
    Sandbox::new().run_line(&format!("annotate - --nodes 200 {FROZEN} {flags}"), input)
}

#[test]
fn tags_are_written_in_export_format() {
    let input =
        "[ECO \"A00\"][fen \"4k3/8/8/8/8/8/8/R3K3 b Q\"][Black \"Elm\"][Site \"Hall\"] Kd7 *";
    let output = annotate(input, "").success();
    let tags: Vec<_> = output.lines().take_while(|line| !line.is_empty()).collect();
    let expected = r#"[Event "?"] [Site "Hall"] [Date "????.??.??"] [Round "?"] [White "?"] [Black "Elm"] [Result "*"] [ECO "A00"] [SetUp "1"] [FEN "4k3/8/8/8/8/8/8/R3K3 b Q - 0 1"]"#;
    assert_eq!(tags.join(" "), expected);
}

#[test]
fn another_programs_evaluations_are_kept_once() {
    let once = annotate("1. e4 {[%eval 0.37,22] [%clk 0:01:00]} e5 {[%eval #-9]} *", "").success();
    assert!(once.contains("[%oldeval 0.37,22] [%clk") && once.contains("[%oldeval #-9]"), "{once}");
    assert_eq!([once.matches("[%eval ").count(), once.matches("[%oldeval ").count()], [2, 2]);
    assert_eq!(annotate(&once, "").success(), once);
}

#[test]
fn an_open_comment_takes_no_game_with_it_unnoticed() {
    let apart = annotate("1. a3 0-1 {sad\n1. b3 {why} 1-0\n\n1. c3 *", "").success();
    assert_eq!(apart.matches("[Result ").count(), 3, "{apart}");
    let damaged = annotate("1. a3 {sad\n\n1. b3 1-0", "").failure("a comment is not closed");
    assert_eq!(damaged.matches("[Result ").count(), 2, "{damaged}");
    annotate("1. a3 0-1 {sad\n\nb3 b6 1-0\n", "").failure("a comment is not closed");
}

#[test]
fn a_game_that_cannot_be_read_stays_a_game_in_a_second_annotation() {
    for unreadable in ["1. {e4", "1. xyz abc 1-0", "1. Ke2 e5", "1. ( e4 e5"] {
        let once = annotate(&format!("1. c4 c5\n\n{unreadable}\n\n1. g3 *"), "").failure("game 2");
        assert_eq!(annotate(&once, "").failure("game 2"), once);
    }
}

#[test]
fn no_control_character_is_passed_on() {
    let input = "%\x1b]0;title\x07\n[White \"\u{9b}2J\"] 1. e4 \x1b[2J *\n\
        [Event \"bad\"]\n1. \x1b[31m\u{9b}1m\x08\x7f\rx *\n";
    for format in ["pgn", "json", "html"] {
        let Finished { stdout, stderr, .. } =
            annotate(input, &format!("--format {format} --player \x1bc"));
        let output = stdout + &stderr;
        assert!(!output.contains(|it: char| it.is_control() && it != '\n'), "{output:?}");
    }
}

/// The status of a command whose stdout or stderr is a pipe that nobody reads.
fn status_with_closed(sandbox: &Sandbox, command: &str, is_stdout: bool) -> Option<i32> {
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let arguments: Vec<_> = command.split(' ').collect();
    let mut command = sandbox.command(ENGINE, &arguments);
    command.stdin(Stdio::null());
    if is_stdout {
        command.stdout(closed);
    } else {
        command.stderr(closed);
    }
    command.output().unwrap().status.code()
}

#[test]
fn a_closed_stderr_costs_nothing_and_a_closed_stdout_is_no_success() {
    let sandbox = Sandbox::new();
    sandbox.write("damaged.pgn", "1. e4 e5 2. Ke3 *\n1. d4 *");
    sandbox.write("whole.pgn", "[White \"Ash\"] 1. d4 *");
    for (command, status) in [
        ("book damaged.pgn", 1),
        ("annotate damaged.pgn --nodes 1", 1),
        ("book whole.pgn", 0),
        ("annotate whole.pgn --nodes 1 --player ash", 0),
    ] {
        assert_eq!(status_with_closed(&sandbox, &format!("{command} -o out"), false), Some(status));
        assert!(!sandbox.read("out").is_empty());
        std::fs::remove_file(sandbox.path("out")).unwrap();
        assert_eq!(status_with_closed(&sandbox, &format!("{command} -o -"), true), Some(141));
    }
}

#[test]
fn a_new_file_does_not_replace_one_that_has_appeared_meanwhile() {
    let sandbox = Sandbox::new();
    let mut report = rocada::internals::files::AtomicFile::begin_new(&sandbox.path("r")).unwrap();
    report.write_all(b"ours").unwrap();
    sandbox.write("r", "theirs");
    assert!(report.finish().is_err());
    assert_eq!(sandbox.read("r"), b"theirs");
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_the_output_is_put_in_place_leaves_no_temporary_file() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", format!("%{}\n1. e4 *\n", "x".repeat(1 << 20)).repeat(8));
    let names = || {
        let entries = std::fs::read_dir(sandbox.path(".")).unwrap();
        entries.map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>()
    };
    // The shell that sends the signal is started first, so that it is ready when the temporary file
    // appears.
    let script = "read id; kill -INT $id";
    let mut killer = sandbox.command("sh", &["-c", script]).spawn().unwrap();
    let arguments = ["annotate", "in.pgn", "--nodes", "1", "-o", "out.pgn"];
    let mut child = sandbox.command(ENGINE, &arguments).spawn().unwrap();
    while names().len() == 1 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    writeln!(killer.stdin.take().unwrap(), "{}", child.id()).unwrap();
    killer.wait().unwrap();
    child.wait().unwrap();
    assert!(names().iter().all(|name| name == "in.pgn" || name == "out.pgn"), "{:?}", names());
}
