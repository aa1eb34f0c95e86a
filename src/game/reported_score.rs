//! Scores as people and protocols see them.

use std::fmt;
use std::ops::Neg;

use super::score::Score;
use crate::board::{Color, Position};

/// Evaluations are capped here, because clients read scores from 9900 up as mates.
const MAX_CENTIPAWNS: i32 = 9000;
/// Stands for a tablebase win wherever a score has to be a number.
const TABLEBASE_WIN: i32 = 9800;
/// How quickly the chance to win grows round +1.00, where it is one half. Fitted to self-play.
const WIN_SPREAD: f64 = 37.0;
/// An offer of a draw is welcome from this score down.
const CLEARLY_WORSE: i32 = -80;
/// A draw is also welcome up to this score, once few pieces are left or the game is long.
const ABOUT_EQUAL: i32 = 10;

/// A score from one side's view, in units that do not depend on the evaluator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    Centipawns(i32),
    /// The side mates in so many moves.
    Mates(u32),
    /// The side is mated in so many moves; in none if it is mated already.
    Mated(u32),
    /// The tables show a win. With its distance to zeroing (DTZ), if that is known: the plies to
    /// the capture, pawn move or mate that keeps the win.
    TablebaseWin(Option<u32>),
    TablebaseLoss(Option<u32>),
}

impl ReportedScore {
    pub const DRAW: Self = Self::Centipawns(0);

    pub(super) fn new(score: Score, units_per_pawn: i32) -> Self {
        match score.plies_to_mate() {
            Some(plies) if score.is_win() => Self::Mates(plies.div_ceil(2)),
            Some(plies) => Self::Mated(plies / 2),
            None if score.is_win() => Self::TablebaseWin(score.tablebase_plies()),
            None if score.is_loss() => Self::TablebaseLoss(score.tablebase_plies()),
            None => Self::Centipawns(
                (score.0 * 100 / units_per_pawn).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
            ),
        }
    }

    /// Turns a score for `side` into one for White.
    #[must_use]
    pub fn for_white(self, side: Color) -> Self {
        if side == Color::White { self } else { -self }
    }

    /// Centipawns, with mates beyond every other score and quicker ones further out.
    pub fn as_centipawns(self) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns,
            Self::Mates(moves) => 20_000 - moves as i32,
            Self::Mated(moves) => moves as i32 - 20_000,
            Self::TablebaseWin(_) => TABLEBASE_WIN,
            Self::TablebaseLoss(_) => -TABLEBASE_WIN,
        }
    }

    pub fn is_from_tablebase(self) -> bool {
        matches!(self, Self::TablebaseWin(_) | Self::TablebaseLoss(_))
    }

    pub fn dtz(self) -> Option<u32> {
        match self {
            Self::TablebaseWin(dtz) | Self::TablebaseLoss(dtz) => dtz,
            _ => None,
        }
    }

    pub fn is_mate(self) -> bool {
        matches!(self, Self::Mates(_) | Self::Mated(_))
    }

    /// For a narrow column: `+0.35`, `#-3`, `TB win` or `TB loss`.
    pub fn in_brief(self) -> String {
        match self {
            Self::TablebaseWin(_) => "TB win".to_owned(),
            Self::TablebaseLoss(_) => "TB loss".to_owned(),
            _ => format!("{self:+}"),
        }
    }

    /// A score for White as people read it: `+0.35`, `#-3`, or `tablebase win for Black, DTZ 12`.
    pub fn in_words(self) -> String {
        let (winner, dtz) = match self {
            Self::TablebaseWin(dtz) => (Color::White, dtz),
            Self::TablebaseLoss(dtz) => (Color::Black, dtz),
            _ => return format!("{self:+}"),
        };
        match dtz {
            Some(plies) => format!("tablebase win for {winner}, DTZ {plies}"),
            None => format!("tablebase win for {winner}"),
        }
    }

    /// The chances of a win, a draw and a loss in self-play, in thousandths.
    pub fn outcome_permille(self) -> [u32; 3] {
        let wins = |centipawns: i32| {
            (1000.0 / (1.0 + (f64::from(100 - centipawns) / WIN_SPREAD).exp())).round() as u32
        };
        let win = wins(self.as_centipawns());
        let loss = wins(-self.as_centipawns());
        [win, 1000 - win - loss, loss]
    }

    /// Whether a player who has this score in `position` should take a draw.
    pub fn welcomes_draw(self, position: &Position) -> bool {
        let is_played_out = position.occupied().len() <= 12 || position.move_number() >= 40;
        self.as_centipawns() <= if is_played_out { ABOUT_EQUAL } else { CLEARLY_WORSE }
    }
}

/// The same score, as the other side sees it.
impl Neg for ReportedScore {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => Self::Centipawns(-centipawns),
            Self::Mates(moves) => Self::Mated(moves),
            Self::Mated(moves) => Self::Mates(moves),
            Self::TablebaseWin(dtz) => Self::TablebaseLoss(dtz),
            Self::TablebaseLoss(dtz) => Self::TablebaseWin(dtz),
        }
    }
}

/// The form of PGN's `[%eval]`: pawns such as `-0.35`, or mates such as `#3` and `#-3`.
impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pawns = f64::from(self.as_centipawns()) / 100.0;
        match *self {
            Self::Mates(moves) => write!(f, "#{moves}"),
            Self::Mated(moves) => write!(f, "#-{moves}"),
            _ if f.sign_plus() => write!(f, "{pawns:+.2}"),
            _ => write!(f, "{pawns:.2}"),
        }
    }
}
