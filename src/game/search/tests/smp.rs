//! Threads. For the most part one searcher is real, and the test plays the others.

use super::super::tables::EarlierMove;
use super::*;

fn with_helper<T>(limits: Limits, test: impl FnOnce(&mut Searcher) -> T) -> T {
    let record = &GameRecord::new(position(MIDDLEGAME));
    with_last_of_threads(2, &limits, record, |helper, _| test(helper))
}

/// How many nodes the `helper` searches before it stops by itself.
fn nodes_until_stop(helper: &mut Searcher) -> u64 {
    helper.deepen(|_, _| {});
    helper.nodes
}

#[test]
fn a_helper_heeds_the_hard_limits_and_a_stop_without_the_main_thread() {
    let no_time = Limits { time: Some(TimeLimit::PerMove(Duration::ZERO)), ..Limits::default() };
    assert_eq!(with_helper(no_time, nodes_until_stop), 0);
    assert_eq!(with_helper(Limits::nodes(1000), nodes_until_stop), 1000);
    with_helper(Limits::default(), |helper| {
        helper.task.control.stop();
        assert_eq!(nodes_until_stop(helper), 0);
    });
}

#[test]
fn the_nodes_of_other_threads_count_towards_the_limit() {
    with_helper(Limits::nodes(100_000), |helper| {
        helper.task.control.add_nodes(40_000);
        assert_eq!(nodes_until_stop(helper), 60_000);
        assert!((99_500..=100_000).contains(&helper.task.control.nodes()));
    });
}

#[test]
fn threads_learn_in_pairs_however_their_number_came_about() {
    let mut workers = Workers::default();
    let position = position("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1");
    let capture = position.parse_move("exd5").unwrap();
    let informed = |workers: &mut Workers| -> Vec<bool> {
        workers.each().map(|worker| worker.histories.noisy_score(&position, capture) > 0).collect()
    };
    workers.add(vec![Evaluator::Classic]).unwrap();
    for worker in workers.each() {
        worker.histories.update(
            &position,
            Default::default(),
            [EarlierMove::NONE; _],
            capture,
            100,
        );
    }
    workers.add((0..4).map(|_| Evaluator::Classic).collect()).unwrap();
    assert_eq!(informed(&mut workers), [true, true, false, false, false]);
    workers.truncate(3);
    assert_eq!(informed(&mut workers), [true, true, false]);
    workers.forget(&HelperThreads::default());
    assert_eq!(informed(&mut workers), [false; 3]);
}

#[test]
fn real_threads_report_whole_iterations_in_order_and_stop_at_the_depth_asked_for() {
    let mut engine = Engine::default();
    engine.set_option("Threads", "3").unwrap();
    engine.set_option("MultiPV", "2").unwrap();
    let request = SearchRequest::new(
        GameRecord::new(position(MIDDLEGAME)),
        Limits::depth(8),
        Purpose::Analyse,
    );
    let mut depths = Vec::new();
    engine.decide(&request, &SearchControl::new(Instant::now()), |report| {
        let [best, second] = &report.lines[..] else { panic!("{} lines", report.lines.len()) };
        assert!(best.moves[0] != second.moves[0] && best.depth == second.depth);
        depths.push(best.depth);
    });
    assert!(depths.is_sorted() && depths.last() == Some(&8), "{depths:?}");
}

#[test]
fn the_move_that_the_threads_elect_is_the_last_one_reported() {
    let mut engine = Engine::default();
    engine.set_option("Threads", "8").unwrap();
    for nodes in (1..=8).map(|step| 6000 * step) {
        let record = GameRecord::new(position(MIDDLEGAME));
        let request = SearchRequest::new(record, Limits::nodes(nodes), Purpose::Analyse);
        let mut reported = Vec::new();
        let decision = engine.decide(&request, &SearchControl::new(Instant::now()), |report| {
            reported.push((report.lines[0].depth, report.lines[0].moves[0]));
        });
        assert!(reported.is_sorted_by_key(|&(depth, _)| depth), "{reported:?}");
        assert_eq!(decision.best(), reported.last().map(|&(_, mv)| mv));
    }
}
