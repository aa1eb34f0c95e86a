//! What a player types.

use crate::board::PieceKind;
use crate::board::notation::PieceLetters;
use crate::formats::text::split_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Start,
    Logs,
    Review,
    Practice,
    Move,
    Moves,
    Hint,
    Threat,
    Eval,
    Undo,
    Status,
    Draw,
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
pub enum SessionState {
    BeforeGame,
    InGame,
}

struct HelpEntry {
    command: Command,
    /// The name, and then its synonyms.
    words: &'static [&'static str],
    /// When the command can be used; `None` if always.
    state: Option<SessionState>,
    help: &'static str,
}

const fn entry(
    command: Command,
    words: &'static [&'static str],
    state: Option<SessionState>,
    help: &'static str,
) -> HelpEntry {
    HelpEntry { command, words, state, help }
}

const BEFORE: Option<SessionState> = Some(SessionState::BeforeGame);
const DURING: Option<SessionState> = Some(SessionState::InGame);

#[rustfmt::skip]
const ENTRIES: [HelpEntry; 20] = [
    entry(Command::Start, &["start"], BEFORE, "resume the unfinished game, or set up a new one"),
    entry(Command::Logs, &["logs", "log"], BEFORE, "list finished games; logs 2 shows the next page"),
    entry(Command::Review, &["review"], BEFORE, "explain the last game's mistakes; review 3 game.html takes game 3, and writes a report"),
    entry(Command::Practice, &["practice", "practise"], BEFORE, "try your mistakes again; practice fork or practice opening takes only those"),
    entry(Command::Move, &["move"], DURING, "move e2 e4, or just e2e4, Nf3, 0-0 or e8=Q"),
    entry(Command::Moves, &["moves"], DURING, "list the moves you have; moves g1 lists one piece's"),
    entry(Command::Hint, &["hint"], DURING, "give the idea of a good move, and then the move"),
    entry(Command::Threat, &["threat"], DURING, "say what your opponent threatens"),
    entry(Command::Eval, &["eval"], DURING, "say who stands better"),
    entry(Command::Undo, &["undo"], DURING, "take back your last move"),
    entry(Command::Status, &["status"], DURING, "count both sides' points"),
    entry(Command::Draw, &["tie", "draw"], DURING, "agree a draw, or offer the engine one"),
    entry(Command::Resign, &["resign"], DURING, "give up the game"),
    entry(Command::Board, &["board"], DURING, "show the board again"),
    entry(Command::Flip, &["flip"], DURING, "turn the board round"),
    entry(Command::Fen, &["fen"], DURING, "print the position as FEN"),
    entry(Command::Pgn, &["pgn"], DURING, "print the game as PGN"),
    entry(Command::New, &["new"], None, "start afresh; an unfinished game is kept as abandoned"),
    entry(Command::Help, &["help", "?"], None, "show this list"),
    entry(Command::End, &["end", "quit", "exit"], None, "leave; an unfinished game is kept"),
];

fn entries_for(state: SessionState) -> impl Iterator<Item = &'static HelpEntry> {
    ENTRIES.iter().filter(move |entry| entry.state.is_none_or(|own| own == state))
}

impl Command {
    /// The command that `line` starts with, and the rest of the line.
    pub fn parse(line: &str) -> Option<(Self, &str)> {
        let (word, rest) = split_word(line);
        let is_named =
            |entry: &&HelpEntry| entry.words.iter().any(|name| name.eq_ignore_ascii_case(word));
        Some((ENTRIES.iter().find(is_named)?.command, rest))
    }

    pub fn fits(self, state: SessionState) -> bool {
        entries_for(state).any(|entry| entry.command == self)
    }

    pub fn takes_arguments(self) -> bool {
        matches!(
            self,
            Self::Move | Self::Moves | Self::Logs | Self::Review | Self::Practice | Self::Help
        )
    }
}

/// The names of the commands that can be used now, as a sentence.
pub fn choices(state: SessionState) -> String {
    let names: Vec<_> = entries_for(state).map(|entry| entry.words[0]).collect();
    format!("Commands now: {}.", names.join(", "))
}

pub fn help(state: SessionState) -> String {
    let lines: Vec<_> =
        entries_for(state).map(|entry| format!("  {:<10}{}", entry.words[0], entry.help)).collect();
    lines.join("\n")
}

fn promotion_by_name(word: &str) -> Option<PieceKind> {
    PieceKind::PROMOTIONS.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(word))
}

fn letter(kind: PieceKind, letters: &PieceLetters) -> String {
    letters.translate(&kind.letter().to_string())
}

/// The letter of a piece to promote to, given its name or its letter.
pub fn promotion(word: &str, letters: &PieceLetters) -> Option<String> {
    let by_letter = letters.strip(word).filter(|(_, rest)| rest.is_empty()).map(|(kind, _)| kind);
    let kind = promotion_by_name(word).or(by_letter)?;
    PieceKind::PROMOTIONS.contains(&kind).then(|| letter(kind, letters))
}

/// Shortens `e7 to e8 queen` to `e7 e8 Q`, which the board can read.
pub fn move_text(words: &str, letters: &PieceLetters) -> String {
    let shorten =
        |word: &str| promotion_by_name(word).map_or(word.to_owned(), |kind| letter(kind, letters));
    words.split_whitespace().filter(|&word| word != "to").map(shorten).collect::<Vec<_>>().join(" ")
}
