//! Mistakes that cost strength without ever showing as a crash.

use std::time::{Duration, Instant};

use super::node::{Aborted, Node, NonPv, Pv, Root};
use super::ordering::Threats;
use super::prover::MateProver;
use super::quiescence::QuiescenceMoves;
use super::root::RootState;
use super::searcher::Searcher;
use super::smp::SharedState;
use super::tables::TtEntry;
use super::window::{Bound, Window};
use super::*;
use crate::board::{GameRecord, Position};
use crate::game::endgame::RootMove;
use crate::game::eval::Evaluator;
use crate::game::score::{MAX_PLY, Score};
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchControl, SearchRequest, TimeLimit,
};

#[cfg(debug_assertions)]
mod invariants;
mod smp;

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9";
const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8";

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn record(start: Position, moves: &str) -> GameRecord {
    let mut record = GameRecord::new(start);
    for text in moves.split_whitespace() {
        record.play(record.position().parse_move(text).unwrap());
    }
    record
}

/// Runs `test` on a searcher that stands at the end of `record`, with the classic evaluator.
fn with_searcher<T>(record: &GameRecord, test: impl FnOnce(&mut Searcher, &Position) -> T) -> T {
    with_last_of_threads(1, &Limits::default(), record, test)
}

/// The other threads do not run.
fn with_last_of_threads<T>(
    threads: usize,
    limits: &Limits,
    record: &GameRecord,
    test: impl FnOnce(&mut Searcher, &Position) -> T,
) -> T {
    let legal = record.position().legal_moves();
    let moves: Vec<_> = legal.into_iter().map(RootMove::unranked).collect();
    let task = SearchTask {
        record,
        moves: &moves,
        multi_pv: 1,
        limits,
        avoids_repetition: false,
        tt: &TranspositionTable::new(1).unwrap(),
        tablebase: None,
        control: &SearchControl::new(Instant::now()),
    };
    let mut workers = Workers::default();
    workers.add((0..threads).map(|_| Evaluator::Classic).collect()).unwrap();
    let worker = workers.each().last().unwrap();
    let shared = &SharedState::new(&moves, false);
    test(&mut Searcher::new(&task, worker, shared, Duration::ZERO), record.position())
}

fn at<T>(fen: &str, test: impl FnOnce(&mut Searcher, &Position) -> T) -> T {
    with_searcher(&GameRecord::new(position(fen)), test)
}

fn entry(score: Score, depth: i32, bound: Bound) -> TtEntry {
    TtEntry { mv: None, score, eval: None, depth, bound, tt_pv: false }
}

#[derive(Debug, PartialEq)]
struct Analysis {
    best_move: String,
    score: Option<ReportedScore>,
    nodes: u64,
}

fn analyse(engine: &mut Engine, fen: &str, limits: Limits) -> Analysis {
    let control = SearchControl::new(Instant::now());
    let decision = engine.decide(
        &SearchRequest::new(GameRecord::new(position(fen)), limits, Purpose::Analyse),
        &control,
        drop,
    );
    Analysis {
        best_move: decision.best().unwrap().to_string(),
        score: decision.score,
        nodes: control.nodes(),
    }
}

#[test]
fn a_null_move_never_proves_a_mate() {
    // White mates next move even after passing.
    at("7k/8/6K1/8/8/8/8/R7 b - - 0 1", |searcher, root| {
        let next = &mut root.clone();
        searcher.make_move(next, root.parse_move("Kg8").unwrap()).unwrap();
        let score = searcher.in_child(|searcher| {
            searcher.tt.store(
                &next.after_null_move(),
                2,
                entry(Score::mated_at(4), 9, Bound::Exact),
            );
            let mut node = Node::new(next, Window::null(Score(0)), 12, true);
            searcher.static_eval(&mut node);
            searcher.prune_node::<NonPv>(&node)
        });
        assert_eq!(score, Ok(Some(Score(0))));
    });
}

#[test]
fn pruning_and_multi_cut_return_no_mate_that_is_not_there() {
    at(MIDDLEGAME, |searcher, root| {
        // A shallow entry claims a mate, which only a search could confirm.
        searcher.tt.store(root, 0, entry(Score::mate_at(9), 3, Bound::Lower));
        let mut node = Node::new(root, Window::null(Score(-500)), 4, true);
        assert_eq!(searcher.probe_tt::<NonPv>(&mut node), None);
        searcher.static_eval(&mut node);
        assert!(!searcher.prune_node::<NonPv>(&node).unwrap().unwrap().is_decisive());
    });
    at("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1", |searcher, root| {
        // Without the TT's move another one mates, but at half the depth.
        let mv = root.parse_move("Kf2").ok();
        searcher.tt.store(root, 0, TtEntry { mv, ..entry(Score(5000), 7, Bound::Lower) });
        let mut node = Node::new(root, Window::null(Score(0)), 8, true);
        searcher.root.depth = 8;
        searcher.probe_tt::<NonPv>(&mut node);
        assert!(matches!(
            searcher.singular_extension::<NonPv>(&node),
            Ok(extensions::Singularity::Extend(-3))
        ));
    });
}

#[test]
fn a_third_move_of_one_piece_is_shuffling_only_in_a_line_without_progress() {
    let is_shuffling = |clock: u32, third: &str| {
        at(&format!("7k/7r/8/8/8/8/R7/K7 w - - {clock} 90"), |searcher, root| {
            let position = &mut root.clone();
            for text in ["Rb2", "Rg7", "Rc2", "Rf7"] {
                let mv = position.parse_move(text).unwrap();
                searcher.make_move(position, mv).unwrap();
                searcher.stack.push();
            }
            let node = Node::new(position, Window::FULL, 8, false);
            searcher.is_shuffling(&node, position.parse_move(third).unwrap())
        })
    };
    assert!(is_shuffling(20, "Rd2") && !is_shuffling(20, "Kb1") && !is_shuffling(0, "Rd2"));
}

#[test]
fn blends_and_estimates_stay_clear_of_proven_scores() {
    assert_eq!(Score::mate_at(3).towards(Score(0)), Score::mate_at(3));
    assert_eq!(Score(100).towards(Score::mated_at(3)), Score(100));
    assert!(!Score::estimate(i32::MAX).is_decisive() && !Score::estimate(i32::MIN).is_decisive());
}

#[test]
fn the_root_yields_a_move_even_when_it_is_drawn() {
    let repeated = record(Position::default(), &[SHUFFLE; 2].join(" "));
    for drawn in [repeated, GameRecord::new(position("7k/8/8/8/8/8/R7/K7 w - - 120 90"))] {
        let lines = with_searcher(&drawn, |searcher, _| {
            searcher.deepen(|searcher, _| searcher.task.control.stop())
        });
        assert_eq!(lines.len(), 1);
    }
}

#[test]
fn mate_on_the_hundredth_half_move_wins() {
    let found =
        analyse(&mut Engine::default(), "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", Limits::depth(4));
    assert_eq!(found.best_move, "a1a8");
    assert_eq!(found.score, Some(ReportedScore::Mates(1)));
    let without_mate =
        analyse(&mut Engine::default(), "6k1/5pp1/7p/8/8/8/8/R5K1 w - - 99 80", Limits::depth(4));
    assert_eq!(without_mate.score, Some(ReportedScore::DRAW));
}

#[test]
fn the_table_cuts_at_equal_depth_but_not_across_late_counts_nor_in_a_singularity_test() {
    let fen = |clock: u32| format!("7k/8/8/8/8/8/R7/K7 w - - {clock} 90");
    let cuts = |stored_clock: u32, clock: u32, depth, is_excluding: bool| {
        at(&fen(clock), |searcher, root| {
            searcher.tt.store(&position(&fen(stored_clock)), 0, entry(Score(500), 5, Bound::Lower));
            let mut node = Node::new(root, Window::null(Score(0)), depth, false);
            node.excluded = root.legal_moves().first().copied().filter(|_| is_excluding);
            searcher.probe_tt::<NonPv>(&mut node).is_some()
        })
    };
    assert!(cuts(0, 40, 5, false) && cuts(90, 90, 5, false));
    assert!(!cuts(0, 0, 6, false) && !cuts(88, 90, 5, false) && !cuts(0, 0, 5, true));
}

#[test]
fn a_quiet_move_that_the_table_refutes_is_punished() {
    at(MIDDLEGAME, |searcher, root| {
        let mut position = root.clone();
        for text in ["a3", "a6"] {
            let mv = position.parse_move(text).unwrap();
            searcher.make_move(&mut position, mv).unwrap();
            searcher.stack.push();
        }
        let mv = position.parse_move("h3").unwrap();
        let mut child = position.clone();
        searcher.make_move(&mut child, mv).unwrap();
        searcher.tt.store(&child, 3, entry(Score(90), 9, Bound::Lower));
        assert_eq!(searcher.scout(&child, Score(0), 4, true), Ok(Score(-90)));
        let threats = Threats::against_mover(&position, &position.attack_maps());
        assert!(searcher.scorer(&position, &threats).quiet_history()(mv) < 0);
    });
}

#[test]
fn each_line_has_its_own_average_score_and_a_mate_is_not_averaged() {
    at(MIDDLEGAME, |searcher, _| {
        let mut average = |line, last| searcher.root.average_score(line, last);
        assert_eq!([average(0, Score(100)), average(1, Score(-40))], [Score(100), Score(-40)]);
        assert_eq!([average(0, Score(20)), average(1, Score(0))], [Score(60), Score(-20)]);
        assert_eq!(average(0, Score::mate_at(5)), Score::mate_at(5));
        assert_eq!(average(0, Score(30)), Score(30));
    });
}

#[test]
fn an_illegal_tt_move_is_ignored() {
    at(MIDDLEGAME, |searcher, root| {
        let mv = Position::default().parse_move("e4").ok();
        searcher.tt.store(root, 0, TtEntry { mv, ..entry(Score(0), 1, Bound::Upper) });
        let mut node = Node::new(root, Window::FULL, 5, false);
        searcher.probe_tt::<Pv>(&mut node);
        assert_eq!((node.entry.unwrap().mv, node.tt_move), (mv, None));
    });
}

#[test]
fn the_table_gets_the_cutoff_move_and_the_raw_eval_and_keeps_the_move() {
    at("4k3/8/8/3q4/4P3/8/8/4K3 w - - 30 40", |searcher, root| {
        searcher.corrections.update(root, [None; _], 2000, 10);
        searcher.search::<Pv>(Node::new(root, Window::null(Score(0)), 3, false)).unwrap();
        let table = searcher.tt;
        let capture = root.parse_move("exd5").ok();
        let stored = table.probe(root, 0).unwrap();
        assert_eq!((stored.mv, stored.bound), (capture, Bound::Lower));
        assert_eq!(stored.eval, Some(Evaluator::Classic.evaluate(root, 0)));
        assert_ne!(stored.eval, searcher.stack.here().eval);
        table.store(root, 0, entry(Score(0), 9, Bound::Upper));
        assert_eq!(table.probe(root, 0).unwrap().mv, capture);
    });
}

#[test]
fn a_singularity_test_writes_no_entry_and_sees_no_mate_in_an_excluded_move() {
    at("7k/8/8/8/8/8/6q1/7K w - - 0 1", |searcher, root| {
        let stored = entry(Score(7), 1, Bound::Lower);
        searcher.tt.store(root, 0, stored);
        let mut node = Node::new(root, Window::null(Score(0)), 4, false);
        node.excluded = root.parse_move("Kxg2").ok();
        assert_eq!(searcher.search::<NonPv>(node), Ok(Score(-1)));
        assert_eq!(searcher.tt.probe(root, 0), Some(stored));
    });
}

#[test]
fn an_aborted_node_leaves_no_score_and_the_line_is_unwound() {
    at(MIDDLEGAME, |searcher, root| {
        searcher.task.control.stop();
        searcher.root.begin_line(searcher.task.moves, &[], &[]);
        assert_eq!(searcher.search::<Root>(Node::new(root, Window::FULL, 30, false)), Err(Aborted));
        assert!(searcher.tt.probe(root, 0).is_none_or(|entry| entry.depth < 10));
        assert_eq!((searcher.ply(), &searcher.root.best_line), (0, &None));
    });
}

#[test]
fn an_instant_stop_still_yields_a_legal_move_and_does_not_reach_the_next_search() {
    let crowded = "k7/pp6/qqqqqq2/8/8/2QQQQQQ/6PP/7K w - - 0 1";
    let mut engine = Engine::default();
    for fen in [MIDDLEGAME, crowded] {
        let control = SearchControl::new(Instant::now());
        control.stop();
        let request =
            SearchRequest::new(GameRecord::new(position(fen)), Limits::default(), Purpose::Play);
        assert!(position(fen).is_legal(engine.decide(&request, &control, drop).best().unwrap()));
    }
    assert_eq!(analyse(&mut engine, MIDDLEGAME, Limits::nodes(20_000)).nodes, 20_000);
}

#[test]
fn quiescence_does_not_stand_pat_in_check_and_a_checked_ply_has_no_eval() {
    at("R5k1/5ppp/8/8/7r/7r/7r/K7 b - - 0 1", |searcher, root| {
        assert_eq!(
            searcher.quiesce::<NonPv>(root, Window::null(Score(0)), QuiescenceMoves::Captures),
            Ok(Score::mated_at(0))
        );
        let mut node = Node::new(root, Window::FULL, 3, false);
        searcher.stack.here_mut().eval = Some(Score(1));
        searcher.static_eval(&mut node);
        assert!(searcher.stack.here().eval.is_none() && !node.improving);
    });
}

#[test]
fn quiet_checks_are_tried_in_quiescence_only_on_request() {
    let score = |moves| {
        at("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", |searcher, root| {
            searcher.quiesce::<Pv>(root, Window::FULL, moves).unwrap()
        })
    };
    assert_eq!(score(QuiescenceMoves::CapturesAndChecks), Score::mate_at(1));
    assert!(!score(QuiescenceMoves::Captures).is_decisive());
}

#[test]
fn the_clock_runs_from_the_receipt_of_the_command() {
    let hour = Duration::from_secs(3600);
    let Some(long_ago) = Instant::now().checked_sub(Duration::from_secs(20)) else { return };
    let time = Some(TimeLimit::Clock {
        remaining: Duration::from_secs(20),
        increment: hour,
        moves_to_go: None,
        max_per_move: None,
    });
    let request = SearchRequest::new(
        GameRecord::default(),
        Limits { time, ..Limits::default() },
        Purpose::Play,
    );
    let mut depths = Vec::new();
    Engine::default().decide(&request, &SearchControl::new(long_ago), |report| {
        depths.push(report.lines[0].depth)
    });
    assert_eq!(depths, [1]);
}

#[test]
fn no_line_runs_past_the_last_ply() {
    let searching = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        at(MIDDLEGAME, |searcher, root| {
            for _ in 0..MAX_PLY - 4 {
                searcher.stack.push();
            }
            searcher.search::<Pv>(Node::new(root, Window::FULL, 40, false)).unwrap();
            searcher.selective_depth
        })
    });
    assert_eq!(searching.unwrap().join().unwrap(), MAX_PLY - 1);
}

#[test]
fn a_new_game_clears_every_table() {
    let mut engine = Engine::default();
    let fresh = analyse(&mut engine, MIDDLEGAME, Limits::depth(9));
    assert_ne!(analyse(&mut engine, MIDDLEGAME, Limits::depth(9)).nodes, fresh.nodes);
    engine.new_game();
    assert_eq!(analyse(&mut engine, MIDDLEGAME, Limits::depth(9)), fresh);
}

/// The prover's first move in `fen`, and the score that a search then finds.
fn proof(fen: &str) -> (Option<String>, Score) {
    at(fen, |searcher, position| {
        searcher.root.depth = 6;
        searcher.nodes = 1 << 30;
        let mut prover = MateProver::default();
        prover.seek_short_mate(searcher, Score::DRAW).unwrap();
        searcher.root.begin_line(searcher.task.moves, &[], &[]);
        let score = searcher.search::<Root>(Node::new(position, Window::FULL, 6, false)).unwrap();
        (prover.mating_move.map(|mv| position.san(mv)), score)
    })
}

#[test]
fn the_search_follows_the_proof_of_a_mate_by_a_quiet_sacrifice() {
    let found = proof("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    assert_eq!(found, (Some("Ra6".into()), Score::mate_at(3)));
}

#[test]
fn a_search_that_is_asked_for_a_mate_is_tactical_whatever_the_score() {
    at(MIDDLEGAME, |searcher, _| {
        for mate in [None, Some(3)] {
            let limits = &Limits { mate, ..Limits::default() };
            let mut root = RootState::new(&SearchTask { limits, ..*searcher.task });
            root.begin_line(searcher.task.moves, &[], &[]);
            assert_eq!(root.is_tactical, mate.is_some());
        }
    });
}

#[test]
fn the_prover_takes_no_stalemate_for_a_mate() {
    let found = proof("8/k1P5/2K5/8/8/8/8/8 w - - 0 1");
    assert_eq!(found, (Some("c8=R".into()), Score::mate_at(3)));
}

#[test]
fn the_prover_minds_the_fifty_move_rule() {
    let after = |plies| proof(&format!("7k/8/8/8/8/8/R7/1R4K1 w - - {plies} 80"));
    let (mating_move, score) = after(97);
    assert_eq!(score, Score::mate_at(3));
    assert!(mating_move.is_some());
    assert_eq!(after(98), (None, Score::DRAW));
}
