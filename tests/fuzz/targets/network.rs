#![no_main]

use std::sync::Arc;

use rocada::internals::eval::Evaluator;
use rocada::internals::eval::nnue::sample::{body, empty_sections, with_header};
use rocada::internals::eval::nnue::{Accumulators, Kernel, Network};

const WIDTH: usize = 64;

/// The body of a well-formed file of format 6, whose weights repeat the `pattern`.
fn filled(pattern: &[u8]) -> Vec<u8> {
    let tiles = 1 + pattern.len() % 4;
    let integers = pattern.iter().map(|&byte| 7 * i16::from(byte.cast_signed()));
    let floats = integers.clone().map(|integer| f32::from(integer) / 64.0);
    let integers: Vec<_> = integers.flat_map(i16::to_le_bytes).collect();
    let floats: Vec<_> = floats.flat_map(f32::to_le_bytes).collect();
    let patterns = [&integers, pattern, pattern, pattern, pattern, &floats, &floats];
    let mut sections = empty_sections(WIDTH, tiles);
    for (section, pattern) in sections.iter_mut().zip(patterns) {
        for part in section.chunks_mut(pattern.len()) {
            part.copy_from_slice(&pattern[..part.len()]);
        }
    }
    body(tiles, &sections)
}

/// The `body` with one byte changed, which may hit a length or a stream's header.
fn corrupted(mut body: Vec<u8>, place: u8, change: u8) -> Vec<u8> {
    body[usize::from(place)] ^= change;
    body
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Random bytes would hardly ever have the right checksum, so they also get valid headers.
    let mut files: Vec<_> = (4..=6).map(|version| with_header(version, WIDTH, bytes)).collect();
    files.push(bytes.to_vec());
    if let Some(&[place, change]) = bytes.first_chunk() {
        let body = filled(bytes);
        files.push(with_header(6, WIDTH, &body));
        files.push(with_header(6, WIDTH, &corrupted(body, place, change)));
    }
    for network in files.iter().flat_map(|file| Network::from_bytes(file)).map(Arc::new) {
        let evaluator = |kernel| Accumulators::new(Arc::clone(&network), kernel).into();
        let mut evaluators: Vec<_> =
            Kernel::available().map(evaluator).map(Evaluator::Network).collect();
        for position in rocada_fuzz::positions() {
            let mut scores = evaluators.iter_mut().map(|evaluator| evaluator.assess(&position));
            let first = scores.next();
            assert!(scores.all(|score| Some(score) == first));
        }
    }
});
