//! The network file format, which `docs/network.md` describes.

use std::io;
use std::path::Path;

use bytemuck::{cast_slice_mut, zeroed_vec};
use thiserror::Error;
use zlib_rs::{InflateConfig, ReturnCode};

use super::features::{KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT, RELATION_COUNT};
use super::head::StoredHead;
use super::quantisation::{Block, MAX_WIDTH, NarrowBlock, WIDTH_STEP};
use crate::formats::files;

const MAGIC: &[u8; 8] = b"ROCADANN";
const VERSION: u32 = 4;
const MAX_FILE_BYTES: u64 = 64 << 20;
/// A bias and the shared weights of 32 pieces must sum within an `i16`.
const MAX_HIDDEN_WEIGHT: u16 = i16::MAX as u16 / 33;
/// A weight times an activation must fit an `i16`.
const MAX_OUTPUT_WEIGHT: u16 = 127;

#[derive(Debug, Error)]
pub enum NetworkError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("it is not a Rocada network")]
    Foreign,
    #[error("it has format {0}, which needs a newer Rocada")]
    Newer(u32),
    #[error("it has format {0}, which no release has written")]
    Unreleased(u32),
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("its width is not a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")]
    BadWidth,
    #[error("its weights are large enough to overflow")]
    WeightTooLarge,
}

/// What a file holds, in its order. Each row is `blocks` blocks long.
pub struct Weights {
    pub blocks: usize,
    /// A row for each placement, then the row of biases.
    pub placements: Vec<Block>,
    /// For each bucket, a row for the side to move and a row for the other side.
    pub output: Vec<Block>,
    pub output_biases: [i32; OUTPUT_BUCKETS],
    pub relations: Vec<NarrowBlock>,
    /// For each king bucket, what it adds to the row of each placement.
    pub by_king: Vec<NarrowBlock>,
    pub heads: Vec<StoredHead>,
}

impl Weights {
    pub fn zeroed(blocks: usize) -> Self {
        Self {
            blocks,
            placements: zeroed_vec((PLACEMENT_COUNT + 1) * blocks),
            output: zeroed_vec(2 * OUTPUT_BUCKETS * blocks),
            output_biases: [0; OUTPUT_BUCKETS],
            relations: zeroed_vec(RELATION_COUNT * blocks),
            by_king: zeroed_vec(KING_BUCKETS * PLACEMENT_COUNT * blocks),
            heads: zeroed_vec(OUTPUT_BUCKETS),
        }
    }

    fn sections(&mut self) -> [&mut [u8]; 6] {
        [
            cast_slice_mut(&mut self.placements),
            cast_slice_mut(&mut self.output),
            cast_slice_mut(&mut self.output_biases),
            cast_slice_mut(&mut self.relations),
            cast_slice_mut(&mut self.by_king),
            cast_slice_mut(self.heads.as_flattened_mut()),
        ]
    }

    /// Turns a file's numbers into this machine's, or back.
    fn convert_byte_order(&mut self) {
        let blocks = self.placements.iter_mut().chain(&mut self.output);
        for block in blocks.chain(self.heads.as_flattened_mut()) {
            block.0 = block.0.map(i16::from_le);
        }
        self.output_biases = self.output_biases.map(i32::from_le);
    }

    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut body = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let mut next_word = || {
            let word = body.split_off(..4).ok_or(NetworkError::Damaged)?;
            Ok::<_, NetworkError>(u32::from_le_bytes(word.try_into().expect("four bytes")))
        };
        match next_word()? {
            VERSION => {}
            older @ ..VERSION => return Err(NetworkError::Unreleased(older)),
            newer => return Err(NetworkError::Newer(newer)),
        }
        let (width, checksum) = (next_word()? as usize, next_word()?);
        if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
            return Err(NetworkError::BadWidth);
        }
        let mut weights = Self::zeroed(width / WIDTH_STEP);
        if crc32fast::hash(body) != checksum || weights.fill(body).is_none() {
            return Err(NetworkError::Damaged);
        }
        let exceeds = |blocks: &[Block], limit| {
            let sizes = blocks.iter().flat_map(|block| block.0).map(i16::unsigned_abs);
            sizes.fold(0, u16::max) > limit
        };
        if exceeds(&weights.placements, MAX_HIDDEN_WEIGHT)
            || exceeds(&weights.output, MAX_OUTPUT_WEIGHT)
        {
            return Err(NetworkError::WeightTooLarge);
        }
        Ok(weights)
    }

    /// `None` unless the `body` holds exactly the sections.
    fn fill(&mut self, mut body: &[u8]) -> Option<()> {
        for section in self.sections() {
            let length = u32::from_le_bytes(body.split_off(..4)?.try_into().ok()?);
            unpack(body.split_off(..length as usize)?, section)?;
        }
        self.convert_byte_order();
        body.is_empty().then_some(())
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.convert_byte_order();
        let mut body = Vec::new();
        for packed in self.sections().into_iter().map(|section| pack(section)) {
            body.extend((packed.len() as u32).to_le_bytes());
            body.extend(packed);
        }
        let width = self.blocks * WIDTH_STEP;
        let words = [VERSION, width as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, words.as_flattened(), &body].concat()
    }
}

fn unpack(packed: &[u8], section: &mut [u8]) -> Option<()> {
    let length = section.len();
    let (unpacked, outcome) = zlib_rs::decompress_slice(section, packed, InflateConfig::default());
    (outcome == ReturnCode::Ok && unpacked.len() == length).then_some(())
}

/// Weights are mostly small, but only rows of zeros repeat, so looking for more does harm.
#[cfg(any(test, feature = "lab"))]
fn pack(section: &[u8]) -> Vec<u8> {
    let config = zlib_rs::DeflateConfig { strategy: zlib_rs::Strategy::Rle, ..Default::default() };
    let mut room = vec![0; zlib_rs::compress_bound(section.len())];
    let (packed, outcome) = zlib_rs::compress_slice(&mut room, section, config);
    assert_eq!(outcome, ReturnCode::Ok, "there is room for the worst case");
    packed.to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(weight: i16) -> Vec<u8> {
        let mut weights = Weights::zeroed(1);
        weights.output.fill(Block([weight; WIDTH_STEP]));
        weights.into_bytes()
    }

    fn refusal(bytes: &[u8]) -> String {
        Weights::from_bytes(bytes).err().expect("it is refused").to_string()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let good = file(1);
        let changed = |index: usize, byte| [&good[..index], &[byte], &good[index + 1..]].concat();
        assert!(Weights::from_bytes(&good).is_ok());
        assert_eq!(refusal(b""), "it is not a Rocada network");
        assert_eq!(refusal(&good[..10]), "it is damaged or cut short");
        assert_eq!(refusal(&good[..good.len() - 1]), "it is damaged or cut short");
        assert_eq!(refusal(&changed(50, !good[50])), "it is damaged or cut short");
        assert_eq!(refusal(&changed(8, 5)), "it has format 5, which needs a newer Rocada");
        assert_eq!(refusal(&changed(8, 3)), "it has format 3, which no release has written");
        assert_eq!(refusal(&changed(12, 33)), "its width is not a multiple of 32 up to 1024");
        assert_eq!(refusal(&file(128)), "its weights are large enough to overflow");
    }

    #[test]
    fn sections_that_unpack_to_too_little_or_too_much_are_refused() {
        for (blocks, claimed_width) in [(1, 64), (2, 32)] {
            let mut bytes = Weights::zeroed(blocks).into_bytes();
            bytes[12] = claimed_width;
            assert_eq!(refusal(&bytes), "it is damaged or cut short");
        }
    }
}
