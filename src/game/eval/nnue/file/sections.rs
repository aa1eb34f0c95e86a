//! The body of a network file: arrays of little-endian numbers, each compressed by itself.

use std::ops::Deref;

use zlib_rs::{InflateConfig, ReturnCode};

use super::error::NetworkError;
use crate::game::memory::{Embedded, OutOfMemory};

pub const MAGIC: &[u8; 8] = b"ROCADANN";

/// The part of a network that has not been read yet.
pub enum Sections<'a> {
    File(&'a [u8]),
    /// The build script has checked and unpacked these.
    Embedded(Embedded),
}

/// The bytes of one section. Dropping it gives their memory back.
pub enum SectionBytes {
    Unpacked(Vec<u8>),
    Embedded(Embedded),
}

impl Deref for SectionBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Unpacked(bytes) => bytes,
            Self::Embedded(bytes) => bytes,
        }
    }
}

impl Sections<'_> {
    /// Reads a `u32` that stands outside the compressed sections.
    pub fn word(&mut self) -> Result<u32, NetworkError> {
        let decode = |bytes: &[u8]| u32::from_le_bytes(bytes.try_into().expect("four bytes"));
        match self {
            Self::File(rest) => rest.split_off(..4).map(decode),
            Self::Embedded(rest) => rest.split_off_front(4).as_deref().map(decode),
        }
        .ok_or(NetworkError::Damaged)
    }

    /// Reads the checksum, and checks the rest of the file against it.
    pub fn verify(&mut self) -> Result<(), NetworkError> {
        let checksum = self.word()?;
        match self {
            Self::File(rest) if crc32fast::hash(rest) != checksum => Err(NetworkError::Damaged),
            _ => Ok(()),
        }
    }

    /// The next section, which must hold exactly so many bytes.
    pub fn bytes(&mut self, count: usize) -> Result<SectionBytes, NetworkError> {
        let length = self.word()? as usize;
        let section = match self {
            Self::File(rest) => {
                let packed = rest.split_off(..length).ok_or(NetworkError::Damaged)?;
                let buffer = bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory)?;
                unpack(packed, buffer)
            }
            Self::Embedded(rest) => rest.split_off_front(length).map(SectionBytes::Embedded),
        };
        section.filter(|section| section.len() == count).ok_or(NetworkError::Damaged)
    }

    /// The next section, as so many numbers that `decode` makes.
    pub fn numbers<T, const SIZE: usize>(
        &mut self,
        count: usize,
        decode: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<T>, NetworkError> {
        Ok(self.bytes(count * SIZE)?.as_chunks().0.iter().copied().map(decode).collect())
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::File(rest) => rest.is_empty(),
            Self::Embedded(rest) => rest.is_empty(),
        }
    }
}

fn unpack(packed: &[u8], mut bytes: Vec<u8>) -> Option<SectionBytes> {
    let count = bytes.len();
    let (unpacked, outcome) =
        zlib_rs::decompress_slice(&mut bytes, packed, InflateConfig::default());
    (outcome == ReturnCode::Ok && unpacked.len() == count).then_some(SectionBytes::Unpacked(bytes))
}
