//! `perft`, `bench`, `eval`, `options`, `completions`, `--version`, `--log` and the man page.

use std::collections::{BTreeMap, BTreeSet};

use rocada::internals::eval::nnue::Kernel;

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

/// The long flags that a `text` names.
fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.len() > 2 && word.starts_with("--")).collect()
}

#[test]
fn the_man_page_has_exactly_the_commands_and_their_flags() {
    let page = std::fs::read_to_string(tests_path("../docs/rocada.6")).unwrap().replace("\\-", "-");
    let part = |name: &str| page.split("\n.SH ").find(|part| part.starts_with(name)).unwrap();
    let sections = part("COMMANDS").split("\n.SS ").skip(1);
    let sections: BTreeMap<_, _> =
        sections.map(|text| (text.split_whitespace().next().unwrap(), text)).collect();
    let help = |arguments: &[&str]| Sandbox::new().run(arguments, "").success();
    let overview = help(&["-h"]);
    let commands = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let mut commands: BTreeSet<_> =
        commands.map_while(|line| line.split_whitespace().next()).collect();
    commands.remove("help");
    assert_eq!(commands, sections.keys().copied().collect());

    let shared = flags(part("OPTIONS"));
    let mut unused = &shared - &flags(&overview);
    for (command, section) in sections {
        let help = help(&[command, "-h"]);
        let [real, listed] = [&help, section].map(flags);
        assert_eq!(&(&real - &listed) - &shared, BTreeSet::new(), "missing under {command}");
        assert_eq!(&listed - &real, BTreeSet::new(), "not flags of {command}");
        unused.retain(|flag| !real.contains(flag));
    }
    assert_eq!(unused, BTreeSet::new());
}

#[test]
fn the_version_names_the_network_and_the_kernel() {
    let network = std::fs::read(tests_path("../src/game/eval/nnue/default.nnue")).unwrap();
    let expected = format!(
        "engine {}\nnetwork: default.nnue, CRC-32 {:08x}\nkernel: {}\n",
        env!("CARGO_PKG_VERSION"),
        crc32fast::hash(&network),
        Kernel::fastest().name()
    );
    assert_eq!(Sandbox::new().run(&["--version"], "").success(), expected);
}

#[test]
fn completions_know_the_flags_and_either_name() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = sandbox.run(&["completions", shell, "--name", "rocada"], "").success();
        assert!(["rocada", "annotate", "piece-letters"].iter().all(|word| script.contains(word)));
    }
    sandbox.run(&["completions", "cmd"], "").failure("possible values: bash");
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
