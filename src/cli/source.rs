//! The files that a command reads, with their encoding and the language of their moves.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use same_file::Handle;

use super::arguments::LettersArgument;
use super::failure::{CliError, Failure, FlagError};
use super::messages::print_message;
use crate::board::notation::PieceLetters;
use crate::formats::text::{self, DecodeError, one_line};

pub const BAD_BYTES: &str =
    "warning: some bytes are not text in this encoding, and became \u{fffd}; try --encoding";

#[derive(clap::Args)]
pub struct Sources {
    /// The files to read; - is stdin
    #[arg(required = true)]
    file: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArguments,
}

/// One of the files.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    path: &'a Path,
    encoding: Option<&'static Encoding>,
}

#[derive(clap::Args)]
pub struct ReadingArguments {
    /// The file's encoding, such as windows-1250 [default: a guess]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    letters: LettersArgument,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, FlagError> {
    let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    find(name)
        .or_else(|| find(&name.replace(['-', '_'], "")))
        .ok_or(FlagError("a name such as utf-8, utf-16le, latin1, windows-1251 or koi8-r"))
}

impl ReadingArguments {
    pub fn source<'a>(&self, path: &'a Path) -> Source<'a> {
        Source { path, encoding: self.encoding }
    }

    pub fn letters(&self) -> &PieceLetters {
        &self.letters.piece_letters
    }
}

impl Sources {
    /// Whether a file was named. Only the commands that can use the stored games allow none.
    pub fn is_given(&self) -> bool {
        !self.file.is_empty()
    }

    pub fn each(&self) -> impl Iterator<Item = Source<'_>> + Send {
        self.file.iter().map(|path| self.reading.source(path))
    }

    pub fn letters(&self) -> &PieceLetters {
        self.reading.letters()
    }

    pub fn name(&self) -> String {
        let names: Vec<_> = self.each().map(|source| source.name()).collect();
        match &names[..] {
            [] => "stored games".to_owned(),
            [first, _, _, _, ..] => format!("{first} and {} other files", names.len() - 1),
            _ => names.join(", "),
        }
    }

    /// The size in bytes, or `None` unless they are all regular files.
    pub fn size(&self) -> Option<u64> {
        self.each().map(|source| source.size()).sum::<Option<u64>>().filter(|_| self.is_given())
    }

    /// The error that says that these files are of no use, and why.
    pub fn unreadable(&self, reason: impl Into<Failure>) -> Failure {
        CliError::Read { name: self.name(), reason: reason.into() }.into()
    }

    /// Tells the user something about all the files.
    pub fn report(&self, fault: impl Display) {
        print_message(about_file(&self.name(), fault));
    }
}

/// A message on the file with this `name`, which fits on one line.
pub fn about_file(name: &str, fault: impl Display) -> String {
    format!("{name}: {}", one_line(&fault.to_string()))
}

impl Source<'_> {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() { "stdin".to_owned() } else { self.path.display().to_string() }
    }

    /// Whether it can be read only once, as a pipe can.
    pub fn is_stream(&self) -> bool {
        let is_special = |file: fs::Metadata| !file.is_file() && !file.is_dir();
        self.is_stdin() || fs::metadata(self.path).is_ok_and(is_special)
    }

    /// The size in bytes, or `None` unless it is a regular file.
    fn size(&self) -> Option<u64> {
        let file = fs::metadata(self.path).ok().filter(|file| file.is_file() && !self.is_stdin());
        file.map(|file| file.len())
    }

    /// The file's identity, to compare with the output's. A named pipe gets `None`, since opening
    /// it a second time could block.
    pub fn handle(&self) -> Option<Handle> {
        if self.is_stdin() {
            Handle::stdin().ok()
        } else {
            self.size().and_then(|_| Handle::from_path(self.path).ok())
        }
    }

    /// Opens the text as UTF-8. `command` is the subcommand to name in the advice for a compressed
    /// file.
    pub fn open(&self, command: &'static str) -> Result<Box<dyn Read + Send>, Failure> {
        let name = self.name();
        let on_guess = move |guess: &'static Encoding| {
            let guess = guess.name();
            log::warn!(
                "{name} is not UTF-8 and is read as {guess}; if that is wrong, give --encoding"
            );
        };
        let decoded = if self.is_stdin() {
            text::decode(io::stdin(), self.encoding, on_guess)
        } else {
            File::open(self.path)
                .map_err(DecodeError::Io)
                .and_then(|file| text::decode(file, self.encoding, on_guess))
        };
        decoded.map_err(|error| match error {
            DecodeError::Compressed { unpacker } => {
                let file = if self.is_stdin() { "FILE".to_owned() } else { quoted(&self.name()) };
                self.unreadable(CliError::Compressed { unpacker, file, command })
            }
            _ => self.unreadable(error),
        })
    }

    /// The error that says that this file cannot be read, and why.
    pub fn unreadable(&self, reason: impl Into<Failure>) -> Failure {
        CliError::Read { name: self.name(), reason: reason.into() }.into()
    }

    /// Tells the user of a fault in the file that does not end the run.
    pub fn report(&self, fault: impl Display) {
        print_message(about_file(&self.name(), fault));
    }
}

/// A file's name as one word for the shell.
fn quoted(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "./_-".contains(letter));
    if is_plain { name.to_owned() } else { format!("'{}'", name.replace('\'', "'\\''")) }
}
