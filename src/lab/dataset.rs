//! Files of labelled games.
//!
//! A file is a header, then for each game a little-endian `u16` count and that many samples.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bytemuck::Zeroable;

use super::error::{FileFlaw, LabError};
use super::sample::Sample;

const MAGIC: [u8; 8] = *b"ROCADATA";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;

/// Reads games in order. A last game that an interruption cut short is left out.
pub struct GameReader {
    input: BufReader<File>,
    seed: u64,
    /// The length of the file up to the end of the last game read.
    whole_bytes: u64,
}

impl GameReader {
    pub fn open(path: &Path) -> Result<Self, LabError> {
        let file = File::open(path).map_err(LabError::at(path))?;
        let mut input = BufReader::with_capacity(1 << 20, file);
        let (mut magic, mut version, mut seed) = ([0; 8], [0; 4], [0; 8]);
        let fields: [&mut [u8]; 3] = [&mut magic, &mut version, &mut seed];
        let header = fields.into_iter().try_for_each(|field| input.read_exact(field));
        if header.is_err() || magic != MAGIC {
            return Err(LabError::unusable(path, FileFlaw::NotGames));
        }
        if u32::from_le_bytes(version) != VERSION {
            return Err(LabError::unusable(path, FileFlaw::Newer));
        }
        Ok(Self { input, seed: u64::from_le_bytes(seed), whole_bytes: HEADER_BYTES as u64 })
    }

    /// Replaces `samples` with the next game's, or returns false at the end.
    pub fn next_game(&mut self, samples: &mut Vec<Sample>) -> io::Result<bool> {
        let mut count = [0; 2];
        let read = self.input.read_exact(&mut count).and_then(|()| {
            samples.resize(u16::from_le_bytes(count).into(), Sample::zeroed());
            self.input.read_exact(bytemuck::cast_slice_mut(samples))
        });
        match read {
            Ok(()) => self.whole_bytes += (count.len() + size_of_val(&samples[..])) as u64,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }
}

/// Appends games to a new file, or after the last whole game of an existing one.
pub struct GameWriter {
    file: File,
    pub games: u64,
    pub samples: u64,
}

impl GameWriter {
    pub fn open(path: &Path, seed: u64) -> Result<Self, LabError> {
        let mut options = OpenOptions::new();
        let file = options.write(true).create(true).open(path).map_err(LabError::at(path))?;
        let mut writer = Self { file, games: 0, samples: 0 };
        if writer.file.metadata().map_err(LabError::at(path))?.len() == 0 {
            let header = [&MAGIC[..], &VERSION.to_le_bytes(), &seed.to_le_bytes()].concat();
            writer.file.write_all(&header).map_err(LabError::at(path))?;
            return Ok(writer);
        }
        let reader = GameReader::open(path)?;
        if reader.seed != seed {
            return Err(LabError::unusable(path, FileFlaw::OtherSeed(reader.seed)));
        }
        writer.skip_whole_games(reader).map_err(LabError::at(path))?;
        Ok(writer)
    }

    fn skip_whole_games(&mut self, mut reader: GameReader) -> io::Result<()> {
        let mut game = Vec::new();
        while reader.next_game(&mut game)? {
            self.games += 1;
            self.samples += game.len() as u64;
        }
        self.file.set_len(reader.whole_bytes)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    pub fn append(&mut self, game: &[Sample]) -> io::Result<()> {
        let count = u16::try_from(game.len()).unwrap_or(u16::MAX);
        let samples = bytemuck::cast_slice(&game[..count.into()]);
        self.file.write_all(&[&count.to_le_bytes(), samples].concat())?;
        self.games += 1;
        self.samples += u64::from(count);
        Ok(())
    }
}
