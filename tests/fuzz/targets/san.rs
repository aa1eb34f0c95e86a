#![no_main]

use std::sync::LazyLock;

use rocada::internals::Position;

static POSITIONS: LazyLock<Vec<Position>> = LazyLock::new(|| rocada_fuzz::positions().into());

libfuzzer_sys::fuzz_target!(|text: &str| {
    for position in POSITIONS.iter() {
        for language in ["en", "fr", "ru"] {
            match position.parse_move_in(text, &language.parse().unwrap()) {
                Ok(mv) => assert!(position.legal_moves().contains(&mv)),
                Err(reason) => assert!(!reason.to_string().is_empty()),
            }
        }
    }
});
