//! The two sets of rules, and the ways in which a terminal game ends.

use crate::board::notation::{MoveError, PieceLetters};
use crate::board::{
    Color, FIFTY_MOVES, GameRecord, Move, MoveList, Outcome, PieceKind, Position, result_text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Rules {
    Standard,
    /// A king may stand in check, and capturing it wins
    KingCapture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameEnd {
    ByRule(Outcome),
    KingCaptured {
        winner: Color,
    },
    Resignation {
        winner: Color,
    },
    /// A flag has fallen. It is a draw if the other side cannot mate.
    OutOfTime {
        winner: Option<Color>,
    },
    Agreement,
    Abandoned,
}

impl GameEnd {
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::ByRule(outcome) => outcome.winner(),
            Self::KingCaptured { winner } | Self::Resignation { winner } => Some(winner),
            Self::OutOfTime { winner } => winner,
            Self::Agreement | Self::Abandoned => None,
        }
    }

    pub fn result(self) -> &'static str {
        if self == Self::Abandoned { "*" } else { result_text(self.winner()) }
    }

    /// How it ended, in the words that are stored and listed. A released spelling never changes.
    pub fn reason(self) -> &'static str {
        match self {
            Self::ByRule(Outcome::Checkmate { .. }) => "checkmate",
            Self::ByRule(Outcome::Stalemate) => "stalemate",
            Self::ByRule(Outcome::InsufficientMaterial) => "insufficient material",
            Self::ByRule(Outcome::FiftyMoves) => "fifty-move rule",
            Self::ByRule(Outcome::Repetition) => "threefold repetition",
            Self::KingCaptured { .. } => "king capture",
            Self::Resignation { .. } => "resignation",
            Self::OutOfTime { winner: Some(_) } => "time forfeit",
            Self::OutOfTime { winner: None } => "timeout against insufficient material",
            Self::Agreement => "agreement",
            Self::Abandoned => "abandoned",
        }
    }

    /// The ending that has these words.
    pub fn from_words(result: &str, reason: &str) -> Option<Self> {
        use Outcome::*;
        let draws = [Stalemate, InsufficientMaterial, FiftyMoves, Repetition].map(Self::ByRule);
        let wins = Color::ALL.into_iter().flat_map(|winner| {
            [
                Self::ByRule(Checkmate { winner }),
                Self::KingCaptured { winner },
                Self::Resignation { winner },
                Self::OutOfTime { winner: Some(winner) },
            ]
        });
        let mut all = wins.chain(draws).chain([
            Self::OutOfTime { winner: None },
            Self::Agreement,
            Self::Abandoned,
        ]);
        all.find(|ending| (ending.result(), ending.reason()) == (result, reason))
    }
}

impl Rules {
    pub fn moves(self, position: &Position) -> MoveList {
        match self {
            Self::Standard => position.legal_moves(),
            Self::KingCapture => position.pseudo_legal_moves(),
        }
    }

    pub fn parse_move(
        self,
        position: &Position,
        text: &str,
        letters: &PieceLetters,
    ) -> Result<Move, MoveError> {
        position.parse_move_among(text, letters, &self.moves(position))
    }

    pub fn san(self, position: &Position, mv: Move) -> String {
        match self {
            Self::Standard => position.san(mv),
            Self::KingCapture => position.san_among(mv, &self.moves(position)),
        }
    }

    pub fn play(self, record: &mut GameRecord, mv: Move) {
        match self {
            Self::Standard => record.play(mv),
            Self::KingCapture => record.play_king_capture(mv),
        }
    }

    /// Repetition and fifty moves end the game without a claim.
    pub fn ending(self, record: &GameRecord) -> Option<GameEnd> {
        let position = record.position();
        let outcome = match self {
            Self::Standard => record.outcome()?,
            _ if position.pieces(position.side_to_move(), PieceKind::King).is_empty() => {
                return Some(GameEnd::KingCaptured { winner: !position.side_to_move() });
            }
            _ if self.moves(position).is_empty() => Outcome::Stalemate,
            _ if position.halfmove_clock() >= FIFTY_MOVES => Outcome::FiftyMoves,
            _ if record.occurrences() >= 3 => Outcome::Repetition,
            Self::KingCapture => return None,
        };
        Some(GameEnd::ByRule(outcome))
    }
}
