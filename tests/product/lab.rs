//! Labelling and training, with our own engine as the teacher.

use rocada::internals::eval::nnue::Weights;

use crate::process::{ENGINE, Finished, Sandbox, tests_path};

fn lab(sandbox: &Sandbox, line: &str) -> Finished {
    let arguments: Vec<_> =
        line.split(' ').map(|word| if word == "ENGINE" { ENGINE } else { word }).collect();
    sandbox.run_program(env!("CARGO_BIN_EXE_lab"), &arguments, b"")
}

/// The network of the fixtures, with other output biases.
fn write_variant(sandbox: &Sandbox, name: &str) {
    let mut weights = Weights::load(&tests_path("fixtures/format-4.nnue")).unwrap();
    weights.output_biases = weights.output_biases.map(|bias| bias + 3000);
    sandbox.write(name, weights.into_bytes());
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

fn training_losses(report: &str) -> Vec<f64> {
    let losses = report.lines().filter_map(|line| line.split_once("training loss "));
    losses.map(|(_, rest)| rest.split(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn labelling_resumes_after_a_torn_game_as_if_it_had_never_stopped() {
    for mode in [
        "--seed 3",
        "--own-depth 2",
        "--own-depth 2 --middlegames",
        "--own-depth 1 --take-backs 3 --sound-moves",
    ] {
        let sandbox = Sandbox::new();
        let label = |file: &str| {
            lab(&sandbox, &format!("label {file} --teacher ENGINE --positions 1500 {mode}"))
        };
        label("whole").success();
        let whole = sandbox.read("whole");
        sandbox.write("torn", &whole[..whole.len() * 2 / 3]);
        label("torn").success();
        assert!(sandbox.read("torn") == whole);
        lab(&sandbox, "label whole --teacher ENGINE --positions 9 --seed 4")
            .failure("it was begun with seed");
    }
}

/// A teacher that knows only that White is ahead by 1.23.
#[cfg(unix)]
const BIASED_TEACHER: &str = "#!/bin/sh
while read -r command rest; do case $command in
    uci) echo uciok;;
    isready) echo readyok;;
    eval) echo 'NNUE evaluation  +9.99 (white side)'; echo 'Final evaluation  +1.23 (white side)';;
esac; done
";

#[cfg(unix)]
#[test]
fn detours_get_the_teachers_static_scores_for_the_side_to_move_and_resume() {
    let sandbox = Sandbox::new();
    sandbox.write("script", BIASED_TEACHER);
    // A file that this process wrote may still be open in a child of another test, and so not run.
    sandbox.run_program("install", &["script", "teacher"], b"").success();
    let label = |rest: &str| {
        lab(&sandbox, &format!("label --positions 1500 --own-depth 1 --call-every 1 {rest}"))
    };
    label("whole --teacher ./teacher --detours 3").success();
    let whole = sandbox.read("whole");
    let first_game = whole[22..].chunks(26).take(u16::from_le_bytes([whole[20], whole[21]]).into());
    let scores: std::collections::BTreeSet<_> =
        first_game.map(|sample| i16::from_le_bytes([sample[24], sample[25]])).collect();
    assert_eq!(Vec::from_iter(scores), [-123, 123]);

    sandbox.write("torn", &whole[..whole.len() * 2 / 3]);
    label("torn --teacher ./teacher --detours 3").success();
    assert!(sandbox.read("torn") == whole);
    label("none --teacher ENGINE --detours 3").failure("the teacher does not answer `eval`");
    label("none --teacher ENGINE --detours 3 --sound-moves").failure("cannot be used with");
}

#[test]
fn training_on_data_of_format_1_learns_repeats_resumes_and_gives_a_network_that_plays() {
    let sandbox = with_fixtures(&[("1.games", "data")]);
    let train = |rest: &str| lab(&sandbox, &format!("train data --rate 0.02 --threads 2 {rest}"));
    let losses = training_losses(&train("--width 32 --samples 600000 -o first").success());
    assert!(losses[losses.len() - 1] < losses[0] / 2.0, "{losses:?}");
    train("--width 32 --samples 600000 -o second").success();
    assert!(sandbox.read("first") == sandbox.read("second"));

    std::fs::remove_file(sandbox.path("second")).unwrap();
    assert!(training_losses(&train("--width 32 --samples 600000 -o second").success()).is_empty());
    assert!(sandbox.read("first") == sandbox.read("second"));
    train("--width 32 --samples 9 -o second").failure("it is from --samples 600000");
    assert!(
        training_losses(&train("--samples 9 -o third --width 64 --from first").success())[0]
            < losses[0] / 2.0
    );
    train("--samples 9 -o third --width 64 --from gone").success();
    assert!(sandbox.run(&[], "option EvalFile=first\nsd 3\ngo\n").success().starts_with("move "));
}

#[test]
fn training_starts_from_the_mean_of_several_networks() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "one")]);
    write_variant(&sandbox, "two");
    // One step that is too short to change a weight.
    let output_bias = |sources: &str| {
        let name = sources.replace(' ', "");
        let from = sources.replace(' ', " --from ");
        lab(
            &sandbox,
            &format!("train data --width 64 --samples 1 --rate 1e-9 -o {name}.out --from {from}"),
        )
        .success();
        Weights::load(&sandbox.path(&format!("{name}.out"))).unwrap().output_biases[7]
    };
    let (one, two) = (output_bias("one"), output_bias("two"));
    assert!(one.abs_diff(two) > 30, "{one} {two}");
    assert!(output_bias("one two two").abs_diff((one + 2 * two) / 3) <= 1);
}

#[test]
fn a_greater_scale_gives_smaller_scores() {
    let sandbox = with_fixtures(&[("1.games", "data")]);
    let rook_up = |scale: u16| -> f64 {
        let run = "train data --width 32 --samples 600000 --rate 0.02";
        lab(&sandbox, &format!("{run} -o {scale} --scale {scale}")).success();
        let fen = "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk - 0 1";
        let option = format!("EvalFile={scale}");
        let report = sandbox.run(&["eval", "--fen", fen, "--option", &option], "").success();
        let (_, score) = report.split_once("\nnetwork ").unwrap();
        score.split(' ').next().unwrap().parse().unwrap()
    };
    let (usual, tripled) = (rook_up(170), rook_up(510));
    assert!(0.0 < tripled && 1.5 * tripled < usual, "{usual} {tripled}");
    lab(&sandbox, "train data --width 32 --samples 600000 --rate 0.02 -o 510")
        .failure("--scale 510");
    lab(&sandbox, "train data -o net --samples 9 --scale 0").failure("10..=2000");
}

#[test]
fn the_heads_can_learn_at_a_rate_of_their_own() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "start")]);
    let run = "train data --width 64 --samples 200000 --from start --rate 1e-9";
    lab(&sandbox, &format!("{run} -o still")).success();
    lab(&sandbox, &format!("{run} -o moved --head-rate 0.5")).success();
    let [still, moved] = ["still", "moved"].map(|name| Weights::load(&sandbox.path(name)).unwrap());
    assert!(still.placements == moved.placements && still.heads != moved.heads);
}

#[test]
fn labels_that_are_wholly_kept_leave_nothing_to_learn() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "start")]);
    let run = "train data --width 64 --samples 1 --threads 2 --from start";
    let loss = |percent: u8| {
        let report = lab(&sandbox, &format!("{run} --anchor --keep {percent} -o {percent}"));
        training_losses(&report.success())[0]
    };
    let (none, half, all) = (loss(0), loss(50), loss(100));
    assert!(all < 0.00001 && all < half && half < none / 2.0, "{none} {half} {all}");
    lab(&sandbox, &format!("{run} --keep 50 -o net")).failure("--anchor");
}

#[test]
fn weights_that_the_data_never_uses_decay_to_zero_unless_they_are_anchored() {
    let sandbox = with_fixtures(&[("1.games", "data")]);
    let mut start = Weights::load(&tests_path("fixtures/format-4.nnue")).unwrap();
    // The viewer's own pawn on a1.
    start.by_king[0].0 = [100; 32];
    sandbox.write("start", start.into_bytes());
    let unused_weight = |name: &str, rest: &str| {
        let run = "train data --width 64 --samples 400000 --rate 0.05 --decay 100 --from start";
        lab(&sandbox, &format!("{run} -o {name}{rest}")).success();
        Weights::load(&sandbox.path(name)).unwrap().by_king[0].0[0]
    };
    assert!(unused_weight("free", "") < 98);
    assert_eq!(unused_weight("anchored", " --anchor"), 100);
    lab(&sandbox, "train data -o net --samples 9 --anchor").failure("--from");
}

#[test]
fn an_anchored_run_does_not_resume_at_another_anchor() {
    let sandbox = with_fixtures(&[("1.games", "data"), ("4.nnue", "three")]);
    write_variant(&sandbox, "two");
    let run = "train data -o net --width 64 --samples 9 --anchor --from";
    lab(&sandbox, &format!("{run} two")).success();
    lab(&sandbox, &format!("{run} two")).success();
    lab(&sandbox, &format!("{run} three")).failure("at weights with the checksum");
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
    let label = "label data --positions 9 --own-depth 1 --detours 2 --teacher";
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
