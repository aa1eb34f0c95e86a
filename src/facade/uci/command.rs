//! UCI commands, parsed.

use std::time::Duration;

use crate::board::{Color, MAX_GAME_MOVES, Position, Record, Variant};
use crate::formats::text::split_word;
use crate::game::{Limits, MAX_DEPTH, TimeLimit};

/// Longer than any game, and short enough that no sum of times overflows.
const MAX_MILLIS: u64 = 1 << 50;
/// How much deeper than a mate's length `go mate` looks for it.
const MATE_SLACK: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    Ignored,
    Uci,
    IsReady,
    SetOption { name: &'a str, value: &'a str },
    NewGame,
    Position(&'a str),
    Go(&'a str),
    Stop,
    PonderHit,
    Quit,
}

impl<'a> Command<'a> {
    /// Skips unknown words before the command, as the specification asks.
    pub fn parse(mut line: &'a str) -> Option<Self> {
        while !line.is_empty() {
            let (word, rest) = split_word(line);
            return Some(match word {
                "debug" | "register" => Self::Ignored,
                _ if word.starts_with('#') => Self::Ignored,
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "setoption" => {
                    let (name, value) = split_at_word(split_at_word(rest, "name").1, "value");
                    Self::SetOption { name, value }
                }
                "ucinewgame" => Self::NewGame,
                "position" => Self::Position(rest),
                "go" => Self::Go(rest),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "quit" => Self::Quit,
                _ => {
                    line = rest;
                    continue;
                }
            });
        }
        None
    }
}

/// The text before and after the first `keyword`, with its own spacing kept.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word == keyword {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}

pub fn parse_position(text: &str, variant: Variant) -> Result<Record, String> {
    let (start, moves) = split_at_word(text, "moves");
    let mut record = Record::new(match split_word(start) {
        ("startpos", "") => Position::default(),
        ("fen", fen) => {
            Position::from_fen(fen).map_err(|error| error.to_string())?.restricted_to(variant)
        }
        _ => return Err("expected startpos or fen".to_owned()),
    });
    for text in moves.split_whitespace() {
        if record.is_full() {
            return Err(format!("a game may have at most {MAX_GAME_MOVES} moves"));
        }
        let mv = record
            .position()
            .parse_move(text)
            .map_err(|error| format!("cannot play {text}: {error}"))?;
        record.play(mv);
    }
    Ok(record)
}

#[derive(Default)]
pub struct Go<'a> {
    pub limits: Limits,
    /// Nothing but `stop` ends it.
    pub is_infinite: bool,
    /// The moves after `searchmoves`, and any other words that were not understood.
    pub other_words: Vec<&'a str>,
}

impl<'a> Go<'a> {
    pub fn parse(text: &'a str, us: Color) -> Self {
        let mut go = Self::default();
        let (mut clocks, mut increments) = ([None; 2], [None; 2]);
        let (mut moves_to_go, mut per_move) = (None, None);
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut number = || {
                // A clock that has run out may be sent as a negative number.
                let value = words.peek().and_then(|next| next.parse::<i128>().ok());
                if value.is_some() {
                    words.next();
                } else {
                    go.other_words.push(word);
                }
                value.map(|value| value.clamp(0, u64::MAX.into()) as u64)
            };
            let millis = |value: u64| Duration::from_millis(value.min(MAX_MILLIS));
            let small = |value: u64| value.min(MAX_DEPTH.into()) as u32;
            match word {
                "wtime" | "btime" => clocks[usize::from(word == "btime")] = number().map(millis),
                "winc" | "binc" => increments[usize::from(word == "binc")] = number().map(millis),
                "movestogo" => moves_to_go = number().map(small).filter(|&moves| moves > 0),
                "movetime" => per_move = number().map(millis),
                "depth" => {
                    go.limits.depth = number().map(|depth| depth.min(u32::MAX.into()) as u32)
                }
                "nodes" => go.limits.nodes = number(),
                "mate" => go.limits.mate = number().map(small),
                "infinite" => go.is_infinite = true,
                "ponder" => go.limits.is_ponder = true,
                "searchmoves" => {}
                _ => go.other_words.push(word),
            }
        }
        let increment = increments[us.index()].unwrap_or_default();
        let clock = clocks[us.index()].or(clocks[(!us).index()]);
        go.limits.time = match (per_move, clock) {
            (Some(time), _) => Some(TimeLimit::PerMove(time.min(clock.unwrap_or(time)))),
            (None, clock) => {
                clock.map(|remaining| TimeLimit::Clock { remaining, increment, moves_to_go })
            }
        };
        let Limits { depth, nodes, mate, time, .. } = go.limits;
        if depth.is_none() && nodes.is_none() && time.is_none() {
            go.limits.depth = mate.map(|moves| (2 * moves + MATE_SLACK).min(MAX_DEPTH));
            go.is_infinite |= mate.is_none();
        }
        go
    }
}
