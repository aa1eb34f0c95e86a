//! Levels as people meet them: their openings, mistakes, technique and manners.

use std::collections::HashSet;

use rocada::internals::{Color, Engine, Limits, Outcome, Position, Purpose, Record, Request};

use crate::games::{assert_real_lines, engine_with, play_out, record, request};
use crate::process::Sandbox;

fn rated(rating: u32, seed: u32) -> Engine {
    let [rating, seed] = [rating, seed].map(|number| number.to_string());
    engine_with(&[("UCI_LimitStrength", "true"), ("UCI_Elo", &rating), ("Seed", &seed)])
}

fn after(moves: &str) -> Record {
    record(&Position::default().fen(), moves)
}

/// The engine's move with each of the seeds from 1 to 40.
fn choices(mut engine: Engine, record: &Record, purpose: Purpose) -> Vec<String> {
    let request = Request::new(record.clone(), Limits::depth(4), purpose);
    let choose = |seed: u32| {
        engine.set_option("Seed", &seed.to_string()).unwrap();
        engine.set_option("Clear Hash", "").unwrap();
        record.position().san(engine.decide_quietly(&request).best().unwrap())
    };
    (1..=40).map(choose).collect()
}

#[test]
fn the_full_engine_has_a_repertoire_only_after_random_and_with_own_book() {
    let replies = |options, purpose| {
        HashSet::<_>::from_iter(choices(engine_with(options), &after("e4"), purpose)).len()
    };
    assert!(replies(&[], Purpose::PlayVaried) >= 5);
    assert_eq!(replies(&[], Purpose::Play), 1);
    assert_eq!(replies(&[], Purpose::Analyse), 1);
    assert_eq!(replies(&[("OwnBook", "false")], Purpose::PlayVaried), 1);
}

#[test]
fn a_book_file_replaces_every_repertoire() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["book", "-", "-o", "book.bin"], "1. h4 *").code, Some(0));
    for level in [5, 20] {
        let script = format!(
            "option Level={level}\noption BookFile=book.bin\nrandom\nforce\nbk\ne2e4\nbk\n"
        );
        assert_eq!(sandbox.run(&[], script).success(), " h4      100.0%\n\n no book moves\n\n");
    }
}

#[test]
fn beginners_answer_e4_with_e5_and_masters_prefer_the_sicilian() {
    let favourite = |rating| {
        let position = after("e4").position().clone();
        position.san(rated(rating, 1).book_moves(&position, Purpose::Play)[0].mv)
    };
    assert_eq!([800, 2400].map(favourite), ["e5", "c5"]);
}

#[test]
fn everyone_recaptures_a_queen_and_only_the_weak_overlook_a_mate() {
    let share = |rating, moves: &str, is_counted: &dyn Fn(&Position) -> bool| {
        let (mut engine, record) = (rated(rating, 1), after(moves));
        engine.set_option("OwnBook", "false").unwrap();
        let next =
            |san: &String| record.position().after(record.position().parse_move(san).unwrap());
        choices(engine, &record, Purpose::Play).iter().map(next).filter(is_counted).count()
    };
    let has_taken = |next: &Position| next.material(Color::White) < next.material(Color::Black);
    assert_eq!(share(800, "e4 e5 Qf3 Nf6 Qxf6", &has_taken), 40);
    let allows_mate =
        |next: &Position| next.legal_moves().iter().any(|&mv| next.san(mv).ends_with('#'));
    let [weak, strong] = [400, 2200].map(|it| share(it, "e4 e5 Bc4 Nc6 Qh5", &allows_mate));
    assert!(weak >= 5 && strong == 0, "{weak} and {strong}");
}

#[test]
fn a_club_player_mates_with_a_queen_or_a_rook() {
    for fen in ["8/8/8/4k3/8/8/8/Q3K3 w", "8/8/8/4k3/8/8/8/R3K3 w"] {
        let mut sides = [rated(1600, 1), engine_with(&[])];
        let mut game = request(fen, Limits::nodes(20_000), Purpose::Play);
        while game.record.outcome().is_none() {
            let mv = sides[game.record.plies() % 2].decide_quietly(&game).best().unwrap();
            game.record.play(mv);
        }
        assert_eq!(game.record.outcome(), Some(Outcome::Checkmate { winner: Color::White }));
    }
}

#[test]
fn every_rating_reports_real_lines_and_heeds_exclusions_and_tiny_limits() {
    for rating in [100, 799, 1500, 2800] {
        let mut game = Request::new(after("a3 h6 h3 a6"), Limits::nodes(1), Purpose::Play);
        let mut engine = rated(rating, rating);
        while game.record.outcome().is_none() && game.record.plies() < 60 {
            let moves = game.record.position().legal_moves();
            game.excluded = moves.iter().copied().skip(1).step_by(3).collect();
            let mv = assert_real_lines(&mut engine, &game)[0].moves[0];
            assert!(!game.excluded.contains(&mv));
            game.record.play(mv);
        }
    }
}

/// It runs on every system of the CI. A new network, search or fit changes the game.
#[test]
fn a_seeded_game_is_the_same_on_every_machine() {
    let game = play_out(
        &mut rated(1350, 1),
        Request::new(after(""), Limits::default(), Purpose::Play),
        40,
    );
    assert_eq!(game.position().fen(), "PINNED");
}

#[test]
fn from_1200_up_the_engine_resigns_unless_the_game_was_set_up_as_lost() {
    let (game, is_behind) =
        (after("e4 e5 Nf3 Qg5 Nxg5 a6 a3 a5 h3 h6 Nf3"), after("e4 e5 Nf3 Qg5 Nxg5"));
    let gives_up =
        |level, record: &Record| rocada::internals::Level::parse(level).unwrap().gives_up(record);
    assert!(gives_up("1200", &game) && gives_up("full", &game));
    assert!(!gives_up("casual", &game) && !gives_up("random", &game));
    assert!(!gives_up("full", &is_behind));
    assert!(!gives_up("full", &Record::new(game.position().clone())));
}
