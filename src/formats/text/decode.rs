//! Turning a file's bytes into UTF-8: `chardetng` names the encoding, and `encoding_rs_io` decodes.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::SpooledTempFile;
use thiserror::Error;

use crate::formats::files;

const CHUNK_BYTES: usize = 1 << 16;
/// How much the guess rests on, counted from the first line that is not ASCII.
const SAMPLE_BYTES: usize = 16 << 20;
/// The part of that sample which may stay in memory.
const SPOOL_BYTES: usize = 1 << 20;

/// How an archive starts, and the command that unpacks it to a pipe.
const ARCHIVES: [(&[u8], &str); 8] = [
    (b"\x1f\x8b", "gzip -dc"),
    (b"\x28\xb5\x2f\xfd", "zstd -dc"),
    (b"\x50\x2a\x4d\x18", "zstd -dc"),
    (b"BZh", "bzip2 -dc"),
    (b"\xfd7zXZ", "xz -dc"),
    (b"PK\x03\x04", "unzip -p"),
    (b"7z\xbc\xaf", "7z e -so"),
    (b"Rar!\x1a", "unrar p -inul"),
];

#[derive(Debug, Error)]
pub enum DecodeError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("it is compressed")]
    Compressed { unpacker: &'static str },
    #[error("it is not text, unless it is UTF-16 and needs --encoding utf-16le or utf-16be")]
    NotText,
}

type Stream = Box<dyn Read + Send>;

/// `input` as UTF-8. A byte order mark outranks the `encoding`, and without either it is guessed.
pub fn decode(
    input: impl Read + Send + 'static,
    encoding: Option<&'static Encoding>,
) -> Result<Stream, DecodeError> {
    let mut input = BufReader::new(Box::new(input) as Stream);
    let head = input.fill_buf()?;
    if let Some(&(_, unpacker)) = ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(DecodeError::Compressed { unpacker });
    }
    let encoding = Encoding::for_bom(head).map(|(marked, _)| marked).or(encoding);
    // NULs at the very end are only padding.
    let has_nul = head.windows(2).any(|pair| pair[0] == 0 && pair[1] != 0);
    match encoding {
        _ if has_nul && encoding.is_none_or(Encoding::is_ascii_compatible) => {
            Err(DecodeError::NotText)
        }
        Some(encoding) => Ok(decoder(input, encoding)),
        None => Ok(Box::new(Guessing { undecided: Some(input), ready: Box::new(io::empty()) })),
    }
}

fn decoder(input: impl Read + Send + 'static, encoding: &'static Encoding) -> Stream {
    Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input))
}

/// Puts off the guess while the lines are ASCII, which says nothing and needs no decoding.
struct Guessing {
    undecided: Option<BufReader<Stream>>,
    ready: Stream,
}

impl Read for Guessing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.ready.read(buffer)?;
        let Some(mut input) = self.undecided.take_if(|_| count == 0 && !buffer.is_empty()) else {
            return Ok(count);
        };
        let mut line = Vec::new();
        input.by_ref().take(CHUNK_BYTES as u64).read_until(b'\n', &mut line)?;
        if line.is_ascii() {
            self.undecided = (!line.is_empty()).then_some(input);
            self.ready = Box::new(Cursor::new(line));
        } else {
            self.ready = guess_and_decode(Cursor::new(line).chain(input))?;
        }
        self.ready.read(buffer)
    }
}

fn guess_and_decode(mut input: impl BufRead + Send + 'static) -> io::Result<Stream> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let (mut sample, mut length) = (SpooledTempFile::new(SPOOL_BYTES), 0);
    while length < SAMPLE_BYTES {
        let chunk = input.fill_buf()?;
        detector.feed(chunk, chunk.is_empty());
        sample.write_all(chunk)?;
        let count = chunk.len();
        if count == 0 {
            break;
        }
        input.consume(count);
        length += count;
    }
    sample.rewind()?;
    Ok(decoder(sample.chain(input), detector.guess(None, Utf8Detection::Allow)))
}
