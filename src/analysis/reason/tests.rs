//! The words for given lines. No search runs here, so every sentence is known in full.

use super::*;

const LEVEL: ReportedScore = ReportedScore::DRAW;
const WON: ReportedScore = ReportedScore::Centipawns(600);
const LOST: ReportedScore = ReportedScore::Centipawns(-600);

fn start(fen: &str) -> GameRecord {
    GameRecord::new(Position::from_fen(fen).unwrap())
}

fn scored_line(record: &GameRecord, line: &str, score: ReportedScore) -> ScoredLine {
    let mut position = record.position().clone();
    let play = |san| {
        let mv = position.parse_move(san).unwrap();
        position.play(mv);
        mv
    };
    ScoredLine { score, line: line.split(' ').map(play).collect() }
}

/// Of the move that begins the line `played`, where the line `best` would have kept the game level.
fn of_losing_move(fen: &str, played: &str, best: &str) -> Explanation {
    let record = start(fen);
    let comparison =
        MoveComparison::new(scored_line(&record, played, LOST), scored_line(&record, best, LEVEL));
    explain(&record, &comparison)
}

#[test]
fn each_motif_is_named_and_put_into_words() {
    #[rustfmt::skip]
    let cases = [
        ("6k1/pp3pbp/6p1/8/8/5N2/PP3PPP/6K1 w", "Nd4 Bxd4 b3 Kf8", "b3 Kf8", "hangingPiece",
            "This leaves the knight on d4 undefended: Bxd4 wins it."),
        ("r5k1/ppp2ppp/8/8/8/4B3/P4PPP/6K1 w", "Bxa7 Rxa7 g3 Kf8", "a3 Kf8", "hangingPiece",
            "This leaves the bishop on a7 undefended: Rxa7 wins a bishop for a pawn."),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b", "h6 Nc7+ Kd7 Nxa8 Kd6", "Kd7 Kf1", "fork",
            "It allows Nc7+, which forks king and rook and wins a rook."),
        ("r7/p5pp/4k3/8/8/8/PP2B1PP/6K1 b", "Kd5 Bf3+ Kd4 Bxa8 Kd3", "Rb8 b3", "skewer",
            "It allows Bf3+, which skewers king and rook and wins a rook."),
        ("4k3/pp3ppp/2q5/8/8/8/PP1B1PPP/3R2K1 b", "Qe6 Re1 Kd7 Rxe6 Kxe6 Kf1", "Kf8 Be3", "pin",
            "It allows Re1, which pins the queen on e6 to the king and wins the queen for a rook."),
        ("6k1/pp3ppp/4q3/8/8/3B4/PP3PPP/3R1K2 b", "Qd6 Bxh7+ Kxh7 Rxd6 g6", "g6 b3", "discoveredAttack",
            "It allows Bxh7+, which uncovers an attack on the queen on d6 and wins the queen and a pawn for a bishop."),
        ("2k4r/ppp2ppp/8/8/8/4B3/P4PPP/R5K1 w", "Bxa7 b6 Kf1 Kb7 Ke2 Kxa7 Kd3", "Kf1 Kb8", "trappedPiece",
            "It allows b6: after Kf1, Kb7 traps the bishop on a7 and wins a bishop for a pawn."),
        ("2k4r/ppp2ppp/8/8/8/4B3/P4PPP/R5K1 w", "Bxa7 b6 Bxb6 cxb6 Kf1", "Kf1 Kb8", "trappedPiece",
            "It allows b6, which traps the bishop on a7 and wins a bishop for two pawns. White goes from level to losing."),
        ("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b", "Rd2 Re8#", "Kf8 Kf1", "backRankMate",
            "It allows Re8#, which is checkmate on the back rank."),
        ("r5k1/1P3ppp/8/8/8/7P/5PP1/6K1 b", "Ra2 b8=Q#", "Rb8 Kf1", "promotion",
            "It allows b8=Q#, which is checkmate on the back rank."),
        ("1r6/1P3ppk/7p/8/8/7P/5PP1/1R4K1 b", "Rd8 b8=Q Rxb8 Rxb8 Kg6", "Kg6 Kf1", "promotion",
            "It allows b8=Q, which wins a rook for a pawn after Rxb8 Rxb8."),
    ];
    for (fen, played, best, motif, reason) in cases {
        let explanation = of_losing_move(fen, played, best);
        assert_eq!(explanation.reason.unwrap(), reason);
        let names = Vec::from_iter(explanation.motifs.iter().map(|motif| motif.names().0));
        assert!(names.contains(&motif), "{played}: {names:?}");
    }
}

#[test]
fn the_only_move_is_set_against_what_the_next_best_leaves_or_allows() {
    let praised = |fen, best, worth, next| {
        let record = start(fen);
        let runner_up = scored_line(&record, next, LOST);
        praise(&record, &scored_line(&record, best, worth), &runner_up).reason.unwrap()
    };
    assert_eq!(
        praised("q3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w", "Nc7+ Kd7 Nxa8 Kd6", WON, "Kf1 Kd7"),
        "No other move keeps the advantage. The next best, Kf1, leaves White losing."
    );
    assert_eq!(
        praised("rn4k1/pp3p1p/5PpQ/8/1b6/8/PP4PP/7K b", "Bf8 Qh4", LEVEL, "Nc6 Qg7#"),
        "No other move holds. The next best, Nc6, allows Qg7#, which is checkmate."
    );
}
