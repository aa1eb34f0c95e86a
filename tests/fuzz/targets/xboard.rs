#![no_main]

use rocada::internals::fuzzing;

libfuzzer_sys::fuzz_target!(|text: &str| fuzzing::xboard(rocada_fuzz::harmless_lines(text)));
