//! The words for given lines. No search runs here, so every sentence is known in full.

use super::*;
use crate::board::Position;
use crate::game::ReportedScore;

const LEVEL: ReportedScore = ReportedScore::DRAW;
const WON: ReportedScore = ReportedScore::Centipawns(600);
const WORSE: ReportedScore = ReportedScore::Centipawns(-130);
const LOST: ReportedScore = ReportedScore::Centipawns(-600);

/// A mistake, with the line after it and the line of the best move.
struct Case {
    fen: &'static str,
    played: &'static str,
    best: &'static str,
}

fn start(fen: &str) -> GameRecord {
    GameRecord::new(Position::from_fen(fen).unwrap())
}

fn scored_line(position: &Position, line: &str, score: ReportedScore) -> ScoredLine {
    let mut position = position.clone();
    let play = |san| {
        let mv = position.parse_move(san).unwrap_or_else(|_| panic!("{san} in {line}"));
        position.play(mv);
        mv
    };
    ScoredLine { score, moves: line.split(' ').map(play).collect() }
}

impl Case {
    fn comparison(&self, best: ReportedScore, played: ReportedScore) -> MoveComparison {
        let position = &Position::from_fen(self.fen).unwrap();
        MoveComparison::new(
            scored_line(position, self.played, played),
            scored_line(position, self.best, best),
        )
    }

    fn explained(&self, best: ReportedScore, played: ReportedScore) -> Explanation {
        explain(&start(self.fen), &self.comparison(best, played), &Evidence::default())
    }

    fn reason(&self, best: ReportedScore, played: ReportedScore) -> String {
        self.explained(best, played).reason.unwrap()
    }
}

/// Insists that each reason starts with the given sentence, and shows all that do not.
fn assert_reasons(
    best_score: ReportedScore,
    played_score: ReportedScore,
    cases: &[[&'static str; 4]],
) {
    let mut wrong = Vec::new();
    for &[fen, played, best, expected] in cases {
        let reason = Case { fen, played, best }.reason(best_score, played_score);
        if !reason.starts_with(expected) {
            wrong.push(format!("{played}: {reason}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_motif_is_named_and_put_into_words() {
    #[rustfmt::skip]
    let cases = [
        ("6k1/pp3pbp/6p1/8/8/5N2/PP3PPP/6K1 w", "Nd4 Bxd4 b3 Kf8", "b3 Kf8", Motif::HangingPiece,
            "This leaves the knight on d4 undefended: Bxd4 wins it."),
        ("r5k1/ppp2ppp/8/8/8/4B3/P4PPP/6K1 w", "Bxa7 Rxa7 g3 Kf8", "a3 Kf8", Motif::HangingPiece,
            "This leaves the bishop on a7 undefended: Rxa7 wins a bishop for a pawn."),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b", "h6 Nc7+ Kd7 Nxa8 Kd6", "Kd7 Kf1", Motif::Fork,
            "It allows Nc7+, which forks the king on e8 and the rook on a8 and wins a rook. Kd7 was better: it prevents Nc7+."),
        ("r7/p5pp/4k3/8/8/8/PP2B1PP/6K1 b", "Kd5 Bf3+ Kd4 Bxa8 Kd3", "Rb8 b3", Motif::Skewer,
            "It allows Bf3+, which skewers the king on d5 and the rook on a8 and wins a rook."),
        ("4k3/pp3ppp/2q5/8/8/8/PP1B1PPP/3R2K1 b", "Qe6 Re1 Kd7 Rxe6 Kxe6 Kf1", "Kf8 Be3", Motif::Pin,
            "It allows Re1, which pins the queen on e6 to the king on e8 and wins the queen for a rook."),
        ("6k1/pp3ppp/4q3/8/8/3B4/PP3PPP/3R1K2 b", "Qd6 Bxh7+ Kxh7 Rxd6 g6", "g6 b3", Motif::DiscoveredAttack,
            "It allows Bxh7+, which uncovers an attack on the queen on d6 and wins the queen and a pawn for a bishop."),
        ("2k4r/ppp2ppp/8/8/8/4B3/P4PPP/R5K1 w", "Bxa7 b6 Kf1 Kb7 Ke2 Kxa7 Kd3", "Kf1 Kb8", Motif::TrappedPiece,
            "It allows b6: after Kf1, Kb7 traps the bishop on a7 and wins a bishop for a pawn."),
        ("2k4r/ppp2ppp/8/8/8/4B3/P4PPP/R5K1 w", "Bxa7 b6 Bxb6 cxb6 Kf1", "Kf1 Kb8", Motif::TrappedPiece,
            "It allows b6, which traps the bishop on a7 and wins a bishop for two pawns. White goes from level to losing."),
        ("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b", "Rd2 Re8#", "Kf8 Kf1", Motif::BackRankMate,
            "It moves the rook that guarded e8, and so allows Re8#, which is checkmate on the back rank."),
        ("r5k1/1P3ppp/8/8/8/7P/5PP1/6K1 b", "Ra2 b8=Q#", "Rb8 Kf1", Motif::Promotion,
            "It moves the rook that guarded b8, and so allows b8=Q#, which is checkmate on the back rank. Rb8 was better: it prevents b8=Q#."),
        ("1r6/1P3ppk/7p/8/8/7P/5PP1/1R4K1 b", "Rd8 b8=Q Rxb8 Rxb8 Kg6", "Kg6 Kf1", Motif::Promotion,
            "It allows b8=Q, which wins a rook for a pawn after Rxb8 Rxb8."),
    ];
    for (fen, played, best, motif, reason) in cases {
        let explanation = Case { fen, played, best }.explained(LEVEL, LOST);
        assert_eq!(explanation.reason.unwrap(), reason);
        assert!(explanation.motifs.contains(&motif), "{played}: {:?}", explanation.motifs);
    }
}

#[test]
fn material_is_counted_to_the_end_of_the_exchanges_and_the_greatest_comes_first() {
    #[rustfmt::skip]
    assert_reasons(WON, LOST, &[
        ["6k1/5ppp/8/7Q/8/2n5/1P3PPP/6K1 w", "h3 Ne4 Kh2 h6", "bxc3 h6 h3", "It misses bxc3, which wins a knight."],
        ["8/3r1P1k/8/8/8/8/P7/K7 w", "a3 Rxf7 a4 Kg6", "f8=N+ Kg7 Nxd7 Kf7 a4",
            "It misses f8=N+, which forks the king on h7 and the rook on d7 and gains a new knight and a rook."],
        ["6k1/5p1p/6p1/7Q/8/2n5/1P3PPP/6K1 w", "h3 gxh5 Kf1 Nd5", "Qc5 h6 Qxc3 Kh7 h3", "This leaves the queen on h5 undefended: gxh5 wins it."],
        ["3r2k1/5ppp/8/1b6/3B4/2N5/5PPP/6K1 b", "h6 Nxb5 Kh7 h3", "Rxd4 Nxb5 Rd1#", "It misses Rxd4, which mates in 2 on the back rank."],
        ["6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b", "h6 Bxf6 gxf6 Rxd5 Kg7", "Be6 h3",
            "It allows Bxf6, which removes the defender of the bishop on d5 and wins a knight."],
    ]);
}

#[test]
fn a_draw_that_is_allowed_or_given_up_is_named() {
    #[rustfmt::skip]
    assert_reasons(WON, LEVEL, &[
        ["7k/8/5K2/8/8/8/8/1Q6 w", "Qg6", "Qb7 Kg8", "Now it is stalemate."],
        ["5rk1/6p1/8/7Q/8/7P/q5P1/7K b", "Rf2 Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7 Qh5+ Kg8", "Qe6 Kh2", "It allows Qe8+, which begins perpetual check."],
    ]);
    #[rustfmt::skip]
    assert_reasons(LEVEL, LOST, &[
        ["6k1/6p1/8/7Q/8/1r5P/q5P1/7K w", "Kh2 Rb2", "Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7 Qh5+ Kg8", "It gives up the checks: Qe8+ draws by perpetual check."],
    ]);
}

#[test]
fn a_move_that_loses_nothing_is_told_by_its_lasting_harm_or_by_a_rule_of_play() {
    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq";
    #[rustfmt::skip]
    assert_reasons(LEVEL, WORSE, &[
        ["rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq", "Ke2 Nf6 d3 d5", "Nf3 Nc6",
            "Now White can no longer castle. Nf3 was better: it develops the knight."],
        ["rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq", "Qg4 Nf6 Qe2 d5", "d4 d5",
            "The queen comes out too early, before the knights and bishops, and is chased by Nf6. d4 was better: it takes space in the centre."],
        ["rnbqkbnr/ppp2ppp/3p4/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq", "exd4 Nxd4 Nf6 Nc3", "Nd7 Bc4",
            "It gives up the centre: after Nxd4, only White has a pawn there."],
        [START, "a3 e5 h3 d5", "Nf3 d5", "It allows e5, which takes space in the centre. Nf3 was better: it prevents e5."],
        ["4k3/pp3ppp/2n5/2p1p3/4P3/2PP4/PP2BPPP/4K3 w", "c4 Nd4 Kd2 Ke7", "Kd2 Ke7", "After Nd4, the knight on d4 has an outpost, where no pawn can attack it."],
        ["8/8/2k5/4p3/4P3/8/3K4/8 w", "Kc3 Kc5 Kd3 Kb4", "Kd3 Kc5", "It allows Kc5, which takes the opposition."],
        ["8/7p/8/P7/8/8/k7/4K3 w", "Kd1 h5 Kc1 h4 a6 h3 Kd2 h2 Ke2 h1=Q Kd3", "Kf2 h5", "It allows h5, which wins the pawn race, and promotes first on h1."],
    ]);
}

#[test]
fn a_king_that_has_castled_long_ago_is_not_said_to_lose_castling() {
    let case =
        Case { fen: "3q2k1/5ppp/8/8/8/8/2Q2PPP/6K1 w", played: "Kf1 h6 Ke1 Kf8", best: "h3 h6" };
    assert_eq!(
        case.reason(LEVEL, WORSE),
        "Black's best answer is h6, and play may go on Ke1 Kf8. White goes from level to slightly worse."
    );
}

#[test]
fn a_trade_that_answers_a_capture_is_not_called_a_sacrifice() {
    let case = Case {
        fen: "r1bq1rk1/p2p3p/2p5/1p1P2p1/2NQp3/2P3R1/PP2K3/5RN1 b - - 1 22",
        played: "bxc4 Rxf8+ Kxf8 Qh8+ Ke7 Qxh7+ Kf6",
        best: "Rxf1 Kxf1 bxc4 Qxe4 Bb7 Qe5 Qf8+ Kg2",
    };
    let reason = case.reason(ReportedScore::Centipawns(232), ReportedScore::Centipawns(120));
    assert!(!reason.contains("gives up the rook"), "{reason}");
}

#[test]
fn a_threat_that_was_there_before_is_called_ignored() {
    let case = Case {
        fen: "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b",
        played: "h6 Nc7+ Kd7 Nxa8 Kd6",
        best: "Kd7 Kf1",
    };
    let record = start(case.fen);
    let passed = record.position().after_null_move();
    let threat = Variation::new(&passed, &scored_line(&passed, "Nc7+ Kd7 Nxa8", WON).moves);
    let evidence = Evidence { old_threat: Some(threat), ..Evidence::default() };
    let reason = explain(&record, &case.comparison(LEVEL, LOST), &evidence).reason.unwrap();
    assert!(reason.starts_with("It ignores the threat of Nc7+, which forks the king"), "{reason}");
}

#[test]
fn a_missed_mate_is_told_without_a_lesser_harm() {
    let fen = "6k1/5ppp/8/8/8/r7/1P3PPP/3R2K1 w";
    let case = Case { fen, played: "b3 Rxb3 h3 h6", best: "Rd8#" };
    assert_eq!(
        case.reason(ReportedScore::Mates(1), LEVEL),
        "It misses Rd8#, which is checkmate on the back rank."
    );
}

#[test]
fn an_objection_speaks_to_the_player_and_keeps_the_solution_back() {
    let case = Case { fen: "6k1/5ppp/8/8/8/8/5PPP/R5K1 w", played: "h3 h6 Kh2", best: "Ra8#" };
    let comparison = case.comparison(ReportedScore::Mates(1), LEVEL);
    assert_eq!(
        objection(&start(case.fen), &comparison, &Evidence::default()),
        "It misses a mate. You would be level, and could be winning."
    );
}

#[test]
fn the_only_move_is_told_by_what_it_does_and_by_what_the_next_best_costs() {
    let praised = |fen, best, score, next| {
        let record = start(fen);
        let runner_up = scored_line(record.position(), next, LOST);
        praise(&record, &scored_line(record.position(), best, score), None, &runner_up)
            .reason
            .unwrap()
    };
    assert_eq!(
        praised("q3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w", "Nc7+ Kd7 Nxa8 Kd6", WON, "Kf1 Kd7"),
        "The point is Nc7+, which forks the king on e8 and the queen on a8 and wins the queen. \
         No other move keeps the advantage: the next best, Kf1, leaves White losing."
    );
    assert_eq!(
        praised("rn4k1/pp3p1p/5PpQ/8/1b6/8/PP4PP/7K b", "Bf8 Qh4", LEVEL, "Nc6 Qg7#"),
        "It prevents Qg7#. No other move holds: the next best, Nc6, allows Qg7#, which is checkmate."
    );
}
