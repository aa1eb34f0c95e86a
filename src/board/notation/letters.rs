//! The letters and signs in which moves are written.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::board::PieceKind;

/// The order in which the letters are given, which is also that of Unicode's figurines.
const KINDS: [PieceKind; 6] = [
    PieceKind::King,
    PieceKind::Queen,
    PieceKind::Rook,
    PieceKind::Bishop,
    PieceKind::Knight,
    PieceKind::Pawn,
];

/// ISO 639-1 codes, and the letters of those languages.
const LANGUAGES: [(&str, &str); 16] = [
    ("en", "K Q R B N"),
    ("ca es it", "R D T A C"),
    ("cs sk", "K D V S J"),
    ("da de hr no sl sv", "K D T L S"),
    ("el", "Ρ Β Π Α Ι"),
    ("et", "K L V O R"),
    ("fi", "K D T L R"),
    ("fr", "R D T F C"),
    ("hu", "K V B F H"),
    ("nl", "K D T L P"),
    ("pl", "K H W G S"),
    ("pt", "R D T B C"),
    ("ro", "R D T N C"),
    ("ru", "Кр Ф Л С К"),
    ("tr", "Ş V K F A"),
    ("uk", "Кр Ф Т С К"),
];

/// One language's letters for king, queen, rook, bishop and knight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceLetters(Cow<'static, str>);

#[derive(Debug, Error)]
#[error(
    "it takes five different capitals for king, queen, rook, bishop and knight, such as KDTLS, \
     or one of {}",
    LANGUAGES.map(|(codes, _)| codes).join(" ")
)]
pub struct PieceLettersError;

impl PieceLetters {
    pub const ENGLISH: Self = Self(Cow::Borrowed(LANGUAGES[0].1));

    fn pieces(&self) -> impl Iterator<Item = (&str, PieceKind)> {
        self.0.split(' ').zip(KINDS)
    }

    /// If `text` starts with a piece's figurine, or its letter in either case, returns the piece
    /// and the rest of the text. The longest letter wins, as Russian has both `К` and `Кр`.
    pub fn strip<'a>(&self, text: &'a str) -> Option<(PieceKind, &'a str)> {
        let first = text.chars().next()?;
        // Nearly all moves take this short way.
        if first.is_ascii() && *self == Self::ENGLISH {
            let kind = KINDS.into_iter().find(|kind| kind.letter() == first.to_ascii_uppercase());
            return kind.filter(|&kind| kind != PieceKind::Pawn).map(|kind| (kind, &text[1..]));
        }
        let figurine = figurine(first).map(|kind| (kind, &text[first.len_utf8()..]));
        let lettered = self.pieces().filter_map(|(letter, kind)| {
            let (head, rest) = text.split_at_checked(letter.len())?;
            let wanted = letter.chars().flat_map(char::to_lowercase);
            let found = head.chars().flat_map(char::to_lowercase);
            wanted.eq(found).then_some((kind, rest))
        });
        figurine.or_else(|| lettered.min_by_key(|(_, rest)| rest.len()))
    }

    /// Turns English SAN into this language.
    pub fn translate(&self, san: &str) -> String {
        let mut translated = String::new();
        for sign in san.chars() {
            match self.pieces().find(|(_, kind)| kind.letter() == sign) {
                Some((letter, _)) => translated.push_str(letter),
                None => translated.push(sign),
            }
        }
        translated
    }
}

impl FromStr for PieceLetters {
    type Err = PieceLettersError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |codes: &str| codes.split(' ').any(|code| code.eq_ignore_ascii_case(text));
        if let Some((_, letters)) = LANGUAGES.into_iter().find(|(codes, _)| is_named(codes)) {
            return Ok(Self(letters.into()));
        }
        let chars: Vec<_> = text.chars().filter(|letter| !", ".contains(*letter)).collect();
        let letters: Vec<_> =
            chars.chunk_by(|_, next| next.is_lowercase()).map(String::from_iter).collect();
        // An X would be taken for the sign of a capture.
        let is_usable = |(index, letter): (usize, &String)| {
            letter.starts_with(char::is_uppercase)
                && letter != "X"
                && !letters[..index].contains(letter)
        };
        let is_valid = letters.len() == 5 && letters.iter().enumerate().all(is_usable);
        if is_valid { Ok(Self(letters.join(" ").into())) } else { Err(PieceLettersError) }
    }
}

impl fmt::Display for PieceLetters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

fn figurine(sign: char) -> Option<PieceKind> {
    ('♔'..='♟').contains(&sign).then(|| KINDS[(sign as usize - '♔' as usize) % KINDS.len()])
}

/// Maps a look-alike to the ASCII character that is meant. Word processors replace the hyphen and
/// the `x`, and Cyrillic keyboards have letters that look like files or the `O` of castling.
pub fn normalise_char(sign: char) -> char {
    match sign {
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '×' | 'х' => 'x',
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        'О' => 'O',
        _ => sign,
    }
}
