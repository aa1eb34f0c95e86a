//! Runs commands through a protocol without stdin and without waiting, for the fuzzers.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use super::dialogue::Protocol;
use super::event::Event;
use super::output::Output;
use super::uci::Uci;
use super::worker::SearchWorker;
use super::xboard::Xboard;
use crate::game::Engine;

pub fn xboard<'a>(lines: impl Iterator<Item = &'a str>) {
    let (worker, events) = small_worker();
    run_lines(Xboard::new(worker, &Output::default()), &events, lines);
}

pub fn uci<'a>(lines: impl Iterator<Item = &'a str>) {
    let (worker, events) = small_worker();
    run_lines(Uci::new(worker, &Output::default()), &events, lines);
}

fn small_worker() -> (SearchWorker, Receiver<Event>) {
    let engine = Engine::new(1).expect("a megabyte is to be had");
    let (sender, events) = mpsc::channel();
    (SearchWorker::new(engine, sender), events)
}

/// Runs each line. It stops any search as soon as it has begun, and waits for its move.
fn run_lines<'a>(
    mut protocol: impl Protocol,
    events: &Receiver<Event>,
    lines: impl Iterator<Item = &'a str>,
) {
    for line in lines.map(crate::formats::text::trim).filter(|line| !line.is_empty()) {
        if protocol.execute(line, Instant::now()).is_break() {
            return;
        }
        while protocol.owes_move() {
            protocol.end_unlimited_search();
            protocol.worker().control().stop();
            if let Ok(Event::Search(id, message)) = events.recv()
                && protocol.worker().is_current(id)
            {
                protocol.handle(message);
            }
        }
    }
}
