//! How a report names a move.

use crate::analysis::judgement::Judgement;
use crate::analysis::review::MoveReview;

pub fn anchor(game: u64, ply: usize) -> String {
    format!("game{game}-ply{}", ply + 1)
}

pub fn label(review: &MoveReview) -> String {
    format!(
        "{}\u{a0}{}{}",
        review.position.move_label(),
        review.san,
        review.users_mark.or(review.fault().map(Judgement::sign)).unwrap_or("")
    )
}
