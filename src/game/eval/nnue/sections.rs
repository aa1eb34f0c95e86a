//! The body of a network file: arrays of little-endian numbers, each packed by itself.

use bytemuck::cast_slice_mut;
use zlib_rs::{InflateConfig, ReturnCode};

/// By the size of its numbers.
pub enum Numbers<'a> {
    Bytes(&'a mut [u8]),
    Halves(&'a mut [u16]),
    Words(&'a mut [u32]),
}

impl Numbers<'_> {
    fn bytes(&mut self) -> &mut [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Halves(halves) => cast_slice_mut(halves),
            Self::Words(words) => cast_slice_mut(words),
        }
    }

    /// Turns a file's numbers into this machine's, or back.
    fn convert_byte_order(&mut self) {
        match self {
            Self::Bytes(_) => {}
            Self::Halves(halves) => halves.iter_mut().for_each(|half| *half = half.to_le()),
            Self::Words(words) => words.iter_mut().for_each(|word| *word = word.to_le()),
        }
    }
}

/// `None` unless the `body` holds exactly the `sections`.
pub fn unpack(mut body: &[u8], sections: [Numbers; 6]) -> Option<()> {
    for mut section in sections {
        let length = u32::from_le_bytes(body.split_off(..4)?.try_into().ok()?);
        let (packed, wanted) = (body.split_off(..length as usize)?, section.bytes().len());
        let (unpacked, outcome) =
            zlib_rs::decompress_slice(section.bytes(), packed, InflateConfig::default());
        (outcome == ReturnCode::Ok && unpacked.len() == wanted).then_some(())?;
        section.convert_byte_order();
    }
    body.is_empty().then_some(())
}

/// Weights are mostly small, but only rows of zeros repeat, so looking for more does harm.
#[cfg(any(test, feature = "lab"))]
pub fn pack(sections: [Numbers; 6]) -> Vec<u8> {
    let config = zlib_rs::DeflateConfig { strategy: zlib_rs::Strategy::Rle, ..Default::default() };
    let mut body = Vec::new();
    for mut section in sections {
        section.convert_byte_order();
        let mut room = vec![0; zlib_rs::compress_bound(section.bytes().len())];
        let (packed, outcome) = zlib_rs::compress_slice(&mut room, section.bytes(), config);
        assert_eq!(outcome, ReturnCode::Ok, "there is room for the worst case");
        body.extend((packed.len() as u32).to_le_bytes());
        body.extend(&*packed);
    }
    body
}
