//! Families: samples in a row whose positions lie a move or two apart.
//!
//! A network errs much alike on all of a family. A search only compares such positions with each
//! other, so the error that they share does it little harm, and the loss discounts it.

use crate::board::Bitboard;
use crate::lab::sample::Sample;

/// Samples are drawn in runs of this length, and no family outlasts its run.
pub const RUN: usize = 16;
/// The most squares, of either side's pieces, in which a member differs from the first one.
const MAX_DISTANCE: u32 = 8;

#[derive(Clone, Copy)]
pub struct Membership {
    /// The index of the family's first sample.
    pub family: usize,
    /// Whether the other side is on move than in that sample.
    pub is_turned: bool,
}

/// The membership of each sample. The files do not mark families, so they are told by likeness.
#[inline(always)]
pub fn memberships(samples: &[Sample]) -> impl Iterator<Item = Membership> {
    let (mut family, mut first) = (0, [Bitboard::EMPTY; 2]);
    samples.iter().enumerate().map(move |(index, sample)| {
        let sides = sample.sides();
        let turned = [sides[1], sides[0]].map(|side| Bitboard(side.0.swap_bytes()));
        let [straight, turned] =
            [sides, turned].map(|view| (view[0] ^ first[0]).len() + (view[1] ^ first[1]).len());
        if index % RUN == 0 || straight.min(turned) > MAX_DISTANCE {
            (family, first) = (index, sides);
        }
        Membership { family, is_turned: family != index && turned < straight }
    })
}

/// Estimates a family's shared error, as generalised least squares does.
#[derive(Clone, Copy, Default)]
pub struct SharedError {
    weighted_errors: f32,
    weights: f32,
}

impl SharedError {
    /// `exposure` is how much of a shared error shows in this member's `error`.
    pub fn add(&mut self, error: f32, exposure: f32) {
        self.weighted_errors += exposure * error;
        self.weights += exposure * exposure;
    }

    /// `kinship` is the variance of shared errors over that of the members' own ones.
    pub fn estimate(self, kinship: f32) -> f32 {
        kinship * self.weighted_errors / (1.0 + kinship * self.weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    fn after(moves: &str) -> Sample {
        let start = Position::from_fen("r4rk1/pp3ppp/2n5/3p4/3P4/5N2/P4PPP/1R2R1K1 w - -").unwrap();
        let play = |position: Position, text| position.after(position.parse_move(text).unwrap());
        Sample::new(&moves.split(' ').fold(start, play), 0)
    }

    fn families(samples: &[Sample]) -> Vec<(usize, bool)> {
        memberships(samples).map(|member| (member.family, member.is_turned)).collect()
    }

    #[test]
    fn lines_from_one_position_are_a_family_whoever_is_on_move() {
        let distant = "b1b7 a8b8 b7b8 f8b8 h2h3 h7h6 a2a4";
        let samples = ["h2h3", "b1b7 f8b8", "f3e5 c6e5 d4e5", distant].map(after);
        assert_eq!(families(&samples), [(0, false), (0, true), (0, false), (3, false)]);
    }

    #[test]
    fn a_family_ends_with_its_run() {
        let samples = [after("h2h3"); RUN + 1];
        assert_eq!(families(&samples)[RUN - 1..], [(0, false), (RUN, false)]);
    }

    #[test]
    fn the_shared_error_nears_the_mean_as_kinship_grows() {
        let mut shared = SharedError::default();
        [(0.25, 1.0), (-0.5, -1.0), (0.75, 1.0)].into_iter().for_each(|(e, x)| shared.add(e, x));
        assert_eq!([0.0, 1.0].map(|kinship| shared.estimate(kinship)), [0.0, 0.375]);
        assert!((shared.estimate(100.0) - 0.5).abs() < 0.01);
    }
}
