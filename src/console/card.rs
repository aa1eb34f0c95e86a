//! A mistake to practise, and when it is set again. The schedule is FSRS's, with its defaults.

use fsrs::{FSRS, MemoryState};
use jiff::Timestamp;

use crate::board::{Move, Position};

/// A card is due when the chance of still knowing it has sunk to this.
const RETENTION: f32 = 0.9;
const DAY: i64 = 86_400;
/// In days. What was failed is due within one, however well it was once known.
const LONGEST_AFTER_FAILURE: f32 = 1.0;
const LONGEST: f32 = 3650.0;

pub struct Card {
    /// The game, in words.
    pub origin: String,
    pub position: Position,
    pub played: Move,
    pub best: Move,
    /// Why the played move is bad.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Failed,
    Hinted,
    Solved,
}

/// How well a card was known when it was last seen.
#[derive(Clone, Copy)]
pub struct Recall {
    pub seen: i64,
    pub memory: MemoryState,
}

/// The new recall, and the second at which the card is due. `None` if `last` is impossible.
pub fn schedule(last: Option<Recall>, grade: Grade, now: Timestamp) -> Option<(Recall, i64)> {
    let seen = now.as_second();
    let days =
        last.map_or(0, |last| seen.saturating_sub(last.seen) / DAY).clamp(0, u32::MAX.into());
    let memory = last.map(|last| last.memory);
    let next = FSRS::default().next_states(memory, RETENTION, days as u32).ok()?;
    let (state, longest) = match grade {
        Grade::Failed => (next.again, LONGEST_AFTER_FAILURE),
        Grade::Hinted => (next.hard, LONGEST),
        Grade::Solved => (next.good, LONGEST),
    };
    let wait = state.interval.min(longest) * DAY as f32;
    Some((Recall { seen, memory: state.memory }, seen + wait as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_failed_comes_back_sooner_and_what_is_known_ever_later() {
        let (mut now, mut last, mut wait) = (1_800_000_000, None, 0);
        for _ in 0..4 {
            let [failed, hinted, solved] = [Grade::Failed, Grade::Hinted, Grade::Solved]
                .map(|grade| schedule(last, grade, Timestamp::from_second(now).unwrap()).unwrap());
            assert!(now < failed.1 && failed.1 <= now + DAY);
            assert!(failed.1 < hinted.1 && hinted.1 < solved.1 && solved.1 - now > wait);
            (wait, now, last) = (solved.1 - now, solved.1, Some(solved.0));
        }
    }
}
