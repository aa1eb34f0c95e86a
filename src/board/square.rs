//! Squares, numbered from a1 = 0 to h8 = 63. Files and ranks count from 0.

use std::fmt;

use super::Color;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    pub const COUNT: usize = 64;

    pub const fn new(file: u8, rank: u8) -> Self {
        Self::from_index((rank * 8 + file) as usize)
    }

    /// Takes the low six bits.
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The mask lets the compiler drop bounds checks on tables of 64.
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    pub const fn with_file(self, file: u8) -> Self {
        Self::new(file, self.rank())
    }

    /// The square as `color` sees it from its own side of the board.
    pub const fn relative_to(self, color: Color) -> Self {
        Self(self.0 ^ (56 * color as u8))
    }

    /// The square `steps` further in the numbering; the caller keeps it on the board.
    pub const fn offset(self, steps: i8) -> Self {
        Self(self.0.wrapping_add_signed(steps) & 63)
    }

    /// The number of king moves between two squares.
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// Steps along ranks and files from the four central squares: 0 to 6.
    pub fn steps_from_centre(self) -> i32 {
        let steps = |line: u8| i32::from(line.max(7 - line)) - 4;
        steps(self.file()) + steps(self.rank())
    }

    pub const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub const fn rank_digit(self) -> char {
        (b'1' + self.rank()) as char
    }

    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file, rank] => Some(Self::new(parse_file(file)?, parse_rank(rank)?)),
            _ => None,
        }
    }
}

pub(super) fn parse_file(letter: u8) -> Option<u8> {
    letter.to_ascii_lowercase().checked_sub(b'a').filter(|&file| file < 8)
}

pub(super) fn parse_rank(digit: u8) -> Option<u8> {
    digit.checked_sub(b'1').filter(|&rank| rank < 8)
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank_digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
