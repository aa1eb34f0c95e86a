//! Cases of the rules and of FEN that chess programs have really got wrong.

use rocada::internals::notation::{FenError, MoveError};
use rocada::internals::{Color, Outcome, Position, SetupError, Square, Variant, perft};

use crate::games::record;

fn move_error(fen: &str, text: &str) -> MoveError {
    Position::from_fen(fen).unwrap().parse_move(text).unwrap_err()
}

fn perft_counts(fen: &str) -> [u64; 3] {
    [1, 2, 3].map(|depth| perft(&Position::from_fen(fen).unwrap(), depth))
}

#[test]
fn en_passant_may_not_open_the_rank() {
    let fen = "8/8/8/8/1k1pP2R/8/8/4K3 b - e3 0 1";
    assert!(record(fen, "").position().parse_move("d4e3").is_err());
    assert_eq!(perft_counts(fen), [9, 133, 923]);
}

#[test]
fn a_castling_right_without_a_rook_is_dropped() {
    let fen = "4k3/8/8/8/8/8/4P3/R3K3 w KQ - 0 1";
    assert_eq!(record(fen, "").position().fen(), "4k3/8/8/8/8/8/4P3/R3K3 w Q - 0 1");
    assert_eq!(move_error(fen, "e1g1"), MoveError::NoCastlingRight);
    assert_eq!(record(fen, "e1c1").position().fen(), "4k3/8/8/8/8/8/4P3/2KR4 b - - 1 1");
    assert_eq!(perft_counts(fen), [17, 76, 1396]);
}

#[test]
fn only_a_legal_en_passant_makes_a_position_differ() {
    let moves = "d7d5 g1f3 g8h8 f3g1 h8g8 g1f3 g8h8 f3g1 h8g8";
    assert_eq!(
        record("4r1k1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1", moves).outcome(),
        Some(Outcome::Repetition)
    );
    let unpinned = "r5k1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1";
    assert_eq!(record(unpinned, moves).outcome(), None);
    assert_eq!(record(unpinned, &format!("{moves} g1f3")).outcome(), Some(Outcome::Repetition));
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    let fen = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80";
    assert_eq!(record(fen, "a1a8").outcome(), Some(Outcome::Checkmate { winner: Color::White }));
    assert_eq!(record(fen, "a1a7").outcome(), Some(Outcome::FiftyMoves));
}

#[test]
fn the_counters_outgrow_a_byte_and_never_wrap() {
    for (before, after, outcome) in [
        ("255 1000", "256 1001", Some(Outcome::FiftyMoves)),
        ("3 300", "4 301", None),
        ("4294967295 4294967295", "4294967295 4294967295", Some(Outcome::FiftyMoves)),
    ] {
        let record = record(&format!("7k/8/8/8/8/8/R7/K7 b - - {before}"), "h8g8");
        assert_eq!(record.position().fen(), format!("6k1/8/8/8/8/8/R7/K7 w - - {after}"));
        assert_eq!(record.outcome(), outcome);
    }
}

#[test]
fn nine_queens_fit_the_move_list() {
    let fen = "1Q1Q2rk/5Qpp/Q6R/N1Q5/B3Q1K1/N5Q1/3Q4/BR3Q2 w - - 0 1";
    assert_eq!(perft_counts(fen), [209, 655, 122_370]);
    let position = Position::from_fen(fen).unwrap();
    let mut mates: Vec<_> = position.legal_moves().iter().map(|&mv| position.san(mv)).collect();
    mates.retain(|san| san.ends_with('#'));
    mates.sort();
    assert_eq!(mates, ["Bxg7#", "Qdxg8#", "Qfxg8#", "Qxg7#", "Qxh7#", "Rxh7#"]);
}

#[test]
fn material_is_dead_only_if_no_mate_exists() {
    assert_eq!(
        record("4k3/8/2b5/8/8/5B2/8/4K3 w - - 0 1", "").outcome(),
        Some(Outcome::InsufficientMaterial)
    );
    assert_eq!(record("4k3/8/3b4/8/8/5B2/8/4K3 w - - 0 1", "").outcome(), None);
    assert_eq!(record("4k3/8/2n5/8/8/5N2/8/4K3 w - - 0 1", "").outcome(), None);
}

#[test]
fn a_chess960_rook_may_be_the_kings_only_shield() {
    let fen = "6k1/8/8/8/8/8/8/rR2K3 w B - 0 1";
    assert_eq!(move_error(fen, "e1b1"), MoveError::CastlingThroughCheck);
    assert_eq!(perft_counts(fen), [8, 99, 1414]);
}

#[test]
fn x_fen_names_an_inner_rook_by_its_file_and_standard_chess_drops_it() {
    let position = Position::from_fen("rr2k2r/8/8/8/8/8/8/RR2K2R w HBha - 0 1").unwrap();
    assert_eq!(position.fen(), "rr2k2r/8/8/8/8/8/8/RR2K2R w KBkq - 0 1");
    assert_eq!(
        position.restricted_to(Variant::Standard).fen(),
        "rr2k2r/8/8/8/8/8/8/RR2K2R w Kkq - 0 1"
    );
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    let bad = |field, text: &str| FenError::BadField { field, text: text.to_owned() };
    for (fen, cause) in [
        ("8/8/8/8/8/8/4P3/4K3 w - - 0 1", SetupError::NoKing(Color::Black).into()),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", SetupError::WaitingSideInCheck(Color::Black).into()),
        ("4k3/8/8/8/8/8/8/3KK3 w", SetupError::SeveralKings(Color::White).into()),
        ("4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 w", SetupError::TooManyPieces(Color::White).into()),
        ("P3k3/8/8/8/8/8/8/4K3 w", SetupError::PawnOnBackRank(Square::new(0, 7)).into()),
        ("4k3/8/8/8/8/8/4K3 w", FenError::RankCount(7)),
        ("4k4/8/8/8/8/8/8/4K3 w", FenError::RankLength(8)),
        ("4k3/8/8/8/8/8/8/4X3 w", FenError::UnknownPiece('X')),
        ("4k3/8/8/8/8/8/8/4K3", FenError::MissingField("side to move")),
        ("4k3/8/8/8/8/8/8/4K3 w Z", bad("castling field", "Z")),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", bad("en passant square", "e9")),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", bad("half-move clock", "-1")),
    ] {
        assert_eq!(Position::from_fen(fen), Err(cause), "{fen}");
    }
}

#[test]
fn moves_are_read_as_people_write_them() {
    let position = Position::from_fen("r3k3/1P6/8/3pP3/2p5/1P3N2/4B3/R3K2R w KQ d6").unwrap();
    for (texts, expected) in [
        ("O-O|0-0|o-o|e1g1|e1h1|O-O+", "e1h1"),
        ("Nd4|nd4|Nf3-d4|f3d4|f3 d4|Nfd4|N3d4!?|F3D4", "f3d4"),
        ("exd6|ed6|exd6 e.p.|exd6ep|e5d6", "e5d6"),
        ("bxa8=N|bxa8N|b7a8n|ba8(N)|bxa8/N", "b7a8n"),
        ("bxc4|b3c4", "b3c4"),
        ("Bxc4|Be2c4", "e2c4"),
        ("bd3|Bd3", "e2d3"),
        ("b8=B|b8b|B7B8B", "b7b8b"),
    ] {
        for text in texts.split('|') {
            assert_eq!(
                position.parse_move(text).map(|mv| mv.to_string()).as_deref(),
                Ok(expected),
                "{text}"
            );
        }
    }
}
