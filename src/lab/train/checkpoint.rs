//! The trainer's memory in a file, for the one run that wrote it.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::path::PathBuf;

use super::model::Model;
use crate::formats::files::Replacement;
use crate::lab::error::{FileFlaw, LabError};

const MAGIC: &[u8] = b"ROCADACP\x03\0\0\0";
const MAX_HEADER_BYTES: u64 = 1000;

pub struct Checkpoint {
    pub path: PathBuf,
    /// A line that says all that decides the run.
    pub run: String,
}

impl Checkpoint {
    pub fn save(&self, model: &Model, steps: u64) -> Result<(), LabError> {
        let write = || {
            let mut file = Replacement::begin(&self.path)?;
            let checksum = model.checksum().to_le_bytes();
            let header = [MAGIC, self.run.as_bytes(), b"\n", &steps.to_le_bytes(), &checksum];
            header.into_iter().chain(model.bytes()).try_for_each(|part| file.write_all(part))?;
            file.finish()
        };
        write().map_err(LabError::at(&self.path))
    }

    /// Returns the steps that were taken: none, if there is no such file.
    pub fn restore(&self, model: &mut Model) -> Result<u64, LabError> {
        match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(0),
            opened => opened.map_err(FileFlaw::from).and_then(|file| self.read(file, model)),
        }
        .map_err(|flaw| LabError::unusable(&self.path, flaw))
    }

    fn read(&self, file: File, model: &mut Model) -> Result<u64, FileFlaw> {
        let (mut input, mut header) = (BufReader::new(file), Vec::new());
        input.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut header)?;
        let run = header.strip_prefix(MAGIC).and_then(|rest| rest.strip_suffix(b"\n"));
        let run = String::from_utf8_lossy(run.ok_or(FileFlaw::NotCheckpoint)?);
        if run != self.run {
            return Err(FileFlaw::OtherRun(run.into_owned()));
        }
        let (mut steps, mut checksum) = ([0; 8], [0; 4]);
        let fields = [&mut steps[..], &mut checksum].into_iter();
        let read = fields.chain(model.bytes_mut()).try_for_each(|part| input.read_exact(part));
        let is_whole = read.is_ok() && u32::from_le_bytes(checksum) == model.checksum();
        is_whole.then_some(u64::from_le_bytes(steps)).ok_or(FileFlaw::NotCheckpoint)
    }
}
