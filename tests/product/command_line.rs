//! `perft`, `bench`, `eval`, `options` and `--log`.

use crate::process::{Sandbox, tests_path};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// The count in a last line of the form `<nodes> nodes <speed> nps`.
fn nodes(output: &str) -> u64 {
    let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
    assert!(
        matches!(words[..], [_, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok()),
        "{words:?}"
    );
    words[0].parse().unwrap()
}

#[test]
fn perft_counts_and_divides() {
    let sandbox = Sandbox::new();
    assert_eq!(nodes(&sandbox.run(&["perft", "4"], "").success()), 197_281);
    let divided = sandbox.run(&["perft", "3", "--fen", KIWIPETE, "--divide"], "").success();
    assert_eq!((nodes(&divided), divided.lines().count()), (97_862, 49));
    assert!(divided.contains("e1g1: 2059\n"));
    sandbox.run(&["perft", "2", "--fen", "8/8/8/8/8/8/4P3/4K3 w"], "").failure("Black has no king");
    sandbox.run(&["perft", "99"], "").failure("0..=20");
}

#[test]
fn bench_counts_the_same_nodes_every_time() {
    let count = || nodes(&Sandbox::new().run(&["bench", "--depth", "6"], "").success());
    assert_eq!(count(), count());
}

#[test]
fn eval_shows_the_board_the_terms_and_the_network() {
    let output =
        Sandbox::new().run(&["eval", "--fen", "4k3/pppp4/8/8/8/8/PPPP4/R3K3 b"], "").success();
    assert!(output.contains("1 R . . . K . . .\n"));
    assert!(output.contains("material                20900  20400         500\n"), "{output}");
    assert!(output.contains("\nclassic +") && output.contains("\nnetwork +"));
}

#[test]
fn the_manual_holds_the_option_table() {
    let manual =
        std::fs::read_to_string(tests_path("../docs/options.md")).unwrap().replace('\r', "");
    assert!(
        manual.contains(&Sandbox::new().run(&["options"], "").success()),
        "paste in `engine options`"
    );
}

#[test]
fn the_man_page_names_every_command_and_flag() {
    let page = std::fs::read_to_string(tests_path("../docs/rocada.6")).unwrap().replace("\\-", "-");
    let help = |arguments: &[&str]| Sandbox::new().run(arguments, "").success();
    let overview = help(&["-h"]);
    let commands = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands = commands.map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        assert!(page.contains(&format!("\n.SS {command}")), "{command}");
        for flag in help(&[command, "-h"]).split_whitespace().filter(|it| it.starts_with("--")) {
            assert!(page.contains(flag.trim_end_matches(',')), "{command} {flag}");
        }
    }
}

#[test]
fn the_log_has_the_dialogue_and_the_decision_and_stdout_does_not() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&["--log", "engine.log"], "xboard\nsd 2\ngo\n").success();
    let log = String::from_utf8(sandbox.read("engine.log")).unwrap();
    assert_eq!(output.lines().count(), 1);
    assert!(
        log.contains("< sd 2") && log.contains(" nodes ") && log.contains(&format!("> {output}")),
        "{log}"
    );
    sandbox.run(&["--log", "missing/engine.log"], "").failure("it does not exist");
}
