//! Mistakes that cost strength without ever showing as a crash.

use std::time::{Duration, Instant};

use super::history::Statistic;
use super::node::{Aborted, Node, NonPv, Pv, Root, Window};
use super::quiescence::Forcing;
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::team::Team;
use super::*;
use crate::board::{Position, Record};
use crate::game::eval::Evaluator;
use crate::game::score::{MAX_PLY, Score};
use crate::game::tablebase::RankedMove;
use crate::game::{Assessment, Control, Engine, Limits, Purpose, Request, TimeLimit};

mod teamwork;

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9";
const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8";

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn record(start: Position, moves: &str) -> Record {
    let mut record = Record::new(start);
    for text in moves.split_whitespace() {
        record.play(record.position().parse_move(text).unwrap());
    }
    record
}

/// Runs `test` on a searcher that stands at the end of `record`, with the classic evaluator.
fn with_searcher<T>(record: &Record, test: impl FnOnce(&mut Searcher, &Position) -> T) -> T {
    in_team(&Team::new(1), record, test)
}

fn in_team<T>(team: &Team, record: &Record, test: impl FnOnce(&mut Searcher, &Position) -> T) -> T {
    let legal = record.position().legal_moves();
    let moves: Vec<_> = legal.iter().map(|&mv| RankedMove { mv, rank: None }).collect();
    let task = Task {
        record,
        moves: &moves,
        lines: 1,
        limits: &Limits::default(),
        lapses: Default::default(),
        table: &Table::new(1).unwrap(),
        tablebase: None,
        control: &Control::new(Instant::now()),
    };
    let mut workers = Workers::default();
    workers.add(vec![Evaluator::Classic]).unwrap();
    let worker = workers.each().next().unwrap();
    test(&mut Searcher::new(&task, worker, None, team), record.position())
}

fn at<T>(fen: &str, test: impl FnOnce(&mut Searcher, &Position) -> T) -> T {
    with_searcher(&Record::new(position(fen)), test)
}

/// Walks down `moves`, where `--` passes, and says whether the rules call the end a draw.
fn is_drawn_after(searcher: &mut Searcher, position: &Position, moves: &str) -> bool {
    let (first, rest) = crate::formats::text::split_word(moves);
    match first {
        "" => {
            searcher.settle_by_rules::<NonPv>(&mut Node::new(position, Window::FULL, 1, false))
                == Some(Score::DRAW)
        }
        "--" => searcher.pass(position, |searcher, next| is_drawn_after(searcher, next, rest)),
        _ => {
            let mv = position.parse_move(first).unwrap();
            searcher
                .descend(position, mv, |searcher, next| Ok(is_drawn_after(searcher, next, rest)))
                .unwrap()
        }
    }
}

fn entry(score: Score, depth: i32, bound: Bound) -> Entry {
    Entry { mv: None, score, eval: None, depth, bound, was_pv: false }
}

fn analyse(engine: &mut Engine, fen: &str, limits: Limits) -> (String, Option<Assessment>, u64) {
    let control = Control::new(Instant::now());
    let decision = engine.decide(
        &Request::new(Record::new(position(fen)), limits, Purpose::Analyse),
        &control,
        drop,
    );
    (decision.best().unwrap().to_string(), decision.assessment, control.nodes())
}

#[test]
fn proven_scores_are_stored_from_the_node_and_read_from_the_root() {
    let (table, start) = (Table::new(1).unwrap(), Position::default());
    for proven in [Score::mate_at, Score::mated_at, Score::tablebase_win_at] {
        table.store(&start, 6, entry(proven(9), 5, Bound::Exact));
        assert_eq!(table.probe(&start, 2).unwrap().score, proven(5));
    }
}

#[test]
fn a_stored_mate_that_the_fifty_move_rule_would_overtake_is_distrusted() {
    let table = Table::new(1).unwrap();
    let with_clock = |clock: u32| position(&format!("7k/8/8/8/8/8/R7/K7 w - - {clock} 90"));
    table.store(&with_clock(0), 0, entry(Score::mate_at(21), 30, Bound::Exact));
    assert_eq!(table.probe(&with_clock(79), 0).unwrap().bound, Bound::Exact);
    assert_eq!(table.probe(&with_clock(80), 0).unwrap().bound, Bound::None);
}

#[test]
fn a_null_move_never_proves_a_mate() {
    // White mates next move even after passing.
    at("7k/8/6K1/8/8/8/8/R7 b - - 0 1", |searcher, root| {
        let score = searcher.descend(root, root.parse_move("Kg8").unwrap(), |searcher, next| {
            searcher.task.table.store(
                &next.after_pass(),
                2,
                entry(Score::mated_at(4), 9, Bound::Exact),
            );
            let mut node = Node::new(next, Window::reaching(Score(0)), 12, true);
            searcher.assess(&mut node);
            searcher.prune_node::<NonPv>(&node)
        });
        assert_eq!(score, Ok(Some(Score(0))));
    });
}

#[test]
fn pruning_and_multi_cut_return_no_mate_that_is_not_there() {
    at(MIDDLEGAME, |searcher, root| {
        // A shallow entry claims a mate, which only a search could confirm.
        searcher.task.table.store(root, 0, entry(Score::mate_at(9), 3, Bound::Lower));
        let mut node = Node::new(root, Window::reaching(Score(-500)), 4, true);
        assert_eq!(searcher.consult_table::<NonPv>(&mut node), None);
        searcher.assess(&mut node);
        assert!(!searcher.prune_node::<NonPv>(&node).unwrap().unwrap().is_decisive());
    });
    at("6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1", |searcher, root| {
        // Without the table's move another one mates, but at half the depth.
        let mv = root.parse_move("Kf2").ok();
        searcher.task.table.store(root, 0, Entry { mv, ..entry(Score(5000), 7, Bound::Lower) });
        let mut node = Node::new(root, Window::reaching(Score(0)), 8, true);
        searcher.root.depth = 8;
        searcher.consult_table::<NonPv>(&mut node);
        assert!(matches!(
            searcher.test_singularity::<NonPv>(&node),
            Ok(extension::Singularity::Extend(-2))
        ));
    });
}

#[test]
fn blends_and_estimates_stay_clear_of_proven_scores() {
    assert_eq!(Score::mate_at(3).towards(Score(0)), Score::mate_at(3));
    assert_eq!(Score(100).towards(Score::mated_at(3)), Score(100));
    assert!(!Score::estimate(i32::MAX).is_decisive() && !Score::estimate(i32::MIN).is_decisive());
}

#[test]
fn one_recurrence_draws_only_if_the_first_lies_after_the_root() {
    with_searcher(&Record::default(), |searcher, root| {
        assert!(!is_drawn_after(searcher, root, SHUFFLE));
        assert!(is_drawn_after(searcher, root, "Nf3 Nf6 Ng1 Ng8 Nf3"));
    });
    with_searcher(&record(Position::default(), SHUFFLE), |searcher, root| {
        assert!(!is_drawn_after(searcher, root, "Nf3"));
        assert!(is_drawn_after(searcher, root, SHUFFLE));
    });
}

#[test]
fn nothing_repeats_across_a_null_move() {
    with_searcher(&Record::default(), |searcher, root| {
        assert!(!is_drawn_after(searcher, root, "Nc3 Nf6 -- Ng8 --"));
    });
}

#[test]
fn the_root_yields_a_move_even_when_it_is_drawn() {
    let repeated = record(Position::default(), &[SHUFFLE; 2].join(" "));
    for drawn in [repeated, Record::new(position("7k/8/8/8/8/8/R7/K7 w - - 120 90"))] {
        assert_eq!(
            with_searcher(&drawn, |searcher, _| searcher
                .deepen(|searcher, _| searcher.task.control.stop())
                .len()),
            1
        );
    }
}

#[test]
fn mate_on_the_hundredth_half_move_wins() {
    let found =
        analyse(&mut Engine::default(), "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", Limits::depth(4));
    assert_eq!((found.0.as_str(), found.1), ("a1a8", Some(Assessment::Mates(1))));
    let without_mate =
        analyse(&mut Engine::default(), "6k1/5pp1/7p/8/8/8/8/R5K1 w - - 99 80", Limits::depth(4));
    assert_eq!(without_mate.1, Some(Assessment::DRAW));
}

#[test]
fn the_table_cuts_at_equal_depth_but_not_near_fifty_moves_nor_in_a_singularity_test() {
    let cuts = |clock: u32, depth, is_excluding: bool| {
        at(&format!("7k/8/8/8/8/8/R7/K7 w - - {clock} 90"), |searcher, root| {
            searcher.task.table.store(root, 0, entry(Score(500), 5, Bound::Lower));
            let mut node = Node::new(root, Window::reaching(Score(0)), depth, false);
            node.excluded = root.legal_moves().first().copied().filter(|_| is_excluding);
            searcher.consult_table::<NonPv>(&mut node).is_some()
        })
    };
    assert!(cuts(0, 5, false) && cuts(89, 5, false));
    assert!(!cuts(0, 6, false) && !cuts(90, 5, false) && !cuts(0, 5, true));
}

#[test]
fn an_illegal_table_move_is_ignored() {
    at(MIDDLEGAME, |searcher, root| {
        let mv = Position::default().parse_move("e4").ok();
        searcher.task.table.store(root, 0, Entry { mv, ..entry(Score(0), 1, Bound::Upper) });
        let mut node = Node::new(root, Window::FULL, 5, false);
        searcher.consult_table::<Pv>(&mut node);
        assert_eq!((node.entry.unwrap().mv, node.table_move), (mv, None));
    });
}

#[test]
fn the_table_gets_the_cutoff_move_and_the_raw_eval_and_keeps_the_move() {
    at("4k3/8/8/3q4/4P3/8/8/4K3 w - - 30 40", |searcher, root| {
        searcher.learn_correction(root, 2000, 10);
        searcher.search::<Pv>(Node::new(root, Window::reaching(Score(0)), 3, false)).unwrap();
        let (table, capture) = (searcher.task.table, root.parse_move("exd5").ok());
        let stored = table.probe(root, 0).unwrap();
        assert_eq!((stored.mv, stored.bound), (capture, Bound::Lower));
        assert_eq!(stored.eval, Some(Evaluator::Classic.evaluate(root, 0)));
        assert_ne!(stored.eval, searcher.frame(0).eval);
        table.store(root, 0, entry(Score(0), 9, Bound::Upper));
        assert_eq!(table.probe(root, 0).unwrap().mv, capture);
    });
}

#[test]
fn a_singularity_test_writes_no_entry_and_sees_no_mate_in_an_excluded_move() {
    at("7k/8/8/8/8/8/6q1/7K w - - 0 1", |searcher, root| {
        let stored = entry(Score(7), 1, Bound::Lower);
        searcher.task.table.store(root, 0, stored);
        let mut node = Node::new(root, Window::reaching(Score(0)), 4, false);
        node.excluded = root.parse_move("Kxg2").ok();
        assert_eq!(searcher.search::<NonPv>(node), Ok(Score(-1)));
        assert_eq!(searcher.task.table.probe(root, 0), Some(stored));
    });
}

#[test]
fn an_aborted_node_leaves_no_score_and_the_line_is_unwound() {
    at(MIDDLEGAME, |searcher, root| {
        searcher.task.control.stop();
        searcher.root.begin_line(searcher.task.moves, &[], &[]);
        assert_eq!(searcher.search::<Root>(Node::new(root, Window::FULL, 30, false)), Err(Aborted));
        assert!(searcher.task.table.probe(root, 0).is_none_or(|entry| entry.depth < 10));
        assert_eq!((searcher.ply, searcher.keys.len(), &searcher.root.leader), (0, 0, &None));
    });
}

#[test]
fn an_instant_stop_still_yields_a_legal_move_and_does_not_reach_the_next_search() {
    let crowded = "k7/pp6/qqqqqq2/8/8/2QQQQQQ/6PP/7K w - - 0 1";
    let mut engine = Engine::default();
    for fen in [MIDDLEGAME, crowded] {
        let control = Control::new(Instant::now());
        control.stop();
        let request = Request::new(Record::new(position(fen)), Limits::default(), Purpose::Play);
        assert!(position(fen).is_legal(engine.decide(&request, &control, drop).best().unwrap()));
    }
    assert_eq!(analyse(&mut engine, MIDDLEGAME, Limits::nodes(20_000)).2, 20_000);
}

#[test]
fn quiescence_does_not_stand_pat_in_check_and_a_checked_ply_has_no_eval() {
    at("R5k1/5ppp/8/8/7r/7r/7r/K7 b - - 0 1", |searcher, root| {
        assert_eq!(
            searcher.quiesce::<NonPv>(root, Window::reaching(Score(0)), Forcing::Captures),
            Ok(Score::mated_at(0))
        );
        let mut node = Node::new(root, Window::FULL, 3, false);
        searcher.frame_mut(0).eval = Some(Score(1));
        searcher.assess(&mut node);
        assert!(searcher.frame(0).eval.is_none() && !node.improving);
    });
}

#[test]
fn quiet_checks_are_tried_in_quiescence_only_on_request() {
    let score = |forcing| {
        at("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", |searcher, root| {
            searcher.quiesce::<Pv>(root, Window::FULL, forcing).unwrap()
        })
    };
    assert_eq!(score(Forcing::WithChecks), Score::mate_at(1));
    assert!(!score(Forcing::Captures).is_decisive());
}

#[test]
fn a_null_move_clears_en_passant_and_leaves_no_move_for_the_histories() {
    at("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", |searcher, root| {
        is_drawn_after(searcher, root, "Kd1");
        searcher.pass(root, |searcher, next| {
            assert_eq!(next.key(), position("4k3/8/8/3pP3/8/8/8/4K3 b - -").key());
            assert!(next.en_passant().is_none() && searcher.frame(-1).played.is_none());
        });
    });
}

#[test]
fn the_clock_runs_from_the_receipt_of_the_command() {
    let hour = Duration::from_secs(3600);
    let Some(long_ago) = Instant::now().checked_sub(Duration::from_secs(20)) else { return };
    let time = Some(TimeLimit::Clock {
        remaining: Duration::from_secs(20),
        increment: hour,
        moves_to_go: None,
    });
    let request =
        Request::new(Record::default(), Limits { time, ..Limits::default() }, Purpose::Play);
    let mut depths = Vec::new();
    Engine::default()
        .decide(&request, &Control::new(long_ago), |report| depths.push(report.lines[0].depth));
    assert_eq!(depths, [1]);
}

#[test]
fn histories_saturate_without_overflow() {
    let statistic: Statistic<16384> = bytemuck::Zeroable::zeroed();
    for (bonus, limit) in [(i32::MAX, 16384), (-1900, -16384)] {
        (0..1000).for_each(|_| statistic.add(bonus));
        assert!((0..10).contains(&((limit - statistic.get()) * limit.signum())));
    }
}

#[test]
fn no_line_runs_past_the_last_ply() {
    let searching = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        at(MIDDLEGAME, |searcher, root| {
            searcher.ply = MAX_PLY - 4;
            searcher.search::<Pv>(Node::new(root, Window::FULL, 40, false)).unwrap();
            searcher.deepest_ply
        })
    });
    assert_eq!(searching.unwrap().join().unwrap(), MAX_PLY - 1);
}

#[test]
fn a_new_game_clears_every_table() {
    let mut engine = Engine::default();
    let fresh = analyse(&mut engine, MIDDLEGAME, Limits::depth(9));
    assert_ne!(analyse(&mut engine, MIDDLEGAME, Limits::depth(9)).2, fresh.2);
    engine.new_game();
    assert_eq!(analyse(&mut engine, MIDDLEGAME, Limits::depth(9)), fresh);
}

/// Walks down `moves`, and says whether the side to move is then sure of a draw at least.
fn holds_a_draw_after(searcher: &mut Searcher, position: &Position, moves: &str) -> bool {
    let (first, rest) = crate::formats::text::split_word(moves);
    if first.is_empty() {
        let mut node = Node::new(position, Window::reaching(Score::DRAW), 1, false);
        return searcher.settle_by_rules::<NonPv>(&mut node) == Some(Score::DRAW);
    }
    let visit =
        |searcher: &mut Searcher, next: &Position| Ok(holds_a_draw_after(searcher, next, rest));
    searcher.descend(position, position.parse_move(first).unwrap(), visit).unwrap()
}

#[test]
fn a_repetition_inside_the_tree_is_seen_one_move_early() {
    for (moves, is_sure) in [
        ("Kh1 Kh8 Rb1 Kg8", true),
        ("Kh1 Kh8 Rb1 Kh7", false),
        // The root has occurred only once.
        ("Rb1 Kh8 Ra1", false),
        ("Kh1 Kh8 Ra2 Kh7 Rb2 Kh6 Rb1 Kh7 Rf1 Kg8", true),
        // The rook has gone round its king, and cannot come straight back.
        ("Kf1 Kh8 Ra2 Kh7 Rb2 Kh6 Rg2 Kh7 Rg1 Kh8 Rh1+ Kg8", false),
    ] {
        let found =
            at("6k1/8/8/8/8/8/8/R5K1 w - - 0 1", |it, root| holds_a_draw_after(it, root, moves));
        assert_eq!(found, is_sure, "{moves}");
    }
}

/// The prover's first move in `fen`, and the score that a search then finds.
fn proof(fen: &str) -> (Option<String>, Score) {
    at(fen, |searcher, position| {
        (searcher.root.depth, searcher.nodes) = (6, 1 << 30);
        searcher.seek_short_mate(Score::DRAW).unwrap();
        searcher.root.begin_line(searcher.task.moves, &[], &[]);
        let score = searcher.search::<Root>(Node::new(position, Window::FULL, 6, false)).unwrap();
        (searcher.prover.mating_move.map(|mv| position.san(mv)), score)
    })
}

#[test]
fn the_search_follows_the_proof_of_a_mate_by_a_quiet_sacrifice() {
    let found = proof("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    assert_eq!(found, (Some("Ra6".into()), Score::mate_at(3)));
}

#[test]
fn the_prover_takes_no_stalemate_for_a_mate() {
    let found = proof("8/k1P5/2K5/8/8/8/8/8 w - - 0 1");
    assert_eq!(found, (Some("c8=R".into()), Score::mate_at(3)));
}

#[test]
fn the_prover_minds_the_fifty_move_rule() {
    let after = |plies| proof(&format!("7k/8/8/8/8/8/R7/1R4K1 w - - {plies} 80"));
    assert_eq!(after(97).1, Score::mate_at(3));
    assert!(after(97).0.is_some());
    assert_eq!(after(98), (None, Score::DRAW));
}
