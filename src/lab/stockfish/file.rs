//! The file that Stockfish 17.1's command `export_net` writes. It is little-endian.

use std::io;

use thiserror::Error;

use crate::formats::files;

/// The file's version, and the hash of the network's shape.
const HEADER: [u32; 2] = [0x7AF3_2F20, 0x1C10_20F2];
const PACKED: &[u8] = b"COMPRESSED_LEB128";

/// Those of one wing.
pub const KING_SQUARES: usize = 32;
/// Own and enemy pieces of each kind, but one plane for both kings.
pub const PLANES: usize = 11;
const INPUTS: usize = KING_SQUARES * PLANES * 64;
pub const BUCKETS: usize = 8;

#[derive(Debug, Error)]
pub enum StockfishFileError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("it is not the large network of Stockfish 17.1")]
    Foreign,
    #[error("it is damaged or cut short")]
    Damaged,
}

pub struct DenseLayer<const IN: usize> {
    pub biases: Vec<i32>,
    /// A row for each output.
    pub weights: Vec<[i8; IN]>,
}

/// The layers after the accumulators, for one range of material.
pub struct LayerStack<const WIDTH: usize> {
    pub first: DenseLayer<WIDTH>,
    pub second: DenseLayer<32>,
    pub third: DenseLayer<32>,
}

pub struct StockfishWeights<const WIDTH: usize> {
    pub biases: Vec<i16>,
    /// `WIDTH` for each input.
    pub inputs: Vec<i16>,
    /// `BUCKETS` for each input.
    pub material: Vec<i32>,
    pub stacks: Vec<LayerStack<WIDTH>>,
}

impl<const WIDTH: usize> StockfishWeights<WIDTH> {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StockfishFileError> {
        let mut rest = Unread(bytes);
        if HEADER.map(|_| rest.word()) != HEADER.map(Some) {
            return Err(StockfishFileError::Foreign);
        }
        Self::read(&mut rest).filter(|_| rest.0.is_empty()).ok_or(StockfishFileError::Damaged)
    }

    fn read(rest: &mut Unread) -> Option<Self> {
        let _description = rest.counted_bytes()?;
        let _hash = rest.word()?;
        let (biases, inputs) = (rest.packed(WIDTH)?, rest.packed(INPUTS * WIDTH)?);
        let material = rest.packed(INPUTS * BUCKETS)?;
        let stack = |_| {
            let _hash = rest.word()?;
            Some(LayerStack {
                first: rest.layer(16)?,
                second: rest.layer(32)?,
                third: rest.layer(1)?,
            })
        };
        Some(Self {
            biases,
            inputs,
            material,
            stacks: (0..BUCKETS).map(stack).collect::<Option<_>>()?,
        })
    }
}

struct Unread<'a>(&'a [u8]);

impl<'a> Unread<'a> {
    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?))
    }

    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.word()? as usize;
        self.0.split_off(..length)
    }

    /// Exactly `count` numbers in signed LEB128.
    fn packed<T: TryFrom<i64>>(&mut self, count: usize) -> Option<Vec<T>> {
        self.0 = self.0.strip_prefix(PACKED)?;
        let mut bytes = self.counted_bytes()?;
        let number = |_| T::try_from(leb128::read::signed(&mut bytes).ok()?).ok();
        (0..count).map(number).collect::<Option<_>>().filter(|_| bytes.is_empty())
    }

    fn layer<const IN: usize>(&mut self, outputs: usize) -> Option<DenseLayer<IN>> {
        let biases =
            (0..outputs).map(|_| Some(self.word()?.cast_signed())).collect::<Option<_>>()?;
        let rows = self.0.split_off(..outputs * IN)?.as_chunks().0;
        Some(DenseLayer {
            biases,
            weights: rows.iter().map(|row| row.map(u8::cast_signed)).collect(),
        })
    }
}

/// A file whose numbers are all the `byte`, which is below 64, or runs of it.
#[cfg(test)]
pub fn uniform_file<const WIDTH: usize>(byte: u8) -> Vec<u8> {
    let mut file = [HEADER[0], HEADER[1], 0, 0].map(u32::to_le_bytes).concat();
    for count in [WIDTH, INPUTS * WIDTH, INPUTS * BUCKETS] {
        file.extend([PACKED, &(count as u32).to_le_bytes(), &vec![byte; count]].concat());
    }
    let stack = 4 + 16 * (4 + WIDTH) + (32 + 1) * (4 + 32);
    [file, vec![byte; BUCKETS * stack]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foreign_short_or_overlong_file_is_named_so() {
        let good = uniform_file::<32>(3);
        let refusal =
            |bytes: &[u8]| StockfishWeights::<32>::from_bytes(bytes).err().map(|it| it.to_string());
        assert_eq!(refusal(&good), None);
        for foreign in [&b""[..], b"ROCADANN and so on", &good[1..]] {
            assert_eq!(refusal(foreign).unwrap(), "it is not the large network of Stockfish 17.1");
        }
        for damaged in
            [&good[..9], &good[..5000], &good[..good.len() - 1], &[&good[..], &[0]].concat()]
        {
            assert_eq!(refusal(damaged).unwrap(), "it is damaged or cut short");
        }
    }
}
