#![no_main]

use std::io::Cursor;

use rocada::internals::notation::PieceLetters;
use rocada::internals::pgn::{GameReader, ParsedGame};
use rocada::internals::text;

fn read(bytes: &[u8]) -> Vec<ParsedGame> {
    let Ok(input) = text::decode(Cursor::new(bytes.to_vec()), None, drop) else {
        return Vec::new();
    };
    let texts = GameReader::new(input).map_while(Result::ok);
    texts.filter_map(|text| text.parse(&PieceLetters::ENGLISH).ok()).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Whatever was read must be written as one whole game, which is written the same way again.
    for ParsedGame { game, .. } in read(bytes) {
        let written = game.to_string();
        let [again] = &read(written.as_bytes())[..] else { panic!("{written}") };
        assert_eq!((&again.game.start, &again.damage), (&game.start, &vec![]), "{written}");
        assert_eq!(again.game.to_string(), written);
    }
});
