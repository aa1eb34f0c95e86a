//! Finding a player's games by a name as the user types it.

use std::fmt;

use deunicode::deunicode;
use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use super::game::Game;
use super::splitter::GameText;
use crate::board::Color;

/// A word of up to so many letters may be short for a first name, as in `Li, Ch.`
const MAX_INITIALS: usize = 2;
/// Enough to show that a name is ambiguous, and few enough to be listed.
const MAX_MATCHES: usize = 12;

/// A name's words, sorted and in lower-case ASCII, so that their order, case, accents and hyphens
/// make no difference.
pub fn plain_words(name: &str) -> Vec<String> {
    let plain = deunicode(&name.nfkc().collect::<String>()).to_lowercase().replace('\'', "");
    let words = plain.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(String::from).collect();
    words.sort();
    words
}

/// A name to look for. `magnus carlsen` and `Carlsen` both match `Carlsen, Magnus`, but `Carl` does
/// not.
#[derive(Clone)]
pub struct PlayerName {
    typed: String,
    words: Vec<String>,
    /// Whether it matches only a name that has no further words.
    is_whole: bool,
}

impl PlayerName {
    pub fn new(typed: &str) -> Self {
        Self { typed: typed.to_owned(), words: plain_words(typed), is_whole: false }
    }

    fn matches(&self, name: &[String]) -> bool {
        let has_all_words = self.words.iter().all(|word| name.contains(word));
        !self.words.is_empty() && has_all_words && (!self.is_whole || self.words == name)
    }

    /// The sides whose player it matches. If it is one player's whole name, it means only that
    /// player.
    pub fn sides_in(&self, game: &Game) -> Vec<Color> {
        let names =
            Color::ALL.map(|color| plain_words(game.tag(&color.to_string()).unwrap_or_default()));
        let is_whole = names.contains(&self.words);
        let is_meant = |color: &Color| {
            let name = &names[color.index()];
            self.matches(name) && (!is_whole || *name == self.words)
        };
        Color::ALL.into_iter().filter(is_meant).collect()
    }

    /// The side whose player it matches, or `None` unless there is exactly one.
    pub fn side_in(&self, game: &Game) -> Option<Color> {
        let [side] = self.sides_in(game)[..] else { return None };
        Some(side)
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.typed)
    }
}

#[derive(Debug, Error)]
#[error("{typed} fits more than one player: \"{}\"; give more of the name", names.join("\", \""))]
pub struct AmbiguousName {
    typed: String,
    names: Vec<String>,
}

/// The different names that a `PlayerName` has matched in the games so far.
pub struct NameMatches {
    player: PlayerName,
    found: Vec<MatchedName>,
}

struct MatchedName {
    written: String,
    words: Vec<String>,
}

impl NameMatches {
    pub fn new(player: PlayerName) -> Self {
        Self { player, found: Vec::new() }
    }

    pub fn add(&mut self, game: &GameText) {
        for written in Color::ALL.into_iter().filter_map(|color| game.tag(&color.to_string())) {
            let words = plain_words(written);
            let has_room = self.found.len() < MAX_MATCHES || words == self.player.words;
            let is_new = self.found.iter().all(|known| known.words != words);
            if has_room && is_new && self.player.matches(&words) {
                self.found.push(MatchedName { written: written.to_owned(), words });
            }
        }
    }

    /// Fails if the names cannot all be one person's.
    pub fn check(&self) -> Result<(), AmbiguousName> {
        let agrees_with_all = |one: &MatchedName| {
            self.found.iter().all(|other| may_be_one_person(&one.words, &other.words))
        };
        if self.found.iter().all(agrees_with_all) {
            return Ok(());
        }
        let names = self.found.iter().map(|name| name.written.clone()).collect();
        Err(AmbiguousName { typed: self.player.typed.clone(), names })
    }

    /// The player who is meant, once every game has been added. If the name matches several people
    /// but is the whole name of one, it means that one.
    pub fn resolve(self) -> Result<PlayerName, AmbiguousName> {
        let Err(ambiguity) = self.check() else { return Ok(self.player) };
        if self.found.iter().any(|name| name.words == self.player.words) {
            Ok(PlayerName { is_whole: true, ..self.player })
        } else {
            Err(ambiguity)
        }
    }
}

/// Whether one name only leaves out or shortens words of the other, as `Carlsen, M.` does.
fn may_be_one_person(one: &[String], other: &[String]) -> bool {
    let only_in = |name: &[String], rest: &[String]| -> Vec<String> {
        name.iter().filter(|word| !rest.contains(word)).cloned().collect()
    };
    let shortens = |short: &str, long: &str| short.len() <= MAX_INITIALS && long.starts_with(short);
    let all_found = |words: &[String], among: &[String]| {
        words.iter().all(|word| among.iter().any(|it| shortens(word, it) || shortens(it, word)))
    };
    let only_in_one = only_in(one, other);
    let only_in_other = only_in(other, one);
    all_found(&only_in_one, &only_in_other) || all_found(&only_in_other, &only_in_one)
}
