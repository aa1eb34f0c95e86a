//! Move generation, evaluation and search, each on its own.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use rocada::internals::eval::classic;
use rocada::internals::eval::nnue::{Accumulators, Kernel, Network};
use rocada::internals::{Engine, GameRecord, Limits, Position, Purpose, SearchRequest, perft};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const SEARCH_NODES: u64 = 200_000;

fn main() {
    divan::main();
}

fn position() -> Position {
    Position::from_fen(KIWIPETE).expect("it is valid")
}

#[divan::bench]
fn move_list(bencher: Bencher) {
    let position = position();
    bencher.bench(|| black_box(&position).legal_moves().len());
}

#[divan::bench]
fn perft_4(bencher: Bencher) {
    let position = position();
    bencher.counter(ItemsCount::new(perft(&position, 4))).bench(|| perft(black_box(&position), 4));
}

#[divan::bench]
fn classic_evaluation(bencher: Bencher) {
    let position = position();
    bencher.bench(|| classic::evaluate(black_box(&position)));
}

/// An incremental update and an evaluation for each legal move.
#[divan::bench(args = Kernel::available())]
fn network_score(bencher: Bencher, kernel: Kernel) {
    let root = position();
    let mut accumulators = Accumulators::new(Network::embedded().unwrap(), kernel);
    let children: Vec<_> = root.legal_moves().iter().map(|&mv| root.after(mv)).collect();
    accumulators.evaluate(&root, &root.attack_maps(), 0);
    bencher.counter(ItemsCount::new(children.len())).bench_local(|| {
        for child in &children {
            black_box(accumulators.evaluate(child, &child.attack_maps(), 1));
        }
    });
}

#[divan::bench(args = ["network", "classic"], sample_count = 10)]
fn search(bencher: Bencher, evaluator: &str) {
    let request = SearchRequest::new(
        GameRecord::new(position()),
        Limits::nodes(SEARCH_NODES),
        Purpose::Analyse,
    );
    let fresh_engine = || {
        let mut engine = Engine::default();
        engine.set_option("Evaluator", evaluator).expect("both exist");
        engine
    };
    bencher
        .counter(ItemsCount::new(SEARCH_NODES))
        .with_inputs(fresh_engine)
        .bench_refs(|engine| engine.decide_quietly(&request));
}

/// One move of a level, in each position of a game of its own.
#[divan::bench(args = ["950", "1500", "1999", "2500", "2800"], sample_count = 200, sample_size = 1)]
fn level_move(bencher: Bencher, rating: &str) {
    let mut engine = Engine::default();
    let options =
        [("UCI_LimitStrength", "1"), ("UCI_Elo", rating), ("OwnBook", "0"), ("Seed", "1")];
    for (name, value) in options {
        engine.set_option(name, value).expect("it is valid");
    }
    let mut request = SearchRequest::new(GameRecord::default(), Limits::default(), Purpose::Play);
    bencher.bench_local(|| {
        let mv = engine.decide_quietly(&request).best().expect("the game is not over");
        request.record.play(mv);
        if request.record.outcome().is_some() {
            request.record = GameRecord::new(position());
        }
    });
}
