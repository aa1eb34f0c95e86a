//! The transposition table (TT), which all threads share without locks.
//!
//! A key and its data are separate atomics, so a reader may get another position's entry, just as
//! after a key collision. That is harmless as long as the entry's move is checked.

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::board::{FIFTY_MOVES, Key, Move, Position, fibonacci_hash};
use crate::game::memory::{self, HugePages, OutOfMemory};
use crate::game::score::{Ply, Score};
use crate::game::search::threads::HelperThreads;
use crate::game::search::window::{Bound, Depth, Window};

/// From this half-move count on, a score depends so much on the count that each has its own entry.
const CLOCK_IN_KEY_FROM: u32 = 64;
const SLOTS: usize = 3;
const AGES: u8 = 32;
const NO_EVAL: i16 = i16::MIN;
/// Added to a depth, so that the data of an entry is never zero.
const DEPTH_OFFSET: Depth = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    pub mv: Option<Move>,
    pub score: Score,
    /// The evaluator's score, never a corrected one.
    pub eval: Option<Score>,
    pub depth: Depth,
    pub bound: Bound,
    /// Whether the position is on the principal variation, or once was.
    pub tt_pv: bool,
}

impl TtEntry {
    pub fn only_eval(eval: Score, tt_pv: bool) -> Self {
        Self {
            mv: None,
            score: Score::DRAW,
            eval: Some(eval),
            depth: -2,
            bound: Bound::None,
            tt_pv,
        }
    }

    /// Whether the entry answers a search of `depth` with the null `window`.
    pub fn gives_cutoff(self, window: Window, depth: Depth) -> bool {
        self.depth >= depth && self.bound.allows(self.score >= window.beta)
    }

    /// Checks that an entry from a node at `ply` is possible, and that it survives packing.
    #[inline(always)]
    fn assert_storable(self, ply: Ply) {
        let possible = Score::mated_at(ply)..=Score::mate_at(ply + 1);
        debug_assert!(possible.contains(&self.score), "{self:?} is impossible at ply {ply}");
        debug_assert!(
            self.eval.is_none_or(|eval| !eval.is_decisive()),
            "{self:?} has a decisive eval"
        );
        debug_assert!(self.depth + DEPTH_OFFSET > 0, "{self:?} could be taken for an empty slot");
    }

    /// From the lowest bit: 16 bits each for the move, the score and the evaluation, 8 for the
    /// depth, 2 for the bound, 1 for `tt_pv` and 5 for the age.
    fn pack(self, age: u8) -> u64 {
        let flags = self.bound as u8 | u8::from(self.tt_pv) << 2 | age << 3;
        u64::from(self.mv.map_or(0, Move::bits))
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.eval.map_or(NO_EVAL, |eval| eval.0 as i16) as u16) << 32
            | ((self.depth + DEPTH_OFFSET).min(255) as u64) << 48
            | u64::from(flags) << 56
    }

    fn unpack(data: u64) -> Self {
        let eval = (data >> 32) as i16;
        let flags = (data >> 56) as u8;
        Self {
            mv: Move::from_bits(data as u16),
            score: Score(((data >> 16) as i16).into()),
            eval: (eval != NO_EVAL).then_some(Score(eval.into())),
            depth: Depth::from((data >> 48) as u8) - DEPTH_OFFSET,
            bound: match flags & 3 {
                0 => Bound::None,
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
            tt_pv: flags & 4 != 0,
        }
    }
}

/// The slots in which a position may be stored. Each keeps the low 16 bits of its key.
#[derive(Zeroable)]
#[repr(align(32))]
struct Cluster {
    data: [AtomicU64; SLOTS],
    keys: [AtomicU16; SLOTS],
}

impl Cluster {
    fn find(&self, key: Key) -> Option<usize> {
        self.keys.iter().position(|stored| stored.load(Relaxed) == key as u16)
    }
}

#[inline(always)]
fn key_of(position: &Position) -> Key {
    match position.halfmove_clock() {
        ..CLOCK_IN_KEY_FROM => position.key(),
        clock => position.key() ^ fibonacci_hash(clock.into()),
    }
}

/// The clusters for so many `megabytes`. They take no memory until they are written.
fn allocate(megabytes: usize) -> Result<HugePages<Cluster>, OutOfMemory> {
    let count = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>());
    HugePages::zeroed(count).map_err(|_| OutOfMemory)
}

pub struct TranspositionTable {
    clusters: HugePages<Cluster>,
    age: u8,
}

impl TranspositionTable {
    /// A new table is cleared at once, so that no search has to wait for its memory.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let mut table = Self { clusters: allocate(megabytes)?, age: 0 };
        table.clear(&HelperThreads::default());
        Ok(table)
    }

    /// Keeps the old table if the memory cannot be had. Otherwise the old one is freed before the
    /// new one is written, so the two never take memory at the same time.
    pub fn resize(&mut self, megabytes: usize, threads: &HelperThreads) -> Result<(), OutOfMemory> {
        if megabytes != self.megabytes() {
            self.clusters = allocate(megabytes)?;
            self.clear(threads);
        }
        Ok(())
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    pub fn clear(&mut self, threads: &HelperThreads) {
        threads.clear([&mut self.clusters[..]]);
        self.age = 0;
    }

    /// Begins a search, whose entries will displace those of earlier ones.
    pub fn advance_age(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    fn cluster(&self, key: Key) -> &Cluster {
        &self.clusters[((u128::from(key) * self.clusters.len() as u128) >> 64) as usize]
    }

    pub fn prefetch(&self, key: Key) {
        memory::prefetch(self.cluster(key));
    }

    /// How many searches ago the entry `data` was written.
    fn staleness(&self, data: u64) -> i32 {
        i32::from((AGES + self.age - (data >> 59) as u8) % AGES)
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: Ply) -> Option<TtEntry> {
        let key = key_of(position);
        let cluster = self.cluster(key);
        let data = cluster.data[cluster.find(key)?].load(Relaxed);
        let mut entry = (data != 0).then(|| TtEntry::unpack(data))?;
        if entry.score.is_decisive() {
            let is_doubtful = match entry.score.plies_to_mate() {
                // The fifty-move rule may come first here, though it did not when this was stored.
                Some(plies) => plies > FIFTY_MOVES.saturating_sub(position.halfmove_clock()),
                // What a tablebase win is worth depends on the root, so it lasts for one search.
                None => self.staleness(data) > 0,
            };
            if is_doubtful {
                entry.bound = Bound::None;
            }
            entry.score = entry.score.postponed(ply as i32);
        }
        Some(entry)
    }

    /// Proven scores are stored as distances from the node, which may recur at another ply.
    #[inline(always)]
    pub fn store(&self, position: &Position, ply: Ply, mut entry: TtEntry) {
        entry.assert_storable(ply);
        let key = key_of(position);
        let cluster = self.cluster(key);
        let same = cluster.find(key);
        // A new position replaces the entry that is shallowest and oldest.
        let slot = same.unwrap_or_else(|| {
            let worth = |slot: &usize| {
                let data = cluster.data[*slot].load(Relaxed);
                if data == 0 {
                    i32::MIN
                } else {
                    TtEntry::unpack(data).depth - 4 * self.staleness(data)
                }
            };
            (0..SLOTS).min_by_key(worth).unwrap_or(0)
        });
        entry.score = entry.score.postponed(-(ply as i32));
        if same.is_some() {
            let data = cluster.data[slot].load(Relaxed);
            let old = TtEntry::unpack(data);
            let is_much_shallower = entry.depth + 4 + 2 * i32::from(entry.tt_pv) <= old.depth;
            entry.mv = entry.mv.or(old.mv);
            if is_much_shallower && entry.bound != Bound::Exact && self.staleness(data) == 0 {
                entry = TtEntry { mv: entry.mv, ..old };
            }
        }
        cluster.keys[slot].store(key as u16, Relaxed);
        cluster.data[slot].store(entry.pack(self.age), Relaxed);
    }

    /// How much of the TT this search has filled, in thousandths.
    pub fn hashfull(&self) -> usize {
        let sample = self.clusters.iter().flat_map(|cluster| &cluster.data).take(1000);
        sample
            .map(|data| data.load(Relaxed))
            .filter(|&data| data != 0 && self.staleness(data) == 0)
            .count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(score: Score) -> TtEntry {
        TtEntry { mv: None, score, eval: None, depth: 30, bound: Bound::Exact, tt_pv: false }
    }

    #[test]
    fn proven_scores_are_stored_from_the_node_and_read_from_the_root() {
        let tt = TranspositionTable::new(1).unwrap();
        let start = Position::default();
        for proven in [Score::mate_at, Score::mated_at, Score::tablebase_win_at] {
            tt.store(&start, 6, exact(proven(9)));
            assert_eq!(tt.probe(&start, 2).unwrap().score, proven(5));
        }
    }

    #[test]
    fn a_stored_mate_that_the_fifty_move_rule_would_overtake_is_distrusted() {
        let tt = TranspositionTable::new(1).unwrap();
        let at =
            |clock| Position::from_fen(&format!("7k/8/8/8/8/8/R7/K7 w - - {clock} 90")).unwrap();
        tt.store(&at(0), 0, exact(Score::mate_at(41)));
        assert_eq!(tt.probe(&at(59), 0).unwrap().bound, Bound::Exact);
        assert_eq!(tt.probe(&at(60), 0).unwrap().bound, Bound::None);
    }

    #[test]
    fn a_tablebase_win_holds_only_for_the_search_that_stored_it() {
        let mut tt = TranspositionTable::new(1).unwrap();
        let start = Position::default();
        tt.store(&start, 0, exact(Score::tablebase_win_at(3)));
        tt.advance_age();
        assert_eq!(tt.probe(&start, 0).unwrap().bound, Bound::None);
    }
}
