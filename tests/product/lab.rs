//! Labelling and training, with our own engine as the teacher.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rocada::internals::eval::nnue::Weights;

use crate::process::{ENGINE, Finished, Sandbox, tests_path};

const LAB: &str = env!("CARGO_BIN_EXE_lab");

fn words(line: &str) -> Vec<&str> {
    line.split(' ').map(|word| if word == "ENGINE" { ENGINE } else { word }).collect()
}

fn lab(sandbox: &Sandbox, line: &str) -> Finished {
    sandbox.run_program(LAB, &words(line), b"")
}

/// Kills a run after its first checkpoint. One that gets to its end first is run again.
fn interrupt(sandbox: &Sandbox, line: &str, output: &str) {
    while !sandbox.path(&format!("{output}.checkpoint")).exists() {
        let mut child = sandbox.command(LAB, &words(line)).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("training error")));
        child.kill().unwrap();
        child.wait().unwrap();
    }
}

/// A sandbox with each `fixtures/format-*` file under the name beside it.
fn with_fixtures(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (fixture, name) in files {
        let fixture = tests_path(&format!("fixtures/format-{fixture}"));
        std::fs::copy(fixture, sandbox.path(name)).unwrap();
    }
    sandbox
}

fn errors(report: &str, kind: &str) -> Vec<f64> {
    let errors = report.lines().filter_map(|line| line.split_once(&format!("{kind} error ")));
    errors.map(|(_, rest)| rest.split(',').next().unwrap().parse().unwrap()).collect()
}

fn plays(sandbox: &Sandbox, network: &str) -> bool {
    let script = format!("option EvalFile={network}\nsd 3\ngo\n");
    sandbox.run(&[], script).success().starts_with("move ")
}

#[test]
fn labelling_resumes_after_a_torn_game_as_if_it_had_never_stopped_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let label =
        |rest: &str| lab(&sandbox, &format!("label --teacher ENGINE --positions 2500 {rest}"));
    label("whole --threads 1").success();
    let whole = sandbox.read("whole");
    sandbox.write("torn", &whole[..whole.len() * 2 / 3]);
    label("torn --threads 3").success();
    assert!(sandbox.read("torn") == whole);
    label("whole --seed 4").failure("it was begun with seed");
}

/// A teacher whose last word is that the side to move leads by the depth that it was given.
#[cfg(unix)]
const ECHOING_TEACHER: &str = "#!/bin/sh
while read -r command _ depth; do case $command in
    uci) echo uciok;;
    isready) echo readyok;;
    go) echo 'info score cp 999'; echo \"info depth 2 score cp $depth pv a2a3\"; echo 'bestmove a2a3';;
esac; done
";

#[cfg(unix)]
#[test]
fn an_engine_teaches_by_its_last_score_and_one_that_gives_none_is_named() {
    let sandbox = Sandbox::new();
    let install = |script: &str| {
        sandbox.write("script", script);
        // A file that this process wrote may still be open in a child of another test, and so not run.
        sandbox.run_program("install", &["script", "teacher"], b"").success();
    };
    install(ECHOING_TEACHER);
    lab(&sandbox, "label data --positions 1 --teacher ./teacher --depth 23").success();
    let samples = sandbox.read("data").split_off(22);
    assert!(samples.len() > 26 && samples.chunks(26).all(|sample| sample[24..] == [23, 0]));

    install(&ECHOING_TEACHER.replace("score", "nodes"));
    lab(&sandbox, "label data --positions 9999 --teacher ./teacher")
        .failure("without giving a score");
    install(&ECHOING_TEACHER.replace("cp", "mate"));
    lab(&sandbox, "label data --positions 9999 --teacher ./teacher")
        .failure("gives no usable scores");
}

#[test]
fn one_command_makes_a_network_that_plays_and_a_killed_run_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let run = "network --teacher ENGINE --width 32 --samples 500000 --held-out 4 --rate 0.004 -o";
    let held_out =
        errors(&lab(&sandbox, &format!("{run} whole --threads 3")).success(), "held-out");
    assert!(held_out[held_out.len() - 1] < held_out[0] * 0.8, "{held_out:?}");
    assert!(plays(&sandbox, "whole") && !sandbox.path("whole.checkpoint").exists());

    interrupt(&sandbox, &format!("{run} killed"), "killed");
    lab(&sandbox, &format!("{run} killed --depth 2")).failure("it is from --samples 500000");
    assert!(!lab(&sandbox, &format!("{run} killed")).success().starts_with("0 samples"));
    assert!(sandbox.read("killed") == sandbox.read("whole"));
}

#[test]
fn training_on_data_of_format_1_learns_and_goes_on_from_its_network_alone() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "old")]);
    let train = |rest: &str| lab(&sandbox, &format!("train data {rest}"));
    let first =
        errors(&train("--width 32 --samples 400000 --rate 0.01 -o first").success(), "training");
    assert!(first[first.len() - 1] < first[0] / 2.0, "{first:?}");
    let second = train("--samples 9 -o second --width 64 --from first").success();
    assert!(errors(&second, "training")[0] < first[0] / 2.0 && plays(&sandbox, "second"));
    train("--samples 9 -o third --width 32 --from second").failure("it is wider than --width");
    assert!(errors(&train("--samples 9 -o third --from old").success(), "training")[0] < first[0]);
}

#[test]
fn training_can_start_from_the_mean_of_networks() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("5.nnue", "before")]);
    lab(&sandbox, "train data --samples 100000 --rate 0.001 --from before -o after").success();
    let error = |networks: &str| {
        let run = format!("train data --samples 9 -o mean --from {networks}");
        errors(&lab(&sandbox, &run).success(), "training")[0]
    };
    let falling = ["before", "before --from before --from after", "before --from after", "after"];
    assert!(falling.map(error).is_sorted_by(|a, b| a > b), "{:?}", falling.map(error));
}

#[test]
fn a_checkpoint_serves_only_the_run_that_wrote_it() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "old")]);
    let data = sandbox.read("data");
    sandbox.write("less", &data[..data.len() / 2]);
    let run = "train -o net --samples 300000 --width 64";
    interrupt(&sandbox, &format!("{run} data"), "net");
    let checkpoint = sandbox.read("net.checkpoint");
    for other in ["less", "data --from old", "data --seed 2", "data --rate 0.1", "data --scale 99"]
    {
        lab(&sandbox, &format!("{run} {other}")).failure("delete it to start afresh");
    }
    assert!(sandbox.read("net.checkpoint") == checkpoint);
    let mut flipped = checkpoint.clone();
    flipped[9999] ^= 1;
    for damaged in [&flipped, &checkpoint[..9999], b"notes"] {
        sandbox.write("net.checkpoint", damaged);
        lab(&sandbox, &format!("{run} data")).failure("no checkpoint of this version, or damaged");
    }
}

#[test]
fn a_greater_scale_gives_smaller_scores() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "old")]);
    let rook_up = |scale: u16| -> f64 {
        let run = "train data --samples 400000 --from old";
        lab(&sandbox, &format!("{run} -o {scale} --scale {scale}")).success();
        let fen = "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk - 0 1";
        let option = format!("EvalFile={scale}");
        let report = sandbox.run(&["eval", "--fen", fen, "--option", &option], "").success();
        let (_, score) = report.split_once("\nnetwork ").unwrap();
        score.split(' ').next().unwrap().parse().unwrap()
    };
    let (usual, tripled) = (rook_up(170), rook_up(510));
    assert!(0.0 < tripled && 1.5 * tripled < usual, "{usual} {tripled}");
    lab(&sandbox, "train data -o net --samples 9 --scale 0").failure("10..=2000");
}

#[test]
fn a_greater_decay_gives_smaller_weights() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "old")]);
    let size = |decay: u8| -> u32 {
        let run = "train data --samples 100000 --rate 0.05 --from old";
        lab(&sandbox, &format!("{run} -o {decay} --decay {decay}")).success();
        let relations = Weights::load(&sandbox.path(&decay.to_string())).unwrap().relations;
        relations.iter().flat_map(|block| block.0).map(|it| u32::from(it.unsigned_abs())).sum()
    };
    assert!(size(100) < size(0));
}

#[test]
fn foreign_files_are_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "my notes, which are longer than a header");
    lab(&sandbox, "label notes --teacher ENGINE --positions 9")
        .failure("not a file of labelled games");
    lab(&sandbox, "train notes -o net --samples 9").failure("not a file of labelled games");
    lab(&sandbox, "label data --teacher ./nobody --positions 9").failure("nobody");
    assert_eq!(sandbox.read("notes"), b"my notes, which are longer than a header");
}

#[test]
fn a_teachers_network_of_another_kind_is_refused() {
    let sandbox = with_fixtures(&[("4.nnue", "ours.nnue")]);
    let label = "label data --positions 9 --teacher";
    lab(&sandbox, &format!("{label} ours.nnue")).failure("not the large network of Stockfish 17.1");
    lab(&sandbox, &format!("{label} none.nnue")).failure("none.nnue: it does not exist");
    assert!(!sandbox.path("data").exists());
}

#[test]
fn people_are_fitted_from_any_rated_games_and_too_few_are_refused() {
    let sandbox = Sandbox::new();
    let game = "[Event \"Rated Blitz game\"]\n[WhiteElo \"900\"]\n[BlackElo \"2300\"]\n\n\
                1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *\n\n";
    sandbox.write("few.pgn", game.repeat(3) + &"1. d4 *\n\n".repeat(30));
    lab(&sandbox, "people few.pgn -o out").failure("WhiteElo and BlackElo, and it has 3");

    sandbox.write("games.pgn", game.repeat(30));
    let report = lab(&sandbox, "people games.pgn -o out --searches 24 --book-nodes 2000").success();
    let all =
        report.lines().find_map(|line| line.strip_prefix("held out, all: 8 positions, same move "));
    assert!(all.unwrap().split('%').next().unwrap().parse::<f64>().unwrap() > 90.0, "{report}");
    let book = rocada::internals::Book::load(&sandbox.path("out/850.bin")).unwrap();
    let first = book.moves(&Default::default())[0];
    assert_eq!((first.mv.to_string(), first.weight), ("e2e4".to_owned(), 27));
    assert!(sandbox.read("out/moves.model").len() > 100_000);
}
