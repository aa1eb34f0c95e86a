#![no_main]

use rocada::internals::epd::Problem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(problem) = Problem::parse(text) {
        let legal = problem.position.legal_moves();
        assert!(problem.best.iter().chain(&problem.avoid).all(|mv| legal.contains(mv)));
    }
});
