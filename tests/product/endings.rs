//! Endings without tablebases, and the lines that are printed in them.

use proptest::prelude::*;
use rocada::internals::{Color, Limits, Outcome, Purpose, ReportedScore};

use crate::games::{assert_real_lines, ending, engine_with, play_out, record, request};
use crate::properties::{games, seeded};

fn score(fen: &str, limits: Limits) -> ReportedScore {
    let request = request(fen, limits, Purpose::Analyse);
    engine_with(&[]).decide_quietly(&request).score.unwrap()
}

#[test]
fn known_draws_score_near_zero_with_either_evaluator() {
    for fen in [
        "8/8/3k4/8/P7/8/5B2/4K3 b",
        "8/8/7p/7p/8/2k3b1/4K3/8 w",
        "8/8/4k3/8/8/2N5/8/1N2K3 w",
        "8/3b4/4k3/8/8/8/8/R3K3 w",
        "8/3n4/4k3/8/8/8/8/R3K3 w",
        "8/3r4/4k3/8/8/8/8/R3KN2 w",
        "K7/8/8/4Q3/8/8/5pk1/8 w",
        "8/8/4k3/8/8/4P3/4K3/8 b",
    ] {
        for evaluator in ["network", "classic"] {
            let mut engine = engine_with(&[("Evaluator", evaluator)]);
            let found = engine.decide_quietly(&request(fen, Limits::nodes(20_000), Purpose::Play));
            assert!(found.score.unwrap().as_centipawns().abs() < 40, "{fen}: {found:?}");
        }
    }
}

#[test]
fn a_long_search_keeps_sight_of_a_known_draw() {
    for fen in ["8/8/2k5/8/P7/8/7B/6K1 w", "1b6/5k2/8/8/7p/8/5K2/8 b"] {
        let long = request(fen, Limits::nodes(700_000), Purpose::Analyse);
        let lines = assert_real_lines(&mut engine_with(&[("Hash", "32")]), &long);
        let mut deep = lines.iter().filter(|line| line.depth >= 12);
        assert_eq!(deep.find(|line| line.score.as_centipawns().abs() > 40), None, "{fen}");
    }
}

#[test]
fn material_that_wins_is_not_scored_as_dead() {
    for fen in [
        "1nnnk3/8/8/8/3K4/8/8/8 b",
        "1Q5K/8/8/8/8/4k3/5p2/8 w",
        "8/8/3k4/8/P7/8/4B3/4K3 w",
        "8/8/3k4/8/8/8/8/B1B1KN2 w",
    ] {
        assert!(score(fen, Limits::nodes(20_000)).as_centipawns() > 300, "{fen}");
    }
}

#[test]
fn the_score_falls_as_the_fifty_moves_run_out_and_the_search_stays_small() {
    let fen = |clock: u32| format!("8/8/3kn3/3b4/8/8/8/K1Q5 w - - {clock} 80");
    let scores = [0, 50, 75, 88].map(|clock| score(&fen(clock), Limits::depth(12)).as_centipawns());
    assert!(scores.is_sorted_by(|early, late| early > late) && scores[3] == 0, "{scores:?}");
    let limits = Limits { nodes: Some(3_000_000), ..Limits::depth(20) };
    let late = request("8/8/8/3k4/8/8/8/4K2R w - - 88 80", limits, Purpose::Analyse);
    let last = assert_real_lines(&mut engine_with(&[]), &late).pop().unwrap();
    assert_eq!((last.depth, last.score), (20, ReportedScore::DRAW));
}

#[test]
fn a_solved_ending_is_won_only_if_the_mate_comes_in_time() {
    let at = |clock: u32| score(&format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 80"), Limits::depth(1));
    assert_eq!(at(97), ReportedScore::Mates(2));
    assert_eq!(at(98), ReportedScore::DRAW);
}

#[test]
fn three_knights_mate() {
    let start = request("8/8/8/3k4/8/8/8/NNN4K b", Limits::nodes(100_000), Purpose::Play);
    let game = play_out(&mut engine_with(&[]), start, usize::MAX);
    assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
}

#[test]
fn a_pawn_becomes_a_queen_even_where_a_bishop_would_command_the_corner() {
    let start = request("8/3P3k/8/8/8/8/8/KN6 w", Limits::depth(2), Purpose::Play);
    assert_eq!(engine_with(&[]).decide_quietly(&start).best().unwrap().to_string(), "d7d8q");
}

#[test]
fn a_mate_avoids_the_position_that_would_stand_a_third_time() {
    let mut game = request("k7/8/2K5/8/8/8/8/7R w", Limits::depth(2), Purpose::Play);
    game.record = record("k7/8/1K6/8/8/8/8/7R b", "Kb8 Kc6 Ka8 Kb6 Kb8 Kc6 Ka8");
    let game = play_out(&mut engine_with(&[]), game, usize::MAX);
    assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_bare_king_is_mated_without_repeating(
        start in ending(&["KQk", "KRk", "KBBk", "KBNk", "KRNk", "KRPk", "KQBk"]),
    ) {
        let start = request(&start.fen(), Limits::nodes(5000), Purpose::Play);
        let mut engine = engine_with(&[]);
        prop_assume!(engine.quick_look(&start.record).score.unwrap().as_centipawns().abs() > 1000);
        let game = play_out(&mut engine, start, usize::MAX);
        prop_assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
        prop_assert!(!game.has_repeated());
    }

    #[test]
    fn every_line_is_real_chess(
        mut game in games(120),
        small in ending(&["KRk", "KQkr", "KRRk", "KPkp", "KQPk"]),
        nodes in 4000..9000_u64,
    ) {
        let lines = if nodes.is_multiple_of(2) { "1" } else { "2" };
        let mut engine = engine_with(&[("MultiPV", lines)]);
        for record in [&mut game, &mut record(&small.fen(), "")] {
            for _ in 0..12 {
                let mut request = request(&record.position().fen(), Limits::nodes(nodes), Purpose::Play);
                request.record = record.clone();
                let Some(line) = assert_real_lines(&mut engine, &request).pop() else { break };
                record.play(line.moves[0]);
            }
        }
    }
}
