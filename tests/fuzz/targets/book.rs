#![no_main]

use rocada::internals::{Book, Position};

const START_KEY: u64 = 0x463B_9618_1691_FC9C;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Random bytes would hardly ever hit a key, so they are also used as entries for the start
    // position.
    let entries = bytes.chunks(8).flat_map(|rest| [&START_KEY.to_be_bytes(), rest].concat());
    for book in [bytes.to_vec(), entries.collect()].into_iter().flat_map(Book::from_bytes) {
        let position = Position::default();
        for choice in book.moves(&position) {
            assert!(choice.weight > 0 && position.is_legal(choice.mv));
        }
    }
});
