//! Files of labelled games, whose positions serve as starts. `docs/training.md` has their format.

use std::io::{self, ErrorKind, Read};

use bytemuck::{Pod, Zeroable};

use super::packed::PackedPosition;
use crate::board::Position;
use crate::lab::error::FileFlaw;

pub const MAGIC: [u8; 8] = *b"ROCADATA";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LabelledHeader {
    magic: [u8; 8],
    version: [u8; 4],
    seed: [u8; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LabelledPosition {
    position: PackedPosition,
    centipawns: [u8; 2],
}

/// Reads games in order. A last game that an interruption cut short is left out.
pub struct LabelledGames<R> {
    input: R,
    games_read: u64,
}

impl<R: Read> LabelledGames<R> {
    /// The `input` begins with `MAGIC`.
    pub fn new(mut input: R) -> Result<Self, FileFlaw> {
        let mut header = LabelledHeader::zeroed();
        if !fill(&mut input, bytemuck::bytes_of_mut(&mut header))? {
            return Err(FileFlaw::Empty);
        }
        match u32::from_le_bytes(header.version) {
            VERSION => Ok(Self { input, games_read: 0 }),
            version => Err(FileFlaw::LabelledVersion(version)),
        }
    }

    /// The positions of the next game, or `None` at the end.
    pub fn next_game(&mut self) -> Result<Option<Vec<Position>>, FileFlaw> {
        let mut count = [0; 2];
        if !fill(&mut self.input, &mut count)? {
            return Ok(None);
        }
        let mut game = vec![LabelledPosition::zeroed(); u16::from_le_bytes(count).into()];
        if !fill(&mut self.input, bytemuck::cast_slice_mut(&mut game))? {
            return Ok(None);
        }
        self.games_read += 1;
        let positions: Option<_> = game.iter().map(|it| it.position.unpack()).collect();
        positions.map(Some).ok_or(FileFlaw::LabelledDamage(self.games_read))
    }
}

/// Fills the `bytes`, and says whether the input had enough left.
fn fill(input: &mut impl Read, bytes: &mut [u8]) -> io::Result<bool> {
    match input.read_exact(bytes) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        Err(error) => Err(error),
    }
}
