//! Play with the Syzygy tables of up to four pieces.

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use rocada::internals::{
    Color, Engine, Limits, Move, Outcome, PieceKind, Position, Purpose, ReportedScore, Wdl,
    is_known_draw,
};

use crate::games::{self, assert_real_lines, ending, play_out, record, request};
use crate::{ENGINE, data, engine_with};

/// Every table of three and four pieces, and no other.
const TABLES: &str = "data/syzygy/regular";
const MATERIALS: &[&str] = &[
    "KQk", "KRk", "KPk", "KBNk", "KBBk", "KRRk", "KQRk", "KRPk", "KPPk", "KBPk", "KNPk", "KQkr",
    "KQkp", "KQkn", "KRkb", "KRkn", "KRkp", "KPkp", "KNkp", "KBkp", "KQkq",
];
const WHITE_MATES: Option<Outcome> = Some(Outcome::Checkmate { winner: Color::White });

fn with_tables() -> Engine {
    engine_with("SyzygyPath", TABLES)
}

fn with_wdl_files_only() -> (Engine, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for path in fs::read_dir(data(TABLES)).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "rtbw") {
            fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
    }
    (games::engine_with(&[("SyzygyPath", folder.path().to_str().unwrap())]), folder)
}

fn samples<S: Strategy>(count: usize, strategy: S) -> Vec<S::Value> {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() };
    let mut runner = TestRunner::new(config);
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn probes_agree_with_the_published_values() {
    let engine = with_tables();
    let text = fs::read_to_string(data("data/endgame.epd")).unwrap();
    assert_eq!(text.lines().count(), 200);
    for line in text.lines() {
        let position = Position::from_fen(line.split(" wdl_table").next().unwrap()).unwrap();
        let tables = engine.tablebase().unwrap();
        let wdl = tables.wdl(&position).unwrap().number();
        let dtz = tables.dtz(&position).unwrap().plies;
        assert!(line.contains(&format!("; wdl {wdl}; dtz {dtz};")), "{line}: {wdl} {dtz}");
    }
}

#[test]
fn no_move_worsens_the_result_at_any_half_move_count() {
    let reference = with_tables();
    let mut with_dtz = with_tables();
    let (mut wdl_only, _folder) = with_wdl_files_only();
    let tables = reference.tablebase().unwrap();
    let result = |position: &Position, uses_clock: bool| match position.outcome() {
        Some(Outcome::Checkmate { .. }) => Wdl::Loss,
        Some(_) => Wdl::Draw,
        None if uses_clock => tables.dtz(position).unwrap().result_at(position.halfmove_clock()),
        None => tables.wdl(position).unwrap(),
    };
    let points = |result: Wdl| i32::from(result == Wdl::Win) - i32::from(result == Wdl::Loss);
    for (position, clock) in samples(600, (ending(MATERIALS), 0..100_u32)) {
        let fen = format!("{} {clock} 80", position.epd());
        let request = request(&fen, Limits::depth(2), Purpose::Play);
        for (engine, uses_clock) in [(&mut with_dtz, true), (&mut wdl_only, false)] {
            let position = request.record.position();
            let after = |mv| points(-result(&position.after(mv), uses_clock));
            let chosen = assert_real_lines(engine, &request).pop().unwrap().moves[0];
            let best = position.legal_moves().into_iter().map(after).max().unwrap();
            assert_eq!(after(chosen), best, "{chosen} in {fen}");
        }
    }
}

/// A pawn or a minor piece may rightly be left behind, where that queens sooner.
#[test]
fn won_endings_are_won_and_no_rook_or_queen_is_given_away() {
    let reference = with_tables();
    let (mut wdl_only, _folder) = with_wdl_files_only();
    let is_won = |position: &Position| {
        let wdl = reference.tablebase().unwrap().wdl(position);
        position.side_to_move() == Color::White && wdl == Some(Wdl::Win)
    };
    let is_gift = |(position, mv): &&(Position, Move)| {
        position.side_to_move() == Color::Black
            && matches!(position.captured(*mv), Some(PieceKind::Rook | PieceKind::Queen))
    };
    let starts = samples(48, ending(&MATERIALS[3..]).prop_filter("not won", is_won));
    let wins_and_gifts = |attacker: &mut Engine| {
        let mut defender = with_tables();
        let mut wins = 0;
        let mut gifts = 0;
        // The evaluator chooses among the moves that the tables allow, and this one never changes.
        attacker.set_option("Evaluator", "classic").unwrap();
        defender.set_option("Evaluator", "classic").unwrap();
        for start in &starts {
            let mut game = request(&start.fen(), Limits::nodes(10_000), Purpose::Play);
            while game.record.outcome().is_none() {
                let engine = if game.record.plies().is_multiple_of(2) {
                    &mut *attacker
                } else {
                    &mut defender
                };
                let mv = engine.decide_quietly(&game).best().unwrap();
                game.record.play(mv);
            }
            wins += usize::from(game.record.outcome() == WHITE_MATES);
            gifts += game.record.history().iter().filter(is_gift).count();
        }
        (wins, gifts)
    };
    assert_eq!(wins_and_gifts(&mut with_tables()), (48, 0));
    // Without distances, so short a search may now and then run out of moves.
    let (wins, gifts) = wins_and_gifts(&mut wdl_only);
    assert!(wins >= 45 && gifts == 0, "{wins} wins, {gifts} gifts");
}

#[test]
fn tables_mate_at_depth_2_against_the_best_defence() {
    for fen in ["8/8/2rk4/8/8/8/8/Q6K w", "K7/8/8/4k3/4r3/8/8/7Q w", "8/8/8/3k4/8/8/8/BN5K w"] {
        let start = request(fen, Limits::depth(2), Purpose::Play);
        assert_eq!(play_out(&mut with_tables(), start, usize::MAX).outcome(), WHITE_MATES, "{fen}");
    }
}

#[test]
fn a_short_mate_beats_the_quickest_capture_even_after_a_repetition_or_outside_the_tables() {
    for (fen, moves) in [
        ("5k2/6R1/7R/8/8/8/8/3K4 w", ""),
        ("4k3/6R1/7R/8/8/8/8/3K4 b", "Kf8 Rgg6 Ke8 Rg7 Kf8"),
        ("5k2/6R1/7R/8/8/8/P7/3K4 w", ""),
    ] {
        let mut game = request(fen, Limits::nodes(50_000), Purpose::Play);
        game.record = record(fen, moves);
        let found = with_tables().decide_quietly(&game).score;
        assert_eq!(found, Some(ReportedScore::Mates(2)), "{fen} {moves}");
    }
}

#[test]
fn the_solved_endings_agree_with_the_tables() {
    let reference = with_tables();
    let mut engine = games::engine_with(&[]);
    let tables = reference.tablebase().unwrap();
    for position in samples(300, ending(&["KQk", "KRk", "KBBk", "KBNk"])) {
        let line =
            engine.decide_quietly(&request(&position.fen(), Limits::depth(1), Purpose::Play));
        let dtz = tables.dtz(&position).unwrap().plies;
        let mates = line.score != Some(ReportedScore::DRAW);
        let plies = if mates { line.moves.len() as i32 } else { 0 };
        // The tables may round a distance down by one ply.
        assert!((0..=1).contains(&(plies - dtz.abs())), "{}", position.fen());
    }
    for position in samples(3000, ending(&["KPk", "Kkp"])) {
        let is_drawn = tables.wdl(&position) == Some(Wdl::Draw);
        let strong = !position.bare_king().unwrap();
        assert_eq!(is_known_draw(&position, strong), is_drawn, "{}", position.fen());
    }
}

#[test]
fn the_known_draws_with_pawns_are_seldom_wins() {
    let reference = with_tables();
    let mut called_drawn = samples(40_000, ending(&["KBPk", "KNPk", "KPPk"]));
    called_drawn.retain(|it| is_known_draw(it, Color::White));
    let is_won = |position: &&Position| {
        let wdl = reference.tablebase().unwrap().wdl(position).unwrap();
        wdl == if position.side_to_move() == Color::White { Wdl::Win } else { Wdl::Loss }
    };
    let wins: Vec<_> = called_drawn.iter().filter(is_won).map(Position::fen).collect();
    assert!(called_drawn.len() > 100 && wins.len() * 50 < called_drawn.len(), "{wins:?}");
}

#[test]
fn tables_respect_the_fifty_move_rule_and_reach_into_the_search() {
    let score = |fen: &str| {
        let request = request(fen, Limits::depth(5), Purpose::Play);
        with_tables().decide_quietly(&request).score.unwrap().as_centipawns()
    };
    let position = Position::from_fen("8/8/2rk4/8/8/8/8/Q6K w").unwrap();
    let dtz = with_tables().tablebase().unwrap().dtz(&position).unwrap().plies;
    let at = |clock| score(&format!("{} {clock} 80", position.epd()));
    assert_eq!([at(0), at(99 - dtz), at(101 - dtz)], [9800, 9800, 0]);
    assert_eq!(score("8/8/2rk4/8/8/8/p7/Q6K w - - 0 1"), 9800);
}

#[test]
fn a_piece_against_a_piece_is_solved_as_the_tables_have_it() {
    const ONE_EACH: &[&str] =
        &["KQkq", "KQkr", "KQkb", "KQkn", "KRkr", "KRkb", "KRkn", "KBkn", "KRkq", "KNkr"];
    let reference = with_tables();
    let mut engine = games::engine_with(&[]);
    for position in samples(3000, ending(ONE_EACH)) {
        let request = request(&position.fen(), Limits::depth(1), Purpose::Analyse);
        let found = engine.decide_quietly(&request).score.unwrap();
        let dtz = reference.tablebase().unwrap().dtz(&position).unwrap().plies;
        assert_eq!(found.as_centipawns().signum(), dtz.signum(), "{}", position.fen());
        // The tables may round a distance down by one ply.
        let excess = found.dtz().map_or(0, |plies| plies as i32 - dtz.abs());
        assert!((0..=1).contains(&excess), "{}: {found:?}", position.fen());
    }
}

#[test]
fn without_tables_a_piece_beats_a_piece_whenever_the_fifty_moves_allow() {
    let mut attacker = games::engine_with(&[]);
    let mut defender = with_tables();
    let mut wins = 0;
    for start in samples(120, ending(&["KQkr", "KQkb", "KQkn", "KRkb", "KRkn"])) {
        let dtz = defender.tablebase().unwrap().dtz(&start).unwrap().plies;
        if dtz <= 0 || start.side_to_move() != Color::White {
            continue;
        }
        // The win has no move to spare.
        let fen = format!("{} {} 80", start.epd(), 99 - dtz);
        let mut game = request(&fen, Limits::depth(2), Purpose::Play);
        while game.record.outcome().is_none() {
            let is_white = game.record.plies().is_multiple_of(2);
            let engine = if is_white { &mut attacker } else { &mut defender };
            let mv = engine.decide_quietly(&game).best().unwrap();
            game.record.play(mv);
        }
        assert_eq!(game.record.outcome(), WHITE_MATES, "{fen}");
        wins += 1;
    }
    assert!(wins >= 30, "{wins}");
}

#[test]
fn wdl_files_alone_keep_the_result_once_the_half_move_clock_runs() {
    let (mut engine, _folder) = with_wdl_files_only();
    let request = request("8/8/8/2k5/8/1p6/8/R3K3 w - - 17 60", Limits::depth(3), Purpose::Analyse);
    assert_eq!(engine.decide_quietly(&request).score, Some(ReportedScore::TablebaseWin(None)));
}

/// The stdout and stderr of a command that succeeds with these `tables`.
fn output_with(tables: &std::path::Path, arguments: &[&str]) -> (String, String) {
    let option = format!("--option=SyzygyPath={}", tables.display());
    let output = Command::new(ENGINE).args(arguments).arg(option).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_tablebase_win_is_called_that_with_its_distance() {
    let fen = "8/8/8/2K5/8/1P6/8/r3k3 b - - 0 60";
    let (text, _) = output_with(&data(TABLES), &["analyse", "--nodes=2000", "--fen", fen]);
    assert!(text.contains("\ntablebase win for Black, DTZ ") && !text.contains("98.00"), "{text}");
}

#[test]
fn a_damaged_table_is_named_once_even_if_only_the_search_meets_it() {
    let (_, folder) = with_wdl_files_only();
    let table = folder.path().join("KRvKP.rtbw");
    fs::copy(&table, folder.path().join("KRvKP - Copy.rtbw")).unwrap();
    let head = fs::read(&table).unwrap()[..80].to_vec();
    fs::remove_file(&table).unwrap();
    fs::write(&table, head).unwrap();
    for fen in ["8/8/8/2k5/8/1p6/8/R3K3 w", "8/8/8/2k5/8/1p6/p7/R3K3 w"] {
        let (_, warnings) = output_with(folder.path(), &["analyse", "--nodes=9000", "--fen", fen]);
        assert_eq!(warnings, "engine: warning: the table KRvKP is damaged\n", "{fen}");
    }
}
