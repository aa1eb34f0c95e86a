//! Where a command writes: stdout, or a file that appears only once it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use same_file::Handle;

use super::source::Sources;
use crate::formats::files::AtomicFile;

pub enum Destination {
    /// Stdout, a device or a pipe, which cannot be replaced and holds nothing to lose.
    Stream(BufWriter<Box<dyn Write>>),
    File {
        file: AtomicFile,
        exists: bool,
    },
}

impl Destination {
    /// Opens the file at `path`, or stdout if there is no path. It refuses to overwrite one
    /// of the `sources`.
    pub fn open(path: Option<&Path>, sources: &Sources) -> io::Result<Self> {
        let stream = |out: Box<dyn Write>| Ok(Self::Stream(BufWriter::new(out)));
        let Some(path) = path else { return stream(Box::new(io::stdout())) };
        if fs::metadata(path).is_ok_and(|target| !target.is_file()) {
            return stream(Box::new(File::options().write(true).open(path)?));
        }
        let is_input = |target| sources.each().filter_map(|it| it.handle()).any(|it| it == target);
        if Handle::from_path(path).is_ok_and(is_input) {
            return Err(io::Error::other("it is the input file"));
        }
        Ok(Self::File { file: AtomicFile::begin(path)?, exists: path.exists() })
    }

    /// Whether `finish` would overwrite an existing file.
    pub fn replaces_file(&self) -> bool {
        matches!(self, Self::File { exists: true, .. })
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(out) => out,
            Self::File { file, .. } => file,
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream(mut out) => out.flush(),
            Self::File { file, .. } => file.finish(),
        }
    }
}
