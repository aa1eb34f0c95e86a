#![no_main]

use std::sync::Arc;

use rocada::internals::eval::Evaluator;
use rocada::internals::eval::nnue::sample::{body, empty_sections, with_header};
use rocada::internals::eval::nnue::{Accumulators, Kernel, Network};

const WIDTH: usize = 64;

/// The body of a well-formed file of format 6, whose weights repeat the `pattern`.
fn filled(pattern: &[u8]) -> Vec<u8> {
    let tiles = 1 + pattern.len() % 4;
    let halves = pattern.iter().map(|&byte| 7 * i16::from(byte.cast_signed()));
    let reals = halves.clone().map(|half| f32::from(half) / 64.0);
    let halves = Vec::from_iter(halves.flat_map(i16::to_le_bytes));
    let reals = Vec::from_iter(reals.flat_map(f32::to_le_bytes));
    let patterns = [&halves, pattern, pattern, pattern, pattern, &reals, &reals];
    let mut sections = empty_sections(WIDTH, tiles);
    for (section, pattern) in sections.iter_mut().zip(patterns) {
        for part in section.chunks_mut(pattern.len()) {
            part.copy_from_slice(&pattern[..part.len()]);
        }
    }
    body(tiles, &sections)
}

/// The same with one byte changed, which may hit a length or a stream's header.
fn spoiled(mut body: Vec<u8>, &[place, change]: &[u8; 2]) -> Vec<u8> {
    body[usize::from(place)] ^= change;
    body
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Chance would hardly find the right checksum.
    let mut files = Vec::from_iter((4..=6).map(|version| with_header(version, WIDTH, bytes)));
    files.push(bytes.to_vec());
    if let Some(first) = bytes.first_chunk() {
        let body = filled(bytes);
        files.push(with_header(6, WIDTH, &body));
        files.push(with_header(6, WIDTH, &spoiled(body, first)));
    }
    for network in files.iter().flat_map(|file| Network::from_bytes(file)).map(Arc::new) {
        let evaluator = |kernel| Accumulators::new(Arc::clone(&network), kernel).into();
        let mut evaluators =
            Vec::from_iter(Kernel::available().map(evaluator).map(Evaluator::Network));
        for position in rocada_fuzz::positions() {
            let mut scores = evaluators.iter_mut().map(|evaluator| evaluator.assess(&position));
            let first = scores.next();
            assert!(scores.all(|score| Some(score) == first));
        }
    }
});
