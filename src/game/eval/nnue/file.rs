//! The network file format, which `docs/network.md` describes.

use std::path::Path;

use super::layers::TILE;
use super::quantisation::{MAX_WIDTH, WIDTH_STEP};
use super::weights::{MAX_TILES, NetworkError, Weights};
use super::{format4, sections};
use crate::formats::files;

const MAGIC: &[u8; 8] = b"ROCADANN";
const VERSION: u32 = 5;
const MAX_FILE_BYTES: u64 = 64 << 20;

impl Weights {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut body = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let version = match next_word(&mut body)? {
            known @ (4 | VERSION) => known,
            older @ ..4 => return Err(NetworkError::Unreleased(older)),
            newer => return Err(NetworkError::Newer(newer)),
        };
        let width = next_word(&mut body)? as usize;
        let blocks = steps(width, WIDTH_STEP, MAX_WIDTH).ok_or(NetworkError::BadWidth)?;
        if next_word(&mut body)? != crc32fast::hash(body) {
            return Err(NetworkError::Damaged);
        }
        let weights = if version == VERSION {
            let neurons = next_word(&mut body)? as usize;
            let tiles =
                steps(neurons, TILE, MAX_TILES * TILE).ok_or(NetworkError::BadSecondLayer)?;
            let mut weights = Self::zeroed(blocks, tiles);
            sections::unpack(body, weights.sections()).map(|()| weights)
        } else {
            format4::read(blocks, body)
        };
        let weights = weights.ok_or(NetworkError::Damaged)?;
        if weights.is_within_limits() { Ok(weights) } else { Err(NetworkError::WeightTooLarge) }
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn into_bytes(mut self) -> Vec<u8> {
        let neurons = (self.tiles.len() / self.outputs.len() * TILE) as u32;
        let body = [&neurons.to_le_bytes()[..], &sections::pack(self.sections())].concat();
        let width = self.blocks * WIDTH_STEP;
        let words = [VERSION, width as u32, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [MAGIC, words.as_flattened(), &body].concat()
    }
}

fn next_word(bytes: &mut &[u8]) -> Result<u32, NetworkError> {
    let word = bytes.split_off(..4).ok_or(NetworkError::Damaged)?;
    Ok(u32::from_le_bytes(word.try_into().expect("four bytes")))
}

/// How many steps make up a `size` that is allowed.
fn steps(size: usize, step: usize, max: usize) -> Option<usize> {
    ((1..=max).contains(&size) && size.is_multiple_of(step)).then_some(size / step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(weight: f32) -> Vec<u8> {
        let mut weights = Weights::zeroed(1, 1);
        weights.outputs[7].bias = weight;
        weights.into_bytes()
    }

    fn refusal(bytes: &[u8]) -> String {
        Weights::from_bytes(bytes).err().expect("it is refused").to_string()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let good = file(1.0);
        let changed = |index: usize, byte| [&good[..index], &[byte], &good[index + 1..]].concat();
        assert!(Weights::from_bytes(&good).is_ok());
        assert_eq!(refusal(b""), "it is not a Rocada network");
        assert_eq!(refusal(&good[..10]), "it is damaged or cut short");
        assert_eq!(refusal(&good[..good.len() - 1]), "it is damaged or cut short");
        assert_eq!(refusal(&changed(50, !good[50])), "it is damaged or cut short");
        assert_eq!(refusal(&changed(8, 6)), "it has format 6, which needs a newer Rocada");
        assert_eq!(refusal(&changed(8, 3)), "it has format 3, which no release has written");
        assert_eq!(refusal(&changed(12, 33)), "its width is not a multiple of 32 up to 1024");
        assert_eq!(refusal(&changed(8, 4)), "it is damaged or cut short");
        for weight in [1e7, f32::NAN] {
            assert_eq!(refusal(&file(weight)), "its weights are large enough to overflow");
        }
        let too_large = Weights::zeroed(1, 5).into_bytes();
        assert_eq!(refusal(&too_large), "its second layer is not a multiple of 16 up to 64");
    }

    #[test]
    fn sections_that_unpack_to_too_little_or_too_much_are_refused() {
        for (blocks, claimed_width) in [(1, 64), (2, 32)] {
            let mut bytes = Weights::zeroed(blocks, 1).into_bytes();
            bytes[12] = claimed_width;
            assert_eq!(refusal(&bytes), "it is damaged or cut short");
        }
    }
}
