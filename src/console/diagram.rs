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

/// Mid tones, dark square first, on which both white and black pieces stand out.
const SQUARES: [u8; 2] = [66, 109];
const LAST_MOVE: [u8; 2] = [100, 143];
const CHECK: u8 = 160;
const PIECES: [u8; 2] = [231, 16];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    LastMove,
    Check,
}

/// The board with `bottom`'s side nearest, without a final line break.
pub fn draw(record: &GameRecord, style: BoardStyle, bottom: Color) -> String {
    let position = record.position();
    let last_move: Bitboard = record.history().last().map_or(Bitboard::EMPTY, |(before, mv)| {
        let changes = before.changes(*mv);
        changes.removed.1.bit() | changes.added.1.bit()
    });
    let mark = |square| match position.piece_at(square) {
        Some(piece) if piece.kind() == PieceKind::King && is_in_check(position, piece.color()) => {
            Mark::Check
        }
        _ if last_move.has(square) => Mark::LastMove,
        _ => Mark::None,
    };
    let seen = |row: u8, column: u8| {
        Square::new(bottom.relative_rank(column), bottom.relative_rank(7 - row))
    };
    let mut lines = Vec::new();
    for row in 0..8 {
        let squares = (0..8).map(|column| seen(row, column));
        let cells: String = squares
            .map(|square| cell(position.piece_at(square), square, mark(square), style))
            .collect();
        let rank = seen(row, 0).rank_digit();
        lines.push(if style == BoardStyle::Plain {
            format!("{cells} {rank}")
        } else {
            format!(" {rank} {cells}")
        });
    }
    let files = (0..8).map(|column| seen(0, column).file_letter());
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

fn cell(piece: Option<Piece>, square: Square, mark: Mark, style: BoardStyle) -> String {
    let shade = usize::from(Bitboard::LIGHT_SQUARES.has(square));
    match style {
        // Black is in capitals here, the opposite of FEN.
        BoardStyle::Plain => {
            piece.map_or('.', |piece| Piece::new(!piece.color(), piece.kind()).letter()).to_string()
        }
        BoardStyle::Monochrome => {
            let figure =
                piece.map_or(["·", " "][shade], |piece| figure(piece.color(), piece.kind()));
            match mark {
                Mark::None => format!(" {figure} "),
                Mark::LastMove => format!("[{figure}]"),
                Mark::Check => format!("!{figure}!"),
            }
        }
        BoardStyle::Colour => {
            let ground = match mark {
                Mark::None => SQUARES[shade],
                Mark::LastMove => LAST_MOVE[shade],
                Mark::Check => CHECK,
            };
            let ink = piece.map(|piece| Ansi256Color(PIECES[piece.color().index()]).into());
            let style = Style::new().bg_color(Some(Ansi256Color(ground).into())).fg_color(ink);
            // Both sides get the solid figures, which take colour best.
            format!(
                "{style} {} {style:#}",
                piece.map_or(" ", |piece| figure(Color::Black, piece.kind()))
            )
        }
    }
}

/// The selector after the solid pawn keeps terminals from drawing it as an emoji.
fn figure(color: Color, kind: PieceKind) -> &'static str {
    [["♙", "♘", "♗", "♖", "♕", "♔"], ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"]][color.index()]
        [kind.index()]
}
