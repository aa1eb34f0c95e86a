#![no_main]

use rocada::internals::epd::Problem;
use rocada::internals::notation::PieceLetters;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(problem) = Problem::parse(text, &PieceLetters::ENGLISH) {
        let legal = problem.position.legal_moves();
        assert!(problem.best.iter().chain(&problem.avoid).all(|mv| legal.contains(mv)));
    }
});
