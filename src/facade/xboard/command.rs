//! XBoard commands, parsed.

use std::time::Duration;

use super::error::CommandError;
use crate::board::{Color, Variant};
use crate::facade::dialogue::Timing;
use crate::formats::text::split_word;

/// Longer than any game, and short enough that no sum of times overflows.
const MAX_SECONDS: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum XboardCommand<'a> {
    /// A command that needs no action, or a `#` comment.
    Ignored,
    Protover(u32),
    New,
    Variant(Variant),
    /// `variant nocastle`.
    NoCastling,
    Quit,
    Random,
    Force,
    Go,
    PlayOther,
    /// `white` or `black`.
    OnMove(Color),
    UserMove(&'a str),
    /// A single unknown word, which may be a move.
    Bare(&'a str),
    SetBoard(&'a str),
    Edit,
    /// `undo` or `remove`, with the number of half-moves.
    TakeBack(usize),
    Clock(ClockCommand),
    Depth(u32),
    MoveNow,
    Ping(&'a str),
    Draw,
    Result,
    Ponder(bool),
    Post(bool),
    Hint,
    Book,
    Analyze,
    Exit,
    Status,
    /// `exclude` or `include`, of a move or of `all`.
    Restrict {
        is_excluded: bool,
        moves: &'a str,
    },
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    SyzygyPath(&'a str),
    ShowBoard,
    ShowMoves,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockCommand {
    Level { moves: u32, base: Duration, increment: Duration },
    PerMove(Duration),
    NodesPerSecond(u64),
    OwnTime(Duration),
}

impl<'a> XboardCommand<'a> {
    pub fn parse(line: &'a str) -> Result<Self, CommandError> {
        let (word, rest) = split_word(line);
        let argument =
            || if rest.is_empty() { Err(CommandError::TooFewParameters) } else { Ok(rest) };
        let option = |name| argument().map(|value| Self::SetOption { name, value });
        Ok(match word {
            "xboard" | "accepted" | "rejected" | "computer" | "name" | "ics" | "setscore"
            | "lift" | "put" | "hover" | "partner" | "ptell" | "holding" => Self::Ignored,
            _ if word.starts_with('#') => Self::Ignored,
            "protover" => Self::Protover(whole_number(rest)?),
            // Its two numbers stand where UCI has the title and the rating.
            "rating" => Self::SetOption { name: "UCI_Opponent", value: rest },
            "new" => Self::New,
            "variant" if rest == "normal" => Self::Variant(Variant::Standard),
            "variant" if rest == "fischerandom" => Self::Variant(Variant::Chess960),
            "variant" if rest == "nocastle" => Self::NoCastling,
            "variant" => return Err(CommandError::UnsupportedVariant),
            "quit" => Self::Quit,
            "random" => Self::Random,
            "force" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "white" => Self::OnMove(Color::White),
            "black" => Self::OnMove(Color::Black),
            "usermove" => Self::UserMove(argument()?),
            "setboard" => Self::SetBoard(rest),
            "edit" => Self::Edit,
            "undo" => Self::TakeBack(1),
            "remove" => Self::TakeBack(2),
            "level" => Self::Clock(
                parse_level(rest).ok_or(CommandError::Expected("MOVES BASE INCREMENT"))?,
            ),
            "st" => Self::Clock(ClockCommand::PerMove(
                seconds(rest).ok_or(CommandError::Expected("seconds"))?,
            )),
            "nps" => Self::Clock(ClockCommand::NodesPerSecond(whole_number(rest)?)),
            "time" => Self::Clock(ClockCommand::OwnTime(centiseconds(rest)?)),
            "otim" => {
                centiseconds(rest)?;
                Self::Ignored
            }
            "sd" => Self::Depth(whole_number(rest)?),
            "?" => Self::MoveNow,
            "ping" => Self::Ping(rest),
            "draw" => Self::Draw,
            "result" => Self::Result,
            "hard" | "easy" => Self::Ponder(word == "hard"),
            "ponder" if rest == "on" || rest == "off" => Self::Ponder(rest == "on"),
            "post" | "nopost" => Self::Post(word == "post"),
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "analyze" => Self::Analyze,
            "exit" => Self::Exit,
            "." => Self::Status,
            "exclude" | "include" => {
                Self::Restrict { is_excluded: word == "exclude", moves: argument()? }
            }
            "memory" => option("Hash")?,
            "cores" => option("Threads")?,
            "option" => {
                let (name, value) = argument()?.split_once('=').unwrap_or((rest, ""));
                Self::SetOption { name: name.trim(), value }
            }
            "egtpath" => match split_word(argument()?) {
                ("syzygy", path) => Self::SyzygyPath(path),
                _ => Self::Ignored,
            },
            "board" => Self::ShowBoard,
            "moves" => Self::ShowMoves,
            _ if rest.is_empty() || rest == "e.p." => Self::Bare(line),
            _ => return Err(CommandError::Unknown),
        })
    }

    pub fn timing(self) -> Timing {
        match self {
            Self::MoveNow | Self::Ignored | Self::Status => Timing::Now,
            Self::Post(_) | Self::Ponder(_) | Self::Draw => Timing::NowIfLive,
            Self::Force | Self::New | Self::Result | Self::Quit => Timing::Abort,
            _ => Timing::AfterMove,
        }
    }
}

fn whole_number<T: std::str::FromStr>(text: &str) -> Result<T, CommandError> {
    text.parse().map_err(|_| CommandError::Expected("a whole number"))
}

fn duration(seconds: f64) -> Option<Duration> {
    (seconds >= 0.0 && seconds.is_finite())
        .then(|| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
}

fn seconds(text: &str) -> Option<Duration> {
    duration(text.parse().ok()?)
}

/// A clock that has run out may be sent as a negative number.
fn centiseconds(text: &str) -> Result<Duration, CommandError> {
    let value = text.parse().ok().filter(|value: &f64| value.is_finite());
    value
        .and_then(|value| duration(value.max(0.0) / 100.0))
        .ok_or(CommandError::Expected("centiseconds"))
}

/// `MOVES BASE INCREMENT`, where BASE is minutes or `M:SS` and may have text after it.
fn parse_level(text: &str) -> Option<ClockCommand> {
    let mut fields = text.split_whitespace();
    let moves = fields.next()?;
    let base = fields.next()?;
    let increment = fields.next()?;
    let base =
        base.split(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter)).next()?;
    let (minutes, extra) = base.split_once(':').unwrap_or((base, "0"));
    let base = seconds(minutes)? * 60 + seconds(extra)?;
    Some(ClockCommand::Level { moves: moves.parse().ok()?, base, increment: seconds(increment)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn level_takes_every_clients_form() {
        for (line, moves, base, increment) in [
            ("level 40 5 0", 40, 300_000, 0),
            ("level 0 0:30 0.5", 0, 30_000, 500),
            ("level 0 4:57 3.0", 0, 297_000, 3000),
            ("level 0 1:5 0", 0, 65_000, 0),
            ("level \t 40  25+5 2", 40, 1_500_000, 2000),
        ] {
            let [base, increment] = [base, increment].map(Duration::from_millis);
            let expected = XboardCommand::Clock(ClockCommand::Level { moves, base, increment });
            assert_eq!(XboardCommand::parse(line), Ok(expected));
        }
    }

    #[test]
    fn absurd_times_are_refused_or_bounded() {
        for line in ["st -1", "st nan", "st inf", "time x", "time nan", "level 1 1", "level 1 -1 0"]
        {
            assert!(XboardCommand::parse(line).is_err(), "{line}");
        }
        assert_eq!(
            XboardCommand::parse("time -5"),
            Ok(XboardCommand::Clock(ClockCommand::OwnTime(Duration::ZERO)))
        );
        let longest = Duration::from_secs_f64(MAX_SECONDS);
        assert_eq!(
            XboardCommand::parse("st 1e300"),
            Ok(XboardCommand::Clock(ClockCommand::PerMove(longest)))
        );
    }
}
