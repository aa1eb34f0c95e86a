//! The network file format, which `docs/network.md` describes.

use std::io;
use std::path::Path;

use bytemuck::{cast_slice_mut, zeroed_vec};
use thiserror::Error;

use super::{Block, MAX_WIDTH, Network, WIDTH_STEP, features};
use crate::files;

const MAGIC: &[u8; 8] = b"ROCADANN";
const VERSION: u32 = 2;
const MAX_FILE_BYTES: u64 = 64 << 20;
/// A bias and 32 pieces must sum within an `i16`.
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
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("its width is not a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")]
    BadWidth,
    #[error("its weights are large enough to overflow")]
    WeightTooLarge,
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let mut next_word = || {
            let word = rest.split_off(..4).ok_or(NetworkError::Damaged)?;
            Ok::<_, NetworkError>(u32::from_le_bytes(word.try_into().expect("four bytes")))
        };
        let relation_rows = match next_word()? {
            1 => 0,
            VERSION => features::RELATION_COUNT,
            0 => return Err(NetworkError::Damaged),
            newer => return Err(NetworkError::Newer(newer)),
        };
        let (width, checksum) = (next_word()? as usize, next_word()?);
        if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
            return Err(NetworkError::BadWidth);
        }
        let hidden_bytes = 2 * width * (features::PLACEMENT_COUNT + 1);
        let output_bytes = 2 * width * 2 * features::BUCKETS;
        let bias_bytes = 4 * features::BUCKETS;
        if rest.len() != hidden_bytes + output_bytes + bias_bytes + width * relation_rows
            || crc32fast::hash(rest) != checksum
        {
            return Err(NetworkError::Damaged);
        }
        let (hidden, rest) = rest.split_at(hidden_bytes);
        let (output, rest) = rest.split_at(output_bytes);
        let (biases, rest) = rest.split_at(bias_bytes);
        let mut relations = zeroed_vec(features::RELATION_COUNT * width / WIDTH_STEP);
        cast_slice_mut(&mut relations)[..rest.len()].copy_from_slice(rest);
        Ok(Self {
            blocks: width / WIDTH_STEP,
            placements: read_blocks(hidden, MAX_HIDDEN_WEIGHT)?,
            relations,
            output: read_blocks(output, MAX_OUTPUT_WEIGHT)?,
            output_biases: std::array::from_fn(|at| i32::from_le_bytes(biases.as_chunks().0[at])),
        })
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.placements.iter().chain(&self.output).flat_map(|block| block.0);
        let mut body: Vec<u8> = weights.flat_map(i16::to_le_bytes).collect();
        body.extend(self.output_biases.into_iter().flat_map(i32::to_le_bytes));
        body.extend_from_slice(bytemuck::cast_slice(&self.relations));
        let width = self.blocks * WIDTH_STEP;
        let words = [VERSION, width as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, words.as_flattened(), &body].concat()
    }
}

fn read_blocks(bytes: &[u8], limit: u16) -> Result<Vec<Block>, NetworkError> {
    let (blocks, _) = bytes.as_chunks::<2>().0.as_chunks::<WIDTH_STEP>();
    let blocks: Vec<_> = blocks.iter().map(|pairs| Block(pairs.map(i16::from_le_bytes))).collect();
    let largest =
        blocks.iter().flat_map(|block| &block.0).map(|weight| weight.unsigned_abs()).max();
    if largest > Some(limit) { Err(NetworkError::WeightTooLarge) } else { Ok(blocks) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(weight: i16) -> Vec<u8> {
        let rows = |count| vec![Block([weight; WIDTH_STEP]); count];
        let network = Network {
            blocks: 1,
            placements: rows(features::PLACEMENT_COUNT + 1),
            relations: zeroed_vec(features::RELATION_COUNT),
            output: rows(2 * features::BUCKETS),
            output_biases: [0; features::BUCKETS],
        };
        network.to_bytes()
    }

    fn refusal(bytes: &[u8]) -> String {
        Network::from_bytes(bytes).err().expect("it is refused").to_string()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let good = file(1);
        let changed = |index: usize, byte| [&good[..index], &[byte], &good[index + 1..]].concat();
        assert!(Network::from_bytes(&good).is_ok());
        assert_eq!(refusal(b""), "it is not a Rocada network");
        assert_eq!(refusal(&good[..10]), "it is damaged or cut short");
        assert_eq!(refusal(&good[..good.len() - 1]), "it is damaged or cut short");
        assert_eq!(refusal(&changed(500, 7)), "it is damaged or cut short");
        assert_eq!(refusal(&changed(8, 3)), "it has format 3, which needs a newer Rocada");
        assert_eq!(refusal(&changed(12, 33)), "its width is not a multiple of 32 up to 1024");
        assert_eq!(refusal(&file(128)), "its weights are large enough to overflow");
    }
}
