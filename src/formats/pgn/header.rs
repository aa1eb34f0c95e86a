//! What a game's tags mean: its start, its variant and its result.

use super::damage::{Damage, DamageKind, ResultMismatch};
use super::game::{Game, Note, Tag};
use super::lexer::Lexeme;
use super::result;
use super::token::{self, Token};
use crate::board::{Position, Variant, result_text};

/// PGN's Seven Tag Roster, which every game has, with each tag's value for "unknown".
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", result::UNKNOWN),
];

/// A game with its tags and its start, but no moves yet.
pub fn read(lexemes: &[Lexeme]) -> Result<Game, Damage> {
    let mut game = Game::default();
    // The damage to report if the game needs the special castling of wild/0 or wild/1.
    let mut wild_castling_damage = None;
    for lexeme in lexemes {
        let unplayable = |cause: DamageKind| cause.at(lexeme.line);
        match &lexeme.token {
            Token::Tag(Tag { name, value }) => {
                let mut value = value.as_str();
                if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
                    game.start =
                        Position::from_fen(value).map_err(DamageKind::Fen).map_err(unplayable)?;
                    value = value.trim_end().trim_end_matches(';');
                } else if name == "Variant" {
                    let unsupported = unplayable(DamageKind::Variant(value.to_owned()));
                    if ["wild/0", "wild/1"].contains(&value) {
                        wild_castling_damage = Some(unsupported.clone());
                    }
                    value = usual_variant_name(value).ok_or(unsupported)?;
                }
                game.tags.push(Tag { name: name.clone(), value: value.to_owned() });
            }
            Token::BadTag(name) if ["fen", "variant"].contains(&name.as_str()) => {
                return Err(unplayable(DamageKind::BadTag));
            }
            Token::Escape => game.escapes.push(token::tidy(lexeme.text(), 0)),
            Token::OverLimit(cause) => return Err(unplayable(cause.clone())),
            _ => {}
        }
    }
    match wild_castling_damage {
        // In those two variants a king on the d-file castles in a way that we do not support.
        Some(damage) if game.start.implied_variant() == Variant::Chess960 => Err(damage),
        _ => Ok(game),
    }
}

/// The spelling that other programs know, for the variants that we play.
fn usual_variant_name(name: &str) -> Option<&str> {
    let compact = name.to_lowercase().replace([' ', '-', '_'], "");
    match compact.as_str() {
        "fromposition" => Some("From Position"),
        "" | "?" | "standard" | "normal" | "regular" | "chess" | "classical" | "rapid"
        | "blitz" | "odds" | "oddschess" => Some("Standard"),
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "frc" | "dfrc" | "wild/fr"
        | "wild/22" | "freestyle" => Some("Chess960"),
        "nocastle" | "shuffle" | "thematic" => Some("From Position"),
        // The chess servers' names for the usual rules from an unusual start.
        "wild/0" | "wild/1" | "wild/2" | "wild/3" | "wild/4" | "wild/5" | "wild/7" | "wild/8"
        | "wild/8a" => Some(name),
        _ => None,
    }
}

/// Gives the tags the form that PGN asks of an exported game: the seven of the roster first and in
/// their order, and for a set-up position `SetUp` and a FEN with all six fields.
fn put_in_export_format(game: &mut Game) {
    for (name, unknown) in ROSTER {
        if game.tag(name).is_none() {
            game.set_tag(name, unknown);
        }
    }
    let place_in_roster = |tag: &Tag| ROSTER.iter().position(|(name, _)| *name == tag.name);
    game.tags.sort_by_key(|tag| place_in_roster(tag).unwrap_or(ROSTER.len()));

    let is_fen = |tag: &Tag| tag.name.eq_ignore_ascii_case("FEN") && !tag.value.trim().is_empty();
    let Some(place) = game.tags.iter().rposition(is_fen) else { return };
    let fen = &mut game.tags[place];
    fen.name = "FEN".to_owned();
    if !is_complete_fen(&fen.value) {
        fen.value = game.start.fen();
    }
    if game.tag("SetUp").is_none() {
        game.tags.insert(place, Tag { name: "SetUp".to_owned(), value: String::new() });
    }
    game.set_tag("SetUp", "1");
}

/// Whether a FEN has six well-formed fields. If so it is kept as written, because we might spell
/// its castling and en passant fields differently.
fn is_complete_fen(fen: &str) -> bool {
    let fields: Vec<_> = fen.split(' ').collect();
    let [_, side, _, _, clock, number] = fields[..] else { return false };
    let has_counters = clock.parse::<u32>().is_ok() && number.parse().is_ok_and(|it: u32| it > 0);
    fen.is_ascii() && ["w", "b"].contains(&side) && has_counters
}

/// Completes the tags. It compares the `Result` tag with the position at the `end` of the moves,
/// and with the `marker` after them.
pub fn complete(game: &mut Game, end: &Position, marker: Option<&str>) -> Option<ResultMismatch> {
    let is_blank = game.tag("Result").is_none_or(|tag| ["", "?"].contains(&tag.trim()));
    put_in_export_format(game);
    if is_blank {
        game.set_tag("Result", marker.unwrap_or(result::UNKNOWN));
    }
    let tag = game.result();
    // A non-standard result in the tag, such as a forfeit, has `*` as its marker.
    let agrees = |marker: &&str| {
        *marker == tag || (*marker == result::UNKNOWN && !result::is_standard(&tag))
    };
    let Some(marker) = marker.filter(|marker| !agrees(marker)) else {
        let ending = contradicting_ending(end, &tag).filter(|_| !game.main.turns.is_empty())?;
        return Some(ResultMismatch { tag, ending });
    };
    if result::is_standard(marker) {
        game.other_result = Some(marker.to_owned());
    } else {
        game.main.last_notes().push(Note::Comment(marker.to_owned()));
    }
    Some(ResultMismatch { tag, ending: marker.to_owned() })
}

/// Describes the final checkmate or stalemate, if it contradicts the result in the `tag`.
fn contradicting_ending(end: &Position, tag: &str) -> Option<String> {
    let outcome = end.outcome().filter(|_| !end.has_legal_move())?;
    let is_decided = result::is_standard(tag) && tag != result::UNKNOWN;
    let actual = result_text(outcome.winner());
    (is_decided && tag != actual).then(|| format!("{outcome}, {actual}"))
}
