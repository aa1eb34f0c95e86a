//! How `annotate` judges games with repetitions, the fifty-move rule and small endings.

use proptest::prelude::*;
use proptest::sample::Index;
use rocada::internals::pgn::Movetext;
use rocada::internals::{GameRecord, Outcome, Position};
use serde_json::{Value, json};

use crate::games::ending;
use crate::process::{FROZEN, Sandbox};
use crate::properties::seeded;

/// White is a rook up, and nothing hangs.
const ROOK_UP: &str = "6k1/5pp1/7p/8/8/7P/5PP1/R5K1 w - -";
const LEVEL_ROOKS: &str = "2r3k1/5pp1/7p/8/8/7P/5PP1/R5K1 w - -";

fn annotated(fen: &str, moves: &str) -> Value {
    let command = format!("annotate - --nodes 4000 --format json {FROZEN}");
    let output = Sandbox::new().run_line(&command, format!("[FEN \"{fen}\"] {moves}")).success();
    serde_json::from_str::<Value>(&output).unwrap()[0].take()
}

fn last_eval(game: &Value) -> &Value {
    &game["moves"].as_array().unwrap().last().unwrap()["eval"]
}

/// Each marked move with its mark.
fn marks(game: &Value) -> Vec<String> {
    let mark = |mv: &Value| Some(format!("{} {}", mv["san"].as_str()?, mv["judgement"].as_str()?));
    game["moves"].as_array().unwrap().iter().filter_map(mark).collect()
}

#[test]
fn a_repetition_that_ends_the_game_scores_zero_and_only_the_side_that_allowed_it_pays() {
    for result in ["1/2-1/2", "*"] {
        let game = annotated(ROOK_UP, &format!("Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1 Kg8 {result}"));
        assert_eq!(last_eval(&game), &json!({ "cp": 0 }));
        assert_eq!(marks(&game), ["Ra1 blunder"]);
        assert!(game["black"]["accuracy"].as_f64() > Some(90.0), "{}", game["black"]);
        // The same positions were no draws when they first stood.
        assert!((0..6).all(|ply| game["moves"][ply]["eval"]["cp"].as_i64() > Some(300)), "{game}");
    }
}

#[test]
fn a_repetition_that_nobody_claimed_hides_nothing() {
    let shuffle = "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1 Kg8";
    let resigned = annotated(ROOK_UP, &format!("{shuffle} 1-0"));
    assert!(last_eval(&resigned)["cp"].as_i64() > Some(300));
    let played_on = annotated(LEVEL_ROOKS, &format!("{shuffle} Ra8 Rxa8 0-1"));
    assert_eq!(marks(&played_on), ["Ra8 blunder"]);
}

#[test]
fn a_hung_rook_is_marked_at_any_half_move_count_if_the_game_went_on() {
    for clock in [96, 97, 98, 99, 100, 160] {
        let game = annotated(&format!("{LEVEL_ROOKS} {clock} 90"), "Kh2 Kh7 Ra8 Rxa8 0-1");
        assert_eq!(marks(&game), ["Ra8 blunder"], "{clock}");
        assert_eq!(game["moves"][0]["fen"], format!("{LEVEL_ROOKS} {clock} 90"));
    }
    let unfinished = annotated(&format!("{LEVEL_ROOKS} 120 90"), "Ra8 *");
    assert_eq!(marks(&unfinished), ["Ra8 blunder"]);
}

#[test]
fn a_late_claim_of_the_fifty_moves_scores_zero_and_costs_nothing() {
    let game = annotated(&format!("{ROOK_UP} 110 90"), "Rb1 Kh7 Ra1 1/2-1/2");
    assert_eq!(last_eval(&game), &json!({ "cp": 0 }));
    assert!(marks(&game).is_empty() && game["white"]["accuracy"].as_f64() > Some(90.0), "{game}");
}

#[test]
fn a_thrown_away_win_with_rook_against_bishop_is_marked_and_the_win_is_named() {
    // The rook wins only while it keeps the king off the f-file.
    let game = annotated("6k1/5R2/6K1/8/8/8/8/6b1 w", "Rb7 *");
    assert_eq!(marks(&game), ["Rb7 blunder"]);
    assert_eq!(game["moves"][0]["best_eval"]["tablebase"], "win");
}

/// Plays the `choices`, or else shuffles, until the rules draw the game.
fn drawn_game(start: Position, choices: &[Index]) -> Option<GameRecord> {
    let mut record = GameRecord::new(start);
    for choice in choices {
        let moves = record.position().legal_moves();
        let repeats = |&&mv: &&_| {
            let key = record.position().after(mv).key();
            record.repeatable_keys().any(|earlier| earlier == key)
        };
        let draws = |&&mv: &&_| {
            record.position().after(mv).outcome().is_some_and(|it| it.winner().is_none())
        };
        let mv = moves.iter().find(draws).or(moves.iter().find(repeats));
        record.play(*mv.unwrap_or(choice.get(&moves)));
        if let Some(outcome) = record.outcome() {
            return (!matches!(outcome, Outcome::Checkmate { .. })).then_some(record);
        }
    }
    None
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_drawn_game_ends_with_a_score_of_zero(
        record in (ending(&["KQk", "KQQkp", "KRPkp", "KBkp", "KNPk"]), proptest::collection::vec(any::<Index>(), 80))
            .prop_filter_map("not drawn", |(start, choices)| drawn_game(start, &choices)),
        result in proptest::sample::select(&["1/2-1/2", "*"][..]),
    ) {
        let moves = Movetext::of(record.history().iter().map(|&(_, mv)| mv)).to_text(record.start());
        let game = annotated(&record.start().fen(), &format!("{moves} {result}"));
        prop_assert_eq!(last_eval(&game), &json!({ "cp": 0 }));
    }
}
