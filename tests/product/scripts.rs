//! Runs the transcripts in `tests/scripts`.
//!
//! `$ engine ARGUMENTS` starts a run, and each `> LINE` after it is piped in. The other lines are
//! the whole output, in which `*` stands for any text and `...` for any lines. `//` starts a remark.
//! All the runs of one file share a folder. Among the arguments, `$FROZEN` stands for the options
//! that keep the network out of a run.

use std::fs;

use crate::process::{FROZEN, Sandbox, tests_path};

/// Whether the `items` match the `patterns`. A pattern that `is_gap` stands for any number of
/// items.
fn matches<P, T>(
    patterns: &[P],
    items: &[T],
    is_gap: &impl Fn(&P) -> bool,
    agree: &impl Fn(&P, &T) -> bool,
) -> bool {
    match patterns.split_first() {
        None => items.is_empty(),
        Some((first, rest)) if is_gap(first) => {
            (0..=items.len()).any(|skip| matches(rest, &items[skip..], is_gap, agree))
        }
        Some((first, rest)) => {
            items.first().is_some_and(|item| agree(first, item))
                && matches(rest, &items[1..], is_gap, agree)
        }
    }
}

fn line_matches(pattern: &&str, line: &&str) -> bool {
    matches(pattern.as_bytes(), line.trim_end().as_bytes(), &|&byte| byte == b'*', &u8::eq)
}

/// Splits at spaces, except between single quotes.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

fn run_folder(folder: &str) {
    let files: Vec<_> = fs::read_dir(tests_path("scripts").join(folder)).unwrap().collect();
    assert!(!files.is_empty());
    let mut failures = Vec::new();
    for path in files.into_iter().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let sandbox = Sandbox::new();
        for run in text.split("$ engine").skip(1) {
            let mut lines = run.lines().filter(|line| !line.starts_with("//"));
            let command = lines.next().unwrap().replace("$FROZEN", FROZEN);
            let (input, mut expected): (Vec<_>, Vec<_>) =
                lines.partition(|line| line.starts_with("> "));
            expected.retain(|line| !line.is_empty());
            let input: String = input.iter().flat_map(|line| [&line[2..], "\n"]).collect();
            let output = sandbox.run(&words(&command), &input).success();
            let found: Vec<_> = output.lines().filter(|line| !line.is_empty()).collect();
            if !matches(&expected, &found, &|&line| line == "...", &line_matches) {
                failures
                    .push(format!("{}:\n$ engine{run}\nbut it printed:\n{output}", path.display()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn xboard_scripts() {
    run_folder("xboard");
}

#[test]
fn uci_scripts() {
    run_folder("uci");
}

#[test]
fn terminal_game_scripts() {
    run_folder("play");
}

#[test]
fn coach_scripts() {
    run_folder("coach");
}
