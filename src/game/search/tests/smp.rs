//! Threads. For the most part one searcher is real, and the test plays the others.

use super::super::smp::Iteration;
use super::super::tables::EarlierMove;
use super::*;

fn iteration(position: &Position, text: &str, depth: i32) -> Iteration {
    let moves = vec![position.parse_move(text).unwrap()];
    let lines = vec![PvLine { moves, score: Score(10), depth }];
    Iteration { depth, lines, selective_depth: 40 }
}

#[test]
fn a_late_shallow_iteration_replaces_no_deeper_one() {
    let shared = SharedState::new(2);
    let position = position(MIDDLEGAME);
    shared.publish(iteration(&position, "a3", 7));
    shared.publish(iteration(&position, "h3", 6));
    assert_eq!(shared.iteration_reaching(6), Some(iteration(&position, "a3", 7)));
    assert_eq!(shared.iteration_reaching(8), None);
}

#[test]
fn a_thread_that_is_overtaken_reports_the_others_lines_and_goes_on_from_there() {
    let shared = SharedState::new(2);
    let start = position(MIDDLEGAME);
    let theirs = iteration(&start, "a3", 7);
    let mut reports = Vec::new();
    with_shared_state(&shared, &GameRecord::new(start), |searcher, _| {
        searcher.deepen(|searcher, lines| {
            reports.push((lines.to_vec(), searcher.selective_depth));
            match lines[0].depth {
                2 => shared.publish(theirs.clone()),
                8 => shared.stop_helpers(),
                _ => {}
            }
        })
    });
    let depths: Vec<_> = reports.iter().map(|(lines, _)| lines[0].depth).collect();
    assert_eq!(depths, [1, 2, 7, 8]);
    assert_eq!(reports[2], (theirs.lines, theirs.selective_depth));
}

#[test]
fn an_iteration_that_another_thread_has_finished_is_given_up_but_a_proof_is_not() {
    let shared = SharedState::new(2);
    let start = position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    shared.publish(iteration(&start, "Ra2", 9));
    with_shared_state(&shared, &GameRecord::new(start), |searcher, position| {
        searcher.root.depth = 9;
        searcher.nodes = 1 << 30;
        let mut prover = MateProver::default();
        assert_eq!(prover.seek_short_mate(searcher, Score::DRAW), Ok(()));
        assert!(prover.mating_move.is_some());

        searcher.root.is_iterating = true;
        searcher.nodes = 1 << 31;
        let node = Node::new(position, Window::FULL, 9, false);
        assert_eq!(searcher.search::<Pv>(node), Err(Aborted));
    });
}

#[test]
fn a_claim_covers_one_move_until_it_is_dropped() {
    let claims = SharedState::new(2).abdada.unwrap();
    let position = position(MIDDLEGAME);
    let moves = position.legal_moves();
    let claimed =
        || moves.iter().filter(|&&mv| claims.is_claimed(&position, mv)).collect::<Vec<_>>();
    let claim = claims.claim(&position, moves[3]);
    assert_eq!(claimed(), [&moves[3]]);
    drop(claim);
    assert!(claimed().is_empty());
}

/// The move that a search of `fen` prefers while other threads are on the `busy` ones.
fn choice(fen: &str, busy: impl Fn(&str) -> bool) -> String {
    let shared = SharedState::new(2);
    with_shared_state(&shared, &GameRecord::new(position(fen)), |searcher, position| {
        let claims = shared.abdada.as_ref().unwrap();
        let moves = position.legal_moves();
        let busy = moves.iter().filter(|&&mv| busy(&position.san(mv)));
        let _held: Vec<_> = busy.map(|&mv| claims.claim(position, mv)).collect();
        searcher.root.begin_line(searcher.task.moves, &[], &[]);
        searcher.root.first_move = position.parse_move("Kh1").ok();
        searcher.search::<Root>(Node::new(position, Window::FULL, 2, false)).unwrap();
        position.san(searcher.root.first_move.unwrap())
    })
}

#[test]
fn a_claimed_move_is_searched_after_the_others() {
    let two_mates = "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1";
    assert_eq!(choice(two_mates, |san| san == "Ra8#"), "Rb8#");
    assert_eq!(choice(two_mates, |san| san == "Rb8#"), "Ra8#");
}

#[test]
fn no_move_is_lost_however_many_are_claimed() {
    let one_mate = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
    assert_eq!(choice(one_mate, |san| san == "Ra8#"), "Ra8#");
    assert_eq!(choice(one_mate, |_| true), "Ra8#");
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
    workers.forget();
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
