//! Makes files of format 6, for tests and the fuzzer. Real ones come from the trainer.

use zlib_rs::{DeflateConfig, ReturnCode};

use super::format6::{PARENTS, STORED_PAIRS};
use super::sections::MAGIC;
use crate::game::eval::nnue::inputs::{KING_BUCKETS, PLACEMENTS, TALLIES};
use crate::game::eval::nnue::layers::{OUTPUT_BUCKETS, OutputLayer, TILE, Tile};

/// The seven sections of a network of this shape, all zeros.
pub fn empty_sections(width: usize, tiles: usize) -> [Vec<u8>; 7] {
    let sizes = [
        (PLACEMENTS + 1) * width * size_of::<i16>(),
        KING_BUCKETS * PLACEMENTS * width,
        PARENTS * width,
        STORED_PAIRS * width,
        OUTPUT_BUCKETS * tiles * TILE * (width + TALLIES),
        OUTPUT_BUCKETS * tiles * size_of::<Tile>(),
        OUTPUT_BUCKETS * size_of::<OutputLayer>(),
    ];
    sizes.map(|size| vec![0; size])
}

/// The part of a file after the checksum. The sections are stored without compression, which is
/// quick.
pub fn body(tiles: usize, sections: &[Vec<u8>]) -> Vec<u8> {
    let mut body = ((tiles * TILE) as u32).to_le_bytes().to_vec();
    for section in sections {
        let mut buffer = vec![0; zlib_rs::compress_bound(section.len())];
        let (packed, outcome) =
            zlib_rs::compress_slice(&mut buffer, section, DeflateConfig::new(0));
        assert_eq!(outcome, ReturnCode::Ok, "there is room for the worst case");
        body.extend((packed.len() as u32).to_le_bytes());
        body.extend_from_slice(packed);
    }
    body
}

/// A file with the right checksum, whatever its `body`.
pub fn with_header(version: u32, width: usize, body: &[u8]) -> Vec<u8> {
    let words = [version, width as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    [MAGIC, words.as_flattened(), body].concat()
}
