//! The flags that several commands take.

use super::failure::Failure;
use crate::analysis::ReviewSettings;
use crate::board::Position;
use crate::board::notation::PieceLetters;
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::skill::Rating;
use crate::game::{Engine, Limits};

#[derive(clap::Args)]
pub struct PositionArgument {
    /// The position, in FEN, X-FEN or Shredder-FEN [default: the start]
    #[arg(long, value_parser = Position::from_fen)]
    fen: Option<Position>,
}

impl PositionArgument {
    pub fn get(&self) -> Position {
        self.fen.clone().unwrap_or_default()
    }
}

#[derive(clap::Args)]
pub struct LettersArgument {
    /// The language of the moves, such as de, or its letters for K, Q, R, B and N, such as KDTLS
    #[arg(long, default_value = "en", value_name = "LANGUAGE")]
    pub piece_letters: PieceLetters,
}

#[derive(clap::Args)]
pub struct OptionArguments {
    /// Set an engine option, such as SyzygyPath=DIR or EvalFile=FILE; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl OptionArguments {
    pub fn engine(&self) -> Result<Engine, Failure> {
        self.applied_to(Engine::new(DEFAULT_HASH_MEGABYTES)?)
    }

    pub fn applied_to(&self, mut engine: Engine) -> Result<Engine, Failure> {
        for option in &self.options {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }
}

#[derive(clap::Args)]
pub struct RatingArgument {
    /// Give advice for a player of this Lichess rating [default: the tags WhiteElo and BlackElo]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(i64::from(Rating::MIN.0)..=i64::from(Rating::MAX.0)))]
    rating: Option<u16>,
}

impl RatingArgument {
    pub fn review_settings(&self, limits: Limits) -> ReviewSettings {
        ReviewSettings { limits, rating: self.rating.map(Rating) }
    }
}
