//! Forsyth-Edwards Notation, with the X-FEN and Shredder forms of Chess960 castling rights.

use thiserror::Error;

use super::letters::normalise_char;
use crate::board::square::parse_file;
use crate::board::{
    Bitboard, CastlingSide, Color, Piece, PieceKind, Position, Setup, SetupError, Square,
};

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum FenError {
    #[error("the FEN has no {0}")]
    MissingField(&'static str),
    #[error("the FEN has {0} ranks instead of 8")]
    RankCount(usize),
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    #[error("{0:?} is neither a piece nor a number of empty squares")]
    UnknownPiece(char),
    #[error("the {field} cannot be {text:?}")]
    BadField { field: &'static str, text: String },
    #[error("the FEN has more than six fields")]
    TooManyFields,
    #[error(transparent)]
    Setup(#[from] SetupError),
}

fn bad_field(field: &'static str, text: &str) -> FenError {
    FenError::BadField { field, text: text.chars().take(20).collect() }
}

impl Position {
    /// Reads a FEN. The fields after the side to move may be missing, and impossible castling
    /// and en passant rights are dropped. `KQkq` mean the outermost rooks, as in X-FEN.
    pub fn from_fen(text: &str) -> Result<Self, FenError> {
        let text: String =
            text.trim_end().trim_end_matches(';').chars().map(normalise_char).collect();
        let mut fields = text.split_whitespace().peekable();
        let mut setup = Setup::empty(Color::White);
        read_pieces(&mut setup, fields.next().ok_or(FenError::MissingField("pieces"))?)?;
        setup.side_to_move = match fields.next().ok_or(FenError::MissingField("side to move"))? {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(bad_field("side to move", other)),
        };
        // In a variant without castling, XBoard leaves that field out.
        let castling = fields.next_if(|&text| Square::parse(text).is_none());
        if let Some(text) = castling.filter(|&text| text != "-") {
            let rights = text.chars().map(|letter| read_castling_right(&setup, letter));
            let rooks = rights.collect::<Option<Vec<_>>>();
            let rooks = rooks.ok_or_else(|| bad_field("castling field", text))?;
            setup.castling_rooks = rooks.into_iter().flatten().collect();
        }
        let en_passant = fields.next_if(|text| text.parse::<u32>().is_err());
        if let Some(text) = en_passant.filter(|&text| text != "-") {
            let target = Square::parse(text).ok_or_else(|| bad_field("en passant square", text))?;
            setup.en_passant = Some(target);
        }
        setup.halfmove_clock = read_counter(fields.next(), "half-move clock")?;
        setup.move_number = read_counter(fields.next(), "move number")?;
        match fields.next() {
            Some(_) => Err(FenError::TooManyFields),
            None => Ok(setup.finish()?),
        }
    }

    /// Writes X-FEN, which for standard chess is plain FEN.
    pub fn fen(&self) -> String {
        format!("{} {} {}", self.epd(), self.halfmove_clock, self.move_number)
    }

    /// The first four fields of the FEN.
    pub fn epd(&self) -> String {
        let mut text = String::with_capacity(90);
        for rank in (0..8).rev() {
            let row = &self.mailbox[8 * rank..8 * rank + 8];
            for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
                text.push(run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter));
            }
            text.push(if rank > 0 { '/' } else { ' ' });
        }
        text.push_str(match self.side_to_move {
            Color::White => "w ",
            Color::Black => "b ",
        });
        for color in Color::ALL {
            for side in CastlingSide::ALL {
                text.extend(self.castling_letter(color, side));
            }
        }
        text.push_str(if self.castling_rooks.is_empty() { "- " } else { " " });
        text + &self.en_passant.map_or("-".to_owned(), |target| target.to_string())
    }

    fn castling_letter(&self, color: Color, side: CastlingSide) -> Option<char> {
        let rook = self.castling_rook(color, side)?;
        let rooks = self.pieces(color, PieceKind::Rook) & side.beside(self.king(color));
        let letter = match side {
            _ if side.outermost(rooks) != Some(rook) => rook.file_letter(),
            CastlingSide::King => 'k',
            CastlingSide::Queen => 'q',
        };
        Some(if color == Color::White { letter.to_ascii_uppercase() } else { letter })
    }
}

fn read_pieces(setup: &mut Setup, text: &str) -> Result<(), FenError> {
    let rank_count = text.split('/').count();
    if rank_count != 8 {
        return Err(FenError::RankCount(rank_count));
    }
    for (rank, row) in (0..8).rev().zip(text.split('/')) {
        let mut file = 0;
        for letter in row.chars() {
            if file >= 8 {
                return Err(FenError::RankLength(rank + 1));
            }
            if let '1'..='8' = letter {
                file += letter as u8 - b'0';
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::UnknownPiece(letter))?;
                setup.mailbox[Square::new(file, rank).index()] = Some(piece);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(())
}

/// Finds the rook that a letter of the castling field stands for. Returns `None` if the letter is
/// not valid there, and `Some(None)` if it is valid but there is no such rook.
fn read_castling_right(setup: &Setup, letter: char) -> Option<Option<Square>> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let home_rank = color.relative_rank(0);
    let at_home = |kind| setup.squares_of(Piece::new(color, kind)) & Bitboard::rank(home_rank);
    let side = match u8::try_from(letter).ok()?.to_ascii_lowercase() {
        b'k' => CastlingSide::King,
        b'q' => CastlingSide::Queen,
        file => return Some(Some(Square::new(parse_file(file)?, home_rank))),
    };
    let king = at_home(PieceKind::King).lowest();
    Some(king.and_then(|king| side.outermost(at_home(PieceKind::Rook) & side.beside(king))))
}

fn read_counter(field: Option<&str>, name: &'static str) -> Result<u32, FenError> {
    match field {
        None | Some("-") => Ok(0),
        Some(text) => text.parse().map_err(|_| bad_field(name, text)),
    }
}
