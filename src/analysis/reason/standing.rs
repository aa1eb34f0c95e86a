//! A score in the words that players use.

use crate::analysis::judging::judgement::winning_chances;
use crate::game::ReportedScore;

/// How a side stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Losing,
    ClearlyWorse,
    SlightlyWorse,
    Level,
    SlightlyBetter,
    ClearlyBetter,
    Winning,
}

impl Standing {
    pub fn of(score: ReportedScore) -> Self {
        match winning_chances(score) {
            78.0.. => Self::Winning,
            63.0.. => Self::ClearlyBetter,
            55.0.. => Self::SlightlyBetter,
            ..=22.0 => Self::Losing,
            ..=37.0 => Self::ClearlyWorse,
            ..=45.0 => Self::SlightlyWorse,
            _ => Self::Level,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Losing => "losing",
            Self::ClearlyWorse => "clearly worse",
            Self::SlightlyWorse => "slightly worse",
            Self::Level => "level",
            Self::SlightlyBetter => "slightly better",
            Self::ClearlyBetter => "clearly better",
            Self::Winning => "winning",
        }
    }
}

/// A sentence on how the `side` stands after its move, beside how it would after the best one.
pub fn change(side: impl std::fmt::Display, best: ReportedScore, played: ReportedScore) -> String {
    let before = Standing::of(best).in_words();
    let now = Standing::of(played).in_words();
    if before != now {
        format!("{side} goes from {before} to {now}.")
    } else if Standing::of(played) > Standing::Level {
        format!("{side} is still {now}, but by less.")
    } else if Standing::of(played) == Standing::Level {
        format!("The game stays about level, but {side} could have had more.")
    } else {
        format!("{side} was {before} already, and now more so.")
    }
}
