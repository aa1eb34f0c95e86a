#![no_main]

use std::sync::LazyLock;

use rocada::internals::Position;

static POSITIONS: LazyLock<Vec<Position>> = LazyLock::new(|| rocada_fuzz::positions().into());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for position in POSITIONS.iter() {
        match position.parse_move(text) {
            Ok(mv) => assert!(position.legal_moves().contains(&mv)),
            Err(reason) => assert!(!reason.to_string().is_empty()),
        }
    }
});
