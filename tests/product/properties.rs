//! Seeded random games and positions, compared with `shakmaty`, an independent move generator.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rocada::internals::{Bitboard, GameRecord, Move, MoveFilter, Piece, Position, Variant};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

pub const STARTS: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/pPpp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R3K2R w KQkq - 0 1",
    "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1",
    "rk1r3r/pp4pp/8/8/8/8/PP4PP/RR4KR w HBda - 0 1",
    "8/1p1p1p2/8/K1P1P1Pr/Rp1p1p1k/8/2P1P1P1/8 w - - 0 1",
    "4k3/PP4PP/8/2QQ4/3nn3/8/pp4pp/4K3 w - - 0 1",
];

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Random games from the `STARTS`. A failing case shrinks to a short game.
pub fn games(max_plies: usize) -> impl Strategy<Value = GameRecord> {
    (proptest::sample::select(&STARTS[..]), proptest::collection::vec(any::<Index>(), 0..max_plies))
        .prop_map(|(fen, choices)| {
            let mut record = GameRecord::new(Position::from_fen(fen).unwrap());
            for choice in choices {
                let moves = record.position().legal_moves();
                if !moves.is_empty() {
                    record.play(*choice.get(&moves));
                }
            }
            record
        })
}

fn oracle(position: &Position) -> Chess {
    position.fen().parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

fn sorted(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.collect();
    texts.sort();
    texts
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn moves_notation_and_endings_agree_with_the_oracle(game in games(100)) {
        for (position, played) in game.history() {
            let theirs = oracle(position);
            let uci = |mv: &shakmaty::Move| mv.to_uci(CastlingMode::Chess960).to_string();
            let their_moves = theirs.legal_moves();
            prop_assert_eq!(
                sorted(position.legal_moves().iter().map(|&mv| format!("{mv} {}", position.san(mv)))),
                sorted(their_moves.iter().map(|mv| format!("{} {}", uci(mv), SanPlus::from_move(theirs.clone(), *mv))))
            );
            let same = their_moves.iter().find(|mv| uci(mv) == played.to_string()).unwrap();
            let next = position.after(*played);
            let theirs = theirs.play(*same).unwrap();
            prop_assert_eq!(next.fen(), Fen::from_position(&theirs, EnPassantMode::Legal).to_string());
            prop_assert_eq!((next.in_check(), next.has_insufficient_material()), (theirs.is_check(), theirs.is_insufficient_material()));
        }
    }

    #[test]
    fn mailbox_maps_and_keys_always_match_a_fresh_reading(game in games(150)) {
        for (position, _) in game.history() {
            prop_assert_eq!(position, &Position::from_fen(&position.fen()).unwrap());
            for piece in Piece::ALL {
                let in_mailbox = Bitboard::FULL.into_iter().filter(|&square| position.piece_at(square) == Some(piece));
                prop_assert_eq!(in_mailbox.collect::<Bitboard>(), position.pieces(piece.color(), piece.kind()));
            }
        }
    }

    #[test]
    fn every_written_move_reads_back_and_the_stages_split_the_moves(game in games(60)) {
        for (position, _) in game.history() {
            let mut staged = Vec::new();
            for (filter, is_noisy) in [(MoveFilter::Noisy, true), (MoveFilter::Quiet, false)] {
                position.generate(filter, &mut |mv| staged.push((mv, is_noisy)));
            }
            prop_assert_eq!(staged.len(), position.legal_moves().len());
            for mv in position.legal_moves() {
                prop_assert!(staged.contains(&(mv, position.is_noisy(mv))));
                for text in [position.san(mv), mv.coordinates(Variant::Chess960), mv.coordinates(position.implied_variant())] {
                    prop_assert_eq!(position.parse_move(&text), Ok(mv));
                }
            }
        }
    }

    #[test]
    fn exactly_the_generated_moves_pass_as_table_moves(game in games(40)) {
        for (position, _) in game.history() {
            let accepted = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
            let bits = |mv: Move| mv.bits().to_string();
            prop_assert_eq!(sorted(accepted.map(bits)), sorted(position.legal_moves().into_iter().map(bits)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_the_fen_reader_accepts_can_be_played(
        game in games(30),
        edits in proptest::collection::vec((any::<Index>(), "[pnbrqkPNBRQK1-9/ wa-hA-Hé-]{0,2}"), 1..4),
        text in "[a-hKQRBNOx0-8=+#é -]{0,7}",
    ) {
        let mut pieces: Vec<_> = game.position().fen().chars().map(String::from).collect();
        for (index, replacement) in edits {
            *index.get_mut(&mut pieces) = replacement;
        }
        if let Ok(position) = Position::from_fen(&pieces.concat()) {
            prop_assert_eq!(&Position::from_fen(&position.fen()).unwrap(), &position);
            prop_assert!(position.parse_move(&text).ok().is_none_or(|mv| position.is_legal(mv)));
            for mv in position.legal_moves() {
                prop_assert!(Position::from_fen(&position.after(mv).fen()).is_ok());
            }
        }
    }
}
