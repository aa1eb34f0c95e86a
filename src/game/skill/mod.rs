//! Playing levels. A weaker level thinks less, overlooks moves and misjudges positions, but it
//! always plays the best move that it has seen.

use rand::Rng;
use rand::seq::IndexedRandom;
use thiserror::Error;

use crate::board::{Key, Move, Position, Record, scatter};

/// What a level can do, and its rating by the method of docs/levels.md.
struct Step {
    nodes: u64,
    /// The chance in a hundred to overlook an ordinary move.
    blindness: u64,
    /// The largest error in judging a position, in score units.
    noise: i32,
    elo: i64,
}

const fn step(nodes: u64, blindness: u64, noise: i32, elo: i64) -> Step {
    Step { nodes, blindness, noise, elo }
}

/// Levels 1 to 19.
const STEPS: [Step; 19] = [
    step(4, 92, 1500, 100),
    step(8, 86, 1200, 170),
    step(12, 79, 950, 300),
    step(20, 70, 760, 480),
    step(34, 60, 610, 640),
    step(56, 50, 500, 760),
    step(90, 41, 410, 860),
    step(140, 33, 330, 990),
    step(220, 25, 260, 1120),
    step(330, 19, 210, 1220),
    step(500, 14, 165, 1340),
    step(750, 10, 125, 1490),
    step(1100, 7, 95, 1610),
    step(1600, 4, 70, 1820),
    step(2300, 2, 50, 1980),
    step(3300, 1, 30, 2100),
    step(5000, 0, 15, 2280),
    step(9000, 0, 8, 2420),
    step(18000, 0, 5, 2550),
];

/// The noise that varies the opening at full strength, and the moves for which it lasts.
const VARIETY_NOISE: i32 = 24;
const VARIETY_MOVES: u32 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub(super) u8);

#[derive(Debug, Error)]
#[error("it takes 0 to 20, or one of {}", Level::NAMES.map(|(name, _)| name).join(", "))]
pub struct LevelError;

impl Level {
    pub const RANDOM: Self = Self(0);
    pub const FULL: Self = Self(20);
    pub const NAMES: [(&str, u8); 8] = [
        ("random", 0),
        ("beginner", 2),
        ("casual", 5),
        ("improver", 8),
        ("club", 11),
        ("expert", 14),
        ("master", 17),
        ("full", 20),
    ];
    pub const MIN_ELO: i64 = STEPS[0].elo;
    pub const MAX_ELO: i64 = STEPS[STEPS.len() - 1].elo;

    /// Reads a level's number or name.
    pub fn parse(text: &str) -> Result<Self, LevelError> {
        let named = Self::NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let number = text.parse().ok().or(named.map(|(_, number)| number));
        number.map(Self).filter(|&level| level <= Self::FULL).ok_or(LevelError)
    }

    /// The level whose measured rating is nearest.
    pub fn nearest_to(elo: i64) -> Self {
        let nearest = (1..).zip(&STEPS).min_by_key(|(_, step)| step.elo.abs_diff(elo));
        nearest.map_or(Self::FULL, |(number, _)| Self(number))
    }

    pub fn number(self) -> u8 {
        self.0
    }

    fn step(self) -> Option<&'static Step> {
        STEPS.get(usize::from(self.0).checked_sub(1)?)
    }

    pub(super) fn node_limit(self) -> Option<u64> {
        self.step().map(|step| step.nodes)
    }
}

/// Level 0 castles when it can, and otherwise plays any move.
pub(super) fn random_move(moves: &[Move], rng: &mut impl Rng) -> Option<Move> {
    let castlings: Vec<_> = moves.iter().copied().filter(|mv| mv.is_castling()).collect();
    if castlings.is_empty() { moves } else { &castlings }.choose(rng).copied()
}

/// One search's blind spots. They depend on the position, so looking again does not help.
#[derive(Clone, Copy, Default)]
pub struct Lapses {
    blindness: u64,
    noise: i32,
    salt: u64,
}

impl Lapses {
    pub fn new(level: Level, is_varied: bool, position: &Position, salt: u64) -> Self {
        let (blindness, noise) = level.step().map_or((0, 0), |step| (step.blindness, step.noise));
        let is_opening = is_varied && position.move_number() <= VARIETY_MOVES;
        Self { blindness, noise: noise.max(if is_opening { VARIETY_NOISE } else { 0 }), salt }
    }

    fn roll(self, key: Key, sides: u64) -> u64 {
        (scatter(key ^ self.salt) >> 32) % sides
    }

    /// The root moves that come to mind; there is always one.
    pub fn noticed(&self, record: &Record, moves: &[Move], rng: &mut impl Rng) -> Vec<Move> {
        let last = record.history().last().map(|&(_, mv)| mv);
        let seen: Vec<_> = moves
            .iter()
            .copied()
            .filter(|&mv| !self.overlooks(record.position(), mv, last))
            .collect();
        if seen.is_empty() { moves.choose(rng).copied().into_iter().collect() } else { seen }
    }

    /// People see a reply to the move just played, and miss retreats and long moves.
    #[inline(always)]
    pub fn overlooks(&self, position: &Position, mv: Move, last: Option<Move>) -> bool {
        self.blindness > 0 && !position.in_check() && self.misses(position, mv, last)
    }

    #[cold]
    fn misses(self, position: &Position, mv: Move, last: Option<Move>) -> bool {
        let us = position.side_to_move();
        let retreats = mv.to().relative_to(us).rank() < mv.from().relative_to(us).rank();
        let obscurity = match last {
            Some(last) if last.to() == mv.to() => 1,
            _ if retreats || mv.from().distance(mv.to()) >= 4 => 6,
            _ => 3,
        };
        // The odds of missing the move grow with its obscurity, of which 3 is ordinary.
        let (missing, seeing) = (self.blindness * obscurity, (100 - self.blindness) * 3);
        self.roll(position.likely_key_after(mv).rotate_left(17), missing + seeing) < missing
    }

    #[inline(always)]
    pub fn misjudgement(&self, position: &Position) -> i32 {
        if self.noise == 0 {
            return 0;
        }
        self.roll(position.key(), 2 * self.noise as u64 + 1) as i32 - self.noise
    }
}
