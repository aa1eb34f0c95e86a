#![no_main]

use std::sync::Arc;

use rocada::internals::eval::Evaluator;
use rocada::internals::eval::network::{Accumulators, Kernel, Network, Weights};

const HEADER_BYTES: usize = 20;
/// The weights of a network of width 32, in format 1 and in format 2.
const BODY_BYTES: [usize; 2] = [50_272, 182_368];

/// A file of the right length and checksum, which chance would hardly find.
fn sealed(version: u32, pattern: &[u8]) -> Vec<u8> {
    let length = BODY_BYTES[version as usize - 1];
    with_header(version, &pattern.repeat(length / pattern.len() + 1)[..length])
}

fn with_header(version: u32, body: &[u8]) -> Vec<u8> {
    let words = [version, 32, crc32fast::hash(body)].map(u32::to_le_bytes);
    [b"ROCADANN", words.as_flattened(), body].concat()
}

/// The same in the newest format, with the pattern in the sections that format 2 lacks.
fn packed(pattern: &[u8]) -> Option<Vec<u8>> {
    let mut weights = Weights::from_bytes(&sealed(2, pattern)).ok()?;
    let mut bytes = pattern.iter().copied().cycle();
    let mut next = || bytes.next().expect("it is endless");
    for block in &mut weights.by_king {
        block.0.fill_with(|| next().cast_signed());
    }
    for block in weights.heads.as_flattened_mut() {
        block.0.fill_with(|| i16::from_le_bytes([next(), next()]));
    }
    Some(weights.into_bytes())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = vec![bytes.to_vec()];
    if bytes.len() > HEADER_BYTES {
        files.push(sealed(1 + u32::from(bytes[0] % 2), &bytes[HEADER_BYTES..]));
        files.extend([3, 4].map(|version| with_header(version, bytes)));
        files.extend(packed(&bytes[HEADER_BYTES..]));
    }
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
