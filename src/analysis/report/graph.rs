//! The graph of White's winning chances, in SVG.

use maud::{Markup, html};

use super::labels::{anchor, label};
use crate::analysis::judgement::winning_chances;
use crate::analysis::review::MoveReview;
use crate::game::Assessment;

/// Both axes run from 0 to 100, so the graph stretches to any width while its marks stay round.
pub fn graph(game: u64, moves: &[MoveReview]) -> Markup {
    let x = |plies: usize| 100.0 * plies as f64 / moves.len() as f64;
    let y = |eval: Assessment| 100.0 - winning_chances(eval);
    let evals = [moves[0].best_eval].into_iter().chain(moves.iter().map(|review| review.eval));
    let points: Vec<_> =
        evals.enumerate().map(|(plies, eval)| format!("{:.2},{:.2}", x(plies), y(eval))).collect();
    let percent = |value: f64| format!("{value:.2}%");
    // About six labels, on moves of White's.
    let step = 10 * moves.len().div_ceil(60);
    html! {
        svg.graph role="img" aria-label="White's winning chances, move by move" {
            svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                rect.black width="100" height="100" {}
                polygon.white points={ "0,100 " (points.join(" ")) " 100,100" } {}
            }
            line x2="100%" y1="50%" y2="50%" {}
            @for (ply, review) in moves.iter().enumerate() {
                @if (ply + 2) % step == 0 {
                    text x=(percent(x(ply + 1))) y="100%" dy="15" { (review.position.move_number()) }
                }
                @if let Some(fault) = review.fault() {
                    a href={ "#" (anchor(game, ply)) } {
                        circle.(fault.name()) cx=(percent(x(ply + 1))) cy=(percent(y(review.eval))) r="5" {
                            title { (label(review)) (format!(" {:+}", review.eval)) }
                        }
                    }
                }
            }
        }
    }
}
