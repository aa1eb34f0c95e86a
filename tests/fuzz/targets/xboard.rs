#![no_main]

use rocada::internals::rehearsal;

libfuzzer_sys::fuzz_target!(|text: &str| rehearsal::xboard(rocada_fuzz::harmless_lines(text)));
