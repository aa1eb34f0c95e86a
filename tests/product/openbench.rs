//! `bench` and `genfens`, called as OpenBench calls them.

use std::collections::HashSet;

use rocada::internals::Position;

use crate::process::{Finished, Sandbox};

/// What `engine bench` counts: the fingerprint of the search and the network.
const BENCH_NODES: u64 = 3386290;

#[test]
fn the_bench_counts_the_pinned_number_of_nodes() {
    let output = Sandbox::new().run(&["bench"], "").success();
    let (nodes, _) = output.lines().last().unwrap().split_once(" nodes ").unwrap();
    assert!(
        nodes == BENCH_NODES.to_string(),
        "The bench counts {nodes} nodes, not {BENCH_NODES}. If you meant to change the search or \
         the network, set BENCH_NODES in {} to {nodes}, and end the commit with `Bench: {nodes}`. \
         If not, your change has altered the search by accident.",
        file!()
    );
}

#[test]
fn the_bench_in_uci_counts_the_same_whatever_was_searched_before() {
    let output = Sandbox::new().run(&[], "uci\ngo depth 9\nbench 16 1\nisready\n").success();
    assert!(output.contains("\ninfo string bench ignores 16 1\n"), "{output}");
    assert!(output.contains(&format!("\ninfo string {BENCH_NODES} nodes ")), "{output}");
}

#[test]
fn a_live_client_can_stop_the_bench() {
    let mut engine = Sandbox::new().start(&[]);
    engine.send("bench;stop");
    let lines = engine.until("info string bench was stopped");
    assert!(lines.iter().all(|line| !line.ends_with(" nps")), "{lines:?}");
}

fn genfens(sandbox: &Sandbox, words: &str) -> Finished {
    sandbox.run(&[&format!("genfens {words}"), "quit"], "")
}

fn positions(output: &str) -> Vec<Position> {
    let read = |line: &str| {
        let fen = line.strip_prefix("info string genfens ").unwrap();
        assert_eq!(fen.split(' ').count(), 6);
        Position::from_fen(fen).unwrap()
    };
    output.lines().map(read).collect()
}

#[test]
fn the_seed_alone_decides_the_openings() {
    let run =
        |seed: u64| genfens(&Sandbox::new(), &format!("20 seed {seed} book None extra")).success();
    let first = run(u64::MAX);
    assert_eq!(positions(&first).iter().map(Position::key).collect::<HashSet<_>>().len(), 20);
    assert!(positions(&first).iter().all(Position::has_legal_move));
    assert_eq!(first, run(u64::MAX));
    assert_ne!(first, run(1));
}

#[test]
fn openings_grow_from_a_book_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("clean", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1\n");
    sandbox
        .write("my book.epd", "\u{feff}# pawns\r\n\r\n4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - id \"a\";");
    let output = genfens(&sandbox, "5 seed 1 book my book.epd extra").success();
    assert!(positions(&output).iter().all(|position| position.occupied().len() <= 10));
    assert_eq!(output, genfens(&sandbox, "5 seed 1 book clean").success());
}

#[test]
fn a_bad_request_or_book_names_its_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("damaged", "\n8/8 w - -\n");
    sandbox.write("mated", "7k/6Q1/6K1/8/8/8/8/8 b - -\n");
    genfens(&sandbox, "many seed 1 book None").failure("expected genfens COUNT");
    genfens(&sandbox, "1 seed 1 book missing").failure("missing: it does not exist");
    genfens(&sandbox, "1 seed 1 book damaged").failure("damaged: line 2: ");
    genfens(&sandbox, "1 seed 1 book mated").failure("no level opening");
}
