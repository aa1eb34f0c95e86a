//! Telling our notes from the user's, to remove them before a game is annotated again.
//!
//! Ours are the `[%eval]` and `[%rocada]` commands and the sentences that start with `Rocada:`.
//! A claim is a command that says that something beside it is ours. `[%rocada $N]` claims a NAG,
//! `[%rocada line X]` holds the checksum of a variation's moves, and
//! `[%rocada text X]` that of our words. All survive programs that merge comments or rewrap lines.

use std::collections::HashSet;

use crate::analysis::judging::judgement::Judgement;
use crate::analysis::judging::scored_line::LINE_PLIES;
use crate::formats::pgn::{Game, Movetext, Note, UNREAD};

pub const SIGNATURE: &str = "Rocada:";
pub const BETTER_LINE: &str = "Rocada: the better line.";
pub const REFUTATION: &str = "Rocada: the refutation.";
pub const GOOD_MOVE_NAG: u8 = 1;

/// A sentence without a checksum is ours if it has only these words, moves and numbers.
const OUR_WORDS: &str = "accuracy allows best better Black blunder blunders in inaccuracies \
    inaccuracy line mate misses mistake mistakes O-O O-O-O of refutation the was White";

const TEXT_CLAIM: &str = "[%rocada text ";

/// No text of ours has more words and spaces, however it was wrapped.
const MAX_WORDS: usize = 400;

pub fn claim_of_nag(nag: u8) -> String {
    format!("[%rocada ${nag}]")
}

pub fn claim_of_line(line: &Movetext) -> String {
    let moves: String =
        line.turns.iter().flat_map(|turn| turn.mv).map(|mv| mv.to_string()).collect();
    format!("[%rocada line {:08x}]", crc32fast::hash(moves.as_bytes()))
}

/// `text` under our signature, after its claim.
pub fn signed(text: &str) -> String {
    let checksum = crc32fast::hash(String::from_iter(text.split_whitespace()).as_bytes());
    format!("{TEXT_CLAIM}{checksum:08x}] {SIGNATURE} {text}")
}

/// Whether we wrote this text of a game.
pub fn is_annotated(text: &str) -> bool {
    text.split(SIGNATURE).skip(1).any(|rest| rest.trim_start().starts_with("accuracy"))
}

/// Removes our notes from the main line, and renames another program's evaluations of it.
pub fn clean(game: &mut Game) {
    if !has_our_notes(&game.main) {
        let notes_of_turns = game.main.turns.iter_mut().flat_map(|turn| &mut turn.notes);
        game.main.leading_notes.iter_mut().chain(notes_of_turns).for_each(rename_evals);
    }
    clean_comments(&mut game.main.leading_notes);
    for turn in &mut game.main.turns {
        let comments = comments(&turn.notes);
        for nag in Judgement::ALL.map(Judgement::nag).into_iter().chain([GOOD_MOVE_NAG]) {
            let place = turn.notes.iter().position(|note| *note == Note::Nag(nag));
            if let Some(place) = place.filter(|_| comments.contains(&claim_of_nag(nag))) {
                turn.notes.remove(place);
            }
        }
        turn.notes.retain_mut(|note| match note {
            Note::Variation(line) => clean_variation(line),
            _ => true,
        });
        clean_comments(&mut turn.notes);
    }
}

/// A line of null moves gets only evaluations from us, so it is taken to have them.
fn has_our_notes(line: &Movetext) -> bool {
    let is_ours = |notes: &Vec<Note>| {
        let text = comments(notes);
        is_annotated(&text) || text.contains("[%rocada")
    };
    let has_only_null_moves = !line.turns.is_empty() && line.turns.iter().all(|it| it.mv.is_none());
    has_only_null_moves
        || is_ours(&line.leading_notes)
        || line.turns.iter().any(|it| is_ours(&it.notes))
}

/// Other programs read one `[%eval]` for a move, so an earlier one is kept as `[%oldeval]`.
fn rename_evals(note: &mut Note) {
    let Note::Comment(text) = note else { return };
    let own_length = text.find(UNREAD).unwrap_or(text.len());
    let starts = text[..own_length].rmatch_indices("[%eval").map(|(start, _)| start);
    let is_command = |&start: &usize| command_length(&text[start..], "[%eval").is_some();
    let starts: Vec<_> = starts.filter(is_command).collect();
    for start in starts {
        text.insert_str(start + "[%".len(), "old");
    }
}

/// Removes our heading from a variation, and returns whether the variation is to stay. One of ours
/// stays only if the user has written in it or changed its moves.
fn clean_variation(line: &mut Movetext) -> bool {
    let comments = line.turns.first().map(|first| comments(&first.notes));
    let is_headed = |text: &String| text.contains(BETTER_LINE) || text.contains(REFUTATION);
    let Some(comments) = comments.filter(is_headed) else { return true };
    let has_our_moves = if comments.contains("[%rocada line") {
        comments.contains(&claim_of_line(line))
    } else {
        line.turns.len() <= LINE_PLIES.max(plies_to_mate(&comments).unwrap_or(0))
    };
    clean_comments(&mut line.turns[0].notes);
    !has_our_moves
        || !line.leading_notes.is_empty()
        || line.turns.iter().any(|it| !it.notes.is_empty())
}

fn plies_to_mate(comment: &str) -> Option<usize> {
    let (_, eval) = comment.split_once("[%eval #")?;
    let (moves, _) = eval.split_once(']')?;
    moves.trim_start_matches('-').parse::<usize>().ok()?.checked_mul(2)?.checked_sub(1)
}

/// The words of the comments among `notes`, however they were wrapped.
fn comments(notes: &[Note]) -> String {
    let texts = notes.iter().filter_map(|note| match note {
        Note::Comment(text) => text.split(UNREAD).next(),
        _ => None,
    });
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn clean_comments(notes: &mut Vec<Note>) {
    let checksum = |rest: &str| u32::from_str_radix(rest.get(..8)?, 16).ok();
    let claims: HashSet<_> =
        comments(notes).split(TEXT_CLAIM).skip(1).filter_map(checksum).collect();
    notes.retain_mut(|note| {
        let Note::Comment(text) = note else { return true };
        // What could not be read is about other moves, and stays as it is.
        let (own, unread) = text.split_at(text.find(UNREAD).unwrap_or(text.len()));
        let ours = |text: &str| {
            let command =
                command_length(text, "[%eval").or_else(|| command_length(text, "[%rocada"));
            command
                .or_else(|| claimed_text_length(text, &claims))
                .or_else(|| unclaimed_sentence_length(text))
        };
        *text = (without_spans(own, ours) + unread).trim().to_owned();
        !text.is_empty()
    });
}

/// A comment without its commands for programs, such as clock times.
pub fn without_commands(comment: &str) -> String {
    let any_command = |text: &str| {
        let name_length = text.strip_prefix("[%")?.find(|it: char| !it.is_alphanumeric())?;
        command_length(text, &text[.."[%".len() + name_length])
    };
    without_spans(comment, any_command).trim().to_owned()
}

/// The length of the command that `text` starts with, if it has this `opening`.
fn command_length(text: &str, opening: &str) -> Option<usize> {
    let rest =
        text.strip_prefix(opening).filter(|rest| !rest.starts_with(char::is_alphanumeric))?;
    let end = rest.find(['[', ']']).filter(|&end| rest[end..].starts_with(']'))?;
    Some(opening.len() + end + 1)
}

/// The length of our text, if `text` starts with one that has one of these checksums.
fn claimed_text_length(text: &str, claims: &HashSet<u32>) -> Option<usize> {
    let mut length = SIGNATURE.len();
    let mut hasher = crc32fast::Hasher::new();
    for piece in words_after_signature(text).filter(|_| !claims.is_empty())? {
        let word = piece.trim_end();
        hasher.update(word.as_bytes());
        if claims.contains(&hasher.clone().finalize()) {
            return Some(length + word.len());
        }
        length += piece.len();
    }
    None
}

fn words_after_signature(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(text.strip_prefix(SIGNATURE)?.split_inclusive(char::is_whitespace).take(MAX_WORDS))
}

/// The length of a sentence of ours that has no checksum, if `text` starts with one.
fn unclaimed_sentence_length(text: &str) -> Option<usize> {
    let mut length = SIGNATURE.len();
    for piece in words_after_signature(text)? {
        let word = piece.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_ours = word.is_empty()
            || word.contains(|letter: char| letter.is_ascii_digit())
            || OUR_WORDS.split(' ').any(|ours| ours == word);
        length += is_ours.then_some(piece.len())?;
        if piece.trim_end().ends_with('.') {
            return Some(length - (piece.len() - piece.trim_end().len()));
        }
    }
    None
}

/// `text` without the spans that `length` finds, each with the space after it.
fn without_spans(text: &str, length: impl Fn(&str) -> Option<usize>) -> String {
    let mut kept = String::new();
    let mut done = 0;
    // Every span of ours starts with a command's bracket, or with the signature.
    for (at, _) in text.match_indices(['[', 'R']) {
        if let Some(length) = (at >= done).then(|| length(&text[at..])).flatten() {
            kept += &text[done..at];
            let rest = &text[at + length..];
            let is_spaced = kept.is_empty() || kept.ends_with(char::is_whitespace);
            let rest = if is_spaced { rest.trim_start_matches([' ', '\t']) } else { rest };
            if rest.starts_with('\n') {
                kept.truncate(kept.trim_end_matches([' ', '\t']).len());
            }
            let is_line_gone = kept.ends_with('\n') && rest.starts_with('\n');
            done = text.len() - rest.len() + usize::from(is_line_gone);
        }
    }
    kept + &text[done..]
}
