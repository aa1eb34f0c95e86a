//! Turning a file's bytes into UTF-8: `chardetng` names the encoding, and `encoding_rs_io` decodes.

use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Seek, Write};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::SpooledTempFile;
use thiserror::Error;

use crate::formats::files;

const CHUNK_BYTES: u64 = 1 << 16;
/// The guess is made after so many bytes of lines that are not ASCII,
const EVIDENCE_BYTES: usize = 4 << 20;
/// or after so many of any kind from the first such line. They wait in a temporary file,
const SAMPLE_BYTES: usize = 256 << 20;
/// unless they are as few as this.
const MEMORY_BYTES: usize = 1 << 18;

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
    // Text may have a stray control character, or NULs as padding, but not one in twenty bytes.
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let controls = unpadded.iter().filter(|it| it.is_ascii_control() && !it.is_ascii_whitespace());
    let is_binary = controls.skip(1).count() * 20 > unpadded.len();
    match encoding {
        _ if is_binary && encoding.is_none_or(Encoding::is_ascii_compatible) => {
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
        let line = next_line(&mut input)?;
        if line.is_ascii() {
            self.undecided = (!line.is_empty()).then_some(input);
            self.ready = Box::new(Cursor::new(line));
        } else {
            self.ready = guess_and_decode(Cursor::new(line).chain(input))?;
        }
        self.ready.read(buffer)
    }
}

/// A long line comes in parts.
fn next_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(CHUNK_BYTES).read_until(b'\n', &mut line)?;
    Ok(line)
}

fn guess_and_decode(mut input: impl BufRead + Send + 'static) -> io::Result<Stream> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut sample = BufWriter::new(SpooledTempFile::new(MEMORY_BYTES));
    let (mut evidence, mut length) = (0, 0);
    while evidence < EVIDENCE_BYTES && length < SAMPLE_BYTES {
        let line = next_line(&mut input)?;
        if line.is_empty() {
            detector.feed(&line, true);
            break;
        }
        if !line.is_ascii() {
            detector.feed(&line, false);
            evidence += line.len();
        }
        sample.write_all(&line)?;
        length += line.len();
    }
    let mut sample = sample.into_inner()?;
    sample.rewind()?;
    Ok(decoder(sample.chain(input), detector.guess(None, Utf8Detection::Allow)))
}
