//! How the engine plays: levels, seeds, books, threads and basic mates.

use std::collections::HashSet;

use rocada::internals::{
    Assessment, Color, Engine, Limits, Outcome, Position, Purpose, Record, Request,
};

use crate::process::Sandbox;

fn engine_with(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::default();
    for (name, value) in [("Hash", "1")].iter().chain(options) {
        engine.set_option(name, value).unwrap();
    }
    engine
}

fn play_out(
    engine: &mut Engine,
    fen: &str,
    limits: &Limits,
    purpose: Purpose,
    max_plies: usize,
) -> Record {
    let mut request =
        Request::new(Record::new(Position::from_fen(fen).unwrap()), limits.clone(), purpose);
    while request.record.outcome().is_none() && request.record.plies() < max_plies {
        let mv = engine.decide_quietly(&request).best().unwrap();
        request.record.play(mv);
    }
    request.record
}

fn opening(options: &[(&str, &str)], purpose: Purpose) -> String {
    let start = Position::default().fen();
    play_out(&mut engine_with(options), &start, &Limits::nodes(3000), purpose, 10).position().fen()
}

#[test]
fn level_0_castles_when_it_can_and_otherwise_moves_at_random() {
    let first_moves = |fen: &str| -> HashSet<String> {
        let choose = |seed: u32| {
            let mut engine = engine_with(&[("Level", "random"), ("Seed", &seed.to_string())]);
            play_out(&mut engine, fen, &Limits::default(), Purpose::Play, 1).history()[0]
                .1
                .to_string()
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
fn the_lowest_rating_is_level_1() {
    let limited = [
        ("UCI_LimitStrength", "true"),
        ("UCI_Elo", &rocada::internals::Level::MIN_ELO.to_string()),
        ("Seed", "1"),
    ];
    assert_eq!(
        opening(&limited, Purpose::Play),
        opening(&[("Level", "1"), ("Seed", "1")], Purpose::Play)
    );
}

#[test]
fn several_threads_and_either_evaluator_find_a_mate() {
    for option in [("Threads", "4"), ("Evaluator", "classic"), ("MultiPV", "3")] {
        let record = Record::new(Position::from_fen("7k/8/8/8/8/8/R7/1R4K1 w").unwrap());
        let decision = engine_with(&[option]).decide_quietly(&Request::new(
            record,
            Limits::depth(10),
            Purpose::Play,
        ));
        assert_eq!(decision.assessment, Some(Assessment::Mates(2)), "{option:?}");
    }
}

#[test]
fn a_bare_king_is_mated_without_tables() {
    for pieces in ["Q6K", "R6K", "BB5K", "BN5K", "NB5K"] {
        let fen = format!("8/8/8/3k4/8/8/8/{pieces} b");
        let game = play_out(
            &mut engine_with(&[]),
            &fen,
            &Limits::nodes(30_000),
            Purpose::Play,
            usize::MAX,
        );
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }), "{pieces}");
    }
}

#[test]
fn bishop_and_knight_drive_the_king_from_the_wrong_corner_at_any_depth() {
    for fen in ["8/8/8/5N2/8/8/5K2/1k3B2 w", "1k6/8/8/8/8/2K1N3/8/4B3 w"] {
        let game = play_out(&mut engine_with(&[]), fen, &Limits::depth(1), Purpose::Play, 65);
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }), "{fen}");
    }
}

#[test]
fn a_book_is_listed_played_and_limited_and_a_bad_one_keeps_the_old() {
    let sandbox = Sandbox::new();
    let h2h4 = 0x463B_9618_1691_FC9C_03DF_0001_0000_0000_u128;
    sandbox.write("my book.bin", h2h4.to_be_bytes());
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
fn a_damaged_table_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("KQvK.rtbw", [0; 80]);
    let output = sandbox.run(&[], "egtpath syzygy .\nping 1\n").success();
    assert!(
        output.starts_with("tellusererror ") && output.ends_with("KQvK.rtbw is damaged\npong 1\n"),
        "{output}"
    );
}
