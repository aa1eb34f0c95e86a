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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// `loss` is in percentage points.
    pub fn of(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|&fault| loss >= [5.0, 10.0, 15.0][fault as usize])
    }

    /// Of allowing or losing a forced mate, where the winner has this `lead` even without it.
    pub fn of_mate(lead: ReportedScore) -> Self {
        match lead.as_centipawns() {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        }
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }

    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(before: i32, after: i32) -> Option<Judgement> {
        let [before, after] = [before, after].map(ReportedScore::Centipawns).map(winning_chances);
        Judgement::of(before - after)
    }

    #[test]
    fn the_same_centipawns_weigh_less_in_a_decided_game() {
        assert_eq!(fault(0, -50), None);
        assert_eq!(fault(0, -60), Some(Judgement::Inaccuracy));
        assert_eq!(fault(0, -120), Some(Judgement::Mistake));
        assert_eq!(fault(0, -200), Some(Judgement::Blunder));
        assert_eq!(fault(1000, 800), None);
    }

    #[test]
    fn a_lead_beyond_ten_pawns_counts_in_full() {
        assert_eq!(fault(1000, 720), None);
        assert_eq!(fault(1600, 720), Some(Judgement::Inaccuracy));
    }

    #[test]
    fn a_mate_weighs_less_where_the_game_is_decided_without_it() {
        let judged = [1000, 999, 700].map(ReportedScore::Centipawns).map(Judgement::of_mate);
        assert_eq!(judged, Judgement::ALL);
    }
}
