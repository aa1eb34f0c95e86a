//! The XBoard and UCI protocols on stdin and stdout. The first command chooses between them.

mod dialogue;
mod event;
#[cfg(feature = "internals")]
pub mod fuzzing;
mod input;
mod output;
mod uci;
mod worker;
mod xboard;

use std::io;
use std::sync::mpsc;

use crate::game::Engine;
use dialogue::Dialogue;
use event::Event;
use output::Output;
use worker::SearchWorker;

/// Speaks with a client until it quits, or until its input has ended and been dealt with.
pub fn serve(engine: Engine) -> io::Result<()> {
    let (sender, events) = mpsc::channel();
    input::start_reading(sender.clone())?;
    let worker = SearchWorker::new(engine, sender);
    let output = Output::default();
    let Ok(Event::Line(first)) = events.recv() else { return Ok(()) };
    if first.text.as_deref().is_some_and(uci::is_uci_command) {
        Dialogue::new(uci::Uci::new(worker, &output), &output).run(first, &events);
    } else {
        Dialogue::new(xboard::Xboard::new(worker, &output), &output).run(first, &events);
    }
    Ok(())
}
