#![no_main]

use rocada::internals::Position;
use rocada::internals::eval::Evaluator;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(position) = Position::from_fen(text) {
        rocada_fuzz::check_playable(&position);
        Evaluator::Classic.assess(&position);
    }
});
