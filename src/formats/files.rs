//! Careful reading and writing of users' files.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::interrupts::HeldInterrupts;

/// The cause of an I/O error, to follow the file's name in a message.
pub fn describe(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "it does not exist".to_owned(),
        ErrorKind::PermissionDenied => "access to it is refused".to_owned(),
        ErrorKind::IsADirectory => "it is a folder".to_owned(),
        ErrorKind::NotADirectory => "it is not a folder".to_owned(),
        ErrorKind::AlreadyExists => "it exists; choose another name".to_owned(),
        _ => error.to_string(),
    }
}

/// Reads a whole regular file of at most `max_bytes`.
pub fn read_limited(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    // The metadata is checked before opening, because opening a named pipe can block for ever.
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > max_bytes {
        return Err(io::Error::other(format!("it is larger than {} MB", max_bytes >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file that takes the place of its target only once it is complete.
pub struct AtomicFile {
    /// The content so far. This file has no name, so nothing is left behind if the process is
    /// killed.
    draft: BufWriter<File>,
    target: PathBuf,
    may_overwrite: bool,
}

impl AtomicFile {
    /// Like `begin`, but the `target` must not exist, either now or when the file is complete.
    pub fn begin_new(target: &Path) -> io::Result<Self> {
        if target.exists() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        Ok(Self { may_overwrite: false, ..Self::begin(target)? })
    }

    pub fn begin(target: &Path) -> io::Result<Self> {
        // A link stays a link: the file behind it is replaced.
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        if let Ok(old) = fs::metadata(&target) {
            if !old.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            // Renaming needs only the folder's permission, so the file's own is tried here.
            File::options().write(true).open(&target)?;
        }
        let draft = tempfile::tempfile_in(target.parent().unwrap_or(&target))?;
        Ok(Self { draft: BufWriter::new(draft), target, may_overwrite: true })
    }

    pub fn finish(self) -> io::Result<()> {
        // Renaming needs a file with a name, so the draft is copied to one. Ctrl-C is held off
        // meanwhile, so that it cannot leave that copy behind.
        let interrupts = HeldInterrupts::hold()?;
        let folder = self.target.parent().unwrap_or(&self.target);
        let mut named = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&self.target) {
            named.as_file().set_permissions(old.permissions())?;
        }
        let mut draft = self.draft.into_inner()?;
        draft.rewind()?;
        io::copy(&mut draft, named.as_file_mut())?;
        named.as_file().sync_all()?;
        if interrupts.has_arrived() {
            return Err(ErrorKind::Interrupted.into());
        }
        if self.may_overwrite {
            named.persist(&self.target)?;
        } else {
            named.persist_noclobber(&self.target)?;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
