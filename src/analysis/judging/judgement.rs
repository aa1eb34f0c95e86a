//! Judging a move as Lichess does, by the winning chances that it gives away.
//! `docs/analysis.md` has the formulas.

use crate::game::ReportedScore;

/// The slope that Lichess fitted to people's games. People convert a lead less surely than
/// engines do, so the curve is flatter than that of self-play.
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;

/// The expected result in percent.
pub fn winning_chances(score: ReportedScore) -> f64 {
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(score.as_centipawns())).exp())
}

/// How bad a marked move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// For a move that loses so many percentage points of winning chances.
    pub fn of_loss(loss: f64) -> Option<Self> {
        match loss {
            15.0.. => Some(Self::Blunder),
            10.0.. => Some(Self::Mistake),
            5.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// For allowing or losing a forced mate, where the winner has this `lead` even without it.
    pub fn of_mate(lead: ReportedScore) -> Self {
        match lead.as_centipawns() {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The numeric annotation glyph of PGN.
    pub fn nag(self) -> u8 {
        match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(before: i32, after: i32) -> Option<Judgement> {
        let [before, after] = [before, after].map(ReportedScore::Centipawns).map(winning_chances);
        Judgement::of_loss(before - after)
    }

    #[test]
    fn the_same_centipawns_weigh_less_in_a_decided_game() {
        assert_eq!(judged(0, -50), None);
        assert_eq!(judged(0, -60), Some(Judgement::Inaccuracy));
        assert_eq!(judged(0, -120), Some(Judgement::Mistake));
        assert_eq!(judged(0, -200), Some(Judgement::Blunder));
        assert_eq!(judged(1000, 800), None);
    }

    #[test]
    fn a_lead_beyond_ten_pawns_counts_in_full() {
        assert_eq!(judged(1000, 720), None);
        assert_eq!(judged(1600, 720), Some(Judgement::Inaccuracy));
    }

    #[test]
    fn a_mate_weighs_less_where_the_game_is_decided_without_it() {
        let judged = [1000, 999, 700].map(ReportedScore::Centipawns).map(Judgement::of_mate);
        assert_eq!(judged, Judgement::ALL);
    }
}
