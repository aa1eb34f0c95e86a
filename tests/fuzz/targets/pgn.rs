#![no_main]

use rocada::internals::pgn::{Game, Games};

fn read(bytes: &[u8]) -> impl Iterator<Item = Game> {
    Games::new(bytes).map_while(Result::ok).filter_map(|text| text.parse().ok())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Whatever was read must be written as one game with the same moves.
    for game in read(bytes) {
        let written = game.to_string();
        let again: Vec<_> = read(written.as_bytes()).collect();
        let moves = |game: &Game| game.main.turns.iter().map(|turn| turn.mv).collect::<Vec<_>>();
        assert_eq!(again.len(), 1, "{written}");
        assert_eq!((&again[0].start, moves(&again[0])), (&game.start, moves(&game)), "{written}");
    }
});
