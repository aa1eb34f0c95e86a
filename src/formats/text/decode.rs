//! Turning a file's bytes into UTF-8: `chardetng` names the encoding, and `encoding_rs_io` decodes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use thiserror::Error;

use crate::formats::files;

const CHUNK_BYTES: u64 = 1 << 16;
/// The encoding is guessed from this many bytes, starting at the first line that is not ASCII.
const SAMPLE_BYTES: usize = 16 << 20;
/// The guess uses at most this many of the sample's words that are not ASCII.
const MAX_SAMPLE_WORDS: usize = 100_000;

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

/// Decodes `input` to UTF-8, with U+FFFD for invalid bytes. Without an `encoding` or a byte order
/// mark, the encoding is guessed. `on_guess` is called for any guess other than UTF-8.
pub fn decode(
    input: impl Read + Send + 'static,
    encoding: Option<&'static Encoding>,
    on_guess: impl FnOnce(&'static Encoding) + Send + 'static,
) -> Result<Stream, DecodeError> {
    let mut input = BufReader::new(Box::new(input) as Stream);
    let head = input.fill_buf()?;
    if let Some(&(_, unpacker)) = ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(DecodeError::Compressed { unpacker });
    }
    let (marked, mark_length) = Encoding::for_bom(head).unzip();
    let encoding = match (encoding, marked) {
        // The name `utf-16` leaves the order of the bytes to the mark.
        (Some(named), Some(marked)) if is_utf16(named) && is_utf16(marked) => Some(marked),
        _ => encoding.or(marked),
    };
    // Text may have a stray control character, or NULs as padding, but not one in twenty bytes.
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let controls = unpadded.iter().filter(|it| it.is_ascii_control() && !it.is_ascii_whitespace());
    let is_binary = controls.skip(1).count() * 20 > unpadded.len();
    input.consume(mark_length.unwrap_or(0));
    match encoding {
        _ if is_binary && encoding.is_none_or(Encoding::is_ascii_compatible) => {
            Err(DecodeError::NotText)
        }
        Some(encoding) => Ok(decoder(input, encoding)),
        None => {
            let undecided = Some((input, on_guess));
            Ok(Box::new(AutoDecoder { undecided, ready: Box::new(io::empty()) }))
        }
    }
}

fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding.name().starts_with("UTF-16")
}

fn decoder(input: impl Read + Send + 'static, encoding: &'static Encoding) -> Stream {
    let mut builder = DecodeReaderBytesBuilder::new();
    Box::new(builder.encoding(Some(encoding)).bom_sniffing(false).build(input))
}

/// Passes ASCII lines through, and guesses the encoding only at the first line that is not ASCII.
struct AutoDecoder<F> {
    /// The rest of the input and the `on_guess` callback, until the guess is made.
    undecided: Option<(BufReader<Stream>, F)>,
    /// The text that can be read now.
    ready: Stream,
}

impl<F: FnOnce(&'static Encoding)> Read for AutoDecoder<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.ready.read(buffer)?;
        let needs_more = count == 0 && !buffer.is_empty();
        let Some((mut input, on_guess)) = self.undecided.take_if(|_| needs_more) else {
            return Ok(count);
        };
        // A long line comes in parts.
        let mut bytes = Vec::new();
        input.by_ref().take(CHUNK_BYTES).read_until(b'\n', &mut bytes)?;
        if bytes.is_ascii() {
            self.undecided = (!bytes.is_empty()).then_some((input, on_guess));
            self.ready = Box::new(Cursor::new(bytes));
        } else {
            input.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut bytes)?;
            let encoding = guess(&bytes);
            if encoding != UTF_8 {
                on_guess(encoding);
            }
            self.ready = decoder(Cursor::new(bytes).chain(input), encoding);
        }
        self.ready.read(buffer)
    }
}

/// Guesses the encoding. One bad byte makes `chardetng` rule out UTF-8, while text in another
/// encoding hardly ever has a word that is valid UTF-8. So if a quarter of the words are valid, the
/// detector is given only those.
fn guess(sample: &[u8]) -> &'static Encoding {
    let words = sample.split_inclusive(u8::is_ascii_whitespace).filter(|word| !word.is_ascii());
    let words: Vec<_> = words.take(MAX_SAMPLE_WORDS).collect();
    let valid: Vec<_> = words.iter().copied().filter(|word| str::from_utf8(word).is_ok()).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for word in if 4 * valid.len() >= words.len() { valid } else { words } {
        // No word is marked as the last, since the sample or the file may end in the middle of a
        // letter.
        detector.feed(word, false);
    }
    detector.guess(None, Utf8Detection::Allow)
}
