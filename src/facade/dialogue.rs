//! The order in which commands run, which is the same in both protocols.
//!
//! A script wants each command to wait for the move before it. A live client wants `quit` and the
//! like to take effect at once. At first the two look alike, so there is a grace period in which
//! the input counts as a possible script. After it, if the input is still open, such commands may
//! jump the queue.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::event::{Event, InputLine, SearchId, SearchMessage};
use super::input::MAX_LINE_BYTES;
use super::output::Output;
use super::worker::SearchWorker;

/// How long after its first command a script has to close the input.
const GRACE_PERIOD: Duration = Duration::from_millis(300);
/// The grace period also lasts at least this long after the command that started the search.
const SEARCH_GRACE_PERIOD: Duration = Duration::from_millis(10);

/// When a command runs, if it arrives while the client is waiting for a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// At once. If other commands are waiting before it, it is treated like `NowIfLive`.
    Now,
    /// At once for a live client. In a script it waits for its turn.
    NowIfLive,
    /// After the move has been sent.
    AfterMove,
    /// From a live client it aborts the search. In a script it waits for its turn.
    Abort,
}

/// What a `Dialogue` needs from XBoard or UCI.
pub trait Protocol {
    fn worker(&self) -> &SearchWorker;
    /// Whether a search is running whose move the client awaits.
    fn owes_move(&self) -> bool;
    fn timing(&self, line: &str) -> Timing;
    /// Runs a command. Returns `Break` to end the program.
    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()>;
    /// Answers a line that cannot be read at all.
    fn refuse_line(&mut self, reason: &str);
    /// Deals with a message from the current search.
    fn handle(&mut self, message: SearchMessage);
    /// Ends the search for a command of `Timing::Abort`.
    fn abort(&mut self);
    /// Ends any search that only further input could end, and starts no pondering.
    fn end_unlimited_search(&mut self);
}

/// The main loop, which queues the commands and hands them to a protocol.
pub struct Dialogue<'a, P> {
    protocol: P,
    output: &'a Output,
    waiting: VecDeque<InputLine>,
    /// When the first command arrived.
    first_command_at: Instant,
    /// When the command arrived that started the search.
    search_command_at: Instant,
    /// Whether the input is known to be a script, because it has ended or has filled the backlog.
    is_script: bool,
    has_input_ended: bool,
    /// A finished search's decision. It is held back while an aborting command may still cancel it.
    held_decision: Option<(SearchId, SearchMessage)>,
}

impl<'a, P: Protocol> Dialogue<'a, P> {
    pub fn new(protocol: P, output: &'a Output) -> Self {
        Self {
            protocol,
            output,
            waiting: VecDeque::new(),
            first_command_at: Instant::now(),
            search_command_at: Instant::now(),
            is_script: false,
            has_input_ended: false,
            held_decision: None,
        }
    }

    pub fn run(mut self, first: InputLine, events: &Receiver<Event>) {
        self.receive(Event::Line(first));
        while self.advance().is_continue() && !self.output.is_closed() {
            let grace_left = self.grace_left().filter(|_| !self.waiting.is_empty());
            if let Ok(event) = events.recv_timeout(grace_left.unwrap_or(Duration::MAX)) {
                self.receive(event);
                // `advance` may scan the whole queue, which is too slow to do after each line of a
                // long script. So everything that has arrived is queued first.
                for event in events.try_iter() {
                    self.receive(event);
                }
            }
        }
    }

    fn receive(&mut self, event: Event) {
        match event {
            Event::Line(line) => {
                log::debug!("< {}", line.text.as_deref().unwrap_or("(too long)"));
                self.waiting.push_back(line);
            }
            Event::Backlog | Event::InputEnded => {
                self.has_input_ended = matches!(event, Event::InputEnded);
                self.is_script = true;
            }
            Event::Search(id, message @ SearchMessage::Decision(_)) => {
                self.held_decision = Some((id, message))
            }
            Event::Search(id, message) => self.deliver(id, message),
        }
    }

    fn deliver(&mut self, id: SearchId, message: SearchMessage) {
        if self.protocol.worker().is_current(id) {
            self.protocol.handle(message);
        }
    }

    /// Runs every command that can run now.
    fn advance(&mut self) -> ControlFlow<()> {
        loop {
            let is_live = self.grace_left().is_none() && !self.is_script;
            let may_be_live = self.protocol.owes_move() && !self.is_script;
            if let Some(line) = self.next_command(is_live) {
                self.execute(&line)?;
            } else if may_be_live && self.first_waiting(&[Timing::Abort]).is_some() {
                // Until the grace period is over, it is not known whether the command should abort.
                if !is_live {
                    return ControlFlow::Continue(());
                }
                self.protocol.abort();
            } else if let Some((id, decision)) = self.held_decision.take() {
                self.deliver(id, decision);
            } else {
                break;
            }
        }
        // A script cannot stop an endless search, since its next command waits for that search to
        // end.
        if self.has_input_ended || (self.is_script && !self.waiting.is_empty()) {
            self.protocol.end_unlimited_search();
        }
        match (self.protocol.owes_move(), self.waiting.is_empty()) {
            (false, false) => self.advance(),
            (false, true) if self.has_input_ended => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Takes the next command that may run now out of the queue.
    fn next_command(&mut self, is_live: bool) -> Option<InputLine> {
        if !self.protocol.owes_move() || self.timing(self.waiting.front()?) == Timing::Now {
            return self.waiting.pop_front();
        }
        if !is_live {
            return None;
        }
        // An urgent command may pass those that wait for the move, but not one that aborts.
        let index = self.first_waiting(&[Timing::Now, Timing::NowIfLive, Timing::Abort])?;
        if self.timing(&self.waiting[index]) == Timing::Abort {
            return None;
        }
        self.waiting.remove(index)
    }

    fn execute(&mut self, line: &InputLine) -> ControlFlow<()> {
        if !self.protocol.owes_move() {
            self.search_command_at = line.received;
        }
        let Some(text) = &line.text else {
            self.protocol.refuse_line(&format!("a line is longer than {MAX_LINE_BYTES} bytes"));
            return ControlFlow::Continue(());
        };
        // A live client's clock runs from the moment that it sends; a script has no clock.
        let has_queued = line.received.elapsed() > GRACE_PERIOD || self.is_script;
        self.protocol.execute(text, if has_queued { Instant::now() } else { line.received })
    }

    fn timing(&self, line: &InputLine) -> Timing {
        line.text.as_deref().map_or(Timing::AfterMove, |text| self.protocol.timing(text))
    }

    /// The index of the first waiting command that has one of these `timings`.
    fn first_waiting(&self, timings: &[Timing]) -> Option<usize> {
        self.waiting.iter().position(|line| timings.contains(&self.timing(line)))
    }

    /// The rest of the grace period, or `None` if it is over or the input is known to be a script.
    fn grace_left(&self) -> Option<Duration> {
        let end = (self.first_command_at + GRACE_PERIOD)
            .max(self.search_command_at + SEARCH_GRACE_PERIOD);
        end.checked_duration_since(Instant::now()).filter(|_| !self.is_script)
    }
}
