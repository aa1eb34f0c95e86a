//! The reasons for marks: each is replayed on the board, word by word.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rocada::internals::pgn::{Game, Movetext};
use rocada::internals::{Limits, Position, Purpose};
use serde_json::Value;

use crate::claims::checked_claims;
use crate::games::{engine_with, play_out, request};
use crate::process::{FROZEN, Sandbox};
use crate::properties::{STARTS, seeded};

fn reviewed_moves(pgn: &str, nodes: &str) -> Vec<Value> {
    let arguments = format!("annotate - --format json --jobs 1 --nodes {nodes} {FROZEN}");
    let output = Sandbox::new().run_line(&arguments, pgn).success();
    let games: Vec<Value> = serde_json::from_str(&output).unwrap();
    games.iter().flat_map(|game| game["moves"].as_array().unwrap().clone()).collect()
}

/// A game that two players of this `rating` play from the start. It has people's kinds of mistake.
fn game_of_levels(rating: u32, seed: u32) -> String {
    let options = [
        ("UCI_LimitStrength", "true"),
        ("UCI_Elo", &rating.to_string()),
        ("Seed", &seed.to_string()),
    ];
    let start = request(STARTS[0], Limits::nodes(1000), Purpose::Play);
    let game = play_out(&mut engine_with(&options), start, 140);
    format!(
        "{} *\n\n",
        Movetext::of(game.history().iter().map(|&(_, mv)| mv)).to_text(game.start())
    )
}

fn random_game(fen: &str, choices: &[Index]) -> String {
    let mut game = Game { start: Position::from_fen(fen).unwrap(), ..Game::default() };
    let next = |position: &mut Position, choice: &Index| {
        let mv = position.outcome().is_none().then(|| *choice.get(&position.legal_moves()))?;
        position.play(mv);
        Some(mv)
    };
    game.main = Movetext::of(choices.iter().scan(game.start.clone(), next));
    game.set_tag("FEN", fen);
    game.to_string()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(2) })]

    #[test]
    fn every_mark_has_a_reason_that_is_true_on_the_board(
        random in prop::collection::vec((select(&STARTS[..]), prop::collection::vec(any::<Index>(), 50)), 12),
        played in prop::collection::vec((500..1300_u32, 1..1000_u32), 12),
    ) {
        let random = random.iter().map(|(fen, choices)| random_game(fen, choices));
        let pgn: String = random.chain(played.iter().map(|&(rating, seed)| game_of_levels(rating, seed))).collect();
        let mut kinds = BTreeSet::new();
        let mut false_claims = Vec::new();
        for review in reviewed_moves(&pgn, "2000") {
            let is_criticised = !(review["judgement"].is_null() && review["missed_mate"].is_null());
            prop_assert_eq!(review["reason"].is_string(), is_criticised || review["only_move"] == true);
            let reason = review["reason"].as_str().filter(|_| is_criticised);
            let sentences: Vec<_> = reason.iter().flat_map(|it| it.split(". ")).collect();
            prop_assert!(sentences.len() <= 2, "{}", review);
            for (kind, is_true) in sentences.iter().flat_map(|it| checked_claims(&review, it)) {
                kinds.insert(kind);
                if !is_true {
                    false_claims.push(format!("{kind} in {review}"));
                }
            }
        }
        prop_assert!(false_claims.is_empty(), "{}", false_claims.join("\n"));
        prop_assert!(kinds.len() >= 20, "only these kinds of claim were made: {:?}", kinds);
    }
}

/// The lines are forced. `src/analysis/reason/tests.rs` has each motif, on lines that it gives.
#[test]
fn the_line_that_the_search_finds_gives_the_motif_and_the_reason() {
    #[rustfmt::skip]
    let cases = [
        ("6k1/pp3pbp/6p1/8/8/5N2/PP3PPP/6K1 w", "Nd4", "hangingPiece", "This leaves the knight on d4 undefended: Bxd4 wins it."),
        ("2r3k1/pp3ppp/8/3N4/8/7P/PP3PP1/6K1 b", "b6", "fork", "It ignores the threat of Ne7+, which forks the king on g8 and the rook on c8 and wins a rook."),
        ("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b", "Rd2", "backRankMate", "It moves the rook that guarded e8, and so allows Re8#, which is checkmate on the back rank."),
    ];
    for (fen, san, motif, reason) in cases {
        let review = &reviewed_moves(&format!("[FEN \"{fen}\"] {san} *"), "20000")[0];
        let is_named = review["motifs"].as_array().unwrap().contains(&motif.into());
        assert!(is_named && review["reason"].as_str().unwrap().starts_with(reason), "{review}");
    }
}

#[test]
fn the_only_move_is_praised_unless_it_is_obvious() {
    // Only a check holds here; taking a loose queen is no feat.
    let praised =
        &reviewed_moves("[FEN \"q3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w\"] Nc7+ *", "20000")[0];
    assert!(
        praised["reason"]
            .as_str()
            .unwrap()
            .starts_with("The point is Nc7+, which forks the king on e8 and the queen on a8"),
        "{praised}"
    );
    assert_eq!((&praised["only_move"], &praised["judgement"]), (&true.into(), &Value::Null));
    let plain = &reviewed_moves("[FEN \"4k3/ppq2ppp/8/3N4/8/8/PP3PPP/6K1 w\"] Nxc7+ *", "20000")[0];
    assert_eq!((&plain["only_move"], &plain["reason"]), (&false.into(), &Value::Null));
}
