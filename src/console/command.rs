//! What a player types.

use crate::board::Kind;
use crate::board::notation::PieceLetters;
use crate::formats::text::split_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Start,
    Logs,
    Review,
    Move,
    Moves,
    Hint,
    Undo,
    Status,
    Tie,
    Resign,
    Board,
    Flip,
    Fen,
    Pgn,
    New,
    Help,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeGame,
    InGame,
}

struct HelpEntry {
    verb: Verb,
    /// The name, and then what else is understood.
    words: &'static [&'static str],
    /// `None` if it fits any.
    moment: Option<Moment>,
    help: &'static str,
}

const fn entry(
    verb: Verb,
    words: &'static [&'static str],
    moment: Option<Moment>,
    help: &'static str,
) -> HelpEntry {
    HelpEntry { verb, words, moment, help }
}

const BEFORE: Option<Moment> = Some(Moment::BeforeGame);
const DURING: Option<Moment> = Some(Moment::InGame);

#[rustfmt::skip]
const ENTRIES: [HelpEntry; 17] = [
    entry(Verb::Start, &["start"], BEFORE, "resume the unfinished game, or set up a new one"),
    entry(Verb::Logs, &["logs", "log"], BEFORE, "list finished games; logs 2 shows the next page"),
    entry(Verb::Review, &["review"], BEFORE, "explain the last game's mistakes; review 3 game.html takes game 3, and writes a report"),
    entry(Verb::Move, &["move"], DURING, "move e2 e4, or just e2e4, Nf3, 0-0 or e8=Q"),
    entry(Verb::Moves, &["moves"], DURING, "list the moves you have; moves g1 lists one piece's"),
    entry(Verb::Hint, &["hint"], DURING, "suggest a move"),
    entry(Verb::Undo, &["undo"], DURING, "take back your last move"),
    entry(Verb::Status, &["status"], DURING, "count both sides' points"),
    entry(Verb::Tie, &["tie", "draw"], DURING, "agree a draw, or offer the engine one"),
    entry(Verb::Resign, &["resign"], DURING, "give up the game"),
    entry(Verb::Board, &["board"], DURING, "show the board again"),
    entry(Verb::Flip, &["flip"], DURING, "turn the board round"),
    entry(Verb::Fen, &["fen"], DURING, "print the position as FEN"),
    entry(Verb::Pgn, &["pgn"], DURING, "print the game as PGN"),
    entry(Verb::New, &["new"], None, "start afresh; an unfinished game is kept as abandoned"),
    entry(Verb::Help, &["help", "?"], None, "show this list"),
    entry(Verb::End, &["end", "quit", "exit"], None, "leave; an unfinished game is kept"),
];

fn fitting(moment: Moment) -> impl Iterator<Item = &'static HelpEntry> {
    ENTRIES.iter().filter(move |entry| entry.moment.is_none_or(|own| own == moment))
}

impl Verb {
    /// The verb that `line` starts with, and the rest of the line.
    pub fn parse(line: &str) -> Option<(Self, &str)> {
        let (word, rest) = split_word(line);
        let is_named =
            |entry: &&HelpEntry| entry.words.iter().any(|name| name.eq_ignore_ascii_case(word));
        Some((ENTRIES.iter().find(is_named)?.verb, rest))
    }

    pub fn fits(self, moment: Moment) -> bool {
        fitting(moment).any(|entry| entry.verb == self)
    }

    pub fn takes_words(self) -> bool {
        matches!(self, Self::Move | Self::Moves | Self::Logs | Self::Review | Self::Help)
    }
}

pub fn choices(moment: Moment) -> String {
    let names: Vec<_> = fitting(moment).map(|entry| entry.words[0]).collect();
    format!("Commands now: {}.", names.join(", "))
}

pub fn help(moment: Moment) -> String {
    let lines: Vec<_> =
        fitting(moment).map(|entry| format!("  {:<8}{}", entry.words[0], entry.help)).collect();
    lines.join("\n")
}

fn promotion_by_name(word: &str) -> Option<Kind> {
    Kind::PROMOTIONS.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(word))
}

fn letter(kind: Kind, letters: &PieceLetters) -> String {
    letters.translate(&kind.letter().to_string())
}

/// The letter of a piece to promote to, given its name or its letter.
pub fn promotion(word: &str, letters: &PieceLetters) -> Option<String> {
    let by_letter = letters.strip(word).filter(|(_, rest)| rest.is_empty()).map(|(kind, _)| kind);
    let kind = promotion_by_name(word).or(by_letter)?;
    Kind::PROMOTIONS.contains(&kind).then(|| letter(kind, letters))
}

/// Shortens `e7 to e8 queen` to `e7 e8 Q`, which the board can read.
pub fn move_text(words: &str, letters: &PieceLetters) -> String {
    let shorten =
        |word: &str| promotion_by_name(word).map_or(word.to_owned(), |kind| letter(kind, letters));
    words.split_whitespace().filter(|&word| word != "to").map(shorten).collect::<Vec<_>>().join(" ")
}
