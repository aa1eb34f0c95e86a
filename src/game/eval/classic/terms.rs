//! The named terms, and their sum.

macro_rules! terms {
    ($($term:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Term {
            $($term,)*
        }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$term => $name,)*
                }
            }
        }
    };
}

terms! {
    Material "material",
    Placement "placement",
    RookTrapped "rook trapped",
    RookFreeRank "rook on a free rank",
    RookFreeFile "rook on a free file",
    RooksAligned "rooks on one line",
    RookMobility "rook mobility",
    BishopMobility "bishop mobility",
    BishopBlocked "bishop blocked",
    BishopPair "bishop pair",
    KnightMobility "knight mobility",
    KnightPair "knight pair",
    QueenMobility "queen mobility",
    QueenAttacked "queen attacked",
    PawnIsolated "pawns isolated",
    PawnBlocked "pawns blocked",
    PawnDoubled "pawns doubled",
    PawnShield "king's pawns",
    CastlingRights "castling rights lost",
    NotCastled "not castled",
    KingUncovered "king uncovered",
    KingInCheck "king in check",
}

/// One side's value of every term.
#[derive(Default)]
pub struct Terms([i32; Term::ALL.len()]);

impl Terms {
    pub fn get(&self, term: Term) -> i32 {
        self.0[term as usize]
    }

    pub fn total(&self) -> i32 {
        self.0.iter().sum()
    }

    /// Counts `weight` so many `times`, or once if that is `true`.
    pub(super) fn add(&mut self, term: Term, weight: i32, times: impl Into<u32>) {
        self.0[term as usize] += weight * times.into() as i32;
    }
}
