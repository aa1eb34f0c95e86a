//! Draws the board.

use anstyle::{Ansi256Color, Style};

use crate::board::{Bitboard, Color, GameRecord, Piece, PieceKind, Position, Square};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BoardStyle {
    /// Letters only, for scripts and screen readers.
    Plain,
    /// Unicode pieces, for a terminal with `NO_COLOR`.
    Monochrome,
    Colour,
}

/// Colours of the terminal's palette of 256. Those of squares are for a dark one and a light one,
/// in mid tones on which both white and black pieces stand out.
const SQUARE_COLORS: [u8; 2] = [66, 109];
const LAST_MOVE_COLORS: [u8; 2] = [100, 143];
const CHECK_COLOR: u8 = 160;
const PIECE_COLORS: [u8; 2] = [231, 16];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Highlight {
    None,
    LastMove,
    Check,
}

/// The board with `bottom`'s side nearest, without a final line break.
pub fn draw(record: &GameRecord, style: BoardStyle, bottom: Color) -> String {
    let position = record.position();
    let last_move = match record.history().last() {
        Some((before, mv)) => mv.from().bit() | before.landing_square(*mv).bit(),
        None => Bitboard::EMPTY,
    };
    let highlight = |square| match position.piece_at(square) {
        Some(piece) if piece.kind() == PieceKind::King && is_in_check(position, piece.color()) => {
            Highlight::Check
        }
        _ if last_move.has(square) => Highlight::LastMove,
        _ => Highlight::None,
    };
    let square_at = |row: u8, column: u8| {
        Square::new(bottom.relative_rank(column), bottom.relative_rank(7 - row))
    };
    let mut lines = Vec::new();
    for row in 0..8 {
        let squares = (0..8).map(|column| square_at(row, column));
        let cells: String = squares
            .map(|square| cell(position.piece_at(square), square, highlight(square), style))
            .collect();
        let rank = square_at(row, 0).rank_digit();
        lines.push(if style == BoardStyle::Plain {
            format!("{cells} {rank}")
        } else {
            format!(" {rank} {cells}")
        });
    }
    let files = (0..8).map(|column| square_at(0, column).file_letter());
    lines.push(match style {
        BoardStyle::Plain => files.collect(),
        _ => files.fold("  ".to_owned(), |line, file| format!("{line}  {file}")),
    });
    lines.join("\n")
}

/// Unlike `Position::in_check`, this holds for either side, and counts a neighbouring king.
pub fn is_in_check(position: &Position, color: Color) -> bool {
    position
        .pieces(color, PieceKind::King)
        .into_iter()
        .any(|king| position.is_attacked_by(!color, king))
}

fn cell(piece: Option<Piece>, square: Square, highlight: Highlight, style: BoardStyle) -> String {
    let shade = usize::from(Bitboard::LIGHT_SQUARES.has(square));
    match style {
        // Black is in capitals here, the opposite of FEN.
        BoardStyle::Plain => {
            piece.map_or('.', |piece| Piece::new(!piece.color(), piece.kind()).letter()).to_string()
        }
        BoardStyle::Monochrome => {
            let figurine =
                piece.map_or(["·", " "][shade], |piece| figurine(piece.color(), piece.kind()));
            match highlight {
                Highlight::None => format!(" {figurine} "),
                Highlight::LastMove => format!("[{figurine}]"),
                Highlight::Check => format!("!{figurine}!"),
            }
        }
        BoardStyle::Colour => {
            let background = match highlight {
                Highlight::None => SQUARE_COLORS[shade],
                Highlight::LastMove => LAST_MOVE_COLORS[shade],
                Highlight::Check => CHECK_COLOR,
            };
            let foreground =
                piece.map(|piece| Ansi256Color(PIECE_COLORS[piece.color().index()]).into());
            let style =
                Style::new().bg_color(Some(Ansi256Color(background).into())).fg_color(foreground);
            // Both sides get the solid figures, which take colour best.
            format!(
                "{style} {} {style:#}",
                piece.map_or(" ", |piece| figurine(Color::Black, piece.kind()))
            )
        }
    }
}

/// The selector after the solid pawn keeps terminals from drawing it as an emoji.
fn figurine(color: Color, kind: PieceKind) -> &'static str {
    [["♙", "♘", "♗", "♖", "♕", "♔"], ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"]][color.index()]
        [kind.index()]
}
