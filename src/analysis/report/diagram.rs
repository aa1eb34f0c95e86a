//! A position with arrows for two moves, in SVG. `pieces.svg` defines the shapes that it uses.

use maud::{Markup, html};

use crate::board::{Move, Position, Square};

const SIDE: i32 = 40;

/// The top left corner of a square, with White at the bottom.
fn corner(square: Square) -> (i32, i32) {
    (SIDE * i32::from(square.file()), SIDE * i32::from(7 - square.rank()))
}

pub fn diagram(position: &Position, played: Option<Move>, better: Option<Move>) -> Markup {
    html! {
        svg viewBox="-14 0 334 334" role="img" aria-label=(position.fen()) {
            use href="#board" {}
            @for (piece, square) in position.placements() {
                @let (x, y) = corner(square);
                use.(piece.color()) href={ "#" (piece.kind()) } x=(x) y=(y) {}
            }
            @for (class, mv) in [("played", played), ("better", better)] {
                @if let Some(mv) = mv { (arrow(class, mv.from(), position.changes(mv).arrived.1)) }
            }
        }
    }
}

fn arrow(class: &str, from: Square, to: Square) -> Markup {
    let ((x, y), (to_x, to_y)) = (corner(from), corner(to));
    let (across, down) = (f64::from(to_x - x), f64::from(to_y - y));
    let (length, degrees) = (across.hypot(down).max(24.0), down.atan2(across).to_degrees());
    let placed = format!("translate({} {}) rotate({degrees:.0})", x + SIDE / 2, y + SIDE / 2);
    html! { path.arrow.(class) transform=(placed) d=(format!("M9 -3.5H{:.0}v-6l16 9.5l-16 9.5v-6H9z", length - 16.0)) {} }
}
