//! A mistake to practise, and when it comes back. The schedule is FSRS's, with its defaults.

use std::ops::RangeInclusive;

use fsrs::{FSRS, MemoryState};
use jiff::{Timestamp, ZonedDateTime};

use crate::analysis::{GamePhase, Motif};
use crate::board::{Color, Move, Position};
use crate::formats::pgn::Game;
use crate::game::skill::Rating;

/// A card is due when the chance of still knowing it has sunk to this.
const RETENTION: f32 = 0.9;
const DAY: i64 = 86_400;
/// What was failed is due within a day, however well it was once known.
const DAYS_AFTER_FAILURE: RangeInclusive<f32> = 0.0..=1.0;
/// FSRS credits a right answer with little unless a night has passed, so it waits for one.
const DAYS_AFTER_SUCCESS: RangeInclusive<f32> = 1.0..=3650.0;
/// A grade that is dated further ahead than so many seconds was given under a wrong clock.
pub const CLOCK_SLACK: i64 = DAY;

pub struct Card {
    /// The players, the event and the date of the game.
    pub origin: String,
    pub position: Position,
    pub played: Move,
    pub best: Move,
    /// Why the played move is bad.
    pub reason: String,
    pub phase: GamePhase,
    /// The motifs that the move allowed or missed.
    pub motifs: Vec<Motif>,
    /// The share of players of this rating who would solve it. `None` without a rating.
    pub solving_share: Option<f32>,
}

/// The sides of one game whose mistakes are practised. Each side is stored as one study.
pub struct Studies {
    /// It covers only the game's start and moves, so that no tag, note or time zone changes it.
    checksum: u32,
    sides: Vec<Color>,
    /// The one that `--rating` gives. Another rating finds other exercises hard.
    rating: Option<Rating>,
}

impl Studies {
    /// The checksum is stored, so it is made of nothing that may change between versions.
    pub fn new(game: &Game, sides: &[Color], rating: Option<Rating>) -> Self {
        let mut text = game.start.fen();
        for turn in &game.main.turns {
            text += &turn.mv.map_or("--".to_owned(), |mv| mv.to_string());
        }
        Self { checksum: crc32fast::hash(text.as_bytes()), sides: sides.to_vec(), rating }
    }

    pub fn key(&self, side: Color) -> String {
        let rating = self.rating.map_or(String::new(), |Rating(rating)| format!(" {rating}"));
        format!("{:08x} {side}{rating}", self.checksum)
    }

    pub fn keys(&self) -> Vec<String> {
        self.sides.iter().map(|&side| self.key(side)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Failed,
    Hinted,
    Solved,
}

/// How well a card was known when it was last seen.
#[derive(Clone, Copy)]
pub struct Progress {
    pub seen: i64,
    pub memory: MemoryState,
}

/// The new progress, and the second at which the card is due. `None` if `last` is impossible.
pub fn schedule(
    last: Option<Progress>,
    grade: Grade,
    now: &ZonedDateTime,
) -> Option<(Progress, i64)> {
    let seen = now.timestamp().as_second();
    // A wrong clock has also inflated the memory, by the years that seemed to have passed.
    let last = last.filter(|last| last.seen <= seen + CLOCK_SLACK);
    let days = last.map_or(Some(0), |last| days_since(last.seen, now))?;
    let memory = last.map(|last| last.memory);
    let next = FSRS::default().next_states(memory, RETENTION, days).ok()?;
    let (state, allowed_days) = match grade {
        Grade::Failed => (next.again, DAYS_AFTER_FAILURE),
        Grade::Hinted => (next.hard, DAYS_AFTER_SUCCESS),
        Grade::Solved => (next.good, DAYS_AFTER_SUCCESS),
    };
    let wait = state.interval.clamp(*allowed_days.start(), *allowed_days.end()) * DAY as f32;
    Some((Progress { seen, memory: state.memory }, seen + wait as i64))
}

/// FSRS counts calendar days. Both dates are taken in today's time zone, so travel changes nothing.
fn days_since(second: i64, now: &ZonedDateTime) -> Option<u32> {
    let then = Timestamp::from_second(second).ok()?.to_zoned_datetime(now.time_zone().clone());
    let calendar_days = i64::from((now.date() - then.date()).get_days());
    // The day on which summer time ends has 25 hours.
    let whole_days = (now.timestamp().as_second() - second) / DAY;
    calendar_days.max(whole_days).max(0).try_into().ok()
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    const START: i64 = 1_800_000_000;

    fn graded(last: Option<Progress>, grade: Grade, second: i64, zone: &str) -> (Progress, i64) {
        let zone = TimeZone::posix(zone).unwrap();
        let now = Timestamp::from_second(second).unwrap().to_zoned_datetime(zone);
        schedule(last, grade, &now).unwrap()
    }

    #[test]
    fn what_was_failed_comes_back_sooner_and_what_is_known_ever_later() {
        let mut now = START;
        let mut last = None;
        let mut wait = 0;
        for _ in 0..4 {
            let (_, failed) = graded(last, Grade::Failed, now, "UTC0");
            let (_, hinted) = graded(last, Grade::Hinted, now, "UTC0");
            let (progress, solved) = graded(last, Grade::Solved, now, "UTC0");
            assert!(now < failed && failed <= now + DAY);
            assert!(failed < hinted && hinted < solved && solved - now > wait);
            wait = solved - now;
            now = solved;
            last = Some(progress);
        }
    }

    #[test]
    fn a_month_of_right_answers_gives_growing_intervals_at_any_hour_in_any_zone() {
        const ZONES: [&str; 5] =
            ["UTC0", "KIR-14", "BAK12", "NPT-5:45", "CET-1CEST,M3.5.0,M10.5.0/3"];
        // The second start is on the eve of the end of summer time.
        for start in [START, 1_824_850_800] {
            for hour in 0..24 {
                // The player either stays in one zone, or is in the next for each answer.
                for (home, travels) in (0..ZONES.len()).flat_map(|it| [(it, 0), (it, 1)]) {
                    let start = start + hour * 3600;
                    let (mut progress, mut due) = graded(None, Grade::Failed, start, ZONES[home]);
                    let mut waits = vec![due - start];
                    while due < start + 30 * DAY {
                        let zone = ZONES[(home + travels * waits.len()) % ZONES.len()];
                        (progress, due) = graded(Some(progress), Grade::Solved, due, zone);
                        waits.push(due - progress.seen);
                    }
                    assert!(waits.is_sorted_by(|early, late| early < late), "{waits:?}");
                    assert!(waits[1] >= DAY && waits.len() <= 7, "{waits:?}");
                }
            }
        }
    }

    #[test]
    fn a_grade_from_the_future_does_not_count() {
        let (known, _) = graded(None, Grade::Solved, START, "UTC0");
        let (inflated, _) = graded(Some(known), Grade::Solved, START + 2000 * DAY, "UTC0");
        let [after_it, afresh] =
            [Some(inflated), None].map(|last| graded(last, Grade::Solved, START + DAY, "UTC0").1);
        assert_eq!(after_it, afresh);
    }
}
