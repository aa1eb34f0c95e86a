//! Levels as people meet them: their openings, mistakes, won endings, resignations and draws.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use rocada::internals::{
    Color, Engine, GameRecord, Level, Limits, Outcome, Position, Purpose, ReportedScore,
    SearchControl, SearchRequest,
};

use crate::games::{assert_real_lines, engine_with, play_out, record, request};
use crate::process::Sandbox;

fn rated(rating: u32, seed: u32) -> Engine {
    let [rating, seed] = [rating, seed].map(|number| number.to_string());
    engine_with(&[("UCI_LimitStrength", "true"), ("UCI_Elo", &rating), ("Seed", &seed)])
}

fn after(moves: &str) -> GameRecord {
    record(&Position::default().fen(), moves)
}

/// The engine's move with each of the seeds from 1 to 40.
fn choices(mut engine: Engine, record: &GameRecord, purpose: Purpose) -> Vec<String> {
    let request = SearchRequest::new(record.clone(), Limits::depth(4), purpose);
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
        let moves = choices(engine_with(options), &after("e4"), purpose);
        moves.into_iter().collect::<HashSet<_>>().len()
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
        let record = after("e4");
        record.position().san(rated(rating, 1).book_moves(&record, Purpose::Play)[0].mv)
    };
    assert_eq!([800, 2400].map(favourite), ["e5", "c5"]);
}

#[test]
fn everyone_recaptures_a_queen_and_only_the_weak_overlook_a_mate() {
    let share = |rating, moves: &str, is_counted: &dyn Fn(&Position) -> bool| {
        let mut engine = rated(rating, 1);
        let record = after(moves);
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
fn a_level_that_stands_well_does_not_repeat_the_position() {
    let shuffled = after("e4 e5 a3 Nc6 Nf3 Nb8 Ng1 Nc6");
    assert!(!choices(rated(1500, 1), &shuffled, Purpose::Play).contains(&"Nf3".to_owned()));
    let fresh = GameRecord::new(shuffled.position().clone());
    assert!(choices(rated(1500, 1), &fresh, Purpose::Play).contains(&"Nf3".to_owned()));
}

/// Whether the `player`, who has White, mates the full engine.
fn mates(player: Engine, fen: &str) -> bool {
    let mut sides = [player, engine_with(&[])];
    let mut game = request(fen, Limits::nodes(20_000), Purpose::Play);
    while game.record.outcome().is_none() {
        let mv = sides[game.record.plies() % 2].decide_quietly(&game).best().unwrap();
        game.record.play(mv);
    }
    game.record.outcome() == Some(Outcome::Checkmate { winner: Color::White })
}

#[test]
fn a_club_player_mates_with_a_queen_or_a_rook() {
    for fen in ["8/8/8/4k3/8/8/8/1Q2K3 w", "8/8/8/4k3/8/8/8/R3K3 w"] {
        assert!(mates(rated(1600, 1), fen), "{fen}");
    }
}

#[test]
fn a_casual_player_nearly_always_mates_with_a_rook() {
    let wins = (1..=30).filter(|&seed| mates(rated(950, seed), "8/8/8/4k3/8/8/8/R3K3 w")).count();
    assert!(wins >= 26, "{wins} of 30");
}

#[test]
fn every_rating_reports_real_lines_and_obeys_exclusions_and_tiny_limits() {
    for rating in [100, 799, 1500, 2800] {
        let mut game = SearchRequest::new(after("a3 h6 h3 a6"), Limits::nodes(1), Purpose::Play);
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

#[test]
fn without_a_book_the_seed_alone_decides_a_levels_game() {
    let game = |seed| {
        let mut engine = rated(1350, seed);
        engine.set_option("OwnBook", "false").unwrap();
        let start = SearchRequest::new(after(""), Limits::default(), Purpose::Play);
        play_out(&mut engine, start, 40).position().fen()
    };
    let first = game(1);
    assert_eq!(game(1), first);
    assert_ne!(game(2), first);
}

/// CI runs this on every system. Level 0 searches nothing, so this tests only the random numbers.
#[test]
fn a_seeded_game_of_random_moves_is_the_same_on_every_machine() {
    let mut engine = engine_with(&[("Level", "random"), ("Seed", "1")]);
    let game =
        play_out(&mut engine, SearchRequest::new(after(""), Limits::default(), Purpose::Play), 40);
    assert_eq!(
        game.position().fen(),
        "1rb4r/pp1p2p1/n3k2n/1P1Npp1p/1bp5/PRP1P3/1B1P1PPR/1N1QKB2 w - - 7 21"
    );
}

#[test]
fn from_1200_up_the_engine_resigns_unless_mate_is_near_or_the_game_was_set_up_as_lost() {
    let game = after("e4 e5 Nf3 Qg5 Nxg5 a6 a3 a5 h3 h6 Nf3");
    let lost = ReportedScore::Centipawns(-900);
    let resigns = |level, record: &GameRecord| Level::parse(level).unwrap().resigns(record, lost);
    assert!(resigns("1200", &game) && resigns("full", &game));
    assert!(!resigns("casual", &game) && !resigns("random", &game));
    assert!(!resigns("full", &after("e4 e5 Nf3 Qg5 Nxg5")));
    assert!(!resigns("full", &GameRecord::new(game.position().clone())));
    assert!(!Level::FULL.resigns(&game, ReportedScore::Mated(2)));
}

#[test]
fn in_the_terminal_a_lost_engine_resigns_unless_that_is_turned_off() {
    let game = |option| {
        let fen = "q7/8/8/8/7k/8/Q7/1K6 w";
        let arguments = ["play", "--level", "2000", "--fen", fen, "--option", option];
        Sandbox::new().run(&arguments, "start\nQxa8\nKa1\nKa2\nKb1\nKb2\n").success()
    };
    assert!(
        game("Seed=1").contains("Rocada 2000 resigns.\nGame over, 1-0: White wins by resignation")
    );
    assert!(!game("Resign=false").contains("resign"));
}

#[test]
fn a_beginner_who_is_a_pawn_up_declines_a_draw_that_a_master_takes() {
    let position = Position::from_fen("4k3/pppp4/8/8/8/8/PPP5/4K3 w").unwrap();
    let takes = |level, centipawns| {
        let standing = ReportedScore::Centipawns(centipawns);
        Level::parse(level).unwrap().takes_draw(&position, Color::Black, standing)
    };
    assert_eq!([takes("beginner", 0), takes("master", 0)], [false, true]);
    assert!(takes("beginner", -200) && !takes("master", 50));
}

#[test]
fn a_club_player_usually_meets_a_plain_threat_of_mate() {
    let threatened = after("e4 e5 Bc4 Nc6 d3 a6 Qh5");
    let overlooks = |san: &&String| {
        let next = threatened.position().after(threatened.position().parse_move(san).unwrap());
        next.parse_move("Qxf7").is_ok_and(|mv| !next.after(mv).has_legal_move())
    };
    assert!(
        choices(rated(1400, 0), &threatened, Purpose::Play).iter().filter(overlooks).count() < 12
    );
}

#[test]
fn a_club_player_usually_takes_a_queen_that_stays_under_attack() {
    let both_hang = record("r1b1kbnr/pp5p/2N1p1p1/2p4Q/4P3/8/PP3PPP/RqB2RK1 b kq -", "");
    for game in [after("e4 e5 Qh5 g6 a3"), both_hang] {
        let moves = choices(rated(1400, 0), &game, Purpose::Play);
        assert!(moves.iter().filter(|san| *san == "gxh5").count() > 30, "{moves:?}");
    }
}

#[test]
fn the_opponents_rating_sets_the_level_only_when_that_is_asked_for() {
    let level = |options: &[(&str, &str)]| engine_with(options).settings().playing_level().number();
    let opponent = |text| [("Level", "5"), ("MatchOpponent", "true"), ("UCI_Opponent", text)];
    assert_eq!(level(&opponent("none 1720 human Ann Alder")), 1720);
    assert_eq!(level(&opponent("BOT 3300 computer X")), 2800);
    assert_eq!(["none none human Ann", "", "0 0"].map(|text| level(&opponent(text))), [5; 3]);
    assert_eq!(level(&[("UCI_Opponent", "GM 2600 human Ann")]), 20);

    let moves = |setting| {
        let script = format!("option Seed=3\noption OwnBook=0\n{setting}\nsd 6\ngo\ngo\ngo\ngo\n");
        Sandbox::new().run(&[], script).success()
    };
    assert_eq!(moves("option MatchOpponent=1\nrating 2500 300"), moves("option Level=1"));
}

#[test]
fn a_strength_setting_that_does_not_count_is_named_once() {
    let script = "uci\nsetoption name UCI_Elo value 900\ngo depth 1\ngo depth 1\n";
    let output = Sandbox::new().run(&[], script).success();
    assert_eq!(
        output.matches("UCI_Elo is ignored: UCI_LimitStrength is off").count(),
        1,
        "{output}"
    );
}

#[test]
fn a_human_pace_changes_no_move() {
    let game = |pace| {
        let mut engine = engine_with(&[("Level", "8"), ("Seed", "5"), ("HumanPace", pace)]);
        let mut request = SearchRequest::new(after(""), Limits::default(), Purpose::Play);
        for _ in 0..24 {
            // The move began long ago, so there is nothing left to wait for.
            let control = SearchControl::new(Instant::now() - Duration::from_secs(10));
            let mv = engine.decide(&request, &control, drop).best().unwrap();
            request.record.play(mv);
        }
        request.record.position().fen()
    };
    assert_eq!(game("true"), game("false"));
}

#[test]
fn a_bad_clock_or_a_coach_for_other_rules_is_refused() {
    for clock in ["0", "ten", "5+", "5+1.5", "99999+0", "5+9999", "NaN", "inf+0"] {
        Sandbox::new().run(&["play", "--clock", clock], "").failure("such as 10+5");
    }
    Sandbox::new().run_line("play --coach --rules king-capture", "").failure("standard rules");
}
