//! Input past the stated limits, and too little memory.

use crate::process::Sandbox;

#[test]
fn a_line_past_the_limit_spoils_only_itself() {
    let output =
        Sandbox::new().run(&[], format!("xboard\n{}\nping 1\n", "x".repeat(3 << 20))).success();
    assert_eq!(output, "Error (a line is longer than 1048576 bytes): [..]\npong 1\n");
}

#[test]
fn a_game_may_have_a_hundred_thousand_moves_and_no_more() {
    let shuffles = "Nf3 Nf6 Ng1 Ng8 ".repeat(50_000);
    let script = format!("force\n{}e4\ngo\nundo\nNh5\nping 1\n", shuffles.replace(' ', "\n"));
    let refusal = "a game may have at most 100000 moves";
    assert_eq!(
        Sandbox::new().run(&[], script).success(),
        format!("Illegal move: e4\n# {refusal}\nError (the game is too long): go\npong 1\n")
    );
    let script = format!("position startpos moves {shuffles}e4\n");
    assert!(Sandbox::new().run(&[], script).success().ends_with(&format!("{refusal}\n")));
}

#[test]
fn a_depth_past_the_limit_is_capped_with_a_notice() {
    for script in ["sd 101\nst 0.01\ngo\n", "isready\ngo depth 99999999999 nodes 1\n"] {
        let output = Sandbox::new().run(&[], script).success();
        assert!(output.contains("the search goes no deeper than 100\n"), "{output}");
        assert!(output.contains("move "), "{output}");
    }
}

#[test]
fn too_much_hash_and_too_many_threads_are_refused() {
    let output = Sandbox::new().run(&[], "memory 262145\ncores 257\nsd 2\ngo\n").success();
    assert!(output.contains("from 1 to 262144\n") && output.contains("from 1 to 256\nmove "));
}

#[cfg(target_os = "linux")]
#[test]
fn what_does_not_fit_in_memory_is_refused_and_play_goes_on() {
    let run = |kilobytes: u32, command: &str, script: &str| {
        let line = format!("ulimit -v {kilobytes} && exec \"$0\" {command}");
        let arguments = ["-c", &line, crate::process::ENGINE];
        Sandbox::new().run_program("sh", &arguments, script.as_bytes())
    };
    let limited = |kilobytes, script| run(kilobytes, "", script);
    let output = limited(600_000, "memory 4096\ncores 256\nsd 6\ngo\n").success();
    assert_eq!(output.matches("there is not enough memory").count(), 2, "{output}");
    assert!(output.contains("\nmove "), "{output}");
    // The program's own size depends on its network, so find the least memory in which it starts.
    // The default table does not fit in that, since it is larger than one step.
    let mut steps = (16_000..600_000).step_by(16_000);
    let least = steps.find(|&kilobytes| run(kilobytes, "options", "").code == Some(0)).unwrap();
    limited(least, "go\n").failure("there is not enough memory");
}

/// Searches to depth 6 after `cores 48`, with `ulimit -v` set to `limit`. Returns how many threads
/// the process has afterwards, when its helpers are asleep.
#[cfg(target_os = "linux")]
fn threads_after_searching_on_48_cores(limit: &str) -> usize {
    use std::io::{BufRead, BufReader, Write};

    let sandbox = Sandbox::new();
    let line = format!("ulimit -v {limit} && exec \"$0\"");
    let mut engine = sandbox.command("sh", &["-c", &line, crate::process::ENGINE]).spawn().unwrap();
    engine.stdin.as_mut().unwrap().write_all(b"cores 48\npost\nsd 6\ngo\n").unwrap();
    let mut stdout = BufReader::new(engine.stdout.as_mut().unwrap());
    let mut output = String::new();
    while !output.contains("\nmove ") {
        let bytes = stdout.read_line(&mut output).unwrap();
        assert!(bytes > 0, "the engine ended without a move: {output}");
    }
    let threads = std::fs::read_dir(format!("/proc/{}/task", engine.id())).unwrap().count();

    let finished = engine.wait_with_output().unwrap();
    assert!(finished.status.success() && finished.stderr.is_empty(), "{finished:?}");
    assert!(output.lines().any(|line| line.trim_start().starts_with("6 ")), "{output}");
    assert!(!output.contains("error"), "{output}");
    threads
}

#[cfg(target_os = "linux")]
#[test]
fn threads_whose_stacks_do_not_fit_in_memory_are_left_out() {
    // In this much memory the tables of 48 threads fit, but their stacks do not.
    let limited = threads_after_searching_on_48_cores("750000");
    assert!(limited < 48, "{limited} threads");
    // With all the memory that the system allows, the same count does reach 48.
    let unlimited = threads_after_searching_on_48_cores("\"$(ulimit -H -v)\"");
    assert!(unlimited >= 48, "{unlimited} threads");
}

#[cfg(target_os = "linux")]
#[test]
fn more_hash_than_is_free_is_refused() {
    let memory = std::fs::read_to_string("/proc/meminfo").unwrap();
    let total: u64 = memory.split_whitespace().nth(1).unwrap().parse().unwrap();
    let output = Sandbox::new().run(&[], format!("memory {}\nsd 2\ngo\n", total / 1024)).success();
    assert!(output.starts_with("tellusererror cannot set Hash") && output.contains("\nmove "));
}
