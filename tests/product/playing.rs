//! How the engine plays: levels, seeds, books, threads and basic mates.

use std::collections::HashSet;

use rocada::internals::{
    Color, Engine, Limits, Outcome, Position, Purpose, ReportedScore, SearchRequest,
};

use crate::games::{engine_with, play_out, request};
use crate::process::Sandbox;

/// A Polyglot book with one entry, which plays h4 in the starting position.
const H4_BOOK: [u8; 16] = 0x463B_9618_1691_FC9C_03DF_0001_0000_0000_u128.to_be_bytes();

/// The position after the engine has played ten plies against itself.
fn opening(options: &[(&str, &str)], purpose: Purpose) -> String {
    let start = request(&Position::default().fen(), Limits::nodes(3000), purpose);
    play_out(&mut engine_with(options), start, 10).position().fen()
}

#[test]
fn level_0_castles_when_it_can_and_otherwise_moves_at_random() {
    let first_moves = |fen: &str| -> HashSet<String> {
        let choose = |seed: u32| {
            let mut engine = engine_with(&[("Level", "random"), ("Seed", &seed.to_string())]);
            let decision = engine.decide_quietly(&request(fen, Limits::default(), Purpose::Play));
            decision.best().unwrap().to_string()
        };
        (1..40).map(choose).collect()
    };
    assert_eq!(
        first_moves("4k3/8/8/8/8/8/8/R3K2R w KQ"),
        ["e1h1", "e1a1"].map(String::from).into()
    );
    assert!(first_moves("4k3/8/8/8/8/8/8/R3K2R w").len() > 10);
}

#[test]
fn a_seed_repeats_levels_and_varied_openings_with_any_number_of_threads() {
    for (level, purpose) in [("4", Purpose::Play), ("20", Purpose::PlayVaried)] {
        let game = |seed| opening(&[("Level", level), ("Seed", seed)], purpose);
        assert_eq!(game("7"), game("7"));
        assert_ne!(game("7"), game("8"));
    }
    let with_threads =
        |count| opening(&[("Level", "12"), ("Seed", "1"), ("Threads", count)], Purpose::Play);
    assert_eq!(with_threads("1"), with_threads("3"));
}

#[test]
fn full_strength_and_analysis_ignore_seed_and_level() {
    let plain = opening(&[], Purpose::Play);
    assert_eq!(opening(&[("Seed", "9")], Purpose::Play), plain);
    assert_eq!(opening(&[("Level", "0")], Purpose::Analyse), plain);
}

#[test]
fn a_level_plays_as_its_rating_does_whichever_evaluator_is_set() {
    let rated =
        [("UCI_LimitStrength", "true"), ("UCI_Elo", "950"), ("Seed", "1"), ("OwnBook", "0")];
    let casual = [("Level", "casual"), ("Evaluator", "classic"), ("Seed", "1"), ("OwnBook", "0")];
    assert_eq!(opening(&rated, Purpose::Play), opening(&casual, Purpose::Play));
}

#[test]
fn several_threads_and_either_evaluator_find_a_mate() {
    for option in [("Threads", "4"), ("Evaluator", "classic"), ("MultiPV", "3")] {
        let request = request("7k/8/8/8/8/8/R7/1R4K1 w", Limits::depth(10), Purpose::Play);
        let decision = engine_with(&[option]).decide_quietly(&request);
        assert_eq!(decision.score, Some(ReportedScore::Mates(2)), "{option:?}");
    }
}

/// The last position of a seeded game, in which `disturb` may use the engine before each move.
fn game_with(level: &str, disturb: impl Fn(&mut Engine, &SearchRequest)) -> String {
    let mut engine = engine_with(&[("Level", level), ("Seed", "3"), ("Evaluator", "classic")]);
    let mut game = request(&Position::default().fen(), Limits::nodes(4500), Purpose::PlayVaried);
    for _ in 0..12 {
        disturb(&mut engine, &game);
        let mv = engine.decide_quietly(&game).best().unwrap();
        game.record.play(mv);
    }
    game.record.position().fen()
}

#[test]
fn no_hint_analysis_or_other_level_changes_a_seeded_game() {
    for level in ["6", "15", "20"] {
        let disturbed = game_with(level, |engine, game| {
            engine.decide_quietly(&SearchRequest { purpose: Purpose::Analyse, ..game.clone() });
            engine.quick_look(&game.record);
            engine.set_option("Level", "11").unwrap();
            engine.decide_quietly(game);
            engine.set_option("Level", level).unwrap();
        });
        assert_eq!(disturbed, game_with(level, |_, _| {}), "level {level}");
    }
}

#[test]
fn bishop_and_knight_drive_the_king_from_the_wrong_corner_at_any_depth() {
    for fen in ["8/8/8/5N2/8/8/5K2/1k3B2 w", "1k6/8/8/8/8/2K1N3/8/4B3 w"] {
        let game =
            play_out(&mut engine_with(&[]), request(fen, Limits::depth(1), Purpose::Play), 65);
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }), "{fen}");
    }
}

#[test]
fn a_book_is_listed_played_and_limited_and_a_bad_one_keeps_the_old() {
    let sandbox = Sandbox::new();
    sandbox.write("my book.bin", H4_BOOK);
    sandbox.write("torn.bin", [1; 20]);
    let script = "option BookFile=my book.bin\noption BookFile=torn.bin\nbk\ngo\n";
    let refusal = "tellusererror cannot set BookFile to \"torn.bin\": it is not a Polyglot book, or it is damaged";
    assert_eq!(
        sandbox.run(&[], script).success(),
        format!("{refusal}\n h4      100.0%\n\nmove h2h4\n")
    );
    for option in ["OwnBook=0", "BookDepth=0"] {
        let output = sandbox
            .run(&[], format!("option BookFile=my book.bin\noption {option}\nsd 6\ngo\n"))
            .success();
        assert!(output.starts_with("move ") && output != "move h2h4\n", "{output}");
    }
}

#[test]
fn analyse_mode_ignores_book_and_level() {
    let sandbox = Sandbox::new();
    sandbox.write("book.bin", H4_BOOK);
    let run = |options: &[&str]| -> Vec<String> {
        let options: String = options.iter().map(|it| format!("setoption name {it}\n")).collect();
        let output = sandbox.run(&[], format!("{options}go depth 7\n")).success();
        output.lines().map(|line| line.rsplit(" pv ").next().unwrap().to_owned()).collect()
    };
    let lines = "MultiPV value 2";
    let weakened =
        ["BookFile value book.bin", "Level value 3", "UCI_AnalyseMode value true", lines];
    assert_eq!(run(&weakened), run(&[lines]));
}

#[test]
fn a_damaged_table_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("KQvK.rtbw", [0; 80]);
    let output = sandbox.run(&[], "egtpath syzygy .\nping 1\n").success();
    assert!(
        output.starts_with("tellusererror ") && output.ends_with("KQvK.rtbw is damaged\npong 1\n"),
        "{output}"
    );
}
