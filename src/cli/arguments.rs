//! The flags that several commands take.

use super::failure::{CliError, Failure};
use crate::analysis::ReviewSettings;
use crate::board::notation::PieceLetters;
use crate::board::{GameRecord, Position};
use crate::formats::pgn;
use crate::formats::text::one_line;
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
pub struct LineArguments {
    #[command(flatten)]
    position: PositionArgument,
    /// Moves to play from that position first, such as "d4 Nf6" or "1. d4 Nf6"
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
}

impl LineArguments {
    pub fn record(&self, letters: &PieceLetters) -> Result<GameRecord, Failure> {
        let mut record = GameRecord::new(self.position.get());
        for word in pgn::move_words(&self.moves) {
            let position = record.position();
            let mv = position.parse_move_in(word, letters).map_err(|reason| {
                let text = format!("{} {}", position.move_label(), one_line(word));
                CliError::MovesFlag { text, reason }
            })?;
            record.play(mv);
        }
        Ok(record)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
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
