//! Limiting practice to a motif or a phase.

use std::str::FromStr;

use thiserror::Error;

use super::card::Card;
use crate::analysis::{GamePhase, Motif};

#[derive(Clone, Copy, Debug)]
pub enum Theme {
    Motif(Motif),
    Phase(GamePhase),
}

#[derive(Debug, Error)]
#[error("it takes one of {}", names.join(", "))]
pub struct UnknownTheme {
    names: Vec<&'static str>,
}

impl Theme {
    pub fn parse_motif(text: &str) -> Result<Self, UnknownTheme> {
        Self::find(text, &Motif::ALL.map(Self::Motif))
    }

    pub fn parse_phase(text: &str) -> Result<Self, UnknownTheme> {
        Self::find(text, &GamePhase::ALL.map(Self::Phase))
    }

    /// Case, spaces and hyphens make no difference, so `back-rank mate` is `backRankMate`.
    fn find(text: &str, among: &[Self]) -> Result<Self, UnknownTheme> {
        let typed = text.to_lowercase().replace([' ', '-', '_'], "").replace("endgame", "ending");
        let found = among.iter().find(|theme| theme.name().eq_ignore_ascii_case(&typed));
        found
            .copied()
            .ok_or_else(|| UnknownTheme { names: among.iter().map(|it| it.name()).collect() })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Motif(motif) => motif.lichess_name(),
            Self::Phase(phase) => phase.name(),
        }
    }

    pub(super) fn includes(self, card: &Card) -> bool {
        match self {
            Self::Motif(motif) => card.motifs.contains(&motif),
            Self::Phase(phase) => card.phase == phase,
        }
    }
}

impl FromStr for Theme {
    type Err = UnknownTheme;

    fn from_str(text: &str) -> Result<Self, UnknownTheme> {
        Self::find(
            text,
            &[&Motif::ALL.map(Self::Motif)[..], &GamePhase::ALL.map(Self::Phase)].concat(),
        )
    }
}
