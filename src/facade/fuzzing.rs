//! Runs commands through a protocol without stdin and without waiting, for the fuzzers.

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use super::dialogue::Protocol;
use super::event::Event;
use super::output::Output;
use super::thinker::Thinker;
use super::uci::Uci;
use super::xboard::Xboard;
use crate::game::Engine;

pub fn xboard<'a>(lines: impl Iterator<Item = &'a str>) {
    let (thinker, events) = small_thinker();
    rehearse(Xboard::new(thinker, &Output::default()), &events, lines);
}

pub fn uci<'a>(lines: impl Iterator<Item = &'a str>) {
    let (thinker, events) = small_thinker();
    rehearse(Uci::new(thinker, &Output::default()), &events, lines);
}

fn small_thinker() -> (Thinker, Receiver<Event>) {
    let (sender, events) = mpsc::channel();
    (Thinker::new(Engine::new(1).expect("a megabyte is to be had"), sender), events)
}

/// Stops each search as soon as it has begun, and waits for its move.
fn rehearse<'a>(
    mut protocol: impl Protocol,
    events: &Receiver<Event>,
    lines: impl Iterator<Item = &'a str>,
) {
    for line in lines.map(crate::formats::text::trim).filter(|line| !line.is_empty()) {
        if protocol.execute(line, Instant::now()).is_break() {
            return;
        }
        while protocol.owes_move() {
            protocol.wind_down();
            protocol.thinker().control().stop();
            if let Ok(Event::Search(id, finding)) = events.recv()
                && protocol.thinker().is_current(id)
            {
                protocol.handle(finding);
            }
        }
    }
}
