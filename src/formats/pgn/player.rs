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
const MAX_NAMESAKES: usize = 12;

/// A name's words in small ASCII letters, so that case, accents and hyphens make no difference.
fn words(name: &str) -> Vec<String> {
    let plain = deunicode(&String::from_iter(name.nfkc())).to_lowercase().replace('\'', "");
    let words = plain.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(String::from).collect();
    words.sort();
    words
}

/// `magnus carlsen` and `Carlsen` both fit `Carlsen, Magnus`, but `Carl` does not.
#[derive(Clone)]
pub struct PlayerName {
    typed: String,
    words: Vec<String>,
    /// Whether it fits only a name that has no further words.
    is_whole: bool,
}

impl PlayerName {
    pub fn new(typed: &str) -> Self {
        Self { typed: typed.to_owned(), words: words(typed), is_whole: false }
    }

    fn fits(&self, name: &[String]) -> bool {
        let has_all_words = self.words.iter().all(|word| name.contains(word));
        !self.words.is_empty() && has_all_words && (!self.is_whole || self.words == name)
    }

    /// The sides whose player it fits. If it is all of one player's name, it means only that one.
    pub fn sides_in(&self, game: &Game) -> Vec<Color> {
        let names = Color::ALL.map(|color| words(game.tag(&color.to_string()).unwrap_or_default()));
        let is_whole = names.contains(&self.words);
        let is_meant = |color: &Color| {
            let name = &names[color.index()];
            self.fits(name) && (!is_whole || *name == self.words)
        };
        Color::ALL.into_iter().filter(is_meant).collect()
    }

    /// `None` unless it fits exactly one side.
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

/// The different names that a `PlayerName` has fitted in the games so far.
pub struct Namesakes {
    player: PlayerName,
    found: Vec<Namesake>,
}

struct Namesake {
    written: String,
    words: Vec<String>,
}

impl Namesakes {
    pub fn new(player: PlayerName) -> Self {
        Self { player, found: Vec::new() }
    }

    pub fn add(&mut self, game: &GameText) {
        for written in Color::ALL.into_iter().filter_map(|color| game.tag(&color.to_string())) {
            let words = words(written);
            let has_room = self.found.len() < MAX_NAMESAKES || words == self.player.words;
            let is_new = self.found.iter().all(|known| known.words != words);
            if has_room && is_new && self.player.fits(&words) {
                self.found.push(Namesake { written: written.to_owned(), words });
            }
        }
    }

    /// Fails if the names cannot all be one person's.
    pub fn check(&self) -> Result<(), AmbiguousName> {
        let agrees_with_all = |one: &Namesake| {
            self.found.iter().all(|other| may_be_one_person(&one.words, &other.words))
        };
        if self.found.iter().all(agrees_with_all) {
            return Ok(());
        }
        let names = self.found.iter().map(|namesake| namesake.written.clone()).collect();
        Err(AmbiguousName { typed: self.player.typed.clone(), names })
    }

    /// The player who is meant, once every game has been added. Among several people, the name
    /// can still be the whole of one's.
    pub fn resolve(self) -> Result<PlayerName, AmbiguousName> {
        match self.check() {
            Err(_) if self.found.iter().any(|namesake| namesake.words == self.player.words) => {
                Ok(PlayerName { is_whole: true, ..self.player })
            }
            checked => checked.map(|()| self.player),
        }
    }
}

/// Whether one name only leaves out or shortens words of the other, as `Carlsen, M.` does.
fn may_be_one_person(one: &[String], other: &[String]) -> bool {
    let only_in = |name: &[String], rest: &[String]| {
        Vec::from_iter(name.iter().filter(|word| !rest.contains(word)).cloned())
    };
    let shortens = |short: &str, long: &str| short.len() <= MAX_INITIALS && long.starts_with(short);
    let all_found = |words: &[String], among: &[String]| {
        words.iter().all(|word| among.iter().any(|it| shortens(word, it) || shortens(it, word)))
    };
    let [ones, others] = [only_in(one, other), only_in(other, one)];
    all_found(&ones, &others) || all_found(&others, &ones)
}
