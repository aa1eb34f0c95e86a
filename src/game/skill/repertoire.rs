//! The built-in books.

use std::sync::LazyLock;

use rand::{Rng, RngExt};

use super::level::Rating;
use crate::game::opening::Book;

/// The ratings in the middle of the bands that have a book each, and the width of a band.
pub const BANDS: [Rating; 4] = [Rating(850), Rating(1350), Rating(1850), Rating(2350)];
const BAND_WIDTH: u16 = 500;

/// A book for each band, and then the one for full strength.
static BOOKS: LazyLock<[Book; BANDS.len() + 1]> = LazyLock::new(|| {
    let files: [&[u8]; _] = [
        include_bytes!("fitted/850.bin"),
        include_bytes!("fitted/1350.bin"),
        include_bytes!("fitted/1850.bin"),
        include_bytes!("fitted/2350.bin"),
        include_bytes!("fitted/full.bin"),
    ];
    // A band with too few games has an empty file.
    files.map(|bytes| Book::from_bytes(bytes.to_vec()).unwrap_or_default())
});

/// The index of the nearest of the `BANDS`.
pub fn band_of(rating: Rating) -> usize {
    BANDS[1..].partition_point(|band| band.0 - BAND_WIDTH / 2 <= rating.0)
}

/// A random rating near this one, so that a level between two bands uses both of their books.
pub fn jitter(rating: Rating, rng: &mut impl Rng) -> Rating {
    Rating((rating.0 + rng.random_range(0..BAND_WIDTH)).saturating_sub(BAND_WIDTH / 2))
}

pub fn of_people(rating: Rating) -> &'static Book {
    &BOOKS[band_of(rating)]
}

pub fn at_full_strength() -> &'static Book {
    &BOOKS[BANDS.len()]
}
