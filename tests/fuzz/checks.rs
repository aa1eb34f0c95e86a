//! What several fuzzers share.

use rocada::internals::Position;

/// Castling, en passant, promotions, pins, and many pieces that can reach one square.
const FENS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/pPpp1ppp/1b3nbN/nP2pP2/BB2P3/q4N2/Pp1P2PP/R3K2R w KQkq e6 0 1",
    "rk1r3r/pp4pp/8/8/8/8/PP4PP/RR4KR b HBda - 0 1",
    "8/8/8/8/Rp1p3k/8/2P1P3/K7 w - - 99 90",
    "7k/PP4pp/2Q1Q3/8/2Q1Q3/1N3N2/8/K7 w - - 0 1",
];

pub fn positions() -> [Position; FENS.len()] {
    FENS.map(|fen| Position::from_fen(fen).unwrap())
}

/// Checks that a position survives a round trip through FEN, as do its moves through SAN and the
/// positions after them.
pub fn check_playable(position: &Position) {
    assert_eq!(&Position::from_fen(&position.fen()).unwrap(), position);
    for mv in position.legal_moves() {
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
        let next = position.after(mv);
        assert_eq!(Position::from_fen(&next.fen()).unwrap().key(), next.key());
    }
}

/// The lines of a dialogue, but none that would open a file or take much memory.
pub fn harmless_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| {
        let compact = line.split_whitespace().collect::<String>().to_ascii_lowercase();
        let costly = ["file", "path", "hash", "memory", "threads", "cores"];
        !costly.iter().any(|word| compact.contains(word))
    })
}
