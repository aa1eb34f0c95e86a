#![no_main]

use std::sync::Arc;

use rocada::internals::eval::Evaluator;
use rocada::internals::eval::nnue::{Accumulators, Kernel, Network, Weights};

/// A file with the right checksum, which chance would hardly find.
fn with_header(version: u32, body: &[u8]) -> Vec<u8> {
    let words = [version, 32, crc32fast::hash(body)].map(u32::to_le_bytes);
    [b"ROCADANN", words.as_flattened(), body].concat()
}

/// A well-formed file whose weights repeat the `pattern`.
fn filled(pattern: &[u8]) -> Vec<u8> {
    let mut weights = Weights::zeroed(1, 1);
    let mut bytes = pattern.iter().copied().cycle();
    let mut next = || bytes.next().unwrap_or(0);
    for block in weights.by_king.iter_mut().chain(&mut weights.relations) {
        block.0.fill_with(|| next().cast_signed());
    }
    for block in &mut weights.placements {
        block.0.fill_with(|| next().cast_signed().into());
    }
    for strip in &mut weights.strips {
        strip.0.as_flattened_mut().fill_with(|| next().cast_signed());
    }
    let mut real = || f32::from(i16::from_le_bytes([next(), next()])) / 64.0;
    for (tile, output) in weights.tiles.iter_mut().zip(&mut weights.outputs) {
        let rows = [&mut tile.scales, &mut tile.biases, &mut tile.skip].map(|row| &mut row[..]);
        let onward = tile.onward.as_flattened_mut().as_flattened_mut();
        for row in rows.into_iter().chain([onward, &mut output.biases, &mut output.weights]) {
            row.fill_with(&mut real);
        }
    }
    weights.into_bytes()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [bytes.to_vec(), with_header(4, bytes), with_header(5, bytes), filled(bytes)];
    for network in files.iter().flat_map(|file| Network::from_bytes(file)).map(Arc::new) {
        for position in rocada_fuzz::positions() {
            let mut scores = Kernel::available().map(|kernel| {
                let sums = Accumulators::new(Arc::clone(&network), kernel);
                Evaluator::Network(Box::new(sums)).assess(&position)
            });
            let first = scores.next();
            assert!(scores.all(|score| Some(score) == first));
        }
    }
});
