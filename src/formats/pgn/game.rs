//! A game as a tree of legal moves with their notes.

use super::result;
use crate::board::{Move, Position};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    /// The `%` lines, which belong to other programs.
    pub escapes: Vec<String>,
    pub tags: Vec<Tag>,
    pub start: Position,
    pub main: Movetext,
    /// The result after the moves, if it contradicts the tag.
    pub other_result: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    pub value: String,
}

/// The main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Movetext {
    /// The notes before the first move.
    pub leading_notes: Vec<Note>,
    pub turns: Vec<Turn>,
}

/// One half-move, with the notes that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The move, or `None` for a null move.
    pub mv: Option<Move>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A numeric annotation glyph.
    Nag(u8),
    /// A comment from the input. It keeps its own line breaks, and is not wrapped.
    Comment(String),
    /// A comment that we made, which is wrapped anywhere. It shares its braces with a `Comment`
    /// right after it, since some programs show only one for a move.
    OwnComment(String),
    /// An alternative to the move that it follows.
    Variation(Movetext),
}

impl Game {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.name == name).map(|tag| tag.value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|tag| tag.name == name) {
            Some(tag) => value.clone_into(&mut tag.value),
            None => self.tags.push(Tag { name: name.to_owned(), value: value.to_owned() }),
        }
    }

    /// A tag's value, unless it only says "unknown", as `?` and `-` do.
    pub fn known_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).filter(|value| value.contains(char::is_alphanumeric))
    }

    /// As much of the date as is known, such as `2024.03.17` or `2024`.
    pub fn date(&self) -> Option<String> {
        let tag = self.known_tag("Date").or(self.known_tag("UTCDate"))?;
        let numbers = tag.split(['.', '-', '/']).map_while(|part| part.trim().parse::<u16>().ok());
        let mut numbers: Vec<_> = numbers.take(3).collect();
        // Some people write the year last.
        if numbers.last() > Some(&31) {
            numbers.reverse();
        }
        let parts: Vec<_> = numbers.iter().map(|number| format!("{number:02}")).collect();
        (*numbers.first()? > 31).then(|| parts.join("."))
    }

    /// The `Result` tag, in its usual spelling if it has one.
    pub fn result(&self) -> String {
        let tag = self.tag("Result").unwrap_or(result::UNKNOWN);
        result::read(tag).unwrap_or_else(|| tag.to_owned())
    }
}

impl Movetext {
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        let turns = moves.into_iter().map(|mv| Turn { mv: Some(mv), notes: Vec::new() }).collect();
        Self { leading_notes: Vec::new(), turns }
    }

    /// Each turn with the position in which it is played.
    pub fn walk(&self, start: &Position) -> impl Iterator<Item = (Position, &Turn)> {
        let mut position = start.clone();
        self.turns.iter().map(move |turn| {
            let before = position.clone();
            turn.play(&mut position);
            (before, turn)
        })
    }

    /// The notes of the last move, or the leading notes if there is no move.
    pub fn last_notes(&mut self) -> &mut Vec<Note> {
        self.turns.last_mut().map_or(&mut self.leading_notes, |turn| &mut turn.notes)
    }
}

impl Turn {
    pub fn play(&self, position: &mut Position) {
        match self.mv {
            Some(mv) => position.play(mv),
            None => *position = position.after_null_move(),
        }
    }

    /// The position after this turn is played in `position`.
    pub fn position_after(&self, position: &Position) -> Position {
        let mut next = position.clone();
        self.play(&mut next);
        next
    }

    pub fn san(&self, position: &Position) -> String {
        self.mv.map_or("--".to_owned(), |mv| position.san(mv))
    }

    /// The time left after the move, as its `[%clk]` command gives it.
    pub fn clock(&self) -> Option<&str> {
        commands(&self.notes, "clk").next()
    }

    pub fn seconds_left(&self) -> Option<f64> {
        let mut parts = self.clock()?.split(':');
        parts.try_fold(0.0, |total, part| Some(60.0 * total + part.parse::<f64>().ok()?))
    }

    /// The sign of the move's own mark, such as `!?`.
    pub fn mark(&self) -> Option<&'static str> {
        self.notes.iter().find_map(|note| match note {
            Note::Nag(1) => Some("!"),
            Note::Nag(2) => Some("?"),
            Note::Nag(3) => Some("!!"),
            Note::Nag(4) => Some("??"),
            Note::Nag(5) => Some("!?"),
            Note::Nag(6) => Some("?!"),
            _ => None,
        })
    }
}

/// The arguments of each command with this `name` among the `notes`, such as `[%clk 0:05:00]`.
pub fn commands<'a>(notes: &'a [Note], name: &'a str) -> impl Iterator<Item = &'a str> {
    let comments = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => Some(text),
        _ => None,
    });
    comments.flat_map(|text| text.split("[%").skip(1)).filter_map(move |command| {
        let (arguments, _) = command.strip_prefix(name)?.split_once(']')?;
        arguments.starts_with(char::is_whitespace).then(|| arguments.trim())
    })
}
