//! The user's own comments, signs, drawings and variations, as the HTML report shows them.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::step::Step;
use crate::analysis::review::cleaning::without_commands;
use crate::board::{Position, Square};
use crate::formats::pgn::{self, Movetext, Note};

/// The NAGs up to this one judge the move, as `!?` does, and are written right after it.
const LAST_MARK_NAG: u8 = 6;

#[derive(Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Notes {
    /// Such as `⩲`. The move's first mark is not among them.
    signs: Vec<String>,
    /// A colour's initial, and then an arrow's two squares or a single square, as in `Gc4f7`.
    drawings: Vec<String>,
    remarks: Vec<Remark>,
}

/// A comment, or a variation.
#[derive(PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(TS))]
pub enum Remark {
    Comment(String),
    Variation { notes: Option<Notes>, moves: Vec<UserMove> },
}

#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct UserMove {
    step: Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Notes>,
}

impl Notes {
    /// `position` is the one in which the variations start. `None` if there is nothing to show.
    pub fn new(notes: &[Note], position: &Position) -> Option<Self> {
        let mut shown = Self::default();
        let mut has_mark = false;
        for note in notes {
            match note {
                Note::Nag(1..=LAST_MARK_NAG) if !has_mark => has_mark = true,
                Note::Nag(0) => {}
                Note::Nag(nag) => shown.signs.push(pgn::sign_of(*nag)),
                Note::Comment(text) | Note::OwnComment(text) => {
                    let words = Some(without_commands(text)).filter(|words| !words.is_empty());
                    shown.remarks.extend(words.map(Remark::Comment));
                }
                Note::Variation(line) => shown.remarks.push(variation(line, position)),
            }
        }
        let lists = pgn::commands(notes, "csl").chain(pgn::commands(notes, "cal"));
        let drawings = lists.flat_map(|list| list.split(',')).map(str::trim);
        shown.drawings = drawings.filter(|it| is_drawing(it)).map(String::from).collect();
        Some(shown).filter(|shown| *shown != Self::default())
    }
}

fn variation(line: &Movetext, start: &Position) -> Remark {
    let moves = line.walk(start).map(|(position, turn)| UserMove {
        step: Step::new(&position, turn.mv),
        sign: turn.mark(),
        notes: Notes::new(&turn.notes, &position),
    });
    Remark::Variation { notes: Notes::new(&line.leading_notes, start), moves: moves.collect() }
}

fn is_drawing(text: &str) -> bool {
    let is_square = |start| text.get(start..start + 2).and_then(Square::parse).is_some();
    let has_squares = is_square(1) && (text.len() == 3 || (text.len() == 5 && is_square(3)));
    text.starts_with(|initial: char| initial.is_ascii_uppercase()) && has_squares
}
