use super::Term::*;
use super::*;

/// White's value of a term, in a position given by its pieces and optionally its castling rights.
const CASES: &[(Term, &str, i32)] = &[
    (Material, "7k/8/8/8/8/8/P7/K7 w", 20_100),
    (Material, "7k/8/8/8/8/8/N7/K7 w", 20_320),
    (Material, "7k/8/8/8/8/8/B7/K7 w", 20_330),
    (Material, "7k/8/8/8/8/8/R7/K7 w", 20_500),
    (Material, "7k/8/8/8/8/8/Q7/K7 w", 20_900),
    (Placement, "7k/8/8/8/3N4/8/8/3K4 w", 30),
    (Placement, "7k/8/8/8/8/8/8/N2K4 w", -30),
    (RookTrapped, "4k3/8/8/8/8/8/5PPP/5K1R w", -75),
    (RookTrapped, "4k3/8/8/8/8/8/5PPP/4K2R w K", 0),
    (RookTrapped, "4k3/8/8/8/8/8/5PP1/5K1R w", 0),
    (RookFreeRank, "4k3/p7/8/8/R7/8/8/4K3 w", 10),
    (RookFreeFile, "4k3/p7/8/8/R7/8/8/4K3 w", 0),
    (RookFreeFile, "4k3/8/8/8/8/8/8/R3K3 w", 10),
    (RookMobility, "4k3/p7/8/8/R7/8/8/4K3 w", 12),
    (RookMobility, "4k3/8/8/8/8/8/8/R3K3 w", 6),
    (RooksAligned, "4k3/8/8/8/R7/8/8/R3K3 w", 5),
    (RooksAligned, "4k3/8/8/8/8/8/R6R/4K3 w", 5),
    (RooksAligned, "4k3/8/8/8/8/8/7R/R3K3 w", 0),
    (BishopMobility, "4k3/8/8/8/3B4/8/8/4K3 w", 26),
    (BishopBlocked, "4k3/B7/1p6/8/8/8/8/4K3 w", -150),
    (BishopBlocked, "4k3/7B/6p1/8/8/8/8/4K3 w", -150),
    (BishopBlocked, "4k3/B7/8/1p6/8/8/8/4K3 w", 0),
    (BishopPair, "4k3/8/8/8/8/8/8/2B1KB2 w", 40),
    (BishopPair, "4k3/8/8/8/8/8/8/2B1K3 w", 0),
    (KnightMobility, "4k3/8/8/8/3N4/8/4P3/4K3 w", 14),
    (KnightPair, "4k3/8/8/8/8/8/8/1N2K1N1 w", 10),
    (QueenMobility, "4k3/8/8/8/3Q4/8/8/4K3 w", 54),
    (QueenAttacked, "4k3/8/8/2p5/3Q4/8/8/4K3 w", -40),
    (QueenAttacked, "4k3/8/8/3p4/3Q4/8/8/4K3 w", 0),
    (PawnIsolated, "4k3/8/8/8/1P6/P7/4P3/4K3 w", -15),
    (PawnBlocked, "4k3/8/8/p7/PP6/8/8/4K3 w", -40),
    (PawnDoubled, "4k3/8/P7/8/P7/8/PP6/4K3 w", -40),
    (PawnShield, "4k3/8/8/8/8/6P1/5P1P/6K1 w", 0),
    (PawnShield, "4k3/8/8/8/6P1/8/5P1P/6K1 w", -10),
    (PawnShield, "4k3/8/8/8/6PP/8/5P2/6K1 w", -20),
    (PawnShield, "4k3/8/8/8/5PPP/8/8/6K1 w", -30),
    (PawnShield, "4k3/8/8/8/8/8/5PPP/1K6 w", -45),
    (CastlingRights, "4k3/8/8/8/8/8/8/R3K2R w KQ", 0),
    (CastlingRights, "4k3/8/8/8/8/8/8/R3K2R w Q", -25),
    (CastlingRights, "4k3/8/8/8/8/8/8/R3K2R w K", -20),
    (CastlingRights, "4k3/8/8/8/8/8/8/R3K2R w", -35),
    (CastlingRights, "4k3/8/8/8/8/8/8/R4RK1 w", 0),
    (NotCastled, "4k3/8/8/8/8/8/8/R3K2R w KQ", -40),
    (NotCastled, "4k3/8/8/8/8/8/8/R5KR w", -40),
    (NotCastled, "4k3/8/8/8/8/8/8/2KR3R w", 0),
    (KingUncovered, "4k3/8/8/8/8/8/4P3/4K3 w", -30),
    (KingUncovered, "4k3/8/8/8/8/8/3PP3/4K3 w", 0),
    (KingInCheck, "4k3/4r3/8/8/8/8/8/4K3 w", -50),
];

/// The same position with the colours exchanged.
fn mirrored(fen: &str) -> String {
    let swap_case = |letter: char| {
        if letter.is_ascii_uppercase() {
            letter.to_ascii_lowercase()
        } else {
            letter.to_ascii_uppercase()
        }
    };
    let swapped: String = fen.chars().map(swap_case).collect();
    let (pieces, rest) = swapped.split_once(" W").unwrap();
    format!("{} b{rest}", pieces.rsplit('/').collect::<Vec<_>>().join("/"))
}

#[test]
fn each_term_has_its_weight_for_either_colour() {
    for &(term, fen, expected) in CASES {
        for (color, fen) in [(Color::White, fen), (Color::Black, &mirrored(fen))] {
            let terms = Terms::of(&Position::from_fen(fen).unwrap(), color);
            assert_eq!(terms.get(term), expected, "{} in {fen}", term.name());
        }
    }
}

#[test]
fn no_term_is_left_untested() {
    for &term in Term::ALL {
        let is_tested = CASES.iter().any(|&(tested, _, value)| tested == term && value != 0);
        assert!(is_tested, "{}", term.name());
    }
}

#[test]
fn the_start_is_level_and_the_score_is_the_movers() {
    assert_eq!(evaluate(&Position::default()), 0);
    let score = |fen| evaluate(&Position::from_fen(fen).unwrap());
    assert!(score("4k3/8/8/8/8/8/8/R3K3 w") > 400);
    assert_eq!(score("4k3/8/8/8/8/8/8/R3K3 b"), -score("4k3/8/8/8/8/8/8/R3K3 w"));
}
