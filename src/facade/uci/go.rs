//! Parses the arguments of `go`.

use std::time::Duration;

use crate::board::{Color, Move, Position};
use crate::game::{Limits, MAX_DEPTH, TimeLimit};

/// Longer than any game, and short enough that no sum of times overflows.
const MAX_MILLIS: f64 = 1e15;
/// How much deeper than a mate's length `go mate` looks for it.
const MATE_SLACK: u32 = 20;
/// Replaces a limit that cannot be read. It gives a sound move in a few hundredths of a second.
const FALLBACK_NODES: u64 = 20_000;
/// The keywords that are followed by a number.
const NUMERIC_KEYWORDS: [&str; 9] =
    ["wtime", "btime", "winc", "binc", "movestogo", "movetime", "depth", "nodes", "mate"];

/// A `go` command, parsed.
#[derive(Default)]
pub struct GoArguments<'a> {
    pub limits: Limits,
    /// Whether only `stop` ends the search.
    pub is_infinite: bool,
    /// The moves after `searchmoves`.
    pub search_moves: Vec<Move>,
    /// The words that were not understood.
    pub ignored: Vec<&'a str>,
}

impl<'a> GoArguments<'a> {
    pub fn parse(text: &'a str, position: &Position) -> Self {
        let mut go = Self::default();
        let mut numbers = Vec::new();
        let mut lists_moves = false;
        // Whether the client seems to have meant a limit, even if it cannot be read.
        let mut seems_limited = false;
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match word {
                "infinite" => go.is_infinite = true,
                "ponder" => go.limits.is_ponder = true,
                "searchmoves" => lists_moves = true,
                _ if NUMERIC_KEYWORDS.contains(&word) => {
                    seems_limited = true;
                    match words.next_if(|next| number(next).is_some()).and_then(number) {
                        Some(value) => numbers.push((word, value)),
                        None => go.ignored.push(word),
                    }
                }
                _ => match position.parse_move(word) {
                    Ok(mv) => go.search_moves.push(mv),
                    Err(_) => {
                        seems_limited |= !lists_moves || number(word).is_some();
                        go.ignored.push(word);
                    }
                },
            }
        }
        go.set_limits(&numbers, position.side_to_move(), seems_limited);
        go
    }

    fn set_limits(&mut self, numbers: &[(&str, f64)], us: Color, seems_limited: bool) {
        let get =
            |name: &str| numbers.iter().rfind(|(word, _)| *word == name).map(|&(_, value)| value);
        let millis =
            |name| get(name).map(|it| Duration::from_micros((it.min(MAX_MILLIS) * 1e3) as u64));
        let at_most_max_depth = |name| get(name).map(|value| (value as u32).min(MAX_DEPTH));
        let (own_time, their_time, increment) = match us {
            Color::White => ("wtime", "btime", "winc"),
            Color::Black => ("btime", "wtime", "binc"),
        };

        let limits = &mut self.limits;
        limits.depth = get("depth").map(|depth| depth as u32);
        limits.nodes = get("nodes").map(|nodes| nodes as u64);
        limits.mate = at_most_max_depth("mate");
        limits.time = match millis(own_time).or(millis(their_time)) {
            Some(remaining) => Some(TimeLimit::Clock {
                remaining,
                increment: millis(increment).unwrap_or_default(),
                moves_to_go: at_most_max_depth("movestogo").filter(|&moves| moves > 0),
                max_per_move: millis("movetime"),
            }),
            None => millis("movetime").map(TimeLimit::PerMove),
        };

        let mut is_unlimited =
            limits.depth.is_none() && limits.nodes.is_none() && limits.time.is_none();
        if is_unlimited && let Some(moves) = limits.mate {
            limits.depth = Some((2 * moves + MATE_SLACK).min(MAX_DEPTH));
            is_unlimited = false;
        }
        // A limit that could not be read might have been the tightest, so the search is kept short.
        let has_unreadable_limit =
            [own_time, "movetime", "depth", "nodes"].iter().any(|name| self.ignored.contains(name));
        if !self.is_infinite && (has_unreadable_limit || (is_unlimited && seems_limited)) {
            limits.nodes = Some(limits.nodes.map_or(FALLBACK_NODES, |it| it.min(FALLBACK_NODES)));
        } else {
            self.is_infinite |= is_unlimited;
        }
    }
}

/// A clock that has run out may be sent as a negative number.
fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| value.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> GoArguments<'_> {
        GoArguments::parse(text, &Position::default())
    }

    #[test]
    fn decimal_and_negative_times_are_read_and_every_limit_is_kept() {
        let go = parse("wtime 2500.5 btime -3 winc -0.5 movetime 7e3 depth 9.0 nodes 40");
        let remaining = Duration::from_micros(2_500_500);
        let max_per_move = Some(Duration::from_secs(7));
        let clock = TimeLimit::Clock {
            remaining,
            increment: Duration::ZERO,
            moves_to_go: None,
            max_per_move,
        };
        let limits =
            Limits { depth: Some(9), nodes: Some(40), time: Some(clock), ..Limits::default() };
        assert_eq!((go.limits, go.ignored), (limits, Vec::new()));
    }

    #[test]
    fn a_limit_that_cannot_be_read_makes_a_short_search() {
        for text in
            ["movetime 1,5", "depth", "nodes inf", "dpeth 5", "winc 10", "wtime NaN btime 900000"]
        {
            let go = parse(text);
            assert_eq!((go.is_infinite, go.limits.nodes), (false, Some(FALLBACK_NODES)), "{text}");
        }
        for text in ["", "infinite depth x", "searchmoves e2e4 e2e5"] {
            assert!(parse(text).is_infinite && parse(text).limits.nodes.is_none(), "{text}");
        }
    }
}
